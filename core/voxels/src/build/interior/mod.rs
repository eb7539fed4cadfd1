//! What is inside a building: partitions, doors, a lift and furniture, all of them fittings.
//!
//! A [`Shell`] gives each floor's open columns. [`walls`] cuts those into rooms, [`uses`] joins the rooms by doors into
//! flats or offices, and [`furnishing`] fills each. None of it ever closes a way: a room has a door toward the stairs,
//! and nothing stands where it would cut a room in two.

mod furnishing;
mod groups;
mod occupancy;
mod shell;
#[cfg(test)]
mod tests;
mod uses;
mod walls;

use std::ops::Range;

use borough_space::work::{Budget, finish};
use borough_space::{Purpose, Rng};
use borough_town::layout::{Building, Lot, STOREY, Use};
use furnishing::Furnished;
use glam::{DVec3, IVec2};
use occupancy::Occupancy;
use shell::{Outline, Shell};

use super::Canvas;
use crate::blocks::Block;

/// The highest ceiling that a partition reaches or a lamp hangs from, in blocks above the floor.
const HIGHEST_CEILING: i32 = 9;

/// The floors of one building, from the ground up. Those that are alike share one plan.
struct Interior {
    shell: Shell,
    plans: Vec<(Outline, Furnished)>,
    /// The index of each floor's plan.
    floors: Vec<usize>,
}

impl Interior {
    async fn of(building: &Building, purpose: Use, has_smooth_walls: bool, budget: &Budget) -> Option<Self> {
        let shell = Shell::of(building, has_smooth_walls, budget).await?;
        let mut plans = Vec::new();
        let mut floors = Vec::new();
        for floor in 0..building.built_floors() {
            let outline = shell.outline(floor, Occupancy::of(building, purpose, floor));
            budget.spend(3 * shell.window.len()).await;
            let known = plans.iter().position(|(known, _)| *known == outline);
            floors.push(known.unwrap_or(plans.len()));
            if known.is_none() {
                let rng = Rng::new(building.id, Purpose::Fittings).with(floor as u64);
                let rooms = uses::assign(&shell, &outline, budget).await;
                plans.push((outline, furnishing::furnish(&shell, rooms, rng, budget).await));
            }
        }
        Some(Self { shell, plans, floors })
    }

    /// Each with the y of its slab.
    fn floors(&self) -> impl Iterator<Item = (i32, &Furnished)> {
        self.floors.iter().zip(0..).map(|(&plan, floor)| (self.shell.level_of(floor), &self.plans[plan].1))
    }
}

/// The heights that a building's interior may take.
pub(super) fn heights(building: &Building) -> Range<i32> {
    let [ground, top] = [0, building.built_floors() - 1].map(|floor| building.floor_height(floor) as i32);
    ground..top + HIGHEST_CEILING
}

/// It leaves out the columns that `is_taken` says another building shares.
pub(super) async fn paint(
    building: &Building,
    purpose: Use,
    has_smooth_walls: bool,
    is_taken: impl Fn(IVec2) -> bool,
    canvas: &mut Canvas,
    budget: &Budget,
) {
    let Some(interior) = Interior::of(building, purpose, has_smooth_walls, budget).await else { return };
    let window = canvas.window();
    for (level, plan) in interior.floors() {
        let mut count = 0;
        for &(column, block) in plan.fittings.iter().filter(|(it, _)| window.index(*it).is_some() && !is_taken(*it)) {
            place(canvas, column, level, block);
            count += 1;
        }
        budget.spend(2 * plan.fittings.len() + 60 * count).await;
    }
}

/// On the floor whose slab is at `level`, if there is room.
fn place(canvas: &mut Canvas, column: IVec2, level: i32, block: Block) {
    let is_clear = |y: &i32| canvas.get(column, *y) == Block::AIR;
    let ceiling = level + 1 + (level + 1..level + HIGHEST_CEILING).take_while(is_clear).count() as i32;
    if !canvas.get(column, level).is_slab() || ceiling < level + STOREY {
        return;
    }
    match block.item() {
        Block::PARTITION => canvas.fill(column, level + 1..ceiling, block),
        Block::ROOM_DOOR => {
            canvas.set(column, level + 1, block);
            canvas.fill(column, level + STOREY..ceiling, Block::PARTITION);
        }
        Block::CEILING_LAMP if ceiling < level + HIGHEST_CEILING => canvas.set(column, ceiling - 1, block),
        Block::CEILING_LAMP => {}
        Block::LIFT => canvas.set(column, level, block),
        _ => canvas.set(column, level + 1, block),
    }
}

/// A place to stand in each room of a lot's building, in a world that has fittings.
pub fn rooms(lot: &Lot, has_smooth_walls: bool) -> Vec<DVec3> {
    let interior = lot
        .building
        .as_ref()
        .and_then(|it| finish(async |budget| Interior::of(it, lot.purpose, has_smooth_walls, budget).await));
    let feet = |column: IVec2, level: i32| DVec3::new(column.x.into(), level.into(), column.y.into()) + 0.5;
    let floors = interior.iter().flat_map(Interior::floors);
    floors.flat_map(|(level, plan)| plan.standing_room.iter().map(move |&column| feet(column, level))).collect()
}
