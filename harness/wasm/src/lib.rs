//! What `compare.mjs` calls. Only numbers cross the boundary, so it needs no bindings.

use std::cell::RefCell;

use borough_core::town::basemap::Basemap;
use borough_core::town::scenario::Linked;
use borough_core::{Generation, Loading, Scenario, Trace, VirtualClock, World};

thread_local! {
    static FILE: RefCell<Vec<u8>> = RefCell::default();
    static POSITIONS: RefCell<Vec<f64>> = RefCell::default();
}

/// The hash of the default world's blocks in a disc.
#[unsafe(no_mangle)]
pub extern "C" fn world_hash(x: f64, z: f64, radius: f64) -> u64 {
    Generation::new([x, z].into(), radius).run(Scenario::default(), &VirtualClock::default(), drop).hash
}

/// The same around the origin of the basemap that has been pushed, which it forgets, with or without a drawing on it.
/// 0 if that cannot be read.
#[unsafe(no_mangle)]
pub extern "C" fn town_hash(radius: f64, is_drawn_on: bool) -> u64 {
    let town = Basemap::open(FILE.take()).map(|map| Linked::to_file(map.into(), "town".as_ref()));
    let drawing = if is_drawn_on { include_str!("../../../snapshots/towns/redrawn.toml") } else { "version = 3" };
    let scenario = town.and_then(|town| Scenario::from_toml(drawing)?.with_basemap(town));
    scenario.map_or(0, |it| Generation::new(Default::default(), radius).run(it, &VirtualClock::default(), drop).hash)
}

/// Adds a byte to the file that [`replay`] or [`town_hash`] reads.
#[unsafe(no_mangle)]
pub extern "C" fn push_byte(byte: u8) {
    FILE.with_borrow_mut(|trace| trace.push(byte));
}

/// Plays the trace and forgets it. Gives the number of ticks, which is 0 for a trace that cannot be read.
#[unsafe(no_mangle)]
pub extern "C" fn replay() -> usize {
    let Ok(trace) = Trace::read(&FILE.take()[..]) else { return 0 };
    let mut world = World::new(trace.setup.clone(), Loading::blocks_only(0));
    POSITIONS
        .set(trace.into_inputs().flat_map(|input| world.step_and_wait(&input).player.position.to_array()).collect());
    POSITIONS.with_borrow(Vec::len) / 3
}

/// One coordinate of the player after a tick of the last replay, counted from 0.
#[unsafe(no_mangle)]
pub extern "C" fn position(tick: usize, axis: usize) -> f64 {
    POSITIONS.with_borrow(|positions| positions[3 * tick + axis])
}
