//! Gives tended ground its [`Skins`]. Columns that can be walked between share their corners, so the ground has no
//! ledge; where they cannot, it keeps its wall.

use std::sync::Arc;

use glam::{DVec2, IVec2};

use super::sheet::{APRON, Draft, SIDE, Sheet};
use super::{Cover, Tier};
use crate::layout::{Layout, Street};
use crate::pace::Pace;
use crate::space::{Bounds, CHUNK_SIDE, MEGACHUNK_SIDE, half_blocks};
use crate::voxels::{Block, Skin, Skins};

/// In metres: the greatest rise from a column to the next that becomes a slope, off the ways and beside them.
const STEEPEST: [f32; 2] = [1.4, 0.9];
/// The most metres by which a bank may lift or lower the edge of a way.
const WARP: f32 = 0.12;

/// One surface of one column.
#[derive(Clone, Copy, Default)]
struct Pad {
    /// 0 where there is none.
    height: f32,
    /// The same in half blocks.
    top: u16,
    /// Air where it has no skin, and only shapes those beside it.
    material: Block,
    is_route: bool,
    dip: u8,
}

impl Pad {
    fn new(height: f32, material: Block, is_route: bool, is_road: bool) -> Self {
        Self { height, top: half_blocks(height), material, is_route, dip: if is_road { units(Skin::KERB) } else { 0 } }
    }

    #[inline]
    fn ground(draft: &Draft) -> Self {
        let (column, is_route) = (draft.column, draft.column.cover.is_route());
        match column.cover {
            Cover::Building => Self::new(draft.former_height, Block::AIR, false, false),
            _ if !draft.is_tended || 2 * column.water > half_blocks(draft.height) => Self::default(),
            _ if draft.deck > 0.0 => Self::new(draft.height, column.subsoil, draft.is_road, draft.is_road),
            _ if draft.keeps_its_blocks => Self::default(),
            _ => Self::new(draft.height, column.surface, is_route, draft.is_road),
        }
    }

    #[inline]
    fn meets(self, other: Self) -> bool {
        let steepest = STEEPEST[usize::from(self.is_route || other.is_route)];
        let is_near = self.top.abs_diff(other.top) <= 1
            || (self.height - other.height).abs() < steepest && !(self.is_route && other.is_route);
        is_near && self.height > 0.0 && other.height > 0.0
    }
}

fn units(metres: f64) -> u8 {
    (metres * f64::from(Skin::UNIT)) as u8
}

/// Every surface of a sheet.
struct Pads {
    /// One for each column: its ground, or the deck of a street that hides it.
    main: Vec<Pad>,
    /// The decks and tunnels of a real town, sorted by column.
    tiers: Vec<(usize, Pad)>,
}

/// For each chunk of the sheet's megachunk, row by row.
pub(super) async fn skins(sheet: &Sheet, tiers: &[Tier], layout: &Layout, pace: &Pace) -> Vec<Option<Arc<Skins>>> {
    let pads = Pads::of(sheet, tiers, layout, pace).await;
    let (side, mut skins) = (MEGACHUNK_SIDE / CHUNK_SIDE, Vec::new());
    for chunk in 0..side * side {
        let (first, mut count) = (IVec2::new(chunk % side, chunk / side) * CHUNK_SIDE + APRON, 0);
        skins.push(
            Skins::gather(|column, all| {
                let index = (first.y as usize + column / 16) * SIDE as usize + first.x as usize + column % 16;
                all.extend(
                    pads.in_column(index).filter(|pad| pad.material != Block::AIR).map(|pad| pads.skin(index, pad)),
                );
                count = all.len();
            })
            .map(Arc::new),
        );
        pace.spend(1000 + 30 * count).await;
    }
    skins
}

