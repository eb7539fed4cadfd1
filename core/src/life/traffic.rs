//! The vehicles, the traffic lights and the stops at a moment, set on the loaded road.

use borough_space::{Bounds, lerp};
use glam::{DVec2, DVec3, Vec3, Vec3Swizzles};

use super::bays::Bay;
use super::crossing_use::CrossingUse;
use super::driver::{Driver, FADING, TICK};
use super::fleet::Fleet;
use super::ground::{LoadedGround, Probe};
use super::lights::Head;
use super::plan::Scene;
use super::sidestep::Sweep;
use super::signs::{self, Board};
use super::streets::Streets;
use super::{Actor, Figurine, Sight};

/// Metres from the middle of one section of a tram to that of the next.
const TRAM_SECTION: f64 = 6.8;

pub(super) struct Traffic {
    pub(super) streets: Streets,
    fleet: Fleet,
    /// The last second at which the fleet had not caught up, and was not shown.
    last_missed: f64,
    boards: Vec<Board>,
    bays: Vec<(Bay, Probe<(f64, Vec3)>)>,
    /// The height of the road at each spot.
    heights: Vec<Probe<f32>>,
    /// Of each light.
    heads: Vec<Probe<Head>>,
}

impl Traffic {
    /// The vehicles of an `earlier` one drive on.
    pub(super) fn new(Scene { streets, boards, bays }: Scene, earlier: Option<Self>) -> Self {
        let fleet = earlier.map(|mut earlier| {
            earlier.fleet.move_over(&earlier.streets, &streets);
            earlier.fleet
        });
        Self {
            fleet: fleet.unwrap_or_default(),
            last_missed: f64::MIN,
            boards,
            bays: bays.into_iter().map(|bay| (bay, Probe::Unknown)).collect(),
            heights: vec![Probe::Unknown; streets.network.spots.len()],
            heads: vec![Probe::Unknown; streets.markings.lights.len()],
            streets,
        }
    }

    pub(super) fn forget_who_is_out(&mut self) {
        self.fleet.forget();
        self.last_missed = f64::MIN;
    }

    pub(super) fn forget_ground(&mut self, changed: Bounds) {
        let changed = changed.grown(4.0);
        let network = &self.streets.network;
        let near =
            network.pieces.iter().filter(|it| network.roads[it.road as usize].bounds.grown(30.0).touches(changed));
        for piece in near {
            self.heights[piece.spots.start as usize..piece.spots.end as usize].fill(Probe::Unknown);
        }
        self.heads.fill(Probe::Unknown);
        for (_, it) in self.bays.iter_mut().filter(|(bay, _)| changed.contains(bay.at.xz())) {
            *it = Probe::Unknown;
        }
    }

    /// The line of a bus or a tram, and where it goes.
    pub(super) fn service_of(&self, id: u64) -> Option<[&str; 2]> {
        let driver = self.fleet.drivers.iter().flatten().find(|driver| driver.id == id)?;
        let service = &self.streets.model.services[driver.service()?];
        Some([&service.name, &service.headsign])
    }

    /// Gives the ground that the vehicles which are driven take.
    pub(super) fn gather(
        &mut self,
        ground: &LoadedGround<'_>,
        sight: &Sight,
        walkers: Option<&CrossingUse>,
        actors: &mut Vec<Actor>,
    ) -> Vec<Sweep> {
        let mut sweeps = Vec::new();
        let Self { streets, fleet, heights, .. } = self;
        fleet.advance(streets, sight, walkers);
        if !fleet.has_caught_up() {
            self.last_missed = sight.seconds;
        }
        let returned = (sight.seconds - self.last_missed) / FADING;
        let since_the_tick_before = (sight.seconds / TICK).rem_euclid(1.0);
        for driver in fleet.drivers.iter().flatten().filter(|_| returned > 0.0) {
            let along = lerp(driver.before, driver.along, since_the_tick_before);
            let sections: &[f64] =
                if driver.figurine == Figurine::Tram { &[TRAM_SECTION, 0.0, -TRAM_SECTION] } else { &[0.0] };
            for (&ahead, section) in sections.iter().zip(0..) {
                let Some(actor) = placed(driver, along + ahead, streets, heights, ground, sight) else { continue };
                let actor = Actor {
                    id: driver.id.wrapping_add(section),
                    presence: actor.presence.min(driver.presence(along).min(returned) as f32),
                    ..actor
                };
                let [length, width] = driver.figurine.half_size();
                if actor.presence > 0.0 {
                    let half = DVec2::new(length / sections.len() as f64, width);
                    sweeps.push(Sweep::of(&actor, half, (driver.along - driver.before) / TICK));
                    actors.push(actor);
                }
                if let Some(service) = driver.service().filter(|_| ahead != 0.0 || sections.len() == 1) {
                    let half = if sections.len() == 1 { 5.2 } else { TRAM_SECTION / 2.0 };
                    signs::number(&streets.model.services[service].name, &actor, half, sight, actors);
                }
            }
        }
        for (light, head) in streets.markings.lights.iter().zip(&mut self.heads) {
            light.gather(head, ground, sight, actors);
        }
        for board in &self.boards {
            board.gather(streets, ground, sight, actors);
        }
        let is_in_range = |bay: &Bay| bay.at.xz().distance_squared(sight.centre) < sight.range * sight.range;
        for (bay, probe) in self.bays.iter_mut().filter(|(bay, _)| is_in_range(bay)) {
            actors.extend(probe.get(ground, bay.at, || parked(bay, ground)).map(|(height, heading)| Actor {
                figurine: if bay.id.is_multiple_of(9) { Figurine::Van } else { Figurine::Car },
                id: bay.id,
                position: bay.at.with_y(height),
                heading,
                travelled: None,
                presence: sight.presence_at(bay.at),
            }));
        }
        sweeps
    }
}

