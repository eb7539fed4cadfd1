//! Where a city's schools, clinics, corner shops and landmarks belong. No street parameter moves them.

use borough_space::{Purpose, indices};
use glam::{DVec2, IVec2};

use super::{City, Generator};
use crate::layout::Use;
use crate::scenario::LotMethod;

/// The land of a school that has grounds, in m².
pub(super) const SCHOOL_GROUNDS: std::ops::Range<f64> = 10_000.0..20_000.0;
/// Metres between parish churches.
const PARISH: f64 = 650.0;
/// The least radius of a city with a station and factories, in metres.
const INDUSTRIAL: f64 = 400.0;

/// Something that should stand on the lot nearest to a point.
#[derive(Clone, Copy)]
pub(super) struct Amenity {
    pub(super) purpose: Use,
    pub(super) at: DVec2,
    pub(super) origin: Origin,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Origin {
    Pinned,
    Service,
    Landmark(Landmark),
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Landmark {
    Minster,
    Church,
    MarketHall,
    Station,
    Factory,
}

/// Pinned ones, then a square and a hall at the centre, then services, then landmarks.
pub(super) fn of(generator: &Generator, city: &City) -> Vec<Amenity> {
    let p = generator.parameters();
    let ahead = generator.high_street(city);
    let slot_at = |point| generator.cells.settlements.slot_of(generator.cells.frame.square_at(point));
    let pins = generator.scenario.pins().filter(|place| slot_at(place.at) == city.slot);
    let mut all: Vec<Amenity> =
        pins.map(|it| Amenity { purpose: it.purpose, at: it.at, origin: Origin::Pinned }).collect();
    let service = |purpose: Use, at: DVec2| Amenity { purpose, at, origin: Origin::Service };
    all.push(service(Use::Square, city.centre + ahead * 30.0 + ahead.perp() * 20.0));
    all.push(service(Use::Civic, city.centre + ahead * 32.0 - ahead.perp() * 20.0));
    for (purpose, spacing) in
        [(Use::School, p.school_spacing), (Use::Clinic, p.clinic_spacing), (Use::Shop, p.school_spacing / 2.0)]
    {
        let mut spots = lattice(generator, city, purpose, spacing);
        if p.lot_method == LotMethod::WholeBlock {
            make_room(&mut spots, city, purpose, spacing, &all);
        }
        all.extend(spots.into_iter().map(|at| service(purpose, at)));
    }
    all.extend(p.landmarks.then(|| landmarks(generator, city, ahead)).into_iter().flatten());
    all
}

/// Services that have grounds of their own keep out of the very centre, and each pinned one stands in for the nearest.
fn make_room(spots: &mut Vec<DVec2>, city: &City, purpose: Use, spacing: f64, pins: &[Amenity]) {
    let clear = match purpose {
        Use::School => 0.45 * spacing.min(city.radius),
        Use::Clinic => 0.2 * spacing.min(city.radius),
        _ => 0.0,
    };
    for spot in spots.iter_mut() {
        *spot = city.centre + (*spot - city.centre).clamp_length_min(clear);
    }
    for pin in pins.iter().filter(|pin| pin.purpose == purpose) {
        let distance = |index: &usize| spots[*index].distance(pin.at);
        let nearest = (0..spots.len()).min_by(|a, b| distance(a).total_cmp(&distance(b)));
        if let Some(index) = nearest.filter(|index| distance(index) < spacing) {
            spots.remove(index);
        }
    }
}

/// The points of a jittered lattice that lie well inside the city.
fn lattice(generator: &Generator, city: &City, purpose: Use, spacing: f64) -> Vec<DVec2> {
    let rng = generator.rng(Purpose::Amenities).at(city.slot).with(purpose as u64);
    let reach = IVec2::splat((city.farthest() / spacing).ceil() as i32);
    let spot = |index: IVec2| city.centre + (index.as_dvec2() + rng.at(index).offset(0.28)) * spacing;
    indices(-reach, reach).map(spot).filter(|&at| city.remoteness(at) < 0.92).collect()
}

fn landmarks(generator: &Generator, city: &City, ahead: DVec2) -> Vec<Amenity> {
    let mut rng = generator.rng(Purpose::Landmarks).at(city.slot);
    let mut near = |along: f64, across: f64| city.centre + ahead.rotate(DVec2::new(along, across) + rng.offset(12.0));
    let mut sites = vec![(Landmark::Minster, near(-50.0, 50.0)), (Landmark::MarketHall, near(115.0, 30.0))];
    if city.radius >= INDUSTRIAL {
        sites.push((Landmark::Station, near(-0.42 * city.radius, -35.0)));
        sites.extend([0.7, -0.74].map(|side| (Landmark::Factory, near(-0.15 * city.radius, side * city.radius))));
    }
    let parishes = lattice(generator, city, Use::Civic, PARISH).into_iter();
    sites.extend(parishes.filter(|at| at.distance(city.centre) > PARISH / 2.0).map(|at| (Landmark::Church, at)));
    let amenity = |(landmark, at): (Landmark, DVec2)| {
        let purpose = match landmark {
            Landmark::Minster | Landmark::Church => Use::Civic,
            Landmark::MarketHall => Use::Shop,
            Landmark::Station => Use::Other,
            Landmark::Factory => Use::Works,
        };
        Amenity { purpose, at, origin: Origin::Landmark(landmark) }
    };
    sites.into_iter().map(amenity).collect()
}
