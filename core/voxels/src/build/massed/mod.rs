//! A building of any shape, from its parts: walls, floors, roofs, stairs and a door.

mod roofs;
mod walls;

use borough_space::work::Budget;
use borough_space::{Segment, sample_point};
use borough_town::ground::barriers::{Barrier, BarrierBlocks, BarrierKind};
use borough_town::layout::{Building, Facade, Massed, Massing, STOREY, Stack, Style};
use glam::IVec2;

use super::{Canvas, door_of};
use crate::blocks::Block;
use crate::plan::Column;

/// Blocks above the ground floor up to which a room may hold a tree's leaves or a hillside, and so is emptied.
const CLUTTER: i32 = 20;

/// The work on one building in one chunk. Heights count from the ground floor's slab.
struct BuildingPainter<'a> {
    building: &'a Building,
    massed: &'a Massed,
    facade: Facade,
    massing: Massing,
    /// The sides of its parts that come near the chunk, and may have windows.
    sides: Vec<Segment>,
    canvas: &'a mut Canvas,
}

pub(super) async fn paint(
    building: &Building,
    massed: &Massed,
    has_fittings: bool,
    canvas: &mut Canvas,
    budget: &Budget,
) {
    let chunk = canvas.window();
    let massing = Massing::new(&building.shape, &building.parts, massed, chunk.grown(1));
    let near = chunk.grown(2).bounds();
    let sides = building.parts.iter().flat_map(|part| building.ground_of(part).sides());
    let has_windows = |side: &Segment| !massed.party_walls.iter().any(|line| line.holds(*side));
    let sides: Vec<Segment> = sides.filter(|side| side.bounds().touches(near) && has_windows(side)).collect();
    budget.spend(500 * building.parts.len() + 8 * building.shape.corner_count()).await;
    let mut painter = BuildingPainter { building, massed, facade: building.style.facade(), massing, sides, canvas };
    for column in chunk.within(painter.massing.window).columns() {
        let stack = painter.massing.at(column);
        if stack.is_built() {
            painter.raise(column, stack);
            budget.spend(30 + 2 * stack.eaves as usize).await;
        }
    }
    for index in 0..building.parts.len() {
        let columns = painter.roof(index);
        budget.spend(300 + 60 * columns).await;
    }
    painter.stairs();
    painter.doorway(has_fittings);
    if building.style == Style::Canopy {
        painter.posts();
    }
}

impl BuildingPainter<'_> {
    fn fill(&mut self, column: IVec2, ys: std::ops::Range<i32>, block: Block) {
        self.canvas.fill(column, self.massed.level + ys.start..self.massed.level + ys.end, block);
    }

    fn set(&mut self, column: IVec2, y: i32, block: Block) {
        self.canvas.set(column, self.massed.level + y, block);
    }

    /// One column up to its eaves: wall wherever it meets the open air, and rooms elsewhere.
    fn raise(&mut self, column: IVec2, stack: Stack) {
        let bottom = i32::from(stack.bottom);
        let eaves = i32::from(stack.eaves);
        let indoors = self.massing.indoors(column);
        if indoors.is_empty() {
            return self.wall(column, stack, bottom..eaves);
        }
        self.canvas.note_a_room(column, self.massed.level + indoors.start..self.massed.level + indoors.end);
        self.fill(column, indoors.start..indoors.end.min(CLUTTER), Block::AIR);
        let floor = Block::of(self.facade.flooring).slab();
        let levels = (0..self.massed.storeys).map(|storey| storey * self.massed.storey);
        for y in levels.filter(|y| indoors.contains(y) && y + STOREY <= eaves) {
            self.set(column, y, floor);
        }
        if indoors.start == bottom && bottom > 0 {
            self.set(column, bottom, Block::of(self.massed.trim).slab());
        }
        self.wall(column, stack, bottom..indoors.start);
        self.wall(column, stack, indoors.end..eaves);
    }

    /// A well from the ground floor to the top one, and a step in it for every half block.
    fn stairs(&mut self) {
        let Some(stairs) = &self.massed.stairs else { return };
        let top = (self.massed.storeys - 1) * self.massed.storey;
        let material = Block::of(self.facade.flooring);
        // The first column is the foot of the stairs, and needs no well unless they come round to it again.
        for step in 1..=(2 * top).min(stairs.ring.len() as i32) {
            self.fill(stairs.column(step), 1..top + 1, Block::AIR);
        }
        for step in 1..=2 * top {
            self.set(stairs.column(step), step / 2, if step % 2 == 1 { material } else { material.slab() });
        }
    }

    /// An opening 2.5 m high, in a frame.
    fn doorway(&mut self, has_a_door: bool) {
        let Some(doorway) = self.massed.doorway.filter(|_| self.building.style != Style::Canopy) else { return };
        let door = doorway.outside + doorway.inward;
        let frame = if !has_a_door && (self.facade.is_ornate || self.facade.is_hall) {
            Block::TIMBER
        } else {
            self.massed.trim.into()
        };
        for column in [-1, 0, 1].map(|side| door + doorway.inward.perp() * side) {
            if self.massing.at(column).is_grounded() && !self.massing.indoors(column).contains(&1) {
                self.fill(column, 1..(STOREY + 1).min(self.massing.at(column).eaves.into()), frame);
            }
        }
        self.set(door, 0, Block::MASONRY.slab());
        self.fill(door, 1..STOREY, Block::AIR);
        if has_a_door {
            self.set(door, 1, door_of(self.building, doorway));
        }
    }

    /// At its corners, where they stand in nobody's way.
    fn posts(&mut self) {
        /// The least metres between two posts.
        const APART: f64 = 4.0;
        let building = self.building;
        let mut last = glam::DVec2::INFINITY;
        for &corner in building.outline() {
            let column = corner.move_towards(building.bounds().centre(), 0.8).floor().as_ivec2();
            if sample_point(column).distance(last) < APART {
                continue;
            }
            last = sample_point(column);
            let stack = self.massing.at(column);
            let is_the_way_in = (column - IVec2::new(building.door.x, building.door.z)).abs().max_element() <= 1;
            let ground =
                self.canvas.column(column).filter(|it| !it.cover.is_route() && stack.is_built() && !is_the_way_in);
            if let Some(ground) = ground {
                self.post(column, ground, stack.bottom.into());
            }
        }
    }

    fn post(&mut self, column: IVec2, ground: Column, top: i32) {
        /// Half the width of a smooth one, in metres.
        const HALF: f64 = 0.11;
        let level = self.massed.level;
        let mut foot = ground.top() / 2;
        if let Some(survey) = &mut self.canvas.survey {
            // It leaves the slab under it, since that carries the smooth ground.
            foot = (ground.top() + 1) / 2;
            let middle = column.as_dvec2() + 0.5;
            let along = self.building.parts[0].roof.bearing.normalize_or(glam::DVec2::X) * HALF;
            let kind =
                BarrierKind::Post { top: f64::from(level) + self.massed.built(self.building.parts[0].eaves) - 0.1 };
            let line = Segment::new(middle - along, middle + along);
            survey.add_post(Barrier {
                kind,
                line,
                levels: [ground.height(); 2],
                blocks: BarrierBlocks::from_iter([(column, foot..level + top)]),
            });
        }
        self.fill(column, foot - level..top, Block::STEEL);
    }
}
