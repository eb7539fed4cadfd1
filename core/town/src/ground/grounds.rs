//! A real town's open ground on the sheet: what covers it, and its water.

use borough_space::work::Budget;
use borough_space::{Region, Run, Window, lerp, sample_point};
use glam::DVec2;

use super::Cover;
use super::sheet::{Draft, Sheet};
use super::strips::survey;
use crate::land::Land;
use crate::layout::{Backdrop, Ground, GroundKind, Layout, Material, Structure, WayKind};

/// A clearance at which nothing is planted.
const UNPLANTED: f32 = 1.0;
/// Water of more than this many m² is deep enough to swim in.
const POND: f64 = 600.0;

pub fn cover_of(kind: GroundKind) -> Cover {
    match kind {
        GroundKind::Park => Cover::Park,
        GroundKind::Garden => Cover::Garden,
        GroundKind::Grass => Cover::Yard,
        GroundKind::Wood => Cover::Wood,
        GroundKind::Field | GroundKind::Pitch | GroundKind::Sand | GroundKind::Rock => Cover::Field,
        GroundKind::Square | GroundKind::CarPark | GroundKind::Works | GroundKind::Pier => Cover::Paved,
        GroundKind::Water => Cover::Water,
    }
}

/// Marks the ground that drawings have taken.
pub(super) async fn clear(sheet: &mut Sheet, layout: &Layout, budget: &Budget) {
    for ground in &layout.cleared {
        on_columns(sheet, ground, |draft| draft.is_cleared = true, budget).await;
    }
}

/// The land around the town, where that is a plain.
pub(super) async fn cover_the_plain(sheet: &mut Sheet, land: &Land, budget: &Budget) {
    for span in sheet.spans_in(sheet.bounds()) {
        for (index, _, point) in span.columns() {
            let draft = &mut sheet.drafts[index];
            if draft.column.cover == Cover::Wild && !draft.is_cleared && land.is_off_the_map(point) {
                cover_with(draft, Cover::Field, Land::OFF_THE_MAP);
            }
        }
        budget.spend(30 + 6 * span.len()).await;
    }
}

/// The backdrop, and then every piece of dry ground.
pub(super) async fn cover(sheet: &mut Sheet, backdrop: &Backdrop, layout: &Layout, budget: &Budget) {
    /// Columns between two readings of the crowding, which changes slowly. It divides the lattice that that lies on.
    const STRIDE: i32 = 4;
    let window = sheet.window();
    let town = Window::over(backdrop.bounds).within(sheet.window());
    for z in town.first.y..town.first.y + town.size.y {
        for x in (town.first.x..town.first.x + town.size.x).step_by(STRIDE as usize) {
            let run = Run { z, xs: x..(x + STRIDE).min(town.first.x + town.size.x) };
            let [west, east] = [x, x + STRIDE].map(|x| backdrop.crowding_at(sample_point([x, z].into())));
            for (draft, step) in sheet.drafts[window.indices(&run)].iter_mut().zip(0..) {
                let crowding = lerp(west, east, f64::from(step) / f64::from(STRIDE));
                match draft.column.surface {
                    _ if draft.column.cover == Cover::Water || draft.is_cleared => {}
                    // Steep ground stays bare rock.
                    Material::Stone => draft.cover_with(Cover::Field, Material::Stone),
                    _ if crowding >= Backdrop::PAVED_FROM => cover_with(draft, Cover::Paved, Material::Pavement),
                    Land::OFF_THE_MAP => {}
                    _ => cover_with(draft, Cover::Yard, Material::Grass),
                }
            }
        }
        budget.spend(10 * town.size.x as usize).await;
    }
    for ground in layout.grounds.iter().filter(|ground| ground.kind != GroundKind::Water) {
        let cover = cover_of(ground.kind);
        let lay = |draft: &mut Draft| {
            if draft.column.cover != Cover::Water && !draft.is_cleared {
                cover_with(draft, cover, ground.surface);
                draft.is_pier |= ground.kind == GroundKind::Pier;
                draft.is_square = matches!(ground.kind, GroundKind::Square | GroundKind::Pier);
                draft.clearance = if ground.has_own_trees { UNPLANTED } else { f32::INFINITY };
            }
        };
        on_columns(sheet, &ground.shape, lay, budget).await;
    }
}

/// Digs every water to its own level, around whatever has been built.
pub(super) async fn flood(sheet: &mut Sheet, layout: &Layout, budget: &Budget) {
    let is_open = |draft: &Draft| {
        !(draft.column.cover.is_route() || matches!(draft.column.cover, Cover::Building | Cover::Rail) || draft.is_pier)
    };
    for stream in layout.lines.iter().filter(|line| line.kind == Some(WayKind::Stream)) {
        let run = |_, draft: &mut Draft, _, distance: f32, _| {
            if distance < 0.0 && is_open(draft) && draft.column.cover != Cover::Water {
                dig(draft, draft.height as i32, 1.0);
            }
        };
        survey(sheet, stream, 0.0, None, budget, run).await;
    }
    for water in layout.grounds.iter().filter(|ground| ground.kind == GroundKind::Water) {
        let fill = |draft: &mut Draft| {
            if is_open(draft) {
                dig(draft, water.level, depth_of(water));
            }
        };
        on_columns(sheet, &water.shape, fill, budget).await;
    }
}

/// A street with earthworks is a bridge where it finds water, so the water under it comes first.
pub(super) async fn flood_under_bridges(sheet: &mut Sheet, layout: &Layout, budget: &Budget) {
    for bridge in layout
        .streets
        .iter()
        .filter(|street| street.profile.bridges_by_itself() && street.structure == Structure::Bridge)
    {
        let waters = layout.grounds.iter().filter(|ground| ground.kind == GroundKind::Water);
        for water in waters.filter(|water| water.shape.bounds().touches(bridge.bounds())) {
            let runs = water.shape.runs(sheet.window());
            let fill = |_, draft: &mut Draft, point: DVec2, distance: f32, _| {
                let column = point.floor().as_ivec2();
                let mut row =
                    runs[runs.partition_point(|run| run.z < column.y)..].iter().take_while(|run| run.z == column.y);
                if distance < 0.0 && draft.is_cleared && row.any(|run| run.xs.contains(&column.x)) {
                    dig(draft, water.level, depth_of(water));
                }
            };
            survey(sheet, bridge, 0.0, None, budget, fill).await;
        }
    }
}

fn depth_of(water: &Ground) -> f32 {
    if water.shape.bounds().size().element_product() > POND { 3.0 } else { 1.0 }
}

fn dig(draft: &mut Draft, level: i32, depth: f32) {
    cover_with(draft, Cover::Water, GroundKind::Water.surface());
    draft.height = draft.height.min(level as f32 - depth);
    draft.column.water = level as u16;
}

fn cover_with(draft: &mut Draft, cover: Cover, surface: Material) {
    draft.cover_with(cover, surface);
    draft.column.subsoil = if cover == Cover::Paved { Material::Masonry } else { Material::Dirt };
}

async fn on_columns(sheet: &mut Sheet, shape: &Region, mut visit: impl FnMut(&mut Draft), budget: &Budget) {
    let window = sheet.window();
    let runs = shape.runs(window);
    budget.spend(4 * shape.corner_count() + 60 * runs.len()).await;
    for run in runs {
        sheet.drafts[window.indices(&run)].iter_mut().for_each(&mut visit);
        budget.spend(3 * run.xs.len()).await;
    }
}
