//! Joins the streets of a GIS's layer, whose lines need not share a point where they meet.

use borough_space::{Bounds, Polyline, Segment};
use glam::DVec2;
use rstar::RTree;
use rstar::primitives::{GeomWithData, Rectangle};

use crate::basemap::envelope;
use crate::import::shapes::snapped;

/// An end that misses a line by up to this many metres was meant to meet it.
const MISS: f64 = 0.5;

/// Gives lines a point in common wherever they cross, or one ends at another. Gives how many places it has joined.
pub(super) fn join(lines: &mut [&mut Vec<DVec2>]) -> usize {
    let entries = lines.iter().enumerate().flat_map(|(line, points)| {
        let entry = move |(side, place): (Segment, usize)| {
            GeomWithData::new(Rectangle::from_aabb(envelope(side.bounds())), (line, place))
        };
        Polyline(points).segments().zip(0..).map(entry)
    });
    let index = RTree::bulk_load(entries.collect());
    let side = |lines: &[&mut Vec<DVec2>], (line, place): (usize, usize)| {
        Segment::new(lines[line][place], lines[line][place + 1])
    };
    // For each line: its new points, each with the place of the side that it lies on.
    let mut added = vec![Vec::<(usize, DVec2)>::new(); lines.len()];
    let mut count = 0;
    for line in 0..lines.len() {
        for end in [0, lines[line].len() - 1] {
            let point = lines[line][end];
            let near =
                index.locate_in_envelope_intersecting(envelope(Bounds::around(point, MISS))).map(|entry| entry.data);
            let others: Vec<_> = near.filter(|it| it.0 != line).map(|it| (side(lines, it), it)).collect();
            let away = |side: &Segment| (side.distance_to(point) * 1000.0) as u32;
            let Some(&(met, (other, place))) = others.iter().min_by_key(|(side, at)| (away(side), *at)) else {
                continue;
            };
            let corner = [met.from, met.to].into_iter().find(|corner| corner.distance(point) <= MISS);
            if met.distance_to(point) > MISS
                || corner == Some(point)
                    && others
                        .iter()
                        .all(|(side, _)| [side.from, side.to].contains(&point) || side.distance_to(point) > MISS)
            {
                continue;
            }
            // Two pieces of one street may end together beside the street that they meet, so every side that is near is joined.
            let target = corner.unwrap_or(snapped(met.nearest(point)));
            added[other].push((place, target));
            for &(_, (third, place)) in others.iter().filter(|(side, _)| side.distance_to(target) <= MISS) {
                added[third].push((place, target));
            }
            lines[line][end] = target;
            count += 1;
        }
    }
    for (one, other) in
        index.intersection_candidates_with_other_tree(&index).map(|(a, b)| (a.data, b.data)).filter(|(a, b)| a.0 < b.0)
    {
        let own = side(lines, one);
        let crossed = side(lines, other);
        let Some(point) = own.crossing(crossed).map(|share| snapped(own.at(share))) else { continue };
        let has = |line: usize, side: Segment, near: DVec2| {
            [side.from, side.to].contains(&near) || added[line].iter().any(|it| it.1 == near)
        };
        let corners = [own.from, own.to, crossed.from, crossed.to];
        let target = corners.into_iter().find(|corner| corner.distance(point) <= MISS).unwrap_or(point);
        if !(has(one.0, own, target) && has(other.0, crossed, target)) {
            added[one.0].push((one.1, target));
            added[other.0].push((other.1, target));
            count += 1;
        }
    }
    for (points, mut added) in lines.iter_mut().zip(added) {
        added.retain(|(_, point)| !points.contains(point));
        // From the far end, so that the places of the earlier sides stay as they are.
        added.sort_by_key(|&(place, point)| std::cmp::Reverse((place, points[place].distance(point).to_bits())));
        added.dedup_by_key(|(_, point)| *point);
        for (place, point) in added {
            points.insert(place + 1, point);
        }
    }
    count
}
