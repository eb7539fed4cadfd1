//! The player, as front ends see it.

use glam::{DVec2, DVec3};

/// How the player gets about.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Mode {
    /// On foot, and swimming where there is water.
    #[default]
    Walk,
    /// Free of gravity, but not of walls.
    Fly,
}

impl Mode {
    /// `walk` or `fly`.
    pub fn name(self) -> &'static str {
        match self {
            Self::Walk => "walk",
            Self::Fly => "fly",
        }
    }
}

/// Where the player is and how they move. This and the inventory are all the state that a tick carries over.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Player {
    /// The centre of the feet, in multiples of 2⁻²⁰ m.
    pub position: DVec3,
    /// In m/s.
    pub velocity: DVec3,
    /// A compass bearing in degrees: 0 is north (−z) and 90 is east (+x).
    pub yaw: f64,
    /// Degrees above the horizon.
    pub pitch: f64,
    /// Walking or flying.
    pub mode: Mode,
    /// The speed of flight in m/s, if it is not the scenario's.
    pub fly_speed: Option<f64>,
    /// The inventory slot that is built from.
    pub slot: usize,
}

impl Player {
    /// The unit vector of the yaw, as (x, z).
    pub fn heading(&self) -> DVec2 {
        // Whole quarter turns are taken exactly, so that walking due east does not drift south.
        let quarters = (self.yaw / 90.0).round();
        let quarter = [DVec2::NEG_Y, DVec2::X, DVec2::Y, DVec2::NEG_X][quarters.rem_euclid(4.0) as usize % 4];
        DVec2::from_angle((self.yaw - 90.0 * quarters).to_radians()).rotate(quarter)
    }

    /// The unit vector along which the player looks.
    pub fn gaze(&self) -> DVec3 {
        let tilt = DVec2::from_angle(self.pitch.to_radians());
        let heading = self.heading();
        DVec3::new(heading.x * tilt.x, tilt.y, heading.y * tilt.x)
    }
}
