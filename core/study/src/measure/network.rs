//! The streets for vehicles, as the street figures count them. A node is a junction or a dead end, never a mere bend.

use borough_space::work::{Budget, finish};
use borough_space::{Bounds, Polyline};
use borough_town::graph::{Chain, Node};
use borough_town::land::Land;
use borough_town::layout::{Layout, OsmId, Street, StreetClass, millimetres, position_id};
use borough_town::planning::Town;
use borough_town::scenario::Area;
use glam::DVec2;

use crate::mapped_area::MappedArea;

/// The streets of an area: the junctions inside it, and the links with both ends inside.
#[derive(Clone, Debug, Default)]
pub struct Network {
    /// Ordered by position.
    pub junctions: Vec<Junction>,
    /// Each once, whichever ways it can be driven.
    pub links: Vec<Link>,
    /// Metres of the links that are steeper than an accessible route.
    pub(super) steep_length: f64,
    /// Metres of street inside the area, whether or not their links are.
    pub(super) length_within: f64,
}

/// A junction or a dead end.
#[derive(Clone, Copy, Debug)]
pub struct Junction {
    /// The same in every run of one scenario.
    pub id: u64,
    /// Where it is, as (x, z).
    pub position: DVec2,
    /// How many streets meet here in the endless network, whether or not they stay in the area.
    pub degree: usize,
    /// Its node in OpenStreetMap.
    pub osm: Option<i64>,
}

/// A street from one junction to the next.
#[derive(Clone, Debug)]
pub struct Link {
    /// The same in every run of one scenario.
    pub id: u64,
    /// Indices into [`Network::junctions`].
    pub ends: [usize; 2],
    /// Its centre line, from the first end to the second.
    pub points: Vec<DVec2>,
    /// The class of its first stretch.
    pub class: StreetClass,
    /// The width of its first stretch, from kerb to kerb.
    pub width: f64,
    /// Whether vehicles may go along it from its first end, and from its second.
    pub directions: [bool; 2],
    /// The ways of OpenStreetMap that it runs along, in order.
    pub ways: Vec<i64>,
    /// The `highway` of its longest stretch, in a real town.
    pub highway: Option<String>,
}

impl Link {
    /// Its length in metres.
    pub fn length(&self) -> f64 {
        Polyline(&self.points).length()
    }
}

impl Network {
    /// Plans `area` and a margin around it, and joins their streets.
    pub fn of(town: &mut Town, area: &Area) -> Self {
        let layout = town.layout(Self::reads(town, area));
        finish(async |budget| Self::join(&layout, town.land(), &MappedArea::of(town.scenario(), area), budget).await)
    }

    /// The ground whose streets it is made from. A link may leave the area and come back, but not by more than a cell.
    pub(super) fn reads(town: &Town, area: &Area) -> Bounds {
        area.bounds().grown(town.scenario().parameters().neighbourhood_size)
    }

