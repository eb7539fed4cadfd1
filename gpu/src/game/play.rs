//! Runs the world's ticks in step with real time, from the controls or from a trace, and records them.

use std::io::{self, Write};
use std::sync::Arc;
use std::time::Duration;

use borough_core::{
    Action, Actions, Input, Mode, Player, RecentPlay, Recorder, Scenario, TICKS_PER_SECOND, Tick, World,
};
use glam::{DVec3, IVec3};

use super::builder::Builder;
use super::controls::Controls;
use super::particles::Particles;
use crate::render::{Camera, Lens};

/// After a longer stall, in ticks, the game drops the lost time instead of racing to make it up.
const MOST_BEHIND: f64 = 20.0;
/// The share of a step's height that the eyes still lag by after each tick.
const STEP_EASING: f64 = 0.78;

pub(super) struct Play {
    pub(super) world: World,
    pub(super) controls: Controls,
    pub(super) builder: Builder,
    pub(super) particles: Particles,
    /// The rest of a trace, and the next input taken from it.
    script: Box<dyn Iterator<Item = Input>>,
    next: Option<Input>,
    /// How many have been played, and how many any trace has.
    pub(super) ticks: u64,
    pub(super) scripted: u64,
    /// With the name of its file.
    recorder: Option<(String, Recorder<Box<dyn Write>>)>,
    /// Why recording has just stopped.
    pub(super) trouble: Option<String>,
    /// Why the last block was not placed or broken.
    pub(super) refusal: Option<&'static str>,
    /// Where the player stood at a change of scenario, until they move on. A wall of the new city may lift them, but the
    /// view stays, and each further change starts from there again.
    anchor: Option<DVec3>,
    recent: RecentPlay,
    /// Ticks that are due. The fraction says how far the picture is between the last two.
    due: f64,
    /// Where the eyes were before the last tick and after it, less their height.
    feet: [DVec3; 2],
    was_grounded: bool,
}

impl Play {
    pub(super) fn new(world: World, mut script: Box<dyn Iterator<Item = Input>>) -> Self {
        let recent = RecentPlay::new(&world);
        let feet = [world.player().position; 2];
        Self {
            world,
            controls: Controls::default(),
            builder: Builder::default(),
            particles: Particles::default(),
            next: script.next(),
            script,
            ticks: 0,
            scripted: 0,
            recorder: None,
            trouble: None,
            refusal: None,
            anchor: None,
            recent,
            due: 0.0,
            feet,
            was_grounded: false,
        }
    }

    pub(super) fn record_to(&mut self, name: String, file: Box<dyn Write>) -> Result<(), String> {
        let recorder =
            Recorder::new(file, &self.world.setup()).map_err(|error| format!("cannot write {name}: {error}"))?;
        self.recorder = Some((name, recorder));
        Ok(())
    }

    pub(super) fn is_replaying(&self) -> bool {
        self.next.is_some()
    }

    /// Plays the ticks that `elapsed` makes due, as far as their chunks are loaded. For a player who `is_away`, or who
    /// `is_planning` and has not moved since the last change, only ticks that carry a choice are played, so that the
    /// viewpoint stays.
    pub(super) fn advance(&mut self, elapsed: Duration, is_away: bool, is_planning: bool) {
        self.due = (self.due + elapsed.as_secs_f64() * f64::from(TICKS_PER_SECOND)).min(MOST_BEHIND);
        self.particles.advance(elapsed.as_secs_f64());
        while self.due >= 1.0 {
            let own = if is_away { self.controls.pending.clone() } else { self.controls.input() };
            let mut input = self.next.clone().unwrap_or(own);
            let is_still = is_away || is_planning && input.actions == Actions::default();
            if !is_still || input.teleport.is_some() {
                self.anchor = None;
            }
            if !self.is_replaying() && is_still {
                if input.scenario.is_some() {
                    input.teleport = input.teleport.or(Some(*self.anchor.get_or_insert(self.world.player().position)));
                } else if input == Input::default() && (is_away || self.anchor.is_some()) {
                    self.due = 1.0;
                    return;
                }
            }
            let Some(tick) = self.world.step(&input) else {
                self.due = 1.0;
                return;
            };
            self.due -= 1.0;
            self.ticks += 1;
            self.refusal = tick
                .refusal
                .filter(|_| {
                    input.actions.has(Action::Place) || !input.fills.is_empty() || self.world.target().is_some()
                })
                .or(self.refusal);
            self.builder.follow(&tick);
            self.show_edit(&input, &tick);
            self.controls.played();
            self.next = self.script.next();
            self.record(&input);
            let before = self.feet[1];
            let mut after = tick.player.position;
            // A walker who stays on the ground all the way down is at a kerb.
            let lowest = if std::mem::replace(&mut self.was_grounded, tick.grounded) { -1.5 } else { 0.0 };
            if tick.grounded && (lowest..1.5).contains(&(after.y - before.y)) {
                after.y -= (after.y - before.y) * STEP_EASING;
            }
            self.feet = if input.teleport.is_some() { [tick.player.position; 2] } else { [before, after] };
        }
    }

    /// Plays the tick that brings in another scenario, however long its chunks take.
    pub(super) fn adopt(&mut self, scenario: Arc<Scenario>) {
        let input = Input { scenario: Some(scenario), ..Input::default() };
        self.world.step_and_wait(&input);
        self.record(&input);
    }

