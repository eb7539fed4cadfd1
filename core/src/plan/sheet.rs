//! The working sheet of one megachunk, with an apron around it. Every column is a function of its own position, so
//! sheets agree wherever they overlap.

use std::ops::Range;

use glam::{DVec2, IVec2};

use super::{Column, Cover};
use crate::city::{Generator, Raster};
use crate::land::{Biome, LATTICE, Land, Lattice, bilinear};
use crate::pace::Pace;
use crate::space::{Bounds, Capsule, MEGACHUNK_SIDE, MegachunkPos, Segment, WORLD_HEIGHT, half_blocks};
use crate::voxels::Block;

/// Columns planned beyond each side, for the trees whose crowns reach in. A multiple of the land's lattice.
pub(super) const APRON: i32 = 4;
pub(super) const SIDE: i32 = MEGACHUNK_SIDE + 2 * APRON;
/// Ground steeper than this is bare rock.
const ROCK_SLOPE: f32 = 1.15;

/// A column while it is being planned.
#[derive(Clone, Copy)]
pub(super) struct Draft {
    pub(super) column: Column,
    /// The ground's height, in metres, as earthworks leave it.
    pub(super) height: f32,
    /// The height of a bridge over it, or 0.
    pub(super) deck: f32,
    /// Metres to the nearest street, path or building; negative on it.
    pub(super) clearance: f32,
    pub(super) slope: f32,
    /// Whether it rounds to half blocks, which can be walked, or to whole ones as wild land does.
    pub(super) is_tended: bool,
}

impl Draft {
    pub(super) fn cover_with(&mut self, cover: Cover, surface: Block) {
        (self.column.cover, self.column.surface, self.column.topper) = (cover, surface, Block::AIR);
        self.is_tended = true;
    }

    pub(super) fn finish(&self) -> Column {
        let ground = if self.is_tended { half_blocks(self.height) } else { (self.height + 0.5) as u16 * 2 };
        let ground = ground.clamp(2, 2 * WORLD_HEIGHT as u16 - 8);
        let water = if 2 * u16::from(self.column.water) > ground { self.column.water } else { 0 };
        Column { ground, deck: half_blocks(self.deck), water, ..self.column }
    }
}

pub(super) struct Sheet {
    pub(super) origin: IVec2,
    pub(super) drafts: Vec<Draft>,
}

impl Sheet {
    pub(super) fn bounds_of(at: MegachunkPos) -> Bounds {
        at.bounds().grown(APRON.into())
    }

    /// The land as nature made it.
    pub(super) async fn wild(generator: &Generator, at: MegachunkPos, pace: &Pace) -> Self {
        let land = &generator.land;
        let area = Self::bounds_of(at);
        let inside = Bounds::new(area.min, area.max - 0.5);
        let lattice = Lattice::sample(inside, LATTICE, land.sample_cost(), |point| land.sample(point), pace).await;
        let (step, sea) = (LATTICE as usize, land.sea_level());
        let mut drafts = Vec::with_capacity((SIDE * SIDE) as usize);
        let rows: Vec<_> = lattice.values.chunks(lattice.size.x as usize).collect();
        for z in 0..SIDE as usize {
            for (north, south) in rows[z / step].windows(2).zip(rows[z / step + 1].windows(2)) {
                let corners = [north[0], north[1], south[0], south[1]];
                let (heights, warmths) = (corners.map(|sample| sample.height), corners.map(|sample| sample.warmth));
                let slope = ((heights[1] - heights[0]).abs().max((heights[2] - heights[0]).abs()) / LATTICE) as f32;
                drafts.extend((0..step).map(|x| {
                    let share = (DVec2::new(x as f64, (z % step) as f64) + 0.5) / LATTICE;
                    let (height, warmth) = (bilinear(heights, share), bilinear(warmths, share));
                    let (biome, surface, subsoil) = wild_ground(land, height, warmth, slope);
                    let (cover, water) =
                        if land.is_flooded(height) { (Cover::Water, sea as u8) } else { (Cover::Wild, 0) };
                    let column = Column { cover, biome, surface, subsoil, water, ..Column::default() };
                    Draft {
                        column,
                        height: height as f32,
                        deck: 0.0,
                        clearance: f32::INFINITY,
                        slope,
                        is_tended: false,
                    }
                }));
            }
            pace.spend(5 * SIDE as usize).await;
        }
        Self { origin: at.origin() - APRON, drafts }
    }

