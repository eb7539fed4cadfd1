//! The heights of bridges and tunnels, and of the ramps that lead to them.
//!
//! Each first runs straight from ground to ground. It is then raised or lowered until it clears whatever it crosses, and
//! that offset dies away along the ways that join it, as steeply as their kind allows.

use std::collections::BinaryHeap;
use std::sync::Arc;

use borough_space::work::finish;
use borough_space::{Bounds, Polyline};
use glam::DVec2;
use rstar::RTree;
use rstar::primitives::{GeomWithData, Rectangle};

use super::Terrain;
use crate::basemap::{Way, envelope};
use crate::graph::StreetGraph;
use crate::layout::{Level, Structure, WayKind};

/// The most metres between two stations of a way.
const STRIDE: f64 = 5.0;
/// The steepest that a ramp and the land under it may be together.
const STEEPEST: f64 = 0.4;
/// Even against the land, a ramp gains this much in a metre, so that it ends somewhere.
const GENTLEST: f64 = 0.03;
/// Metres from the room above a way to the surface over that.
const THICKNESS: f64 = 1.2;
/// A lift of less than this many metres is no lift.
const NEGLIGIBLE: f64 = 0.12;

/// A point on an edge of the street graph, or a node of it.
struct Station {
    point: DVec2,
    ground: f64,
    /// Where it would lie if nothing were in the way.
    base: f64,
    /// How far it has been raised, and lowered.
    offsets: [f64; 2],
    /// Whether a street for vehicles or a railway has it, which no mere path may move.
    is_major: bool,
    /// Each station next to it, and the way that leads there.
    next: Vec<(usize, usize)>,
}

impl Station {
    fn height(&self) -> f64 {
        self.base + self.offsets[0] - self.offsets[1]
    }
}

/// Up or down, as the place in [`Station::offsets`] and the sign of the height.
#[derive(Clone, Copy)]
struct Direction {
    index: usize,
    sign: f64,
}

const UP: Direction = Direction { index: 0, sign: 1.0 };
const DOWN: Direction = Direction { index: 1, sign: -1.0 };

struct Stations<'a> {
    ways: &'a [Way],
    stations: Vec<Station>,
    /// Each way's stations, evenly spaced.
    routes: Vec<Vec<usize>>,
}

fn is_major(way: &Way) -> bool {
    way.kind.usual().class.is_for_vehicles() || way.kind == WayKind::Rail
}

pub(super) fn solve(ways: &mut [Way], terrain: &Terrain) {
    let mut layers: Vec<i8> = ways.iter().map(|way| way.layer).filter(|&layer| layer != 0).collect();
    // Those nearest the ground first, since the others have to clear them.
    layers.sort_by_key(|layer| (layer.abs(), *layer));
    layers.dedup();
    if layers.is_empty() {
        return;
    }
    let mut graph = Stations::new(ways, terrain);
    graph.span_straight();
    let solid = ways.iter().enumerate().filter(|(index, _)| !graph.routes[*index].is_empty());
    let entries =
        solid.map(|(index, way)| GeomWithData::new(Rectangle::from_aabb(envelope(Bounds::of(&way.points))), index));
    let index = RTree::bulk_load(entries.collect());
    for layer in layers {
        let direction = if layer > 0 { UP } else { DOWN };
        let mut needs = Vec::new();
        for (number, way) in ways.iter().enumerate().filter(|(_, way)| way.layer == layer) {
            let others =
                index.locate_in_envelope_intersecting(envelope(Bounds::of(&way.points))).map(|entry| entry.data);
            needs.extend(graph.needs(number, others, direction, terrain));
        }
        graph.spread(needs, direction);
        graph.tie_paths_to_streets(direction);
    }
    let levels: Vec<Vec<Level>> = (0..ways.len()).map(|number| graph.levels(number)).collect();
    for (way, levels) in ways.iter_mut().zip(levels) {
        way.levels = levels;
    }
}

