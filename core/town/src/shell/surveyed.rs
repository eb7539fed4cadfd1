//! The faces of a roof that a survey gives.

use glam::DVec3;
use rustc_hash::FxHashSet;

use super::surface::RoofSurface;
use crate::layout::RoofSheet;

/// Sheets may touch each other and the walls' top. Each is raised by a different multiple of this many metres, so that a
/// program which joins equal corners still finds it closed.
const APART: f64 = 0.0003;

/// Puts sheets on the level top of some walls. Each becomes a closed body of its own, with a rim and an underside, since it may
/// reach past the walls. `scale` is the metres that are built for each true one.
pub(super) fn cover(top: &mut RoofSurface, sheets: &[RoofSheet], eaves: f64, scale: f64) {
    let level_faces = std::mem::take(&mut top.faces);
    for (place, sheet) in sheets.iter().enumerate() {
        let base = eaves + APART * (1 + place % 16) as f64;
        let first = top.points.len() as u32;
        let count = sheet.points.len() as u32;
        let raised = |point: DVec3, y: f64| point.with_y(base + y * scale);
        let points = || (0..count).map(|number| sheet.point(number));
        top.points.extend(points().map(|point| raised(point, point.y)));
        top.points.extend(points().map(|point| raised(point, f64::from(sheet.foot) / 100.0)));

        let sides = || sheet.triangles.iter().flat_map(|&[a, b, c]| [[a, b], [b, c], [c, a]]);
        let all: FxHashSet<[u32; 2]> = sides().collect();
        for &triangle in &sheet.triangles {
            top.add(vec![triangle.map(|number| first + number)], None);
        }
        for [from, to] in sides().filter(|&[from, to]| !all.contains(&[to, from])).map(|side| side.map(|it| first + it))
        {
            top.add(vec![[from + count, to + count, to], [from + count, to, from]], None);
        }
        top.add(
            sheet.triangles.iter().map(|&[a, b, c]| [a, c, b].map(|number| first + count + number)).collect(),
            None,
        );
    }
    // Last, since the first face over a point counts as the roof there.
    top.faces.extend(level_faces);
}
