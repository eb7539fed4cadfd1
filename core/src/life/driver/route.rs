//! Where a driver goes: a bus by its line, and any other by the shares of the flows.

use super::{Driver, Moment, Onward, Waypoint};
use crate::life::Figurine;
use crate::life::network::Stream;
use glam::Vec3Swizzles;

impl Driver {
    /// Lengthens the path to an odometer, as far as the roads are near.
    pub(super) fn plan(&mut self, metres: f64, moment: &Moment<'_>) {
        while self.end() < metres {
            if self.next == Onward::Undecided {
                self.next = self.choose(moment).map_or(Onward::Away, Onward::Road);
            }
            match self.next {
                Onward::Road(road) if moment.is_near[road as usize] => {
                    if let Some(duty) = &mut self.duty {
                        duty.link += 1;
                    }
                    self.add_road(road, moment);
                }
                _ => return,
            }
        }
    }

    fn last_piece(&self, moment: &Moment<'_>) -> Option<u32> {
        Some(moment.streets.network.spots[self.path.back()?.spot as usize].piece)
    }

    fn choose(&mut self, moment: &Moment<'_>) -> Option<u32> {
        let network = &moment.streets.network;
        let lane = self.last_piece(moment)?;
        let stream = if self.figurine == Figurine::Cyclist { Stream::Bicycles } else { Stream::Cars };
        let road = match &self.duty {
            Some(duty) => *network.road_of.get(moment.streets.services[duty.service].links.get(duty.link + 1)?)?,
            None => {
                let onward = &network.roads[network.pieces[lane as usize].road as usize].onward;
                let mut draw = self.rng.unit();
                let is_drawn = |(_, share): &&(Option<u32>, f64)| {
                    draw -= share;
                    draw <= 1e-9
                };
                onward[stream as usize].iter().find(is_drawn)?.0?
            }
        };
        network.turn_of.contains_key(&[lane, network.roads[road as usize].lanes[self.track as usize]]).then_some(road)
    }

    /// The turn into a road, its lane, and any stops on it.
    pub(super) fn add_road(&mut self, road: u32, moment: &Moment<'_>) {
        let network = &moment.streets.network;
        let first = self.path.len();
        let lane = network.roads[road as usize].lanes[self.track as usize];
        let turn = self.last_piece(moment).and_then(|last| network.turn_of.get(&[last, lane]).copied());
        for spot in turn.into_iter().chain([lane]).flat_map(|piece| network.pieces[piece as usize].spots.clone()) {
            let metres =
                self.path.back().map_or(0.0, |last| last.metres + f64::from(network.spots[last.spot as usize].step));
            self.path.push_back(Waypoint { spot, metres });
        }
        self.next = Onward::Undecided;
        let end = self.end();
        let Some(duty) = &mut self.duty else { return };
        let service = &moment.streets.services[duty.service];
        duty.offset = service.starts[duty.link + 1] - end;
        for (stop, [_, departure]) in
            service.stops.iter().zip(&service.runs[duty.run]).filter(|(it, _)| it.link == duty.link)
        {
            let away = |it: &&Waypoint| network.spots[it.spot as usize].at.xz().distance_squared(stop.at);
            let nearest = self.path.range(first..).min_by(|a, b| away(a).total_cmp(&away(b)));
            duty.halts.extend(nearest.map(|it| (it.metres, f64::from(*departure))));
        }
        if service.starts[duty.link + 1] > service.driven().end {
            let last = service.driven().end - duty.offset;
            self.path.truncate(self.path.partition_point(|it| it.metres < last).max(first + 1));
            self.next = Onward::Away;
        }
    }
}
