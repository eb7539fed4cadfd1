//! The ways that can be walked, as a graph whose edges are minutes.

use std::collections::BTreeMap;
use std::sync::Arc;

use glam::DVec2;
use petgraph::graph::{DiGraph, NodeIndex};
use rustc_hash::FxHashMap;

use super::Plot;
use super::network::{Spot, spot};
use super::plots::floor_area;
use crate::city::{Generator, Lot, Neighbourhood, Street, StreetClass};
use crate::pace::Pace;
use crate::plan::DEEPEST_BOARDWALK;
use crate::scenario::Use;

/// The most metres between two nodes of a way, over which its slope is taken to be even.
const STRIDE: f64 = 20.0;
/// A park can be entered at a corner that is this near a street's edge, in metres.
const PARK_EDGE: f64 = 3.0;

/// How many times as long as on the level a slope takes, by Tobler's hiking function: the mean of there and back.
pub(super) fn slowing(slope: f64) -> f64 {
    let one_way = |slope: f64| libm::exp(3.5 * ((slope + 0.05).abs() - 0.05));
    one_way(slope).midpoint(one_way(-slope))
}

/// Each way, the first cell that lists it, and the distances along it at which other nodes join it.
type Ways<'a> = BTreeMap<u64, (&'a Street, &'a Neighbourhood, Vec<(f64, NodeIndex)>)>;

#[derive(Default)]
pub(super) struct Walks {
    /// The first nodes stand for each of [`Plot::DESTINATIONS`]: they have no place, and lead to all of their kind.
    graph: DiGraph<DVec2, f64>,
    ends: FxHashMap<Spot, NodeIndex>,
    /// By the id of their lot.
    doors: FxHashMap<u64, NodeIndex>,
    /// In metres a minute.
    speed: f64,
}

impl Walks {
    pub(super) async fn through(generator: &Generator, cells: &[Arc<Neighbourhood>], pace: &Pace) -> Self {
        let mut walks = Self { speed: generator.parameters().walking_pace, ..Self::default() };
        for _ in Plot::DESTINATIONS {
            walks.graph.add_node(DVec2::INFINITY);
        }
        let mut ways = Ways::new();
        for cell in cells {
            for way in cell.ways() {
                ways.entry(way.id).or_insert((way, cell, Vec::new()));
            }
            walks.join_ends(cell, &mut ways);
            cell.lots.iter().for_each(|lot| walks.add_lot(lot, cell, &mut ways));
            pace.spend(1000 + 400 * cell.lots.len()).await;
        }
        for (way, cell, stops) in ways.into_values() {
            pace.spend(500 + 150 * stops.len() + 15 * way.length() as usize).await;
            walks.add_way(generator, way, cell, stops);
        }
        walks
    }

    /// Minutes from one of [`Plot::DESTINATIONS`] to each plot.
    pub(super) fn minutes_from_the_nearest(&self, destination: usize, plots: &[Plot]) -> Vec<f64> {
        self.minutes(NodeIndex::new(destination), 0.0, plots)
    }

    /// The same from any point, which goes straight to the nearest node first.
    pub(super) fn minutes_from(&self, point: DVec2, plots: &[Plot]) -> Vec<f64> {
        let away = |node: &NodeIndex| self.graph[*node].distance(point);
        let nearest = self.graph.node_indices().min_by(|a, b| away(a).total_cmp(&away(b))).unwrap_or_default();
        self.minutes(nearest, away(&nearest) / self.speed, plots)
    }

    pub(super) fn len(&self) -> usize {
        self.graph.node_count()
    }

    fn minutes(&self, start: NodeIndex, before: f64, plots: &[Plot]) -> Vec<f64> {
        let reached = petgraph::algo::dijkstra(&self.graph, start, None, |edge| *edge.weight());
        let to_door = |plot: &Plot| Some(before + reached.get(self.doors.get(&plot.lot().id)?)?);
        plots.iter().map(|plot| to_door(plot).unwrap_or(f64::INFINITY)).collect()
    }

