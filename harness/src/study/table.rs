//! A CSV file that grows row by row, in order, so that whatever stops a sweep or a search loses no finished row.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::{self, BufRead, BufReader, Write};
use std::path::{Path, PathBuf};

use borough_core::InputError;
use borough_core::cli::{Failure, cannot_write};

pub(super) struct Table {
    path: PathBuf,
    file: File,
    /// The rows that are written, and the bytes that end with the last of them.
    rows: usize,
    bytes: u64,
    /// Rows that wait for one before them.
    early: BTreeMap<usize, Vec<String>>,
}

impl Table {
    pub(super) fn create(path: &Path, heading: &[String]) -> Result<Self, Failure> {
        let file = File::create(path).map_err(|error| cannot_write(path, &error))?;
        let mut table = Self { path: path.into(), file, rows: 0, bytes: 0, early: BTreeMap::new() };
        table.append(heading).map_err(|error| cannot_write(path, &error))?;
        Ok(table)
    }

    /// Goes on after the whole rows of an earlier run. `belongs` hears of each with its index, and `is_right` of the last.
    pub(super) fn resume(
        path: &Path,
        heading: &[String],
        mut belongs: impl FnMut(usize, &[String]) -> bool,
        is_right: impl FnOnce(usize, &[String]) -> bool,
    ) -> Result<Self, Failure> {
        if !path.metadata().is_ok_and(|found| found.is_file() && found.len() > 0) {
            return Self::create(path, heading);
        }
        let unreadable = |error: io::Error| InputError::new(format!("cannot be read: {error}")).within(path.display());
        let foreign = |line: usize| {
            let cause = "this is not from the same sweep or search; leave out --resume to start afresh, or choose another --out";
            InputError::new(cause).within(format!("{}, line {line}", path.display()))
        };
        let mut file = BufReader::new(File::open(path).map_err(unreadable)?);
        let mut line = Vec::new();
        let mut bytes = 0;
        let mut last = Vec::new();
        let mut count = 0;
        while file.read_until(b'\n', &mut line).map_err(unreadable)? > 0 && line.ends_with(b"\n") {
            bytes += line.len() as u64;
            let mut reader = csv::ReaderBuilder::new().has_headers(false).from_reader(&line[..]);
            if let Some(cells) = reader.deserialize::<Vec<String>>().next() {
                last = cells.unwrap_or_default();
                count += 1;
                if last.len() != heading.len() || !if count == 1 { last == heading } else { belongs(count - 2, &last) }
                {
                    return Err(foreign(count).into());
                }
            }
            line.clear();
        }
        if count == 0 || count > 1 && !is_right(count - 2, &last) {
            return Err(foreign(count.max(1)).into());
        }
        let file = File::options().append(true).open(path).and_then(|file| file.set_len(bytes).map(|()| file));
        let file = file.map_err(|error| cannot_write(path, &error))?;
        Ok(Self { path: path.into(), file, rows: count - 1, bytes, early: BTreeMap::new() })
    }

    pub(super) fn len(&self) -> usize {
        self.rows
    }

    /// `index` counts from 0.
    pub(super) fn put(&mut self, index: usize, cells: Vec<String>) -> Result<(), Failure> {
        self.early.insert(index, cells);
        while let Some(cells) = self.early.remove(&self.rows) {
            let kept = format!("{} rows are kept, and --resume goes on from there", self.rows);
            self.append(&cells)
                .map_err(|error| Failure::Work(format!("{}; {kept}", cannot_write(&self.path, &error))))?;
            self.rows += 1;
        }
        Ok(())
    }

    /// A row is there whole or not at all.
    fn append(&mut self, cells: &[String]) -> io::Result<()> {
        let mut line = csv::Writer::from_writer(Vec::new());
        line.write_record(cells)?;
        let line = line.into_inner().map_err(|error| error.into_error())?;
        self.file.write_all(&line).inspect_err(|_| drop(self.file.set_len(self.bytes)))?;
        self.bytes += line.len() as u64;
        Ok(())
    }
}
