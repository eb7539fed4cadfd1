//! Turns lines into streets: one that a planner drew, and those of a [`PlanarGraph`].

use std::sync::Arc;

use borough_space::{Bounds, Convex, Polyline, Purpose, Region, Segment};
use glam::DVec2;

use super::ProjectBuilder;
use super::builder::key_of;
use super::obstacles::STEEPEST;
use super::planar_graph::{Edge, NewStreet, PlanarGraph};
use super::street_spec::StreetSpec;
use crate::city::names::Kind;
use crate::layout::{
    Access, CrossSection, EarthworkLimit, End, Grade, Label, Meeting, Profile, Street, StreetClass, Structure,
    position_id,
};
use crate::scenario::{Mark, Subject};

/// A drawn end joins a street whose edge is within this many metres, and a junction within as many of that point.
const SNAP: f64 = 6.0;
/// Metres over which a slope is taken.
const SLOPE_RUN: f64 = 8.0;
/// A bridge reaches this many metres onto each bank.
const ABUTMENT: f64 = 2.0;

/// One street that is ready to be laid.
pub(super) struct Alignment {
    graph: PlanarGraph,
    grade: Arc<Grade>,
    points: Vec<DVec2>,
}

impl ProjectBuilder<'_> {
    /// One that the scenario's seed gives to a line through these points.
    pub(super) fn name_for(&self, kind: Kind, points: &[DVec2]) -> String {
        self.generator.street_name(kind, self.generator.rng(Purpose::Drawings).at(key_of(points, 0)))
    }

    /// Gives its centre line as it is built, unless it is not.
    pub(super) async fn draw_street(&mut self, mark: &Mark) -> Option<Vec<DVec2>> {
        let Subject::Street { class, width } = mark.subject else { return None };
        let kind = if class == StreetClass::Path { Kind::Walk } else { Kind::Street };
        let name = mark.name.clone().unwrap_or_else(|| self.name_for(kind, &mark.points));
        let line = Polyline(&mark.points);
        let mut line = StreetSpec::new(self.keys_at(line.at(line.length() / 2.0).0), class, width, name);
        line.has_turning_circles = mark.details.has_a_turning_circle;
        let outcome = async {
            let alignment = self.align(&mark.points, line.clone(), SNAP).await?;
            // A building that only its pavement would graze stays, and the pavement is narrowed.
            let way = Polyline(&alignment.points).outline(line.section.width / 2.0 + line.section.side().min(1.0));
            self.make_room(&Region::gathered(&without_caps(way, &alignment, &line))).await?;
            Ok::<Alignment, String>(alignment)
        };
        let alignment = match outcome.await {
            Ok(alignment) => alignment,
            Err(cause) => {
                self.warn(mark, format!("cannot be built, because {cause}"));
                return None;
            }
        };
        let limit = self.generator.parameters().max_slope;
        let (slope, DVec2 { x, y: z }) = steepest(&alignment.grade, &alignment.points);
        if class != StreetClass::Path && slope > 1.25 * limit {
            let slope = 100.0 * slope;
            self.warn(
                mark,
                format!("climbs {slope:.0}% at {x:.0},{z:.0}, which the land forces past `streets.max_slope`"),
            );
        }
        let points = alignment.points.clone();
        self.build(alignment).await;
        Some(points)
    }

    /// Joins a line to the streets that it crosses, and to those within `snap` metres of its ends. It changes nothing.
    pub(super) async fn align(&self, points: &[DVec2], line: StreetSpec, snap: f64) -> Result<Alignment, String> {
        let bounds = Bounds::of(points).grown(line.section.half_width() + 3.0 * SNAP);
        let mut graph = PlanarGraph::of(self.ways_near(bounds).await, self.budget).await;
        let mut points = points.to_vec();
        if snap > 0.0 {
            for end in [0, points.len() - 1] {
                points[end] = snapped(&graph, points[end], &line, snap);
            }
        }
        points.dedup_by(|a, b| a.distance(*b) < 0.1);
        if points.len() < 2 {
            return Err("both its ends are at one junction".into());
        }
        let grade = self.grade_over(bounds).await;
        let (slope, DVec2 { x, y: z }) = steepest(&grade, &points);
        if slope > STEEPEST {
            return Err(format!("it would climb {:.0}% at {x:.0},{z:.0}, too steep to walk", 100.0 * slope));
        }
        graph.add(&points, line, self.budget).await;
        if graph.chains().is_empty() {
            return Err("a street lies there already".into());
        }
        Ok(Alignment { graph, grade, points })
    }

    pub(super) async fn build(&mut self, Alignment { graph, grade, .. }: Alignment) {
        self.lay(&graph, &grade, &[]).await;
    }

    /// Builds the new streets of a graph. `open` is ground that is cleared already.
    pub(super) async fn lay(&mut self, graph: &PlanarGraph, grade: &Arc<Grade>, open: &[Region]) {
        for chain in graph.chains() {
            let street = self.street_along(graph, &chain, grade).await;
            let mut rings = street.outlines();
            let caps = street.meetings.iter().map(|meeting| cap(&street.points, meeting.end, street.half_width()));
            let caps: Vec<Convex> = caps.collect();
            rings.retain(|ring| !open.iter().any(|it| Region::new([[ring.clone()]]).lies_within(it)));
            for ground in Region::union(rings.iter().map(Vec::as_slice)) {
                self.clear(&ground.without(caps.iter().map(Convex::corners))).await;
            }
            self.touch(street.bounds());
            let line = street.line();
            let length = street.length();
            let wet = line.stretches(1.0, |point, _| self.is_water(point));
            self.budget.spend(20_000 + 300 * length as usize).await;
            let mut stops = vec![0.0];
            for span in wet.into_iter().filter(|span| span.end - span.start > ABUTMENT) {
                match stops[1..].last_mut().filter(|end| span.start - **end < 3.0 * ABUTMENT) {
                    Some(end) => *end = (span.end + ABUTMENT).min(length),
                    None => stops.extend([(span.start - ABUTMENT).max(0.0), (span.end + ABUTMENT).min(length)]),
                }
            }
            stops.push(length);
            // However short a whole street is, it may be all that joins two others.
            let is_kept = |[from, to]: &[f64; 2]| to - from > 0.01 || to - from == length;
            for (index, &[from, to]) in stops.array_windows().enumerate().filter(|(_, stretch)| is_kept(stretch)) {
                let mut piece = street.piece(from..to);
                piece.id = position_id(&piece.points);
                piece.structure = if index % 2 == 1 { Structure::Bridge } else { Structure::Ground };
                piece.layer = (index % 2) as i8;
                self.layout.streets.push(Arc::new(piece));
            }
        }
    }

    async fn street_along(&self, graph: &PlanarGraph, chain: &NewStreet, grade: &Arc<Grade>) -> Street {
        let line = &graph.lines[chain.line];
        let profile = Profile::graded(grade, EarthworkLimit::ClearedGround);
        let mut street = Street::in_town(0, line.class, chain.points.clone(), line.section, profile);
        street.is_drawn = true;
        street.surface = line.surface;
        street.label = Label::named(Some(line.name.clone()));
        let mut clear = [0.0; 2];
        for (end, node) in chain.ends.into_iter().enumerate() {
            let at = graph.nodes[node].at;
            let mut met: Vec<&Street> = graph.edges_at(node).filter_map(|edge| graph.street_of(edge)).collect();
            met.sort_by_key(|other| (!other.class.is_for_vehicles(), other.id));
            met.dedup_by_key(|other| other.id);
            let end_of =
                |other: &&Street| Some(other.ends[other.end_points().iter().position(|it| it.distance(at) < 0.01)?]);
            street.ends[end] =
                met.iter().find_map(end_of).map_or(End::at(at), |it| End { is_cut: false, access: Access::ALL, ..it });
            // Even at the end of another street, since the nodes of two that end there may differ.
            street.meetings.extend(met.iter().map(|other| Meeting {
                end,
                street: other.id,
                along: other.offset + other.line().nearest(at).0,
            }));
            let widest = met.iter().map(|other| other.half_width()).fold(street.half_width(), f64::max);
            clear[end] = if graph.degree(node) > 2 { widest + 1.5 } else { 0.0 };
            if graph.nodes[node].edges.len() == 1 && line.has_turning_circles {
                street.turning_circle = Some(at);
            }
        }
        let length = street.length();
        if length > clear[0] + clear[1] + 6.0 {
            street.lined = clear[0]..length - clear[1];
            let crossings = [(clear[0], street.lined.start), (clear[1], street.lined.end)];
            street.crossings.extend(crossings.iter().filter(|(clear, _)| *clear > 0.0).map(|(_, along)| along));
        }
        self.narrow(&mut street).await;
        street
    }

    /// Gives up as much of its width as it must to pass the buildings beside it.
    async fn narrow(&self, street: &mut Street) {
        let lots = self.lots_near(street.bounds()).await;
        let length = street.length();
        // What stands across the street that it ends in is not in its way.
        let short_of = |end: usize| {
            if street.meetings.iter().any(|it| it.end == end) { street.half_width().min(length / 2.1) } else { 0.0 }
        };
        let own = street.line().between(short_of(0)..length - short_of(1));
        let walls = lots.iter().filter_map(|lot| Some(&lot.building.as_ref()?.shape)).chain(&self.reserved);
        let walls: Vec<&Region> = walls.filter(|wall| wall.bounds().touches(street.bounds())).collect();
        let gap_to = |line: Segment| walls.iter().map(|wall| wall.gap_to(line)).fold(f64::INFINITY, f64::min);
        let room = Polyline(&own).segments().map(gap_to).fold(f64::INFINITY, f64::min);
        street.turning_circle.take_if(|&mut at| gap_to(Segment::new(at, at)) < 2.0 * street.width + street.pavement);
        let section = street.section.unwrap_or(CrossSection::bare(street.width)).within(room);
        street.width = section.width;
        street.pavement = section.side();
        street.lanes = street.lanes.and(Some(section.lanes as u8));
        street.section = Some(section).filter(|_| street.class != StreetClass::Path);
    }
}

