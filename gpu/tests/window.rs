//! Plays the real window under Xvfb, with xdotool as the player.
#![cfg(target_os = "linux")]

use std::fs::File;
use std::io::{BufRead, BufReader};
use std::os::unix::fs::FileExt;
use std::path::PathBuf;
use std::process::{Child, Command, Stdio};
use std::time::Duration;

use borough_core::{Block, Folder, Loading, Setup, Trace, World};
use serde_json::Value;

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

    fn command(&self, arguments: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_borough"));
        command
            .args(arguments.split(' '))
            .env("DISPLAY", &self.display)
            .env("BOROUGH_CONTROLS", self.path("controls.json"))
            .env_remove("WAYLAND_DISPLAY")
            .current_dir(&self.folder);
        command.env("XDG_CONFIG_HOME", self.path("config")).env("XDG_DATA_HOME", self.path("data"));
        command
    }

    fn play(&self, arguments: &str) -> Running {
        let game = Running(self.command(arguments).stderr(File::create(self.path("log")).unwrap()).spawn().unwrap());
        self.wait_for_title("holding");
        self.xdotool("search --name Borough windowfocus");
        game
    }

    fn quit(&self, game: Running) {
        self.xdotool("key F10");
        assert_eq!(self.ending(game), Some(0), "{}", self.log());
    }

    fn ending(&self, mut game: Running) -> Option<i32> {
        self.wait_until("the game to end", || game.0.try_wait().unwrap().is_some());
        game.0.wait().unwrap().code()
    }

    fn log(&self) -> String {
        std::fs::read_to_string(self.path("log")).unwrap()
    }

    fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    /// The one world that has been saved in the data folder.
    fn saved(&self) -> Option<Setup> {
        let folder = std::fs::read_dir(self.path("data/borough/worlds")).ok()?.next()?.unwrap().path();
        Folder::read(&folder).unwrap().map(|save| save.setup().unwrap())
    }

    /// The left, top, right and bottom of the control with this name, if one shows.
    fn control(&self, name: &str) -> Option<[f64; 4]> {
        let controls: Value = serde_json::from_slice(&std::fs::read(self.path("controls.json")).ok()?).ok()?;
        serde_json::from_value(controls[name].clone()).ok()
    }

    fn click(&self, name: &str) {
        self.click_along(name, 0.5);
    }

    /// `share` is how far from the control's left edge to its right. A panel takes some frames to find its size, so this
    /// waits until the control has stayed under the pointer.
    fn click_along(&self, name: &str, share: f64) {
        let mut last = None;
        let mut looks = 0;
        self.wait_until(name, || {
            let place = self.control(name);
            looks = if place.is_some() && place == last { looks + 1 } else { 0 };
            last = place;
            if let Some([left, top, right, bottom]) = place {
                self.xdotool(&format!("mousemove {:.0} {:.0}", left + share * (right - left), top.midpoint(bottom)));
            }
            looks == 10
        });
        self.xdotool("click 1");
    }

    /// As blue, green and red. The screen's file ends with its pixels.
    fn pixel(&self, x: usize, y: usize) -> [u8; 3] {
        let screen = File::open(self.path("Xvfb_screen0")).unwrap();
        let mut pixel = [0; 3];
        screen.read_exact_at(&mut pixel, screen.metadata().unwrap().len() - 4 * (1280 * (720 - y) - x) as u64).unwrap();
        pixel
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
        assert!(happened, "gave up waiting for {what}; the title is {}\n{}", self.title(), self.log());
    }

    fn wait_for_title(&self, text: &str) {
        self.wait_until(text, || self.title().contains(text));
    }

    fn is_green(&self, x: usize, y: usize) -> bool {
        let [blue, green, red] = self.pixel(x, y);
        green > red && green > blue
    }

    /// Just above the crosshair.
    fn shows_grass(&self) -> bool {
        self.is_green(640, 346)
    }

    fn replayed(&self, name: &str) -> World {
        let trace = Trace::read(&std::fs::read(self.folder.path().join(name)).unwrap()[..]).unwrap();
        let mut world = World::new(trace.setup.clone(), Loading::default());
        for input in trace.into_inputs() {
            world.step_and_wait(&input);
        }
        world
    }
}

