//! The one street graph: which ways are joined, and where.
//!
//! Two ways are joined where their ends have one node, or where one's end says that it meets the other. Ways that merely
//! cross are not joined. An edge has the geometry, heights, layer, lanes, speed and access of its [`Street`].

mod chain;
mod lines;
#[cfg(test)]
mod tests;

use std::ops::Range;
use std::sync::Arc;

use borough_space::work::Budget;
use borough_space::{Purpose, Rng};
pub use chain::Chain;
use glam::DVec2;
use rustc_hash::FxHashMap;

use crate::layout::{End, Layout, Meeting, OsmId, Street, millimetres};

/// Streets, cut into edges at their junctions.
#[derive(Default)]
pub struct StreetGraph {
    /// In the order in which they were given.
    pub streets: Vec<Arc<Street>>,
    pub nodes: Vec<Node>,
    /// By the ids of their streets, and then in order along each.
    pub edges: Vec<Edge>,
    /// The places of the streets, in the order of their ids. The pieces of a street that a drawing has cut share one.
    by_id: Vec<usize>,
    /// For each street, the places of its edges.
    spans: Vec<Range<usize>>,
}

/// A junction, or the end of a street.
pub struct Node {
    /// The same in every area that holds it; for a node of OpenStreetMap, in every extract.
    pub id: u64,
    pub osm: Option<OsmId>,
    pub at: DVec2,
    /// Whether a street goes on where the data ends, so that this is no dead end.
    pub is_cut: bool,
    /// The places of its edges. A loop is there twice.
    pub edges: Vec<usize>,
}

/// A street from one node to the next.
pub struct Edge {
    /// The place of its street.
    pub street: usize,
    /// The places of its nodes, in the direction of that street.
    pub ends: [usize; 2],
    /// In metres along that street.
    pub along: Range<f64>,
}

/// A point of a street, such as the one that a door or a stop hangs on.
#[derive(Clone, Copy)]
pub struct Anchor {
    /// The place of the street in its graph.
    pub street: usize,
    pub along: f64,
}

/// A node on a street, before the nodes are numbered.
#[derive(Clone, Copy)]
struct NodeOnAStreet {
    along: f64,
    at: DVec2,
    end: End,
}

impl Layout {
    /// The graph of those of its streets that pass `is_wanted`. A street is cut only where another of those joins it.
    pub async fn graph(&self, is_wanted: fn(&Street) -> bool, budget: &Budget) -> StreetGraph {
        StreetGraph::new(self.streets.iter().filter(|street| is_wanted(street)).cloned().collect(), budget).await
    }
}

impl StreetGraph {
    pub async fn new(streets: Vec<Arc<Street>>, budget: &Budget) -> Self {
        let mut by_id: Vec<usize> = (0..streets.len()).collect();
        by_id.sort_by_cached_key(|&street| streets[street].id);
        let mut graph = Self { spans: vec![0..0; streets.len()], streets, by_id, ..Self::default() };
        let (stops, aliases) = graph.stops(budget).await;
        let mut places = FxHashMap::default();
        for street in graph.by_id.clone() {
            let first = graph.edges.len();
            for [from, to] in stops[street].array_windows() {
                let ends = [from, to].map(|stop| {
                    let node = *places.entry(aliases.resolve(stop.end.node)).or_insert(graph.nodes.len());
                    if node == graph.nodes.len() {
                        let End { node: id, is_cut, osm, .. } = stop.end;
                        graph.nodes.push(Node {
                            id,
                            osm: osm.map(OsmId::Node),
                            at: stop.at,
                            is_cut,
                            edges: Vec::new(),
                        });
                    }
                    graph.nodes[node].edges.push(graph.edges.len());
                    node
                });
                graph.edges.push(Edge { street, ends, along: from.along..to.along });
            }
            graph.spans[street] = first..graph.edges.len();
            budget.spend(150 * stops[street].len()).await;
        }
        budget.free(stops, 20).await;
        graph
    }

