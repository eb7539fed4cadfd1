//! A file's contents: unpacked, held to a size, and as text with line numbers.

use std::io;
use std::io::{BufRead, BufReader, Cursor, Read, Seek};
use std::path::{Path, PathBuf};

use borough_space::document::{InputError, as_utf8};

use super::Disk;

/// The largest file, also once it is unpacked.
pub(super) const MAX_BYTES: u64 = 4_000_000_000;
const TOO_LARGE: &str = "a file may hold at most 4 GB, also once it is unpacked; cut it with `osmium extract`";
const BUFFER: usize = 1 << 16;

pub(in crate::import) type Contents = BufReader<Limited>;

pub(in crate::import) struct Source {
    /// Of the file, or of what is in its archive.
    pub(in crate::import) name: String,
    pub(in crate::import) is_packed: bool,
    pub(in crate::import) contents: Contents,
}

/// Fails, where `Read::take` would end quietly.
pub(in crate::import) struct Limited {
    inner: Box<dyn Read + Send>,
    left: u64,
}

impl Read for Limited {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.inner.read(buffer)?;
        self.left = self.left.checked_sub(count as u64).ok_or_else(|| io::Error::other(TOO_LARGE))?;
        Ok(count)
    }
}

pub(in crate::import) fn open(disk: &Disk, path: &Path) -> Result<Source, InputError> {
    let (file, size) = disk.open(path)?;
    if size > MAX_BYTES {
        return Err(InputError::new(TOO_LARGE));
    }
    let mut name = path.file_name().unwrap_or_default().to_string_lossy().into_owned();
    let mut file = BufReader::with_capacity(BUFFER, file);
    let mut is_packed = true;
    let inner: Box<dyn Read + Send> = match file.fill_buf().map_err(InputError::unreadable)? {
        [0x1f, 0x8b, ..] => Box::new(flate2::bufread::MultiGzDecoder::new(file)),
        [b'B', b'Z', b'h', ..] => Box::new(bzip2::bufread::MultiBzDecoder::new(file)),
        [b'P', b'K', 3, 4, ..] => Box::new(Cursor::new(unzip(file, &mut name)?)),
        [0xfd, b'7', b'z', b'X', b'Z', ..] | [0x28, 0xb5, 0x2f, 0xfd, ..] => {
            return Err(InputError::new(
                "Borough reads gzip, bzip2 and zip, but not xz or zstd; unpack the file first",
            ));
        }
        _ => {
            is_packed = false;
            Box::new(file)
        }
    };
    Ok(Source { name, is_packed, contents: BufReader::with_capacity(BUFFER, Limited { inner, left: MAX_BYTES }) })
}

/// The largest file in an archive, which passes over read-me files and the like.
fn unzip(file: impl Read + Seek, name: &mut String) -> Result<Vec<u8>, InputError> {
    let mut archive = zip::ZipArchive::new(file).map_err(damaged)?;
    let sizes = (0..archive.len()).filter_map(|index| Some((archive.by_index_raw(index).ok()?.size(), index)));
    let (size, index) = sizes.max().ok_or_else(|| InputError::new("this zip file is empty"))?;
    if size > MAX_BYTES {
        return Err(InputError::new(TOO_LARGE));
    }
    let entry = archive.by_index(index).map_err(damaged)?;
    let mut bytes = Vec::new();
    *name = String::from_utf8_lossy(entry.name_raw()).rsplit('/').next().unwrap_or_default().to_owned();
    entry.take(size).read_to_end(&mut bytes).map_err(unreadable)?;
    Ok(bytes)
}

