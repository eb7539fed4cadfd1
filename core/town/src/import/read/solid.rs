//! From the faces of a surveyed building to its footprint and its roofs.

use borough_space::{Region, stored};
use glam::{DVec2, DVec3, IVec2, IVec3, Vec3Swizzles};

use super::feature::Solid;
use crate::import::chain::Chain;
use crate::import::degrees::units;
use crate::import::shapes;

/// An outline and its holes. A point is a longitude, a latitude and an altitude in metres.
pub(super) type Face = Vec<Vec<DVec3>>;

/// Metres in a degree of latitude, nearly enough to tell a wall from a roof by.
const DEGREE: f64 = 111_200.0;
/// A face whose unit normal rises by less than this is a wall.
const UPRIGHT: f64 = 0.03;

/// Twice the area of a ring in m², along its normal: east, north and up.
pub(super) fn normal_of(ring: &[DVec3], metres: DVec3) -> DVec3 {
    let sides = ring.array_windows().map(|[a, b]| ((a - ring[0]) * metres).cross((b - ring[0]) * metres));
    sides.sum()
}

/// The metres in a step of each coordinate at a point.
fn metres_at(point: DVec3) -> DVec3 {
    DVec3::new(DEGREE * libm::cos(point.y.to_radians()), DEGREE, 1.0)
}

/// Whether some polygons have a wall among them, and so are no mere footprint with heights at its corners.
pub(super) fn has_walls(faces: &[Face]) -> bool {
    let is_a_wall = |face: &Face| {
        let normal = normal_of(&face[0], metres_at(face[0][0]));
        normal.length() > 2.0 && normal.z.abs() < UPRIGHT * normal.length()
    };
    faces.len() > 1 && faces.iter().any(is_a_wall)
}

/// Its footprint, and the rest of it. No face is empty.
pub(super) fn of(faces: &[Face]) -> Result<(Vec<Chain>, Solid), &'static str> {
    /// In metres.
    const TALLEST: f64 = 1000.0;
    let first = faces[0][0][0];
    let points = faces.iter().flatten().flatten();
    let (base, top) = points.fold((f64::MAX, f64::MIN), |(base, top), point| (base.min(point.z), top.max(point.z)));
    if !(0.1..TALLEST).contains(&(top - base)) || base.abs() > 9000.0 {
        return Err("has a height or an altitude that no building has");
    }
    // Each face that is no wall, with twice the ground under it and its mean height.
    let lying = faces.iter().filter_map(|face| {
        let normal = normal_of(&face[0], metres_at(first));
        let height = face[0].iter().map(|point| point.z - base).sum::<f64>() / face[0].len() as f64;
        (normal.z.abs() > UPRIGHT * normal.length()).then_some((face, normal.z, height))
    });
    let lying: Vec<(&Face, f64, f64)> = lying.collect();
    // A solid whose faces all point inward has a negative volume.
    let up = lying.iter().map(|(_, area, height)| area * height).sum::<f64>().signum();
    let roofs = lying.iter().filter(|(_, area, height)| area * up > 0.0 && *height > 0.05);
    let floors =
        lying.iter().filter(|(_, area, height)| *height <= 0.05 || area * up < 0.0 && *height < (top - base) / 2.0);
    let roofs: Vec<[IVec3; 3]> = roofs.flat_map(|(face, ..)| triangles_of(face)).collect();
    let floors: Vec<[IVec3; 3]> = floors.flat_map(|(face, ..)| triangles_of(face)).collect();

    let origin = units(first.xy());
    let roofed = ground_under(&roofs, origin).ok_or("has no roof")?;
    // Eaves stand out from the walls. Where much more than those does, the building stands on all that it covers.
    let footprint =
        ground_under(&floors, origin).filter(|floor| roofed.area() < 1.5 * floor.area() + 20.0).unwrap_or(roofed);
    Ok((chains_of(&footprint, origin), Solid { base: (base * 100.0).round() as i32, roofs }))
}

/// The rings around all ground that lies under any of some faces.
pub(super) fn outline_of(faces: &[Face]) -> Option<Vec<Chain>> {
    let origin = units(faces.first()?[0][0].xy());
    let triangles: Vec<[IVec3; 3]> = faces.iter().flat_map(triangles_of).collect();
    Some(chains_of(&ground_under(&triangles, origin)?, origin))
}

/// A unit of a degree is about a centimetre, and is taken for one.
fn ground_under(triangles: &[[IVec3; 3]], origin: IVec2) -> Option<Region> {
    let local = |corner: IVec3| corner.xy().saturating_sub(origin).clamp(IVec2::MIN / 8, IVec2::MAX / 8);
    shapes::under(triangles.iter().map(|triangle| triangle.map(local)))
}

fn chains_of(footprint: &Region, origin: IVec2) -> Vec<Chain> {
    let chain =
        |ring: &[DVec2]| Chain::of(ring.iter().chain(&ring[..1]).map(|&it| origin + stored::centimetres(it)).collect());
    footprint.rings().map(chain).collect()
}

/// As it is seen from above.
fn triangles_of(face: &Face) -> Vec<[IVec3; 3]> {
    let rings: Vec<&[DVec3]> = face.iter().map(|ring| ring.strip_suffix(&ring[..1]).unwrap_or(ring)).collect();
    let corners: Vec<IVec3> =
        rings.concat().iter().map(|it| units(it.xy()).extend((it.z * 100.0).round() as i32)).collect();
    let hole_starts: Vec<u32> =
        (1..rings.len()).map(|ring| rings[..ring].iter().map(|it| it.len() as u32).sum()).collect();
    // In whole units, so that a sliver which rounding turns over is never made.
    let plan = corners.iter().map(|corner| (corner.xy().as_dvec2() - corners[0].xy().as_dvec2()).to_array());
    let mut indices: Vec<u32> = Vec::new();
    earcut::Earcut::new().earcut(plan, &hole_starts, &mut indices);
    indices.as_chunks().0.iter().map(|triangle: &[u32; 3]| triangle.map(|index| corners[index as usize])).collect()
}
