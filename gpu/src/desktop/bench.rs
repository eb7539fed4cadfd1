//! `borough bench`: a fixed flight, without a display.

use std::io::Write;
use std::time::{Duration, Instant};

use borough_core::cli::{Failure, WorldFlags, parse_number, parse_size};
use borough_core::life::{Actor, Life, Sight};
use borough_core::space::document::choose;
use borough_core::{Allowance, InputError, Loading, Moment, Player, RealClock};
use glam::{DVec3, Vec3Swizzles};
use serde_json::{Value, json};

use super::offscreen::Offscreen;
use crate::fault::Fault;
use crate::render::{Camera, DebugViews, Drawn, Lens, Pass, Quality, Scene, Stopwatch};

/// The flight goes east for this many metres, so many above where it starts, and looks to both sides.
const LENGTH: f64 = 300.0;
const HEIGHT: f64 = 45.0;
/// Metres in one frame at 30 m/s and 60 Hz.
const STRIDE: f64 = 0.5;
const SPEED: f64 = 30.0;
/// Frames drawn before the flight, in which the driver compiles its shaders.
const WARM_UP: u32 = 2;

#[derive(clap::Args)]
pub struct Options {
    /// In pixels
    #[arg(long, value_name = "WxH", default_value = "1920x1080", value_parser = parse_size)]
    size: [u32; 2],
    /// How many frames are drawn along the flight of 300 m [default: 600, and 12 on a software adapter]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..=100_000))]
    frames: Option<u32>,
    /// How far the far view reaches, in metres; 0 for none
    #[arg(long, value_name = "M", default_value_t = 8000.0, value_parser = |text: &str| parse_number(text, 0.0..=Loading::MAX_FAR))]
    far: f64,
    #[arg(long, value_enum, default_value_t = Quality::High)]
    quality: Quality,
    /// Stands at the start and looks all around from eye level, in place of the flight
    #[arg(long)]
    on_foot: bool,
    /// Leaves out a pass, such as culling or ambient
    #[arg(long, value_name = "PASS", value_parser = pass_named)]
    without: Vec<Pass>,
    /// Prints JSON alone
    #[arg(long)]
    json: bool,
}

fn pass_named(name: &str) -> Result<Pass, InputError> {
    choose("pass", name, Pass::ALL.map(|(pass, name)| (name, pass)))
}

/// What one frame took.
struct FrameTimes {
    whole: Duration,
    main_thread: Duration,
    /// Empty on an adapter that has no timestamps.
    passes: Vec<(Pass, Duration)>,
    drawn: Drawn,
}

struct Flight {
    offscreen: Offscreen,
    canvas: wgpu::TextureView,
    start: DVec3,
    is_on_foot: bool,
    debug_views: DebugViews,
    life: Life,
    life_reach: f64,
    actors: Vec<Actor>,
}

impl Flight {
    fn eye(&self, flown: f64) -> DVec3 {
        self.start
            + if self.is_on_foot {
                DVec3::Y * self.offscreen.world.eye_height()
            } else {
                DVec3::new(flown, HEIGHT, 0.0)
            }
    }

    /// Does all the loading of the frames before this place, which are not drawn.
    fn skip_to(&mut self, flown: f64) -> Result<(), Fault> {
        self.offscreen.load(self.eye(flown - STRIDE));
        self.gather(flown - STRIDE, true);
        self.offscreen.gpu.queue.submit([]);
        self.offscreen.wait()
    }

    fn gather(&mut self, flown: f64, is_still: bool) {
        let still = Sight::still(self.eye(flown).xz(), self.life_reach, Moment::default().hour);
        let sight = Sight { seconds: still.seconds + flown / SPEED, is_still, ..still };
        self.life.gather(&self.offscreen.world, sight, &mut self.actors);
    }

    fn draw(&mut self, flown: f64) -> Result<FrameTimes, Fault> {
        let began = Instant::now();
        let eye = self.eye(flown);
        let yaw = if self.is_on_foot { 360.0 * flown / LENGTH } else { 90.0 + 50.0 * (flown / 40.0).sin() };
        let pitch = if self.is_on_foot { 4.0 } else { -12.0 };
        let viewer = Player { yaw, pitch, ..Player::default() };
        let Offscreen { world, renderer, gpu, .. } = &mut self.offscreen;
        world.centre_on(eye.xz());
        world.load(&RealClock::default(), Allowance::new(240.0).get(), |change| renderer.apply(gpu, &change));
        self.gather(flown, false);
        let scene = self.offscreen.scene(Camera::new(eye, &viewer, Lens::EYE), eye, Moment::default());
        self.offscreen.renderer.draw(
            &self.offscreen.gpu,
            &Scene { actors: &self.actors, debug_views: self.debug_views, seconds: flown / SPEED, ..scene },
            &self.canvas,
        );
        let main_thread = began.elapsed();
        self.offscreen.wait()?;
        let whole = began.elapsed();
        let Offscreen { renderer, gpu, .. } = &mut self.offscreen;
        let passes = renderer.stopwatch.as_mut().map(|it| it.read(gpu)).transpose()?.unwrap_or_default();
        Ok(FrameTimes { whole, main_thread, passes, drawn: renderer.drawn })
    }
}

