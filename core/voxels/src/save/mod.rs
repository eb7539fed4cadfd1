//! Saved worlds: the scenario, the player, and for each edited chunk its edits and a copy of its blocks.
//!
//! Edits are laid over whatever the scenario generates. The copy is read only if the scenario's generator is not the one
//! that made it, so that no later generator can move the ground from under what was built.

mod autosave;
mod copy;
#[cfg(feature = "sqlite")]
mod folder;
mod ledger;
#[cfg(all(test, feature = "sqlite"))]
mod tests;

use std::collections::BTreeMap;

pub use autosave::Autosave;
use base64::prelude::{BASE64_STANDARD, Engine};
use borough_space::document::{InputError, Node, printable};
use borough_space::{ChunkPos, MAX_HEIGHT};
use borough_town::scenario::{BasemapName, Linked, ParsedScenario, Scenario};
#[cfg(feature = "sqlite")]
pub use folder::Folder;
use serde::{Deserialize, Serialize};

use crate::atlas::Atlas;
use crate::trace::{Trace, read_fill};
use crate::world::Setup;

/// The newest version of the format.
const VERSION: u32 = 3;

/// Where a world is kept.
pub trait Store: Send {
    /// Lays `changes` over what is stored, as [`Save::merge`] does: wholly, or not at all.
    fn write(&mut self, changes: &Save) -> Result<(), String>;
}

/// A saved world, or the part of one that has changed.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Save {
    /// The scenario that the world was first opened with, as JSON.
    first_scenario: String,
    /// The header of a trace that would start here, without its `fill`.
    header: String,
    /// Whether the copies stored before belong to another scenario.
    outdates_copies: bool,
    chunks: BTreeMap<ChunkPos, SavedChunk>,
    /// What a program keeps with the world besides, by name.
    notes: BTreeMap<String, String>,
    /// The town that its scenarios name, which is kept beside the rest.
    basemap: Option<Linked>,
}

#[derive(Clone, Debug, PartialEq)]
struct SavedChunk {
    /// As a trace's `fill`.
    edits: String,
    /// The version of the generator that made it, and its blocks.
    copy: Option<(u32, Vec<u8>)>,
}

/// A [`Save`] as one JSON text. A chunk is its x, its z, its edits and any copy, in Base64.
#[derive(Serialize, Deserialize)]
struct Text {
    version: u32,
    first_scenario: String,
    header: String,
    chunks: Vec<TextChunk>,
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    notes: BTreeMap<String, String>,
}

type TextChunk = (i32, i32, String, Option<(u32, String)>);

impl Save {
    /// Where play goes on from.
    pub fn setup(&self) -> Result<Setup, InputError> {
        let mut setup = self.start()?;
        let mut generated = Atlas::new((*setup.scenario).clone());
        for (&at, chunk) in &self.chunks {
            let in_this_chunk = |cause: &dyn std::fmt::Display| damaged(format!("chunk {},{}: {cause}", at.x, at.z));
            let edits = Node::from_json("edits", &chunk.edits).map_err(|error| in_this_chunk(&error))?;
            for edit in edits.list().map_err(|error| in_this_chunk(&error))? {
                setup.fills.push(read_fill(edit, MAX_HEIGHT).map_err(|error| in_this_chunk(&error))?);
            }
            if let Some((_, copy)) =
                chunk.copy.as_ref().filter(|(generator, _)| *generator != setup.scenario.generator())
            {
                let fills = copy::differences(copy, at, &generated.chunk(at));
                setup.restored.extend(fills.ok_or_else(|| in_this_chunk(&"its copy cannot be read"))?);
            }
        }
        Ok(setup)
    }

    /// The scenario that the world was first opened with, before any change in the planner's panel.
    pub fn first_scenario(&self) -> Result<Scenario, InputError> {
        ParsedScenario::from_json(&self.first_scenario)?.open(&|name| self.open(name))
    }

    /// This save with the town that it was made in, which its text does not hold.
    pub fn with_basemap(self, basemap: Option<Linked>) -> Self {
        Self { basemap, ..self }
    }

