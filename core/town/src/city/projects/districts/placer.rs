//! Decides where in a district a line may become a street.

use super::{ClearedDistrict, PROBE, STUB};
use crate::city::projects::obstacles::Obstacles;
use crate::city::projects::patterns::GuideLine;
use crate::city::projects::planar_graph::{Edge, Owner, PlanarGraph};
use crate::city::projects::street_spec::StreetSpec;
use crate::layout::{Street, WayKind};
use crate::scenario::Parameters;
use borough_space::work::Budget;
use borough_space::{Bounds, Polyline, Segment};
use glam::DVec2;
use std::sync::Arc;

/// A new street takes an old junction or end that is within this many metres of where it would arrive.
const SAME_JUNCTION: f64 = 13.0;

/// The cosine of the angle under which two streets run side by side: 37°.
const SIDE_BY_SIDE: f64 = 0.8;

/// An old street that ends at the cleared ground.
pub(super) struct StreetStub {
    pub(super) node: usize,
    /// Its last piece, toward its end.
    pub(super) leg: Segment,
    pub(super) street: Arc<Street>,
}

pub(super) struct StreetPlacer<'a> {
    pub(super) site: &'a ClearedDistrict<'a>,
    pub(super) obstacles: &'a Obstacles,
    pub(super) p: &'a Parameters,
}

