//! What each room is for. Doors join the rooms into a tree that grows from the lobby. A room that more than a flat lies
//! behind becomes hallway, and each branch off the hallway is one flat, office or classroom.

use std::cmp::Reverse;

use borough_space::work::Budget;
use glam::IVec2;

use super::occupancy::{Occupancy, RoomKind};
use super::shell::{Outline, Shell};
use super::walls::{Cell, Floor, Gap};

/// Columns from wall to wall in a home.
const HOME_PITCH: f64 = 4.6;
/// The most columns in the rooms of one flat. With its walls, that is about 100 m².
const LARGEST_FLAT: usize = 70;

/// A floor with its walls and doors.
pub(super) struct Rooms {
    pub(super) floor: Floor,
    /// By room. `None` for one that has no door.
    pub(super) kinds: Vec<Option<RoomKind>>,
    /// What must stay clear, besides the doors.
    pub(super) ways: Vec<IVec2>,
}

pub(super) async fn assign(shell: &Shell, outline: &Outline, budget: &Budget) -> Rooms {
    let open = Floor::open(shell.window, outline);
    budget.spend(20 * shell.window.len()).await;
    let ways: Vec<IVec2> = outline.ways.iter().copied().filter(|&it| open.room(it).is_some()).collect();
    let (floor, kinds) = match divided(shell, open.clone(), &ways, outline.occupancy, budget).await {
        Some(divided) => divided,
        None => (open, vec![Some(outline.occupancy.undivided())]),
    };
    Rooms { floor, kinds, ways }
}

/// `None` if it is better left as one room.
async fn divided(
    shell: &Shell,
    mut floor: Floor,
    ways: &[IVec2],
    occupancy: Occupancy,
    budget: &Budget,
) -> Option<(Floor, Vec<Option<RoomKind>>)> {
    let (pitch, most_behind) = match occupancy {
        Occupancy::Open(_) => return None,
        Occupancy::Flats => (HOME_PITCH, LARGEST_FLAT),
        Occupancy::House(_) => (HOME_PITCH, usize::MAX),
        Occupancy::Rooms(_, pitch) => (pitch.into(), usize::from(pitch).pow(2) * 3 / 2),
    };
    let start = *ways.first()?;
    let pass = 20 * shell.window.len();
    floor.divide(shell.lobby(), pitch, ways);
    budget.spend(pass).await;
    floor.merge_small_rooms((pitch * pitch / 3.0) as usize, floor.room(start));
    budget.spend(pass).await;
    floor.clear_idle_walls();
    let gaps = floor.gaps();
    budget.spend(pass).await;

    let mut tree = Tree::grown(floor.room(start)?, &gaps, floor.areas.len());
    let behind = tree.areas_behind(&floor.areas);
    let is_whole = 10 * behind[tree.order[0]] >= 9 * floor.areas.iter().sum::<usize>();
    let entered: Vec<usize> =
        ways.iter().map(|&it| floor.room(it).filter(|&room| behind[room] > 0)).collect::<Option<_>>()?;
    let mut is_hallway: Vec<bool> = (0..behind.len()).map(|it| behind[it] > most_behind.max(floor.areas[it])).collect();
    for room in entered.into_iter().flat_map(|room| tree.way_out(room)) {
        is_hallway[room] = true;
    }
    let mut branches = tree.branches(&is_hallway);
    if !is_whole || branches.iter().map(Vec::len).sum::<usize>() < 2 {
        return None;
    }
    match occupancy {
        Occupancy::Flats => tree.enlarge_lone_rooms(&mut branches, &gaps),
        Occupancy::House(_) => branches = vec![branches.concat()],
        _ => {}
    }
    let mut kinds = vec![None; is_hallway.len()];
    for mut rooms in branches {
        rooms.sort_by_key(|&room| Reverse(floor.areas[room]));
        let wanted = kinds_of(&occupancy, rooms.len());
        for (rank, &room) in rooms.iter().enumerate() {
            kinds[room] = wanted.get(rank).or(wanted.last()).copied();
        }
    }
    kinds[tree.order[0]] = Some(RoomKind::Hallway);
    tree.open_up(&mut floor, &gaps, &is_hallway);
    budget.spend(pass).await;
    Some((floor, kinds))
}

