//! From outlines and parts to buildings, each with a style, a use, floors and materials.

use borough_space::{Bounds, Purpose, Region, Rng, Window};
use glam::DVec2;
use rstar::RTree;
use rstar::primitives::{GeomWithData, Rectangle};

use super::guess::{self, Habits, Sight};
use super::measures::Measures;
use super::parts::Composer;
use super::points::Points;
use super::{Crowding, Outline, kinds, label_of, materials, roofs};
use crate::basemap::{House, envelope};
use crate::import::Findings;
use crate::import::field::Bits;
use crate::import::shapes::point_on;
use crate::layout::{Massed, OsmId, Part, PartKind, STOREY, Style, Use};

/// What is around a building.
pub(super) struct Setting<'a> {
    pub(super) built: &'a Bits,
    pub(super) crowding: &'a Crowding,
    pub(super) points: &'a Points,
    pub(super) latitude: f64,
}

/// All that the map says of one building.
struct Dossier<'a> {
    outline: Outline<'a>,
    measures: Measures,
    parts: Vec<(Outline<'a>, Measures)>,
    party_walls: Vec<bool>,
    sight: Sight,
    has_shop: bool,
    has_shop_front: bool,
}

/// The smallest first.
pub(super) fn of(
    buildings: Vec<Outline<'_>>,
    parts: Vec<Outline<'_>>,
    setting: &Setting<'_>,
    findings: &mut Findings,
) -> Vec<House> {
    let mut dossiers: Vec<Dossier<'_>> =
        buildings.into_iter().map(|outline| Dossier::new(outline, setting, findings)).collect();
    dossiers.sort_by(|a, b| a.sight.area.total_cmp(&b.sight.area));
    let above_ground = dossiers.iter().enumerate().filter(|(_, it)| it.sight.style != Some(Style::Underground));
    let entries = above_ground
        .map(|(index, it)| GeomWithData::new(Rectangle::from_aabb(envelope(it.outline.shape.bounds())), index));
    let index = RTree::bulk_load(entries.collect());
    // Of two that overlap, the larger is the one that is built.
    let holder = |dossiers: &[Dossier<'_>], point: DVec2| {
        let near = index.locate_in_envelope_intersecting(envelope(Bounds::around(point, 0.0))).map(|entry| entry.data);
        near.filter(|&index| dossiers[index].outline.shape.contains(point)).max()
    };
    for part in parts {
        let point = point_on(&part.shape);
        match holder(&dossiers, point) {
            Some(index) if dossiers[index].parts.len() < u16::MAX.into() => {
                let measures = Measures::of(&part, findings);
                dossiers[index].parts.push((part, measures));
            }
            _ if setting.built.window.bounds().grown(-super::RIM).contains(point) => {
                findings.skip(part.id, "is a part of no building")
            }
            _ => {}
        }
    }
    for &point in &setting.points.shop_fronts {
        holder(&dossiers, point).into_iter().for_each(|index| dossiers[index].has_shop_front = true);
    }
    for place in setting.points.places.iter().filter(|place| place.purpose == Use::Shop) {
        holder(&dossiers, place.at).into_iter().for_each(|index| dossiers[index].has_shop = true);
    }
    let habits = Habits::of(dossiers.iter().map(|it| (&it.sight, &it.measures)), setting.latitude);
    dossiers.into_iter().map(|dossier| dossier.into_house(&habits)).collect()
}

impl<'a> Dossier<'a> {
    fn new(outline: Outline<'a>, setting: &Setting<'_>, findings: &mut Findings) -> Self {
        let (middle, area) = (outline.shape.centroid(), outline.shape.area());
        let (mut style, mut purpose) = kinds::style_and_use(outline.tags);
        let campus = setting.points.campuses.iter().find(|(grounds, _)| grounds.contains(middle));
        if let Some((_, kind)) = campus.filter(|_| purpose.is_none() && area > guess::HUT) {
            (style, purpose) = (style.or(Some(Style::Hall)), Some(*kind));
        }
        let party_walls = roofs::party_walls(&outline.shape, setting.built);
        let (crowding, is_attached) = (setting.crowding.at(middle), party_walls.contains(&true));
        Self {
            measures: Measures::of(&outline, findings),
            parts: Vec::new(),
            party_walls,
            sight: Sight { middle, area, crowding, is_attached, style, purpose },
            has_shop: false,
            has_shop_front: matches!(purpose, Some(Use::Shop | Use::Mixed)),
            outline,
        }
    }