    /// The setup without any edits.
    fn start(&self) -> Result<Setup, InputError> {
        Ok(Trace::read_with(self.header.as_bytes(), &|name| self.open(name))?.setup)
    }

    fn open(&self, name: &BasemapName) -> Result<Linked, InputError> {
        let own = self.basemap.clone().ok_or_else(|| damaged("its copy of the basemap is missing"))?;
        Ok(Linked { name: name.files.concat(), ..own })
    }

    /// The oldest version of the format that holds it.
    fn version(&self) -> u32 {
        let header: serde_json::Value = serde_json::from_str(&self.header).unwrap_or_default();
        header["version"].as_u64().map_or(VERSION, |version| version as u32)
    }

    /// What the player should be told on opening it, if another generator made some of it.
    pub fn warning(&self) -> Option<String> {
        let copies = self.chunks.values().filter_map(|chunk| chunk.copy.as_ref());
        let made_by = self.start().ok()?.scenario.generator();
        let kept = copies.filter(|(generator, _)| *generator != made_by).count();
        (kept > 0).then(|| {
            format!(
                "another version of the generator made this world; its {kept} edited chunks stay as they were saved"
            )
        })
    }

    /// Brings it up to date.
    pub fn merge(&mut self, changes: &Self) {
        if changes.outdates_copies {
            for chunk in self.chunks.values_mut() {
                chunk.copy = None;
            }
        }
        self.chunks.extend(changes.chunks.clone());
        self.notes.extend(changes.notes.clone());
        self.basemap.clone_from(&changes.basemap);
        self.first_scenario = changes.first_scenario.clone();
        self.header = changes.header.clone();
    }

    /// The same where another writer may have been at work since `known`, which is this writer's own idea of the save.
    /// Only what differs from that is taken, so both keep their edits.
    pub fn merge_beside(&mut self, known: &Self, changes: &Self) {
        let mut changes = changes.clone();
        for at in changes.chunks.keys().copied().collect::<Vec<ChunkPos>>() {
            let mut joined = self.edits_of(at);
            let old = known.edits_of(at);
            if joined != old {
                // Edits are in the order in which they were last made, so one that is out of its old order is new too.
                let mut unmatched = old.iter();
                for new in changes.edits_of(at).into_iter().skip_while(|edit| unmatched.any(|it| it == edit)) {
                    joined.retain(|earlier| !is_same_box(earlier, &new));
                    joined.push(new);
                }
                changes.chunks.insert(at, SavedChunk { edits: serde_json::json!(joined).to_string(), copy: None });
            }
        }
        changes.notes.retain(|name, note| known.notes.get(name) != Some(note));
        self.merge(&changes);
    }

    /// Its scenario, player and inventory, with the one note of that name, and no edits.
    pub fn without_edits(&self, note: &str) -> Self {
        let notes = self.notes.get_key_value(note).map(|(name, text)| (name.clone(), text.clone()));
        let first_scenario = self.first_scenario.clone();
        let header = self.header.clone();
        Self { first_scenario, header, notes: notes.into_iter().collect(), ..Self::default() }
    }

    /// Keeps a text with it, in place of any of that name.
    pub fn set_note(&mut self, name: &str, text: String) {
        self.notes.insert(name.into(), text);
    }

    /// Takes those edits of `other` whose places it has no edit for, and says whether there were any.
    pub fn add_missing(&mut self, other: &Self) -> bool {
        let mut has_grown = false;
        for (&at, chunk) in &other.chunks {
            if self.chunks.get(&at).is_some_and(|own| own.edits == chunk.edits) {
                continue;
            }
            let own = self.edits_of(at);
            let mut missing = other.edits_of(at);
            missing.retain(|edit| !own.iter().any(|known| is_same_box(known, edit)));
            if !missing.is_empty() {
                self.chunks.insert(
                    at,
                    SavedChunk { edits: serde_json::json!([own, missing].concat()).to_string(), copy: None },
                );
                has_grown = true;
            }
        }
        has_grown
    }

