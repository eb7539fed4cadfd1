//! What a point near the pointer is taken to mean.

use borough_core::town::layout::Structure;
use borough_core::town::scenario::Subject;
use glam::DVec2;

use crate::game::session::Session;
use crate::game::session::sketch::{Grip, Tool};

/// The sine of the angle within which a side is square to another: 6°.
const NEARLY_SQUARE: f64 = 0.1;
/// A first side is square to a street within this many metres.
const STREET_NEARBY: f64 = 60.0;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(in crate::game) struct Snap {
    pub(in crate::game) at: DVec2,
    /// What it has caught on, in a word or two.
    pub(in crate::game) on: Option<&'static str>,
    /// The nearest street, if any is near.
    pub(in crate::game) street: Option<Kerb>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(in crate::game) struct Kerb {
    /// On its centre line.
    pub(in crate::game) centre: DVec2,
    pub(super) direction: DVec2,
    pub(super) half_width: f64,
}

/// What there is to catch on.
#[derive(Default)]
struct Guides {
    points: Vec<(DVec2, &'static str)>,
    /// The corners that the new one is joined to: the last, and the one that closes the outline.
    neighbours: [Option<DVec2>; 2],
    /// The direction that sides should be square to.
    heading: Option<DVec2>,
    centre_line: Option<DVec2>,
}

impl Guides {
    fn catch(&self, point: DVec2, reach: f64) -> (DVec2, Option<&'static str>) {
        let away = |at: DVec2| at.distance(point);
        let near = self.points.iter().filter(|(at, _)| away(*at) < reach);
        if let Some(&(at, name)) = near.min_by(|a, b| away(a.0).total_cmp(&away(b.0))) {
            return (at, Some(name));
        }
        let mut at = point;
        let mut on = None;
        for (corner, heading) in self.neighbours.into_iter().filter_map(|corner| corner.zip(self.heading)) {
            for across in [heading, heading.perp()] {
                let aside = across.dot(point - corner);
                if aside.abs() < reach.min(NEARLY_SQUARE * away(corner)) {
                    at -= across * across.dot(at - corner);
                    on = Some("right angle");
                }
            }
        }
        match self.centre_line.filter(|&centre| on.is_none() && away(centre) < reach) {
            Some(centre) => (centre, Some("street")),
            None => (at, on),
        }
    }
}

impl Session {
    /// It catches on what is within `reach` metres.
    pub(super) fn snapped(&self, point: DVec2, reach: f64) -> Snap {
        let sketch = &self.sketch;
        let scenario = self.planner.current();
        let layout = self.play.world.plan_at(point).map(|plan| plan.layout());
        let streets = layout.iter().flat_map(|layout| &layout.streets);
        let streets: Vec<_> =
            streets.filter(|it| it.structure == Structure::Ground && it.class.is_for_vehicles()).collect();
        let kerbs = streets.iter().flat_map(|street| street.points.array_windows().map(move |leg| (street, leg)));
        let kerbs = kerbs.map(|(street, &[from, to])| {
            let direction = (to - from).normalize_or(DVec2::X);
            let centre = from + direction * direction.dot(point - from).clamp(0.0, from.distance(to));
            Kerb { centre, direction, half_width: street.width / 2.0 + street.pavement }
        });
        let street = kerbs.filter(|it| it.centre.distance(point) < STREET_NEARBY);
        let street = street.min_by(|a, b| a.centre.distance(point).total_cmp(&b.centre.distance(point)));

        let (corners, is_a_building, is_closed) = match &sketch.grip {
            Some(Grip::Corner { index, corners }) => {
                let subject = self.selected_mark().map(|mark| mark.subject);
                let is_closed = !subject.is_some_and(Subject::is_a_line);
                // As if the outline were being drawn, and this were its last corner.
                let others = [if is_closed { &corners[index + 1..] } else { &[] }, &corners[..*index]].concat();
                (others, matches!(subject, Some(Subject::Building { .. })), is_closed)
            }
            _ if matches!(sketch.tool, Tool::Select | Tool::Park | Tool::School | Tool::Close)
                || sketch.grip.is_some() =>
            {
                return Snap { at: point, on: None, street };
            }
            _ => (
                sketch.corners.clone(),
                sketch.tool == Tool::Building,
                !matches!(sketch.tool, Tool::Street | Tool::Route),
            ),
        };
        let heading = match corners[..] {
            [.., before, last] => (last - before).try_normalize(),
            _ => street.map(|street| street.direction),
        };
        let first = corners.first().copied().filter(|_| is_closed && corners.len() > 1);
        let mut guides = Guides { neighbours: [corners.last().copied(), first], heading, ..Guides::default() };
        if sketch.grip.is_none() {
            let closing = first.filter(|_| corners.len() > 2);
            guides.points.extend(closing.into_iter().chain(corners.last().copied()).map(|at| (at, "finish")));
            let marks =
                scenario.marks().iter().filter(|mark| mark.points.len() > 1).flat_map(|mark| mark.points.clone());
            let districts = scenario.districts().flat_map(|(_, area)| area.outline());
            guides
                .points
                .extend(marks.chain(districts).filter(|at| at.distance(point) < reach).map(|at| (at, "corner")));
        }
        if !is_a_building {
            let ends = streets.iter().flat_map(|street| [street.points[0], street.points[street.points.len() - 1]]);
            guides.points.extend(ends.map(|at| (at, "junction")));
            guides.centre_line = street.map(|street| street.centre);
        }
        let (at, on) = guides.catch(point, reach);
        // A file is easier to read in round numbers.
        let steps = if on.is_some() { 100.0 } else { 2.0 };
        Snap { at: (at * steps).round() / steps + 0.0, on, street }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_point_catches_on_a_junction_before_a_right_angle_and_closes_a_rectangle() {
        let heading = Some(DVec2::from_angle(0.5));
        let turned = |x: f64, y: f64| DVec2::from_angle(0.5).rotate(DVec2::new(x, y));
        let mut guides =
            Guides { neighbours: [Some(turned(40.0, 20.0)), Some(DVec2::ZERO)], heading, ..Guides::default() };
        let (corner, on) = guides.catch(turned(1.0, 21.5), 3.0);
        assert!(corner.distance(turned(0.0, 20.0)) < 1e-9 && on == Some("right angle"));
        assert_eq!(guides.catch(turned(9.0, 29.0), 3.0), (turned(9.0, 29.0), None));
        guides.points.push((turned(2.0, 22.0), "junction"));
        assert_eq!(guides.catch(turned(1.0, 21.5), 3.0), (turned(2.0, 22.0), Some("junction")));
    }
}
