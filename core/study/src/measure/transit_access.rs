//! What public transport gives each home: a stop nearby, and jobs within half an hour.

use std::collections::BTreeMap;

use borough_space::Bounds;
use borough_space::work::Budget;
use borough_town::layout::Lot;
use borough_town::planning::Town;
use glam::DVec2;
use rustc_hash::FxHashMap;

use super::plots::Plot;
use super::rides::Rides;
use super::routes::{Paths, Routes};
use super::walking::{Extras, Walks};
use crate::transit::Timetable;

/// The minutes within which jobs count.
const WITHIN: f64 = 30.0;
/// The hours between which people set out, and the minutes from one departure that is tried to the next. Those are no
/// round number, so that they do not keep step with a line.
const MORNING: [f64; 2] = [7.0, 9.0];
const DEPARTURES_APART: f64 = 7.0;
/// In a real town, the jobs within so many metres of the area count.
const FARTHEST: f64 = 8000.0;
/// Beyond so many homes, and so many workplaces, neighbours are taken together.
const MOST_HOMES: usize = 300;
const MOST_WORKPLACES: usize = 4000;

/// For each plot of a study, in its order.
pub struct TransitAccess {
    /// On foot, to the nearest stop that is served on the day.
    pub minutes_to_a_stop: Vec<f64>,
    /// The median over a morning's departures. It is NaN for a plot on which nobody lives.
    pub jobs: Vec<f64>,
    /// The stops that are served.
    pub stops: Vec<DVec2>,
}

impl TransitAccess {
    /// For the plots of a study of some ground. Without any line, it has what they reach on foot.
    pub(super) async fn of(
        town: &mut Town,
        timetable: Timetable,
        ground: Bounds,
        plots: &[Plot],
        budget: &Budget,
    ) -> Self {
        let scenario = town.scenario().clone();
        let p = scenario.parameters();
        let stops = timetable.stops.iter().map(|stop| stop.at).collect::<Vec<DVec2>>();
        let bounds = match scenario.basemap() {
            Some(_) => ground.grown(FARTHEST),
            None => town
                .cities(ground)
                .iter()
                .map(|it| Bounds::around(it.centre, it.farthest()))
                .fold(ground.union(Bounds::of(&stops).grown(500.0)), Bounds::union),
        };
        let layout = town.layout_of(bounds, |_| true, budget).await;
        let walks =
            Walks::through(&layout, town.land(), p.walking_pace, Extras { stops: &[], points: &stops }, budget).await;
        let all_paths = Paths::of(&walks, budget).await;
        let door = |lot: &Lot| walks.doors.get(&lot.id).copied();

        let is_served = timetable.served_stops();
        let served = walks.points.iter().zip(&is_served).filter_map(|(node, is_served)| node.filter(|_| *is_served));
        let mut to_stops = Routes::new(&all_paths);
        to_stops.search(&served.map(|node| (node, 0.0)).collect::<Vec<_>>(), f64::INFINITY, budget).await;
        let minutes_to_a_stop = |lot: &Lot| door(lot).map_or(f64::INFINITY, |door| to_stops.minutes_to(door));

        // A door that no way leads to must not stand for its neighbours.
        let is_joined = |lot: &Lot| !is_served.contains(&true) || minutes_to_a_stop(lot).is_finite();
        let homes: Vec<usize> = (0..plots.len()).filter(|&it| plots[it].residents > 0.0).collect();
        let home_groups =
            grouped(&homes.iter().map(|&it| plots[it].lot()).collect::<Vec<&Lot>>(), MOST_HOMES, is_joined);
        let employers: Vec<Plot> = layout.lots.iter().map(|lot| Plot::new(lot, p)).filter(|it| it.jobs > 0.0).collect();
        let groups = grouped(&employers.iter().map(Plot::lot).collect::<Vec<&Lot>>(), MOST_WORKPLACES, is_joined);
        let workplace = |group: &Vec<usize>| {
            Some((door(employers[group[0]].lot())?, group.iter().map(|&it| employers[it].jobs).sum()))
        };
        let workplaces: Vec<(usize, f64)> = groups.iter().filter_map(workplace).collect();

        let origin = |group: &Vec<usize>| door(plots[homes[group[0]]].lot());
        let kept = home_groups.iter().filter_map(origin).chain(workplaces.iter().map(|(node, _)| *node));
        let paths = all_paths.between(kept.chain(walks.points.iter().flatten().copied()), budget).await;
        let rides = Rides::new(timetable, walks.points.clone(), &paths, budget).await;
        let mut commutes =
            Commutes { rides, workplaces, routes: Routes::new(&paths), from_stops: FxHashMap::default() };
        let mut jobs = vec![f64::NAN; plots.len()];
        for group in &home_groups {
            let reached = commutes.jobs_from(origin(group), budget).await;
            for &member in group {
                jobs[homes[member]] = reached;
            }
        }
        Self {
            minutes_to_a_stop: plots.iter().map(|plot| minutes_to_a_stop(plot.lot())).collect(),
            jobs,
            stops: stops.into_iter().zip(is_served).filter_map(|(at, is_served)| is_served.then_some(at)).collect(),
        }
    }
}

