//! The straight skeleton of an outline. Every side moves inward at its own speed, and the ground that it sweeps is one face
//! of a roof. A side that stands still is a gable.
//!
//! Two things can happen on the way: a side shrinks to nothing, or a corner that points inward runs into another side and
//! splits the outline in two. Buildings are regular, so many such events would fall together. The caller shakes the corners
//! a little, so that they come one at a time.

use glam::DVec2;

/// Where a corner of the moving outline begins or ends.
#[derive(Clone, Copy)]
pub(super) struct Node {
    pub(super) at: DVec2,
    pub(super) time: f64,
}

/// The ground that one side sweeps in one stage.
pub(super) struct Sweep {
    /// The side's place in the outline.
    pub(super) side: usize,
    pub(super) speed: f64,
    /// Its border, from node to node in any order, with the inside to the `perp`.
    pub(super) arcs: Vec<[u32; 2]>,
    inward: DVec2,
}

/// A corner of the moving outline, and the side that leaves it.
#[derive(Clone, Copy)]
struct Corner {
    start: u32,
    velocity: DVec2,
    before: usize,
    after: usize,
    sweep: usize,
    is_alive: bool,
    is_reflex: bool,
    /// When it will run into another side, and the corner that this side leaves.
    split: Option<(f64, usize)>,
}

pub(super) struct Wavefront {
    /// The first are the outline's own corners.
    pub(super) nodes: Vec<Node>,
    pub(super) sweeps: Vec<Sweep>,
    corners: Vec<Corner>,
    time: f64,
}

impl Wavefront {
    /// `rings` have the inside to the `perp` of their sides. `speed` is that of each side in the first stage.
    pub(super) fn new(rings: &[Vec<DVec2>], speed: impl Fn(usize) -> f64) -> Self {
        let mut front = Self { nodes: Vec::new(), sweeps: Vec::new(), corners: Vec::new(), time: 0.0 };
        for ring in rings {
            let first = front.nodes.len();
            for (place, &at) in ring.iter().enumerate() {
                let side = first + place;
                let next = (place + 1) % ring.len();
                let inward = (ring[next] - at).normalize_or(DVec2::X).perp();
                front.nodes.push(Node { at, time: 0.0 });
                front.sweeps.push(Sweep {
                    side,
                    speed: speed(side),
                    arcs: vec![[side, first + next].map(|it| it as u32)],
                    inward,
                });
                front.add_corner(side as u32, first + (place + ring.len() - 1) % ring.len(), side, first + next);
            }
        }
        front.set_off();
        front
    }

    /// Moves on to `time`. It gives `None` if rounding has tied the outline in a knot.
    pub(super) fn advance_to(&mut self, time: f64) -> Option<()> {
        // Each corner of a sound outline causes at most two events.
        for _ in 0..4 * self.corners.len() + 4 {
            let collapses = self.alive().filter_map(|corner| Some((self.collapse_time(corner)?, corner, None)));
            let splits =
                self.alive().filter_map(|it| self.corners[it].split.map(|(time, side)| (time, it, Some(side))));
            let Some((when, corner, side)) =
                collapses.chain(splits).filter(|it| it.0 <= time).min_by(|a, b| a.0.total_cmp(&b.0))
            else {
                self.time = if self.is_over() { self.time } else { time };
                return Some(());
            };
            self.time = self.time.max(when);
            let first_new = self.corners.len();
            match side {
                Some(side) => self.split(corner, side),
                None => self.collapse(corner),
            }
            self.take_in(first_new);
        }
        None
    }

    /// Whether the outline has shrunk to nothing.
    pub(super) fn is_over(&self) -> bool {
        self.alive().next().is_none()
    }

    pub(super) fn time(&self) -> f64 {
        self.time
    }

    /// Ends every sweep, and starts a new one for each side at a new speed.
    pub(super) fn bend(&mut self, speed: impl Fn(usize) -> f64) {
        let alive: Vec<usize> = self.alive().collect();
        for (&corner, arc) in alive.iter().zip(self.halt(&alive)) {
            let Sweep { side, inward, .. } = self.sweeps[self.corners[corner].sweep];
            self.corners[corner].sweep = self.sweeps.len();
            self.sweeps.push(Sweep { side, speed: speed(side), arcs: vec![arc], inward });
        }
        self.set_off();
    }

    /// Ends every sweep, and gives the sides of what is left of the outline.
    pub(super) fn finish(&mut self) -> Vec<[u32; 2]> {
        self.halt(&self.alive().collect::<Vec<usize>>())
    }

    fn alive(&self) -> impl Iterator<Item = usize> {
        (0..self.corners.len()).filter(|&index| self.corners[index].is_alive)
    }

    fn add_corner(&mut self, start: u32, before: usize, sweep: usize, after: usize) -> usize {
        let velocity = DVec2::ZERO;
        self.corners.push(Corner {
            start,
            velocity,
            before,
            after,
            sweep,
            is_alive: true,
            is_reflex: false,
            split: None,
        });
        self.corners.len() - 1
    }

    /// Puts a new corner between two others.
    fn insert(&mut self, start: u32, before: usize, sweep: usize, after: usize) {
        let corner = self.add_corner(start, before, sweep, after);
        self.corners[before].after = corner;
        self.corners[after].before = corner;
    }

    fn set_off(&mut self) {
        let alive: Vec<usize> = self.alive().collect();
        for &corner in &alive {
            self.aim(corner);
        }
        for &corner in &alive {
            self.corners[corner].split = self.first_split(corner, alive.iter().copied());
        }
    }

