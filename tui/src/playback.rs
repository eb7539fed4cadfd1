//! A trace that can be played, stepped and sought in, with loading slow enough to be watched.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use borough_core::voxels::replay::{Event, Frames, Pacing, SeekIndex};
use borough_core::{ChunkPos, ChunkState, Fill, Loading, Tick, Trace, VirtualClock, World};
use glam::{DVec2, Vec3Swizzles};

/// Loading's share of each tick, on the virtual clock, so that a replay looks the same everywhere.
const ALLOWANCE: Duration = Duration::from_micros(600);
/// The most ticks of one frame that get such a share.
const MOST_LOADED: u32 = 6;
/// In times the real speed.
const SPEEDS: [f64; 8] = [0.05, 0.25, 0.5, 1.0, 2.0, 4.0, 16.0, 64.0];

#[derive(clap::Args)]
#[command(next_help_heading = "Replay")]
pub struct ReplayOptions {
    /// Plays this trace, and shows the player's path and each chunk's way through the pipeline. Its late frames are
    /// those that `borough-harness budget` finds with the same flags
    #[arg(long = "replay", global = true, value_name = "TRACE")]
    pub trace: Option<PathBuf>,
    /// Starts the replay paused after this tick
    #[arg(long, global = true, value_name = "N", requires = "trace")]
    pub tick: Option<u64>,
    #[command(flatten)]
    pub pacing: Pacing,
}

pub struct Playback {
    pub seek_index: SeekIndex,
    loading: Loading,
    pub world: World,
    pub tick: u64,
    /// What that tick did.
    pub last: Option<Tick>,
    pub is_paused: bool,
    pub speed: f64,
    /// Ticks that are due, with their fraction.
    due: f64,
    /// A seek loads anew, which is not what the game did, so that is not shown.
    pub shows_loading: bool,
    is_loaded: bool,
    /// What finds the late frames, until somebody has taken it to do that.
    pub search: Option<LateFrameSearch>,
}

/// Plays the trace as `budget` does, which takes as long as making all its meshes.
pub struct LateFrameSearch(Trace, Loading, Pacing);

impl LateFrameSearch {
    /// The tick of each.
    pub fn ticks(self) -> impl Iterator<Item = u64> {
        Frames::new(self.0, self.1, self.2, None).filter(|frame| frame.is_late()).map(|frame| frame.tick)
    }
}

/// The changes to the blocks up to some tick.
#[derive(Clone)]
pub struct Edits {
    all: Arc<[Fill]>,
    count: usize,
}

impl Edits {
    pub fn made(&self) -> &[Fill] {
        &self.all[..self.count]
    }
}

/// All are of one trace.
impl PartialEq for Edits {
    fn eq(&self, other: &Self) -> bool {
        self.count == other.count
    }
}

impl Playback {
    pub fn new(trace: Trace, radius: f64, pacing: Pacing) -> Self {
        let seek_index = SeekIndex::read(&trace);
        let loading = Loading::meshes(radius, 0);
        Self {
            seek_index,
            loading,
            world: World::new(trace.setup.clone(), loading),
            tick: 0,
            last: None,
            is_paused: false,
            speed: 1.0,
            due: 0.0,
            shows_loading: true,
            is_loaded: false,
            search: Some(LateFrameSearch(trace, loading, pacing)),
        }
    }

    pub fn position(&self) -> DVec2 {
        self.world.player().position.xz()
    }

    pub fn state(&self, point: DVec2) -> ChunkState {
        if self.shows_loading { self.world.chunk_state(ChunkPos::containing(point)) } else { ChunkState::Meshed }
    }

    pub fn edits(&self) -> Edits {
        let (all, count) = self.seek_index.edits(self.tick);
        Edits { all: all.clone(), count }
    }

    pub fn is_playing(&self) -> bool {
        !self.is_paused && (self.tick < self.seek_index.ticks() || !self.is_loaded)
    }

    pub fn mark_late(&mut self, tick: u64) {
        let events = &mut self.seek_index.events;
        events.insert(events.partition_point(|(at, _)| *at <= tick), (tick, Event::LateFrame));
    }

    /// Plays what is due after so many ticks of real time, each with its share of loading.
    pub fn advance(&mut self, ticks: u32) {
        self.due += f64::from(ticks) * self.speed;
        let due = self.due as u32;
        self.due = self.due.fract();
        for turn in 0..due {
            if self.tick < self.seek_index.ticks() {
                let input = self.seek_index.input(self.tick + 1);
                // Only in real time is the wait for a chunk worth watching.
                let tick =
                    if self.speed > 1.0 { Some(self.world.step_and_wait(&input)) } else { self.world.step(&input) };
                self.tick += u64::from(tick.is_some());
                self.last = tick.or(self.last.take());
            }
            if turn < MOST_LOADED.max(ticks) {
                self.is_loaded = self.world.load(&VirtualClock::default(), ALLOWANCE, drop).is_complete;
                self.shows_loading |= self.is_loaded;
            }
        }
    }

    pub fn seek(&mut self, tick: u64) {
        let tick = tick.min(self.seek_index.ticks());
        if tick == self.tick + 1 {
            self.last = Some(self.world.step_and_wait(&self.seek_index.input(tick)));
        } else if tick != self.tick {
            (self.world, self.last) = self.seek_index.seek(tick, self.loading);
            self.shows_loading = false;
            self.is_loaded = false;
        }
        self.tick = tick;
    }

    /// The tick of the next event, or of the one before.
    pub fn event_beyond(&self, is_forward: bool) -> Option<u64> {
        let mut ticks = self.seek_index.events.iter().map(|(tick, _)| *tick);
        if is_forward { ticks.find(|&tick| tick > self.tick) } else { ticks.rfind(|&tick| tick < self.tick) }
    }

    pub fn change_speed(&mut self, is_faster: bool) {
        let mut speeds = SPEEDS.into_iter();
        let next = if is_faster { speeds.find(|&it| it > self.speed) } else { speeds.rfind(|&it| it < self.speed) };
        self.speed = next.unwrap_or(self.speed);
    }
}
