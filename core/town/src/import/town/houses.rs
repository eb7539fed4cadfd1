//! From outlines and parts to buildings, each with a style, a use, floors and materials.

use borough_space::{Bounds, Purpose, Region, Rng, Window};
use glam::DVec2;
use rstar::RTree;
use rstar::primitives::{GeomWithData, Rectangle};

use super::outlines::{Outline, Outlines};
use super::palettes::Palette;
use super::parts::{Composer, Storeyed};
use super::points::Points;
use super::{Ids, kinds, label_of, looks, materials, roofs};
use crate::basemap::{House, envelope};
use crate::import::Findings;
use crate::import::extent::RIM;
use crate::import::field::Bits;
use crate::import::guess::{BuildingType, Guess, HOUSE};
use crate::import::shapes::point_on;
use crate::import::tags::{Tags, number};
use crate::layout::{Massed, Occupants, OsmId, PartKind, STOREY, Style, Use};

/// All that the map says of one building.
struct MappedBuilding<'a> {
    outline: Outline<'a>,
    guess: Guess,
    parts: Vec<Outline<'a>>,
    has_shop: bool,
    has_shop_front: bool,
}

/// The smallest first. `built` has the columns of all of them.
pub(super) fn of(
    Outlines { buildings, parts }: Outlines<'_>,
    built: &Bits,
    points: &Points,
    findings: &mut Findings,
) -> Vec<House> {
    let without_parts =
        |(outline, guess)| MappedBuilding { outline, guess, parts: Vec::new(), has_shop: false, has_shop_front: false };
    let mut mapped_buildings: Vec<MappedBuilding<'_>> = buildings.into_iter().map(without_parts).collect();
    mapped_buildings.sort_by_cached_key(|it| it.outline.shape.area().to_bits());
    let above_ground = mapped_buildings.iter().enumerate().filter(|(_, it)| it.guess.kind != BuildingType::Underground);
    let entries = above_ground
        .map(|(index, it)| GeomWithData::new(Rectangle::from_aabb(envelope(it.outline.shape.bounds())), index));
    let index = RTree::bulk_load(entries.collect());
    // A roof or a bridge may lie over another building. The larger of the two is the one that is built.
    let holder = |mapped_buildings: &[MappedBuilding<'_>], point: DVec2| {
        let near = index.locate_in_envelope_intersecting(envelope(Bounds::around(point, 0.0))).map(|entry| entry.data);
        near.filter(|&index| mapped_buildings[index].outline.shape.contains(point)).max()
    };
    for part in parts {
        let point = point_on(&part.shape);
        match holder(&mapped_buildings, point) {
            Some(index) if mapped_buildings[index].parts.len() < u16::MAX.into() => {
                mapped_buildings[index].parts.push(part)
            }
            _ if built.window.bounds().grown(-RIM).contains(point) => {
                findings.skip(part.id, "is a part of no building")
            }
            _ => {}
        }
    }
    for &point in &points.shop_fronts {
        if let Some(index) = holder(&mapped_buildings, point) {
            mapped_buildings[index].has_shop_front = true;
        }
    }
    for place in points.places.iter().filter(|place| place.purpose == Use::Shop) {
        if let Some(index) = holder(&mapped_buildings, place.at) {
            mapped_buildings[index].has_shop = true;
        }
    }
    let mut ids = Ids::default();
    mapped_buildings.into_iter().map(|building| building.into_house(built, &mut ids)).collect()
}