#[test]
fn a_player_builds_sorts_the_inventory_sets_options_changes_the_world_quits_and_resumes() {
    let desktop = Desktop::start();
    let game = desktop.play("--scenario flat --radius 48 --record game.jsonl");
    desktop.wait_for_title("walk 0,64,0");
    desktop.xdotool("keydown w");
    desktop.wait_until("a walk north", || desktop.title().contains("walk 0,64,-"));
    desktop.xdotool("keyup w key f");
    desktop.wait_for_title("fly");
    desktop.xdotool("key f key 3");
    desktop.wait_for_title("walk");
    desktop.wait_for_title("holding 64 brick");
    desktop.wait_until("the view to tilt down to the grass", || {
        desktop.xdotool("mousemove_relative 0 5");
        desktop.title().contains("grass at [0, 63,")
    });
    desktop.xdotool("mousemove_relative 0 30");
    desktop.wait_until("grass on the screen", || desktop.shows_grass());

    // The first click only closes the welcome card. Then place, break, pick and place again.
    desktop.xdotool("click 1");
    desktop.xdotool("click 3");
    desktop.wait_for_title("holding 63 brick | brick at [0, 64,");
    desktop.wait_until("the brick to be drawn", || !desktop.shows_grass());
    desktop.xdotool("click 1");
    desktop.wait_for_title("holding 64 brick | grass at [0, 63,");
    desktop.wait_until("the brick to go from the screen", || desktop.shows_grass());
    desktop.xdotool("click 2");
    desktop.wait_for_title("holding 64 grass");
    desktop.xdotool("key e");
    desktop.click("water");
    desktop.wait_for_title("holding 64 water");
    desktop.xdotool("key e key 3");
    desktop.wait_for_title("walk");
    desktop.xdotool("click 3");
    desktop.wait_for_title("holding 63 brick");

    let options = || std::fs::read_to_string(desktop.path("config/borough/options.toml")).unwrap_or_default();
    desktop.xdotool("key Escape");
    desktop.wait_for_title("menu");
    desktop.click("Minimap");
    desktop.wait_until("the minimap to be switched off", || options().contains("minimap = false"));
    desktop.xdotool("key p");
    desktop.wait_for_title("planner");
    desktop.click_along("streets.diagonals", 0.98);
    let is_changed = |setup: Setup| setup.scenario.to_brief_json().contains("\"diagonals\":4");
    desktop.wait_until("the change to be saved", || desktop.saved().is_some_and(is_changed));
    desktop.xdotool("key p key F2 key F8");
    desktop.wait_until("a screenshot", || desktop.path("borough-1.png").exists());
    assert_eq!(image::image_dimensions(desktop.path("borough-1.png")).unwrap(), (1280, 720));

    let second = desktop.command("--scenario flat").output().unwrap();
    assert!(second.status.code() == Some(1) && String::from_utf8_lossy(&second.stderr).contains("another game"));
    desktop.xdotool("search --name Borough windowsize 1 1 windowsize 640 400");
    desktop.quit(game);
    let saved = desktop.saved().unwrap();
    for trace in ["game.jsonl", "borough-1.jsonl"] {
        let world = desktop.replayed(trace);
        assert_eq!(
            (world.player(), world.inventory(), world.scenario()),
            (&saved.player, &saved.inventory, &*saved.scenario)
        );
        assert_eq!(world.target().map(|target| target.block), Block::named("brick").ok());
    }

    let _game = desktop.play("--scenario flat --radius 48");
    desktop.wait_for_title("holding 63 brick | brick at [0, 64,");
    assert!(desktop.saved().is_some_and(is_changed) && options().contains("help_at_start = false"));
}

#[test]
fn a_click_from_the_birds_eye_lands_the_player_there_and_a_kill_keeps_it() {
    let desktop = Desktop::start();
    let game = desktop.play("--scenario flat --radius 32 --world w --seed 5");
    desktop.xdotool("keydown w key Tab");
    desktop.wait_for_title("bird's-eye");
    desktop.xdotool("keyup w mousemove 1000 360 click 1");
    // 360 pixels are 0.414 of the bird's 220 m.
    desktop.wait_for_title("walk 9");
    let is_there = || {
        Folder::read(&desktop.path("w"))
            .unwrap()
            .is_some_and(|save| (90.0..94.0).contains(&save.setup().unwrap().player.position.x))
    };
    desktop.wait_until("a save", is_there);
    drop(game);

    let before = std::fs::read(desktop.path("w/world.sqlite")).unwrap();
    let refused = desktop.command("--world w --seed 6").output().unwrap();
    assert!(refused.status.code() == Some(2) && String::from_utf8_lossy(&refused.stderr).contains("has seed 5, not 6"));
    assert!(std::fs::read(desktop.path("w/world.sqlite")).unwrap() == before);
    let _game = desktop.play("--world w --radius 32");
    desktop.wait_for_title("walk 9");
}

#[test]
fn losing_the_focus_lets_go_of_the_keys_and_the_pointer() {
    let desktop = Desktop::start();
    let _game = desktop.play("--scenario flat --radius 32");
    desktop.xdotool("keydown w");
    desktop.wait_for_title("walk 0,64,-");
    desktop.xdotool(&format!("windowfocus {}", desktop.xdotool("search --maxdepth 0 --name .*").trim()));
    desktop.wait_for_title("click to look around");
    desktop.wait_until("the player to stand", || {
        desktop.saved().is_some_and(|it| it.player.position.z < 0.0 && it.player.velocity.z == 0.0)
    });
}

