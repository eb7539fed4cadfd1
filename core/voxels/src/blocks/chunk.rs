//! A column of sections.

use std::ops::Range;
use std::sync::Arc;

use borough_space::{BlockPos, Bounds, CHUNK_SIDE, ChunkPos};
use glam::{DVec3, IVec2, Vec3Swizzles};
use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::section::{LAYER, Layer, SECTION, Section};
use super::{Block, Cladding, Hollows, Patch, Surface, Surfaces, fixed};

/// Sections in each half of a chunk.
const HALF: usize = 16;

static EMPTY: Section = Section::Uniform(Block::AIR);

/// The blocks of one [`ChunkPos`].
#[derive(Clone, Debug, PartialEq)]
pub struct Chunk {
    lower: [Section; HALF],
    /// `None` if it is all air, so that the sky costs nothing.
    upper: Option<Box<[Section; HALF]>>,
    /// For each z, a bit for each column that a planned building stands on.
    pub(crate) built_on: [u16; 16],
    /// The same for each column that has a room at any height.
    pub(crate) rooms: [u16; 16],
    /// Those rooms' heights, for as long as it is bare and unedited.
    pub(crate) hollows: Option<Box<Hollows>>,
    /// As they were planned, whatever has been edited since.
    pub surfaces: Option<Arc<Surfaces>>,
    /// The shells that stand for some of its blocks.
    pub(crate) cladding: Option<Arc<Cladding>>,
    /// Whether it has surfaces, or buildings with trim.
    pub(crate) has_finery: bool,
    /// The heights at which its rooms have interiors that it was made without.
    pub(crate) bare: Range<i32>,
}

impl Chunk {
    /// From its lowest sections upward. All above them is air.
    pub fn new(mut sections: impl Iterator<Item = Section>, built_on: [u16; 16]) -> Self {
        let mut half = || std::array::from_fn(|_| sections.next().unwrap_or_else(|| EMPTY.clone()));
        let lower = half();
        let upper = half();
        let upper = (!is_air(&upper)).then(|| Box::new(upper));
        Self {
            lower,
            upper,
            built_on,
            rooms: [0; 16],
            hollows: None,
            surfaces: None,
            cladding: None,
            has_finery: false,
            bare: 0..0,
        }
    }

    /// Whether it lacks any interior.
    pub fn is_bare(&self) -> bool {
        !self.bare.is_empty()
    }

    /// Whether the block at a position may be another once its interiors are made.
    #[inline]
    pub(crate) fn is_bare_at(&self, at: BlockPos) -> bool {
        self.bare.contains(&at.y) && self.has_rooms_in(IVec2::new(at.x, at.z))
    }

    #[inline]
    pub(crate) fn has_rooms_in(&self, column: IVec2) -> bool {
        let local = column & (CHUNK_SIDE - 1);
        self.rooms[local.y as usize] >> local.x & 1 == 1
    }

    /// How many sections it has, below nothing but air.
    pub(crate) fn section_count(&self) -> usize {
        if self.upper.is_some() { 2 * HALF } else { HALF }
    }

    /// A height from which it is all air.
    pub fn height(&self) -> i32 {
        16 * self.section_count() as i32
    }

    #[inline]
    pub fn section(&self, index: usize) -> &Section {
        self.lower.get(index).or_else(|| self.upper.as_ref()?.get(index - HALF)).unwrap_or(&EMPTY)
    }

    fn sections(&self) -> impl Iterator<Item = &Section> {
        self.lower.iter().chain(self.upper.as_deref().into_iter().flatten())
    }

    fn section_mut(&mut self, index: usize) -> &mut Section {
        match index.checked_sub(HALF) {
            None => &mut self.lower[index],
            Some(index) => {
                &mut self.upper.get_or_insert_with(|| Box::new(std::array::from_fn(|_| EMPTY.clone())))[index]
            }
        }
    }

    /// The block at a position in this chunk, in world coordinates. Above the world is air, and below it stone.
    #[inline]
    pub fn block(&self, at: BlockPos) -> Block {
        match at.y {
            ..0 => Block::STONE,
            y => {
                let x = at.x.rem_euclid(CHUNK_SIDE);
                let z = at.z.rem_euclid(CHUNK_SIDE);
                self.section(y as usize / 16).get((y % 16 * 256 + z * 16 + x) as usize)
            }
        }
    }

    /// Those of a column whose block is as it was planned, with no other on it. So an edit turns a column into plain
    /// blocks, and undoing it makes that smooth again.
    #[inline]
    pub fn surfaces_in(&self, column: IVec2) -> impl Iterator<Item = Surface> {
        self.planned_surfaces(column).filter(move |&surface| self.holds(column, surface))
    }

    /// The one that decides what is solid at a position.
    #[inline]
    pub fn surface(&self, at: BlockPos) -> Option<Surface> {
        let column = IVec2::new(at.x, at.z);
        self.planned_surfaces(column).find(|&surface| surface.layers().contains(&at.y) && self.holds(column, surface))
    }

    #[inline]
    fn planned_surfaces(&self, column: IVec2) -> impl Iterator<Item = Surface> {
        let local = column & (CHUNK_SIDE - 1);
        self.surfaces
            .as_deref()
            .map_or(&[][..], |surfaces| surfaces.of((local.y * CHUNK_SIDE + local.x) as usize))
            .iter()
            .copied()
    }

