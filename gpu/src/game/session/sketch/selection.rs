//! What is selected, its handles, and the changes that it takes.

use std::mem::discriminant;

use borough_core::space::turn;
use borough_core::town::scenario::{District, Mark, Subject};
use borough_core::{Area, Building, InputError, Lot, MegachunkPos, Scenario, Use};
use glam::{DVec2, DVec3, Vec2};

use crate::game::session::Session;
use crate::game::session::sketch::{Tool, Viewport};

/// A drawn street or a pin is picked within this many metres.
const PICK: f64 = 6.0;
/// Metres to a floor, while a roof is dragged.
const STOREY: f64 = 3.0;

/// It is kept by what it is, since an undo or a flip moves things in a scenario's lists.
#[derive(Clone, Debug, PartialEq)]
#[expect(clippy::large_enum_variant, reason = "there is only ever one")]
pub(in crate::game) enum Selection {
    District(Box<District>),
    Mark(Mark),
    /// One that nobody drew, by a point under its roof.
    Building(DVec2),
}

impl Selection {
    /// Its place in the list of its kind: that of the very same thing, or else of one that is drawn in the same spot.
    pub(super) fn index_in(&self, scenario: &Scenario) -> Option<usize> {
        let districts = scenario.district_list();
        let marks = scenario.marks();
        match self {
            Self::District(own) => (districts.iter().rposition(|it| it == &**own))
                .or_else(|| districts.iter().rposition(|it| it.area == own.area)),
            Self::Mark(own) => {
                let is_alike =
                    |it: &Mark| it.points == own.points && discriminant(&it.subject) == discriminant(&own.subject);
                marks.iter().rposition(|it| **it == *own).or_else(|| marks.iter().rposition(|it| is_alike(it)))
            }
            Self::Building(_) => None,
        }
    }

    /// `scenario` with another district or mark in its place, or with none.
    pub(super) fn replaced_in(&self, scenario: Scenario, by: Option<&Self>) -> Result<Scenario, InputError> {
        let index = self.index_in(&scenario).ok_or_else(|| InputError::new("that is only in scenario A"))?;
        match (self, by) {
            (_, Some(Self::District(district))) => scenario.with_district(index, Some((**district).clone())),
            (_, Some(Self::Mark(mark))) => scenario.with_mark_replaced(index, Some(mark.clone())),
            (Self::District(_), _) => scenario.with_district(index, None),
            _ => scenario.with_mark_replaced(index, None),
        }
    }
}

/// A handle, with what its selection would be if it were let go now.
#[derive(Clone, Debug, PartialEq)]
pub(in crate::game) enum Grip {
    Corner {
        index: usize,
        corners: Vec<DVec2>,
    },
    Roof {
        floors: i32,
    },
    /// All the selected marks move as from one point to the other.
    Move {
        from: DVec2,
        to: DVec2,
    },
    /// They turn around their middle, by so many degrees clockwise from where the handle was.
    Turn {
        from: DVec2,
        degrees: f64,
    },
    /// Of the timetable, whatever is selected.
    Stop {
        from: DVec2,
        to: DVec2,
    },
}

impl Session {
    pub(in crate::game) fn selected_mark(&self) -> Option<&Mark> {
        let selection = self.sketch.selection.as_ref().filter(|it| matches!(it, Selection::Mark(_)))?;
        Some(&self.planner.current().marks()[selection.index_in(self.planner.current())?])
    }

    pub(in crate::game) fn selected_district(&self) -> Option<&District> {
        let selection = self.sketch.selection.as_ref().filter(|it| matches!(it, Selection::District(_)))?;
        Some(&self.planner.current().district_list()[selection.index_in(self.planner.current())?])
    }

    pub(in crate::game) fn selected_building(&self) -> Option<&Building> {
        self.sketch.lot.as_ref()?.building.as_ref()
    }

    /// Those that can be dragged, and whether they go round.
    pub(in crate::game) fn selected_corners(&self) -> Option<(Vec<DVec2>, bool)> {
        match self.selected_district().map(|district| &district.area) {
            Some(Area::Polygon(corners)) => Some((corners.clone(), true)),
            Some(_) => None,
            None => self
                .selected_mark()
                .filter(|_| self.sketch.also_selected.is_empty())
                .map(|mark| (mark.points.clone(), mark.is_an_outline())),
        }
    }

