//! Divides each street block whole: `lots.method = "whole-block"`.
//!
//! The streets and the water leave blocks. Quays, chamfers and schools take their ground first, lanes open what is too
//! deep, and other amenities and parks follow. Each block's frontage is then cut into lots, and what lies behind those becomes a court or allotments.

mod amenities;
mod central_park;
mod frontage;
mod lanes;
mod open_spaces;
mod ordinary;
mod parks;
mod plots;
mod shops;
mod sites;
mod street_block;
mod tract;
mod waterfront;

use std::sync::Arc;

use borough_space::{Bounds, Purpose, Region, Rng, Segment};
use glam::DVec2;
pub(super) use lanes::is_lane;
pub(super) use shops::set_shop_front;
use street_block::StreetBlock;
pub(super) use tract::Tract;

use super::context::CellContext;
use super::{Skeleton, StepKind, Vacant, Zone};
use crate::layout::{Building, Grade, Label, Landscape, Lot, Setting, Street, Use};

/// Ground of fewer m² than this is a rounding error.
const CRUMB: f64 = 1.0;

/// The work on one tract.
struct Divider<'a> {
    tract: &'a Tract<'a>,
    /// The ways around it and in it, each with the rectangle around it.
    ways: Vec<(Bounds, Street)>,
    /// The land that has no use yet.
    free: Vec<Region>,
    /// Paved public ground, which lots may face as they do a street.
    squares: Vec<Region>,
    rng: Rng,
    lots: Vec<Lot>,
    vacant: Vec<Vacant>,
}

/// Adds any lanes that it makes to `streets`.
pub(super) async fn divide(
    context: &CellContext<'_>,
    skeleton: &Skeleton,
    streets: &mut Vec<Street>,
) -> (Vec<Lot>, Vec<Vacant>) {
    let tract = Tract::of_a_cell(context, skeleton);
    let mut divider = Divider::new(&tract, vec![context.shape.into()], &[]);
    for way in context.sides.iter().flatten().chain(&*streets) {
        divider.add_way(way.clone()).await;
    }
    for block in &divider.free {
        context
            .log
            .note(StepKind::Block, || (block.outline().to_vec(), format!("a street block of {:.0} m2", block.area())));
    }
    divider.divide(streets).await
}

/// The same for the `free` land that `ways` leave of a drawing's tract.
pub(super) async fn divide_drawn(
    tract: &Tract<'_>,
    free: Vec<Region>,
    ways: &[Arc<Street>],
    lanes: &mut Vec<Street>,
) -> (Vec<Lot>, Vec<Vacant>) {
    Divider::new(tract, free, ways).divide(lanes).await
}

/// Lays out all of a masterplan that is no ordinary lot. It gives those lots, and the blocks that are left of the `free` land.
pub(super) async fn set_aside(
    tract: &Tract<'_>,
    free: Vec<Region>,
    ways: &[Arc<Street>],
    heart: DVec2,
    lanes: &mut Vec<Street>,
) -> (Vec<Lot>, Vec<Region>) {
    let mut divider = Divider::new(tract, free, ways);
    divider.lay_out_the_waterfront().await;
    divider.chamfer_corners().await;
    divider.place_amenities(|purpose| purpose == Use::School).await;
    divider.place_amenities(|purpose| purpose != Use::School).await;
    divider.place_central_park(heart, lanes).await;
    divider.open_lanes(lanes).await;
    (divider.lots, divider.free)
}

/// Lays out the whole of a tract as one kind of open space.
pub(super) fn lay_out_open_space(
    tract: &Tract<'_>,
    ways: &[Arc<Street>],
    purpose: Use,
    kind: &'static str,
) -> Option<Lot> {
    let mut divider = Divider::new(tract, Vec::new(), ways);
    divider.lay_out_as(purpose, kind);
    divider.lots.pop()
}

/// Gives the whole of a tract to its one amenity, which is entered through `front` if no street touches it.
pub(super) async fn lay_out_whole(tract: &Tract<'_>, ways: &[Arc<Street>], front: Segment) -> Option<Lot> {
    let mut divider = Divider::new(tract, Vec::new(), ways);
    let mut plot = divider.block(tract.shape.clone());
    if plot.frontage().all(|side| side.length() < front.length() / 2.0) {
        plot = StreetBlock::new(plot.shape, |side| side == front);
    }
    divider.accept(*tract.amenities.first()?, &sites::FreeSite { front: plot.front(), plot }).await;
    divider.lots.pop()
}

