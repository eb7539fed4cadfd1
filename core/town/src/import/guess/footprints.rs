//! Each building's size and shape, and what lies in it and around it.
//!
//! Positions here are on Mercator's map of the whole Earth, and every measure is taken within a fixed distance. So none
//! depends on the bounds or the origin of an import.

use std::f64::consts::{FRAC_PI_4, PI};

use borough_space::{Bounds, Region, indices};
use glam::{DVec2, IVec2};
use rstar::RTree;
use rstar::primitives::{GeomWithData, Rectangle};
use rustc_hash::FxHashMap;

use super::types::{self, BuildingType};
use crate::basemap::envelope;
use crate::import::degrees::degrees;
use crate::import::read::{Feature, Form};
use crate::import::shapes;
use crate::import::tags::{Tags, length, number};

/// Metres within which built ground counts as cover, and within which the wider quarter is summed up.
const STREET: f64 = 120.0;
pub(super) const QUARTER: f64 = 350.0;
/// Metres within which businesses are counted.
const CENTRE: f64 = 200.0;
/// The side of the squares in which the quarter is summed up, in the map's units.
const SQUARE: f64 = 64.0;
/// Metres of height that are taken for a floor.
const STOREY: f64 = 3.5;

/// A building, and its setting.
pub(super) struct Footprint<'a> {
    /// Its place among the features.
    pub(super) feature: usize,
    pub(super) tags: &'a Tags,
    /// As far as its own tags say.
    pub(super) mapped_type: Option<BuildingType>,
    pub(super) mapped_floors: Option<f64>,
    shape: Region,
    pub(super) middle: DVec2,
    /// The map's units in a metre there.
    pub(super) scale: f64,
    /// Longitude and latitude.
    pub(super) degrees: DVec2,
    /// In m².
    pub(super) area: f64,
    /// Twice its area over its perimeter, in metres: the depth of a long block, or half the side of a square one.
    pub(super) depth: f64,
    /// The share of its perimeter that another building stands against.
    pub(super) party_share: f64,
    /// The share of the ground nearby that is built on.
    pub(super) cover: f64,
    pub(super) has_address: bool,
    /// The tags of the points that lie in it.
    pub(super) points: Vec<&'a Tags>,
    pub(super) quarter: Quarter,
}

/// Sums over the buildings and the points of some ground.
#[derive(Clone, Copy, Default)]
pub(super) struct Quarter {
    area: f64,
    /// Of each area times its logarithm.
    log_areas: f64,
    pub(super) businesses: f64,
    pub(super) mapped_roofs: f64,
    pub(super) pitched_roofs: f64,
    /// The buildings of the size of a house or larger, and those of them that have an address.
    pub(super) sizeable: f64,
    pub(super) addressed: f64,
}

impl Quarter {
    /// The footprint in m² of the building that a typical square metre of its built ground belongs to.
    pub(super) fn typical_area(&self) -> f64 {
        libm::exp(self.log_areas / self.area.max(1e-9))
    }
}

type Index = RTree<GeomWithData<Rectangle<[f64; 2]>, usize>>;

pub(in crate::import) fn index_of(bounds: impl Iterator<Item = Bounds>) -> Index {
    RTree::bulk_load(
        bounds.zip(0..).map(|(it, place)| GeomWithData::new(Rectangle::from_aabb(envelope(it)), place)).collect(),
    )
}

/// The places of all that comes within `reach` of a point.
pub(super) fn near(index: &Index, point: DVec2, reach: f64) -> impl Iterator<Item = usize> {
    index.locate_in_envelope_intersecting(envelope(Bounds::around(point, reach))).map(|entry| entry.data)
}

