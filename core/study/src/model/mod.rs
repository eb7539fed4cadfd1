//! The ground and the trees at their true size and shape, for whatever blocks are too coarse for: the sun, and architects' programs.

mod tree;

use borough_space::work::{Budget, finish};
use borough_space::{Field, Window};
use borough_town::ground::{Cover, Topography};
use borough_town::layout::Material;
use borough_town::planning::Town;
use borough_town::scenario::Area;
use glam::DVec2;
pub use tree::Tree;

/// The ground of a rectangle, and the trees on it.  Each of its buildings has its own shell.
pub struct Terrain {
    /// The true heights of the ground, a bridge or the water's surface. Under a building, of the ground that it stands on.
    pub heights: Field<f32>,
    /// What each column is used for, and what is on top of it.
    pub covers: Field<(Cover, Material)>,
    /// None, unless they were asked for.
    pub trees: Vec<Tree>,
}

impl Terrain {
    /// The most metres across an area that is modelled.
    pub const WIDEST: f64 = 4000.0;

    /// That of the [columns](Area::columns) of an area.
    pub fn of(town: &mut Town, area: &Area, has_trees: bool, threads: usize) -> Self {
        let (first, size) = area.columns();
        finish(async |budget| Self::within(town, Window { first, size }, has_trees, threads, budget).await)
    }

    pub async fn within(town: &mut Town, window: Window, has_trees: bool, threads: usize, budget: &Budget) -> Self {
        town.plan_ahead(window.bounds(), |_| true, threads, budget).await;
        let Topography { mut heights, covers, mut plants } = town.topography(window, has_trees, threads, budget).await;
        if let Some(known) = town.scenario().known_ground().filter(|_| town.land().is_real_near(window.bounds())) {
            for (row, z) in heights.values.chunks_mut(window.size.x as usize).zip(window.first.y..) {
                for (height, x) in row.iter_mut().zip(window.first.x..) {
                    *height += town.land().lift(DVec2::new(x.into(), z.into()) + 0.5) as f32;
                }
                budget.spend(10 * row.len()).await;
            }
            plants.retain(|plant| {
                known.contains(plant.column.as_dvec2()) || town.land().is_surveyed(plant.column.as_dvec2())
            });
        }
        let trees = plants.iter().filter_map(|plant| Tree::of(plant, heights.get(plant.column)?)).collect();
        Self { heights, covers, trees }
    }
}