impl Pads {
    async fn of(sheet: &Sheet, tiers: &[Tier], layout: &Layout, pace: &Pace) -> Self {
        let window = sheet.window();
        let on_a_tier =
            |tier: &Tier| Some((window.index(tier.column)?, Pad::new(tier.height, tier.surface, true, tier.is_road)));
        let mut pads =
            Self { main: Vec::with_capacity(window.len()), tiers: tiers.iter().filter_map(on_a_tier).collect() };
        pads.tiers.sort_by_key(|(index, _)| *index);
        for drafts in sheet.drafts.chunks(2048) {
            for draft in drafts {
                let has_its_own_deck = draft.deck > 0.0 && pads.tiers_in(pads.main.len()).is_empty();
                pads.main.push(match has_its_own_deck {
                    true => Pad::new(draft.deck, draft.column.surface, true, draft.is_road),
                    false => Pad::ground(draft),
                });
            }
            pace.spend(5 * drafts.len()).await;
        }
        for street in &layout.streets {
            street.dropped_kerbs().for_each(|kerb| pads.drop_kerb(sheet, kerb));
            pace.spend(20 + 1000 * street.crossings.len()).await;
        }
        pads
    }

    fn drop_kerb(&mut self, sheet: &Sheet, kerb: DVec2) {
        for span in sheet.spans_in(Bounds::around(kerb, Street::DROPPED_KERB)) {
            for (index, _, point) in span.columns() {
                let pad = &mut self.main[index];
                pad.dip = pad.dip.max(units(Skin::KERB * Street::drop_of_a_kerb(point.distance(kerb))));
            }
        }
    }

    #[inline]
    fn tiers_in(&self, index: usize) -> &[(usize, Pad)] {
        let from = &self.tiers[self.tiers.partition_point(|(column, _)| *column < index)..];
        &from[..from.iter().take_while(|(column, _)| *column == index).count()]
    }

    #[inline]
    fn in_column(&self, index: usize) -> impl Iterator<Item = Pad> {
        std::iter::once(self.main[index]).chain(self.tiers_in(index).iter().map(|(_, pad)| *pad))
    }

    /// The surface of a column that is nearest to `height`.
    #[inline]
    fn nearest(&self, index: usize, height: f32) -> Pad {
        let away = |pad: Pad| (pad.height - height).abs();
        if self.tiers.is_empty() || away(self.main[index]) < STEEPEST[0] {
            return self.main[index];
        }
        self.in_column(index).fold(self.main[index], |best, pad| if away(pad) < away(best) { pad } else { best })
    }

    #[inline]
    fn skin(&self, index: usize, pad: Pad) -> Skin {
        let near = |step: isize| self.nearest(index.wrapping_add_signed(step), pad.height);
        let ([west, east], [north, south]) =
            ([-1, 1].map(|x| (x, near(x))), [-1, 1].map(|z| z * SIDE as isize).map(|z| (z, near(z))));
        let corners = [(west, north), (east, north), (west, south), (east, south)].map(|((x, beside), (z, beyond))| {
            let height = corner([pad, beside, near(x + z), beyond]);
            ((height - f32::from(pad.top) / 2.0) * Skin::UNIT as f32) as i16
        });
        let block = if pad.top % 2 == 1 { pad.material.slab() } else { pad.material };
        Skin { top: pad.top, block, dip: pad.dip, corners }
    }
}

/// The height of the first pad's corner, given all four in order around it. Each that it meets finds the same.
#[inline]
fn corner(pads: [Pad; 4]) -> f32 {
    let [a, b, c, d] = [0, 1, 2, 3].map(|index| pads[index].meets(pads[(index + 1) % 4]));
    let is_joined = [true, a || d && c && b, a && b || d && c, d || a && b && c];
    // Whole numbers add up alike in any order.
    let mean = |counts: &dyn Fn(usize) -> bool| {
        let heights =
            (0..4).filter(|&index| counts(index)).map(|index| (pads[index].height * Skin::UNIT as f32) as i32);
        let (sum, count) = heights.fold((0, 0), |(sum, count), height| (sum + height, count + 1));
        (count > 0).then(|| (sum / count) as f32 / Skin::UNIT as f32)
    };
    let of_all = mean(&|index| is_joined[index]).unwrap_or(pads[0].height);
    let of_the_way = mean(&|index| is_joined[index] && pads[index].is_route).unwrap_or(of_all);
    of_all.clamp(of_the_way - WARP, of_the_way + WARP)
}
