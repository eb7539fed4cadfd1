//! Which columns can be walked to from the town's streets. A closed court, a quay below a wall and an island cannot.

use borough_space::{Capsule, Polyline, Run, Segment, Window};
use glam::IVec2;
use petgraph::unionfind::UnionFind;
use rustc_hash::FxHashMap;

use super::massing_of;
use crate::basemap::Way;
use crate::import::field::Bits;
use crate::import::terrain::Terrain;
use crate::import::town::MappedTown;
use crate::layout::{GroundKind, Level, Structure, WayKind};

/// A deck or a tunnel nearer to the ground than this, in metres, may have changed it.
const APART: f64 = 4.0;
/// The steepest land, along either axis, on which two columns side by side differ by a slab at most.
const WALKABLE: f32 = 0.5;

pub(super) struct OpenGround {
    reached: Bits,
    /// Whatever a path may not cross.
    blocked: Bits,
}

impl OpenGround {
    pub(super) fn of(town: &MappedTown, terrain: &Terrain) -> Self {
        let mut blocked = Bits::over(town.bounds);
        block_water(&mut blocked, town);
        block_slopes(&mut blocked, terrain);
        for way in &town.ways {
            block_ramps(&mut blocked, way);
        }
        for prop in &town.props {
            blocked.set(prop.column, true);
        }
        for house in &town.houses {
            match &house.parts[..] {
                [only] if only.base == 0.0 && only.shape.is_none() && house.massed.openings.is_empty() => {
                    blocked.set_region(&house.shape, true)
                }
                _ => {
                    for (column, _) in massing_of(house).columns().filter(|(_, stack)| stack.is_grounded()) {
                        blocked.set(column, true);
                    }
                }
            }
        }
        Self { reached: reached(&blocked, &town.ways), blocked }
    }

    pub(super) fn is_reached(&self, column: IVec2) -> bool {
        self.reached.get(column)
    }

    pub(super) fn is_clear(&self, line: Segment) -> bool {
        Polyline(&[line.from, line.to]).samples(0.5).all(|point| !self.blocked.holds(point))
    }

    pub(super) fn window(&self) -> Window {
        self.blocked.window
    }
}

/// A way on the ground stays dry, as a causeway or over a culvert.
fn block_water(blocked: &mut Bits, town: &MappedTown) {
    for stream in town.ways.iter().filter(|way| way.kind == WayKind::Stream) {
        for axis in Polyline(&stream.points).segments() {
            blocked.set_capsule(Capsule { axis, radius: stream.width / 2.0 }, true);
        }
    }
    for (kind, bit) in [(GroundKind::Water, true), (GroundKind::Pier, false)] {
        for ground in town.grounds.iter().filter(|ground| ground.kind == kind) {
            blocked.set_region(&ground.shape, bit);
        }
    }
    for way in town.ways.iter().filter(|way| way.kind.is_street() && !way.structure.is_off_the_ground()) {
        for axis in Polyline(&way.points).segments() {
            if Polyline(&[axis.from, axis.to]).samples(1.5).any(|point| blocked.holds(point)) {
                blocked.set_capsule(Capsule { axis, radius: way.width / 2.0 + way.pavement }, false);
            }
        }
    }
}

fn block_slopes(blocked: &mut Bits, terrain: &Terrain) {
    let land = &terrain.heights;
    let side = terrain.heights.spacing as i32;
    let width = land.window.size.x as usize;
    for (rows, z) in land.values.windows(2 * width).step_by(width).zip(land.window.first.y..) {
        let cells = rows[..width].array_windows().zip(rows[width..].array_windows());
        for ((&[a, b], &[c, d]), x) in cells.zip(land.window.first.x..) {
            if [a - b, c - d, a - c, b - d].iter().any(|rise: &f32| rise.abs() > WALKABLE * side as f32) {
                let cell = Window { first: IVec2::new(x, z) * side, size: IVec2::splat(side) };
                for column in cell.columns() {
                    blocked.set(column, true);
                }
            }
        }
    }
}

