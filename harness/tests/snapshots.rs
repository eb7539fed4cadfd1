//! Pins movement, frame budgets and generation to the files in `snapshots/`.

mod rig;

use borough_core::{Figure, GENERATOR_VERSION, Parameter, Scenario};
use rig::{json_of, output_of, root};

fn assert_snapshot(folder: &str, name: &str, text: &str) {
    let path = root().join("snapshots").join(folder);
    insta::with_settings!({ snapshot_path => path, prepend_module_to_snapshot => false, omit_expression => true }, {
        insta::assert_snapshot!(name, text);
    });
}

fn trace_names() -> Vec<String> {
    let paths = std::fs::read_dir(root().join("snapshots/traces")).unwrap().map(|entry| entry.unwrap().path());
    let traces = paths.filter(|path| path.extension().unwrap() == "jsonl");
    traces.map(|path| path.file_stem().unwrap().to_string_lossy().into_owned()).collect()
}

/// Each letter of a fingerprint hashes all ticks so far, so the first that differs is the first tick that does, or
/// rarely one soon after it.
fn first_differing_tick(before: &str, after: &str) -> Option<usize> {
    let letters = |summary: &str| {
        summary.split("one letter a tick:").nth(1).unwrap_or("").split_whitespace().collect::<String>() + "$"
    };
    letters(before).chars().zip(letters(after).chars()).position(|(a, b)| a != b).map(|index| index + 1)
}

#[test]
fn every_trace_replays_as_its_snapshot_says() {
    assert!(trace_names().len() >= 10);
    for name in trace_names() {
        let summary = output_of(&format!("replay snapshots/traces/{name}.jsonl --summary"));
        let stored = std::fs::read_to_string(root().join(format!("snapshots/traces/{name}.snap")));
        if let Some(tick) = stored.ok().and_then(|stored| first_differing_tick(&stored, &summary)) {
            println!(
                "{name}: tick {tick} is the first that differs; `borough-harness replay --explain {tick}` shows why"
            );
        }
        assert_snapshot("traces", &name, &summary);
    }
}

#[test]
fn a_changed_replay_is_traced_to_its_first_differing_tick() {
    let summary = |flags: &str| output_of(&format!("replay snapshots/traces/jump.jsonl --summary{flags}"));
    assert_eq!(first_differing_tick(&summary(""), &summary(" --threads 3")), None);
    assert_eq!(first_differing_tick(&summary(""), &summary(" --set player.jump_height_m=1.3")), Some(11));
}

#[test]
fn both_solvers_play_every_trace_alike() {
    for name in trace_names() {
        let [swept, points] = ["swept", "points"]
            .map(|solver| output_of(&format!("replay snapshots/traces/{name}.jsonl --solver {solver}")));
        let first = swept.lines().zip(points.lines()).find(|(a, b)| a != b);
        assert_eq!(first, None, "{name}");
    }
}

#[test]
fn loading_keeps_to_its_share_of_every_frame() {
    for (name, arguments) in [
        ("cold-start", "cold-start.jsonl --radius 256"),
        ("sprint", "sprint.jsonl --radius 128 --max-holes 0"),
        ("real-town", "../towns/walk.jsonl --radius 256"),
        ("teleport", "teleport.jsonl --radius 128"),
        ("pacing", "pacing.jsonl --radius 128 --max-holes 0"),
        ("edit-while-loading", "edit-while-loading.jsonl --radius 128"),
        ("flight-30-hz", "flight.jsonl --radius 128 --max-holes 0 --hz 30"),
        ("flight-60-hz", "flight.jsonl --radius 128 --max-holes 0 --hz 60"),
        ("flight-144-hz", "flight.jsonl --radius 128 --max-holes 0 --hz 144"),
        ("flight-240-hz", "flight.jsonl --radius 128 --max-holes 0 --hz 240"),
    ] {
        let command = format!("budget snapshots/budget/{arguments} --max-over 0");
        assert_snapshot("budget", name, &format!("$ borough-harness {command}\n{}", output_of(&command)));
    }
    let command = "budget snapshots/budget/flight.jsonl --radius 128 --slow-from 200 --max-p99-ms 5";
    assert_snapshot(
        "budget",
        "flight-sudden-slowdown",
        &format!("$ borough-harness {command}\n{}", output_of(command)),
    );
}

#[test]
fn every_preset_generates_the_blocks_that_it_did() {
    let row = |(preset, at): (&str, &str)| {
        let made = json_of(&format!("generate --scenario {preset} --at {at} --radius 128"));
        format!("{preset:11} {at:>20} {} {:>6} quads\n", made["hash"].as_str().unwrap(), made["quads"].to_string())
    };
    let far = ["-5000,-5000", "999000000,-999000000"].map(|at| ("default", at));
    assert_snapshot(
        "generation",
        "world-hashes",
        &Scenario::presets().map(|preset| (preset, "0,0")).chain(far).map(row).collect::<String>(),
    );
}

