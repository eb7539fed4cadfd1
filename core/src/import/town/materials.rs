//! From mapped colours and materials to the nearest blocks, and a choice where there are none.

use crate::import::tags::Tags;
use crate::layout::{RoofShape, Style};
use crate::space::Rng;
use crate::voxels::Block as B;

const BRICKS: &[B] = &[B::BRICK, B::BROWN_BRICK, B::YELLOW_BRICK];
const PLASTERS: &[B] = &[B::CREAM, B::WHITE, B::OCHRE, B::ROSE, B::SAGE, B::BLUE];
const STONES: &[B] = &[B::SANDSTONE, B::MASONRY];
const WOODS: &[B] = &[B::TIMBER, B::PLANKS, B::RED_BOARDS];
const METALS: &[B] = &[B::STEEL, B::BLUE_PANEL, B::CONCRETE];
const TILES: &[B] = &[B::ROOF_TILES, B::BROWN_TILES, B::SLATE];
const ROOFINGS: &[B] =
    &[B::ROOF_TILES, B::BROWN_TILES, B::SLATE, B::COPPER, B::ROOFING, B::CONCRETE, B::WHITE, B::OCHRE];

/// The latitudes, north or south, below which walls are pale and roofs flat, and above which houses are of wood.
pub(super) const WARM: f64 = 36.0;
const NORDIC: f64 = 57.0;

/// What a `surface` tag is built of.
pub(super) fn paving(surface: &str) -> Option<B> {
    Some(match surface.split([';', ':']).next().unwrap_or_default() {
        "asphalt" => B::ASPHALT,
        "paving_stones" | "concrete" | "brick" | "bricks" | "stone" => B::PAVEMENT,
        "sett" | "cobblestone" | "unhewn_cobblestone" => B::COBBLES,
        "gravel" | "fine_gravel" | "compacted" | "pebblestone" => B::GRAVEL,
        "unpaved" | "ground" | "dirt" | "earth" => B::TRAIL,
        "grass" | "artificial_turf" => B::CROP,
        "clay" | "tartan" => B::ADOBE,
        "wood" => B::PLANKS,
        other => return by_name(other).filter(|block| block.solid_halves() == 2),
    })
}

/// Borough's own exports name blocks.
fn by_name(name: &str) -> Option<B> {
    B::all().filter(|block| block.solid_halves() == 2 && !name.is_empty()).find(|block| block.name() == name)
}

pub(super) fn mapped_wall(tags: &Tags) -> Option<B> {
    let family: Option<&[B]> = match tags.text("building:material") {
        "brick" => Some(BRICKS),
        "plaster" | "render" | "stucco" => Some(PLASTERS),
        "stone" | "limestone" | "granite" | "marble" => Some(STONES),
        "wood" | "timber_framing" => Some(WOODS),
        "metal" | "steel" | "metal_plates" => Some(METALS),
        "glass" | "mirror" => return Some(B::GLASS),
        "cement_block" | "reinforced_concrete" => Some(&[B::CONCRETE]),
        other if tags.get("building:colour").is_none() => return by_name(other),
        _ => None,
    };
    let all = [PLASTERS, BRICKS, STONES, METALS, &[B::ADOBE]].concat();
    nearest(tags.text("building:colour"), family.unwrap_or(&all)).or(family.map(|family| family[0]))
}

pub(super) fn mapped_roof(tags: &Tags) -> Option<B> {
    let family: Option<&[B]> = match tags.text("roof:material") {
        "tiles" | "tile" | "roof_tiles" => Some(TILES),
        "metal" | "metal_sheet" | "zinc" | "tin" => {
            Some(&[B::SLATE, B::COPPER, B::ROOF_TILES, B::BROWN_TILES, B::ROOFING])
        }
        "tar_paper" | "asphalt" | "gravel" | "eternit" | "concrete" => Some(&[B::ROOFING, B::SLATE, B::CONCRETE]),
        "thatch" => return Some(B::WHEAT),
        other if tags.get("roof:colour").is_none() || other == "glass" => return by_name(other),
        _ => None,
    };
    nearest(tags.text("roof:colour"), family.unwrap_or(ROOFINGS)).or(family.map(|family| family[0]))
}

