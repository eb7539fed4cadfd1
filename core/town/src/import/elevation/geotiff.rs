//! GeoTIFF, geographic or projected. Only the strips or tiles in sight of the town are unpacked.

use std::io::{BufReader, Cursor, Read, Seek};
use std::path::Path;

use borough_space::Window;
use borough_space::document::InputError;
use glam::{DVec2, IVec2};
use tiff::TiffError;
use tiff::decoder::{Decoder, DecodingResult};
use tiff::tags::Tag;

use super::{Placing, Tile, TileError};
use crate::import::earth::{FOOT, counts_in_feet};
use crate::import::extent::Extent;
use crate::import::source::Source;
use crate::import::{Crs, Disk};

/// The geo keys that are read, and some of their values.
const MODEL_TYPE: u16 = 1024;
const PROJECTED: u16 = 1;
const RASTER_TYPE: u16 = 1025;
const PIXEL_IS_POINT: u16 = 2;
const GEOGRAPHIC_CRS: u16 = 2048;
const PROJECTED_CRS: u16 = 3072;
const USER_DEFINED: u16 = 32767;
const VERTICAL_CRS: u16 = 4096;
const VERTICAL_UNITS: u16 = 4099;
const FEET: [u16; 2] = [9002, 9003];
/// Values of the compression tag that are not read.
const NOT_UNPACKED: [(u16, &str); 6] =
    [(7, "JPEG"), (34_887, "LERC"), (34_925, "LZMA"), (50_000, "zstd"), (50_001, "WebP"), (52_546, "JPEG XL")];
/// The tag in which GDAL keeps a band's scale, offset and unit, as XML.
const GDAL_METADATA: Tag = Tag::Unknown(42_112);

pub(super) fn read(
    disk: &Disk,
    path: &Path,
    source: Source,
    crs: Option<&Crs>,
    extent: &Extent,
) -> Result<Tile, TileError> {
    if source.is_packed {
        decode(Cursor::new(source.into_bytes()?), crs, extent)
    } else {
        decode(BufReader::new(disk.open(path)?.0), crs, extent)
    }
}

fn decode(file: impl Read + Seek, named: Option<&Crs>, extent: &Extent) -> Result<Tile, TileError> {
    let mut image = Decoder::new(file).map_err(refused)?;
    let convert = "convert it with `gdal_translate -co COMPRESS=DEFLATE FILE NEW.tif`";
    let mut tag = |tag: Tag| image.find_tag_unsigned_vec::<u64>(tag).map(Option::unwrap_or_default).map_err(refused);
    let compression = tag(Tag::Compression)?;
    let bands = tag(Tag::SamplesPerPixel)?.first().map_or(1, |&bands| bands as usize);
    let has_alpha = bands == 2 && matches!(tag(Tag::ExtraSamples)?[..], [1 | 2]);
    let is_planar = tag(Tag::PlanarConfiguration)? == [2];
    let byte_counts = [tag(Tag::TileByteCounts)?, tag(Tag::StripByteCounts)?].concat();
    if let Some((_, name)) = NOT_UNPACKED.iter().find(|(code, _)| compression == [u64::from(*code)]) {
        return Err(InputError::new(format!("it is compressed with {name}, which is not read; {convert}")).into());
    } else if bands > 1 && !has_alpha {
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
    let metadata = image.get_tag_ascii_string(GDAL_METADATA).unwrap_or_default();
    let is_in_feet = match (key(VERTICAL_UNITS), key(VERTICAL_CRS), item(&metadata, "unittype")) {
        (Some(unit), ..) => Some(FEET.contains(&unit)),
        (None, Some(code), _) if code != USER_DEFINED => Some(counts_in_feet(code)),
        (.., unit) => unit.map(|unit| ["ft", "foot", "feet"].iter().any(|word| unit.to_lowercase().contains(word))),
    };
    let unit = is_in_feet.map(|is_in_feet| if is_in_feet { FOOT } else { 1.0 });
    let mut tile = Tile::under(extent, Placing { crs, first, step, size }, unit)?;
    let void =
        image.get_tag_ascii_string(Tag::GdalNodata).ok().and_then(|text| text.trim_matches(['\0', ' ']).parse().ok());
    let [scale, offset] = scale_and_offset(&mut image, &metadata, key(VERTICAL_CRS).is_some());
    let (width, height) = image.chunk_dimensions();
    let piece = IVec2::new(width as i32, height as i32).clamp(IVec2::ONE, IVec2::MAX / 2);
    let wanted = tile.wanted();
    let from = wanted.first / piece;
    let to = (wanted.first + wanted.size - 1) / piece;
    for place in (Window { first: from, size: to - from + 1 }).columns() {
        let index = (place.y * ((size.x - 1) / piece.x + 1) + place.x) as u32;
        // A sparse file leaves out the pieces that are all voids.
        if byte_counts.get(index as usize) == Some(&0) {
            continue;
        }
        let mut read = |index: u32| image.read_chunk(index).map(as_floats).map_err(|error| refused_in(index, &error));
        let values = read(index)?;
        let heights: Vec<f32> = match (has_alpha, is_planar) {
            (false, _) => values,
            (true, false) => values.as_chunks().0.iter().map(|&[height, alpha]| masked(height, alpha)).collect(),
            (true, true) => values
                .into_iter()
                .zip(read(index + byte_counts.len() as u32 / 2)?)
                .map(|(height, alpha)| masked(height, alpha))
                .collect(),
        };
        let (width, height) = image.chunk_data_dimensions(index);
        let cells = Window { first: place * piece, size: IVec2::new(width as i32, height as i32) };
        for (cell, height) in cells.columns().zip(heights).filter(|(_, height)| Some(*height) != void) {
            tile.set(cell, height * scale + offset);
        }
    }
    Ok(tile)
}

fn masked(height: f32, alpha: f32) -> f32 {
    if alpha > 0.0 { height } else { f32::NAN }
}

/// The text of the item with this role in GDAL's metadata.
fn item<'a>(metadata: &'a str, role: &str) -> Option<&'a str> {
    let (_, rest) = metadata.split_once(&format!("role=\"{role}\""))?;
    Some(rest.split_once('>')?.1.split_once('<')?.0.trim())
}

/// From a stored value to a height. With a system of heights, GeoTIFF's own tags may hold them.
fn scale_and_offset(image: &mut Decoder<impl Read + Seek>, metadata: &str, has_vertical_crs: bool) -> [f32; 2] {
    let mut own = |tag: Tag, place: usize| {
        image.get_tag_f64_vec(tag).ok()?.get(place).copied().filter(|&it| has_vertical_crs && it != 0.0)
    };
    let [scale, offset] =
        ["scale", "offset"].map(|role| item(metadata, role).and_then(|text| text.parse::<f64>().ok()));
    [
        scale.or(own(Tag::ModelPixelScaleTag, 2)).unwrap_or(1.0) as f32,
        offset.or(own(Tag::ModelTiepointTag, 5)).unwrap_or(0.0) as f32,
    ]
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
