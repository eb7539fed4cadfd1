//! The graph of streets for vehicles. A node is a junction or a dead end, never a mere bend.

use std::collections::BTreeMap;

use borough_space::work::{Budget, finish};
use borough_space::{Bounds, Polyline};
use borough_town::land::Land;
use borough_town::layout::{Layout, Street, StreetClass, millimetres, position_id};
use borough_town::planning::Town;
use borough_town::scenario::Area;
use glam::DVec2;

/// The streets of an area: the junctions inside it, and the links with both ends inside.
#[derive(Clone, Debug, Default)]
pub struct Network {
    /// Ordered by position.
    pub junctions: Vec<Junction>,
    /// Each once, though it can be driven both ways.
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
        finish(async |budget| Self::join(&layout, town.land(), area, budget).await)
    }

    /// The ground whose streets it is made from. A link may leave the area and come back, but not by more than a cell.
    pub(super) fn reads(town: &Town, area: &Area) -> Bounds {
        area.bounds().grown(town.scenario().parameters().neighbourhood_size)
    }

    /// Joins the streets for vehicles into links.
    pub(super) async fn join(layout: &Layout, land: &Land, area: &Area, budget: &Budget) -> Self {
        let mut pieces = layout.street_pieces(budget).await;
        pieces.retain(|piece| piece.class.is_for_vehicles());
        let mut leaving: BTreeMap<NodeKey, Vec<Leg<'_>>> = BTreeMap::new();
        for (index, street) in pieces.iter().enumerate() {
            for leg in [0, 1].map(|from| Leg { index, street, from }) {
                leaving.entry(leg.start()).or_default().push(leg);
            }
            budget.spend(300).await;
        }
        let (mut network, mut index_of) = (Self::default(), BTreeMap::new());
        for piece in &pieces {
            network.length_within += area.length_of(&piece.points);
            budget.spend(40 * piece.points.len()).await;
        }
        for (&key, legs) in leaving.iter().filter(|(_, legs)| legs.len() != 2) {
            let (end, position) = (legs[0].street.ends[legs[0].from], legs[0].street.end_points()[legs[0].from]);
            if area.contains(position) && !end.is_cut {
                index_of.insert(key, network.junctions.len());
                network.junctions.push(Junction { id: end.node, position, degree: legs.len() });
            }
            budget.spend(100).await;
        }
        let mut taken = vec![false; pieces.len()];
        for (start, &first_end) in &index_of {
            for &first in &leaving[start] {
                let (mut legs, mut next) = (Vec::new(), Some(first).filter(|leg| !taken[leg.index]));
                while let Some(leg) = next {
                    taken[leg.index] = true;
                    legs.push(leg);
                    let onward = &leaving[&leg.end()];
                    next = onward.iter().copied().find(|other| onward.len() == 2 && !taken[other.index]);
                }
                if let Some(&last_end) = legs.last().and_then(|last| index_of.get(&last.end())) {
                    network.add_link(&legs, [first_end, last_end], land);
                }
                budget.spend(1000 * legs.len()).await;
            }
        }
        network
    }

    fn add_link(&mut self, legs: &[Leg<'_>], ends: [usize; 2], land: &Land) {
        let mut points = vec![self.junctions[ends[0]].position];
        points.extend(legs.iter().flat_map(|leg| leg.points().skip(1)));
        let Street { class, width, .. } = *legs[0].street;
        let link = Link { id: position_id(&points[..2]), ends, points, class, width };
        self.steep_length += steep_length(legs, link.length(), land);
        self.links.push(link);
    }
}

/// A node, under a key that sorts by position.
type NodeKey = ([i64; 2], u64);

/// A piece of street, gone along from one of its ends.
#[derive(Clone, Copy)]
struct Leg<'a> {
    index: usize,
    street: &'a Street,
    /// 0 for the first end, 1 for the last.
    from: usize,
}

impl Leg<'_> {
    fn start(self) -> NodeKey {
        (millimetres(self.street.end_points()[self.from]), self.street.ends[self.from].node)
    }

    fn end(self) -> NodeKey {
        Self { from: 1 - self.from, ..self }.start()
    }

    fn points(self) -> impl Iterator<Item = DVec2> {
        let line = &self.street.points;
        (0..line.len()).map(move |i| line[if self.from == 0 { i } else { line.len() - 1 - i }])
    }
}

/// The metres of a link that are steeper than an accessible route.
fn steep_length(legs: &[Leg<'_>], length: f64, land: &Land) -> f64 {
    /// The steepest slope of an accessible route.
    const GENTLE: f64 = 1.0 / 20.0;
    /// The most metres over which a slope is taken.
    const SLOPE_RUN: f64 = 8.0;
    let runs = (length / SLOPE_RUN).ceil().max(1.0);
    let (run, mut leg, mut passed) = (length / runs, 0, 0.0);
    let height = |step: u32| {
        while leg + 1 < legs.len() && f64::from(step) * run > passed + legs[leg].street.length() {
            passed += legs[leg].street.length();
            leg += 1;
        }
        let (Leg { street, from, .. }, along) = (legs[leg], f64::from(step) * run - passed);
        street.height_at(if from == 0 { along } else { street.length() - along }, |point| land.height(point))
    };
    let heights: Vec<f64> = (0..=runs as u32).filter_map(height).collect();
    heights.windows(2).filter(|pair| (pair[1] - pair[0]).abs() > GENTLE * run).count() as f64 * run
}
