//! Riding along at the front of a bus or a tram. Only the camera rides; the player is put down where the ride ends.

use borough_core::life::{Actor, Figurine, Life};
use borough_core::space::bearing;
use borough_core::study::roads::driving_side;
use borough_core::{Player, printable};
use glam::{DVec2, DVec3, Vec3Swizzles};

use super::Session;

/// The farthest that one can be boarded from, in metres.
const REACH: f64 = 150.0;
/// The height of the eye, in metres.
const EYE: f64 = 2.3;

pub(in crate::game) struct Ride {
    vehicle: u64,
    pub(in crate::game) title: String,
    pub(in crate::game) eye: DVec3,
    /// Degrees from where the player's head points to where the vehicle's passenger looks.
    turn: f64,
    /// The player's yaw at boarding, which then means straight ahead.
    ahead: f64,
}

impl Ride {
    /// The player, as if they sat there.
    pub(super) fn viewer(&self, player: Player) -> Player {
        Player { position: self.eye, yaw: (player.yaw + self.turn).rem_euclid(360.0), ..player }
    }
}

impl Session {
    /// Boards the nearest if that was asked for, and follows the one that is ridden.
    pub(in crate::game) fn keep_riding(&mut self, life: &Life, actors: &[Actor]) {
        let carriers = || actors.iter().filter(|it| matches!(it.figurine, Figurine::Bus | Figurine::Tram));
        if std::mem::take(&mut self.wants_a_ride) {
            let viewer = self.viewer().position.xz();
            let ahead = self.play.viewer().yaw;
            let away = |actor: &&Actor| actor.position.xz().distance(viewer);
            let fronts = carriers().filter(|it| away(it) < REACH && life.service_of(it.id).is_some());
            self.ride = fronts.min_by(|a, b| away(a).total_cmp(&away(b))).and_then(|vehicle| {
                let [line, destination] = life.service_of(vehicle.id)?.map(printable);
                Some(Ride {
                    vehicle: vehicle.id,
                    title: format!("{line} to {destination}"),
                    eye: vehicle.position,
                    turn: 0.0,
                    ahead,
                })
            });
            match self.ride {
                Some(_) => self.bird = None,
                None => {
                    self.notices =
                        vec![("No bus or tram is near. The board at a stop says when one comes.".into(), 4.0)]
                }
            }
        }
        let Some(ride) = &mut self.ride else { return };
        if life.service_of(ride.vehicle).is_none() {
            self.notices.push(("The ride ends here.".into(), 4.0));
            self.get_off();
        } else if let Some(vehicle) = carriers().find(|it| it.id == ride.vehicle) {
            let nose = if vehicle.figurine == Figurine::Bus { 5.3 } else { 3.5 };
            ride.eye = vehicle.position + vehicle.heading.as_dvec3() * nose + DVec3::Y * EYE;
            ride.turn = bearing(vehicle.heading.xz().as_dvec2()) - ride.ahead;
        }
    }

    pub(super) fn get_off(&mut self) {
        /// Metres from the middle of a lane to the pavement.
        const KERB: f64 = 4.5;
        if let Some(ride) = &self.ride {
            let right = DVec2::from_angle((ride.ahead + ride.turn).to_radians());
            self.drop_at(ride.eye.xz() + right * KERB * driving_side(self.play.world.scenario()));
        }
    }
}
