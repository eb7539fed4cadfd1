//! GeoTIFF, geographic or projected. Only the strips or tiles under the town are unpacked.

use std::fs::File;
use std::io::{BufReader, Cursor, Read, Seek};
use std::path::Path;

use borough_space::Window;
use borough_space::document::InputError;
use glam::{DVec2, IVec2};
use tiff::TiffError;
use tiff::decoder::{Decoder, DecodingResult};
use tiff::tags::Tag;

use super::{Placing, Tile, Trouble, read_to_end};
use crate::import::Crs;
use crate::import::extent::Extent;
use crate::import::source::Source;

/// The geo keys that are read, and some of their values.
const MODEL_TYPE: u16 = 1024;
const PROJECTED: u16 = 1;
const RASTER_TYPE: u16 = 1025;
const PIXEL_IS_POINT: u16 = 2;
const GEOGRAPHIC_CRS: u16 = 2048;
const PROJECTED_CRS: u16 = 3072;
const USER_DEFINED: u16 = 32767;
const VERTICAL_UNITS: u16 = 4099;
const FEET: [u16; 2] = [9002, 9003];
/// The value of the compression tag for zstd.
const ZSTD: u16 = 50_000;

pub(super) fn read(path: &Path, source: Source, crs: Option<&Crs>, extent: &Extent) -> Result<Tile, Trouble> {
    match source.is_packed {
        true => decode(Cursor::new(read_to_end(source)?), crs, extent),
        false => decode(BufReader::new(File::open(path).map_err(InputError::unreadable)?), crs, extent),
    }
}

fn decode(file: impl Read + Seek, named: Option<&Crs>, extent: &Extent) -> Result<Tile, Trouble> {
    let mut image = Decoder::new(file).map_err(refused)?;
    let convert = "convert it with `gdal_translate -co COMPRESS=DEFLATE FILE NEW.tif`";
    if image.find_tag_unsigned(Tag::Compression).map_err(refused)? == Some(ZSTD) {
        return Err(InputError::new(format!("it is compressed with zstd, which is not read; {convert}")).into());
    } else if image.find_tag_unsigned::<u16>(Tag::SamplesPerPixel).map_err(refused)?.is_some_and(|bands| bands > 1) {
        return Err(InputError::new("it has several bands, so it is a picture and not heights").into());
    }
    let keys: Vec<u16> = image.find_tag_unsigned_vec(Tag::GeoKeyDirectoryTag).map_err(refused)?.unwrap_or_default();
    let key =
        |wanted: u16| keys.as_chunks::<4>().0.iter().skip(1).find(|row| row[..2] == [wanted, 0]).map(|row| row[3]);
    let is_projected = key(MODEL_TYPE) == Some(PROJECTED) || key(PROJECTED_CRS).is_some();
    let crs = match (key(if is_projected { PROJECTED_CRS } else { GEOGRAPHIC_CRS }), named) {
        (Some(code), _) if code != USER_DEFINED => Crs::of_code(code)?,
        (Some(_), _) if !is_projected => Crs::degrees()?,
        (_, Some(crs)) => crs.clone(),
        (_, None) => {
            let cause =
                "it names no coordinate system by an EPSG code; give one with `borough-harness import --crs EPSG:N`";
            return Err(InputError::new(cause).into());
        }
    };
    let (corner, step) = corner_and_step(&mut image)?;
    let first = if key(RASTER_TYPE) == Some(PIXEL_IS_POINT) { corner } else { corner + step / 2.0 };
    let size = image.dimensions().map(|(width, height)| IVec2::new(width as i32, height as i32)).map_err(refused)?;
    let mut tile = Tile::under(extent, Placing { crs, first, step, size })?;

    let void =
        image.get_tag_ascii_string(Tag::GdalNodata).ok().and_then(|text| text.trim_matches(['\0', ' ']).parse().ok());
    let unit = if key(VERTICAL_UNITS).is_some_and(|unit| FEET.contains(&unit)) { 0.3048 } else { 1.0 };
    let (width, height) = image.chunk_dimensions();
    let (piece, wanted) = (IVec2::new(width as i32, height as i32).clamp(IVec2::ONE, IVec2::MAX / 2), tile.wanted());
    let (from, to) = (wanted.first / piece, (wanted.first + wanted.size - 1) / piece);
    for place in (Window { first: from, size: to - from + 1 }).columns() {
        let index = (place.y * ((size.x - 1) / piece.x + 1) + place.x) as u32;
        let heights = as_floats(image.read_chunk(index).map_err(|error| refused_in(index, &error))?);
        let (width, height) = image.chunk_data_dimensions(index);
        let cells = Window { first: place * piece, size: IVec2::new(width as i32, height as i32) };
        for (cell, height) in cells.columns().zip(heights).filter(|(_, height)| Some(*height) != void) {
            tile.set(cell, height * unit);
        }
    }
    Ok(tile)
}

/// Where the first cell's corner lies, and the step to the next in each direction.
fn corner_and_step(image: &mut Decoder<impl Read + Seek>) -> Result<(DVec2, DVec2), InputError> {
    let [tie, scale, matrix] = [Tag::ModelTiepointTag, Tag::ModelPixelScaleTag, Tag::ModelTransformationTag]
        .map(|tag| image.get_tag_f64_vec(tag).unwrap_or_default());
    match (&tie[..], &scale[..], &matrix[..]) {
        (&[column, row, _, x, y, ..], &[east, south, ..], _) => {
            let step = DVec2::new(east, -south);
            Ok((DVec2::new(x, y) - DVec2::new(column, row) * step, step))
        }
        (.., &[east, 0.0, _, x, 0.0, north, _, y, ..]) => Ok((DVec2::new(x, y), DVec2::new(east, north))),
        (.., [_, ..]) => Err(InputError::new("its grid is turned; straighten it with `gdalwarp FILE NEW.tif`")),
        _ => Err(InputError::new("this TIFF does not say where it lies, so it is no GeoTIFF")),
    }
}

fn as_floats(values: DecodingResult) -> Vec<f32> {
    macro_rules! converted {
        ($($kind:ident)+) => {
            match values {
                $(DecodingResult::$kind(values) => values.into_iter().map(|value| value as f32).collect(),)+
                DecodingResult::F16(values) => values.into_iter().map(f32::from).collect(),
                DecodingResult::F32(values) => values,
            }
        };
    }
    converted!(U8 U16 U32 U64 I8 I16 I32 I64 F64)
}

fn refused(error: TiffError) -> InputError {
    InputError::new(format!("this TIFF is damaged, cut off or of a kind that is not read ({error})"))
}

fn refused_in(piece: u32, error: &TiffError) -> InputError {
    InputError::new(format!("strip or tile {piece} is damaged, cut off or of a kind that is not read ({error})"))
}
