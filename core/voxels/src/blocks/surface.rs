//! The true shape of tended ground, which its blocks give only to the nearest half metre.

use std::ops::RangeInclusive;

use borough_space::lerp;
use glam::DVec2;

use super::{Block, Fitting, LAYER, Mounting};

/// The surface of one column. It takes the place of the column's top for walking, picking and drawing nearby.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Surface {
    /// The top of its blocks, in half blocks.
    pub top: u16,
    /// The highest of those blocks, as it was planned.
    pub block: Block,
    /// How far it lies below its corners, as a carriageway or a dropped kerb does.
    pub(crate) dip: u8,
    /// The heights above `top` of its corners, row by row from the north-west.
    pub corners: [i16; 4],
}

impl Surface {
    /// Corners and dips count in so many parts of a metre.
    pub(crate) const UNIT: i32 = 1024;
    /// The height of a kerb, in metres.
    pub(crate) const KERB: f64 = 0.12;

    /// The y of its block.
    #[inline]
    pub fn y(self) -> i32 {
        (i32::from(self.top) - 1) / 2
    }

    /// The half blocks that lie wholly under it, whatever kerb crosses it.
    #[inline]
    pub(crate) fn bed(self) -> i32 {
        const COVER: i32 = ((Surface::KERB + 0.01) * Surface::UNIT as f64) as i32;
        let lowest = self.corners.into_iter().fold(i16::MAX, i16::min);
        i32::from(self.top) + (i32::from(lowest) - COVER).div_euclid(Self::UNIT / 2).min(0)
    }

    /// The y of each block whose solid part it decides.
    #[inline]
    pub(crate) fn layers(self) -> RangeInclusive<i32> {
        let highest = self.corners.into_iter().fold(i16::MIN, i16::max);
        self.bed() / 2..=((i32::from(self.top) * Self::UNIT / 2 + i32::from(highest)) / Self::UNIT).max(self.y())
    }

    /// In metres, with no dip.
    #[inline]
    pub fn levels(self) -> [f64; 4] {
        self.corners.map(|corner| f64::from(self.top) / 2.0 + f64::from(corner) / f64::from(Self::UNIT))
    }

    /// Its height in metres at a point that counts from its north-west corner. Beyond its edges it slopes on, as far
    /// as its highest and its lowest corner.
    #[inline]
    pub fn height_at(self, point: DVec2) -> f64 {
        let [a, b, c, d] = self.levels();
        let level = lerp(lerp(a, b, point.x), lerp(c, d, point.x), point.y);
        level.clamp(a.min(b).min(c.min(d)), a.max(b).max(c.max(d))) - f64::from(self.dip) / f64::from(Self::UNIT)
    }
}

impl Fitting {
    /// How far the ground that it stands on is above the floor of its place at `y`, given what is under that.
    pub fn foot(&self, y: i32, below: Block, surface: Option<Surface>) -> f64 {
        match surface {
            _ if matches!(self.mounting, Mounting::Crown | Mounting::Sign | Mounting::Hanging | Mounting::Lift) => 0.0,
            Some(surface) if surface.y() == y - 1 => surface.height_at(DVec2::splat(0.5)) - f64::from(y),
            _ if below.is_slab() => -0.5,
            _ => 0.0,
        }
    }
}

/// Those of one chunk. A column has several where ways cross on decks or in tunnels.
#[derive(Debug, PartialEq)]
pub struct Surfaces {
    /// Where each column's begin, by z and x.
    starts: [u16; LAYER + 1],
    all: Box<[Surface]>,
}

impl Surfaces {
    /// `add` is called for each column in turn. `None` if it adds nothing.
    pub fn gather(mut add: impl FnMut(usize, &mut Vec<Surface>)) -> Option<Self> {
        let mut starts = [0; LAYER + 1];
        let mut all = Vec::with_capacity(LAYER);
        for column in 0..LAYER {
            add(column, &mut all);
            starts[column + 1] = all.len() as u16;
        }
        (!all.is_empty()).then(|| Self { starts, all: all.into() })
    }

    #[inline]
    pub fn of(&self, column: usize) -> &[Surface] {
        &self.all[self.starts[column].into()..self.starts[column + 1].into()]
    }

    pub fn bytes(&self) -> usize {
        size_of::<Self>() + size_of_val(&self.all[..])
    }
}
