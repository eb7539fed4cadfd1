//! A field as a GeoTIFF, in the world's own transverse Mercator.

use std::io::{self, Cursor, Write};

use borough_space::Field;
use tiff::TiffResult;
use tiff::encoder::colortype::Gray32Float;
use tiff::encoder::{Compression, DeflateLevel, TiffEncoder};
use tiff::tags::Tag;

use super::Globe;

const USER_DEFINED: u16 = 32767;
/// The keys with a whole value: a projected model, pixels that are areas, WGS84, a system and a projection of our own,
/// transverse Mercator, and metres.
const CODES: [[u16; 2]; 7] =
    [[1024, 1], [1025, 1], [2048, 4326], [3072, USER_DEFINED], [3074, USER_DEFINED], [3075, 1], [3076, 9001]];

pub fn write(
    field: &Field<f32>,
    globe: &Globe,
    about: &str,
    credit: Option<&str>,
    file: &mut dyn Write,
) -> io::Result<()> {
    file.write_all(&encode(field, globe, about, credit).map_err(io::Error::other)?)
}

fn encode(field: &Field<f32>, globe: &Globe, about: &str, credit: Option<&str>) -> TiffResult<Vec<u8>> {
    let ([latitude, longitude], corner, size) = (globe.origin, field.first().as_dvec2(), field.size().as_uvec2());
    // The origin, the false easting and northing, and the scale.
    let numbers = [(3080, longitude), (3081, latitude), (3082, 0.0), (3083, 0.0), (3092, 1.0)];
    let mut keys = vec![1, 1, 0, (CODES.len() + numbers.len()) as u16];
    keys.extend(CODES.into_iter().flat_map(|[key, value]| [key, 0, 1, value]));
    keys.extend(
        numbers.iter().zip(0..).flat_map(|((key, _), place)| [*key, Tag::GeoDoubleParamsTag.to_u16(), 1, place]),
    );

    let mut file = Cursor::new(Vec::new());
    let mut encoder = TiffEncoder::new(&mut file)?.with_compression(Compression::Deflate(DeflateLevel::Fast));
    let mut image = encoder.new_image::<Gray32Float>(size.x, size.y)?;
    let tags = image.encoder();
    tags.write_tag(Tag::ModelPixelScaleTag, &[1.0, 1.0, 0.0][..])?;
    tags.write_tag(Tag::ModelTiepointTag, &[0.0, 0.0, 0.0, corner.x, -corner.y, 0.0][..])?;
    tags.write_tag(Tag::GeoKeyDirectoryTag, &keys[..])?;
    tags.write_tag(Tag::GeoDoubleParamsTag, &numbers.map(|(_, number)| number)[..])?;
    tags.write_tag(Tag::GdalNodata, "nan")?;
    tags.write_tag(Tag::ImageDescription, about)?;
    if let Some(credit) = credit {
        // A TIFF's text is ASCII.
        tags.write_tag(Tag::Copyright, &*credit.replace('©', "(c)").replace(|it: char| !it.is_ascii(), "?"))?;
    }
    image.write_data(&field.values)?;
    Ok(file.into_inner())
}
