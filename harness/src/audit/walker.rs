//! Steers the player with nothing but the forward key and the mouse.

use borough_core::space::bearing;
use borough_core::{Action, Input, World};
use glam::{DVec2, DVec3, Vec3Swizzles};
use rustc_hash::FxHashMap;

use super::footing::{Footing, Search};

/// A point counts as reached within this many metres: near enough that the player's box is within its column.
const NEAR: f64 = 0.15;
/// A player who gets no nearer for this many ticks is stuck.
const PATIENCE: u32 = 60;
/// The most metres that a walker on a smooth street rises or falls in a tick.
const LEDGE: f64 = 0.1;

pub(super) struct Walker {
    pub(super) world: World,
    /// Exactly where the player was on reaching each footing.
    reached: FxHashMap<Footing, DVec3>,
    /// Where the player first rose or fell by a [`LEDGE`] on the last line that was followed.
    pub(super) ledge: Option<DVec3>,
}

impl Walker {
    pub(super) fn new(world: World) -> Self {
        let spawn = world.player().position;
        Self { world, reached: [(Footing::under(spawn), spawn)].into_iter().collect(), ledge: None }
    }

    /// Forgets all that has been reached.
    pub(super) fn start_at(&mut self, feet: DVec3) {
        self.stand_at(feet);
        self.reached = [(Footing::under(feet), feet)].into_iter().collect();
    }

    /// Walks the search's way to `goal`, from the last spot on it that has been reached. Fails with where it stuck.
    pub(super) fn walk_to(&mut self, search: &Search, goal: Footing) -> Result<(), DVec3> {
        let way: Vec<Footing> =
            search.way_back(goal).take_while(|footing| !self.reached.contains_key(footing)).collect();
        if let Some(&resume) = search.way_back(goal).find_map(|footing| self.reached.get(&footing)) {
            self.stand_at(resume);
        }
        for footing in way.into_iter().rev() {
            let before = search.way_back(footing).nth(1).unwrap_or(footing);
            for point in before.way_to(footing, &mut self.world).unwrap_or_default() {
                self.approach(point)?;
            }
            // Going downhill, the player is still falling from the step before.
            let arrival = self.world.player().position;
            let off = |feet: DVec3| (feet.y - footing.feet().y).abs();
            let leeway = footing.leeway(&self.world);
            let feet = if off(arrival) <= leeway { arrival } else { self.land() };
            if off(feet) > leeway.max(if footing == goal { 0.0 } else { 0.5 }) {
                return Err(feet);
            }
            self.reached.insert(footing, feet);
        }
        Ok(())
    }

    /// Walks along a line whose first point lies at `height`. Fails where it stuck or fell.
    pub(super) fn follow(&mut self, height: f64, points: &[DVec2]) -> Result<(), DVec3> {
        /// The steepest way, of steps, drops this far in a stride.
        const GREATEST_DROP: f64 = 1.6;
        let mut feet = DVec3::new(points[0].x, height, points[0].y);
        self.stand_at(feet);
        self.land();
        self.ledge = None;
        for leg in points.windows(2) {
            let strides = (leg[0].distance(leg[1]) / 2.0).ceil();
            for stride in 1..=strides as u32 {
                let arrival = self.approach(leg[0].lerp(leg[1], f64::from(stride) / strides))?;
                if feet.y - arrival.y > GREATEST_DROP {
                    return Err(feet);
                }
                feet = arrival;
            }
        }
        Ok(())
    }

    /// Walks the search's way to `goal` from its very start, whatever has been reached before.
    pub(super) fn walk_afresh(&mut self, search: &Search, goal: Footing) -> Result<(), DVec3> {
        let start = search.found().take(1).map(|start| (start, start.feet())).collect();
        let reached = std::mem::replace(&mut self.reached, start);
        let outcome = self.walk_to(search, goal);
        self.reached = reached;
        outcome
    }

    pub(super) fn forget(&mut self, footings: impl Iterator<Item = Footing>) {
        for footing in footings {
            self.reached.remove(&footing);
        }
    }

    fn stand_at(&mut self, feet: DVec3) {
        let input = Input { teleport: Some(feet), ..Input::default() };
        self.world.step_and_wait(&input);
    }

    fn approach(&mut self, point: DVec2) -> Result<DVec3, DVec3> {
        let mut input = Input::of([Action::Forward]);
        let mut nearest = f64::INFINITY;
        let mut waited = 0;
        loop {
            let feet = self.world.player().position;
            let distance = feet.xz().distance(point);
            (nearest, waited) = if distance < nearest - 0.01 { (distance, 0) } else { (nearest, waited + 1) };
            if distance < NEAR || waited > PATIENCE {
                return if distance < NEAR { Ok(feet) } else { Err(feet) };
            }
            input.yaw = Some(bearing(point - feet.xz()));
            let next = self.world.step_and_wait(&input).player.position;
            self.ledge = self.ledge.or(Some(next).filter(|next| (next.y - feet.y).abs() > LEDGE));
        }
    }

    /// Lets go of the keys, and drops straight to the ground.
    fn land(&mut self) -> DVec3 {
        self.stand_at(self.world.player().position);
        let landed = (0..PATIENCE).map(|_| self.world.step_and_wait(&Input::default())).find(|tick| tick.grounded);
        landed.map_or(self.world.player().position, |tick| tick.player.position)
    }
}
