//! The buildings that stand along a site's rows so far, and whether one more has room.

use borough_space::{Bounds, Convex, Region, Segment};
use glam::DVec2;

use super::rows::Row;
use super::rules::{Outline, TOUCHING};
use super::site::Site;
use crate::layout::{Housing, STOREY, Use};
use crate::scenario::Parameters;

/// Metres that a plot keeps inside its block, and out of the next plot, so that rounding decides nothing.
const SLACK: f64 = 0.04;
/// Metres by which a building's level, and its balconies, may differ from what its plan says.
const LEVEL: f64 = 0.7;
const BALCONIES: f64 = 1.0;

/// One building with one front door.
#[derive(Clone)]
pub(super) struct Unit {
    pub(super) row: usize,
    /// The metres along that row which it takes, and those from the row to its front wall.
    pub(super) span: [f64; 2],
    pub(super) setback: f64,
    pub(super) outline: Outline,
    /// The ground that no other may take: its own, its front garden, and the least that it needs behind.
    pub(super) plots: Vec<Convex>,
    pub(super) purpose: Use,
    pub(super) housing: Option<Housing>,
    pub(super) homes: f64,
    /// Metres from its eaves to its ridge.
    pub(super) rise: f64,
    /// The same for all that are built together, and so look alike.
    pub(super) group: u64,
    pub(super) parking: u8,
}

pub(super) struct Frontage<'a> {
    site: &'a Site<'a>,
    p: &'a Parameters,
    pub(super) rows: &'a [Row],
    /// For each row, the places of the standing buildings that may matter to it.
    standing_near: &'a [Vec<usize>],
    pub(super) units: Vec<Unit>,
    /// The rectangle around each unit's plots.
    bounds: Vec<Bounds>,
    /// For each row, the stretches that are built on.
    pub(super) taken: Vec<Vec<[f64; 2]>>,
    /// Whether the envelope has kept a building lower than it would be, and whether a neighbour's height has.
    pub(super) is_bound: [bool; 2],
}

/// For each row, the places of the standing buildings that may matter to it.
pub(super) fn standing_near(site: &Site<'_>, rows: &[Row], p: &Parameters) -> Vec<Vec<usize>> {
    /// No building reaches farther behind its row, in metres.
    const DEEPEST: f64 = 45.0;
    let reach = DEEPEST + p.facing_distance.max(f64::from(p.max_floors) * p.height_step);
    let near = |row: &Row| {
        (0..site.standing.len())
            .filter(|&it| site.standing[it].0.bounds().touches(row.line.bounds().grown(reach)))
            .collect()
    };
    rows.iter().map(near).collect()
}

impl<'a> Frontage<'a> {
    pub(super) fn new(site: &'a Site<'a>, p: &'a Parameters, rows: &'a [Row], standing_near: &'a [Vec<usize>]) -> Self {
        let taken = vec![Vec::new(); rows.len()];
        Self { site, p, rows, standing_near, units: Vec::new(), bounds: Vec::new(), taken, is_bound: [false; 2] }
    }

    /// The stretches of a row that are not built on.
    pub(super) fn free_on(&self, row: usize) -> Vec<[f64; 2]> {
        let mut taken = self.taken[row].clone();
        taken.sort_by(|a, b| a[0].total_cmp(&b[0]));
        let starts = std::iter::once(0.0).chain(taken.iter().map(|span| span[1]));
        let ends = taken.iter().map(|span| span[0]).chain([self.rows[row].line.length()]);
        starts.zip(ends).filter(|(start, end)| end - start > 4.0).map(Into::into).collect()
    }

    /// Whether its plots lie in their block and on no other's, on ground that can be built on, and it keeps the rules of spacing.
    pub(super) fn has_room_for(&self, unit: &Unit) -> bool {
        let block = &self.site.blocks[self.rows[unit.row].block];
        let bounds = bounds_of(unit);
        let plots: Vec<Convex> = unit.plots.iter().map(|plot| plot.inset(SLACK)).collect();
        let near = |reach: f64| {
            let around = bounds.grown(reach);
            self.bounds.iter().zip(&self.units).filter(move |(it, _)| it.touches(around)).map(|(_, unit)| unit)
        };
        let leaves_the_block = |plot: &Convex| {
            !block.contains(plot.middle())
                || block.sides().any(|side| side.bounds().touches(bounds) && cuts(plot, side))
        };
        if near(0.0).flat_map(|other| &other.plots).any(|other| plots.iter().any(|plot| plot.overlaps(other)))
            || plots.iter().any(leaves_the_block)
        {
            return false;
        }
        let standing = self.standing_near[unit.row].iter().map(|&place| &self.site.standing[place].0);
        let mut others = near(self.p.facing_distance.max(self.p.least_gap)).map(|other| &other.outline).chain(standing);
        let own = &unit.outline;
        let p = self.p;
        !others.any(|other| own.is_too_near(other, p).is_some() || own.overlooks(other, self.site.ways, p).is_some())
            && own.shape.outline().iter().all(|&corner| (self.site.ground)(corner).is_some())
    }

