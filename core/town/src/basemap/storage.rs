//! Where the bytes of a basemap come from: memory, a file, or a web server.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};
use std::ops::Range;
use std::sync::{Mutex, PoisonError};

/// The bytes of a `.basemap` file, which are read by range.
pub trait Storage: Send + Sync {
    /// In bytes.
    fn size(&self) -> u64;

    /// The range lies within its size.
    fn read(&self, range: Range<u64>) -> io::Result<Vec<u8>>;

    /// Whether the range can be read without a wait. If it cannot, asking starts to fetch it.
    fn has(&self, _: Range<u64>) -> bool {
        true
    }
}

impl Storage for Vec<u8> {
    fn size(&self) -> u64 {
        self.len() as u64
    }

    fn read(&self, range: Range<u64>) -> io::Result<Vec<u8>> {
        Ok(self[range.start as usize..range.end as usize].to_vec())
    }
}

pub(super) struct OpenFile {
    file: Mutex<File>,
    size: u64,
}

impl OpenFile {
    pub(super) fn new(file: File) -> io::Result<Self> {
        Ok(Self { size: file.metadata()?.len(), file: Mutex::new(file) })
    }
}

impl Storage for OpenFile {
    fn size(&self) -> u64 {
        self.size
    }

    fn read(&self, range: Range<u64>) -> io::Result<Vec<u8>> {
        let mut file = self.file.lock().unwrap_or_else(PoisonError::into_inner);
        let mut bytes = vec![0; (range.end - range.start) as usize];
        file.seek(SeekFrom::Start(range.start))?;
        file.read_exact(&mut bytes)?;
        Ok(bytes)
    }
}
