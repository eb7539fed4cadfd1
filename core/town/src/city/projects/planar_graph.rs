//! A patch to the street graph while it is drawn: the old streets, piece by straight piece, and new lines, which get a
//! node wherever they cross anything.

use std::sync::Arc;

use borough_space::work::Budget;
use borough_space::{Bounds, Polyline, Segment};
use glam::DVec2;
use rustc_hash::FxHashMap;

use super::builder::is_joinable;
use super::street_spec::StreetSpec;
use crate::graph::{Chain, StreetGraph};
use crate::layout::{Street, millimetres};

/// A crossing within this many metres of a node is at that node.
const ONE_JUNCTION: f64 = 2.5;
/// A point within this many metres of a line is on it.
const ON: f64 = 0.05;

pub(super) struct GraphNode {
    pub(super) at: DVec2,
    pub(super) edges: Vec<usize>,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Owner {
    /// An index into [`PlanarGraph::old`].
    Old(usize),
    /// An index into [`PlanarGraph::lines`].
    New(usize),
}

#[derive(Clone, Copy)]
pub(super) struct Edge {
    pub(super) ends: [usize; 2],
    pub(super) segment: Segment,
    pub(super) owner: Owner,
    is_joinable: bool,
}

/// New edges from one junction or end to the next.
pub(super) struct NewStreet {
    pub(super) ends: [usize; 2],
    pub(super) points: Vec<DVec2>,
    /// That of its first edge.
    pub(super) line: usize,
    edges: Vec<usize>,
}

#[derive(Default)]
pub(super) struct PlanarGraph {
    pub(super) old: Vec<Arc<Street>>,
    pub(super) lines: Vec<StreetSpec>,
    pub(super) nodes: Vec<GraphNode>,
    /// `None` once it is removed.
    edges: Vec<Option<Edge>>,
    by_position: FxHashMap<[i64; 2], usize>,
}

impl PlanarGraph {
    pub(super) async fn of(old: Vec<Arc<Street>>, budget: &Budget) -> Self {
        let town = StreetGraph::new(old.clone(), budget).await;
        let mut graph = Self { old: old.clone(), ..Self::default() };
        for (index, street) in old.iter().enumerate() {
            for piece in street.line().segments() {
                let ends = [piece.from, piece.to].map(|point| graph.node_at(point));
                graph.link(ends, Owner::Old(index));
            }
            budget.spend(200 * street.points.len()).await;
        }
        for (index, street) in old.iter().enumerate() {
            for meeting in &street.meetings {
                let point = street.end_points()[meeting.end];
                let met = town.met(meeting).map(|anchor| anchor.street);
                if let Some((edge, foot)) = graph.nearest(point, |edge| met.map(Owner::Old) == Some(edge.owner)) {
                    // A path may end at the side of the street that it meets.
                    let ends = [
                        graph.node_at(point),
                        graph.node_on(edge, if foot.distance(point) < ON { point } else { foot }, ON),
                    ];
                    graph.link(ends, Owner::Old(index));
                }
                budget.spend(5 * graph.edges.len()).await;
            }
        }
        graph
    }

    pub(super) fn edges(&self) -> impl Iterator<Item = (usize, &Edge)> {
        self.edges.iter().enumerate().filter_map(|(index, edge)| Some((index, edge.as_ref()?)))
    }

    pub(super) fn edges_at(&self, node: usize) -> impl Iterator<Item = &Edge> {
        self.nodes[node].edges.iter().filter_map(|&index| self.edges[index].as_ref())
    }

    pub(super) fn street_of(&self, edge: &Edge) -> Option<&Street> {
        if let Owner::Old(index) = edge.owner { Some(&self.old[index]) } else { None }
    }

    pub(super) fn is_for_vehicles(&self, edge: &Edge) -> bool {
        match edge.owner {
            Owner::Old(index) => self.old[index].class.is_for_vehicles(),
            Owner::New(index) => self.lines[index].class.is_for_vehicles(),
        }
    }

    /// How many streets for vehicles leave a node.
    pub(super) fn degree(&self, node: usize) -> usize {
        self.edges_at(node).filter(|edge| self.is_for_vehicles(edge)).count()
    }

    /// The nearest edge that passes `test`, and its nearest point.
    pub(super) fn nearest(&self, point: DVec2, test: impl Fn(&Edge) -> bool) -> Option<(usize, DVec2)> {
        let feet =
            self.edges().filter(|(_, edge)| test(edge)).map(|(index, edge)| (index, edge.segment.nearest(point)));
        feet.min_by(|a, b| a.1.distance_squared(point).total_cmp(&b.1.distance_squared(point)))
    }