impl<'a> Stations<'a> {
    fn new(ways: &'a [Way], terrain: &Terrain) -> Self {
        let streets = ways.iter().map(|way| Arc::new(Way { id: 0, ..way.clone() }.into_street())).collect();
        let streets = finish(async |budget| StreetGraph::new(streets, budget).await);
        let mut graph = Self { ways, stations: Vec::new(), routes: Vec::new() };
        let mut at_nodes = vec![None; streets.nodes.len()];
        for (number, way) in ways.iter().enumerate() {
            let has_heights = !matches!(way.kind, WayKind::Stream | WayKind::Tram);
            let points: Vec<DVec2> = Polyline(&way.points).samples(STRIDE).filter(|_| has_heights).collect();
            let mut route: Vec<usize> = Vec::with_capacity(points.len());
            for (place, &point) in points.iter().enumerate() {
                let end = [0, points.len() - 1].iter().position(|&end| end == place);
                let new = graph.stations.len();
                let station = end.map_or(new, |end| *at_nodes[streets.ends_of(number)[end]].get_or_insert(new));
                if station == new {
                    let ground = terrain.heights.at(point);
                    graph.stations.push(Station {
                        point,
                        ground,
                        base: ground,
                        offsets: [0.0; 2],
                        is_major: false,
                        next: Vec::new(),
                    });
                }
                graph.stations[station].is_major |= is_major(way);
                if let Some(&last) = route.last() {
                    graph.stations[station].next.push((last, number));
                    graph.stations[last].next.push((station, number));
                }
                route.push(station);
            }
            graph.routes.push(route);
        }
        graph
    }

    /// Lays every bridge and tunnel straight between the places where it meets the ground.
    fn span_straight(&mut self) {
        const ROUNDS: usize = 200;
        /// A free end sinks to its own ground as if a way of this many metres led there.
        const TETHER: f64 = 3000.0;
        let spans: Vec<usize> = (0..self.ways.len()).filter(|&way| self.ways[way].layer != 0).collect();
        let ends = |way: usize| [self.routes[way][0], self.routes[way][self.routes[way].len() - 1]];
        let mut free: Vec<usize> = spans.iter().flat_map(|&way| ends(way)).collect();
        free.retain(|&station| self.stations[station].next.iter().all(|&(_, way)| self.ways[way].layer != 0));
        free.sort_unstable();
        free.dedup();
        let lengths: Vec<f64> = self.ways.iter().map(|way| Polyline(&way.points).length().max(0.1)).collect();
        for &station in std::iter::repeat_n(&free, ROUNDS).flatten() {
            let mut sum = self.stations[station].ground / TETHER;
            let mut weights = 1.0 / TETHER;
            for &(_, way) in &self.stations[station].next {
                let far = ends(way)[usize::from(ends(way)[0] == station)];
                sum += self.stations[far].base / lengths[way];
                weights += 1.0 / lengths[way];
            }
            self.stations[station].base = sum / weights;
        }
        for way in spans {
            let [from, to] = ends(way).map(|end| self.stations[end].base);
            let route = &self.routes[way];
            for (place, &station) in route.iter().enumerate() {
                self.stations[station].base = from + (to - from) * place as f64 / (route.len() - 1) as f64;
            }
        }
    }

    /// The offsets that a bridge's or a tunnel's stations need, to clear the ground and the ways that it crosses.
    fn needs(
        &self,
        number: usize,
        others: impl Iterator<Item = usize>,
        direction: Direction,
        terrain: &Terrain,
    ) -> Vec<(usize, f64)> {
        let way = &self.ways[number];
        let route = &self.routes[number];
        let room = f64::from(way.kind.usual().headroom) + THICKNESS;
        let half_width = way.width / 2.0 + way.pavement;
        let limit = |station: &usize| {
            let Station { point, ground, .. } = self.stations[*station];
            let around =
                [DVec2::X, DVec2::Y, DVec2::NEG_X, DVec2::NEG_Y].map(|side| terrain.bed_at(point + side * half_width));
            if way.structure == Structure::Bridge {
                ground
            } else {
                around.into_iter().fold(terrain.bed_at(point), f64::min) - room
            }
        };
        let mut limits: Vec<f64> = route.iter().map(limit).collect();
        // The ground's own ways pass over a tunnel without asking anything of it.
        let is_nearer_the_ground = |other: &Way| match way.structure {
            Structure::Bridge => (0..way.layer).contains(&other.layer),
            _ => (way.layer + 1..0).contains(&other.layer),
        };
        for other in others.filter(|&other| is_nearer_the_ground(&self.ways[other])) {
            let crossed = &self.ways[other];
            let gap = if way.structure == Structure::Bridge {
                f64::from(crossed.kind.usual().headroom) + THICKNESS
            } else {
                room
            };
            for point in crossings(way, crossed) {
                let away = |station: &usize| self.stations[*station].point.distance(point);
                let nearest = self.routes[other].iter().min_by(|a, b| away(a).total_cmp(&away(b)));
                let clear = nearest.map_or(0.0, |&station| self.stations[station].height()) + direction.sign * gap;
                let reach = crossed.width / 2.0 + crossed.pavement + STRIDE;
                for (limit, _) in limits.iter_mut().zip(route).filter(|(_, station)| away(station) < reach) {
                    *limit = direction.sign * (direction.sign * *limit).max(direction.sign * clear);
                }
            }
        }
        let movable =
            route.iter().zip(limits).filter(|(station, _)| is_major(way) || !self.stations[**station].is_major);
        let offset = |station: &Station, limit: f64| {
            station.offsets[direction.index] + direction.sign * (limit - station.height())
        };
        movable.map(|(&station, limit)| (station, offset(&self.stations[station], limit))).collect()
    }

