//! The lanes near a viewer and the turns between them, as spots a metre apart.

use std::collections::BTreeMap;
use std::ops::Range;

use borough_space::work::Budget;
use borough_space::{Bounds, Purpose, Rng};
use borough_study::roads::{Link, RoadClass};
use borough_town::graph::StreetGraph;
use borough_town::land::Land;
use glam::{DVec2, DVec3, Vec3Swizzles};
use rustc_hash::{FxHashMap, FxHashSet};

use super::lanes::{BICYCLE, BUS, CAR, Line, Track};
use super::model::{BICYCLES, CARS, TransportModel};

/// In m/s², sideways in a bend; and the least speed there, in m/s.
const GRIP: f64 = 3.0;
const CRAWL: f64 = 3.0;

/// A link that somebody drives on.
pub(super) struct Road {
    pub(super) link: Link,
    pub(super) bounds: Bounds,
    /// Whether it starts where the map does, so that vehicles have to appear there.
    pub(super) starts_at_a_gate: bool,
    /// The piece of each [`Track`].
    pub(super) lanes: [u32; 3],
    /// In m/s.
    pub(super) limit: f64,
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
    pub(super) turn_of: FxHashMap<[u32; 2], u32>,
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
                network.add_road(&road, graph, land, &model.traffic.cars.gates, &mut lines);
                budget.spend(700 * link.length(graph) as usize).await;
            }
        }
        for ([from, to], half_width) in network.turns_needed(model) {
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
    fn add_road(&mut self, road: &RoadDraft, graph: &StreetGraph, land: &Land, gates: &[bool], lines: &mut Vec<Line>) {
        let RoadDraft { link, flows, has_buses, side } = *road;
        let street = link.street(graph);
        let ends = link.ends(graph);
        let gives_up = ends.map(|node| room_for_turns(graph, node, link));
        let has_motors = flows[CARS] > 0.0 || has_buses;
        let offsets = Track::ALL.map(|track| {
            let is_used = if track == Track::Cycle { flows[BICYCLES] > 0.0 } else { has_motors };
            track.offset(link, street, side, has_buses).filter(|_| is_used)
        });
        // A bicycle that has a street to itself, and no lane, rides where a car would.
        let shared = || Track::Kerb.offset(link, street, side, has_buses).filter(|_| offsets == [None; 3]);
        let offsets = [offsets[0].or_else(shared), offsets[1], offsets[2]];
        let drafts = offsets.map(|offset| Line::along(link, graph, land, offset?, gives_up));
        if drafts.iter().all(Option::is_none)
            || drafts.iter().zip(offsets).any(|(line, offset)| line.is_some() != offset.is_some())
        {
            return;
        }
        let place = self.roads.len() as u32;
        let mut lanes = [None; 3];
        let mut bounds = Bounds::of(&[]);
        let limit = RoadClass::of(street).speed / 3.6;
        let id = Rng::new(graph.id_of(&graph.edges[link.edge()]), Purpose::Traffic).with(link.is_against().into());
        for (track, line) in Track::ALL.into_iter().zip(drafts).filter_map(|(track, line)| Some((track, line?))) {
            let half_width = match track {
                Track::Cycle => BICYCLE,
                Track::Kerb if has_buses => BUS,
                _ if has_motors => CAR,
                _ => BICYCLE,
            };
            let piece = Piece { key: id.with(track as u64).bits(), spots: 0..0, road: place, joins: None, half_width };
            lanes[track as usize] = Some(self.add_piece(piece, &line, limit));
            bounds = line.points.iter().fold(bounds, |bounds, at| bounds.union(Bounds::around(at.xz(), 0.0)));
            lines.push(line);
        }
        let usual = lanes.iter().flatten().copied().next().unwrap_or_default();
        self.road_of.insert(link, place);
        let lanes = lanes.map(|lane| lane.unwrap_or(usual));
        self.roads.push(Road { link, bounds, starts_at_a_gate: gates[ends[0]], lanes, limit });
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
    fn turns_needed(&self, model: &TransportModel) -> BTreeMap<[u32; 2], f64> {
        let mut turns = BTreeMap::<[u32; 2], f64>::new();
        let mut add = |from: u32, to: u32, track: Track, half_width: f64| {
            let widest =
                turns.entry([from, to].map(|road| self.roads[road as usize].lanes[track as usize])).or_default();
            *widest = widest.max(half_width);
        };
        for (road, from) in self.roads.iter().zip(0..) {
            for (stream, track, half_width) in
                [(CARS, Track::Kerb, CAR), (CARS, Track::Outer, CAR), (BICYCLES, Track::Cycle, BICYCLE)]
            {
                let turnings = &model.streams[stream].ways[road.link.0].turnings;
                for &to in turnings.iter().filter_map(|turning| self.road_of.get(&turning.to)) {
                    add(from, to, track, half_width);
                }
            }
        }
        for [from, to] in model.services.iter().flat_map(|service| service.links.array_windows()) {
            if let Some((&from, &to)) = self.road_of.get(from).zip(self.road_of.get(to)) {
                add(from, to, Track::Kerb, BUS);
            }
        }
        turns
    }

    /// The spot that has a share of a road's lane behind it.
    pub(super) fn spot_on(&self, road: u32, track: Track, share: f64) -> u32 {
        let spots = &self.pieces[self.roads[road as usize].lanes[track as usize] as usize].spots;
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
