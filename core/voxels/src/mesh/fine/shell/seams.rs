//! Closes the rim of a panel that has turned to blocks, so that no crack shows between those and the smooth shell.

use borough_space::{BlockPos, Polygon};
use borough_town::shell::{Look, Patch, PlateKind, Wall};
use glam::{DVec2, DVec3, Vec3Swizzles};

use super::Site;
use super::elevation::{Elevation, SQUARE};
use crate::blocks::{House, Zone, to_its_blocks};
use crate::mesh::facet::{Facets, Weight};

impl Site<'_> {
    fn has_turned(self, point: DVec3) -> bool {
        let cladding = &self.around.chunk(self.local(point).xz().floor().as_ivec2()).cladding;
        cladding.as_ref().is_some_and(|it| it.has_turned(BlockPos::containing(point)))
    }
}

pub(super) fn close(site: Site<'_>, house: &House, zone: &Zone, facets: &mut Facets) {
    let building = house.building();
    let enclosure = house.enclosure();
    for wall in enclosure.walls.iter().filter(|wall| wall.foot.bounds().touches(zone.bounds.grown(2.0))) {
        let Some(share) = zone.share_of(wall) else { continue };
        let look = Look::of(building, &building.parts[enclosure.shell.solids[wall.solid].part]);
        facets.paint_as(look);
        let mut elevation = Elevation { site, house, wall, look, share: share.grown(0.1, 0.1), facets };
        for gap in wall.patches.iter().filter_map(|patch| patch.within(&share)) {
            close_wall(&mut elevation, &gap, &share);
        }
    }
    for plate in enclosure.plates.iter().filter(|plate| plate.kind == PlateKind::Roof) {
        let (solid, Some(gap)) = (&enclosure.shell.solids[plate.solid], zone.piece_of(plate, enclosure)) else {
            continue;
        };
        facets.paint_as(Look::of(building, &building.parts[solid.part]));
        // A skirt from the edge of the roof that stays to the ceiling's blocks.
        for (&from, &to) in gap.0.iter().zip(gap.0.iter().cycle().skip(1)) {
            let normal = (to - from).cross(DVec3::Y).normalize_or_zero();
            let normal = normal * normal.dot(from - gap.middle()).signum();
            let beyond = (from.midpoint(to) + normal * 0.01).with_y(solid.eaves.round() + 0.5);
            if !zone.bounds.contains(beyond.xz()) && !site.has_turned(beyond) {
                let corners = [from, to, to.with_y(solid.eaves.round()), from.with_y(solid.eaves.round())]
                    .map(|it| it + normal * 0.01);
                site.add(
                    Polygon(corners.to_vec()),
                    normal,
                    building.parts[solid.part].roof.material.into(),
                    Weight::Structure,
                    facets,
                );
            }
        }
    }
}

/// `gap` is what `share` has taken out of the wall.
fn close_wall(elevation: &mut Elevation<'_>, gap: &Patch, share: &Patch) {
    /// Metres from the face to the far side of the gap that blocks may leave.
    const DEPTH: f64 = 0.75;
    /// The cap stands out by this much, to cover the top of a plinth too.
    const LEDGE: f64 = 0.07;
    let site = elevation.site;
    let material = elevation.look.wall.into();
    let inward = to_its_blocks(elevation.wall.outward());
    for (y, lift) in [(share.ys.start, 0.004), (share.ys.end, -0.004)]
        .into_iter()
        .filter(|(y, _)| [gap.ys.start, gap.ys.end].contains(y))
    {
        elevation.strip(gap.along.clone(), [(LEDGE, y + lift), (-DEPTH, y + lift)], SQUARE, material);
    }
    for (end, onward) in [(share.along.start, -1.0), (share.along.end, 1.0)]
        .into_iter()
        .filter(|(end, _)| [gap.along.start, gap.along.end].contains(end))
    {
        let [face, beyond, within] = [(0.0, DVec2::ZERO), (0.05, inward), (-0.2, inward)]
            .map(|(step, shift)| elevation.ground(end + onward * step, 0.0) + shift);
        for y in (gap.ys.start as i32..gap.ys.end.ceil() as i32)
            .filter(|&y| !site.has_turned(beyond.extend(f64::from(y) + 0.5).xzy()))
        {
            let ys = gap.ys.start.max(y.into())..gap.ys.end.min(f64::from(y + 1));
            let middle = within.floor() + 0.5;
            elevation.fin(end, [0.0, -Wall::THICKNESS], ys.clone(), material);
            if site.around.block(within.floor().as_ivec2() - site.at.origin(), y).solid_halves() > 0 {
                let corners = [(face, ys.start), (middle, ys.start), (middle, ys.end), (face, ys.end)]
                    .map(|(at, y)| at.extend(y).xzy());
                site.add_plain(Polygon(corners.to_vec()), material, elevation.facets);
            }
        }
    }
}
