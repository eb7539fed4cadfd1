//! The display's refresh rate, from the times between frames. Browsers and Wayland do not tell it, and a window may move.

use std::time::Duration;

/// Frames that are judged together.
const BATCH: usize = 60;
/// No display is slower, so frames that are must be late.
const SLOWEST: f64 = 60.0;
const FASTEST: f64 = 500.0;

pub(super) struct Refresh {
    hertz: f64,
    gaps: Vec<Duration>,
}

impl Refresh {
    pub(super) fn new(hertz: f64) -> Self {
        Self { hertz, gaps: Vec::new() }
    }

    /// Gives the rate when it has changed. Most frames may be late, so the quickest quarter decides.
    pub(super) fn observe(&mut self, gap: Duration) -> Option<f64> {
        self.gaps.push(gap);
        if self.gaps.len() < BATCH {
            return None;
        }
        let quick = *std::mem::take(&mut self.gaps).select_nth_unstable(BATCH / 4).1;
        let hertz = (1.0 / quick.as_secs_f64()).clamp(SLOWEST.min(self.hertz), FASTEST);
        if (hertz / self.hertz - 1.0).abs() < 0.15 {
            return None;
        }
        self.hertz = hertz;
        Some(hertz)
    }
}

#[test]
fn a_fast_display_is_found_and_late_frames_are_not_taken_for_a_slow_one() {
    let found = |micros: [u64; 2]| {
        let mut refresh = Refresh::new(60.0);
        (0..300)
            .filter_map(|frame| refresh.observe(Duration::from_micros(micros[frame % 2])))
            .map(f64::round)
            .collect::<Vec<_>>()
    };
    assert_eq!([[6944, 13_888], [16_667, 33_333], [200_000; 2]].map(found), [vec![144.0], vec![], vec![]]);
}
