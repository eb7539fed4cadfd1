//! An edge of the street graph in one direction.

use borough_town::graph::{Edge, StreetGraph};
use borough_town::layout::{Access, Permission, Street};
use glam::DVec2;

use super::vehicle::Vehicle;

/// Twice the place of its edge, and one more if it runs against its street. End 0 is where it starts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Link(pub usize);

impl Link {
    pub fn all(graph: &StreetGraph) -> impl Iterator<Item = Self> + use<> {
        (0..2 * graph.edges.len()).map(Self)
    }

    /// Along an edge, and against it.
    pub fn both_ways(edge: usize) -> [Self; 2] {
        [Self(2 * edge), Self(2 * edge + 1)]
    }

    /// Those that start at a node, whether or not they may be driven.
    pub fn leaving(graph: &StreetGraph, node: usize) -> impl Iterator<Item = Self> {
        let edges = &graph.nodes[node].edges;
        // A loop is listed twice, once for each direction.
        let is_against =
            move |place: usize| graph.edges[edges[place]].ends[0] != node || edges[..place].contains(&edges[place]);
        (0..edges.len()).map(move |place| Self(2 * edges[place] + usize::from(is_against(place))))
    }

    pub fn edge(self) -> usize {
        self.0 / 2
    }

    pub fn is_against(self) -> bool {
        self.0 % 2 == 1
    }

    pub fn reversed(self) -> Self {
        Self(self.0 ^ 1)
    }

    pub fn street(self, graph: &StreetGraph) -> &Street {
        graph.street_of(self.own_edge(graph))
    }

    pub fn ends(self, graph: &StreetGraph) -> [usize; 2] {
        let [first, last] = self.own_edge(graph).ends;
        if self.is_against() { [last, first] } else { [first, last] }
    }

    pub fn length(self, graph: &StreetGraph) -> f64 {
        let along = &self.own_edge(graph).along;
        along.end - along.start
    }

    /// The metres along its street of the point that is so many metres along it.
    pub fn on_the_street(self, graph: &StreetGraph, metres: f64) -> f64 {
        let along = &self.own_edge(graph).along;
        if self.is_against() { along.end - metres } else { along.start + metres }
    }

    /// The point of its centre line so many metres along it, and its direction there.
    pub fn at(self, graph: &StreetGraph, metres: f64) -> (DVec2, DVec2) {
        let (point, direction) = self.street(graph).line().at(self.on_the_street(graph, metres));
        (point, if self.is_against() { -direction } else { direction })
    }

    /// Its direction just inside one end.
    pub fn heading(self, graph: &StreetGraph, end: usize) -> DVec2 {
        let length = self.length(graph);
        let inside = (self.length(graph) / 2.0).min(1.0);
        self.at(graph, if end == 0 { inside } else { length - inside }).1
    }

    /// Who may pass any barrier at one end.
    pub(super) fn access_at(self, graph: &StreetGraph, end: usize) -> Access {
        let edge = self.own_edge(graph);
        let own_end = end ^ usize::from(self.is_against());
        let edges = graph.edges_of(edge.street);
        let is_the_streets_end = self.edge() == [edges.start, edges.end - 1][own_end];
        if is_the_streets_end { graph.street_of(edge).ends[own_end].access } else { Access::ALL }
    }

    /// Whether it may be used only to reach what lies on it or behind it.
    pub fn is_private(self, graph: &StreetGraph, vehicle: Vehicle) -> bool {
        let is_gated = (0..2).any(|end| vehicle.permission_by(self.access_at(graph, end)) == Permission::Private);
        is_gated || vehicle.permission_on(self.street(graph)) == Permission::Private
    }

    fn own_edge(self, graph: &StreetGraph) -> &Edge {
        &graph.edges[self.edge()]
    }
}
