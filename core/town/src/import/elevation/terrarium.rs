//! Terrarium tiles: PNG pictures on the web's Mercator grid, whose colours are heights. They are named `Z-X-Y.png`.

use std::io::Cursor;

use borough_space::document::InputError;
use glam::{DVec2, IVec2};

use super::{Placing, Tile, TileError};
use crate::import::Crs;
use crate::import::extent::Extent;
use crate::import::source::Source;

/// Metres around the equator on that grid.
const EQUATOR: f64 = 2.0 * std::f64::consts::PI * 6_378_137.0;
/// Most tiles are enlarged from cells this many metres wide, which may hold roofs and treetops.
const TRUE_GRAIN: f64 = 30.0;

pub(super) fn read(source: Source, extent: &Extent) -> Result<Tile, TileError> {
    let numbers: Vec<u32> = source.name.split(['-', '_', '.']).filter_map(|part| part.parse().ok()).collect();
    let [zoom @ ..=24, x, y] = numbers[..] else {
        return Err(InputError::new("a PNG of heights must be a Terrarium tile, named ZOOM-X-Y.png").into());
    };
    let (frame, pixels) = decode(source)?;

    let side = EQUATOR / f64::from(1 << zoom);
    let size = IVec2::new(frame.width as i32, frame.height as i32);
    let step = DVec2::new(side, -side) / size.as_dvec2();
    let corner = DVec2::new(f64::from(x) * side - EQUATOR / 2.0, EQUATOR / 2.0 - f64::from(y) * side);
    let mut tile =
        Tile::under(extent, Placing { crs: Crs::of_code(3857)?, first: corner + step / 2.0, step, size }, None)?;
    for cell in tile.wanted().columns() {
        let pixel = &pixels[cell.y as usize * frame.line_size + cell.x as usize * frame.color_type.samples()..];
        tile.set(cell, f32::from(pixel[0]) * 256.0 + f32::from(pixel[1]) + f32::from(pixel[2]) / 256.0 - 32768.0);
    }
    Ok(Tile {
        // Of two that are enlarged, the finer still comes first.
        grain: tile.grain.max(TRUE_GRAIN + tile.grain / 1000.0),
        is_terrarium: true,
        ..tile
    })
}

/// Eight bits to a sample, of which a pixel has three or four.
pub(super) fn decode(source: Source) -> Result<(png::OutputInfo, Vec<u8>), InputError> {
    let damaged = |error: png::DecodingError| InputError::damaged("PNG", error);
    let mut decoder = png::Decoder::new(Cursor::new(source.into_bytes()?));
    decoder.set_transformations(png::Transformations::normalize_to_color8());
    let mut reader = decoder.read_info().map_err(damaged)?;
    let size =
        reader.output_buffer_size().filter(|&bytes| bytes <= 1 << 26 && reader.output_color_type().0.samples() >= 3);
    let mut pixels = vec![0; size.ok_or_else(|| InputError::new("a Terrarium tile is a small picture in colour"))?];
    let frame = reader.next_frame(&mut pixels).map_err(damaged)?;
    Ok((frame, pixels))
}
