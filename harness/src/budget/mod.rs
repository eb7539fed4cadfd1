//! `budget`: traces played frame by frame without workers, under one schedule or several.

mod histogram;
mod run;

use std::path::PathBuf;

use borough_core::cli::{Failure, WorldFlags, check_writable, note, parse_number, write_whole};
use borough_core::voxels::pipeline::Schedule;
use borough_core::voxels::replay::{Frames, Pacing};
use borough_core::{ChunkState, Clock, InputError, Loading, RealClock, Trace, printable};
use run::{Run, describe};
use serde_json::{Value, json};

use crate::report::Report;

#[derive(clap::Args)]
pub struct Options {
    /// The trace files
    #[arg(value_name = "TRACE", required = true)]
    traces: Vec<PathBuf>,
    #[command(flatten)]
    pacing: Pacing,
    /// The virtual clock counts units of work, so it tests the scheduling and not the machine
    #[arg(long, value_enum, default_value_t = ClockKind::Virtual)]
    clock: ClockKind,
    /// Any of order=ahead|nearest|cone, lookahead=CHUNKS, lead=SECONDS and allowance=cautious|eager|smooth|fixed, with
    /// commas between; or `default`. Repeat it to set several side by side
    #[arg(long = "schedule", value_name = "SETTINGS", default_value = "default", value_parser = Schedule::parse)]
    schedules: Vec<Schedule>,
    /// Writes every slice, the queues and the allowance, for ui.perfetto.dev
    #[arg(long, value_name = "F.json")]
    timeline: Option<PathBuf>,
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

pub fn run(options: &Options, flags: &WorldFlags, report: &mut Report<'_>) -> Result<(), Failure> {
    let radius = flags.radius(Loading::MAX_RADIUS, "for `budget`")?.unwrap_or(256.0);
    options.check(flags)?;
    let traces: Vec<Trace> = options.traces.iter().map(|path| flags.trace(path)).collect::<Result<_, _>>()?;
    let frames = |trace: &Trace, schedule: Schedule| {
        let mut loading = Loading::meshes(radius, 0);
        loading.schedule = schedule;
        let real_clock = (options.clock == ClockKind::Real).then(|| Box::<RealClock>::default() as Box<dyn Clock>);
        Frames::new(trace.clone(), loading, options.pacing, real_clock)
    };
    let mut runs = Vec::new();
    for (trace, path) in traces.iter().zip(&options.traces) {
        for &schedule in &options.schedules {
            let mut run = Run::new(printable(&path.display().to_string()), schedule, radius, options.pacing.hz);
            match &options.timeline {
                Some(path) => write_whole(path, |file| run.play(frames(trace, schedule), Some(file)))?,
                None => run.play(frames(trace, schedule), None)?,
            }
            runs.push(run);
        }
    }

    match &runs[..] {
        [only] => report.print(&only.to_json())?,
        _ if report.is_json => {
            report.print(&json!({ "runs": runs.iter().map(Run::to_named_json).collect::<Vec<Value>>() }))?
        }
        _ => side_by_side(&runs, report)?,
    }
    if !report.is_json {
        histogram::write(&runs.iter().map(Run::sorted_work).collect::<Vec<Vec<f64>>>(), report.out)?;
    }
    let named =
        |run: &Run, failure: String| if runs.len() > 1 { format!("{}: {failure}", run.name()) } else { failure };
    let failures: Vec<String> = runs.iter().flat_map(|run| options.failures(run).map(|it| named(run, it))).collect();
    if failures.is_empty() { Ok(()) } else { Err(Failure::Work(failures.join("\n"))) }
}

impl Options {
    fn check(&self, flags: &WorldFlags) -> Result<(), Failure> {
        if flags.names_threads() {
            note("--threads has no effect here: `budget` times the executor that has no workers");
        }
        if self.pacing.budget_ms.is_some() && self.schedules.iter().any(|it| it.rule != Default::default()) {
            note("a schedule's `allowance` has no effect beside --budget-ms, which fixes it");
        }
        if self.pacing.slow_from.is_some() && self.clock == ClockKind::Real {
            return Err(InputError::new("only the virtual clock can be slowed").within("--slow-from").into());
        }
        if self.timeline.is_some() && self.traces.len() * self.schedules.len() > 1 {
            return Err(InputError::new("a timeline holds one trace under one schedule").within("--timeline").into());
        }
        self.timeline.iter().try_for_each(|path| check_writable(path))
    }

    fn failures(&self, run: &Run) -> impl Iterator<Item = String> + use<> {
        let late = run.late().count();
        let p99 = run.percentile(0.99);
        let too_late = run.late().next().filter(|_| self.max_over.is_some_and(|most| late > most));
        let too_late =
            too_late.map(|frame| format!("{late} frames went over the budget; the first was {}", describe(frame)));

        let hole = run.holes.first().filter(|_| self.max_holes.is_some_and(|most| run.holes.len() > most));
        let hole = hole.map(|hole| {
            let stage = match hole.state {
                ChunkState::Absent => "plan",
                ChunkState::Planned => "materialize",
                _ => "mesh",
            };
            let count = run.holes.len();
            let frame = hole.frame;
            let [x, z] = [hole.chunk.x, hole.chunk.z];
            format!(
                "{count} frames had holes; the first was frame {frame}: chunk {x},{z} was waiting for stage {stage}"
            )
        });

        let worst =
            run.frames.iter().max_by_key(|frame| frame.loaded.spent).zip(self.max_p99_ms.filter(|&most| p99 > most));
        let too_slow =
            worst.map(|(frame, most)| format!("p99 is {p99} ms, above {most}; the worst was {}", describe(frame)));
        [too_late, hole, too_slow].into_iter().flatten()
    }
}

fn side_by_side(runs: &[Run], report: &mut Report<'_>) -> std::io::Result<()> {
    const ROWS: [(&str, &str); 8] = [
        ("frames", "/frames"),
        ("first load, frames", "/first_load_frames"),
        ("late frames", "/frames_over_budget"),
        ("frames with holes", "/frames_with_holes"),
        ("work, p50 ms", "/work_ms/p50"),
        ("work, p99 ms", "/work_ms/p99"),
        ("work in all, ms", "/total_ms"),
        ("peak chunks", "/peak_chunks"),
    ];
    for (run, number) in runs.iter().zip(1..) {
        writeln!(report.out, "run {number}: {}", run.name())?;
    }
    let results: Vec<Value> = runs.iter().map(Run::to_json).collect();
    writeln!(report.out, "\n{}", histogram::row("", (1..=runs.len()).map(|number| format!("run {number}"))))?;
    ROWS.iter().try_for_each(|(name, path)| {
        writeln!(
            report.out,
            "{}",
            histogram::row(name, results.iter().flat_map(|it| it.pointer(path)).map(Value::to_string))
        )
    })
}
