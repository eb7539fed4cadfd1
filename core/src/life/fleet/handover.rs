//! Carries the vehicles over from one plan to the next, so that nobody sees the change.

use std::sync::Arc;

use borough_town::feed::DAY;
use rustc_hash::FxHashMap;

use super::{Fleet, Sent};
use crate::life::claims::Claims;
use crate::life::driver::{Driver, Onward, Progress, Waypoint};
use crate::life::roster::Roster;
use crate::life::streets::Streets;

impl Fleet {
    /// Those whose lanes are no longer there are dropped.
    pub(in crate::life) fn move_over(&mut self, old: &Streets, new: &Streets) {
        let places: FxHashMap<u64, usize> =
            new.network.pieces.iter().enumerate().map(|(place, it)| (it.key, place)).collect();
        let spot_now = |spot: u32| {
            let before = &old.network.pieces[old.network.spots[spot as usize].piece as usize];
            let now = &new.network.pieces[*places.get(&before.key)?];
            (before.spots.len() == now.spots.len()).then(|| now.spots.start + spot - before.spots.start)
        };
        let is_a_new_model = !Arc::ptr_eq(&old.model, &new.model);
        let before = std::mem::replace(&mut self.claims, Claims::new(new.network.spots.len()));
        self.claims.motions.clone_from(&before.motions);
        self.window = None;
        if is_a_new_model {
            self.roster = Roster::default();
        }
        for slot in &mut self.drivers {
            *slot = slot.take().and_then(|mut driver| {
                let path = driver.path.iter().map(|it| Some(Waypoint { spot: spot_now(it.spot)?, ..*it }));
                let path = path.collect::<Option<_>>()?;
                let earlier = std::mem::replace(&mut driver.path, path);
                if is_a_new_model {
                    driver.progress = if driver.service().is_some() { Some(same_run(&driver, new)?) } else { None };
                }
                for (was, is) in earlier.iter().zip(&driver.path) {
                    self.claims.copy(&before, [was.spot, is.spot], driver.slot);
                }
                driver.next = Onward::Undecided;
                Some(driver)
            });
        }
        // A run may go on farther in a new model, and must not be sent a second time.
        for (trip, _) in self.drivers.iter().flatten().filter_map(Driver::on_its_trip) {
            self.sent.insert(trip.id, Sent { reached: f64::INFINITY, ends: trip.seconds().end });
        }
    }
}

/// How far a bus or a tram has got with its run, as another model has that. Its path is on the new streets already.
fn same_run(driver: &Driver, new: &Streets) -> Option<Progress> {
    let network = &new.network;
    let before = driver.progress.as_ref()?;
    let last = &network.pieces[network.spots[driver.path.back()?.spot as usize].piece as usize];
    let link = network.roads[last.road as usize].link;
    let due = before.trip.halts.first()?.departure.second;
    let runs = new.model.services.iter().enumerate().filter_map(|(place, service)| {
        let run = service.run_of(driver.id)?;
        let days = ((due - f64::from(service.runs[run][0][1])) / f64::from(DAY)).round();
        Some(Arc::new(service.trip(place, run, days * f64::from(DAY))))
    });
    // A line may pass a street twice.
    let places = runs.flat_map(|trip| {
        let same: Vec<usize> = (0..trip.links.len()).filter(|&place| trip.links[place] == link).collect();
        same.into_iter().map(move |place| (trip.clone(), place))
    });
    let (trip, place) = places.min_by_key(|(_, place)| place.abs_diff(before.link))?;
    let offset = before.offset + trip.starts[place] - before.trip.starts[before.link];
    Some(Progress { trip, link: place, offset })
}
