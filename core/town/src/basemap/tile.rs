//! The features of one tile: as they are stored, and as a layout holds them.

use std::sync::Arc;

use borough_space::Bounds;
use serde::{Deserialize, Serialize};

use super::record::{Features, House, Traffic, Way, has_ground, park};
use crate::layout::{
    Access, Colours, Fence, Ground, GroundKind, Layout, Lot, Occupants, Permission, Place, Prop, RoofSheet, Street,
    TurnBan,
};

/// One stored feature. Beside it stand those of its fields that version 1 of the format did not have.
#[derive(Serialize, Deserialize)]
pub(super) enum Stored {
    Way(Box<Way>, WayDetails),
    Fence(Fence),
    House(Box<House>, HouseDetails),
    Ground(Box<Ground>, GroundDetails),
    Place(Place),
    Prop(Prop),
}

#[derive(Serialize, Deserialize)]
pub(super) struct WayDetails {
    id: u64,
    is_indoors: bool,
    traffic: Option<Traffic>,
    turn_bans: Vec<TurnBan>,
    /// At each end: OpenStreetMap's number of the node, and who may pass it.
    ends: [(Option<i64>, Access); 2],
}

#[derive(Serialize, Deserialize)]
pub(super) struct HouseDetails {
    id: u64,
    occupants: Option<Occupants>,
    fame: u8,
    /// In centimetres.
    surveyed_level: Option<i32>,
    /// Of each part: its colours, and the sheets of a surveyed roof.
    parts: Vec<(Colours, Vec<RoofSheet>)>,
}

#[derive(Serialize, Deserialize)]
pub(super) struct GroundDetails {
    id: u64,
    layer: i8,
    walk: Permission,
    fame: u8,
}

impl Stored {
    pub(super) fn all_of(features: Features) -> impl Iterator<Item = Self> {
        let Features { ways, houses, grounds, places, props, indoors, fences } = features;
        let way = |way: Way, is_indoors: bool| {
            let ends = way.ends.map(|end| (end.osm, end.access));
            let details =
                WayDetails { id: way.id, is_indoors, traffic: way.traffic, turn_bans: way.turn_bans.clone(), ends };
            Self::Way(way.into(), details)
        };
        let house = |house: House| {
            let parts =
                house.parts.iter().map(|it| (it.colours, it.roof.sheets.as_deref().cloned().unwrap_or_default()));
            let details = HouseDetails {
                id: house.id,
                occupants: house.massed.occupants,
                fame: house.massed.fame,
                surveyed_level: house.massed.surveyed_level.map(|y| (y * 100.0).round() as i32),
                parts: parts.collect(),
            };
            Self::House(house.into(), details)
        };
        let ground = |ground: Ground| {
            let Ground { id, layer, walk, fame, .. } = ground;
            Self::Ground(ground.into(), GroundDetails { id, layer, walk, fame })
        };
        (ways.into_iter().map(move |it| way(it, false)))
            .chain(indoors.into_iter().map(move |it| way(it, true)))
            .chain(fences.into_iter().map(Self::Fence))
            .chain(houses.into_iter().map(house))
            .chain(grounds.into_iter().map(ground))
            .chain(places.into_iter().map(Self::Place))
            .chain(props.into_iter().map(Self::Prop))
    }

    /// About the ground that it takes, which decides its tile.
    pub(super) fn bounds(&self) -> Bounds {
        match self {
            Self::Way(way, _) => Bounds::of(&way.points),
            Self::Fence(fence) => Bounds::of(&fence.points),
            Self::House(house, _) => house.shape.bounds(),
            Self::Ground(ground, _) => ground.shape.bounds(),
            Self::Place(place) => Bounds::around(place.at, 0.0),
            Self::Prop(prop) => Bounds::around(prop.column.as_dvec2(), 0.0),
        }
    }

    /// Whether it can be used without a list being read past its end.
    pub(super) fn is_sound(&self) -> bool {
        match self {
            Self::Way(way, _) => way.points.len() >= 2,
            Self::Fence(fence) => fence.points.len() >= 2,
            Self::House(house, details) => {
                house.is_sound() && details.parts.iter().flat_map(|(_, sheets)| sheets).all(RoofSheet::is_sound)
            }
            Self::Ground(ground, _) => has_ground(&ground.shape),
            Self::Place(_) | Self::Prop(_) => true,
        }
    }

