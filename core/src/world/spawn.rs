//! A safe place to start.

use glam::{DVec2, DVec3, IVec2};
use rustc_hash::FxHashMap;

use crate::plan::{Atlas, Cover};
use crate::space::{BlockPos, ChunkPos, WORLD_REACH, indices};

/// How far from the asked-for point dry, open ground is looked for, in metres.
const SEARCH: i32 = 48;

/// The feet's position on the nearest open ground to `point`, or afloat if there is only water.
pub(super) fn near(atlas: &mut Atlas, point: DVec2) -> DVec3 {
    let wanted =
        point.clamp(DVec2::splat((-WORLD_REACH).into()), DVec2::splat((WORLD_REACH - 1).into())).floor().as_ivec2();
    let mut columns: Vec<IVec2> =
        indices(wanted - SEARCH, wanted + SEARCH).filter(|at| at.abs().max_element() < WORLD_REACH).collect();
    columns.sort_by_key(|column| column.distance_squared(wanted));
    let mut chunks = FxHashMap::default();
    let standing_height = |&column: &IVec2| {
        let at = ChunkPos::containing(column.as_dvec2());
        let plan = atlas.megachunk(at.megachunk());
        let ground =
            Some(plan.column(column)).filter(|ground| !matches!(ground.cover, Cover::Water | Cover::Building))?;
        let chunk = chunks.entry(at).or_insert_with(|| atlas.chunk(at));
        let above = ground.height().ceil() as i32;
        let is_open = (above..above + 2).all(|y| chunk.block(BlockPos::new(column.x, y, column.y)).solid_halves() == 0);
        let is_firm = chunk.block(BlockPos::new(column.x, above - 1, column.y)).solid_halves() > 0;
        (is_open && is_firm).then_some((column, ground.height()))
    };
    let (column, height) = columns.iter().find_map(standing_height).unwrap_or((wanted, atlas.land().sea_level()));
    DVec3::new(f64::from(column.x) + 0.5, height, f64::from(column.y) + 0.5)
}
