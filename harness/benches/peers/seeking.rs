//! Going to any tick of an hour's trace.

use borough_core::voxels::replay::SeekIndex;
use borough_core::{Loading, Trace};

use crate::{Row, Target, seconds};

/// Each minute flies 1.3 km over new ground, drops, and walks and digs there.
fn an_hour() -> Trace {
    let minute = |number: u32| {
        let yaw = 60 + number * 37 % 60;
        let flight =
            format!(r#"{{"ticks":1800,"yaw":{yaw},"pitch":0,"press":["toggle-fly"],"hold":["forward","jump"]}}"#);
        let fall = r#"{"ticks":600,"press":["toggle-fly"]}"#;
        let digging = [r#"{"ticks":20,"pitch":-40,"press":["break"],"hold":["forward"]}"#; 60].join("\n");
        format!("{flight}\n{fall}\n{digging}\n")
    };
    let header = r#"{"version":2,"generator":2,"scenario":"default","start":{"fly_speed":60}}"#;
    Trace::read(format!("{header}\n{}", (0..60).map(minute).collect::<String>()).as_bytes()).expect("a trace")
}

pub fn rows() -> Vec<Row> {
    let trace = an_hour();
    let mut seek_index = None;
    let reading = seconds(|| seek_index = Some(SeekIndex::read(&trace)));
    let seek_index = seek_index.expect("it has just been read");
    let seek = |number: u64| {
        1000.0 * seconds(|| seek_index.seek(number * 7919 % seek_index.ticks(), Loading::meshes(96.0, 0)))
    };
    let mut times: Vec<f64> = (0..400).map(seek).collect();
    times.sort_by(f64::total_cmp);
    let ours = format!("median {:.0} ms; read in {reading:.1} s", times[times.len() / 2]);
    vec![Row::new(
        "the slowest of 400 seeks in an hour's trace",
        ours,
        String::new(),
        times[times.len() - 1],
        " ms",
        Target::AtMost(200.0),
    )]
}