    fn unpack(self) -> Feature {
        match self {
            Self::Way(mut way, WayDetails { id, is_indoors, traffic, turn_bans, ends }) => {
                way.turn_bans = turn_bans;
                way.id = id;
                way.traffic = traffic;
                for (end, (osm, access)) in way.ends.iter_mut().zip(ends) {
                    end.osm = osm;
                    end.access = access;
                }
                match way.kind.is_street() {
                    _ if is_indoors => Feature::Indoors(way.into_street().into()),
                    true => Feature::Street(way.into_street().into()),
                    false => Feature::Line(way.into_street().into()),
                }
            }
            Self::Fence(fence) => Feature::Fence(fence.into()),
            Self::House(mut house, details) => {
                house.id = details.id;
                house.massed.occupants = details.occupants;
                house.massed.fame = details.fame;
                house.massed.surveyed_level = details.surveyed_level.map(|y| f64::from(y) / 100.0);
                for (part, (colours, sheets)) in house.parts.iter_mut().zip(details.parts) {
                    part.colours = colours;
                    part.roof.sheets = (!sheets.is_empty()).then(|| sheets.into());
                }
                Feature::Lot(house.into_lot().into())
            }
            Self::Ground(ground, GroundDetails { id, layer, walk, fame }) => {
                Feature::Ground(Ground { id, layer, walk, fame, ..*ground }.into())
            }
            Self::Place(place) => Feature::Place(place.into()),
            Self::Prop(prop) => Feature::Prop(prop),
        }
    }
}

/// An item of one of a layout's lists.
#[derive(Clone)]
pub(super) enum Feature {
    Street(Arc<Street>),
    Line(Arc<Street>),
    Indoors(Arc<Street>),
    Fence(Arc<Fence>),
    Lot(Arc<Lot>),
    Ground(Arc<Ground>),
    Place(Arc<Place>),
    Prop(Prop),
}

impl Feature {
    fn bounds(&self) -> Bounds {
        match self {
            Self::Street(way) | Self::Line(way) | Self::Indoors(way) => way.bounds(),
            Self::Fence(fence) => Bounds::of(&fence.points),
            Self::Lot(lot) => lot.reach(),
            Self::Ground(ground) => ground.shape.bounds(),
            Self::Place(place) => Bounds::around(place.at, 0.0),
            Self::Prop(prop) => Bounds::around(prop.column.as_dvec2(), 0.0),
        }
    }

    pub(super) fn add_to(self, layout: &mut Layout) {
        match self {
            Self::Street(way) => layout.streets.push(way),
            Self::Line(way) => layout.lines.push(way),
            Self::Indoors(way) => layout.indoors.push(way),
            Self::Fence(fence) => layout.fences.push(fence),
            Self::Lot(lot) => layout.lots.push(lot),
            Self::Ground(ground) => layout.grounds.push(ground),
            Self::Place(place) => layout.places.push(place),
            Self::Prop(prop) => layout.props.push(prop),
        }
    }
}

/// A feature of a tile that has been loaded.
pub(super) struct Entry {
    pub(super) bounds: Bounds,
    /// Features come into a layout by this, whichever tiles they are from.
    pub(super) order: (u64, u32),
    pub(super) feature: Feature,
}

impl Entry {
    /// One for a feature, which was the `number`th to be stored; or two for a park.
    pub(super) fn all_of((number, stored): (u32, Stored)) -> impl Iterator<Item = Self> {
        let feature = stored.unpack();
        // Ground comes from the largest down, and a park's lot comes before that of any building.
        let (rank, lot) = match &feature {
            Feature::Ground(ground) => (
                u64::from(u32::MAX).saturating_sub(ground.shape.area() as u64),
                (ground.kind == GroundKind::Park).then(|| Feature::Lot(park(ground).into())),
            ),
            _ => (u64::MAX, None),
        };
        lot.into_iter().chain([feature]).map(move |it| Self { bounds: it.bounds(), order: (rank, number), feature: it })
    }
}
