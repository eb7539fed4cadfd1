//! A world in a folder: one SQLite file, a copy of any basemap, and a lock for its one writer.

use std::collections::BTreeMap;
use std::error::Error;
use std::fs::{File, TryLockError};
use std::io::ErrorKind;
use std::path::{Path, PathBuf};
use std::time::Duration;

use borough_space::ChunkPos;
use borough_space::document::InputError;
use borough_town::basemap::Basemap;
use borough_town::scenario::Linked;
use rusqlite::{Connection, ErrorCode, OpenFlags, Row, params};
use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::{Save, SavedChunk, Store, check_version, damaged};

const FILE: &str = "world.sqlite";
const BASEMAP: &str = "town.basemap";
const TAKEN: &str = "another game is playing this world";
/// "Boro", which tells the file from other programs'.
const APPLICATION: u32 = 0x426f_726f;
/// SQLite checks its own structure but not the values in it, so each row has a checksum.
const SCHEMA: &str = "
    CREATE TABLE world (id INTEGER PRIMARY KEY CHECK (id = 1), first_scenario TEXT NOT NULL, header TEXT NOT NULL,
                        checksum INTEGER NOT NULL);
    CREATE TABLE chunks (x INTEGER, z INTEGER, edits TEXT NOT NULL, checksum INTEGER NOT NULL,
                         generator INTEGER, copy BLOB, PRIMARY KEY (x, z));";

/// The folder of a saved world, opened to be written.
pub struct Folder {
    path: PathBuf,
    lock: Option<File>,
}

impl Folder {
    /// Reads the world in a folder, even while a game writes it. `None` if there is none.
    pub fn read(folder: &Path) -> Result<Option<Save>, InputError> {
        let save = Self::read_without_its_town(folder)?;
        save.map(|save| Ok(save.with_basemap(read_basemap(&folder.join(BASEMAP))?))).transpose()
    }

    /// Enough of it for a list of worlds.
    pub fn read_without_its_town(folder: &Path) -> Result<Option<Save>, InputError> {
        let path = folder.join(FILE);
        if folder.is_file() {
            return Err(InputError::new("this is a file, and a world is a folder").within(folder.display()));
        }
        let read = || {
            let mut connection = connect(&path).map_err(unreadable)?;
            let file = connection.transaction().map_err(unreadable)?;
            let pragma = |name| file.pragma_query_value(None, name, |row| row.get::<_, u32>(0)).map_err(unreadable);
            check_version(if pragma("application_id")? == APPLICATION { pragma("user_version")?.into() } else { 0 })?;
            match file.query_row("PRAGMA integrity_check(1)", [], |row| row.get::<_, String>(0)).map_err(unreadable)? {
                verdict if verdict == "ok" => {
                    read_rows(&file).map_err(unreadable)?.ok_or_else(|| damaged("a checksum is wrong"))
                }
                verdict => Err(damaged(verdict.replace('\n', " "))),
            }
        };
        let is_there = match path.try_exists() {
            Err(error) if error.kind() == ErrorKind::NotADirectory => false,
            found => found.map_err(|error| InputError::unreadable(error).within(folder.display()))?,
        };
        is_there.then(read).transpose().map_err(|error| error.within(path.display()))
    }

    /// Claims a folder, unless another game has. One that cannot be written yet is tried again with each write.
    pub fn claim(folder: &Path) -> Result<Self, String> {
        let mut claimed = Self { path: folder.to_owned(), lock: None };
        match claimed.lock() {
            Err(TryLockError::WouldBlock) => Err(format!("{}: {TAKEN}", folder.display())),
            _ => Ok(claimed),
        }
    }

    /// The system lets go of the lock when the process ends, however it ends.
    fn lock(&mut self) -> Result<(), TryLockError> {
        if self.lock.is_none() {
            let file = std::fs::create_dir_all(&self.path).and_then(|()| File::create(self.path.join("lock")));
            let file = file.map_err(TryLockError::Error)?;
            file.try_lock()?;
            self.lock = Some(file);
        }
        Ok(())
    }

    fn try_to_write(&mut self, changes: &Save) -> Result<(), Box<dyn Error>> {
        match self.lock() {
            Err(TryLockError::WouldBlock) => return Err(TAKEN.into()),
            locked => locked.map_err(std::io::Error::from)?,
        }
        let path = self.path.join(FILE);
        if path.exists() {
            return Ok(write_rows(&mut connect(&path)?, changes)?);
        }
        if let Some(linked) = &changes.basemap {
            let draft = self.path.join(BASEMAP).with_extension("draft");
            let mut file = File::create(&draft)?;
            linked.map.write_to(&mut file)?;
            file.sync_all()?;
            std::fs::rename(draft, self.path.join(BASEMAP))?;
        }
        // A new world gets its name only once it is whole, so that an empty file is always a damaged one.
        let draft = path.with_extension("draft");
        File::create(&draft)?;
        let mut connection = connect(&draft)?;
        connection
            .execute_batch(&format!("PRAGMA journal_mode = OFF; PRAGMA application_id = {APPLICATION}; {SCHEMA}"))?;
        write_rows(&mut connection, changes)?;
        drop(connection);
        Ok(std::fs::rename(draft, path)?)
    }
}