    /// Gives a corner the velocity that keeps it on both its sides.
    fn aim(&mut self, corner: usize) {
        let [a, b] = [self.corners[corner].before, corner].map(|it| &self.sweeps[self.corners[it].sweep]);
        let sine = a.inward.perp_dot(b.inward);
        let cosine = a.inward.dot(b.inward);
        self.corners[corner].velocity = if a.speed == b.speed && cosine > 0.0 {
            (a.inward + b.inward) * a.speed / (1.0 + cosine)
        } else {
            (a.inward.perp() * b.speed - b.inward.perp() * a.speed) / sine
        };
        self.corners[corner].is_reflex = sine < 0.0;
    }

    fn position(&self, corner: usize) -> DVec2 {
        let Corner { start, velocity, .. } = self.corners[corner];
        let start = self.nodes[start as usize];
        start.at + velocity * (self.time - start.time)
    }

    /// When the side that leaves a corner will have no length.
    fn collapse_time(&self, corner: usize) -> Option<f64> {
        let Corner { after, sweep, velocity, .. } = self.corners[corner];
        let along = -self.sweeps[sweep].inward.perp();
        let shrinking = along.dot(velocity - self.corners[after].velocity);
        (shrinking > 0.0).then(|| self.time + along.dot(self.position(after) - self.position(corner)) / shrinking)
    }

    /// When a corner will first run into any of the sides that leave `others`.
    fn first_split(&self, corner: usize, others: impl Iterator<Item = usize>) -> Option<(f64, usize)> {
        /// Metres by which rounding may have put it behind a side already.
        const ROUNDING: f64 = 1e-9;
        let own = self.corners[corner];
        let from = self.position(corner);
        if !own.is_reflex {
            return None;
        }
        let meeting = |first: usize| {
            let Corner { after: last, sweep, .. } = self.corners[first];
            let Sweep { inward, speed, .. } = self.sweeps[sweep];
            let is_a_neighbour = [corner, own.before, own.after].iter().any(|it| [first, last].contains(it));
            let gap = inward.dot(from - self.position(first));
            let closing = speed - inward.dot(own.velocity);
            if is_a_neighbour || gap < -ROUNDING || closing <= 0.0 {
                return None;
            }
            let wait = gap.max(0.0) / closing;
            let ahead = |it: usize| inward.perp_dot(self.position(it) + self.corners[it].velocity * wait);
            (ahead(last)..=ahead(first)).contains(&ahead(corner)).then_some((self.time + wait, first))
        };
        others.filter_map(meeting).min_by(|a, b| a.0.total_cmp(&b.0))
    }

    fn add_node(&mut self, at: DVec2) -> u32 {
        self.nodes.push(Node { at, time: self.time });
        self.nodes.len() as u32 - 1
    }

    /// Adds a corner's track up to a node to the sweeps on both sides of it.
    fn leave_track(&mut self, corner: usize, end: u32) {
        let Corner { start, before, sweep, .. } = self.corners[corner];
        self.sweeps[self.corners[before].sweep].arcs.push([start, end]);
        self.sweeps[sweep].arcs.push([end, start]);
    }

    fn collapse(&mut self, first: usize) {
        let last = self.corners[first].after;
        // The place of the slower is known more exactly.
        let is_slower = self.corners[first].velocity.length_squared() < self.corners[last].velocity.length_squared();
        let node = self.add_node(self.position(if is_slower { first } else { last }));
        for corner in [first, last] {
            self.leave_track(corner, node);
            self.corners[corner].is_alive = false;
        }
        self.insert(node, self.corners[first].before, self.corners[last].sweep, self.corners[last].after);
    }

    fn split(&mut self, corner: usize, first: usize) {
        let own = self.corners[corner];
        let hit = self.corners[first];
        let node = self.add_node(self.position(corner));
        self.leave_track(corner, node);
        self.corners[corner].is_alive = false;
        self.insert(node, own.before, hit.sweep, hit.after);
        self.insert(node, first, own.sweep, own.after);
    }

    /// Sets the corners from `first_new` on in motion, and looks again for the splits that they may change.
    fn take_in(&mut self, first_new: usize) {
        let mut changed = Vec::new();
        for corner in first_new..self.corners.len() {
            let Corner { before, after, .. } = self.corners[corner];
            if before == after {
                // Two sides that lie on each other are a ridge.
                self.halt(&[corner, after]);
                self.corners[corner].is_alive = false;
                self.corners[after].is_alive = false;
            } else {
                self.aim(corner);
                changed.extend([before, corner, after]);
            }
        }
        for corner in (0..self.corners.len())
            .filter(|&it| self.corners[it].is_alive && self.corners[it].is_reflex)
            .collect::<Vec<usize>>()
        {
            let known = self.corners[corner].split.map(|(_, side)| side);
            let is_outdated = |it: usize| changed.contains(&it) || !self.corners[it].is_alive;
            self.corners[corner].split = if is_outdated(corner) || known.is_some_and(is_outdated) {
                self.first_split(corner, self.alive())
            } else {
                self.first_split(corner, changed.iter().copied().chain(known))
            };
        }
    }

    /// Stops whole rings where they are, and closes their sweeps. It gives the side that leaves each corner.
    fn halt(&mut self, corners: &[usize]) -> Vec<[u32; 2]> {
        for &corner in corners {
            let node = self.add_node(self.position(corner));
            self.leave_track(corner, node);
            self.corners[corner].start = node;
        }
        let mut sides = Vec::new();
        for &corner in corners {
            let Corner { start, after, sweep, .. } = self.corners[corner];
            self.sweeps[sweep].arcs.push([self.corners[after].start, start]);
            sides.push([start, self.corners[after].start]);
        }
        sides
    }
}
