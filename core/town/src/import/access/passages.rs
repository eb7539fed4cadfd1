//! Finds where ways run through buildings, whatever their tags say, and takes the room for them out.

use borough_space::{Polyline, Segment};
use glam::DVec2;
use rstar::RTree;
use rstar::primitives::{GeomWithData, Rectangle};
use rustc_hash::FxHashMap;

use crate::basemap::{Way, envelope};
use crate::import::field::Bits;
use crate::import::shapes::snapped;
use crate::import::terrain::Terrain;
use crate::import::town::MappedTown;
use crate::layout::{Level, Opening, Structure, WayKind};

/// Metres between the points of a way that are looked at.
const PROBE: f64 = 0.7;
/// Half the width of the narrowest passage and of the widest, in metres. The first can be walked at any angle.
const RADII: [f64; 2] = [1.25, 3.5];

#[derive(Clone, Copy)]
struct Probe {
    /// Which of its way's segments it lies on.
    segment: usize,
    along: f64,
    point: DVec2,
    is_inside: bool,
}

pub(super) fn open(town: &mut MappedTown, terrain: &Terrain) {
    let mut degrees = FxHashMap::<u64, u32>::default();
    for end in town.ways.iter().flat_map(|way| way.ends) {
        *degrees.entry(end.node).or_default() += 1;
    }
    let houses = town.houses.iter().enumerate();
    let entries =
        houses.map(|(index, house)| GeomWithData::new(Rectangle::from_aabb(envelope(house.shape.bounds())), index));
    let index = RTree::bulk_load(entries.collect());
    for way in town.ways.iter().filter(|way| way.structure != Structure::Tunnel && way.kind != WayKind::Stream) {
        let is_dead_end = way.ends.map(|end| degrees[&end.node] == 1 && !end.is_cut);
        for (axis, along) in indoors(way, is_dead_end, &town.built) {
            let land = terrain.heights.at(axis.from).max(terrain.heights.at(axis.to));
            let surface = match along.map(|along| Level::among(&way.levels, along)) {
                [Some(from), Some(to)] => from.height.max(to.height),
                _ => land,
            };
            let opening = Opening {
                from: snapped(axis.from),
                to: snapped(axis.to),
                radius: ((way.width * 10.0).round() / 20.0).clamp(RADII[0], RADII[1]),
                top: (surface + 0.25).floor() as i32 + way.kind.usual().headroom,
            };
            for entry in index.locate_in_envelope_intersecting(envelope(opening.capsule().bounds())) {
                let house = &mut town.houses[entry.data];
                let is_flown_over =
                    way.structure == Structure::Bridge && house.parts.iter().all(|part| land + part.top() < surface);
                let is_touched =
                    house.shape.contains(axis.from) || house.shape.sides().any(|side| side.gap_to(axis) < RADII[0]);
                if is_touched && !is_flown_over {
                    house.massed.openings.push(opening.clone());
                }
            }
        }
    }
}

/// The straight stretches of a way that have a building on both sides, with where along it each starts and ends.
fn indoors(way: &Way, is_dead_end: [bool; 2], built: &Bits) -> Vec<(Segment, [f64; 2])> {
    /// The most probes in a stretch, so that a passage on a slope is nowhere much too high.
    const LONGEST: usize = 12;
    let is_tagged = way.structure == Structure::Passage;
    let comes_near = |segment: Segment| built.has_any_in(segment.bounds().grown(1.0));
    if !Polyline(&way.points).segments().any(comes_near) {
        return Vec::new();
    }
    let mut probes: Vec<Probe> = Vec::new();
    for (number, (start, segment)) in Polyline(&way.points).measured().enumerate() {
        let length = segment.length();
        let aside = segment.direction().perp();
        let count = (length / PROBE).ceil().max(1.0);
        for share in (0..=count as u32).map(|step| f64::from(step) / count) {
            let point = segment.at(share);
            let is_inside = built.holds(point + aside) && built.holds(point - aside) || is_tagged && built.holds(point);
            probes.push(Probe { segment: number, along: start + share * length, point, is_inside });
        }
    }
    // A way that merely ends in a building leads to its door.
    if !is_tagged && is_dead_end[0] {
        for probe in probes.iter_mut().take_while(|probe| probe.is_inside) {
            probe.is_inside = false;
        }
    }
    if !is_tagged && is_dead_end[1] {
        for probe in probes.iter_mut().rev().take_while(|probe| probe.is_inside) {
            probe.is_inside = false;
        }
    }
    let runs =
        probes.chunk_by(|a, b| (a.segment, a.is_inside) == (b.segment, b.is_inside)).filter(|run| run[0].is_inside);
    let stretch = |run: &[Probe]| {
        let first = run[0];
        let last = run[run.len() - 1];
        let line = Polyline(&way.points);
        let [from, to] = [(first.along - PROBE).max(0.0), (last.along + PROBE).min(line.length())];
        let direction = Segment::new(way.points[first.segment], way.points[first.segment + 1]).direction();
        (
            Segment::new(first.point - direction * (first.along - from), last.point + direction * (to - last.along)),
            [from, to],
        )
    };
    runs.flat_map(|run| run.chunks(LONGEST)).map(stretch).collect()
}