    /// Each with its pixel: the corners, a new corner in the middle of each long side, and a building's roof.
    pub(in crate::game) fn handles(&self, viewport: &Viewport) -> Vec<(Vec2, Grip)> {
        let land = self.play.world.planned().land();
        let mut handles = Vec::new();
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
        if let Some(bounds) =
            self.selected_bounds().filter(|it| it.size() != DVec2::ZERO && self.sketch.tool == Tool::Select)
        {
            // To its left and its right, as the eye sees it.
            let beside = 2.5 * f64::from(viewport.reach) * viewport.metres_per_pixel(land, bounds.centre());
            let right = DVec2::from_angle(self.viewer().yaw.to_radians());
            let [from, around] = [-1.0, 1.0]
                .map(|side| bounds.centre() + right * side * (right.abs().dot(bounds.size()) / 2.0 + beside));
            handles.extend(pixel(from).map(|pixel| (pixel, Grip::Move { from, to: from })));
            handles.extend(pixel(around).map(|pixel| (pixel, Grip::Turn { from: around, degrees: 0.0 })));
        }
        // A drawn route's own stops are its corners.
        let is_drawn = |stop: &DVec2| {
            self.planner
                .current()
                .marks()
                .iter()
                .any(|it| matches!(it.subject, Subject::Route { .. }) && it.points.contains(stop))
        };
        let stops = self
            .stops
            .iter()
            .filter(|stop| self.sketch.tool == Tool::Route && self.sketch.corners.is_empty() && !is_drawn(stop));
        handles.extend(stops.filter_map(|&at| Some((pixel(at)?, Grip::Stop { from: at, to: at }))));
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
        let ground = viewport.ground_under(self.play.world.planned().land(), pixel);
        let middle = self.selected_bounds().map(|bounds| bounds.centre());
        match (&mut self.sketch.grip, self.sketch.hover) {
            (Some(Grip::Move { to, .. }), _) => *to = ground.unwrap_or(*to),
            (Some(Grip::Turn { from, degrees }), _) if let Some((ground, middle)) = ground.zip(middle) => {
                *degrees = turn(*from - middle, ground - middle).to_degrees().round();
            }
            (Some(Grip::Corner { index, corners }), Some(hover)) => corners[*index] = hover.at,
            (Some(Grip::Stop { to, .. }), Some(hover)) => *to = hover.at,
            (Some(Grip::Roof { floors }), _) => *floors = nearest.unwrap_or(*floors),
            _ => {}
        }
    }

    pub(in crate::game) fn let_go(&mut self, grip: Grip) {
        match grip {
            Grip::Roof { floors } => self.alter_building(Some(floors), None),
            Grip::Move { from, to } => self.move_marks(0.0, ((to - from) * 10.0).round() / 10.0),
            Grip::Turn { degrees, .. } => self.move_marks(degrees, DVec2::ZERO),
            Grip::Stop { from, to } => {
                self.add_mark(Mark::new(Subject::MovedStop, [from, to].map(|at| (at * 10.0).round() / 10.0).into()));
            }
            Grip::Corner { mut corners, .. } => {
                // A corner that is dragged onto the next one goes.
                corners.dedup_by(|a, b| a.distance(*b) < 1.0);
                match (self.selected_district().cloned(), self.selected_mark().cloned()) {
                    (Some(mut district), _) => {
                        district.area = Area::Polygon(corners);
                        self.change_district(Ok(district));
                    }
                    (_, Some(mark)) => self.change_mark(mark.with_points(corners)),
                    _ => {}
                }
            }
        }
    }

    pub(in crate::game) fn change_mark(&mut self, mark: Mark) {
        self.replace_selection(Some(Selection::Mark(mark)));
    }

    pub(in crate::game) fn change_district(&mut self, district: Result<District, InputError>) {
        match district {
            Ok(district) => self.replace_selection(Some(Selection::District(district.into()))),
            Err(refusal) => self.refuse(&refusal),
        }
    }

    fn replace_selection(&mut self, by: Option<Selection>) {
        if let Some(selection) = &self.sketch.selection {
            self.commit(selection.replaced_in(self.planner.proposal(), by.as_ref()), by);
        }
    }

    /// Names a district or a mark, which need not be the selected one.
    pub(in crate::game) fn rename(&mut self, owner: &Selection, name: String) {
        let scenario = self.planner.proposal();
        let Some(index) = owner.index_in(&scenario) else { return };
        let renamed = match owner {
            Selection::District(_) => {
                let mut district = scenario.district_list()[index].clone();
                district.name = name;
                Selection::District(district.into())
            }
            _ => {
                let name = Some(name).filter(|name| !name.is_empty());
                Selection::Mark(Mark { name, ..Mark::clone(&scenario.marks()[index]) })
            }
        };
        self.commit(owner.replaced_in(scenario, Some(&renamed)), self.sketch.selection.clone());
    }

    /// Gives the selected building other floors or another use, in its own mark if it has one.
    pub(in crate::game) fn alter_building(&mut self, floors: Option<i32>, purpose: Option<Use>) {
        let altered = |mark: &Mark| {
            let mut mark = floors.into_iter().fold(mark.clone(), Mark::with_floors);
            if let Subject::Building { purpose: own, .. } = &mut mark.subject {
                *own = purpose.or(*own);
            }
            mark
        };
        if self.selected_mark().is_some() {
            self.change_marks(|mark| Some(altered(&mark)));
        } else if let Some(Selection::Building(point)) = self.sketch.selection {
            let scenario = self.planner.proposal();
            let changed = match self.alteration_at(&scenario, point) {
                Some(index) => scenario.clone().with_mark_replaced(index, Some(altered(&scenario.marks()[index]))),
                None => scenario.with_mark(Mark::new(Subject::Building { floors, purpose }, vec![point])),
            };
            self.commit(changed, Some(Selection::Building(point)));
        }
    }

