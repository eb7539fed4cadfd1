//! What a world starts from, and how it loads.

use std::sync::Arc;

use borough_town::scenario::Scenario;
use glam::DVec2;

use crate::atlas::Atlas;
use crate::blocks::Fill;
use crate::pipeline::Schedule;
use crate::simulation::{Inventory, Player, Solver};

/// All that decides how a world answers its inputs: the header of a trace.
#[derive(Clone, Debug, PartialEq)]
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
    /// What an earlier generator made of the edited chunks. It lies under `fills`, and goes with its scenario.
    pub restored: Vec<Fill>,
}

impl Setup {
    /// An untouched world, with the player on foot near the origin.
    pub fn new(scenario: Scenario) -> Self {
        Self {
            scenario: Arc::new(scenario),
            fills: Vec::new(),
            player: Player::default(),
            spawn_near: Some(DVec2::ZERO),
            inventory: Inventory::default(),
            solver: Solver::default(),
            restored: Vec::new(),
        }
    }

    /// The same edits and player in another scenario.
    pub fn with_scenario(self, scenario: Arc<Scenario>) -> Self {
        Self { restored: if scenario == self.scenario { self.restored } else { Vec::new() }, scenario, ..self }
    }

    /// An atlas of its scenario, with its edits.
    pub fn atlas(&self) -> Atlas {
        let mut atlas = Atlas::new((*self.scenario).clone());
        for &fill in self.restored.iter().chain(&self.fills) {
            atlas.edits.lay(fill, self.scenario.ceiling());
        }
        atlas
    }
}

/// How much of a world is kept ready, and by whom. None of it changes what a tick does.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Loading {
    /// The radius in metres of the disc that is meshed around the player. With `None`, nothing is meshed, and only the
    /// chunks that ticks touch are made.
    pub radius: Option<f64>,
    /// Worker threads. With 0, all work is done inside `World::load`.
    pub threads: usize,
    /// How many chunks each way from the middle one get their `Light`, if any do.
    pub light_reach: Option<i32>,
    /// Within so many metres, meshes have facets for smooth ground and for every fitting.
    pub fine: f64,
    /// How far the land is shown in `Tile`s, in metres; 0 for not at all.
    pub far: f64,
    /// In what order it is all made.
    pub schedule: Schedule,
}

impl Loading {
    /// The largest radius, in metres.
    pub const MAX_RADIUS: f64 = 1024.0;
    /// The farthest view, in metres.
    pub const MAX_FAR: f64 = 16_000.0;

    /// Meshes within `radius` metres, which is held to [`Loading::MAX_RADIUS`].
    pub fn meshes(radius: f64, threads: usize) -> Self {
        Self { radius: Some(radius), threads, ..Self::default() }
    }

    /// Only the blocks that the simulation needs.
    pub fn blocks_only(threads: usize) -> Self {
        Self { threads, ..Self::default() }
    }
}
