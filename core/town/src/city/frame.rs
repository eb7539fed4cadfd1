//! The lattice that cells and settlements are counted on.

use glam::{DVec2, IVec2};

use crate::scenario::{Network, Parameters, Pattern};

/// The four edges that leave a lattice corner, in lattice steps: north, east, south, west.
pub(super) const ARMS: [IVec2; 4] = [IVec2::NEG_Y, IVec2::X, IVec2::Y, IVec2::NEG_X];

/// A cell, named by the lattice corner to its north-west.
pub type CellPos = IVec2;

/// Where the lattice lies in the world.
#[derive(Clone, Copy)]
pub struct CellLattice {
    /// The longer of its steps, in metres.
    pub size: f64,
    /// Its steps along each axis, which differ in a grid with two spacings.
    pub(super) step: DVec2,
    /// The unit vector along the lattice's first axis.
    pub(super) axis: DVec2,
    /// Whether cell edges in cities are lines of one street grid.
    pub(super) is_grid: bool,
    /// Whether they run on through crossroads.
    pub(super) is_continuous: bool,
}

impl CellLattice {
    pub(super) fn new(p: &Parameters) -> Self {
        let is_grid = p.cities && p.pattern == Pattern::Grid && p.shared_orientation;
        let pitch = p.grid_pitch();
        // A long block sets the size both ways, so that cells stay nearly square.
        let wanted = p.neighbourhood_size.max(pitch.max_element());
        let step = if is_grid { (wanted / pitch).round() * pitch } else { DVec2::splat(p.neighbourhood_size) };
        Self {
            size: step.max_element(),
            step,
            axis: DVec2::from_angle(p.orientation.to_radians()),
            is_grid,
            is_continuous: p.network == Network::Continuous,
        }
    }

    pub(super) fn to_world(self, lattice: DVec2) -> DVec2 {
        self.axis.rotate(lattice * self.step)
    }

    pub(super) fn square_at(self, point: DVec2) -> IVec2 {
        (DVec2::new(point.dot(self.axis), point.dot(self.axis.perp())) / self.step).floor().as_ivec2()
    }

    /// How many street blocks of a grid with this pitch lie along each side of a cell.
    pub(super) fn blocks(self, pitch: DVec2) -> IVec2 {
        (self.step / pitch).round().as_ivec2().max(IVec2::ONE)
    }

    /// The share of [`JITTER`] that is safe along each axis. Oblong cells lose their short edges sooner.
    pub(super) fn play(self) -> DVec2 {
        self.step.min_element() / self.size * (self.step.min_element() / self.step)
    }
}
