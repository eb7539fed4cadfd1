//! From a name to a place, and from a place to its name.

use borough_space::document::printable;
use borough_space::{Bounds, stored};
use glam::DVec2;
use serde::{Deserialize, Serialize};

use super::Basemap;
use super::file::Block;
use super::tile::Feature;
use crate::layout::{GroundKind, Label, Street, Structure, Use, stored_use};

/// A street is named from this many metres beyond its edge.
const KERBSIDE: f64 = 3.0;

/// Something with a name.
#[derive(Clone, Debug, PartialEq)]
pub struct Found {
    /// Safe to write to a terminal.
    pub name: String,
    /// Such as `street`, `building` or `park`.
    pub kind: &'static str,
    /// On it, or in its doorway.
    pub at: DVec2,
    /// Where to stand to see it.
    pub seen_from: DVec2,
}

/// How well a name answers a question, from the best.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Match {
    Whole,
    Start,
    Inside,
    Misspelt,
}

impl Match {
    fn of(name: &str, wanted: &str) -> Option<Self> {
        let name = name.to_lowercase();
        match name.find(wanted) {
            Some(0) if name.len() == wanted.len() => Some(Self::Whole),
            Some(0) => Some(Self::Start),
            Some(_) => Some(Self::Inside),
            None if name.len().abs_diff(wanted.len()) > 4 => None,
            None => (4 * strsim::levenshtein(&name, wanted) <= wanted.chars().count()).then_some(Self::Misspelt),
        }
    }
}

/// One name or address, as a basemap stores it.
#[derive(Serialize, Deserialize)]
pub(super) struct Name {
    text: Box<str>,
    kind: NameKind,
    /// [`Found::at`] and [`Found::seen_from`].
    #[serde(with = "stored::points")]
    points: Vec<DVec2>,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
enum NameKind {
    Street,
    Building,
    Ground(GroundKind),
    Place(#[serde(with = "stored_use")] Use),
}

impl Name {
    /// Its name and its address, as far as it has them and can be gone to.
    pub(super) fn all_of(feature: &Feature) -> Vec<Self> {
        let of = |label: &Label, kind: NameKind, points: &dyn Fn() -> [DVec2; 2]| {
            let name = |text: &str| Self { text: text.into(), kind, points: points().into() };
            label.name.iter().chain(&label.address).map(|text| name(text)).collect()
        };
        match feature {
            Feature::Street(street) if street.structure != Structure::Tunnel => {
                of(&street.label, NameKind::Street, &|| [street.line().at(street.length() / 2.0).0; 2])
            }
            Feature::Lot(lot) => lot.building.as_ref().map_or(Vec::new(), |building| {
                let outside = if lot.has_path { lot.gate() } else { lot.path.to };
                of(&lot.label, NameKind::Building, &|| [building.door_point(), outside])
            }),
            Feature::Ground(ground) => {
                of(&ground.label, NameKind::Ground(ground.kind), &|| [ground.shape.centroid(); 2])
            }
            Feature::Place(place) if !place.is_stop() => {
                of(&place.label, NameKind::Place(place.purpose), &|| [place.at; 2])
            }
            _ => Vec::new(),
        }
    }

    fn found(&self) -> Found {
        let kind = match self.kind {
            NameKind::Street => "street",
            NameKind::Building => "building",
            NameKind::Ground(kind) => kind.name(),
            NameKind::Place(purpose) => purpose.name(),
        };
        Found { name: printable(&self.text), kind, at: self.points[0], seen_from: self.points[1] }
    }
}

impl Basemap {
    /// Whether [`Basemap::find`] can answer without a wait. If it cannot, this starts to fetch the names.
    pub fn has_its_names(&self) -> bool {
        self.index.names.iter().filter(|&&block| !self.reader.has(block)).count() == 0
    }

    /// Up to `most` things in the whole town whose name or address is like `text`, the best first. Of equals, the nearest to
    /// `from` stands for all.
    pub fn find(&self, text: &str, from: DVec2, most: usize) -> Vec<Found> {
        let wanted = text.trim().to_lowercase();
        if wanted.is_empty() {
            return Vec::new();
        }
        let load =
            |&block: &Block| self.reader.load(block, |names: &Vec<Name>| names.iter().all(|it| it.points.len() == 2));
        let names = self.names.get_or_init(|| self.index.names.iter().flat_map(load).collect());
        let mut fits: Vec<(Match, &Name)> =
            names.iter().filter_map(|it| Some((Match::of(&it.text, &wanted)?, it))).collect();
        fits.sort_by_cached_key(|(fit, name)| (*fit, name.text.len(), name.points[0].distance(from) as u64));
        let mut seen = std::collections::BTreeSet::new();
        fits.into_iter().filter(|(_, name)| seen.insert(&name.text)).take(most).map(|(_, name)| name.found()).collect()
    }

    /// What to call the building, street or ground at (x, z). It is safe to write to a terminal.
    pub fn name_at(&self, point: DVec2) -> Option<String> {
        let near = self.layout(Bounds::around(point, KERBSIDE));
        let building = near.buildings().filter(|(_, it)| !it.parts.is_empty() && it.contains(point)).last();
        if let Some((lot, building)) = building {
            return Some(lot.label.title().unwrap_or_else(|| building.style.name().into()));
        }
        let streets = near.streets.iter().filter(|it| it.label.name.is_some() && it.structure != Structure::Tunnel);
        let away = |street: &Street| street.distance_to(point);
        let street = streets.filter(|it| away(it) < KERBSIDE).min_by(|a, b| away(a).total_cmp(&away(b)));
        let ground = || near.grounds.iter().rfind(|it| it.label.name.is_some() && it.shape.contains(point));
        street.map(|street| &street.label).or_else(|| ground().map(|ground| &ground.label))?.title()
    }
}

impl Label {
    /// Its name and its address, if it has either. It is safe to write to a terminal.
    pub fn title(&self) -> Option<String> {
        let words: Vec<&str> = self.name.iter().chain(&self.address).map(|words| &**words).collect();
        (!words.is_empty()).then(|| printable(&words.join(", ")))
    }
}
