//! What a building is probably like, from its type, its size and its neighbours.

use borough_space::Rng;
use glam::DVec2;
use rstar::RTree;
use rstar::primitives::GeomWithData;

use super::materials::WARM;
use super::measures::Measures;
use crate::layout::{RoofShape, Style, Use};

/// Smaller than this, in m², a building is no dwelling; and up to this it may be one family's.
pub(super) const HUT: f64 = 28.0;
const HOUSE: f64 = 240.0;
/// The share of built ground from which a place is a town's centre.
const CROWDED: f64 = 0.29;
/// How many neighbours with a mapped height are asked, and from how many metres away.
const ASKED: usize = 5;
const EARSHOT: f64 = 150.0;

/// What can be told of a building without its height.
#[derive(Clone, Copy)]
pub(super) struct Sight {
    pub(super) middle: DVec2,
    pub(super) area: f64,
    pub(super) crowding: f64,
    pub(super) is_attached: bool,
    pub(super) style: Option<Style>,
    pub(super) purpose: Option<Use>,
}

/// What the buildings with tags say of the town.
pub(super) struct Habits {
    /// The area and the floors of each ordinary building that has a height.
    heights: RTree<GeomWithData<[f64; 2], (f64, f64)>>,
    /// The share of roofs that are pitched.
    pitched: f64,
    /// North or south.
    pub(super) latitude: f64,
}

impl Habits {
    pub(super) fn of<'a>(buildings: impl Iterator<Item = (&'a Sight, &'a Measures)> + Clone, latitude: f64) -> Self {
        /// Mapped roofs from which they tell more than the latitude does.
        const TELLING: usize = 25;
        let ordinary = buildings.filter(|(sight, _)| {
            sight.area > HUT && matches!(sight.style, None | Some(Style::Cottage | Style::Terrace))
        });
        let roofs: Vec<RoofShape> = ordinary.clone().filter_map(|(_, measures)| measures.roof).collect();
        let by_climate = match latitude.abs() {
            ..25.0 => 0.08,
            ..WARM => 0.35,
            ..45.0 => 0.6,
            _ => 0.9,
        };
        let by_map = roofs.iter().filter(|&&roof| roof != RoofShape::Flat).count() as f64 / roofs.len().max(1) as f64;
        let known = ordinary.filter_map(|(sight, measures)| {
            Some(GeomWithData::new(sight.middle.into(), (sight.area, measures.about_floors()?)))
        });
        Self {
            heights: RTree::bulk_load(known.collect()),
            pitched: if roofs.len() >= TELLING { by_map } else { by_climate },
            latitude: latitude.abs(),
        }
    }

    pub(super) fn floors(&self, sight: &Sight, rng: &mut Rng) -> f64 {
        let is_crowded = sight.crowding >= CROWDED;
        let usual = match (sight.style, sight.area) {
            (Some(Style::Shed | Style::Canopy | Style::Works | Style::Church | Style::Station), _) | (_, ..HUT) => {
                return 1.0;
            }
            (Some(Style::Cottage), area) => {
                return if area < 70.0 || !is_crowded && rng.happens(0.5) { 1.0 } else { 2.0 };
            }
            (Some(Style::Hall), _) => {
                if is_crowded {
                    4
                } else {
                    2
                }
            }
            (None, _) if sight.purpose == Some(Use::Shop) && !is_crowded => return 1.0,
            (_, ..55.0) if !sight.is_attached => return 1.0,
            (_, ..45.0) => return 1.0,
            (_, ..HOUSE) if is_crowded => rng.whole(2..=3) + i32::from(sight.area > 110.0 && sight.crowding > 0.42),
            (_, ..HOUSE) => rng.whole(1..=2).max(1 + i32::from(sight.is_attached)),
            _ if is_crowded => rng.whole(3..=4) + i32::from(sight.crowding > 0.42),
            (_, ..1500.0) => rng.whole(2..=3) + i32::from(sight.purpose == Some(Use::Home)),
            _ => 2 + 2 * i32::from(sight.purpose == Some(Use::Home)),
        };
        // A house of so many m² seldom has more floors than this.
        let tallest = (sight.area.sqrt() / 2.6).floor().max(2.0);
        self.floors_nearby(sight).map_or(usual.into(), |nearby| nearby.round().clamp(1.0, tallest))
    }

    /// The median of the nearest buildings of a like size.
    fn floors_nearby(&self, sight: &Sight) -> Option<f64> {
        let near = self.heights.nearest_neighbor_iter_with_distance_2(sight.middle.into());
        let near = near.take_while(|(_, squared)| *squared < EARSHOT * EARSHOT).take(4 * ASKED);
        let alike = near.map(|(known, _)| known.data).filter(|(area, _)| (0.33..3.0).contains(&(area / sight.area)));
        let mut floors: Vec<f64> = alike.map(|(_, floors)| floors).take(ASKED).collect();
        floors.sort_by(f64::total_cmp);
        (floors.len() >= 2).then(|| floors[(floors.len() - 1) / 2])
    }

    pub(super) fn roof(&self, style: Style, floors: f64, sight: &Sight, rng: &mut Rng) -> RoofShape {
        let odds = match style {
            Style::Church => return RoofShape::Gabled,
            Style::Station => return if sight.area > 600.0 { RoofShape::Round } else { RoofShape::Hipped },
            Style::Tower | Style::Canopy | Style::Villa | Style::Underground => 0.0,
            _ if floors > 7.5 => 0.0,
            Style::Works if sight.area > 900.0 => 0.0,
            Style::Cottage if self.latitude > 25.0 => self.pitched.max(0.9),
            Style::Shed | Style::Works => 0.55 * self.pitched,
            Style::Block => self.pitched * if sight.area > 900.0 { 0.2 } else { 0.55 },
            _ if sight.area > 2500.0 => 0.5 * self.pitched,
            _ => self.pitched,
        };
        match style {
            _ if !rng.happens(odds) => RoofShape::Flat,
            Style::Hall | Style::Block => RoofShape::Hipped,
            Style::Cottage if rng.happens(0.35) => RoofShape::Hipped,
            Style::Terrace | Style::Shop | Style::Courtyard if floors >= 5.0 && rng.happens(0.15) => RoofShape::Mansard,
            _ => RoofShape::Gabled,
        }
    }
}

pub(super) fn style(sight: &Sight, floors: f64, has_shop_front: bool) -> Style {
    match sight.style {
        Some(Style::Cottage) if sight.is_attached && sight.crowding >= CROWDED => Style::Terrace,
        Some(Style::Hall) | None if floors >= 10.0 => Style::Tower,
        Some(style) => style,
        None if sight.area < HUT && floors < 2.0 && !has_shop_front => Style::Shed,
        None if floors < 1.5 && sight.area > 500.0 => Style::Works,
        None if has_shop_front => Style::Shop,
        None if sight.is_attached && (sight.crowding >= CROWDED || sight.area < HOUSE) => Style::Terrace,
        None if sight.area < HOUSE && floors <= 3.0 => Style::Cottage,
        None if sight.crowding >= CROWDED => Style::Terrace,
        None => Style::Block,
    }
}

pub(super) fn purpose(sight: &Sight, style: Style, floors: f64, has_shop: bool) -> Use {
    match (sight.purpose, style) {
        (_, Style::Underground) => Use::Other,
        (None | Some(Use::Home), _) if has_shop => {
            if floors > 1.0 {
                Use::Mixed
            } else {
                Use::Shop
            }
        }
        (Some(purpose), _) => purpose,
        (None, Style::Shed | Style::Works | Style::Canopy) => Use::Other,
        (None, _) => Use::Home,
    }
}