    /// The most that an offset may shrink from one station to the next before the way is too steep.
    fn most_shrinking(&self, from: usize, to: usize, direction: Direction) -> (f64, f64) {
        let from = &self.stations[from];
        let to = &self.stations[to];
        let length = from.point.distance(to.point);
        (length, (STEEPEST * length + direction.sign * (to.base - from.base)).max(GENTLEST * length))
    }

    fn spread(&mut self, needs: Vec<(usize, f64)>, direction: Direction) {
        // The bits of positive numbers sort as the numbers do.
        let mut due: BinaryHeap<(u64, usize)> = needs
            .into_iter()
            .filter(|need| need.1 > 0.0)
            .map(|(station, offset)| (offset.to_bits(), station))
            .collect();
        while let Some((bits, station)) = due.pop() {
            let offset = f64::from_bits(bits);
            if offset <= self.stations[station].offsets[direction.index] {
                continue;
            }
            self.stations[station].offsets[direction.index] = offset;
            for &(next, way) in &self.stations[station].next {
                let (length, most) = self.most_shrinking(station, next, direction);
                let left = offset - most.min(self.ways[way].kind.usual().ramp * length);
                if left > 0.0 && (is_major(&self.ways[way]) || !self.stations[next].is_major) {
                    due.push((left.to_bits(), next));
                }
            }
        }
    }

    /// A path may not move the street that it joins, so it gives up as much of its own offset as it must to reach that.
    fn tie_paths_to_streets(&mut self, direction: Direction) {
        let mut due: Vec<usize> = (0..self.stations.len()).filter(|&station| self.stations[station].is_major).collect();
        while let Some(station) = due.pop() {
            for place in 0..self.stations[station].next.len() {
                let (next, _) = self.stations[station].next[place];
                let most =
                    self.stations[station].offsets[direction.index] + self.most_shrinking(next, station, direction).1;
                if !self.stations[next].is_major && self.stations[next].offsets[direction.index] > most {
                    self.stations[next].offsets[direction.index] = most;
                    due.push(next);
                }
            }
        }
    }

    /// None for a way that simply lies on the land.
    fn levels(&self, number: usize) -> Vec<Level> {
        let way = &self.ways[number];
        let route = &self.routes[number];
        let lift = |station: usize| {
            Some(self.stations[station].height() - self.stations[station].ground).filter(|lift| lift.abs() > NEGLIGIBLE)
        };
        if way.layer == 0 && route.iter().all(|&station| lift(station).is_none()) {
            return Vec::new();
        }
        let stride = Polyline(&way.points).length() / (route.len() - 1) as f64;
        let level = |(place, &station): (usize, &usize)| {
            let lift = lift(station).unwrap_or(0.0);
            Level { along: stride * place as f64, height: self.stations[station].ground + lift, lift }
        };
        route.iter().enumerate().map(level).collect()
    }
}

/// Where two ways cross, apart from at a node that they share.
fn crossings(a: &Way, b: &Way) -> Vec<DVec2> {
    let ends = [a.points[0], a.points[a.points.len() - 1]];
    let is_shared = |point: &DVec2| {
        (0..2).any(|end| b.ends.iter().any(|it| it.node == a.ends[end].node) && ends[end].distance(*point) < 1.0)
    };
    let pairs =
        Polyline(&a.points).segments().flat_map(|own| Polyline(&b.points).segments().map(move |other| (own, other)));
    pairs.filter_map(|(own, other)| Some(own.at(own.crossing(other)?))).filter(|point| !is_shared(point)).collect()
}
