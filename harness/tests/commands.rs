//! The commands' promises: exit codes, messages, and files that other tools can read.

mod rig;

use std::collections::BTreeSet;
use std::fs;
use std::process::{Command, Stdio};

use rig::{json_of, output_of, root, run_in};
use serde_json::Value;

const TRACE: &str = "{\"version\":1,\"scenario\":\"flat\",\"start\":{\"position\":[0.5,64,0.5],\"yaw\":90}}\n\
                     {\"ticks\":30,\"hold\":[\"forward\"]}\n{\"ticks\":30,\"hold\":[\"jump\"]}\n";

fn folder_with_trace() -> tempfile::TempDir {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("t.jsonl"), TRACE).unwrap();
    folder
}

#[test]
fn bad_input_exits_with_2_and_names_the_cause_and_writes_nothing() {
    let folder = folder_with_trace();
    fs::write(folder.path().join("bad.toml"), "seed = 1\n[streets]\npatern = 'grid'\n").unwrap();
    for (arguments, message) in [
        (
            "scenario --scenario bad.toml",
            "bad.toml, line 3: unknown key `streets.patern`; did you mean `streets.pattern`?",
        ),
        ("scenario --scenario missing.toml", "missing.toml: cannot be read"),
        ("scenario --scenario suberb", "did you mean `suburb`?"),
        ("scenario --set streets.width_m=29 --set streets.spacing_m=30", "`streets.spacing_m` (30)"),
        ("scenario --set octaves", "expected KEY=VALUE"),
        ("generate --radius 16001", "from 0 to 16000"),
        ("generate --radius nan", "from 0 to 16000"),
        ("generate --at 1000000001,0", "from -1000000000 to 1000000000"),
        ("generate --threads 257", "0..=256"),
        ("plan --megachunk 7812500,0", "7812499"),
        ("budget t.jsonl --radius 1025", "limit of 1024 m"),
        ("replay bad.toml", "bad.toml, line 1: not valid JSON"),
        ("replay t.jsonl --explain 61", "ticks 1 to 60"),
        ("replay t.jsonl --expect none", "add --update"),
        ("replay t.jsonl --expect t.jsonl --update", "leaves it alone"),
        ("measure --district Nowhere", "unknown district"),
        ("export --out a.npy --radius 513", "limit of 512 m"),
        ("export --out a.txt", ".geojson, .gpkg, .graphml, .svg, .glb, .city.json, .dxf, .schem or .npy"),
        ("export --out a.geojson --at 999000000,0", "180th meridian"),
    ] {
        let outcome = run_in(folder.path(), arguments);
        assert!(
            outcome.code == 2 && outcome.stdout.is_empty() && outcome.stderr.contains(message),
            "{arguments}: {}",
            outcome.stderr
        );
    }
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 2);
    assert_eq!(fs::read_to_string(folder.path().join("t.jsonl")).unwrap(), TRACE);
}

#[test]
fn expect_passes_on_the_same_bits_and_names_the_first_tick_that_differs() {
    let folder = folder_with_trace();
    let run = |flags: &str| run_in(folder.path(), &format!("replay t.jsonl --expect e.jsonl{flags}"));
    assert_eq!((run(" --update").code, run(" --threads 2").code), (0, 0));
    let changed = run(" --set player.jump_height_m=1.26");
    assert!(changed.code == 1 && changed.stderr.contains("tick 31 differs"), "{}", changed.stderr);

    let expected = fs::read_to_string(folder.path().join("e.jsonl")).unwrap();
    fs::write(folder.path().join("e.jsonl"), format!("\u{feff}{}", expected.replace('\n', "\r\n\r\n"))).unwrap();
    assert_eq!(run("").code, 0);
    fs::write(folder.path().join("e.jsonl"), expected.lines().take(40).collect::<Vec<_>>().join("\n")).unwrap();
    assert!(run("").stderr.contains("tick 41 differs"));
}

#[test]
fn explain_shows_the_three_parts_of_a_step_and_the_block_that_caused_it() {
    let ticks = output_of("replay snapshots/traces/slab.jsonl");
    let rise = ticks.lines().position(|line| line.contains(",64.5,")).unwrap() + 1;
    let explained = json_of(&format!("replay snapshots/traces/slab.jsonl --explain {rise}"));
    let sweeps = explained["sweeps"].as_array().unwrap();
    let purposes: BTreeSet<&str> = sweeps.iter().map(|sweep| sweep["purpose"].as_str().unwrap()).collect();
    assert_eq!(purposes, ["move", "raise", "step", "lower"].into());
    assert!(sweeps.iter().any(|sweep| sweep["hit"]["block"] == "stone_slab" && sweep["hit"]["face"] == "west"));
}

