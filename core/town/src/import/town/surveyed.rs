//! Cuts a building that was surveyed in three dimensions into wings: upright walls under a roof that is kept as it was surveyed.

use borough_space::{Region, Segment};
use glam::{IVec3, Vec3Swizzles};
use petgraph::unionfind::UnionFind;
use rustc_hash::FxHashMap;

use crate::import::read::Solid;
use crate::import::shapes;
use crate::layout::RoofSheet;

/// A roof of less than so many m² that stands on another is a dormer or a chimney, and no wing.
const SMALLEST_WING: f64 = 15.0;
/// The centimetres by which eaves lie under the lowest point of their roof, so that all of that has a rim.
const LIP: i32 = 2;

/// Its heights are in metres above the building's ground.
pub(super) struct Wing {
    pub(super) ground: Region,
    pub(super) eaves: f64,
    /// From the eaves to its highest point.
    pub(super) rise: f64,
    /// Up to where it has rooms, which is part of the way up its roof.
    pub(super) height: f64,
    /// Whether its main roof slopes.
    pub(super) is_pitched: bool,
    /// None for a roof that is level, and has nothing on it.
    pub(super) sheets: Vec<RoofSheet>,
}

/// Triangles that hang together. Their corners are x, z and an altitude, in centimetres.
struct Roof {
    triangles: Vec<[IVec3; 3]>,
    ground: Region,
    lowest: i32,
    highest: i32,
}

/// The largest first. None if no roof lies over the footprint.
pub(super) fn wings(solid: &Solid, footprint: &Region) -> Vec<Wing> {
    let mut roofs = roofs_of(solid);
    roofs.sort_by(|a, b| b.ground.area().total_cmp(&a.ground.area()));
    // For each wing: its main roof, then those that stand on it. And the roofs that have no walls under them.
    let mut wings = Vec::<Vec<Roof>>::new();
    let mut canopies = Vec::new();
    for roof in roofs {
        let stands_on = |wing: &&mut Vec<Roof>| {
            let below = shapes::without_holes_under(f64::MAX, &wing[0].ground);
            roof.lowest > wing[0].lowest && below.depth(shapes::point_on(&roof.ground)) > -1.0
        };
        match wings.iter_mut().filter(|_| roof.ground.area() < SMALLEST_WING).find(stands_on) {
            Some(wing) => wing.push(roof),
            None if roof.ground.shared_area(footprint) > 0.3 => wings.push(vec![roof]),
            None => canopies.push(roof),
        }
    }
    let is_alone = wings.len() == 1;
    let mut wings: Vec<(Wing, i32)> =
        wings.iter().filter_map(|roofs| wing(roofs, solid.base, footprint, is_alone)).collect();
    if let Some((wing, eaves)) = wings.first_mut() {
        /// The thickness of a canopy, in centimetres.
        const THICKNESS: i32 = 10;
        wing.sheets.extend(canopies.iter().map(|roof| roof.sheet(*eaves, roof.lowest - THICKNESS)));
        let top = wing.sheets.iter().flat_map(|sheet| &sheet.points).map(|point| point.y).max();
        wing.rise = top.map_or(0.0, |top| f64::from(top.max(LIP)) / 100.0);
    }
    wings.into_iter().map(|(wing, _)| wing).collect()
}

/// With the altitude of its eaves.
fn wing(roofs: &[Roof], base: i32, footprint: &Region, is_alone: bool) -> Option<(Wing, i32)> {
    let main = &roofs[0];
    let in_metres = |centimetres: i32| f64::from(centimetres) / 100.0;
    let covered = shapes::under(roofs.iter().flat_map(|roof| &roof.triangles).map(|it| it.map(|corner| corner.xy())))?;
    let ground = if is_alone {
        footprint.clone()
    } else {
        shapes::shared(&shapes::without_holes_under(SMALLEST_WING, &covered), footprint)?
    };
    // Corners are rounded to centimetres, so a strip of one is no overhang.
    let beyond = main.ground.area() - main.ground.shared_area(&ground);
    let overhangs = beyond > 0.01 * ground.sides().map(Segment::length).sum::<f64>();
    let is_plain = main.highest - main.lowest <= LIP && !overhangs;
    let eaves = if is_plain { main.lowest } else { main.lowest - LIP };
    let shaped = &roofs[usize::from(is_plain)..];
    let wing = Wing {
        ground,
        eaves: in_metres(eaves - base),
        rise: in_metres(shaped.iter().map(|roof| roof.highest - eaves).max().unwrap_or(0)),
        height: in_metres(eaves - base) + in_metres(main.highest - main.lowest) / 4.0,
        is_pitched: in_metres(main.highest - main.lowest) > 0.1 * main.ground.thickness(),
        sheets: shaped.iter().map(|roof| roof.sheet(eaves, eaves + i32::from(!is_plain))).collect(),
    };
    Some((wing, eaves))
}

fn roofs_of(solid: &Solid) -> Vec<Roof> {
    let turning = |[a, b, c]: [IVec3; 3]| (b - a).xy().as_i64vec2().perp_dot((c - a).xy().as_i64vec2());
    let oriented = |&[a, b, c]: &[IVec3; 3]| if turning([a, b, c]) < 0 { [a, c, b] } else { [a, b, c] };
    let triangles: Vec<[IVec3; 3]> = solid.roofs.iter().filter(|&&it| turning(it) != 0).map(oriented).collect();
    // Two that share a side are one roof.
    let mut groups = UnionFind::<usize>::new(triangles.len());
    let mut at_side = FxHashMap::default();
    for (place, &[a, b, c]) in triangles.iter().enumerate() {
        for side in [[a, b], [b, c], [c, a]] {
            at_side.insert(side, place);
            if let Some(&other) = at_side.get(&[side[1], side[0]]) {
                groups.union(place, other);
            }
        }
    }
    let mut sorted: Vec<(usize, [IVec3; 3])> = groups.into_labeling().into_iter().zip(triangles).collect();
    sorted.sort_by_key(|(group, _)| *group);
    let roof = |group: &[(usize, [IVec3; 3])]| {
        let triangles: Vec<[IVec3; 3]> = group.iter().map(|(_, triangle)| *triangle).collect();
        let altitudes = || triangles.iter().flatten().map(|corner| corner.z);
        let ground = shapes::under(triangles.iter().map(|triangle| triangle.map(|corner| corner.xy())))?;
        Some(Roof { ground, lowest: altitudes().min()?, highest: altitudes().max()?, triangles })
    };
    sorted.chunk_by(|a, b| a.0 == b.0).filter_map(roof).collect()
}

impl Roof {
    /// Over eaves at one altitude, and with a rim down to another.
    fn sheet(&self, eaves: i32, foot: i32) -> RoofSheet {
        let mut points = Vec::new();
        let mut numbers = FxHashMap::default();
        let mut number = |corner: IVec3| {
            *numbers.entry(corner).or_insert_with(|| {
                points.push((corner - IVec3::Z * eaves).xzy());
                points.len() as u32 - 1
            })
        };
        let triangles = self.triangles.iter().map(|triangle| triangle.map(&mut number)).collect();
        RoofSheet { points, triangles, foot: foot - eaves }
    }
}
