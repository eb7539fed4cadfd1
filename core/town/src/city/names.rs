//! Made-up names for towns, neighbourhoods and streets.

use borough_space::Rng;

const BEGINNINGS: &str = "Ash Alder Bar Beck Birch Black Brad Bram Brook Cal Chal Clay Cold Cran Dun East Elm Fair Fern Fox \
    Glen Green Hart Haw Hazel Heath High Hol Kings Lang Lin Long Marl Mel Mill Moor Nor Oak Pen Red Rose Rush Sand Shel \
    Stan Stone Thorn Wal West Whit Wil Win Wood";
const ENDINGS: &str = "bourne bridge bury by combe cote croft dale den field ford gate ham hurst leigh mead mere stead stow ton well wick worth";
const OLD_TRADES: &str = "Abbey Anchor Apple Baker Barley Barrel Bell Brewer Candle Carter Chandler Cherry Cloth Cooper Corn \
    Crown Cutler Draper Dyer Eagle Fisher Flax Fletcher Forge Friar Fuller Glover Goose Granary Hatter Hay Honey Hop Lamb \
    Lantern Malt Mason Mercer Mint Needle Oat Orchard Pepper Potter Pump Quill Rope Rye Saddler Salt Sheep Silver Skinner \
    Spice Swan Tailor Tanner Thimble Tithe Turner Vine Weaver Well Wheel Wool";

/// What sort of name a street has.
#[derive(Clone, Copy)]
pub(super) enum Kind {
    Road,
    Street,
    OldLane,
    Suburban,
    DeadEnd,
    Walk,
}

pub(super) fn place(mut rng: Rng) -> String {
    format!("{}{}", word(BEGINNINGS, &mut rng), word(ENDINGS, &mut rng))
}

pub(super) fn street(kind: Kind, mut rng: Rng) -> String {
    let kinds = match kind {
        Kind::Road => "Road Road Avenue",
        Kind::Street => "Street",
        Kind::OldLane => "Lane Lane Street Row Gate",
        Kind::Suburban => "Drive Way Crescent Grove",
        Kind::DeadEnd => "Close Court Place",
        Kind::Walk => "Walk Mews Passage",
    };
    let is_old = matches!(kind, Kind::OldLane | Kind::Walk) && rng.happens(0.6);
    let first = if is_old { word(OLD_TRADES, &mut rng).into() } else { place(rng.with(1)) };
    format!("{first} {}", word(kinds, &mut rng))
}

fn word(words: &'static str, rng: &mut Rng) -> &'static str {
    rng.pick(&words.split_whitespace().collect::<Vec<&str>>())
}

/// What a generated shop calls itself.
pub fn shop_name(mut rng: Rng) -> &'static str {
    rng.pick(&[
        "BAKERY",
        "BOOKS",
        "BUTCHER",
        "CAFÉ",
        "CHEESE",
        "CHEMIST",
        "CYCLES",
        "DELI",
        "FLOWERS",
        "GROCER",
        "BARBER",
        "HARDWARE",
        "LAUNDRY",
        "NEWS",
        "OPTICIAN",
        "PIZZA",
        "RECORDS",
        "SHOES",
        "TAILOR",
        "TEA ROOM",
        "TOYS",
        "WINES",
        "ANTIQUES",
        "FISH",
        "NOODLES",
        "POST OFFICE",
        "THE CROWN",
        "THE ANCHOR",
    ])
}
