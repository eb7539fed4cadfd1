//! How a street that is not straight turns as it goes.

use borough_space::Rng;
use glam::DVec2;

use super::sketch::STRIDE;

/// Strides each way for which turns are drawn. No street in a cell is longer.
const STRIDES: usize = 80;

#[derive(Clone, Copy)]
pub(super) enum Bends {
    /// From side to side all the way, by about this angle in radians.
    Waves(f64),
    /// Straight for about `leg` metres, then a sudden turn, as old lanes go round old fields.
    Kinks { leg: f64, sharp_share: f64 },
    /// Straights and arcs of this radius in metres, as an engineer sets out a road.
    Arcs(f64),
}

/// A street's heading at each stride.
pub(super) struct Course {
    heading: DVec2,
    turns: Turns,
}

enum Turns {
    Waves {
        swing: f64,
        phase: f64,
        rate: f64,
    },
    /// The angles from the heading, in radians, of the strides ahead of the start and of those behind it.
    Listed([Vec<f64>; 2]),
}

impl Course {
    pub(super) fn new(heading: DVec2, bends: Bends, rng: &mut Rng) -> Self {
        let turns = match bends {
            Bends::Waves(swing) => {
                let phase = rng.between(0.0, std::f64::consts::TAU);
                Turns::Waves { swing: swing * rng.between(0.6, 1.3), phase, rate: rng.between(0.6, 1.1) }
            }
            Bends::Kinks { leg, sharp_share } => Turns::Listed([(); 2].map(|()| kinks(leg, sharp_share, rng))),
            Bends::Arcs(radius) => Turns::Listed([(); 2].map(|()| arcs(radius, rng))),
        };
        Self { heading, turns }
    }

    /// The unit vector of the `step`th stride. Negative steps lie behind the start.
    pub(super) fn at(&self, step: i32) -> DVec2 {
        let angle = match &self.turns {
            Turns::Waves { swing, phase, rate } => swing * libm::sin(phase + rate * f64::from(step)),
            Turns::Listed(angles) => angles[usize::from(step < 0)][(step.max(-1 - step) as usize).min(STRIDES - 1)],
        };
        DVec2::from_angle(angle).rotate(self.heading)
    }
}

fn kinks(leg: f64, sharp_share: f64, rng: &mut Rng) -> Vec<f64> {
    /// The least and the most that a slight kink turns and a sharp one, in radians.
    const SLIGHT: [f64; 2] = [0.15, 0.4];
    const SHARP: [f64; 2] = [1.0, 1.5];
    let mut angles = vec![0.0; (leg * rng.between(0.3, 0.9) / STRIDE).ceil() as usize];
    let mut angle = 0.0;
    while angles.len() < STRIDES {
        let [least, most] = if rng.happens(sharp_share) { SHARP } else { SLIGHT };
        angle += rng.between(least, most) * way_to_turn(angle, 0.2, rng);
        let strides = (leg * rng.between(0.6, 1.5) / STRIDE).round().max(2.0);
        angles.extend(std::iter::repeat_n(angle, strides as usize));
    }
    angles
}

fn arcs(radius: f64, rng: &mut Rng) -> Vec<f64> {
    /// The least and the most that one arc turns, in radians.
    const TURNS: [f64; 2] = [0.6, 1.5];
    let mut angles = vec![0.0; rng.whole(1..=2) as usize];
    let mut angle = 0.0;
    while angles.len() < STRIDES {
        let way = way_to_turn(angle, 0.3, rng);
        for _ in 0..(rng.between(TURNS[0], TURNS[1]) * radius / STRIDE).ceil() as u32 {
            angle += way * STRIDE / radius;
            angles.push(angle);
        }
        angles.extend(std::iter::repeat_n(angle, rng.whole(3..=7) as usize));
    }
    angles
}

/// 1 or -1: back toward the heading, once a street is more than `leeway` off it.
fn way_to_turn(angle: f64, leeway: f64, rng: &mut Rng) -> f64 {
    if angle.abs() > leeway { -angle.signum() } else { rng.pick(&[-1.0, 1.0]) }
}