pub(super) fn all(features: &[Feature]) -> Vec<Footprint<'_>> {
    let buildings = features.iter().enumerate().filter(|(_, it)| it.form != Form::Point && types::exists(&it.tags));
    let mut all: Vec<Footprint<'_>> = buildings.filter_map(|(index, feature)| Footprint::new(index, feature)).collect();
    let index = index_of(all.iter().map(|it| it.shape.bounds()));
    let mut squares = FxHashMap::<IVec2, Quarter>::default();
    for point in features.iter().filter(|feature| feature.form == Form::Point) {
        let at = projected(degrees(point.chains[0].points[0]));
        squares.entry(square_of(at)).or_default().businesses += f64::from(is_a_business(&point.tags));
        // An entrance with its address lies on the wall itself.
        for holder in near(&index, at, 0.5).filter(|&it| all[it].shape.depth(at) > -0.5).collect::<Vec<usize>>() {
            all[holder].has_address |= point.tags.has("addr:housenumber");
            all[holder].points.push(&point.tags);
        }
    }
    for own in 0..all.len() {
        let neighbours = near(&index, all[own].middle, STREET * all[own].scale).map(|other| &all[other]);
        let neighbours: Vec<&Footprint<'_>> = neighbours.filter(|it| it.is_solid()).collect();
        let cover = all[own].cover_among(&neighbours);
        let party_share = all[own].party_share_among(&neighbours);
        all[own].cover = cover;
        all[own].party_share = party_share;
        all[own].add_to(squares.entry(square_of(all[own].middle)).or_default());
    }
    let mut quarters = FxHashMap::<IVec2, Quarter>::default();
    for footprint in &mut all {
        let square = square_of(footprint.middle);
        footprint.quarter = *quarters.entry(square).or_insert_with(|| quarter_around(square, &squares));
    }
    all
}

impl<'a> Footprint<'a> {
    fn new(index: usize, feature: &'a Feature) -> Option<Self> {
        let shape = shape_of(feature)?;
        let tags = &feature.tags;
        let middle = shape.centroid();
        let degrees = degrees(feature.chains[0].points[0]);
        let scale = scale_at(middle);
        let levels = tags.get("building:levels").and_then(number).filter(|levels| (1.0..=200.0).contains(levels));
        let height = tags.get("height").and_then(length).filter(|height| (1.0..=1000.0).contains(height));
        let mapped_floors = levels.or(height.map(|height| (height / STOREY).round().max(1.0)));
        Some(Self {
            feature: index,
            tags,
            mapped_type: BuildingType::of(tags, feature.id.osm().is_some()),
            mapped_floors: mapped_floors.filter(|_| !tags.has("borough:guessed")),
            middle,
            scale,
            degrees,
            area: (shape.area() / (scale * scale)).max(0.01),
            depth: shape.thickness() / scale,
            party_share: 0.0,
            cover: 0.0,
            has_address: tags.has("addr:housenumber"),
            points: Vec::new(),
            quarter: Quarter::default(),
            shape,
        })
    }

    /// From 0 in a suburb to 1 where the streets are lined with buildings.
    pub(super) fn urbanity(&self) -> f64 {
        ((self.cover - 0.15) / 0.3).clamp(0.0, 1.0)
    }

    pub(super) fn is_attached(&self) -> bool {
        self.party_share > 0.05
    }

    fn is_solid(&self) -> bool {
        !matches!(self.mapped_type, Some(BuildingType::Underground | BuildingType::Canopy))
    }

    /// Nearer buildings weigh more, so that it changes smoothly from one house to the next.
    fn cover_among(&self, neighbours: &[&Self]) -> f64 {
        let weight = |other: &Self| {
            (1.0 - other.middle.distance_squared(self.middle) / (STREET * STREET * self.scale * self.scale)).max(0.0)
        };
        neighbours.iter().map(|other| weight(other) * other.area).sum::<f64>() / (PI * STREET * STREET / 2.0)
    }

    fn party_share_among(&self, neighbours: &[&Self]) -> f64 {
        /// Metres: the widest gap that is still a party wall, and the most between two probes of a wall.
        const GAP: f64 = 0.5;
        const STRIDE: f64 = 4.0;
        let around = self.shape.bounds().grown(GAP * self.scale);
        let touching = neighbours.iter().filter(|it| it.feature != self.feature && it.shape.bounds().touches(around));
        let touching: Vec<&Region> = touching.map(|it| &it.shape).collect();
        let mut shared = 0.0;
        let mut perimeter = 0.0;
        if !touching.is_empty() {
            for side in self.shape.sides() {
                let count = (side.length() / self.scale / STRIDE).ceil().clamp(1.0, 50.0);
                let outward = -side.direction().perp();
                let probes =
                    (0..count as u32).map(|step| side.at((f64::from(step) + 0.5) / count) + outward * GAP * self.scale);
                let inside = probes.filter(|&probe| touching.iter().any(|shape| shape.contains(probe))).count();
                shared += side.length() * inside as f64 / count;
                perimeter += side.length();
            }
        }
        shared / perimeter.max(1e-9)
    }

