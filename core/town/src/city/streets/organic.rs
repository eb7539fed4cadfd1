//! Lanes that split the largest open ground again and again, as cracks split drying mud and paths split old towns.

use glam::DVec2;

use super::Sketch;
use super::course::Bends;
use super::dead_ends::branch_off;
use super::lanes::{cross_the_main_roads, lane_from, split_open_ground};
use super::sketch::NodeKind;

/// Ground is split while it reaches this many spacings from a street, which leaves strips of about one spacing.
const SPLIT: f64 = 0.62;

pub(super) async fn draw_winding(sketch: &mut Sketch<'_>) {
    split_open_ground(sketch, SPLIT * sketch.spacing(), Bends::Waves(0.58)).await;
    branch_off(sketch, 0.75 * sketch.spacing(), 0.2, Bends::Waves(0.55)).await;
}

/// Lanes that run straight and kink: to the market and across the main roads first, then through what is left.
pub(super) async fn draw_lanes(sketch: &mut Sketch<'_>, centre: DVec2) {
    /// The shares of the possible crossroads on a main road that have lanes, and of the quarters around the market that
    /// have a lane straight to it.
    const CROSSED: f64 = 0.42;
    const TO_MARKET: f64 = 0.7;
    let spacing = sketch.spacing();
    // A way through town keeps its heading. A back lane may turn a corner.
    let through = Bends::Kinks { leg: 1.1 * spacing, sharp_share: 0.0 };
    let back = Bends::Kinks { leg: 0.7 * spacing, sharp_share: 0.45 };
    if let Some((market, _)) = sketch.nearest(centre, |node| node.at.distance(centre) < 1.0 && node.links.len() == 2) {
        let outward = (sketch.context.shape.middle() - centre).normalize();
        if sketch.rng.happens(TO_MARKET) && lane_from(sketch, market, outward, through).await.is_some() {
            sketch.nodes[market].kind = NodeKind::Gate;
        }
    }
    cross_the_main_roads(sketch, CROSSED, centre, through).await;
    split_open_ground(sketch, SPLIT * spacing, back).await;
    branch_off(sketch, 0.66 * spacing, 0.8, through).await;
}
