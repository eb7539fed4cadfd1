//! The columns of a convex building, and its door and stairs. They keep to the block grid even in a turned building,
//! since only that can be walked.

use borough_space::{Convex, HalfPlane, Rng, indices, sample_point};
use glam::IVec2;
use serde::{Deserialize, Serialize};
use wide::f64x4;

#[derive(Clone, Debug)]
pub struct Footprint {
    pub shape: Convex,
    pub court: Option<Convex>,
    /// Through the middle of the front wall, facing in.
    pub front: HalfPlane,
    /// Whether the door belongs in the middle.
    pub(crate) is_symmetric: bool,
    /// One bit for each side of `shape` that touches a neighbour, and so has no windows.
    pub party_walls: u32,
    /// Whether eaves and awnings have room to stick out a block.
    pub may_overhang: bool,
}

/// What one column of a building is.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Role {
    Outside,
    /// With the index of the side that it belongs to. The court's sides follow the outer ones.
    Wall(usize),
    Room,
    Court,
}

/// Sorts columns into the parts of a footprint, by where their centres lie.
pub struct Raster {
    /// The outer sides and then the court's, each facing into the building.
    pub sides: Vec<HalfPlane>,
    /// For each side, the most that one step along the grid goes through it.
    steps: Vec<f64>,
    outer: usize,
}

impl Raster {
    pub fn new(footprint: &Footprint) -> Self {
        let court = footprint.court.iter().flat_map(|court| court.planes().map(HalfPlane::flipped));
        let sides: Vec<HalfPlane> = footprint.shape.planes().chain(court).collect();
        Self {
            steps: sides.iter().map(|side| side.normal.abs().max_element()).collect(),
            sides,
            outer: footprint.shape.corners().len(),
        }
    }

    #[inline]
    pub fn role(&self, column: IVec2) -> Role {
        self.role_and_depth(column).0
    }

    /// Whether [`Raster::role`] is a room, which takes no division to tell.
    #[inline]
    fn is_room(&self, column: IVec2) -> bool {
        let is_behind = |side: usize| self.sides[side].depth(sample_point(column)) >= self.steps[side];
        let mut court = self.outer..self.sides.len();
        (0..self.outer).all(is_behind) && (court.is_empty() || court.any(is_behind))
    }

    /// With how many columns from the nearest face, outer or court, it lies.
    #[inline]
    pub fn role_and_depth(&self, column: IVec2) -> (Role, f64) {
        let (outer, side) = self.outer_depth(column);
        let mut court = (f64::NEG_INFINITY, 0);
        for side in self.outer..self.sides.len() {
            let depth = self.depth_behind(side, column);
            court = if depth > court.0 { (depth, side) } else { court };
        }
        let (inner, court_side) = if self.sides.len() == self.outer { (f64::INFINITY, 0) } else { court };
        let role = match (outer, inner) {
            (..0.0, _) => Role::Outside,
            (..1.0, _) => Role::Wall(side),
            (_, ..0.0) => Role::Court,
            (_, ..1.0) => Role::Wall(court_side),
            _ => Role::Room,
        };
        (role, outer.min(inner))
    }

    /// How many columns in from the outer face `column` lies, negative outside, and the side that is nearest.
    #[inline]
    pub fn outer_depth(&self, column: IVec2) -> (f64, usize) {
        let mut least = f64::INFINITY;
        let mut nearest = 0;
        for side in 0..self.outer {
            let depth = self.depth_behind(side, column);
            nearest = std::hint::select_unpredictable(depth < least, side, nearest);
            least = if depth < least { depth } else { least };
        }
        (least, nearest)
    }

    /// The first part of [`Raster::outer_depth`] for a row of columns that runs east from `first`.
    pub fn outer_depths(&self, first: IVec2, depths: &mut [f64]) {
        least_depths(&self.sides[..self.outer], &self.steps, first, depths);
    }

    /// In steps along the grid, so that a wall one step thick has no holes at any angle.
    #[inline]
    fn depth_behind(&self, side: usize, column: IVec2) -> f64 {
        self.sides[side].depth(sample_point(column)) / self.steps[side]
    }
}

