//! Shortest walks from some destinations to all that is near them, and the people who take those walks.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use borough_space::Rng;
use borough_space::work::Budget;
use petgraph::visit::EdgeRef;

use super::walking::Walks;

/// Routes that differ by fewer minutes are equally good, and share their walkers.
const TIE: f64 = 0.01;
/// Units of work for each node of a graph that is laid out, searched or loaded.
const NODE_COST: usize = 50;
const UNREACHED: u32 = u32::MAX;

/// A node at which a destination is entered, and the minutes from there to it.
pub(super) type Entrance = (usize, f64);

#[derive(Clone, Copy)]
struct Step {
    to: u32,
    edge: u32,
    minutes: f64,
}

/// The graph of [`Walks`], laid out for many searches.
pub(super) struct Paths {
    /// Where each node's steps start.
    starts: Vec<usize>,
    steps: Vec<Step>,
}

impl Paths {
    pub(super) async fn of(walks: &Walks, budget: &Budget) -> Self {
        let (mut starts, mut steps) = (vec![0], Vec::new());
        for edges in walks.graph.node_indices().map(|node| walks.graph.edges(node)) {
            steps.extend(edges.map(|it| Step {
                to: it.target().index() as u32,
                edge: it.id().index() as u32,
                minutes: *it.weight(),
            }));
            starts.push(steps.len());
            budget.spend(NODE_COST / 2).await;
        }
        Self { starts, steps }
    }

    /// Those of one of the nodes that stand for a kind of destination.
    pub(super) fn entrances(&self, kind: usize) -> Vec<Entrance> {
        self.from(kind).iter().map(|step| (step.to as usize, step.minutes)).collect()
    }

    fn from(&self, node: usize) -> &[Step] {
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
}

impl<'a> Routes<'a> {
    const UNVISITED: Visit = Visit { minutes: f64::INFINITY, rank: UNREACHED, is_entrance: false };

    pub(super) fn new(paths: &'a Paths) -> Self {
        Self { paths, visits: vec![Self::UNVISITED; paths.starts.len()], reached: Vec::new() }
    }

    /// Finds the way to the nearest of `entrances` from every node within `longest` minutes of one.
    pub(super) async fn search(&mut self, entrances: &[Entrance], longest: f64, budget: &Budget) {
        self.reached.drain(..).for_each(|node| self.visits[node as usize] = Self::UNVISITED);
        // The bits of a positive number sort as it does.
        let mut frontier = BinaryHeap::new();
        let offer = |frontier: &mut BinaryHeap<_>, visit: &mut Visit, node: u32, minutes: f64, is_entrance: bool| {
            if minutes < visit.minutes && minutes <= longest {
                (visit.minutes, visit.is_entrance) = (minutes, is_entrance);
                frontier.push(Reverse((minutes.to_bits(), node)));
            }
        };
        entrances
            .iter()
            .for_each(|&(node, minutes)| offer(&mut frontier, &mut self.visits[node], node as u32, minutes, true));
        while let Some(Reverse((_, node))) = frontier.pop() {
            let Visit { minutes, rank: UNREACHED, .. } = self.visits[node as usize] else { continue };
            self.visits[node as usize].rank = self.reached.len() as u32;
            self.reached.push(node);
            for step in self.paths.from(node as usize) {
                offer(&mut frontier, &mut self.visits[step.to as usize], step.to, minutes + step.minutes, false);
            }
            budget.spend(NODE_COST).await;
        }
    }

    /// Each node that was reached, with its minutes.
    pub(super) fn reached(&self) -> impl Iterator<Item = (usize, f64)> {
        self.reached.iter().map(|&node| (node as usize, self.visits[node as usize].minutes))
    }

    /// Infinite if it was not reached.
    pub(super) fn minutes_to(&self, node: usize) -> f64 {
        self.visits[node].minutes
    }

    /// Adds to the `loads` of the edges those who set out from each node. `setting_out` is given a node and its minutes.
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
                loads[step.edge as usize] += share;
                walkers[self.visits[step.to as usize].rank as usize] += share;
            }
        }
    }

    /// The edges of one of the best routes from a node that was reached, and the entrance at which it ends.
    pub(super) fn follow(&self, node: usize, mut rng: Rng) -> (Vec<usize>, usize) {
        let (mut edges, mut node) = (Vec::new(), node as u32);
        while !self.visits[node as usize].is_entrance {
            let ties = self.onward(node).count() as i32;
            let Some(step) = self.onward(node).nth(if ties > 1 { rng.whole(0..=ties - 1) as usize } else { 0 }) else {
                break;
            };
            edges.push(step.edge as usize);
            node = step.to;
        }
        (edges, node as usize)
    }

    /// The steps from a node that lie on a best route.
    fn onward(&self, node: u32) -> impl Iterator<Item = &Step> {
        let own = self.visits[node as usize];
        self.paths.from(node as usize).iter().filter(move |step| {
            let next = self.visits[step.to as usize];
            next.rank < own.rank && next.minutes + step.minutes <= own.minutes + TIE
        })
    }
}
