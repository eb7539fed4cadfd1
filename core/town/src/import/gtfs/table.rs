//! The tables of a GTFS feed, in a zip file or a folder.

use std::fs::File;
use std::io::{BufRead, BufReader, Read};
use std::path::{Path, PathBuf};

use borough_space::document::{InputError, as_utf8, printable};
use csv::{ByteRecord, StringRecord};
use zip::ZipArchive;

use crate::import::Sheet;

/// The most bytes of one table, once it is unpacked.
const MOST_BYTES: u64 = 4 << 30;

pub(super) enum Tables {
    Folder(PathBuf),
    Zip(ZipArchive<BufReader<File>>),
}

/// One cell, without the spaces around it. A column that the table lacks is empty.
#[derive(Clone, Copy)]
pub(super) struct Cell<'a> {
    column: &'static str,
    pub(super) bytes: &'a [u8],
}

impl Cell<'_> {
    pub(super) fn text(self) -> String {
        String::from_utf8_lossy(self.bytes).into_owned()
    }

    /// `None` if it is empty. `expected` ends the sentence "it must be".
    pub(super) fn read<T>(self, expected: &str, parse: impl Fn(&str) -> Option<T>) -> Result<Option<T>, InputError> {
        match str::from_utf8(self.bytes).ok().and_then(parse) {
            None if !self.bytes.is_empty() => Err(self.must_be(expected)),
            value => Ok(value),
        }
    }

    /// The same for a cell that may not be empty.
    pub(super) fn need<T>(self, expected: &str, parse: impl Fn(&str) -> Option<T>) -> Result<T, InputError> {
        self.read(expected, parse)?.ok_or_else(|| self.must_be(expected))
    }

    fn must_be(self, expected: &str) -> InputError {
        InputError::new(format!("`{}` must be {expected}, and is `{}`", self.column, printable(&self.text())))
    }
}

impl Tables {
    pub(super) fn open(path: &Path) -> Result<Self, InputError> {
        if path.is_dir() {
            return Ok(Self::Folder(path.into()));
        }
        let file = BufReader::new(File::open(path).map_err(InputError::unreadable)?);
        let damaged = |error| InputError::new(format!("this is no zip file, or it is damaged or cut off ({error})"));
        ZipArchive::new(file).map(Self::Zip).map_err(damaged)
    }

    /// Gives each row's cells in `columns`, of which the table must have the first `needed`. Says whether it is there.
    pub(super) fn rows<const N: usize>(
        &mut self,
        name: &str,
        columns: [&'static str; N],
        needed: usize,
        take: impl FnMut([Cell<'_>; N]) -> Result<(), InputError>,
    ) -> Result<bool, InputError> {
        let read = || match self.file(name)? {
            Some(file) => read_rows(file, columns, needed, take).map(|()| true),
            None => Ok(false),
        };
        read().map_err(|error| error.within(name))
    }

    /// Whatever its letter case, and in any folder of a zip file.
    fn file(&mut self, name: &str) -> Result<Option<Box<dyn Read + '_>>, InputError> {
        let is_it = |path: &Path| path.file_name().is_some_and(|own| own.eq_ignore_ascii_case(name));
        match self {
            Self::Folder(folder) => {
                let mut paths = folder.read_dir().map_err(InputError::unreadable)?.flatten().map(|entry| entry.path());
                let file =
                    paths.find(|path| is_it(path)).map(File::open).transpose().map_err(InputError::unreadable)?;
                Ok(file.map(|file| Box::new(file) as Box<dyn Read>))
            }
            Self::Zip(archive) => {
                let count = archive.len();
                let has_the_name = |&index: &usize| {
                    let entry = archive.by_index_raw(index);
                    entry.is_ok_and(|it| is_it(String::from_utf8_lossy(it.name_raw()).replace('\\', "/").as_ref()))
                };
                let Some(index) = (0..count).find(has_the_name) else { return Ok(None) };
                let file =
                    archive.by_index(index).map_err(|error| InputError::new(format!("it is damaged ({error})")))?;
                Ok(Some(Box::new(file)))
            }
        }
    }
}

fn read_rows<const N: usize>(
    file: impl Read,
    columns: [&'static str; N],
    needed: usize,
    mut take: impl FnMut([Cell<'_>; N]) -> Result<(), InputError>,
) -> Result<(), InputError> {
    let mut text = BufReader::new(as_utf8(file.take(MOST_BYTES)));
    // An optional table is often left empty.
    if text.fill_buf().map_err(InputError::unreadable)?.is_empty() {
        return Ok(());
    }
    let places_in = |header: &StringRecord| {
        let places = columns.map(|name| header.iter().position(|cell| cell.eq_ignore_ascii_case(name)));
        places[0].and(Some(places))
    };
    let (places, mut sheet) = Sheet::open(text, places_in)?.ok_or_else(|| lacks(columns[0]))?;
    if let Some(missing) = (0..needed).find(|&column| places[column].is_none()) {
        return Err(lacks(columns[missing]));
    }
    let mut row = ByteRecord::new();
    while let Some(line) = sheet.next_row(&mut row)? {
        let cells = std::array::from_fn(|column| Cell {
            column: columns[column],
            bytes: places[column].and_then(|place| row.get(place)).unwrap_or_default().trim_ascii(),
        });
        if cells.iter().any(|cell| !cell.bytes.is_empty()) {
            take(cells).map_err(|error| error.on_line(Some(line)))?;
        }
    }
    Ok(())
}

fn lacks(column: &str) -> InputError {
    InputError::new(format!("it has no column `{column}`"))
}
