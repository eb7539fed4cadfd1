//! A scenario's real town, and its one place on Earth.

use std::path::Path;
use std::sync::Arc;

use borough_space::Bounds;
use borough_space::document::{InputError, Node, Value, printable};

use super::Scenario;
use crate::basemap::Basemap;

/// Degrees within which two origins are one, which is about ten centimetres.
const SAME_ORIGIN: f64 = 1e-6;

/// A basemap as a scenario file or a trace names it.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct BasemapName {
    /// A `.basemap`, or any files that can be imported.
    pub files: Vec<String>,
    /// Heights for such files.
    pub elevation: Vec<String>,
    /// If it is given, no other basemap will do.
    pub hash: Option<String>,
}

/// Opens what a scenario names.
pub type Opener<'a> = &'a dyn Fn(&BasemapName) -> Result<Linked, InputError>;

/// A basemap, and where it came from. Two are equal if their contents are.
#[derive(Clone, Debug)]
pub struct Linked {
    /// The town.
    pub map: Arc<Basemap>,
    /// What its file is called beside a trace or a page.
    pub name: String,
    /// What a scenario file names to get it again.
    pub source: BasemapName,
}

impl Linked {
    /// From the `.basemap` at `path`.
    pub fn to_file(map: Arc<Basemap>, path: &Path) -> Self {
        let name = path.file_name().unwrap_or_default().to_string_lossy().into_owned();
        Self {
            map,
            name,
            source: BasemapName { files: vec![path.to_string_lossy().into_owned()], ..Default::default() },
        }
    }
}

impl PartialEq for Linked {
    fn eq(&self, other: &Self) -> bool {
        self.map == other.map
    }
}

pub(super) fn file_names(node: &Node) -> Result<Vec<String>, InputError> {
    match &node.value {
        Value::List(items) if !items.is_empty() => items.iter().map(|item| Ok(item.text()?.to_owned())).collect(),
        Value::Text(name) => Ok(vec![name.clone()]),
        _ => Err(node.must_be("a file's name in quotes, or a list of them")),
    }
}

impl BasemapName {
    /// From a scenario's `basemap`, `elevation` and `basemap_hash`.
    pub(super) fn read([files, elevation, hash]: [Option<&Node>; 3]) -> Result<Option<Self>, InputError> {
        let Some(files) = files else {
            return elevation
                .or(hash)
                .map_or(Ok(None), |entry| Err(entry.error(format!("`{}` needs `basemap`", entry.key))));
        };
        let hash = hash.map(|hash| hash.text().map(str::to_owned)).transpose()?;
        Ok(Some(Self {
            files: file_names(files)?,
            elevation: elevation.map(file_names).transpose()?.unwrap_or_default(),
            hash,
        }))
    }

    /// Opens it, and refuses another town.
    pub fn open(&self, opener: Opener<'_>) -> Result<Linked, InputError> {
        let linked = opener(self)?;
        match &self.hash {
            Some(hash) if !hash.eq_ignore_ascii_case(&linked.map.hash()) => Err(InputError::new(format!(
                "this was made in the basemap {} with the hash {hash}, but {} has {}",
                self.files.join(", "),
                linked.source.files.join(", "),
                linked.map.hash()
            ))),
            _ => Ok(linked),
        }
    }

    /// The opener for text that comes without any files.
    pub fn refuse(&self) -> Result<Linked, InputError> {
        Err(InputError::new(format!("the basemap {} cannot be opened from here", self.files.join(", "))))
    }
}

impl Scenario {
    /// Its real town, if it has one.
    pub fn basemap(&self) -> Option<&Arc<Basemap>> {
        self.basemap.as_ref().map(|linked| &linked.map)
    }

    /// The same, with where it came from.
    pub fn linked_basemap(&self) -> Option<&Linked> {
        self.basemap.as_ref()
    }

