//! The pattern of each kind of open ground, one column at a time.

use borough_space::{Purpose, Rectangle, Rng};
use glam::{DVec2, IVec2};

use super::sheet::{Draft, topsoil};
use super::{Cover, Facing, Fixture};
use crate::land::Biome;
use crate::layout::{Grade, Landscaping, Material};

/// The size of one allotment and of one flower bed, each with the paths on two of its sides, in metres.
const ALLOTMENT: DVec2 = DVec2::new(9.0, 13.0);
const BED: DVec2 = DVec2::new(8.0, 8.0);
/// The most metres by which a pitch is cut or filled to be level.
const PITCH_BANK: f32 = 2.0;

#[inline]
pub(super) fn lay(
    draft: &mut Draft,
    surface: Landscaping,
    frame: Rectangle,
    point: DVec2,
    grade: &Grade,
    has_fittings: bool,
) {
    let biome = draft.column.biome;
    let offset = || frame.offset_of(point);
    match surface {
        Landscaping::Garden => draft.cover_with(Cover::Garden, topsoil(biome)),
        Landscaping::Lawn => draft.cover_with(Cover::Park, lawn(biome)),
        Landscaping::Wood => draft.cover_with(Cover::Wood, lawn(biome)),
        Landscaping::Gravel => draft.cover_with(Cover::Path, Material::Gravel),
        Landscaping::Yard => pave(draft, Cover::Paved, Material::Pavement),
        Landscaping::CarPark => pave(draft, Cover::Paved, Material::Roofing),
        Landscaping::Pavement => pave(draft, Cover::Pavement, Material::Pavement),
        Landscaping::Quay => pave(draft, Cover::Pavement, Material::Cobbles),
        Landscaping::Square => {
            let is_band = in_tile(offset(), DVec2::splat(7.0)).min_element() < 1.0;
            pave(draft, Cover::Pavement, if is_band { Material::Cobbles } else { Material::Sandstone });
        }
        Landscaping::Fountain => fountain(draft, offset().length(), grade.at(frame.middle())),
        Landscaping::FlowerBeds => flower_bed(draft, offset(), has_fittings),
        Landscaping::Allotments => allotment(draft, offset()),
        Landscaping::Pitch => {
            draft.height =
                (grade.at(frame.middle()) as f32).clamp(draft.height - PITCH_BANK, draft.height + PITCH_BANK);
            pitch(draft, offset(), DVec2::new(frame.width, frame.depth) / 2.0);
        }
        Landscaping::Playground => playground(draft, offset(), has_fittings),
    }
}

fn pave(draft: &mut Draft, cover: Cover, surface: Material) {
    draft.cover_with(cover, surface);
    draft.column.subsoil = Material::Masonry;
}

/// Where `offset` lies within its tile.
fn in_tile(offset: DVec2, size: DVec2) -> DVec2 {
    offset - (offset / size).floor() * size
}

fn rng_of_tile(offset: DVec2, size: DVec2) -> Rng {
    Rng::new(0, Purpose::Fields).at((offset / size).floor().as_ivec2())
}

/// A column of a fountain whose basin stands on ground of this height.
pub(super) fn fountain(draft: &mut Draft, from_middle: f64, ground: f64) {
    /// The radius of its basin, in metres.
    const BASIN: f64 = 3.6;
    let rim = ground.ceil() as f32 + 1.0;
    let (cover, height) = match from_middle {
        ..0.8 => (Cover::Paved, rim + 2.0),
        _ if from_middle < BASIN - 1.4 => (Cover::Water, rim - 1.0),
        ..BASIN => (Cover::Paved, rim),
        _ => return,
    };
    draft.cover_with(cover, Material::Masonry);
    draft.height = height;
    draft.column.water = rim as u16;
}

