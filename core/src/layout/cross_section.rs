//! What lies side by side in a generated street.

/// From the middle outward: lanes, parking, the kerb, a verge, a cycle track and a pavement. Widths are in metres.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct CrossSection {
    /// From kerb to kerb.
    pub width: f64,
    /// For moving traffic.
    pub lanes: i32,
    /// 0, 1 or 2. One side is that to the `perp` of the street's direction.
    pub parked_sides: i32,
    /// On each side.
    pub verge: f64,
    /// On each side.
    pub cycle_track: f64,
    /// On each side.
    pub pavement: f64,
}

impl CrossSection {
    /// The width of a row of parked cars.
    pub(crate) const PARKING: f64 = 2.0;

    /// From a kerb to the street's outer edge.
    pub(crate) fn side(self) -> f64 {
        self.verge + self.cycle_track + self.pavement
    }

    pub(crate) fn half_width(self) -> f64 {
        self.width / 2.0 + self.side()
    }

    /// Where the lanes begin and end, in metres to the `perp` of the centre line.
    pub(crate) fn driven(self) -> std::ops::Range<f64> {
        let edge = |is_parked: bool| self.width / 2.0 - if is_parked { Self::PARKING } else { 0.0 };
        -edge(self.parked_sides > 1)..edge(self.parked_sides > 0)
    }
}
