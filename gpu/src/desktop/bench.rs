//! `borough bench`: a fixed flight, without a display.

use std::io::Write;
use std::time::{Duration, Instant};

use borough_core::cli::{Failure, WorldFlags, parse_number, parse_size};
use borough_core::{Allowance, Loading, Moment, Player, RealClock};
use glam::DVec3;
use serde_json::{Value, json};

use super::studio::Studio;
use crate::render::{Camera, Lens, Quality};

/// The flight goes east at 30 m/s at 60 frames a second, this many metres above where it starts, and looks to both sides.
const STRIDE: f64 = 0.5;
const HEIGHT: f64 = 45.0;
/// Frames drawn before the flight, in which the driver compiles its shaders.
const WARM_UP: u32 = 2;

#[derive(clap::Args)]
pub struct Options {
    /// In pixels
    #[arg(long, value_name = "WxH", default_value = "1920x1080", value_parser = parse_size)]
    size: [u32; 2],
    /// The length of the flight [default: 600, and 12 on a software adapter]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..=100_000))]
    frames: Option<u32>,
    /// How far the far view reaches, in metres; 0 for none
    #[arg(long, value_name = "M", default_value_t = 8000.0, value_parser = |text: &str| parse_number(text, 0.0..=Loading::MAX_FAR))]
    far: f64,
    #[arg(long, value_enum, default_value_t = Quality::High)]
    quality: Quality,
    /// Prints JSON alone
    #[arg(long)]
    json: bool,
}

pub fn run(options: &Options, flags: &WorldFlags) -> Result<(), Failure> {
    let mut loading =
        Loading::meshes(flags.radius(Loading::MAX_RADIUS, "for a benchmark")?.unwrap_or(512.0), flags.threads(1));
    loading.far = options.far;
    let mut studio = Studio::new(flags.setup()?, loading, options.quality)?;
    let (start, canvas) = (studio.world.player().position, studio.renderer.canvas(&studio.gpu, options.size)?);
    let frames = options.frames.unwrap_or(if studio.gpu.is_software() { 12 } else { 600 });
    studio.load(start);

    let (clock, allowance) = (RealClock::default(), Allowance::new(240.0));
    let (mut whole, mut main_thread, mut draws, mut quads) = (Vec::new(), Vec::new(), 0, 0);
    for frame in 0..WARM_UP + frames {
        let (began, flown) = (Instant::now(), STRIDE * f64::from(frame.saturating_sub(WARM_UP)));
        let (eye, mut viewer) = (start + DVec3::new(flown, HEIGHT, 0.0), Player::default());
        (viewer.yaw, viewer.pitch) = (90.0 + 50.0 * (flown / 40.0).sin(), -12.0);
        let Studio { world, renderer, gpu, .. } = &mut studio;
        world.centre_on(glam::Vec3Swizzles::xz(eye));
        world.load(&clock, allowance.get(), |change| renderer.apply(gpu, &change));
        let scene = studio.scene(Camera::new(eye, &viewer, Lens::EYE), eye, Moment::default());
        studio.renderer.draw(&studio.gpu, &scene, &canvas);
        let submitted = began.elapsed();
        studio.wait()?;
        if frame >= WARM_UP {
            whole.push(began.elapsed());
            main_thread.push(submitted);
            (draws, quads) = (draws + studio.renderer.drawn.draws, quads + studio.renderer.drawn.quads);
        }
    }
    let (info, is_software) = (studio.gpu.adapter.get_info(), studio.gpu.is_software());
    let result = json!({
        "adapter": format!("{} ({}{})", info.name, if is_software { "software " } else { "" }, info.backend),
        "software": is_software,
        "frames": frames,
        "frame_ms": percentiles(whole),
        "cpu_ms": percentiles(main_thread),
        "draws": draws / frames as usize,
        "quads": quads / frames as usize,
        "gpu_bytes": studio.renderer.bytes(),
        "world_bytes": studio.world.loaded_bytes(),
    });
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

fn percentiles(mut times: Vec<Duration>) -> Value {
    times.sort();
    let at = |share: f64| times[(times.len() as f64 * share).ceil() as usize - 1].as_micros() as f64 / 1000.0;
    json!({ "p50": at(0.5), "p99": at(0.99), "max": at(1.0) })
}
