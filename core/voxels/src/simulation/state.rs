//! The one function that every front end, trace and test goes through.

use borough_space::{BlockPos, Face, WORLD_REACH};
use borough_town::scenario::Parameters;
use glam::DVec3;

use super::body::Body;
use super::edited::Edited;
use super::freeing::freed;
use super::movement::{advance, body_of};
use super::solver::Collider;
use super::{
    Action, Contact, Input, Inventory, MAX_FILLED, MAX_SPEED, Mode, Player, Solver, Stack, Sweep, Target, Terrain,
    filling, pick, water,
};
use crate::blocks::{Block, Fill, fixed, metres};

/// The height of the eyes as a share of the player's: 1.62 m of 1.8.
const EYE_SHARE: f64 = 0.9;

const OUT_OF_REACH: &str = "no block is within reach";

/// A block's place and what is there now, or why nothing has changed.
type Outcome = Result<(BlockPos, Block), &'static str>;

/// What one tick did.
#[derive(Clone, Debug, PartialEq)]
pub struct Tick {
    /// Counted from 1.
    pub number: u64,
    /// The player after it.
    pub player: Player,
    /// Whether the player's move ended on the ground.
    pub grounded: bool,
    /// The faces that stopped the move.
    pub contacts: Vec<Contact>,
    /// Every straight move that was tried, including a step up that was not taken.
    pub sweeps: Vec<Sweep>,
    /// The block that was broken or placed, and what is there now.
    pub edit: Option<(BlockPos, Block)>,
    /// The air beyond a broken block that water has then run into.
    pub flooded: Vec<BlockPos>,
    /// The input's fills, if they were laid.
    pub filled: Vec<Fill>,
    /// The fills that would put back every block that it changed.
    pub undo: Vec<Fill>,
    /// Why a block was not broken or placed, though that was asked for.
    pub refusal: Option<&'static str>,
}

impl Tick {
    /// All that it did to the blocks, in order.
    pub fn changes(&self) -> impl Iterator<Item = Fill> {
        let single = self.edit.into_iter().chain(self.flooded.iter().map(|&at| (at, Block::WATER)));
        single.map(|(at, block)| Fill::new(at, at, block)).chain(self.filled.iter().copied())
    }
}

#[derive(Clone, Copy)]
pub(crate) struct State {
    pub ticks: u64,
    pub player: Player,
    pub(crate) inventory: Inventory,
    pub(crate) solver: Solver,
}

impl State {
    pub fn new(player: Player, inventory: Inventory, solver: Solver) -> Self {
        let mut state = Self { ticks: 0, player: Player { mode: player.mode, ..Player::default() }, inventory, solver };
        let Player { position, yaw, pitch, slot, fly_speed, velocity, .. } = player;
        state.obey(&Input {
            teleport: Some(position),
            yaw: Some(yaw),
            pitch: Some(pitch),
            slot: Some(slot),
            fly_speed,
            ..Input::default()
        });
        if velocity.is_finite() {
            state.player.velocity = velocity.clamp(DVec3::splat(-MAX_SPEED), DVec3::splat(MAX_SPEED));
        }
        state
    }

    /// The next state, and what happened. The caller applies the tick's edit to the terrain.
    pub fn after(mut self, input: &Input, p: &Parameters, terrain: &impl Terrain) -> (Self, Tick) {
        self.ticks += 1;
        self.obey(input);
        let mut collider = Collider { terrain, solver: self.solver, log: Vec::new() };
        let slid = advance(&mut self.player, input.actions, p, &mut collider);
        let inventory = self.inventory;
        let outcome = match [Action::Break, Action::Place].map(|action| input.actions.has(action)) {
            _ if !input.fills.is_empty() => None,
            [true, _] => Some(self.break_block(p, terrain)),
            [_, true] => Some(self.place_block(p, terrain)),
            _ => None,
        };
        let mut edit = outcome.and_then(Result::ok);
        let mut refusal = outcome.and_then(Result::err);
        let let_in = edit.filter(|&(_, block)| block == Block::WATER && input.actions.has(Action::Break));
        let mut flooded: Vec<BlockPos> = let_in.map(|(at, _)| water::runs_from(at, terrain)).unwrap_or_default();
        if let Some((at, block)) = edit {
            // A partition beside it may now reach farther, into the player, and so may the blocks of a panel that turns.
            let feet = freed(body_of(&self.player, p), &Edited::new(terrain, at, block, &flooded)).feet();
            if terrain.cladding(at.chunk()).is_some() && feet.y > self.player.position.y + p.player_height {
                edit = None;
                refusal = Some("the wall's blocks would leave the player no room");
                self.inventory = inventory;
                flooded = Vec::new();
            } else {
                self.player.position = feet;
            }
        }
        let filling = self.pay_for(&input.fills, p, terrain);
        let mut tick = Tick {
            number: self.ticks,
            player: self.player,
            grounded: slid.has_landed(),
            contacts: slid.contacts,
            sweeps: collider.log,
            edit,
            flooded,
            filled: filling.map(|()| input.fills.clone()).unwrap_or_default(),
            undo: Vec::new(),
            refusal: refusal.or(filling.err()),
        };
        let changes =
            tick.changes().flat_map(|fill| fill.positions().map(move |at| (at, terrain.block(at), fill.block)));
        tick.undo = Fill::rows(changes.filter(|(_, old, new)| old != new).map(|(at, old, _)| (at, old)));
        (self, tick)
    }

    pub(crate) fn eye_height(p: &Parameters) -> f64 {
        p.player_height * EYE_SHARE
    }

    pub fn target(&self, p: &Parameters, terrain: &impl Terrain) -> Option<Target> {
        pick(terrain, self.player.position + metres(fixed(DVec3::Y * Self::eye_height(p))), self.player.gaze(), p.reach)
    }