/// A mapper who types `red` means brick, so a colour is made about as muted and warm as blocks are before they are compared.
fn nearest(colour: &str, choices: &[B]) -> Option<B> {
    let colour = colour.split(';').next().unwrap_or_default().replace([' ', '_'], "");
    let [red, green, blue, _] = csscolorparser::parse(&colour).ok()?.to_rgba8();
    let opposed = |[red, green, blue]: [f64; 3]| {
        glam::DVec3::new((red + green + blue) / 3.0, red - green, (red + green) / 2.0 - blue)
    };
    let wanted = opposed([red, green, blue].map(f64::from));
    let is_vivid = wanted.with_x(0.0).length() > 110.0;
    let wanted = if is_vivid {
        wanted.with_x(0.0).normalize().mul_add(
            glam::DVec3::splat(80.0),
            glam::DVec3::new(0.6 * wanted.x + 64.0, 0.0, if wanted.z > 0.0 { 24.0 } else { 0.0 }),
        )
    } else {
        wanted
    };
    let distance =
        |block: &B| ((opposed(block.colour().map(f64::from)) - wanted) * glam::DVec3::new(1.0, 2.0, 2.0)).length();
    choices.iter().copied().min_by(|a, b| distance(a).total_cmp(&distance(b)))
}

pub(super) fn usual_wall(style: Style, latitude: f64, rng: &mut Rng) -> B {
    let choices: &[B] = match style {
        Style::Church => &[B::SANDSTONE, B::SANDSTONE, B::MASONRY, B::BRICK, B::WHITE],
        Style::Station | Style::Hall => &[B::SANDSTONE, B::CREAM, B::YELLOW_BRICK, B::BRICK, B::CREAM],
        Style::Tower => {
            &[B::CONCRETE, B::SANDSTONE, B::BROWN_BRICK, B::STEEL, B::BLUE_PANEL, B::WHITE, B::YELLOW_BRICK]
        }
        Style::Works => &[B::CONCRETE, B::CONCRETE, B::BLUE_PANEL, B::BRICK, B::WHITE],
        Style::Shed | Style::Canopy => &[B::PLANKS, B::TIMBER, B::CONCRETE, B::WHITE],
        Style::Cottage if latitude > NORDIC => {
            &[B::RED_BOARDS, B::OCHRE, B::WHITE, B::WHITE, B::BLUE, B::BRICK, B::CREAM]
        }
        Style::Block => &[B::WHITE, B::CREAM, B::CONCRETE, B::YELLOW_BRICK, B::CREAM, B::BRICK, B::WHITE, B::ROSE],
        _ if latitude < WARM => &[B::WHITE, B::CREAM, B::OCHRE, B::ROSE, B::ADOBE, B::WHITE, B::BLUE],
        _ => &[
            B::CREAM,
            B::CREAM,
            B::CREAM,
            B::WHITE,
            B::WHITE,
            B::OCHRE,
            B::ROSE,
            B::SANDSTONE,
            B::SAGE,
            B::BLUE,
            B::YELLOW_BRICK,
        ],
    };
    rng.pick(choices)
}

pub(super) fn usual_roof(style: Style, shape: RoofShape, latitude: f64, mut rng: Rng) -> B {
    let choices: &[B] = match (shape, style) {
        (RoofShape::Flat, _) => &[B::ROOFING, B::ROOFING, B::GRAVEL, B::KERB],
        (RoofShape::Dome | RoofShape::Onion, _) | (RoofShape::Pyramidal, Style::Church) => &[B::COPPER],
        (RoofShape::Mansard | RoofShape::Round, _) | (_, Style::Works | Style::Station | Style::Tower) => &[B::SLATE],
        _ if latitude > NORDIC => &[B::SLATE, B::SLATE, B::SLATE, B::BROWN_TILES, B::ROOF_TILES, B::COPPER],
        _ => &[B::ROOF_TILES, B::ROOF_TILES, B::ROOF_TILES, B::BROWN_TILES, B::BROWN_TILES, B::SLATE],
    };
    rng.pick(choices)
}

/// For a cornice, which should stand out from its wall.
pub(super) fn trim(wall: B) -> B {
    match wall {
        B::WHITE | B::BRICK | B::BROWN_BRICK => B::SANDSTONE,
        B::GLASS | B::STEEL | B::BLUE_PANEL | B::CONCRETE => B::STEEL,
        _ => B::WHITE,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn colours_snap_to_the_block_that_a_mapper_would_mean() {
        let wall = |colour: &str| mapped_wall(&[("building:colour", colour)].into_iter().collect());
        let roof = |colour: &str| mapped_roof(&[("roof:colour", colour)].into_iter().collect());
        assert_eq!(
            ["red", "White", "yellow", "#E4B28B", "muddy"].map(wall),
            [Some(B::BRICK), Some(B::WHITE), Some(B::YELLOW_BRICK), Some(B::ROSE), None]
        );
        assert_eq!(
            ["#43b3ae", "grey", "black", "red"].map(roof),
            [B::COPPER, B::ROOFING, B::SLATE, B::ROOF_TILES].map(Some)
        );
    }
}
