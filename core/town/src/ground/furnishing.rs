//! Where the fittings of streets and parks stand: name signs, lights and bollards at crossings,
//! stops, benches, bins and flowers.

use borough_space::work::Budget;
use borough_space::{Rng, indices};
use glam::{DVec2, IVec2};

use super::sheet::Sheet;
use super::{Cover, Facing, Fixture, Plant, Species};
use crate::layout::{Label, Layout, Lot, Material, Place, Street, StreetClass, Structure, WayKind};

/// Metres between the places along a street or a walk where something may stand.
const SPACING: f64 = 17.0;
/// The narrowest pavement that has anything on it, and the narrowest that has benches, in metres.
const NARROWEST: [f64; 2] = [1.8, 2.4];

/// Where buses stop on the generated and drawn streets of a layout.
pub fn bus_stops(layout: &Layout, rng: Rng) -> Vec<Place> {
    let mut stops = Vec::new();
    for street in layout.streets.iter().filter(|it| it.structure == Structure::Ground && it.label.osm.is_none()) {
        let mut wishes = Vec::new();
        along_a_street(street, rng.with(street.id), &mut wishes);
        let is_a_stop = |wish: &Candidate| matches!(wish.species, Species::OnAPost(Fixture::BusStop(_)));
        stops.extend(
            wishes.into_iter().filter(is_a_stop).map(|it| Place::stop(it.at, Label::default(), Some(street.id))),
        );
    }
    stops
}

/// Something that would stand at a point, if there is room.
struct Candidate {
    at: DVec2,
    species: Species,
}

/// Adds to `plants`, among which it keeps its distance.
pub(super) async fn furnish(sheet: &Sheet, layout: &Layout, rng: Rng, plants: &mut Vec<Plant>, budget: &Budget) {
    let mut wishes = Vec::new();
    let near = sheet.bounds();
    for street in layout.streets.iter().filter(|it| it.structure == Structure::Ground && it.bounds().touches(near)) {
        name_signs(street, &mut wishes);
        along_a_street(street, rng.with(street.id), &mut wishes);
        budget.spend(300 + 40 * street.points.len()).await;
    }
    for lot in layout.lots.iter().filter(|lot| lot.building.is_none() && lot.bounds().touches(near)) {
        along_walks(lot, rng.with(lot.id), &mut wishes);
    }
    let ways: Vec<_> = layout.streets.iter().map(|street| (street.bounds().grown(1.0), street)).collect();
    let grown = plants.len();
    for Candidate { at, species } in wishes.into_iter().filter(|wish| near.contains(wish.at)) {
        let column = at.floor().as_ivec2();
        let at = at.floor() + 0.5;
        let is_in_a_way = || {
            let mut near = ways.iter().filter(|(bounds, _)| bounds.contains(at));
            near.any(|(_, way)| way.distance_to(at) + way.pavement < 0.15)
        };
        let is_crowded = || plants[..grown].iter().any(|plant| (plant.column - column).abs().max_element() <= 1);
        if let Some(draft) = sheet.get(column).filter(|_| has_room(sheet, column) && !is_in_a_way() && !is_crowded()) {
            plants.push(Plant::on(draft, column, species, rng, true));
        }
        budget.spend(200 + 3 * ways.len() + 2 * grown).await;
    }
}

/// Whether one can walk all around a column, so that nothing on it is in the way of a door or a gate.
fn has_room(sheet: &Sheet, column: IVec2) -> bool {
    let is_open = |column: IVec2| {
        sheet.get(column).is_some_and(|draft| {
            !matches!(draft.column.cover, Cover::Building | Cover::Water | Cover::Rail)
                && draft.column.topper.is_none()
                && draft.deck == 0.0
        })
    };
    let is_free = sheet.get(column).is_some_and(|it| !matches!(it.column.cover, Cover::Carriageway | Cover::Path));
    is_free && indices(column - 1, column + 1).all(is_open)
}

/// One near each end of a street that has a name, on the right of those who turn into it.
fn name_signs(street: &Street, wishes: &mut Vec<Candidate>) {
    /// Metres from a junction without a crossing, and beyond a crossing's lights.
    const FROM_A_JUNCTION: f64 = 9.0;
    const PAST_A_CROSSING: f64 = Street::BESIDE_A_CROSSING + 2.2;
    let length = street.length();
    let crossings = || street.crossings.iter().map(|along| along - street.offset);
    let is_a_street = street.class.is_for_vehicles() || street.kind == Some(WayKind::Pedestrian);
    if !is_a_street || street.label.name.is_none() || length < 4.0 * FROM_A_JUNCTION {
        return;
    }
    for (end, way) in [(0.0, 1.0), (length, -1.0)] {
        let first = crossings()
            .map(|along| (along - end) * way)
            .filter(|it| (0.0..2.0 * FROM_A_JUNCTION).contains(it))
            .reduce(f64::min);
        let (point, direction) = street.line().at(end + way * first.map_or(FROM_A_JUNCTION, |it| it + PAST_A_CROSSING));
        let outward = direction.perp() * way;
        let species = Species::OnAPost(Fixture::StreetSign(Facing::toward(-outward)));
        wishes.push(Candidate { at: point + outward * (street.width / 2.0 + Street::FROM_THE_KERB), species });
    }
}

