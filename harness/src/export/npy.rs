//! Block ids as a NumPy array, indexed `[x, y, z]`.

use std::io::{self, Write};

use borough_core::{Atlas, Block, BlockPos, Bounds, Chunk, ChunkPos};
use glam::IVec2;
use serde_json::{Value, json};

/// Writes the square of `side` blocks whose north-west column is `corner`, holding one strip of chunks at a time.
pub(super) fn write_blocks(atlas: &mut Atlas, corner: IVec2, side: i32, file: &mut dyn Write) -> io::Result<()> {
    /// With the ten bytes before it, the header ends on the multiple of 64 that the format asks for.
    const HEADER: usize = 118;
    let height = atlas.scenario().ceiling();
    let shape = format!("{{'descr': '|u1', 'fortran_order': False, 'shape': ({side}, {height}, {side}), }}");
    file.write_all(b"\x93NUMPY\x01\x00")?;
    file.write_all(&(HEADER as u16).to_le_bytes())?;
    writeln!(file, "{shape:width$}", width = HEADER - 1)?;
    let mut strip: Vec<(ChunkPos, Chunk)> = Vec::new();
    for x in corner.x..corner.x + side {
        let first = BlockPos::new(x, 0, corner.y).chunk();
        if strip.first().is_none_or(|(at, _)| *at != first) {
            let line = Bounds::new(IVec2::new(x, corner.y).as_dvec2(), IVec2::new(x, corner.y + side - 1).as_dvec2());
            strip = ChunkPos::covering(line).map(|at| (at, atlas.chunk(at))).collect();
        }
        let blocks = (0..height).flat_map(|y| (corner.y..corner.y + side).map(move |z| BlockPos::new(x, y, z)));
        let ids: Vec<u8> = blocks.map(|at| strip[(at.chunk().z - first.z) as usize].1.block(at).id()).collect();
        file.write_all(&ids)?;
    }
    Ok(())
}

pub(super) fn write_legend(corner: IVec2, credit: Option<&str>, file: &mut dyn Write) -> io::Result<()> {
    let palette: Value =
        Block::all().map(|block| json!({ "name": block.name(), "shape": block.shape().name() })).collect();
    let mut legend = json!({ "version": 1, "origin": [corner.x, 0, corner.y], "palette": palette });
    if let Some(credit) = credit {
        legend["attribution"] = credit.into();
    }
    writeln!(file, "{legend:#}")
}
