//! Divides a neighbourhood: first the places that belong near a point, then parks, then every frontage that is left.

use std::ops::Range;

use borough_space::work::Budget;
use borough_space::{Bounds, Convex, HalfPlane, Purpose, Rng, Segment, indices};
use glam::DVec2;

use super::building::Design;
use super::footprint::SMALLEST;
use super::land_register::LandRegister;
use super::zoning::Programme;
use crate::city::amenities::Origin;
use crate::city::context::CellContext;
use crate::city::shore::is_in_water;
use crate::city::{Shortfall, Skeleton, Vacancy, Vacant, Zone};
use crate::layout::{Building, Construction, Footprint, Garden, Lot, Pond, Street, StreetClass, Style, Styled, Use};

/// How far behind the street's edge, in metres, a lot must still be whole. A bend may cut into it less deeply.
const ANCHOR_DEPTH: f64 = 2.5;
/// The most that the street's grade may rise above a ground floor, in metres: where a wall stands on the pavement, and
/// where it has ground of its own that can be cut back.
const DEEPEST_BURIAL: f64 = 1.5;
const DEEPEST_CUT: f64 = 3.5;
/// The most that the grade may fall below a ground floor, in metres.
const HIGHEST_PLINTH: f64 = 4.0;
/// Metres between the points that may become parks.
const PARK_PITCH: f64 = 70.0;

/// A stretch of one side of a street.
#[derive(Clone)]
struct Frontage<'a> {
    street: &'a Street,
    /// 1 or -1.
    side: f64,
    along: Range<f64>,
}

impl Frontage<'_> {
    /// The centre line at a distance along it, facing along the street. Bends are evened out, so that lots fan around them.
    fn station(&self, along: f64) -> HalfPlane {
        let [behind, here, ahead] = [-4.0, 0.0, 4.0].map(|shift| self.street.line().at(along + shift).0);
        HalfPlane::new(here, (ahead - behind).normalize_or(DVec2::X))
    }

    /// The street's outer edge at a distance along it, facing away from the street.
    fn edge(&self, along: f64) -> HalfPlane {
        let station = self.station(along);
        HalfPlane::new(station.origin, station.normal.perp() * self.side).advanced(self.street.half_width())
    }

    fn front(&self) -> HalfPlane {
        self.edge(self.along.start.midpoint(self.along.end))
    }
}

struct Surveyor<'a> {
    context: &'a CellContext<'a>,
    skeleton: &'a Skeleton,
    /// Main roads, then local streets from the longest.
    streets: Vec<&'a Street>,
    register: LandRegister,
    rng: Rng,
    lots: Vec<Lot>,
    vacant: Vec<Vacant>,
}

pub(in crate::city) async fn divide_town(
    context: &CellContext<'_>,
    skeleton: &Skeleton,
    streets: &[Street],
) -> (Vec<Lot>, Vec<Vacant>) {
    let mut local: Vec<&Street> = streets.iter().filter(|street| street.class == StreetClass::Local).collect();
    // In a grid all are equally long; then those that run one way go first, so that parcels fill alike.
    local.sort_by_cached_key(|street| {
        (-street.length().round() as i64, (street.line().at(0.0).1.y.abs() * 8.0).round() as i64)
    });
    let mut surveyor = Surveyor {
        context,
        skeleton,
        streets: context.main_roads().chain(local).collect(),
        register: LandRegister::new(context, streets),
        rng: context.generator.rng(Purpose::Lots).at(context.cell),
        lots: Vec::new(),
        vacant: Vec::new(),
    };
    for place in skeleton.amenities_in(context.cell).filter(|it| !matches!(it.origin, Origin::Landmark(_))) {
        let programme = surveyor.zone(place.at).for_place(place.purpose, &mut surveyor.rng.at(place.at.as_ivec2()));
        surveyor.place_near(place.at, programme, usize::MAX).await;
    }
    surveyor.lay_out_parks().await;
    for street in surveyor.streets.clone() {
        for side in [1.0, -1.0] {
            for frontage in surveyor.free_frontages(street, side).await {
                surveyor.fill(frontage).await;
            }
        }
    }
    find_party_walls(&mut surveyor.lots, context.budget).await;
    (surveyor.lots, surveyor.vacant)
}

