//! The threads that a command may use.

use borough_core::cli::{Failure, WorldFlags};

pub fn workers(flags: &WorldFlags) -> Result<rayon::ThreadPool, Failure> {
    let pool = rayon::ThreadPoolBuilder::new().num_threads(flags.threads(0).max(1)).build();
    pool.map_err(|error| Failure::Work(format!("cannot start the workers: {error}")))
}
