//! One straight piece of a way, with what is painted on it.

use borough_space::Bounds;
use borough_town::layout::{Level, Street, WayKind};
use glam::DVec2;

use crate::blocks::{Block, Surface};
use crate::plan::Column;

/// A rectangle of [`Piece::station`]s.
pub(super) struct Mark {
    pub(super) area: Bounds,
    pub(super) material: Block,
    /// Whether it lies over other marks.
    pub(super) is_on_top: bool,
}

/// The greatest radius of a kerb at a corner, in metres.
pub(super) const KERB_RADIUS: f64 = 3.5;

pub(super) struct Piece<'a> {
    pub(super) kind: PieceKind,
    /// `None` for a walk in a park, or to a door.
    pub(super) street: Option<&'a Street>,
    pub(super) from: DVec2,
    pub(super) direction: DVec2,
    pub(super) length: f64,
    /// Metres along its street to its start.
    pub(super) start: f64,
    /// From its middle to its outer edge, and from there to its kerb, in metres.
    pub(super) radius: f64,
    pub(super) pavement: f64,
    pub(super) marks: Vec<Mark>,
}

impl Piece<'_> {
    /// Metres ahead of its start, and to the `perp` of its axis.
    #[inline]
    pub(super) fn station(&self, point: DVec2) -> DVec2 {
        DVec2::new(self.direction.dot(point - self.from), self.direction.perp_dot(point - self.from))
    }

    #[inline]
    pub(super) fn off_the_axis(&self, point: DVec2) -> DVec2 {
        point - self.from - self.direction * self.station(point).x.clamp(0.0, self.length)
    }

    /// Negative on it.
    #[inline]
    pub(super) fn past_the_edge(&self, point: DVec2) -> f64 {
        self.off_the_axis(point).length() - self.radius
    }

    /// Negative on its carriageway.
    #[inline]
    pub(super) fn past_the_kerb(&self, point: DVec2) -> f64 {
        self.past_the_edge(point) + self.pavement
    }

    /// The same for the kerb that sweeps round the corner between it and `other`, if `point` lies in that corner.
    pub(super) fn past_the_corner(&self, other: &Self, point: DVec2) -> Option<f64> {
        let is_beside = |piece: &Self| (0.0..piece.length).contains(&piece.station(point).x);
        if !is_beside(self) || !is_beside(other) {
            return None;
        }
        let radius = self.kerb_radius().min(other.kerb_radius());
        let [a, b] = [self, other].map(|piece| piece.direction.perp() * piece.station(point).y.signum());
        let [u, v] = [self, other].map(|piece| radius - piece.past_the_kerb(point));
        let cosine = a.dot(b);
        // The middle of the sweep lies at its radius from both kerbs.
        let to_the_middle = || ((u * u + v * v - 2.0 * u * v * cosine) / (1.0 - cosine * cosine)).sqrt();
        ((-0.5..0.9).contains(&cosine) && u > v * cosine && v > u * cosine).then(|| radius - to_the_middle())
    }

    pub(super) fn kerb_radius(&self) -> f64 {
        if self.kind == PieceKind::Road { (1.4 * self.pavement).min(KERB_RADIUS) } else { 0.0 }
    }

    pub(super) fn is_level_with(&self, surface: Surface, planned: Column, point: DVec2) -> bool {
        /// In metres.
        const SAME_DECK: f64 = 1.6;
        match self.street {
            Some(street) if street.profile.bridges_by_itself() => i32::from(surface.top) == planned.top(),
            Some(street) if street.structure.is_off_the_ground() => {
                let level =
                    Level::among(&street.profile.levels, self.start + self.station(point).x.clamp(0.0, self.length));
                level.is_some_and(|level| (level.height - f64::from(surface.top) / 2.0).abs() < SAME_DECK)
            }
            _ => surface.top == planned.ground,
        }
    }
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum PieceKind {
    /// It has kerbs.
    Road,
    Path,
    /// It is a flight of steps wherever it is steep.
    Steps,
    Railway,
    /// It lies in whatever ground is there.
    Tramway,
}

impl PieceKind {
    pub(super) fn of(street: &Street) -> Option<Self> {
        Some(match street.kind {
            Some(WayKind::Stream) => return None,
            Some(WayKind::Rail) => Self::Railway,
            Some(WayKind::Tram) => Self::Tramway,
            _ if street.class.is_for_vehicles() => Self::Road,
            _ if street.has_steps() => Self::Steps,
            _ => Self::Path,
        })
    }
}
