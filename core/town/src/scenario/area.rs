//! The ground of a district or a study.

use borough_space::{Bounds, Convex, Polyline, Region, Segment, cut_ring, encloses};
use glam::{DVec2, IVec2};

/// A piece of ground, in metres, as (x, z).
#[derive(Clone, Debug, PartialEq)]
pub enum Area {
    /// A disc.
    Disc {
        /// Its middle.
        centre: DVec2,
        /// Its radius.
        radius: f64,
    },
    /// The inside of an outline that does not cross itself.
    Polygon(Vec<DVec2>),
}

impl Area {
    /// Whether `point` lies inside.
    pub fn contains(&self, point: DVec2) -> bool {
        match self {
            Self::Disc { centre, radius } => centre.distance(point) <= *radius,
            Self::Polygon(corners) => encloses(corners, point),
        }
    }

    /// How far outside `point` lies, in metres.
    pub fn distance_to(&self, point: DVec2) -> f64 {
        match self {
            _ if self.contains(point) => 0.0,
            Self::Disc { centre, radius } => centre.distance(point) - radius,
            Self::Polygon(corners) => {
                Segment::ring(corners).map(|side| side.distance_to(point)).fold(f64::INFINITY, f64::min)
            }
        }
    }

    /// The rectangle around it.
    pub fn bounds(&self) -> Bounds {
        match self {
            Self::Disc { centre, radius } => Bounds::around(*centre, *radius),
            Self::Polygon(corners) => Bounds::of(corners),
        }
    }

    /// Its size in km².
    pub fn km2(&self) -> f64 {
        let m2 = match self {
            Self::Disc { radius, .. } => std::f64::consts::PI * radius * radius,
            Self::Polygon(corners) => {
                let fan = Segment::ring(corners).map(|side| (side.from - corners[0]).perp_dot(side.to - corners[0]));
                fan.sum::<f64>().abs() / 2.0
            }
        };
        m2 / 1e6
    }

    /// Its corners. A disc has one every few metres.
    pub fn outline(&self) -> Vec<DVec2> {
        match self {
            Self::Disc { centre, radius } => {
                let count = (7.0 * radius.sqrt()).ceil().max(12.0);
                let outward = |step: u32| DVec2::from_angle(std::f64::consts::TAU * f64::from(step) / count);
                (0..count as u32).map(|step| centre + outward(step) * *radius).collect()
            }
            Self::Polygon(corners) => corners.clone(),
        }
    }

    /// The north-west column and the size of the rectangle that stands for it in an array. A disc's side is twice its radius.
    pub fn columns(&self) -> (IVec2, IVec2) {
        let Bounds { min, max } = self.bounds();
        match self {
            Self::Disc { centre, radius } => {
                let radius = radius.round().max(1.0) as i32;
                (centre.floor().as_ivec2() - radius, IVec2::splat(2 * radius))
            }
            Self::Polygon(_) => (min.floor().as_ivec2(), (max.ceil() - min.floor()).as_ivec2()),
        }
    }

    /// Its part that lies in `bounds`, if it has one.
    pub fn within(&self, bounds: Bounds) -> Option<Self> {
        if bounds.union(self.bounds()) == bounds {
            return Some(self.clone());
        }
        let frame = Convex::new(bounds.corners().to_vec());
        let corners = frame.planes().fold(self.outline(), |corners, side| cut_ring(&corners, side));
        Some(Self::Polygon(corners)).filter(|part| part.km2() > 1e-9)
    }

    /// Whether any of `region` lies inside.
    pub fn meets(&self, region: &Region) -> bool {
        self.bounds().touches(region.bounds())
            && (region.sides().any(|side| self.length_of(&[side.from, side.to]) > 0.0)
                || region.contains(self.outline()[0]))
    }

    /// The metres of a line that lie inside.
    pub fn length_of(&self, line: &[DVec2]) -> f64 {
        let inside = |segment: Segment| {
            let mut shares = vec![0.0, 1.0];
            match self {
                Self::Disc { centre, radius } => {
                    let direction = segment.direction();
                    let offset = *centre - segment.from;
                    let aside = direction.perp_dot(offset);
                    let half_chord = (radius * radius - aside * aside).max(0.0).sqrt();
                    let share = |along: f64| ((direction.dot(offset) + along) / segment.length()).clamp(0.0, 1.0);
                    shares.extend([share(-half_chord), share(half_chord)]);
                }
                Self::Polygon(corners) => {
                    shares.extend(Segment::ring(corners).filter_map(|side| segment.crossing(side)))
                }
            }
            shares.sort_by(f64::total_cmp);
            let stretches = shares.array_windows().filter(|&&[from, to]| self.contains(segment.at(from.midpoint(to))));
            stretches.map(|[from, to]| to - from).sum::<f64>() * segment.length()
        };
        let bounds = self.bounds();
        Polyline(line).segments().filter(|it| it.bounds().touches(bounds) && it.from != it.to).map(inside).sum()
    }

    /// Whether it shares ground, and not just a border, with `polygon`.
    pub fn overlaps(&self, polygon: &Convex) -> bool {
        match self {
            Self::Disc { centre, radius } => polygon.depth(*centre) > -radius,
            Self::Polygon(corners) if self.bounds().touches(polygon.bounds()) => {
                let inner = polygon.inset(0.01);
                self.contains(polygon.middle()) || Segment::ring(corners).any(|side| inner.gap_to(side) == 0.0)
            }
            Self::Polygon(_) => false,
        }
    }
}
