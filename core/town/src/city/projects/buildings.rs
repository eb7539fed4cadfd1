//! Drawn buildings, and changes to those that stand already.

use std::sync::Arc;

use borough_space::{HalfPlane, Polyline, Purpose, Region, Segment};
use glam::DVec2;

use super::ProjectBuilder;
use super::builder::{BESIDE_A_PATH, Plot, ground_of, is_faced, is_joinable, key_of};
use super::demolition::GRAZE;
use crate::city::buildings::detailed::{Detailed, wall_at};
use crate::city::buildings::{drawn, modelled, most_floors};
use crate::city::parcels::set_shop_front;
use crate::city::proposal::LONGEST_LINK;
use crate::city::{Vacancy, id_from};
use crate::layout::{Building, ChangeKind, Construction, Label, Lot, Occupants, Setting, StreetClass, Use};
use crate::scenario::{Details, Mark};

/// Metres of paved ground around a drawn building.
const APRON: f64 = 3.0;
/// Without a word from the planner, it has so many floors, as far as the keys there allow.
const USUAL_FLOORS: i32 = 4;
/// In metres: the shortest wall with a door, and the longest way to a street that needs no path of its own.
const SHORTEST_FRONT: f64 = 3.0;
const SHORT_WALK: f64 = 25.0;
/// The most sides that are tried as its front.
const FRONTS: usize = 12;

/// A side of some ground through which it may be entered.
pub(super) struct Front {
    pub(super) side: Segment,
    /// The id of a street that it looks onto, and the nearest point of that one's centre line.
    pub(super) gate: Option<(u64, DVec2)>,
}

