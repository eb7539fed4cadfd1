//! Streets as a map should draw them: only where they are built, and cut at every junction.

use borough_space::Bounds;
use borough_space::work::finish;
use glam::DVec2;
use rustc_hash::FxHashMap;

use super::Town;
use crate::land::Land;
use crate::layout::{Meeting, Profile, Street, millimetres};

impl Town {
    /// The ways in and around `bounds`, each piece with the metres along its street at which it starts.
    pub fn built_lines(&mut self, bounds: Bounds) -> Vec<(f64, Street)> {
        let mut streets = self.layout(bounds).streets;
        streets.sort_by_key(|street| street.id);
        let mut junctions = FxHashMap::<u64, Vec<(&Meeting, DVec2)>>::default();
        for (street, meeting) in streets.iter().flat_map(|street| street.meetings.iter().map(move |it| (street, it))) {
            junctions.entry(meeting.street).or_default().push((meeting, street.end_points()[meeting.end]));
        }
        let on = |street: &Street| {
            let all = junctions.get(&street.id).into_iter().flatten();
            all.filter_map(|(meeting, point)| Some((street.place_of(meeting)?, *point))).collect()
        };
        streets.iter().flat_map(|street| pieces(street, on(street), self.land())).collect()
    }
}

#[derive(Clone, Copy)]
struct Stop {
    along: f64,
    point: DVec2,
    is_a_cut: bool,
}

fn pieces(street: &Street, junctions: Vec<(f64, DVec2)>, land: &Land) -> Vec<(f64, Street)> {
    /// Metres between the places at which a way over the land is tried.
    const PROBE: f64 = 2.0;
    let (line, length) = (street.line(), street.length());
    let is_built = |along: f64| street.height_at(along, |point| land.height(point)).is_some();
    let probes = if matches!(street.profile, Profile::Draped { .. }) { (length / PROBE) as u32 } else { 0 };
    let alongs = (0..probes).map(|step| f64::from(step) * PROBE);
    let shores = alongs.filter(|&along| is_built(along) != is_built(along + PROBE)).map(|along| along + PROBE / 2.0);
    let cuts = junctions.into_iter().chain(shores.map(|along| (along, line.at(along).0)));
    let corners = line.measured().map(|(along, side)| (along, side.from)).chain([(length, street.end_points()[1])]);
    let mut stops: Vec<Stop> = corners.map(|(along, point)| Stop { along, point, is_a_cut: false }).collect();
    stops.extend(cuts.map(|(along, point)| Stop { along, point, is_a_cut: true }));
    stops.sort_by(|a, b| a.along.total_cmp(&b.along));
    stops.dedup_by(|later, earlier| {
        let is_the_same = millimetres(later.point) == millimetres(earlier.point);
        earlier.is_a_cut |= is_the_same && later.is_a_cut;
        is_the_same
    });
    let ends: Vec<usize> = (0..stops.len()).filter(|&i| i == 0 || i + 1 == stops.len() || stops[i].is_a_cut).collect();
    let piece = |&[first, last]: &[usize; 2]| {
        let points = || stops[first..=last].iter().map(|stop| stop.point).collect();
        let is_there = is_built(stops[first].along.midpoint(stops[last].along));
        is_there.then(|| (street.offset + stops[first].along, Street { points: points(), ..street.clone() }))
    };
    ends.array_windows().filter_map(piece).collect()
}

impl Town {
    /// Every way of the neighbourhoods in `bounds`, with main roads cut where a street joins them, so that streets for
    /// vehicles meet only at their ends. The pieces of one road share its id, and are in order along it.
    pub fn street_pieces(&mut self, bounds: Bounds) -> Vec<Street> {
        let layout = self.layout(bounds);
        finish(async |budget| layout.street_pieces(budget).await)
    }
}
