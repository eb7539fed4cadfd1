//! What lies along the kerbs of a street: crossings, traffic lights and parked cars.

use glam::DVec2;

use super::Street;
use crate::layout::CrossSection;

impl Street {
    /// Metres from the middle of a dropped kerb to where the pavement has its full height again.
    pub const DROPPED_KERB: f64 = 2.6;

    /// Metres from a kerb to what stands along it.
    pub(crate) const FROM_THE_KERB: f64 = 0.7;
    /// Metres from the middle of a crossing to its lights or bollards.
    pub(crate) const BESIDE_A_CROSSING: f64 = 2.4;

    /// Where the traffic light stands for those who come to a crossing along the street (`way` 1) or against it (−1).
    pub fn light_at(&self, crossing: f64, way: f64) -> DVec2 {
        let (point, direction) = self.line().at(crossing - way * Self::BESIDE_A_CROSSING);
        point + direction.perp() * way * (self.width / 2.0 + Self::FROM_THE_KERB)
    }

    /// Where its crossings meet its kerbs.
    pub fn dropped_kerbs(&self) -> impl Iterator<Item = DVec2> {
        let own = self
            .crossings
            .iter()
            .map(|along| along - self.offset)
            .filter(|along| (0.0..=self.length()).contains(along));
        own.flat_map(|along| {
            let (point, direction) = self.line().at(along);
            [-0.5, 0.5].map(|side| point + direction.perp() * side * self.width)
        })
    }

    /// The share of its height that a pavement has lost, so many metres from the middle of a dropped kerb.
    pub fn drop_of_a_kerb(distance: f64) -> f64 {
        0.85 * (Self::DROPPED_KERB - distance).clamp(0.0, 1.0)
    }

    /// The metres of kerb along which cars may stand, on both sides together.
    pub fn parked_length(&self) -> f64 {
        let crossings = self.crossings.iter().map(|at| {
            (at + CrossSection::CLEARWAY).min(self.lined.end) - (at - CrossSection::CLEARWAY).max(self.lined.start)
        });
        let parked = self.lined.end - self.lined.start - crossings.map(|lost| lost.max(0.0)).sum::<f64>();
        f64::from(self.section.map_or(0, |section| section.parked_sides)) * parked.max(0.0)
    }
}
