//! What is selected, its handles, and the changes that it takes.

use borough_core::town::scenario::{District, Mark, Subject};
use borough_core::{Area, Building, InputError, Lot, MegachunkPos, Scenario, Use};
use glam::{DVec2, DVec3, Vec2};

use crate::game::session::Session;
use crate::game::session::sketch::Viewport;

/// A drawn street or a pin is picked within this many metres.
const PICK: f64 = 6.0;
/// Metres to a floor, while a roof is dragged.
const STOREY: f64 = 3.0;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(in crate::game) enum Selection {
    /// By its place in the scenario's list, as is a mark.
    District(usize),
    Mark(usize),
    /// One that nobody drew, by a point under its roof.
    Building(DVec2),
}

/// A handle, with what its selection would be if it were let go now.
#[derive(Clone, Debug, PartialEq)]
pub(in crate::game) enum Grip {
    Corner { index: usize, corners: Vec<DVec2> },
    Roof { floors: i32 },
}

impl Session {
    pub(in crate::game) fn selected_mark(&self) -> Option<&Mark> {
        let Selection::Mark(index) = self.sketch.selection? else { return None };
        self.planner.current().marks().get(index).map(|mark| &**mark)
    }

    pub(in crate::game) fn selected_district(&self) -> Option<&District> {
        let Selection::District(index) = self.sketch.selection? else { return None };
        self.planner.current().district_list().get(index)
    }

    pub(in crate::game) fn selected_building(&self) -> Option<&Building> {
        self.sketch.lot.as_ref()?.building.as_ref()
    }

    /// Those that can be dragged, and whether they go round.
    pub(in crate::game) fn selected_corners(&self) -> Option<(Vec<DVec2>, bool)> {
        match self.selected_district().map(|district| &district.area) {
            Some(Area::Polygon(corners)) => Some((corners.clone(), true)),
            Some(_) => None,
            None => self.selected_mark().map(|mark| (mark.points.clone(), mark.is_an_outline())),
        }
    }

    /// Each with its pixel: the corners, a new corner in the middle of each long side, and a building's roof.
    pub(in crate::game) fn handles(&self, viewport: &Viewport) -> Vec<(Vec2, Grip)> {
        let (land, mut handles) = (self.play.world.planned().land(), Vec::new());
        let (corners, is_closed) = self.selected_corners().unwrap_or_default();
        let pixel = |point: DVec2| viewport.pixel_over(land, point, 0.0);
        for (index, &corner) in corners.iter().enumerate() {
            handles.extend(pixel(corner).map(|pixel| (pixel, Grip::Corner { index, corners: corners.clone() })));
            let Some(&next) = corners.get(index + 1).or(corners.first().filter(|_| is_closed)) else { continue };
            if pixel(corner).zip(pixel(next)).is_some_and(|(from, to)| from.distance(to) > 6.0 * viewport.reach) {
                let corners = [&corners[..=index], &[corner.midpoint(next)], &corners[index + 1..]].concat();
                handles.extend(
                    pixel(corner.midpoint(next)).map(|pixel| (pixel, Grip::Corner { index: index + 1, corners })),
                );
            }
        }
        if let Some(building) = self.selected_building() {
            let floors = building.floors;
            handles.extend(viewport.pixel_of(roof_of(building, floors)).map(|pixel| (pixel, Grip::Roof { floors })));
        }
        handles
    }

    /// Takes hold of the handle at a pixel, if there is one.
    pub(in crate::game) fn grip_at(&mut self, viewport: &Viewport, pixel: Vec2) {
        let mut handles = self.handles(viewport);
        handles.retain(|(at, _)| at.distance(pixel) < viewport.reach && self.is_drawing());
        self.sketch.grip =
            handles.into_iter().min_by(|a, b| a.0.distance(pixel).total_cmp(&b.0.distance(pixel))).map(|it| it.1);
    }

    pub(super) fn drag_to(&mut self, viewport: &Viewport, pixel: Vec2) {
        let nearest = self.selected_building().and_then(|building| {
            let off = |&floors: &i32| {
                viewport.pixel_of(roof_of(building, floors)).map_or(u32::MAX, |it| it.distance_squared(pixel) as u32)
            };
            (1..=Subject::MAX_FLOORS).min_by_key(off)
        });
        match (&mut self.sketch.grip, self.sketch.hover) {
            (Some(Grip::Corner { index, corners }), Some(hover)) => corners[*index] = hover.at,
            (Some(Grip::Roof { floors }), _) => *floors = nearest.unwrap_or(*floors),
            _ => {}
        }
    }

    pub(in crate::game) fn let_go(&mut self, grip: Grip) {
        match grip {
            Grip::Roof { floors } => self.alter_building(Some(floors), None),
            Grip::Corner { mut corners, .. } => {
                // A corner that is dragged onto the next one goes.
                corners.dedup_by(|a, b| a.distance(*b) < 1.0);
                match (self.selected_district().cloned(), self.selected_mark().cloned()) {
                    (Some(mut district), _) => {
                        district.area = Area::Polygon(corners);
                        self.change_district(Ok(district));
                    }
                    (_, Some(mark)) => self.change_mark(Mark { points: corners, ..mark }),
                    _ => {}
                }
            }
        }
    }

    pub(in crate::game) fn change_mark(&mut self, mark: Mark) {
        if let selection @ Some(Selection::Mark(index)) = self.sketch.selection {
            self.commit((**self.planner.current()).clone().with_mark_replaced(index, Some(mark)), selection);
        }
    }