impl MappedBuilding<'_> {
    fn into_house(self, built: &Bits, ids: &mut Ids) -> House {
        let Self { outline, guess, mut parts, has_shop, has_shop_front } = self;
        parts.retain(|_| outline.solid.is_none());
        // By its id where it has one, so that a building looks the same in any extract.
        let mut rng = match outline.id.osm() {
            Some(OsmId::Way(id) | OsmId::Relation(id)) => Rng::new(id as u64, Purpose::Houses),
            _ => Rng::new(guess.area.to_bits(), Purpose::Houses),
        };
        let purpose = Use::named(outline.tags.text("borough:use")).unwrap_or(guess.kind.purpose());
        let has_shop_front = has_shop_front || matches!(purpose, Use::Shop | Use::Mixed);
        let tallest_part = parts.iter().filter_map(|part| part.measures.about_floors()).reduce(f64::max);
        let about = outline.measures.about_floors().or(tallest_part).unwrap_or(guess.floors);
        let style =
            Style::named(outline.tags.text("borough:style")).unwrap_or(looks::style(&guess, about, has_shop_front));
        let palette = Palette::at(guess.degrees);
        let usual_wall = palette.wall(style, year_built(&outline.tags), &mut rng);
        let composer = Composer {
            outline: &outline,
            style,
            floors: guess.floors.min(about),
            roof: looks::roof(&guess, style, about, &mut rng),
            palette,
            usual_wall,
            party_walls: &roofs::party_walls(&outline.shape, built),
            latitude: guess.latitude,
            rng,
        };
        let is_guessed =
            !outline.measures.has_height() && tallest_part.is_none() || outline.tags.has("borough:guessed");
        let parts = composer.compose(&parts);
        let tallest = parts.iter().filter(|it| it.part.kind != PartKind::Ornament).max_by_key(|it| it.top_floor());
        let floors = if style == Style::Canopy { 0 } else { tallest.map_or(0, Storeyed::top_floor) };
        let eaves = tallest.map_or(0, |it| it.part.eaves.round() as i32);
        let storey = (eaves / floors.max(1)).clamp(STOREY, if floors > 1 { 5 } else { 4 });
        let purpose = match purpose {
            Use::Home if has_shop && floors > 1 => Use::Mixed,
            Use::Home if has_shop => Use::Shop,
            purpose => purpose,
        };
        let rhythms = style.facade().rhythms;
        let massed = Massed {
            level: 0,
            foot: 0,
            fit: 1000,
            storey,
            storeys: if style == Style::Church { 1 } else { floors.min((eaves / storey).max(1)) },
            doorway: None,
            threshold: 0,
            stairs: None,
            openings: Vec::new(),
            rhythm: (!rhythms.is_empty()).then(|| rng.pick(rhythms)),
            trim: materials::trim(materials::mapped_wall(&outline.tags).unwrap_or(usual_wall.0)),
            fame: kinds::fame(&outline.tags),
            has_shop_front: has_shop_front && !style.facade().is_hall,
            is_guessed: is_guessed && style != Style::Underground,
            party_walls: Vec::new(),
            fascia: None,
            // It is an altitude until the town has its datum.
            surveyed_level: outline.solid.map(|solid| f64::from(solid.base) / 100.0),
            model: None,
            housing: None,
            floor_area: if floors == 0 { 0.0 } else { floor_area(&outline.shape, &parts) },
            occupants: Some(Occupants {
                dwellings: dwellings(&outline.tags, &guess, floors),
                has_jobs: if outline.tags.has("borough:use") {
                    !outline.tags.has("borough:unstaffed")
                } else {
                    guess.kind.has_jobs()
                },
                is_use_guessed: guess.is_use_guessed,
                roof_floors: outline.measures.roof_floors.round() as u8,
            }),
        };
        let label = label_of(outline.id, &outline.tags);
        let parts = parts.into_iter().map(|it| it.part).collect();
        let id = ids.take(Rng::new(outline.key, Purpose::Houses));
        House { id, label, shape: outline.shape, style, purpose, floors, parts, massed, approach: None }
    }
}

/// From `1905`, `~1890` or `1964-05`.
fn year_built(tags: &Tags) -> Option<u16> {
    tags.text("start_date").split(|it: char| !it.is_ascii_digit()).find(|digits| digits.len() == 4)?.parse().ok()
}

/// As many as are mapped, or one in a family's house. `None` where they follow from the floor area.
fn dwellings(tags: &Tags, guess: &Guess, floors: i32) -> Option<u16> {
    /// The most m² of floor in a family's house: where the map calls it one, and where it is only guessed to be one.
    const MANSION: f64 = 700.0;
    const FAMILY: f64 = 260.0;
    let mapped = tags.get("building:flats").and_then(number).filter(|flats| (1.0..=5000.0).contains(flats));
    let floor_area = guess.area * f64::from(floors);
    let is_one_home = match guess.kind {
        _ if tags.has("borough:use") => false,
        BuildingType::House | BuildingType::Bungalow => floor_area < MANSION,
        BuildingType::Residential if guess.is_attached => floors <= 2 && floor_area < FAMILY,
        BuildingType::Residential => floors <= 2 && guess.area < HOUSE,
        _ => false,
    };
    mapped.map(|flats| flats.round() as u16).or(is_one_home.then_some(1))
}

/// Parts may overlap, so where there are several, each column counts the floors from its lowest to its highest.
fn floor_area(shape: &Region, parts: &[Storeyed]) -> f64 {
    let parts: Vec<&Storeyed> =
        parts.iter().filter(|it| it.part.kind != PartKind::Ornament && it.top_floor() > 0).collect();
    if let [only] = parts[..] {
        return only.part.shape.as_ref().unwrap_or(shape).area() * (f64::from(only.part.floors) + only.roof_floors);
    }
    let window = Window::over(shape.bounds());
    let mut spans = vec![(f64::MAX, 0.0_f64); window.len()];
    for own in parts {
        for run in own.part.shape.as_ref().unwrap_or(shape).runs(window) {
            for (from, to) in &mut spans[window.indices(&run)] {
                *from = from.min(own.first_floor.into());
                *to = to.max(f64::from(own.top_floor()) + own.roof_floors);
            }
        }
    }
    spans.into_iter().map(|(from, to)| (to - from).max(0.0)).sum()
}