    /// Joins the streets for vehicles into links.
    pub(super) async fn join(layout: &Layout, land: &Land, area: &MappedArea, budget: &Budget) -> Self {
        let graph = layout.graph(|street| street.class.is_for_vehicles(), budget).await;
        let mut network = Self::default();
        let mut lines = Vec::new();
        for line in graph.edges.iter().map(|edge| graph.line(edge)) {
            network.length_within += area.length_of(&line.points);
            budget.spend(400 + 40 * line.points.len()).await;
            lines.push(line);
        }
        let is_a_bend = |node: usize| graph.nodes[node].edges.len() == 2;
        let is_inside = |node: &Node| area.contains(node.at) && !node.is_cut;
        let mut nodes: Vec<usize> =
            (0..graph.nodes.len()).filter(|&it| !is_a_bend(it) && is_inside(&graph.nodes[it])).collect();
        nodes.sort_by_cached_key(|&node| (millimetres(graph.nodes[node].at), graph.nodes[node].id));
        let mut junction_of = vec![None; graph.nodes.len()];
        for (index, &node) in nodes.iter().enumerate() {
            let Node { id, at, edges, osm, .. } = &graph.nodes[node];
            let osm = if let Some(OsmId::Node(number)) = *osm { Some(number) } else { None };
            network.junctions.push(Junction { id: *id, position: *at, degree: edges.len(), osm });
            junction_of[node] = Some(index);
        }
        let mut is_taken = vec![false; graph.edges.len()];
        let onward = |node: usize| graph.nodes[node].edges.iter().copied().filter(move |_| is_a_bend(node));
        for (start, first) in
            nodes.iter().flat_map(|&node| graph.nodes[node].edges.iter().map(move |&edge| (node, edge)))
        {
            let Some(chain) = Chain::follow(start, first, &mut is_taken, |edge| graph.edges[edge].ends, onward) else {
                continue;
            };
            if let [Some(from), Some(to)] = chain.ends().map(|node| junction_of[node]) {
                let leg = |(&edge, &node): (&usize, &usize)| Leg {
                    street: &lines[edge],
                    is_forward: graph.edges[edge].ends[0] == node,
                };
                network.add_link(
                    &chain.edges.iter().zip(&chain.nodes).map(leg).collect::<Vec<Leg<'_>>>(),
                    [from, to],
                    land,
                );
            }
            budget.spend(1000 * chain.edges.len()).await;
        }
        network
    }

    fn add_link(&mut self, legs: &[Leg<'_>], ends: [usize; 2], land: &Land) {
        let mut points = vec![self.junctions[ends[0]].position];
        points.extend(legs.iter().flat_map(|leg| leg.points().skip(1)));
        let Street { class, width, .. } = *legs[0].street;
        let directions = [true, false]
            .map(|is_forward| legs.iter().all(|leg| !leg.street.is_one_way || leg.is_forward == is_forward));
        let way = |leg: &Leg<'_>| if let Some(OsmId::Way(number)) = leg.street.label.osm { Some(number) } else { None };
        let mut ways: Vec<i64> = legs.iter().filter_map(way).collect();
        ways.dedup();
        let longest = legs.iter().map(|leg| leg.street).max_by(|a, b| a.length().total_cmp(&b.length()));
        let link = Link {
            id: position_id(&points[..2]),
            ends,
            points,
            class,
            width,
            directions,
            ways,
            highway: longest.and_then(Street::highway),
        };
        self.steep_length += steep_length(legs, link.length(), land);
        self.links.push(link);
    }
}

/// An edge, gone along from one of its ends.
#[derive(Clone, Copy)]
struct Leg<'a> {
    street: &'a Street,
    is_forward: bool,
}

impl Leg<'_> {
    fn points(self) -> impl Iterator<Item = DVec2> {
        let line = &self.street.points;
        (0..line.len()).map(move |i| line[if self.is_forward { i } else { line.len() - 1 - i }])
    }
}

/// The metres of a link that are steeper than an accessible route.
fn steep_length(legs: &[Leg<'_>], length: f64, land: &Land) -> f64 {
    /// The steepest slope of an accessible route.
    const GENTLE: f64 = 1.0 / 20.0;
    /// The most metres over which a slope is taken.
    const SLOPE_RUN: f64 = 8.0;
    let runs = (length / SLOPE_RUN).ceil().max(1.0);
    let run = length / runs;
    let mut leg = 0;
    let mut passed = 0.0;
    let height = |step: u32| {
        while leg + 1 < legs.len() && f64::from(step) * run > passed + legs[leg].street.length() {
            passed += legs[leg].street.length();
            leg += 1;
        }
        let Leg { street, is_forward } = legs[leg];
        let along = f64::from(step) * run - passed;
        land.height_of(street, if is_forward { along } else { street.length() - along })
    };
    let heights: Vec<f64> = (0..=runs as u32).filter_map(height).collect();
    heights.windows(2).filter(|pair| (pair[1] - pair[0]).abs() > GENTLE * run).count() as f64 * run
}
