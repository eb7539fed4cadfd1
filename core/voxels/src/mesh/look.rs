//! What one face looks like.

use borough_space::Face;

use super::GROUPS;
use crate::blocks::Block;

/// How much of a block's face shows: a bit for its lower half, and one for its upper.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Halves(pub(super) u16);

impl Halves {
    pub(super) const WHOLE: Self = Self(3);

    #[inline(always)]
    pub(super) fn of(lower: bool, upper: bool) -> Self {
        Self(u16::from(lower) | u16::from(upper) << 1)
    }

    #[inline(always)]
    pub(super) fn has_lower(self) -> bool {
        self.0 & 1 != 0
    }

    #[inline(always)]
    pub(super) fn has_upper(self) -> bool {
        self.0 & 2 != 0
    }
}

/// All that two faces must share to be one quad, in the 16 bits that vector instructions compare a row at a time: the
/// part, six bits of material, and the shade. The first materials are the translucent ones.
#[derive(Clone, Copy, Default, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(transparent)]
pub(super) struct Look(i16);

impl Look {
    /// The bits that every whole face has.
    pub(super) const WHOLE: i16 = Halves::WHOLE.0 as i16;

    #[inline(always)]
    pub(super) fn new(block: Block, shade: u16, part: Halves) -> Self {
        let shade = if block.is_opaque() { shade } else { 0 };
        Self((shade << 8 | (block.row() as u16) << 2 | part.0) as i16)
    }

    /// The texture layer, and above it the shade.
    #[inline(always)]
    pub(super) fn appearance(self, face: Face) -> u32 {
        u32::from(self.0 as u16) & 0xff00 | u32::from(self.0 as u8 >> 2 << 1) | u32::from(face.axis() != 1)
    }

    #[inline(always)]
    pub(super) fn part(self) -> Halves {
        Halves(self.0 as u16 & 3)
    }

    #[inline(always)]
    pub(super) fn group(self, face: Face) -> usize {
        if self.0 as u8 >> 2 > Block::GLASS.layer(Face::Up) >> 1 { face as usize } else { GROUPS - 1 }
    }
}

const _: () = assert!(Block::LAYERS <= 128, "a `Look` has six bits for the material");
