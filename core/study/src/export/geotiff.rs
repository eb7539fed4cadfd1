//! A field as a GeoTIFF: in a planner's grid, or else in the world's own transverse Mercator.

use std::io::{self, Cursor, Write};

use borough_space::{Bounds, Field};
use glam::{DAffine2, DVec2, IVec2};
use tiff::TiffResult;
use tiff::encoder::colortype::Gray32Float;
use tiff::encoder::{Compression, DeflateLevel, TiffEncoder};
use tiff::tags::Tag;

use super::{Globe, Grid};

const USER_DEFINED: u16 = 32767;
/// The keys of any picture: a projected model, and pixels that are areas.
const MODEL: [[u16; 2]; 2] = [[1024, 1], [1025, 1]];
const PROJECTED_SYSTEM: u16 = 3072;
/// The world's own system: WGS84, a system and a projection of our own, transverse Mercator, and metres.
const OWN_SYSTEM: [[u16; 2]; 5] =
    [[2048, 4326], [PROJECTED_SYSTEM, USER_DEFINED], [3074, USER_DEFINED], [3075, 1], [3076, 9001]];

/// Pixels, and where they lie.
struct PlacedPixels {
    size: IVec2,
    values: Vec<f32>,
    /// The easting and northing of its north-west corner, and the side of a pixel in their unit.
    corner: DVec2,
    pixel: f64,
    /// The keys that have a whole value, and those that have a fraction.
    codes: Vec<[u16; 2]>,
    numbers: Vec<(u16, f64)>,
}

pub fn write(
    field: &Field<f32>,
    globe: &Globe,
    grid: Option<&Grid>,
    about: &str,
    credit: Option<&str>,
    file: &mut dyn Write,
) -> io::Result<()> {
    let picture = grid.map_or_else(|| in_the_world(field, globe), |grid| on_a_grid(field, grid));
    file.write_all(&encode(&picture, about, credit).map_err(io::Error::other)?)
}

fn in_the_world(field: &Field<f32>, globe: &Globe) -> PlacedPixels {
    let [latitude, longitude] = globe.origin;
    let corner = field.first().as_dvec2();
    PlacedPixels {
        size: field.size(),
        values: field.values.clone(),
        corner: corner.with_y(-corner.y),
        pixel: 1.0,
        codes: [&MODEL[..], &OWN_SYSTEM].concat(),
        // The origin, the false easting and northing, and the scale.
        numbers: vec![(3080, longitude), (3081, latitude), (3082, 0.0), (3083, 0.0), (3092, 1.0)],
    }
}

/// A grid is turned against the world, so each of its metres takes the value of the nearest column.
fn on_a_grid(field: &Field<f32>, grid: &Grid) -> PlacedPixels {
    let pixel = 1.0 / grid.unit();
    let around = Bounds::of(&field.bounds().corners().map(|corner| grid.place(corner) / pixel));
    let first = around.min.floor();
    let size = (around.max.ceil() - around.min.floor()).as_ivec2();
    let corner = DVec2::new(first.x, first.y + f64::from(size.y)) * pixel;
    // Over a few kilometres, one projection is as good as straight on the other.
    let exact = |pixels: DVec2| grid.in_the_world(corner + pixels.with_y(-pixels.y) * pixel).unwrap_or(DVec2::NAN);
    let [across, down] =
        [DVec2::X, DVec2::Y].map(|way| (exact(way * size.as_dvec2()) - exact(DVec2::ZERO)) / way.dot(size.as_dvec2()));
    let to_the_world = DAffine2::from_cols(across, down, exact(DVec2::ZERO));
    let value = |pixel: IVec2| {
        field.get(to_the_world.transform_point2(pixel.as_dvec2() + 0.5).floor().as_ivec2()).unwrap_or(f32::NAN)
    };
    let values = borough_space::indices(IVec2::ZERO, size - 1).map(value).collect();
    PlacedPixels {
        size,
        values,
        corner,
        pixel,
        codes: [&MODEL[..], &[[PROJECTED_SYSTEM, grid.code]]].concat(),
        numbers: Vec::new(),
    }
}

fn encode(
    PlacedPixels { size, values, corner, pixel, codes, numbers }: &PlacedPixels,
    about: &str,
    credit: Option<&str>,
) -> TiffResult<Vec<u8>> {
    let mut keys = vec![1, 1, 0, (codes.len() + numbers.len()) as u16];
    keys.extend(codes.iter().flat_map(|&[key, value]| [key, 0, 1, value]));
    keys.extend(
        numbers.iter().zip(0..).flat_map(|((key, _), place)| [*key, Tag::GeoDoubleParamsTag.to_u16(), 1, place]),
    );

    let mut file = Cursor::new(Vec::new());
    let mut encoder = TiffEncoder::new(&mut file)?.with_compression(Compression::Deflate(DeflateLevel::Fast));
    let mut image = encoder.new_image::<Gray32Float>(size.x as u32, size.y as u32)?;
    let tags = image.encoder();
    tags.write_tag(Tag::ModelPixelScaleTag, &[*pixel, *pixel, 0.0][..])?;
    tags.write_tag(Tag::ModelTiepointTag, &[0.0, 0.0, 0.0, corner.x, corner.y, 0.0][..])?;
    tags.write_tag(Tag::GeoKeyDirectoryTag, &keys[..])?;
    if !numbers.is_empty() {
        tags.write_tag(Tag::GeoDoubleParamsTag, &numbers.iter().map(|(_, number)| *number).collect::<Vec<f64>>()[..])?;
    }
    tags.write_tag(Tag::GdalNodata, "nan")?;
    tags.write_tag(Tag::ImageDescription, about)?;
    if let Some(credit) = credit {
        // A TIFF's text is ASCII.
        tags.write_tag(Tag::Copyright, &*credit.replace('©', "(c)").replace(|it: char| !it.is_ascii(), "?"))?;
    }
    image.write_data(values)?;
    Ok(file.into_inner())
}
