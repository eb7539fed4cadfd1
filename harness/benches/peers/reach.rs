//! How long a map of reach takes, once its network is built and the first time.

use borough_core::Town;
use borough_core::space::work::finish;
use borough_core::study::measure::{Reach, TravelMode};
use glam::DVec2;

use crate::{Row, Target, medians, preset, seconds};

pub fn rows() -> Vec<Row> {
    const DEPARTURE: f64 = 8.0 * 3600.0;
    let mut town = Town::new(preset("perimeter"));
    let bounds = Reach::bounds_at(DVec2::ZERO);
    let mut network = |mode| finish(async |budget| Reach::new(&mut town, None, bounds, mode, budget).await);
    // The game has planned the town already.
    network(TravelMode::Walk);
    let row = |mode: TravelMode| {
        let building = seconds(|| network(mode));
        let reach = network(mode);
        let click = || finish(async |budget| reach.map(DVec2::ZERO, DEPARTURE, budget).await);
        let [time] = medians(9, || [1000.0 * seconds(click)]);
        let work = format!("a map of reach by {}", mode.name());
        let beside = format!("its network: {building:.2} s");
        Row::new(work, String::new(), beside, time, " ms", Target::AtMost(100.0))
    };
    TravelMode::ALL.map(row).into()
}
