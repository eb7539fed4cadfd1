//! The vehicles around a viewer. They come onto the roads out of sight, as often as each road's flow and the hour say, and
//! are taken off again out of sight. Buses come when the timetable has them near.

use borough_space::{Purpose, Rng};
use glam::{DVec2, Vec3Swizzles};
use rustc_hash::{FxHashMap, FxHashSet};

use super::claims::{Claim, Claims, Motion};
use super::driver::{Driver, Duty, Moment, Onward, TICK, Waypoint};
use super::network::{Road, Stream};
use super::streets::Streets;
use super::{BUSTLE, Figurine, Sight, bustle};

/// Metres beyond the range at which a road starts to be driven on, and at which it no longer is.
pub(super) const MARGINS: [f64; 2] = [45.0, 80.0];
/// Ticks that are played before a first frame, so that queues have formed. After a longer pause than that, all starts anew.
const WARM_UP: i64 = 160;
/// The most vehicles that wait for room to come onto one road.
const MOST_WAITING: u8 = 4;

#[derive(Default)]
pub(super) struct Fleet {
    /// By their slots.
    pub(super) drivers: Vec<Option<Driver>>,
    claims: Claims,
    /// The last that was played.
    pub(super) tick: Option<i64>,
    /// For each road, whether it is driven on; and the centre and the range for which that was found.
    is_near: Vec<bool>,
    window: Option<(DVec2, f64)>,
    sources: Vec<Inflow>,
    /// For each crossing, the seconds for which walkers have used it, less those for which they have not.
    busy: Vec<f64>,
    /// The buses that have been put on the streets, and whose runs are still near.
    sent: FxHashSet<u64>,
}

/// A road that vehicles come onto from where nobody is driven.
struct Inflow {
    road: u32,
    stream: Stream,
    daily: f64,
    waiting: u8,
}

impl Fleet {
    /// Plays the ticks up to just after a sight. `crossings_in_use` is asked if there are any to play.
    pub(super) fn advance(&mut self, streets: &Streets, sight: &Sight, crossings_in_use: impl Fn() -> Vec<bool>) {
        let now = (sight.seconds / TICK).floor() as i64 + 1;
        let last = self.tick.filter(|last| (0..=WARM_UP).contains(&(now - last)));
        if last.is_none() {
            let is_near = vec![false; streets.network.roads.len()];
            *self = Self { claims: Claims::new(streets.network.spots.len()), is_near, ..Self::default() };
        }
        let is_in_use = if last.is_some_and(|last| last < now) { crossings_in_use() } else { Vec::new() };
        for tick in last.unwrap_or(now - WARM_UP) + 1..=now {
            let is_walked_on = self.take_turns(&is_in_use);
            self.play(streets, sight, tick, &is_walked_on);
        }
    }

    /// For each crossing, whether vehicles must wait for walkers in this tick. A stream of walkers that never ends lets them by in turns.
    fn take_turns(&mut self, is_in_use: &[bool]) -> Vec<bool> {
        /// In seconds: the walkers' turn, and then the vehicles'.
        const TURNS: [f64; 2] = [16.0, 16.0];
        self.busy.resize(is_in_use.len(), 0.0);
        let is_walked_on = |(busy, &is_in_use): (&mut f64, &bool)| {
            let goes_on = is_in_use || *busy >= TURNS[0];
            *busy = if goes_on { (*busy + TICK) % (TURNS[0] + TURNS[1]) } else { (*busy - TICK).max(0.0) };
            is_in_use && *busy < TURNS[0]
        };
        self.busy.iter_mut().zip(is_in_use).map(is_walked_on).collect()
    }

    fn play(&mut self, streets: &Streets, sight: &Sight, tick: i64, is_in_use: &[bool]) {
        let is_first = self.tick.replace(tick).is_none();
        let newly_near = self.follow(streets, sight);
        let is_near = std::mem::take(&mut self.is_near);
        let moment = Moment { streets, tick, is_near: &is_near, is_in_use };
        if is_first || tick % 4 == 0 {
            self.send_buses(&moment, sight, is_first);
        }
        let of_a_day = bustle(sight.hour) / BUSTLE.iter().sum::<f64>() / 3600.0;
        for road in newly_near {
            self.fill(road, of_a_day, &moment);
        }
        for place in 0..self.sources.len() {
            let Inflow { road, stream, daily, waiting } = self.sources[place];
            let mut rng = rng_of(&streets.network.roads[road as usize], stream, &moment);
            let waiting = (waiting + u8::from(rng.happens(daily * of_a_day * TICK))).min(MOST_WAITING);
            let has_come = waiting > 0 && self.add(vehicle_of(stream, rng, (road, 0.0), &moment), &moment);
            self.sources[place].waiting = waiting - u8::from(has_come);
        }
        for slot in &mut self.drivers {
            let Some(driver) = slot else { continue };
            let roads =
                driver.path.iter().take(driver.held.max(1)).map(|it| streets.network.spots[it.spot as usize].piece);
            let is_wanted =
                roads.map(|piece| streets.network.pieces[piece as usize].road).any(|road| is_near[road as usize]);
            if !(is_wanted && driver.step(&mut self.claims, &moment)) {
                driver.leave(&mut self.claims);
                *slot = None;
            }
        }
        self.is_near = is_near;
    }

