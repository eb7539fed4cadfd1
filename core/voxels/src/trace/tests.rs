use std::sync::Arc;

use glam::DVec3;

use super::*;
use crate::blocks::Block;
use crate::rig::{fill, scenario};
use crate::simulation::{Action, Inventory, Mode, Solver, Stack};

const HEADER: &str = r#"{"version":1,"scenario":"flat","start":{"position":[0.5,64,0.5],"yaw":90,"mode":"walk"}}"#;
const STEPS: &str = "{\"ticks\":120,\"hold\":[\"forward\"]}\n{\"ticks\":2,\"pitch\":-20,\"press\":[\"break\"]}\n";

fn read(text: &str) -> Trace {
    Trace::read(text.as_bytes()).unwrap()
}

#[test]
fn a_press_acts_on_the_first_tick_of_its_step_and_a_hold_on_all() {
    let inputs: Vec<Input> = read(&format!("{HEADER}\n{STEPS}")).into_inputs().collect();
    assert_eq!(inputs[..120], vec![Input::of([Action::Forward]); 120]);
    assert_eq!(inputs[120..], [Input { pitch: Some(-20.0), ..Input::of([Action::Break]) }, Input::default()]);
}

#[test]
fn everything_recorded_reads_back_to_the_same_bits() {
    let mut setup = Setup::new(scenario("suburb", &["streets.spacing_m=91.3"]).with_seed("é"));
    setup.spawn_near = None;
    setup.solver = Solver::Points;
    setup.inventory = Inventory::EMPTY;
    setup.player.position = DVec3::new(0.1 + 0.2, 70.0, -999e6);
    setup.player.velocity = DVec3::splat(1.0 / 3.0);
    setup.player.mode = Mode::Fly;
    setup.player.fly_speed = Some(7.7);
    setup.player.slot = 19;
    setup.inventory.slots[3] = Some(Stack { block: Block::SAND, count: 5 });
    setup.fills.push(fill([1, 2, 3], [-4, 5, 6], Block::GRASS.slab()));
    let busy = Input {
        yaw: Some(359.999_999_999_999_94),
        pitch: Some(-1e-9),
        slot: Some(4),
        teleport: Some(DVec3::ONE),
        fly_speed: Some(30.0),
        pick: Some(Block::SAND),
        swap: Some([0, 19]),
        discard: Some(2),
        creative: Some(false),
        give: setup.inventory.slots[3],
        scenario: Some(Arc::new(scenario("grid", &[]))),
        ..Input::of([Action::HELD, Action::PRESSED].concat())
    };
    let inputs = [vec![busy.clone(), busy.clone()], vec![busy.continued(); 150], vec![Input::default(); 2]].concat();
    let mut recorder = Recorder::new(Vec::new(), &setup).unwrap();
    for input in &inputs {
        recorder.push(input).unwrap();
    }
    let file = String::from_utf8(recorder.finish().unwrap()).unwrap();
    assert_eq!(file.lines().count(), 6);
    assert_eq!(read(&file).setup, setup);
    assert_eq!(read(&file).into_inputs().collect::<Vec<_>>(), inputs);
}

#[test]
fn a_recording_cut_off_anywhere_plays_up_to_its_last_whole_line() {
    let file = format!("{HEADER}\n{STEPS}");
    for length in HEADER.len()..file.len() {
        let kept = &file[..length];
        let trace = read(&file[..length]);
        assert_eq!(trace.ticks(), [0, 120, 122][kept.matches('}').count() - 2], "{kept}");
        assert_eq!(trace.warnings.is_empty(), kept.trim_end().ends_with('}'), "{kept}");
    }
}

#[test]
fn a_file_as_people_save_it_reads_like_a_clean_one() {
    let clean = format!("{HEADER}\n{STEPS}");
    let windows = format!(
        "\u{feff}\r\n{}",
        clean.replace('\n', " \r\n\r\n").replace("forward", "Forward").replace("ticks", "TICKS")
    );
    let utf16: Vec<u8> = windows.encode_utf16().flat_map(u16::to_le_bytes).collect();
    assert_eq!(read(&windows), read(&clean));
    assert_eq!(Trace::read(&utf16[..]).unwrap(), read(&clean));
}

#[test]
fn another_generator_version_is_a_warning() {
    assert!(read(r#"{"version":1,"generator":99}"#).warnings[0].contains("generator version 99"));
    assert!(read(r#"{"version":1,"generator":1}"#).warnings.is_empty());
}

#[test]
fn errors_name_the_line_the_cause_and_the_nearest_name() {
    let fills =
        |from: &str, to: &str, block: &str| format!(r#"{{"fill":[{{"from":{from},"to":{to},"block":"{block}"}}]}}"#);
    for (file, message) in [
        ("", "the file is empty"),
        ("{\"ticks\":1}", "line 1: this is a step"),
        ("{\"novelty\":1,\"version\":4}", "line 1: `version` is 4"),
        ("{}\n\n{\"tiks\":1}", "line 3: unknown key `tiks`; did you mean `ticks`?"),
        ("{}\n{\"hold\":[\"foward\"]}", "did you mean `forward`?"),
        ("{}\n{\"ticks\":1,\"ticks\":2}", "`ticks` is given twice"),
        ("{}\n{\"yaw\":NaN}\n", "line 2: not valid JSON at column 8"),
        ("{}\n{\"yaw\":1e999}\n", "line 2: not valid JSON"),
        ("{}\n{\"yaw\":\"inf\"}", "`yaw` must be a number"),
        ("{}\n{\"ticks\":1\n{}", "line 2: not valid JSON"),
        ("{}\n{\"ticks\":1e12}", "from 1 to 5184000 (24 hours)"),
        ("{}\n{\"ticks\":5184000}\n{\"ticks\":1}", "line 3: a trace may last at most 24 hours"),
        ("{}\n{\"slot\":20}", "from 0 to 19"),
        ("{}\n{\"teleport\":[1000000001,64,0]}", "`teleport` must be a number from -1000000000 to 1000000000"),
        ("{\"start\":{\"position\":[0,-1,0]}}", "`position` must be a number from 0"),
        ("{\"scenario\":\"flta\"}", "did you mean `flat`?"),
        ("{}\n{\"scenario\":{\"streets\":{\"spacing\":9}}}", "line 2: unknown key `streets.spacing`"),
        (&fills("[0,0,0]", "[0,0,0]", "stone_slap"), "did you mean `stone_slab`?"),
        (&fills("[0,0,0]", "[256,255,255]", "stone"), "at most 16777216 blocks"),
        (&fills("[-1e9,0,-1e9]", "[1e9,255,1e9]", "stone"), "at most 16777216 blocks"),
    ] {
        let refusal = Trace::read(file.as_bytes()).unwrap_err().to_string();
        assert!(refusal.contains(message), "{file:?} gave {refusal:?}");
    }
}
