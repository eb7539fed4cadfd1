//! The lanes near a viewer and the turns between them, as spots a metre apart.

use std::collections::BTreeMap;
use std::ops::Range;

use borough_space::work::Budget;
use borough_space::{Bounds, Purpose, Rng};
use borough_study::roads::{Link, RoadClass, lanes_each_way};
use borough_study::traffic::Flows;
use borough_town::graph::StreetGraph;
use borough_town::land::Land;
use glam::{DVec2, DVec3, Vec3Swizzles};
use rustc_hash::{FxHashMap, FxHashSet};

use super::lanes::{BICYCLE, BUS, CAR, Line, Offsets};
use super::model::{BICYCLES, CARS, TransportModel};
use super::trip::Trip;
use super::{Figurine, lane_choice};

/// In m/s², sideways in a bend; and the least speed there, in m/s.
const GRIP: f64 = 3.0;
const CRAWL: f64 = 3.0;

/// A link that somebody drives on.
pub(super) struct Road {
    pub(super) link: Link,
    pub(super) bounds: Bounds,
    /// Whether it starts where the map does, so that vehicles have to appear there.
    pub(super) starts_at_a_gate: bool,
    /// Whether a far busier road comes to the junction at its end, so that one is likely to wait there.
    pub(super) meets_a_busier_one: bool,
    /// The pieces of its lanes, from the kerb outward, and the piece that bicycles take. That may be the first lane.
    pub(super) lanes: Range<u32>,
    cycle: u32,
    /// In m/s.
    pub(super) limit: f64,
}

impl Road {
    /// The piece that a vehicle would like. One that is on a trip is at one of its links.
    pub(super) fn lane_for(
        &self,
        figurine: Figurine,
        id: u64,
        place: Option<(&Trip, usize)>,
        model: &TransportModel,
    ) -> u32 {
        let across = match (figurine, place) {
            (Figurine::Cyclist, _) => return self.cycle,
            _ if self.lanes.len() == 1 => 0.0,
            (Figurine::Bus | Figurine::Tram, _) => 0.0,
            (_, Some((trip, link))) => lane_choice::wanted(trip, link, &model.streams[CARS]),
            (_, None) => lane_choice::usual(id),
        };
        (self.lanes.start + (across * self.lanes.len() as f64) as u32).min(self.lanes.end - 1)
    }
}

/// A lane, or a turn from one into another.
pub(super) struct Piece {
    /// The same in every plan that has it.
    pub(super) key: u64,
    pub(super) spots: Range<u32>,
    /// The road that it lies on, or that it leads to.
    pub(super) road: u32,
    /// The two lanes of a turn.
    pub(super) joins: Option<[u32; 2]>,
    /// Half the width of the widest vehicle on it, in metres.
    pub(super) half_width: f64,
}

#[derive(Clone, Copy)]
pub(super) struct Spot {
    pub(super) at: DVec3,
    pub(super) heading: glam::Vec2,
    pub(super) piece: u32,
    /// Metres to the next.
    pub(super) step: f32,
    /// The fastest that it is passed, in m/s.
    pub(super) limit: f32,
    /// One over the radius of its bend.
    pub(super) bend: f32,
}

#[derive(Default)]
pub(super) struct Network {
    pub(super) roads: Vec<Road>,
    pub(super) pieces: Vec<Piece>,
    pub(super) spots: Vec<Spot>,
    pub(super) road_of: FxHashMap<Link, u32>,
    /// The piece between two lanes.
    turn_of: FxHashMap<[u32; 2], u32>,
}

