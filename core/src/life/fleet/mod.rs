//! The vehicles around a viewer. Each makes a trip of the roster, and is driven only while that is near, so that it can give way.

mod handover;
mod sending;

use glam::{DVec2, Vec3Swizzles};
use rustc_hash::FxHashMap;

use super::claims::{Claims, Motion};
use super::crossing_use::CrossingUse;
use super::driver::{Driver, Moment, TICK};
use super::roster::{PARTS, Roster};
use super::stream::Stream;
use super::streets::Streets;
use super::{Sight, bustle};

/// Metres beyond the range within which a road is driven on.
pub(super) const MARGIN: f64 = 60.0;
/// Seconds that are played before a first frame, in which queues form.
pub(super) const WARM_UP: f64 = 160.0;
/// Seconds late at which a trip is given up, once out of sight. So a jam cannot grow without end.
const GIVING_UP: f64 = 90.0;
/// A frame of a game plays about so many steps of drivers of the warm-up, and at most so many ticks.
const CATCHING_UP: [usize; 2] = [3000, 16];

#[derive(Default)]
pub(super) struct Fleet {
    /// By their slots.
    pub(super) drivers: Vec<Option<Driver>>,
    claims: Claims,
    roster: Roster,
    /// The last tick that was played, and the last that a sight has asked for.
    ticks: Option<[i64; 2]>,
    /// The last tick at which nobody looked on yet.
    unseen_until: i64,
    /// For each part of the roster, the sight in which it was last looked at.
    looked_at: [Option<Sight>; PARTS],
    /// For each road, whether it is driven on; and the centre and the range for which that was found.
    is_near: Vec<bool>,
    window: Option<(DVec2, f64)>,
    /// By their ids, the trips that have been put on the streets and are not over.
    sent: FxHashMap<u64, Sent>,
}

struct Sent {
    /// The metres along the trip up to which it has been driven. They are infinite while it is.
    reached: f64,
    /// The second at which the trip is over.
    ends: f64,
}

impl Fleet {
    /// Starts anew at the next sight.
    pub(super) fn forget(&mut self) {
        self.ticks = None;
    }

    /// Plays the ticks up to just after a sight, or a share of them if it has only just started. It plays none until it knows
    /// of the `walkers`.
    pub(super) fn advance(&mut self, streets: &Streets, sight: &Sight, walkers: Option<&CrossingUse>) {
        let now = (sight.seconds / TICK).floor() as i64 + 1;
        let warm_up = (WARM_UP / TICK) as i64;
        let [played, asked] = self.ticks.unwrap_or_else(|| {
            let claims = Claims::new(streets.network.spots.len());
            *self = Self { claims, unseen_until: now - warm_up / 2, ..Self::default() };
            [now - warm_up, now]
        });
        self.ticks = Some([played, now]);
        let Some(walkers) = walkers else { return };
        let load = self.drivers.len() + streets.model.streams.iter().map(Stream::shifts).sum::<usize>() / PARTS;
        let extra = (CATCHING_UP[0] / load.max(1)).clamp(1, CATCHING_UP[1]) as i64;
        let last = if sight.is_still { now } else { now.min(played + (now - asked) + extra) };
        self.follow(streets, sight);
        let is_near = std::mem::take(&mut self.is_near);
        for tick in played + 1..=last {
            self.play(sight, &Moment { streets, tick, is_near: &is_near, walkers });
        }
        self.is_near = is_near;
        self.ticks = Some([last, now]);
    }

    /// Whether the drivers are where the last sight has them.
    pub(super) fn has_caught_up(&self) -> bool {
        self.ticks.is_some_and(|[played, asked]| played == asked)
    }

    fn play(&mut self, sight: &Sight, moment: &Moment<'_>) {
        self.send_those_due(sight, moment);
        // Who goes first must not depend on who came first.
        let mut order: Vec<(u64, u32)> = self.drivers.iter().flatten().map(|it| (it.id, it.slot)).collect();
        order.sort_unstable();
        for (id, slot) in order {
            let slot = &mut self.drivers[slot as usize];
            let Some(driver) = slot else { continue };
            if is_wanted(driver, sight, moment) && driver.step(&mut self.claims, moment) {
                continue;
            }
            driver.leave(&mut self.claims);
            if let Some((sent, (_, metres))) = self.sent.get_mut(&id).zip(driver.on_its_trip()) {
                sent.reached = metres;
            }
            *slot = None;
        }
    }

    /// Finds the roads that are near. They are the same wherever the viewer came from.
    fn follow(&mut self, streets: &Streets, sight: &Sight) {
        /// The window moves in steps of this many metres.
        const STRIDE: f64 = 16.0;
        let centre = (sight.centre / STRIDE).round() * STRIDE;
        if self.window.replace((centre, sight.range)) != Some((centre, sight.range)) {
            let roads = streets.network.roads.iter();
            self.is_near = roads.map(|road| road.bounds.distance_to(centre) < sight.range + MARGIN).collect();
        }
    }

    /// Says whether there was room.
    fn add(&mut self, mut driver: Driver, moment: &Moment<'_>) -> bool {
        let slot = self.drivers.iter().position(Option::is_none).unwrap_or(self.drivers.len());
        self.drivers.resize_with(self.drivers.len().max(slot + 1), || None);
        self.claims.motions.resize(self.drivers.len(), Motion::default());
        self.claims.motions[slot] = Motion::default();
        let has_room = driver.enter(slot as u32, &mut self.claims, moment);
        self.drivers[slot] = has_room.then_some(driver);
        has_room
    }
}

/// One that is in sight always is. Any other is while it is on a road that is near, and on a trip that is still made.
fn is_wanted(driver: &Driver, sight: &Sight, moment: &Moment<'_>) -> bool {
    let network = &moment.streets.network;
    let mut spots = driver.path.iter().take(driver.held.max(1)).map(|it| &network.spots[it.spot as usize]);
    let is_in_sight = spots.clone().next().is_some_and(|tail| sight.may_see(tail.at.xz()));
    let has_work = || {
        let trip = driver.on_its_trip();
        trip.is_some_and(|(trip, metres)| match trip.service {
            Some(_) => !trip.is_out_of_service_at(metres),
            None => trip.threshold < bustle(sight.hour) && !trip.is_overdue(metres, moment.seconds() - GIVING_UP),
        })
    };
    is_in_sight || has_work() && spots.any(|spot| moment.is_near[network.pieces[spot.piece as usize].road as usize])
}