    /// The same among those that a new street may meet.
    pub(super) fn nearest_joinable(&self, point: DVec2, test: impl Fn(&Edge) -> bool) -> Option<(&Edge, DVec2)> {
        let (index, foot) = self.nearest(point, |edge| edge.is_joinable && test(edge))?;
        Some((self.edges[index].as_ref()?, foot))
    }

    /// The edges that a line crosses and may meet, in order, each with the point.
    pub(super) fn crossings(&self, line: Segment) -> Vec<(usize, Edge, DVec2)> {
        let near =
            self.edges().filter(|(_, edge)| edge.is_joinable && edge.segment.bounds().touches(line.bounds().grown(ON)));
        let mut found: Vec<(f64, usize, Edge)> =
            near.filter_map(|(index, edge)| Some((line.crossing(edge.segment)?, index, *edge))).collect();
        found.sort_by(|a, b| a.0.total_cmp(&b.0));
        found.into_iter().map(|(share, index, edge)| (index, edge, line.at(share))).collect()
    }

    /// The nearest junction or end of streets for vehicles within `reach` metres.
    pub(super) fn junction_near(&self, point: DVec2, reach: f64) -> Option<DVec2> {
        let around = Bounds::around(point, reach);
        let is_one = |&node: &usize| {
            around.contains(self.nodes[node].at)
                && ![0, 2].contains(&self.degree(node))
                && self.edges_at(node).any(|edge| edge.is_joinable)
        };
        let near = (0..self.nodes.len()).filter(is_one).map(|node| self.nodes[node].at);
        near.filter(|at| at.distance(point) <= reach).min_by(|a, b| a.distance(point).total_cmp(&b.distance(point)))
    }

    /// Draws a new street, which joins all that it crosses or ends on.
    pub(super) async fn add(&mut self, points: &[DVec2], line: StreetSpec, budget: &Budget) {
        self.add_bent(points, line, ONE_JUNCTION, budget).await;
    }

    /// The same without bending it toward any junction. It also joins the ends that lie on it.
    pub(super) async fn add_exactly(&mut self, points: &[DVec2], line: StreetSpec, budget: &Budget) {
        let mut stops = vec![points[0]];
        for piece in Polyline(points).segments() {
            let is_on_it = |at: &DVec2| {
                piece.distance_to(*at) < ON && at.distance(piece.from).min(at.distance(piece.to)) > 10.0 * ON
            };
            let ends = self.nodes.iter().filter(|node| node.edges.len() == 1 && is_on_it(&node.at));
            let mut ends: Vec<DVec2> = ends
                .filter(|node| self.edges[node.edges[0]].is_some_and(|it| it.is_joinable))
                .map(|node| node.at)
                .collect();
            ends.sort_by(|a, b| piece.share_at(*a).total_cmp(&piece.share_at(*b)));
            stops.extend(ends.into_iter().chain([piece.to]));
        }
        self.add_bent(&stops, line, 10.0 * ON, budget).await;
    }

    /// A crossing within `reach` metres of a node is at that node.
    async fn add_bent(&mut self, points: &[DVec2], line: StreetSpec, reach: f64, budget: &Budget) {
        let owner = Owner::New(self.lines.len());
        self.lines.push(line);
        let mut stops = Vec::new();
        for &point in points {
            let on = self.nearest(point, |edge| edge.is_joinable && edge.segment.bounds().grown(ON).contains(point));
            stops.push(match on.filter(|(_, foot)| foot.distance(point) < ON) {
                Some((edge, _)) => self.node_on(edge, point, 10.0 * ON),
                None => self.node_at(point),
            });
            budget.spend(4 * self.edges.len()).await;
        }
        for &[mut last, end] in stops.array_windows() {
            let start = last;
            let whole = Segment::new(self.nodes[last].at, self.nodes[end].at);
            for (index, edge, point) in self.crossings(whole) {
                if !edge.ends.contains(&start) && !edge.ends.contains(&end) {
                    let node = self.node_on(index, point, reach);
                    self.link([std::mem::replace(&mut last, node), node], owner);
                }
            }
            self.link([last, end], owner);
            budget.spend(4 * self.edges.len()).await;
        }
    }

