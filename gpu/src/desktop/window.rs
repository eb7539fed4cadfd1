//! `borough`: gathers the world, the save and the options, and runs the game in a window.

use std::fs::File;
use std::io::BufWriter;
use std::path::PathBuf;

use borough_core::cli::{Failure, WorldFlags, cannot_write, check_writable, keep_basemap_beside};
use borough_core::voxels::pipeline::Schedule;
use borough_core::{InputError, Loading, Setup};
use winit::event_loop::EventLoop;

use super::crash::catching;
use super::host::Desktop;
use super::worlds::Opened;
use crate::fault::{Fault, WITHOUT_GRAPHICS};
use crate::game::{Launch, Program};

#[derive(clap::Args)]
pub struct Options {
    /// Writes every input to this trace file
    #[arg(long, value_name = "TRACE")]
    record: Option<PathBuf>,
    /// Plays this trace, then hands the controls over; nothing is saved
    #[arg(long, value_name = "TRACE")]
    replay: Option<PathBuf>,
    /// Writes every frame and what each worker did, for ui.perfetto.dev
    #[arg(long, value_name = "F.json")]
    timeline: Option<PathBuf>,
    /// How loading is scheduled, as `borough-harness budget --schedule` takes it
    #[arg(long, value_name = "SETTINGS", default_value = "default", value_parser = Schedule::parse)]
    schedule: Schedule,
}

pub fn run(options: &Options, flags: &WorldFlags) -> Result<(), Failure> {
    let radius = flags.radius(Loading::MAX_RADIUS, "in the game")?;
    let [recorded, replayed] = [&options.record, &options.replay].map(|path| path.as_ref()?.canonicalize().ok());
    if recorded.is_some() && recorded == replayed {
        return Err(InputError::new("this would overwrite the trace that is being replayed").within("--record").into());
    }
    let preferences = Desktop::read_options()?;
    let trace = options.replay.as_deref().map(|path| flags.trace(path)).transpose()?;
    // Bad input is reported before a missing display, and nothing is made on disk before both are ruled out.
    let opened = trace.is_none().then(|| Opened::named_by(flags)).transpose()?;
    for path in options.record.iter().chain(&options.timeline) {
        check_writable(path)?;
    }
    let event_loop = catching(|| EventLoop::with_user_event().build())
        .map_err(|crash| no_display(&crash.message))?
        .map_err(|error| no_display(&error))?;

    let mut launch = Launch::new(
        trace.as_ref().map_or_else(|| Setup::new(Default::default()), |it| it.setup.clone()),
        preferences,
        Desktop::new(opened.as_ref().map(|it| it.folder.clone()), flags.threads(1)),
    );
    opened.map(|opened| opened.claim(&mut launch)).transpose()?;
    if let Some(path) = &options.record {
        keep_basemap_beside(path, &launch.setup.scenario)?;
        let file = File::create(path).map_err(|error| cannot_write(path, &error))?;
        launch.recording = Some((path.display().to_string(), Box::new(file)));
    }
    if let Some(path) = &options.timeline {
        let file = File::create(path).map_err(|error| cannot_write(path, &error))?;
        launch.timeline = Some((path.display().to_string(), Box::new(BufWriter::new(file))));
    }
    launch.schedule = options.schedule;
    launch.trace = trace;
    launch.radius = radius;
    launch.threads = flags.threads(1);
    let mut program = Program::new(launch, event_loop.create_proxy());
    let cause = match catching(|| event_loop.run_app(&mut program)) {
        Ok(ended) => ended.err().map(|_| Fault::lost_window()),
        Err(crash) if crash.is_in_winit => Some(Fault::lost_window()),
        Err(crash) => Some(Fault(format!("the game has stopped: {}", crash.message))),
    };
    Ok(program.finish(cause)?)
}

fn no_display(cause: &dyn std::fmt::Display) -> Fault {
    // winit starts its messages with the path of its own source.
    let cause = cause.to_string();
    let cause = cause.split_once(".rs:").and_then(|(_, rest)| rest.split_once(": ")).map_or(&*cause, |(_, rest)| rest);
    if cfg!(any(windows, target_os = "macos")) {
        return Fault(format!("cannot open a window: {cause}\n{WITHOUT_GRAPHICS}"));
    }
    Fault(format!(
        "cannot open a window: {cause}\n\
         Start the game on a desktop display, or under `xvfb-run`; X11 on Debian or Ubuntu also needs \
         `apt install libxkbcommon-x11-0 libxcursor1 libxi6 libxrandr2`.\n\
         `borough shot --out view.png` draws a picture without a display.\n{WITHOUT_GRAPHICS}"
    ))
}
