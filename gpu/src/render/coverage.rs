//! Which chunks around the focus have a mesh and which have light, as the shaders need to know; and the light itself.

use std::borrow::Cow;

use borough_core::space::MAX_HEIGHT;
use borough_core::{Bounds, CHUNK_SIDE, ChunkPos, Light};

use super::Gpu;
use super::textures::{Image, upload};

pub(super) const MESHED: u8 = 1;
pub(super) const LIT: u8 = 2;
pub(super) const FINE: u8 = 4;
/// Chunks along the side of the map, which has the home chunk in its middle.
const SIDE: i32 = 256;
/// Bytes in one layer of a chunk's light.
const LAYER: usize = (CHUNK_SIDE * CHUNK_SIDE) as usize;

/// How many of the chunks on some ground have a mesh.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Share {
    None,
    Some,
    All,
}

pub(super) struct Coverage {
    flags: Vec<u8>,
    /// The home chunk and the reach that the flags are true for.
    made_for: Option<(ChunkPos, i32)>,
    pub(super) map: wgpu::TextureView,
    /// Indexed by x, z and y. It wraps around, so that moving on overwrites what is left behind.
    pub(super) volume: wgpu::TextureView,
    /// The chunk whose light each column of the volume holds.
    owners: Vec<Option<ChunkPos>>,
    /// For each column of the volume, whether its upper half holds the open sky, as it nearly always should.
    is_open_above: Vec<bool>,
    light_reach: i32,
}

impl Coverage {
    pub(super) fn new(gpu: &Gpu, light_reach: i32) -> Self {
        let chunks = 2 * light_reach + 2;
        let format = wgpu::TextureFormat::R8Uint;
        let layers = (MAX_HEIGHT as u32).next_power_of_two().min(gpu.device.limits().max_texture_dimension_3d);
        let volume = Image::new(format, [(chunks * CHUNK_SIDE) as u32; 2]).deep(layers).create(gpu);
        let flags = vec![0; (SIDE * SIDE) as usize];
        let owners = vec![None; (chunks * chunks) as usize];
        Self {
            flags,
            made_for: None,
            map: Image::new(format, [SIDE as u32; 2]).create(gpu),
            volume,
            is_open_above: vec![false; owners.len()],
            owners,
            light_reach,
        }
    }

    pub(super) fn outdate(&mut self) {
        self.made_for = None;
    }

    pub(super) fn light(&mut self, gpu: &Gpu, at: ChunkPos, light: &Light) {
        let chunks = 2 * self.light_reach + 2;
        let [x, z] = [at.x, at.z].map(|index| index.rem_euclid(chunks));
        let slot = (z * chunks + x) as usize;
        let layers = self.volume.texture().depth_or_array_layers() as usize;
        self.owners[slot] = Some(at);
        let mut bytes = Cow::Borrowed(&light.bytes()[..light.bytes().len().min(layers * LAYER)]);
        let is_low = bytes.len() < layers * LAYER;
        if !std::mem::replace(&mut self.is_open_above[slot], is_low) && is_low {
            bytes.to_mut().resize(layers * LAYER, Light::OPEN_SKY);
        }
        let size = [CHUNK_SIDE as u32, CHUNK_SIDE as u32, (bytes.len() / LAYER) as u32];
        upload(gpu, &self.volume, [x, z].map(|index| (index * CHUNK_SIDE) as u32), size, &bytes);
        self.outdate();
    }

    /// Marks the chunks of `meshed` that are within `reach` chunks of `home`. Each comes with whether it is fine.
    pub(super) fn update(
        &mut self,
        gpu: &Gpu,
        home: ChunkPos,
        reach: i32,
        meshed: impl Iterator<Item = (ChunkPos, bool)>,
    ) {
        if self.made_for.replace((home, reach)) == Some((home, reach)) {
            return;
        }
        self.flags.fill(0);
        let lit = self.owners.iter().flatten().map(|&at| (at, LIT, self.light_reach));
        for (at, flag, reach) in
            meshed.map(|(at, is_fine)| (at, if is_fine { MESHED | FINE } else { MESHED }, reach)).chain(lit)
        {
            if let Some(index) = index(home, at).filter(|_| home.steps_to(at) <= reach) {
                self.flags[index] |= flag;
            }
        }
        upload(gpu, &self.map, [0, 0], [SIDE as u32, SIDE as u32, 1], &self.flags);
    }

    pub(super) fn meshed_share(&self, ground: Bounds) -> Share {
        let Some((home, reach)) = self.made_for else { return Share::None };
        let is_meshed = |at: ChunkPos| index(home, at).is_some_and(|index| self.flags[index] & MESHED != 0);
        let is_near = home.bounds().grown((reach * CHUNK_SIDE).into()).touches(ground);
        if !is_near || !ChunkPos::covering(ground).any(is_meshed) {
            Share::None
        } else if ChunkPos::covering(ground).all(is_meshed) {
            Share::All
        } else {
            Share::Some
        }
    }
}

fn index(home: ChunkPos, at: ChunkPos) -> Option<usize> {
    (home.steps_to(at) <= SIDE / 2 - 2).then(|| ((at.z - home.z + SIDE / 2) * SIDE + at.x - home.x + SIDE / 2) as usize)
}
