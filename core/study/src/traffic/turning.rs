//! Which way the vehicles on a link turn at its end.

use super::Flows;
use crate::roads::Link;

impl Flows {
    /// For each link that comes to a node: the links that its vehicles go on by, each with its share of them. The shares
    /// are fitted so that the links that leave get their own flows. At a gate there are none.
    pub fn turning_at(&self, node: usize) -> Vec<(Link, Vec<(Link, f64)>)> {
        const FITTINGS: usize = 12;
        const DOUBLING_BACK: f64 = 0.01;
        let roads = &self.roads;
        let is_used = |link: &Link| self.daily[link.0] > 0.0;
        let first_guess = |from: Link| {
            let turns = roads.turns.from(roads.departure(from)).iter().filter(|_| !self.gates[node]);
            // A quick turn is likelier than a slow one. Hardly anybody doubles back, as where two carriageways meet.
            let turns = turns.map(|turn| {
                let to = Link(roads.turns.link_of(turn.to));
                let doubles_back = from.heading(&roads.graph, 1).dot(to.heading(&roads.graph, 0)) < -0.7;
                (to, if doubles_back { DOUBLING_BACK } else { 1.0 } / (2.0 + f64::from(turn.seconds)))
            });
            let mut onward: Vec<(Link, f64)> = turns.filter(|(to, _)| is_used(to)).collect();
            let back = Some(from.reversed()).filter(|back| onward.is_empty() && !self.gates[node] && is_used(back));
            onward.extend(back.map(|back| (back, 1.0)));
            (from, onward)
        };
        let mut table: Vec<_> =
            Link::leaving(&roads.graph, node).map(Link::reversed).filter(is_used).map(first_guess).collect();
        for fitting in 0..=FITTINGS {
            for to in Link::leaving(&roads.graph, node).filter(|to| fitting > 0 && is_used(to)) {
                let vehicles = |(from, onward): &(Link, Vec<(Link, f64)>)| {
                    onward.iter().filter(|(it, _)| *it == to).map(|(_, share)| share * self.daily[from.0]).sum::<f64>()
                };
                let factor = self.daily[to.0] / table.iter().map(vehicles).sum::<f64>();
                let turns = table.iter_mut().flat_map(|(_, onward)| onward);
                for (_, share) in turns.filter(|(it, _)| *it == to) {
                    *share *= factor;
                }
            }
            for (_, onward) in &mut table {
                let sum: f64 = onward.iter().map(|(_, share)| share).sum();
                for (_, share) in onward.iter_mut() {
                    *share /= sum;
                }
            }
        }
        table
    }
}
