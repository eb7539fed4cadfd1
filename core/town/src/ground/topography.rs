//! The heights, covers and plants of any window of ground.

use borough_space::work::Budget;
use borough_space::{Field, MEGACHUNK_SIDE, Window};
use glam::IVec2;

use super::{Cover, Draft, GroundInputs, GroundTile, Plant};
use crate::city::Generator;
use crate::layout::Material;

pub struct Topography {
    /// Of the ground, a bridge or the water's surface. Under a building, of the ground that it stands on.
    pub heights: Field<f32>,
    pub covers: Field<(Cover, Material)>,
    pub plants: Vec<Plant>,
}

impl Topography {
    pub(crate) fn blank(window: Window) -> Self {
        let heights = Field::filled(window, 0.0);
        let covers = Field::filled(window, (Cover::Wild, Material::Dirt));
        Self { heights, covers, plants: Vec::new() }
    }

    pub async fn of(generator: &Generator, inputs: &GroundInputs, has_plants: bool, budget: &Budget) -> Self {
        let ground = GroundTile::new(generator, inputs, budget).await;
        let window = Window { first: inputs.at.origin(), size: IVec2::splat(MEGACHUNK_SIDE) };
        let mut own = Self::blank(window);
        for (index, draft) in window.columns().filter_map(|column| ground.sheet.get(column)).enumerate() {
            own.heights.values[index] = height_of(draft);
            own.covers.values[index] = (draft.column.cover, draft.column.surface);
        }
        budget.spend(2 * window.len()).await;
        if has_plants {
            own.plants = ground.plants(generator, budget).await;
            own.plants.retain(|plant| window.index(plant.column).is_some());
        }
        own
    }
}

fn height_of(draft: &Draft) -> f32 {
    match draft.column.cover {
        Cover::Building if draft.former_height > 0.0 => draft.former_height,
        _ => draft.height.max(draft.deck).max(draft.column.water.into()),
    }
}
