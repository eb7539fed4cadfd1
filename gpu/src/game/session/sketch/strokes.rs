//! What a click does with each tool.

use borough_core::town::layout::Access;
use borough_core::town::scenario::{District, Mark, Subject};
use borough_core::{Area, Lot, MegachunkPos, Use};
use glam::DVec2;

use crate::game::session::Session;
use crate::game::session::sketch::{Selection, Snap, Tool};

/// The frontage and the depth of what is dropped, in metres.
const PARK: DVec2 = DVec2::new(70.0, 50.0);
const SCHOOL: DVec2 = DVec2::new(120.0, 90.0);
/// A new building has so many floors, until its roof is dragged.
pub(in crate::game) const FLOORS: i32 = 4;

impl Session {
    /// `seen` is the (x, z) of the block under the pointer, which may be a roof.
    pub(in crate::game) fn click(&mut self, seen: DVec2) {
        let Some(hover) = self.sketch.hover else { return };
        // The second half of a double click would drop another park, or demolish what the first has laid bare.
        let same_spot = if matches!(self.sketch.tool, Tool::Demolish | Tool::Close) { 1.0 } else { PARK.y / 2.0 };
        if self.sketch.acted_at.is_some_and(|last| last.distance(hover.at) < same_spot) {
            return;
        }
        if self.sketch.tool == Tool::Demolish && self.sketch.corners.is_empty() && self.demolish(seen) {
            return self.sketch.acted_at = Some(hover.at);
        }
        match self.sketch.tool {
            Tool::Walk => {}
            Tool::Select => {
                let thing = self.thing_at(seen);
                self.select(thing, self.sketch.is_adding);
            }
            Tool::Park | Tool::School => {
                self.add_mark(self.dropped(hover));
                self.sketch.acted_at = Some(hover.at);
            }
            Tool::Close => {
                match hover.street.filter(|street| street.centre.distance(hover.at) < street.half_width + 3.0) {
                    Some(street) => {
                        self.add_mark(Mark::new(
                            Subject::Closure(Access::NO_CARS),
                            vec![(street.centre * 10.0).round() / 10.0],
                        ));
                        self.sketch.acted_at = Some(hover.at);
                    }
                    None => self.notices.push(("There is no street for cars there.".into(), 3.0)),
                }
            }
            _ if hover.on == Some("finish") => self.finish_stroke(),
            _ => {
                self.sketch.selection = None;
                self.sketch.corners.push(hover.at);
            }
        }
    }

    /// A stroke that cannot be taken stays, to be mended.
    pub(super) fn finish_stroke(&mut self) {
        let corners = self.sketch.corners.clone();
        let scenario = self.planner.proposal();
        match (self.sketch.tool, &corners[..]) {
            (Tool::Street, [_, _, ..]) => {
                self.add_mark(Mark::new(Subject::Street { class: self.sketch.class, width: None }, corners))
            }
            (Tool::Route, [_, _, ..]) => self.add_mark(Mark::new(Subject::ROUTE, corners)),
            (Tool::Building, [_, _, _, ..]) => {
                self.add_mark(Mark::new(Subject::Building { floors: Some(FLOORS), purpose: None }, footprint(corners)));
            }
            (Tool::Demolish, [_, _, _, ..]) => self.add_mark(Mark::new(Subject::Removal, corners)),
            (Tool::District, [_, _, _, ..]) => {
                let mut names = (1..).map(|number| format!("Site {number}"));
                let name = names.find(|name| scenario.districts().all(|(taken, _)| taken != name)).unwrap_or_default();
                let index = scenario.district_list().len();
                let district = District::rebuilt(name, Area::Polygon(corners));
                self.commit(
                    scenario.with_district(index, Some(district.clone())),
                    Some(Selection::District(district.into())),
                );
            }
            _ => {}
        }
    }

    /// Within a rebuilt district it is a pin, for which the streets make room. Elsewhere it fronts the nearest street.
    pub(in crate::game) fn dropped(&self, Snap { at, street, .. }: Snap) -> Mark {
        let (purpose, size) = if self.sketch.tool == Tool::School { (Use::School, SCHOOL) } else { (Use::Park, PARK) };
        if self.planner.current().district_list().iter().any(|it| it.is_rebuilt && it.area.contains(at)) {
            return Mark::new(Subject::Place(purpose), vec![at.round()]);
        }
        let (front, inward) = street.map_or((at - DVec2::Y * size.y / 2.0, DVec2::Y), |street| {
            let inward = street.direction.perp() * street.direction.perp_dot(at - street.centre).signum();
            (street.centre + inward * (street.half_width - 0.2), inward)
        });
        let corners = [[0.0, -0.5], [0.0, 0.5], [1.0, 0.5], [1.0, -0.5]];
        let corners = corners.map(|[back, aside]| front + inward * back * size.y + inward.perp() * aside * size.x);
        Mark::new(Subject::Place(purpose), corners.map(|corner| (corner * 10.0).round() / 10.0).into())
    }

    /// Says whether anything stood there. What was drawn is rubbed out, and anything else gets a removal.
    fn demolish(&mut self, point: DVec2) -> bool {
        let plan = self.play.world.atlas().megachunk(MegachunkPos::containing(point));
        let is_a_street = plan.streets().iter().any(|street| street.distance_to(point) < 0.0);
        match self.thing_at(point) {
            Some(Selection::Mark(mark)) if !mark.subject.is_a_removal() && mark.subject.is_built() => {
                self.sketch.selection = Some(Selection::Mark(mark));
                self.delete_selection();
            }
            Some(Selection::Building(point)) => self.remove_at(point),
            _ if is_a_street => self.remove_at(point),
            _ => return false,
        }
        true
    }

    pub(super) fn remove_at(&mut self, point: DVec2) {
        let scenario = self.planner.proposal();
        let is_new = self.lot_at(point).is_some_and(Lot::is_new) && scenario.generator() >= 3;
        let removal = Mark::new(if is_new { Subject::RemovalOfNew } else { Subject::Removal }, vec![point]);
        // A change to a building goes with it.
        let unaltered = match self.alteration_at(&scenario, point) {
            Some(index) => scenario.with_mark_replaced(index, None),
            None => Ok(scenario),
        };
        self.commit(unaltered.and_then(|it| it.with_mark(removal)), None);
    }

    pub(super) fn add_mark(&mut self, mark: Mark) {
        self.commit(self.planner.proposal().with_mark(mark.clone()), Some(Selection::Mark(mark)));
    }
}

/// Three corners at a right angle are three of a rectangle.
pub(in crate::game) fn footprint(mut corners: Vec<DVec2>) -> Vec<DVec2> {
    if let [first, second, third] = corners[..]
        && (first - second).normalize().dot((third - second).normalize()).abs() < 0.02
    {
        corners.push(((first + third - second) * 100.0).round() / 100.0);
    }
    corners
}
