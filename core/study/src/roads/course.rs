//! The way that a bus or a tram takes from stop to stop.

use borough_space::work::Budget;
use glam::DVec2;

use super::{Link, Roads, Tree};

/// A stop is served from a road within so many metres of it.
const NEAR_A_ROAD: f64 = 80.0;
/// The seconds of a detour that are worth it to have a stop on the kerb's side.
const WRONG_SIDE: f64 = 90.0;

/// Links that follow each other, and the stops that are served on them.
pub struct Course {
    pub links: Vec<Link>,
    pub halts: Vec<Halt>,
}

#[derive(Clone, Copy)]
pub struct Halt {
    /// Its place among the stops that were asked for.
    pub stop: usize,
    /// The place of its link in the course, and the share of that link which lies before it.
    pub link: usize,
    pub share: f64,
}

impl Course {
    /// The metres along it at which each link starts, and then its length.
    pub fn starts(&self, roads: &Roads) -> Vec<f64> {
        let mut starts = vec![0.0];
        for link in &self.links {
            starts.push(starts[starts.len() - 1] + link.length(&roads.graph));
        }
        starts
    }

    /// The metres along it of each halt.
    pub fn distances(&self, roads: &Roads) -> Vec<f64> {
        let starts = self.starts(roads);
        self.halts
            .iter()
            .map(|halt| borough_space::lerp(starts[halt.link], starts[halt.link + 1], halt.share))
            .collect()
    }
}

impl Roads {
    /// The quickest ways from each stop to the next. A stop that is far from any road is passed over, and a new course begins
    /// wherever no likely way leads on. `have_a_side` if the stops stand at the kerb that they are served from.
    pub async fn courses(&self, stops: &[DVec2], have_a_side: bool, tree: &mut Tree, budget: &Budget) -> Vec<Course> {
        let mut courses = Vec::<Course>::new();
        let mut starts = Vec::new();
        let mut last = 0;
        for (stop, &point) in stops.iter().enumerate() {
            let is_a_street = |edge: usize| Link::both_ways(edge)[0].street(&self.graph).class.is_for_vehicles();
            let foot = self.nearest(point, 15.0, is_a_street).or_else(|| self.nearest(point, NEAR_A_ROAD, |_| true));
            let Some(foot) = foot else { continue };
            let choices: Vec<(Link, f64)> = foot.links().into_iter().filter(|(link, _)| self.is_open(*link)).collect();
            // A way that takes longer than this lacks a street that the map does not have.
            let longest = 120.0 + stops[last].distance(point) / 2.5;
            self.search_from(tree, &starts, longest, budget).await;
            let cost = |&(link, share): &(Link, f64)| {
                let (middle, direction) = link.at(&self.graph, share * link.length(&self.graph));
                let is_across = have_a_side && direction.perp_dot(point - middle) * self.side < 0.0;
                self.seconds_to(tree, &starts, (link, share)) + if is_across { WRONG_SIDE } else { 0.0 }
            };
            match choices.iter().filter(|it| cost(it).is_finite()).min_by(|a, b| cost(a).total_cmp(&cost(b))) {
                Some(&(link, share)) => {
                    let way = self.way_to(tree, &starts, (link, share));
                    if courses.last().is_none_or(|it| it.halts[it.halts.len() - 1].stop != last) {
                        let share = starts.iter().find(|(start, _)| *start == way[0]).map_or(0.0, |(_, share)| *share);
                        courses.push(Course { links: vec![way[0]], halts: vec![Halt { stop: last, link: 0, share }] });
                    }
                    if let Some(course) = courses.last_mut() {
                        course.links.extend(&way[1..]);
                        course.halts.push(Halt { stop, link: course.links.len() - 1, share });
                    }
                    starts = vec![(link, share)];
                }
                None => starts = choices,
            }
            last = stop;
        }
        courses
    }

    /// The links from one of the starts of a search to a point that it has reached.
    fn way_to(&self, tree: &Tree, starts: &[(Link, f64)], (link, share): (Link, f64)) -> Vec<Link> {
        let is_ahead = starts.iter().any(|(start, behind)| *start == link && *behind <= share);
        let Some(arrival) = self.arrival(tree, link).filter(|_| !is_ahead) else { return vec![link] };
        let states: Vec<u32> = tree.back_from(arrival).collect();
        let leads_there =
            |start: &Link| self.turns.from(self.departure(*start)).iter().any(|it| states.last() == Some(&it.to));
        let first = starts.iter().map(|(start, _)| *start).find(leads_there);
        first.into_iter().chain(states.iter().rev().map(|&state| Link(self.turns.link_of(state)))).collect()
    }
}
