//! The sums behind the street figures.

use super::{Link, Network};
use crate::simulation::Player;

impl Network {
    /// Bins of bearings, centred on 0°, 10° and so on.
    pub const BEARINGS: usize = 36;

    /// The number of links in each bin, by both their end-to-end bearings. Loops have none.
    pub fn rose(&self) -> [u32; Self::BEARINGS] {
        let (mut bins, count) = ([0; Self::BEARINGS], Self::BEARINGS as f64);
        for link in self.links.iter().filter(|link| link.ends[0] != link.ends[1]) {
            let bin = (Player::yaw_toward(self.span(link)) / 360.0 * count + 0.5).floor().rem_euclid(count) as usize;
            bins[bin] += 1;
            bins[(bin + Self::BEARINGS / 2) % Self::BEARINGS] += 1;
        }
        bins
    }

    pub(super) fn entropy(&self) -> Option<f64> {
        let bins = self.rose();
        let total = f64::from(bins.iter().sum::<u32>());
        let shares = bins.iter().filter(|&&count| count > 0).map(|&count| f64::from(count) / total);
        (total > 0.0).then(|| -shares.map(|share| share * libm::log(share)).sum::<f64>())
    }

    pub(super) fn order(&self) -> Option<f64> {
        let (least, most) = (libm::log(4.0), libm::log(Self::BEARINGS as f64));
        self.entropy().map(|entropy| (entropy - least) / (most - least)).map(|disorder| 1.0 - disorder * disorder)
    }

    pub(super) fn length(&self) -> f64 {
        self.links.iter().map(Link::length).sum()
    }

    pub(super) fn straight_length(&self) -> f64 {
        self.links.iter().map(|link| self.span(link).length()).sum()
    }

    /// The sum over the nodes of some number that follows from the degree.
    pub(super) fn count(&self, of_degree: impl Fn(usize) -> f64) -> f64 {
        self.junctions.iter().map(|junction| of_degree(junction.degree)).sum()
    }

    fn span(&self, link: &Link) -> glam::DVec2 {
        self.junctions[link.ends[1]].position - self.junctions[link.ends[0]].position
    }
}
