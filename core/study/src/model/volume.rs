//! One part of a building, at its place in the world.

use borough_space::{Region, Segment};
use borough_town::land::Land;
use borough_town::layout::{Building, Part, RoofShape, Slopes, Style};
use glam::DVec2;

/// Upright walls under a roof. Its heights are true ones, also where the blocks have been squeezed under the ceiling.
pub struct Volume<'a> {
    /// Its floors, its materials and its roof.
    pub part: &'a Part,
    /// Its ground.
    pub shape: &'a Region,
    /// The y at which its walls begin: under the ground, unless it juts out or is a canopy.
    pub foot: f64,
    /// The y of the building's ground floor.
    pub level: f64,
    slopes: Slopes<'a>,
}

impl<'a> Volume<'a> {
    /// Those of a building's parts that stand above the ground.
    pub fn all_of(building: &'a Building, land: &Land) -> impl Iterator<Item = Self> + use<'a> {
        /// In metres: how far the walls of a convex building reach down, and how thick a canopy is.
        const FOOTING: i32 = 6;
        const CANOPY: f64 = 0.4;
        let (level, footing) =
            building.as_massed().map_or((building.door.y, building.door.y - FOOTING), |it| (it.level, it.foot));
        let lowest_lift = building.outline().iter().map(|&corner| land.lift(corner)).fold(f64::MAX, f64::min);
        let level = f64::from(level) + land.lift(building.doorstep());
        let footing = (f64::from(footing) + lowest_lift).min(level);
        building.parts.iter().filter(|_| building.style != Style::Underground).map(move |part| {
            let (shape, is_raised) = (building.ground_of(part), part.base > 0.0);
            let foot = match building.style {
                Style::Canopy => level + part.eaves - CANOPY,
                _ if is_raised => level + part.base,
                _ => footing,
            };
            Volume { part, shape, foot, level, slopes: part.roof.slopes(shape, shape.bounds()) }
        })
    }

    /// The y of its roof over (x, z).
    pub fn top_at(&self, point: DVec2) -> f64 {
        let roof = &self.part.roof;
        let rise =
            if roof.shape == RoofShape::Flat { 0.0 } else { roof.rise * roof.profile(self.slopes.share_at(point)) };
        self.level + self.part.eaves + rise
    }

    /// The metres from its eaves within which its roof slopes.
    pub fn run(&self) -> f64 {
        if self.part.roof.shape == RoofShape::Flat { 0.0 } else { self.part.roof.run.max(0.5) }
    }

    /// Its rings, each with the inside to the `perp` of its sides.
    pub fn rings(&self) -> Vec<Vec<DVec2>> {
        self.shape.clone().oriented().rings().map(<[DVec2]>::to_vec).collect()
    }

    /// The foot of each wall, with the inside to its `perp`.
    pub fn walls(&self) -> Vec<Segment> {
        self.shape.clone().oriented().sides().collect()
    }
}
