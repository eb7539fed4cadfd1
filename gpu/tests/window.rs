//! Plays the real window under Xvfb, with xdotool as the player.
#![cfg(target_os = "linux")]

use std::io::{BufRead, BufReader};
use std::process::{Child, Command, Stdio};
use std::time::Duration;

use borough_core::{Block, Loading, Mode, Trace, World};

/// A process that ends with the test.
struct Running(Child);

impl Drop for Running {
    fn drop(&mut self) {
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}

struct Desktop {
    _server: Running,
    display: String,
    folder: tempfile::TempDir,
}

impl Desktop {
    fn start() -> Self {
        let folder = tempfile::tempdir().unwrap();
        let mut command = Command::new("Xvfb");
        command
            .args(["-displayfd", "1", "-nolisten", "tcp", "-noreset", "-screen", "0", "1280x720x24", "-fbdir"])
            .arg(folder.path());
        let mut server = Running(command.stdout(Stdio::piped()).spawn().expect("Xvfb is installed"));
        let number = BufReader::new(server.0.stdout.take().unwrap()).lines().next().unwrap().unwrap();
        Self { _server: server, display: format!(":{number}"), folder }
    }

    fn play(&self, arguments: &str) -> Running {
        let mut command = Command::new(env!("CARGO_BIN_EXE_borough"));
        command
            .args(arguments.split(' '))
            .env("DISPLAY", &self.display)
            .env_remove("WAYLAND_DISPLAY")
            .current_dir(&self.folder);
        let game = Running(command.spawn().unwrap());
        self.wait_for_title("holding");
        self.xdotool("search --name Borough windowfocus");
        game
    }

    fn xdotool(&self, arguments: &str) -> String {
        let output = Command::new("xdotool").args(arguments.split(' ')).env("DISPLAY", &self.display).output();
        String::from_utf8(output.expect("xdotool is installed").stdout).unwrap()
    }

    fn title(&self) -> String {
        self.xdotool("search --name Borough getwindowname")
    }

    fn wait_until(&self, what: &str, mut test: impl FnMut() -> bool) {
        let happened = (0..1200).any(|_| (std::thread::sleep(Duration::from_millis(50)), test()).1);
        assert!(happened, "gave up waiting for {what}; the title is {}", self.title());
    }

    fn wait_for_title(&self, text: &str) {
        self.wait_until(text, || self.title().contains(text));
    }

    /// Whether the screen is greener than it is red just above the crosshair. The file ends with the pixels, as BGRX.
    fn shows_grass(&self) -> bool {
        let screen = std::fs::read(self.folder.path().join("Xvfb_screen0")).unwrap();
        let pixel = &screen[screen.len() - 4 * 1280 * 720..][4 * (346 * 1280 + 640)..];
        pixel[1] > pixel[2] && pixel[1] > pixel[0]
    }

    fn replayed(&self, name: &str) -> World {
        let trace = Trace::read(&std::fs::read(self.folder.path().join(name)).unwrap()[..]).unwrap();
        let mut world = World::new(trace.setup.clone(), Loading::default());
        trace.into_inputs().for_each(|input| drop(world.step_and_wait(&input)));
        world
    }
}

#[test]
fn keys_move_the_player_and_clicks_break_and_place_blocks() {
    let desktop = Desktop::start();
    let mut game = desktop.play("--scenario flat --radius 48 --record game.jsonl");
    desktop.wait_for_title("walk 0,64,0");
    desktop.xdotool("keydown w");
    desktop.wait_until("a walk north", || desktop.title().contains("walk 0,64,-"));
    desktop.xdotool("keyup w");
    desktop.xdotool("key f");
    desktop.wait_for_title("fly");
    desktop.xdotool("key f key 3");
    desktop.wait_for_title("walk");
    desktop.wait_for_title("holding brick");
    desktop.wait_until("the view to tilt down to the grass", || {
        desktop.xdotool("mousemove_relative 0 5");
        desktop.title().contains("grass at [0, 63,")
    });
    desktop.xdotool("mousemove_relative 0 30");
    desktop.wait_until("grass on the screen", || desktop.shows_grass());

    desktop.xdotool("click 3");
    desktop.wait_for_title("brick at [0, 64,");
    desktop.wait_until("the brick to be drawn", || !desktop.shows_grass());
    desktop.xdotool("click 1");
    desktop.wait_for_title("grass at [0, 63,");
    desktop.wait_until("the brick to go from the screen", || desktop.shows_grass());

    desktop.xdotool("search --name Borough windowsize 1 1 windowsize 640 400");
    desktop.xdotool("key F8 key Escape");
    desktop.wait_for_title("click to look around");
    let last_title = desktop.title();
    desktop.xdotool("key F10");
    desktop.wait_until("the game to end", || game.0.try_wait().unwrap().is_some());
    assert!(game.0.wait().unwrap().success());

    for trace in ["game.jsonl", "borough-1.jsonl"] {
        let world = desktop.replayed(trace);
        let [x, y, z] = world.player().position.floor().as_ivec3().to_array();
        assert!(
            last_title.contains(&format!("walk {x},{y},{z} ")) && world.player().mode == Mode::Walk,
            "{last_title}"
        );
        assert_eq!(
            (world.setup().fills.len(), world.target().map(|target| target.block)),
            (2, Block::named("grass").ok())
        );
    }
}

#[test]
fn a_replay_in_the_window_ends_where_it_does_without_one() {
    let desktop = Desktop::start();
    let trace = "{\"scenario\":\"flat\",\"start\":{\"position\":[0.5,64,0.5],\"yaw\":90}}\n{\"ticks\":90,\"hold\":[\"forward\"]}\n{\"ticks\":30}\n";
    std::fs::write(desktop.folder.path().join("t.jsonl"), trace).unwrap();
    let _game = desktop.play("--replay t.jsonl --radius 32 --threads 0");
    let x = desktop.replayed("t.jsonl").player().position.x as i32;
    assert_eq!(x, 6);
    desktop.wait_for_title(&format!("walk {x},64,0"));
}
