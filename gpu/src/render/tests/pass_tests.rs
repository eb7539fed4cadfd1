//! Each pass on a small scene, with it and without it.

use super::*;
use crate::render::Pass;

const SIZE: [u32; 2] = [120, 80];

fn without<'a>(pass: Pass, scene: Scene<'a>) -> Scene<'a> {
    Scene { debug_views: DebugViews { left_out: [pass].into_iter().collect(), ..scene.debug_views }, ..scene }
}

fn view(offscreen: &Offscreen, eye: [f64; 3], yaw: f64, pitch: f64, moment: Moment) -> Scene<'static> {
    offscreen.scene(camera(eye.into(), yaw, pitch, Lens::EYE), eye.into(), moment)
}

fn with_and_without(pass: Pass, offscreen: &mut Offscreen, scene: Scene) -> [RgbImage; 2] {
    [scene, without(pass, scene)].map(|scene| offscreen.picture(&scene, SIZE).unwrap())
}

/// The mean colour of the 5 × 5 pixels around one.
fn around(picture: &RgbImage, x: u32, y: u32) -> DVec3 {
    (0..25).map(|i| DVec3::from(picture.get_pixel(x + i % 5 - 2, y + i / 5 - 2).0.map(f64::from))).sum::<DVec3>() / 25.0
}

/// One renderer serves all of these, since making one takes longer than their pictures do.
#[test]
fn each_pass_does_its_own_part_in_a_court_by_a_pool() {
    let boxes = [
        // A court with a red northern wall in the sun, and a white southern one in the shade.
        ([-6, 63, -6], [6, 63, 6], "white_plaster"),
        ([-6, 64, -6], [6, 72, -6], "red_boards"),
        ([-6, 64, 0], [6, 66, 0], "white_plaster"),
        // A pool before a red tower, a lamp, and a dim hut with a skylight.
        ([30, 61, -10], [50, 63, 20], "water"),
        ([37, 64, -14], [43, 84, -11], "red_boards"),
        ([-30, 66, -6], [-30, 66, -6], "lamp"),
        ([-50, 64, 20], [-40, 68, 30], "red_boards"),
        ([-49, 64, 21], [-41, 67, 29], "air"),
        ([-42, 68, 28], [-42, 68, 28], "air"),
    ];
    let offscreen = &mut built(IVec3::ZERO, &boxes, &[], Quality::Medium);
    offscreen.renderer.samples = Some(1);

    let at_the_red_wall = view(offscreen, [0.5, 66.0, -1.0], 0.0, 20.0, NOON);
    let [with, bare] = with_and_without(Pass::Surfaces, offscreen, at_the_red_wall).map(|it| around(&it, 60, 40));
    assert!(with.x > with.z + 60.0 && bare.z > bare.x, "surfaces: {with}, {bare}");
    let [with, bare] = with_and_without(Pass::Sunlight, offscreen, at_the_red_wall).map(|it| around(&it, 60, 40));
    assert!(with.x > bare.x + 40.0, "sunlight: {with}, {bare}");

    let into_the_shade = view(offscreen, [0.5, 65.5, -4.5], 180.0, -15.0, NOON);
    let [with, bare] = with_and_without(Pass::Shadows, offscreen, into_the_shade).map(|it| around(&it, 60, 55));
    assert!(with.y < bare.y - 25.0, "shadows: {with}, {bare}");
    let [with, bare] = with_and_without(
        Pass::Ambient,
        offscreen,
        view(offscreen, [0.5, 64.8, -0.6], 0.0, -8.0, Moment { hour: 7.0, ..NOON }),
    );
    let [with, bare] = [with, bare].map(|it| around(&it, 60, 43));
    assert!(with.z < bare.z - 6.0, "a wall takes the sky from the ground at its foot: {with}, {bare}");
    assert!(with.x - with.z > bare.x - bare.z + 5.0, "and gives it its own colour: {with}, {bare}");

    let over_the_pool = view(offscreen, [40.5, 65.5, 12.0], 0.0, 0.0, NOON);
    let [with, bare] = with_and_without(Pass::Reflections, offscreen, over_the_pool).map(|it| around(&it, 60, 50));
    assert!(with.x - with.z > bare.x - bare.z + 40.0, "the pool mirrors the tower: {with}, {bare}");
    let [with, bare] = with_and_without(Pass::Translucent, offscreen, over_the_pool).map(|it| around(&it, 40, 70));
    assert!(with.z - with.x > bare.z - bare.x + 25.0, "water is blue: {with}, {bare}");
    let [with, bare] =
        with_and_without(Pass::Sky, offscreen, over_the_pool).map(|it| [around(&it, 20, 4), around(&it, 20, 36)]);
    assert!(with[1].y > 170.0 && with[0].z > with[0].x && bare[0].distance(with[0]) > 30.0, "sky: {with:?}, {bare:?}");

    let from_afar =
        Scene { far: 30_000.0, focus: DVec3::Y * 64.0, ..view(offscreen, [0.0, 5000.0, 0.0], 0.0, -90.0, NOON) };
    let [with, bare] = with_and_without(Pass::Haze, offscreen, from_afar).map(|it| around(&it, 10, 10));
    assert!(with.z > bare.z + 25.0, "haze: {with}, {bare}");

    let at_the_lamp = view(offscreen, [-29.5, 66.5, 0.0], 0.0, 0.0, MIDNIGHT);
    let [with, bare] = with_and_without(Pass::Bloom, offscreen, at_the_lamp).map(|it| around(&it, 60, 29));
    assert!(with.x > bare.x + 10.0, "a lamp has a halo: {with}, {bare}");
    let [with, bare] = with_and_without(Pass::Tone, offscreen, at_the_lamp);
    let clipped = |picture: &RgbImage| picture.pixels().filter(|pixel| pixel[0] == 255).count();
    assert!(clipped(&with) == 0 && clipped(&bare) > 50, "a lamp is not cut off at white: {}", clipped(&bare));

    let in_the_hut = view(offscreen, [-46.0, 65.6, 24.0], 315.0, 0.0, NOON);
    let [with, bare] = with_and_without(Pass::Exposure, offscreen, in_the_hut).map(|it| brightness(&it));
    assert!(with > 1.4 * bare, "the eye opens in a hut: {with}, {bare}");
    let [with, bare] = with_and_without(Pass::Exposure, offscreen, over_the_pool);
    assert!(with == bare, "and not out of doors");
}

