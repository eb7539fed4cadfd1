//! A trace played frame by frame without workers.

use std::iter::Peekable;
use std::time::Duration;

use borough_space::work::{Clock, VirtualClock};

use crate::pipeline::Allowance;
use crate::simulation::{Input, TICKS_PER_SECOND};
use crate::trace::Trace;
use crate::world::{Loaded, Loading, World};

/// The share of a frame that ticks and drawing are taken to cost, which the allowance adapts to.
const OTHER_WORK: f64 = 0.5;
/// How many times slower [`Pacing::slow_from`] makes the machine.
const SLOWDOWN: u32 = 4;

/// The machine that a trace is played on.
#[derive(Clone, Copy, Debug)]
#[cfg_attr(feature = "cli", derive(clap::Args))]
pub struct Pacing {
    /// Fixes the allowance for loading, which otherwise starts at 30% of a frame and adapts
    #[cfg_attr(feature = "cli", arg(long, global = true, value_name = "B", allow_hyphen_values = true, value_parser = |text: &str| borough_space::document::number::parse_number(text, 0.0..=10_000.0)))]
    pub budget_ms: Option<f64>,
    /// Frames a second
    #[cfg_attr(feature = "cli", arg(long, global = true, value_name = "H", default_value_t = 60.0, allow_hyphen_values = true, value_parser = |text: &str| borough_space::document::number::parse_number(text, 1.0..=1000.0)))]
    pub hz: f64,
    /// Makes the virtual machine four times slower from this frame on
    #[cfg_attr(feature = "cli", arg(long, global = true, value_name = "FRAME"))]
    pub slow_from: Option<usize>,
}

/// What one frame did.
#[derive(Clone, Debug)]
pub struct Frame {
    /// Counted from 1, with the frames of the first load.
    pub number: usize,
    /// The last that was played; 0 during the first load.
    pub tick: u64,
    /// What loading was allowed.
    pub allowance: Duration,
    /// What it did.
    pub loaded: Loaded,
}

impl Frame {
    /// Whether loading took more than it was allowed.
    pub fn is_late(&self) -> bool {
        self.loaded.spent > self.allowance
    }
}

/// Loads the first disc, and then plays the trace. A tick that is waiting for its chunks holds up the later ones.
pub struct Frames {
    /// As the last frame left it.
    pub world: World,
    /// The frames that the first load took, once it is over.
    pub first_load: Option<usize>,
    inputs: Peekable<Box<dyn Iterator<Item = Input>>>,
    pacing: Pacing,
    allowance: Allowance,
    clock: VirtualClock,
    real_clock: Option<Box<dyn Clock>>,
    frames: usize,
    ticks: u64,
    /// Ticks that are due, with their fraction.
    due: f64,
}

impl Frames {
    /// On the virtual clock, unless it is given a real one.
    pub fn new(trace: Trace, loading: Loading, pacing: Pacing, real_clock: Option<Box<dyn Clock>>) -> Self {
        let world = World::new(trace.setup.clone(), loading);
        let inputs: Box<dyn Iterator<Item = Input>> = Box::new(trace.into_inputs());
        Self {
            world,
            first_load: None,
            inputs: inputs.peekable(),
            pacing,
            allowance: Allowance::new(pacing.hz).under(loading.schedule.rule),
            clock: VirtualClock::default(),
            real_clock,
            frames: 0,
            ticks: 0,
            due: 0.0,
        }
    }
}

impl Iterator for Frames {
    type Item = Frame;

    fn next(&mut self) -> Option<Frame> {
        let Pacing { budget_ms, hz, slow_from } = self.pacing;
        if self.first_load.is_some() {
            self.inputs.peek()?;
            self.due += f64::from(TICKS_PER_SECOND) / hz;
            while self.due >= 1.0 && self.inputs.next_if(|input| self.world.step(input).is_some()).is_some() {
                self.due -= 1.0;
                self.ticks += 1;
            }
            self.due = self.due.min(1.0);
        }
        self.frames += 1;
        let slowdown = if slow_from.is_some_and(|first| self.frames >= first) { SLOWDOWN } else { 1 };
        self.clock.set_slowdown(slowdown.into());
        let allowance = budget_ms.map_or(self.allowance.get(), |ms| Duration::from_secs_f64(ms / 1000.0));
        let loaded = self.world.load(self.real_clock.as_deref().unwrap_or(&self.clock), allowance, drop);
        self.allowance.observe(Duration::from_secs_f64(OTHER_WORK / hz) * slowdown);
        self.first_load = self.first_load.or(loaded.is_complete.then_some(self.frames));
        Some(Frame { number: self.frames, tick: self.ticks, allowance, loaded })
    }
}
