//! The ground between the true foot of a wall and the columns outside its blocks.

use borough_space::{BlockPos, Polygon, indices};
use glam::{IVec2, Vec3Swizzles};

use super::Site;
use crate::blocks::{Block, Surface};
use crate::mesh::around::Around;
use crate::mesh::unveiling::lowest_ground_beside;

/// The square of a column whose blocks a wall hides, level with the ground beside it, and what covers that. `shown` is
/// without the hidden blocks.
pub(in crate::mesh::fine) fn apron(site: Site<'_>, shown: Around<'_>, column: IVec2) -> Option<(Polygon, Block)> {
    let cladding = site.around.chunk(column).cladding.as_ref()?;
    let span = Some(cladding.span(column)).filter(|span| span.is_grounded && span.rooms().is_empty())?;
    let (beside, ground) = lowest_ground_beside(site.at, *site.around.chunks, site.plan, column)?;
    let is_at_its_level = |surface: &Surface| surface.top.abs_diff(ground.ground) <= 2;
    let y = (i32::from(ground.ground) - 1) / 2;
    if cladding.has_turned(BlockPos::new(column.x, y.max(span.ys().start), column.y)) {
        return None;
    }
    let level = |surface: Surface, corner: IVec2| {
        let dip =
            if site.detail == super::Detail::Distant { 0.0 } else { f64::from(surface.dip) / f64::from(Surface::UNIT) };
        surface.levels()[(2 * corner.y + corner.x) as usize] - dip
    };
    let surface_of = |other: IVec2| shown.surfaces_in(other).find(is_at_its_level);
    let known =
        |corner: IVec2| indices(corner - 1, corner).find_map(|other| Some(level(surface_of(other)?, corner - other)));
    // A corner that no smooth ground has lies level with the nearest one of the column beside.
    let guessed = |corner: IVec2| {
        surface_of(beside)
            .map_or(f64::from(ground.ground) / 2.0, |it| level(it, (corner - beside).clamp(IVec2::ZERO, IVec2::ONE)))
    };
    let corners = [IVec2::ZERO, IVec2::X, IVec2::ONE, IVec2::Y].map(|step| column + step);
    let corners =
        corners.map(|corner| corner.as_dvec2().extend(known(corner).unwrap_or_else(|| guessed(corner))).xzy());
    let material = if ground.is_bridge() { ground.subsoil } else { ground.surface };
    Some((
        Polygon(corners.to_vec()),
        if matches!(material, Block::MARKING | Block::KERB) { Block::PAVEMENT } else { material },
    ))
}
