//! The small things that stand on one square metre of ground.

use glam::DVec2;

use crate::layout::Material;

/// Street furniture, play equipment, flowers, or a plain metre of something.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Fixture {
    /// It fills its square metre, as a hedge, a bush or a parapet does.
    Solid(Material),
    Fence,
    Railing,
    Bollard,
    Bin,
    TallGrass,
    Daisies,
    Poppies,
    Lavender,
    Fountain,
    Monument,
    Bench(Facing),
    BusStop(Facing),
    StreetSign(Facing),
    TrafficLight(Facing),
    Swing(Facing),
    Slide(Facing),
    Seesaw(Facing),
}

/// The point of the compass that a fixture's front is turned to.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Facing {
    North,
    East,
    South,
    West,
}

impl Facing {
    /// The nearest to a direction, which is given as (x, z).
    pub fn toward(direction: DVec2) -> Self {
        let axis = usize::from(direction.y.abs() > direction.x.abs());
        [[Self::West, Self::East], [Self::North, Self::South]][axis][usize::from(direction[axis] > 0.0)]
    }

    /// As a unit vector (x, z).
    pub fn direction(self) -> DVec2 {
        [DVec2::NEG_Y, DVec2::X, DVec2::Y, DVec2::NEG_X][self as usize]
    }
}
