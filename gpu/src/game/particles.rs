//! The particles that fly from a broken block, and the swing of the hand. They are only for the eye.

use borough_core::{Block, BlockPos};
use glam::{DVec3, IVec3};

/// Seconds for which particles fly, and that a swing takes.
const FLIGHT: f64 = 0.55;
const SWING: f64 = 0.22;
const PARTICLES: u32 = 18;
/// In m/s, and m/s².
const BURST: f64 = 1.7;
const GRAVITY: f64 = 9.0;

#[derive(Default)]
pub(super) struct Particles {
    /// The middle of each block that was broken, what it was, and the seconds since.
    broken: Vec<(DVec3, Block, f64)>,
    /// Seconds that the swing has left.
    swing: f64,
}

pub(super) struct Particle {
    pub(super) position: DVec3,
    /// Its side, in metres.
    pub(super) size: f64,
    pub(super) colour: [u8; 3],
}

impl Particles {
    pub(super) fn burst(&mut self, at: BlockPos, block: Block) {
        self.broken.push((IVec3::from(at).as_dvec3() + 0.5, block, 0.0));
    }

    pub(super) fn start_a_swing(&mut self) {
        self.swing = SWING;
    }

    pub(super) fn advance(&mut self, seconds: f64) {
        for (.., age) in &mut self.broken {
            *age += seconds;
        }
        self.broken.retain(|(.., age)| *age < FLIGHT);
        self.swing = (self.swing - seconds).max(0.0);
    }

    /// From 0 at rest to 1 at the end of the hand's reach.
    pub(super) fn swing(&self) -> f64 {
        1.0 - (2.0 * self.swing / SWING - 1.0).abs()
    }

    pub(super) fn particles(&self) -> impl Iterator<Item = Particle> {
        /// Its multiples spread evenly through a cube.
        const SCATTER: DVec3 = DVec3::new(0.819_172_5, 0.671_043_6, 0.549_700_5);
        let particle = |&(middle, block, age): &(DVec3, Block, f64), index: u32| {
            let outward = (SCATTER * f64::from(index + 1)).fract() * 2.0 - 1.0;
            let shade = 0.85 + 0.25 * outward.y;
            Particle {
                position: middle + outward * (0.35 + BURST * age) + DVec3::Y * (BURST - GRAVITY * age / 2.0) * age,
                size: (0.13 + 0.05 * outward.x) * (1.0 - age / FLIGHT).sqrt(),
                colour: block.colour().map(|value| (f64::from(value) * shade) as u8),
            }
        };
        self.broken.iter().flat_map(move |puff| (0..PARTICLES).map(move |index| particle(puff, index)))
    }
}
