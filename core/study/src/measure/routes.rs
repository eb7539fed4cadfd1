//! Shortest walks from some destinations to all that is near them, and the people who take those walks.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use borough_space::Rng;
use borough_space::work::Budget;

use super::private_ground::{PUBLIC, zones_of};
use super::walking::{Entrance, Link, Walks};

/// Routes that differ by fewer minutes are equally good, and share their walkers.
const TIE: f64 = 0.01;
/// Units of work for each node of a graph that is laid out, searched or loaded.
const NODE_COST: usize = 50;
const UNREACHED: u32 = u32::MAX;

#[derive(Clone, Copy, Default)]
struct PathStep {
    to: u32,
    link: u32,
    minutes: f64,
}

/// The graph of [`Walks`], laid out for many searches.
pub(super) struct Paths {
    /// Where each node's steps start.
    starts: Vec<usize>,
    steps: Vec<PathStep>,
    /// For each node, the piece of private ground that it lies in, or [`PUBLIC`].
    zones: Vec<u32>,
}

impl Paths {
    pub(super) async fn of(walks: &Walks, budget: &Budget) -> Self {
        let zones = zones_of(walks, budget).await;
        // A private link between two public nodes leads to nothing of its own.
        let is_of_use = |link: &Link| !link.is_private || link.ends.iter().any(|&node| zones[node] != PUBLIC);
        // Each node's steps are filled in from their end, which leaves its entry at their start.
        let mut starts = vec![0; walks.nodes.len() + 1];
        for links in walks.links.chunks(1000) {
            for node in links.iter().filter(|link| is_of_use(link)).flat_map(|link| link.ends) {
                starts[node] += 1;
            }
            budget.spend(NODE_COST / 10 * links.len()).await;
        }
        for node in 1..starts.len() {
            starts[node] += starts[node - 1];
        }
        let mut steps = vec![PathStep::default(); 2 * walks.links.len()];
        for (link, index) in walks.links.iter().zip(0..).filter(|(link, _)| is_of_use(link)) {
            for [from, to] in [link.ends, [link.ends[1], link.ends[0]]] {
                starts[from] -= 1;
                steps[starts[from]] = PathStep { to: to as u32, link: index, minutes: link.minutes };
            }
            budget.spend(NODE_COST / 2).await;
        }
        Self { starts, steps, zones }
    }

    /// The same minutes between the nodes that are `kept`, without the dead ends, the bends and the lesser junctions between them.
    /// Its links mean nothing.
    pub(super) async fn between(&self, kept: impl Iterator<Item = usize>, budget: &Budget) -> Self {
        let mut is_kept = vec![false; self.zones.len()];
        for node in kept {
            is_kept[node] = true;
        }
        let mut steps = self.steps.clone();
        let mut counts = self.starts.array_windows().map(|[a, b]| b - a).collect::<Vec<usize>>();
        let mut doubtful: Vec<usize> = (0..is_kept.len()).rev().collect();
        while let Some(node) = doubtful.pop() {
            budget.spend(NODE_COST / 2).await;
            let own = self.starts[node];
            let is_alike =
                |step: &PathStep| self.zones[step.to as usize] == self.zones[node] && step.to as usize != node;
            let (first, second) = match steps[own..own + counts[node]] {
                _ if is_kept[node] => continue,
                [only] => (only, None),
                [one, other] if is_alike(&one) && is_alike(&other) && one.to != other.to => (one, Some(other)),
                _ => continue,
            };
            counts[node] = 0;
            for (near, far) in [(Some(first), second), (second, Some(first))] {
                let Some(near) = near else { continue };
                let theirs = self.starts[near.to as usize]..self.starts[near.to as usize] + counts[near.to as usize];
                let Some(back) = theirs.clone().find(|&step| steps[step].to as usize == node) else { continue };
                if let Some(far) = far {
                    steps[back] = PathStep { minutes: near.minutes + far.minutes, ..far };
                } else {
                    steps.swap(back, theirs.end - 1);
                    counts[near.to as usize] -= 1;
                    doubtful.push(near.to as usize);
                }
            }
        }
        let left = self.starts.iter().zip(counts).map(|(&start, count)| steps[start..start + count].to_vec());
        let mut left: Vec<Vec<PathStep>> = left.collect();
        for most in [3, 3, 4, 4, 5] {
            for node in (0..left.len()).filter(|&node| !is_kept[node]) {
                budget.spend(1 + 100 * left[node].len()).await;
                if (1..=most).contains(&left[node].len()) {
                    self.bypass(node, &mut left);
                }
            }
        }
        let mut fewer = Self { starts: vec![0], steps: left.concat(), zones: self.zones.clone() };
        for steps in &left {
            fewer.starts.push(fewer.starts[fewer.starts.len() - 1] + steps.len());
        }
        fewer
    }

