//! Lists where a design, drawn or laid out, breaks the rules of a masterplan.

use std::sync::Arc;

use borough_space::Bounds;
use borough_space::work::finish;
use glam::DVec2;

use super::access::Junction;
use super::planar_graph::PlanarGraph;
use crate::city::masterplan::{Outline, Rule, RuleViolation};
use crate::layout::{Layout, Lot, Street, Structure, Use};
use crate::scenario::{Area, Parameters, Scenario};

/// In metres: the longest walk from a front door to a way's edge, and the least that a park is across.
const LONGEST_APPROACH: f64 = 15.0;
const NARROWEST_PARK: f64 = 8.0;

/// Those in an area, of which `layout` holds the surroundings too.
pub fn violations(layout: &Layout, scenario: &Scenario, area: &Area) -> Vec<RuleViolation> {
    let keys_at = |point: DVec2| {
        let district = scenario.district_list().iter().rfind(|it| it.is_rebuilt && it.area.distance_to(point) < 30.0);
        district.map_or_else(|| scenario.parameters().clone(), |it| it.over(scenario.parameters()))
    };
    let ways: Vec<Arc<Street>> =
        layout.streets.iter().filter(|way| way.structure != Structure::Tunnel).cloned().collect();
    let outlines: Vec<(&Lot, Outline)> =
        layout.lots.iter().filter_map(|lot| Some((&**lot, Outline::of(lot)?))).collect();
    let mut violations = of_junctions(&ways, keys_at);
    for (lot, own) in outlines.iter().filter(|(lot, _)| lot.change.is_some()) {
        let p = keys_at(lot.middle);
        let mut found = Vec::<RuleViolation>::new();
        // Two new ones are listed once.
        for (other, outline) in outlines.iter().filter(|(other, _)| other.id > lot.id || other.change.is_none()) {
            let violation = own.violation_beside(outline, other.is_new(), &ways, &p);
            let is_its_doing = |it: &RuleViolation| lot.is_new() || it.rule == Rule::HeightStep;
            found.extend(violation.filter(|it| is_its_doing(it) && found.iter().all(|known| known.rule != it.rule)));
        }
        violations.extend(found.into_iter().chain(of_a_door(lot, &ways)));
    }
    for park in layout
        .lots
        .iter()
        .filter(|lot| lot.is_new() && lot.purpose == Use::Park && lot.open_space() != Some("promenade"))
    {
        let words =
            format!("this park is {:.0} m across, and should be {NARROWEST_PARK} or more", park.shape.thickness());
        if park.shape.thickness() < NARROWEST_PARK {
            violations.push(RuleViolation { rule: Rule::UsablePark, at: park.middle, words });
        }
    }
    violations.retain(|violation| area.contains(violation.at));
    violations
}

fn of_a_door(lot: &Lot, ways: &[Arc<Street>]) -> Option<RuleViolation> {
    let door = lot
        .building
        .as_ref()
        .filter(|it| lot.is_new() && it.doorway().is_some() && lot.purpose != Use::School)?
        .doorstep();
    let near = ways.iter().filter(|way| way.bounds().grown(LONGEST_APPROACH).contains(door));
    let is_on_a_street = near.clone().any(|way| way.distance_to(door) < LONGEST_APPROACH);
    let words = format!("its door is over {LONGEST_APPROACH} m from any street or path");
    (!is_on_a_street).then_some(RuleViolation { rule: Rule::FrontOnAStreet, at: door, words })
}

fn of_junctions(ways: &[Arc<Street>], keys_at: impl Fn(DVec2) -> Parameters) -> Vec<RuleViolation> {
    let drawn = ways.iter().filter(|way| way.is_drawn).map(|way| way.bounds()).fold(Bounds::of(&[]), Bounds::union);
    let near = ways.iter().filter(|way| way.class.is_for_vehicles() && way.bounds().touches(drawn.grown(100.0)));
    let graph = finish(async |budget| PlanarGraph::of(near.cloned().collect(), budget).await);
    let mut earlier = Vec::new();
    let mut violations = Vec::new();
    for junction in Junction::all_in(&graph) {
        let at = junction.at;
        if junction.is_on_a_fast_road {
            let words = "a new street joins a motorway, a slip road or a roundabout".into();
            violations.push(RuleViolation { rule: Rule::JunctionOnAFastRoad, at, words });
        } else if let Some([metres, limit]) = junction.crowds(&earlier, &keys_at(at)) {
            let words =
                format!("a new junction on a main road is {metres:.0} m from the next, and should be {limit} m");
            violations.push(RuleViolation { rule: Rule::JunctionSpacing, at, words });
        }
        earlier.push(at);
    }
    violations
}
