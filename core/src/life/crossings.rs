//! Pedestrian crossings, and the traffic lights that those of main roads have.

use borough_space::work::Budget;
use borough_space::{Segment, indices};
use borough_study::roads::Link;
use borough_town::graph::StreetGraph;
use borough_town::land::Land;
use borough_town::layout::{CrossSection, StreetClass, Structure};
use glam::{DVec2, DVec3, IVec2, Vec3Swizzles};
use rustc_hash::{FxHashMap, FxHashSet};

use super::conflicts::Conflicts;
use super::network::Network;

/// Seconds after which every light repeats itself, and for which one still shows green after the last vehicle was let in.
const CYCLE: f64 = 64.0;
const CLEARING: f64 = 7.0;
/// A crossing belongs to a junction within so many metres.
const JUNCTION_REACH: f64 = 30.0;
/// Metres before the middle of a crossing at which vehicles wait.
const STOP_LINE: f64 = 3.2;
/// The side of a square of the grid in which walkers are looked for, in metres.
const SQUARE: f64 = 8.0;

/// When a light is green: from a second of the cycle, for so many.
#[derive(Clone, Copy)]
pub(super) struct Phase(f64, f64);

impl Phase {
    const ALWAYS: Self = Self(0.0, 2.0 * CYCLE);

    pub(super) fn is_green(self, seconds: f64) -> bool {
        (seconds - self.0).rem_euclid(CYCLE) < self.1
    }

    /// Whether a vehicle that is let in now passes while it is green.
    pub(super) fn lets_in(self, seconds: f64) -> bool {
        (seconds - self.0).rem_euclid(CYCLE) < self.1 - CLEARING
    }
}

pub(super) struct Light {
    /// Its post, at the height of the road.
    pub(super) at: DVec3,
    pub(super) phase: Phase,
}

/// Where vehicles wait before a crossing.
#[derive(Clone, Copy)]
pub(super) struct StopLine {
    pub(super) crossing: u32,
    pub(super) phase: Option<Phase>,
}

#[derive(Default)]
pub(super) struct Crossings {
    /// Each from kerb to kerb.
    lines: Vec<Segment>,
    squares: FxHashMap<IVec2, Vec<u32>>,
    pub(super) lights: Vec<Light>,
    /// By their spots.
    pub(super) stop_lines: FxHashMap<u32, StopLine>,
}

impl Crossings {
    /// Also keeps the spots on each clear.
    pub(super) async fn of(
        network: &Network,
        conflicts: &mut Conflicts,
        graph: &StreetGraph,
        land: &Land,
        budget: &Budget,
    ) -> Self {
        let mut all = Self::default();
        let mut seen = FxHashSet::default();
        for road in &network.roads {
            let edge = &graph.edges[road.link.edge()];
            let street = road.link.street(graph);
            let own = street.crossings.iter().map(|along| along - street.offset);
            for along in own.filter(|along| (edge.along.start - 0.02..edge.along.end + 0.02).contains(along)) {
                let (middle, direction) = street.line().at(along);
                let height = street.height_at(along, |point| land.height(point));
                let is_new = street.class.is_for_vehicles() && seen.insert((edge.street, along.to_bits()));
                let Some(at) = height.filter(|_| is_new).map(|height| middle.extend(height).xzy()) else { continue };
                let has_lights = street.class == StreetClass::Main && street.structure == Structure::Ground;
                let phases =
                    [1.0, -1.0].map(|way| has_lights.then(|| phase_of(graph, road.link, middle, direction * way)));
                for (way, phase) in [1.0, -1.0].into_iter().zip(phases) {
                    all.lights
                        .extend(phase.map(|phase| Light { at: street.light_at(along, way).extend(at.y).xzy(), phase }));
                }
                all.add(network, conflicts, (at, direction, street.half_width()), street.width / 2.0, phases);
                budget.spend(8000).await;
            }
            budget.spend(50).await;
        }
        all
    }