#[test]
fn a_failed_budget_names_the_frame_the_stage_and_the_chunk() {
    for (flags, message) in [
        ("--budget-ms 0.01 --max-over 0", "frames went over the budget; the first was frame 1: "),
        ("--max-p99-ms 1", "ms unbroken in stage "),
        ("--max-holes 0", "was waiting for stage "),
    ] {
        let outcome = run_in(&root(), &format!("budget snapshots/budget/teleport.jsonl --radius 256 {flags}"));
        assert!(
            outcome.code == 1 && outcome.stderr.contains(message) && outcome.stderr.contains("chunk "),
            "{}",
            outcome.stderr
        );
    }
}

#[test]
fn the_printed_scenario_is_a_file_for_the_same_world_and_flags_win_over_it() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("s.toml"), output_of("scenario --scenario suburb --seed -7 --set terrain.octaves=3"))
        .unwrap();
    let hash = |flags: &str| {
        let made = run_in(folder.path(), &format!("generate --radius 40 --at -50,-20 --json {flags}")).stdout;
        serde_json::from_str::<Value>(&made).unwrap()["hash"].clone()
    };
    assert_eq!(hash("--scenario s.toml"), hash("--scenario suburb --seed -7 --set terrain.octaves=3"));
    assert_eq!(hash("--scenario s.toml --seed 2 --set terrain.octaves=5"), hash("--scenario suburb --seed 2"));
    assert_ne!(hash("--scenario s.toml"), hash("--scenario s.toml --seed 2"));
}

#[test]
fn a_closed_pipe_ends_the_program_quietly() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("long.jsonl"), "{\"scenario\":\"flat\"}\n{\"ticks\":100000}").unwrap();
    let mut command = Command::new(env!("CARGO_BIN_EXE_borough-harness"));
    let mut child = command
        .args(["replay", "long.jsonl"])
        .current_dir(&folder)
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    drop(child.stdout.take());
    let output = child.wait_with_output().unwrap();
    assert!(output.status.success() && output.stderr.is_empty());
}

#[test]
fn the_three_exports_and_measure_describe_one_city() {
    let folder = tempfile::tempdir().unwrap();
    let export = |name: &str, radius: u32| {
        assert_eq!(
            run_in(folder.path(), &format!("export --scenario old-town --at -20,30 --radius {radius} --out {name}"))
                .code,
            0
        );
        fs::read(folder.path().join(name)).unwrap()
    };
    let map: Value = serde_json::from_slice(&export("a.geojson", 200)).unwrap();
    let features = map["features"].as_array().unwrap();
    assert_eq!(
        features.iter().map(|feature| feature["id"].as_str().unwrap()).collect::<BTreeSet<_>>().len(),
        features.len()
    );
    let kinds: BTreeSet<&str> =
        features.iter().map(|feature| feature["properties"]["kind"].as_str().unwrap()).collect();
    assert!(kinds.is_superset(&["street", "building", "lot", "park", "neighbourhood"].into()));

    // Each door of the map is a slab under two blocks of air in the array.
    let array = export("a.npy", 64);
    let legend = fs::read(folder.path().join("a.npy.json")).unwrap();
    let legend: Value = serde_json::from_slice(&legend).unwrap();
    assert_eq!((array.len(), &legend["origin"]), (128 + 128 * 511 * 128, &serde_json::json!([-84, 0, -34])));
    let doors = features
        .iter()
        .filter_map(|feature| serde_json::from_value::<[i64; 3]>(feature["properties"]["door"].clone()).ok());
    let inside: Vec<_> = doors
        .map(|[x, y, z]| [x + 84, y, z + 34])
        .filter(|[x, _, z]| (0..128).contains(x) && (0..128).contains(z))
        .collect();
    assert!(inside.len() > 10);
    for [x, y, z] in inside {
        let shape = |up: i64| {
            legend["palette"][usize::from(array[(128 + (x * 511 + y + up) * 128 + z) as usize])]["shape"]
                .as_str()
                .unwrap()
        };
        assert_eq!([0, 1, 2].map(shape), ["slab", "empty", "empty"]);
    }

    let graph = String::from_utf8(export("a.graphml", 200)).unwrap();
    let values = |key: &str| -> Vec<f64> {
        graph
            .split(&format!("<data key=\"{key}\">"))
            .skip(1)
            .map(|rest| rest.split('<').next().unwrap().parse().unwrap())
            .collect()
    };
    let figures = json_of("measure --scenario old-town --at -20,30 --radius 200");
    assert_eq!(figures["intersections"], values("street_count").iter().filter(|&&count| count >= 3.0).count());
    assert!((values("length").iter().sum::<f64>() / 2000.0 - figures["street_km"].as_f64().unwrap()).abs() < 1e-6);
}

