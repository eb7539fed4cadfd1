//! Streets cut at their junctions, as a graph needs them.

use std::collections::BTreeMap;

use borough_space::work::Budget;
use glam::DVec2;

use super::{End, Layout, Meeting, Street, millimetres};

impl Layout {
    /// Its streets in the order of their ids, cut where a street for vehicles meets them.
    pub async fn street_pieces(&self, budget: &Budget) -> Vec<Street> {
        let mut gates = BTreeMap::<u64, Vec<(&Meeting, &Street)>>::new();
        for street in self.streets.iter().filter(|street| street.class.is_for_vehicles()) {
            street.meetings.iter().for_each(|meeting| gates.entry(meeting.street).or_default().push((meeting, street)));
        }
        let mut pieces = Vec::new();
        for street in &self.streets {
            budget.spend(400).await;
            let stop = |(meeting, other): &(&Meeting, &Street)| {
                Some((street.place_of(meeting)?, other.end_points()[meeting.end], other.ends[meeting.end]))
            };
            let mut stops: Vec<(f64, DVec2, End)> =
                gates.get(&street.id).into_iter().flatten().filter_map(stop).collect();
            let ends = street.end_points();
            stops.retain(|(_, point, _)| ends.iter().all(|end| millimetres(*end) != millimetres(*point)));
            if stops.is_empty() {
                pieces.push(Street::clone(street));
                continue;
            }
            stops.extend([(0.0, ends[0], street.ends[0]), (street.length(), ends[1], street.ends[1])]);
            stops.sort_by(|a, b| a.0.total_cmp(&b.0));
            stops.dedup_by_key(|(_, point, _)| millimetres(*point));
            for [from, to] in stops.array_windows() {
                let mut piece = Street { ends: [from.2, to.2], ..street.piece(from.0..to.0) };
                let last = piece.points.len() - 1;
                (piece.points[0], piece.points[last]) = (from.1, to.1);
                pieces.push(piece);
            }
        }
        pieces.sort_by_key(|piece| piece.id);
        pieces
    }
}