    fn edits_of(&self, at: ChunkPos) -> Vec<serde_json::Value> {
        self.chunks.get(&at).and_then(|chunk| serde_json::from_str(&chunk.edits).ok()).unwrap_or_default()
    }

    /// The name of the basemap's file, if it is in a real town.
    pub fn town(&self) -> Option<String> {
        Some(self.unopened()?.basemap?.files.concat())
    }

    /// The hash of that file's contents.
    pub fn town_hash(&self) -> Option<String> {
        self.unopened()?.basemap?.hash
    }

    /// A title and a line about it for a list of worlds, which take no basemap to tell.
    pub fn description(&self) -> (String, String) {
        let Some(ParsedScenario { scenario, .. }) = self.unopened() else {
            return ("A damaged world".into(), String::new());
        };
        let town = self.town().map(|file| file.trim_end_matches(".basemap").to_owned());
        let generated = || format!("{}, seed {}", scenario.base(), scenario.seed());
        let built = if self.chunks.is_empty() { "untouched" } else { "edited" };
        let title = scenario.name().or(town).unwrap_or_else(generated);
        (printable(&title), format!("generator {}, {built}", scenario.generator()))
    }

    fn unopened(&self) -> Option<ParsedScenario> {
        let header: serde_json::Value = serde_json::from_str(&self.header).ok()?;
        ParsedScenario::from_json(&header["scenario"].to_string()).ok()
    }

    /// What was last given to [`Autosave::note`] under this name.
    pub fn note(&self, name: &str) -> Option<&str> {
        self.notes.get(name).map(String::as_str)
    }

    /// All of it, for a store that holds only text.
    pub fn to_text(&self) -> String {
        let chunk = |(at, chunk): (&ChunkPos, &SavedChunk)| {
            let copy = chunk.copy.as_ref().map(|(generator, blocks)| (*generator, BASE64_STANDARD.encode(blocks)));
            (at.x, at.z, chunk.edits.clone(), copy)
        };
        let first_scenario = self.first_scenario.clone();
        let header = self.header.clone();
        let chunks = self.chunks.iter().map(chunk).collect();
        let notes = self.notes.clone();
        let text = Text { version: self.version(), first_scenario, header, chunks, notes };
        serde_json::json!(text).to_string()
    }

    /// Whether a text that cannot be read is from a later release, and so not damaged.
    pub fn is_newer(text: &str) -> bool {
        serde_json::from_str::<serde_json::Value>(text)
            .is_ok_and(|value| value["version"].as_u64() > Some(VERSION.into()))
    }

    /// Reads what [`Save::to_text`] wrote.
    pub fn from_text(text: &str) -> Result<Self, InputError> {
        let value: serde_json::Value = serde_json::from_str(text).map_err(damaged)?;
        check_version(value["version"].as_u64().unwrap_or(0))?;
        let Text { first_scenario, header, chunks, notes, .. } = serde_json::from_value(value).map_err(damaged)?;
        let chunk = |(x, z, edits, copy): TextChunk| {
            let copy = copy.map(|(generator, blocks)| BASE64_STANDARD.decode(blocks).map(|blocks| (generator, blocks)));
            Ok((ChunkPos::new(x, z), SavedChunk { edits, copy: copy.transpose().map_err(damaged)? }))
        };
        let chunks = chunks.into_iter().map(chunk).collect::<Result<_, InputError>>()?;
        Ok(Self { first_scenario, header, outdates_copies: false, chunks, notes, basemap: None })
    }
}

fn is_same_box(a: &serde_json::Value, b: &serde_json::Value) -> bool {
    (&a["from"], &a["to"]) == (&b["from"], &b["to"])
}

fn check_version(version: u64) -> Result<(), InputError> {
    match version {
        0 => Err(InputError::new("this is not a Borough world")),
        _ if version <= VERSION.into() => Ok(()),
        _ => Err(InputError::new(format!(
            "this world has format version {version}, and this release reads up to {VERSION}; update Borough"
        ))),
    }
}

fn damaged(cause: impl std::fmt::Display) -> InputError {
    InputError::new(format!("the saved world is damaged ({cause}); it has been left as it is"))
}
