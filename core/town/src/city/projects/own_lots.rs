//! Buildings that are drawn with their lots, and open spaces that are drawn with their landscape. A masterplan is made of
//! these, and so is a district that has been frozen.

use std::sync::Arc;

use borough_space::{Bounds, HalfPlane, Polyline, Purpose, Rectangle, Region, Segment};
use glam::DVec2;

use super::ProjectBuilder;
use super::builder::{is_faced, key_of};
use super::demolition::GRAZE;
use super::districts::ClearedDistrict;
use crate::city::buildings::detailed::{Detailed, wall_at};
use crate::city::parcels::{lay_out_open_space, set_shop_front};
use crate::city::zone::CENTRAL;
use crate::city::{Vacancy, Zone, id_from};
use crate::layout::{ChangeKind, Grade, HomeType, Label, Landscape, Landscaping, Lot, Setting, Street, Use};
use crate::scenario::{Mark, Subject};

/// A door leads to a way that is within this many metres.
const FARTHEST_WAY: f64 = 40.0;

pub(super) fn has_its_own_lot(mark: &Mark) -> bool {
    let is_on_it = || Region::inside(mark.details.lot.clone()).depth(mark.ground().centroid()) > -FARTHEST_WAY / 4.0;
    match mark.subject {
        // A GIS may have moved the building away from it.
        Subject::Building { .. } => !mark.details.lot.is_empty() && is_on_it(),
        subject => mark.details.landscape.is_some() || subject == Subject::Place(Use::Garden),
    }
}

pub(super) fn lot_of(mark: &Mark) -> Region {
    if mark.details.lot.is_empty() { mark.ground() } else { Region::inside(mark.details.lot.clone()) }
}

