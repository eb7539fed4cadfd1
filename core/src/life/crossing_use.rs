//! When walkers are on which part of each crossing. That is known as soon as they leave home, so a driver can look ahead.

use std::ops::Range;

use rustc_hash::FxHashMap;

/// A crossing has this many strips side by side, each so many metres wide. The outer ones go on without end.
const STRIPS: usize = 8;
const WIDTH: f64 = 3.0;
/// A walker counts as on a strip within so many metres of it, which a vehicle on its edge would sweep.
const CLEARANCE: f64 = 1.6;
/// Seconds are kept as the bits of a word.
const WORD: i64 = 64;

/// The part of a crossing that a lane passes.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Strip {
    pub(super) crossing: u32,
    place: u8,
}

impl Strip {
    /// The one that lies so many metres to the right of a crossing's middle.
    pub(super) fn at(crossing: u32, aside: f64) -> Self {
        Self { crossing, place: (aside / WIDTH + STRIPS as f64 / 2.0).clamp(0.0, STRIPS as f64 - 1.0) as u8 }
    }
}

#[derive(Default)]
pub(super) struct CrossingUse {
    /// By crossing and word, for each strip.
    seconds: FxHashMap<(u32, i64), [u64; STRIPS]>,
}

impl CrossingUse {
    /// Notes a walker who goes from so many metres to the right of a crossing's middle to so many, in some seconds.
    pub(super) fn add(&mut self, crossing: u32, [from, to]: [f64; 2], during: Range<f64>) {
        let pace = (to - from) / (during.end - during.start);
        for second in during.start.floor() as i64..=during.end.floor() as i64 {
            let aside = |second: i64| from + pace * ((second as f64).clamp(during.start, during.end) - during.start);
            let [before, after] = [aside(second), aside(second + 1)];
            let first = Strip::at(crossing, before.min(after) - CLEARANCE).place;
            let last = Strip::at(crossing, before.max(after) + CLEARANCE).place;
            let strips = self.seconds.entry((crossing, second.div_euclid(WORD))).or_default();
            for bits in &mut strips[first.into()..=last.into()] {
                *bits |= 1 << second.rem_euclid(WORD);
            }
        }
    }

    /// Whether anybody is on a strip at any time in some seconds.
    pub(super) fn is_walked_on(&self, strip: Strip, during: Range<f64>) -> bool {
        (during.start.floor() as i64..=during.end.floor() as i64).any(|second| {
            let strips = self.seconds.get(&(strip.crossing, second.div_euclid(WORD)));
            strips.is_some_and(|strips| strips[usize::from(strip.place)] >> second.rem_euclid(WORD) & 1 == 1)
        })
    }

    pub(super) fn forget_before(&mut self, seconds: f64) {
        self.seconds.retain(|(_, word), _| ((word + 1) * WORD) as f64 > seconds);
    }
}
