//! Which lane a car takes, where a street has several. Lanes are counted from the kerb.
//!
//! The turnings at a link's end share its width by their flows, in the order in which they leave it. Within one turning's part,
//! cars are sorted by the junction after that, and so on. So the lanes fill evenly, and no two cars of one road cross each other's way.

use std::ops::Range;

use borough_space::lerp;

use super::stream::Stream;
use super::trip::Trip;

/// Where a car would like to be on one of its trip's links, from 0 at the kerb to 1.
pub(super) fn wanted(trip: &Trip, link: usize, cars: &Stream) -> f64 {
    /// A part that is narrower than this seldom spans two lanes.
    const NARROW: f64 = 0.002;
    let mut own = 0.0..1.0;
    for part in trip.links[link..].array_windows().filter_map(|&[from, to]| cars.ways[from.0].part_for(to)) {
        own = lerp(own.start, own.end, part.start)..lerp(own.start, own.end, part.end);
        if own.end - own.start < NARROW {
            break;
        }
    }
    lerp(own.start, own.end, usual(trip.id))
}

/// The same for a car with no junction ahead.
pub(super) fn usual(id: u64) -> f64 {
    ((id >> 56) as f64 + 0.5) / 256.0
}

/// The lanes that a turning leads to from one lane, where it has a `part` of a road with `before` lanes, and the next has `after`.
pub(super) fn reached_from(lane: u32, part: &Range<f64>, [before, after]: [u32; 2]) -> Range<u32> {
    let beyond = |lane: u32| {
        let across = f64::from(lane) / f64::from(before);
        f64::from(after) * ((across - part.start) / (part.end - part.start)).clamp(0.0, 1.0)
    };
    let first = (beyond(lane) as u32).min(after - 1);
    first..(beyond(lane + 1).ceil() as u32).max(first + 1)
}
