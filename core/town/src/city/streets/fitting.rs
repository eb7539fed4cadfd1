//! Turns a drawing into streets: drops what the land or the city's edge forbids, then whatever that left cut off.

use std::sync::Arc;

use borough_space::{Polyline, Purpose, Segment};
use glam::DVec2;

use super::Sketch;
use super::sketch::{NodeKind, SketchLink};
use crate::city::names::Kind;
use crate::city::{Skeleton, StepKind, names};
use crate::graph::Chain;
use crate::layout::{EarthworkLimit, Label, Level, Meeting, Profile, Street, StreetClass};
use crate::scenario::Pattern;

/// A dead end shorter than this, in metres, serves no lot of its own.
const SHORTEST_DEAD_END: f64 = 29.0;
const PATH_WIDTH: f64 = 3.0;
/// How much steeper than the grade a path may climb. With the steepest grade, it is still one slab to a block.
const STAIR_SLOPE: f64 = 0.3;

/// Metres between the levels of a path.
const LIFT_SPACING: f64 = 2.0;

pub(super) async fn fit(mut sketch: Sketch<'_>, skeleton: &Skeleton, pattern: Pattern) -> Vec<Street> {
    sketch.trim_to_the_city(skeleton);
    sketch.fit_to_the_land(skeleton).await;
    while sketch.drop_cut_off() | sketch.drop_stubs() {
        sketch.spend(20).await;
    }
    let mut streets = Vec::new();
    let cell = Arc::new(sketch.context.shape.clone());
    let profile = Profile::graded(&skeleton.grade, EarthworkLimit::Cell(cell));
    for chain in sketch.chains(StreetClass::Local) {
        streets.push(sketch.local_street(&chain, pattern, profile.clone(), streets.len()));
    }
    sketch.spend(20).await;
    for chain in sketch.chains(StreetClass::Path) {
        if chain.ends().iter().all(|&end| sketch.nodes[end].kind == NodeKind::Gate || sketch.street_count(end) > 0) {
            streets.extend(sketch.footpath(&chain, skeleton, profile.clone(), streets.len()).await);
        }
    }
    for index in 0..streets.len() {
        streets[index].meetings = meetings(&streets[index], sketch.context.sides.iter().flatten(), &streets);
    }
    streets
}

/// A street may end in the middle of a road on the cell's border, and a path anywhere on any other way.
pub(in crate::city) fn meetings<'a>(
    street: &Street,
    borders: impl Iterator<Item = &'a Street>,
    streets: &'a [Street],
) -> Vec<Meeting> {
    let is_path = street.class == StreetClass::Path;
    let mut meetings = Vec::new();
    for other in borders.chain(streets.iter().filter(|other| is_path && other.id != street.id)) {
        let reach = if is_path { other.half_width() + 0.5 } else { 0.01 };
        for (end, point) in street.end_points().into_iter().enumerate() {
            if other.bounds().grown(reach).contains(point) {
                let (along, foot) = other.line().nearest(point);
                let along = other.offset + along;
                if foot.distance(point) <= reach {
                    meetings.push(Meeting { end, street: other.id, along });
                }
            }
        }
    }
    meetings
}

