//! A town as solids of true size and shape, for whatever blocks are too coarse for: the sun, and architects' programs.

mod tree;
mod volume;

pub use tree::Tree;
pub use volume::Volume;

use crate::atlas::Atlas;
use crate::plan::{Cover, Topography};
use crate::scenario::Area;
use crate::space::{Field, Window};
use crate::voxels::Block;
use crate::work::{Budget, finish};

/// The ground of a rectangle, and the trees on it. Each of its buildings gives its own [`Volume`]s.
pub struct Terrain {
    /// Of the ground, a bridge or the water's surface. Under a building, of the ground that it stands on.
    pub heights: Field<f32>,
    /// What each column is used for, and what is on top of it.
    pub covers: Field<(Cover, Block)>,
    /// None, unless they were asked for.
    pub trees: Vec<Tree>,
}

impl Terrain {
    /// The most metres across an area that is modelled.
    pub const WIDEST: f64 = 4000.0;

    /// That of the [columns](Area::columns) of an area.
    pub fn of(atlas: &mut Atlas, area: &Area, has_trees: bool, threads: usize) -> Self {
        let (first, size) = area.columns();
        finish(async |budget| Self::within(atlas, Window { first, size }, has_trees, threads, budget).await)
    }

    pub(crate) async fn within(
        atlas: &mut Atlas,
        window: Window,
        has_trees: bool,
        threads: usize,
        budget: &Budget,
    ) -> Self {
        atlas.plan_ahead(window.bounds(), |_| true, threads, budget).await;
        let Topography { heights, covers, plants } = atlas.topography(window, has_trees, threads, budget).await;
        let trees = plants.iter().filter_map(|plant| Tree::of(plant, heights.get(plant.column)?)).collect();
        Self { heights, covers, trees }
    }
}
