//! What can be seen of a neighbourhood from afar, in a fraction of the memory.

use std::sync::Arc;

use borough_space::work::Budget;
use borough_space::{Bounds, Convex};
use borough_town::city::{CellPos, Generator, Neighbourhood, Project, Skeleton};
use borough_town::ground::Farm;

use super::faces::Outlining;
use super::scenery::Scenery;

pub struct Sketch {
    pub cell: CellPos,
    pub(super) shape: Convex,
    /// Its city's, if it has streets.
    pub(super) skeleton: Option<Arc<Skeleton>>,
    pub(super) farm: Option<Farm>,
    pub(super) scenery: Scenery,
}

impl Sketch {
    /// Without what `projects` take from it. What they add is the tile's to show.
    pub async fn of(
        generator: &Generator,
        cell: Arc<Neighbourhood>,
        projects: &[Arc<Project>],
        budget: &Budget,
    ) -> Self {
        let mut layout = Neighbourhood::layout(std::slice::from_ref(&cell), Bounds::EVERYWHERE, budget).await;
        Project::take_from(projects, &mut layout, cell.bounds(), budget).await;
        layout.cleared.clear();
        Self {
            cell: cell.cell,
            shape: cell.shape.clone(),
            skeleton: cell.skeleton.clone().filter(|_| cell.pattern.is_some()),
            farm: Farm::of(&cell),
            scenery: Scenery::of(layout, Outlining::new(generator, 0.0), budget).await,
        }
    }

    pub fn bounds(&self) -> Bounds {
        self.shape.bounds()
    }

    /// About how much memory it holds.
    pub fn bytes(&self) -> usize {
        size_of::<Self>() + self.scenery.bytes()
    }
}
