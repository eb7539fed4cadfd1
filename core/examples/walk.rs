//! Generates the megachunk at a city's centre, and walks a player up the high street.
//!
//! `cargo run -p borough-core --example walk`

use borough_core::{
    Action, Atlas, BlockPos, Input, InputError, Loading, MegachunkPos, Scenario, Setup, TICKS_PER_SECOND, World,
};

fn main() -> Result<(), InputError> {
    let scenario = Scenario::preset("grid")?.with_seed("7").with_settings(&["streets.spacing_m=100"])?;

    // Plans come before blocks, and are enough for maps and figures.
    let mut atlas = Atlas::new(scenario.clone());
    let plan = atlas.megachunk(MegachunkPos::new(0, 0));
    for (lot, building) in plan.lots().filter_map(|lot| Some((lot, lot.building.as_ref()?))).take(5) {
        let door: BlockPos = building.door;
        let doorstep = atlas.chunk(door.chunk()).block(door);
        println!("{} of {} floors, with {} at its door", lot.purpose.name(), building.floors, doorstep.name());
    }

    // A world makes the chunks that each tick needs.
    let mut world = World::new(Setup::new(scenario).with_a_view(), Loading::blocks_only(0));
    for second in 1..=5 {
        for _ in 0..TICKS_PER_SECOND {
            world.step_and_wait(&Input::of([Action::Forward]));
        }
        println!("after {second} s the player is at {:.2}", world.player().position);
    }
    Ok(())
}