    #[inline]
    fn holds(&self, column: IVec2, surface: Surface) -> bool {
        let [own, above] = [0, 1].map(|up| self.block(BlockPos::new(column.x, surface.y() + up, column.y)));
        let is_hidden = |up: i32| self.hides(BlockPos::new(column.x, surface.y() + up, column.y));
        own == surface.block && !is_hidden(0) && (above == Block::AIR || above.is_fitting() || is_hidden(1))
    }

    /// What is solid at a position: its block unless a shell hides that, and any surface.
    #[inline]
    pub(crate) fn block_and_surface(&self, at: BlockPos) -> (Block, Option<Surface>) {
        (if self.hides(at) { Block::AIR } else { self.block(at) }, self.surface(at))
    }

    /// Whether a shell is seen and touched in place of the block at a position.
    #[inline]
    pub fn hides(&self, at: BlockPos) -> bool {
        self.cladding.as_ref().is_some_and(|cladding| cladding.hides(at))
    }

    /// The normal of any wall, roof or barrier of this chunk's that passes through a box. Such a shell may reach
    /// [`Chunk::SHELL_REACH`] beyond the chunk.
    pub fn shell_in(&self, min: DVec3, max: DVec3) -> Option<DVec3> {
        let corners = [min, max].map(fixed);
        let cladding = self.cladding.as_ref()?;
        let mut hulls = cladding.hulls_near(Bounds::new(min.xz(), max.xz())).filter(|hull| hull.panel.kind != "floor");
        Some(hulls.find(|hull| hull.overlaps(corners))?.normal())
    }

    /// In metres.
    pub const SHELL_REACH: f64 = Cladding::REACH;

    /// Sets the blocks of one column, and leaves its sections unpacked. It is for a copy that is only meshed.
    pub(crate) fn overwrite(&mut self, column: IVec2, ys: Range<i32>, block: Block) {
        let index = (column.y * CHUNK_SIDE + column.x) as usize;
        for y in ys.start as usize..ys.end.min(self.height()) as usize {
            let section = self.section_mut(y / 16);
            if let Section::Uniform(all) = *section
                && all != block
            {
                *section = Section::Mixed(Box::new([all; SECTION]));
            }
            if let Section::Mixed(blocks) = section {
                blocks[y % 16 * LAYER + index] = block;
            }
        }
    }

    /// The blocks at one height.
    #[inline]
    pub(crate) fn layer(&self, y: usize) -> Layer<'_> {
        match self.section(y / 16) {
            Section::Uniform(block) => Layer::Uniform(*block),
            Section::Mixed(blocks) => Layer::Mixed(&blocks.as_chunks().0[y % 16]),
        }
    }

    pub(crate) fn apply(&mut self, patch: Patch) {
        if let Some(mut cladding) = self.cladding.take() {
            Arc::make_mut(&mut cladding).edit(patch, |at| self.block(at));
            self.cladding = Some(cladding);
        }
        let [x0, y0, z0] = patch.from.map(usize::from);
        let [x1, y1, z1] = patch.to.map(usize::from);
        for index in y0 / 16..=y1 / 16 {
            let mut blocks = match std::mem::replace(self.section_mut(index), Section::Uniform(Block::AIR)) {
                Section::Uniform(block) => Box::new([block; SECTION]),
                Section::Mixed(blocks) => blocks,
            };
            for y in y0.max(index * 16)..=y1.min(index * 16 + 15) {
                for z in z0..=z1 {
                    blocks[y % 16 * LAYER + z * 16..][x0..=x1].fill(patch.block);
                }
            }
            *self.section_mut(index) = Section::pack(blocks);
        }
        self.hollows = None;
        self.upper.take_if(|upper| is_air(upper));
    }

    /// A hash of every block and surface, and of where the chunk lies.
    pub fn hash(&self, at: ChunkPos) -> u64 {
        let place = u64::from(at.x as u32) << 32 | u64::from(at.z as u32);
        let surfaces = self.surfaces.iter().flat_map(|surfaces| (0..LAYER).flat_map(|column| surfaces.of(column)));
        let place = surfaces.fold(place, |hash, surface| {
            let corners = surface.corners.iter().fold(0, |bits, &corner| bits << 16 | u64::from(corner as u16));
            (hash.rotate_left(7) ^ corners ^ u64::from(surface.dip)).wrapping_mul(0x9e37_79b9_7f4a_7c15)
        });
        self.sections().fold(place, |hash, section| match section {
            Section::Uniform(block) => xxh3_64_with_seed(&[block.id()], hash),
            Section::Mixed(blocks) => xxh3_64_with_seed(bytemuck::cast_slice(&blocks[..]), hash),
        })
    }

    pub fn bytes(&self) -> usize {
        let mixed = self.sections().filter(|section| matches!(section, Section::Mixed(_))).count();
        size_of::<Self>()
            + SECTION * mixed
            + self.hollows.as_deref().map_or(0, size_of_val)
            + self.cladding.as_deref().map_or(0, Cladding::bytes)
    }

    #[cfg(test)]
    pub(crate) fn filled_with(block: Block) -> Self {
        Self::new(std::iter::repeat_n(Section::Uniform(block), HALF), [0; 16])
    }
}

fn is_air(half: &[Section; HALF]) -> bool {
    half.iter().all(|section| *section == EMPTY)
}
