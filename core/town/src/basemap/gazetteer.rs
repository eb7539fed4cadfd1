//! From a name to a place, and from a place to its name.

use borough_space::Bounds;
use borough_space::document::printable;
use borough_space::work::finish;
use glam::DVec2;

use super::Basemap;
use crate::layout::{Label, Layout, Street, Structure};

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

impl Basemap {
    /// Up to `most` things whose name or address is like `text`, the best first. Of equals, the nearest to `from` stands
    /// for all.
    pub fn find(&self, text: &str, from: DVec2, most: usize) -> Vec<Found> {
        let (wanted, whole) = (text.trim().to_lowercase(), &self.whole);
        let streets = whole.streets.iter().filter(|street| street.structure != Structure::Tunnel);
        let lots = whole.lots.iter().map(|lot| match &lot.building {
            Some(building) => {
                let door = building.door_point();
                (&lot.label, "building", [door, if lot.has_path { lot.gate() } else { lot.path.to }])
            }
            None => (&lot.label, "park", [lot.middle; 2]),
        });
        let named = (streets.map(|street| (&street.label, "street", [street.line().at(street.length() / 2.0).0; 2])))
            .chain(lots)
            .chain(whole.grounds.iter().map(|ground| (&ground.label, ground.kind.name(), [ground.shape.centroid(); 2])))
            .chain(
                whole
                    .places
                    .iter()
                    .filter(|it| !it.is_stop())
                    .map(|place| (&place.label, place.purpose.name(), [place.at; 2])),
            );
        let mut found: Vec<(Match, Found)> = Vec::new();
        for (label, kind, [at, seen_from]) in named.filter(|_| !wanted.is_empty()) {
            for name in label.name.iter().chain(&label.address) {
                found.extend(
                    Match::of(name, &wanted).map(|fit| (fit, Found { name: printable(name), kind, at, seen_from })),
                );
            }
        }
        found.sort_by_key(|(fit, found)| (*fit, found.name.len(), found.at.distance(from) as u64));
        let mut seen = std::collections::BTreeSet::new();
        found.into_iter().map(|(_, found)| found).filter(|found| seen.insert(found.name.clone())).take(most).collect()
    }

    /// What to call the building, street or ground at (x, z). It is safe to write to a terminal.
    pub fn name_at(&self, point: DVec2) -> Option<String> {
        let mut near = Layout::default();
        finish(async |budget| self.add_to(&mut near, Bounds::around(point, KERBSIDE), budget).await);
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
