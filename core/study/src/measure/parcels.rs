//! The faces of the street network.

use super::Network;

impl Network {
    /// The area in m² of each piece of land that its links close in, measured to the streets' centre lines.
    pub fn parcels(&self) -> Vec<f64> {
        // A link is walked both ways: way 2n from its first end, and 2n + 1 from its second.
        let line = |way: usize| {
            let points = &self.links[way / 2].points;
            (0..points.len()).map(move |i| points[if way.is_multiple_of(2) { i } else { points.len() - 1 - i }])
        };
        let start = |way: usize| self.links[way / 2].ends[way % 2];
        let mut leaving = vec![Vec::new(); self.junctions.len()];
        for way in 0..2 * self.links.len() {
            let step = line(way).nth(1).unwrap_or_default() - self.junctions[start(way)].position;
            leaving[start(way)].push((libm::atan2(step.y, step.x), way));
        }
        // Always taking the sharpest turn to one side goes round one face.
        let mut next = vec![None; 2 * self.links.len()];
        for ways in &mut leaving {
            ways.sort_by(|a, b| a.0.total_cmp(&b.0));
            for (index, &(_, way)) in ways.iter().enumerate() {
                next[way ^ 1] = Some(ways[(index + ways.len() - 1) % ways.len()].1);
            }
        }
        let face = |first: usize| {
            let origin = self.junctions[start(first)].position;
            let mut way = first;
            let mut area = 0.0;
            while let Some(onward) = next[way].take() {
                area +=
                    line(way).zip(line(way).skip(1)).map(|(a, b)| (a - origin).perp_dot(b - origin)).sum::<f64>() / 2.0;
                way = onward;
            }
            area
        };
        // The outside is walked the other way round, and a tree of dead ends closes nothing in.
        (0..2 * self.links.len()).map(face).filter(|&area| area > 1.0).collect()
    }
}
