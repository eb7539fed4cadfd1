//! Sets a designed building on the ground, if it can stand there.

use borough_space::{BlockPos, Rng, half_blocks, sample_point};
use glam::DVec2;

use super::dress::Choices;
use crate::city::shore::is_in_water;
use crate::city::{Generator, Shortfall, Vacancy};
use crate::layout::{Building, Doorway, Footprint, Raster, STOREY, Stairs, Style, Styled, Use};

/// Metres kept free above the top floor for a roof, crown or spire.
const ROOF_ROOM: i32 = 16;

/// A building before it has met the ground.
pub(super) struct Design {
    pub(super) id: u64,
    pub(super) style: Style,
    pub(super) purpose: Use,
    pub(super) floors: i32,
    pub(super) min_floors: i32,
    pub(super) footprint: Footprint,
    pub(super) rng: Rng,
}

impl Design {
    /// Gives it a door and stairs, and puts its ground floor level with `ground` outside the door.
    pub(super) fn erect(self, generator: &Generator, ground: impl Fn(DVec2) -> f64) -> Result<Building, Shortfall> {
        let land = &generator.land;
        let Self { id, style, purpose, floors, min_floors, footprint, mut rng } = self;
        let raster = Raster::new(&footprint);
        let doorway = Doorway::find(&footprint, &raster, &mut rng).ok_or(Vacancy::TooSmall)?;
        let stairs = match floors {
            1 => None,
            _ => Some(Stairs::find(&footprint, &raster, doorway).ok_or(Vacancy::TooSmall)?),
        };
        let doorstep = sample_point(doorway.outside);
        // The slab of the floor tops out half a block up: level with the doorstep, or one step above it.
        let level = i32::from(half_blocks(ground(doorstep) as f32)) / 2;
        let floors = floors.min((generator.scenario.ceiling() - ROOF_ROOM - level) / STOREY);
        if floors < min_floors {
            return Err(Vacancy::TooHigh.measuring("its least number of floors", min_floors.into(), floors.into()));
        }
        if is_in_water(land, &footprint.shape) {
            return Err(Vacancy::Flooded.into());
        }
        let column = doorway.outside + doorway.inward;
        let door = BlockPos::new(column.x, level, column.y);
        let biome = land.height_and_biome(doorstep).1;
        let (dress, roof) = Choices::new(&footprint, floors, purpose, biome, rng).make(style);
        let styled = Styled { footprint, doorway, stairs: stairs.filter(|_| floors > 1), dress };
        Ok(Building::styled(id, style, floors, door, roof, styled))
    }
}
