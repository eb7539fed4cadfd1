//! The walk behind each of a home's walking times, edge by edge.

use std::sync::Arc;

use borough_space::work::finish;
use borough_town::layout::{Street, Use};
use glam::DVec2;

use super::routes::Routes;
use super::walking::{Goal, Stretch};
use super::{Plot, Study};

/// The quickest walk from a door to the nearest destination of one kind.
pub struct Itinerary {
    pub destination: Use,
    /// In order from the door. There are none if no way leads there.
    pub stages: Vec<Stage>,
    /// Infinite if no way leads there.
    pub minutes: f64,
}

/// A part of a walk that keeps to one edge of the street graph, or that is off the streets.
pub struct Stage {
    /// The edge's id and its street. `None` before a door, or across a square.
    pub edge: Option<(u64, Arc<Street>)>,
    pub points: Vec<DVec2>,
    pub metres: f64,
    pub minutes: f64,
}

impl Stage {
    pub fn edge_id(&self) -> Option<u64> {
        self.edge.as_ref().map(|(id, _)| *id)
    }
}

impl Study {
    /// One for each of [`Plot::DESTINATIONS`].
    pub fn itineraries(&self, plot: &Plot) -> [Itinerary; 4] {
        let mut routes = Routes::new(&self.paths);
        let door = self.walks.doors.get(&plot.lot().id).map(|&door| (door, 0.0));
        finish(async |budget| routes.search(door.as_slice(), f64::INFINITY, budget).await);
        std::array::from_fn(|index| {
            let entrances =
                self.walks.entrances[index].iter().map(|&(node, rest)| (node, routes.minutes_to(node) + rest));
            let nearest = entrances.filter(|(_, minutes)| minutes.is_finite()).min_by(|a, b| a.1.total_cmp(&b.1));
            Itinerary {
                destination: Plot::DESTINATIONS[index],
                stages: nearest.map(|(entrance, minutes)| self.stages(&routes, entrance, minutes)).unwrap_or_default(),
                minutes: nearest.map_or(f64::INFINITY, |(_, minutes)| minutes),
            }
        })
    }

    /// From where `routes` starts to the destination that is entered at a node, and reached after `total` minutes.
    fn stages(&self, routes: &Routes<'_>, entrance: usize, total: f64) -> Vec<Stage> {
        let mut stages: Vec<Stage> = Vec::new();
        let mut add = |next: Stage| match stages.last_mut() {
            _ if next.metres == 0.0 => {}
            Some(last) if last.edge_id() == next.edge_id() => {
                last.points.extend(next.points);
                last.metres += next.metres;
                last.minutes += next.minutes;
            }
            _ => stages.push(next),
        };
        // The search began at the door, so its route runs backward.
        for (link, from) in routes.follow(entrance, None).into_iter().rev() {
            add(self.stage(link, from));
        }
        if let Some(Goal::Place(place)) = self.walks.goals.get(&entrance) {
            add(off_the_streets([self.walks.nodes[entrance], *place], total - routes.minutes_to(entrance)));
        }
        stages
    }

    /// One link, walked from one of its nodes.
    fn stage(&self, link: usize, from: usize) -> Stage {
        let link = &self.walks.links[link];
        let graph = &self.walks.ways.graph;
        let mut stage = match &link.stretch {
            Some(Stretch { edge, along }) => {
                let edge = &graph.edges[*edge];
                let street = graph.streets[edge.street].clone();
                let points = street.line().between(along.clone());
                Stage {
                    edge: Some((graph.id_of(edge), street)),
                    points,
                    metres: along.end - along.start,
                    minutes: link.minutes,
                }
            }
            None => off_the_streets(link.ends.map(|node| self.walks.nodes[node]), link.minutes),
        };
        if link.ends[0] != from {
            stage.points.reverse();
        }
        stage
    }
}

fn off_the_streets([from, to]: [DVec2; 2], minutes: f64) -> Stage {
    Stage { edge: None, points: vec![from, to], metres: from.distance(to), minutes }
}