    /// Takes a junction out, and joins each two of its neighbours by the way through it.
    fn bypass(&self, node: usize, steps: &mut [Vec<PathStep>]) {
        if steps[node].iter().any(|step| self.zones[step.to as usize] != self.zones[node]) {
            return;
        }
        let mut own = std::mem::take(&mut steps[node]);
        own.retain(|step| step.to as usize != node);
        for near in &own {
            let theirs = &mut steps[near.to as usize];
            theirs.retain(|step| step.to as usize != node);
            for far in own.iter().filter(|far| far.to != near.to) {
                let minutes = near.minutes + far.minutes;
                match theirs.iter_mut().find(|step| step.to == far.to) {
                    Some(known) => known.minutes = known.minutes.min(minutes),
                    None => theirs.push(PathStep { minutes, ..*far }),
                }
            }
        }
    }

    fn from(&self, node: usize) -> &[PathStep] {
        &self.steps[self.starts[node]..self.starts[node + 1]]
    }
}

#[derive(Clone, Copy)]
struct Visit {
    minutes: f64,
    /// Its place among the nodes that were reached.
    rank: u32,
    is_entrance: bool,
}

/// One search. Its room is used again by the next.
pub(super) struct Routes<'a> {
    paths: &'a Paths,
    visits: Vec<Visit>,
    /// The nodes that were reached, from the nearest on.
    reached: Vec<u32>,
    /// The pieces of private ground in which it starts, in order. It leads out of no others.
    own_zones: Vec<u32>,
}

impl<'a> Routes<'a> {
    const UNVISITED: Visit = Visit { minutes: f64::INFINITY, rank: UNREACHED, is_entrance: false };

    pub(super) fn new(paths: &'a Paths) -> Self {
        Self { paths, visits: vec![Self::UNVISITED; paths.starts.len()], reached: Vec::new(), own_zones: Vec::new() }
    }

    /// Finds the way to the nearest of `entrances` from every node within `longest` minutes of one.
    pub(super) async fn search(&mut self, entrances: &[Entrance], longest: f64, budget: &Budget) {
        for node in self.reached.drain(..) {
            self.visits[node as usize] = Self::UNVISITED;
        }
        self.own_zones.clear();
        self.improve(entrances, longest, budget).await;
    }

