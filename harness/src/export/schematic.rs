//! Blocks as a Sponge schematic of version 2, which WorldEdit pastes into Minecraft.

use std::collections::BTreeMap;
use std::io::{self, Write};

use borough_core::{Area, Atlas, Block, BlockPos, Bounds, Chunk, ChunkPos};
use fastnbt::{ByteArray, IntArray, SerOpts};
use flate2::write::GzEncoder;
use glam::IVec2;
use serde::Serialize;

use super::minecraft;

/// Minecraft 1.20.4. Later ones convert what they read.
const DATA_VERSION: i32 = 3700;
/// Layers that are kept under the lowest open ground.
const SOIL: i32 = 3;

#[derive(Serialize)]
#[serde(rename_all = "PascalCase")]
struct Schematic {
    version: i32,
    data_version: i32,
    metadata: BTreeMap<&'static str, String>,
    width: i16,
    height: i16,
    length: i16,
    offset: IntArray,
    palette_max: i32,
    palette: BTreeMap<String, i32>,
    block_data: ByteArray,
}

pub(super) fn write(atlas: &mut Atlas, area: &Area, file: &mut dyn Write) -> io::Result<()> {
    let (first, size) = area.columns();
    let ceiling = atlas.scenario().ceiling();
    let last = first + size - 1;
    let origin = ChunkPos::containing(first.as_dvec2());
    let covering = ChunkPos::covering(Bounds::new(first.as_dvec2(), last.as_dvec2()));
    let mut chunks: Vec<(ChunkPos, Chunk)> = covering.map(|at| (at, atlas.chunk(at))).collect();
    chunks.sort_by_key(|(at, _)| (at.z, at.x));
    let stride = ChunkPos::containing(last.as_dvec2()).x - origin.x + 1;
    let block = |column: IVec2, y: i32| {
        let at = BlockPos::new(column.x, y, column.y);
        chunks[((at.chunk().z - origin.z) * stride + at.chunk().x - origin.x) as usize].1.block(at)
    };
    let columns = || (first.y..=last.y).flat_map(|z| (first.x..=last.x).map(move |x| IVec2::new(x, z)));
    let open = (0..ceiling).find(|&y| columns().any(|it| block(it, y).solid_halves() < 2)).unwrap_or(0);
    let top = chunks.iter().map(|(_, chunk)| chunk.height()).max().unwrap_or(0).min(ceiling);
    let top = (open..top).rev().find(|&y| columns().any(|it| block(it, y) != Block::EMPTY)).map_or(open, |y| y + 1);
    let layers = (open - SOIL).max(0)..top.max(1);

    let mut palette = BTreeMap::new();
    let mut data = Vec::new();
    // A door's upper half is a block of its own there.
    let mut indices = [[None; 2]; 256];
    for (y, column) in layers.clone().flat_map(|y| columns().map(move |column| (y, column))) {
        let own = block(column, y);
        let door = Some(y - 1)
            .filter(|&y| own == Block::EMPTY && y >= 0)
            .map(|y| block(column, y))
            .filter(|&it| minecraft::is_door(it));
        let own = door.unwrap_or(own);
        let is_upper = door.is_some();
        let index = *indices[usize::from(own.id())][usize::from(is_upper)].get_or_insert_with(|| {
            let next = palette.len() as i32;
            *palette.entry(minecraft::state(own, is_upper)).or_insert(next)
        });
        // In groups of seven bits, the lowest first.
        if index < 128 { data.push(index as i8) } else { data.extend([(index | 128) as i8, (index >> 7) as i8]) }
    }
    let mut metadata = BTreeMap::from([("Name", atlas.scenario().title())]);
    metadata.extend(atlas.scenario().attribution().map(|credit| ("Author", credit)));
    let schematic = Schematic {
        version: 2,
        data_version: DATA_VERSION,
        metadata,
        width: size.x as i16,
        height: layers.len() as i16,
        length: size.y as i16,
        offset: IntArray::new(vec![first.x, layers.start, first.y]),
        palette_max: palette.len() as i32,
        palette,
        block_data: ByteArray::new(data),
    };
    let tags =
        fastnbt::to_bytes_with_opts(&schematic, SerOpts::new().root_name("Schematic")).map_err(io::Error::other)?;
    let mut packed = GzEncoder::new(file, flate2::Compression::default());
    packed.write_all(&tags)?;
    packed.try_finish()
}
