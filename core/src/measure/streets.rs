//! The figures by which street networks are compared.

use serde::Serialize;

use super::{Link, Network};
use crate::simulation::Player;

/// Bins of bearings, centred on 0°, 10° and so on.
const BINS: usize = 36;

/// The figures of one [`Network`]. One that an empty network does not define is `None`.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct StreetFigures {
    /// Nodes where three or more streets meet.
    pub intersections: usize,
    /// The same for each km².
    pub intersections_per_km2: f64,
    /// The length of all links.
    pub street_km: f64,
    /// Half the mean degree of the nodes.
    pub link_node_ratio: Option<f64>,
    /// The share of nodes that are dead ends.
    pub dead_end_share: Option<f64>,
    /// The share of nodes where four streets meet.
    pub four_way_share: Option<f64>,
    /// The median length of a link.
    pub median_segment_m: Option<f64>,
    /// The length of the links over the straight distance between their ends.
    pub circuity: Option<f64>,
    /// The entropy of the links' end-to-end bearings, both ways, in 36 bins: from ln 4 for a grid to ln 36.
    pub orientation_entropy: Option<f64>,
    /// The same from 1 for a grid to 0 for no order.
    pub orientation_order: Option<f64>,
}

impl Network {
    /// Its figures, for an area of `km2`.
    pub fn figures(&self, km2: f64) -> StreetFigures {
        let ratio = |part: f64, whole: f64| (whole > 0.0).then(|| part / whole);
        let count = |test: fn(usize) -> bool| self.junctions.iter().filter(|junction| test(junction.degree)).count();
        let share = |test| ratio(count(test) as f64, self.junctions.len() as f64);
        let mut lengths: Vec<f64> = self.links.iter().map(Link::length).collect();
        lengths.sort_by(f64::total_cmp);
        let total = lengths.iter().fold(0.0, |sum, length| sum + length);
        let straight = self.links.iter().map(|link| self.span(link).length()).sum();
        let degrees: usize = self.junctions.iter().map(|junction| junction.degree).sum();
        let (entropy, least, most) = (self.entropy(), libm::log(4.0), libm::log(BINS as f64));
        StreetFigures {
            intersections: count(|degree| degree >= 3),
            intersections_per_km2: ratio(count(|degree| degree >= 3) as f64, km2).unwrap_or(0.0),
            street_km: total / 1000.0,
            link_node_ratio: ratio(degrees as f64 / 2.0, self.junctions.len() as f64),
            dead_end_share: share(|degree| degree == 1),
            four_way_share: share(|degree| degree == 4),
            median_segment_m: lengths
                .get(lengths.len() / 2)
                .map(|upper| upper.midpoint(lengths[(lengths.len() - 1) / 2])),
            circuity: ratio(total, straight),
            orientation_entropy: entropy,
            orientation_order: entropy
                .map(|entropy| (entropy - least) / (most - least))
                .map(|disorder| 1.0 - disorder * disorder),
        }
    }

    fn span(&self, link: &Link) -> glam::DVec2 {
        self.junctions[link.ends[1]].position - self.junctions[link.ends[0]].position
    }

    fn entropy(&self) -> Option<f64> {
        let mut bins = [0.0; BINS];
        for link in self.links.iter().filter(|link| link.ends[0] != link.ends[1]) {
            let bin = (Player::yaw_toward(self.span(link)) / 360.0 * BINS as f64 + 0.5).floor().rem_euclid(BINS as f64)
                as usize;
            bins[bin] += 1.0;
            bins[(bin + BINS / 2) % BINS] += 1.0;
        }
        let total: f64 = bins.iter().sum();
        let shares = bins.iter().filter(|&&count| count > 0.0).map(|count| count / total);
        (total > 0.0).then(|| -shares.map(|share| share * libm::log(share)).sum::<f64>())
    }
}
