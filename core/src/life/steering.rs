//! The way from one waypoint to the next: straight where that is clear, and else the cheapest over the columns. Costs
//! keep walkers on pavements, and send them over crossings and round parked cars.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use borough_space::{Bounds, NEIGHBOURS, indices};
use borough_town::ground::Cover;
use borough_voxels::blocks::Block;
use glam::{DVec2, DVec3, IVec2, Vec3, Vec3Swizzles};
use rustc_hash::{FxHashMap, FxHashSet};

use super::ground::{Floor, LoadedGround, Obstacles};

/// In metres: the highest step, half a walker's width, and the distance between the points of a [`Track`].
const STEP: f64 = 0.75;
const SHOULDER: f64 = 0.28;
const GRAIN: f64 = 0.5;
/// Metres by which a way may leave the rectangle between its ends.
const DETOUR: f64 = 14.0;
/// The cost of a metre of pavement.
const PAVED: u32 = 10;
/// That of a metre through a parked car, which is only for want of any other way.
const THROUGH_A_CAR: u32 = 200 * PAVED;
/// A search gives up after so many columns.
const PATIENCE: usize = 2500;

/// Evenly spaced points on the ground.
pub(super) struct Track {
    pub(super) start: DVec3,
    offsets: Box<[Vec3]>,
}

/// A place on a [`Track`].
pub(super) struct Footing {
    pub(super) position: DVec3,
    /// The way that the track runs there, and what it would span if all of it ran as this step does.
    pub(super) heading: Vec3,
    pub(super) slope: Vec3,
    /// The shares of the track's length, back and on, for which both of those hold.
    pub(super) even_for: [f32; 2],
}

impl Track {
    /// At a share of its length.
    pub(super) fn at(&self, share: f32) -> Footing {
        /// In m²: the most that two steps in a row may span and still count as straight.
        const STRAIGHT: f32 = 1e-3;
        let last = self.offsets.len() as i32 - 1;
        let place = share.clamp(0.0, 1.0) * last as f32;
        let step = (place as i32).min(last - 1);
        let [before, from, to, after] = [-1, 0, 1, 2].map(|near| self.offsets[(step + near).clamp(0, last) as usize]);
        let share = place - step as f32;
        let ahead = to.lerp(after, share) - before.lerp(from, share);
        let is_straight = (to - before).xz().perp_dot((after - from).xz()).abs() < STRAIGHT;
        Footing {
            position: self.start + from.lerp(to, share).as_dvec3(),
            heading: ahead.with_y(0.0).normalize_or(Vec3::X),
            slope: (to - from) * last as f32,
            even_for: if is_straight { [share, 1.0 - share].map(|it| it / last as f32) } else { [0.0; 2] },
        }
    }
}

/// A column that can be stood on.
#[derive(Clone, Copy)]
struct Foothold {
    floor: Floor,
    cost: u32,
}

/// The columns that matter to walkers, and of which the blocks say nothing.
pub(super) struct Landmarks {
    pub(super) crossings: FxHashSet<IVec2>,
    pub(super) parked_cars: FxHashSet<IVec2>,
}

pub(super) struct Steering<'a> {
    ground: LoadedGround<'a>,
    landmarks: &'a Landmarks,
    /// A way meets each column at one level only.
    known: FxHashMap<IVec2, Foothold>,
    /// The columns that it has looked at.
    pub(super) work: usize,
}

impl<'a> Steering<'a> {
    pub(super) fn new(ground: LoadedGround<'a>, landmarks: &'a Landmarks) -> Self {
        Self { ground, landmarks, known: FxHashMap::default(), work: 0 }
    }

    /// Whether all the ground is there that a way between two points may cross.
    pub(super) fn can_see(&self, from: DVec3, to: DVec3) -> bool {
        self.ground.is_loaded(Bounds::new(from.xz(), to.xz()).grown(DETOUR))
    }

    /// The best place to stand near a waypoint. A door's is the doorway itself, whatever that costs.
    pub(super) fn settle(&mut self, point: DVec3, is_a_door: bool) -> Option<DVec3> {
        /// In metres: how far it looks to the sides, and up and down.
        const REACH: i32 = 3;
        const LEEWAY: f64 = 2.5;
        let own = point.xz().floor().as_ivec2();
        self.known.clear();
        if let Some(hold) = self.foothold(own, point.y, STEP).filter(|hold| hold.cost == PAVED && !is_a_door)
            && self.has_room(point.xz(), hold.floor.height)
        {
            return Some(point.with_y(hold.floor.height_at(point.xz())));
        }
        self.known.clear();
        let candidates = indices(own - REACH, own + REACH).filter_map(|column| {
            let hold = self.foothold(column, point.y, LEEWAY)?;
            let middle = DVec3::new(f64::from(column.x) + 0.5, hold.floor.height, f64::from(column.y) + 0.5);
            let cost = if is_a_door { 0.0 } else { f64::from(hold.cost / PAVED) };
            Some((middle, cost + middle.xz().distance(point.xz()) + 3.0 * (middle.y - point.y).abs()))
        });
        candidates.min_by(|a, b| a.1.total_cmp(&b.1)).map(|(middle, _)| middle)
    }

