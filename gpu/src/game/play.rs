//! Runs the world's ticks in step with real time, from the controls or from a trace, and records them.

use std::fs::File;
use std::path::{Path, PathBuf};
use std::time::Duration;

use borough_core::cli::{Failure, warn, write_whole};
use borough_core::{Input, Player, RecentPlay, Recorder, TICKS_PER_SECOND, World};
use glam::DVec3;

use super::controls::Controls;
use crate::render::{Camera, Lens};

/// After a longer stall, in ticks, the game drops the lost time instead of racing to make it up.
const MOST_BEHIND: f64 = 20.0;
/// The share of a step's height that the eyes still lag by after each tick.
const STEP_EASING: f64 = 0.78;

pub(super) struct Play {
    pub(super) world: World,
    pub(super) controls: Controls,
    /// The rest of a trace, and the next input taken from it.
    script: Box<dyn Iterator<Item = Input>>,
    next: Option<Input>,
    recorder: Option<(PathBuf, Recorder<File>)>,
    recent: RecentPlay,
    /// Ticks that are due. The fraction says how far the picture is between the last two.
    due: f64,
    /// Where the eyes were before the last tick and after it, less their height.
    feet: [DVec3; 2],
}

impl Play {
    pub(super) fn new(world: World, mut script: Box<dyn Iterator<Item = Input>>) -> Self {
        let (recent, feet) = (RecentPlay::new(&world), [world.player().position; 2]);
        Self {
            world,
            controls: Controls::default(),
            next: script.next(),
            script,
            recorder: None,
            recent,
            due: 0.0,
            feet,
        }
    }

    pub(super) fn record_to(&mut self, path: &Path) -> Result<(), Failure> {
        let recorder = File::create(path).and_then(|file| Recorder::new(file, &self.world.setup()));
        self.recorder = Some((path.to_owned(), recorder.map_err(|error| cannot_record(path, &error))?));
        Ok(())
    }

    pub(super) fn is_replaying(&self) -> bool {
        self.next.is_some()
    }

    /// Plays the ticks that `elapsed` makes due, as far as their chunks are loaded.
    pub(super) fn advance(&mut self, elapsed: Duration) {
        self.due = (self.due + elapsed.as_secs_f64() * f64::from(TICKS_PER_SECOND)).min(MOST_BEHIND);
        while self.due >= 1.0 {
            let input = self.next.clone().unwrap_or_else(|| self.controls.input());
            let Some(tick) = self.world.step(&input) else {
                self.due = 1.0;
                return;
            };
            self.due -= 1.0;
            self.controls.played();
            self.next = self.script.next();
            self.record(&input);
            let (before, mut after) = (self.feet[1], tick.player.position);
            if tick.grounded && (0.0..1.5).contains(&(after.y - before.y)) {
                after.y -= (after.y - before.y) * STEP_EASING;
            }
            self.feet = if input.teleport.is_some() { [tick.player.position; 2] } else { [before, after] };
        }
    }

    pub(super) fn camera(&self) -> Camera {
        let viewer: Player =
            if self.is_replaying() { *self.world.player() } else { self.controls.aimed(self.world.player()) };
        let feet = self.feet[0] + (self.feet[1] - self.feet[0]) * self.due.min(1.0);
        Camera::new(feet + DVec3::Y * self.world.eye_height(), &viewer, Lens::EYE)
    }

    /// Saves the last 30 seconds under the first free name in `folder`.
    pub(super) fn save_recent(&self, folder: &Path) -> Result<PathBuf, Failure> {
        let mut names = (1..).map(|number| folder.join(format!("borough-{number}.jsonl")));
        let path = names.find(|path| !path.exists()).unwrap_or_default();
        write_whole(&path, |file| self.recent.write(file))?;
        Ok(path)
    }

    pub(super) fn finish(&mut self) -> Result<(), Failure> {
        let Some((path, recorder)) = self.recorder.take() else { return Ok(()) };
        recorder.finish().map(drop).map_err(|error| cannot_record(&path, &error))
    }

    fn record(&mut self, input: &Input) {
        self.recent.push(input, &self.world);
        if let Some((path, recorder)) = &mut self.recorder
            && let Err(error) = recorder.push(input)
        {
            warn(&format!("{}; the game goes on without recording", cannot_record(path, &error)));
            self.recorder = None;
        }
    }
}

fn cannot_record(path: &Path, error: &std::io::Error) -> Failure {
    Failure::Work(format!("cannot write {}: {error}", path.display()))
}

#[cfg(test)]
mod tests {
    use borough_core::{Action, Loading, Scenario, Setup, Trace, VirtualClock};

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
            (input.yaw, input.pitch) =
                ((tick % 7 == 0).then_some(f64::from(tick) * 0.0731), (tick == 0).then_some(-50.0));
            input
        })
    }

    fn replayed(path: &Path) -> (u64, Setup) {
        let trace = Trace::read(&std::fs::read(path).unwrap()[..]).unwrap();
        let (ticks, mut world) = (trace.ticks(), World::new(trace.setup.clone(), Loading::blocks_only(0)));
        trace.into_inputs().for_each(|input| drop(world.step_and_wait(&input)));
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
            play.record_to(&recording).unwrap();
            while play.is_replaying() {
                play.advance(Duration::from_secs(1) / hertz);
                play.world.load(&VirtualClock::default(), Duration::from_millis(1), drop);
            }
            play.finish().unwrap();
            assert_eq!(replayed(&recording).1, play.world.setup());
            let (ticks, ending) = replayed(&play.save_recent(folder.path()).unwrap());
            assert!((1800..1860).contains(&ticks) && ending.fills.len() > 5);
            assert_eq!(ending, play.world.setup());
            // The last frame may play a few idle ticks past the script, which change no block.
            endings.push(ending.fills);
        }
        assert!(endings.iter().all(|fills| *fills == endings[0]));
    }
}
