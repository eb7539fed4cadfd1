//! The materials of a generated building.

use crate::voxels::Block;

/// One building's choice of materials.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Palette {
    /// For plinths and the ground floors of town houses.
    pub(crate) stone: Block,
    /// For houses in gardens.
    pub(crate) rustic_wall: Block,
    pub(crate) town_wall: Block,
    /// For towers.
    pub(crate) cladding: Block,
    /// For corners, cornices and door frames.
    pub(crate) trim: Block,
    pub(crate) roof: Block,
    pub(crate) awning: Block,
    /// Whether roofs must shed rain or snow.
    pub(crate) is_wet: bool,
}
