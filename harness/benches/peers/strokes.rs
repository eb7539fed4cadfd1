//! From the end of a stroke to the picture and the figures, at the edge of the `default` city.

use std::time::{Duration, Instant};

use borough_core::{
    GENERATOR_VERSION, Headlines, Input, Loading, MeshChange, RealClock, Scenario, Setup, Survey, World,
};
use glam::DVec2;

use super::{Row, Target, medians};

const VIEWER: DVec2 = DVec2::new(850.0, 0.0);
const FRAME: Duration = Duration::from_micros(16_667);
/// What loading has of each frame. The figures get what it leaves of that, and at least a quarter.
const ALLOWANCE: Duration = Duration::from_millis(5);
/// Each with the milliseconds in which it should show.
const STROKES: [(&str, &str, f64); 3] = [
    ("a drawn building", "[[building]]\npolygon = [[840, 30], [870, 30], [870, 45], [840, 45]]\nfloors = 8", 100.0),
    ("a drawn street of 200 m", "[[street]]\npoints = [[760, 0], [800, 90], [880, 150]]", 100.0),
    (
        "25 ha rebuilt for 2,500 homes",
        "[[district]]\nrebuild = true\npolygon = [[600, -250], [1100, -250], [1100, 250], [600, 250]]\nhomes = 2500
        buildings.min_floors = 3\nbuildings.max_floors = 6\nstreets.cross_spacing_m = 120\ncity.park_share = 0.15",
        500.0,
    ),
];

/// In milliseconds: until the last mesh, until the figures, and the longest frame's work. It is paced as the game is
/// on two cores.
fn stroke(drawing: &str) -> [f64; 3] {
    let scenario = |drawing: &str| {
        Scenario::from_toml(format!("generator = {GENERATOR_VERSION}\n{drawing}")).expect("a sound drawing")
    };
    let clock = RealClock::default();
    let area = Headlines::area_around(VIEWER);
    let mut setup = Setup::new(scenario(""));
    setup.spawn_near = Some(VIEWER);
    let mut loading = Loading::meshes(512.0, 1);
    loading.far = 8000.0;
    loading.light_reach = Some(7);
    loading.fine = 176.0;
    let mut world = World::new(setup, loading);
    world.load_all(drop);
    let mut survey = Survey::default();
    survey.start(world.planned(), area.clone(), false);
    while survey.advance(&clock, FRAME).is_none() {}

    let input = Input { scenario: Some(scenario(drawing).into()), ..Input::default() };
    let start = Instant::now();
    let mut is_measured = false;
    let mut is_played = false;
    let mut times = [0.0; 3];
    let since = |moment: Instant| 1000.0 * moment.elapsed().as_secs_f64();
    for frame in 1.. {
        let began = Instant::now();
        is_played = is_played || world.step(&input).is_some();
        let loaded = world.load(&clock, ALLOWANCE, |change| {
            if matches!(change, MeshChange::Ready(..)) {
                times[0] = since(start);
            }
        });
        if !is_measured && world.planned().is_settled(area.bounds()) {
            survey.start(world.planned(), area.clone(), true);
            is_measured = true;
        }
        let left = ALLOWANCE.saturating_sub(loaded.spent).max(ALLOWANCE / 4);
        if survey.advance(&clock, left).is_some() {
            times[1] = since(start);
        }
        times[2] = since(began).max(times[2]);
        if loaded.is_complete && times[1] > 0.0 {
            break;
        }
        std::thread::sleep((FRAME * frame).saturating_sub(start.elapsed()));
    }
    times
}

pub fn rows() -> Vec<Row> {
    let rows = STROKES.into_iter().flat_map(|(name, drawing, bound)| {
        let [shown, measured, longest] = medians(5, || stroke(drawing));
        [
            Row::new(
                format!("{name}, to its last mesh"),
                format!("longest frame {longest:.1} ms"),
                String::new(),
                shown,
                " ms",
                Target::AtMost(bound),
            ),
            Row::new("to the figures", String::new(), String::new(), measured, " ms", Target::AtMost(1000.0)),
        ]
    });
    rows.collect()
}
