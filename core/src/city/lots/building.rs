//! A building as small data, and the checks that let it stand.

use glam::{DVec2, IVec2};

use super::Vacancy;
use super::access::{Doorway, Raster, Stairs};
use super::footprint::Footprint;
use crate::city::Generator;
use crate::land::{Biome, LATTICE, Land};
use crate::space::{BlockPos, Bounds, Chance, Convex, HalfPlane, half_blocks, indices};

/// Metres from one floor to the next: a slab and 2.5 m of room.
pub(crate) const STOREY: i32 = 3;
/// Metres kept free above the top floor for a roof, crown or spire.
const ROOF_ROOM: i32 = 16;

/// What a building looks like.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Style {
    /// Detached, square to the block grid, under a pitched roof.
    Cottage,
    /// Detached, square to the block grid, taller and flat-roofed.
    Villa,
    /// A town house in a row.
    Terrace,
    /// A shop front with flats above.
    Shop,
    /// Four wings around a court.
    Courtyard,
    /// A high block that stands free.
    Tower,
    /// A school, clinic or town hall.
    Hall,
}

impl Style {
    /// The name that exports use.
    pub fn name(self) -> &'static str {
        ["cottage", "villa", "terrace", "shop", "courtyard", "tower", "hall"][self as usize]
    }

    /// Whether it stands in a garden of its own.
    pub(crate) fn is_detached(self) -> bool {
        matches!(self, Self::Cottage | Self::Villa)
    }
}

/// A building that can be entered and climbed.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Building {
    /// The same in every run of one scenario.
    pub id: u64,
    /// What it looks like.
    pub style: Style,
    /// How many floors it has, the ground floor included.
    pub floors: i32,
    /// The block that the feet occupy in the doorway. It holds the ground floor's slab.
    pub door: BlockPos,
    pub(crate) footprint: Footprint,
    pub(crate) doorway: Doorway,
    pub(crate) stairs: Option<Stairs>,
    pub(crate) biome: Biome,
    /// Picks its materials and details.
    pub(crate) chance: Chance,
}

/// A building before it has met the ground.
pub(super) struct Design {
    pub(super) id: u64,
    pub(super) style: Style,
    pub(super) floors: i32,
    pub(super) min_floors: i32,
    pub(super) footprint: Footprint,
    pub(super) chance: Chance,
}

impl Design {
    /// Gives it a door and stairs, and puts its ground floor level with `ground` outside the door.
    pub(super) fn erect(self, generator: &Generator, ground: impl Fn(DVec2) -> f64) -> Result<Building, Vacancy> {
        let land = &generator.land;
        let Self { id, style, floors, min_floors, footprint, mut chance } = self;
        let raster = Raster::new(&footprint);
        let doorway = Doorway::find(&footprint, &raster, &mut chance).ok_or(Vacancy::TooSmall)?;
        let stairs = match floors {
            1 => None,
            _ => Some(Stairs::find(&footprint, &raster, doorway).ok_or(Vacancy::TooSmall)?),
        };
        let doorstep = Raster::sample_point(doorway.outside);
        // The slab of the floor tops out half a block up: level with the doorstep, or one step above it.
        let level = i32::from(half_blocks(ground(doorstep) as f32)) / 2;
        let floors = floors.min((generator.scenario.ceiling() - ROOF_ROOM - level) / STOREY);
        if floors < min_floors {
            return Err(Vacancy::TooHigh);
        }
        if is_in_water(land, &footprint.shape) {
            return Err(Vacancy::Flooded);
        }
        let column = doorway.outside + doorway.inward;
        let (door, biome) = (BlockPos::new(column.x, level, column.y), land.height_and_biome(doorstep).1);
        Ok(Building {
            id,
            style,
            floors,
            door,
            footprint,
            doorway,
            stairs: stairs.filter(|_| floors > 1),
            biome,
            chance,
        })
    }
}

/// Whether any column of `shape` may be flooded.
pub(super) fn is_in_water(land: &Land, shape: &Convex) -> bool {
    /// Corners this far above the sea, in metres, have no water between them.
    const HIGH_AND_DRY: f64 = 5.0;
    let is_high = |point: DVec2| land.height(point) > land.sea_level() + HIGH_AND_DRY;
    if shape.sides().all(|side| is_high(side.from) && (side.length() < 24.0 || is_high(side.at(0.5))))
        && is_high(shape.middle())
    {
        return false;
    }
    let Bounds { min, max } = shape.bounds();
    let corners = indices((min / LATTICE).floor().as_ivec2(), (max / LATTICE).ceil().as_ivec2());
    let mut near =
        corners.map(|index: IVec2| index.as_dvec2() * LATTICE).filter(|&at| shape.depth(at) > -1.5 * LATTICE);
    near.any(|at| land.is_flooded(land.height(at)))
}

impl Building {
    /// The corners of its outer walls, as (x, z).
    pub fn outline(&self) -> &[DVec2] {
        self.footprint.shape.corners()
    }

    /// The corners of its open court, if it has one.
    pub fn court(&self) -> Option<&[DVec2]> {
        self.footprint.court.as_ref().map(Convex::corners)
    }

    /// The rectangle around it.
    pub fn bounds(&self) -> Bounds {
        self.footprint.shape.bounds()
    }

    /// Whether (x, z) lies under its roof.
    pub fn contains(&self, point: DVec2) -> bool {
        self.footprint.shape.contains(point)
            && !self.footprint.court.as_ref().is_some_and(|court| court.contains(point))
    }

    /// The ground that it covers, in m².
    pub fn area(&self) -> f64 {
        self.footprint.area()
    }

    /// From the ground floor to the eaves, in metres.
    pub fn height(&self) -> f64 {
        (self.floors * STOREY).into()
    }

    /// The height of the feet on a floor, counted from 0.
    pub fn floor_height(&self, floor: i32) -> f64 {
        f64::from(self.door.y + floor * STOREY) + 0.5
    }

    /// A height that none of its blocks reaches.
    pub(crate) fn summit(&self) -> i32 {
        self.door.y + self.floors * STOREY + ROOF_ROOM
    }

    /// The line of its front wall, with the building on its inner side.
    pub(crate) fn front(&self) -> HalfPlane {
        self.footprint.front
    }
}
