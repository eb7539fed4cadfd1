//! Finds room for stairs in a building of any shape. They go round a rectangle of columns, half a block to a step.

use borough_space::{NEIGHBOURS, Window};
use glam::IVec2;

use super::{Massing, STOREY, Spiral};

/// The fewest columns that make a floor worth climbing to.
const SMALLEST_FLOOR: usize = 12;
/// The rectangles that are tried. None has under eight columns around it, so a step has 3 m of room under the next turn.
const SIZES: [[i32; 2]; 12] =
    [[4, 4], [3, 5], [5, 3], [2, 6], [6, 2], [3, 3], [2, 4], [4, 2], [3, 4], [4, 3], [2, 5], [5, 2]];

/// For each column that is a room on the ground floor, how high it stays one.
pub struct Rooms {
    window: Window,
    ceilings: Vec<i32>,
}

impl Rooms {
    /// Columns that are taken will be painted over by another building.
    pub fn of(massing: &Massing, is_taken: impl Fn(IVec2) -> bool) -> Self {
        let mut ceilings = vec![0; massing.window.len()];
        for (ceiling, (column, stack)) in ceilings.iter_mut().zip(massing.all_columns()) {
            if stack.is_grounded() && !is_taken(column) {
                let indoors = massing.indoors(column);
                *ceiling = if indoors.start == 0 { indoors.end.max(0) } else { 0 };
            }
        }
        Self { window: massing.window, ceilings }
    }

    /// 0 where there is no room.
    #[inline]
    pub fn ceiling(&self, column: IVec2) -> i32 {
        self.window.index(column).map_or(0, |index| self.ceilings[index])
    }

    #[cfg(feature = "import")]
    pub(crate) fn len(&self) -> usize {
        self.ceilings.iter().filter(|&&ceiling| ceiling >= STOREY).count()
    }

    /// The columns of the ground floor that can be walked to from `start`, the nearest first.
    pub(crate) fn suite(&self, start: IVec2) -> Vec<IVec2> {
        self.flood(start, &[], None)
    }

    /// It keeps off `closed`, and stops at `goal`.
    fn flood(&self, start: IVec2, closed: &[IVec2], goal: Option<IVec2>) -> Vec<IVec2> {
        let mut is_open: Vec<bool> = self.ceilings.iter().map(|&ceiling| ceiling >= STOREY).collect();
        let mut close =
            |column: IVec2| self.window.index(column).is_some_and(|index| std::mem::take(&mut is_open[index]));
        for &column in closed {
            close(column);
        }
        let mut found = Vec::with_capacity(self.ceilings.len());
        let mut next = 0;
        if close(start) {
            found.push(start);
        }
        while let Some(&column) = found.get(next).filter(|&&column| Some(column) != goal) {
            for step in NEIGHBOURS {
                if close(column + step) {
                    found.push(column + step);
                }
            }
            next += 1;
        }
        found
    }
}

/// The most storeys, up to `wanted`, that stairs in `suite` can serve; and those stairs. Each landing leads to at least
/// `least_floor` columns.
pub(crate) fn find_stairs(
    rooms: &Rooms,
    suite: &[IVec2],
    storey: i32,
    wanted: i32,
    least_floor: usize,
) -> (i32, Option<Spiral>) {
    let storeys_at = |column: &IVec2| ((rooms.ceiling(*column) - STOREY) / storey + 1).min(wanted);
    let mut reach: Vec<i32> = suite.iter().map(storeys_at).collect();
    reach.sort_unstable_by(|a, b| b.cmp(a));
    // A few columns that reach higher than the rest are a turret.
    reach.drain(..(SMALLEST_FLOOR - 1).min(reach.len() / 4));
    reach.dedup();
    let served = |storeys: i32| {
        let well = Well { rooms, door: suite[0], storey, storeys, least_floor };
        let corners: Vec<IVec2> = suite.iter().copied().filter(|column| storeys_at(column) >= storeys).collect();
        well.standing_free(&corners).or_else(|| well.anywhere(&corners)).map(|ring| (storeys, Some(Spiral { ring })))
    };
    reach.into_iter().filter(|&storeys| storeys > 1).find_map(served).unwrap_or((1, None))
}

struct Well<'a> {
    rooms: &'a Rooms,
    /// The first column inside the door.
    door: IVec2,
    storey: i32,
    storeys: i32,
    least_floor: usize,
}

