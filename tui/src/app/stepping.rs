//! Going forward and back: through a replay, the making of a neighbourhood, and the passes of jump flooding.

use borough_core::town::city::{Step, StepKind};
use borough_core::{MegachunkPlan, MegachunkPos, TICKS_PER_SECOND};

use super::App;
use crate::playback::Playback;
use crate::view::{Kind, Layer};

impl App {
    /// Moves a replay on by so many ticks of real time.
    pub fn play(&mut self, ticks: u32) {
        self.move_the_replay(|playback| playback.advance(ticks));
    }

    /// Pauses a replay at the tick that `choose` gives, if any.
    pub fn seek(&mut self, choose: impl FnOnce(&Playback) -> Option<u64>) {
        self.move_the_replay(|playback| {
            playback.is_paused = true;
            if let Some(tick) = choose(playback) {
                playback.seek(tick);
            }
        });
    }

    pub(super) fn go_to_tick(&mut self, text: &str) {
        let whole = |text: &str| text.trim().parse::<u32>().ok().map(u64::from);
        let time = || text.split_once(':').and_then(|(minutes, seconds)| Some(60 * whole(minutes)? + whole(seconds)?));
        match whole(text).or(time().map(|seconds| seconds * u64::from(TICKS_PER_SECOND))) {
            Some(tick) => self.seek(|_| Some(tick)),
            None => self.notice = Some("expected a tick, or minutes and seconds as 12:30".into()),
        }
    }

    /// The view follows the player. A map stays still until they near its edge, so that a walk redraws only a few characters.
    fn move_the_replay(&mut self, change: impl FnOnce(&mut Playback)) {
        let bounds = self.projection().bounds();
        let Some(playback) = &mut self.playback else { return };
        let before = playback.world.player().position;
        let scenario = playback.world.scenario().clone();
        change(playback);
        if *playback.world.scenario() != scenario {
            self.settings.scenario = playback.world.scenario().clone().into();
        }
        let feet = playback.world.player().position;
        let position = playback.position();
        if self.view.kind != Kind::Map {
            self.view.centre = position;
            self.view.y = Some(feet.y.floor() as i32 + 1);
        } else if feet != before && !bounds.grown(-0.2 * bounds.size().min_element()).contains(position) {
            self.view.centre = position;
        }
    }

    /// Past either end lie the finished cells.
    pub fn step_flood(&mut self, is_forward: bool) {
        let pass = match self.view.layer {
            Layer::Flood(pass) => pass.checked_add_signed(if is_forward { 1 } else { -1 }),
            _ => Some(if is_forward { 0 } else { MegachunkPlan::FLOOD_PASSES - 1 }),
        };
        self.view.layer = pass.filter(|&pass| pass < MegachunkPlan::FLOOD_PASSES).map_or(Layer::Cells, Layer::Flood);
    }

    pub fn step_making(&mut self, is_forward: bool) {
        self.move_the_making(
            is_forward,
            |steps, count| if is_forward { steps.len().min(count + 1) } else { count.saturating_sub(1) },
        );
    }

    /// To the end of the next phase, or of the one before. Streets and their rejected candidates are one phase.
    pub fn skip_making(&mut self, is_forward: bool) {
        let phase = |step: &Step| if step.kind == StepKind::Rejected { StepKind::Street } else { step.kind };
        self.move_the_making(is_forward, |steps, count| {
            let mut ends = (1..=steps.len()).filter(|&end| steps.get(end).map(phase) != Some(phase(&steps[end - 1])));
            if is_forward {
                ends.find(|&end| end > count).unwrap_or(count)
            } else {
                ends.rfind(|&end| end < count).unwrap_or(0)
            }
        });
    }

    /// From another layer, forward starts at its beginning and back at its end.
    fn move_the_making(&mut self, is_forward: bool, next: impl FnOnce(&[Step], usize) -> usize) {
        self.view.layer = match (self.view.layer, &self.painting.making) {
            (Layer::Making(count), Some(steps)) => Layer::Making(next(steps, count.min(steps.len()))),
            (Layer::Making(count), None) => Layer::Making(count),
            _ => {
                self.view.zoom = None;
                self.frame_the_neighbourhood();
                Layer::Making(if is_forward { 1 } else { usize::MAX })
            }
        };
    }

    pub(super) fn frame_the_neighbourhood(&mut self) {
        let plan = self.atlas().megachunk(MegachunkPos::containing(self.view.centre));
        let bounds = plan.owner(self.view.centre.floor().as_ivec2()).bounds();
        self.view.centre = bounds.centre();
        self.view.span = Some(bounds.size().max_element());
    }

    pub fn making_caption(&self) -> Option<String> {
        let (Layer::Making(count), Some(steps)) = (self.view.layer, &self.painting.making) else { return None };
        let count = count.min(steps.len());
        Some(match steps[..count].last() {
            Some(step) => format!("step {count} of {}: {}", steps.len(), step.note),
            None if steps.is_empty() => "nothing is generated in this cell".into(),
            None => format!("step 0 of {}", steps.len()),
        })
    }
}
