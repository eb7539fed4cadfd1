//! From mapped colours and materials to the nearest blocks, and a choice where there are none.

use borough_space::Rng;

use crate::import::tags::Tags;
use crate::layout::{Material as M, RoofShape, Style};

const BRICKS: &[M] = &[M::Brick, M::BrownBrick, M::YellowBrick];
const PLASTERS: &[M] =
    &[M::CreamPlaster, M::WhitePlaster, M::OchrePlaster, M::RosePlaster, M::SagePlaster, M::BluePlaster];
const STONES: &[M] = &[M::Sandstone, M::Masonry];
const WOODS: &[M] = &[M::Timber, M::Planks, M::RedBoards];
const METALS: &[M] = &[M::Steel, M::BluePanel, M::Concrete];
const TILES: &[M] = &[M::RoofTiles, M::BrownTiles, M::Slate];
const ROOFINGS: &[M] =
    &[M::RoofTiles, M::BrownTiles, M::Slate, M::Copper, M::Roofing, M::Concrete, M::WhitePlaster, M::OchrePlaster];

/// The latitudes, north or south, below which walls are pale and roofs flat, and above which houses are of wood.
pub(super) const WARM: f64 = 36.0;
const NORDIC: f64 = 57.0;

/// What a `surface` tag is built of.
pub(super) fn paving(surface: &str) -> Option<M> {
    Some(match surface.split([';', ':']).next().unwrap_or_default() {
        "asphalt" => M::Asphalt,
        "paving_stones" | "concrete" | "brick" | "bricks" | "stone" => M::Pavement,
        "sett" | "cobblestone" | "unhewn_cobblestone" => M::Cobbles,
        "gravel" | "fine_gravel" | "compacted" | "pebblestone" => M::Gravel,
        "unpaved" | "ground" | "dirt" | "earth" => M::Trail,
        "grass" | "artificial_turf" => M::Crop,
        "clay" | "tartan" => M::Adobe,
        "wood" => M::Planks,
        other => return by_name(other),
    })
}

/// Borough's own exports name blocks.
fn by_name(name: &str) -> Option<M> {
    M::ALL.iter().copied().find(|&material| material != M::Water && material.name() == name)
}

pub(super) fn mapped_wall(tags: &Tags) -> Option<M> {
    let family: Option<&[M]> = match tags.text("building:material") {
        "brick" => Some(BRICKS),
        "plaster" | "render" | "stucco" => Some(PLASTERS),
        "stone" | "limestone" | "granite" | "marble" => Some(STONES),
        "wood" | "timber_framing" => Some(WOODS),
        "metal" | "steel" | "metal_plates" => Some(METALS),
        "glass" | "mirror" => return Some(M::Glass),
        "cement_block" | "reinforced_concrete" => Some(&[M::Concrete]),
        other if tags.get("building:colour").is_none() => return by_name(other),
        _ => None,
    };
    let all = [PLASTERS, BRICKS, STONES, METALS, &[M::Adobe]].concat();
    nearest(tags.text("building:colour"), family.unwrap_or(&all)).or(family.map(|family| family[0]))
}

pub(super) fn mapped_roof(tags: &Tags) -> Option<M> {
    let family: Option<&[M]> = match tags.text("roof:material") {
        "tiles" | "tile" | "roof_tiles" => Some(TILES),
        "metal" | "metal_sheet" | "zinc" | "tin" => {
            Some(&[M::Slate, M::Copper, M::RoofTiles, M::BrownTiles, M::Roofing])
        }
        "tar_paper" | "asphalt" | "gravel" | "eternit" | "concrete" => Some(&[M::Roofing, M::Slate, M::Concrete]),
        "thatch" => return Some(M::Wheat),
        other if tags.get("roof:colour").is_none() || other == "glass" => return by_name(other),
        _ => None,
    };
    nearest(tags.text("roof:colour"), family.unwrap_or(ROOFINGS)).or(family.map(|family| family[0]))
}

