//! The parts of the walking graph that nobody may pass through: private ways, and whatever lies behind them.
//!
//! A walk may start or end in such a zone. So people reach their own door and the shop at the end of a customers' drive, but
//! take no short cut.

use borough_space::work::Budget;
use petgraph::unionfind::UnionFind;

use super::walking::Walks;

pub(super) const PUBLIC: u32 = u32::MAX;
/// Public ways of this many minutes' walk in all are a network of their own, even if they are not the longest.
const NETWORK: f64 = 60.0;

/// For each node, a number for its zone, or [`PUBLIC`].
pub(super) async fn zones_of(walks: &Walks, budget: &Budget) -> Vec<u32> {
    let count = walks.nodes.len();
    if !walks.links.iter().any(|link| link.is_private) {
        return vec![PUBLIC; count];
    }
    let mut pieces = UnionFind::<usize>::new(count);
    let mut minutes = vec![0.0; count];
    let public = || walks.links.iter().filter(|link| !link.is_private);
    for link in public() {
        pieces.union(link.ends[0], link.ends[1]);
        budget.spend(20).await;
    }
    for link in public().filter(|link| link.stretch.is_some()) {
        minutes[pieces.find_mut(link.ends[0])] += link.minutes;
        budget.spend(10).await;
    }
    let least = minutes.iter().copied().fold(0.0, f64::max).min(NETWORK);
    let is_public: Vec<bool> = (0..count).map(|node| minutes[pieces.find_mut(node)] >= least).collect();
    for link in walks.links.iter().filter(|link| link.is_private && link.ends.iter().all(|&node| !is_public[node])) {
        pieces.union(link.ends[0], link.ends[1]);
        budget.spend(20).await;
    }
    (0..count).map(|node| if is_public[node] { PUBLIC } else { pieces.find_mut(node) as u32 }).collect()
}
