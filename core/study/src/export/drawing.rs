//! What is drawn on a scenario, as features that a GIS can change and a `drawing` reads again.

use std::io;

use borough_town::scenario::{Area, Mark, Scenario};
use glam::DVec2;
use serde_json::{Map, Value};

use super::geometry::{Collection, Feature};

/// Whether a drawing's file can hold a mark. Models, routes and closures stay in a scenario's own.
pub fn can_hold(mark: &Mark) -> bool {
    mark.subject.is_built() && mark.model.is_none()
}

pub(super) fn write(scenario: &Scenario, Collection { place, take }: Collection<'_>) -> io::Result<()> {
    // An id would mark it as an export of a town.
    let mut take = |mut feature: Feature| {
        feature.properties["id"] = Value::Null;
        take(feature)
    };
    let mut collection = Collection { place, take: &mut take };
    for district in scenario.district_list() {
        let keys = without_its_ground(district.written());
        match &district.area {
            Area::Disc { centre, .. } => collection.point("district", "", *centre, keys)?,
            Area::Polygon(corners) => collection.polygon("district", "", &[corners], keys)?,
        }
    }
    for mark in scenario.marks().iter().filter(|mark| can_hold(mark)) {
        let kind = mark.subject.table();
        let keys = without_its_ground(mark.written());
        let rings: Vec<&[DVec2]> = [&mark.points].into_iter().chain(&mark.holes).map(Vec::as_slice).collect();
        match mark.points[..] {
            [at] => collection.point(kind, "", at, keys)?,
            _ if mark.subject.is_a_line() => collection.line(kind, "", &mark.points, keys)?,
            _ => collection.polygon(kind, "", &rings, keys)?,
        }
    }
    Ok(())
}

fn without_its_ground(mut keys: Map<String, Value>) -> Value {
    keys.retain(|key, _| !["at", "centre", "points", "polygon", "holes"].contains(&key.as_str()));
    keys.into()
}