/// For a row of columns that runs east from `first`, the least depth behind any of `sides`, each in its own unit if
/// `units` has one. The row is a multiple of four long.
pub(crate) fn least_depths(sides: &[HalfPlane], units: &[f64], first: IVec2, depths: &mut [f64]) {
    // Whole vectors of four, with no remainder to loop over.
    for (four, x) in depths.as_chunks_mut::<4>().0.iter_mut().zip((first.x..).step_by(4)) {
        let xs = f64x4::splat(x.into()) + f64x4::from_array([0.0, 1.0, 2.0, 3.0]) + sample_point(IVec2::ZERO).x;
        let z = sample_point(first).y;
        let mut least = f64x4::splat(f64::INFINITY);
        for (index, HalfPlane { origin, normal }) in sides.iter().enumerate() {
            let depth = (xs - origin.x) * normal.x + (z - origin.y) * normal.y;
            least = least.fast_min(units.get(index).map_or(depth, |&unit| depth / unit));
        }
        *four = least.to_array();
    }
}

/// A straight passage through the front wall.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Doorway {
    /// The column of the doorstep.
    pub outside: IVec2,
    /// One step along the grid, into the building.
    pub inward: IVec2,
}

impl Doorway {
    pub fn find(footprint: &Footprint, raster: &Raster, rng: &mut Rng) -> Option<Self> {
        let normal = footprint.front.normal;
        let inward = if normal.x.abs() > normal.y.abs() { normal.with_y(0.0) } else { normal.with_x(0.0) }
            .normalize()
            .round()
            .as_ivec2();
        let just_inside = footprint.front.advanced(1.5).origin;
        let (left, right) = footprint.shape.chord(just_inside, normal.perp())?;
        let off_centre = if footprint.is_symmetric { 0.0 } else { rng.between(-0.25, 0.25) * (right - left - 3.0) };
        [off_centre, 0.0].into_iter().find_map(|shift| {
            let start = (just_inside + normal.perp() * ((left + right) / 2.0 + shift)).floor().as_ivec2();
            let outside = (0..6).map(|step| start - inward * step).find(|&column| raster.role(column) == Role::Outside)?;
            let opens_to_the_front = matches!(raster.role(outside + inward), Role::Wall(side) if raster.sides[side].normal.dot(normal) > 0.9);
            let leads_in = (2..=3).all(|step| raster.is_room(outside + inward * step));
            (opens_to_the_front && leads_in).then_some(Self { outside, inward })
        })
    }
}

/// A square spiral, four columns a side, that climbs half a turn to each floor. No flight stands over the one below,
/// so every step has 2.5 m of headroom.
#[derive(Clone, Copy, Debug)]
pub struct Stairs {
    corner: IVec2,
    /// From the open side toward the back.
    ahead: IVec2,
}

impl Stairs {
    /// The ring in climbing order, as (across, ahead). The first and the seventh are landings on every floor.
    const RING: [(i32, i32); 12] =
        [(1, 0), (2, 0), (3, 0), (3, 1), (3, 2), (3, 3), (2, 3), (1, 3), (0, 3), (0, 2), (0, 1), (0, 0)];

    /// The deepest place for stairs that has a free row between them and the door.
    pub fn find(footprint: &Footprint, raster: &Raster, doorway: Doorway) -> Option<Self> {
        let ahead = doorway.inward;
        let across = doorway.inward.perp();
        let first_room = doorway.outside + ahead * 2;
        let depth = (0..14).take_while(|&step| raster.is_room(first_room + ahead * step)).count() as i32;
        // Beside the passage first, where they do not fill the view from the door; in a court's wing, only there.
        let offsets: &[i32] =
            if footprint.court.is_some() { &[2, -5, 4, -7] } else { &[1, -4, 0, -3, -1, -2, 2, -5, 3, -6] };
        let candidates = (1..=depth).rev().flat_map(|step| offsets.iter().map(move |&offset| (step, offset)));
        candidates.map(|(step, offset)| Self { corner: first_room + ahead * step + across * offset, ahead }).find(
            |stairs| {
                let is_room = |place: (i32, i32)| raster.is_room(stairs.column(place));
                // Only a court can lie between four corners that are all in the room.
                [(3, 3), (0, 3), (3, -1), (0, -1)].into_iter().all(is_room)
                    && (footprint.court.is_none()
                        || indices(IVec2::NEG_Y, IVec2::splat(3)).all(|place| is_room(place.into())))
            },
        )
    }

    /// Its columns, in climbing order.
    pub fn ring(self) -> impl Iterator<Item = IVec2> {
        Self::RING.into_iter().map(move |place| self.column(place))
    }

    /// The five steps that lead up from a floor, lowest first.
    pub fn flight(self, floor: i32) -> impl Iterator<Item = IVec2> {
        Self::RING[floor as usize % 2 * 6..][1..6].iter().map(move |&place| self.column(place))
    }

    fn column(self, (across, ahead): (i32, i32)) -> IVec2 {
        self.corner + self.ahead.perp() * across + self.ahead * ahead
    }
}