    /// Adds entrances to a search. Its minutes are right afterward, but its routes can no longer be followed.
    pub(super) async fn improve(&mut self, entrances: &[Entrance], longest: f64, budget: &Budget) {
        self.own_zones.extend(entrances.iter().map(|&(node, _)| self.paths.zones[node]).filter(|&zone| zone != PUBLIC));
        self.own_zones.sort_unstable();
        // The bits of a positive number sort as it does.
        let mut frontier = BinaryHeap::new();
        let offer = |frontier: &mut BinaryHeap<_>, visit: &mut Visit, node: u32, minutes: f64, is_entrance: bool| {
            if minutes < visit.minutes && minutes <= longest {
                visit.minutes = minutes;
                visit.is_entrance = is_entrance;
                frontier.push(Reverse((minutes.to_bits(), node)));
            }
        };
        for &(node, minutes) in entrances {
            offer(&mut frontier, &mut self.visits[node], node as u32, minutes, true);
        }
        while let Some(Reverse((bits, node))) = frontier.pop() {
            let Visit { minutes, rank, .. } = self.visits[node as usize];
            if minutes.to_bits() != bits {
                continue;
            } else if rank == UNREACHED {
                self.visits[node as usize].rank = self.reached.len() as u32;
                self.reached.push(node);
            }
            for step in self.paths.from(node as usize) {
                if self.may_go(node, step.to) {
                    offer(&mut frontier, &mut self.visits[step.to as usize], step.to, minutes + step.minutes, false);
                }
            }
            budget.spend(NODE_COST).await;
        }
    }

    /// Whether the search may go on from one node to the next.
    #[inline]
    fn may_go(&self, from: u32, to: u32) -> bool {
        let zone = self.paths.zones[from as usize];
        zone == PUBLIC || self.paths.zones[to as usize] != PUBLIC || self.own_zones.binary_search(&zone).is_ok()
    }

    /// Each node that was reached, with its minutes.
    pub(super) fn reached(&self) -> impl Iterator<Item = (usize, f64)> {
        self.reached.iter().map(|&node| (node as usize, self.visits[node as usize].minutes))
    }

    /// Infinite if it was not reached.
    pub(super) fn minutes_to(&self, node: usize) -> f64 {
        self.visits[node].minutes
    }

    /// Adds to the `loads` of the links those who set out from each node. `setting_out` is given a node and its minutes.
    pub(super) async fn load(&self, setting_out: impl Fn(usize, f64) -> f64, loads: &mut [f64], budget: &Budget) {
        let mut walkers = vec![0.0; self.reached.len()];
        for (walkers, (node, minutes)) in walkers.iter_mut().zip(self.reached()) {
            *walkers = setting_out(node, minutes);
            budget.spend(NODE_COST / 5).await;
        }
        for (rank, &node) in self.reached.iter().enumerate().rev() {
            budget.spend(NODE_COST / 3).await;
            if walkers[rank] == 0.0 || self.visits[node as usize].is_entrance {
                continue;
            }
            let share = walkers[rank] / self.onward(node).count() as f64;
            for step in self.onward(node) {
                loads[step.link as usize] += share;
                walkers[self.visits[step.to as usize].rank as usize] += share;
            }
        }
    }

    /// Each link of a route from a node that was reached, with the node that it leads to. The last is an entrance. With
    /// `ties` it is any of the equally good routes, and otherwise the very best.
    pub(super) fn follow(&self, mut node: usize, mut ties: Option<Rng>) -> Vec<(usize, usize)> {
        let mut route = Vec::new();
        let minutes_by = |step: &&PathStep| step.minutes + self.minutes_to(step.to as usize);
        while !self.visits[node].is_entrance {
            let mut steps = self.onward(node as u32);
            let count = self.onward(node as u32).count() as i32;
            let step = match ties.as_mut().filter(|_| count > 1) {
                Some(rng) => steps.nth(rng.whole(0..=count - 1) as usize),
                None => steps.min_by(|a, b| minutes_by(a).total_cmp(&minutes_by(b))),
            };
            let Some(step) = step else { break };
            node = step.to as usize;
            route.push((step.link as usize, node));
        }
        route
    }

    /// The steps from a node that lie on a best route.
    fn onward(&self, node: u32) -> impl Iterator<Item = &PathStep> {
        let own = self.visits[node as usize];
        self.paths.from(node as usize).iter().filter(move |step| {
            let next = self.visits[step.to as usize];
            next.rank < own.rank && next.minutes + step.minutes <= own.minutes + TIE && self.may_go(step.to, node)
        })
    }
}