#[test]
fn a_window_that_was_hidden_draws_and_takes_the_pointer_again() {
    let desktop = Desktop::start();
    let game = desktop.play("--scenario flat --radius 32");
    desktop.wait_until("grass on the screen", || desktop.is_green(200, 600));
    desktop.xdotool("search --name Borough windowunmap");
    desktop.wait_until("the window to go", || !desktop.is_green(200, 600));
    desktop.xdotool("search --name Borough windowmap --sync windowfocus");
    desktop.wait_until("grass on the screen again", || desktop.is_green(200, 600));
    desktop.wait_for_title("click to look around");
    desktop.xdotool("mousemove 1100 600 click 1");
    desktop.wait_until("the pointer to be taken", || !desktop.title().contains("click to look around"));
    desktop.quit(game);
}

#[test]
fn a_window_that_is_destroyed_from_outside_saves_and_says_so() {
    let desktop = Desktop::start();
    let game = desktop.play("--scenario flat --radius 32");
    desktop.xdotool("key 3");
    desktop.wait_for_title("holding 64 brick");
    desktop.xdotool("search --name Borough windowclose");
    let code = desktop.ending(game);
    let log = desktop.log();
    assert!(code == Some(1) && log.contains("The world has been saved.") && !log.contains("panicked"), "{log}");
    assert_eq!(desktop.saved().unwrap().player.slot, 2);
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

#[test]
fn a_planner_draws_a_street_and_a_district_undoes_one_quits_and_finds_the_other() {
    let desktop = Desktop::start();
    let game = desktop.play("--scenario flat --radius 96");
    let click = |[x, y]: [usize; 2]| desktop.xdotool(&format!("mousemove {x} {y} click 1"));
    let counts = || desktop.saved().map(|it| (it.scenario.marks().len(), it.scenario.districts().count()));
    desktop.xdotool("key Tab");
    desktop.wait_for_title("bird's-eye");
    desktop.wait_until("grass on the screen", || desktop.is_green(640, 360));

    desktop.xdotool("key 4");
    for at in [[500, 360], [900, 360], [900, 360]] {
        click(at);
    }
    desktop.wait_until("the street to be saved", || counts() == Some((1, 0)));
    desktop.xdotool("key 3");
    for at in [[560, 420], [860, 420], [900, 560], [520, 560]] {
        click(at);
    }
    desktop.xdotool("key Return");
    desktop.wait_until("the district to be saved", || counts() == Some((1, 1)));
    desktop.xdotool("key ctrl+z");
    desktop.wait_until("the district to go", || counts() == Some((1, 0)));
    desktop.quit(game);

    let _game = desktop.play("--scenario flat --radius 96");
    desktop.wait_for_title("bird's-eye");
    desktop.wait_until("grass beside the street", || desktop.is_green(1100, 560));
    desktop.wait_until("the street to show", || !desktop.is_green(640, 360));
    let street = desktop.saved().unwrap().scenario.marks()[0].points.clone();
    assert!(counts() == Some((1, 0)) && (95.0..108.0).contains(&street[0].distance(street[1])), "{street:?}");
    desktop.xdotool("key ctrl+y");
    desktop.wait_until("the district to come back", || counts() == Some((1, 1)));
}

#[test]
fn a_builder_fills_a_box_undoes_it_and_travels_to_a_new_world_and_back() {
    let desktop = Desktop::start();
    std::fs::create_dir_all(desktop.path("config/borough")).unwrap();
    let options = "help_at_start = false\ninvert_y = true\n[keys]\nfill = \"MouseMiddle\"";
    std::fs::write(desktop.path("config/borough/options.toml"), options).unwrap();
    let game = desktop.play("--scenario flat --radius 32 --record game.jsonl");
    desktop.wait_until("the view to tilt down to the grass", || {
        desktop.xdotool("mousemove_relative -- 0 -8");
        desktop.title().contains("grass at [0, 63,")
    });
    // Once these keys have had their effect, the view has come to rest too.
    desktop.xdotool("key 2");
    desktop.wait_until("another block in hand", || !desktop.title().contains("holding 64 stone "));
    desktop.xdotool("key 1");
    desktop.wait_for_title("holding 64 stone ");
    desktop.xdotool("key b key b click 2");
    desktop.wait_for_title("holding 63 stone");
    desktop.xdotool("key z");
    desktop.wait_for_title("holding 64 stone");
    desktop.xdotool("key y");
    desktop.wait_for_title("holding 63 stone");

    let open_the_list = || {
        desktop.xdotool("key Escape");
        desktop.wait_for_title("menu");
        desktop.click("Worlds");
    };
    let worlds = || std::fs::read_dir(desktop.path("data/borough/worlds")).unwrap().map(|it| it.unwrap().path());
    let first_world = worlds().next().unwrap();
    desktop.xdotool("key b");
    open_the_list();
    desktop.click("Generate this town");
    desktop.wait_for_title("holding 64 stone");
    assert_eq!(desktop.replayed("game.jsonl").inventory().slots[0].unwrap().count, 63);
    desktop.wait_until("two worlds", || worlds().filter(|it| it.join("world.sqlite").exists()).count() == 2);
    desktop.wait_until("a picture", || worlds().any(|it| it.join("picture.png").exists()));
    open_the_list();
    desktop.click(first_world.file_name().unwrap().to_str().unwrap());
    desktop.wait_for_title("holding 63 stone");
    desktop.quit(game);
}
