//! The ring of farmland around a city.

use glam::{DVec2, IVec2};

use super::Cover;
use super::flood::Flood;
use super::sheet::Sheet;
use crate::city::{City, Generator, Neighbourhood};
use crate::land::Biome;
use crate::pace::Pace;
use crate::space::{Chance, Purpose};
use crate::voxels::Block;

/// The size of one field, in metres.
const FIELD: DVec2 = DVec2::new(84.0, 48.0);
/// The steepest ground that is ploughed.
const STEEPEST: f32 = 0.3;

/// Ploughs the wild columns that `cell` owns. Its fields all lie one way, along its first side.
pub(super) async fn plough(sheet: &mut Sheet, generator: &Generator, flood: &Flood, cell: &Neighbourhood, pace: &Pace) {
    let belt = generator.parameters().farm_belt;
    let is_near = |city: &City| {
        let (centre, reach) = (sheet.bounds().centre(), 200.0 / city.radius);
        (1.0 - reach..1.0 + belt / city.radius + reach).contains(&city.remoteness(centre))
    };
    let (Some(city), Some(side)) = (cell.market.filter(is_near), cell.shape.sides().next()) else { return };
    let (axis, chance) = (side.direction(), generator.chance(Purpose::Fields).at(cell.cell));
    let mut last: Option<(IVec2, Option<Block>)> = None;
    for span in sheet.spans_in(cell.bounds().grown(10.0)) {
        for (index, _, point) in span.columns() {
            let draft = &mut sheet.drafts[index];
            let is_arable = draft.column.cover == Cover::Wild && draft.clearance > 2.5 && draft.slope < STEEPEST;
            if !is_arable || draft.column.biome == Biome::Taiga || flood.cell(draft.column.owner) != cell.cell {
                continue;
            }
            let place = DVec2::new(axis.dot(point - side.from), axis.perp_dot(point - side.from)) / FIELD;
            let field = (place + 1000.0).as_ivec2() - 1000;
            let crop = last.filter(|(known, _)| *known == field).map_or_else(
                || crop(&city, belt, side.from + axis.rotate((field.as_dvec2() + 0.5) * FIELD), chance.at(field)),
                |(_, crop)| crop,
            );
            last = Some((field, crop));
            let from_corner = (place - field.as_dvec2()) * FIELD;
            match crop.filter(|_| draft.height > generator.land.sea_level() as f32 + 1.0) {
                Some(_) if from_corner.min_element() < 1.2 && draft.column.biome == Biome::Plains => {
                    draft.cover_with(Cover::Field, Block::GRASS);
                    draft.column.topper = if from_corner.max_element() < 8.0 { Block::AIR } else { Block::HEDGE };
                }
                Some(crop) if from_corner.min_element() > 2.5 => draft.cover_with(Cover::Field, crop),
                _ => {}
            }
        }
        pace.spend(30 + 12 * span.len()).await;
    }
}

/// What grows in the field around `middle`. Fields give out toward the far side of the belt.
fn crop(city: &City, belt: f64, middle: DVec2, mut chance: Chance) -> Option<Block> {
    let beyond = (city.remoteness(middle) - 1.0) * city.radius;
    let crops = [Block::WHEAT, Block::WHEAT, Block::CROP, Block::CROP, Block::GRASS, Block::DIRT];
    (beyond > 20.0 && beyond < belt * chance.between(0.4, 1.0)).then(|| chance.pick(&crops))
}
