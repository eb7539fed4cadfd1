//! When traffic lights are green, and when walkers may step off the kerb. Both follow from the place and the time alone.

use borough_study::roads::Link;
use borough_town::graph::StreetGraph;
use borough_town::layout::StreetClass;
use glam::DVec2;

/// Seconds after which every light repeats itself, and for which one still shows green after the last vehicle was let in.
pub(super) const CYCLE: f64 = 80.0;
const CLEARING: f64 = 5.0;
/// So many seconds at the end of a cycle are the walkers'.
const ALL_RED: f64 = 12.0;
/// They set out in so many of those.
const SETTING_OUT: f64 = 4.0;
/// A crossing belongs to a junction within so many metres.
const JUNCTION_REACH: f64 = 30.0;

/// Some seconds that come round again and again.
#[derive(Clone, Copy)]
pub(super) struct Phase {
    start: f64,
    length: f64,
    period: f64,
}

impl Phase {
    const ALWAYS: Self = Self { start: 0.0, length: f64::INFINITY, period: CYCLE };

    /// The seconds from a moment until it has begun, which are 0 while it lasts.
    pub(super) fn wait_at(self, seconds: f64) -> f64 {
        let gone = (seconds - self.start).rem_euclid(self.period);
        if gone < self.length { 0.0 } else { self.period - gone }
    }

    pub(super) fn is_on(self, seconds: f64) -> bool {
        self.wait_at(seconds) == 0.0
    }

    /// For somebody who comes at any moment, and loses `more` seconds if they have to wait at all.
    pub(super) fn mean_wait(self, more: f64) -> f64 {
        let off = (self.period - self.length).max(0.0);
        off / self.period * (off / 2.0 + more)
    }

    /// Of a green light: the part in which a vehicle that is let in passes before it is red.
    pub(super) fn letting_in(self) -> Self {
        Self { length: self.length - CLEARING, ..self }
    }
}

/// The place that times a crossing: its junction, or else its own middle. The crossings of one junction keep in step.
pub(super) struct Junction {
    at: DVec2,
    kind: Kind,
}

#[derive(Clone, Copy)]
enum Kind {
    /// The crossing lies at no junction.
    None,
    Lesser,
    /// Main roads cross. The one with this heading has green first.
    Crossroads(DVec2),
}

impl Junction {
    /// For a crossing on a link's edge.
    pub(super) fn of(graph: &StreetGraph, link: Link, crossing: DVec2) -> Self {
        let arms = |node: usize| Link::leaving(graph, node).filter(|arm| arm.street(graph).class.is_for_vehicles());
        let away = |node: &usize| graph.nodes[*node].at.distance(crossing);
        // It may lie beyond a footpath's node or two.
        let mut near = link.ends(graph).to_vec();
        for _ in 0..2 {
            let onward = near.iter().flat_map(|&node| arms(node)).map(|arm| arm.ends(graph)[1]);
            near.extend(onward.filter(|node| away(node) < JUNCTION_REACH).collect::<Vec<usize>>());
        }
        let junctions = near.into_iter().filter(|node| away(node) < JUNCTION_REACH && arms(*node).count() > 2);
        let node = junctions.min_by(|a, b| away(a).total_cmp(&away(b)));
        let Some(node) = node else { return Self { at: crossing, kind: Kind::None } };
        let main = arms(node).filter(|arm| arm.street(graph).class == StreetClass::Main);
        let main: Vec<DVec2> = main.map(|arm| arm.heading(graph, 0)).collect();
        let most_eastern = main.iter().copied().max_by(|a, b| a.x.abs().total_cmp(&b.x.abs()));
        let first = most_eastern.filter(|&first| main.len() > 2 && main.iter().any(|&arm| is_across(arm, first)));
        Self { at: graph.nodes[node].at, kind: first.map_or(Kind::Lesser, Kind::Crossroads) }
    }

    /// The green of the light that those meet who come to a crossing with a heading.
    pub(super) fn green(&self, crossing: DVec2, heading: DVec2) -> Phase {
        const SHARE: f64 = (CYCLE - ALL_RED) / 2.0;
        let (start, length) = match self.kind {
            // Nobody is stopped while leaving a junction.
            Kind::Lesser | Kind::Crossroads(_) if heading.dot(self.at - crossing) < 0.0 => return Phase::ALWAYS,
            Kind::Crossroads(first) if is_across(heading, first) => (SHARE + 1.0, SHARE - 1.0),
            Kind::Crossroads(_) => (0.0, SHARE),
            Kind::None | Kind::Lesser => (self.wave(), CYCLE - ALL_RED),
        };
        Phase { start, length, period: CYCLE }
    }

    /// When walkers set out: on all its crossings at once, so that those who turn need not wait for them in between.
    /// A crossing without lights has two such turns in a cycle, unless main roads cross there.
    pub(super) fn walkers_turn(&self, has_lights: bool) -> Phase {
        let (start, period) = match self.kind {
            Kind::Crossroads(_) => (-ALL_RED, CYCLE),
            Kind::None | Kind::Lesser => (self.wave() - ALL_RED, if has_lights { CYCLE } else { CYCLE / 2.0 }),
        };
        Phase { start, length: SETTING_OUT, period }
    }

    /// A second that runs east and south at 12 m/s, so that a whole town does not change at once.
    fn wave(&self) -> f64 {
        (self.at.x + self.at.y) / 12.0
    }
}

fn is_across(one: DVec2, other: DVec2) -> bool {
    one.dot(other).abs() < 0.7
}
