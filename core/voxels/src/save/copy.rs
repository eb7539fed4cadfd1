//! A chunk's blocks by name: a line of names, then one index into it for each block by y, z and x, all deflated.
//! It has 256 layers, or 512 if anything stands higher.

use borough_space::{BlockPos, ChunkPos};
use miniz_oxide::deflate::compress_to_vec_zlib;
use miniz_oxide::inflate::decompress_to_vec_zlib_with_limit;

use crate::blocks::{Block, Chunk, Fill, SECTION};

/// More than any copy holds once it is inflated.
const MOST_BYTES: usize = 40 * SECTION;

/// Without end: above its last section there is air.
fn blocks(chunk: &Chunk) -> impl Iterator<Item = Block> {
    (0..).flat_map(|row| chunk.layer(row / 16).row(row % 16))
}

pub(super) fn of(chunk: &Chunk) -> Vec<u8> {
    let mut names = Vec::new();
    let mut index_of = [None; 256];
    let index = |block: Block| {
        *index_of[usize::from(block.id())].get_or_insert_with(|| {
            names.push(block.name());
            names.len() as u8 - 1
        })
    };
    let indices: Vec<u8> = blocks(chunk).take(chunk.section_count() * SECTION).map(index).collect();
    compress_to_vec_zlib(&[names.join(" ").as_bytes(), b"\n", &indices].concat(), 4)
}

/// Whether it agrees with its own checksum.
#[cfg(feature = "sqlite")]
pub(super) fn is_whole(copy: &[u8]) -> bool {
    decompress_to_vec_zlib_with_limit(copy, MOST_BYTES).is_ok()
}

/// The fills that turn `chunk` into the copy. `None` if that is no copy.
pub(super) fn differences(copy: &[u8], at: ChunkPos, chunk: &Chunk) -> Option<Vec<Fill>> {
    let bytes = decompress_to_vec_zlib_with_limit(copy, MOST_BYTES).ok()?;
    let (names, indices) = bytes.split_at(bytes.iter().position(|&byte| byte == b'\n')? + 1);
    if indices.is_empty() || indices.len() % (16 * SECTION) != 0 {
        return None;
    }
    let palette: Vec<Block> =
        str::from_utf8(names).ok()?.split_whitespace().map(|name| Block::named(name).ok()).collect::<Option<_>>()?;
    let pair = |(&index, now): (&u8, Block)| palette.get(usize::from(index)).map(|&then| (then != now).then_some(then));
    let changes: Vec<Option<Block>> = indices.iter().zip(blocks(chunk)).map(pair).collect::<Option<_>>()?;
    let position =
        |i: usize| BlockPos::new(at.origin().x + i as i32 % 16, i as i32 / 256, at.origin().y + i as i32 / 16 % 16);
    let mut fills = Vec::new();
    let mut start = 0;
    for run in changes.chunks(16).flat_map(|row| row.chunk_by(PartialEq::eq)) {
        fills.extend(run[0].map(|block| Fill::new(position(start), position(start + run.len() - 1), block)));
        start += run.len();
    }
    Some(fills)
}
