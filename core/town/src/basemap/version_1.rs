//! Version 1 of the format: after the version come a checksum and the whole town, in one deflated piece of Postcard.

use borough_space::Bounds;
use borough_space::document::InputError;
use serde::Deserialize;
use xxhash_rust::xxh3::xxh3_64;

use super::file::{LARGEST_BLOCK, Raster, VERSION_END, damaged};
use super::grid::Grid;
use super::record::Features;
use super::writer::Writer;
use super::{Location, Storage};
use crate::layout::GroundKind;

#[derive(Deserialize)]
struct Record {
    location: Location,
    heights: Grid,
    crowding: Grid,
    features: Features,
}

/// The same town as a file of the newest version, and the hash that it has always had.
pub(super) fn migrate(storage: &dyn Storage) -> Result<(Vec<u8>, u64), InputError> {
    let rest = storage.read(VERSION_END..storage.size()).map_err(InputError::unreadable)?;
    let (checksum, packed) = rest.split_first_chunk().ok_or_else(|| damaged("it is cut off"))?;
    let contents = miniz_oxide::inflate::decompress_to_vec_with_limit(packed, LARGEST_BLOCK)
        .map_err(|_| damaged("it is cut off or cannot be unpacked"))?;
    let hash = xxh3_64(&contents);
    if hash != u64::from_le_bytes(*checksum) {
        return Err(damaged("its checksum is wrong"));
    }
    let Record { location, heights, crowding, mut features } =
        postcard::from_bytes(&contents).map_err(|error| damaged(&error.to_string()))?;
    if !(heights.is_sound() && crowding.is_sound() && features.is_sound()) {
        return Err(damaged("its parts do not fit"));
    }

    // An id was a place in a list. It stays, since it seeds the looks of a building.
    for (way, id) in features.ways.iter_mut().zip(1..) {
        way.id = id;
    }
    let parks = features.grounds.iter_mut().filter(|ground| ground.kind == GroundKind::Park).map(|park| &mut park.id);
    for (own, id) in parks.chain(features.houses.iter_mut().map(|house| &mut house.id)).zip(1..) {
        *own = id;
    }

    let mut writer = Writer::new(heights.window, crowding.window);
    for (raster, grid) in [(Raster::Heights, heights), (Raster::Crowding, crowding)] {
        let values = grid.values(|value| value);
        writer.add_raster(raster, Bounds::EVERYWHERE, |corner| grid.window.index(corner).map_or(0, |it| values[it]));
    }
    writer.add_features(features);
    Ok((writer.finish(location, None), hash))
}
