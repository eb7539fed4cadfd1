//! The real binary: printed frames, and the live screen in tmux.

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
fn maps_and_slices_look_as_they_did() {
    for (name, arguments) in [
        ("map-village", "--scenario village --at 0,0"),
        ("map-cells", "--layer cells --zoom 8"),
        ("map-far", "--zoom 128"),
        ("slice-y-terraces", "--scenario grid --set terrain.relief_m=0 --view slice-y --y 65 --at -50,18"),
        ("slice-z-terraces", "--scenario grid --set terrain.relief_m=0 --view slice-z --y 72 --at -50,19"),
    ] {
        let frame: String = printed(&format!("{arguments} --size 84x27"))
            .lines()
            .map(|line| line.trim_end().to_owned() + "\n")
            .collect();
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

#[cfg(target_os = "linux")]
#[test]
fn keys_pan_zoom_and_slice_and_quitting_restores_the_terminal() {
    struct Tmux(tempfile::TempDir);
    impl Tmux {
        fn run(&self, arguments: &[&str]) -> String {
            let output = Command::new("tmux")
                .arg("-S")
                .arg(self.0.path().join("socket"))
                .args(["-f", "/dev/null"])
                .args(arguments)
                .output();
            String::from_utf8(output.expect("tmux is installed").stdout).unwrap()
        }

        fn press(&self, keys: &[&str], expected: &str) {
            self.run(&[&["send-keys"], keys].concat());
            let shows = |_| {
                (
                    std::thread::sleep(std::time::Duration::from_millis(20)),
                    self.run(&["capture-pane", "-p"]).contains(expected),
                )
                    .1
            };
            assert!((0..1500).any(shows), "no {expected:?} in\n{}", self.run(&["capture-pane", "-p"]));
        }
    }
    impl Drop for Tmux {
        fn drop(&mut self) {
            self.run(&["kill-server"]);
        }
    }
    let tmux = Tmux(tempfile::tempdir().unwrap());
    let command = format!(
        "'{}' --megachunk 2,-1; echo ended $? $(stty -a | grep -o '.icanon'); sleep 60",
        env!("CARGO_BIN_EXE_borough-tui")
    );
    tmux.run(&["new-session", "-d", "-x", "120", "-y", "40", &command]);
    tmux.press(&[], "320,-64 y");
    tmux.press(&["Right", "j"], "336,-48 y");
    tmux.press(&["-", "Tab"], "streets, 4 m a column");
    tmux.press(&["]"], "megachunk 3,-1");
    tmux.press(&["s", "Up"], "slice at z = -49");
    tmux.press(&["q"], "ended 0 icanon");
}