/// Marks the walls that have a neighbour against them.
async fn find_party_walls(lots: &mut [Lot], budget: &Budget) {
    let footprints = lots.iter().filter_map(|lot| Some(&lot.building.as_ref()?.as_styled()?.footprint.shape));
    let others: Vec<(Bounds, Convex)> = footprints.map(|shape| (shape.bounds(), shape.clone())).collect();
    for building in lots.iter_mut().filter_map(|lot| lot.building.as_mut()) {
        let Construction::Styled(Styled { footprint, .. }) = &mut building.construction else { continue };
        let reach = footprint.shape.bounds().grown(2.0);
        let near: Vec<_> = others.iter().filter(|(around, _)| around.touches(reach)).collect();
        for (side, index) in footprint.shape.sides().zip(0..u32::BITS) {
            let beyond = side.at(0.5) - side.direction().perp() * 1.2;
            let is_shared = near.iter().any(|(around, other)| around.contains(beyond) && other.contains(beyond));
            footprint.party_walls |= u32::from(is_shared) << index;
        }
        budget.spend(4 * others.len()).await;
    }
}

impl<'a> Surveyor<'a> {
    fn zone(&self, point: DVec2) -> Zone {
        Zone::at(self.context, Some(&self.skeleton.city), point)
    }

    /// Gives `programme` the lot nearest to `point` that can hold it, among the nearest `tries` frontages.
    async fn place_near(&mut self, point: DVec2, programme: Programme, tries: usize) {
        let mut options = Vec::new();
        for &street in &self.streets {
            let length = street.length();
            let nearest = street.line().nearest(point).0;
            let half = (programme.width / 2.0).min(length / 2.0);
            for middle in
                [nearest, nearest - 2.0 * half, nearest + 2.0 * half].map(|along| along.clamp(half, length - half))
            {
                for side in [1.0, -1.0] {
                    let frontage = Frontage {
                        street,
                        side,
                        along: middle - programme.width / 2.0..middle + programme.width / 2.0,
                    };
                    options.push((
                        frontage.front().advanced(programme.depth.min(30.0) / 2.0).origin.distance(point),
                        frontage,
                    ));
                }
            }
            self.context.budget.spend(1500).await;
        }
        options.sort_by(|a, b| a.0.total_cmp(&b.0));
        for (_, frontage) in options.iter().take(tries) {
            if self.build(frontage, programme, programme.depth).await.is_ok() {
                return;
            }
        }
    }

    /// Turns points of a lattice into parks, in an order that no street changes, until they have their share.
    async fn lay_out_parks(&mut self) {
        let city = &self.skeleton.city;
        let bounds = self.context.shape.bounds();
        let rng = self.context.generator.rng(Purpose::Parks);
        let lattice =
            indices((bounds.min / PARK_PITCH).floor().as_ivec2(), (bounds.max / PARK_PITCH).ceil().as_ivec2());
        let mut spots: Vec<(u64, DVec2)> =
            lattice.map(|index| (rng.at(index).bits(), index.as_dvec2() * PARK_PITCH)).collect();
        spots.retain(|(_, at)| self.context.shape.contains(*at));
        let all = spots.len().max(1) as f64;
        spots.retain(|(_, at)| city.remoteness(*at) < 1.0);
        spots.sort_by_key(|(rank, _)| *rank);
        let wanted = self.context.parameters.park_share * self.context.shape.area() * spots.len() as f64 / all;
        for (_, at) in spots {
            let missing = wanted - self.lots.iter().filter(|lot| lot.purpose == Use::Park).map(Lot::area).sum::<f64>();
            if missing < 400.0 {
                break;
            }
            let programme = self.zone(at).open_ground(Use::Park, missing.sqrt().min(110.0));
            self.place_near(at, programme, 6).await;
        }
    }

