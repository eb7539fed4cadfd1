//! The land that is divided, and the rules for it: a neighbourhood's, or a drawing's.

use std::sync::Arc;

use borough_space::work::Budget;
use borough_space::{Convex, Purpose, Region, Rng};
use glam::{DVec2, IVec2};

use super::lanes::is_lane;
use crate::city::amenities::Amenity;
use crate::city::context::CellContext;
use crate::city::{City, Generator, Skeleton, Zone, id_from};
use crate::layout::{Grade, Street, StreetClass};
use crate::scenario::{District, Parameters};

pub(in crate::city) struct Tract<'a> {
    pub(in crate::city) generator: &'a Generator,
    pub(in crate::city) budget: &'a Budget,
    pub(in crate::city) parameters: &'a Parameters,
    /// The rules for a lot at a point.
    pub(in crate::city) zone: Box<dyn Fn(DVec2) -> Zone + 'a>,
    /// With its streets.
    pub(in crate::city) shape: Region,
    pub(in crate::city) grade: Arc<Grade>,
    /// Sets its choices and its ids apart from those of any other.
    pub(in crate::city) key: IVec2,
    /// `None` for a drawing, which has no market place and does not thin out.
    pub(in crate::city) cell: Option<InACity<'a>>,
    pub(in crate::city) amenities: Vec<Amenity>,
    /// The ids of the streets that shops line.
    pub(in crate::city) high_streets: Vec<u64>,
    /// Whether doors may open onto a way.
    pub(in crate::city) is_faced: fn(&Street) -> bool,
    /// The m² of park that it has already.
    pub(in crate::city) parkland: f64,
    /// Rings around a map's waters, with the water to the `perp` of their sides.
    pub(in crate::city) waters: &'a [Vec<DVec2>],
}

pub(in crate::city) struct InACity<'a> {
    pub(super) city: City,
    pub(super) shape: &'a Convex,
    pub(super) districts: &'a [&'a District],
    /// Whether main roads run all around it.
    is_enclosed: bool,
}

impl<'a> Tract<'a> {
    pub(super) fn of_a_cell(context: &'a CellContext<'a>, skeleton: &'a Skeleton) -> Self {
        let roads = context.edges.iter().zip(context.sides).filter(|(edge, _)| skeleton.is_high_street(**edge));
        let city = skeleton.city;
        let is_enclosed = context.is_enclosed();
        Self {
            generator: context.generator,
            budget: context.budget,
            parameters: &context.parameters,
            zone: Box::new(|point| Zone::at(context, Some(&skeleton.city), point)),
            shape: context.shape.into(),
            grade: skeleton.grade.clone(),
            key: context.cell,
            cell: Some(InACity { city, shape: context.shape, districts: &context.districts, is_enclosed }),
            amenities: skeleton.amenities_in(context.cell).collect(),
            high_streets: roads.filter_map(|(_, road)| Some(road.as_ref()?.id)).collect(),
            // A footpath may climb away from the level of the lots.
            is_faced: |way| matches!(way.class, StreetClass::Main | StreetClass::Local) || is_lane(way),
            parkland: 0.0,
            waters: &[],
        }
    }

    /// The id of its `index`th thing of some kind.
    pub(super) fn id(&self, kind: Purpose, index: usize) -> u64 {
        id_from(self.generator.rng(Purpose::Ids).with(kind as u64).at(self.key).with(index as u64))
    }

    /// Where it opens into the country, its city's remoteness at `point`. Elsewhere 0.
    pub(super) fn outskirts(&self, point: DVec2) -> f64 {
        self.cell.as_ref().filter(|cell| !cell.is_enclosed).map_or(0.0, |cell| cell.city.remoteness(point))
    }

    /// The same for all of a city's cells, so that no street moves a park.
    pub(super) fn park_chance(&self) -> Rng {
        let rng = self.generator.rng(Purpose::Parks);
        if self.cell.is_some() { rng } else { rng.at(self.key) }
    }
}