    /// Lowers it until it keeps under the envelope and steps down to its neighbours. Says whether anything is left of it.
    pub(super) fn lower(&mut self, unit: &mut Unit) -> bool {
        let old =
            self.standing_near[unit.row].iter().map(|&place| &self.site.standing[place]).filter(|(_, is_new)| !is_new);
        let wanted = unit.outline.floors;
        let stepped = old.map(|(old, _)| unit.outline.most_floors_beside(old, self.p)).fold(wanted, i32::min);
        let middle = self.rows[unit.row].at(unit.span[0].midpoint(unit.span[1]), unit.setback);
        let ground =
            (self.site.ground)(middle).or((self.site.ground)(unit.outline.shape.outline()[0])).unwrap_or(f64::INFINITY);
        let top = self.site.envelope.map_or(f64::INFINITY, |envelope| {
            let around = Region::union(unit.outline.shape.with_margin(BALCONIES).iter().map(Vec::as_slice));
            around.first().map_or(f64::INFINITY, |around| envelope.top_over(around))
        });
        let floors_under = |rise: f64| ((top - ground - LEVEL - rise) / f64::from(STOREY)).clamp(0.0, 1000.0) as i32;
        // It gives up its pitched roof before it gives up a floor.
        if floors_under(unit.rise) < stepped.min(floors_under(0.0)) {
            unit.rise = 0.0;
        }
        let lit = floors_under(unit.rise);
        self.is_bound[0] |= lit < stepped;
        self.is_bound[1] |= stepped < wanted;
        unit.outline.floors = stepped.min(lit).min(self.site.most_floors);
        unit.outline.floors > 0
    }

    pub(super) fn add(&mut self, unit: Unit) {
        self.taken[unit.row].push(unit.span);
        self.bounds.push(bounds_of(&unit));
        self.units.push(unit);
    }

    /// Takes back the last that were added.
    pub(super) fn take_back(&mut self, count: usize) {
        for unit in self.units.split_off(self.units.len() - count) {
            self.taken[unit.row].pop();
            self.bounds.pop();
        }
    }

    /// Gives windows to each blind wall that looks onto a street and at nobody, so that corners turn.
    pub(super) fn open_the_ends(&mut self) {
        /// Metres from such a wall to the street's edge.
        const NEAR: f64 = 9.0;
        for place in 0..self.units.len() {
            for wall in 0..self.units[place].outline.walls.len() {
                let mut opened = self.units[place].outline.clone();
                let (side, has_windows) = self.units[place].outline.walls[wall];
                let view = Segment::new(side.at(0.5), side.at(0.5) - side.direction().perp() * (NEAR + 7.0));
                let mut ways = self.site.fronted.iter().filter(|way| way.bounds().touches(view.bounds()));
                if has_windows || !ways.any(|way| way.line().segments().any(|piece| view.crossing(piece).is_some())) {
                    continue;
                }
                opened.walls[wall].1 = true;
                let around = opened.bounds().grown(self.p.facing_distance);
                let others =
                    self.units.iter().enumerate().filter(|(other, _)| *other != place).map(|(_, it)| &it.outline);
                let standing = self.standing_near[self.units[place].row].iter().map(|&it| &self.site.standing[it].0);
                let is_in_the_way = |other: &Outline| {
                    other.shape.gap_to(Segment::new(view.from.move_towards(view.to, TOUCHING), view.at(0.4))) == 0.0
                        || opened.overlooks(other, self.site.ways, self.p).is_some()
                };
                if !others.chain(standing).filter(|other| other.bounds().touches(around)).any(is_in_the_way) {
                    self.units[place].outline = opened;
                }
            }
        }
    }
}

fn bounds_of(unit: &Unit) -> Bounds {
    unit.plots.iter().map(Convex::bounds).fold(Bounds::of(&[]), Bounds::union)
}

/// Whether a side passes through a plot.
fn cuts(plot: &Convex, side: Segment) -> bool {
    let way: DVec2 = side.direction();
    plot.chord(side.from, way).is_some_and(|(enters, leaves)| leaves > 0.0 && enters < side.length() && enters < leaves)
}
