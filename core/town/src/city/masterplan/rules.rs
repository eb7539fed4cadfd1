//! How near to its neighbours a new building may stand, and how far above them it may rise. The layout and the audit read
//! the same rules.

use std::sync::Arc;

use borough_space::{Bounds, Region, Segment};
use glam::DVec2;

use crate::layout::{Lot, STOREY, Street, Style, Use};
use crate::scenario::Parameters;

/// Buildings within this many metres of each other touch.
pub(super) const TOUCHING: f64 = 0.1;
/// The metres by which rounding may take a distance under its limit.
const ROUNDING: f64 = 0.05;
/// The floors that a new building may have over an old home right beside it.
const FREE_FLOORS: i32 = 2;
/// Two walls face each other if they are within 30° of parallel, and overlap by this many metres.
const OPPOSITE: f64 = -0.866;
const OVERLAP: f64 = 2.0;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Rule {
    JunctionOnAFastRoad,
    JunctionSpacing,
    Gap,
    FacingDistance,
    HeightStep,
    FrontOnAStreet,
    UsablePark,
}

impl Rule {
    /// The name that results use.
    pub fn name(self) -> &'static str {
        match self {
            Self::JunctionOnAFastRoad => "junction_on_fast_road",
            Self::JunctionSpacing => "junction_spacing",
            Self::Gap => "gap",
            Self::FacingDistance => "facing_distance",
            Self::HeightStep => "height_step",
            Self::FrontOnAStreet => "front_on_street",
            Self::UsablePark => "usable_park",
        }
    }
}

/// A place at which a design breaks a rule.
#[derive(Clone, Debug)]
pub struct RuleViolation {
    pub rule: Rule,
    pub at: DVec2,
    /// What was measured, beside its limit.
    pub words: String,
}

/// A building, as the rules see it.
#[derive(Clone)]
pub(in crate::city) struct Outline {
    pub(super) shape: Region,
    /// Each side, and whether it has windows.
    pub(super) walls: Vec<(Segment, bool)>,
    pub(super) floors: i32,
    pub(super) is_a_home: bool,
    /// Nobody minds facing a shed or a garage.
    is_minor: bool,
}

impl Outline {
    pub(super) fn new(shape: Region, floors: i32, is_a_home: bool, is_blind: impl Fn(Segment) -> bool) -> Self {
        Self {
            walls: shape.sides().map(|side| (side, !is_blind(side))).collect(),
            shape,
            floors,
            is_a_home,
            is_minor: false,
        }
    }

    pub(in crate::city) fn of(lot: &Lot) -> Option<Self> {
        let building = lot.building.as_ref().filter(|it| it.stands())?;
        let is_blind =
            |side: Segment| building.as_massed().is_some_and(|it| it.party_walls.iter().any(|line| line.holds(side)));
        let floors = building.floors.max((building.height() / f64::from(STOREY)) as i32);
        let is_a_home = matches!(lot.purpose, Use::Home | Use::Mixed);
        let is_minor = matches!(building.style, Style::Shed | Style::Canopy);
        Some(Self { is_minor, ..Self::new(building.shape.clone().oriented(), floors, is_a_home, is_blind) })
    }

    pub(in crate::city) fn bounds(&self) -> Bounds {
        self.shape.bounds()
    }

    /// In metres.
    pub(super) fn gap_to(&self, other: &Self) -> f64 {
        let gaps = self.walls.iter().map(|(side, _)| other.shape.gap_to(*side));
        if self.shape.contains(other.shape.outline()[0]) { 0.0 } else { gaps.fold(f64::INFINITY, f64::min) }
    }

    /// The gap, if the two neither touch nor keep it.
    pub(super) fn is_too_near(&self, other: &Self, p: &Parameters) -> Option<f64> {
        let gap = self.bounds().grown(p.least_gap).touches(other.bounds()).then(|| self.gap_to(other))?;
        (TOUCHING..p.least_gap - ROUNDING).contains(&gap).then_some(gap)
    }