/// A mapper who types `red` means brick, so a colour is made about as muted and warm as blocks are before they are compared.
fn nearest(colour: &str, choices: &[M]) -> Option<M> {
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
    let distance = |material: &M| {
        ((opposed(material.colour().map(f64::from)) - wanted) * glam::DVec3::new(1.0, 2.0, 2.0)).length()
    };
    choices.iter().copied().min_by(|a, b| distance(a).total_cmp(&distance(b)))
}

pub(super) fn usual_wall(style: Style, latitude: f64, rng: &mut Rng) -> M {
    let choices: &[M] = match style {
        Style::Church => &[M::Sandstone, M::Sandstone, M::Masonry, M::Brick, M::WhitePlaster],
        Style::Station | Style::Hall => &[M::Sandstone, M::CreamPlaster, M::YellowBrick, M::Brick, M::CreamPlaster],
        Style::Tower => {
            &[M::Concrete, M::Sandstone, M::BrownBrick, M::Steel, M::BluePanel, M::WhitePlaster, M::YellowBrick]
        }
        Style::Works => &[M::Concrete, M::Concrete, M::BluePanel, M::Brick, M::WhitePlaster],
        Style::Shed | Style::Canopy => &[M::Planks, M::Timber, M::Concrete, M::WhitePlaster],
        Style::Cottage if latitude > NORDIC => &[
            M::RedBoards,
            M::OchrePlaster,
            M::WhitePlaster,
            M::WhitePlaster,
            M::BluePlaster,
            M::Brick,
            M::CreamPlaster,
        ],
        Style::Block => &[
            M::WhitePlaster,
            M::CreamPlaster,
            M::Concrete,
            M::YellowBrick,
            M::CreamPlaster,
            M::Brick,
            M::WhitePlaster,
            M::RosePlaster,
        ],
        _ if latitude < WARM => &[
            M::WhitePlaster,
            M::CreamPlaster,
            M::OchrePlaster,
            M::RosePlaster,
            M::Adobe,
            M::WhitePlaster,
            M::BluePlaster,
        ],
        _ => &[
            M::CreamPlaster,
            M::CreamPlaster,
            M::CreamPlaster,
            M::WhitePlaster,
            M::WhitePlaster,
            M::OchrePlaster,
            M::RosePlaster,
            M::Sandstone,
            M::SagePlaster,
            M::BluePlaster,
            M::YellowBrick,
        ],
    };
    rng.pick(choices)
}

pub(super) fn usual_roof(style: Style, shape: RoofShape, latitude: f64, mut rng: Rng) -> M {
    let choices: &[M] = match (shape, style) {
        (RoofShape::Flat, _) => &[M::Roofing, M::Roofing, M::Gravel, M::Kerb],
        (RoofShape::Dome | RoofShape::Onion, _) | (RoofShape::Pyramidal, Style::Church) => &[M::Copper],
        (RoofShape::Mansard | RoofShape::Round, _) | (_, Style::Works | Style::Station | Style::Tower) => &[M::Slate],
        _ if latitude > NORDIC => &[M::Slate, M::Slate, M::Slate, M::BrownTiles, M::RoofTiles, M::Copper],
        _ => &[M::RoofTiles, M::RoofTiles, M::RoofTiles, M::BrownTiles, M::BrownTiles, M::Slate],
    };
    rng.pick(choices)
}

/// For a cornice, which should stand out from its wall.
pub(super) fn trim(wall: M) -> M {
    match wall {
        M::WhitePlaster | M::Brick | M::BrownBrick => M::Sandstone,
        M::Glass | M::Steel | M::BluePanel | M::Concrete => M::Steel,
        _ => M::WhitePlaster,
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
            [Some(M::Brick), Some(M::WhitePlaster), Some(M::YellowBrick), Some(M::RosePlaster), None]
        );
        assert_eq!(
            ["#43b3ae", "grey", "black", "red"].map(roof),
            [M::Copper, M::Roofing, M::Slate, M::RoofTiles].map(Some)
        );
    }
}
