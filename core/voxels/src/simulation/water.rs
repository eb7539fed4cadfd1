//! Water that runs into what the player opens. It does so at once, and otherwise stands still.

use borough_space::{BlockPos, Face};

use super::Terrain;
use crate::blocks::Block;

/// How many blocks water runs on from an opening, sideways and down.
const REACH: usize = 8;

/// Whether there is water beside or above.
pub(super) fn touches(at: BlockPos, terrain: &impl Terrain) -> bool {
    Face::ALL.into_iter().any(|face| face != Face::Down && terrain.block(at.beyond(face)) == Block::WATER)
}

/// The air that it fills beyond `opening`, the nearest first.
pub(super) fn runs_from(opening: BlockPos, terrain: &impl Terrain) -> Vec<BlockPos> {
    let mut wet = vec![opening];
    let mut front = 0..1;
    for _ in 0..REACH {
        for (index, face) in front.clone().flat_map(|index| Face::ALL.map(|face| (index, face))) {
            let next = wet[index].beyond(face);
            if face != Face::Up && terrain.block(next) == Block::AIR && !wet.contains(&next) {
                wet.push(next);
            }
        }
        front = front.end..wet.len();
    }
    wet.split_off(1)
}
