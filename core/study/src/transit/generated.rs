//! The lines of a generated city. Each follows its main roads as straight as it can, from one edge of the city to another.

use std::sync::Arc;

use borough_space::work::Budget;
use borough_space::{Polyline, Purpose};
use borough_town::city::City;
use borough_town::feed::Stop;
use borough_town::graph::StreetGraph;
use borough_town::ground::bus_stops;
use borough_town::layout::{Layout, Street};
use borough_town::planning::Town;
use glam::DVec2;

use crate::roads::Link;

/// The cosine of the sharpest bend that a line follows.
const SHARPEST: f64 = 0.5;
/// Metres that a stop keeps from a junction of main roads.
const CLEAR_OF_A_JUNCTION: f64 = 35.0;

/// The stops of each line, with the metres along it of each. The lines that pass nearest to the centre come first.
pub(super) async fn lines_of(town: &mut Town, city: City, budget: &Budget) -> Vec<Vec<(Stop, f64)>> {
    let centre = city.centre;
    let streets: Vec<Arc<Street>> = town.main_roads(city, budget).await;
    let p = town.scenario().parameters();
    let layout = Layout { streets: streets.clone(), ..Layout::default() };
    let shelters = bus_stops(&layout, town.generator().rng(Purpose::Fittings));
    let shelters: Vec<DVec2> = shelters.iter().filter(|_| p.has_fittings).map(|place| place.at).collect();
    let graph = StreetGraph::new(streets, budget).await;
    let mut lines = Vec::new();
    let away = |&edge: &usize| graph.line(&graph.edges[edge]).line().nearest(centre).1.distance(centre);
    let mut edges: Vec<usize> = (0..graph.edges.len()).collect();
    edges.sort_by_cached_key(|edge| away(edge) as u32);
    let mut is_taken = vec![false; edges.len()];
    for first in edges {
        if std::mem::replace(&mut is_taken[first], true) {
            continue;
        }
        let [ahead, behind] = Link::both_ways(first).map(|link| straight_on(&graph, link, &mut is_taken));
        let links: Vec<Link> = behind[1..].iter().rev().map(|link| link.reversed()).chain(ahead).collect();
        let stops = stops_along(&graph, &links, &shelters, p.stop_spacing);
        budget.spend(200 * links.len() * (shelters.len() + 10)).await;
        if stops.len() > 2 {
            lines.push(stops);
        }
    }
    lines
}

fn straight_on(graph: &StreetGraph, first: Link, is_taken: &mut [bool]) -> Vec<Link> {
    let mut links = vec![first];
    loop {
        let last = links[links.len() - 1];
        let straightness = |next: &Link| last.heading(graph, 1).dot(next.heading(graph, 0));
        let onward =
            Link::leaving(graph, last.ends(graph)[1]).filter(|it| !is_taken[it.edge()] && straightness(it) > SHARPEST);
        let Some(next) = onward.max_by(|a, b| straightness(a).total_cmp(&straightness(b))) else { return links };
        is_taken[next.edge()] = true;
        links.push(next);
    }
}

/// About every `spacing` metres, and at a shelter where one stands near.
fn stops_along(graph: &StreetGraph, links: &[Link], shelters: &[DVec2], spacing: f64) -> Vec<(Stop, f64)> {
    let nodes = links.iter().map(|link| link.ends(graph)[0]).chain(links.last().map(|link| link.ends(graph)[1]));
    let points: Vec<DVec2> = nodes.map(|node| graph.nodes[node].at).collect();
    let line = Polyline(&points);
    let length = Polyline(&points).length() - 2.0 * CLEAR_OF_A_JUNCTION;
    let starts: Vec<f64> = line.measured().map(|(start, _)| start).chain([line.length()]).collect();
    let beside = shelters.iter().map(|&at| (at, line.nearest(at))).filter(|(at, (_, foot))| at.distance(*foot) < 15.0);
    let sheltered: Vec<f64> = beside.map(|(_, (along, _))| along).collect();
    let gaps = (length / spacing).round().max(1.0);
    let stop = |number: u32| {
        let even = CLEAR_OF_A_JUNCTION + length * f64::from(number) / gaps;
        let place = (starts.partition_point(|&start| start <= even).max(1) - 1).min(links.len() - 1);
        let room = CLEAR_OF_A_JUNCTION.min((starts[place + 1] - starts[place]) / 2.1);
        let near = sheltered.iter().copied().filter(|along| (along - even).abs() < spacing / 4.0);
        let along = near.min_by(|a, b| (a - even).abs().total_cmp(&(b - even).abs()));
        let along = along.unwrap_or(even.max(starts[place] + room).min(starts[place + 1] - room));
        let name = links[place].street(graph).label.name.as_deref().unwrap_or_default().to_owned();
        (Stop { name, at: line.at(along).0 }, along)
    };
    (0..=gaps as u32).map(stop).collect()
}