impl<'a> Divider<'a> {
    fn new(tract: &'a Tract<'a>, free: Vec<Region>, ways: &[Arc<Street>]) -> Self {
        Self {
            tract,
            ways: ways.iter().map(|way| (way.bounds(), Street::clone(way))).collect(),
            free,
            squares: Vec::new(),
            rng: tract.generator.rng(Purpose::Lots).at(tract.key),
            lots: Vec::new(),
            vacant: Vec::new(),
        }
    }

    async fn divide(mut self, streets: &mut Vec<Street>) -> (Vec<Lot>, Vec<Vacant>) {
        self.lay_out_the_waterfront().await;
        self.chamfer_corners().await;
        // Streets were taken out for a school, so nothing else may have its block.
        self.place_amenities(|purpose| purpose == Use::School).await;
        self.open_lanes(streets).await;
        self.place_amenities(|purpose| purpose != Use::School).await;
        self.place_parks().await;
        for shape in std::mem::take(&mut self.free) {
            self.fill(&self.block(shape)).await;
        }
        self.open_shops().await;
        (self.lots, self.vacant)
    }

    fn grade(&self) -> &Arc<Grade> {
        &self.tract.grade
    }

    fn zone(&self, point: DVec2) -> Zone {
        (self.tract.zone)(point)
    }

    /// By place, so that a change to one lot changes no choice for another.
    fn rng_at(&self, point: DVec2) -> Rng {
        self.rng.at(point.floor().as_ivec2())
    }

    async fn add_way(&mut self, way: Street) {
        self.take(&way.outlines()).await;
        self.ways.push((way.bounds(), way));
    }

    /// Takes the ground inside `rings` out of the free land.
    async fn take(&mut self, rings: &[Vec<DVec2>]) {
        let bounds = rings.iter().map(|ring| Bounds::of(ring)).fold(Bounds::of(&[]), Bounds::union);
        for shape in std::mem::take(&mut self.free) {
            if shape.bounds().touches(bounds) {
                let pieces = shape.without(rings.iter().map(Vec::as_slice));
                self.free.extend(pieces.into_iter().filter(|piece| piece.area() > CRUMB));
                self.spend_on(&shape).await;
            } else {
                self.free.push(shape);
            }
        }
    }

    /// Accounts for one union or difference.
    async fn spend_on(&self, shape: &Region) {
        self.tract.budget.spend(4000 + 200 * shape.corner_count().min(200)).await;
    }

    /// The ways near `bounds` that doors may open onto.
    fn streets_near(&self, bounds: Bounds) -> impl Iterator<Item = &Street> + Clone {
        let near = self.ways.iter().filter(move |(around, _)| around.touches(bounds)).map(|(_, way)| way);
        near.filter(|way| (self.tract.is_faced)(way))
    }

    fn block(&self, shape: Region) -> StreetBlock {
        /// How far a block's side may lie from the edge of its street, which rounds bends that the block does not.
        const SLACK: f64 = 0.8;
        let around = shape.bounds().grown(SLACK);
        let streets: Vec<&Street> = self.streets_near(around).collect();
        let squares: Vec<&Region> = self.squares.iter().filter(|it| it.bounds().touches(around)).collect();
        let is_frontage = |side: Segment| {
            let outside = side.at(0.5) - side.direction().perp() * 0.1;
            streets.iter().any(|street| street.distance_to(outside) < SLACK)
                || squares.iter().any(|it| it.contains(outside))
        };
        StreetBlock::new(shape, is_frontage)
    }

    fn nearest_street(&self, point: DVec2) -> Option<&Street> {
        [2.0, 40.0, f64::INFINITY].into_iter().find_map(|reach| {
            let streets = self.streets_near(Bounds::around(point, reach)).map(|it| (it.distance_to(point), it));
            streets
                .filter(|(distance, _)| *distance < reach)
                .min_by(|a, b| a.0.total_cmp(&b.0))
                .map(|(_, street)| street)
        })
    }

    /// Records a lot that is entered at `entrance`.
    fn add_lot(
        &mut self,
        shape: Region,
        purpose: Use,
        entrance: DVec2,
        landscape: Landscape,
        building: Option<Building>,
    ) {
        let street = self.nearest_street(entrance).map(|street| (street.id, street.line().nearest(entrance).1));
        // What is drawn far from any street is there all the same.
        let Some((street, gate)) = street.or(self.tract.cell.is_none().then_some((0, entrance))) else { return };
        let goal = building.as_ref().map_or(entrance, Building::doorstep);
        self.lots.push(Lot {
            id: self.tract.id(Purpose::Lots, self.lots.len()),
            purpose,
            street,
            building,
            label: Label::default(),
            change: None,
            middle: shape.centroid(),
            shape,
            path: Segment::new(gate, goal),
            has_path: false,
            setting: Setting::Landscape(landscape),
        });
    }
}
