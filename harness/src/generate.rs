//! `generate`: the pipeline over a disc.

use borough_core::cli::{Failure, WorldFlags};
use borough_core::{CHUNK_SIDE, Clock, Generation, RealClock};
use serde_json::json;

use crate::progress::Progress;
use crate::report::Report;

#[derive(clap::Args)]
pub struct Options {
    /// Visits the chunks in a random order made from this number; the hash must not change
    #[arg(long, value_name = "N")]
    shuffle: Option<u64>,
    /// Stops at blocks
    #[arg(long)]
    no_mesh: bool,
}

pub fn run(options: &Options, flags: &WorldFlags, report: &mut Report<'_>) -> Result<(), Failure> {
    let mut generation = Generation::new(flags.centre(), flags.area_radius(256.0));
    generation.threads = flags.threads(0);
    generation.meshes = !options.no_mesh;
    generation.shuffle = options.shuffle;
    let atlas = flags.setup()?.atlas();
    let clock = RealClock::default();
    let progress = Progress::new("generating", 1.0);
    let made = generation.run(atlas, &clock, move |share| progress.add(share));
    Ok(report.print(&json!({
        "chunks": made.chunks,
        "area_km2": made.chunks as f64 * f64::from(CHUNK_SIDE * CHUNK_SIDE) / 1e6,
        "quads": made.quads,
        "hash": format!("{:016x}", made.hash),
        "seconds": {
            "plan": made.plan.as_secs_f64(),
            "materialize": made.materialize.as_secs_f64(),
            "mesh": made.mesh.as_secs_f64(),
        },
        "wall_seconds": clock.now().as_secs_f64(),
    }))?)
}
