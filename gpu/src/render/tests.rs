//! Pictures from a real adapter, checked for what matters in them.

mod meeting_tests;
mod pass_tests;

use borough_core::{Block, BlockPos, Fill, Loading, Moment, Player, Scenario, Setup};
use glam::{DVec3, IVec3, Vec3Swizzles};
use image::RgbImage;

use super::{Camera, DebugViews, Lens, Quality, Scene};
use crate::desktop::offscreen::Offscreen;

const NOON: Moment = Moment { day: 79, hour: 12.0 };
const MIDNIGHT: Moment = Moment { day: 79, hour: 0.0 };
type Boxes<'a> = &'a [([i32; 3], [i32; 3], &'a str)];

/// Boxes on level ground, around `origin`.
fn built(origin: IVec3, boxes: Boxes, settings: &[&str], quality: Quality) -> Offscreen {
    let mut setup = Setup::new(Scenario::preset("flat").unwrap().with_settings(settings).unwrap());
    let placed = |at: [i32; 3]| BlockPos::from(origin + IVec3::from(at));
    setup.fills = boxes
        .iter()
        .map(|&(from, to, name)| Fill::new(placed(from), placed(to), Block::named(name).unwrap()))
        .collect();
    let mut offscreen = Offscreen::new(setup, Loading::meshes(96.0, 2), quality).unwrap();
    offscreen.load(origin.as_dvec3());
    offscreen
}

fn camera(eye: DVec3, yaw: f64, pitch: f64, lens: Lens) -> Camera {
    let viewer = Player { yaw, pitch, ..Player::default() };
    Camera::new(eye, &viewer, lens)
}

fn look(offscreen: &mut Offscreen, eye: impl Into<DVec3> + Copy, yaw: f64, pitch: f64, moment: Moment) -> RgbImage {
    let scene = offscreen.scene(camera(eye.into(), yaw, pitch, Lens::EYE), eye.into(), moment);
    offscreen.picture(&scene, [120, 80]).unwrap()
}

fn brightness(picture: &RgbImage) -> f64 {
    picture.iter().map(|&channel| f64::from(channel)).sum::<f64>() / picture.len() as f64
}

#[test]
fn a_towers_shadow_is_as_long_and_lies_the_way_that_trigonometry_says() {
    // Latitude, date, hour, and the sun's elevation and bearing then.
    for (latitude, day, hour, elevation, bearing) in
        [(52, 172, 12.0, 61.4f64, 180.0f64), (-30, 172, 12.0, 36.6, 0.0), (0, 79, 15.0, 45.0, 270.0)]
    {
        let tower = [([-3, 64, -3], [2, 103, 2], "brick")];
        let mut offscreen = built(IVec3::ZERO, &tower, &[&format!("site.latitude_deg={latitude}")], Quality::High);
        let above = camera(DVec3::new(0.0, 300.0, 0.0), 0.0, -90.0, Lens::Parallel { metres: 130.0 });
        let picture =
            offscreen.picture(&offscreen.scene(above, DVec3::Y * 64.0, Moment { day, hour }), [520, 520]).unwrap();
        let away = [-bearing.to_radians().sin(), bearing.to_radians().cos()];
        let green = |metres: f64| {
            picture.get_pixel((260.0 + 4.0 * metres * away[0]) as u32, (260.0 + 4.0 * metres * away[1]) as u32)[1]
        };
        let threshold = green(5.0).midpoint(green(63.0));
        let length =
            (16..250).map(|step| f64::from(step) / 4.0).find(|&metres| green(metres) > threshold).unwrap() - 3.0;
        assert!(green(63.0) > green(5.0) + 30, "a shadow is dark");
        assert!(((40.0 / length).atan().to_degrees() - elevation).abs() < 1.0, "{length} m at latitude {latitude}");
    }
}

#[test]
fn a_passing_day_draws_the_shadow_cascades_in_turns() {
    let mut offscreen = built(IVec3::ZERO, &[([0, 64, 0], [3, 80, 3], "brick")], &[], Quality::High);
    let eye = DVec3::new(9.0, 66.0, 9.0);
    let canvas = offscreen.renderer.canvas(&offscreen.gpu, [16, 16]).unwrap();
    // Sixty frames a second, of a day that passes sixty times as fast.
    let frame = |frame: u32| {
        let moment = Moment { hour: 12.0 + f64::from(frame) / 3600.0, ..NOON };
        let scene = Scene { is_still: false, ..offscreen.scene(camera(eye, 0.0, 0.0, Lens::EYE), eye, moment) };
        offscreen.renderer.draw(&offscreen.gpu, &scene, &canvas);
        offscreen.renderer.drawn.cascades
    };
    let drawn: Vec<usize> = (0..64).map(frame).collect();
    let later = &drawn[1..];
    assert!(drawn[0] == 4 && later.iter().all(|&count| count <= 2), "{drawn:?}");
    assert!((4..=12).contains(&later.iter().sum::<usize>()), "{drawn:?}");
}

#[test]
fn hills_beyond_the_chunks_shade_them_when_the_sun_is_low() {
    let scenario = Scenario::preset("wilderness")
        .unwrap()
        .with_settings(&["terrain.relief_m=120", "terrain.plant_density=0"])
        .unwrap();
    let mut loading = Loading::meshes(64.0, 2);
    loading.far = 2000.0;
    let mut offscreen = Offscreen::new(Setup::new(scenario), loading, Quality::Medium).unwrap();
    let land = offscreen.world.atlas().land();
    // Ground that faces the evening sun, with the highest hill beyond it.
    let places = (0..10_000).map(|i| glam::DVec2::new(f64::from(i % 100), f64::from(i / 100)) * 60.0);
    let rise = |at: glam::DVec2, west: f64| land.height(at - glam::DVec2::X * west) - land.height(at);
    let is_open = |&at: &glam::DVec2| !land.is_flooded(land.height(at)) && rise(at, 20.0).max(rise(at, 60.0)) < 0.0;
    let foot = places.filter(is_open).max_by(|&a, &b| rise(a, 400.0).total_cmp(&rise(b, 400.0))).unwrap();
    let focus = DVec3::new(foot.x, land.height(foot), foot.y);
    offscreen.load(focus);
    let mut share_of_light = |hour: f64| {
        let above = camera(focus + DVec3::Y * 200.0, 0.0, -90.0, Lens::Parallel { metres: 40.0 });
        let [with, without] = [2000.0, 0.0].map(|far| {
            let scene = Scene { far, ..offscreen.scene(above, focus, Moment { hour, ..NOON }) };
            brightness(&offscreen.picture(&scene, [40, 40]).unwrap())
        });
        with / without
    };
    let noon = share_of_light(12.0);
    let evening = share_of_light(17.4);
    assert!(noon > 0.98 && evening < 0.95, "{noon}, {evening}");
}

#[test]
fn a_lamp_lights_its_street_and_not_the_sealed_room_behind_it() {
    let room = [([0, 64, -4], [8, 69, 4], "white_plaster"), ([1, 64, -3], [7, 68, 3], "air")];
    let lit = [room[0], room[1], ([-1, 66, 0], [-1, 66, 0], "lamp")];
    let [without, with] = [&room[..], &lit].map(|boxes| {
        let mut offscreen = built(IVec3::ZERO, boxes, &[], Quality::Medium);
        [
            look(&mut offscreen, [-3.0, 67.0, 0.5], 270.0, -80.0, MIDNIGHT),
            look(&mut offscreen, [6.0, 66.0, 0.5], 270.0, 0.0, MIDNIGHT),
        ]
    });
    assert!(brightness(&with[0]) > 2.0 * brightness(&without[0]));
    assert!(with[1] == without[1] && brightness(&with[1]) < 40.0);
}

#[test]
fn a_room_in_the_city_can_be_seen_in_by_day_and_by_night() {
    let mut offscreen =
        Offscreen::new(Setup::new(Scenario::preset("grid").unwrap()), Loading::meshes(48.0, 2), Quality::Low).unwrap();
    let plan = offscreen.world.atlas().megachunk(borough_core::MegachunkPos::new(0, 0));
    let house = plan.lots().filter_map(|lot| lot.building.as_ref()).find(|it| it.court().is_none()).unwrap();
    let eye = house.bounds().centre().extend(house.floor_height(1) + 1.6).xzy();
    offscreen.load(eye);
    assert!([NOON, MIDNIGHT].iter().all(|&moment| brightness(&look(&mut offscreen, eye, 30.0, -20.0, moment)) > 70.0));
}

/// The pixels that show the backdrop, in views all around from `eye`.
fn cracks(offscreen: &mut Offscreen, eye: DVec3, pitches: &[f64], lens: Lens) -> usize {
    let views = (0..7)
        .flat_map(|turn| pitches.iter().map(move |&pitch| camera(eye, 53.0 * f64::from(turn) + pitch, pitch, lens)));
    let pictures = views.map(|camera| {
        let scene = Scene {
            debug_views: DebugViews { magenta: true, ..DebugViews::default() },
            ..offscreen.scene(camera, eye, NOON)
        };
        offscreen.picture(&scene, [240, 135]).unwrap()
    });
    pictures.map(|picture| picture.pixels().filter(|pixel| pixel.0 == [255, 0, 255]).count()).sum()
}

#[test]
fn no_backdrop_shows_through_the_joins_of_a_sealed_room() {
    let mut boxes = vec![([-20, 60, -20], [20, 90, 20], "stone"), ([-19, 64, -19], [19, 89, 19], "air")];
    let specks = (0..200).map(|i| [i * 7 % 39 - 19, 63 + i % 2 * 27, i * i % 37 - 18]);
    boxes.extend(specks.map(|at| (at, at, "brick")));
    let mut offscreen = built(IVec3::ZERO, &boxes, &[], Quality::Low);
    assert_eq!(cracks(&mut offscreen, DVec3::new(0.3, 70.1, 0.7), &[-50.0, 5.0, 60.0], Lens::EYE), 0);
    assert!(cracks(&mut offscreen, DVec3::new(0.3, 95.0, 0.7), &[60.0], Lens::EYE) > 0, "the sky does show");
}

#[test]
fn no_backdrop_shows_through_steep_ground_or_between_its_levels_of_detail() {
    let scenario = Scenario::preset("wilderness")
        .unwrap()
        .with_settings(&["terrain.relief_m=120", "terrain.wavelength_m=200"])
        .unwrap();
    let mut loading = Loading::meshes(80.0, 2);
    loading.far = 6000.0;
    let mut offscreen = Offscreen::new(Setup::new(scenario), loading, Quality::Low).unwrap();
    let eye = DVec3::new(5.0, 260.0, 9.0);
    offscreen.load(eye);
    assert_eq!(cracks(&mut offscreen, eye, &[-16.0, -35.0, -65.0], Lens::Perspective { degrees: 24.0 }), 0);
}

#[test]
fn no_backdrop_shows_through_smooth_ground_or_where_it_gives_way_to_blocks() {
    let town = Scenario::preset("old-town").unwrap();
    let setup = Setup::new(town.with_settings(&["terrain.relief_m=80", "city.radius_m=300"]).unwrap());
    let mut offscreen = Offscreen::new(setup, Loading::meshes(160.0, 2), Quality::Low).unwrap();
    let feet = offscreen.world.player().position;
    offscreen.load(feet);
    // The steeper views see kerbs near by, and the others the seam, 56 m off.
    let cracks = cracks(&mut offscreen, feet + DVec3::Y * 45.0, &[-38.0, -75.0], Lens::Perspective { degrees: 24.0 });
    // A kerb cuts a column's facet where its neighbour's is whole, which leaves a pinhole now and then.
    assert!(cracks < 10, "{cracks} of 450,000 pixels");
}

#[test]
fn the_picture_is_the_same_a_billion_blocks_out() {
    let boxes = [
        ([2, 64, -9], [5, 75, -6], "brick"),
        ([-4, 62, -8], [0, 63, -3], "water"),
        ([1, 64, -4], [1, 65, -4], "glass"),
        ([0, 66, -9], [0, 66, -9], "lamp"),
    ];
    let [near, far] = [IVec3::ZERO, IVec3::new(999_997_440, 0, -999_997_440)].map(|origin| {
        let mut offscreen = built(origin, &boxes, &[], Quality::High);
        let eye = origin.as_dvec3() + DVec3::new(0.375, 66.5, 0.625);
        [Moment::default(), MIDNIGHT].map(|moment| look(&mut offscreen, eye, 10.0, -15.0, moment))
    });
    assert!(near == far && near[0] != near[1]);
}

#[test]
fn the_nearer_of_water_and_glass_is_blended_last_from_either_side() {
    let reds = [["glass", "water"], ["water", "glass"]].map(|[north, south]| {
        let mut offscreen = built(
            IVec3::ZERO,
            &[([4, 64, 6], [11, 70, 6], north), ([4, 64, 9], [11, 70, 9], south)],
            &[],
            Quality::Low,
        );
        let red = |picture: RgbImage| picture.pixels().map(|pixel| f64::from(pixel[0])).sum::<f64>() / 9600.0;
        [(5.0, 180.0), (11.0, 0.0)].map(|(z, yaw)| red(look(&mut offscreen, [8.0, 68.0, z], yaw, 0.0, NOON)))
    });
    // Glass is the paler, so each view is paler with the glass in front.
    assert!(reds[0][0] > reds[1][0] + 10.0 && reds[1][1] > reds[0][1] + 10.0, "{reds:?}");
}

#[test]
fn under_water_all_is_tinted_and_a_wireframe_darkens_the_edges() {
    let mut offscreen = built(IVec3::ZERO, &[([-9, 58, -9], [9, 63, 9], "water")], &[], Quality::Low);
    assert!(look(&mut offscreen, [0.0, 61.0, 0.0], 0.0, 0.0, NOON).pixels().all(|pixel| pixel[2] > pixel[0]));
    let eye = DVec3::new(0.0, 120.0, 0.0);
    let plain = offscreen.scene(camera(eye, 0.0, -90.0, Lens::EYE), eye, NOON);
    let wired = Scene { debug_views: DebugViews { wireframe: true, ..DebugViews::default() }, ..plain };
    let [plain, wired] = [plain, wired].map(|scene| brightness(&offscreen.picture(&scene, [120, 80]).unwrap()));
    assert!((0.8..0.98).contains(&(wired / plain)), "{wired}, {plain}");
}

#[test]
fn a_lost_device_is_a_message() {
    let mut offscreen = built(IVec3::ZERO, &[], &[], Quality::Low);
    offscreen.gpu.device.destroy();
    let scene = offscreen.scene(camera(DVec3::ZERO, 0.0, 0.0, Lens::EYE), DVec3::ZERO, NOON);
    assert!(offscreen.picture(&scene, [8, 8]).unwrap_err().0.contains("the graphics device failed"));
}
