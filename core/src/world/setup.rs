//! What a world starts from, and how it loads.

use std::sync::Arc;

use glam::DVec2;

use crate::scenario::Scenario;
use crate::simulation::{Inventory, Player, Solver};
use crate::voxels::Fill;

/// All that decides how a world answers its inputs: the header of a trace.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Setup {
    /// What is generated.
    pub scenario: Arc<Scenario>,
    /// Edits that are there from the start, oldest first.
    pub fills: Vec<Fill>,
    /// The player at the start.
    pub player: Player,
    /// If set, the player starts on open ground near this (x, z), and not at `player.position`.
    pub spawn_near: Option<DVec2>,
    /// What the player carries.
    pub inventory: Inventory,
    /// How collisions are found.
    pub solver: Solver,
}

impl Setup {
    /// An untouched world, with the player on foot near the origin.
    pub fn new(scenario: Scenario) -> Self {
        let (fills, player, inventory, solver) = Default::default();
        Self { scenario: Arc::new(scenario), fills, player, spawn_near: Some(DVec2::ZERO), inventory, solver }
    }
}

/// How much of a world is kept ready, and by whom. None of it changes what a tick does.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Loading {
    /// The radius in metres of the disc that is meshed around the player. With `None`, nothing is meshed, and only the
    /// chunks that ticks touch are made.
    pub radius: Option<f64>,
    /// Worker threads. With 0, all work is done inside [`World::load`](crate::World::load).
    pub threads: usize,
}

impl Loading {
    /// The largest radius, in metres.
    pub const MAX_RADIUS: f64 = 1024.0;

    /// Meshes within `radius` metres, which is held to [`Loading::MAX_RADIUS`].
    pub fn meshes(radius: f64, threads: usize) -> Self {
        Self { radius: Some(radius), threads }
    }

    /// Only the blocks that the simulation needs.
    pub fn blocks_only(threads: usize) -> Self {
        Self { radius: None, threads }
    }
}
