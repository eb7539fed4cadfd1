//! The real binary in a pseudo-terminal.
#![cfg(target_os = "linux")]

mod pty;

use std::time::Duration;

use pty::Pty;
use rustix::process::Signal;

fn open_with(arguments: &str, environment: &[(&str, &str)], is_controlling: bool) -> Pty {
    let mut terminal =
        Pty::start(env!("CARGO_BIN_EXE_borough-tui").as_ref(), arguments, [130, 40], environment, is_controlling);
    terminal.wait_for("| megachunk");
    terminal
}

fn open(arguments: &str) -> Pty {
    open_with(arguments, &[], true)
}

#[test]
fn keys_and_the_mouse_move_through_every_kind_of_view() {
    let mut terminal = open("--megachunk 2,-1");
    for (keys, expected) in [
        ("", "Megachunk 2,-1"),
        ("\x1b[Cj", "at 336,-48"),
        ("-\t", "streets, 4 m a column"),
        ("]}", "Megachunk 3,0"),
        ("\x1b[<64;9;9M", "2 m a column"),
        ("\x1b[<0;30;20M\x1b[<32;20;22M\x1b[<0;20;22m", "at 468,56"),
        ("ff", "flood pass 1 of 5"),
        ("oo", "octave-2"),
        (":30,-20\r", "market"),
        ("s\x1b[A", "slice at z = -21"),
        ("?", "flood pass on, back"),
        ("pl.c", "--seed 2 --set terrain.relief_m=41 --at 30,-21"),
    ] {
        terminal.send(keys);
        terminal.wait_for(expected);
    }
    for size in [[1, 1], [7, 3], [200, 9], [130, 40]] {
        terminal.resize(size);
        terminal.read(Duration::from_millis(100));
    }
    terminal.send("q");
    assert!(terminal.exit().success() && terminal.is_restored());
    assert!(terminal.text().contains("borough --scenario default --seed 2"));
}

#[test]
fn the_terminal_is_restored_after_ctrl_c_and_sigterm_and_across_ctrl_z() {
    let mut terminal = open("--seed 1");
    assert!(!terminal.is_restored());
    terminal.send("\x1a");
    let status = format!("/proc/{}/status", terminal.child.id());
    terminal.wait_until("a stop", |terminal| {
        terminal.is_restored() && std::fs::read_to_string(&status).unwrap().contains("stopped")
    });
    terminal.signal(Signal::CONT);
    terminal.wait_for("| megachunk");
    terminal.send("\x03");
    assert!(terminal.exit().success() && terminal.is_restored());

    let mut terminal = open("--seed 1");
    terminal.signal(Signal::TERM);
    assert!(terminal.exit().code() == Some(143) && terminal.is_restored());
}

#[test]
fn it_exits_when_the_connection_drops_with_or_without_sighup() {
    for is_controlling in [true, false] {
        let mut terminal = open_with("--seed 1", &[], is_controlling);
        terminal.hang_up();
        assert!(matches!(terminal.exit().code(), Some(1 | 129)));
    }
}

#[test]
fn idle_it_writes_nothing_and_never_wakes() {
    let mut terminal = open("--seed 1");
    terminal.wait_for("quads");
    terminal.settle();
    let wakeups = terminal.wakeups();
    assert!(!terminal.read(Duration::from_secs(1)));
    assert_eq!(terminal.wakeups(), wakeups);
}

#[test]
fn keys_held_while_the_link_is_stalled_are_merged() {
    let mut terminal = open("--zoom 1");
    terminal.settle();
    let frame = terminal.bytes.len();
    for _ in 0..100 {
        terminal.send("l");
        std::thread::sleep(Duration::from_millis(5));
    }
    terminal.wait_for("at 800,0");
    terminal.settle();
    assert!(terminal.bytes.len() < 10 * frame, "{} bytes after a first screen of {frame}", terminal.bytes.len());
}

#[test]
fn colour_codes_stay_within_what_the_terminal_has() {
    for (environment, [rgb, indexed, basic]) in [
        (&[("COLORTERM", "truecolor")][..], [true, false, false]),
        (&[], [false, true, false]),
        (&[("TERM", "linux")], [false, false, true]),
        (&[("COLORTERM", "truecolor"), ("NO_COLOR", "1"), ("LC_ALL", "C")], [false, false, false]),
    ] {
        let mut terminal = open_with("--seed é", environment, true);
        terminal.settle();
        let written = String::from_utf8_lossy(&terminal.bytes);
        let has_basic = (30..38).chain(90..98).any(|code| written.contains(&format!("\x1b[{code};49m")));
        assert_eq!(
            [written.contains("8;2;"), written.contains("8;5;"), has_basic],
            [rgb, indexed, basic],
            "{environment:?}"
        );
        assert_eq!(written.is_ascii(), environment.len() == 3);
    }
}

#[test]
fn a_saved_file_is_followed_and_a_bad_edit_keeps_the_last_good_world() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("s.toml");
    let draft = folder.path().join("draft");
    std::fs::write(&path, "seed = 5").unwrap();
    let mut terminal = open(&format!("--scenario {}", path.display()));
    std::fs::write(&draft, "seed = 6\n[[district]]\nname = \"A\\u001b]0;x\\u0007B\"\ncentre = [0, 0]\nradius_m = 50")
        .unwrap();
    std::fs::rename(&draft, &path).unwrap();
    terminal.wait_for("A?]0;x?B");
    std::fs::write(&path, "sede = 7").unwrap();
    terminal.wait_for("line 1: unknown key `sede`");
    assert!(terminal.text().contains("seed 6") && !terminal.bytes.contains(&7));
    std::fs::write(&path, "seed = 8").unwrap();
    terminal.wait_until("the error to go", |terminal| {
        terminal.text().contains("seed 8") && !terminal.text().contains("sede")
    });
}

#[test]
fn a_replay_pauses_steps_and_runs_to_its_end() {
    let mut terminal = open("--replay ../snapshots/traces/far-out.jsonl");
    terminal.wait_until("a first tick", |terminal| !terminal.text().contains("tick 0 "));
    terminal.send(" ");
    terminal.wait_for(", paused");
    terminal.settle();
    let tick: u32 = terminal.text().split("tick ").nth(1).unwrap().split(' ').next().unwrap().parse().unwrap();
    terminal.send("t");
    terminal.wait_for(&format!("tick {} of 200, paused", (tick + 1).min(200)));
    terminal.send(" ");
    terminal.wait_for("tick 200 of 200");
}
