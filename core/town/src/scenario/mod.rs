//! A seed and every parameter: all that it takes to make the same world again.

mod area;
mod basemap;
mod brief;
mod details;
mod district;
mod drawing;
#[cfg(feature = "import")]
mod drawing_file;
mod entries;
mod generators;
mod geometry;
mod idle;
mod mark;
mod model;
mod parameter;
mod presets;
mod read;
mod settings;
#[cfg(test)]
mod tests;
mod transit;
mod viewpoint;
mod write;

use std::sync::Arc;

pub use area::Area;
pub use basemap::{BasemapName, Linked, Opener};
use borough_space::document::{InputError, Node, choose};
pub use brief::Brief;
pub(crate) use details::ridge_of;
pub use details::{Details, DrawnPart, to_the_centimetre};
pub use district::District;
pub(crate) use drawing::Pin;
#[cfg(feature = "import")]
pub use drawing_file::{DrawingFile, Placement};
use generators::Chosen;
pub use generators::GENERATOR_VERSION;
pub use mark::{Form, Mark, Subject};
pub use model::ModelOpener;
pub use parameter::table::{Driving, Network, Parameters};
pub(crate) use parameter::table::{LotMethod, Noise, Pattern, Surroundings};
pub use parameter::{Parameter, Range, Scope};
use presets::{PRESETS, Preset};
pub use read::ParsedScenario;
use transit::LinkedTransit;
pub use transit::Transit;
pub use viewpoint::Viewpoint;

/// The newest version of the scenario format.
const VERSION: i32 = 3;
/// The one key that a scenario may be without.
const LONGITUDE: &str = "site.longitude_deg";

/// A seed, a value for every [`Parameter`], districts, and what is drawn on the town. It is always valid.
#[derive(Clone, Debug, PartialEq)]
pub struct Scenario {
    generator: u32,
    base: &'static Preset,
    seed: String,
    pub(crate) parameters: Parameters,
    chosen: Chosen,
    pub districts: Vec<District>,
    marks: Arc<Vec<Arc<Mark>>>,
    views: Vec<Viewpoint>,
    name: Option<String>,
    basemap: Option<Linked>,
    /// Without one it has no place on Earth, but only a latitude for its sun.
    names_a_longitude: bool,
    out_crs: ExportGrid,
    transit: LinkedTransit,
}

/// An EPSG code. It changes no world, so any two are equal.
#[derive(Clone, Copy, Debug, Default)]
struct ExportGrid(Option<u16>);

impl PartialEq for ExportGrid {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

impl Default for Scenario {
    fn default() -> Self {
        Self {
            generator: GENERATOR_VERSION,
            base: &PRESETS[0],
            seed: "1".into(),
            parameters: PRESETS[0].values(GENERATOR_VERSION),
            chosen: Chosen::default(),
            districts: Vec::new(),
            marks: Arc::default(),
            views: Vec::new(),
            name: None,
            basemap: None,
            names_a_longitude: false,
            out_crs: ExportGrid::default(),
            transit: LinkedTransit::default(),
        }
    }
}

impl Scenario {
    /// The largest scenario file without anything drawn in it, in bytes.
    pub const MAX_BYTES: usize = 1 << 20;
    /// The largest one with a drawing, which holds all that the largest `drawing` file brings.
    pub const MAX_DRAWN_BYTES: usize = 32 << 20;

    /// The names of the presets.
    pub fn presets() -> impl Iterator<Item = &'static str> {
        PRESETS.iter().map(|preset| &*preset.name)
    }

    /// The preset of this name, with seed 1, as the newest generator makes it.
    pub fn preset(name: &str) -> Result<Self, InputError> {
        let base = choose("preset", name, PRESETS.iter().map(|preset| (&*preset.name, preset)))?;
        Ok(Self { base, parameters: base.values(GENERATOR_VERSION), ..Self::default() })
    }

    /// The same from the oldest generator that has it, which is what a stored name without a version means.
    pub fn oldest_preset(name: &str) -> Result<Self, InputError> {
        let preset = Self::preset(name)?;
        let first = preset.base.first_generator;
        preset.with_generator(first)
    }

    /// Reads the contents of a scenario file.
    pub fn from_toml(file: impl AsRef<[u8]>) -> Result<Self, InputError> {
        let refuse = |name: &str| Err(InputError::new(format!("the model {name} cannot be opened from here")));
        ParsedScenario::from_toml(file.as_ref(), &refuse)?.open(&BasemapName::refuse)
    }

    /// Reads what [`Scenario::to_json`] wrote, or any other `scenario` of a trace.
    pub fn from_json(text: &str) -> Result<Self, InputError> {
        ParsedScenario::from_json(text)?.open(&BasemapName::refuse)
    }

    /// This scenario with another seed: any integer, or any text.
    pub fn with_seed(mut self, seed: &str) -> Self {
        self.seed = entries::plain_seed(seed);
        self
    }

    /// This scenario with each `KEY=VALUE` applied. A district's key is `district.NAME.KEY`. The values need only fit
    /// together at the end.
    pub fn with_settings(mut self, settings: &[impl AsRef<str>]) -> Result<Self, InputError> {
        for setting in settings {
            let entry = Node::from_assignment(setting.as_ref());
            self = entry.and_then(|entry| self.with_setting(entry)).map_err(|error| error.within(setting.as_ref()))?;
        }
        self.check(&[])?;
        Ok(self)
    }

    /// The value of every key.
    #[inline]
    pub fn parameters(&self) -> &Parameters {
        &self.parameters
    }

    /// The preset that it started from.
    pub fn base(&self) -> &'static str {
        &self.base.name
    }

    /// The seed, as it was given.
    pub fn seed(&self) -> &str {
        &self.seed
    }

    /// A parameter's value, in the form that [`Scenario::with_settings`] takes.
    pub fn value(&self, parameter: &Parameter) -> String {
        parameter.shown(&self.parameters)
    }

    /// The ground covered by the district of this name.
    pub fn district(&self, name: &str) -> Result<&Area, InputError> {
        choose("district", name, self.districts())
    }

    /// Each district's name and ground.
    pub fn districts(&self) -> impl Iterator<Item = (&str, &Area)> {
        self.districts.iter().map(|district| (district.name.as_str(), &district.area))
    }

    /// The EPSG code of the grid that its exports lie in: the one that it names, or else that of its drawing or its town.
    pub fn out_crs(&self) -> Option<u16> {
        self.out_crs.0.or(self.basemap().and_then(|town| town.location.grid))
    }

    /// With a grid for its exports, unless it names one already.
    pub fn or_out_crs(mut self, code: Option<u16>) -> Self {
        self.out_crs = ExportGrid(self.out_crs.0.or(code));
        self
    }

    /// The viewpoints that it names.
    pub fn views(&self) -> &[Viewpoint] {
        &self.views
    }

    /// A name for it that suits a file: its preset, and a hash of all in which it differs from that. Keys that a later
    /// release adds leave it as it is.
    pub fn file_name(&self) -> String {
        let hash = xxhash_rust::xxh3::xxh3_64(self.identity().to_string().as_bytes());
        format!("{}-{hash:016x}", if self.basemap.is_some() { "basemap" } else { self.base() })
    }

    pub(crate) fn seed_bits(&self) -> u64 {
        xxhash_rust::xxh3::xxh3_64(self.seed.as_bytes())
    }
}