/// Wherever a way may have raised or lowered the ground.
fn block_ramps(blocked: &mut Bits, way: &Way) {
    let line = Polyline(&way.points);
    for &[from, to] in way.levels.array_windows() {
        let moves_the_ground = |level: Level| match way.structure {
            Structure::Bridge => level.lift < APART,
            Structure::Tunnel => level.lift > -APART,
            _ => level.lift != 0.0,
        };
        if moves_the_ground(from) || moves_the_ground(to) {
            let axis = Segment::new(line.at(from.along).0, line.at(to.along).0);
            blocked.set_capsule(Capsule { axis, radius: way.width / 2.0 + way.pavement + 1.0 }, true);
        }
    }
}

/// The open ground that is joined to the land around the town, or else is its largest piece. Ways join what they pass.
fn reached(blocked: &Bits, ways: &[Way]) -> Bits {
    let window = blocked.window;
    let mut gaps = Vec::<Run>::new();
    let mut row_starts = Vec::new();
    for z in window.first.y..window.first.y + window.size.y {
        row_starts.push(gaps.len());
        gaps.extend(blocked.gaps(z));
    }
    row_starts.push(gaps.len());
    // After the gaps come the ways.
    let mut pieces = UnionFind::<usize>::new(gaps.len() + ways.len());
    for &[first, second, end] in row_starts.array_windows() {
        let mut above = first;
        let mut below = second;
        while above < second && below < end {
            let upper = &gaps[above].xs;
            let lower = &gaps[below].xs;
            if upper.start < lower.end && lower.start < upper.end {
                pieces.union(above, below);
            }
            if upper.end < lower.end { above += 1 } else { below += 1 }
        }
    }
    let gap_at = |column: IVec2| {
        let place = gaps.partition_point(|gap| (gap.z, gap.xs.end) <= (column.y, column.x));
        gaps.get(place).is_some_and(|gap| gap.z == column.y && gap.xs.contains(&column.x)).then_some(place)
    };
    let mut at_node = FxHashMap::default();
    for (way, piece) in ways.iter().zip(gaps.len()..).filter(|(way, _)| way.is_walkable) {
        for end in way.ends {
            pieces.union(piece, *at_node.entry(end.node).or_insert(piece));
        }
        let on_the_land =
            |along: f64| way.layer == 0 && Level::among(&way.levels, along).is_none_or(|level| level.lift == 0.0);
        let starts = Polyline(&way.points).measured().filter(|(along, side)| on_the_land(along + side.length() / 2.0));
        for gap in starts.filter_map(|(_, side)| gap_at(side.at(0.5).floor().as_ivec2())) {
            pieces.union(piece, gap);
        }
    }
    let mut sizes = FxHashMap::<usize, usize>::default();
    for (index, gap) in gaps.iter().enumerate() {
        *sizes.entry(pieces.find_mut(index)).or_default() += gap.xs.len();
    }
    let largest = sizes.into_iter().max_by_key(|&(piece, size)| (size, piece)).map(|(piece, _)| piece);
    let is_on_the_rim = |gap: &Run| {
        gap.z == window.first.y
            || gap.z == window.first.y + window.size.y - 1
            || gap.xs.start == window.first.x
            || gap.xs.end == window.first.x + window.size.x
    };
    let outside: rustc_hash::FxHashSet<usize> = (0..gaps.len())
        .filter(|&index| is_on_the_rim(&gaps[index]))
        .map(|index| pieces.find(index))
        .chain(largest)
        .collect();
    let mut reached = Bits::over(window.bounds().grown(-0.5));
    for (_, gap) in gaps.iter().enumerate().filter(|(index, _)| outside.contains(&pieces.find(*index))) {
        reached.set_run(gap, true);
    }
    reached
}
