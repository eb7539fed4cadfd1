//! Winding lanes that split the largest open ground again and again, as cracks split drying mud and paths split old towns.

use glam::{DVec2, IVec2};

use super::sketch::{STRIDE, Site, Stop};
use super::{Sketch, cul_de_sac};
use crate::layout::StreetClass;
use crate::space::{Chance, indices};

/// A lane this near to a node, in metres, ends there.
const CAPTURE: f64 = 21.0;

pub(super) async fn draw(sketch: &mut Sketch<'_>) {
    // Ground is split while it is 1.25 spacings across, which leaves strips of about one spacing.
    split_open_ground(sketch, 0.62 * sketch.spacing(), 0.58).await;
    cul_de_sac::branch_off(sketch, 0.75 * sketch.spacing(), 0.2).await;
}

/// A heading that swings from side to side.
pub(super) struct Wander {
    heading: DVec2,
    swing: f64,
    phase: f64,
    rate: f64,
}

impl Wander {
    /// `swing` is about the greatest angle from `heading`, in radians.
    pub(super) fn new(heading: DVec2, swing: f64, chance: &mut Chance) -> Self {
        let phase = chance.between(0.0, std::f64::consts::TAU);
        Self { heading, swing: swing * chance.between(0.6, 1.3), phase, rate: chance.between(0.6, 1.1) }
    }

    /// The unit vector of the `step`th stride. Negative steps lie behind the start.
    pub(super) fn at(&self, step: i32) -> DVec2 {
        DVec2::from_angle(self.swing * libm::sin(self.phase + self.rate * f64::from(step))).rotate(self.heading)
    }
}

/// Draws lanes through open ground until none is farther than `reach` from a street.
pub(super) async fn split_open_ground(sketch: &mut Sketch<'_>, reach: f64, swing: f64) {
    struct Spot {
        at: DVec2,
        room: f64,
        /// Makes the split fall beside the very middle.
        appeal: f64,
    }
    let (shape, pitch) = (sketch.brief.shape, (reach / 3.5).max(9.0));
    let bounds = shape.bounds();
    let mut spots = Vec::new();
    for index in indices(IVec2::ZERO, ((bounds.max - bounds.min) / pitch).as_ivec2()) {
        let at = bounds.min + index.as_dvec2() * pitch;
        spots.push(Spot { at, room: shape.depth(at), appeal: sketch.chance.between(0.7, 1.0) });
        sketch.brief.pace.spend(60).await;
    }
    loop {
        spots.retain(|spot| spot.room > reach.max(CAPTURE));
        let score = |index: &usize| spots[*index].room * spots[*index].appeal;
        let Some(best) = (0..spots.len()).max_by(|a, b| score(a).total_cmp(&score(b))) else { return };
        let (start, drawn) = (spots.swap_remove(best).at, sketch.nodes.len());
        lane_through(sketch, start, swing).await;
        for node in &sketch.nodes[drawn..] {
            for spot in &mut spots {
                spot.room = spot.room.min(spot.at.distance(node.at));
            }
            sketch.brief.pace.spend(2 * spots.len()).await;
        }
    }
}

/// Tries a lane through `start`, toward the nearest street and away from it.
async fn lane_through(sketch: &mut Sketch<'_>, start: DVec2, swing: f64) -> Option<usize> {
    let (nearest, _) = sketch.nearest(start, |_| true)?;
    let skew = DVec2::from_angle(sketch.chance.between(-0.45, 0.45));
    let wander = Wander::new(skew.rotate((sketch.nodes[nearest].at - start).normalize()), swing, &mut sketch.chance);
    let mut stops = run_to_street(sketch, start, |step| -wander.at(-1 - step)).await?;
    stops.reverse();
    stops.push(Stop::New(start));
    stops.extend(run_to_street(sketch, start, |step| wander.at(step)).await?);
    sketch.draw(&stops, StreetClass::Local).await
}

/// The stops from `start`, which is left out, to the first street in the way.
pub(super) async fn run_to_street(
    sketch: &Sketch<'_>,
    start: DVec2,
    heading: impl Fn(i32) -> DVec2,
) -> Option<Vec<Stop>> {
    let (mut at, mut stops) = (start, Vec::new());
    for step in 0.. {
        sketch.spend(1).await;
        let ahead = at + heading(step) * STRIDE;
        let (node, distance) = sketch.nearest(ahead, |node| node.site != Site::Corner && node.at != start)?;
        if distance < 0.55 * CAPTURE {
            // Joining beside a junction would make two that are nearly one, so join the junction itself.
            let junction = sketch.nearest(sketch.nodes[node].at, |node| node.links.len() > 2);
            stops.push(Stop::Node(
                junction.filter(|(_, distance)| *distance < 1.25 * CAPTURE).map_or(node, |found| found.0),
            ));
            break;
        }
        if !sketch.brief.shape.contains(ahead) {
            return None;
        }
        stops.push(Stop::New(ahead));
        at = ahead;
    }
    Some(stops)
}
