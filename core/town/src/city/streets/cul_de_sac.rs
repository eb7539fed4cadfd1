//! A few curving through roads, with dead ends that branch off them.

use glam::DVec2;

use super::Sketch;
use super::course::Bends;
use super::dead_ends::branch_off;
use super::lanes::{cross_the_main_roads, run_to_street, split_open_ground};
use super::sketch::{STRIDE, SketchPoint};
use crate::layout::StreetClass;

pub(super) async fn draw_winding(sketch: &mut Sketch<'_>) {
    let spacing = sketch.spacing();
    split_open_ground(sketch, 1.05 * spacing, Bends::Waves(0.7)).await;
    let ends = branch_off(sketch, spacing, 0.6, Bends::Waves(0.55)).await;
    link_by_footpaths(sketch, ends, usize::MAX).await;
}

pub(super) async fn draw_curves(sketch: &mut Sketch<'_>, centre: DVec2) {
    /// The share of the possible crossroads on a main road that have a through road.
    const CROSSED: f64 = 0.16;
    let spacing = sketch.spacing();
    let bends = Bends::Arcs(sketch.context.parameters.curve_radius);
    cross_the_main_roads(sketch, CROSSED, centre, bends).await;
    split_open_ground(sketch, 1.05 * spacing, bends).await;
    let ends = branch_off(sketch, 0.95 * spacing, 1.0, bends).await;
    link_by_footpaths(sketch, ends, (1.3 * spacing / STRIDE) as usize).await;
}

/// None is longer than `longest` strides.
async fn link_by_footpaths(sketch: &mut Sketch<'_>, ends: Vec<(usize, DVec2)>, longest: usize) {
    if sketch.context.parameters.footpath_links {
        for (end, heading) in ends {
            if let Some(onward) =
                run_to_street(sketch, sketch.nodes[end].at, |_| heading).await.filter(|it| it.len() <= longest)
            {
                sketch.draw(&[&[SketchPoint::Node(end)], &onward[..]].concat(), StreetClass::Path).await;
            }
        }
    }
}