    /// Finds the roads that are near, and those of them that vehicles come onto from outside. Gives those that were not near before.
    fn follow(&mut self, streets: &Streets, sight: &Sight) -> Vec<u32> {
        /// Metres that the viewer may move before that is done again.
        const STRIDE: f64 = 10.0;
        if self
            .window
            .is_some_and(|(centre, range)| centre.distance(sight.centre) + (range - sight.range).abs() < STRIDE)
        {
            return Vec::new();
        }
        self.window = Some((sight.centre, sight.range));
        let network = &streets.network;
        let mut newly_near = Vec::new();
        for ((road, is_near), place) in network.roads.iter().zip(&mut self.is_near).zip(0..) {
            let is_now = road.bounds.distance_to(sight.centre) < sight.range + MARGINS[usize::from(*is_near)];
            if is_now && !*is_near {
                newly_near.push(place);
            }
            *is_near = is_now;
        }
        let near = || network.roads.iter().zip(0..).filter(|(_, place)| self.is_near[*place as usize]);
        let mut sources = Vec::new();
        for stream in [Stream::Cars, Stream::Bicycles] {
            let mut fed = vec![0.0; network.roads.len()];
            for (road, _) in near() {
                let onward = road.onward[stream as usize].iter().filter_map(|(to, share)| Some(((*to)?, share)));
                for (to, share) in onward {
                    fed[to as usize] += share * road.flows[stream as usize];
                }
            }
            for (road, place) in near() {
                let start = network.spots[network.pieces[road.lanes[0] as usize].spots.start as usize].at.xz();
                let daily = road.flows[stream as usize] - fed[place as usize];
                let may_appear = road.starts_at_a_gate || start.distance(sight.centre) > sight.range + MARGINS[0] / 2.0;
                if may_appear && daily > 0.01 {
                    sources.push(Inflow { road: place, stream, daily, waiting: 0 });
                }
            }
        }
        self.sources = sources;
        newly_near
    }

    /// Puts on a road as many as are usually on it. `of_a_day` is the share of a day's vehicles that pass in a second.
    fn fill(&mut self, place: u32, of_a_day: f64, moment: &Moment<'_>) {
        /// Metres of lane for each that is tried, and the share of its limit that traffic makes with its stops.
        const SPACING: f64 = 8.0;
        const PACE: f64 = 0.7;
        let network = &moment.streets.network;
        let road = &moment.streets.network.roads[place as usize];
        let spots = &network.pieces[road.lanes[0] as usize].spots;
        let limit = f64::from(network.spots[spots.start.midpoint(spots.end) as usize].limit);
        let tries = (spots.len() as f64 / SPACING).ceil();
        for (stream, speed) in [(Stream::Cars, PACE * limit), (Stream::Bicycles, 4.0)] {
            let chance = road.flows[stream as usize] * of_a_day * (spots.len() as f64 + SPACING) / speed / tries;
            for number in 0..tries as u32 {
                let mut rng = rng_of(road, stream, moment).with(u64::from(number) + 1);
                if rng.happens(chance) {
                    self.add(
                        vehicle_of(stream, rng, (place, (f64::from(number) + rng.unit()) / tries), moment),
                        moment,
                    );
                }
            }
        }
    }

    /// Puts on the streets each bus whose run has come near. One that would appear in view starts farther back, and so is late.
    fn send_buses(&mut self, moment: &Moment<'_>, sight: &Sight, is_first: bool) {
        /// Metres by which it goes back for each try.
        const STEP: f64 = 12.0;
        let network = &moment.streets.network;
        let mut due: FxHashSet<u64> =
            self.drivers.iter().flatten().filter(|it| it.duty.is_some()).map(|it| it.id).collect();
        for (place, service) in moment.streets.services.iter().enumerate() {
            let road_at = |along: f64| {
                let (link, share) = service.link_at(along);
                let road = *network.road_of.get(&service.links[link]).filter(|&&road| moment.is_near[road as usize])?;
                Some((link, road, share))
            };
            for run in 0..service.runs.len() {
                let Some(along) = service.scheduled(run, moment.time_of_day()).filter(|&it| road_at(it).is_some())
                else {
                    continue;
                };
                let id = service.id_of(run);
                let is_on_the_streets = !due.insert(id);
                let places = (0..60).map(|step| (along - STEP * f64::from(step)).max(service.driven().start));
                for (along, (link, road, share)) in places.map_while(|along| Some((along, road_at(along)?))) {
                    if is_on_the_streets || self.sent.contains(&id) {
                        break;
                    }
                    let duty = Duty { service: place, run, link, offset: 0.0, halts: Default::default(), dwelt: 0.0 };
                    let figurine = if service.is_a_tram { Figurine::Tram } else { Figurine::Bus };
                    let bus = Driver::new(figurine, id, (road, share), Some(duty), moment);
                    let away = network.spots[bus.path[0].spot as usize].at.xz().distance(sight.centre);
                    let may_appear =
                        is_first || along == service.driven().start || away > sight.range + 2.0 * bus.half();
                    if may_appear && self.add(bus, moment) {
                        self.sent.insert(id);
                    }
                }
            }
        }
        self.sent.retain(|id| due.contains(id));
    }

