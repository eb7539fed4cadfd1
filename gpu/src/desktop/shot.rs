//! `borough shot`: one fully loaded frame, as a PNG.

use std::path::PathBuf;

use borough_core::cli::{Failure, WorldFlags, check_writable, parse_number, parse_size, write_whole};
use borough_core::{InputError, Loading, Player, World};
use glam::{DVec3, Vec3Swizzles};
use image::ImageEncoder;
use image::codecs::png::PngEncoder;

use crate::render::{self, Camera, Gpu, Lens, Quality, Renderer, Scene};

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
    let (setup, given_radius) = (flags.setup()?, flags.radius(Loading::MAX_RADIUS, "for a picture")?);
    check_writable(&options.out)?;
    let [width, height] = options.size;
    let fitted = flags.megachunk().map(|_| 144.0).or(given_radius.map(|radius| radius * 1.2));
    let distance = options.distance.or(fitted).unwrap_or(if options.view == View::Top { 600.0 } else { 280.0 });
    let radius = given_radius.unwrap_or(match options.view {
        View::Eye => 320.0,
        View::Birdseye => (2.6 * distance).clamp(320.0, Loading::MAX_RADIUS),
        View::Top => {
            (distance / 2.0 * (f64::from(width) / f64::from(height)).hypot(1.0) + 40.0).min(Loading::MAX_RADIUS)
        }
    });

    let gpu = Gpu::headless()?;
    let mut renderer = Renderer::new(&gpu, render::PICTURE_FORMAT, Quality::Fine);
    let mut world = World::new(setup, Loading::meshes(radius, flags.threads(0)));
    let mut viewer = *world.player();
    if let Some(point) = flags.place().filter(|_| options.view != View::Eye) {
        viewer.position = DVec3::new(point.x, viewer.position.y, point.y);
    }
    world.centre_on(viewer.position.xz());
    world.load_all(|change| renderer.apply(&gpu, change));
    let scene = Scene {
        camera: camera(options, viewer, &world, distance),
        focus: viewer.position,
        radius,
        target: None,
        has_crosshair: false,
    };
    let pixels = render::picture(&gpu, &mut renderer, &scene, options.size)?;
    write_whole(&options.out, |file| {
        PngEncoder::new(file)
            .write_image(&pixels, width, height, image::ExtendedColorType::Rgb8)
            .map_err(std::io::Error::other)
    })
}

fn camera(options: &Options, mut viewer: Player, world: &World, distance: f64) -> Camera {
    let (yaw, pitch) = match options.view {
        View::Eye => (world.yaw_along_high_street().unwrap_or(0.0), options.pitch.unwrap_or(4.0)),
        View::Birdseye => (32.0, options.pitch.unwrap_or(-34.0)),
        View::Top => (0.0, -90.0),
    };
    (viewer.yaw, viewer.pitch) = (options.yaw.unwrap_or(yaw), pitch);
    match options.view {
        View::Eye => Camera::new(viewer.position + DVec3::Y * world.eye_height(), &viewer, Lens::EYE),
        View::Birdseye => {
            Camera::new(viewer.position - viewer.gaze() * distance, &viewer, Lens::Perspective { degrees: 45.0 })
        }
        View::Top => Camera::new(viewer.position.with_y(300.0), &viewer, Lens::Parallel { metres: distance as f32 }),
    }
}
