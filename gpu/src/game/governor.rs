//! Chooses the quality by the time that frames take, for as long as the player has not set one.

use std::time::Duration;

use crate::render::Quality;

/// Frames are judged together for this long, and no fewer than so many.
const WINDOW: Duration = Duration::from_secs(3);
const FEWEST: usize = 5;
/// Quality falls when most frames take longer than the first, and rises when nearly all take less than the second. A display
/// of 60 Hz hides how much quicker than that they are.
const SLOW: Duration = Duration::from_millis(26);
const QUICK: Duration = Duration::from_millis(18);

pub(super) struct Governor {
    pub(super) quality: Quality,
    /// One that has been too slow is not tried again, so that the picture does not change to and fro.
    highest: Quality,
    times: Vec<Duration>,
}

impl Governor {
    /// It begins with a guess.
    pub(super) fn new(is_software: bool) -> Self {
        let quality = match (is_software, cfg!(target_family = "wasm")) {
            (true, _) => Quality::Low,
            (false, true) => Quality::Medium,
            (false, false) => Quality::High,
        };
        Self { quality, highest: if is_software { Quality::Low } else { Quality::High }, times: Vec::new() }
    }

    /// Takes the time from one frame to the next.
    pub(super) fn observe(&mut self, time: Duration) {
        self.times.push(time);
        if self.times.len() < FEWEST || self.times.iter().sum::<Duration>() < WINDOW {
            return;
        }
        let share_over =
            |limit: Duration| self.times.iter().filter(|&&time| time > limit).count() as f64 / self.times.len() as f64;
        if share_over(SLOW) > 0.6 {
            self.highest = Quality::ALL[(self.quality as usize).saturating_sub(1)];
            self.quality = self.highest;
        } else if share_over(QUICK) < 0.03 && self.quality < self.highest {
            self.quality = Quality::ALL[self.quality as usize + 1];
        }
        self.times.clear();
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The qualities that 3,000 frames go through, on a machine that takes so many milliseconds for each.
    fn course(start: Quality, milliseconds: [u64; 3]) -> Vec<Quality> {
        let mut governor = Governor { quality: start, ..Governor::new(false) };
        let frame = |number: u32| {
            let stutter = if number.is_multiple_of(200) { 300 } else { 0 };
            governor.observe(Duration::from_millis(milliseconds[governor.quality as usize] + stutter));
            governor.quality
        };
        let mut qualities: Vec<Quality> = (0..3000).map(frame).collect();
        qualities.dedup();
        qualities
    }

    #[test]
    fn quality_falls_until_frames_are_quick_and_tries_each_step_up_only_once() {
        use Quality::{High, Low, Medium};
        assert_eq!(course(High, [4, 8, 16]), [High]);
        assert_eq!(course(High, [16, 40, 90]), [High, Medium, Low]);
        assert_eq!(course(Medium, [16, 16, 16]), [Medium, High]);
        assert_eq!(course(Medium, [16, 16, 33]), [Medium, High, Medium]);
    }
}