    pub(super) fn viewer(&self) -> Player {
        if self.is_replaying() { *self.world.player() } else { self.controls.aimed(self.world.player()) }
    }

    pub(super) fn camera(&self, lens: Lens) -> Camera {
        let feet = self.anchor.unwrap_or(self.feet[0] + (self.feet[1] - self.feet[0]) * self.due.min(1.0));
        Camera::new(feet + DVec3::Y * self.world.eye_height(), &self.viewer(), lens)
    }

    /// About how many metres around a flying player are clear of blocks.
    pub(super) fn room(&self) -> f64 {
        /// Enough for a near plane that tells a roof from the ground at the far view's end.
        const MOST: f64 = 60.0;
        let player = self.world.player();
        let rays = (0..27).map(|index| (IVec3::new(index % 3, index / 3 % 3, index / 9) - 1).as_dvec3());
        let hit = |ray: DVec3| {
            Some(self.world.pick(player.position + DVec3::Y * self.world.eye_height(), ray, MOST)?.distance)
        };
        if player.mode == Mode::Fly { rays.chain([player.gaze()]).filter_map(hit).fold(MOST, f64::min) } else { 0.0 }
    }

    /// The last 30 seconds as a trace.
    pub(super) fn recent(&self) -> io::Result<Vec<u8>> {
        let mut trace = Vec::new();
        self.recent.write(&mut trace).map(|()| trace)
    }

    pub(super) fn finish(&mut self) -> Result<(), String> {
        let Some((name, recorder)) = self.recorder.take() else { return Ok(()) };
        recorder.finish().map(drop).map_err(|error| format!("cannot write {name}: {error}"))
    }

    fn show_edit(&mut self, input: &Input, tick: &Tick) {
        if let Some(((at, _), was)) = tick.edit.zip(tick.undo.first()) {
            self.particles.start_a_swing();
            if input.actions.has(Action::Break) {
                self.particles.burst(at, was.block());
            }
        }
    }

    fn record(&mut self, input: &Input) {
        self.recent.push(input, &self.world);
        if let Some((name, recorder)) = &mut self.recorder
            && let Err(error) = recorder.push(input)
        {
            self.trouble = Some(format!("cannot write {name}: {error}; the game goes on without recording"));
            self.recorder = None;
        }
    }
}

#[cfg(test)]
mod tests {
    use borough_core::{Loading, Setup, Trace, VirtualClock};

    use super::*;

    fn inputs() -> impl Iterator<Item = Input> {
        (0..2400).map(|tick| {
            let presses = [(170, Action::Break), (230, Action::Place), (500, Action::ToggleFly), (40, Action::Jump)];
            let mut input = Input::of(
                presses
                    .iter()
                    .filter(|(every, _)| tick % every == every - 1)
                    .map(|press| press.1)
                    .chain([Action::Forward]),
            );
            input.yaw = (tick % 7 == 0).then_some(f64::from(tick) * 0.0731);
            input.pitch = (tick == 0).then_some(-50.0);
            input
        })
    }

    fn replayed(file: &[u8]) -> (u64, Setup) {
        let trace = Trace::read(file).unwrap();
        let ticks = trace.ticks();
        let mut world = World::new(trace.setup.clone(), Loading::blocks_only(0));
        for input in trace.into_inputs() {
            world.step_and_wait(&input);
        }
        (ticks, world.setup())
    }

    #[test]
    fn a_recording_and_its_last_half_minute_replay_to_the_same_bits_at_any_frame_rate() {
        let folder = tempfile::tempdir().unwrap();
        let recording = folder.path().join("game.jsonl");
        let mut endings = Vec::new();
        for (hertz, threads) in [(5, 2), (61, 0), (240, 1)] {
            let world = World::new(Setup::new(Scenario::default()), Loading::meshes(32.0, threads));
            let mut play = Play::new(world, Box::new(inputs()));
            play.record_to(String::new(), Box::new(std::fs::File::create(&recording).unwrap())).unwrap();
            while play.is_replaying() {
                play.advance(Duration::from_secs(1) / hertz, false, false);
                play.world.load(&VirtualClock::default(), Duration::from_millis(1), drop);
            }
            play.finish().unwrap();
            assert_eq!(replayed(&std::fs::read(&recording).unwrap()).1, play.world.setup());
            let (ticks, ending) = replayed(&play.recent().unwrap());
            assert!((1800..1860).contains(&ticks) && ending.fills.len() > 5);
            assert_eq!(ending, play.world.setup());
            // The last frame may play a few idle ticks past the script, which change no block.
            endings.push(ending.fills);
        }
        assert!(endings.iter().all(|fills| *fills == endings[0]));
    }

    #[test]
    fn a_change_that_buries_the_player_keeps_the_viewpoint_while_planning_and_then_digs_them_out() {
        let flat = Scenario::preset("flat").unwrap();
        let mut play =
            Play::new(World::new(Setup::new(flat.clone()), Loading::meshes(16.0, 0)), Box::new(std::iter::empty()));
        play.controls.pending.scenario = Some(flat.with_settings(&["terrain.relief_m=100"]).unwrap().into());
        let mut frames = |is_planning| {
            for _ in 0..30 {
                play.advance(Duration::from_millis(50), false, is_planning);
                play.world.load_all(drop);
            }
            play.camera(Lens::EYE).eye.y - play.world.eye_height()
        };
        assert!((frames(true) - 64.0).abs() < 0.01);
        assert!(frames(false) > 70.0);
    }
}