    pub(super) fn bounds(&self) -> Bounds {
        Bounds::new(self.origin.as_dvec2(), (self.origin + SIDE).as_dvec2())
    }

    pub(super) fn get(&self, column: IVec2) -> Option<&Draft> {
        let local = column - self.origin;
        (local.min_element() >= 0 && local.max_element() < SIDE)
            .then(|| &self.drafts[(local.y * SIDE + local.x) as usize])
    }

    /// The rows and columns of the sheet within `bounds`.
    pub(super) fn spans_in(&self, bounds: Bounds) -> impl Iterator<Item = Span> + use<> {
        let (origin, xs) = (self.origin, clip(bounds.min.x, bounds.max.x, self.origin.x));
        let zs = if xs.is_empty() { 0..0 } else { clip(bounds.min.y, bounds.max.y, origin.y) };
        zs.map(move |z| Span { origin, z, xs: xs.clone() })
    }

    /// The same near a capsule. A long diagonal one covers little of the rectangle around it.
    pub(super) fn spans_near(&self, Capsule { axis, radius }: Capsule) -> impl Iterator<Item = Span> + use<> {
        self.spans_in(axis.bounds().grown(radius)).map(move |span| {
            let (z, Segment { from, to }) = (f64::from(span.origin.y + span.z) + 0.5, axis);
            if (to.y - from.y).abs() < 1.0 {
                return span;
            }
            let [a, b] = [z - radius - 1.0, z + radius + 1.0]
                .map(|z| axis.at(((z - from.y) / (to.y - from.y)).clamp(0.0, 1.0)).x);
            Span { xs: clip(a.min(b) - radius, a.max(b) + radius, span.origin.x), ..span }
        })
    }
}

/// A run of columns in one row of a sheet.
pub(super) struct Span {
    origin: IVec2,
    z: i32,
    xs: Range<i32>,
}

impl Span {
    pub(super) fn len(&self) -> usize {
        self.xs.len()
    }

    /// Each column's index in the sheet, its place in the world, and the point that stands for it.
    #[inline]
    pub(super) fn columns(&self) -> impl Iterator<Item = (usize, IVec2, DVec2)> {
        self.xs.clone().map(|x| {
            let column = self.origin + IVec2::new(x, self.z);
            ((self.z * SIDE + x) as usize, column, Raster::sample_point(column))
        })
    }
}

fn clip(low: f64, high: f64, origin: i32) -> Range<i32> {
    let local = |value: f64| (value - f64::from(origin)).clamp(0.0, SIDE.into()) as i32;
    local(low)..local(high + 1.0)
}

/// The biome, the surface and the subsoil of untouched land.
#[inline]
pub(crate) fn wild_ground(land: &Land, height: f64, warmth: f64, slope: f32) -> (Biome, Block, Block) {
    match land.biome_of(warmth) {
        biome if height < land.sea_level() + 0.2 => {
            (biome, if land.has_sandy_shore(warmth) { Block::SAND } else { Block::GRAVEL }, Block::DIRT)
        }
        biome if slope > ROCK_SLOPE => (biome, Block::STONE, Block::STONE),
        biome => (biome, topsoil(biome), Block::DIRT),
    }
}

/// What covers dry, gentle ground.
pub(super) fn topsoil(biome: Biome) -> Block {
    match biome {
        Biome::Desert => Block::SAND,
        Biome::Plains => Block::GRASS,
        Biome::Taiga => Block::SNOW,
    }
}
