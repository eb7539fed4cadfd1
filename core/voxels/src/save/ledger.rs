//! Follows a world through its news, and knows what its store still lacks.

use std::collections::{BTreeMap, BTreeSet};

use borough_space::ChunkPos;

use super::{Save, SavedChunk, Store, copy};
use crate::atlas::{Atlas, Made};
use crate::blocks::Fill;
use crate::trace::{written_fills, written_header};
use crate::world::{PendingChanges, Setup};

/// After a change of scenario, this many copies are made again with each write, so that fresh edits never wait long.
const COPIES_AT_ONCE: usize = 8;

pub(super) struct Ledger {
    store: Box<dyn Store>,
    /// The world as it is now, with neither edits nor restored chunks.
    setup: Setup,
    /// Has both.
    atlas: Atlas,
    edits: BTreeMap<ChunkPos, Vec<Fill>>,
    /// The generator behind each chunk that was restored from its copy.
    restored: BTreeMap<ChunkPos, u32>,
    unwritten: BTreeSet<ChunkPos>,
    uncopied: BTreeSet<ChunkPos>,
    /// The header that the store holds, and all else that each write starts from.
    written: Save,
}

impl Ledger {
    /// `stored` is what the store holds, and `setup` where play starts.
    pub(super) fn new(store: Box<dyn Store>, stored: Option<&Save>, mut setup: Setup) -> Self {
        let atlas = setup.atlas();
        let fills = std::mem::take(&mut setup.fills);
        let first_scenario = stored.map_or_else(|| setup.scenario.to_json(), |save| save.first_scenario.clone());
        // Flags may have changed the scenario since it was stored.
        let is_same = |save: &&Save| save.start().is_ok_and(|start| start.scenario == setup.scenario);
        let current = stored.filter(is_same);
        let generator = |at: &ChunkPos| Some(current?.chunks.get(at)?.copy.as_ref()?.0);
        let written = Save { first_scenario, outdates_copies: current.is_none(), ..Save::default() };
        setup.restored.clear();
        let mut ledger = Self {
            store,
            setup,
            atlas,
            edits: Default::default(),
            restored: Default::default(),
            unwritten: Default::default(),
            uncopied: Default::default(),
            written,
        };
        for fill in fills {
            ledger.add(fill);
        }
        ledger.restored = ledger.edits.keys().filter_map(|at| Some((*at, generator(at)?))).collect();
        ledger.uncopied = ledger.edits.keys().filter(|at| generator(at).is_none()).copied().collect();
        ledger.unwritten.retain(|at| !stored.is_some_and(|save| save.chunks.contains_key(at)));
        ledger
    }

    pub(super) fn hear(&mut self, PendingChanges { mut setup, plans }: PendingChanges) {
        if setup.scenario != self.setup.scenario {
            self.atlas = Atlas::new((*setup.scenario).clone());
            for &fill in self.edits.values().flatten() {
                self.atlas.edit(fill);
            }
            self.uncopied = self.edits.keys().copied().collect();
            self.written.outdates_copies = true;
            self.restored.clear();
        }
        for plan in plans {
            self.atlas.insert(Made::Megachunk(plan));
        }
        for fill in std::mem::take(&mut setup.fills) {
            self.atlas.edit(fill);
            self.add(fill);
        }
        self.setup = setup;
    }

    /// It goes with the next write.
    pub(super) fn note(&mut self, notes: BTreeMap<String, String>) {
        self.written.notes.extend(notes);
    }

    /// Whether some edited chunk is still without a copy.
    pub(super) fn owes_copies(&self) -> bool {
        !self.uncopied.is_empty()
    }

    /// Writes whatever has changed. After a failure all of it is tried again the next time.
    pub(super) fn write(&mut self) -> Result<(), String> {
        let due: BTreeSet<ChunkPos> =
            self.unwritten.iter().chain(self.uncopied.iter().take(COPIES_AT_ONCE)).copied().collect();
        let header = written_header(&self.setup).to_string();
        if due.is_empty() && self.written.notes.is_empty() && header == self.written.header {
            return Ok(());
        }
        let mut changes =
            Save { header, basemap: self.setup.scenario.linked_basemap().cloned(), ..self.written.clone() };
        for &at in &due {
            let generator = self.restored.get(&at).copied().unwrap_or(self.setup.scenario.generator());
            let edits = written_fills(&self.edits[&at]).to_string();
            let blocks = copy::of(&self.atlas.chunk(at));
            changes.chunks.insert(at, SavedChunk { edits, copy: Some((generator, blocks)) });
        }
        if let Some(last) = due.last() {
            self.atlas.forget_beyond(last.bounds().centre(), 300.0);
        }
        self.store.write(&changes)?;
        self.written.header = changes.header;
        self.written.outdates_copies = false;
        self.written.notes.clear();
        self.unwritten.clear();
        self.uncopied.retain(|at| !due.contains(at));
        Ok(())
    }

    fn add(&mut self, fill: Fill) {
        for (at, patch) in fill.patches() {
            let part = patch.in_the_world(at);
            let edits = self.edits.entry(at).or_default();
            edits.retain(|earlier| (earlier.from, earlier.to) != (part.from, part.to));
            edits.push(part);
            self.unwritten.insert(at);
        }
    }
}
