//! Where the sun stands.

use std::f64::consts::TAU;
use std::fmt;

use borough_space::document::InputError;
use glam::{DVec2, DVec3};

use crate::scenario::Scenario;

const MONTHS: [u32; 12] = [31, 28, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31];

/// A day of no particular year, and a local solar time: at 12:00 the sun is at its highest.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Moment {
    /// From 1 for 1 January to 365.
    pub day: u32,
    /// From 0 to 24.
    pub hour: f64,
}

impl Default for Moment {
    /// A morning in May.
    fn default() -> Self {
        Self { day: 135, hour: 9.5 }
    }
}

impl Moment {
    /// The day of the year that `MM-DD` names. 29 February counts as 1 March.
    pub fn parse_day(text: &str) -> Result<u32, InputError> {
        let day = pair(text, '-').and_then(|(month, day)| {
            let length = MONTHS.get((month as usize).checked_sub(1)?)? + u32::from(month == 2);
            (1..=length).contains(&day).then(|| MONTHS[..month as usize - 1].iter().sum::<u32>() + day)
        });
        day.ok_or_else(|| InputError::new("expected a date as MM-DD, such as 06-21"))
    }

    /// The hour that `HH:MM` names.
    pub fn parse_hour(text: &str) -> Result<f64, InputError> {
        let time = pair(text, ':').filter(|&(hours, minutes)| minutes < 60 && (hours, minutes) <= (24, 0));
        let hour = time.map(|(hours, minutes)| f64::from(hours) + f64::from(minutes) / 60.0);
        hour.ok_or_else(|| InputError::new("expected a time as HH:MM, from 00:00 to 24:00"))
    }

    /// Its day as `MM-DD`.
    pub fn date(self) -> String {
        let mut month = 0;
        let mut day = self.day.clamp(1, 365);
        while day > MONTHS[month] {
            day -= MONTHS[month];
            month += 1;
        }
        format!("{:02}-{day:02}", month + 1)
    }

    /// Its hour as `HH:MM`.
    pub fn time(self) -> String {
        let minutes = (self.hour * 60.0).round() as u32;
        format!("{:02}:{:02}", minutes / 60, minutes % 60)
    }
}

impl fmt::Display for Moment {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {}", self.date(), self.time())
    }
}

fn pair(text: &str, separator: char) -> Option<(u32, u32)> {
    let (first, second) = text.trim().split_once(separator)?;
    first.parse().ok().zip(second.parse().ok())
}

impl Scenario {
    /// The unit vector toward the sun at this scenario's latitude, without refraction. Leap years move the real sun by
    /// up to 0.3° from it.
    pub fn sun(&self, moment: Moment) -> DVec3 {
        /// The tilt of the Earth's axis, and twice the eccentricity of its orbit, in radians.
        const TILT: f64 = 0.4091;
        const WOBBLE: f64 = 0.0334;
        /// The days of the year, counted from 0, at which it is nearest the sun, and its mean longitude is zero.
        const PERIHELION: f64 = 2.9;
        const MEAN_EQUINOX: f64 = 80.5;
        let turn = |since: f64| TAU * (f64::from(moment.day) - 1.0 + moment.hour / 24.0 - since) / 365.2422;
        let longitude = turn(MEAN_EQUINOX) + WOBBLE * libm::sin(turn(PERIHELION));
        let declination = DVec2::from_angle(libm::asin(libm::sin(TILT) * libm::sin(longitude)));
        let hour = DVec2::from_angle(TAU * (moment.hour - 12.0) / 24.0) * declination.x;
        // In the plane of the meridian, as (up, north).
        let meridian =
            DVec2::from_angle(-self.parameters.latitude.to_radians()).rotate(DVec2::new(hour.x, declination.y));
        DVec3::new(-hour.y, meridian.x, -meridian.y)
    }
}

#[cfg(test)]
mod tests {
    use glam::Vec3Swizzles;

    use super::*;

    #[test]
    fn the_sun_stands_where_it_is_worked_out_by_hand() {
        // Latitude, date, time, elevation, bearing. At noon the elevation is 90° less the latitude plus the declination.
        for (latitude, date, time, elevation, bearing) in [
            (51.5, "06-21", "12:00", 61.94, 180.0),
            (51.5, "12-21", "12:00", 15.06, 180.0),
            (-33.9, "06-21", "12:00", 32.66, 0.0),
            (40.0, "11-01", "12:00", 35.5, 180.0),
            (40.0, "04-15", "12:00", 59.9, 180.0),
            (0.0, "03-20", "09:00", 45.0, 90.0),
            (40.0, "06-21", "16:00", 37.4, 270.7),
            (80.0, "06-21", "00:00", 13.44, 0.0),
        ] {
            let moment = Moment { day: Moment::parse_day(date).unwrap(), hour: Moment::parse_hour(time).unwrap() };
            let sun =
                Scenario::default().with_settings(&[format!("site.latitude_deg={latitude}")]).unwrap().sun(moment);
            let off = (borough_space::bearing(sun.xz()) - bearing + 180.0).rem_euclid(360.0) - 180.0;
            assert!((libm::asin(sun.y).to_degrees() - elevation).abs() < 0.3 && off.abs() < 0.5, "{moment}: {sun}");
            assert_eq!(moment.to_string(), format!("{date} {time}"));
        }
        assert!(["02-30", "13-01", "0-1", "21.6."].iter().all(|date| Moment::parse_day(date).is_err()));
        assert!(["24:01", "12:60", "12", "-1:00"].iter().all(|time| Moment::parse_hour(time).is_err()));
    }
}