impl ProjectBuilder<'_> {
    /// Those in a district lie on that district's grade, as they did when it was laid out.
    pub(super) async fn lay_out_drawn_lots(&mut self, marks: &[&Mark], site: Option<&ClearedDistrict<'_>>) {
        let all = marks.iter().map(|mark| lot_of(mark).bounds()).fold(Bounds::of(&[]), Bounds::union);
        if marks.is_empty() {
            return;
        }
        let own = site.map(|site| site.ground.bounds().grown(20.0)).filter(|it| it.union(all) == *it);
        let grade = self.grade_over(own.unwrap_or(all.grown(20.0))).await;
        let standing: Vec<Region> = self.standing(all).await.into_iter().map(|ring| Region::new([[ring]])).collect();
        let mut ways = self.ways_near(all.grown(FARTHEST_WAY)).await;
        let footprints: Vec<Region> =
            marks.iter().filter(|it| !it.details.lot.is_empty()).map(|mark| mark.ground()).collect();
        let mut lots: Vec<Region> = Vec::new();
        for mark in marks {
            let whole = lot_of(mark);
            let own = mark.ground();
            // Once something has been moved, lots may overlap. Each then gives way to streets, buildings and earlier lots.
            let others = standing.iter().chain(&lots).chain(footprints.iter().filter(|it| **it != own));
            let taken = others.filter(|other| whole.shared_area(other) > GRAZE.max(0.01 * whole.area().sqrt() * 4.0));
            let taken: Vec<Vec<DVec2>> = taken.flat_map(Region::rings).map(<[DVec2]>::to_vec).collect();
            let mut pieces = if taken.is_empty() { vec![whole] } else { self.left_of(&whole, &taken).await };
            self.budget.spend(20_000 + 5 * lots.len()).await;
            if !mark.details.lot.is_empty() {
                if Region::gathered(&pieces).shared_area(&own) < own.area() - GRAZE {
                    pieces = Region::union(pieces.iter().chain([&own]).flat_map(Region::rings));
                }
                pieces.retain(|piece| piece.shared_area(&own) > GRAZE);
                if way_to(&own, mark, &ways).is_none() {
                    self.fronts_of(mark, &own).await;
                    ways = self.ways_near(all.grown(FARTHEST_WAY)).await;
                }
            }
            let Some(ground) = pieces.into_iter().max_by(|a, b| a.area().total_cmp(&b.area())) else { continue };
            if !site.is_some_and(|site| ground.outline().iter().all(|&corner| site.ground.depth(corner) > -0.1)) {
                self.clear(std::slice::from_ref(&ground)).await;
            }
            lots.push(ground.clone());
            match self.lot_for(mark, Some(ground), &grade, &ways).await {
                Ok(lot) => self.add_lot(lot, ChangeKind::Drawn, "drawn"),
                Err(cause) => self.warn(mark, format!("cannot be built, because {cause}")),
            }
        }
    }

    /// On some `ground`, or else on the lot that it is drawn with. It gives the cause if that cannot be done.
    pub(super) async fn lot_for(
        &self,
        mark: &Mark,
        ground: Option<Region>,
        grade: &Arc<Grade>,
        ways: &[Arc<Street>],
    ) -> Result<Lot, &'static str> {
        let ground = ground.unwrap_or_else(|| lot_of(mark));
        let near = ground.bounds().grown(FARTHEST_WAY);
        let ways: Vec<Arc<Street>> = ways.iter().filter(|way| way.bounds().touches(near)).cloned().collect();
        self.budget.spend(40_000).await;
        // By its place alone, so that it looks the same from whichever corner its outline starts.
        let key = key_of(&[mark.ground().bounds().min, mark.ground().bounds().max], 0);
        let lot = match mark.subject {
            Subject::Place(purpose) => {
                let parameters = self.keys_at(ground.centroid()).clone();
                let zone = Zone { parameters, remoteness: CENTRAL, has_own_heights: false, density_bias: 0.0 };
                let tract = self.tract(ground, &zone, grade.clone(), key);
                lay_out_open_space(&tract, &ways, purpose, mark.details.landscape.unwrap_or("green"))
                    .ok_or("it has no ground")?
            }
            _ => self.built_lot(mark, ground, grade, &ways, self.generator.rng(Purpose::Drawings).at(key))?,
        };
        Ok(Lot { label: Label::named(mark.name.clone()), ..lot })
    }

    fn built_lot(
        &self,
        mark: &Mark,
        ground: Region,
        grade: &Arc<Grade>,
        ways: &[Arc<Street>],
        rng: borough_space::Rng,
    ) -> Result<Lot, &'static str> {
        let Subject::Building { floors, purpose } = mark.subject else { return Err("it is no building") };
        let shape = mark.ground();
        let purpose = purpose.unwrap_or(Use::Home);
        let floors = floors.or(mark.form.floors()).unwrap_or(2);
        if floors > crate::city::buildings::most_floors(self.generator.scenario.ceiling(), grade.at(shape.centroid())) {
            return Err("it would pass the top of the world");
        }
        let detailed = Detailed { mark, shape: &shape, floors, purpose };
        let door = door_of(&shape, mark, ways);
        let design = detailed.design(door, self.generator, rng);
        let mut landscape = design.landscape(grade);
        let mut building = design.erect(id_from(rng), &[], self.generator, grade).map_err(|it| match it.reason {
            Vacancy::TooSteep => "the ground is too steep (streets.max_earthwork_m)",
            _ => "it has no room for a door",
        })?;
        detailed.house(&mut building);
        if matches!(purpose, Use::Shop | Use::Mixed) {
            set_shop_front(&mut building, true);
        }
        let doorstep = building.doorstep();
        let (street, gate) = way_from(doorstep, door, ways).unwrap_or((0, doorstep));
        landscape.walks.push(Segment::new(gate, doorstep));
        lay_out_the_garden(&mut landscape, mark, [&shape, &ground], door, purpose);
        Ok(Lot {
            id: id_from(rng.with(1)),
            purpose,
            street,
            building: Some(building),
            label: Label::default(),
            middle: ground.centroid(),
            shape: ground,
            change: None,
            path: Segment::new(gate, doorstep),
            has_path: false,
            setting: Setting::Landscape(landscape),
        })
    }
}