/// The Shapefiles in a zip archive, and a disk that has them with their sidecars. `None` for any other file.
pub(super) fn zipped_shapefiles(disk: &Disk, path: &Path) -> Result<Option<(Vec<PathBuf>, Disk)>, InputError> {
    let mut file = BufReader::new(disk.open(path)?.0);
    if !file.fill_buf().map_err(InputError::unreadable)?.starts_with(b"PK\x03\x04") {
        return Ok(None);
    }
    let mut archive = zip::ZipArchive::new(file).map_err(damaged)?;
    let mut members = Vec::new();
    for index in 0..archive.len() {
        let entry = archive.by_index_raw(index).map_err(damaged)?;
        let name = String::from_utf8_lossy(entry.name_raw()).into_owned();
        let extension = extension_of(name.as_ref());
        // A Mac adds a hidden twin of each file.
        if ["shp", "shx", "dbf", "prj", "cpg"].contains(&&*extension) && !name.contains("__MACOSX/") {
            members.push((index, path.join(name.trim_start_matches('/')), entry.size(), extension == "shp"));
        }
    }
    let shapefiles: Vec<PathBuf> = members.iter().filter(|member| member.3).map(|member| member.1.clone()).collect();
    if shapefiles.is_empty() {
        return Ok(None);
    } else if members.iter().fold(0, |sum: u64, member| sum.saturating_add(member.2)) > MAX_BYTES {
        return Err(InputError::new(TOO_LARGE));
    }
    let mut files = Vec::new();
    for (index, name, size, _) in members {
        let mut bytes = Vec::new();
        archive
            .by_index(index)
            .map_err(damaged)?
            .take(size.saturating_add(1))
            .read_to_end(&mut bytes)
            .map_err(unreadable)?;
        files.push((name, bytes));
    }
    Ok(Some((shapefiles, Disk::in_memory(files))))
}

fn damaged(error: zip::result::ZipError) -> InputError {
    InputError::damaged("zip file", error)
}

/// In lower case, and empty if there is none.
pub(super) fn extension_of(path: &Path) -> String {
    path.extension().unwrap_or_default().to_string_lossy().to_lowercase()
}

impl Source {
    pub(in crate::import) fn into_bytes(mut self) -> Result<Vec<u8>, InputError> {
        let mut bytes = Vec::new();
        self.contents.read_to_end(&mut bytes).map_err(unreadable)?;
        Ok(bytes)
    }
}

pub(in crate::import) fn unreadable(error: io::Error) -> InputError {
    match error.kind() {
        io::ErrorKind::UnexpectedEof => InputError::new("the file is cut off"),
        _ => InputError::unreadable(error),
    }
}

/// UTF-8 without a byte-order mark, from that or UTF-16.
pub(in crate::import) struct Text {
    inner: BufReader<Box<dyn Read>>,
    /// That of the next byte, counted from 1.
    pub(in crate::import) line: usize,
}

impl Text {
    pub(in crate::import) fn new(contents: Contents) -> Self {
        let decoded = as_utf8(contents);
        Self { inner: BufReader::with_capacity(BUFFER, Box::new(decoded)), line: 1 }
    }

    /// Passes over blank space, and gives the byte after it.
    pub(in crate::import) fn first_mark(&mut self) -> Result<Option<u8>, InputError> {
        loop {
            match self.fill_buf().map_err(unreadable)?.first() {
                Some(byte) if byte.is_ascii_whitespace() => self.consume(1),
                other => return Ok(other.copied()),
            }
        }
    }
}

impl Read for Text {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.inner.read(buffer)
    }
}

impl BufRead for Text {
    fn fill_buf(&mut self) -> io::Result<&[u8]> {
        self.inner.fill_buf()
    }

    fn consume(&mut self, count: usize) {
        self.line += self.inner.buffer()[..count].iter().filter(|&&byte| byte == b'\n').count();
        self.inner.consume(count);
    }
}

pub(super) fn is_tiff(start: &[u8]) -> bool {
    matches!(start, [b'I', b'I', 42 | 43, 0, ..] | [b'M', b'M', 0, 42 | 43, ..])
}

pub(super) fn is_hgt(name: &str) -> bool {
    name.to_lowercase().split('.').skip(1).any(|extension| extension == "hgt")
}

/// Whether a file is of a kind that holds only heights.
pub(super) fn is_binary_heights(path: &Path, start: &[u8]) -> bool {
    is_tiff(start) || is_hgt(&path.to_string_lossy())
}
