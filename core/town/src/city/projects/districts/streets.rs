//! Lays out the streets of a cleared district, among what stays.

use super::placer::{StreetPlacer, StreetStub};
use super::{ClearedDistrict, PROBE, STUB};
use crate::city::amenities::SCHOOL_GROUNDS;
use crate::city::names::Kind;
use crate::city::projects::ProjectBuilder;
use crate::city::projects::access::limit_access;
use crate::city::projects::patterns::{self};
use crate::city::projects::planar_graph::PlanarGraph;
use crate::city::projects::street_spec::StreetSpec;
use crate::city::projects::streets::steepest;
use crate::layout::{Grade, StreetClass, Use, WayKind};
use crate::scenario::{District, Parameters, Pattern, Pin, Subject};
use borough_space::{Bounds, Polyline, Purpose, Region, Rng, Segment};
use glam::{DVec2, Vec2Swizzles};

/// A dead end shorter than this, in metres, serves no lot of its own.
const SHORTEST_DEAD_END: f64 = 29.0;

impl ProjectBuilder<'_> {
    /// A masterplan whose keys do not space its streets has long blocks, just deep enough for two rows of buildings.
    fn street_keys(&self, site: &ClearedDistrict<'_>, axis: DVec2, mut rng: Rng) -> Parameters {
        /// In metres: the length of a block, and the depth of a house with its front garden.
        const LONG: f64 = 120.0;
        const HOUSE: f64 = 13.6;
        /// In metres: the strip before a block of flats, and what a drive adds to a front garden.
        const STRIP: f64 = 1.5;
        const DRIVE: f64 = 1.5;
        /// With more cars than this for each home, the kerbs cannot hold them, so houses get drives.
        const CARS_AT_THE_KERB: f64 = 0.8;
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
        let drives = if site.district.brief.parking.is_some_and(|cars| cars > CARS_AT_THE_KERB) { DRIVE } else { 0.0 };
        let row = (HOUSE + drives).max(p.building_depth + STRIP) + (p.setback - STRIP).max(0.0);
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

    pub(in crate::city::projects) async fn lay_out_streets(&mut self, site: &ClearedDistrict<'_>) {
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
