//! Memory, start-up and edits, in the `default` city.

use std::collections::BTreeSet;
use std::time::Duration;

use borough_core::{Action, ChunkPos, Input, Loading, MeshChange, RealClock, Scenario, Setup, World};
use glam::Vec3Swizzles;

use super::{Row, Target, medians, seconds};

/// As the game sets it up on two cores.
fn world(radius: f64, far: f64) -> World {
    let mut loading = Loading::meshes(radius, 1);
    loading.far = far;
    loading.light_reach = Some(7);
    loading.fine = 176.0;
    World::new(Setup::new(super::preset("default")).with_a_view(), loading)
}

/// Seconds until the nine chunks of the spawn, the whole disc, land out to the horizon, and all its buildings are there.
/// Loading has 5 ms of each frame, at 60 frames a second.
fn start_up() -> [f64; 4] {
    let in_the_disc = (0..33 * 33).filter(|i| (i % 33 - 16i32).pow(2) + (i / 33 - 16i32).pow(2) <= 256).count();
    let clock = std::time::Instant::now();
    let mut times = [f64::NAN; 4];
    let mut world = world(256.0, 8000.0);
    let home = ChunkPos::containing(world.player().position.xz());
    let mut meshes = BTreeSet::new();
    let mut far_area = 0.0;
    for frame in 1.. {
        let loaded = world.load(&RealClock::default(), Duration::from_millis(5), |change| match change {
            MeshChange::Ready(at, _) => {
                meshes.insert(at);
            }
            MeshChange::Tiles { gone, new } => {
                let area = |tile: borough_core::TilePos| f64::from(tile.side()).powi(2);
                far_area +=
                    new.iter().map(|tile| area(tile.position)).sum::<f64>() - gone.into_iter().map(area).sum::<f64>();
            }
            _ => {}
        });
        let near = meshes.iter().filter(|&&at| home.steps_to(at) <= 1).count();
        let reached =
            [near == 9, meshes.len() == in_the_disc, far_area > std::f64::consts::PI * 64e6, loaded.is_complete];
        for (time, _) in times.iter_mut().zip(reached).filter(|(time, is_reached)| *is_reached && time.is_nan()) {
            *time = clock.elapsed().as_secs_f64();
        }
        if loaded.is_complete {
            break;
        }
        std::thread::sleep((Duration::from_secs(frame) / 60).saturating_sub(clock.elapsed()));
    }
    times
}

/// Milliseconds for the four meshes of an edit at a chunk's corner.
fn edit() -> f64 {
    let mut setup = Setup::new(Scenario::default());
    setup.player.pitch = -90.0;
    let mut world = World::new(setup, Loading::meshes(32.0, 0));
    world.load_all(drop);
    1000.0
        * seconds(|| {
            (world.step_and_wait(&Input::of([Action::Break])), world.load(&RealClock::default(), Duration::ZERO, drop))
        })
}

pub fn rows() -> Vec<Row> {
    let mut city = world(512.0, 0.0);
    city.load_all(drop);
    let bytes = city.loaded_bytes() as f64 / 1e6;
    let plain = std::f64::consts::PI * 512.0 * 512.0 * 256.0 * 2.0 / 1e6;
    let [spawn, disc, horizon, all] = medians(5, start_up);
    let [edit] = medians(21, || [edit()]);
    let timed = |work: &str, figure: f64, unit, bound| {
        Row::new(work, String::new(), String::new(), figure, unit, Target::AtMost(bound))
    };
    vec![
        Row::new(
            "plans, blocks and meshes at radius 512 m",
            format!("{bytes:.0} MB"),
            format!("2 bytes a block: {plain:.0} MB"),
            bytes / plain,
            " ×",
            Target::AtMost(0.25),
        ),
        timed("start to the spawn's chunks", spawn, " s", 0.3),
        timed("start to the 256 m disc", disc, " s", 1.0),
        Row::untargeted(
            "start to land out to 8 km, and to all its buildings",
            format!("{horizon:.1} s, {all:.1} s"),
            "",
        ),
        timed("edit at a chunk's corner to four new meshes", edit, " ms", 1.0),
    ]
}