/// Written out, so that no update of the snapshots can change them.
#[test]
fn generator_1_makes_the_worlds_of_release_1() {
    for (flags, hash) in [
        ("--scenario default", "97a0b32a87202994"),
        ("--scenario grid --seed 7", "ecc47a5d558657b3"),
        ("--scenario old-town --seed x", "aba6bd655a36e4b0"),
        ("--scenario suburb", "310f54371e242b0c"),
        ("--scenario towers", "6520ef6a97581987"),
        ("--scenario village", "c2ab3065e394ce27"),
        ("--scenario wilderness --at -5000,9000", "767817fb6e5d0acc"),
    ] {
        assert_eq!(json_of(&format!("generate --generator 1 --radius 128 --no-mesh {flags}"))["hash"], hash, "{flags}");
    }
}

/// The same. A change that fails this needs a new generator.
#[test]
fn generator_2_makes_the_worlds_that_it_was_pinned_to() {
    for (preset, hash) in [
        ("default", "8d4b17e225b8e977"),
        ("grid", "62270df9273dbb97"),
        ("old-town", "a80ccda33c6b27be"),
        ("suburb", "b7eb92679bcf18f8"),
        ("towers", "ebe0a2be3e63681b"),
        ("perimeter", "be9ad73ea97b33e2"),
        ("eixample", "56b91662409a72a4"),
        ("manhattan", "1866f67e8cca38f3"),
        ("garden-city", "3492f800394a9603"),
        ("village", "347bbeb1220fe893"),
        ("wilderness", "4f973ae743d9b96e"),
    ] {
        let made = json_of(&format!("generate --generator 2 --scenario {preset} --radius 128 --no-mesh"));
        assert_eq!(made["hash"], hash, "{preset}");
    }
}

/// The same.
#[test]
fn generator_3_makes_the_worlds_that_it_was_pinned_to() {
    for (preset, hash) in [
        ("default", "55c7436e9dc12cd9"),
        ("grid", "e25ed938df27201d"),
        ("old-town", "bf49be477715a296"),
        ("suburb", "cf86eb57d17cae6c"),
        ("towers", "d5add36017512418"),
        ("perimeter", "4f309cbd0883785e"),
        ("eixample", "ff050f683561683b"),
        ("manhattan", "1f288d925b710214"),
        ("garden-city", "4909c2d417136438"),
        ("village", "347bbeb1220fe893"),
        ("wilderness", "4f973ae743d9b96e"),
    ] {
        let made = json_of(&format!("generate --generator 3 --scenario {preset} --radius 128 --no-mesh"));
        assert_eq!(made["hash"], hash, "{preset}");
    }
}

#[test]
fn megachunks_are_planned_as_they_were() {
    assert_snapshot("generation", "plan-village", &output_of("plan --scenario village --megachunk -1,0"));
    assert_snapshot("generation", "plan-towers", &output_of("plan --scenario towers --megachunk 0,0"));
}

#[test]
fn the_parameter_reference_is_made_from_the_table() {
    let row = |p: &Parameter| {
        let scope = format!("{:?}", p.scope).to_lowercase();
        let [first, newest] = [1, GENERATOR_VERSION].map(|it| Scenario::default().with_generator(it).unwrap().value(p));
        let value = if first == newest { newest } else { format!("{newest} ({first})") };
        format!("| `{}` | {value} | {} | {} | {scope} | {} |\n", p.key, p.range(), p.unit, p.help)
    };
    assert_reference("docs/parameters.md", &Parameter::all().iter().map(row).collect::<String>());
}

#[test]
fn the_figure_reference_is_made_from_the_table() {
    let row = |it: &Figure| format!("| `{}` | {} | {} |\n", it.key, it.unit, it.definition);
    assert_reference(
        "docs/figures.md",
        &Figure::all().iter().chain(Figure::of_the_sun()).chain(Figure::of_daylight()).map(row).collect::<String>(),
    );
}

/// The page ends with these rows.
fn assert_reference(page: &str, wanted: &str) {
    let path = root().join(page);
    let page = std::fs::read_to_string(&path).unwrap().replace('\r', "");
    let (introduction, table) = page.split_at(page.find("| `").unwrap_or(page.len()));
    if std::env::var("INSTA_UPDATE").is_ok_and(|mode| mode == "always") {
        std::fs::write(path, format!("{introduction}{wanted}")).unwrap();
    } else {
        assert_eq!(table, wanted, "run the tests with INSTA_UPDATE=always to rewrite the page");
    }
}