    /// From its middle, the direction of its street, and the metres to that street's edge and to its kerb.
    fn add(
        &mut self,
        network: &Network,
        conflicts: &mut Conflicts,
        (at, direction, edge): (DVec3, DVec2, f64),
        kerb: f64,
        phases: [Option<Phase>; 2],
    ) {
        let crossing = self.lines.len() as u32;
        let line = Segment::new(at.xz() - direction.perp() * kerb, at.xz() + direction.perp() * kerb);
        let [first, last] =
            [line.bounds().min - 3.0, line.bounds().max + 3.0].map(|it| (it / SQUARE).floor().as_ivec2());
        for square in indices(first, last) {
            self.squares.entry(square).or_default().push(crossing);
        }
        self.lines.push(line);
        for place in conflicts.around(network, at, edge + STOP_LINE).collect::<Vec<u32>>() {
            let spot = &network.spots[place as usize];
            let along = direction.dot(spot.heading.as_dvec2());
            let before = (at - spot.at).xz().dot(direction) * along.signum();
            if along.abs() < 0.5 || direction.perp_dot((spot.at - at).xz()).abs() > edge {
                continue;
            }
            conflicts.is_kept_clear[place as usize] |= (-CrossSection::CROSSING..STOP_LINE).contains(&before);
            if (STOP_LINE - 1.6..STOP_LINE).contains(&before) {
                self.stop_lines.insert(place, StopLine { crossing, phase: phases[usize::from(along < 0.0)] });
            }
        }
    }

    /// For each, whether one of some walkers is on it or about to step onto it. Each walker is a place and a heading.
    pub(super) fn in_use(&self, walkers: impl Iterator<Item = (DVec2, DVec2)>) -> Vec<bool> {
        let mut is_in_use = vec![false; self.lines.len()];
        for (at, heading) in walkers {
            for &crossing in self.squares.get(&(at / SQUARE).floor().as_ivec2()).into_iter().flatten() {
                let line = self.lines[crossing as usize];
                let is_on_it = line.distance_to(at + heading * 1.5) < CrossSection::CROSSING;
                is_in_use[crossing as usize] |= is_on_it && heading.dot(line.direction()).abs() > 0.7;
            }
        }
        is_in_use
    }
}

/// For the light that those meet who come to a crossing on a link's edge with a heading.
fn phase_of(graph: &StreetGraph, link: Link, crossing: DVec2, heading: DVec2) -> Phase {
    let arms = |node: usize| Link::leaving(graph, node).filter(|arm| arm.street(graph).class.is_for_vehicles());
    let away = |node: &usize| graph.nodes[*node].at.distance(crossing);
    // Its junction may lie beyond a footpath's node or two.
    let mut near = link.ends(graph).to_vec();
    for _ in 0..2 {
        let onward = near.iter().flat_map(|&node| arms(node)).map(|arm| arm.ends(graph)[1]);
        near.extend(onward.filter(|node| away(node) < JUNCTION_REACH).collect::<Vec<usize>>());
    }
    let junctions = near.into_iter().filter(|node| away(node) < JUNCTION_REACH && arms(*node).count() > 2);
    let junction = junctions.min_by(|a, b| away(a).total_cmp(&away(b)));
    let at = junction.map_or(crossing, |node| graph.nodes[node].at);
    // The red of the lesser lights runs east and south as a wave, so that they do not all change at once.
    let for_walkers = Phase((at.x + at.y) / 12.0, CYCLE - 12.0);
    let Some(junction) = junction else { return for_walkers };
    if heading.dot(at - crossing) < 0.0 {
        // Nobody is stopped while leaving a junction.
        return Phase::ALWAYS;
    }
    let main: Vec<DVec2> = arms(junction)
        .filter(|it| it.street(graph).class == StreetClass::Main)
        .map(|it| it.heading(graph, 0))
        .collect();
    let is_across = |one: DVec2, other: DVec2| one.dot(other).abs() < 0.7;
    let most_eastern = main.iter().copied().max_by(|a, b| a.x.abs().total_cmp(&b.x.abs())).unwrap_or(heading);
    if main.len() > 2 && main.iter().any(|&arm| is_across(arm, most_eastern)) {
        Phase(if is_across(heading, most_eastern) { CYCLE / 2.0 } else { 0.0 }, CYCLE / 2.0 - 1.0)
    } else {
        for_walkers
    }
}
