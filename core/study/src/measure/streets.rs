//! The sums behind the street figures.

use borough_space::bearing;

use super::{Link, Network};

impl Network {
    /// Bins of bearings, centred on 0°, 10° and so on.
    pub const BEARINGS: usize = 36;

    /// The number of links in each bin, by both their end-to-end bearings. Loops have none.
    pub fn rose(&self) -> [u32; Self::BEARINGS] {
        let links = self.links.iter().filter(|link| link.ends[0] != link.ends[1]);
        // In bins, from the first one's lower edge, and one way round.
        let half = Self::BEARINGS / 2;
        let place = |link: &Link| (bearing(self.span(link)) / 180.0 * half as f64 + 0.5).rem_euclid(half as f64);
        let places: Vec<f64> = links.map(place).collect();
        let cuts: Vec<f64> = (0..half).map(|edge| cut_near(edge, &places)).collect();
        let mut bins = [0; Self::BEARINGS];
        for place in places {
            let edge = place.round() as usize;
            let bin = (edge + half - usize::from(place - (edge as f64) < cuts[edge % half])) % half;
            bins[bin] += 1;
            bins[bin + half] += 1;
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
        let least = libm::log(4.0);
        let most = libm::log(Self::BEARINGS as f64);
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

/// Where two bins are parted, from their edge: in the widest gap between the bearings near it. Streets that run along an
/// edge differ only by the rounding of their ends, and so stay in one bin.
fn cut_near(edge: usize, places: &[f64]) -> f64 {
    /// A tenth of a degree, in bins.
    const SLACK: f64 = 0.01;
    let is_at_the_edge = |place: &&f64| place.round() as usize % (Network::BEARINGS / 2) == edge;
    let offsets = places.iter().filter(is_at_the_edge).map(|place| place - place.round());
    let mut stops: Vec<f64> = offsets.filter(|offset| offset.abs() < SLACK).chain([-SLACK, SLACK]).collect();
    stops.sort_by(f64::total_cmp);
    let widest = stops.array_windows().max_by(|[a, b], [c, d]| (b - a).total_cmp(&(d - c)));
    widest.map_or(0.0, |[from, to]| from.midpoint(*to))
}
