//! Gives tended ground its [`Surfaces`]. Columns that can be walked between share their corners, so the ground has no
//! ledge; where they cannot, it keeps its wall.

use std::ops::Range;
use std::sync::Arc;

use borough_space::work::Budget;
use borough_space::{Bounds, CHUNK_SIDE, MEGACHUNK_SIDE, half_blocks, indices};
use borough_town::ground::{APRON, Cover, Draft, SIDE, Sheet, Tier};
use borough_town::layout::{Layout, Street};
use glam::{DVec2, IVec2};
use wide::f32x4;

use super::Columns;
use super::shared_corners::{PlainGround, STEEPEST, WARP};
use crate::blocks::{Block, Surface, Surfaces};

/// One surface of one column.
#[derive(Clone, Copy, Default)]
struct Pad {
    /// 0 where there is none.
    height: f32,
    /// The same in half blocks.
    top: u32,
    /// Air where it has no surface, and only shapes those beside it.
    material: Block,
    is_route: bool,
    dip: u8,
    /// Whether its column has a deck or a tunnel besides.
    has_tiers: bool,
}

impl Pad {
    fn new(height: f32, material: Block, is_route: bool, is_road: bool) -> Self {
        let dip = if is_road { units(Surface::KERB) } else { 0 };
        Self { height, top: half_blocks(height).into(), material, is_route, dip, has_tiers: false }
    }

    #[inline]
    fn ground(draft: &Draft) -> Self {
        let column = draft.column;
        let is_route = draft.column.cover.is_route();
        match column.cover {
            Cover::Building => Self::new(draft.former_height, Block::AIR, false, false),
            _ if !draft.is_tended || 2 * column.water > half_blocks(draft.height) => Self::default(),
            _ if draft.deck > 0.0 => Self::new(draft.height, column.subsoil.into(), draft.is_road, draft.is_road),
            _ if draft.keeps_its_blocks => Self::default(),
            _ => Self::new(draft.height, column.surface.into(), is_route, draft.is_road),
        }
    }

    /// Without branches, which the edges of ways would make a guess.
    #[inline]
    fn meets(self, other: Self) -> bool {
        let steepest = STEEPEST[usize::from(self.is_route | other.is_route)];
        let is_a_slope = ((self.height - other.height).abs() < steepest) & !(self.is_route & other.is_route);
        ((self.top.abs_diff(other.top) <= 1) | is_a_slope) & (self.height > 0.0) & (other.height > 0.0)
    }
}

fn units(metres: f64) -> u8 {
    (metres * f64::from(Surface::UNIT)) as u8
}

/// Every surface of a sheet.
struct Pads {
    /// One for each column: its ground, or the deck of a street that hides it.
    main: Vec<Pad>,
    /// The decks and tunnels of a real town, sorted by column.
    tiers: Vec<(usize, Pad)>,
    plain: PlainGround,
}

/// For each row of a sheet, the step to the next.
const ROW: usize = SIDE as usize;

/// For each of `chunks`, which are those of the sheet's megachunk, row by row.
pub(super) async fn surfaces(
    sheet: &Sheet,
    chunks: &[Arc<Columns>],
    tiers: &[Tier],
    layout: &Layout,
    budget: &Budget,
) -> Vec<Option<Arc<Surfaces>>> {
    if tiers.is_empty() && chunks.iter().all(|columns| !columns.is_worked) {
        return Vec::new();
    }
    let pads = Pads::of(sheet, chunks, tiers, layout, budget).await;
    let side = MEGACHUNK_SIDE / CHUNK_SIDE;
    let mut surfaces = Vec::new();
    for (chunk, columns) in indices(IVec2::ZERO, IVec2::splat(side - 1)).zip(chunks) {
        let first = chunk * CHUNK_SIDE + APRON;
        let may_have_any = columns.is_worked || !tiers.is_empty();
        let own = may_have_any.then(|| pads.of_chunk(first.y as usize * ROW + first.x as usize)).flatten();
        budget.spend(own.as_ref().map_or(300, |it| 2500 + it.bytes())).await;
        surfaces.push(own.map(Arc::new));
    }
    surfaces
}

/// The parts of a sheet's row in which any column may be worked: the apron, and the chunks that say so.
fn worked_runs(chunks: &[Arc<Columns>], z: usize) -> impl Iterator<Item = Range<usize>> {
    const RUN: usize = CHUNK_SIDE as usize;
    const ACROSS: usize = MEGACHUNK_SIDE as usize / RUN;
    let start = z * ROW;
    let apron = APRON as usize;
    let beside = z.checked_sub(apron).and_then(|z| chunks.chunks(ACROSS).nth(z / RUN));
    let worked = (0..ACROSS).filter(move |&x| beside.is_none_or(|row| row[x].is_worked));
    let inner = worked.map(move |x| start + apron + x * RUN..start + apron + (x + 1) * RUN);
    inner.chain([start..start + apron, start + ROW - apron..start + ROW])
}