    pub(in crate::game) fn delete_selection(&mut self) {
        match self.sketch.selection {
            Some(Selection::Building(point)) if self.sketch.lot.is_some() => self.remove_at(point),
            Some(Selection::Building(_)) => {}
            Some(Selection::Mark(_)) => self.change_marks(|_| None),
            _ => self.replace_selection(None),
        }
    }

    /// Makes a change of the proposal one step that can be undone, or says why it is refused.
    pub(super) fn commit(&mut self, changed: Result<Scenario, InputError>, selection: Option<Selection>) {
        match changed {
            Ok(scenario) => {
                if self.planner.is_flipped {
                    self.planner.flip();
                    self.notices.push(("Drawn in scenario B. A stays as it is, to compare with.".into(), 6.0));
                }
                self.planner.change(Ok(scenario));
                self.sketch.corners.clear();
                self.sketch.also_selected.clear();
                self.sketch.selection = selection;
            }
            Err(refusal) => self.refuse(&refusal),
        }
    }

    pub(super) fn refuse(&mut self, refusal: &InputError) {
        self.notices.push((format!("Not drawn: {refusal}."), 4.0));
    }

    /// A drawn building before any other, then the other marks, then the districts.
    pub(super) fn thing_at(&mut self, point: DVec2) -> Option<Selection> {
        self.play.world.atlas().megachunk(MegachunkPos::containing(point));
        let scenario = self.planner.current();
        let mark = |is_wanted: &dyn Fn(&Mark) -> bool| {
            scenario.marks().iter().rfind(|it| is_wanted(it)).map(|it| Selection::Mark(Mark::clone(it)))
        };
        let is_a_building = |mark: &Mark| matches!(mark.subject, Subject::Building { .. });
        let reach = |mark: &Mark| if mark.is_an_outline() { 0.8 } else { PICK };
        let building = self.lot_at(point).and_then(|lot| lot.building.as_ref());
        // A wall's blocks may stand a little outside its outline.
        let inside = building
            .map(|it| [point, point.move_towards(it.bounds().centre(), 1.0)].into_iter().find(|&at| it.contains(at)));
        mark(&|it| is_a_building(it) && it.is_an_outline() && it.distance_to(point) == 0.0)
            .or_else(|| mark(&|it| is_a_building(it) && it.is_an_outline() && it.distance_to(point) < reach(it)))
            .or(inside.flatten().map(|at| Selection::Building((at * 10.0).round() / 10.0)))
            .or_else(|| mark(&|it| !is_a_building(it) && it.distance_to(point) < reach(it)))
            .or_else(|| {
                let district = scenario.district_list().iter().rfind(|it| it.area.contains(point));
                district.map(|it| Selection::District(it.clone().into()))
            })
    }

    /// That of the building whose blocks may hold (x, z).
    pub(super) fn lot_at(&self, point: DVec2) -> Option<&Lot> {
        let holds = |it: &Building| it.contains(point) || it.contains(point.move_towards(it.bounds().centre(), 1.0));
        self.play.world.plan_at(point)?.lots().filter(|lot| lot.building.as_ref().is_some_and(holds)).last()
    }

    /// The place of the mark that changes the building at (x, z).
    pub(super) fn alteration_at(&self, scenario: &Scenario, point: DVec2) -> Option<usize> {
        let building = self.lot_at(point).or(self.sketch.lot.as_ref())?.building.as_ref()?;
        scenario.marks().iter().rposition(|mark| {
            matches!((mark.subject, &mark.points[..]), (Subject::Building { .. }, &[at]) if building.contains(at))
        })
    }

    /// An undo or a flip may have taken the selection away, and its building is planned anew with every change.
    pub(super) fn keep_selection_current(&mut self) {
        let point = match (&self.sketch.selection, self.selected_mark()) {
            (Some(Selection::Building(point)), _) => Some(*point),
            (_, Some(Mark { subject: Subject::Building { .. }, points, .. })) => Some(points[0]),
            _ => None,
        };
        if point.is_none() && self.selected_mark().is_none() && self.selected_district().is_none() {
            self.sketch.selection = None;
            self.sketch.grip = None;
        }
        let marks = self.planner.current().marks();
        let has_a_mark = self.selected_mark().is_some();
        self.sketch.also_selected.retain(|own| has_a_mark && marks.iter().any(|mark| **mark == *own));
        let Some(point) = point else { return self.sketch.lot = None };
        if let Some(plan) = self.play.world.plan_at(point) {
            let is_it = |it: &Building| {
                // Neighbours in a row share their corners.
                let is_drawn_so = |mark: &Mark| mark.points.iter().all(|corner| it.outline().contains(corner));
                self.selected_mark().map_or_else(|| it.contains(point), is_drawn_so)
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