#[test]
fn a_shadow_is_crisp_at_its_casters_foot_and_soft_far_from_it() {
    let tower = [([-8, 63, -70], [8, 63, 3], "white_plaster"), ([-3, 64, 0], [2, 110, 2], "brick")];
    let mut offscreen = built(IVec3::ZERO, &tower, &[], Quality::High);
    let [near, far] = [-1.5, -40.0].map(|z| {
        let above = camera(DVec3::new(3.0, 300.0, z), 0.0, -90.0, Lens::Parallel { metres: 0.5 });
        let picture = offscreen.picture(&offscreen.scene(above, DVec3::new(3.0, 64.0, z), NOON), [160, 20]).unwrap();
        let across: Vec<f64> = (2..158).map(|x| around(&picture, x, 10).y).collect();
        let [dark, light] = [across[20], across[135]];
        assert!(light > dark + 30.0, "{across:?}");
        across.iter().filter(|&it| (0.25..0.75).contains(&((it - dark) / (light - dark)))).count()
    });
    assert!(near < 7 && far > 3 * near, "{near} and {far} pixels of 2.5 cm");
}

/// How much the pixels change from frame to frame beyond what steady motion explains, while the eye drifts past a far railing.
fn flicker(offscreen: &mut Offscreen, leaves_out: &[Pass]) -> f64 {
    let canvas = offscreen.renderer.canvas(&offscreen.gpu, SIZE).unwrap();
    let frames: Vec<RgbImage> = (0..40)
        .map(|frame| {
            let mut scene = view(offscreen, [0.02 * f64::from(frame), 64.6, 7.0], 0.0, 0.0, NOON);
            scene.debug_views.left_out = leaves_out.iter().copied().collect();
            offscreen.renderer.draw(&offscreen.gpu, &scene, &canvas);
            let picture = offscreen.renderer.read_back(&offscreen.gpu, &canvas);
            offscreen.wait().unwrap();
            picture.take().unwrap().unwrap()
        })
        .collect();
    let jolts = frames[20..].array_windows().flat_map(|[a, b, c]| {
        let green =
            |picture: &RgbImage, index: u32| f64::from(picture.get_pixel(index % SIZE[0], 34 + index / SIZE[0])[1]);
        (0..10 * SIZE[0]).map(move |index| (green(a, index) - 2.0 * green(b, index) + green(c, index)).powi(2))
    });
    jolts.sum::<f64>().sqrt()
}

#[test]
fn a_railing_that_is_thinner_than_a_pixel_does_not_shimmer_as_one_walks_by() {
    let mut offscreen = built(IVec3::ZERO, &[([-12, 64, 0], [12, 64, 0], "railing")], &[], Quality::Medium);
    let [with, bare] = [&[][..], &[Pass::Antialiasing]].map(|leaves_out| flicker(&mut offscreen, leaves_out));
    assert!(with < 0.4 * bare, "{with}, {bare}");
}

#[test]
fn from_a_street_culling_leaves_out_most_triangles_and_no_pixel() {
    let mut loading = Loading::meshes(200.0, 2);
    loading.far = 900.0;
    let mut offscreen =
        Offscreen::new(Setup::new(Scenario::preset("old-town").unwrap()), loading, Quality::Low).unwrap();
    let street = offscreen.world.open_ground_near(glam::DVec2::new(90.0, 120.0)) + DVec3::Y * 1.6;
    offscreen.load(street);
    let layout = offscreen.world.atlas().layout(borough_core::Bounds::around(street.xz(), 20.0));
    let house = layout.buildings().map(|(_, it)| it).find(|it| it.floors > 1 && it.court().is_none()).unwrap();
    let room = house.shape.centroid().extend(house.floor_height(1) + 1.6).xzy();
    let mut triangles = [0, 0];
    for (eye, yaw) in [street, room].into_iter().flat_map(|eye| [0.0, 75.0, 150.0, 220.0, 290.0].map(|yaw| (eye, yaw)))
    {
        let scene = view(&offscreen, eye.into(), yaw, 10.0, NOON);
        let [with, bare] = [(0, scene), (1, without(Pass::Culling, scene))].map(|(side, scene)| {
            let picture = offscreen.picture(&scene, [240, 135]).unwrap();
            triangles[side] += offscreen.renderer.drawn.sent.total().triangles * usize::from(eye == street);
            picture
        });
        // Shaders that can leave a pass out round a little differently.
        let differ = with.pixels().zip(bare.pixels()).filter(|(a, b)| (0..3).any(|i| a[i].abs_diff(b[i]) > 2)).count();
        // Where two facets meet there may be a pinhole, which shows the sky in place of what was culled.
        assert!(differ < 3, "{differ} pixels from {eye} toward {yaw}");
    }
    assert!(2 * triangles[0] < triangles[1], "{triangles:?}");
}
