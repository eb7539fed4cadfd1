//! The one table of what stands in each kind of room.

use super::occupancy::RoomKind;
use crate::blocks::Block as B;

/// Pieces that stand together, drawn from above with their backs to the first row. A digit is that one of `pieces`,
/// `#` is ground that a piece reaches over, and `.` stays clear.
#[derive(Clone, Copy)]
pub(super) struct Group {
    pub(super) rows: &'static [&'static str],
    pub(super) pieces: &'static [B],
}

/// Where groups go.
#[derive(Clone, Copy)]
pub(super) enum Placing {
    /// One against a wall, and a partition if it can.
    Backed,
    /// One against a partition, as it would cover a window.
    Hung,
    /// One against a wall for so many columns of the room.
    Along(usize),
    /// One as near the middle as it can.
    Middle,
    /// One in the middle of the wall that the rows face.
    Ahead,
    /// All that fit, facing away from the street, with so many columns from each to the next: across, and ahead.
    Rows([i32; 2]),
}

const fn group(rows: &'static [&'static str], pieces: &'static [B]) -> Group {
    Group { rows, pieces }
}

const fn single(piece: &'static [B]) -> Group {
    group(&["0", "."], piece)
}

const KITCHEN: Group = group(&["012", "..."], &[B::FRIDGE, B::SINK, B::STOVE]);
const KITCHENETTE: Group = group(&["01", ".."], &[B::SINK, B::STOVE]);
const BED: Group = group(&[".0.", " # "], &[B::BED]);
const NARROW_BED: Group = group(&["0.", "#."], &[B::BED]);
const SOFA: Group = group(&["#0#", "..."], &[B::SOFA]);
const SHORT_SOFA: Group = group(&[".0.", " . "], &[B::SOFA]);
const TABLE: Group = group(&["#0#"], &[B::TABLE]);
const SMALL_TABLE: Group = group(&[".0."], &[B::TABLE]);
const DESK: Group = group(&[".0.", " # "], &[B::DESK]);
const BATH: Group = group(&[".0.", " . "], &[B::BATH]);
const COUNTER: Group = group(&[".. ", "00.", "..."], &[B::COUNTER]);
const SHELVES: Group = group(&[".....", ".000.", "....."], &[B::SHELVES]);
const CRATES: Group = group(&["....", ".00.", ".00.", "...."], &[B::CRATES]);
const PEWS: Group = group(&[".000.", " ... "], &[B::PEW]);
const LAMP: Group = group(&["0"], &[B::FLOOR_LAMP]);
const PLANT: Group = group(&["0"], &[B::POT_PLANT]);
const PICTURE: Group = group(&["0"], &[B::PICTURE]);
const BOOKCASE: Group = single(&[B::BOOKCASE]);
const WARDROBE: Group = single(&[B::WARDROBE]);

/// What a room wants, the most wanted first. Of each list of groups it takes the first that fits.
pub(super) fn wishes(kind: RoomKind) -> &'static [(Placing, &'static [Group])] {
    use Placing::{Ahead, Along, Backed, Hung, Middle, Rows};
    const COOKING: (Placing, &[Group]) = (Backed, &[KITCHEN, KITCHENETTE]);
    const SLEEPING: (Placing, &[Group]) = (Backed, &[BED, NARROW_BED]);
    const SITTING: (Placing, &[Group]) = (Backed, &[SOFA, SHORT_SOFA]);
    const EATING: (Placing, &[Group]) = (Middle, &[TABLE, SMALL_TABLE]);
    const ART: (Placing, &[Group]) = (Hung, &[PICTURE]);
    const BOOKS: (Placing, &[Group]) = (Hung, &[BOOKCASE]);
    const LIGHT: (Placing, &[Group]) = (Backed, &[LAMP]);
    const GREEN: (Placing, &[Group]) = (Along(40), &[PLANT]);
    const WASHING: (Placing, &[Group]) = (Backed, &[single(&[B::SINK])]);
    match kind {
        RoomKind::Hallway => &[ART, ART, GREEN],
        RoomKind::Studio => &[COOKING, SLEEPING, SITTING, EATING, BOOKS, LIGHT, GREEN],
        RoomKind::DayRoom => &[COOKING, SITTING, EATING, BOOKS, ART, LIGHT, GREEN],
        RoomKind::Lounge => &[SITTING, BOOKS, ART, LIGHT, GREEN, EATING],
        RoomKind::Kitchen => &[COOKING, EATING, ART, GREEN],
        RoomKind::Bedroom => &[SLEEPING, (Backed, &[WARDROBE]), LIGHT, ART, (Backed, &[DESK]), GREEN],
        RoomKind::Bathroom => const { &[(Backed, &[BATH]), (Backed, &[single(&[B::TOILET])]), WASHING] },
        RoomKind::Office => &[(Along(12), &[DESK]), BOOKS, ART, GREEN, (Rows([4, 4]), &[TABLE])],
        RoomKind::Surgery => &[(Backed, &[NARROW_BED]), (Backed, &[DESK]), WASHING, GREEN],
        RoomKind::Classroom => {
            const {
                &[
                    (Ahead, &[group(&[".0.", "..."], &[B::BLACKBOARD])]),
                    BOOKS,
                    (Rows([3, 2]), &[group(&["00.", ".. "], &[B::SCHOOL_DESK])]),
                    GREEN,
                ]
            }
        }
        RoomKind::Shop => &[(Ahead, &[COUNTER]), (Rows([5, 3]), &[SHELVES]), (Along(30), &[BOOKCASE]), GREEN],
        RoomKind::Store => const { &[(Rows([5, 5]), &[CRATES]), (Along(25), &[group(&["0"], &[B::CRATES])])] },
        RoomKind::WaitingRoom => &[(Ahead, &[COUNTER]), (Rows([8, 5]), &[PEWS]), GREEN],
        RoomKind::Nave => {
            const {
                &[
                    (Ahead, &[group(&[".....", ".#0#.", ".....", ".....", "....."], &[B::ALTAR])]),
                    (Rows([5, 2]), &[PEWS]),
                    (Along(50), &[LAMP]),
                ]
            }
        }
    }
}