/// The places of some lots, in at most so many groups of neighbours. The first of a group is the one nearest to the middle of its
/// square, and stands for the others. The squares are the same in every scenario, so that a change shows only where there is one.
fn grouped(lots: &[&Lot], most: usize, is_joined: impl Fn(&Lot) -> bool) -> Vec<Vec<usize>> {
    if lots.len() <= most {
        return (0..lots.len()).map(|place| vec![place]).collect();
    }
    let mut side = 100.0;
    loop {
        let mut squares = BTreeMap::<([i64; 2], bool), Vec<usize>>::new();
        for (place, lot) in lots.iter().enumerate() {
            squares
                .entry(((lot.middle / side).floor().as_i64vec2().to_array(), is_joined(lot)))
                .or_default()
                .push(place);
        }
        if squares.len() <= most {
            let off_centre = |&place: &usize| ((lots[place].middle / side).fract_gl() - 0.5).length();
            for group in squares.values_mut() {
                group.sort_by(|a, b| off_centre(a).total_cmp(&off_centre(b)));
            }
            return squares.into_values().collect();
        }
        side *= 2.0;
    }
}

struct Commutes<'a> {
    rides: Rides,
    /// The node of each, and its jobs.
    workplaces: Vec<(usize, f64)>,
    routes: Routes<'a>,
    /// For each stop that has been ridden to: the workplaces within a walk, from the nearest on, with their minutes.
    from_stops: FxHashMap<usize, Vec<(usize, f64)>>,
}

impl Commutes<'_> {
    async fn jobs_from(&mut self, door: Option<usize>, budget: &Budget) -> f64 {
        let on_foot = self.walk_from(door, budget).await;
        let count = ((MORNING[1] - MORNING[0]) * 60.0 / DEPARTURES_APART) as u32;
        let departures = (0..count).map(|step| 3600.0 * MORNING[0] + 60.0 * DEPARTURES_APART * f64::from(step));
        let mornings: Vec<_> = departures.map(|second| self.rides.alightings(&self.routes, second, WITHIN)).collect();
        let mut totals = Vec::new();
        for alightings in mornings {
            let mut is_reached = vec![false; self.workplaces.len()];
            for &(workplace, _) in &on_foot {
                is_reached[workplace] = true;
            }
            for (stop, ridden) in alightings {
                if !self.from_stops.contains_key(&stop) {
                    let near = self.walk_from(self.rides.nodes[stop], budget).await;
                    self.from_stops.insert(stop, near);
                }
                let in_time = self.from_stops[&stop].iter().take_while(|(_, minutes)| ridden + minutes <= WITHIN);
                for &(workplace, _) in in_time {
                    is_reached[workplace] = true;
                }
            }
            totals.push(
                self.workplaces.iter().zip(is_reached).map(|((_, jobs), is_in)| jobs * f64::from(is_in)).sum::<f64>(),
            );
        }
        totals.sort_by(f64::total_cmp);
        totals[totals.len() / 2]
    }

    async fn walk_from(&mut self, node: Option<usize>, budget: &Budget) -> Vec<(usize, f64)> {
        self.routes.search(node.map(|node| (node, 0.0)).as_slice(), WITHIN, budget).await;
        let minutes = self.workplaces.iter().map(|(node, _)| self.routes.minutes_to(*node)).enumerate();
        let mut near: Vec<(usize, f64)> = minutes.filter(|(_, minutes)| minutes.is_finite()).collect();
        near.sort_by(|a, b| a.1.total_cmp(&b.1));
        near
    }
}