    /// This scenario in a real town, which gives it its place on Earth. Generator 1 has no real towns, and gives way to 2.
    pub fn with_basemap(mut self, linked: Linked) -> Result<Self, InputError> {
        let [latitude, longitude] = linked.map.location.origin();
        if let Some([own_latitude, own_longitude]) = self.origin().filter(|_| self.basemap.is_none())
            && (own_latitude - latitude).abs().max((own_longitude - longitude).abs()) > SAME_ORIGIN
        {
            return Err(InputError::new(format!(
                "{} has its origin at {latitude},{longitude}, and the scenario at {own_latitude},{own_longitude}; \
                 name the map data in place of the basemap, or import that again with this scenario",
                linked.name
            )));
        }
        self.parameters.latitude = latitude;
        self.parameters.longitude = longitude;
        self.names_a_longitude = true;
        self.basemap = Some(linked);
        let generator = self.generator.max(2);
        self.with_generator(generator)
    }

    /// This scenario in `stored`, if an earlier release made that from the data of its own town. A saved world keeps the town
    /// that it was made in.
    pub fn in_an_earlier_import(&self, stored: &Linked) -> Option<Self> {
        stored
            .map
            .is_an_earlier_import_of(self.basemap()?)
            .then(|| Self { basemap: Some(stored.clone()), ..self.clone() })
    }

    /// A preset, with this scenario's seed, town and drawing, and with its generator if that has the preset.
    pub fn with_preset(&self, name: &str) -> Result<Self, InputError> {
        let preset = Self::preset(name)?;
        let generator = self.generator.max(preset.base.first_generator);
        let preset = preset.with_generator(generator)?.with_seed(&self.seed);
        let preset = Self {
            districts: self.districts.clone(),
            marks: self.marks.clone(),
            views: self.views.clone(),
            out_crs: self.out_crs,
            transit: self.transit.clone(),
            ..preset
        };
        self.basemap.clone().into_iter().try_fold(preset, Self::with_basemap)
    }

    /// The latitude and longitude of (0, 0), if it names both or has a basemap.
    pub fn origin(&self) -> Option<[f64; 2]> {
        self.names_a_longitude.then_some([self.parameters.latitude, self.parameters.longitude])
    }

    /// The rectangle around its real town and all that is drawn. Whatever lies outside that is invented.
    pub fn known_ground(&self) -> Option<Bounds> {
        let districts = self.districts.iter().filter(|it| it.is_rebuilt).map(|it| it.area.bounds());
        let drawn = districts.chain(self.built_marks().map(|mark| Bounds::of(&mark.points)));
        Some(drawn.fold(self.basemap()?.location.bounds(), Bounds::union))
    }

    /// The same with the margin that its map has.
    pub fn real_ground(&self) -> Option<Bounds> {
        Some(self.known_ground()?.union(self.basemap()?.location.mapped_bounds()))
    }

    /// The latitude for which its sun stands.
    pub fn sun_latitude(&self) -> f64 {
        self.parameters.latitude
    }

    /// The `name` that its file gives it. It is safe to write to a terminal.
    pub fn name(&self) -> Option<String> {
        self.name.as_deref().map(printable)
    }

    /// What to call it: its name, its town, or else its preset and its seed.
    pub fn title(&self) -> String {
        if let Some(name) = self.name() {
            return name;
        }
        match &self.basemap {
            Some(linked) => {
                let file =
                    Path::new(linked.source.files.first().unwrap_or(&linked.name)).file_name().unwrap_or_default();
                printable(file.to_string_lossy().split('.').next().unwrap_or_default())
            }
            None => format!("{}, seed {}", self.base.name, self.seed),
        }
    }

    /// Whom to credit wherever its town shows, in few enough words for the corner of a picture.
    pub fn credit(&self) -> Option<String> {
        self.basemap()?.location.credit()
    }

    /// The same in full, with licences and links, for whatever is exported or published.
    pub fn attribution(&self) -> Option<String> {
        self.basemap()?.location.attribution()
    }
}

impl Scenario {
    /// Refuses what cannot stand together with a basemap.
    pub(super) fn check_basemap(&self) -> Result<(), InputError> {
        match self.basemap() {
            Some(_) if self.generator == 1 => Err(InputError::new("a basemap needs generator 2 or later")),
            Some(basemap) if self.origin() != Some(basemap.location.origin()) => {
                let [latitude, longitude] = basemap.location.origin();
                Err(InputError::new(format!(
                    "the basemap fixes `site.latitude_deg` at {latitude} and `site.longitude_deg` at {longitude}"
                )))
            }
            _ => Ok(()),
        }
    }
}