impl<'a> ProjectBuilder<'a> {
    pub(super) async fn reserve_for_a_building(&mut self, mark: &'a Mark) -> Option<Plot<'a>> {
        let shape = mark.ground();
        let outcome = async {
            self.check_footprint(&shape).await?;
            self.make_room(&shape).await
        };
        if let Err(cause) = outcome.await {
            self.warn(mark, format!("cannot be built, because {cause}"));
            return None;
        }
        self.reserved.push(shape.clone());
        Some(Plot { mark, shape })
    }

    /// Says why no building can stand there.
    async fn check_footprint(&self, shape: &Region) -> Result<(), String> {
        /// Metres by which a wall may stand on a pavement, as one that is drawn to its edge does.
        const OVERSTEP: f64 = 0.5;
        let place = |DVec2 { x, y: z }: DVec2| format!("{x:.0},{z:.0}");
        let ring = [shape.outline(), &shape.outline()[..1]].concat();
        let middle = Some(shape.centroid()).filter(|&middle| shape.contains(middle));
        if let Some(wet) = Polyline(&ring).samples(2.0).chain(middle).find(|&point| self.is_water(point)) {
            return Err(format!("it would stand in water at {}", place(wet)));
        }
        self.budget.spend(30_000 + 3 * self.reserved.len()).await;
        for way in self.ways_near(shape.bounds()).await.iter().chain(self.lines_near(shape.bounds())) {
            if let Some(piece) = way.line().segments().find(|&piece| shape.gap_to(piece) < way.half_width() - OVERSTEP)
            {
                let what = way.kind.filter(|kind| !kind.is_street()).map_or("street", |kind| kind.name());
                let name = way.label.name.as_ref().map(|name| format!(" `{name}`")).unwrap_or_default();
                return Err(format!(
                    "it would stand on the {what}{name} at {}",
                    place(piece.nearest(shape.centroid()))
                ));
            }
        }
        if let Some(other) = self.reserved.iter().find(|other| other.shared_area(shape) > GRAZE) {
            return Err(format!("it overlaps the building that is drawn at {}", place(other.centroid())));
        }
        let is_shut_in = |lot: &&Arc<Lot>| {
            let stays =
                lot.building.as_ref().is_some_and(|it| it.doorway().is_some() && it.shape.shared_area(shape) <= GRAZE);
            stays
                && shape.gap_to(if lot.has_boundary() || lot.has_path {
                    lot.path
                } else {
                    Segment::new(lot.path.to, lot.path.to)
                }) < 1.0
        };
        match self.lots_near(shape.bounds().grown(1.0)).await.iter().find(is_shut_in) {
            Some(lot) => Err(format!("it would block the door at {}", place(lot.path.to))),
            None => Ok(()),
        }
    }

    pub(super) async fn erect(&mut self, Plot { mark, shape }: &Plot<'_>, floors: Option<i32>, purpose: Option<Use>) {
        let p = self.keys_at(shape.centroid());
        let asked = floors.or(mark.form.floors());
        // A model takes over from a building of one floor, which has found it its front and its level.
        let floors =
            if mark.model.is_some() { 1 } else { asked.unwrap_or(USUAL_FLOORS.clamp(p.min_floors, p.max_floors)) };
        let mut fronts = self.fronts_of(mark, shape).await;
        let entrance = mark.details.door.and_then(|at| wall_at(shape, at));
        fronts.sort_by_key(|front| Some(front.side) != entrance);
        let grade = self.grade_over(shape.bounds().grown(SHORT_WALK)).await;
        let most = most_floors(self.generator.scenario.ceiling(), grade.at(shape.centroid()));
        let rng = self.generator.rng(Purpose::Drawings).at(key_of(&mark.points, 0));
        let purpose = purpose.unwrap_or(Use::Home);
        let mut outcome = Err(Vacancy::TooHigh.into());
        let detailed = (mark.details != Details::default()).then_some(Detailed { mark, shape, floors, purpose });
        if floors <= most {
            for front in &fronts {
                let door = HalfPlane::behind(front.side);
                let design = match detailed {
                    Some(detailed) => detailed.design(door, self.generator, rng),
                    None => drawn::design(shape, door, floors, purpose, rng),
                };
                let landscape = design.landscape(&grade);
                outcome = design.erect(id_from(rng), &[], self.generator, &grade).map(|it| (it, landscape, front.gate));
                self.budget.spend(40_000).await;
                if outcome.is_ok() {
                    break;
                }
            }
        }
        let (mut building, mut landscape, gate) = match outcome {
            Ok(built) => built,
            Err(shortfall) => {
                let cause = match shortfall.reason {
                    Vacancy::TooHigh if floors > most => format!("only {most} floors fit under the top of the world"),
                    Vacancy::TooSteep => "the ground is too steep (streets.max_earthwork_m)".into(),
                    _ => "it has no room for a door and stairs, which need about 7 × 7 m".into(),
                };
                return self.warn(mark, format!("cannot be built, because {cause}"));
            }
        };
        match detailed {
            Some(detailed) => detailed.house(&mut building),
            None => drawn::reshape(&mut building, mark.form, self.generator.scenario.ceiling()),
        }
        set_shop_front(&mut building, matches!(purpose, Use::Shop | Use::Mixed));
        let doorstep = building.doorstep();
        let near = shape.bounds().grown(APRON);
        if let Some(model) = &mark.model {
            let ground = grade.at(model.at.clamp(near.min, near.max));
            let [usual, most] = modelled::floors_of(model);
            if ground + model.model.height() > f64::from(self.generator.scenario.ceiling() - 6) {
                return self.warn(mark, "cannot be built, because it would pass the top of the world".into());
            } else if asked.is_some_and(|floors| floors > most) {
                self.warn(mark, format!("has room for only {most} floors"));
            }
            modelled::take_over(&mut building, model, asked.unwrap_or(usual).min(most), ground);
            self.budget.spend(100_000).await;
        }
        let (street, gate) = gate.unwrap_or((0, doorstep));
        landscape.walks.push(Segment::new(gate, doorstep));

        let mut taken = self.standing(near).await;
        taken.extend(
            self.reserved
                .iter()
                .filter(|it| *it != shape && it.bounds().touches(near))
                .flat_map(|it| it.with_margin(0.01)),
        );
        taken.extend(
            self.lots_near(near)
                .await
                .iter()
                .filter(|it| it.change.is_some() && it.building.is_some())
                .flat_map(|it| ground_of(it)),
        );
        let apron = Region::gathered(&Region::union(shape.with_margin(APRON).iter().map(Vec::as_slice)));
        let apron = self.left_of(&apron, &taken).await;
        let mut ground = Region::union(apron.iter().chain([shape]).flat_map(Region::rings));
        ground.retain(|piece| piece.shared_area(shape) > GRAZE);
        self.clear(&ground).await;
        let lot = Lot {
            id: id_from(rng.with(1)),
            purpose,
            street,
            building: Some(building),
            label: Label::named(mark.name.clone()),
            shape: Region::gathered(&ground),
            change: None,
            middle: shape.centroid(),
            path: Segment::new(gate, doorstep),
            has_path: false,
            setting: Setting::Landscape(landscape),
        };
        self.add_lot(lot, ChangeKind::Drawn, "drawn");
    }

    /// Its sides, from the one that a street serves best. If none is near, a path is laid from the nearest.
    pub(super) async fn fronts_of(&mut self, mark: &Mark, shape: &Region) -> Vec<Front> {
        let fronts = self.fronts_as_they_are(shape).await;
        if fronts.first().is_none_or(|front| front.gate.is_some()) {
            return fronts;
        }
        let doorsteps = fronts.iter().map(|front| HalfPlane::behind(front.side).advanced(-1.5 * APRON).origin);
        let doorsteps: Vec<Segment> = doorsteps.map(|at| Segment::new(at, at)).collect();
        // A search costs as much as the ground that it covers, and most end nearby.
        for reach in [LONGEST_LINK / 3.0, LONGEST_LINK] {
            let bounds = shape.bounds().grown(reach);
            let ways = self.ways_near(bounds).await;
            let lines = ways.iter().filter(|way| is_joinable(way)).flat_map(|way| way.line().segments());
            let goals: Vec<Segment> = lines.filter(|&line| shape.gap_to(line) < reach).collect();
            if goals.is_empty() {
                continue;
            }
            let obstacles = self.obstacles(bounds, None, &[]).await;
            let p = self.generator.parameters();
            let is_near = |point: DVec2| shape.depth(point) > -reach;
            if self.link(&obstacles, [&doorsteps, &goals], StreetClass::Path, p, is_near).await {
                break;
            }
        }
        let fronts = self.fronts_as_they_are(shape).await;
        if fronts[0].gate.is_none() {
            self.warn(mark, format!("has no way to a street within {LONGEST_LINK} m; draw one to it"));
        }
        fronts
    }

    async fn fronts_as_they_are(&self, shape: &Region) -> Vec<Front> {
        let bounds = shape.bounds().grown(SHORT_WALK + 10.0);
        let ways = self.ways_near(bounds).await;
        let lots = self.lots_near(bounds).await;
        let walls = lots.iter().filter_map(|lot| Some(&lot.building.as_ref()?.shape)).chain(&self.reserved);
        let walls: Vec<&Region> = walls.filter(|wall| wall.bounds().touches(bounds)).collect();
        let mut sides: Vec<Segment> = shape.sides().collect();
        sides.sort_by(|a, b| b.length().total_cmp(&a.length()));
        let longest = sides[0].length();
        let mut fronts = Vec::new();
        for side in sides.into_iter().take(FRONTS).filter(|side| side.length() >= SHORTEST_FRONT.min(longest)) {
            let wall = HalfPlane::behind(side);
            let outside = wall.advanced(-BESIDE_A_PATH).origin;
            let mut gates = Vec::new();
            for way in ways.iter().filter(|way| is_faced(way) || way.class == StreetClass::Trail) {
                let walk = Segment::new(way.line().nearest(outside).1, outside);
                let length = way.distance_to(outside);
                let is_clear = || {
                    walls.iter().all(|it| !it.bounds().touches(walk.bounds().grown(1.0)) || it.gap_to(walk) > 1.0)
                        && Polyline(&[walk.from, walk.to]).samples(2.0).all(|point| !self.is_water(point))
                };
                if length < SHORT_WALK && wall.depth(walk.from) < 0.0 && is_clear() {
                    gates.push((length, way.id, walk.from));
                }
            }
            let nearest = gates.into_iter().min_by(|a, b| a.0.total_cmp(&b.0));
            // A long side is worth a few steps more.
            let cost = nearest.map_or(f64::INFINITY, |(length, ..)| length - 0.3 * side.length().min(20.0));
            fronts.push((cost, Front { side, gate: nearest.map(|(_, street, gate)| (street, gate)) }));
            self.budget.spend(2000 * ways.len()).await;
        }
        fronts.sort_by(|a, b| a.0.total_cmp(&b.0));
        fronts.into_iter().map(|(_, front)| front).collect()
    }

    pub(super) async fn alter(&mut self, mark: &Mark, floors: Option<i32>, purpose: Option<Use>) {
        let Some(old) = self.building_at(mark.points[0]).await else {
            return self.warn(mark, "is not there, so it cannot be changed".into());
        };
        let mut lot = Lot { purpose: purpose.unwrap_or(old.purpose), ..Lot::clone(&old) };
        let Some(building) = &mut lot.building else { return };
        if building.model().is_some() {
            return self.warn(mark, "is a model, so change it in its own [[building]]".into());
        }
        let most = most_floors(self.generator.scenario.ceiling(), building.floor_height(0));
        let mut changes = Vec::new();
        let can_be_climbed = |changed: &Building| !old.has_boundary() || changed.built_floors() == changed.floors;
        match floors.or(mark.form.floors()) {
            Some(floors) if floors > most => {
                self.warn(mark, format!("keeps its height, as only {most} floors fit under the top of the world"))
            }
            Some(floors) => match drawn::with_floors(building, floors).filter(can_be_climbed) {
                Some(changed) => {
                    changes.push(format!("{floors} floors in place of {}", building.floors));
                    *building = changed;
                }
                None => self.warn(mark, format!("has no room for stairs to {floors} floors")),
            },
            None => {}
        }
        drawn::reshape(building, mark.form, self.generator.scenario.ceiling());
        changes.extend(mark.form.height.map(|height| format!("{height} m to the eaves")));
        changes.extend(mark.form.roof.map(|roof| format!("a {} roof", roof.name())));
        self.budget.spend(30_000 + 20 * building.area() as usize).await;
        if lot.purpose != old.purpose {
            set_shop_front(building, matches!(lot.purpose, Use::Shop | Use::Mixed));
            changes.push(format!("{} in place of {}", lot.purpose.name(), old.purpose.name()));
        }
        if let (Construction::Massed(massed), Some(before)) = (&mut building.construction, &old.building) {
            let growth = f64::from(building.floors) / f64::from(before.floors.max(1));
            massed.occupants =
                massed.occupants.map(|occupants| after_a_change(occupants, growth, purpose, old.purpose));
        }
        lot.label.name = mark.name.as_deref().map(Box::from).or(lot.label.name);
        self.withdraw(&old);
        // A new building that is changed is still a new one.
        let kind = old.change.as_ref().filter(|_| old.is_new()).map_or(ChangeKind::Altered, |change| change.kind);
        self.add_lot(lot, kind, format!("changed: {}", changes.join(", ")).trim_end_matches([':', ' ']));
    }
}

/// Those of a real building that has `growth` times its floors, and may have been given a use.
fn after_a_change(occupants: Occupants, growth: f64, given: Option<Use>, before: Use) -> Occupants {
    // A family's house with another floor is still one home, but a block with twice the floors has twice the flats.
    let dwellings = occupants.dwellings.filter(|&flats| flats > 1 || growth <= 1.5);
    let dwellings =
        dwellings.map(|flats| if flats > 1 { (f64::from(flats) * growth).round().max(1.0) as u16 } else { 1 });
    match given {
        Some(given) if given != before => {
            Occupants { dwellings: None, has_jobs: true, is_use_guessed: false, ..occupants }
        }
        _ => Occupants { dwellings, is_use_guessed: occupants.is_use_guessed && given.is_none(), ..occupants },
    }
}
