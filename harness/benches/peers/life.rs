//! What people and traffic cost the main thread.

use borough_core::life::{Life, Sight};
use borough_core::{Loading, Setup, World};
use glam::DVec2;

use crate::{Row, Target, preset, seconds};

pub fn rows() -> Vec<Row> {
    const FRAMES: u32 = 1200;
    let scenario = preset("perimeter").with_settings(&["people.crowd=28"]).expect("a crowd");
    let mut world = World::new(Setup::new(scenario), Loading::meshes(380.0, 2));
    world.load_all(drop);
    let mut life = Life::default();
    let mut actors = Vec::new();
    let first = Sight::still(DVec2::ZERO, 300.0, 8.0);
    let planning = seconds(|| life = Life::around(&world, DVec2::ZERO));
    life.gather(&world, first, &mut actors);
    let frame = |number: u32| {
        // The viewer walks, and the day passes.
        let passed = f64::from(number) / 60.0;
        let sight = Sight {
            centre: DVec2::X * passed,
            seconds: first.seconds + passed,
            hour: 8.0 + passed / 180.0,
            is_still: false,
            ..first
        };
        1000.0 * seconds(|| life.gather(&world, sight, &mut actors))
    };
    let mut times: Vec<f64> = (1..=FRAMES).map(frame).collect();
    times.sort_by(f64::total_cmp);
    let median = times[times.len() / 2];
    let p99 = times[times.len() * 99 / 100];
    vec![
        Row::new(
            format!("{} people and vehicles in range, a frame's median", actors.len()),
            format!("p99 {p99:.2} ms"),
            String::new(),
            median,
            " ms",
            Target::AtMost(1.0),
        ),
        Row::untargeted("planning them, on a thread of its own", format!("{planning:.1} s"), ""),
    ]
}
