//! Clears a district, and lays out its streets among what stays.

use std::sync::Arc;

use borough_space::document::printable;
use borough_space::work::Budget;
use borough_space::{Bounds, Polyline, Purpose, Region, Rng, Segment, indices};
use glam::{DVec2, IVec2, Vec2Swizzles};

use super::ProjectBuilder;
use super::access::limit_access;
use super::builder::key_of;
use super::demolition::GRAZE;
use super::obstacles::Obstacles;
use super::patterns::{self, GuideLine};
use super::planar_graph::{Edge, Owner, PlanarGraph};
use super::street_spec::StreetSpec;
use super::streets::steepest;
use crate::city::amenities::SCHOOL_GROUNDS;
use crate::city::masterplan::{AROUND, Character};
use crate::city::names::Kind;
use crate::layout::{Grade, Street, StreetClass, Use, WayKind};
use crate::scenario::{District, Mark, Parameters, Pattern, Pin, Subject};

/// How far beyond the boundary a new street may go to meet an old one, in metres.
pub(super) const STUB: f64 = 30.0;
/// A new street takes an old junction or end that is within this many metres of where it would arrive.
const SAME_JUNCTION: f64 = 13.0;
/// A dead end shorter than this, in metres, serves no lot of its own.
const SHORTEST_DEAD_END: f64 = 29.0;
/// The cosine of the angle under which two streets run side by side: 37°.
const SIDE_BY_SIDE: f64 = 0.8;
/// Metres between the points of a line that are looked at.
const PROBE: f64 = 2.0;

/// A district that has been cleared.
pub(super) struct ClearedDistrict<'a> {
    pub(super) district: &'a District,
    pub(super) index: usize,
    /// All within its boundary that no later district takes.
    pub(super) ground: Region,
    /// What has been cleared of that.
    pub(super) open: Vec<Region>,
    /// The same without a map's water, in a masterplan.
    dry: Vec<Region>,
    /// The lots of the buildings that stay in it.
    pub(super) spared: Vec<Region>,
    /// Where its park should be.
    pub(super) heart: DVec2,
    /// That of the town around it, if it is to be like that.
    pub(super) character: Option<Character>,
}

impl ClearedDistrict<'_> {
    /// Sets its choices apart from those of any other, and of itself with another seed.
    pub(super) fn key(&self) -> IVec2 {
        let seed = self.district.seed.as_deref().unwrap_or("1");
        key_of(&[self.ground.bounds().min], xxhash_rust::xxh3::xxh3_64(seed.as_bytes()))
    }
}

/// An old street that ends at the cleared ground.
struct StreetStub {
    node: usize,
    /// Its last piece, toward its end.
    leg: Segment,
    street: Arc<Street>,
}