    pub(in crate::game) fn change_district(&mut self, district: Result<District, InputError>) {
        if let selection @ Some(Selection::District(index)) = self.sketch.selection {
            self.commit(
                district.and_then(|it| (**self.planner.current()).clone().with_district(index, Some(it))),
                selection,
            );
        }
    }

    /// Gives the selected building other floors or another use, in its own mark if it has one.
    pub(in crate::game) fn alter_building(&mut self, floors: Option<i32>, purpose: Option<Use>) {
        let (scenario, selection) = ((**self.planner.current()).clone(), self.sketch.selection);
        let own = match selection {
            Some(Selection::Mark(index)) => Ok(index),
            Some(Selection::Building(point)) => self.alteration_at(point).ok_or(point),
            _ => return,
        };
        let changed = match own.map(|index| (index, Mark::clone(&scenario.marks()[index]))) {
            Ok((index, mark @ Mark { subject: Subject::Building { floors: had, purpose: was }, .. })) => {
                let subject = Subject::Building { floors: floors.or(had), purpose: purpose.or(was) };
                scenario.with_mark_replaced(index, Some(Mark { subject, ..mark }))
            }
            Ok(_) => return,
            Err(point) => scenario.with_mark(Mark::new(Subject::Building { floors, purpose }, vec![point])),
        };
        self.commit(changed, selection);
    }

    pub(in crate::game) fn delete_selection(&mut self) {
        let scenario = (**self.planner.current()).clone();
        match self.sketch.selection {
            Some(Selection::District(index)) => self.commit(scenario.with_district(index, None), None),
            Some(Selection::Mark(index)) => self.commit(scenario.with_mark_replaced(index, None), None),
            Some(Selection::Building(point)) => self.remove_at(point),
            None => {}
        }
    }

    /// Makes a change one step that can be undone, or says why it is refused.
    pub(super) fn commit(&mut self, changed: Result<Scenario, InputError>, selection: Option<Selection>) {
        match changed {
            Ok(scenario) => {
                self.planner.change(Ok(scenario));
                self.sketch.corners.clear();
                self.sketch.selection = selection;
            }
            Err(refusal) => self.notices.push((format!("Not drawn: {refusal}."), 4.0)),
        }
    }

    /// A drawn building before any other, then the other marks, then the districts.
    pub(super) fn thing_at(&mut self, point: DVec2) -> Option<Selection> {
        self.play.world.atlas().megachunk(MegachunkPos::containing(point));
        let scenario = self.planner.current();
        let mark = |is_wanted: &dyn Fn(&Mark) -> bool| {
            scenario.marks().iter().rposition(|it| is_wanted(it)).map(Selection::Mark)
        };
        let is_a_building = |mark: &Mark| matches!(mark.subject, Subject::Building { .. });
        let reach = |mark: &Mark| if mark.is_an_outline() { 0.8 } else { PICK };
        let building = self.lot_at(point).and_then(|lot| lot.building.as_ref());
        // A wall's blocks may stand a little outside its outline.
        let inside = building
            .map(|it| [point, point.move_towards(it.bounds().centre(), 1.0)].into_iter().find(|&at| it.contains(at)));
        mark(&|it| is_a_building(it) && it.is_an_outline() && it.distance_to(point) < reach(it))
            .or(inside.flatten().map(|at| Selection::Building((at * 10.0).round() / 10.0)))
            .or_else(|| mark(&|it| !is_a_building(it) && it.distance_to(point) < reach(it)))
            .or_else(|| {
                scenario.district_list().iter().rposition(|it| it.area.contains(point)).map(Selection::District)
            })
    }

    /// That of the building whose blocks may hold (x, z).
    fn lot_at(&self, point: DVec2) -> Option<&Lot> {
        let holds = |it: &Building| it.contains(point) || it.contains(point.move_towards(it.bounds().centre(), 1.0));
        self.play.world.plan_at(point)?.lots().filter(|lot| lot.building.as_ref().is_some_and(holds)).last()
    }

    /// The place of the mark that changes the building at (x, z).
    pub(super) fn alteration_at(&self, point: DVec2) -> Option<usize> {
        let building = self.lot_at(point).or(self.sketch.lot.as_ref())?.building.as_ref()?;
        self.planner.current().marks().iter().rposition(|mark| {
            matches!((mark.subject, &mark.points[..]), (Subject::Building { .. }, &[at]) if building.contains(at))
        })
    }

    /// An undo or a flip may have taken the selection away, and its building is planned anew with every change.
    pub(super) fn keep_selection_current(&mut self) {
        let point = match (self.sketch.selection, self.selected_mark()) {
            (Some(Selection::Building(point)), _) => Some(point),
            (_, Some(Mark { subject: Subject::Building { .. }, points, .. })) => Some(points[0]),
            _ => None,
        };
        if point.is_none() && self.selected_mark().is_none() && self.selected_district().is_none() {
            (self.sketch.selection, self.sketch.grip) = (None, None);
        }
        let Some(point) = point else { return self.sketch.lot = None };
        if let Some(plan) = self.play.world.plan_at(point) {
            let is_it = |it: &Building| {
                if self.selected_mark().is_some() { it.outline().contains(&point) } else { it.contains(point) }
            };
            self.sketch.lot = plan.layout().buildings().filter(|(_, it)| is_it(it)).last().map(|(lot, _)| lot.clone());
        }
    }
}

/// The middle of its eaves, if it had so many floors.
fn roof_of(building: &Building, floors: i32) -> DVec3 {
    let middle = building.bounds().centre();
    DVec3::new(
        middle.x,
        building.floor_height(0) + building.height() + STOREY * f64::from(floors - building.floors),
        middle.y,
    )
}
