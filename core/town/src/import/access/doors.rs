//! Chooses each building's door: at its mapped entrance, or else facing the nearest street.

use borough_space::{NEIGHBOURS, Segment};
use glam::{DVec2, IVec2};
use rstar::RTree;
use rstar::primitives::GeomWithData;
use rustc_hash::FxHashMap;

use super::open_ground::OpenGround;
use super::ways::{WayIndex, WaySegment};
use super::{massing_of, set_on_the_ground};
use crate::basemap::{Approach, House, envelope};
use crate::import::field::Bits;
use crate::import::shapes::snapped;
use crate::import::terrain::Terrain;
use crate::import::town::Entrance;
use crate::layout::{Doorway, Massing, Rooms, STOREY, Style, find_stairs};

/// A door is at a mapped entrance within this many metres of it.
const AT_THE_ENTRANCE: f64 = 3.0;
/// Ways within this many metres of a building may have its door.
const FRONTAGE: f64 = 12.0;
/// A street counts as this many metres nearer than a drive or a path.
const STREET_BONUS: f64 = 4.0;
/// The longest path that is paved to a door, in metres.
const LONGEST_PATH: f64 = 45.0;
/// Rooms of up to this many columns are so small that the place of the door decides whether stairs fit.
const CRAMPED: usize = 40;
/// Doors that are tried for one cramped suite of rooms, while it has no place for stairs.
const TRIES: usize = 3;
/// A door keeps so many metres from any corner whose turn has a smaller cosine. The other wall would stand in it.
const CLEAR_OF_A_CORNER: f64 = 1.3;
const SHARP: f64 = 0.85;
/// About this many places around a building are weighed against the ways. The rest are kept in reserve.
const WEIGHED: usize = 32;

pub(super) struct Joiner<'a> {
    open_ground: &'a OpenGround,
    ways: &'a WayIndex,
    terrain: &'a Terrain,
    /// With whether each is a main one.
    entrances: RTree<GeomWithData<[f64; 2], bool>>,
    /// The columns of the buildings that have been fitted.
    taken: Bits,
}

impl<'a> Joiner<'a> {
    pub(super) fn new(
        open_ground: &'a OpenGround,
        ways: &'a WayIndex,
        terrain: &'a Terrain,
        entrances: &[Entrance],
    ) -> Self {
        let entrances =
            RTree::bulk_load(entrances.iter().map(|it| GeomWithData::new(it.at.into(), it.is_main)).collect());
        Self { open_ground, ways, terrain, entrances, taken: Bits::over(open_ground.window().bounds()) }
    }

    pub(super) fn fit(&mut self, house: &mut House) {
        let massing = massing_of(house);
        let rooms = Rooms::of(&massing, |column| self.taken.get(column));
        let doorways = self.ranked(house, self.doorways(house, &massing, &rooms));
        match doorways.first() {
            Some(&doorway) if house.style == Style::Canopy => {
                house.massed.doorway = Some(doorway);
                house.massed.threshold = self.terrain.halves_at(doorway.outside + doorway.inward);
            }
            Some(_) => self.fit_door_and_stairs(house, &doorways, rooms),
            None => {}
        }
        house.approach = self.approach(house);
        if house.style != Style::Canopy {
            for part in &house.parts {
                self.taken.set_region(part.shape.as_ref().unwrap_or(&house.shape), true);
            }
        }
    }

    /// Every place where one step leads from open ground into a wall, and the next into a room.
    fn doorways(&self, house: &House, massing: &Massing, rooms: &Rooms) -> Vec<Doorway> {
        let mut doorways = Vec::new();
        for (column, stack) in
            massing.columns().filter(|(column, _)| rooms.ceiling(*column) == 0 && !self.taken.get(*column))
        {
            let leads_in = |inward: IVec2| match house.style {
                Style::Canopy => !massing.at(column - inward).is_built() && self.open_ground.is_reached(column),
                _ => {
                    stack.is_grounded() && i32::from(stack.eaves) >= STOREY && rooms.ceiling(column + inward) >= STOREY
                }
            };
            let inwards = NEIGHBOURS
                .into_iter()
                .filter(|&inward| leads_in(inward) && self.open_ground.is_reached(column - inward));
            doorways.extend(inwards.map(|inward| Doorway { outside: column - inward, inward }));
        }
        doorways
    }

