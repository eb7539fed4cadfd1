//! The materials of a generated building.

use super::Material;

/// One building's choice of materials.
#[derive(Clone, Copy, Debug)]
pub struct Palette {
    /// For plinths and the ground floors of town houses.
    pub stone: Material,
    /// For houses in gardens.
    pub(crate) rustic_wall: Material,
    pub(crate) town_wall: Material,
    /// For towers.
    pub(crate) cladding: Material,
    /// For corners, cornices and door frames.
    pub trim: Material,
    pub roof: Material,
    pub awning: Material,
    /// Whether roofs must shed rain or snow.
    pub(crate) is_wet: bool,
}
