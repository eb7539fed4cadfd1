//! The colours of one house, which are finer than its materials.

use borough_space::Rng;
use glam::DVec3;
use serde::{Deserialize, Serialize};

/// As sRGB. Where there is none, the house has [`a_shade_of`] its material's colour.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Colours {
    pub wall: Option<[u8; 3]>,
    pub roof: Option<[u8; 3]>,
}

/// A little lighter or darker, paler or stronger, and warmer or cooler, as two coats of one paint are after some years.
pub(crate) fn a_shade_of(colour: [u8; 3], mut rng: Rng) -> [u8; 3] {
    let colour = DVec3::from(colour.map(f64::from));
    let grey = DVec3::splat(colour.element_sum() / 3.0);
    let faded = grey.lerp(colour, rng.between(0.72, 1.05));
    let warmth = DVec3::new(1.0, 0.2, -1.0) * rng.between(-2.0, 5.0);
    (faded * rng.between(0.9, 1.04) + warmth).to_array().map(|channel| channel as u8)
}