    /// For each street, its ends and the junctions between them, in order.
    async fn stops(&self, budget: &Budget) -> (Vec<Vec<NodeOnAStreet>>, Aliases) {
        let end_of = |street: &Street, end: usize, along: f64| NodeOnAStreet {
            along,
            at: street.end_points()[end],
            end: street.ends[end],
        };
        let mut stops = vec![Vec::new(); self.streets.len()];
        for street in &self.streets {
            for meeting in &street.meetings {
                if let Some(anchor) = self.met(meeting) {
                    stops[anchor.street].push(end_of(street, meeting.end, anchor.along));
                }
            }
            budget.spend(10 + 150 * street.meetings.len()).await;
        }
        let mut aliases = Aliases::default();
        for (street, stops) in self.streets.iter().zip(&mut stops) {
            let ends = [end_of(street, 0, 0.0), end_of(street, 1, street.length())];
            stops.retain(|stop| !ends.iter().any(|end| aliases.merge(stop, end)));
            stops.sort_by(|a, b| a.along.total_cmp(&b.along));
            stops.dedup_by(|later, earlier| aliases.merge(later, earlier));
            stops.insert(0, ends[0]);
            stops.push(ends[1]);
            budget.spend(100 * stops.len()).await;
        }
        (stops, aliases)
    }

    /// Where a meeting lies, if that part of its street is here.
    pub fn met(&self, meeting: &Meeting) -> Option<Anchor> {
        self.pieces_of(meeting.street).find_map(|street| {
            let along = self.streets[street].place_of(meeting)?;
            Some(Anchor { street, along: along.clamp(0.0, self.streets[street].length()) })
        })
    }

    /// The nearest point to `point` of the street with this id.
    pub fn anchor(&self, id: u64, point: DVec2) -> Option<Anchor> {
        let away = |street: &usize| self.streets[*street].distance_to(point);
        let street = self.pieces_of(id).min_by(|a, b| away(a).total_cmp(&away(b)))?;
        Some(Anchor { street, along: self.streets[street].line().nearest(point).0 })
    }

    /// The places of the streets, in the order of their ids.
    pub fn in_order(&self) -> &[usize] {
        &self.by_id
    }

    /// The places of a street's edges. It has at least one.
    pub fn edges_of(&self, street: usize) -> Range<usize> {
        self.spans[street].clone()
    }

    /// The nodes at a street's first point and at its last.
    pub fn ends_of(&self, street: usize) -> [usize; 2] {
        let edges = self.edges_of(street);
        [self.edges[edges.start].ends[0], self.edges[edges.end - 1].ends[1]]
    }

    pub fn street_of(&self, edge: &Edge) -> &Street {
        &self.streets[edge.street]
    }

    /// The same in every area that holds all of the edge; for a way of OpenStreetMap, in every extract that does.
    pub fn id_of(&self, edge: &Edge) -> u64 {
        let street = self.street_of(edge);
        let way = if let Some(OsmId::Way(way)) = street.label.osm { way as u64 } else { street.id };
        edge.ends.iter().fold(Rng::new(way, Purpose::Ids), |hash, &end| hash.with(self.nodes[end].id)).bits() >> 12
    }

    /// Drops it in slices.
    pub async fn free(self, budget: &Budget) {
        budget.free(self.nodes, 20).await;
        budget.free(self.streets, 100).await;
    }

    fn pieces_of(&self, id: u64) -> impl Iterator<Item = usize> {
        let first = self.by_id.partition_point(|&street| self.streets[street].id < id);
        self.by_id[first..].iter().copied().take_while(move |&street| self.streets[street].id == id)
    }
}

/// Nodes that lie at one point of one street are one, whatever their ids. This leads from each such id to another.
#[derive(Default)]
struct Aliases(FxHashMap<u64, u64>);

impl Aliases {
    /// Makes two stops one node if they lie at one point, and says whether they do.
    fn merge(&mut self, stop: &NodeOnAStreet, kept: &NodeOnAStreet) -> bool {
        let is_one = millimetres(stop.at) == millimetres(kept.at);
        let [from, to] = [stop, kept].map(|stop| self.resolve(stop.end.node));
        if is_one && from != to {
            self.0.insert(from, to);
        }
        is_one
    }

    fn resolve(&self, id: u64) -> u64 {
        self.0.get(&id).map_or(id, |&other| self.resolve(other))
    }
}
