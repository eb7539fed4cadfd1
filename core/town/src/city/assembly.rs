//! Joins the three sources of a town into one layout: generated cells, a basemap, and what is drawn.

use std::sync::Arc;

use borough_space::Bounds;
use borough_space::work::Budget;

use super::{Generator, Neighbourhood, Project};
use crate::layout::Layout;

/// What any real town holds near `bounds`, and what `cells` hold near `kept`, with `projects` laid over both.
pub async fn assemble(
    generator: &Generator,
    cells: &[Arc<Neighbourhood>],
    projects: &[Arc<Project>],
    bounds: Bounds,
    kept: Bounds,
    budget: &Budget,
) -> Layout {
    let mut layout = Neighbourhood::layout(cells, kept, budget).await;
    if let Some(basemap) = generator.scenario.basemap() {
        basemap.add_to(&mut layout, bounds, budget).await;
    }
    Project::take_from(projects, &mut layout, kept, budget).await;
    Project::add_to(projects, &mut layout, kept, budget).await;
    layout
}