fn flower_bed(draft: &mut Draft, offset: DVec2, has_fittings: bool) {
    let within = in_tile(offset + 1.0, BED) - 2.0;
    if within.min_element() < 0.0 {
        return draft.cover_with(Cover::Path, Material::Gravel);
    }
    let from_edge = within.min(BED - 2.0 - within).min_element();
    let flowers =
        rng_of_tile((offset + 1.0).abs(), BED).pick(&[Material::Flowers, Material::Blossom, Material::Flowers]);
    draft.cover_with(Cover::Field, if from_edge < 1.0 { lawn(draft.column.biome) } else { flowers });
    draft.column.topper = match from_edge {
        2.3.. => Some(hedge_of(draft.column.biome)),
        1.0.. if has_fittings && flowers == Material::Blossom => Some(Fixture::Lavender),
        1.0.. if has_fittings => Some(Fixture::Poppies),
        _ => None,
    };
}

fn allotment(draft: &mut Draft, offset: DVec2) {
    let within = in_tile(offset, ALLOTMENT);
    let mut rng = rng_of_tile(offset, ALLOTMENT);
    let crops = [Material::Crop, Material::Crop, Material::Wheat, Material::Flowers, Material::Dirt];
    let [near, far] = [(); 2].map(|()| rng.pick(&crops));
    match within {
        DVec2 { y: ..1.5, .. } => draft.cover_with(Cover::Field, Material::Trail),
        DVec2 { x: ..1.2, .. } => draft.cover_with(Cover::Field, lawn(draft.column.biome)),
        DVec2 { y: ..7.0, .. } => draft.cover_with(Cover::Field, near),
        _ => draft.cover_with(Cover::Field, far),
    }
    if (ALLOTMENT - within).max_element() < 2.2 && rng.happens(0.6) {
        draft.column.topper = Some(Fixture::Solid(rng.pick(&[Material::Planks, Material::Timber, Material::Glass])));
    }
}

/// `half` is half its size.
fn pitch(draft: &mut Draft, offset: DVec2, half: DVec2) {
    let (offset, half) = if half.x > half.y { (offset, half) } else { (offset.perp(), half.perp().abs()) };
    let inside = half - 1.0 - offset.abs();
    let is_line = |distance: f64| distance.abs() < 0.5;
    let in_goal_area = (0.16 * half.x - inside.x).min(0.45 * half.y - offset.y.abs());
    let is_marked = is_line(inside.min_element())
        || inside.min_element() > 0.0
            && (is_line(offset.x) || is_line(offset.length() - 0.28 * half.y) || is_line(in_goal_area));
    draft.cover_with(Cover::Field, if is_marked { Material::Marking } else { Material::Grass });
}

/// Sand, with something to climb on here and there.
fn playground(draft: &mut Draft, offset: DVec2, has_fittings: bool) {
    const TILE: DVec2 = DVec2::splat(5.0);
    let mut rng = rng_of_tile(offset, TILE);
    let size = rng.pick(&[DVec2::new(3.2, 1.2), DVec2::new(1.2, 3.2), DVec2::splat(2.0), DVec2::ZERO]);
    draft.cover_with(Cover::Paved, Material::Sand);
    if has_fittings {
        let thing = rng.pick(&[Fixture::Swing, Fixture::Slide, Fixture::Seesaw]);
        let thing = thing(Facing::toward(rng.offset(1.0)));
        draft.column.topper = (in_tile(offset, TILE).distance(TILE / 2.0) < 0.5).then_some(thing);
    } else if in_tile(offset, TILE).cmplt(size).all() {
        draft.column.topper = Some(Fixture::Solid(rng.pick(&[
            Material::RedCloth,
            Material::BlueCloth,
            Material::Planks,
            Material::OchrePlaster,
        ])));
    }
}

/// Parks are watered, even in the desert.
pub(super) fn lawn(biome: Biome) -> Material {
    if biome == Biome::Taiga { Material::Snow } else { Material::Grass }
}

pub(super) fn hedge_of(biome: Biome) -> Fixture {
    Fixture::Solid(match biome {
        Biome::Desert => Material::Adobe,
        Biome::Plains => Material::Hedge,
        Biome::Taiga => Material::Needles,
    })
}

/// Paves a square anew. Bands that cross the grid are steps of whole columns, which look wrong among smooth walls.
pub(super) fn band_along_the_grid(draft: &mut Draft, column: IVec2) {
    let is_band = column.rem_euclid(IVec2::splat(7)).min_element() == 0;
    draft.column.surface = if is_band { Material::Cobbles } else { Material::Sandstone };
}