impl Pads {
    async fn of(sheet: &Sheet, chunks: &[Arc<Columns>], tiers: &[Tier], layout: &Layout, budget: &Budget) -> Self {
        let window = sheet.window();
        let on_a_tier = |tier: &Tier| {
            Some((window.index(tier.column)?, Pad::new(tier.height, tier.surface.into(), true, tier.is_road)))
        };
        let mut pads = Self {
            main: (0..window.len()).map(|_| Pad::default()).collect(),
            tiers: tiers.iter().filter_map(on_a_tier).collect(),
            plain: PlainGround::none(),
        };
        pads.tiers.sort_by_key(|(index, _)| *index);
        for (index, _) in &pads.tiers {
            pads.main[*index].has_tiers = true;
        }
        for run in (0..ROW).flat_map(|z| worked_runs(chunks, z)) {
            budget.spend(3 * run.len()).await;
            let columns = sheet.drafts[run.clone()].iter().zip(&mut pads.main[run.clone()]).zip(run);
            for ((draft, pad), index) in columns.filter(|((draft, _), _)| draft.is_worked()) {
                let surface = if draft.deck > 0.0 && !pad.has_tiers {
                    Pad::new(draft.deck, draft.column.surface.into(), true, draft.is_road)
                } else {
                    Pad::ground(draft)
                };
                *pad = Pad { has_tiers: pad.has_tiers, ..surface };
                if !pad.has_tiers {
                    pads.plain.set(index, pad.height, pad.is_route);
                }
            }
        }
        for street in &layout.streets {
            for kerb in street.dropped_kerbs() {
                pads.drop_kerb(sheet, kerb);
            }
            budget.spend(20 + 1000 * street.crossings.len()).await;
        }
        pads
    }

    /// `first` is the index of its north-west column.
    fn of_chunk(&self, first: usize) -> Option<Surfaces> {
        let row = |z: usize| &self.main[first + z * ROW..][..CHUNK_SIDE as usize];
        if !(0..CHUNK_SIDE as usize).flat_map(row).any(|pad| pad.material != Block::AIR || pad.has_tiers) {
            return None;
        }
        let shared = self.plain.corners_of(first);
        Surfaces::gather(|column, all| {
            let (x, z) = (column % 16, column / 16);
            let index = first + z * ROW + x;
            let shared = [shared[z][x], shared[z][x + 1], shared[z + 1][x], shared[z + 1][x + 1]];
            let mut add = |pad: Pad| {
                if pad.material != Block::AIR {
                    all.push(self.surface(index, pad, shared));
                }
            };
            add(self.main[index]);
            for (_, pad) in self.tiers_in(index) {
                add(*pad);
            }
        })
    }

    fn drop_kerb(&mut self, sheet: &Sheet, kerb: DVec2) {
        for span in sheet.spans_in(Bounds::around(kerb, Street::DROPPED_KERB)) {
            for (index, _, point) in span.columns() {
                let pad = &mut self.main[index];
                pad.dip = pad.dip.max(units(Surface::KERB * Street::drop_of_a_kerb(point.distance(kerb))));
            }
        }
    }

    #[inline]
    fn tiers_in(&self, index: usize) -> &[(usize, Pad)] {
        if !self.main[index].has_tiers {
            return &[];
        }
        let from = &self.tiers[self.tiers.partition_point(|(column, _)| *column < index)..];
        &from[..from.iter().take_while(|(column, _)| *column == index).count()]
    }

    /// The surface of a column that is nearest to `height`.
    #[inline]
    fn nearest(&self, index: usize, height: f32) -> Pad {
        let main = self.main[index];
        let away = |pad: Pad| (pad.height - height).abs();
        if !main.has_tiers || away(main) < STEEPEST[0] {
            return main;
        }
        self.tiers_in(index).iter().fold(main, |best, &(_, pad)| if away(pad) < away(best) { pad } else { best })
    }

    /// `heights` are those of its corners, row by row from the north-west, with 0 for each that it does not share.
    #[inline(always)]
    fn surface(&self, index: usize, pad: Pad, mut heights: [f32; 4]) -> Surface {
        if f32x4::from(heights).simd_eq(f32x4::ZERO).any() {
            for (place, height) in heights.iter_mut().enumerate().filter(|(_, height)| **height == 0.0) {
                *height = self.own_corner(index, pad, place);
            }
        }
        let above_the_top = (f32x4::from(heights) - pad.top as f32 / 2.0) * Surface::UNIT as f32;
        let corners = above_the_top.fast_trunc_int().to_array().map(|units| units as i16);
        let block = if pad.top % 2 == 1 { pad.material.slab() } else { pad.material };
        Surface { top: pad.top as u16, block, dip: pad.dip, corners }
    }

    /// The height of one corner of a pad, from the pads that it is joined to there. Each of those finds the same.
    #[inline(never)]
    fn own_corner(&self, index: usize, pad: Pad, place: usize) -> f32 {
        let near = |step: isize| self.nearest(index.wrapping_add_signed(step), pad.height);
        let x = [-1, 1][place % 2];
        let z = [-1, 1][place / 2] * ROW as isize;
        let pads = [pad, near(x), near(x + z), near(z)];
        let [a, b, c, d] = joins(pads);
        level(pads, [true, a | d & c & b, a & b | d & c, d | a & b & c])
    }
}

/// Whether each of four pads, in order around a corner, meets the next.
#[inline(always)]
fn joins([a, b, c, d]: [Pad; 4]) -> [bool; 4] {
    [a.meets(b), b.meets(c), c.meets(d), d.meets(a)]
}

/// The mean height of the pads that are joined, kept near to that of any ways among them.
#[inline(always)]
fn level(pads: [Pad; 4], is_joined: [bool; 4]) -> f32 {
    // Whole numbers add up alike in any order.
    let mut all = (0, 0);
    let mut ways = (0, 0);
    for (pad, is_joined) in pads.into_iter().zip(is_joined) {
        let height = (pad.height * Surface::UNIT as f32) as i32;
        for ((sum, count), counts) in [(&mut all, is_joined), (&mut ways, is_joined & pad.is_route)] {
            *sum += height * i32::from(counts);
            *count += i32::from(counts);
        }
    }
    let mean = |(sum, count): (i32, i32)| (sum / count) as f32 / Surface::UNIT as f32;
    if ways.1 == 0 || ways.1 == all.1 { mean(all) } else { mean(all).clamp(mean(ways) - WARP, mean(ways) + WARP) }
}
