//! One trace under one schedule: what each of its frames did.

use std::io::{self, Write};
use std::time::Duration;

use borough_core::study::export::json::rounded;
use borough_core::voxels::pipeline::Schedule;
use borough_core::voxels::replay::{Frame, Frames, Timeline};
use borough_core::{Bounds, ChunkPos, ChunkState, Slice, Stage, World};
use glam::Vec3Swizzles;
use serde_json::{Map, Value, json};

/// The nearest chunk that a frame lacked.
pub(super) struct Hole {
    pub(super) frame: usize,
    pub(super) chunk: ChunkPos,
    pub(super) state: ChunkState,
}

pub(super) struct Run {
    trace: String,
    schedule: Schedule,
    radius: f64,
    period: Duration,
    pub(super) frames: Vec<Frame>,
    pub(super) holes: Vec<Hole>,
    /// The frames that the first load took, before the trace began.
    first_load: usize,
    peak_chunks: usize,
    peak_bytes: usize,
}

impl Run {
    pub(super) fn new(trace: String, schedule: Schedule, radius: f64, hertz: f64) -> Self {
        let period = Duration::from_secs_f64(1.0 / hertz);
        Self {
            trace,
            schedule,
            radius,
            period,
            frames: Vec::new(),
            holes: Vec::new(),
            first_load: 0,
            peak_chunks: 0,
            peak_bytes: 0,
        }
    }

    pub(super) fn play(&mut self, mut frames: Frames, timeline: Option<&mut dyn Write>) -> io::Result<()> {
        let mut timeline = timeline.map(|file| Timeline::new(file, &mut frames.world)).transpose()?;
        let mut now = Duration::ZERO;
        while let Some(frame) = frames.next() {
            if let Some(timeline) = &mut timeline {
                // No clock here counts the wait for the display, so each frame is moved to where that would put it.
                let mut spans = frames.world.take_spans();
                let first = spans.first().map_or(Duration::ZERO, |span| span.start);
                for span in &mut spans {
                    span.start = now + span.start - first;
                }
                let end = now + frame.loaded.spent.max(self.period);
                timeline.frame(&frame, std::mem::replace(&mut now, end)..end, &spans, &frames.world)?;
            }
            if frames.first_load.is_some_and(|last| frame.number > last) {
                let hole = nearest_hole(&frames.world, self.radius / 2.0);
                self.holes.extend(hole.map(|(chunk, state)| Hole { frame: frame.number, chunk, state }));
            }
            if frame.loaded.longest.is_some() {
                self.peak_chunks = self.peak_chunks.max(frames.world.loaded_chunks());
                self.peak_bytes = self.peak_bytes.max(frames.world.loaded_bytes());
            }
            self.frames.push(frame);
        }
        self.first_load = frames.first_load.unwrap_or(0);
        timeline.map_or(Ok(()), Timeline::finish)
    }

    pub(super) fn name(&self) -> String {
        format!("{}, {}", self.trace, self.schedule)
    }

    pub(super) fn late(&self) -> impl Iterator<Item = &Frame> {
        self.frames.iter().filter(|frame| frame.is_late())
    }

    /// In milliseconds.
    pub(super) fn sorted_work(&self) -> Vec<f64> {
        let mut work: Vec<f64> = self.frames.iter().map(|frame| milliseconds(frame.loaded.spent)).collect();
        work.sort_by(f64::total_cmp);
        work
    }

    pub(super) fn percentile(&self, share: f64) -> f64 {
        self.sorted_work()[((self.frames.len() as f64 * share).ceil() as usize).saturating_sub(1)]
    }

    pub(super) fn to_json(&self) -> Value {
        let allowance = |frame: Option<&Frame>| frame.map(|frame| milliseconds(frame.allowance));
        let late = |frame: &Frame| {
            json!({
                "frame": frame.number,
                "tick": frame.tick,
                "work_ms": exact(frame.loaded.spent),
                "allowance_ms": exact(frame.allowance),
                "stages": by_stage(std::slice::from_ref(frame)),
            })
        };
        json!({
            "frames": self.frames.len(),
            "first_load_frames": self.first_load,
            "frames_over_budget": self.late().count(),
            "budget_ms": { "first": allowance(self.frames.first()), "last": allowance(self.frames.last()) },
            "work_ms": { "p50": self.percentile(0.5), "p99": self.percentile(0.99), "max": self.percentile(1.0) },
            "frames_with_holes": self.holes.len(),
            "peak_chunks": self.peak_chunks,
            "peak_bytes": self.peak_bytes,
            "total_ms": milliseconds(self.frames.iter().map(|frame| frame.loaded.spent).sum()),
            "stages": by_stage(&self.frames),
            "late_frames": self.late().map(late).collect::<Vec<Value>>(),
        })
    }

    pub(super) fn to_named_json(&self) -> Value {
        let mut result = self.to_json();
        result["trace"] = json!(self.trace);
        result["schedule"] = json!(self.schedule.to_string());
        result
    }
}

/// The milliseconds of each stage that took any.
fn by_stage(frames: &[Frame]) -> Map<String, Value> {
    let sums =
        Stage::ALL.map(|stage| (stage, frames.iter().map(|it| it.loaded.by_stage[stage as usize]).sum::<Duration>()));
    sums.into_iter()
        .filter(|(_, sum)| !sum.is_zero())
        .map(|(stage, sum)| (stage.name().into(), exact(sum).into()))
        .collect()
}

fn nearest_hole(world: &World, radius: f64) -> Option<(ChunkPos, ChunkState)> {
    let centre = ChunkPos::containing(world.player().position.xz()).bounds().centre();
    let distance = |at: &ChunkPos| at.bounds().centre().distance(centre);
    let near = ChunkPos::covering(Bounds::around(centre, radius)).filter(|at| distance(at) <= radius);
    let holes = near.map(|at| (at, world.chunk_state(at))).filter(|(_, state)| *state < ChunkState::Outdated);
    holes.min_by(|a, b| distance(&a.0).total_cmp(&distance(&b.0)))
}

pub(super) fn describe(frame: &Frame) -> String {
    let stages = by_stage(std::slice::from_ref(frame));
    let parts = stages.iter().map(|(name, ms)| format!("{name} {}", rounded(ms.as_f64().unwrap_or(0.0), 3)));
    let culprit = frame.loaded.longest.map(|Slice { stage, chunk, duration, .. }| {
        format!(
            ", with {} ms unbroken in stage {} for chunk {},{}",
            milliseconds(duration),
            stage.name(),
            chunk.x,
            chunk.z
        )
    });
    let [work, allowance] = [frame.loaded.spent, frame.allowance].map(milliseconds);
    let parts = parts.collect::<Vec<String>>().join(", ");
    format!("frame {}: {work} ms of {allowance} ({parts}){}", frame.number, culprit.unwrap_or_default())
}

/// In milliseconds, to the nanosecond, so that parts add up.
fn exact(duration: Duration) -> f64 {
    duration.as_nanos() as f64 / 1e6
}

fn milliseconds(duration: Duration) -> f64 {
    rounded(exact(duration), 3)
}
