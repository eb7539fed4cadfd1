//! Finds places for what each room wants, and never one that would part two columns of its floor.

use borough_space::work::Budget;
use borough_space::{NEIGHBOURS, Rng, Window, indices};
use glam::IVec2;

use super::groups::{Group, Placing, wishes};
use super::occupancy::RoomKind;
use super::shell::Shell;
use super::uses::Rooms;
use super::walls::{Cell, Floor};
use crate::blocks::Block;

/// Columns from one ceiling lamp to the next, in a room that has several.
const LAMP_PITCH: i32 = 5;

/// One floor, ready to be painted.
pub(super) struct Furnished {
    pub(super) fittings: Vec<(IVec2, Block)>,
    /// A column that is left clear in each room.
    pub(super) standing_room: Vec<IVec2>,
}

#[derive(Clone, Copy, PartialEq)]
enum Claim {
    Free,
    KeptClear,
    Taken,
}

/// Where a group might stand: the column of its first piece, and the way that it faces.
#[derive(Clone, Copy)]
struct Placement {
    column: IVec2,
    front: IVec2,
}

struct Furnisher<'a> {
    shell: &'a Shell,
    floor: &'a Floor,
    claims: Vec<Claim>,
    fittings: Vec<(IVec2, Block)>,
}

pub(super) async fn furnish(shell: &Shell, rooms: Rooms, mut rng: Rng, budget: &Budget) -> Furnished {
    let Rooms { floor, kinds, ways } = rooms;
    let mut work =
        Furnisher { shell, floor: &floor, claims: vec![Claim::Free; floor.window.len()], fittings: Vec::new() };
    let mut columns = vec![Vec::new(); kinds.len()];
    for (column, cell) in floor.cells() {
        match cell {
            Cell::Closed => {}
            Cell::Room(room) => columns[room].push(column),
            Cell::Wall => work.fittings.push((column, Block::PARTITION)),
            Cell::Door(step) => {
                work.fittings.push((column, Block::ROOM_DOOR.facing(step.as_dvec2())));
                for it in [column - step, column + step] {
                    work.claim(it, Claim::KeptClear);
                }
            }
        }
    }
    work.fittings.extend(shell.lift.map(|(column, out)| (column, Block::LIFT.facing(out.as_dvec2()))));
    let by_the_stairs = shell.stairs.iter().flat_map(|&it| indices(it - 1, it + 1));
    for it in by_the_stairs.chain(ways) {
        work.claim(it, Claim::KeptClear);
    }
    budget.spend(6 * floor.window.len()).await;

    let mut standing_room = Vec::new();
    for (kind, mut columns) in kinds.into_iter().zip(columns).filter_map(|(kind, it)| Some((kind?, it))) {
        let Some(&first) = columns.first() else { continue };
        // From the first, so that the sum stays small at the world's edge.
        let middle = first + columns.iter().map(|it| it - first).sum::<IVec2>() / columns.len() as i32;
        columns.sort_by_key(|it| (it - middle).length_squared());
        work.fill(kind, &columns, &mut rng, budget).await;
        standing_room.extend(columns.iter().find(|&&it| work.is_walked(it)));
    }
    Furnished { fittings: work.fittings, standing_room }
}