    fn add(&mut self, mut driver: Driver, moment: &Moment<'_>) -> bool {
        let slot = self.drivers.iter().position(Option::is_none).unwrap_or(self.drivers.len());
        self.drivers.resize_with(self.drivers.len().max(slot + 1), || None);
        self.claims.motions.resize(self.drivers.len(), Motion::default());
        self.claims.motions[slot] = Motion::default();
        let has_room = driver.enter(slot as u32, &mut self.claims, moment);
        self.drivers[slot] = has_room.then_some(driver);
        has_room
    }

    /// Carries the vehicles over to the streets of the next plan, wherever their lanes are still there.
    pub(super) fn move_over(&mut self, old: &Streets, new: &Streets) {
        let places: FxHashMap<u64, usize> =
            new.network.pieces.iter().enumerate().map(|(place, it)| (it.key, place)).collect();
        let piece_now = |piece: u32| {
            let before = &old.network.pieces[piece as usize];
            Some((before, &new.network.pieces[*places.get(&before.key)?]))
                .filter(|(before, now)| before.spots.len() == now.spots.len())
        };
        let spot_now = |spot: u32| {
            piece_now(old.network.spots[spot as usize].piece)
                .map(|(before, now)| now.spots.start + spot - before.spots.start)
        };
        let mut claims =
            Claims { motions: std::mem::take(&mut self.claims.motions), ..Claims::new(new.network.spots.len()) };
        for slot in &mut self.drivers {
            *slot = slot.take().and_then(|driver| {
                moved(driver, [old, new], spot_now, [&self.claims.holds, &self.claims.bookings], &mut claims)
            });
        }
        let mut is_near = vec![false; new.network.roads.len()];
        for (road, _) in old.network.roads.iter().zip(&self.is_near).filter(|(_, is_near)| **is_near) {
            if let Some((_, now)) = piece_now(road.lanes[0]) {
                is_near[now.road as usize] = true;
            }
        }
        self.claims = claims;
        self.is_near = is_near;
        self.window = None;
        self.sources.clear();
        self.busy.clear();
    }
}

/// A driver on the new streets, with its holds and its bookings; or `None` if any of its path is gone.
fn moved(
    mut driver: Driver,
    [old, new]: [&Streets; 2],
    spot_now: impl Fn(u32) -> Option<u32>,
    before: [&[Claim]; 2],
    claims: &mut Claims,
) -> Option<Driver> {
    let path =
        driver.path.iter().map(|it| Some(Waypoint { spot: spot_now(it.spot)?, ..*it })).collect::<Option<_>>()?;
    let earlier = std::mem::replace(&mut driver.path, path);
    if let Some(duty) = &mut driver.duty {
        let last = &new.network.pieces[new.network.spots[driver.path.back()?.spot as usize].piece as usize];
        let key = old.services[duty.service].key;
        let link = new.network.roads[last.road as usize].link;
        let places = new.services.iter().enumerate().filter(|(_, it)| it.key == key).flat_map(|(service, it)| {
            it.links.iter().enumerate().filter(move |(_, own)| **own == link).map(move |(place, _)| (service, place))
        });
        let (service, place) = places.min_by_key(|(_, place)| place.abs_diff(duty.link))?;
        duty.offset += new.services[service].starts[place] - old.services[duty.service].starts[duty.link];
        duty.service = service;
        duty.link = place;
    }
    for (was, is) in earlier.iter().zip(&driver.path) {
        for (before, now) in before.into_iter().zip([&mut claims.holds, &mut claims.bookings]) {
            if before[was.spot as usize].driver == driver.slot {
                now[is.spot as usize] = before[was.spot as usize];
            }
        }
    }
    driver.next = if driver.duty.is_some() && driver.next == Onward::Away { Onward::Away } else { Onward::Undecided };
    Some(driver)
}

/// The same for a road and a tick in every plan.
fn rng_of(road: &Road, stream: Stream, moment: &Moment<'_>) -> Rng {
    let key = moment.streets.network.pieces[road.lanes[0] as usize].key;
    Rng::new(key, Purpose::Traffic).with(stream as u64).with(moment.tick as u64)
}

fn vehicle_of(stream: Stream, mut rng: Rng, place: (u32, f64), moment: &Moment<'_>) -> Driver {
    /// The share of motor vehicles that are vans.
    const VANS: f64 = 0.14;
    let figurine = match stream {
        Stream::Bicycles => Figurine::Cyclist,
        Stream::Cars if rng.happens(VANS) => Figurine::Van,
        Stream::Cars => Figurine::Car,
    };
    Driver::new(figurine, rng.with(0).bits(), place, None, moment)
}