fn along_a_street(street: &Street, rng: Rng, wishes: &mut Vec<Candidate>) {
    if !street.class.is_for_vehicles() || street.pavement < NARROWEST[0] {
        return;
    }
    let is_main = street.class == StreetClass::Main;
    let whole = street.offset..street.offset + street.length();
    // `make` is given the way to the carriageway.
    let mut wish = |along: f64, side: f64, make: &dyn Fn(DVec2) -> Species| {
        if whole.contains(&along) {
            let (point, direction) = street.line().at(along - street.offset);
            let outward = direction.perp() * side;
            wishes.push(Candidate {
                at: point + outward * (street.width / 2.0 + Street::FROM_THE_KERB),
                species: make(-outward),
            });
        }
    };
    for (&crossing, side) in street.crossings.iter().flat_map(|crossing| [(crossing, 1.0), (crossing, -1.0)]) {
        if is_main {
            // Each faces the traffic that comes toward it on the right.
            let light = |inward: DVec2| Species::OnAPost(Fixture::TrafficLight(Facing::toward(-inward.perp())));
            wish(crossing - side * Street::BESIDE_A_CROSSING, side, &light);
        } else {
            for along in [crossing - Street::BESIDE_A_CROSSING, crossing + Street::BESIDE_A_CROSSING] {
                wish(along, side, &|_| Species::Tuft(Fixture::Bollard));
            }
        }
    }
    for station in (whole.start / SPACING) as i32..=(whole.end / SPACING) as i32 {
        let along = (f64::from(station) + 0.5) * SPACING;
        let mut rng = rng.with(station as u64);
        let side = rng.pick(&[-1.0, 1.0]);
        let draw = rng.unit();
        let is_clear =
            street.crossings.iter().all(|crossing| (crossing - along).abs() > 2.5 * Street::BESIDE_A_CROSSING);
        match draw {
            _ if !is_clear => {}
            ..0.08 if is_main => {
                wish(along, side, &|inward| Species::OnAPost(Fixture::BusStop(Facing::toward(inward))));
                wish(along + 3.0, side, &|inward| Species::Tuft(Fixture::Bench(Facing::toward(inward))));
            }
            0.1..0.3 => wish(along, side, &|_| Species::Tuft(Fixture::Bin)),
            0.3..0.55 if street.pavement >= NARROWEST[1] => {
                wish(along, side, &|inward| Species::Tuft(Fixture::Bench(Facing::toward(-inward))));
            }
            _ => {}
        }
    }
}

fn along_walks(lot: &Lot, rng: Rng, wishes: &mut Vec<Candidate>) {
    /// Metres from the middle of a walk to a bench.
    const ASIDE: f64 = 1.9;
    for (walk, number) in lot.landscape().into_iter().flat_map(|it| &it.walks).zip(0..) {
        let count = (walk.length() / SPACING).round();
        let mut rng = rng.with(number);
        for station in 0..count as u32 {
            let outward = walk.direction().perp() * rng.pick(&[-1.0, 1.0]);
            let at = walk.at((f64::from(station) + 0.5) / count) + outward * ASIDE;
            let bench = Species::Tuft(Fixture::Bench(Facing::toward(-outward)));
            wishes.push(Candidate {
                at,
                species: rng.pick(&[bench, bench, bench, Species::Lamp, Species::Tuft(Fixture::Bin)]),
            });
        }
    }
}

/// Sows grass and flowers on lawns, in drifts.
pub(super) async fn sow(sheet: &mut Sheet, rng: Rng, budget: &Budget) {
    /// The side of a drift, in metres.
    const DRIFT: i32 = 4;
    let window = sheet.window();
    for square in indices(
        window.first.div_euclid(IVec2::splat(DRIFT)),
        (window.first + window.size).div_euclid(IVec2::splat(DRIFT)),
    ) {
        let mut rng = rng.at(square);
        let flower =
            rng.pick(&[Fixture::TallGrass, Fixture::TallGrass, Fixture::Daisies, Fixture::Poppies, Fixture::Lavender]);
        for _ in 0..rng.pick(&[0, 0, 1, 1, 2, 4]) {
            let column = square * DRIFT + IVec2::new(rng.whole(0..=DRIFT - 1), rng.whole(0..=DRIFT - 1));
            if let Some(column) = window.index(column).map(|index| &mut sheet.drafts[index].column)
                && matches!(column.cover, Cover::Garden | Cover::Park | Cover::Yard | Cover::Wood)
                && (column.surface, column.topper) == (Material::Grass, None)
            {
                column.topper = Some(flower);
            }
        }
        budget.spend(30).await;
    }
}
