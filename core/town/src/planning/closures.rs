//! Closed streets. A closure changes who may use a street, and no block.

use std::collections::BTreeSet;
use std::sync::Arc;

use borough_space::Bounds;
use borough_space::work::Budget;
use glam::DVec2;

use crate::graph::{Chain, StreetGraph};
use crate::layout::{Access, Layout, Street};
use crate::scenario::{Mark, Scenario, Subject};

/// A closure takes the nearest street within so many metres of that street's edge.
const PICK: f64 = 10.0;
/// Junctions are looked for within so many metres of it.
const REACH: f64 = 1000.0;

/// Each mark that closes a street, with the access that it leaves.
pub(super) fn of(scenario: &Scenario) -> impl Iterator<Item = (&Mark, Access)> {
    scenario
        .marks()
        .iter()
        .filter_map(|mark| if let Subject::Closure(left) = mark.subject { Some((&**mark, left)) } else { None })
}

/// The place of the street that a closure means: the nearest that any of its modes may use.
pub(super) fn street_at(layout: &Layout, point: DVec2, left: Access) -> Option<usize> {
    let near = layout.streets.iter().enumerate().filter(|(_, street)| {
        street.bounds().distance_to(point) < PICK && street.distance_to(point) < PICK && would_change(street, left)
    });
    let away = |street: &Street| street.line().nearest(point).1.distance(point);
    near.min_by(|a, b| away(a.1).total_cmp(&away(b.1))).map(|(place, _)| place)
}

fn would_change(street: &Street, left: Access) -> bool {
    street.access.within(left) != street.access
}

pub(super) async fn apply(scenario: &Scenario, layout: &mut Layout, budget: &Budget) {
    // Each is found among the streets as they are without any, so that their order changes nothing.
    let open = Layout {
        streets: if of(scenario).next().is_some() { layout.streets.clone() } else { Vec::new() },
        ..Layout::default()
    };
    for (mark, left) in of(scenario) {
        let point = mark.points[0];
        budget.spend(20 * open.streets.len()).await;
        let Some(meant) = street_at(&open, point, left).map(|place| open.streets[place].id) else { continue };
        // A footpath that joins makes no junction for cars.
        let around = Bounds::around(point, REACH);
        let counts = |street: &&Arc<Street>| would_change(street, left) && street.bounds().touches(around);
        let graph = StreetGraph::new(open.streets.iter().filter(counts).cloned().collect(), budget).await;
        for edge in between_junctions(&graph, meant, point).into_iter().map(|edge| &graph.edges[edge]) {
            let street = graph.street_of(edge);
            close(layout, street.id, [edge.along.start, edge.along.end].map(|along| street.offset + along), left);
            budget.spend(5 * layout.streets.len()).await;
        }
    }
}

/// The edges from the junction before a point of a street to the junction after it.
fn between_junctions(graph: &StreetGraph, street: u64, point: DVec2) -> BTreeSet<usize> {
    let holding = graph.anchor(street, point).and_then(|anchor| {
        graph.edges_of(anchor.street).find(|&edge| anchor.along <= graph.edges[edge].along.end + 0.001)
    });
    let Some(first) = holding else { return BTreeSet::new() };
    let onward =
        |node: usize| graph.nodes[node].edges.iter().copied().filter(move |_| graph.nodes[node].edges.len() == 2);
    let from = |node: usize| {
        Chain::follow(node, first, &mut vec![false; graph.edges.len()], |edge| graph.edges[edge].ends, onward)
    };
    graph.edges[first].ends.into_iter().filter_map(from).flat_map(|chain| chain.edges).collect()
}

/// Narrows the access between two distances along the whole of the street with this id.
fn close(layout: &mut Layout, id: u64, [from, to]: [f64; 2], left: Access) {
    /// No shorter piece is cut off, in metres.
    const SHORTEST: f64 = 0.02;
    let mut rests = Vec::new();
    for street in layout.streets.iter_mut().filter(|street| street.id == id) {
        let length = street.length();
        let start = if from - street.offset < SHORTEST { 0.0 } else { from - street.offset };
        let end = if to - street.offset > length - SHORTEST { length } else { to - street.offset };
        if end - start > SHORTEST || (start, end) == (0.0, length) {
            let open = [0.0..start, end..length].into_iter().filter(|stretch| !stretch.is_empty());
            rests.extend(open.map(|stretch| Arc::new(street.piece(stretch))));
            let closed = if (start, end) == (0.0, length) { Street::clone(street) } else { street.piece(start..end) };
            *street = Arc::new(Street { access: closed.access.within(left), ..closed });
        }
    }
    layout.streets.extend(rests);
}