#[test]
fn expect_names_each_field_that_differs_and_reads_the_first_version() {
    let folder = tempfile::tempdir().unwrap();
    let trace = |count: u32| {
        let header = format!(
            r#"{{"scenario":"flat","start":{{"pitch":-60}},"inventory":[{{"block":"brick","count":{count}}}]}}"#
        );
        fs::write(folder.path().join("t.jsonl"), header + "\n{\"ticks\":9,\"press\":[\"break\"],\"hold\":[\"jump\"]}")
            .unwrap();
    };
    let run = |flags: &str| run_in(folder.path(), &format!("replay t.jsonl --expect e.jsonl {flags}"));
    trace(5);
    assert_eq!(run("--update").code, 0);
    let jump = run("--set player.gravity=29 --junit j.xml");
    assert!(
        jump.stderr.contains("9 of the 9 ticks") && jump.stderr.contains("\n  position.y: expected 64.1"),
        "{}",
        jump.stderr
    );
    let junit = fs::read_to_string(folder.path().join("j.xml")).unwrap();
    assert!(junit.contains(r#"failures="1""#) && junit.contains("velocity.y"), "{junit}");

    trace(7);
    let changed = run("--threads 0");
    assert!(
        changed.stderr.contains("inventory.slots.0.count: expected 5, found 7 (+2) at tick 1; 9 in all"),
        "{}",
        changed.stderr
    );
    let without =
        |line: &str| line.split_once(r#","inventory""#).map_or(format!("{line}\n"), |(rest, _)| format!("{rest}}}\n"));
    let first_version: String =
        fs::read_to_string(folder.path().join("e.jsonl")).unwrap().lines().map(without).collect();
    fs::write(folder.path().join("e.jsonl"), first_version).unwrap();
    assert_eq!(run("--threads 0").code, 0);
}

#[test]
fn every_late_frame_is_explained_and_the_timeline_sums_to_the_totals() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("t.json");
    let result = json_of(&format!(
        "budget snapshots/budget/flight.jsonl --radius 128 --slow-from 1 --budget-ms 0.2 --timeline {}",
        path.display()
    ));
    let sum =
        |stages: &serde_json::Value| stages.as_object().unwrap().values().map(|ms| ms.as_f64().unwrap()).sum::<f64>();
    let late = result["late_frames"].as_array().unwrap();
    assert!(late.len() > 3 && result["frames_over_budget"] == late.len());
    assert!(late.iter().all(|frame| (sum(&frame["stages"]) - frame["work_ms"].as_f64().unwrap()).abs() < 1e-9));

    let timeline: serde_json::Value = serde_json::from_slice(&fs::read(path).unwrap()).unwrap();
    let events = timeline["traceEvents"].as_array().unwrap();
    for (stage, total) in result["stages"].as_object().unwrap() {
        let slices = events.iter().filter(|event| event["cat"] == "load" && event["name"] == **stage);
        assert!(
            (slices.map(|it| it["dur"].as_f64().unwrap()).sum::<f64>() / 1000.0 - total.as_f64().unwrap()).abs() < 1e-6,
            "{stage}"
        );
    }
    assert!((sum(&result["stages"]) - result["total_ms"].as_f64().unwrap()).abs() < 1e-3);
    assert_eq!(events.iter().filter(|event| event["name"] == "late frame").count(), late.len());
}

#[test]
fn each_setting_of_a_schedule_changes_how_a_flight_loads() {
    let schedules =
        ["default", "order=cone", "lookahead=200", "lead=1", "allowance=fixed"].map(|it| format!("--schedule {it}"));
    let result = json_of(&format!(
        "budget snapshots/budget/flight.jsonl --radius 96 --hz 240 --slow-from 150 {}",
        schedules.join(" ")
    ));
    let outcome = |run: &serde_json::Value| format!("{} {}", run["stages"], run["work_ms"]);
    assert_eq!(result["runs"].as_array().unwrap().iter().map(outcome).collect::<BTreeSet<_>>().len(), 5);
}

#[test]
fn a_short_fuzz_finds_nothing() {
    let result = json_of("fuzz --runs 40");
    assert!(result["ticks"].as_u64().unwrap() > 30_000 && result["failures"] == serde_json::json!([]), "{result}");
}

#[test]
fn publish_says_how_to_get_the_web_build_and_leaves_a_strangers_folder_alone() {
    let folder = folder_with_trace();
    let missing = run_in(folder.path(), "publish flat --out site --web nowhere");
    assert!(missing.code == 1 && missing.stderr.contains("scripts/web") && !folder.path().join("site").exists());
    let taken = run_in(folder.path(), "publish flat --out .");
    assert!(taken.code == 2 && taken.stderr.contains("neither an empty folder"), "{}", taken.stderr);
}