impl Well<'_> {
    fn is_tall(&self, column: IVec2) -> bool {
        self.rooms.ceiling(column) >= (self.storeys - 1) * self.storey + STOREY
    }

    /// With floor all round it, so that every landing leads off it and it cuts no room in two.
    fn standing_free(&self, corners: &[IVec2]) -> Option<Vec<IVec2>> {
        /// The least columns from the door, so that it does not fill the view.
        const HALL: i32 = 3;
        let size = IVec2::from(if self.storey == STOREY { [4, 4] } else { [3, 3] });
        let is_free = |&&first: &&IVec2| {
            let around = Window { first, size }.grown(1);
            around.grown(HALL - 2).index(self.door).is_none() && around.columns().all(|column| self.is_tall(column))
        };
        corners.iter().find(is_free).map(|&first| ring(first, size))
    }

    fn anywhere(&self, corners: &[IVec2]) -> Option<Vec<IVec2>> {
        let steps = 2 * self.storey as usize * (self.storeys as usize - 1);
        let mut tried = Vec::new();
        for size in SIZES.map(IVec2::from) {
            let template = ring(IVec2::ZERO, size);
            let count = template.len();
            let used = (steps + 1).min(template.len());
            // A single flight needs only a part of the ring, which may then stand out of the room at any corner.
            let anchors = if used < count {
                vec![IVec2::ZERO, size - 1, size.with_x(1) - 1, size.with_y(1) - 1]
            } else {
                vec![IVec2::ZERO]
            };
            for first in corners.iter().flat_map(|corner| anchors.iter().map(move |anchor| corner - anchor)) {
                if template.iter().filter(|&&step| self.is_tall(first + step)).count() < used {
                    continue;
                }
                let closed = (used == count).then_some(Window { first, size });
                // A closed ring has the same landings however it is turned, so most turns fail by what is known.
                let mut landings = Vec::new();
                for (start, stride) in (0..count).flat_map(|start| [1, count - 1].map(|stride| (start, stride))) {
                    tried.clear();
                    tried.extend((0..used).map(|step| first + template[(start + step * stride) % count]));
                    if closed.is_none() {
                        landings.clear();
                    }
                    if self.works(&tried, closed, &mut landings) {
                        return Some(tried);
                    }
                }
            }
        }
        None
    }

    /// `closed` is the rectangle, if the ring goes all the way round it. `landings` remembers which lead off it.
    fn works(&self, ring: &[IVec2], closed: Option<Window>, landings: &mut Vec<(IVec2, bool)>) -> bool {
        let leads_off = |floor: i32| {
            let landing = ring[(2 * self.storey * floor) as usize % ring.len()];
            landings.iter().find(|(known, _)| *known == landing).map(|&(_, leads_off)| leads_off).unwrap_or_else(|| {
                let leads_off = self.has_floor_beside(landing, ring, closed);
                landings.push((landing, leads_off));
                leads_off
            })
        };
        // Landings repeat after as many floors as the ring has columns, at the latest.
        ring.iter().all(|&column| self.is_tall(column))
            && (1..self.storeys.min(ring.len() as i32 + 1)).all(leads_off)
            && self.rooms.flood(self.door, &ring[1..], Some(ring[0])).contains(&ring[0])
    }

    fn has_floor_beside(&self, landing: IVec2, ring: &[IVec2], closed: Option<Window>) -> bool {
        let is_taken = |column: IVec2| closed.map_or_else(|| ring.contains(&column), |it| it.index(column).is_some());
        let mut found = Vec::with_capacity(self.least_floor + 4);
        let mut next = 0;
        found.push(landing);
        while let Some(&column) = found.get(next).filter(|_| found.len() <= self.least_floor) {
            for other in NEIGHBOURS.map(|step| column + step) {
                if self.is_tall(other) && !is_taken(other) && !found.contains(&other) {
                    found.push(other);
                }
            }
            next += 1;
        }
        found.len() > self.least_floor
    }
}

/// The columns around the edge of a rectangle, in order, from the second of its north side.
fn ring(first: IVec2, size: IVec2) -> Vec<IVec2> {
    let sides = NEIGHBOURS.into_iter().flat_map(|step| std::iter::repeat_n(step, (size.dot(step.abs()) - 1) as usize));
    let mut column = first;
    let onward = |step: IVec2| {
        column += step;
        column
    };
    sides.map(onward).collect()
}
