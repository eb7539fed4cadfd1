//! The outline of each style within the ground that setback and gap leave free.

use borough_space::{Bounds, Convex, HalfPlane, Rng};
use glam::DVec2;

use crate::layout::{Footprint, Style};

/// The least width and depth of a building, in metres: two walls, stairs and a row to reach them by.
pub(super) const SMALLEST: f64 = 7.0;
/// The depth of a courtyard block's wings, in metres.
const WING: f64 = 11.0;

impl Footprint {
    /// The outline of `style` on `ground`, covering at most `most` m². `inward` points away from the street.
    pub(super) fn fit(style: Style, ground: &Convex, inward: DVec2, most: f64, rng: &mut Rng) -> Option<Self> {
        if ground.area() < SMALLEST * SMALLEST {
            return None;
        }
        let mut within = |width: f64, depth: (f64, f64)| {
            Self::along_street(ground, inward, width, rng.between(depth.0, depth.1), most)
        };
        let footprint = match style {
            Style::Cottage | Style::Villa => {
                let size = DVec2::new(rng.between(9.0, 13.5), rng.between(8.0, 11.0));
                let size = size * if style == Style::Villa { 1.2 } else { 1.0 };
                Self::on_the_grid(ground, inward, size * (most / size.element_product()).sqrt().min(1.0))?
            }
            Style::Terrace => within(f64::INFINITY, (10.0, 13.5))?,
            Style::Shop => within(f64::INFINITY, (12.0, 16.0))?,
            Style::Hall => Self { is_symmetric: true, ..within(34.0, (15.0, 19.0))? },
            Style::Tower => within(32.0, (20.0, 30.0))?.chamfered(rng.pick(&[0.0, 0.0, 2.5, 4.0])),
            Style::Courtyard => Self::along_street(ground, inward, f64::INFINITY, 56.0, f64::INFINITY)?.hollowed()?,
            // The rest come from maps, with outlines of their own.
            _ => return None,
        };
        (footprint.area() <= most + 1e-6).then_some(footprint)
    }

    pub(super) fn area(&self) -> f64 {
        self.shape.area() - self.court.as_ref().map_or(0.0, Convex::area)
    }

    /// The part of `ground` nearest the street, up to a width and a depth, and then up to an area.
    fn along_street(ground: &Convex, inward: DVec2, width: f64, depth: f64, most: f64) -> Option<Self> {
        let street_side = HalfPlane::new(ground.middle(), inward);
        let front = street_side.advanced(ground.span(street_side).0);
        let (left, right) = ground.chord(front.advanced(3.0).origin, inward.perp())?;
        let front = HalfPlane::new(front.origin + inward.perp() * (left + right) / 2.0, inward);
        let mut width = width;
        let mut depth = depth;
        loop {
            let mut shape = ground.cut(front.advanced(depth).flipped());
            if width.is_finite() {
                let side = |normal: DVec2| HalfPlane::new(front.origin, normal).advanced(-width / 2.0);
                shape = shape.cut(side(inward.perp())).cut(side(-inward.perp()));
            }
            if shape.area() <= most {
                let is_roomy = shape.inset(SMALLEST / 2.0 - 0.25).area() > 0.0;
                return is_roomy.then(|| Self::plain(shape, front));
            }
            // Too large: give up depth while there is some to spare, and width after that.
            width = if depth > (SMALLEST + 2.0).max(0.6 * width.min(20.0) - 3.0) {
                width
            } else {
                width.min(right - left) - 1.0
            };
            depth = (depth - 1.0).max(SMALLEST + 2.0).min(depth);
            if width < SMALLEST {
                return None;
            }
        }
    }

    /// The largest rectangle of whole blocks, up to `size` along and away from the street, that fits near the street.
    pub(super) fn on_the_grid(ground: &Convex, inward: DVec2, size: DVec2) -> Option<Self> {
        let faces_x = inward.x.abs() > inward.y.abs();
        let facing = if faces_x { DVec2::X * inward.x.signum() } else { DVec2::Y * inward.y.signum() };
        let mut size = if faces_x { DVec2::new(size.y, size.x) } else { size }.floor().max(DVec2::splat(SMALLEST));
        loop {
            // Where its centre may lie, with half a block to spare for rounding.
            let reach = size / 2.0 + 0.5;
            let centres = ground
                .planes()
                .fold(ground.clone(), |rest, side| rest.cut(side.advanced(side.normal.abs().dot(reach))));
            if centres.area() > 0.0 {
                let middle = centres.middle();
                let centre = middle + inward * centres.chord(middle, inward)?.0;
                let corner = (centre - size / 2.0).round();
                let bounds = Bounds::new(corner, corner + size);
                let front = HalfPlane::new(bounds.centre() - facing * size / 2.0, facing);
                return Some(Self::plain(Convex::new(bounds.corners().to_vec()), front));
            }
            if size.max_element() <= SMALLEST {
                return None;
            }
            size -= if size.x > size.y { DVec2::X } else { DVec2::Y };
        }
    }

    fn plain(shape: Convex, front: HalfPlane) -> Self {
        Self { shape, court: None, front, is_symmetric: false, party_walls: 0, may_overhang: true }
    }

    fn chamfered(self, size: f64) -> Self {
        let sides: Vec<HalfPlane> = self.shape.planes().collect();
        let corner_cut = |(i, side): (usize, &HalfPlane)| {
            let before = sides[(i + sides.len() - 1) % sides.len()];
            let is_sharp = size > 0.0 && before.normal.dot(side.normal) < 0.5;
            is_sharp
                .then(|| HalfPlane::new(side.origin, (before.normal + side.normal).normalize()).advanced(size * 0.7))
        };
        let shape = sides.iter().enumerate().filter_map(corner_cut).fold(self.shape.clone(), |rest, cut| rest.cut(cut));
        let is_roomy = shape.inset(SMALLEST).area() > 0.0;
        Self { shape: if is_roomy { shape } else { self.shape }, is_symmetric: true, ..self }
    }

    fn hollowed(self) -> Option<Self> {
        let court = self.shape.inset(WING);
        (court.inset(3.0).area() > 0.0).then_some(Self { court: Some(court), is_symmetric: true, ..self })
    }
}
