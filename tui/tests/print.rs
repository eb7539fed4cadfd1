//! The real binary: printed frames.

use std::process::{Command, Output};

fn run(arguments: &str) -> Output {
    Command::new(env!("CARGO_BIN_EXE_borough-tui"))
        .args(arguments.split(' '))
        .env("LC_ALL", "C.UTF-8")
        .output()
        .unwrap()
}

fn printed(arguments: &str) -> String {
    let output = run(&format!("print {arguments}"));
    assert!(output.status.success(), "{arguments}: {}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}

#[test]
fn wide_characters_keep_their_words_and_every_line_its_width() {
    let output = std::process::Command::new(env!("CARGO_BIN_EXE_borough-tui"))
        .args(["print", "--seed", "港町", "--size", "120x12"])
        .env("LC_ALL", "C.UTF-8")
        .output();
    let text = String::from_utf8(output.unwrap().stdout).unwrap();
    assert!(
        text.contains("seed 港町 |") && text.lines().all(|line| unicode_width::UnicodeWidthStr::width(line) == 120),
        "{text}"
    );
}

#[test]
fn every_view_layer_and_panel_looks_as_it_did() {
    for (name, arguments) in [
        ("map-village", "--scenario village --at 0,0"),
        ("map-cells", "--layer cells --zoom 8"),
        ("map-far", "--zoom 128"),
        ("map-height", "--layer height --zoom 64"),
        ("map-octave-1", "--layer octave-1 --zoom 16"),
        ("map-octaves", "--layer octaves --zoom 16"),
        ("map-biome", "--layer biome --zoom 256"),
        ("map-streets", "--layer streets --zoom 6 --scenario old-town"),
        ("map-graph", "--layer graph --scenario grid --at -80,0 --zoom 4 --panel inspector"),
        ("map-graph-routes", "--route park --scenario grid --at -70,30 --zoom 12 --panel inspector"),
        ("map-lots", "--layer lots --scenario grid"),
        ("map-floors", "--layer floors --scenario grid"),
        ("map-flood-pass-1", "--jfa-pass 1 --megachunk 0,0 --set city.neighbourhood_size_m=120"),
        ("map-sun", "--scenario perimeter --layer sun --zoom 2"),
        ("map-replay", "--replay ../snapshots/traces/town-walk.jsonl --radius 48"),
        ("map-flood-sites-out-of-view", "--jfa-pass 2 --at 64,64 --zoom 1"),
        ("map-making-rejected", "--scenario old-town --at 100,100 --step 60"),
        ("map-making-lots", "--scenario grid --at 100,100 --step 150"),
        (
            "map-replay-late-frames",
            "--replay ../snapshots/budget/edit-while-loading.jsonl --radius 48 --budget-ms 0.2 --tick 12",
        ),
        ("slice-replay-step", "--replay ../snapshots/traces/slab.jsonl --view slice-z --tick 34"),
        ("panel-unbuilt", "--panel inspector --scenario grid --at 900,0"),
        ("panel-inspector", "--panel inspector --scenario grid --at -50,18"),
        ("panel-parameters", "--panel parameters --scenario flat"),
        ("panel-help", "--panel help --scenario flat"),
        ("slice-x-terraces", "--scenario grid --set terrain.relief_m=0 --view slice-x --y 72 --at -48,10"),
        ("slice-y-terraces", "--scenario grid --set terrain.relief_m=0 --view slice-y --y 65 --at -50,18"),
        ("slice-z-terraces", "--scenario grid --set terrain.relief_m=0 --view slice-z --y 72 --at -50,19"),
    ] {
        let frame: String = printed(&format!("{arguments} --size 84x27"))
            .lines()
            .map(|line| line.trim_end().to_owned() + "\n")
            .collect();
        // Timings differ from run to run.
        let without_time = |line: &str| {
            if line.ends_with(" ms") {
                line[..line.trim_end_matches(" ms").rfind(' ').unwrap()].to_owned()
            } else {
                line.to_owned()
            }
        };
        let frame: String = frame.lines().map(|line| without_time(line) + "\n").collect();
        insta::with_settings!({ snapshot_path => "../../snapshots/terminal", prepend_module_to_snapshot => false, omit_expression => true }, {
            insta::assert_snapshot!(name, frame);
        });
    }
}

#[test]
fn every_view_fills_exactly_its_size_with_plain_text() {
    let layers = ["surface", "height", "octave-2", "octaves", "biome", "cells", "streets", "lots", "floors"]
        .map(|layer| format!("--layer {layer}"));
    let others =
        ["--view slice-x", "--view slice-y", "--view slice-z", "--jfa-pass 2", "--zoom 512"].map(str::to_owned);
    for (view, (columns, rows)) in
        layers.iter().chain(&others).flat_map(|view| [(1, 1), (13, 9), (90, 30)].map(|size| (view, size)))
    {
        let frame = printed(&format!("{view} --ascii --seed é\u{1b}[2J --at 1000000000,-20 --size {columns}x{rows}"));
        assert!(frame.lines().count() == rows && frame.lines().all(|line| line.len() == columns), "{view}:\n{frame}");
        assert!(frame.bytes().all(|byte| byte == b'\n' || (b' '..=b'~').contains(&byte)), "{view}");
    }
}

#[test]
fn bad_usage_exits_with_2_and_says_what_to_do() {
    for (arguments, message) in [
        ("--seed 1", "borough-tui print"),
        ("print --layer octave-6", "terrain.octaves"),
        ("print --jfa-pass 6", "0 to 5"),
    ] {
        let output = run(arguments);
        assert!(
            output.status.code() == Some(2) && String::from_utf8_lossy(&output.stderr).contains(message),
            "{arguments}"
        );
    }
}

#[test]
fn a_saved_world_shows_its_edits_and_the_walk_layer_and_the_figures_have_numbers() {
    let world = concat!(env!("CARGO_MANIFEST_DIR"), "/../core/voxels/fixtures/world-1");
    let print = |arguments: &str, world: &[&str]| {
        let mut command = std::process::Command::new(env!("CARGO_BIN_EXE_borough-tui"));
        String::from_utf8(command.args(arguments.split(' ')).args(world).output().unwrap().stdout).unwrap()
    };
    let slice = "print --view slice-y --y 100 --at 10,0 --size 60x14";
    let planks = "-".repeat(30);
    assert!(
        print(slice, &["--world", world]).contains(&planks)
            && !print(slice, &["--scenario=old-town", "--seed=7"]).contains(&planks)
    );
    let frame = print("print --scenario grid --layer walk --zoom 6 --size 160x50 --panel parameters", &[]);
    assert!(["111", "333", "555", "school in 5 min", "%"].iter().all(|text| frame.contains(text)), "{frame}");
}
