//! SRTM's `.hgt`: a square degree of big-endian metres, which only its name places.

use borough_space::document::InputError;
use glam::{DVec2, IVec2};

use super::{Placing, Tile, TileError};
use crate::import::Crs;
use crate::import::extent::Extent;
use crate::import::source::Source;

pub(super) fn read(source: Source, extent: &Extent) -> Result<Tile, TileError> {
    let corner = south_west(&source.name.to_uppercase()).ok_or_else(|| {
        InputError::new("a .hgt file is placed by its name, which must start like N43E007; give it its first name back")
    })?;
    let bytes = source.into_bytes()?;
    let side = (bytes.len() / 2).isqrt();
    if side < 2 || 2 * side * side != bytes.len() {
        return Err(InputError::new(format!(
            "the file is cut off or damaged: its {} bytes are no square of heights",
            bytes.len()
        ))
        .into());
    }
    let step = DVec2::new(1.0, -1.0) / (side - 1) as f64;
    let mut tile = Tile::under(
        extent,
        Placing { crs: Crs::degrees()?, first: corner + DVec2::Y, step, size: IVec2::splat(side as i32) },
        None,
    )?;
    for cell in tile.wanted().columns() {
        tile.set(cell, i16::from_be_bytes(bytes.as_chunks().0[cell.y as usize * side + cell.x as usize]).into());
    }
    Ok(tile)
}

fn south_west(name: &str) -> Option<DVec2> {
    let signed = |text: &str, [plus, minus]: [char; 2]| {
        let degrees = |digits: &str| digits.parse::<u8>().ok().map(f64::from);
        text.strip_prefix(plus).and_then(degrees).or_else(|| text.strip_prefix(minus).and_then(degrees).map(|it| -it))
    };
    Some(DVec2::new(signed(name.get(3..7)?, ['E', 'W'])?, signed(name.get(..3)?, ['N', 'S'])?))
}
