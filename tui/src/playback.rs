//! A trace played on the budgeted executor, slowly enough for loading to be watched.

use std::iter::Peekable;
use std::sync::Arc;
use std::time::Duration;

use borough_core::{ChunkPos, ChunkState, Input, Loading, Scenario, Trace, VirtualClock, World};
use glam::{DVec2, Vec3Swizzles};

/// Loading's share of each tick, on the virtual clock, so that a replay looks the same everywhere.
const ALLOWANCE: Duration = Duration::from_micros(600);
/// The most points of the path that are kept.
const PATH_POINTS: usize = 20_000;

pub struct Playback {
    world: World,
    inputs: Peekable<Box<dyn Iterator<Item = Input>>>,
    pub path: std::collections::VecDeque<DVec2>,
    pub tick: u64,
    pub ticks: u64,
    pub is_paused: bool,
    is_loaded: bool,
}

impl Playback {
    pub fn new(trace: Trace, radius: f64) -> Self {
        let (ticks, world) = (trace.ticks(), World::new(trace.setup.clone(), Loading::meshes(radius, 0)));
        let inputs: Box<dyn Iterator<Item = Input>> = Box::new(trace.into_inputs());
        Self {
            path: [world.player().position.xz()].into(),
            world,
            inputs: inputs.peekable(),
            tick: 0,
            ticks,
            is_paused: false,
            is_loaded: false,
        }
    }

    pub fn position(&self) -> DVec2 {
        self.world.player().position.xz()
    }

    pub fn state(&self, point: DVec2) -> ChunkState {
        self.world.chunk_state(ChunkPos::containing(point))
    }

    pub fn has_ended(&self) -> bool {
        self.tick == self.ticks && self.is_loaded
    }

    /// Offers this many ticks, each with its share of loading. Gives the new scenario, if one of them changed it.
    pub fn advance(&mut self, ticks: u32) -> Option<Arc<Scenario>> {
        let mut scenario = None;
        for _ in 0..ticks {
            if let Some(input) = self.inputs.next_if(|input| self.world.step(input).is_some()) {
                (self.tick, scenario) = (self.tick + 1, input.scenario.or(scenario));
                if self.path.back().is_none_or(|last| last.distance(self.position()) >= 0.5) {
                    self.path.push_back(self.position());
                    self.path.drain(..self.path.len().saturating_sub(PATH_POINTS));
                }
            }
            self.is_loaded = self.world.load(&VirtualClock::default(), ALLOWANCE, drop).is_complete;
        }
        scenario
    }
}