impl Network {
    /// Of the links that reach into `bounds`.
    pub(super) async fn new(model: &TransportModel, land: &Land, bounds: Bounds, budget: &Budget) -> Self {
        let streams = [&model.traffic.cars, &model.traffic.bicycles];
        let services = &model.services;
        let graph = &*model.buses.graph;
        let side = model.buses.side;
        let with_buses: FxHashSet<usize> = services.iter().flat_map(|it| &it.links).map(|link| link.edge()).collect();
        let driven_by_buses: FxHashSet<Link> = services.iter().flat_map(|it| it.links.iter().copied()).collect();
        let mut network = Self::default();
        let mut lines = Vec::new();
        for link in Link::all(graph) {
            let flows = streams.map(|it| it.daily[link.0]);
            budget.spend(40).await;
            if (flows != [0.0; 2] || driven_by_buses.contains(&link)) && link.street(graph).bounds().touches(bounds) {
                let road = RoadDraft { link, flows, has_buses: with_buses.contains(&link.edge()), side };
                network.add_road(&road, land, &model.traffic.cars, &mut lines);
                budget.spend(700 * link.length(graph) as usize * usize::from(lanes_each_way(link.street(graph)))).await;
            }
        }
        for ([from, to], half_width) in network.turns_needed(model, budget).await {
            let line = Line::between(&lines[from as usize], &lines[to as usize]);
            let [before, after] = [from, to].map(|it| &network.pieces[it as usize]);
            let key = Rng::new(before.key, Purpose::Traffic).with(after.key).bits();
            let speed = f64::from(
                network.spots[before.spots.end as usize - 1].limit.max(network.spots[after.spots.start as usize].limit),
            );
            let piece = Piece { key, spots: 0..0, road: after.road, joins: Some([from, to]), half_width };
            let place = network.add_piece(piece, &line, speed);
            network.turn_of.insert([from, to], place);
            budget.spend(3000).await;
        }
        network
    }

    /// Adds nothing where some of the link is not built.
    fn add_road(&mut self, road: &RoadDraft, land: &Land, cars: &Flows, lines: &mut Vec<Line>) {
        let graph = &*cars.roads.graph;
        let RoadDraft { link, flows, has_buses, side } = *road;
        let street = link.street(graph);
        let ends = link.ends(graph);
        let gives_up = ends.map(|node| room_for_turns(graph, node, link));
        let has_motors = flows[CARS] > 0.0 || has_buses;
        let Offsets { mut lanes, cycle } = Offsets::of(link, street, side, has_buses);
        let cycle = cycle.filter(|_| flows[BICYCLES] > 0.0);
        if !has_motors {
            // A bicycle that has a street to itself, and no lane, rides where a car would.
            lanes.truncate(usize::from(cycle.is_none()));
        }
        let line = |&offset: &f64| Line::along(link, graph, land, offset, gives_up);
        let drafts = lanes.iter().chain(&cycle).map(line).collect::<Option<Vec<Line>>>();
        let Some(drafts) = drafts.filter(|drafts| !drafts.is_empty()) else { return };
        let place = self.roads.len() as u32;
        let first = self.pieces.len() as u32;
        let mut bounds = Bounds::of(&[]);
        let limit = RoadClass::of(street).speed / 3.6;
        let id = Rng::new(graph.id_of(&graph.edges[link.edge()]), Purpose::Traffic).with(link.is_against().into());
        for (number, line) in drafts.into_iter().enumerate() {
            let (name, half_width) = match number {
                _ if number == lanes.len() => (u64::MAX, BICYCLE),
                0 if has_buses => (0, BUS),
                _ => (number as u64, if has_motors { CAR } else { BICYCLE }),
            };
            let piece = Piece { key: id.with(name).bits(), spots: 0..0, road: place, joins: None, half_width };
            self.add_piece(piece, &line, limit);
            bounds = line.points.iter().fold(bounds, |bounds, at| bounds.union(Bounds::around(at.xz(), 0.0)));
            lines.push(line);
        }
        self.road_of.insert(link, place);
        let cycle = first + cycle.map_or(0, |_| lanes.len() as u32);
        let lanes = first..first + lanes.len().max(1) as u32;
        let meets_a_busier_one =
            Link::leaving(graph, ends[1]).any(|it| cars.daily[it.reversed().0] > 2.0 * flows[CARS]);
        self.roads.push(Road {
            link,
            bounds,
            starts_at_a_gate: cars.gates[ends[0]],
            meets_a_busier_one,
            lanes,
            cycle,
            limit,
        });
    }

    fn add_piece(&mut self, piece: Piece, line: &Line, speed: f64) -> u32 {
        let place = self.pieces.len() as u32;
        let first = self.spots.len() as u32;
        self.spots.extend(line.points.array_windows().enumerate().map(|(point, &[at, next])| {
            let bend = line.bend_at(point);
            Spot {
                at,
                heading: (next - at).xz().try_normalize().unwrap_or(line.headings[0]).as_vec2(),
                piece: place,
                step: at.xz().distance(next.xz()).max(0.01) as f32,
                limit: (GRIP / bend).sqrt().min(speed).max(CRAWL) as f32,
                bend: bend as f32,
            }
        }));
        self.pieces.push(Piece { spots: first..self.spots.len() as u32, ..piece });
        place
    }