    fn add_to(&self, square: &mut Quarter) {
        /// In m².
        const SMALL_HOUSE: f64 = 40.0;
        square.area += self.area;
        square.log_areas += self.area * libm::log(self.area);
        if self.area > SMALL_HOUSE {
            square.mapped_roofs += f64::from(self.tags.has("roof:shape"));
            square.pitched_roofs += f64::from(self.tags.has("roof:shape") && self.tags.text("roof:shape") != "flat");
            square.sizeable += 1.0;
            square.addressed += f64::from(self.has_address);
        }
    }
}

fn quarter_around(own: IVec2, squares: &FxHashMap<IVec2, Quarter>) -> Quarter {
    let side = SQUARE / scale_at(own.as_dvec2() * SQUARE);
    let reach = (QUARTER / side).min(40.0) as i32;
    let mut sum = Quarter::default();
    for (step, square) in
        indices(IVec2::splat(-reach), IVec2::splat(reach)).filter_map(|it| Some((it, squares.get(&(own + it))?)))
    {
        let distance = step.as_dvec2().length() * side;
        let weight = (1.0 - distance * distance / (QUARTER * QUARTER)).max(0.0);
        let is_inside = f64::from(distance < QUARTER);
        sum.area += weight * square.area;
        sum.log_areas += weight * square.log_areas;
        sum.businesses += if distance < CENTRE { square.businesses } else { 0.0 };
        sum.mapped_roofs += is_inside * square.mapped_roofs;
        sum.pitched_roofs += is_inside * square.pitched_roofs;
        sum.sizeable += is_inside * square.sizeable;
        sum.addressed += is_inside * square.addressed;
    }
    sum
}

pub(super) fn is_a_business(tags: &Tags) -> bool {
    ["shop", "office", "craft"].iter().any(|key| tags.has(key))
        || matches!(tags.text("amenity"), "restaurant" | "cafe" | "bar" | "pub" | "fast_food" | "pharmacy" | "bank")
}

/// The ground of an area on the map. An outline that an extract has cut is closed across the cut.
pub(in crate::import) fn shape_of(feature: &Feature) -> Option<Region> {
    let joined = shapes::join(&feature.chains);
    let rings = match feature.form {
        Form::Loop if !joined.open.is_empty() => {
            vec![feature.chains.iter().flat_map(|chain| &chain.points).copied().collect()]
        }
        Form::Loop | Form::Area => [joined.rings, joined.open].concat(),
        Form::Line | Form::Point => return None,
    };
    // Holes are told from outlines in small whole numbers, which `enclosed` takes for centimetres.
    let first = rings.first()?[0];
    let local: Vec<Vec<IVec2>> = rings
        .iter()
        .map(|ring| ring.iter().map(|at| at.saturating_sub(first).clamp(IVec2::MIN / 8, IVec2::MAX / 8)).collect())
        .collect();
    let enclosed = shapes::enclosed(&local, None)?;
    let on_the_map = |ring: &[DVec2]| {
        ring.iter()
            .map(|&at| projected(degrees(first.saturating_add(borough_space::stored::centimetres(at)))))
            .collect()
    };
    Some(Region::new(enclosed.polygons().map(|rings| rings.into_iter().map(on_the_map))).oriented())
}

/// The Earth's radius, which makes the map's unit a metre at the equator.
const RADIUS: f64 = 6_371_000.0;

fn projected(degrees: DVec2) -> DVec2 {
    let latitude = degrees.y.clamp(-89.0, 89.0).to_radians();
    DVec2::new(degrees.x.to_radians(), libm::log(libm::tan(FRAC_PI_4 + latitude / 2.0))) * RADIUS
}

fn scale_at(point: DVec2) -> f64 {
    libm::cosh(point.y / RADIUS)
}

fn square_of(point: DVec2) -> IVec2 {
    (point / SQUARE).floor().as_ivec2()
}
