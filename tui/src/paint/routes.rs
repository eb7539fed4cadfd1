//! The walks from one home, so that a doubtful walking time can be traced to the edge that causes it.

use borough_core::study::measure::{Itinerary, Stage};
use borough_core::{Plot, Study, Use};
use glam::DVec2;

use super::graph::kind_of;
use super::map::{stroke, use_mark};
use super::{Row, Sheet};
use crate::ink::Mark;

/// Characters of a way's kind that fit beside a value in the panel.
const NAME_WIDTH: usize = 9;

pub(super) struct Routes {
    /// The id of the home's lot.
    pub(super) home: u64,
    door: DVec2,
    all: [Itinerary; 4],
}

impl Routes {
    pub(super) fn from(study: &Study, home: u64) -> Option<Self> {
        let plot: &Plot = study.plots.iter().find(|plot| plot.lot().id == home)?;
        Some(Self { home, door: plot.lot().path.to, all: study.itineraries(plot) })
    }

    /// The walk to a destination, or else the longest that there is.
    fn chosen(&self, destination: Option<Use>) -> &Itinerary {
        let rank = |it: &Itinerary| if it.minutes.is_finite() { it.minutes } else { -1.0 };
        let longest = self.all.iter().fold(&self.all[0], |a, b| if rank(b) > rank(a) { b } else { a });
        self.all.iter().find(|it| Some(it.destination) == destination).unwrap_or(longest)
    }

    /// Where routes share a street, the chosen one shows.
    pub(super) fn paint(&self, destination: Option<Use>, sheet: &mut Sheet) {
        for route in self.all.iter().chain([self.chosen(destination)]) {
            let points: Vec<DVec2> = route.stages.iter().flat_map(|stage| &stage.points).copied().collect();
            stroke(&points, use_mark(route.destination), sheet);
        }
        let ends = self.all.iter().filter_map(|route| route.stages.last()?.points.last());
        for &end in ends {
            sheet.put(end, Mark('@', [255; 3]));
        }
        sheet.put(self.door, Mark('H', [255; 3]));
    }

    /// The four times, and then each stage of the chosen walk. The stage on the `edge` at the cursor is marked.
    pub(super) fn rows(&self, destination: Option<Use>, edge: Option<u64>) -> Vec<Row> {
        let chosen = self.chosen(destination);
        let mut rows = vec![("home", format!("at {:.0},{:.0}; r: next route", self.door.x, self.door.y))];
        for route in &self.all {
            let metres: f64 = route.stages.iter().map(|stage| stage.metres).sum();
            let time = if route.minutes.is_finite() {
                format!("{:.1} min, {:.0} m", route.minutes, metres + 0.0)
            } else {
                "none can be reached".into()
            };
            rows.push((
                route.destination.name(),
                time + if route.destination == chosen.destination { " <" } else { "" },
            ));
        }
        let is_here = |stage: &Stage| edge.is_some() && stage.edge_id() == edge;
        // A long walk would not fit, so its list starts just before the cursor.
        let first = chosen.stages.iter().position(is_here).unwrap_or(0).saturating_sub(2);
        if first > 0 {
            rows.push({
                ("", format!("after {:.1} min:", chosen.stages[..first].iter().map(|it| it.minutes).sum::<f64>()))
            });
        }
        for stage in &chosen.stages[first..] {
            let (kind, id) = stage
                .edge
                .as_ref()
                .map_or(("", "off the ways".into()), |(id, street)| (kind_of(street), format!("{id:013x}")));
            rows.push((
                if is_here(stage) { "here" } else { &kind[..kind.len().min(NAME_WIDTH)] },
                format!("{id:13} {:4.1} min{:4.0} m", stage.minutes, stage.metres),
            ));
        }
        rows
    }
}
