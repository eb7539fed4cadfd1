//! Each stage alone, in open country and in a city, and the two solvers side by side.

use std::hint::black_box;
use std::time::Duration;

use borough_core::space::work::finish;
use borough_core::study::daylight::Daylight;
use borough_core::{
    Action, Area, Atlas, Block, BlockPos, Chunk, ChunkPos, Fill, Input, Loading, MegachunkPos, Mesh, Scenario, Setup,
    Solver, Town, VirtualClock, World,
};
use criterion::{BatchSize, Criterion};
use glam::DVec2;

const MEGACHUNK: MegachunkPos = MegachunkPos::new(1, 1);

fn generation(criterion: &mut Criterion, preset: &str) {
    let scenario = Scenario::preset(preset).expect("a preset");
    let mut group = criterion.benchmark_group(preset);
    let with_vectors = || {
        let mut atlas = Atlas::new(scenario.clone());
        atlas.neighbourhoods(MEGACHUNK.bounds().grown(32.0)).for_each(drop);
        atlas
    };
    group.bench_function("plan the skeleton and the neighbourhoods of a megachunk", |bench| bench.iter(with_vectors));
    group.bench_function("plan a megachunk's columns", |bench| {
        bench.iter_batched_ref(with_vectors, |atlas| atlas.megachunk(MEGACHUNK), BatchSize::PerIteration);
    });

    let mut atlas = with_vectors();
    let places: Vec<ChunkPos> = ChunkPos::covering(MEGACHUNK.bounds().grown(-1.0)).collect();
    let mut materialize = || places.iter().map(|&at| atlas.chunk(at)).collect::<Vec<Chunk>>();
    group.bench_function("materialize 64 chunks", |bench| bench.iter(&mut materialize));

    let chunks = materialize();
    let inner: Vec<usize> =
        (0..64).filter(|index| (1..7).contains(&(index % 8)) && (1..7).contains(&(index / 8))).collect();
    let mesh =
        |&index: &usize| Mesh::new(places[index], std::array::from_fn(|i| &chunks[index + i / 3 * 8 + i % 3 - 9]));
    group.bench_function("mesh 36 chunks", |bench| bench.iter(|| inner.iter().map(mesh).collect::<Vec<Mesh>>()));
}

fn solvers(criterion: &mut Criterion) {
    for &solver in Solver::ALL {
        let mut setup = Setup::new(Scenario::preset("flat").expect("a preset"));
        let stone = Block::named("stone").expect("a block");
        let air = Block::EMPTY;
        let boxed =
            |reach: i32, block| Fill::new(BlockPos::new(-reach, 64, -reach), BlockPos::new(reach, 67, reach), block);
        setup.solver = solver;
        setup.fills = vec![boxed(4, stone), boxed(3, air)];
        let mut world = World::new(setup, Loading::default());
        let mut input = Input::of([Action::Forward, Action::Jump]);
        criterion.bench_function(&format!("tick/{}", solver.name()), |bench| {
            bench.iter(|| {
                input.yaw = Some((world.player().yaw + 0.7) % 360.0);
                world.step_and_wait(black_box(&input))
            });
        });
    }
}

fn edits(criterion: &mut Criterion) {
    let loaded = || {
        let mut setup = Setup::new(Scenario::default());
        setup.player.pitch = -90.0;
        let mut world = World::new(setup, Loading::meshes(32.0, 0));
        world.load_all(drop);
        world
    };
    let break_and_remesh = |world: &mut World| {
        world.step_and_wait(&Input::of([Action::Break]));
        world.load(&VirtualClock::default(), Duration::ZERO, drop)
    };
    criterion.bench_function("edit at a chunk corner to four new meshes", |bench| {
        bench.iter_batched_ref(loaded, break_and_remesh, BatchSize::PerIteration);
    });
}

fn daylight(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("daylight");
    let today = "version = 3\nbase = 'perimeter'\n";
    let mut town = Town::new(Scenario::from_toml(today).expect("a scenario"));
    let disc = |radius: f64| Area::Disc { centre: DVec2::ZERO, radius };
    for radius in [100.0, 316.0] {
        let name = format!("{} windows within {radius} m", Daylight::of(&mut town, &disc(radius), 1).summary().windows);
        group.bench_function(name, |bench| bench.iter(|| Daylight::of(&mut town, &disc(radius), 1)));
    }
    let before = Daylight::of(&mut town, &disc(200.0), 1);
    let raised = before
        .buildings
        .iter()
        .filter_map(|it| it.lot.building.as_ref().filter(|own| own.contains(it.lot.middle)).map(|_| it.lot.middle));
    let at = raised.min_by(|a, b| a.length().total_cmp(&b.length())).expect("a building").to_array();
    let tower = Scenario::from_toml(format!("{today}[[building]]\nat = {at:?}\nfloors = 20")).expect("a scenario");
    group.bench_function("a tower's neighbours within 200 m", |bench| {
        bench.iter(|| {
            let mut proposal = Town::new(tower.clone());
            proposal.learn_from(&town);
            finish(async |budget| before.changed_to(&mut proposal, 1, budget).await)
        });
    });
}

fn main() {
    let quick = Criterion::default()
        .sample_size(20)
        .warm_up_time(Duration::from_millis(300))
        .measurement_time(Duration::from_secs(1));
    let mut criterion = quick.configure_from_args();
    generation(&mut criterion, "wilderness");
    generation(&mut criterion, "default");
    solvers(&mut criterion);
    edits(&mut criterion);
    daylight(&mut criterion);
    criterion.final_summary();
}
