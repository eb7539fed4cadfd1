//! Fences, walls and hedges with their gates, the edges of bridges, and retaining walls.

use borough_space::Polygon;
use borough_town::ground::barriers::{Barrier, BarrierKind};
use borough_town::layout::{FenceKind, Material};
use glam::{DVec3, Vec3Swizzles};

use super::{Detail, Site};
use crate::blocks::{Beam, Block, beams};
use crate::mesh::facet::{Facets, Weight};

pub(super) fn draw(site: Site<'_>, barrier: &Barrier, facets: &mut Facets) {
    let weight = if matches!(barrier.kind, BarrierKind::Fence { .. }) { Weight::Trim } else { Weight::Structure };
    for Beam { top, height, materials } in beams(barrier) {
        let Some([cover, sides]) = materials else {
            railing(site, barrier, [top.0[0], top.0[1]], height, facets);
            continue;
        };
        draw_sides(site, &top, height, sides.into(), facets);
        if matches!(barrier.kind, BarrierKind::BridgeEdge { .. }) && site.detail > Detail::Distant {
            site.add_plain(
                Polygon(top.0.iter().map(|corner| corner - DVec3::Y * height).collect()),
                sides.into(),
                facets,
            );
        }
        let normal = top.turning().normalize_or(DVec3::Y);
        site.add(top, normal, cover.into(), weight, facets);
    }
    if let BarrierKind::Fence { kind, height, gates, .. } = barrier.kind {
        let ends = [(barrier.line.from, barrier.levels[0]), (barrier.line.to, barrier.levels[1])];
        for ((foot, level), _) in
            ends.into_iter().zip(gates).filter(|(_, has_a_gate)| *has_a_gate && site.detail > Detail::Distant)
        {
            gate(site, barrier, foot.extend(level + height.min(1.8)).xzy(), kind, facets);
        }
    }
}

/// The upright faces that hang from the sides of `top`.
pub(super) fn draw_sides(site: Site<'_>, top: &Polygon, height: f64, material: Block, facets: &mut Facets) {
    let down = DVec3::NEG_Y * height;
    let is_tall = height > 2.0 * Barrier::COLUMN_REACH + 1.0;
    for (&from, &to) in top.0.iter().zip(top.0.iter().cycle().skip(1)) {
        // From afar, the ends of the pieces of one line do not show.
        if site.detail > Detail::Distant || from.distance(to) > 0.8 || is_tall {
            site.add_plain(Polygon(vec![from, to, to + down, from + down]), material, facets);
        }
    }
}

/// Posts and rails under the line between two points.
fn railing(site: Site<'_>, barrier: &Barrier, [from, to]: [DVec3; 2], height: f64, facets: &mut Facets) {
    /// In metres: from the top rail to the lower one, and the distance between bars.
    const SHOWN: f64 = 0.85;
    const BARS: f64 = 0.33;
    let is_of_wood = matches!(barrier.kind, BarrierKind::Fence { material: Material::WhitePlaster, .. });
    let (material, bar) = if is_of_wood { (Block::WHITE, 0.12) } else { (Block::STEEL, 0.03) };
    let mut strip = |from: DVec3, to: DVec3, width: DVec3| {
        site.add_plain(Polygon(vec![from, to, to + width, from + width]), material, facets)
    };
    let along = (to - from).normalize_or_zero();
    let down = DVec3::NEG_Y;
    strip(from, to, down * 0.07);
    if site.detail > Detail::Distant {
        strip(from + down * SHOWN.min(height), to + down * SHOWN.min(height), down * -0.04);
        strip(from, from + down * height, along.cross(down) * 0.06);
        let count = (from.distance(to) / BARS).ceil();
        for (top, index) in (0..count as u32).map(|index| (from.lerp(to, f64::from(index) / count), index)) {
            strip(top, top + down * height, along * if index == 0 { f64::max(bar, 0.07) } else { bar });
        }
    }
}

/// A post up to `top`, with a leaf that stands open.
fn gate(site: Site<'_>, barrier: &Barrier, top: DVec3, kind: FenceKind, facets: &mut Facets) {
    /// In metres.
    const LEAF: f64 = 1.2;
    let direction = barrier.line.direction();
    let half = if kind == FenceKind::Wall { 0.25 } else { 0.07 };
    let height = top.y - barrier.levels[0].min(barrier.levels[1]);
    let square = [[-1.0, -1.0], [1.0, -1.0], [1.0, 1.0], [-1.0, 1.0]]
        .map(|corner| top.xz() + direction.rotate(corner.into()) * half);
    let cap = Polygon::level(&square, top.y + 0.15);
    let material = if kind == FenceKind::Wall { Block::MASONRY } else { Block::STEEL };
    draw_sides(site, &cap, height + 0.6, material, facets);
    site.add_plain(cap, material, facets);
    railing(site, barrier, [top, top + (direction.perp() * LEAF).extend(0.0).xzy()], height - 0.1, facets);
}
