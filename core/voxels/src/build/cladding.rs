//! Notes which blocks a shell stands for while a chunk is painted.

use std::ops::Range;

use borough_space::{CHUNK_SIDE, ChunkPos};
use borough_town::ground::barriers::{Barrier, BarrierKind};
use borough_town::ground::{Cover, Deck};
use borough_town::layout::{Building, STOREY};
use borough_town::shell::Heights;
use glam::IVec2;

use crate::blocks::{Cladding, LAYER, Span};
use crate::plan::MegachunkPlan;

/// What one building has painted in one column, as ys.
#[derive(Clone, Copy)]
struct Painted {
    bottom: i16,
    top: i16,
    rooms: [i16; 2],
}

impl Painted {
    const NOTHING: Self = Self { bottom: i16::MAX, top: i16::MIN, rooms: [0; 2] };
}

/// Its lists go by z and x.
pub(super) struct Survey {
    spans: [Span; LAYER],
    /// Of the building that is being painted.
    painted: [Painted; LAYER],
    posts: Vec<Barrier>,
}

impl Survey {
    pub(super) fn new() -> Self {
        Self { spans: [Span::default(); LAYER], painted: [Painted::NOTHING; LAYER], posts: Vec::new() }
    }

    #[inline]
    pub(super) fn note(&mut self, index: usize, ys: &Range<i32>) {
        if !ys.is_empty() {
            let painted = &mut self.painted[index];
            painted.bottom = painted.bottom.min(ys.start as i16);
            painted.top = painted.top.max(ys.end as i16);
        }
    }

    pub(super) fn note_rooms(&mut self, index: usize, rooms: Range<i32>) {
        self.note(index, &rooms);
        self.painted[index].rooms = [rooms.start as i16, rooms.end as i16];
    }

    pub(super) fn add_post(&mut self, post: Barrier) {
        self.posts.push(post);
    }

    pub(super) fn end_building(&mut self, building: &Building, plan: &MegachunkPlan, at: ChunkPos) {
        let heights = Heights::as_built(building);
        let level = heights.level as i32;
        let eaves = (heights.level + building.height() * heights.scale).round() as i32;
        let storey = building.as_massed().map_or(STOREY, |massed| massed.storey) as u8;
        for (painted, index) in self.painted.iter_mut().zip(0..).filter(|(it, _)| it.bottom < it.top) {
            let Painted { bottom, top, rooms } = std::mem::replace(painted, Painted::NOTHING);
            let ys = i32::from(bottom)..i32::from(top);
            let rooms = i32::from(rooms[0])..i32::from(rooms[1]);
            let column = at.origin() + IVec2::new(index % CHUNK_SIDE, index / CHUNK_SIDE);
            let ground = plan.column(column);
            let is_grounded = ground.cover == Cover::Building && ys.start <= level;
            // A wall's blocks go down to the ground outside. Whatever lies deeper is never seen, and stays solid.
            let low = if is_grounded {
                let outside = if rooms.is_empty() { plan.ground_beside(column) } else { None };
                outside.map_or(level, |it| level.min((i32::from(it.ground) - 1) / 2))
            } else if ground.cover == Cover::Building {
                ys.start
            } else {
                ys.start.max((i32::from(ground.ground) + 1) / 2)
            };
            let eaves = if rooms.is_empty() { eaves.min(ys.end - 1) } else { rooms.end };
            let [low, high, first, last, eaves, level] =
                [low, ys.end, rooms.start, rooms.end, eaves, level].map(|y| y.max(0) as u16);
            let span = &mut self.spans[index as usize];
            *span = span.under(Span { ys: [low, high], rooms: [first, last], eaves, level, storey, is_grounded });
        }
    }

    /// `None` if the chunk has no shell.
    pub(super) fn finish(mut self, plan: &MegachunkPlan, at: ChunkPos) -> Option<Cladding> {
        let window = borough_space::Window::over(at.bounds().grown(-0.5));
        let mut barriers: Vec<Barrier> = plan.barriers_in(at).cloned().collect();
        for barrier in &barriers {
            let is_grounded = matches!(barrier.kind, BarrierKind::RetainingWall { .. });
            for (index, ys) in barrier.blocks.iter().filter_map(|(column, ys)| Some((window.index(*column)?, ys))) {
                if self.spans[index].ys().is_empty() {
                    self.spans[index] = Span::whole(ys.clone(), is_grounded);
                }
            }
        }
        barriers.append(&mut self.posts);
        let houses: Vec<_> = plan.houses_in(at).cloned().collect();
        let feet = || houses.iter().map(|it| Heights::as_built(it.building()).foot as i32);
        let tunnels: Vec<(IVec2, Range<i32>)> = plan
            .tiers_in(at)
            .iter()
            .filter_map(|tier| {
                let (Deck::Tunnel { ceiling, .. }, span) = (tier.deck, self.spans[window.index(tier.column)?]) else {
                    return None;
                };
                // The tunnel's floor stays too.
                let ys = tier.top / 2 - 1..ceiling.min(span.level.into());
                (span.is_grounded && !ys.is_empty() && feet().any(|foot| foot < ceiling)).then_some((tier.column, ys))
            })
            .collect();
        (!houses.is_empty() || !barriers.is_empty())
            .then(|| Cladding::new(at, self.spans, houses, barriers, tunnels.into_iter()))
    }
}