    fn into_house(self, habits: &Habits) -> House {
        let Self { outline, measures, parts, party_walls, sight, has_shop, has_shop_front } = self;
        // By its id where it has one, so that a building looks the same in any extract.
        let mut rng = match outline.id.osm() {
            Some(OsmId::Way(id) | OsmId::Relation(id)) => Rng::new(id as u64, Purpose::Houses),
            _ => Rng::new(sight.area as u64, Purpose::Houses)
                .with(outline.shape.corner_count() as u64)
                .at(sight.middle.as_ivec2()),
        };
        let guessed_floors = habits.floors(&sight, &mut rng);
        let tallest_part = parts.iter().filter_map(|(_, measures)| measures.about_floors()).reduce(f64::max);
        let about = measures.about_floors().or(tallest_part).unwrap_or(guessed_floors);
        let style = guess::style(&sight, about, has_shop_front);
        let wall =
            materials::mapped_wall(outline.tags).unwrap_or(materials::usual_wall(style, habits.latitude, &mut rng));
        let roof = habits.roof(style, about, &sight, &mut rng);
        let floors = guessed_floors.min(about);
        let composer =
            Composer { outline: &outline, style, floors, roof, wall, party_walls: &party_walls, habits, rng };
        let is_guessed = !measures.has_height() && tallest_part.is_none() || outline.tags.has("borough:guessed");
        let parts = composer.compose(measures, &parts);

        let tallest = parts.iter().filter(|part| part.kind != PartKind::Ornament).max_by_key(|part| floors_up_to(part));
        let floors = if style == Style::Canopy { 0 } else { tallest.map_or(0, floors_up_to) };
        let eaves = tallest.map_or(0, |part| part.eaves.round() as i32);
        let storey = (eaves / floors.max(1)).clamp(STOREY, if floors > 1 { 5 } else { 4 });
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
            trim: materials::trim(wall),
            has_shop_front: has_shop_front && !style.facade().is_hall,
            is_guessed: is_guessed && style != Style::Underground,
            party_walls: Vec::new(),
            fascia: None,
            floor_area: if floors == 0 { 0.0 } else { floor_area(&outline.shape, &parts) },
        };
        let purpose = guess::purpose(&sight, style, floors.into(), has_shop);
        House {
            label: label_of(outline.id, outline.tags),
            shape: outline.shape,
            style,
            purpose,
            floors,
            parts,
            massed,
            approach: None,
        }
    }
}

/// Counted from the ground, also for a part that starts above it.
fn floors_up_to(part: &Part) -> i32 {
    if part.eaves - part.base < 2.0 && part.base > 0.0 { 0 } else { part.floors + (part.base / 3.5).round() as i32 }
}

/// Parts may overlap, so where there are several, each column counts the floors from its lowest to its highest.
fn floor_area(shape: &Region, parts: &[Part]) -> f64 {
    let parts: Vec<&Part> =
        parts.iter().filter(|part| part.kind != PartKind::Ornament && floors_up_to(part) > 0).collect();
    if let [Part { shape: None, floors, .. }] = parts[..] {
        return shape.area() * f64::from(*floors);
    }
    let window = Window::over(shape.bounds());
    let mut spans = vec![(i32::MAX, 0); window.len()];
    for part in parts {
        let highest = floors_up_to(part);
        for run in part.shape.as_ref().unwrap_or(shape).runs(window) {
            for (from, to) in &mut spans[window.indices(&run)] {
                (*from, *to) = ((*from).min(highest - part.floors), (*to).max(highest));
            }
        }
    }
    spans.into_iter().filter(|(_, to)| *to > 0).map(|(from, to)| f64::from(to - from)).sum()
}