/// On its front wall, facing in: where the mark says, or else on the wall that is nearest to a way.
fn door_of(shape: &Region, mark: &Mark, ways: &[Arc<Street>]) -> HalfPlane {
    let given = mark.details.door.and_then(|at| Some((wall_at(shape, at)?, at)));
    let walk = |side: &Segment| {
        way_from(side.at(0.5), HalfPlane::behind(*side), ways).map_or(f64::MAX, |(_, gate)| gate.distance(side.at(0.5)))
    };
    let nearest = || shape.sides().min_by(|a, b| walk(a).total_cmp(&walk(b))).map(|side| (side, side.at(0.5)));
    let wall = given.or_else(nearest).map(|(side, at)| HalfPlane::new(side.nearest(at), side.direction().perp()));
    wall.unwrap_or(HalfPlane::new(shape.centroid(), DVec2::X))
}

fn way_to(shape: &Region, mark: &Mark, ways: &[Arc<Street>]) -> Option<(u64, DVec2)> {
    let near: Vec<Arc<Street>> =
        ways.iter().filter(|way| way.bounds().touches(shape.bounds().grown(FARTHEST_WAY))).cloned().collect();
    let door = door_of(shape, mark, &near);
    way_from(door.origin, door, &near)
}

/// The id of the nearest way that lies before a front, and the nearest point of its centre line.
fn way_from(doorstep: DVec2, front: HalfPlane, ways: &[Arc<Street>]) -> Option<(u64, DVec2)> {
    let gates = ways.iter().filter(|way| is_faced(way)).map(|way| (way, way.line().nearest(doorstep).1));
    let near = gates.filter(|(_, gate)| front.depth(*gate) < 1.0 && gate.distance(doorstep) < FARTHEST_WAY);
    // One that lies off to the side will do only if none lies ahead.
    let cost = |(way, gate): &(&Arc<Street>, DVec2)| {
        let walk = gate.distance(doorstep);
        let is_ahead = -front.depth(*gate) > 0.5 * gate.distance(doorstep) - 1.0;
        walk - way.half_width() + if is_ahead { 0.0 } else { FARTHEST_WAY }
    };
    near.min_by(|a, b| cost(a).total_cmp(&cost(b))).map(|(way, gate)| (way.id, gate))
}

/// A house has hedges and any drive. A shop or an office is paved up to its door.
fn lay_out_the_garden(
    landscape: &mut Landscape,
    mark: &Mark,
    [shape, lot]: [&Region; 2],
    door: HalfPlane,
    purpose: Use,
) {
    /// In metres: farther than any lot reaches, and the width of a drive.
    const FAR: f64 = 60.0;
    const DRIVE: f64 = 2.6;
    let frame = Rectangle { front: door, width: 0.0, depth: 0.0 };
    if !mark.details.housing.is_some_and(|it| it.kind != HomeType::Flat) {
        if purpose != Use::Home {
            landscape.lay(Landscaping::Yard, frame.centred(2.0 * FAR, -FAR..0.5));
        }
        return;
    }
    let beside = |side: f64| shape.outline().iter().map(|&corner| side * frame.offset_of(corner).x).fold(0.0, f64::max);
    if mark.details.parking > 0 {
        let side = [1.0, -1.0].into_iter().find(|&side| lot.contains(frame.at(side * (beside(side) + 1.5), 2.0)));
        let drive = side
            .map(|side| frame.part([side * (beside(side) - 0.6), side * (beside(side) + DRIVE)], -FAR..DRIVE * 2.0));
        landscape.lay(Landscaping::Yard, drive.unwrap_or(frame.centred(2.0 * FAR, -FAR..0.5)));
    }
    // Behind the front wall, and clear of all walls. Two neighbours plant the same one.
    let is_free = |point: DVec2| door.depth(point) > 1.0 && shape.depth(point) < -0.8;
    for side in lot.sides() {
        let stretches = Polyline(&[side.from, side.to]).stretches(0.5, |point, _| is_free(point));
        landscape.hedges.extend(
            stretches.iter().map(|it| Segment::new(side.at(it.start / side.length()), side.at(it.end / side.length()))),
        );
    }
}