/// The point of the graph that a drawn end means. A street prefers another street to a path.
fn snapped(graph: &PlanarGraph, point: DVec2, line: &StreetSpec, snap: f64) -> DVec2 {
    let nearest = |is_wanted: &dyn Fn(&Edge) -> bool| {
        let (edge, foot) = graph.nearest_joinable(point, is_wanted)?;
        (foot.distance(point) < graph.street_of(edge)?.half_width() + snap).then_some(foot)
    };
    let street = nearest(&|edge| graph.is_for_vehicles(edge) || !line.class.is_for_vehicles());
    street.or_else(|| nearest(&|_| true)).map_or(point, |foot| graph.junction_near(foot, snap).unwrap_or(foot))
}

/// The ground beyond one end of a line.
fn cap(points: &[DVec2], end: usize, half_width: f64) -> Convex {
    let last = points.len() - 1;
    let leg = if end == 0 { Segment::new(points[1], points[0]) } else { Segment::new(points[last - 1], points[last]) };
    Convex::rectangle(leg.to, leg.direction(), 2.0 * half_width + 0.1, half_width + 0.1)
}

/// The ground inside the outline of a street, which ends square where it joins another.
fn without_caps(outline: Vec<DVec2>, Alignment { graph, points, .. }: &Alignment, line: &StreetSpec) -> Vec<Region> {
    let is_joined = |end: &usize| {
        let at = points[end * (points.len() - 1)];
        graph.nearest(at, |edge| graph.street_of(edge).is_some()).is_some_and(|(_, foot)| foot.distance(at) < 0.1)
    };
    let caps: Vec<Convex> = (0..2).filter(is_joined).map(|end| cap(points, end, line.section.half_width())).collect();
    Region::union([&outline[..]]).iter().flat_map(|it| it.without(caps.iter().map(Convex::corners))).collect()
}

/// The greatest slope along a line, and where that is.
pub(super) fn steepest(grade: &Grade, points: &[DVec2]) -> (f64, DVec2) {
    let samples: Vec<DVec2> = Polyline(points).samples(SLOPE_RUN).collect();
    let run = Polyline(points).length() / (samples.len() - 1) as f64;
    let slopes =
        samples.array_windows().map(|&[from, to]| ((grade.at(to) - grade.at(from)).abs() / run.max(1.0), from));
    slopes.max_by(|a, b| a.0.total_cmp(&b.0)).unwrap_or((0.0, points[0]))
}