/// A vehicle, or a section of one, whose middle is at an odometer. It fades where its road is blocked.
fn placed(
    driver: &Driver,
    along: f64,
    streets: &Streets,
    heights: &mut [Probe<f32>],
    ground: &LoadedGround<'_>,
    sight: &Sight,
) -> Option<Actor> {
    /// Metres before a blocked spot over which it fades.
    const FADE: f64 = 2.0;
    /// Where ramps overlap, the lower one may cut about so many metres into the other.
    const SAG: f64 = 2.0;
    let path = &driver.path;
    let spots = &streets.network.spots;
    let place_of = |metres: f64| path.partition_point(|it| it.metres <= metres).clamp(1, path.len().max(2) - 1) - 1;
    let middle = &spots[path.get(place_of(along))?.spot as usize];
    let presence = Some(sight.presence_at(middle.at)).filter(|&it| it > 0.0)?;
    let (axle, half) = match driver.figurine {
        Figurine::Bus => (3.7, 5.2),
        Figurine::Tram => (2.6, 3.3),
        Figurine::Cyclist => (0.6, 1.0),
        _ => (1.5, 2.0),
    };
    let mut height = |place: usize| {
        let (number, spot) = path.get(place).map(|it| (it.spot as usize, &spots[it.spot as usize]))?;
        heights[number].get(ground, spot.at, || {
            // Only its middle must be free. In a narrow passage it may brush the wall, but does not vanish.
            let road = |lower: f64| ground.road(spot.at.xz(), DVec2::ZERO, spot.at.y - lower);
            Some(road(0.0).or_else(|| road(SAG))? as f32)
        })
    };
    let blocked = (place_of(along - half)..=place_of(along + half + FADE) + 1)
        .filter(|&it| it < path.len() && height(it).is_none());
    let room = blocked.map(|place| (path[place].metres - along).abs() - half).fold(FADE, f64::min);
    let mut on_the_road = |metres: f64| {
        let place = place_of(metres);
        let from = path[place];
        let to = *path.get(place + 1)?;
        let share = (metres - from.metres) / (to.metres - from.metres);
        let at = spots[from.spot as usize].at.lerp(spots[to.spot as usize].at, share);
        Some(at.with_y(lerp(height(place)?.into(), height(place + 1)?.into(), share)))
    };
    let back = on_the_road(along - axle)?;
    let front = on_the_road(along + axle)?;
    let heading = (front - back).try_normalize()?;
    (room > 0.0).then(|| Actor {
        figurine: driver.figurine,
        id: driver.id,
        position: back.midpoint(front),
        heading: heading.as_vec3(),
        travelled: Some(along as f32),
        presence: presence.min((room / FADE) as f32),
    })
}

/// The height and the heading of a car in a bay, if it has room there.
fn parked(bay: &Bay, ground: &LoadedGround<'_>) -> Option<(f64, Vec3)> {
    /// Metres from the middle of a car to its bumpers.
    const HALF: f64 = 2.1;
    let road = |ahead: f64| ground.road(bay.at.xz() + bay.heading * ahead, bay.heading.perp() * 0.8, bay.at.y);
    let [back, front] = [road(-HALF)?, road(HALF)?];
    let middle = road(-HALF / 2.0).and(road(HALF / 2.0)).and(road(0.0))?;
    let heading = DVec3::new(bay.heading.x, (front - back) / (2.0 * HALF), bay.heading.y);
    let is_even = (back.midpoint(front) - middle).abs() < 0.3 && heading.y.abs() < 0.25;
    is_even.then(|| (back.midpoint(front), heading.normalize().as_vec3()))
}
