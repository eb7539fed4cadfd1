//! The ground that a street takes, and its height.

use borough_space::{Bounds, Capsule, Polyline, Segment};
use glam::DVec2;

use super::Street;
use crate::layout::{Level, Profile};

/// How much wider than its street a turning circle is on each side, in metres.
const TURNING_ROOM: f64 = 3.5;

impl Street {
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

    pub fn line(&self) -> Polyline<'_> {
        Polyline(&self.points)
    }

    /// From the centre line to the outer edge of the pavement.
    pub fn half_width(&self) -> f64 {
        self.width / 2.0 + self.pavement
    }

    /// The ground that it takes: each straight piece in order, then any turning circle.
    pub fn capsules(&self) -> impl Iterator<Item = Capsule> {
        let radius = self.half_width();
        let circle =
            self.turning_circle.map(|at| Capsule { axis: Segment::new(at, at), radius: radius + TURNING_ROOM });
        self.line().segments().map(move |axis| Capsule { axis, radius }).chain(circle)
    }

    /// Rings around the same ground.
    pub fn outlines(&self) -> Vec<Vec<DVec2>> {
        const CORNERS: u32 = 12;
        let circle = |centre: DVec2| {
            let outward = |step: u32| DVec2::from_angle(std::f64::consts::TAU * f64::from(step) / f64::from(CORNERS));
            (0..CORNERS).map(|step| centre + outward(step) * (self.half_width() + TURNING_ROOM)).collect()
        };
        std::iter::once(self.line().outline(self.half_width())).chain(self.turning_circle.map(circle)).collect()
    }

    /// The outline of its turning circle, if it ends in one.
    pub fn turning_place(&self) -> Option<Vec<DVec2>> {
        self.turning_circle.and_then(|_| self.outlines().pop())
    }

    /// The height of its centre line at `along` metres, over a land of these heights. `None` where it is not built.
    pub fn height_at(&self, along: f64, land: impl Fn(DVec2) -> f64) -> Option<f64> {
        self.height_beside(along, self.line().at(along).0, land)
    }

    /// The same at a point of its width.
    pub fn height_beside(&self, along: f64, point: DVec2, land: impl Fn(DVec2) -> f64) -> Option<f64> {
        let along = self.offset + along;
        let Profile { earthworks, levels, causeway } = &self.profile;
        let level = Level::among(levels, along);
        if let Some(level) = level.filter(|_| self.structure.is_off_the_ground()) {
            return Some(level.height);
        }
        let base = earthworks.as_ref().map_or_else(|| land(point), |earthworks| earthworks.grade.at(point));
        let height = base + level.map_or(0.0, |level| level.lift);
        causeway.map_or(Some(height), |causeway| (base > causeway.deepest).then(|| height.max(causeway.lowest)))
    }
}