    /// The distance and its limit, if windows of a home look at the other from too near, with no street between.
    pub(super) fn overlooks(&self, other: &Self, ways: &[Arc<Street>], p: &Parameters) -> Option<[f64; 2]> {
        if self.is_minor || other.is_minor || !self.bounds().grown(p.facing_distance).touches(other.bounds()) {
            return None;
        }
        for (&(own, has_windows), &(theirs, is_glazed)) in
            self.walls.iter().flat_map(|a| other.walls.iter().map(move |b| (a, b)))
        {
            let limit = match (has_windows, is_glazed) {
                (true, true) if self.is_a_home || other.is_a_home => p.facing_distance,
                (true, false) if self.is_a_home => p.facing_distance / 2.0,
                (false, true) if other.is_a_home => p.facing_distance / 2.0,
                _ => continue,
            };
            let Some(view) = view_between(own, theirs).filter(|it| (TOUCHING..limit - ROUNDING).contains(&it.length()))
            else {
                continue;
            };
            let mut streets =
                ways.iter().filter(|way| way.bounds().touches(view.bounds())).flat_map(|way| way.line().segments());
            if !streets.any(|piece| view.crossing(piece).is_some()) {
                return Some([view.length(), limit]);
            }
        }
        None
    }

    /// The most floors that it may have beside an old building. A district's own least number always may be.
    pub(super) fn most_floors_beside(&self, old: &Self, p: &Parameters) -> i32 {
        let matters = old.is_a_home && p.height_step > 0.0;
        let reach = f64::from(self.floors - old.floors - FREE_FLOORS) * p.height_step;
        if !matters || reach <= 0.0 || !self.bounds().grown(reach).touches(old.bounds()) {
            return self.floors;
        }
        (old.floors + FREE_FLOORS + ((self.gap_to(old) + ROUNDING) / p.height_step) as i32).max(p.min_floors)
    }

    /// Those of a new building beside another one.
    pub(in crate::city) fn violation_beside(
        &self,
        other: &Self,
        is_new: bool,
        ways: &[Arc<Street>],
        p: &Parameters,
    ) -> Option<RuleViolation> {
        let violation = |rule: Rule, words: String| Some(RuleViolation { rule, at: self.shape.centroid(), words });
        if let Some(gap) = self.is_too_near(other, p) {
            violation(
                Rule::Gap,
                format!(
                    "it stands {gap:.1} m from another building, and should touch it or keep {} m off",
                    p.least_gap
                ),
            )
        } else if let Some([distance, limit]) = self.overlooks(other, ways, p) {
            violation(
                Rule::FacingDistance,
                format!("a home's windows face a wall {distance:.1} m away, and should have {limit} m"),
            )
        } else {
            let most = Some(self.most_floors_beside(other, p)).filter(|&most| !is_new && most < self.floors)?;
            violation(
                Rule::HeightStep,
                format!(
                    "it has {} floors near a home of {}, and should have at most {most}",
                    self.floors, other.floors
                ),
            )
        }
    }
}

/// From one wall to another that faces it, in the middle of where they overlap. It is the same either way round.
fn view_between(a: Segment, b: Segment) -> Option<Segment> {
    let a_way = a.direction();
    let b_way = b.direction();
    if a_way.dot(b_way) > OPPOSITE {
        return None;
    }
    let along = (a_way - b_way).normalize();
    let [a_start, a_end, b_end, b_start] = [a.from, a.to, b.from, b.to].map(|end| along.dot(end - a.from));
    let start = a_start.max(b_start);
    let end = a_end.min(b_end);
    let middle = start.midpoint(end);
    let view = Segment::new(a.at((middle - a_start) / (a_end - a_start)), b.at((b_end - middle) / (b_end - b_start)));
    (end - start > OVERLAP && along.perp_dot(view.to - view.from) < 0.0).then_some(view)
}
