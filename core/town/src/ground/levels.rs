//! A real town's bridges and tunnels. Any number of them may lie in one column, above and below its ground.

use borough_space::work::Budget;
use borough_space::{BlockPos, ChunkPos, half_blocks};
use glam::IVec2;

use super::Cover;
use super::paving::{Claim, SPAN, lay, ways_on_the_land};
use super::sheet::{Draft, SIDE, Sheet};
use super::strips::{Station, Strip, phase, strip_and_surface, survey};
use crate::layout::{Layout, Level, Material, Street, Structure};

/// Metres from one surface to the next above it that leave room to walk between them.
const ROOM: f32 = 3.5;
/// Surfaces nearer in height than this, in metres, are parts of one deck.
const SAME_DECK: f32 = 1.0;
/// A deck that is lower than this above dry ground, in metres, lies on fill.
const LOWEST_SPAN: f32 = 2.0;
/// Metres between the lamps of a tunnel.
const LAMP_SPACING: f64 = 10.0;

/// A paved surface of one column that is not its ground.
#[derive(Clone, Copy, Debug)]
pub struct Tier {
    pub column: IVec2,
    /// Its surface, in half blocks.
    pub top: i32,
    /// The same in metres.
    pub height: f32,
    pub surface: Material,
    /// Whether it lies between kerbs.
    pub is_road: bool,
    pub deck: Deck,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Deck {
    Bridge {
        has_parapet: bool,
        has_pier: bool,
    },
    /// With the y of the block that is its ceiling.
    Tunnel {
        ceiling: i32,
        has_lamp: bool,
    },
}

impl Tier {
    pub fn chunk(&self) -> ChunkPos {
        BlockPos::new(self.column.x, 0, self.column.y).chunk()
    }
}

/// What one bridge or tunnel wants of one column.
#[derive(Clone, Copy)]
struct TierClaim {
    index: usize,
    height: f32,
    across: f32,
    strip: Strip,
    surface: Material,
    is_road: bool,
    /// `None` for a bridge.
    headroom: Option<i32>,
    /// Whether a bridge has a pier here, or a tunnel a lamp.
    is_marked: bool,
}

/// `ground` is what the ways on the ground have claimed.
pub async fn stack(sheet: &mut Sheet, layout: &Layout, ground: &[Claim], budget: &Budget) -> Vec<Tier> {
    let mut bids = Vec::new();
    for way in ways_on_the_land(layout).filter(|way| way.structure.is_off_the_ground()) {
        bid(sheet, way, &mut bids, budget).await;
    }
    // Nearest first, and parapets last, so that none stands on a way that runs beside its bridge.
    bids.sort_by_key(|bid| (bid.index, bid.strip == Strip::Parapet, bid.across.to_bits()));
    budget.spend(30 * bids.len()).await;
    let mut tiers = Vec::new();
    let mut decks = Vec::<TierClaim>::new();
    for bids in bids.chunk_by(|a, b| a.index == b.index) {
        decks.clear();
        for bid in bids {
            match decks.iter_mut().find(|deck| (deck.height - bid.height).abs() < ROOM) {
                Some(deck) if (deck.height - bid.height).abs() < SAME_DECK => {
                    deck.is_road |= bid.is_road;
                    if bid.strip > deck.strip {
                        deck.strip = bid.strip;
                        deck.surface = bid.surface;
                    }
                }
                Some(_) => {}
                None => decks.push(*bid),
            }
        }
        decks.sort_by(|a, b| a.height.total_cmp(&b.height));
        let index = bids[0].index;
        let column = sheet.origin + IVec2::new(index as i32 % SIDE, index as i32 / SIDE);
        let is_over_a_way = ground[index].strip != Strip::Verge || decks.len() > 1;
        for bid in &decks {
            let deck = settle(&mut sheet.drafts[index], &ground[index], bid, is_over_a_way);
            tiers.extend(deck.map(|deck| Tier {
                column,
                top: half_blocks(bid.height).into(),
                height: bid.height,
                surface: bid.surface,
                is_road: bid.is_road,
                deck,
            }));
        }
        budget.spend(60 * bids.len()).await;
    }
    tiers
}

async fn bid(sheet: &mut Sheet, way: &Street, bids: &mut Vec<TierClaim>, budget: &Budget) {
    let is_bridge = way.structure == Structure::Bridge;
    let length = way.length();
    let headroom = way.kind.filter(|_| !is_bridge).map(|kind| kind.usual().headroom);
    // A bridge is a column wider on each side, for its parapets.
    let wide = Street { pavement: way.pavement + f64::from(is_bridge), ..way.clone() };
    let visit = |index: usize, draft: &mut Draft, _, distance: f32, station: Station| {
        let Some(level) = Level::among(&way.profile.levels, station.along).filter(|_| distance < 0.0) else { return };
        let is_edge = station.across >= way.half_width();
        if is_edge && !(0.5..length - 0.5).contains(&(station.along - way.offset)) {
            return;
        }
        let (strip, surface) =
            if is_edge { (Strip::Parapet, Material::Masonry) } else { strip_and_surface(way, &station) };
        let is_marked = if is_bridge {
            station.is_straight && !is_edge && phase(station.along + SPAN / 2.0, 2.0 * SPAN) < 1.5
        } else {
            station.across < 0.7 && phase(station.along, LAMP_SPACING) < 1.0
        };
        if is_bridge {
            draft.clearance = draft.clearance.min(distance);
        }
        let height = level.height as f32;
        let across = station.across as f32;
        bids.push(TierClaim { index, height, across, strip, surface, is_road: strip.is_road(), headroom, is_marked });
    };
    survey(sheet, &wide, 0.0, None, budget, visit).await;
}

/// Brings a bid to terms with its column's ground. It becomes that ground where the two are too near to pass each other.
fn settle(draft: &mut Draft, ground: &Claim, bid: &TierClaim, is_over_a_way: bool) -> Option<Deck> {
    let cover = draft.column.cover;
    let rise = bid.height - draft.height;
    let is_apart = match cover {
        Cover::Water => rise > 0.0 || -rise >= ROOM,
        _ if ground.strip == Strip::Verge && rise > 0.0 => rise >= LOWEST_SPAN,
        _ => rise.abs() >= ROOM,
    };
    if cover == Cover::Building && !is_apart && bid.headroom.is_some() && rise < -SAME_DECK {
        // A tunnel's mouth, right under a ground floor.
        return Some(Deck::Tunnel { ceiling: i32::from(half_blocks(draft.height)) / 2, has_lamp: false });
    }
    if !is_apart {
        let has_the_right = bid.strip != Strip::Parapet && bid.across < ground.across;
        if has_the_right && !matches!(cover, Cover::Building | Cover::Water) {
            let keeps_surface = ground.strip > bid.strip && rise.abs() < SAME_DECK;
            let (strip, surface) =
                if keeps_surface { (ground.strip, ground.surface) } else { (bid.strip, bid.surface) };
            lay(draft, strip, surface, bid.height);
            draft.is_road |= bid.is_road;
        }
        return None;
    }
    if rise < 0.0 {
        let under_the_turf = i32::from(half_blocks(draft.height)) / 2 - 1;
        let ceiling = (bid.height.ceil() as i32 + bid.headroom.unwrap_or(3)).min(under_the_turf);
        return (bid.strip != Strip::Parapet).then_some(Deck::Tunnel { ceiling, has_lamp: bid.is_marked });
    }
    if cover != Cover::Building {
        // The ground's own surface becomes the subsoil, which is what shows under a deck.
        if draft.deck == 0.0 {
            draft.column.subsoil = draft.column.surface;
        }
        let is_over_a_road = draft.is_road;
        draft.cover_with(bid.strip.cover(), bid.surface);
        draft.deck = bid.height;
        draft.is_road = is_over_a_road;
    }
    let has_pier = bid.is_marked && bid.headroom.is_none() && !is_over_a_way && cover != Cover::Building;
    Some(Deck::Bridge { has_parapet: bid.strip == Strip::Parapet, has_pier })
}