impl StreetPlacer<'_> {
    pub(super) fn stubs(&self, graph: &PlanarGraph) -> Vec<StreetStub> {
        let stub = |node: usize| {
            let [edge] = graph.edges_at(node).collect::<Vec<&Edge>>()[..] else { return None };
            let (Owner::Old(index), Segment { from, to }) = (edge.owner, edge.segment) else { return None };
            let leg = if edge.ends[1] == node { edge.segment } else { Segment::new(to, from) };
            let street = graph.old[index].clone();
            (street.is_walkable() && self.site.ground.depth(leg.to) > -PROBE).then_some(StreetStub {
                node,
                leg,
                street,
            })
        };
        (0..graph.nodes.len()).filter_map(stub).collect()
    }

    /// Its boundary, the streets in and around it, and most of all those that end at it.
    pub(super) fn guides(&self, graph: &PlanarGraph) -> Vec<GuideLine> {
        /// The weight of a street that ends at the boundary, in metres of one that passes.
        const ARRIVING: f64 = 120.0;
        let sides = self.site.ground.sides().map(|line| GuideLine { line, weight: 0.5 * line.length(), pull: 0.0 });
        let streets = graph.edges().filter(|(_, edge)| graph.is_for_vehicles(edge)).filter_map(|(_, edge)| {
            let Segment { from, to } = edge.segment;
            let inner = [from, to].map(|end| self.site.ground.depth(end));
            let line = if inner[0] > inner[1] { Segment::new(to, from) } else { edge.segment };
            let weight = line.length().min(2.0 * ARRIVING) * if graph.street_of(edge)?.is_drawn { 3.0 } else { 1.0 };
            (self.site.ground.gap_to(line) < STUB / 2.0).then_some(GuideLine { line, weight, pull: weight })
        });
        let stubs = self.stubs(graph).into_iter().filter(|stub| stub.street.class.is_for_vehicles());
        sides
            .chain(streets)
            .chain(stubs.map(|it| GuideLine { line: it.leg, weight: ARRIVING, pull: ARRIVING }))
            .collect()
    }

    /// Whether a street in this direction would leave no room for lots between itself and one beside it.
    pub(super) fn is_crowded(&self, graph: &PlanarGraph, point: DVec2, direction: DVec2) -> bool {
        let pitch = self.p.grid_pitch().min_element();
        let least = if self.p.is_masterplanned { (0.65 * pitch).min(42.0) } else { (0.5 * pitch).min(38.0) };
        let around = Bounds::around(point, least);
        graph.edges().any(|(_, edge @ Edge { segment, .. })| {
            segment.bounds().touches(around)
                && graph.is_for_vehicles(edge)
                && segment.direction().dot(direction).abs() > SIDE_BY_SIDE
                && (0.001..0.999).contains(&segment.share_at(point))
                && segment.distance_to(point) < least
        })
    }

    /// The parts of a line that have room, each led on at its ends to any old street that is near.
    pub(super) async fn runs(
        &self,
        graph: &PlanarGraph,
        points: &[DVec2],
        line: &StreetSpec,
        budget: &Budget,
    ) -> Vec<Vec<DVec2>> {
        let whole = Polyline(points);
        let half_width = line.section.half_width();
        let margin = half_width + if line.has_turning_circles { 4.0 } else { 0.0 };
        let has_room = |at: DVec2, _| self.obstacles.has_room(at, margin) && self.site.ground.depth(at) > margin;
        let mut runs = Vec::new();
        for roomy in whole.stretches(PROBE, has_room) {
            let part = whole.between(roomy.clone());
            let stretches =
                Polyline(&part).stretches(2.0 * PROBE, |at, direction| !self.is_crowded(graph, at, direction));
            budget
                .spend((roomy.end - roomy.start) as usize * (graph.nodes.len() + 10 * self.site.ground.corner_count()))
                .await;
            for stretch in stretches.into_iter().filter(|it| it.end - it.start > 3.0 * PROBE) {
                let mut run = Polyline(&part).between(stretch);
                for end in [points[points.len() - 1], points[0]] {
                    let leg = Segment::new(run[run.len() - 2], run[run.len() - 1]);
                    if leg.to != end && !line.has_turning_circles {
                        self.lead_on(graph, &mut run, leg, line);
                    }
                    run.reverse();
                }
                runs.push(run);
            }
        }
        runs
    }

    fn lead_on(&self, graph: &PlanarGraph, run: &mut Vec<DVec2>, leg: Segment, line: &StreetSpec) {
        let reach = STUB + line.section.half_width();
        let half_width = line.section.width / 2.0;
        let is_ahead = |at: &DVec2| (at - leg.to).normalize_or_zero().dot(leg.direction()) > 0.6;
        let end_near =
            graph.junction_near(leg.to + leg.direction() * SAME_JUNCTION / 2.0, SAME_JUNCTION).filter(is_ahead);
        let end_near = end_near.filter(|&end| self.obstacles.is_clear(Segment::new(leg.to, end), half_width));
        let Some(end) = end_near.or_else(|| self.ahead(graph, &leg, reach, half_width)) else { return };
        // The turn toward a junction is spread over the last stretch, and none is made for one straight ahead.
        let eased = leg.to.move_towards(leg.from, 2.0 * SAME_JUNCTION);
        if self.obstacles.is_clear(Segment::new(eased, end), half_width) {
            run.pop();
            let is_straight = Segment::new(leg.from, end).distance_to(eased) < 0.05;
            if !is_straight && eased.distance(leg.from) > PROBE {
                run.push(eased);
            }
        }
        run.push(end);
    }

    /// Where the line of `leg` first meets a street for vehicles, if it gets there and not at a sharp angle.
    pub(super) fn ahead(&self, graph: &PlanarGraph, leg: &Segment, reach: f64, half_width: f64) -> Option<DVec2> {
        let ray = Segment::new(leg.to + leg.direction() * 0.5, leg.to + leg.direction() * reach);
        let is_a_street = |edge: &Edge| {
            graph.is_for_vehicles(edge) || graph.street_of(edge).is_some_and(|it| it.kind == Some(WayKind::Pedestrian))
        };
        let (_, edge, point) = graph.crossings(ray).into_iter().find(|(_, edge, _)| is_a_street(edge))?;
        let is_open = |end: &DVec2| self.obstacles.is_clear(Segment::new(leg.to, *end), half_width);
        let junction = graph.junction_near(point, SAME_JUNCTION).filter(|it| it.distance(leg.to) > PROBE);
        let is_square = edge.segment.direction().dot(leg.direction()).abs() < SIDE_BY_SIDE;
        junction.filter(is_open).or(Some(point).filter(is_open)).filter(|_| is_square)
    }
}