/// For a branch of so many rooms, from the largest down. The last does for any more.
fn kinds_of(occupancy: &Occupancy, count: usize) -> &[RoomKind] {
    use RoomKind::{Bathroom, Bedroom, DayRoom, Kitchen, Lounge, Studio};
    match (occupancy, count) {
        (Occupancy::Flats, 1) => &[Studio],
        (Occupancy::Flats, 2 | 3) => &[DayRoom, Bedroom, Bathroom],
        (Occupancy::Flats, 4) => &[Lounge, Bedroom, Kitchen, Bathroom],
        (Occupancy::Flats, _) => &[Lounge, Bedroom, Kitchen, Bedroom, Bathroom, Bedroom],
        (Occupancy::House(kinds), _) => kinds,
        (Occupancy::Rooms(kind, _) | Occupancy::Open(kind), _) => std::slice::from_ref(kind),
    }
}

/// Which room is entered from which.
struct Tree {
    /// Those that can be reached, from the lobby outward.
    order: Vec<usize>,
    parents: Vec<Option<usize>>,
}

/// Those that lead out of a room.
fn gaps_from(gaps: &[Gap], room: usize) -> &[Gap] {
    &gaps[gaps.partition_point(|gap| gap.rooms[0] < room)..gaps.partition_point(|gap| gap.rooms[0] <= room)]
}

impl Tree {
    fn grown(lobby: usize, gaps: &[Gap], count: usize) -> Self {
        let mut tree = Self { order: vec![lobby], parents: vec![None; count] };
        let mut next = 0;
        while let Some(&room) = tree.order.get(next) {
            for other in gaps_from(gaps, room).iter().map(|gap| gap.rooms[1]) {
                if other != lobby && tree.parents[other].is_none() {
                    tree.parents[other] = Some(room);
                    tree.order.push(other);
                }
            }
            next += 1;
        }
        tree
    }

    /// For each room, its own and that of all which are reached through it. 0 if it cannot be reached.
    fn areas_behind(&self, areas: &[usize]) -> Vec<usize> {
        let mut behind = vec![0; areas.len()];
        for &room in self.order.iter().rev() {
            behind[room] += areas[room];
            if let Some(parent) = self.parents[room] {
                behind[parent] += behind[room];
            }
        }
        behind
    }

    /// From a room to the lobby.
    fn way_out(&self, room: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(room), |&room| self.parents[room])
    }

    /// The rooms behind each door of the hallway.
    fn branches(&self, is_hallway: &[bool]) -> Vec<Vec<usize>> {
        let mut branches = vec![Vec::new(); is_hallway.len()];
        for &room in &self.order {
            let first = self.way_out(room).take_while(|&it| !is_hallway[it]).last();
            if let Some(first) = first {
                branches[first].push(room);
            }
        }
        branches.retain(|rooms| !rooms.is_empty());
        branches
    }

    /// Gives each branch of one room to the smallest branch beside it.
    fn enlarge_lone_rooms(&mut self, branches: &mut [Vec<usize>], gaps: &[Gap]) {
        /// A flat that has so many rooms takes no more.
        const ENOUGH: usize = 5;
        for index in 0..branches.len() {
            let [room] = branches[index][..] else { continue };
            let beside = gaps_from(gaps, room).iter().filter_map(|gap| {
                let other = branches.iter().position(|rooms| rooms.len() < ENOUGH && rooms.contains(&gap.rooms[1]))?;
                Some((other, gap.rooms[1]))
            });
            if let Some((other, parent)) = beside.min_by_key(|&(other, _)| branches[other].len()) {
                self.parents[room] = Some(parent);
                branches[index].clear();
                branches[other].push(room);
            }
        }
    }

    /// Makes one room of the hallway, and gives every other room its door.
    fn open_up(&self, floor: &mut Floor, gaps: &[Gap], is_hallway: &[bool]) {
        for (room, parent) in self.order.iter().filter_map(|&room| Some((room, self.parents[room]?))) {
            let mut wall = gaps_from(gaps, room).iter().filter(|gap| gap.rooms[1] == parent);
            if is_hallway[room] {
                for gap in wall {
                    floor.set(gap.column, Cell::Room(parent));
                }
            } else if let Some(gap) = wall.next() {
                // At the wall's end, which leaves the rest of it to the furniture.
                floor.set(gap.column, Cell::Door(gap.step));
            }
        }
        floor.unite(self.order[0], |room| is_hallway[room]);
        floor.clear_idle_walls();
    }
}