impl Drop for Folder {
    /// Closing is not enough: a program that another thread is just starting shares the file for a moment.
    fn drop(&mut self) {
        drop(self.lock.as_ref().map(File::unlock));
    }
}

impl Store for Folder {
    fn write(&mut self, changes: &Save) -> Result<(), String> {
        self.try_to_write(changes).map_err(|error| format!("cannot write {}: {error}", self.path.join(FILE).display()))
    }
}

fn read_basemap(path: &Path) -> Result<Option<Linked>, InputError> {
    let read = || {
        let map = Basemap::open_file(path)?;
        Ok(Linked::to_file(map.into(), &std::path::absolute(path).map_err(InputError::unreadable)?))
    };
    path.exists().then(read).transpose().map_err(|error: InputError| error.within(path.display()))
}

/// Readers ask to write too: after a kill, the first to come must roll the journal back.
fn connect(path: &Path) -> rusqlite::Result<Connection> {
    // The bundled SQLite would take a relative name that starts with `file:` for a URI.
    let connection = Connection::open_with_flags(Path::new(".").join(path), OpenFlags::SQLITE_OPEN_READ_WRITE)?;
    connection.busy_timeout(Duration::from_secs(10))?;
    Ok(connection)
}

fn unreadable(error: rusqlite::Error) -> InputError {
    match error.sqlite_error_code() {
        Some(ErrorCode::CannotOpen | ErrorCode::DatabaseBusy | ErrorCode::ReadOnly | ErrorCode::SystemIoFailure) => {
            InputError::new(format!("cannot be read: {error}"))
        }
        _ => damaged(error),
    }
}

fn checksum(texts: &[&str]) -> i64 {
    texts.iter().fold(0, |hash, text| xxh3_64_with_seed(text.as_bytes(), hash)) as i64
}

/// `None` if a checksum is wrong.
fn read_rows(file: &Connection) -> rusqlite::Result<Option<Save>> {
    let (first_scenario, header, sum): (String, String, i64) =
        file.query_row("SELECT first_scenario, header, checksum FROM world", [], |row| row.try_into())?;
    let chunk = |row: &Row<'_>| {
        let (x, z, edits, sum, generator, copy): (_, _, String, i64, Option<u32>, Option<Vec<u8>>) = row.try_into()?;
        let is_whole =
            sum == checksum(&[&format!("{x},{z}"), &edits]) && copy.as_deref().is_none_or(super::copy::is_whole);
        Ok(is_whole.then_some((ChunkPos::new(x, z), SavedChunk { edits, copy: generator.zip(copy) })))
    };
    let mut query = file.prepare("SELECT x, z, edits, checksum, generator, copy FROM chunks")?;
    let chunks = query.query_map([], chunk)?.collect::<rusqlite::Result<Option<_>>>()?;
    let chunks = chunks.filter(|_| sum == checksum(&[&first_scenario, &header]));
    let mut notes = BTreeMap::new();
    if file.table_exists(None, "notes")? {
        notes = file
            .prepare("SELECT name, text FROM notes")?
            .query_map([], |row| row.try_into())?
            .collect::<Result<_, _>>()?;
    }
    Ok(chunks.map(|chunks| Save { first_scenario, header, outdates_copies: false, chunks, notes, basemap: None }))
}

fn write_rows(connection: &mut Connection, changes: &Save) -> rusqlite::Result<()> {
    let file = connection.transaction()?;
    let Save { first_scenario, header, .. } = changes;
    let world = params![first_scenario, header, checksum(&[first_scenario, header])];
    file.execute("REPLACE INTO world VALUES (1, ?, ?, ?)", world)?;
    file.pragma_update(None, "user_version", changes.version())?;
    if changes.outdates_copies {
        file.execute("UPDATE chunks SET generator = NULL, copy = NULL", [])?;
    }
    for (ChunkPos { x, z }, SavedChunk { edits, copy }) in &changes.chunks {
        let (generator, copy) = copy.as_ref().map(|(generator, blocks)| (generator, blocks)).unzip();
        let chunk = params![x, z, edits, checksum(&[&format!("{x},{z}"), edits]), generator, copy];
        file.execute("REPLACE INTO chunks VALUES (?, ?, ?, ?, ?, ?)", chunk)?;
    }
    for note in &changes.notes {
        file.execute("CREATE TABLE IF NOT EXISTS notes (name TEXT PRIMARY KEY, text TEXT NOT NULL)", [])?;
        file.execute("REPLACE INTO notes VALUES (?, ?)", note)?;
    }
    file.commit()
}
