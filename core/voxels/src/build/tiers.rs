//! One column of a bridge or a tunnel.

use borough_space::sample_point;
use borough_town::ground::{Deck, Tier};
use borough_town::layout::{Building, Massed};

use super::Canvas;
use crate::blocks::Block;

/// Blocks of air under a deck from which it has a girder too.
const GIRDER_ROOM: i32 = 5;

pub(super) fn build(&Tier { column, top, surface, deck, .. }: &Tier, canvas: &mut Canvas) {
    let y = (top - 1) / 2;
    match deck {
        Deck::Bridge { has_parapet, has_pier } => {
            let Some(below) = canvas.column(column) else { return };
            let bed = i32::from(below.ground) / 2;
            if has_pier {
                canvas.fill(column, bed..y, Block::MASONRY);
            } else if y - bed.max(below.water.into()) >= GIRDER_ROOM {
                canvas.set(column, y - 1, Block::MASONRY);
            }
            canvas.pile(column, y, if has_parapet { top + 2 } else { top }, surface.into());
        }
        Deck::Tunnel { ceiling, has_lamp } => {
            canvas.fill(column, y..ceiling, Block::AIR);
            canvas.pile(column, y, top, surface.into());
            // A ceiling that is the ground's own surface stays as it is.
            if canvas.column(column).is_some_and(|above| ceiling < (i32::from(above.ground) - 1) / 2) {
                canvas.set(column, ceiling, if has_lamp { Block::LAMP } else { Block::CONCRETE });
            } else if has_lamp && ceiling - y > 4 {
                canvas.set(column, ceiling - 1, Block::LAMP);
            }
        }
    }
}

/// Opens the tunnels again that a building's walls have reached down into.
pub(super) fn clear_foundations(tiers: &[Tier], building: &Building, massed: &Massed, canvas: &mut Canvas) {
    for &Tier { column, top, deck, .. } in tiers {
        if let Deck::Tunnel { ceiling, .. } = deck
            && ceiling > massed.foot
            && building.contains(sample_point(column))
        {
            canvas.fill(column, (top + 1) / 2..ceiling.min(massed.level), Block::AIR);
        }
    }
}
