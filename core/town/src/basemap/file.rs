//! The `.basemap` file: a magic line, a version, a checksum, and the contents in Postcard, deflated.

use borough_space::document::InputError;
use xxhash_rust::xxh3::xxh3_64;

use super::Basemap;
use super::record::Record;

pub(super) const MAGIC: &[u8] = b"Borough basemap\n";
/// The newest version of the format.
pub(super) const VERSION: u32 = 2;

#[cfg(feature = "import")]
impl Record {
    pub(crate) fn into_bytes(mut self) -> Result<Vec<u8>, InputError> {
        /// Higher levels take several times as long, and save little.
        const LEVEL: u8 = 1;
        let supplement = self.take_supplement();
        let contents = postcard::to_stdvec(&(self, supplement)).map_err(|error| InputError::new(error.to_string()))?;
        let packed = miniz_oxide::deflate::compress_to_vec(&contents, LEVEL);
        Ok([MAGIC, &VERSION.to_le_bytes(), &xxh3_64(&contents).to_le_bytes(), &packed].concat())
    }
}

/// The record, the hash of the file's contents, and its version.
pub(super) fn read(bytes: &[u8]) -> Result<(Record, u64, u32), InputError> {
    let damaged = |cause: &str| InputError::new(format!("this basemap is damaged ({cause}); import the town again"));
    let rest = bytes
        .strip_prefix(MAGIC)
        .ok_or_else(|| InputError::new("this is not a basemap; `borough-harness import` makes one from map data"))?;
    let (version, rest) = rest.split_first_chunk().ok_or_else(|| damaged("it is cut off"))?;
    let version = u32::from_le_bytes(*version);
    if !(1..=VERSION).contains(&version) {
        return Err(InputError::new(format!(
            "this basemap has format version {version}, and this release reads up to {VERSION}; update Borough"
        )));
    }
    let (checksum, packed) = rest.split_first_chunk().ok_or_else(|| damaged("it is cut off"))?;
    let contents = miniz_oxide::inflate::decompress_to_vec_with_limit(packed, Basemap::MAX_BYTES)
        .map_err(|_| damaged("it is cut off or cannot be unpacked"))?;
    let hash = xxh3_64(&contents);
    if hash != u64::from_le_bytes(*checksum) {
        return Err(damaged("its checksum is wrong"));
    }
    let (mut record, rest): (Record, _) =
        postcard::take_from_bytes(&contents).map_err(|error| damaged(&error.to_string()))?;

    let fits = version == 1 || record.add(postcard::from_bytes(rest).map_err(|error| damaged(&error.to_string()))?);
    if fits && record.is_sound() { Ok((record, hash, version)) } else { Err(damaged("its parts do not fit")) }
}