    pub(super) fn chains(&self) -> Vec<NewStreet> {
        let line_of = |edge: &Edge| if let Owner::New(line) = edge.owner { Some(line) } else { None };
        let is_a_bend = |node: usize| match self.edges_at(node).map(line_of).collect::<Vec<_>>()[..] {
            [Some(a), Some(b)] => self.lines[a].section == self.lines[b].section,
            _ => false,
        };
        let mut is_taken = vec![false; self.edges.len()];
        let mut chains = Vec::new();
        let starts = self.edges().filter_map(|(index, edge)| Some((index, edge, line_of(edge)?)));
        let starts: Vec<_> = starts.flat_map(|(index, edge, line)| edge.ends.map(|end| (index, end, line))).collect();
        // A ring without a junction may start anywhere.
        let (proper, in_rings): (Vec<_>, Vec<_>) = starts.into_iter().partition(|&(_, end, _)| !is_a_bend(end));
        for (first, start, line) in proper.into_iter().chain(in_rings) {
            let ends_of = |edge: usize| self.edges[edge].map_or([start; 2], |edge| edge.ends);
            let onward = |node: usize| self.nodes[node].edges.iter().copied().filter(move |_| is_a_bend(node));
            chains.extend(Chain::follow(start, first, &mut is_taken, ends_of, onward).map(|chain| {
                let points = chain.nodes.iter().map(|&node| self.nodes[node].at).collect();
                NewStreet { ends: chain.ends(), points, line, edges: chain.edges }
            }));
        }
        chains
    }

    pub(super) fn remove(&mut self, chain: &NewStreet) {
        for &edge in &chain.edges {
            self.unlink(edge);
        }
    }

    /// Makes another kind of street of it.
    pub(super) fn rebuild_as(&mut self, chain: &NewStreet, line: StreetSpec) {
        let owner = Owner::New(self.lines.len());
        self.lines.push(line);
        for &edge in &chain.edges {
            if let Some(edge) = &mut self.edges[edge] {
                edge.owner = owner;
            }
        }
    }

    /// Removes the new dead ends that are shorter than `shortest` metres.
    pub(super) async fn prune(&mut self, shortest: f64, budget: &Budget) {
        loop {
            let mut stubs = self.chains();
            stubs.retain(|chain| {
                chain.ends.iter().any(|&end| self.nodes[end].edges.len() == 1)
                    && Polyline(&chain.points).length() < shortest
            });
            budget.spend(300 * self.edges.len()).await;
            if stubs.is_empty() {
                return;
            }
            for stub in &stubs {
                self.remove(stub);
            }
        }
    }

    fn node_at(&mut self, at: DVec2) -> usize {
        *self.by_position.entry(millimetres(at)).or_insert_with(|| {
            self.nodes.push(GraphNode { at, edges: Vec::new() });
            self.nodes.len() - 1
        })
    }

    /// An end of an edge that is within `reach` metres of `point`, or else a new node that splits it there.
    fn node_on(&mut self, index: usize, point: DVec2, reach: f64) -> usize {
        let away = |node: &usize| self.nodes[*node].at.distance(point);
        let ends = self.edges[index].into_iter().flat_map(|edge| edge.ends);
        if let Some(end) = ends.filter(|end| away(end) < reach).min_by(|a, b| away(a).total_cmp(&away(b))) {
            return end;
        }
        let node = self.node_at(point);
        if let Some(Edge { ends: [from, to], owner, .. }) = self.unlink(index) {
            self.link([from, node], owner);
            self.link([node, to], owner);
        }
        node
    }

    /// Nodes that are joined already stay as they are.
    fn link(&mut self, ends: [usize; 2], owner: Owner) {
        if ends[0] == ends[1] || self.edges_at(ends[0]).any(|edge| edge.ends.contains(&ends[1])) {
            return;
        }
        for &end in &ends {
            self.nodes[end].edges.push(self.edges.len());
        }
        let is_joinable = if let Owner::Old(index) = owner { is_joinable(&self.old[index]) } else { true };
        let segment = Segment::new(self.nodes[ends[0]].at, self.nodes[ends[1]].at);
        self.edges.push(Some(Edge { ends, segment, owner, is_joinable }));
    }

    fn unlink(&mut self, index: usize) -> Option<Edge> {
        let edge = self.edges[index].take()?;
        for &end in &edge.ends {
            self.nodes[end].edges.retain(|&other| other != index);
        }
        Some(edge)
    }
}
