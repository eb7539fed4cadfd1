//! A street, road, path or trail, as plain data.

use std::ops::Range;

use glam::DVec2;

use crate::scenario::Paving;
use crate::space::{Bounds, Capsule, Polyline, Segment, lerp};

/// Metres between the entries of [`Street::lift`].
pub(super) const LIFT_SPACING: f64 = 2.0;
/// How much wider than its street a turning circle is on each side, in metres.
const TURNING_ROOM: f64 = 3.5;

/// What a street is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
#[non_exhaustive]
pub enum StreetClass {
    /// On a cell's edge, in town.
    Main,
    /// Inside a neighbourhood.
    Local,
    /// For walkers only, with steps where it is steep.
    Path,
    /// On a cell's edge, in the country.
    Trail,
    /// From one city to the next.
    Country,
}

impl StreetClass {
    /// `main`, `local`, `path`, `trail` or `country`.
    pub fn name(self) -> &'static str {
        ["main", "local", "path", "trail", "country"][self as usize]
    }

    /// Whether vehicles may use it, as well as walkers.
    pub fn is_for_vehicles(self) -> bool {
        !matches!(self, Self::Path | Self::Trail)
    }

    /// Whether it lies at the height of its city's grade. The others follow the ground.
    pub fn is_graded(self) -> bool {
        matches!(self, Self::Main | Self::Local | Self::Path)
    }
}

/// One way across the ground.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Street {
    /// The same in every run of one scenario.
    pub id: u64,
    /// What it is for.
    pub class: StreetClass,
    /// Its centre line, as (x, z).
    pub points: Vec<DVec2>,
    /// From kerb to kerb, in metres.
    pub width: f64,
    /// The width of the pavement on each side, in metres.
    pub pavement: f64,
    pub(crate) paving: Paving,
    /// The middles of its pedestrian crossings, in metres along it.
    pub(crate) crossings: Vec<f64>,
    /// The stretch that has a centre line.
    pub(crate) lined: Range<f64>,
    pub(crate) turning_circle: Option<DVec2>,
    /// For a path, its height above the grade every [`LIFT_SPACING`] metres.
    pub(super) lift: Vec<f64>,
}

impl Street {
    pub(super) fn new(id: u64, class: StreetClass, points: Vec<DVec2>, width: f64) -> Self {
        let (crossings, lift) = (Vec::new(), Vec::new());
        let (pavement, paving, lined) = (0.0, Paving::Asphalt, 0.0..0.0);
        Self { id, class, points, width, pavement, paving, crossings, lined, turning_circle: None, lift }
    }

    /// Its length in metres.
    pub fn length(&self) -> f64 {
        self.line().length()
    }

    /// The distance from `point` to its outer edge, in metres; negative on the street.
    pub fn distance_to(&self, point: DVec2) -> f64 {
        self.capsules().map(|capsule| capsule.distance_to(point)).fold(f64::INFINITY, f64::min)
    }

    /// The rectangle around it, pavements included.
    pub fn bounds(&self) -> Bounds {
        Bounds::of(&self.points)
            .grown(self.half_width() + if self.turning_circle.is_some() { TURNING_ROOM } else { 0.0 })
    }

    pub(crate) fn line(&self) -> Polyline<'_> {
        Polyline(&self.points)
    }

    /// From the centre line to the outer edge of the pavement.
    pub(crate) fn half_width(&self) -> f64 {
        self.width / 2.0 + self.pavement
    }

    /// The ground that it takes: each straight piece in order, then any turning circle.
    pub(crate) fn capsules(&self) -> impl Iterator<Item = Capsule> {
        let radius = self.half_width();
        let circle =
            self.turning_circle.map(|at| Capsule { axis: Segment::new(at, at), radius: radius + TURNING_ROOM });
        self.line().segments().map(move |axis| Capsule { axis, radius }).chain(circle)
    }

    #[inline]
    pub(crate) fn lift_at(&self, along: f64) -> f64 {
        let place = along.max(0.0) / LIFT_SPACING;
        match self.lift.get(place as usize..) {
            Some([here, next, ..]) => lerp(*here, *next, place.fract()),
            _ => 0.0,
        }
    }
}