    /// Each pair of lanes that somebody turns between, with half the width of the widest who does.
    async fn turns_needed(&self, model: &TransportModel, budget: &Budget) -> BTreeMap<[u32; 2], f64> {
        let mut turns = BTreeMap::<[u32; 2], f64>::new();
        let mut add = |lanes: [u32; 2], half_width: f64| {
            let widest = turns.entry(lanes).or_default();
            *widest = widest.max(half_width);
        };
        let road_of = |link: Link| self.road_of.get(&link).map(|&road| &self.roads[road as usize]);
        for from in &self.roads {
            let [by_car, by_bicycle] = [CARS, BICYCLES].map(|it| &model.streams[it].ways[from.link.0]);
            for (to, part) in by_car.turnings.iter().filter_map(|it| road_of(it.to).zip(by_car.part_for(it.to))) {
                let counts = [from, to].map(|road| road.lanes.len() as u32);
                for lane in 0..counts[0] {
                    for next in lane_choice::reached_from(lane, &part, counts) {
                        add([from.lanes.start + lane, to.lanes.start + next], CAR);
                    }
                }
            }
            for to in by_bicycle.turnings.iter().filter_map(|turning| road_of(turning.to)) {
                add([from.cycle, to.cycle], BICYCLE);
            }
            budget.spend(600 * from.lanes.len()).await;
        }
        for service in &model.services {
            for (from, to) in service.links.array_windows().filter_map(|&[from, to]| road_of(from).zip(road_of(to))) {
                add([from.lanes.start, to.lanes.start], BUS);
            }
            budget.spend(50 * service.links.len()).await;
        }
        turns
    }

    /// The turn from a lane to the `wanted` piece of a road, or else to the nearest of its lanes that can be reached.
    pub(super) fn turn_toward(&self, lane: u32, road: u32, wanted: u32) -> Option<u32> {
        let lanes = self.roads[road as usize].lanes.clone();
        let choices = if lanes.contains(&wanted) { lanes } else { wanted..wanted + 1 };
        let turns = choices.filter_map(|next| Some((next.abs_diff(wanted), *self.turn_of.get(&[lane, next])?)));
        turns.min().map(|(_, turn)| turn)
    }

    /// Whether a spot lies on a turn out of a road that meets a busier one.
    pub(super) fn leaves_a_minor_road(&self, spot: u32) -> bool {
        let joins = self.pieces[self.spots[spot as usize].piece as usize].joins;
        joins.is_some_and(|[from, _]| self.roads[self.pieces[from as usize].road as usize].meets_a_busier_one)
    }

    /// The spot that has a share of a piece behind it.
    pub(super) fn spot_on(&self, piece: u32, share: f64) -> u32 {
        let spots = &self.pieces[piece as usize].spots;
        (spots.start + (share * spots.len() as f64) as u32).min(spots.end - 1)
    }

    /// The spot of a piece that is nearest to (x, z).
    pub(super) fn nearest_on(&self, piece: u32, point: DVec2) -> u32 {
        let away = |spot: &u32| self.spots[*spot as usize].at.xz().distance_squared(point);
        self.pieces[piece as usize].spots.clone().min_by(|a, b| away(a).total_cmp(&away(b))).unwrap_or_default()
    }
}

#[derive(Clone, Copy)]
struct RoadDraft {
    link: Link,
    flows: [f64; 2],
    has_buses: bool,
    side: f64,
}

/// The metres before a node at which the lanes of a link end.
fn room_for_turns(graph: &StreetGraph, node: usize, link: Link) -> f64 {
    /// In metres: the least room, and that beyond the kerb of the street that is joined.
    const LEAST: f64 = 3.5;
    const BEYOND_THE_KERB: f64 = 2.0;
    let others = Link::leaving(graph, node).filter(|other| other.edge() != link.edge());
    let widest = others.map(|other| other.street(graph).width / 2.0).fold(0.0, f64::max);
    if graph.nodes[node].edges.len() > 2 { (widest + BEYOND_THE_KERB).max(LEAST) } else { LEAST }
}
