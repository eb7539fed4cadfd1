//! NumPy arrays, each with a JSON file beside it that says where it lies.

use std::io::{self, Write};
use std::path::Path;

use borough_core::cli::{Failure, check_writable, write_whole};
use borough_core::space::Field;
use borough_core::study::export::npy::{write_field, write_header};
use borough_core::study::sun::SunDay;
use borough_core::{Area, Atlas, Block, BlockPos, Bounds, Chunk, ChunkPos};
use glam::IVec2;
use serde_json::{Value, json};

/// Block ids, indexed `[x, y, z]`.
pub(super) fn save_blocks(path: &Path, atlas: &mut Atlas, area: &Area) -> Result<(), Failure> {
    let (corner, size) = area.columns();
    let credit = atlas.scenario().attribution();
    let palette: Value =
        Block::all().map(|block| json!({ "name": block.name(), "shape": block.shape().name() })).collect();
    let legend = json!({ "version": 1, "origin": [corner.x, 0, corner.y], "palette": palette });
    save(path, legend, credit.as_deref(), |file| write_blocks(atlas, corner, size, file))
}

/// Hours of sun, indexed `[x, z]`.
pub fn save_hours(path: &Path, hours: &Field<f32>, day: SunDay, credit: Option<&str>) -> Result<(), Failure> {
    let legend = json!({ "version": 1, "origin": hours.first(), "date": day.date(), "step_min": day.step, "trees": day.has_trees });
    save(path, legend, credit, |file| write_field(hours, file))
}

fn save(
    path: &Path,
    mut legend: Value,
    credit: Option<&str>,
    write: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> Result<(), Failure> {
    let beside = path.with_added_extension("json");
    check_writable(&beside)?;
    write_whole(path, write)?;
    if let Some(credit) = credit {
        legend["attribution"] = credit.into();
    }
    write_whole(&beside, |file| writeln!(file, "{legend:#}"))
}

/// Holds one strip of chunks at a time.
fn write_blocks(atlas: &mut Atlas, corner: IVec2, size: IVec2, file: &mut dyn Write) -> io::Result<()> {
    let height = atlas.scenario().ceiling();
    let end = corner + size;
    write_header("|u1", &[size.x, height, size.y], file)?;
    let mut strip: Vec<(ChunkPos, Chunk)> = Vec::new();
    for x in corner.x..end.x {
        let first = BlockPos::new(x, 0, corner.y).chunk();
        if strip.first().is_none_or(|(at, _)| *at != first) {
            let line = Bounds::new(IVec2::new(x, corner.y).as_dvec2(), IVec2::new(x, end.y - 1).as_dvec2());
            strip = ChunkPos::covering(line).map(|at| (at, atlas.chunk(at))).collect();
        }
        let blocks = (0..height).flat_map(|y| (corner.y..end.y).map(move |z| BlockPos::new(x, y, z)));
        let ids: Vec<u8> = blocks.map(|at| strip[(at.chunk().z - first.z) as usize].1.block(at).id()).collect();
        file.write_all(&ids)?;
    }
    Ok(())
}
