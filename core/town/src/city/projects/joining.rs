//! Links what a drawing has left apart: its own streets to each other and to the town's, and those that it has cut off.

use std::collections::BTreeMap;

use borough_space::{Polyline, Region, Segment};
use glam::DVec2;
use petgraph::unionfind::UnionFind;
use rustc_hash::FxHashSet;

use super::ProjectBuilder;
use super::access::is_a_fast_road;
use super::builder::is_joinable;
use super::districts::STUB;
use super::obstacles::Obstacles;
use super::planar_graph::PlanarGraph;
use super::street_spec::StreetSpec;
use crate::city::names::Kind;
use crate::city::proposal::LONGEST_LINK;
use crate::layout::StreetClass;
use crate::scenario::Parameters;

/// Streets that have this many metres of the town's own outside the drawing lead somewhere.
const LEADS_AWAY: f64 = 60.0;
/// The most that one link may cost, in metres of open ground.
const DEAREST: f64 = 500.0;
/// The most that are tried for one drawing. Each leaves one part fewer, so only a drawing in shreds has so many.
const MOST_LINKS: usize = 200;

/// Ways that are joined to each other.
#[derive(Default)]
struct ConnectedWays {
    /// Those of its edges that a link may meet.
    edges: Vec<Segment>,
    /// Metres of the town's own ways in it, outside the drawing.
    outside: f64,
    /// Whether it reaches the drawing and has doors, or is to have some.
    is_needed: bool,
    has_new_streets: bool,
}

impl ProjectBuilder<'_> {
    /// First for vehicles, then for walkers. It gives the end of a warning, if new streets are left without the town.
    pub(super) async fn join_up(&mut self, ground: &Region, taken: &[Region], p: &Parameters) -> Option<String> {
        let bounds = ground.bounds().grown(LONGEST_LINK);
        let mut obstacles: Option<Obstacles> = None;
        let mut complaint = None;
        for class in [StreetClass::Local, StreetClass::Path] {
            let mut hopeless: Vec<Segment> = Vec::new();
            for _ in 0..MOST_LINKS {
                let mut parts = self.parts(ground, class).await;
                // The best joined of them is the town, and the worst goes first.
                parts.sort_by(|a, b| a.outside.total_cmp(&b.outside));
                let town = parts.iter().rposition(|part| part.is_needed).filter(|&it| parts[it].outside >= LEADS_AWAY);
                let is_astray = |&index: &usize| {
                    parts[index].is_needed && Some(index) != town && !hopeless.contains(&parts[index].edges[0])
                };
                let Some(index) = (0..parts.len()).find(is_astray) else { break };
                let stray = parts.remove(index);
                let is_a_goal =
                    |part: &&ConnectedWays| part.is_needed || part.outside >= LEADS_AWAY && stray.outside < LEADS_AWAY;
                let goals: Vec<Segment> = parts.iter().filter(is_a_goal).flat_map(|part| part.edges.clone()).collect();
                if obstacles.is_none() && !goals.is_empty() {
                    obstacles = Some(self.obstacles(bounds, None, taken).await);
                }
                // What leads somewhere already is not worth a street outside the boundary.
                let farthest = if stray.outside < LEADS_AWAY { LONGEST_LINK } else { STUB };
                let is_near = |point: DVec2| ground.depth(point) > -farthest;
                let is_linked = match obstacles.as_ref().filter(|_| !goals.is_empty()) {
                    Some(obstacles) => self.link(obstacles, [&stray.edges, &goals], class, p, is_near).await,
                    None => false,
                };
                if !is_linked {
                    hopeless.push(stray.edges[0]);
                }
                if !is_linked && stray.has_new_streets && stray.outside < LEADS_AWAY {
                    let DVec2 { x, y: z } = stray.edges[0].from;
                    let what = if class == StreetClass::Path { "way" } else { "street for vehicles" };
                    complaint = Some(format!(
                        "has streets at {x:.0},{z:.0} that no {what} within {LONGEST_LINK} m can join; draw one to them"
                    ));
                }
            }
        }
        complaint
    }

    /// Builds the shortest street or path between two sets of lines, if all its points pass `is_near`.
    pub(super) async fn link(
        &mut self,
        obstacles: &Obstacles,
        ends: [&[Segment]; 2],
        class: StreetClass,
        p: &Parameters,
        is_near: impl Fn(DVec2) -> bool,
    ) -> bool {
        let kind = if class == StreetClass::Path { Kind::Walk } else { Kind::Street };
        let line = StreetSpec::new(p, class, None, self.name_for(kind, &[ends[0][0].from]));
        let route = obstacles.route(ends, line.section.width / 2.0, DEAREST, self.budget).await;
        let Some(points) = route.filter(|points| Polyline(points).samples(STUB / 3.0).all(&is_near)) else {
            return false;
        };
        let Ok(alignment) = self.align(&points, line, 0.0).await else { return false };
        self.build(alignment).await;
        true
    }

    /// For vehicles, unless `class` is that of a path.
    async fn parts(&self, ground: &Region, class: StreetClass) -> Vec<ConnectedWays> {
        let bounds = ground.bounds().grown(LONGEST_LINK);
        let mut ways = self.layout.streets.clone();
        ways.retain(|way| way.bounds().touches(bounds));
        ways.retain(|way| if class == StreetClass::Path { way.is_walkable() } else { way.class.is_for_vehicles() });
        let lots = self.lots_near(bounds).await;
        let served: FxHashSet<u64> = lots.iter().filter(|lot| lot.building.is_some()).map(|lot| lot.street).collect();
        let graph = PlanarGraph::of(ways, self.budget).await;
        let mut joined = UnionFind::<usize>::new(graph.nodes.len());
        for (_, edge) in graph.edges() {
            joined.union(edge.ends[0], edge.ends[1]);
        }
        let mut parts = BTreeMap::<usize, (ConnectedWays, bool)>::new();
        for (edge, street) in graph.edges().filter_map(|(_, edge)| Some((edge, graph.street_of(edge)?))) {
            let (part, is_near) = parts.entry(joined.find_mut(edge.ends[0])).or_default();
            let line = edge.segment;
            let reaches_in = line.bounds().touches(ground.bounds().grown(1.0)) && ground.gap_to(line) < 1.0;
            *is_near |= reaches_in;
            part.has_new_streets |= street.is_drawn;
            part.is_needed |= street.is_drawn || served.contains(&street.id) || street.class.is_for_vehicles();
            let is_barred = class != StreetClass::Path
                && self.keys_at(ground.centroid()).is_masterplanned
                && is_a_fast_road(street);
            if is_joinable(street) && !is_barred {
                part.edges.push(line);
            }
            let is_inside = ground.contains(line.from) && ground.contains(line.to);
            if !street.is_drawn && !is_inside {
                part.outside += line.length();
            }
            self.budget.spend(100 + 10 * ground.corner_count()).await;
        }
        let parts =
            parts.into_values().map(|(part, is_near)| ConnectedWays { is_needed: part.is_needed && is_near, ..part });
        parts.filter(|part| !part.edges.is_empty()).collect()
    }
}