impl<'a> ProjectBuilder<'a> {
    pub(super) async fn clear_district(&mut self, index: usize) -> ClearedDistrict<'a> {
        let district = &self.proposal.districts[index];
        let outline = |district: &District| Region::inside(district.area.outline());
        let later: Vec<Region> = self.proposal.districts[index + 1..].iter().map(outline).collect();
        let whole = outline(district);
        let mut spared = Vec::new();
        let ground = Region::gathered(&whole.without(later.iter().map(Region::outline)));
        for &point in &district.keep {
            if self.building_at(point).await.is_none() {
                self.warn_of(district, format!("has no building to keep at {:.0},{:.0}", point.x, point.y));
            }
        }
        for lot in self.lots_near(whole.bounds()).await {
            let Some(building) = &lot.building else { continue };
            if building.shape.lies_within(&whole) && !self.is_kept(&lot) {
                // All of its lot that lies outside stays a garden.
                if lot.shape.lies_within(&whole) { self.withdraw(&lot) } else { self.demolish(&lot).await }
            } else if building.shape.shared_area(&whole) > GRAZE {
                spared.push(lot.shape.clone().oriented());
            }
            self.budget.spend(3000 + 20 * whole.corner_count() + 2 * self.layout.lots.len()).await;
        }
        self.take_up_streets(&whole).await;
        let mut staying = self.standing(whole.bounds()).await;
        staying.extend(spared.iter().flat_map(Region::rings).map(<[DVec2]>::to_vec));
        let open = self.left_of(&ground, &staying).await;
        self.clear(&open).await;
        let waters = self.waters.iter().map(|(water, _)| water).filter(|it| it.bounds().touches(whole.bounds()));
        let waters: Vec<Vec<DVec2>> = waters.flat_map(Region::rings).map(<[DVec2]>::to_vec).collect();
        let p = &self.district_keys[index];
        let dry = if p.is_masterplanned && !waters.is_empty() {
            self.left_of(&Region::gathered(&open), &waters).await
        } else {
            open.clone()
        };
        let marks = if district.is_laid_out() { &self.proposal.marks[..] } else { &[] };
        let heart = heart_of(&ground, &dry, marks, p.park_share);
        let is_like_them = district.brief.is_like_its_neighbours && district.is_laid_out() && p.is_masterplanned;
        let character = is_like_them.then(|| Character::around(&whole, &self.layout, p.dwelling_area)).flatten();
        if let Some(Character { floors: [low, high], .. }) = character {
            let p = &mut self.district_keys[index];
            p.min_floors = if district.sets("buildings.min_floors") { p.min_floors } else { low.min(p.max_floors) };
            p.max_floors = if district.sets("buildings.max_floors") { p.max_floors } else { high.max(p.min_floors) };
        } else if is_like_them {
            self.warn_of(district, format!("has too few homes within {AROUND} m to be like them (`like_neighbours`)"));
        }
        ClearedDistrict { district, index, ground, open, dry, spared, heart, character }
    }

    /// A masterplan whose keys do not space its streets has long blocks, just deep enough for two rows of buildings.
    fn street_keys(&self, site: &ClearedDistrict<'_>, axis: DVec2, mut rng: Rng) -> Parameters {
        /// In metres: the length of a block, and the depth of a house with its front garden.
        const LONG: f64 = 120.0;
        const HOUSE: f64 = 13.6;
        let mut p = self.district_keys[site.index].clone();
        let usual = Parameters::default();
        let is_spaced = ["streets.spacing_m", "streets.cross_spacing_m"].iter().any(|key| site.district.sets(key));
        if !p.is_masterplanned
            || is_spaced
            || p.grid_pitch() != usual.grid_pitch()
            || !matches!(p.pattern, Pattern::Grid | Pattern::Mixed)
        {
            return p;
        }
        let drives = if site.district.brief.parking.is_some_and(|cars| cars > 0.8) { 1.5 } else { 0.0 };
        let row = (HOUSE + drives).max(p.building_depth + 1.5) + (p.setback - 1.5).max(0.0);
        let least = 2.0 * (p.local_section().half_width() + row) + p.facing_distance + 0.5;
        let like = site.character.as_ref().and_then(|it| it.street_spacing);
        let mut pitch = DVec2::new(
            LONG * rng.between(0.85, 1.15),
            like.unwrap_or(0.0).clamp(least, least.max(LONG)) + rng.between(0.0, 4.0),
        );
        let extent = |way: DVec2| {
            let depths = site.ground.outline().iter().map(|corner| way.dot(*corner));
            depths.clone().fold(f64::MIN, f64::max) - depths.fold(f64::MAX, f64::min)
        };
        // Blocks mostly lie along the site, and another seed may lay them across a square one.
        if extent(axis) * rng.between(0.75, 1.33) < extent(axis.perp()) {
            pitch = pitch.yx();
        }
        p.cross_spacing = pitch.x;
        p.spacing = pitch.y;
        p
    }

    /// `complaint` ends a sentence that begins with the district.
    pub(super) fn warn_of(&mut self, district: &District, complaint: String) {
        let warning = printable(&format!("district `{}` {complaint}", district.name));
        self.project.warnings.push((district.area.bounds(), warning));
    }

    pub(super) fn pins_in(&self, site: &ClearedDistrict<'_>) -> impl Iterator<Item = Pin> {
        self.proposal.marks.iter().filter_map(|mark| mark.as_a_pin()).filter(|pin| site.ground.contains(pin.at))
    }

    pub(super) async fn lay_out_streets(&mut self, site: &ClearedDistrict<'_>) {
        if site.open.is_empty() {
            return;
        }
        let p = self.district_keys[site.index].clone();
        let bounds = site.ground.bounds().grown(STUB + 10.0);
        let grade = self.grade_over(bounds).await;
        let obstacles = self.obstacles(bounds, Some(&grade), &site.spared).await;
        let mut graph = PlanarGraph::of(self.ways_near(bounds).await, self.budget).await;
        let usual = DVec2::from_angle(p.orientation.to_radians());
        let guides = StreetPlacer { site, obstacles: &obstacles, p: &p }.guides(&graph);
        let axis =
            if site.district.names("streets.orientation_deg") { usual } else { patterns::best_axis(&guides, usual) };
        let rng = self.generator.rng(Purpose::Drawings).at(site.key());
        let p = self.street_keys(site, axis, rng.with(1));
        let placer = StreetPlacer { site, obstacles: &obstacles, p: &p };
        let mut runs = Vec::new();
        for draft in patterns::draw(&site.ground, &p, axis, &guides, rng) {
            let kind = match p.pattern {
                _ if draft.is_a_close => Kind::DeadEnd,
                Pattern::Organic => Kind::OldLane,
                Pattern::CulDeSac => Kind::Suburban,
                _ => Kind::Street,
            };
            let mut line = StreetSpec::new(&p, StreetClass::Local, None, self.name_for(kind, &draft.points));
            line.has_turning_circles = draft.is_a_close;
            runs.extend(
                placer.runs(&graph, &draft.points, &line, self.budget).await.into_iter().map(|it| (it, line.clone())),
            );
        }
        for (points, line) in runs {
            graph.add(&points, line, self.budget).await;
        }
        graph.prune(SHORTEST_DEAD_END, self.budget).await;
        for stub in placer.stubs(&graph) {
            self.carry_on(&placer, &mut graph, &stub).await;
        }
        for school in self.pins_in(site).filter(|pin| pin.purpose == Use::School).collect::<Vec<Pin>>() {
            self.open_a_block(site, &mut graph, school.at, 1.03 * SCHOOL_GROUNDS.start).await;
        }
        if p.is_masterplanned {
            let has_a_park = self.proposal.marks.iter().any(|it| {
                it.subject == Subject::Place(Use::Park) && it.is_an_outline() && site.ground.contains(it.points[0])
            });
            let park = if has_a_park { 0.0 } else { 0.95 * p.park_share * site.ground.area() };
            self.open_a_block(site, &mut graph, site.heart, park).await;
            graph.prune(SHORTEST_DEAD_END, self.budget).await;
            limit_access(&mut graph, &site.ground, &p);
        }
        graph.prune(SHORTEST_DEAD_END, self.budget).await;
        if p.is_masterplanned {
            self.add_desire_lines(&mut graph, &site.ground, &obstacles, &p).await;
        }
        self.warn_of_slopes(site.district, &graph, &grade);
        let complaint = if p.is_masterplanned {
            self.lay_as_if_frozen(site, &graph, &p).await
        } else {
            self.lay(&graph, &grade, &site.open).await;
            self.join_up(&site.ground, &site.spared, &p).await
        };
        if let Some(complaint) = complaint {
            self.warn_of(site.district, complaint);
        }
    }

    /// Leads an old street on to the first new one: straight ahead, or else by the shortest way.
    async fn carry_on(
        &self,
        placer: &StreetPlacer<'_>,
        graph: &mut PlanarGraph,
        StreetStub { node, leg, street }: &StreetStub,
    ) {
        let is_a_street = street.class.is_for_vehicles();
        let is_a_route = is_a_street || street.class == StreetClass::Trail || street.kind == Some(WayKind::Pedestrian);
        if graph.nodes[*node].edges.len() != 1 || !is_a_route {
            return;
        }
        let name = street.label.name.as_deref().map_or_else(|| self.name_for(Kind::Walk, &[leg.to]), str::to_owned);
        let line =
            StreetSpec::new(placer.p, if is_a_street { StreetClass::Local } else { StreetClass::Path }, None, name);
        let reach = 1.2 * placer.p.grid_pitch().max_element();
        let half_width = line.section.width / 2.0;
        let ahead = placer.ahead(graph, leg, reach, half_width).filter(|&end| {
            let samples = Polyline(&[leg.to, end]).samples(4.0 * PROBE).collect::<Vec<DVec2>>();
            samples.iter().all(|&at| placer.site.ground.depth(at) > -STUB / 2.0)
                && 2 * samples.iter().filter(|&&at| placer.is_crowded(graph, at, leg.direction())).count()
                    < samples.len()
        });
        self.budget.spend(200 * graph.nodes.len()).await;
        let points = match ahead {
            Some(end) => Some(vec![leg.to, end]),
            None => {
                let new = graph
                    .edges()
                    .filter(|(_, edge)| graph.street_of(edge).is_none_or(|it| it.is_drawn && it.id != street.id));
                let goals: Vec<Segment> = new.map(|(_, edge)| edge.segment).collect();
                placer.obstacles.route([&[Segment::new(leg.to, leg.to)], &goals], half_width, reach, self.budget).await
            }
        };
        if let Some(points) = points {
            graph.add(&points, line, self.budget).await;
        }
    }

    /// Takes out new streets until the block at `point` has so many m².
    async fn open_a_block(&self, site: &ClearedDistrict<'_>, graph: &mut PlanarGraph, point: DVec2, area: f64) {
        /// In metres each way: more than any school needs.
        const REACH: f64 = 260.0;
        /// So many streets may go, or one for each so many m².
        const MOST_STREETS: usize = 8;
        const FOR_ONE_STREET: f64 = 1300.0;
        let around = Bounds::around(point, REACH.max(area.sqrt()));
        let open = Region::gathered(&Region::gathered(&site.dry).within([&around.corners()[..]]));
        let mut taken = self.standing(around).await;
        taken.retain(|ring| Bounds::of(ring).touches(open.bounds()));
        taken.extend(self.reserved.iter().map(|it| it.outline().to_vec()));
        let open = Region::gathered(&self.left_of(&open, &taken).await);
        for _ in 0..MOST_STREETS.max((area / FOR_ONE_STREET) as usize) {
            let mut chains = graph.chains();
            chains.retain(|chain| Bounds::of(&chain.points).touches(around));
            let half_width = |line: usize| graph.lines[line].section.half_width();
            let outlines = chains.iter().map(|chain| Polyline(&chain.points).outline(half_width(chain.line)));
            let blocks = self.left_of(&open, &outlines.collect::<Vec<Vec<DVec2>>>()).await;
            let block = blocks.into_iter().max_by(|a, b| a.depth(point).total_cmp(&b.depth(point)));
            let Some(block) = block.filter(|block| block.area() < area) else { return };
            let middle = |points: &[DVec2]| Polyline(points).at(Polyline(points).length() / 2.0).0;
            chains.retain(|chain| block.depth(middle(&chain.points)) > -half_width(chain.line) - 1.0);
            let away = |points: &[DVec2]| middle(points).distance(point);
            let Some(nearest) = chains.iter().min_by(|a, b| away(&a.points).total_cmp(&away(&b.points))) else {
                return;
            };
            graph.remove(nearest);
        }
    }

    fn warn_of_slopes(&mut self, district: &District, graph: &PlanarGraph, grade: &Grade) {
        let slopes = graph.chains().into_iter().map(|chain| steepest(grade, &chain.points));
        let too_steep = slopes.filter(|(slope, _)| *slope > 1.25 * self.generator.parameters().max_slope);
        if let Some((slope, DVec2 { x, y: z })) = too_steep.max_by(|a, b| a.0.total_cmp(&b.0)) {
            let slope = 100.0 * slope;
            self.warn_of(
                district,
                format!("has a street of {slope:.0}% at {x:.0},{z:.0}, which the land forces past `streets.max_slope`"),
            );
        }
    }
}

