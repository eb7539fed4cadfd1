//! Paths from a district's streets to where people want to go: stops, shops and the water.

use borough_space::{Bounds, Region, Segment};
use glam::DVec2;
use petgraph::algo::dijkstra;
use petgraph::graphmap::UnGraphMap;

use super::ProjectBuilder;
use super::obstacles::Obstacles;
use super::planar_graph::{Edge, PlanarGraph};
use super::street_spec::StreetSpec;
use crate::city::names::Kind;
use crate::layout::{StreetClass, Use};
use crate::scenario::Parameters;

/// In metres: how far from a site a place draws people, and how near to it a way must pass to be joined.
const DRAWS: f64 = 150.0;
const BESIDE: f64 = 20.0;
/// A path is between so many metres long, and saves at least so many.
const LENGTH: std::ops::Range<f64> = 12.0..90.0;
const SAVES: f64 = 90.0;
/// Metres between the paths to the water, and from its edge to their ends.
const ALONG_THE_WATER: f64 = 110.0;
const BANK: f64 = 7.0;

impl ProjectBuilder<'_> {
    /// The stops and the shops.
    pub(super) fn attractions_near(&self, bounds: Bounds) -> Vec<DVec2> {
        let places = self.layout.places.iter().filter(|it| it.is_stop() || it.purpose == Use::Shop).map(|it| it.at);
        let shops =
            self.layout.lots.iter().filter(|lot| matches!(lot.purpose, Use::Shop | Use::Mixed)).map(|lot| lot.gate());
        places.chain(shops).filter(|&at| bounds.contains(at)).collect()
    }

    pub(super) async fn add_desire_lines(
        &self,
        graph: &mut PlanarGraph,
        site: &Region,
        obstacles: &Obstacles,
        p: &Parameters,
    ) {
        let is_beside = |graph: &PlanarGraph, edge: &Edge| {
            graph.street_of(edge).is_some_and(|way| way.is_walkable())
                && site.depth(edge.segment.at(0.5)) > -BESIDE - edge.segment.length() / 2.0
        };
        let mut places = self.attractions_near(site.bounds().grown(DRAWS));
        places.sort_by(|a, b| site.depth(*b).total_cmp(&site.depth(*a)));
        let mut tried: Vec<DVec2> = Vec::new();
        for place in places.into_iter().take(24) {
            let Some((_, exit)) = graph.nearest_joinable(place, |edge| is_beside(graph, edge)) else { continue };
            if site.depth(exit) > -BESIDE && tried.iter().all(|other| other.distance(exit) > 2.0 * BESIDE) {
                tried.push(exit);
                let start = start_toward(graph, exit, obstacles)
                    .filter(|&start| walk_between(graph, start, exit) > start.distance(exit) + SAVES);
                self.add_path(graph, start, exit, p).await;
            }
            self.budget.spend(100_000).await;
        }
        for bank in self.banks_of(site) {
            let is_reached = graph.edges().any(|(_, edge)| edge.segment.distance_to(bank) < LENGTH.start);
            if !is_reached && tried.iter().all(|other| other.distance(bank) > ALONG_THE_WATER) {
                let start = start_toward(graph, bank, obstacles);
                tried.extend(start.map(|_| bank));
                self.add_path(graph, start, bank, p).await;
            }
            self.budget.spend(20_000).await;
        }
    }

    async fn add_path(&self, graph: &mut PlanarGraph, start: Option<DVec2>, end: DVec2, p: &Parameters) {
        if let Some(start) = start {
            let line = StreetSpec::new(p, StreetClass::Path, Some(4.0), self.name_for(Kind::Walk, &[start, end]));
            graph.add(&[start, end], line, self.budget).await;
        }
    }

    /// Points of a site that lie just back from a map's water.
    fn banks_of(&self, site: &Region) -> Vec<DVec2> {
        let shores = self
            .waters
            .iter()
            .flat_map(|(water, _)| water.sides())
            .filter(|side| side.bounds().touches(site.bounds().grown(BANK)));
        let along = |side: Segment| {
            let count = (side.length() / BESIDE).ceil();
            (0..count as u32).map(move |step| side.at((f64::from(step) + 0.5) / count) - side.direction().perp() * BANK)
        };
        shores.flat_map(along).filter(|&point| site.contains(point) && !self.is_water(point)).collect()
    }
}

/// The nearest point of a new street, if a path from there has room and meets that street squarely.
fn start_toward(graph: &PlanarGraph, end: DVec2, obstacles: &Obstacles) -> Option<DVec2> {
    let (edge, start) = graph.nearest_joinable(end, |edge| graph.street_of(edge).is_none())?;
    let path = Segment::new(start, end);
    let is_square = path.direction().dot(edge.segment.direction()).abs() < 0.5
        || edge.ends.iter().any(|&it| graph.nodes[it].edges.len() == 1 && graph.nodes[it].at.distance(start) < 0.1);
    (LENGTH.contains(&path.length()) && is_square && obstacles.is_clear(path, 2.0)).then_some(start)
}

/// The metres along the graph between two points of it.
fn walk_between(graph: &PlanarGraph, from: DVec2, to: DVec2) -> f64 {
    let mut ways: UnGraphMap<usize, f64> =
        graph.edges().map(|(_, edge)| (edge.ends[0], edge.ends[1], edge.segment.length())).collect();
    let ends = [graph.nodes.len(), graph.nodes.len() + 1];
    for (point, own) in [from, to].into_iter().zip(ends) {
        for node in graph.nearest_joinable(point, |_| true).into_iter().flat_map(|(edge, _)| edge.ends) {
            ways.add_edge(own, node, graph.nodes[node].at.distance(point));
        }
    }
    dijkstra(&ways, ends[0], Some(ends[1]), |(.., metres)| *metres).get(&ends[1]).copied().unwrap_or(f64::INFINITY)
}
