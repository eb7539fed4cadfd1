//! Places as they are typed: in the world's metres, or on Earth.

use borough_space::WORLD_REACH;
use borough_space::document::InputError;
use borough_town::import::Globe;
use borough_town::scenario::Scenario;
use glam::DVec2;

use super::parse_number;

/// A place on Earth that is farther than this many metres from the origin is surely a slip.
const FARTHEST: f64 = 1e6;

#[derive(Clone, Copy, Debug)]
pub(super) enum Place {
    InTheWorld {
        point: DVec2,
        height: Option<f64>,
    },
    /// Latitude and longitude.
    OnEarth([f64; 2]),
}

impl Place {
    pub(super) fn parse(text: &str) -> Result<Self, String> {
        if text.trim_end().ends_with(['E', 'W', 'e', 'w']) {
            return parse_degrees(text).map(Self::OnEarth);
        }
        let reach = f64::from(WORLD_REACH);
        match text.split(',').map(|part| parse_number(part, -reach..=reach)).collect::<Result<Vec<f64>, String>>()?[..]
        {
            [x, z] => Ok(Self::InTheWorld { point: DVec2::new(x, z), height: None }),
            [x, y, z] if y >= 0.0 => Ok(Self::InTheWorld { point: DVec2::new(x, z), height: Some(y) }),
            _ => Err("expected X,Z, or X,Y,Z with Y at least 0, or a place on Earth such as 48.1374N,11.5755E".into()),
        }
    }

    pub(super) fn point_in(self, scenario: &Scenario) -> Result<DVec2, InputError> {
        match self {
            Self::InTheWorld { point, .. } => Ok(point),
            Self::OnEarth(degrees) => point_at(scenario, degrees).map_err(|error| error.within("--at")),
        }
    }
}

/// The (x, z) of a latitude and longitude.
fn point_at(scenario: &Scenario, [latitude, longitude]: [f64; 2]) -> Result<DVec2, InputError> {
    let origin = scenario.origin().ok_or_else(|| {
        InputError::new(
            "this world has no place on Earth; give --basemap, or set site.latitude_deg and site.longitude_deg",
        )
    })?;
    let point = Globe::around(origin)?.point(DVec2::new(longitude, latitude)).filter(|point| point.length() < FARTHEST);
    point.ok_or_else(|| {
        InputError::new(format!("that is over 1,000 km from this world's origin at {},{}", origin[0], origin[1]))
    })
}

/// Parses a latitude and a longitude, as `48.1374,11.5755` or `48.1374N,11.5755E`.
pub fn parse_degrees(text: &str) -> Result<[f64; 2], String> {
    let degrees = |text: &str, [plus, minus]: [char; 2], most: f64| {
        let text = text.trim().to_uppercase().replace('°', "");
        match (text.strip_suffix(plus), text.strip_suffix(minus)) {
            (Some(digits), _) => parse_number(digits, 0.0..=most).ok(),
            (_, Some(digits)) => parse_number(digits, 0.0..=most).ok().map(|degrees| -degrees),
            _ => parse_number(&text, -most..=most).ok(),
        }
    };
    let pair = text
        .split_once(',')
        .and_then(|(north, east)| Some([degrees(north, ['N', 'S'], 90.0)?, degrees(east, ['E', 'W'], 180.0)?]));
    pair.ok_or_else(|| "expected LAT,LON in degrees, such as 48.1374,11.5755 or 48.1374N,11.5755E".into())
}
