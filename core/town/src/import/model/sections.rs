//! The ground that a model fills at each height. Its floors are counted on that, and its blocks stand on it.

use borough_space::{HalfSpace, Polygon, Region};
use glam::{DVec2, IVec3, Vec3Swizzles};

use crate::import::shapes::snapped;

/// Corners that stand out by less than this many metres are left out.
const TOLERANCE: f64 = 0.05;
/// A piece of less than so many m² is a mast or a railing.
const SMALLEST: f64 = 1.0;

/// For each whole metre at which it changes, the ground that lies under the model's top half a metre higher up, and over its
/// bottom. `None` if that is no ground at all. The points are in millimetres.
pub(super) fn of(points: &[IVec3], triangles: &[([u32; 3], [u8; 3])]) -> Option<Vec<(u16, Region)>> {
    let count = (points.iter().map(|point| point.y).max()? + 1499) as usize / 1000;
    // Band 0 is all under the first section, and band n lies between section n - 1 and section n.
    let mut bands: Vec<Vec<Vec<DVec2>>> = vec![Vec::new(); count + 1];
    let band_of = |y: f64| ((y + 0.5).floor().max(0.0) as usize).min(count);
    for (corners, _) in triangles {
        let mut triangle = Polygon(corners.iter().map(|&it| points[it as usize].as_dvec3() / 1000.0).collect());
        match triangle.turning().y {
            up if up.abs() < 1e-6 => continue,
            0.0.. => triangle.0.reverse(),
            _ => {}
        }
        let [lowest, highest] = triangle.extent().map(|corner| band_of(corner.y));
        for (band, rings) in bands.iter_mut().enumerate().take(highest + 1).skip(lowest) {
            let floor = (band > lowest).then(|| HalfSpace::above(band as f64 - 0.5));
            let ceiling = (band < highest).then(|| HalfSpace::above(band as f64 + 0.5).flipped());
            rings.extend(
                triangle
                    .clone()
                    .within(floor.into_iter().chain(ceiling))
                    .map(|it| it.0.iter().map(|it| it.xz()).collect()),
            );
        }
    }
    let bands: Vec<Region> =
        bands.iter().map(|rings| Region::gathered(&Region::union(rings.iter().map(Vec::as_slice)))).collect();
    let below = running_union(bands.iter());
    let mut above = running_union(bands.iter().rev());
    above.reverse();

    // A model without a floor has nothing under its rooms, so nothing can be told from that.
    let has_a_floor = below[0].shared_area(&above[1]) > 0.1 * above[1].area();
    let mut sections: Vec<(u16, Region)> = Vec::new();
    for metre in 0..count {
        let pieces =
            if has_a_floor { above[metre + 1].within(below[metre].rings()) } else { vec![above[metre + 1].clone()] };
        let section = tidied(&pieces);
        let is_alike = |(_, last): &(u16, Region)| {
            let shared = last.shared_area(&section);
            last.area() + section.area() - 2.0 * shared <= 0.005 * shared
        };
        if !sections.last().is_some_and(is_alike) {
            sections.push((metre as u16, section));
        }
    }
    (sections.first()?.1.corner_count() > 0).then_some(sections)
}

/// For each of some regions, the ground of it and of all before it.
fn running_union<'a>(regions: impl Iterator<Item = &'a Region>) -> Vec<Region> {
    let mut all = Region::gathered(&[]);
    let add = |region: &Region| {
        if region.corner_count() > 0 {
            all = Region::gathered(&Region::union(all.rings().chain(region.rings())));
        }
        all.clone()
    };
    regions.map(add).collect()
}

/// As it will be stored, and without specks and cracks.
fn tidied(pieces: &[Region]) -> Region {
    let is_large = |ring: &&[DVec2]| Region::inside(ring.to_vec()).area() >= SMALLEST;
    let polygons = pieces.iter().flat_map(Region::polygons).filter(|rings| is_large(&rings[0]));
    let snapped_ring = |ring: &[DVec2]| ring.iter().copied().map(snapped).collect();
    Region::new(polygons.map(|rings| rings.into_iter().filter(is_large).map(snapped_ring))).simplified(TOLERANCE)
}
