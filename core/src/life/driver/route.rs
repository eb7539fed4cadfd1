//! Where a driver goes: by its trip, and after that by the shares of the flows.

use borough_space::{Purpose, Rng};
use glam::Vec3Swizzles;

use super::{DESPERATE, Driver, Moment, Onward, Waypoint};
use crate::life::Figurine;
use crate::life::model::{BICYCLES, CARS};

impl Driver {
    /// Lengthens the path to an odometer, as far as the roads are near.
    pub(super) fn plan(&mut self, metres: f64, moment: &Moment<'_>) {
        let pieces = &moment.streets.network.pieces;
        while self.end() < metres {
            if self.next == Onward::Undecided {
                self.next = self.choose(moment).map_or(Onward::Away, Onward::Turn);
            }
            match self.next {
                Onward::Turn(turn)
                    if let Some([_, lane]) = pieces[turn as usize].joins
                        && moment.is_near[pieces[lane as usize].road as usize] =>
                {
                    if let Some(progress) = &mut self.progress {
                        progress.link += 1;
                    }
                    self.add_lane(Some(turn), lane, moment);
                }
                _ => return,
            }
        }
    }

    /// Drops the path from its next turn on, so that it goes on by chance.
    pub(super) fn give_up_its_trip(&mut self, moment: &Moment<'_>) {
        let network = &moment.streets.network;
        let starts_a_turn = |it: &Waypoint| {
            let piece = &network.pieces[network.spots[it.spot as usize].piece as usize];
            piece.joins.is_some() && piece.spots.start == it.spot
        };
        let held = self.held.clamp(1, self.path.len());
        if let Some(turn) = self.path.range(held..).position(starts_a_turn) {
            self.path.truncate(held + turn);
        }
        self.next = Onward::Undecided;
        self.progress = None;
    }

    fn last_piece(&self, moment: &Moment<'_>) -> Option<u32> {
        Some(moment.streets.network.spots[self.path.back()?.spot as usize].piece)
    }

    /// The turn at the path's end.
    fn choose(&mut self, moment: &Moment<'_>) -> Option<u32> {
        let network = &moment.streets.network;
        let lane = self.last_piece(moment)?;
        let link = match self.progress.as_ref().and_then(|progress| progress.trip.links.get(progress.link + 1)) {
            Some(link) => *link,
            None => {
                let stream = match self.figurine {
                    // Other streets may be too tight for them.
                    Figurine::Bus | Figurine::Tram => return None,
                    Figurine::Cyclist => BICYCLES,
                    _ => CARS,
                };
                let last = &network.roads[network.pieces[lane as usize].road as usize];
                // A new plan has it choose again, and it must then choose the same.
                let tries = if self.waited < DESPERATE { 0 } else { self.waited as u64 };
                let chance = Rng::new(self.id, Purpose::Traffic).with(self.end() as u64).with(tries).unit();
                // One who is stuck takes any way out.
                let keeps_its_lane = stream == CARS && tries == 0;
                let across = if keeps_its_lane {
                    (f64::from(lane - last.lanes.start) + chance) / last.lanes.len() as f64
                } else {
                    chance
                };
                let turning = moment.streets.model.streams[stream].ways[last.link.0].turning_from(across)?;
                self.progress = None;
                turning.to
            }
        };
        let road = *network.road_of.get(&link)?;
        let place = self.progress.as_ref().map(|progress| (&*progress.trip, progress.link + 1));
        let wanted = network.roads[road as usize].lane_for(self.figurine, self.id, place, &moment.streets.model);
        network.turn_toward(lane, road, wanted)
    }

    /// With the turn into it, and any stops on it.
    pub(super) fn add_lane(&mut self, turn: Option<u32>, lane: u32, moment: &Moment<'_>) {
        let network = &moment.streets.network;
        let first = self.path.len();
        for spot in turn.into_iter().chain([lane]).flat_map(|piece| network.pieces[piece as usize].spots.clone()) {
            let metres =
                self.path.back().map_or(0.0, |last| last.metres + f64::from(network.spots[last.spot as usize].step));
            self.path.push_back(Waypoint { spot, metres });
        }
        self.next = Onward::Undecided;
        let end = self.end();
        let Some(progress) = &mut self.progress else { return };
        let trip = &progress.trip;
        // A lane is shorter than its link by about as much at each end.
        let middle_of_the_lane = end - network.pieces[lane as usize].spots.len() as f64 / 2.0;
        progress.offset = trip.starts[progress.link].midpoint(trip.starts[progress.link + 1]) - middle_of_the_lane;
        for halt in trip.halts.iter().filter(|halt| halt.link == progress.link) {
            let away = |it: &&Waypoint| network.spots[it.spot as usize].at.xz().distance_squared(halt.at);
            let nearest = self.path.range(first..).min_by(|a, b| away(a).total_cmp(&away(b)));
            self.halts.extend(nearest.map(|it| (it.metres, halt.departure.second)));
        }
    }
}