    /// The best first.
    fn ranked(&self, house: &House, mut doorways: Vec<Doorway>) -> Vec<Doorway> {
        let bounds = house.shape.bounds();
        let middle = house.shape.centroid();
        let near = self.entrances.locate_in_envelope_intersecting(envelope(bounds.grown(0.5)));
        let entrances: Vec<(DVec2, bool)> =
            near.map(|it| (DVec2::from(*it.geom()), it.data)).filter(|(at, _)| house.shape.depth(*at) > -0.5).collect();
        let mut ways: Vec<WaySegment> = self.ways.near(bounds.grown(FRONTAGE)).collect();
        if ways.is_empty() {
            ways.extend(self.ways.nearest(middle));
        }
        let stride = doorways.len().div_ceil(WEIGHED);
        let mut count = 0;
        doorways.sort_by_cached_key(|doorway| {
            let step = doorway.outside.as_dvec2() + 0.5;
            let to_entrances =
                entrances.iter().map(|&(at, is_main)| (!is_main, at.distance(step + doorway.inward.as_dvec2() / 2.0)));
            let at_an_entrance = to_entrances
                .filter(|(_, distance)| *distance < AT_THE_ENTRANCE)
                .map(|(is_lesser, distance)| (is_lesser, (distance * 100.0) as i64))
                .min();
            count += 1;
            if at_an_entrance.is_none() && count % stride != 0 {
                return (true, None, i64::MAX);
            }
            let to_way = |way: &WaySegment| {
                (way.axis.distance_to(step) - way.reach).max(0.0) - STREET_BONUS * f64::from(way.is_street)
            };
            let to_ways = ways.iter().map(to_way).reduce(f64::min).unwrap_or(0.0);
            // Of all places along a front, its middle.
            let cost = ((to_ways + 0.3 * step.distance(middle)) * 100.0) as i64;
            (at_an_entrance.is_none(), at_an_entrance, cost)
        });
        let sharp = house.shape.corners().into_iter().filter(|[a, b]| a.direction().dot(b.direction()) < SHARP);
        let corners: Vec<DVec2> = sharp.map(|[a, _]| a.to).collect();
        doorways.sort_by_cached_key(|doorway| {
            let middle = (doorway.outside + doorway.inward).as_dvec2() + 0.5;
            corners.iter().any(|corner| corner.distance(middle) < CLEAR_OF_A_CORNER)
        });
        doorways
    }

    /// Takes the first door whose rooms have stairs to the top, or else the one that leads highest.
    fn fit_door_and_stairs(&self, house: &mut House, doorways: &[Doorway], mut rooms: Rooms) {
        let wanted = house.massed.storeys;
        let mut best = None;
        // For each column, how often the rooms that hold it have been tried. Behind another door of large ones, the same
        // stairs would fail again.
        let mut tries = FxHashMap::<IVec2, usize>::default();
        for &doorway in doorways {
            let inside = doorway.outside + doorway.inward * 2;
            if tries.get(&inside).is_some_and(|&count| count >= TRIES) {
                continue;
            }
            let level = self.terrain.halves_at(doorway.outside) / 2;
            let fit = house.massed.fit;
            let eaves: Vec<f64> = house.parts.iter().map(|part| part.eaves).collect();
            set_on_the_ground(house, self.terrain, Some(level));
            for (part, eaves) in house.parts.iter_mut().zip(eaves) {
                part.eaves = eaves;
            }
            if !house.massed.openings.is_empty() || house.massed.fit != fit {
                rooms = Rooms::of(&massing_of(house), |column| self.taken.get(column));
            }
            let suite = rooms.suite(inside);
            let (storeys, stairs) = find_stairs(&rooms, &suite, house.massed.storey, wanted, 1);
            if best.as_ref().is_none_or(|(_, most, _, size)| (storeys, suite.len() / 8) > (*most, size / 8)) {
                best = Some((doorway, storeys, stairs, suite.len()));
            }
            let is_good = storeys == wanted && (suite.len() > CRAMPED || 4 * suite.len() > rooms.len());
            if is_good {
                break;
            }
            let count = if suite.len() > CRAMPED { TRIES } else { 1 };
            for column in suite {
                *tries.entry(column).or_default() += count;
            }
        }
        if let Some((doorway, storeys, stairs, _)) = best {
            set_on_the_ground(house, self.terrain, Some(self.terrain.halves_at(doorway.outside) / 2));
            house.massed.doorway = Some(doorway);
            // Floors above the last that stairs can reach are left as one void, as in a spire; and so are all of
            // a house that is too small for any stairs.
            house.massed.storeys = if stairs.is_some() || rooms.len() <= CRAMPED { storeys } else { wanted };
            house.massed.stairs = stairs;
        }
    }

    fn approach(&self, house: &House) -> Option<Approach> {
        let start = house.massed.doorway.map_or(house.shape.centroid(), |doorway| doorway.outside.as_dvec2() + 0.5);
        let way = self.ways.nearest(start)?;
        let path = Segment::new(start, way.axis.nearest(start));
        let is_direct = house.massed.doorway.is_some()
            && house.style != Style::Canopy
            && path.length() < LONGEST_PATH
            && self.open_ground.is_clear(path);
        Some(Approach { street: way.street, gate: snapped(path.to), is_direct })
    }
}
