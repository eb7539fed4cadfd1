//! One column of wall, with its plinth and its windows.

use std::ops::Range;

use borough_space::{Segment, sample_point};
use borough_town::layout::{Lights, Material, Rhythm, STOREY, Stack};
use glam::IVec2;

use super::BuildingPainter;
use crate::blocks::Block;

/// A wall that is farther than this from every side, in metres, lines a passage and has no windows.
const OUTER_WALL: f64 = 1.5;
/// A side shorter than this, in metres, is a piece of a curve, and takes its rhythm from the grid.
const SHORT_SIDE: f64 = 3.5;

/// Where a column lies along its wall.
#[derive(Clone, Copy)]
struct Bay {
    from_middle: i32,
    is_at_a_corner: bool,
}

impl Bay {
    fn on(side: Segment, column: IVec2) -> Self {
        let span = (side.to - side.from).abs();
        let offset = (sample_point(column) - side.at(0.5)).abs();
        let (along, on_the_grid) = if span.x > span.y { (offset.x, column.x) } else { (offset.y, column.y) };
        if span.length() < SHORT_SIDE {
            return Self { from_middle: on_the_grid.rem_euclid(12), is_at_a_corner: false };
        }
        Self { from_middle: (along + 0.25) as i32, is_at_a_corner: span.max_element() / 2.0 - along < 1.0 }
    }
}

impl BuildingPainter<'_> {
    pub(super) fn wall(&mut self, column: IVec2, stack: Stack, ys: Range<i32>) {
        if ys.is_empty() {
            return;
        }
        let [lower, upper] = [stack.bottom_part, stack.top_part].map(|index| &self.building.parts[usize::from(index)]);
        let joint = self.massed.blocks(upper.base).clamp(ys.start, ys.end);
        // A wall of glass needs a frame to be seen by.
        let solid = |wall: Block| if wall == Material::Glass.into() { Block::BLUE_PANEL } else { wall };
        self.fill(column, ys.start..joint, solid(lower.wall.into()));
        self.fill(column, joint..ys.end, solid(upper.wall.into()));
        let foot = self.massed.foot - self.massed.level;
        if ys.start == 0 {
            // On a hillside the wall goes on down as lower floors, and only its lowest courses are stone.
            let plinth = if foot < -2 * STOREY { foot + STOREY } else { 1 };
            self.fill(column, foot..plinth, Block::MASONRY);
            self.fill(column, plinth..1, solid(lower.wall.into()));
            if self.facade.is_ornate && !self.facade.is_hall && self.building.floors > 2 {
                self.set(column, self.massed.storey, self.massed.trim.into());
            }
        }
        let Some(bay) = self.bay(column).filter(|bay| !bay.is_at_a_corner) else { return };
        let rhythm = if upper.wall == Material::Glass { Some(Rhythm::Ribbon) } else { self.massed.rhythm };
        let ys = if ys.start == 0 { foot + STOREY..ys.end } else { ys };
        if self.massed.has_shop_front && ys.start <= 0 {
            self.fill(
                column,
                1..self.massed.storey.min(ys.end),
                if bay.from_middle % 4 == 3 { self.massed.trim.into() } else { Block::GLASS },
            );
            if let Some(fascia) = self.massed.fascia {
                self.set(column, self.massed.storey.min(ys.end), fascia.into());
            }
        }
        match rhythm.filter(|rhythm| rhythm.glazes(bay.from_middle)) {
            Some(_) if self.facade.is_hall && upper.floors <= 1 => self.tall_window(column, ys),
            Some(_) => self.windows(column, ys),
            None => {}
        }
    }

    fn bay(&self, column: IVec2) -> Option<Bay> {
        let point = sample_point(column);
        let mut nearest = None;
        let mut least = OUTER_WALL * OUTER_WALL;
        for &side in &self.sides {
            let distance = side.nearest(point).distance_squared(point);
            if distance < least {
                nearest = Some(side);
                least = distance;
            }
        }
        nearest.map(|side| Bay::on(side, column))
    }

    /// One on each floor that has room for it.
    fn windows(&mut self, column: IVec2, ys: Range<i32>) {
        let storey = self.massed.storey;
        let has_shop = self.massed.has_shop_front;
        let height = (storey - 2).max(2);
        for floor in (ys.start.div_euclid(storey)..=ys.end / storey).filter(|&floor| floor != 0 || !has_shop) {
            let sill = floor * storey + 1;
            if sill >= ys.start && sill + height <= ys.end {
                self.fill(column, sill..sill + height, Block::GLASS);
            }
        }
    }

    /// Up the wall of one tall room. A tower of a church has only an opening for its bells, and works a row of lights.
    fn tall_window(&mut self, column: IVec2, ys: Range<i32>) {
        /// The tallest window, in metres.
        const TALLEST: i32 = 12;
        let glazed = match self.facade.lights {
            Lights::UnderTheEaves => ys.end - 2..ys.end - 1,
            _ if ys.end > 2 * TALLEST + 4 => ys.end - 6..ys.end - 2,
            Lights::AboveTheHead => ys.start.max(0) + 3..ys.end - 2,
            Lights::FromTheFloor => ys.start.max(0) + 1..ys.end - 1,
        };
        self.fill(column, glazed.start.max(ys.start).max(1)..glazed.end.min(glazed.start + TALLEST), Block::GLASS);
    }
}