pub fn run(options: &Options, flags: &WorldFlags) -> Result<(), Failure> {
    let mut loading =
        Loading::meshes(flags.radius(Loading::MAX_RADIUS, "for a benchmark")?.unwrap_or(512.0), flags.threads(1));
    loading.far = options.far;
    let setup = if options.on_foot { flags.setup()?.with_a_view() } else { flags.setup()? };
    let mut offscreen = Offscreen::new(setup, loading, options.quality)?;
    offscreen.renderer.stopwatch = Stopwatch::new(&offscreen.gpu);
    let start = offscreen.world.player().position;
    let canvas = offscreen.renderer.canvas(&offscreen.gpu, options.size)?;
    let count = options.frames.unwrap_or(if offscreen.gpu.is_software() { 12 } else { (LENGTH / STRIDE) as u32 });
    let life = Life::around(&offscreen.world, start.xz() + glam::DVec2::X * LENGTH / 2.0);
    let life_reach = options.quality.life_reach();
    let debug_views = DebugViews { left_out: options.without.iter().copied().collect(), ..DebugViews::default() };
    let mut flight = Flight {
        offscreen,
        canvas,
        start,
        is_on_foot: options.on_foot,
        debug_views,
        life,
        life_reach,
        actors: Vec::new(),
    };

    flight.skip_to(0.0)?;
    for _ in 0..WARM_UP {
        flight.draw(0.0).map(drop)?;
    }
    let stride = LENGTH / f64::from(count);
    let mut frames = Vec::new();
    for flown in (0..count).map(|frame| stride * f64::from(frame)) {
        if stride > STRIDE {
            flight.skip_to(flown)?;
        }
        frames.push(flight.draw(flown)?);
    }
    let result = report(&flight.offscreen, &frames);
    let mut out = std::io::stdout().lock();
    match result.as_object().filter(|_| !options.json) {
        Some(fields) => fields.iter().try_for_each(|(key, value)| {
            writeln!(
                out,
                "{key:12} {}",
                value.to_string().replace(['"', '{', '}'], "").replace(',', ", ").replace(':', " ")
            )
        })?,
        None => writeln!(out, "{result}")?,
    }
    Ok(())
}

/// Counts and the adapter's own times are means over the frames.
fn report(offscreen: &Offscreen, frames: &[FrameTimes]) -> Value {
    let info = offscreen.gpu.adapter.get_info();
    let is_software = offscreen.gpu.is_software();
    let mean = |count: &dyn Fn(Drawn) -> usize| frames.iter().map(|it| count(it.drawn)).sum::<usize>() / frames.len();
    let by_pass = frames[0]
        .drawn
        .sent
        .named()
        .into_iter()
        .enumerate()
        .map(|(index, (name, _))| (name.to_owned(), mean(&|drawn| drawn.sent.named()[index].1.triangles).into()));
    let adapter_ms = |is_counted: &dyn Fn(Pass) -> bool| {
        let passes = frames.iter().flat_map(|frame| &frame.passes).filter(|(pass, _)| is_counted(*pass));
        milliseconds(passes.map(|&(_, time)| time).sum::<Duration>() / frames.len() as u32)
    };
    // `picture` is all but the shadows.
    let passes = || {
        let each = Pass::ALL.map(|(pass, name)| (name, adapter_ms(&|it| it == pass)));
        let timed = each.into_iter().filter(|&(name, time)| time > 0.0 || name == "shadows");
        let all = timed.chain([("picture", adapter_ms(&|it| it != Pass::Shadows))]);
        Value::Object(all.map(|(name, time)| (name.to_owned(), time.into())).collect())
    };
    json!({
        "adapter": format!("{} ({}{})", info.name, if is_software { "software " } else { "" }, info.backend),
        "software": is_software,
        "frames": frames.len(),
        "frame_ms": percentiles(frames.iter().map(|it| it.whole).collect()),
        "cpu_ms": percentiles(frames.iter().map(|it| it.main_thread).collect()),
        "gpu_ms": offscreen.renderer.stopwatch.is_some().then(passes),
        "draws": mean(&|drawn| drawn.sent.total().draws),
        "quads": mean(&|drawn| drawn.sent.quads()),
        "triangles": mean(&|drawn| drawn.sent.total().triangles),
        "by_pass": Value::Object(by_pass.collect()),
        "gpu_bytes": offscreen.renderer.bytes(),
        "world_bytes": offscreen.world.loaded_bytes(),
    })
}

fn milliseconds(time: Duration) -> f64 {
    time.as_micros() as f64 / 1000.0
}

fn percentiles(mut times: Vec<Duration>) -> Value {
    times.sort();
    let at = |share: f64| milliseconds(times[(times.len() as f64 * share).ceil() as usize - 1]);
    json!({ "p50": at(0.5), "p99": at(0.99), "max": at(1.0) })
}
