//! `borough shot`: one fully loaded frame, as a PNG.

use std::path::PathBuf;

use borough_core::cli::{Failure, WorldFlags, check_writable, parse_number, parse_size, warn, write_whole};
use borough_core::life::{Life, Sight};
use borough_core::{Area, InputError, Loading, Moment, Player, Setup, Trace, World};
use glam::{DVec3, Vec3Swizzles};
use image::RgbImage;
use image::codecs::png::PngEncoder;

use super::offscreen::Offscreen;
use super::stamp::Stamp;
use crate::fault::Fault;
use crate::game;
use crate::render::{Camera, Lens, Quality, Scene};

/// The degrees that a bird's-eye picture spans from bottom to top.
const BIRD_DEGREES: f32 = 45.0;
/// Metres from the top of the world to the camera of a top view.
const HEADROOM: f64 = 44.0;

/// Degrees up or down beyond which a shifted lens would stretch the picture too much.
const STEEPEST_UPRIGHT: f64 = 50.0;
/// Metres from the camera within which a picture has no person or vehicle.
const ELBOW_ROOM: f64 = 4.0;

#[derive(clap::Args)]
pub struct Options {
    /// The PNG file to write
    #[arg(long, value_name = "F.png")]
    out: PathBuf,
    /// From the street, from an angle above, or straight down with north up
    #[arg(long, value_enum, default_value_t = View::Eye)]
    view: View,
    /// The compass bearing looked along: 0 is north, 90 east
    #[arg(long, value_name = "D", allow_hyphen_values = true, value_parser = |text: &str| parse_number(text, -720.0..=720.0))]
    yaw: Option<f64>,
    /// Degrees above the horizon; the top view always looks straight down
    #[arg(long, value_name = "D", allow_hyphen_values = true, value_parser = |text: &str| parse_number(text, -90.0..=90.0))]
    pitch: Option<f64>,
    /// Metres from the bird's-eye camera to the ground, or the metres that the top view's height spans
    #[arg(long, value_name = "M", allow_hyphen_values = true, value_parser = |text: &str| parse_number(text, 1.0..=16_000.0))]
    distance: Option<f64>,
    /// In pixels
    #[arg(long, value_name = "WxH", default_value = "1280x720", value_parser = parse_size)]
    size: [u32; 2],
    /// The day of the year, for the sun at `site.latitude_deg` [default: 05-15]
    #[arg(long, value_name = "MM-DD", value_parser = Moment::parse_day)]
    date: Option<u32>,
    /// Local solar time, in which the sun is highest at 12:00 [default: 09:30]
    #[arg(long, value_name = "HH:MM", value_parser = Moment::parse_hour)]
    time: Option<f64>,
    /// How far the far view reaches, in metres; 0 for none
    #[arg(long, value_name = "M", default_value_t = 8000.0, value_parser = |text: &str| parse_number(text, 0.0..=Loading::MAX_FAR))]
    far: f64,
    #[arg(long, value_enum, default_value_t = Quality::High)]
    quality: Quality,
    /// Writes the date, the time, north and, from above, a scale on the picture
    #[arg(long)]
    stamp: bool,
    /// Draws the world as this trace leaves it, from its player's eyes
    #[arg(long, value_name = "TRACE")]
    replay: Option<PathBuf>,
    /// Stops the trace after this tick [default: its last]
    #[arg(long, value_name = "N", requires = "replay")]
    tick: Option<u64>,
    /// Draws a white model, in which only what the scenario's drawing adds has colour
    #[arg(long)]
    white_model: bool,
    /// Shows the scenario without its drawing to the left of a line, which lies this share of the way across
    #[arg(long, value_name = "SHARE", num_args = 0..=1, default_missing_value = "0.5", value_parser = |text: &str| parse_number(text, 0.0..=1.0))]
    wipe: Option<f64>,
    /// Keeps verticals upright, by shifting the lens and not tilting it
    #[arg(long)]
    upright: bool,
    /// The samples of each pixel [default: 4, and 1 at low quality]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..=64))]
    supersample: Option<u32>,
    /// Leaves out people and vehicles
    #[arg(long)]
    no_people: bool,
    /// Draws the edges of every quad
    #[arg(long)]
    wireframe: bool,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum View {
    Eye,
    Birdseye,
    Top,
}

pub fn run(options: &Options, flags: &WorldFlags) -> Result<(), Failure> {
    if options.out.extension().is_some_and(|extension| !extension.eq_ignore_ascii_case("png")) {
        return Err(InputError::new("a shot is a PNG file, so its name must end in .png")
            .within(options.out.display())
            .into());
    }
    let given_radius = flags.radius(Loading::MAX_RADIUS, "for a picture")?;
    let setup = match &options.replay {
        Some(path) => played(flags.trace(path)?, options.tick)?,
        None => flags.setup()?,
    };
    check_writable(&options.out)?;
    let area = Area::Disc { centre: flags.centre(), radius: given_radius.unwrap_or(300.0) };
    for warning in &setup.atlas().warnings(&area) {
        warn(warning);
    }
    let [width, height] = options.size;
    let fitted = flags.megachunk().map(|_| 144.0).or(given_radius.map(|radius| radius * 1.2));
    let distance = options.distance.or(fitted).unwrap_or(if options.view == View::Top { 600.0 } else { 280.0 });
    // The ground that a top view shows, or that is near enough to a bird for its blocks to be told apart.
    let seen = match options.view {
        View::Eye => 320.0,
        View::Birdseye => (1.6 * distance).clamp(320.0, 640.0),
        View::Top => distance / 2.0 * (f64::from(width) / f64::from(height)).hypot(1.0) + 40.0,
    };
    let mut loading = Loading::meshes(given_radius.unwrap_or(seen.min(Loading::MAX_RADIUS)), flags.threads(0));
    loading.far = if options.view == View::Top { options.far.min(1.1 * seen) } else { options.far };

    // A saved world is seen as its player left it.
    let setup = if options.view == View::Eye && setup.spawn_near.is_some() { setup.with_a_view() } else { setup };
    let before = options.wipe.map(|_| without_its_drawing(&setup)).transpose()?;
    let mut offscreen = Offscreen::new(setup, loading, options.quality)?;
    let mut viewer = turned(options, *offscreen.world.player());
    if let Some(point) = flags.place().filter(|_| options.view != View::Eye) {
        viewer.position = DVec3::new(point.x, viewer.position.y, point.y);
    }
    if options.upright && viewer.pitch.abs() > STEEPEST_UPRIGHT {
        let cause = format!("needs a view that looks up or down by at most {STEEPEST_UPRIGHT}°");
        return Err(InputError::new(cause).within("--upright").into());
    }
    let usual = Moment::default();
    let moment = Moment { day: options.date.unwrap_or(usual.day), hour: options.time.unwrap_or(usual.hour) };
    let camera = camera(options.view, viewer, &offscreen.world, distance);
    let framing =
        Framing { camera: if options.upright { camera.upright() } else { camera }, focus: viewer.position, moment };
    let mut picture = photograph(&mut offscreen, options, framing)?;
    let credit = offscreen.world.scenario().credit();
    let latitude = offscreen.world.scenario().sun_latitude();
    drop(offscreen);
    if let Some((before, share)) = before.zip(options.wipe) {
        let before = photograph(&mut Offscreen::new(before, loading, options.quality)?, options, framing)?;
        wipe(&mut picture, &before, share);
    }
    if let Some(credit) = &credit {
        game::credit(&mut picture, credit);
    }
    if options.stamp {
        let span = match options.view {
            View::Eye => None,
            View::Birdseye => {
                Some((2.0 * distance * f64::from((BIRD_DEGREES / 2.0).to_radians().tan()), " across the middle"))
            }
            View::Top => Some((distance, "")),
        };
        Stamp { moment, latitude, yaw: viewer.yaw, span }.press(&mut picture);
    }
    write_whole(&options.out, |file| picture.write_with_encoder(PngEncoder::new(file)).map_err(std::io::Error::other))
}

/// From where a picture is taken, of what, and when.
#[derive(Clone, Copy)]
struct Framing {
    camera: Camera,
    focus: DVec3,
    moment: Moment,
}

fn photograph(
    offscreen: &mut Offscreen,
    options: &Options,
    Framing { camera, focus, moment }: Framing,
) -> Result<RgbImage, Fault> {
    offscreen.load(focus);
    let mut actors = Vec::new();
    if !options.no_people {
        let range = if options.view == View::Eye { options.quality.life_reach() } else { Sight::MAX_RANGE };
        Life::around(&offscreen.world, focus.xz()).gather(
            &offscreen.world,
            Sight::still(focus.xz(), range, moment.hour),
            &mut actors,
        );
    }
    // Somebody right before the lens would fill the picture.
    actors.retain(|actor| actor.position.distance(camera.eye) > ELBOW_ROOM);
    if options.white_model {
        let ground: Vec<_> =
            offscreen.world.planned().projects().values().flat_map(|project| project.ground()).collect();
        offscreen.renderer.set_proposal(&offscreen.gpu, &ground, focus.xz());
    }
    offscreen.renderer.samples = options.supersample;
    let mut scene =
        Scene { actors: &actors, is_a_white_model: options.white_model, ..offscreen.scene(camera, focus, moment) };
    scene.debug_views.wireframe = options.wireframe;
    offscreen.picture(&scene, options.size)
}

fn without_its_drawing(setup: &Setup) -> Result<Setup, InputError> {
    let today = setup.scenario.without_its_drawing();
    if today == *setup.scenario {
        return Err(InputError::new("needs a scenario with a drawing, to show the town without it").within("--wipe"));
    }
    let mut setup = setup.clone();
    setup.scenario = today.into();
    Ok(setup)
}

/// Puts `before` over a share of the picture from the left, with a white line at its edge.
fn wipe(picture: &mut RgbImage, before: &RgbImage, share: f64) {
    let edge = (share * f64::from(picture.width())).round() as u32;
    let half_line = picture.width() / 1280;
    for (x, y, pixel) in picture.enumerate_pixels_mut().filter(|(x, ..)| *x <= edge + half_line) {
        *pixel = if x + half_line < edge { *before.get_pixel(x, y) } else { image::Rgb([255; 3]) };
    }
}

/// The world after a tick of a trace, or after its last.
fn played(trace: Trace, tick: Option<u64>) -> Result<Setup, InputError> {
    let last = trace.stop_at(tick).map_err(|error| error.within("--tick"))?;
    let mut world = World::new(trace.setup.clone(), Loading::blocks_only(0));
    for input in trace.into_inputs().take(last as usize) {
        world.step_and_wait(&input);
    }
    Ok(world.setup())
}

fn turned(options: &Options, mut viewer: Player) -> Player {
    let (yaw, pitch) = match options.view {
        View::Eye => (viewer.yaw, options.pitch.unwrap_or(if options.replay.is_some() { viewer.pitch } else { 6.0 })),
        View::Birdseye => (32.0, options.pitch.unwrap_or(-34.0)),
        View::Top => (0.0, -90.0),
    };
    viewer.yaw = options.yaw.unwrap_or(yaw);
    viewer.pitch = pitch;
    viewer
}

fn camera(view: View, viewer: Player, world: &World, distance: f64) -> Camera {
    match view {
        View::Eye => Camera::new(viewer.position + DVec3::Y * world.eye_height(), &viewer, Lens::EYE),
        View::Birdseye => Camera::new(
            viewer.position - viewer.gaze() * distance,
            &viewer,
            Lens::Perspective { degrees: BIRD_DEGREES },
        ),
        View::Top => Camera::new(
            viewer.position.with_y(f64::from(world.scenario().ceiling()) + HEADROOM),
            &viewer,
            Lens::Parallel { metres: distance as f32 },
        ),
    }
}
