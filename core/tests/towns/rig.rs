//! What these tests share.

use borough_core::{Block, Fill, Scenario};
use glam::IVec3;
use proptest::test_runner::{Config, RngSeed};

/// The same cases in every run.
pub(crate) fn seeded(cases: u32) -> Config {
    Config {
        cases,
        rng_seed: RngSeed::Fixed(2026),
        failure_persistence: None,
        max_shrink_iters: 64,
        ..Config::default()
    }
}

pub(crate) fn scenario(preset: &str, settings: &[&str]) -> Scenario {
    Scenario::preset(preset).unwrap().with_settings(settings).unwrap()
}

pub(crate) fn fill(from: [i32; 3], to: [i32; 3], block: Block) -> Fill {
    Fill::new(IVec3::from(from).into(), IVec3::from(to).into(), block)
}
