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
    pub const PARKING: f64 = 2.0;
    /// The length of a painted bay.
    pub const BAY: f64 = 6.0;
    /// From the middle of a crossing to either edge of its stripes.
    pub const CROSSING: f64 = 1.5;
    /// From the middle of a crossing to the nearest bay or line.
    pub const CLEARWAY: f64 = 3.5;
    /// The length of a dash of the line between two lanes.
    pub const DASH: f64 = 3.0;
    /// From the start of one dash to that of the next.
    pub const DASH_PERIOD: f64 = 7.0;

    /// A path's, which is all one surface.
    pub fn bare(width: f64) -> Self {
        Self { width, lanes: 1, parked_sides: 0, verge: 0.0, cycle_track: 0.0, pavement: 0.0 }
    }

    /// What is left of it where there is only so much room to each side of the centre line.
    pub fn within(self, room: f64) -> Self {
        /// The least that is left of a carriageway, and the pavement that it gives way to.
        const NARROWEST: f64 = 2.5;
        const LEAST_PAVEMENT: f64 = 1.0;
        if room >= self.half_width() {
            return self;
        }
        let width = (2.0 * (room - self.pavement.min(LEAST_PAVEMENT))).max(NARROWEST).min(self.width);
        let pavement = (room - width / 2.0).clamp(0.0, self.side());
        let carriageway = if width < self.width { Self::bare(width) } else { self };
        Self { verge: 0.0, cycle_track: 0.0, pavement, ..carriageway }
    }

    /// From a kerb to the street's outer edge.
    pub fn side(self) -> f64 {
        self.verge + self.cycle_track + self.pavement
    }

    pub fn half_width(self) -> f64 {
        self.width / 2.0 + self.side()
    }

    /// Where the lanes begin and end, in metres to the `perp` of the centre line.
    pub fn driven(self) -> std::ops::Range<f64> {
        let edge = |is_parked: bool| self.width / 2.0 - if is_parked { Self::PARKING } else { 0.0 };
        -edge(self.parked_sides > 1)..edge(self.parked_sides > 0)
    }
}
