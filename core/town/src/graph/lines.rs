//! Edges as lines on a map.

use glam::DVec2;

use super::{Edge, StreetGraph};
use crate::layout::Street;

impl StreetGraph {
    /// An edge as a piece of its street. It ends at its nodes, even where a path has put one at the street's side.
    pub fn line(&self, edge: &Edge) -> Street {
        let street = self.street_of(edge);
        let mut piece =
            if self.edges_of(edge.street).len() == 1 { street.clone() } else { street.piece(edge.along.clone()) };
        let last = piece.points.len() - 1;
        piece.points[0] = self.nodes[edge.ends[0]].at;
        piece.points[last] = self.nodes[edge.ends[1]].at;
        piece
    }

    /// The line of every edge, in order, without the parts that are not built because the water there is too deep.
    /// `land` gives the height of the land.
    pub fn built_lines(&self, land: impl Fn(DVec2) -> f64) -> Vec<Street> {
        let mut lines = Vec::new();
        for &index in self.in_order() {
            let street = &self.streets[index];
            let is_built = |along: f64| street.height_at(along, &land).is_some();
            let shores = if street.profile.causeway.is_some() { shores(street.length(), is_built) } else { Vec::new() };
            for edge in &self.edges[self.edges_of(index)] {
                let line = self.line(edge);
                let start = edge.along.start;
                let inside = shores.iter().copied().filter(|shore| edge.along.contains(shore));
                let cuts: Vec<f64> = [start].into_iter().chain(inside).chain([edge.along.end]).collect();
                for &[from, to] in cuts.array_windows().filter(|[from, to]| is_built(from.midpoint(*to))) {
                    lines.push(if cuts.len() == 2 { line.clone() } else { line.piece(from - start..to - start) });
                }
            }
        }
        lines
    }
}

/// The metres along a way at which it stops, or starts again.
fn shores(length: f64, is_built: impl Fn(f64) -> bool) -> Vec<f64> {
    /// Metres between the places at which it is tried.
    const PROBE: f64 = 2.0;
    let probes = (0..(length / PROBE) as u32).map(|step| f64::from(step) * PROBE);
    probes.filter(|&along| is_built(along) != is_built(along + PROBE)).map(|along| along + PROBE / 2.0).collect()
}
