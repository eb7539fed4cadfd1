//! What a planner shows: houses with their own colours and lights, trees, the white model and upright verticals.

use super::*;

fn drawn(text: &str) -> Offscreen {
    let scenario = Scenario::from_toml(format!("version = 3\nbase = 'flat'\n{text}")).unwrap();
    let mut offscreen = Offscreen::new(Setup::new(scenario), Loading::meshes(96.0, 2), Quality::Low).unwrap();
    offscreen.load(DVec3::ZERO);
    offscreen
}

fn block_of(purpose: &str, west: i32) -> String {
    let east = west + 40;
    format!(
        "[[building]]\npolygon = [[{west}, -54], [{east}, -54], [{east}, -40], [{west}, -40]]\nfloors = 9\nuse = '{purpose}'\n"
    )
}

fn chroma(pixel: &image::Rgb<u8>) -> u8 {
    pixel.0.iter().max().unwrap() - pixel.0.iter().min().unwrap()
}

#[test]
fn offices_are_lit_in_the_early_evening_and_homes_later() {
    let mut offscreen = drawn(&(block_of("home", -42) + &block_of("office", 2)));
    let mut lit = |hour: f64| {
        let picture = look(&mut offscreen, [0.0, 78.0, 0.0], 0.0, 0.0, Moment { day: 355, hour });
        let bright = picture.enumerate_pixels().filter(|(_, y, pixel)| (24..54).contains(y) && pixel[0] > 120);
        let (homes, offices): (Vec<_>, Vec<_>) = bright.partition(|(x, ..)| *x < 60);
        [homes.len(), offices.len()]
    };
    let [early, late, dawn] = [17.0, 22.0, 3.0].map(&mut lit);
    assert!(early[1] > 3 * late[1] && late[0] > late[1] && late[0] > 3 * dawn[0], "{early:?}, {late:?}, {dawn:?}");
}

#[test]
fn in_a_white_model_only_the_proposal_has_colour() {
    let mut offscreen = drawn("[[building]]\npolygon = [[-10, -10], [10, -10], [10, 10], [-10, 10]]\nroof = 'hipped'");
    let above = camera(DVec3::Y * 300.0, 0.0, -90.0, Lens::Parallel { metres: 80.0 });
    let scene = offscreen.scene(above, DVec3::Y * 64.0, NOON);
    let plain = offscreen.picture(&scene, [80, 80]).unwrap();
    let ground: Vec<_> = offscreen.world.planned().projects().values().flat_map(|it| it.ground()).collect();
    offscreen.renderer.set_proposal(&offscreen.gpu, &ground, glam::DVec2::ZERO);
    let white = offscreen.picture(&Scene { is_a_white_model: true, ..scene }, [80, 80]).unwrap();
    assert!(
        chroma(plain.get_pixel(8, 40)) > 50 && chroma(white.get_pixel(8, 40)) < 15 && white.get_pixel(8, 40)[0] > 190
    );
    assert!((0..3).all(|i| plain.get_pixel(40, 46)[i].abs_diff(white.get_pixel(40, 46)[i]) < 4));
}

#[test]
fn a_shifted_lens_keeps_verticals_upright_and_the_middle_where_it_was() {
    let tilted = camera(DVec3::ZERO, 0.0, 25.0, Lens::EYE);
    let size = glam::Vec2::new(400.0, 300.0);
    let lean = |camera: Camera| {
        let [foot, top] = [0.0, 30.0].map(|y| camera.pixel_of(DVec3::new(20.0, y, -40.0), size).unwrap());
        (foot.x - top.x).abs()
    };
    assert!(lean(tilted) > 20.0 && lean(tilted.upright()) < 0.01);
    let middle = tilted.forward.as_dvec3() * 50.0;
    for point in [middle, middle + DVec3::X * 9.0] {
        assert!(tilted.upright().pixel_of(point, size).unwrap().distance(tilted.pixel_of(point, size).unwrap()) < 0.01);
    }
}

#[test]
fn leaves_stir_and_walls_do_not() {
    let boxes = [([-4, 66, -6], [-1, 68, -5], "leaves"), ([1, 64, -6], [4, 68, -5], "brick")];
    let mut offscreen = built(IVec3::ZERO, &boxes, &[], Quality::Low);
    let eye = DVec3::new(0.0, 71.0, -2.0);
    let [before, after] = [0.0, 1.5].map(|seconds| {
        let scene = Scene { seconds, ..offscreen.scene(camera(eye, 0.0, -50.0, Lens::EYE), eye, NOON) };
        offscreen.picture(&scene, [120, 80]).unwrap()
    });
    let moved = before.enumerate_pixels().filter(|&(x, y, pixel)| pixel[1].abs_diff(after.get_pixel(x, y)[1]) > 10);
    let (leaves, wall): (Vec<_>, Vec<_>) = moved.partition(|(x, ..)| *x < 70);
    assert!(leaves.len() > 100 && wall.is_empty(), "{}, {}", leaves.len(), wall.len());
}
