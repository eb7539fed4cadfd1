//! From mapped colours and materials to the nearest blocks, and to the colours that shells are painted in.

use glam::DVec3;

use crate::import::tags::Tags;
use crate::layout::Material as M;

const BRICKS: &[M] = &[M::Brick, M::BrownBrick, M::YellowBrick];
const PLASTERS: &[M] =
    &[M::CreamPlaster, M::WhitePlaster, M::OchrePlaster, M::RosePlaster, M::SagePlaster, M::BluePlaster];
const STONES: &[M] = &[M::Sandstone, M::Masonry];
const WOODS: &[M] = &[M::Timber, M::Planks, M::RedBoards];
const METALS: &[M] = &[M::Steel, M::BluePanel, M::Concrete];
const TILES: &[M] = &[M::RoofTiles, M::BrownTiles, M::Slate];
const ROOFINGS: &[M] =
    &[M::RoofTiles, M::BrownTiles, M::Slate, M::Copper, M::Roofing, M::Concrete, M::WhitePlaster, M::OchrePlaster];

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
    let opposed =
        |[red, green, blue]: [f64; 3]| DVec3::new((red + green + blue) / 3.0, red - green, (red + green) / 2.0 - blue);
    let wanted = opposed(parsed(colour)?.map(f64::from));
    let is_vivid = wanted.with_x(0.0).length() > 110.0;
    let wanted = if is_vivid {
        wanted.with_x(0.0).normalize().mul_add(
            DVec3::splat(80.0),
            DVec3::new(0.6 * wanted.x + 64.0, 0.0, if wanted.z > 0.0 { 24.0 } else { 0.0 }),
        )
    } else {
        wanted
    };
    let distance =
        |material: &M| ((opposed(material.colour().map(f64::from)) - wanted) * DVec3::new(1.0, 2.0, 2.0)).length();
    choices.iter().copied().min_by(|a, b| distance(a).total_cmp(&distance(b)))
}

/// A colour as a mapper gives it. One in figures is kept as it is. A word such as `red` names only a hue, so where it would
/// be stronger than any paint, it is muted.
pub(super) fn mapped_colour(text: &str) -> Option<[u8; 3]> {
    /// The most by which the channels of a colour word may differ.
    const STRONGEST: f64 = 80.0;
    /// What a muted colour leans to.
    const DUST: DVec3 = DVec3::new(132.0, 120.0, 104.0);
    let exact = parsed(text)?;
    let colour = DVec3::from(exact.map(f64::from));
    let strength = colour.max_element() - colour.min_element();
    let is_a_word = text.chars().any(|letter| letter.is_ascii_alphabetic() && !letter.is_ascii_hexdigit());
    if !is_a_word || text.contains('(') || strength <= STRONGEST {
        return Some(exact);
    }
    let dust = DUST * (0.35 + colour.element_sum() / 510.0);
    Some(dust.lerp(colour, STRONGEST / strength).to_array().map(|channel| channel as u8))
}

/// The first of a list.
fn parsed(colours: &str) -> Option<[u8; 3]> {
    let colour = colours.split(';').next().unwrap_or_default().replace([' ', '_'], "");
    let [red, green, blue, _] = csscolorparser::parse(&colour).ok()?.to_rgba8();
    Some([red, green, blue])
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
    fn a_colour_in_figures_is_kept_and_a_vivid_word_keeps_its_hue() {
        assert_eq!(["#f00", "e4b28b", "white"].map(mapped_colour), [[255, 0, 0], [228, 178, 139], [255; 3]].map(Some));
        let [red, green, blue] = mapped_colour("red").unwrap();
        assert!((150..200).contains(&red) && (40..80).contains(&green) && blue < green, "{red} {green} {blue}");
    }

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
