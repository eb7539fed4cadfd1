//! `budget`: a trace played frame by frame on the budgeted executor.

use std::io::{self, Write};
use std::path::PathBuf;
use std::time::Duration;

use borough_core::cli::{Failure, WorldFlags, parse_number};
use borough_core::{
    Allowance, Bounds, ChunkPos, ChunkState, Clock, Loading, RealClock, Slice, TICKS_PER_SECOND, Trace, VirtualClock,
    World,
};
use glam::Vec3Swizzles;
use serde_json::json;

use crate::report::{Report, rounded};

/// The share of a frame that ticks and drawing are taken to cost, which the allowance adapts to.
const OTHER_WORK: f64 = 0.5;
/// How many times slower `--slow-from` makes the machine.
const SLOWDOWN: u32 = 4;

#[derive(clap::Args)]
pub struct Options {
    /// The trace file
    trace: PathBuf,
    /// Fixes the allowance for loading, which otherwise starts at 30% of a frame and adapts
    #[arg(long, value_name = "B", allow_hyphen_values = true, value_parser = |text: &str| parse_number(text, 0.0..=10_000.0))]
    budget_ms: Option<f64>,
    /// Frames a second
    #[arg(long, value_name = "H", default_value_t = 60.0, allow_hyphen_values = true, value_parser = |text: &str| parse_number(text, 1.0..=1000.0))]
    hz: f64,
    /// The virtual clock counts units of work, so it tests the scheduling and not the machine
    #[arg(long, value_enum, default_value_t = ClockKind::Virtual)]
    clock: ClockKind,
    /// Makes the virtual machine four times slower from this frame on
    #[arg(long, value_name = "FRAME")]
    slow_from: Option<usize>,
    /// Fails if more frames than this go over the allowance
    #[arg(long, value_name = "N")]
    max_over: Option<usize>,
    /// Fails if more frames than this lack a chunk within half the radius
    #[arg(long, value_name = "N")]
    max_holes: Option<usize>,
    /// Fails if the 99th percentile of work in a frame is above this
    #[arg(long, value_name = "T", allow_hyphen_values = true, value_parser = |text: &str| parse_number(text, 0.0..=1e6))]
    max_p99_ms: Option<f64>,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum ClockKind {
    Virtual,
    Real,
}

struct Frame {
    work: Duration,
    allowance: Duration,
    longest: Option<Slice>,
    hole: Option<(ChunkPos, ChunkState)>,
}

#[derive(Default)]
struct Run {
    frames: Vec<Frame>,
    /// The frames that the first load took, before the trace began.
    first_load: usize,
    peak_chunks: usize,
    peak_bytes: usize,
}

pub fn run(options: &Options, flags: &WorldFlags, report: &mut Report<'_>) -> Result<(), Failure> {
    let radius = flags.radius(Loading::MAX_RADIUS, "for `budget`")?.unwrap_or(256.0);
    if flags.names_threads() {
        borough_core::cli::note("--threads has no effect here: `budget` times the executor that has no workers");
    }
    if options.slow_from.is_some() && options.clock == ClockKind::Real {
        return Err(borough_core::InputError::new("only the virtual clock can be slowed").within("--slow-from").into());
    }
    let run = play(options, flags.trace(&options.trace)?, radius);
    let mut work: Vec<f64> = run.frames.iter().map(|frame| milliseconds(frame.work)).collect();
    work.sort_by(f64::total_cmp);
    let percentile = |share: f64| work[((work.len() as f64 * share).ceil() as usize).saturating_sub(1)];
    let numbered = || run.frames.iter().zip(1..);
    let over: Vec<(&Frame, usize)> = numbered().filter(|(frame, _)| frame.work > frame.allowance).collect();
    let holes: Vec<(usize, (ChunkPos, ChunkState))> =
        numbered().filter_map(|(frame, number)| Some((number, frame.hole?))).collect();
    let allowance = |frame: Option<&Frame>| frame.map(|frame| milliseconds(frame.allowance));
    report.print(&json!({
        "frames": run.frames.len(),
        "first_load_frames": run.first_load,
        "frames_over_budget": over.len(),
        "budget_ms": { "first": allowance(run.frames.first()), "last": allowance(run.frames.last()) },
        "work_ms": { "p50": percentile(0.5), "p99": percentile(0.99), "max": percentile(1.0) },
        "frames_with_holes": holes.len(),
        "peak_chunks": run.peak_chunks,
        "peak_bytes": run.peak_bytes,
    }))?;
    if !report.is_json {
        histogram(&work, report.out)?;
    }

    let mut failures = Vec::new();
    if let Some(&(frame, number)) = over.first().filter(|_| options.max_over.is_some_and(|most| over.len() > most)) {
        failures.push(format!("{} frames went over the budget; the first was {}", over.len(), describe(frame, number)));
    }
    if let Some((number, (at, state))) =
        holes.first().filter(|_| options.max_holes.is_some_and(|most| holes.len() > most))
    {
        let stage = match state {
            ChunkState::Absent => "plan",
            ChunkState::Planned => "materialize",
            _ => "mesh",
        };
        failures.push(format!(
            "{} frames had holes; the first was frame {number}: chunk {},{} was waiting for stage {stage}",
            holes.len(),
            at.x,
            at.z
        ));
    }
    let worst = numbered().max_by_key(|(frame, _)| frame.work);
    if let Some(((frame, number), most)) = worst.zip(options.max_p99_ms.filter(|&most| percentile(0.99) > most)) {
        failures.push(format!(
            "p99 is {} ms, above {most}; the worst was {}",
            percentile(0.99),
            describe(frame, number)
        ));
    }
    if failures.is_empty() { Ok(()) } else { Err(Failure::Work(failures.join("\n"))) }
}

/// Loads the first disc, and then plays the trace. A tick that is waiting for its chunks holds up the later ones.
fn play(options: &Options, trace: Trace, radius: f64) -> Run {
    let (virtual_clock, real_clock) = (VirtualClock::default(), RealClock::default());
    let clock: &dyn Clock = if options.clock == ClockKind::Real { &real_clock } else { &virtual_clock };
    let mut world = World::new(trace.setup.clone(), Loading::meshes(radius, 0));
    let (mut inputs, mut adaptive) = (trace.into_inputs().peekable(), Allowance::new(options.hz));
    let (mut run, mut due, mut slowdown) = (Run::default(), 0.0, 1);
    while run.first_load == 0 || inputs.peek().is_some() {
        if options.slow_from == Some(run.frames.len() + 1) {
            slowdown = SLOWDOWN;
            virtual_clock.set_slowdown(slowdown.into());
        }
        if run.first_load > 0 {
            due += f64::from(TICKS_PER_SECOND) / options.hz;
            while due >= 1.0 && inputs.next_if(|input| world.step(input).is_some()).is_some() {
                due -= 1.0;
            }
            due = due.min(1.0);
        }
        let allowance = options.budget_ms.map_or(adaptive.get(), |ms| Duration::from_secs_f64(ms / 1000.0));
        let loaded = world.load(clock, allowance, drop);
        adaptive.observe(Duration::from_secs_f64(OTHER_WORK / options.hz) * slowdown);
        let hole = nearest_hole(&world, radius / 2.0).filter(|_| run.first_load > 0);
        run.frames.push(Frame { work: loaded.spent, allowance, longest: loaded.longest, hole });
        if run.first_load == 0 && loaded.is_complete {
            run.first_load = run.frames.len();
        }
        if loaded.longest.is_some() {
            (run.peak_chunks, run.peak_bytes) =
                (run.peak_chunks.max(world.loaded_chunks()), run.peak_bytes.max(world.loaded_bytes()));
        }
    }
    run
}

fn nearest_hole(world: &World, radius: f64) -> Option<(ChunkPos, ChunkState)> {
    let centre = ChunkPos::containing(world.player().position.xz()).bounds().centre();
    let distance = |at: &ChunkPos| at.bounds().centre().distance(centre);
    let near = ChunkPos::covering(Bounds::around(centre, radius)).filter(|at| distance(at) <= radius);
    let holes = near.map(|at| (at, world.chunk_state(at))).filter(|(_, state)| *state < ChunkState::Outdated);
    holes.min_by(|a, b| distance(&a.0).total_cmp(&distance(&b.0)))
}

fn describe(frame: &Frame, number: usize) -> String {
    let culprit = frame.longest.map(|Slice { stage, chunk, duration, .. }| {
        format!(
            ", with {} ms unbroken in stage {} for chunk {},{}",
            milliseconds(duration),
            stage.name(),
            chunk.x,
            chunk.z
        )
    });
    format!(
        "frame {number}: {} ms of {}{}",
        milliseconds(frame.work),
        milliseconds(frame.allowance),
        culprit.unwrap_or_default()
    )
}

fn milliseconds(duration: Duration) -> f64 {
    rounded(duration.as_secs_f64() * 1000.0, 3)
}

/// Frames by their work, from sorted milliseconds.
fn histogram(work: &[f64], out: &mut dyn Write) -> io::Result<()> {
    const BINS: usize = 8;
    const LONGEST_BAR: usize = 40;
    let step = work[work.len() - 1].max(0.008) / BINS as f64;
    let mut counts = [0usize; BINS];
    for ms in work {
        counts[((ms / step) as usize).min(BINS - 1)] += 1;
    }
    let most = counts.into_iter().max().unwrap_or(1);
    writeln!(out, "\nwork per frame, ms   frames")?;
    for (count, bin) in counts.into_iter().zip(0..) {
        let (from, bar) = (step * f64::from(bin), "#".repeat((count * LONGEST_BAR).div_ceil(most)));
        writeln!(out, "{}", format!("{from:7.2} to {:7.2} {count:8} {bar}", from + step).trim_end())?;
    }
    Ok(())
}
