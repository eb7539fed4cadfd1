//! What is measured by running the programs themselves.

use std::path::Path;
use std::process::{Command, Stdio};
use std::time::Duration;

use serde_json::Value;

use super::{Row, Target, cores, medians, seconds};

pub const HARNESS: &str = env!("CARGO_BIN_EXE_borough-harness");

/// Its JSON, and the most memory that it held in MB, where the system tells that.
fn run(program: &Path, arguments: &str) -> Option<(Value, f64)> {
    let mut child = Command::new(program)
        .args(arguments.split(' '))
        .arg("--json")
        .stdout(Stdio::piped())
        .stderr(Stdio::null())
        .spawn()
        .ok()?;
    let mut peak = f64::NAN;
    while child.try_wait().ok()?.is_none() {
        let status = std::fs::read_to_string(format!("/proc/{}/status", child.id())).unwrap_or_default();
        let kilobytes = status
            .lines()
            .find_map(|line| line.strip_prefix("VmHWM:")?.trim_end_matches("kB").trim().parse::<f64>().ok());
        peak = kilobytes.map_or(peak, |kilobytes| kilobytes / 1000.0);
        std::thread::sleep(Duration::from_millis(10));
    }
    Some((serde_json::from_slice(&child.wait_with_output().ok()?.stdout).ok()?, peak))
}

fn generate(arguments: &str) -> [f64; 2] {
    let (result, peak) = run(HARNESS.as_ref(), &format!("generate {arguments}")).expect("the harness runs");
    [result["wall_seconds"].as_f64().unwrap_or(f64::NAN), peak]
}

pub fn scaling() -> Vec<Row> {
    let threads = [(2, 1.8), (16, 10.0)].into_iter().flat_map(|(workers, target)| {
        let work = format!("`generate`, {workers} workers");
        if cores() < workers {
            return vec![Row::untargeted(work, format!("not run, for want of {workers} cores"), "")];
        }
        let time = |threads: usize| generate(&format!("--radius 1000 --threads {threads}"))[0];
        // Programs that share nothing show how much the machine itself can give.
        let apart = || {
            std::thread::scope(|scope| {
                let runs: Vec<_> = (0..workers).map(|_| scope.spawn(|| time(0))).collect();
                runs.into_iter().map(|run| 1.0 / run.join().expect("the harness runs")).sum::<f64>()
            })
        };
        let [one, many, most] = medians(7, || [time(1), time(workers), time(0) * apart()]);
        let beside = format!("one worker: {one:.2} s");
        vec![
            Row::new(work, format!("{many:.2} s"), beside, one / many, " ×", Target::AtLeast(target)),
            Row::untargeted("", "", format!("{workers} separate programs at once: {most:.2} × one alone")),
        ]
    });
    let [small, small_peak, large, large_peak] = medians(3, || {
        let disc = |radius: f64| generate(&format!("--scenario village --threads 0 --radius {radius}"));
        // Ten small discs last as long as the large one, so a slow spell of the machine is as likely to hit them.
        let five_small = || [1500.0; 5].map(disc);
        let before = five_small();
        let [large, large_peak] = disc(1500.0 * 10f64.sqrt());
        let after = five_small();
        let mean = |index: usize| before.iter().chain(&after).map(|run| run[index]).sum::<f64>() / 10.0;
        [mean(0), mean(1), large, large_peak]
    });
    let area = [
        Row::new(
            "`generate`, ten times the area",
            format!("{large:.1} s"),
            format!("radius 1,500 m: {small:.2} s"),
            large / small,
            " ×",
            Target::AtMost(11.0),
        ),
        Row::untargeted("its peak memory", format!("{large_peak:.0} MB"), format!("{small_peak:.0} MB")),
    ];
    threads.chain(area).collect()
}

pub fn drawing() -> Vec<Row> {
    let game = Path::new(HARNESS).with_file_name(format!("borough{}", std::env::consts::EXE_SUFFIX));
    let (Some((far, _)), Some((near, _))) = (run(&game, "bench"), run(&game, "bench --far 0")) else {
        return vec![Row::untargeted("`borough bench`", "not run: the game is not built, or has no adapter", "")];
    };
    let number = |result: &Value, pointer: &str| result.pointer(pointer).and_then(Value::as_f64).unwrap_or(f64::NAN);
    let memory = |result: &Value| (number(result, "/gpu_bytes") + number(result, "/world_bytes")) / 1e6;
    let [frame, disc] = [&far, &near].map(|result| number(result, "/frame_ms/p50"));
    let adapter = far["adapter"].as_str().unwrap_or_default();
    let p99 = number(&far, "/frame_ms/p99");
    let load = format!("{} draws, {} triangles", far["draws"], far["triangles"]);
    vec![
        Row::new(
            "`borough bench`, main thread, median",
            load,
            String::new(),
            number(&far, "/cpu_ms/p50"),
            " ms",
            Target::AtMost(2.0),
        ),
        if far["software"] == true {
            Row::untargeted("its frames, p99", format!("{p99:.0} ms on {adapter}"), "a real GPU: not run")
        } else {
            Row::new("its frames, p99", adapter.into(), String::new(), p99, " ms", Target::AtMost(4.0))
        },
        Row::new(
            "its frames with 8 km of far view",
            format!("{frame:.1} ms"),
            format!("the disc alone: {disc:.1} ms"),
            frame / disc,
            " ×",
            Target::AtMost(2.0),
        ),
        Row::new(
            "its memory, GPU and world",
            format!("{:.0} MB", memory(&far)),
            format!("the disc alone: {:.0} MB", memory(&near)),
            memory(&far) / memory(&near),
            " ×",
            Target::AtMost(2.0),
        ),
    ]
}

pub fn measuring() -> Vec<Row> {
    let row = |preset: &str| {
        let arguments = format!("measure --scenario {preset} --set city.radius_m=1000 --radius 1000 --threads 0");
        let [time] = medians(5, || [seconds(|| run(HARNESS.as_ref(), &arguments).expect("the harness runs"))]);
        Row::new(
            format!("`measure`, `{preset}` of radius 1 km, one core"),
            String::new(),
            String::new(),
            time,
            " s",
            Target::AtMost(0.5),
        )
    };
    ["default", "old-town"].map(row).into()
}
