//! The ring of farmland around a city.

use std::sync::Arc;

use borough_space::work::Budget;
use borough_space::{Bounds, Purpose};
use glam::{DVec2, IVec2};

use super::flood::Flood;
use super::sheet::Sheet;
use super::{Cover, Fixture};
use crate::city::{CellPos, City, Generator, Neighbourhood};
use crate::land::Biome;
use crate::layout::Material;

/// The size of one field, in metres.
const FIELD: DVec2 = DVec2::new(84.0, 48.0);

/// The fields of one cell, which all lie along its first side.
#[derive(Clone, Copy)]
pub struct Farm {
    city: City,
    cell: CellPos,
    origin: DVec2,
    axis: DVec2,
    /// The last field that was asked about, and what grows in it.
    last: Option<(IVec2, Option<Material>)>,
}

impl Farm {
    pub fn of(cell: &Neighbourhood) -> Option<Self> {
        let side = cell.shape.sides().next()?;
        Some(Self { city: cell.farming_city?, cell: cell.cell, origin: side.from, axis: side.direction(), last: None })
    }

    /// Whether the belt comes near `bounds`.
    pub fn may_reach(&self, generator: &Generator, bounds: Bounds) -> bool {
        let belt = generator.parameters().farm_belt;
        let reach = bounds.max.distance(bounds.min).max(400.0) / 2.0;
        (-reach..belt + reach).contains(&self.beyond_the_edge(bounds.centre()))
    }

    /// The surface at `point` and what stands on it, if gentle wild ground of this biome and height is farmed there.
    #[inline]
    pub fn at(
        &mut self,
        generator: &Generator,
        point: DVec2,
        biome: Biome,
        height: f32,
    ) -> Option<(Material, Option<Fixture>)> {
        if biome == Biome::Taiga || height <= generator.land.sea_level() as f32 + 1.0 {
            return None;
        }
        let place = DVec2::new(self.axis.dot(point - self.origin), self.axis.perp_dot(point - self.origin)) / FIELD;
        let field = (place + 1000.0).as_ivec2() - 1000;
        if self.last.is_none_or(|(known, _)| known != field) {
            self.last = Some((field, self.crop(generator, field)));
        }
        let crop = self.last?.1?;
        let from_corner = (place - field.as_dvec2()) * FIELD;
        if from_corner.min_element() < 1.2 && biome == Biome::Plains {
            return Some((
                Material::Grass,
                (from_corner.max_element() >= 8.0).then_some(Fixture::Solid(Material::Hedge)),
            ));
        }
        (from_corner.min_element() > 2.5).then_some((crop, None))
    }

    /// Fields give out toward the far side of the belt.
    fn crop(&self, generator: &Generator, field: IVec2) -> Option<Material> {
        let mut rng = generator.rng(Purpose::Fields).at(self.cell).at(field);
        let beyond = self.beyond_the_edge(self.origin + self.axis.rotate((field.as_dvec2() + 0.5) * FIELD));
        let crops = [Material::Wheat, Material::Wheat, Material::Crop, Material::Crop, Material::Grass, Material::Dirt];
        (beyond > 20.0 && beyond < generator.parameters().farm_belt * rng.between(0.4, 1.0)).then(|| rng.pick(&crops))
    }

    fn beyond_the_edge(&self, point: DVec2) -> f64 {
        (self.city.remoteness(point) - 1.0) * self.city.radius
    }
}

pub(super) async fn plough(
    sheet: &mut Sheet,
    generator: &Generator,
    flood: &Flood,
    cells: &[Arc<Neighbourhood>],
    budget: &Budget,
) {
    let farms = cells.iter().filter_map(|cell| Some((Farm::of(cell)?, cell.bounds())));
    let farms: Vec<_> = farms.filter(|(farm, _)| farm.may_reach(generator, sheet.bounds())).collect();
    budget.spend(if farms.is_empty() { 0 } else { Flood::COST }).await;
    for (farm, bounds) in farms {
        work(farm, bounds, sheet, generator, flood, budget).await;
    }
}

/// Ploughs the wild columns that a farm's cell owns, which lie in `bounds`.
async fn work(
    mut farm: Farm,
    bounds: Bounds,
    sheet: &mut Sheet,
    generator: &Generator,
    flood: &Flood,
    budget: &Budget,
) {
    for span in sheet.spans_in(bounds.grown(10.0)) {
        for (index, column, point) in span.columns() {
            let draft = &mut sheet.drafts[index];
            if draft.column.cover == Cover::Wild
                && draft.is_gentle
                && !draft.is_cleared
                && draft.clearance > 2.5
                && flood.owner(column) == farm.cell
                && let Some((surface, topper)) = farm.at(generator, point, draft.column.biome, draft.height)
            {
                draft.cover_with(Cover::Field, surface);
                draft.column.topper = topper;
                draft.keeps_its_blocks = true;
            }
        }
        budget.spend(30 + 12 * span.len()).await;
    }
}