    /// The stretches of a street's side that have free ground behind them.
    async fn free_frontages(&self, street: &'a Street, side: f64) -> Vec<Frontage<'a>> {
        let whole = Frontage { street, side, along: 0.0..street.length() };
        if !self.context.shape.contains(whole.front().origin) {
            return Vec::new();
        }
        let register = self.register.near(street.bounds().grown(SMALLEST));
        let mut stretches: Vec<Frontage<'_>> = Vec::new();
        for along in (0..=whole.along.end as i32).map(f64::from) {
            let edge = whole.edge(along + 0.5);
            if [ANCHOR_DEPTH, SMALLEST].into_iter().all(|depth| register.is_free(edge.advanced(depth).origin)) {
                match stretches.last_mut() {
                    Some(stretch) if stretch.along.end == along => stretch.along.end += 1.0,
                    _ => stretches.push(Frontage { along: along..along + 1.0, ..whole }),
                }
            }
            self.context.budget.spend(100 + 3 * register.len()).await;
        }
        stretches
    }

    /// Divides a stretch evenly into ordinary lots. Its two ends overshoot, and are cut back to whatever ended it.
    async fn fill(&mut self, stretch: Frontage<'a>) {
        let Range { start, end } = stretch.along;
        let mut along = start;
        let mut may_be_large = true;
        while end - along >= SMALLEST {
            let edge = stretch.edge((along + SMALLEST).min(end));
            let zone = self.zone(edge.origin);
            let mut rng = self.rng.at(edge.origin.as_ivec2());
            let programme = zone.ordinary(stretch.street.class, may_be_large, &mut rng);
            let count = ((end - along) / programme.width + 0.3).floor().max(1.0);
            let width = (end - along) / count * if count > 1.0 { rng.between(0.9, 1.1) } else { 1.0 };
            let overshoot = |at_an_end: bool| f64::from(at_an_end);
            let span = along - overshoot(along == start)..along + width + overshoot(count == 1.0);
            let frontage = Frontage { along: span, ..stretch };

            // Two rows share a parcel's depth where it holds two; a courtyard block takes what it needs.
            let across = self.register.depth_from(frontage.front(), 3.0 * programme.depth);
            let is_court = programme.style == Some(Style::Courtyard);
            let least = programme.setback.max(programme.gap / 2.0) + SMALLEST + 3.0 + programme.gap / 2.0;
            let depth =
                if across < 2.0 * least || is_court { programme.depth } else { programme.depth.min(across / 2.0) };
            let outcome = if zone.is_left_open(&mut rng) {
                Err(Vacancy::Outskirts.measuring(
                    "its share of the way out",
                    self.skeleton.city.remoteness(frontage.front().origin),
                    1.0,
                ))
            } else {
                self.build(&frontage, programme, depth).await
            };
            may_be_large = false;
            match outcome {
                Err(_) if is_court => continue,
                Err(shortfall) => {
                    let front = frontage.front();
                    self.vacant
                        .push(Vacant::new(shortfall, Convex::rectangle(front.origin, front.normal, width, depth)));
                    // A cramped end often has room a few metres on.
                    along += if shortfall.reason == Vacancy::TooSmall { width / 2.0 } else { width };
                }
                Ok(()) => along += width,
            }
        }
    }

    /// Claims the ground behind `frontage` and puts `programme` on it, or changes nothing.
    async fn build(&mut self, frontage: &Frontage<'_>, programme: Programme, depth: f64) -> Result<(), Shortfall> {
        /// In metres.
        const LEAST_FRONTAGE: f64 = 5.0;
        let front = frontage.front();
        let Range { start, end } = &frontage.along;
        let anchor = front.advanced(ANCHOR_DEPTH);
        self.context.budget.spend(3000 + 4 * self.register.len()).await;
        if !self.context.shape.contains(anchor.origin) || !self.register.is_free(anchor.origin) {
            return Err(Vacancy::TooSmall.into());
        }
        let wish = match programme.style {
            Some(Style::Hall) | None => Convex::rectangle(front.origin, front.normal, end - start, depth),
            Some(_) => Convex::rectangle(front.origin, front.normal, 1.5 * (end - start), depth)
                .cut(frontage.station(*start))
                .cut(frontage.station(*end).flipped()),
        };
        let shape = self.register.free_part(wish, anchor);
        let on_street = shape.chord(anchor.origin, anchor.normal.perp()).map_or(0.0, |(left, right)| right - left);
        if on_street < LEAST_FRONTAGE {
            return Err(Vacancy::TooSmall.measuring("its frontage in metres", on_street, LEAST_FRONTAGE));
        }
        self.context.budget.spend(6000).await;
        let (building, entrance, pond) = match programme.style {
            Some(style) => {
                let building = self.building(style, programme, &shape, anchor)?;
                let doorstep = building.doorstep();
                (Some(building), doorstep, None)
            }
            None => (None, shape.middle(), self.open_ground(programme, &shape)?),
        };
        let path = Segment::new(frontage.street.line().nearest(entrance).1, entrance);
        if building.as_ref().is_some_and(|building| !self.is_walkable(path, frontage.street, &shape, building)) {
            return Err(Vacancy::TooSmall.into());
        }
        self.register.record(&shape);
        let id = self.context.id(Purpose::Lots, self.lots.len());
        let garden = Garden { shape, grade: Some(self.skeleton.grade.clone()), pond };
        self.lots.push(Lot { building, ..Lot::with_garden(id, programme.purpose, frontage.street.id, path, garden) });
        Ok(())
    }

    fn building(
        &self,
        style: Style,
        programme: Programme,
        lot: &Convex,
        anchor: HalfPlane,
    ) -> Result<Building, Shortfall> {
        let land = &self.context.generator.land;
        let grade = &self.skeleton.grade;
        let mut rng = self.rng.at(anchor.origin.as_ivec2()).with(1);
        let inner = lot.inset(programme.gap / 2.0);
        if inner.area() <= 0.0 {
            return Err(Vacancy::TooSmall.into());
        }
        let ground = self.register.clear_of_streets(
            inner.clone(),
            HalfPlane::new(inner.middle(), anchor.normal),
            programme.setback,
        );
        let most = programme.coverage * lot.area();
        let mut footprint = Footprint::fit(style, &ground, anchor.normal, most, &mut rng).ok_or(Vacancy::TooSmall)?;
        footprint.may_overhang = programme.setback >= 1.0;
        let min_floors = self.zone(anchor.origin).parameters.min_floors.min(programme.floors);
        let id = self.context.id(Purpose::Houses, self.lots.len());
        let building =
            Design { id, style, purpose: programme.purpose, floors: programme.floors, min_floors, footprint, rng }
                .erect(self.context.generator, |at| grade.at(at))?;
        for &corner in building.outline() {
            let street_level = grade.at(corner);
            let has_room = self.register.is_free_of_streets(corner, 2.0);
            let burial = street_level - building.floor_height(0);
            let limits = [
                ("its plinth in metres", -burial, HIGHEST_PLINTH),
                (
                    "its floor's depth under the street in metres",
                    burial,
                    if has_room { DEEPEST_CUT } else { DEEPEST_BURIAL },
                ),
                (
                    "the cut or fill in metres",
                    (land.height(corner) - street_level).abs(),
                    self.context.parameters.max_earthwork,
                ),
            ];
            if let Some((what, value, limit)) = limits.into_iter().find(|(_, value, limit)| value > limit) {
                return Err(Vacancy::TooSteep.measuring(what, value, limit));
            }
        }
        Ok(building)
    }

    /// Checks the ground of a park or square, and gives a roomy park its pond.
    fn open_ground(&self, programme: Programme, shape: &Convex) -> Result<Option<Pond>, Shortfall> {
        let land = &self.context.generator.land;
        let centre = shape.middle();
        let room = shape.depth(centre);
        let height = land.height(centre);
        if room < 7.0 {
            return Err(Vacancy::TooSmall.into());
        }
        if land.is_flooded(height) || programme.purpose == Use::Square && is_in_water(land, shape) {
            return Err(Vacancy::Flooded.into());
        }
        let radius = (0.4 * room).min(15.0);
        let shore =
            [DVec2::X, DVec2::Y, DVec2::NEG_X, DVec2::NEG_Y].map(|way| land.height(centre + way * (radius + 3.0)));
        let is_level = shore.iter().all(|shore| (shore - height).abs() < 2.0 && !land.is_flooded(*shore));
        let has_pond = programme.purpose == Use::Park && room > 17.0 && is_level;
        Ok(has_pond.then_some(Pond { centre, radius, level: height as i32 }))
    }

    /// Whether the way from the street to a door stays on the street and the lot, and out of the building.
    fn is_walkable(&self, path: Segment, street: &Street, lot: &Convex, building: &Building) -> bool {
        let leaves_the_street = path.from.move_towards(path.to, street.half_width() + ANCHOR_DEPTH);
        let is_on_the_lot = |point: DVec2| lot.depth(point) > 0.8 || street.distance_to(point) < ANCHOR_DEPTH - 0.5;
        is_on_the_lot(leaves_the_street)
            && is_on_the_lot(path.to)
            && building.as_styled().is_some_and(|styled| path.direction().dot(styled.footprint.front.normal) > 0.5)
    }
}