    pub(crate) fn overlapped(&self, p: &Parameters, terrain: &impl Terrain) -> Option<BlockPos> {
        let body = body_of(&self.player, p);
        let in_a_shell = || body.hulls(terrain).next().map(|hull| BlockPos::containing(metres(body.min.max(hull.min))));
        body.solids(terrain).next().map(|(at, _)| at).or_else(in_a_shell)
    }

    /// Takes over what the input sets outright.
    fn obey(&mut self, input: &Input) {
        let player = &mut self.player;
        let finite = |number: Option<f64>| number.filter(|number| number.is_finite());
        player.yaw = finite(input.yaw).unwrap_or(player.yaw);
        player.pitch = finite(input.pitch).map_or(player.pitch, |pitch| pitch.clamp(-90.0, 90.0));
        player.fly_speed = finite(input.fly_speed).map(|speed| speed.clamp(0.0, MAX_SPEED)).or(player.fly_speed);
        player.slot = input.slot.map_or(player.slot, |slot| slot.min(Inventory::SLOTS - 1));
        if let Some(to) = input.teleport.filter(|to| to.is_finite()) {
            let reach = DVec3::splat(WORLD_REACH.into());
            player.position = metres(fixed(to.clamp((-reach).with_y(0.0), reach)));
            player.velocity = DVec3::ZERO;
        }
        if input.actions.has(Action::ToggleFly) {
            player.mode = if player.mode == Mode::Fly { Mode::Walk } else { Mode::Fly };
        }
        if let Some(stack) = input.give.filter(|stack| stack.count > 0) {
            self.inventory.add(stack);
        }
        let inventory = &mut self.inventory;
        let within = |slot: usize| slot.min(Inventory::SLOTS - 1);
        inventory.is_creative = input.creative.unwrap_or(inventory.is_creative);
        if let Some([a, b]) = input.swap {
            inventory.slots.swap(within(a), within(b));
        }
        if let Some(slot) = input.discard {
            inventory.slots[within(slot)] = None;
        }
        player.slot = input.pick.and_then(|block| inventory.fetch(block.item(), player.slot)).unwrap_or(player.slot);
    }

    fn break_block(&mut self, p: &Parameters, terrain: &impl Terrain) -> Outcome {
        let Target { position, block, .. } = self.target(p, terrain).ok_or(OUT_OF_REACH)?;
        if position.y <= 0 || !is_in_the_world(position, p) {
            return Err("the world's floor and its edge cannot be broken");
        }
        self.collect(block.item())?;
        Ok((position, if water::touches(position, terrain) { Block::WATER } else { Block::AIR }))
    }

    /// What is put on top of a slab fills that slab's cell, so that nothing hovers. Two of one kind make a cube, and
    /// whatever else was there goes to the inventory. A fitting turns to face the player.
    fn place_block(&mut self, p: &Parameters, terrain: &impl Terrain) -> Outcome {
        let target = self.target(p, terrain).ok_or(OUT_OF_REACH)?;
        let held = self.inventory.slots[self.player.slot].ok_or("the hand is empty")?.block;
        let is_on_a_slab = target.block.is_slab() && target.face == Face::Up && held.solid_halves() > 0;
        let (at, block) =
            if is_on_a_slab { (target.position, held.cube()) } else { (target.position.beyond(target.face), held) };
        let block = block.facing(-self.player.heading());
        if !is_in_the_world(at, p) {
            return Err("the world ends there");
        } else if !is_on_a_slab && !terrain.block(at).gives_way() {
            return Err("another block is in that place");
        } else if Body::of_placed(at, block, terrain).is_some_and(|it| it.overlaps(body_of(&self.player, p))) {
            return Err("the player is in that place");
        }
        let before = self.inventory;
        self.inventory.use_one(self.player.slot);
        self.exchange(terrain.block(at), held, is_on_a_slab).inspect_err(|_| self.inventory = before)?;
        Ok((at, block))
    }

    /// Settles for what a placed block takes the place of, so that nothing is made or lost.
    fn exchange(&mut self, replaced: Block, held: Block, makes_a_cube: bool) -> Result<(), &'static str> {
        if replaced == held && makes_a_cube || replaced == Block::AIR || replaced == Block::WATER {
            return Ok(());
        }
        let needs_another = makes_a_cube && held.is_slab() && !self.inventory.is_creative;
        if needs_another && !self.inventory.take(Stack { block: held, count: 1 }) {
            return Err("it takes two slabs to fill that place");
        }
        self.collect(replaced.item())
    }

    fn pay_for(&mut self, fills: &[Fill], p: &Parameters, terrain: &impl Terrain) -> Result<(), &'static str> {
        if fills.is_empty() {
            Ok(())
        } else if fills.iter().map(|fill| fill.volume()).fold(0, u64::saturating_add) > MAX_FILLED {
            Err("a box may hold at most 65,536 blocks")
        } else if !fills
            .iter()
            .all(|fill| fill.from.y > 0 && is_in_the_world(fill.from, p) && is_in_the_world(fill.to, p))
        {
            Err("the world ends there")
        } else {
            filling::settle(fills, &mut self.inventory, terrain)
        }
    }

    fn collect(&mut self, block: Block) -> Result<(), &'static str> {
        let is_taken = self.inventory.is_creative || self.inventory.add(Stack { block, count: 1 });
        is_taken.then_some(()).ok_or("the inventory is full")
    }
}

fn is_in_the_world(at: BlockPos, p: &Parameters) -> bool {
    (0..p.ceiling).contains(&at.y) && [at.x, at.z].iter().all(|along| (-WORLD_REACH..=WORLD_REACH).contains(along))
}