    /// Between two places that [`Steering::settle`] has given.
    pub(super) fn track(&mut self, from: DVec3, to: DVec3) -> Option<Track> {
        self.known.clear();
        let [first, last] = [from, to].map(|end| self.foothold(end.xz().floor().as_ivec2(), end.y, STEP));
        // Where both ends are in a street without pavements, so may all between be.
        let corners = if self.is_clear(from, to.xz(), first?.cost.min(last?.cost).max(PAVED + 4)) {
            vec![from.xz(), to.xz()]
        } else {
            self.search(from, to).map(|way| self.pulled_tight(&way))?
        };
        let line = borough_space::Polyline(&corners);
        let length = line.length();
        let mut height = from.y;
        let count = (length / GRAIN).ceil().max(1.0);
        let offsets = (0..=count as u32).map(|step| {
            let point = if length > 0.0 { line.at(length * f64::from(step) / count).0 } else { from.xz() };
            height = self.known.get(&point.floor().as_ivec2()).map_or(height, |hold| hold.floor.height_at(point));
            (DVec3::new(point.x, height, point.y) - from).as_vec3()
        });
        Some(Track { start: from, offsets: offsets.collect() })
    }

    fn foothold(&mut self, column: IVec2, height: f64, leeway: f64) -> Option<Foothold> {
        if let Some(&hold) = self.known.get(&column) {
            return ((hold.floor.height - height).abs() <= leeway).then_some(hold);
        }
        self.work += 1;
        let floor = self.ground.floor(column, height, leeway, Obstacles::All)?;
        let hold = Foothold { floor, cost: self.cost(column, floor) };
        self.known.insert(column, hold);
        Some(hold)
    }

    fn cost(&self, column: IVec2, floor: Floor) -> u32 {
        // A plan knows only the top of a column, and not its tunnels or what is under its bridges.
        let planned = self.ground.planned(column).filter(|it| (it.height() - floor.height).abs() < 1.5);
        let material = floor.block.cube();
        match planned.map_or(Cover::Paved, |it| it.cover) {
            _ if self.landmarks.parked_cars.contains(&column) => THROUGH_A_CAR,
            Cover::Carriageway if self.landmarks.crossings.contains(&column) => PAVED + 2,
            Cover::Carriageway | Cover::Rail => 7 * PAVED,
            // A verge, or a cycle track.
            Cover::Pavement if material == Block::GRASS || material == Block::ROSE => 2 * PAVED,
            Cover::Pavement | Cover::Path | Cover::Trail => PAVED,
            Cover::Paved => PAVED + 4,
            Cover::Park | Cover::Yard => PAVED + 9,
            _ => 4 * PAVED,
        }
    }

    fn has_room(&mut self, point: DVec2, height: f64) -> bool {
        let first = (point - SHOULDER).floor().as_ivec2();
        let last = (point + SHOULDER).floor().as_ivec2();
        indices(first, last).all(|column| self.foothold(column, height, STEP).is_some())
    }

    /// Whether one can go straight, over nothing that costs more than `dearest`.
    fn is_clear(&mut self, from: DVec3, to: DVec2, dearest: u32) -> bool {
        let count = (from.xz().distance(to) / GRAIN).ceil().max(1.0);
        let mut height = from.y;
        (1..=count as u32).all(|step| {
            let point = from.xz().lerp(to, f64::from(step) / count);
            let Some(hold) = self.foothold(point.floor().as_ivec2(), height, STEP) else { return false };
            height = hold.floor.height;
            hold.cost <= dearest && self.has_room(point, height)
        })
    }

    /// A*, which gives each place on the way with its cost.
    fn search(&mut self, from: DVec3, to: DVec3) -> Option<Vec<(DVec3, u32)>> {
        /// Overrating what is left makes the search quick, and the way hardly longer.
        const HASTE: f64 = 1.5 * PAVED as f64;
        let [start, goal] = [from, to].map(|end| end.xz().floor().as_ivec2());
        let window = Bounds::new(from.xz(), to.xz()).grown(DETOUR - 1.0);
        let mut reached = FxHashMap::<IVec2, (u32, IVec2)>::from_iter([(start, (0, start))]);
        let mut frontier = BinaryHeap::from([Reverse((0, start.to_array()))]);
        while !reached.contains_key(&goal) {
            let column = IVec2::from(frontier.pop().filter(|_| reached.len() < PATIENCE)?.0.1);
            let spent = reached[&column].0;
            let height = self.known[&column].floor.height;
            for next in NEIGHBOURS.map(|step| column + step).into_iter().filter(|next| window.contains(next.as_dvec2()))
            {
                if !reached.contains_key(&next)
                    && let Some(hold) = self.foothold(next, height, STEP)
                {
                    let left = HASTE * (goal - next).abs().element_sum() as f64;
                    reached.insert(next, (spent + hold.cost, column));
                    frontier.push(Reverse((spent + hold.cost + left as u32, next.to_array())));
                }
            }
        }
        let columns = std::iter::successors(Some(goal), |column| (*column != start).then(|| reached[column].1));
        let place = |column: IVec2| {
            let Foothold { floor, cost } = self.known[&column];
            (DVec3::new(f64::from(column.x) + 0.5, floor.height, f64::from(column.y) + 0.5), cost)
        };
        let mut way: Vec<(DVec3, u32)> = [(to, 0)].into_iter().chain(columns.map(place)).chain([(from, 0)]).collect();
        way.reverse();
        Some(way)
    }

    /// The corners that are left when each stretch is cut short over ground that is no dearer.
    fn pulled_tight(&mut self, way: &[(DVec3, u32)]) -> Vec<DVec2> {
        /// The most places that one cut passes.
        const SIGHT: usize = 12;
        let mut corners = vec![way[0].0.xz()];
        let mut here = 0;
        while here + 1 < way.len() {
            let can_be_reached = |there: &usize| {
                let dearest = way[here..=*there].iter().map(|(_, cost)| *cost).fold(PAVED, u32::max);
                self.is_clear(way[here].0, way[*there].0.xz(), dearest.min(THROUGH_A_CAR - 1))
            };
            here = (here + 2..way.len().min(here + SIGHT)).rev().step_by(2).find(can_be_reached).unwrap_or(here + 1);
            corners.push(way[here].0.xz());
        }
        corners.dedup();
        corners
    }
}
