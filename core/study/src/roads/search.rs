//! Quickest ways through a network of turns.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use borough_space::work::Budget;

pub const NONE: u32 = u32::MAX;
/// Units of work for each state that a search reaches.
const STATE_COST: usize = 60;

#[derive(Clone, Copy)]
pub struct Turn {
    /// A state.
    pub to: u32,
    pub seconds: f32,
}

/// States, and the turns between them. A state is a link, together with whatever of the way to it limits the way on.
/// The first states are the links themselves.
pub struct Turns {
    /// The link of each state.
    links: Vec<u32>,
    /// Where each state's turns start.
    starts: Vec<u32>,
    turns: Vec<Turn>,
}

impl Turns {
    pub(super) fn new(links: Vec<u32>, onward: &[Vec<Turn>]) -> Self {
        let mut starts = vec![0];
        for turns in onward {
            starts.push(starts[starts.len() - 1] + turns.len() as u32);
        }
        Self { links, starts, turns: onward.concat() }
    }

    pub fn states(&self) -> std::ops::Range<u32> {
        0..self.links.len() as u32
    }

    #[inline]
    pub fn link_of(&self, state: u32) -> usize {
        self.links[state as usize] as usize
    }

    #[inline]
    pub fn from(&self, state: u32) -> &[Turn] {
        &self.turns[self.starts[state as usize] as usize..self.starts[state as usize + 1] as usize]
    }

    /// The same with every turn taken backward. A search of that finds the ways that lead to its starts.
    pub fn reversed(&self) -> Self {
        let mut onward = vec![Vec::new(); self.links.len()];
        for state in self.states() {
            for turn in self.from(state) {
                onward[turn.to as usize].push(Turn { to: state, ..*turn });
            }
        }
        Self::new(self.links.clone(), &onward)
    }
}

/// One search. Its room is used again by the next.
pub struct Tree {
    /// For each state, the seconds until it is entered, and the state before it.
    pub seconds: Vec<f64>,
    pub parents: Vec<u32>,
    /// The states that were reached, from the nearest on.
    pub reached: Vec<u32>,
}

impl Tree {
    pub fn new(turns: &Turns) -> Self {
        let count = turns.links.len();
        Self { seconds: vec![f64::INFINITY; count], parents: vec![NONE; count], reached: Vec::new() }
    }

    /// From some states, each entered after so many seconds, as far as `longest`. A link whose seconds are infinite is closed.
    pub async fn search(
        &mut self,
        turns: &Turns,
        link_seconds: &[f64],
        starts: impl IntoIterator<Item = (u32, f64)>,
        longest: f64,
        budget: &Budget,
    ) {
        for state in self.reached.drain(..) {
            self.seconds[state as usize] = f64::INFINITY;
        }
        // The bits of a positive number sort as it does.
        let mut frontier = BinaryHeap::new();
        let offer = |tree: &mut Self, frontier: &mut BinaryHeap<_>, state: u32, seconds: f64, parent: u32| {
            let is_better = seconds < tree.seconds[state as usize] && seconds <= longest;
            if is_better && link_seconds[turns.link_of(state)].is_finite() {
                tree.seconds[state as usize] = seconds;
                tree.parents[state as usize] = parent;
                frontier.push(Reverse((seconds.to_bits(), state)));
            }
        };
        for (state, seconds) in starts {
            offer(self, &mut frontier, state, seconds, NONE);
        }
        while let Some(Reverse((bits, state))) = frontier.pop() {
            if bits == self.seconds[state as usize].to_bits() {
                self.reached.push(state);
                let left = f64::from_bits(bits) + link_seconds[turns.link_of(state)];
                for turn in turns.from(state) {
                    offer(self, &mut frontier, turn.to, left + f64::from(turn.seconds), state);
                }
                budget.spend(STATE_COST).await;
            }
        }
    }

    /// The states from one that was reached back to a start.
    pub fn back_from(&self, state: u32) -> impl Iterator<Item = u32> {
        std::iter::successors(Some(state), |&state| Some(self.parents[state as usize]).filter(|&it| it != NONE))
    }
}
