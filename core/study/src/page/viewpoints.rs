//! Where some scenarios are best seen from, for pages and tours.

use borough_space::document::printable;
use borough_space::{Bounds, bearing};
use glam::DVec2;

use crate::measure::Study;

#[derive(PartialEq)]
pub enum Viewpoint {
    /// At x, any y, and z; with the yaw and the pitch.
    Eye { at: Vec<f64>, look: [f64; 2] },
    /// From so many metres off.
    Above { over: DVec2, distance: f64 },
}

/// Each with its name: those that any scenario names, or else one in a street; and last, one from above.
pub fn of(studies: &[&Study]) -> Vec<(String, Viewpoint)> {
    let bounds = subject(studies);
    let mut all = Vec::new();
    for view in studies.iter().flat_map(|study| study.scenario.views()) {
        let eye = Viewpoint::Eye { at: view.coordinates(), look: view.look };
        if all.iter().all(|(_, known)| *known != eye) {
            all.push((
                view.name.as_deref().map_or_else(|| format!("From {}", listed(&view.coordinates())), printable),
                eye,
            ));
        }
    }
    if all.is_empty() {
        let (eye, yaw) = in_a_street(studies, bounds).unwrap_or((bounds.centre(), 0.0));
        all.push((
            "From the street".into(),
            Viewpoint::Eye { at: eye.round().to_array().into(), look: [yaw.round(), 8.0] },
        ));
    }
    let distance = (0.8 * bounds.size().max_element() + 160.0).min(6000.0).round();
    all.push(("From above".into(), Viewpoint::Above { over: bounds.centre().round(), distance }));
    all
}

/// As `--at` takes them.
pub fn listed(coordinates: &[f64]) -> String {
    coordinates.iter().map(f64::to_string).collect::<Vec<String>>().join(",")
}

/// The first district in the area that not every scenario has, since that is what has changed. Or else the area.
fn subject(studies: &[&Study]) -> Bounds {
    let is_everywhere = |name: &str| studies.iter().all(|study| study.scenario.district(name).is_ok());
    let mut districts = studies.iter().flat_map(|study| study.scenario.districts());
    let changed =
        districts.find(|(name, area)| !is_everywhere(name) && studies[0].area.contains(area.bounds().centre()));
    changed.map_or(&studies[0].area, |(_, area)| area).bounds()
}

/// A point in a street of as many of the scenarios as can be, near the middle, and the way along it toward there.
fn in_a_street(studies: &[&Study], bounds: Bounds) -> Option<(DVec2, f64)> {
    let legs = |study: &&Study| -> Vec<[DVec2; 2]> {
        study.network.links.iter().flat_map(|link| link.points.array_windows().copied()).collect()
    };
    let all: Vec<_> = studies.iter().map(legs).collect();
    // A little way out, so that the middle is in the picture.
    let remoteness = |point: DVec2| (point.distance(bounds.centre()) - (0.45 * bounds.size().x).min(130.0)).abs();
    let mut candidates: Vec<(DVec2, DVec2)> = all.iter().flatten().map(|&[a, b]| (a.lerp(b, 0.4), b - a)).collect();
    candidates.sort_by(|a, b| remoteness(a.0).total_cmp(&remoteness(b.0)));
    let is_on = |point: DVec2, &[a, b]: &[DVec2; 2]| a.distance(point) + point.distance(b) < a.distance(b) + 0.05;
    let missing_in =
        |&(point, _): &(DVec2, DVec2)| all.iter().filter(|legs| !legs.iter().any(|leg| is_on(point, leg))).count();
    let (point, along) = candidates.into_iter().take(300).min_by_key(missing_in)?;
    Some((point, bearing(along * along.dot(bounds.centre() - point).signum())))
}