/// The place that is nearest to the middle of a site, among those with room around them for its park, clear of what is drawn.
fn heart_of(site: &Region, open: &[Region], marks: &[Arc<Mark>], park_share: f64) -> DVec2 {
    /// The places that are tried along each side.
    const TRIES: i32 = 16;
    let bounds = site.bounds();
    let middle = site.centroid();
    let half = (park_share * site.area()).sqrt() / 2.0;
    let room =
        |at: DVec2| open.iter().filter(|it| it.bounds().contains(at)).map(|it| it.depth(at)).fold(-1e3, f64::max);
    // What changes or removes a building afterwards must not move the layout under it.
    let is_in_the_way = |mark: &&Arc<Mark>| match mark.subject {
        Subject::Street { .. } => true,
        Subject::Place(purpose) => purpose == Use::School,
        subject => matches!(subject, Subject::Building { .. }) && mark.is_an_outline(),
    };
    let from_a_mark =
        |at: DVec2| marks.iter().filter(is_in_the_way).map(|mark| mark.distance_to(at)).fold(f64::INFINITY, f64::min);
    let worth = |at: DVec2| room(at).min(from_a_mark(at)).min(half + 10.0) - 0.3 * at.distance(middle);
    let places = indices(IVec2::ZERO, IVec2::splat(TRIES))
        .map(|it| bounds.min + bounds.size() * it.as_dvec2() / f64::from(TRIES));
    places.map(|at| (worth(at), at)).max_by(|a, b| a.0.total_cmp(&b.0)).map_or(middle, |(_, at)| at)
}

/// Decides where in a district a line may become a street.
struct StreetPlacer<'a> {
    site: &'a ClearedDistrict<'a>,
    obstacles: &'a Obstacles,
    p: &'a Parameters,
}

impl StreetPlacer<'_> {
    fn stubs(&self, graph: &PlanarGraph) -> Vec<StreetStub> {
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
    fn guides(&self, graph: &PlanarGraph) -> Vec<GuideLine> {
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
    fn is_crowded(&self, graph: &PlanarGraph, point: DVec2, direction: DVec2) -> bool {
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
    async fn runs(&self, graph: &PlanarGraph, points: &[DVec2], line: &StreetSpec, budget: &Budget) -> Vec<Vec<DVec2>> {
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
    fn ahead(&self, graph: &PlanarGraph, leg: &Segment, reach: f64, half_width: f64) -> Option<DVec2> {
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
