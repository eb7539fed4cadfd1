//! Gets a body out of whatever it starts inside.

use borough_space::{BlockPos, indices};
use glam::{I64Vec3, IVec2};

use super::Terrain;
use super::body::Body;
use crate::blocks::METRE;

/// The nearest clear place: a nudge of under a metre, a stride out of a wall that has turned to blocks, or else straight up.
pub(super) fn freed(body: Body, terrain: &impl Terrain) -> Body {
    if body.is_clear(terrain) {
        return body;
    }
    if let Some(way_out) = nudge(body, terrain).or_else(|| stride(body, terrain)) {
        return body.moved(way_out);
    }
    let mut body = body;
    let tops = |body: Body| {
        body.solids(terrain).map(|(_, block)| block.max.y).chain(body.hulls(terrain).map(|hull| hull.max.y)).max()
    };
    while let Some(top) = tops(body) {
        body = body.moved(I64Vec3::Y * (top - body.min.y));
    }
    body
}

fn nudge(body: Body, terrain: &impl Terrain) -> Option<I64Vec3> {
    let ways_out = |(_, block): (BlockPos, Body)| {
        let forth = block.max - body.min;
        let back = block.min - body.max;
        [1, 0, 2].into_iter().flat_map(move |axis| [forth, back].map(|way| I64Vec3::AXES[axis] * way))
    };
    let nudges = body
        .solids(terrain)
        .flat_map(ways_out)
        .chain(body.hulls(terrain).flat_map(|hull| hull.ways_out(body.corners())));
    let clear = nudges.filter(|&nudge| nudge.abs().max_element() < METRE && body.moved(nudge).is_clear(terrain));
    clear.min_by_key(|nudge| nudge.length_squared())
}

/// Only among shells. A corner of two smooth walls takes a move along two axes, and so do the blocks behind them.
fn stride(body: Body, terrain: &impl Terrain) -> Option<I64Vec3> {
    /// The steps that are tried each way, and their length.
    const STEPS: i32 = 12;
    const STEP: i64 = METRE / 8;
    terrain.cladding(BlockPos::containing(body.feet()).chunk())?;
    let steps = indices(IVec2::splat(-STEPS), IVec2::splat(STEPS));
    let mut strides: Vec<I64Vec3> =
        steps.flat_map(|it| [0, 2].map(|up| I64Vec3::new(it.x.into(), up, it.y.into()) * STEP)).collect();
    strides.sort_by_key(|stride| stride.length_squared());
    strides.into_iter().find(|&stride| body.moved(stride).is_clear(terrain))
}
