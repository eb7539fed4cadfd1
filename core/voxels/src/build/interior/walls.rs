//! Cuts a floor into rooms, by partitions along the grid that start from the sides of its lobby.

use borough_space::{NEIGHBOURS, Window, indices};
use glam::IVec2;

use super::shell::Outline;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Cell {
    /// An outer wall, the stairs, or anything else that cannot be walked on.
    Closed,
    Wall,
    /// With the step that leads through it.
    Door(IVec2),
    Room(usize),
}

/// A column of wall with another room on each side.
#[derive(Clone, Copy)]
pub(super) struct Gap {
    pub(super) column: IVec2,
    /// From the first room to the second.
    pub(super) step: IVec2,
    pub(super) rooms: [usize; 2],
}

#[derive(Clone)]
pub(super) struct Floor {
    pub(super) window: Window,
    cells: Vec<Cell>,
    /// The columns in each room, as last counted.
    pub(super) areas: Vec<usize>,
}

impl Floor {
    /// One room, of all that can be walked to from the first of the outline's ways.
    pub(super) fn open(window: Window, outline: &Outline) -> Self {
        let cells = outline.is_open.iter().map(|&is_open| if is_open { Cell::Room(0) } else { Cell::Closed });
        let mut floor = Self { window, cells: cells.collect(), areas: Vec::new() };
        floor.number_rooms();
        let reached = outline.ways.first().and_then(|&column| floor.room(column));
        for cell in &mut floor.cells {
            *cell = if reached.is_some_and(|room| *cell == Cell::Room(room)) { Cell::Room(0) } else { Cell::Closed };
        }
        floor.areas = vec![reached.map_or(0, |room| floor.areas[room])];
        floor
    }

    #[inline]
    pub(super) fn at(&self, column: IVec2) -> Cell {
        self.window.index(column).map_or(Cell::Closed, |index| self.cells[index])
    }

    #[inline]
    pub(super) fn room(&self, column: IVec2) -> Option<usize> {
        if let Cell::Room(room) = self.at(column) { Some(room) } else { None }
    }

    pub(super) fn set(&mut self, column: IVec2, cell: Cell) {
        if let Some(index) = self.window.index(column) {
            self.cells[index] = cell;
        }
    }

    pub(super) fn cells(&self) -> impl Iterator<Item = (IVec2, Cell)> {
        self.window.columns().zip(self.cells.iter().copied())
    }

    /// Walls about `pitch` columns apart, which keep out of `lobby` and off `ways`.
    pub(super) fn divide(&mut self, lobby: Window, pitch: f64, ways: &[IVec2]) {
        let rooms = self.cells().filter(|(_, cell)| *cell != Cell::Closed);
        let (min, max) = rooms.fold((IVec2::MAX / 2, IVec2::MIN / 2), |(min, max), (it, _)| (min.min(it), max.max(it)));
        let [xs, zs] = [0, 1].map(|axis| {
            let before = lobby.first[axis] - 1;
            let after = lobby.first[axis] + lobby.size[axis];
            let back = lines(before - min[axis], pitch).map(|offset| before - offset);
            back.chain(lines(max[axis] - after, pitch).map(|offset| after + offset)).collect::<Vec<i32>>()
        });
        for (column, cell) in self.window.columns().zip(&mut self.cells).filter(|(_, cell)| **cell != Cell::Closed) {
            if (xs.contains(&column.x) || zs.contains(&column.y)) && !ways.contains(&column) {
                *cell = Cell::Wall;
            }
        }
        self.number_rooms();
    }

    /// Gives each room of under `least` columns to the neighbour that it shares most wall with; to `lobby` only at need.
    pub(super) fn merge_small_rooms(&mut self, least: usize, lobby: Option<usize>) {
        let gaps = self.gaps();
        for from_a_room in gaps.chunk_by(|a, b| a.rooms[0] == b.rooms[0]) {
            let walls = from_a_room.chunk_by(|a, b| a.rooms == b.rooms);
            let longest = walls.max_by_key(|wall| (Some(wall[0].rooms[1]) != lobby, wall.len()));
            for gap in longest.filter(|wall| self.areas[wall[0].rooms[0]] < least).into_iter().flatten() {
                self.set(gap.column, Cell::Room(gap.rooms[0]));
            }
        }
        self.number_rooms();
    }

    /// Takes down each piece of wall that parts no two rooms.
    pub(super) fn clear_idle_walls(&mut self) {
        let walls: Vec<IVec2> =
            self.cells().filter(|(_, cell)| *cell == Cell::Wall).map(|(column, _)| column).collect();
        // A piece that had no room beside it on the way out may have one on the way back.
        for &column in walls.iter().chain(walls.iter().rev()) {
            let beside = NEIGHBOURS.into_iter().find_map(|step| self.room(column + step));
            let is_only =
                |room: &usize| indices(column - 1, column + 1).filter_map(|it| self.room(it)).all(|it| it == *room);
            if let Some(room) = beside.filter(|room| self.at(column) == Cell::Wall && is_only(room)) {
                self.set(column, Cell::Room(room));
                self.areas[room] += 1;
            }
        }
    }

    /// Each from both sides, sorted by their rooms.
    pub(super) fn gaps(&self) -> Vec<Gap> {
        let through = |column: IVec2, step: IVec2| {
            let rooms = [self.room(column - step)?, self.room(column + step)?];
            (rooms[0] != rooms[1]).then_some(Gap { column, step, rooms })
        };
        let walls = self.cells().filter(|(_, cell)| *cell == Cell::Wall);
        let mut gaps: Vec<Gap> =
            walls.flat_map(|(column, _)| NEIGHBOURS.map(|step| through(column, step))).flatten().collect();
        gaps.sort_by_key(|gap| gap.rooms);
        gaps
    }

    /// Makes one room of all for which `is_part` holds.
    pub(super) fn unite(&mut self, into: usize, is_part: impl Fn(usize) -> bool) {
        for cell in self.cells.iter_mut().filter(|cell| matches!(cell, Cell::Room(room) if is_part(*room))) {
            *cell = Cell::Room(into);
        }
    }

    /// A room is all that can be walked between.
    fn number_rooms(&mut self) {
        const UNNUMBERED: usize = usize::MAX;
        self.unite(UNNUMBERED, |_| true);
        self.areas.clear();
        for start in self.window.columns() {
            let mut open = Vec::from_iter(self.room(start).filter(|&it| it == UNNUMBERED).map(|_| start));
            let mut area = 0;
            while let Some(column) = open.pop() {
                if self.room(column) == Some(UNNUMBERED) {
                    self.set(column, Cell::Room(self.areas.len()));
                    open.extend(NEIGHBOURS.map(|step| column + step));
                    area += 1;
                }
            }
            if area > 0 {
                self.areas.push(area);
            }
        }
    }
}

/// Where walls go, counted from a first one that has `depth` columns beyond it.
fn lines(depth: i32, pitch: f64) -> impl Iterator<Item = i32> {
    /// The fewest columns across a room.
    const NARROWEST: i32 = 2;
    let count = if depth < NARROWEST { 0 } else { ((f64::from(depth + 1) / pitch).round() as i32).max(1) };
    (0..count).map(move |index| index * (depth + 1) / count)
}
