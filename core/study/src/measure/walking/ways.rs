//! The ways that can be walked: where each lies, and whether it leads anywhere.

use borough_space::Bounds;
use borough_space::work::Budget;
use borough_town::graph::{Anchor, StreetGraph};
use borough_town::layout::{Layout, Permission, Street, Structure};
use glam::DVec2;
use petgraph::unionfind::UnionFind;
use rustc_hash::FxHashSet;

use super::near::Near;

/// Paths of fewer metres than this that join no other way are a slip of the map's, or the stubs that its edge has left.
const SCRAP: f64 = 1500.0;

#[derive(Default)]
pub(in crate::measure) struct Ways {
    pub(in crate::measure) graph: StreetGraph,
    by_place: Near<usize>,
    /// The streets from this place on are indoors.
    first_indoors: usize,
    /// For each street, whether it is part of a scrap.
    is_scrap: Vec<bool>,
}

impl Ways {
    pub(super) async fn of(layout: &Layout, budget: &Budget) -> Self {
        let mut streets: Vec<_> = layout.streets.iter().filter(|street| street.is_walkable()).cloned().collect();
        let first_indoors = streets.len();
        let mut by_place = Near::default();
        streets.extend(layout.indoors.iter().cloned());
        for (index, street) in streets.iter().enumerate() {
            for side in street.line().segments() {
                by_place.insert_along(side, index);
            }
            budget.spend(80 * street.points.len()).await;
        }
        Self {
            is_scrap: vec![false; streets.len()],
            graph: StreetGraph::new(streets, budget).await,
            by_place,
            first_indoors,
        }
    }

    /// `squares` has the streets that each square joins.
    pub(super) async fn find_scraps(&mut self, squares: impl Iterator<Item = Vec<usize>>, budget: &Budget) {
        let graph = &self.graph;
        let count = self.graph.streets.len();
        // After the streets come the nodes.
        let mut pieces = UnionFind::<usize>::new(count + graph.nodes.len());
        for edge in &graph.edges {
            let is_barred = |node: usize| {
                (0..2).any(|end| {
                    graph.ends_of(edge.street)[end] == node
                        && graph.street_of(edge).ends[end].access.walk == Permission::No
                })
            };
            for node in edge.ends.into_iter().filter(|&node| !is_barred(node)) {
                pieces.union(edge.street, count + node);
            }
            budget.spend(40).await;
        }
        for streets in squares {
            for &[one, other] in streets.array_windows() {
                pieces.union(one, other);
            }
        }
        let mut lengths = vec![0.0; count + graph.nodes.len()];
        let mut with_roads = FxHashSet::default();
        let mut cut = FxHashSet::default();
        for (index, street) in graph.streets.iter().enumerate() {
            let piece = pieces.find_mut(index);
            lengths[piece] += street.length();
            if street.class.is_for_vehicles() {
                with_roads.insert(piece);
            }
            if street.ends.iter().any(|end| end.is_cut) {
                cut.insert(piece);
            }
            budget.spend(60).await;
        }
        let longest = lengths.iter().copied().fold(0.0, f64::max);
        let is_scrap = |piece: usize| {
            let is_a_stub = cut.contains(&piece) && longest >= SCRAP;
            let is_loose = !with_roads.contains(&piece) && (lengths[piece] < longest || !with_roads.is_empty());
            lengths[piece] < SCRAP && (is_a_stub || is_loose)
        };
        self.is_scrap = (0..count).map(|street| is_scrap(pieces.find(street))).collect();
    }

    pub(super) fn is_scrap(&self, street: usize) -> bool {
        self.is_scrap[street]
    }

    /// Whether one can step onto it from the ground beside it.
    pub(super) fn is_on_the_ground(&self, street: usize) -> bool {
        street < self.first_indoors && !self.graph.streets[street].structure.is_off_the_ground()
    }

    /// The places of the streets that may reach into `bounds`, in order.
    pub(super) fn around(&self, bounds: Bounds) -> Vec<usize> {
        let mut near: Vec<usize> = self.by_place.around(bounds).collect();
        near.sort_unstable();
        near.dedup();
        near
    }

    /// The nearest point, within `reach` metres, of a street that passes `is_wanted` and is no scrap.
    pub(in crate::measure) fn nearest(
        &self,
        point: DVec2,
        reach: f64,
        is_wanted: impl Fn(usize, &Street, f64) -> bool,
    ) -> Option<(Anchor, DVec2)> {
        let within = |radius: f64| {
            let feet =
                self.around(Bounds::around(point, radius)).into_iter().filter(|&street| !self.is_scrap[street]).map(
                    |street| {
                        let (along, foot) = self.graph.streets[street].line().nearest(point);
                        (Anchor { street, along }, foot)
                    },
                );
            let is_near = |(anchor, foot): &(Anchor, DVec2)| {
                foot.distance(point) <= radius
                    && is_wanted(anchor.street, &self.graph.streets[anchor.street], foot.distance(point))
            };
            feet.filter(is_near).min_by(|a, b| a.1.distance(point).total_cmp(&b.1.distance(point)))
        };
        [reach.min(24.0), reach.min(120.0), reach].into_iter().find_map(within)
    }

    /// Where somebody who stands at a point starts to walk. That is in a tunnel or indoors only if the point is on the very way.
    pub(super) fn start_near(&self, point: DVec2) -> Option<(Anchor, DVec2)> {
        /// In metres.
        const FARTHEST: f64 = 1000.0;
        const ON_THE_WAY: f64 = 0.3;
        self.nearest(point, FARTHEST, |index, street, away| {
            index < self.first_indoors && street.structure != Structure::Tunnel || away < ON_THE_WAY
        })
    }
}
