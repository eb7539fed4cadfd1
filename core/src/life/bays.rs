//! Where cars are parked: in the bays along kerbs, and in rows in car parks.

use borough_space::work::Budget;
use borough_space::{Bounds, Region, Rng, Segment, indices};
use borough_town::land::Land;
use borough_town::layout::{CrossSection, GroundKind, Landscaping, Layout, Street, Structure};
use glam::{DVec2, DVec3, IVec2, Vec3Swizzles};

/// The share of bays that have a car in them.
const TAKEN: f64 = 0.6;

pub(super) struct Bay {
    pub(super) at: DVec3,
    pub(super) heading: DVec2,
    pub(super) id: u64,
}

impl Bay {
    /// A car lies within so many metres of a line that reaches so far ahead and behind.
    pub(super) const RADIUS: f64 = 0.95;
    const HALF_AXIS: f64 = 1.6;

    pub(super) fn axis(&self) -> Segment {
        Segment::new(self.at.xz() - self.heading * Self::HALF_AXIS, self.at.xz() + self.heading * Self::HALF_AXIS)
    }

    /// Those whose middles its car covers, or nearly.
    pub(super) fn columns(&self) -> impl Iterator<Item = IVec2> {
        let axis = self.axis();
        let own = self.at.xz().floor().as_ivec2();
        indices(own - 3, own + 3).filter(move |column| axis.distance_to(column.as_dvec2() + 0.5) < Self::RADIUS + 0.2)
    }
}

/// Those that have a car in them. `side` is 1 for traffic on the right.
pub(super) async fn taken(layout: &Layout, land: &Land, side: f64, rng: Rng, budget: &Budget) -> Vec<Bay> {
    let mut bays = Vec::new();
    let mut offer = |at: DVec2, height: f64, heading: DVec2| {
        let mut rng = rng.at(at.floor().as_ivec2());
        let bay = Bay { at: DVec3::new(at.x, height, at.y), heading, id: rng.with(0).bits() };
        if rng.happens(TAKEN) {
            bays.push(bay);
        }
    };
    let driven = layout.streets.iter().filter(|it| it.class.is_for_vehicles() && it.structure == Structure::Ground);
    let driven: Vec<(Bounds, &Street)> = driven.map(|street| (street.bounds(), &**street)).collect();
    for &(bounds, street) in driven.iter().filter(|(_, it)| it.section.is_some_and(|section| section.parked_sides > 0))
    {
        let others: Vec<&Street> =
            driven.iter().filter(|it| it.0.touches(bounds) && it.1.id != street.id).map(|it| it.1).collect();
        for (along, kerb) in along_kerbs(street) {
            let (middle, direction) = street.line().at(along);
            let at = middle + direction.perp() * kerb * (street.width - CrossSection::PARKING) / 2.0;
            let is_in_a_junction = others.iter().any(|other| other.distance_to(at) < CrossSection::BAY / 2.0);
            if let Some(height) =
                street.height_beside(along, at, |point| land.height(point)).filter(|_| !is_in_a_junction)
            {
                offer(at, height, direction * kerb * side);
            }
            budget.spend(200 + 100 * others.len()).await;
        }
        budget.spend(3 * driven.len()).await;
    }
    for landscape in layout.lots.iter().filter_map(|lot| lot.landscape()) {
        for patch in landscape.patches.iter().filter(|patch| patch.surface == Landscaping::CarPark) {
            for (at, heading) in in_rows(&patch.shape) {
                offer(at, landscape.grade.at(at), heading);
            }
            budget.spend(40 * patch.shape.area() as usize).await;
        }
    }
    for ground in layout.grounds.iter().filter(|ground| ground.kind == GroundKind::CarPark) {
        for (at, heading) in in_rows(&ground.shape) {
            offer(at, land.height(at), heading);
        }
        budget.spend(40 * ground.shape.area() as usize).await;
    }
    bays
}

/// The middle of each whole bay that is painted, in metres along a street, and its side.
fn along_kerbs(street: &Street) -> impl Iterator<Item = (f64, f64)> {
    let bay = CrossSection::BAY;
    let sides = street.section.map_or(0, |section| section.parked_sides);
    let whole = (street.lined.start / bay).ceil() as i32..(street.lined.end / bay).floor() as i32;
    let middles = whole.map(move |index| (f64::from(index) + 0.5) * bay);
    let is_clear =
        move |along: &f64| street.crossings.iter().all(|it| (it - along).abs() > CrossSection::CLEARWAY + bay / 2.0);
    middles.filter(is_clear).flat_map(move |along| {
        [1.0, -1.0].into_iter().take(sides as usize).map(move |kerb| (along - street.offset, kerb))
    })
}

/// Places and headings, in pairs of rows that run along the longest side and have an aisle between them.
fn in_rows(shape: &Region) -> impl Iterator<Item = (DVec2, DVec2)> {
    /// In metres: the width of a bay, and the depth of two rows with their aisle.
    const MODULE: DVec2 = DVec2::new(2.7, 16.0);
    /// Metres from each side of that to the middle of a row.
    const ROW: f64 = 2.6;
    let longest = shape.sides().max_by(|a, b| a.length().total_cmp(&b.length()));
    let (corner, along) = longest.map_or((DVec2::ZERO, DVec2::X), |side| (side.from, side.direction()));
    let own: Vec<DVec2> =
        shape.outline().iter().map(|&it| DVec2::new(along.dot(it - corner), along.perp_dot(it - corner))).collect();
    let Bounds { min, max } = Bounds::of(&own);
    let places =
        indices((min / MODULE).floor().as_ivec2(), (max / MODULE).floor().as_ivec2()).flat_map(move |module| {
            [(ROW, -1.0), (MODULE.y - ROW, 1.0)].map(|(depth, way)| {
                (
                    corner + along.rotate(module.as_dvec2() * MODULE + DVec2::new(MODULE.x / 2.0, depth)),
                    along.perp() * way,
                )
            })
        });
    places.filter(|&(at, heading)| [-1.0, 1.0].iter().all(|end| shape.depth(at + heading * end * 1.3) > 1.0))
}