    /// A cell's streets and paths may end in the middle of another way.
    fn join_ends(&mut self, cell: &Neighbourhood, ways: &mut Ways<'_>) {
        for street in &cell.streets {
            for end in [street.points[0], street.points[street.points.len() - 1]] {
                let (node, is_path) = (self.end_at(end), street.class == StreetClass::Path);
                let others =
                    cell.borders.iter().chain(cell.streets.iter().filter(|other| is_path && other.id != street.id));
                let reach = |way: &Street| if is_path { way.half_width() + 0.5 } else { 0.01 };
                join(node, end, others, reach, ways);
            }
        }
    }

    /// A building is reached at its door, and a park at its gate or a corner.
    fn add_lot(&mut self, lot: &Lot, cell: &Neighbourhood, ways: &mut Ways<'_>) {
        let gate = self.graph.add_node(lot.gate());
        if let Some((street, _, stops)) = ways.get_mut(&lot.street) {
            stops.push((street.line().nearest(lot.gate()).0, gate));
        }
        let door = if lot.building.is_some() { self.graph.add_node(lot.path.to) } else { gate };
        self.connect(gate, door, lot.path.length() / self.speed);
        self.doors.insert(lot.id, door);
        let serves = |kind: Use| lot.purpose == kind || floor_area(lot, kind) > 0.0;
        for destination in (0..4).filter(|&index| serves(Plot::DESTINATIONS[index])).map(NodeIndex::new) {
            self.graph.add_edge(destination, door, 0.0);
            for &corner in lot.outline().iter().filter(|_| lot.building.is_none()) {
                let entrance = self.graph.add_node(corner);
                self.graph.add_edge(destination, entrance, 0.0);
                join(entrance, corner, cell.ways(), |way| way.half_width() + PARK_EDGE, ways);
            }
        }
    }

    fn add_way(&mut self, generator: &Generator, way: &Street, cell: &Neighbourhood, mut stops: Vec<(f64, NodeIndex)>) {
        let (length, land) = (way.length(), &generator.land);
        stops.extend([(0.0, self.end_at(way.points[0])), (length, self.end_at(way.points[way.points.len() - 1]))]);
        let strides = (length / STRIDE).ceil();
        for along in (1..strides as u32).map(|stride| length * f64::from(stride) / strides) {
            stops.push((along, self.graph.add_node(way.line().at(along).0)));
        }
        stops.sort_by(|a, b| a.0.total_cmp(&b.0));
        // `None` where a trail has stopped at deep water.
        let height = |along: f64| match (way.line().at(along).0, way.class) {
            (point, StreetClass::Country) => Some(generator.country_road_height(point)),
            (point, StreetClass::Trail) => {
                let ground =
                    Some(land.height(point)).filter(|ground| land.sea_level() - ground < DEEPEST_BOARDWALK.into());
                ground.map(|ground| ground.max(land.sea_level()))
            }
            (point, _) => cell.street_height(point).map(|grade| grade + way.lift_at(along)),
        };
        let heights: Vec<Option<f64>> = stops.iter().map(|&(along, _)| height(along)).collect();
        for (pair, heights) in stops.windows(2).zip(heights.windows(2)) {
            if let [Some(from), Some(to)] = *heights {
                let run = pair[1].0 - pair[0].0;
                self.connect(pair[0].1, pair[1].1, run * slowing((to - from) / run.max(0.5)) / self.speed);
            }
        }
    }

    fn end_at(&mut self, point: DVec2) -> NodeIndex {
        *self.ends.entry(spot(point)).or_insert_with(|| self.graph.add_node(point))
    }

    fn connect(&mut self, a: NodeIndex, b: NodeIndex, minutes: f64) {
        self.graph.extend_with_edges([(a, b, minutes), (b, a, minutes)]);
    }
}

/// Makes `node` a stop of each of `others` whose centre line is within reach of `point`.
fn join<'a>(
    node: NodeIndex,
    point: DVec2,
    others: impl Iterator<Item = &'a Street>,
    reach: impl Fn(&Street) -> f64,
    ways: &mut Ways<'_>,
) {
    for way in others.filter(|way| way.bounds().grown(PARK_EDGE).contains(point)) {
        let (along, foot) = way.line().nearest(point);
        if let Some((.., stops)) = ways.get_mut(&way.id).filter(|_| foot.distance(point) <= reach(way)) {
            stops.push((along, node));
        }
    }
}