impl Sketch<'_> {
    fn trim_to_the_city(&mut self, skeleton: &Skeleton) {
        /// The share of its radius by which a city stops short on the steepest ground.
        const SHYNESS: f64 = 0.15;
        let context = self.context;
        let grade = &skeleton.grade;
        let steepness = |at: DVec2| {
            let slope = DVec2::new(grade.at(at + DVec2::X), grade.at(at + DVec2::Y)) - grade.at(at);
            slope.length() / context.parameters.max_slope
        };
        let is_out = |node: &super::sketch::SketchNode| match node.kind {
            // A continuous city ends at a main road where it has one.
            NodeKind::Inside if context.is_continuous() => {
                !context.is_enclosed() && skeleton.city.remoteness(node.at) + SHYNESS * steepness(node.at) > 1.0
            }
            NodeKind::Inside => skeleton.city.remoteness(node.at) > 1.0,
            kind => kind == NodeKind::Edge,
        };
        for link in self.nodes.iter().filter(|node| is_out(node)).flat_map(|node| &node.links) {
            let link = &mut self.links[*link];
            if link.class.take().is_some_and(|class| class != StreetClass::Main) {
                context.log.note(StepKind::Removed, || {
                    (vec![link.segment.from, link.segment.to], "removed: the city ends here (city.radius_m)".into())
                });
            }
        }
    }

    /// Streets that need too much earthwork become footpaths, and those that cross too much water go.
    async fn fit_to_the_land(&mut self, skeleton: &Skeleton) {
        let generator = self.context.generator;
        let p = &self.context.parameters;
        for chain in self.chains(StreetClass::Local) {
            let points = self.points(&chain);
            let fit = skeleton.grade.fit(generator, Polyline(&points), self.context.budget).await;
            let is_wet = |end: &usize| generator.land.is_flooded(generator.land.height(self.nodes[*end].at));
            if fit.wet > p.max_bridge / 3.0 || fit.wet > 0.0 && chain.ends().iter().any(is_wet) {
                let note = || {
                    format!(
                        "removed: it ends in water, or its {:.0} m of water are over {:.0} (streets.max_bridge_m)",
                        fit.wet,
                        p.max_bridge / 3.0
                    )
                };
                self.context.log.note(StepKind::Removed, || (points.clone(), note()));
                self.reclass(&chain, None);
            } else if let earthwork = fit.deepest_cut.max(fit.highest_fill)
                && earthwork > p.max_earthwork
            {
                let note = || {
                    format!(
                        "made a path: it needs {earthwork:.1} m of cut or fill, over {} (streets.max_earthwork_m)",
                        p.max_earthwork
                    )
                };
                self.context.log.note(StepKind::Street, || (points.clone(), note()));
                self.reclass(&chain, Some(StreetClass::Path));
            }
        }
    }

    /// Removes the streets that no main road leads to, and says whether there were any.
    fn drop_cut_off(&mut self) -> bool {
        let mut reached: Vec<bool> = self.nodes.iter().map(|node| node.kind == NodeKind::Gate).collect();
        let mut frontier: Vec<usize> = (0..self.nodes.len()).filter(|&node| reached[node]).collect();
        while let Some(node) = frontier.pop() {
            let onward = self.links_at(node, StreetClass::Local).map(|link| self.links[link].other_end(node));
            frontier.extend(onward.filter(|&next| !std::mem::replace(&mut reached[next], true)));
        }
        let cut_off =
            self.links.iter_mut().filter(|link| link.class == Some(StreetClass::Local) && !reached[link.ends[0]]);
        let remove = |link: &mut SketchLink| {
            self.context.log.note(StepKind::Removed, || {
                (vec![link.segment.from, link.segment.to], "removed: no main road leads to it".into())
            });
            link.class = None;
        };
        cut_off.map(remove).count() > 0
    }

    /// Removes dead ends too short to be streets, and says whether there were any.
    fn drop_stubs(&mut self) -> bool {
        let mut stubs = self.chains(StreetClass::Local);
        stubs.retain(|chain| {
            chain.ends().iter().any(|&end| self.is_dead_end(end))
                && Polyline(&self.points(chain)).length() < SHORTEST_DEAD_END
        });
        for stub in &stubs {
            let note = || {
                format!(
                    "removed: a dead end of {:.0} m needs {SHORTEST_DEAD_END}",
                    Polyline(&self.points(stub)).length()
                )
            };
            self.context.log.note(StepKind::Removed, || (self.points(stub), note()));
            self.reclass(stub, None);
        }
        !stubs.is_empty()
    }

    fn local_street(&self, chain: &Chain, pattern: Pattern, profile: Profile, index: usize) -> Street {
        let p = &self.context.parameters;
        let city = self.context.generator.parameters();
        let (class, section) = if self.links[chain.edges[0]].is_avenue {
            (StreetClass::Main, city.main_section())
        } else {
            (StreetClass::Local, p.local_section())
        };
        let mut street =
            Street::in_town(self.context.id(Purpose::Streets, index), class, self.points(chain), section, profile);
        let kind = match pattern {
            _ if class == StreetClass::Main => Kind::Road,
            Pattern::Grid | Pattern::Radial => Kind::Street,
            Pattern::CulDeSac if chain.ends().iter().any(|&end| self.is_dead_end(end)) => Kind::DeadEnd,
            Pattern::CulDeSac => Kind::Suburban,
            Pattern::Organic | Pattern::Mixed => Kind::OldLane,
        };
        street.label = self.label(chain, kind);
        street.surface = p.paving.surface();
        let length = street.length();
        let [first, last] = chain.ends();
        let [start, finish] = chain.ends().map(|end| match self.nodes[end].kind {
            NodeKind::Gate => city.main_section().half_width() + 1.5,
            _ => street.half_width() + 1.5,
        });
        if length > start + finish + 6.0 {
            street.lined = start..length - finish;
            let crossings = [(first, start), (last, length - finish)];
            street
                .crossings
                .extend(crossings.iter().filter(|(end, _)| !self.is_dead_end(*end)).map(|(_, along)| along));
        }
        if pattern == Pattern::CulDeSac {
            let dead_end = chain.ends().into_iter().find(|&end| self.is_dead_end(end));
            street.turning_circle = dead_end.map(|end| self.nodes[end].at);
        }
        street
    }

    /// A path leaves the grade to follow the land as far as steps allow. It cannot cross water or a cliff.
    async fn footpath(&self, chain: &Chain, skeleton: &Skeleton, profile: Profile, index: usize) -> Option<Street> {
        let p = &self.context.parameters;
        let land = &self.context.generator.land;
        let mut path = Street::new(
            self.context.id(Purpose::Streets, index),
            StreetClass::Path,
            self.points(chain),
            PATH_WIDTH,
            profile,
        );
        path.label = self.label(chain, Kind::Walk);
        // It keeps to the grade until it is clear of the street that it leaves, even at a sharp angle.
        let landing = 1.5 * p.local_section().half_width().max(p.main_section().half_width()) + 2.0;
        let length = path.length();
        let mut wanted = Vec::new();
        let mut lifts = Vec::new();
        for along in (0..=(length / LIFT_SPACING) as i32).map(|i| f64::from(i) * LIFT_SPACING) {
            let point = path.line().at(along).0;
            let ground = land.height(point);
            if land.is_flooded(ground) {
                return None;
            }
            let room = (along.min(length - along) - landing).max(0.0) * STAIR_SLOPE;
            wanted.push(ground - skeleton.grade.at(point));
            lifts.push(wanted[wanted.len() - 1].clamp(-room, room));
            self.context.budget.spend(land.sample_cost() + 50).await;
        }
        let step = STAIR_SLOPE * LIFT_SPACING;
        let count = lifts.len();
        for (from, to) in (1..count).map(|i| (i - 1, i)).chain((1..count).rev().map(|i| (i, i - 1))) {
            lifts[to] = lifts[to].clamp(lifts[from] - step, lifts[from] + step);
        }
        let fits = wanted.iter().zip(&lifts).all(|(wanted, lift)| (wanted - lift).abs() <= p.max_earthwork);
        let level = |(lift, index): (f64, i32)| {
            let along = f64::from(index) * LIFT_SPACING;
            Level { along, height: skeleton.grade.at(path.line().at(along).0) + lift, lift }
        };
        path.profile.levels = lifts.into_iter().zip(0..).map(level).collect();
        fits.then_some(path)
    }

    pub(super) fn chains(&self, class: StreetClass) -> Vec<Chain> {
        let is_bend = |node: usize| {
            let on_its_own = class == StreetClass::Local || self.street_count(node) == 0;
            let avenues = self.links_at(node, class).filter(|&link| self.links[link].is_avenue).count();
            self.nodes[node].kind == NodeKind::Inside
                && on_its_own
                && self.links_at(node, class).count() == 2
                && avenues != 1
        };
        let mut taken = vec![false; self.links.len()];
        let mut chains = Vec::new();
        for start in (0..self.nodes.len()).filter(|&node| !is_bend(node)) {
            for first in self.links_at(start, class) {
                let onward = |node: usize| self.links_at(node, class).filter(move |_| is_bend(node));
                chains.extend(Chain::follow(start, first, &mut taken, |link| self.links[link].ends, onward));
            }
        }
        chains
    }

    fn links_at(&self, node: usize, class: StreetClass) -> impl Iterator<Item = usize> {
        self.nodes[node].links.iter().copied().filter(move |&link| self.links[link].class == Some(class))
    }

    fn street_count(&self, node: usize) -> usize {
        self.links_at(node, StreetClass::Local).count()
    }

    fn is_dead_end(&self, node: usize) -> bool {
        self.nodes[node].kind == NodeKind::Inside && self.street_count(node) == 1
    }

    fn points(&self, chain: &Chain) -> Vec<DVec2> {
        let points: Vec<DVec2> = chain.nodes.iter().map(|&node| self.nodes[node].at).collect();
        if !self.context.is_continuous() {
            return points;
        }
        // The strides of a straight leg would only make work.
        let bends =
            points.array_windows().filter(|&&[before, at, after]| Segment::new(before, after).distance_to(at) > 0.01);
        [points[0]].into_iter().chain(bends.map(|&[_, at, _]| at)).chain([points[points.len() - 1]]).collect()
    }

    fn label(&self, chain: &Chain, kind: Kind) -> Label {
        Label::named(self.context.is_continuous().then(|| names::street(kind, self.links[chain.edges[0]].line)))
    }

    pub(super) fn reclass(&mut self, chain: &Chain, class: Option<StreetClass>) {
        for &link in &chain.edges {
            self.links[link].class = class;
        }
    }
}
