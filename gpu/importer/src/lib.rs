//! What the web page's worker calls with the files that were dropped. It makes of them a town, a drawing or a model.

use std::path::{Path, PathBuf};

use borough_space::document::InputError;
use borough_town::import::{Crs, Disk, Import, ImportedModel};
use borough_town::scenario::{DrawingFile, Placement};
use serde::Deserialize;
use serde_json::json;
use wasm_bindgen::prelude::wasm_bindgen;

/// How the names of files end: those that only go with another, those of heights, and those of models.
const SIDECARS: [&str; 15] = [
    ".dbf", ".shx", ".prj", ".cpg", ".sbn", ".sbx", ".qix", ".qmd", ".shp.xml", ".aux.xml", ".tfw", ".bin", ".png",
    ".jpg", ".jpeg",
];
const HEIGHTS: [&str; 7] = [".tif", ".tiff", ".hgt", ".hgt.zip", ".hgt.gz", ".asc", ".asc.gz"];
const MODELS: [&str; 2] = [".glb", ".gltf"];

/// Files that were dropped together.
#[wasm_bindgen]
#[derive(Default)]
pub struct Dropped(Vec<(PathBuf, Vec<u8>)>);

/// What the page knows besides the files.
#[derive(Deserialize)]
struct Settings {
    /// The latitude and longitude of the open world's origin, and the EPSG code of its grid.
    origin: Option<[f64; 2]>,
    grid: Option<u16>,
    /// What the user has typed for files that name no coordinate system.
    crs: Option<String>,
}

/// Either a basemap, or entries for a scenario.
#[wasm_bindgen(getter_with_clone)]
pub struct Outcome {
    /// Of the first file, without its extensions.
    pub name: String,
    /// The contents of a `.basemap` file.
    pub basemap: Option<Vec<u8>>,
    /// As JSON: a list of pairs, each the name of a table and its keys.
    pub entries: Option<String>,
    /// What the user should hear.
    pub notes: Vec<String>,
}

#[wasm_bindgen]
impl Dropped {
    /// None so far.
    #[wasm_bindgen(constructor)]
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds one.
    pub fn add(&mut self, name: &str, bytes: Vec<u8>) {
        self.0.push((name.into(), bytes));
    }

    /// `settings` is JSON. `progress` is called with each step as it begins.
    pub fn bring_in(self, settings: &str, progress: &js_sys::Function) -> Result<Outcome, String> {
        let settings = serde_json::from_str(settings).map_err(|error| error.to_string())?;
        self.read(&settings, &|step| drop(progress.call1(&js_sys::global(), &step.into())))
            .map_err(|error| error.to_string())
    }
}

impl Dropped {
    fn read(self, settings: &Settings, progress: &dyn Fn(&str)) -> Result<Outcome, InputError> {
        let names = self.0.iter().map(|(name, _)| name.clone());
        let (elevation, files): (Vec<PathBuf>, Vec<PathBuf>) =
            names.filter(|name| !ends_with(name, &SIDECARS)).partition(|name| ends_with(name, &HEIGHTS));
        let first = files
            .first()
            .ok_or_else(|| InputError::new("drop it together with the map, the .shp or the model that it goes with"))?;
        let name = first.to_string_lossy().split('.').next().unwrap_or_default().to_owned();
        let disk = Disk::in_memory(self.0);
        let crs = settings.crs.as_deref().map(Crs::named).transpose()?;
        let is_alone = files.len() == 1 && elevation.is_empty();
        progress(&format!("reading {}", first.display()));

        if is_alone && ends_with(first, &MODELS) {
            let ImportedModel { text, notes } = ImportedModel::read(&disk, first)?;
            let entries = json!([["building", { "model": first, "mesh": text }]]);
            return Ok(Outcome { name, basemap: None, entries: Some(entries.to_string()), notes });
        } else if is_alone && DrawingFile::is_one(&disk, first) {
            let placement =
                Placement { origin: settings.origin.unwrap_or_default(), crs: crs.as_ref(), grid: settings.grid };
            let DrawingFile { entries, warnings, .. } = DrawingFile::read(&disk, first, placement)?;
            let entries = json!(entries.iter().map(|(_, table, keys)| (table, keys)).collect::<Vec<_>>());
            return Ok(Outcome {
                name,
                basemap: None,
                entries: Some(entries.to_string()),
                notes: warnings.into_iter().collect(),
            });
        }
        let imported = Import { disk, files, elevation, crs, ..Import::default() }.run(progress)?;
        let notes = [imported.findings.notes, imported.findings.warnings].concat();
        Ok(Outcome { name, basemap: Some(imported.bytes), entries: None, notes })
    }
}

fn ends_with(name: &Path, endings: &[&str]) -> bool {
    let name = name.to_string_lossy().to_lowercase();
    endings.iter().any(|ending| name.ends_with(ending))
}
