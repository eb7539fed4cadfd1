//! Changes to whole blocks: a lane through each deep one, and chamfers at their corners.

use borough_space::{Convex, Polyline, Purpose, Rng, Segment, indices, turn};
use glam::{DVec2, IVec2};

use super::Divider;
use super::street_block::StreetBlock;
use crate::city::names::Kind;
use crate::city::streets::meetings;
use crate::layout::{EarthworkLimit, Label, Landscaping, Material, Profile, Street, StreetClass};

/// A block with ground that is farther than this from its sides, in metres, is deep. It does not depend on how deep lots
/// are, or deeper lots would cost a block its lane, and so its homes.
const DEEP: f64 = 60.0;
pub(super) const LANE_WIDTH: f64 = 5.0;

/// Whether a way is a lane, which unlike a footpath keeps to the grade.
pub(in crate::city) fn is_lane(way: &Street) -> bool {
    way.class == StreetClass::Path && way.profile.earthworks.is_some() && !way.has_steps()
}

impl Divider<'_> {
    pub(super) async fn open_lanes(&mut self, streets: &mut Vec<Street>) {
        let mut done = Vec::new();
        while let Some(shape) = self.free.pop() {
            if shape.area() < 3.0 * DEEP * DEEP {
                done.push(shape);
                continue;
            }
            let block = self.block(shape);
            match self.lane_through(&block, streets).await {
                Some(lane) => {
                    self.free.extend(block.shape.without(lane.outlines().iter().map(Vec::as_slice)));
                    self.ways.push((lane.bounds(), lane.clone()));
                    streets.push(lane);
                }
                None => done.push(block.shape),
            }
            self.tract.budget.spend(20_000).await;
        }
        self.free = done;
    }

    async fn lane_through(&self, block: &StreetBlock, streets: &[Street]) -> Option<Street> {
        /// Metres between the points that are tried as its middle.
        const PROBE: f64 = 12.0;
        let p = self.tract.parameters;
        let bounds = block.shape.bounds();
        let mut deepest = (block.shape.depth(block.shape.centroid()) + PROBE / 2.0, block.shape.centroid());
        for index in indices(IVec2::ZERO, ((bounds.size() - 2.0 * DEEP) / PROBE).as_ivec2()) {
            let point = bounds.min + DEEP + index.as_dvec2() * PROBE;
            deepest = Some((block.shape.depth(point), point)).filter(|it| it.0 > deepest.0).unwrap_or(deepest);
            self.tract.budget.spend(10 * block.shape.corner_count()).await;
        }
        let middle = deepest.1;
        let mut rng = self.rng_at(deepest.1).with(4);
        let is_in_town = self.tract.outskirts(middle) < 0.9;
        if block.shape.depth(middle) < DEEP || !is_in_town || !rng.happens(p.lane_share) {
            return None;
        }
        let inward = block.front().normal;
        self.lane_across(block, middle, &[inward.perp(), inward], rng, streets).await
    }

    /// From street to street through a point, along the first of some headings that the ground allows.
    pub(super) async fn lane_across(
        &self,
        block: &StreetBlock,
        middle: DVec2,
        headings: &[DVec2],
        rng: Rng,
        streets: &[Street],
    ) -> Option<Street> {
        let p = self.tract.parameters;
        let end = |heading: DVec2| {
            let (distance, _) = block.exit(middle, heading).filter(|(_, side)| side.is_frontage)?;
            let edge = middle + heading * distance;
            let street = self.nearest_street(edge).filter(|street| street.distance_to(edge) < 1.0)?;
            let onward = Segment::new(edge, edge + heading * 2.0 * street.half_width());
            street.line().segments().find_map(|piece| onward.crossing(piece)).map(|share| onward.at(share))
        };
        for &heading in headings {
            let Some(points) = [-heading, heading].into_iter().map(end).collect::<Option<Vec<DVec2>>>() else {
                continue;
            };
            let fit = self.grade().fit(self.tract.generator, Polyline(&points), self.tract.budget).await;
            if fit.wet == 0.0 && fit.deepest_cut.max(fit.highest_fill) <= p.max_earthwork {
                let cell = self.tract.cell.as_ref().map(|cell| EarthworkLimit::Cell(cell.shape.clone().into()));
                let profile = Profile::graded(self.grade(), cell.unwrap_or(EarthworkLimit::ClearedGround));
                let id = self.tract.id(Purpose::Streets, streets.len());
                let mut lane = Street::new(id, StreetClass::Path, points, LANE_WIDTH, profile);
                lane.surface = Material::Cobbles;
                lane.is_drawn = self.tract.cell.is_none();
                let is_named = lane.is_drawn || self.tract.generator.cells.frame.is_continuous;
                lane.label = Label::named(is_named.then(|| self.tract.generator.street_name(Kind::Walk, rng)));
                lane.meetings = meetings(&lane, self.ways.iter().map(|(_, way)| way), &[]);
                return Some(lane);
            }
        }
        None
    }

    /// What is cut off becomes pavement.
    pub(super) async fn chamfer_corners(&mut self) {
        let face = self.tract.parameters.chamfer;
        for shape in if face > 0.0 { std::mem::take(&mut self.free) } else { Vec::new() } {
            let block = self.block(shape);
            let mut corners = Vec::new();
            for ring in &block.rings {
                for (before, after) in ring.iter().zip(ring.iter().cycle().skip(1)) {
                    let at = before.line.to;
                    let [arriving, leaving] = [before, after].map(|side| side.line.direction());
                    let leg = face / (arriving + leaving).length();
                    let has_room =
                        [before, after].iter().all(|side| side.is_frontage && side.line.length() > 2.5 * leg);
                    if turn(arriving, leaving) > std::f64::consts::FRAC_PI_3 && has_room {
                        corners.push(Convex::new(vec![at - arriving * leg, at, at + leaving * leg]));
                    }
                }
            }
            let grown: Vec<Convex> = corners.iter().map(|corner| corner.grown(0.003)).collect();
            self.free.extend(block.shape.without(grown.iter().map(Convex::corners)));
            for corner in &corners {
                self.pave(corner.into(), Landscaping::Pavement, "pavement");
            }
            self.tract.budget.spend(20_000).await;
        }
    }
}