impl Furnisher<'_> {
    /// `columns` are the room's, from its middle outward.
    async fn fill(&mut self, kind: RoomKind, columns: &[IVec2], rng: &mut Rng, budget: &Budget) {
        let middle = columns[0];
        let ahead = self.shell.inward;
        let all = columns.iter().flat_map(|&column| NEIGHBOURS.map(|front| Placement { column, front }));
        let mut backed: Vec<Placement> = all.filter(|&spot| self.has_a_wall_behind(spot)).collect();
        rng.shuffle(&mut backed);
        backed.sort_by_key(|&spot| !self.has_a_partition_behind(spot));
        budget.spend(40 * columns.len()).await;
        for &(placing, groups) in wishes(kind) {
            let facing = |front: IVec2| columns.iter().map(move |&column| Placement { column, front });
            let (spots, count): (Vec<Placement>, usize) = match placing {
                Placing::Backed => (backed.clone(), 1),
                Placing::Hung => (backed.iter().copied().filter(|&it| self.has_a_partition_behind(it)).collect(), 1),
                Placing::Along(each) => (backed.clone(), columns.len().div_ceil(each)),
                Placing::Middle => (facing(IVec2::Y).collect(), 1),
                Placing::Ahead => {
                    let mut spots: Vec<Placement> = facing(-ahead).collect();
                    spots.sort_by_key(|it| {
                        2 * (it.column - middle).perp_dot(ahead).abs() - (it.column - middle).dot(ahead)
                    });
                    (spots, 1)
                }
                Placing::Rows(pitch) => {
                    // The aisle between two rows lies in the middle.
                    let place = |it: &Placement| {
                        IVec2::new(ahead.perp().dot(it.column - middle) - 1, ahead.dot(it.column - middle))
                    };
                    (facing(ahead).filter(|it| place(it).rem_euclid(pitch.into()) == IVec2::ZERO).collect(), usize::MAX)
                }
            };
            let needs_a_wall = matches!(placing, Placing::Backed | Placing::Hung | Placing::Along(_));
            let mut placed = 0;
            for (&group, &spot) in groups.iter().flat_map(|group| spots.iter().map(move |spot| (group, spot))) {
                if placed == count {
                    break;
                }
                let has_fitted = self.try_to_place(group, spot, needs_a_wall);
                placed += usize::from(has_fitted);
                budget.spend(if has_fitted { 800 } else { 60 }).await;
            }
        }
        let is_lit = |column: IVec2| (column - middle).rem_euclid(IVec2::splat(LAMP_PITCH)) == IVec2::ZERO;
        self.fittings.extend(columns.iter().filter(|&&it| is_lit(it)).map(|&it| (it, Block::CEILING_LAMP)));
    }

    fn has_a_partition_behind(&self, spot: Placement) -> bool {
        self.floor.at(spot.column - spot.front) == Cell::Wall
    }

    fn has_a_wall_behind(&self, spot: Placement) -> bool {
        let behind = spot.column - spot.front;
        self.has_a_partition_behind(spot)
            || self.floor.at(behind) == Cell::Closed && self.shell.lift.is_none_or(|(lift, _)| lift != behind)
    }

    fn try_to_place(&mut self, group: Group, spot: Placement, needs_a_wall: bool) -> bool {
        let signs = || {
            let rows = group.rows.iter().zip(0..);
            rows.flat_map(|(row, ahead)| {
                row.bytes().zip(0..).map(move |(sign, across)| (sign, IVec2::new(across, ahead)))
            })
        };
        let first = signs().find(|(sign, _)| sign.is_ascii_digit()).map_or(IVec2::ZERO, |(_, place)| place);
        let laid = || {
            let column = move |place: IVec2| spot.column + spot.front.perp() * place.x + spot.front * place.y;
            signs().filter(|(sign, _)| *sign != b' ').map(move |(sign, place)| (sign, column(place - first)))
        };
        let fits = |(sign, column): (u8, IVec2)| match sign {
            b'.' => self.is_walked(column) && self.floor.at(column) == self.floor.at(spot.column),
            _ if !self.is_free(column) || self.floor.at(column) != self.floor.at(spot.column) => false,
            b'#' => true,
            _ => !needs_a_wall || self.floor.at(column - spot.front) == self.floor.at(spot.column - spot.front),
        };
        if !laid().all(fits) {
            return false;
        }
        let taken: Vec<IVec2> = laid().filter(|(sign, _)| *sign != b'.').map(|(_, column)| column).collect();
        if !self.can_be_walked_around(&taken) {
            return false;
        }
        for (sign, column) in laid() {
            self.claim(column, if sign == b'.' { Claim::KeptClear } else { Claim::Taken });
            let piece = sign.checked_sub(b'0').and_then(|index| group.pieces.get(usize::from(index)));
            self.fittings.extend(piece.map(|piece| (column, piece.facing(spot.front.as_dvec2()))));
        }
        true
    }

    /// Whether all the floor beside some columns would still be joined, by ways that keep close to them.
    fn can_be_walked_around(&self, taken: &[IVec2]) -> bool {
        let (min, max) = taken.iter().fold((IVec2::MAX, IVec2::MIN), |(min, max), &it| (min.min(it), max.max(it)));
        let near = Window { first: min, size: max - min + 1 }.grown(1);
        let is_open =
            |column: &IVec2| near.index(*column).is_some() && self.is_walked(*column) && !taken.contains(column);
        let neighbours = |column: IVec2| NEIGHBOURS.map(|step| column + step).into_iter().filter(is_open);
        let beside: Vec<IVec2> = taken.iter().flat_map(|&it| neighbours(it)).collect();
        let mut found = Vec::from_iter(beside.first().copied());
        let mut next = 0;
        while let Some(&column) = found.get(next) {
            for other in neighbours(column) {
                if !found.contains(&other) {
                    found.push(other);
                }
            }
            next += 1;
        }
        !beside.is_empty() && beside.iter().all(|it| found.contains(it))
    }

    fn claim(&mut self, column: IVec2, claim: Claim) {
        if let Some(index) = self.floor.window.index(column) {
            self.claims[index] = claim;
        }
    }

    fn claim_on(&self, column: IVec2) -> Option<Claim> {
        self.floor.room(column).and(self.floor.window.index(column)).map(|index| self.claims[index])
    }

    fn is_free(&self, column: IVec2) -> bool {
        self.claim_on(column) == Some(Claim::Free)
    }

    fn is_walked(&self, column: IVec2) -> bool {
        self.claim_on(column).is_some_and(|claim| claim != Claim::Taken)
    }
}
