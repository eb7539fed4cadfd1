//! A building in its own garden: a house with a porch, an extension and a garage; a short row; or a villa of flats.

use borough_space::{Rectangle, Rng};
use glam::DVec2;

use super::design::{Design, OVERLAP, Volume};
use super::materials::Covering;
use super::programme::NARROWEST;
use super::{BuildingSite, Programme};
use crate::layout::{Landscaping, RoofShape, Style};

/// As width and depth, in metres.
const GARAGE: DVec2 = DVec2::new(3.6, 6.0);
const PORCH: DVec2 = DVec2::new(4.4, 2.2);
/// A site that is wider than this, in metres, holds a row of cottages.
const ROW: f64 = 21.0;
/// From this many floors a house is a villa of flats.
const VILLA_FLOORS: i32 = 3;

pub(super) fn design(site: &BuildingSite, programme: &Programme) -> Option<Design> {
    let mut rng = programme.rng.with(2);
    let depth = match programme.floors {
        // Any deeper than square, and its coverage would leave it too narrow.
        VILLA_FLOORS.. => {
            programme.wing_depth.min((programme.coverage * site.lot_area).sqrt()) * rng.between(0.85, 1.0)
        }
        _ => rng.between(7.5, 10.0).min(programme.wing_depth),
    };
    let room = Rectangle::within(&site.ground, site.front, DVec2::new(f64::INFINITY, depth.max(NARROWEST) + PORCH.y))?;
    let mut builder = Builder { site, spare: programme.coverage * site.lot_area, volumes: Vec::new() };
    match programme.floors {
        VILLA_FLOORS.. => builder.villa(room, programme.floors, rng),
        floors if room.width > ROW && site.fronts.len() == 1 => builder.row(room, floors, rng),
        floors => builder.cottage(room, floors, rng),
    }
}

/// One rectangle, as large as the coverage allows.
pub(super) fn plain(site: &BuildingSite, programme: &Programme) -> Option<Design> {
    let most = programme.coverage * site.lot_area;
    let depth = most.sqrt().min(programme.wing_depth);
    let body = Rectangle::within(&site.ground, site.front, DVec2::new((most / depth).min(2.0 * depth), depth))?;
    let style = if programme.floors < VILLA_FLOORS { Style::Cottage } else { Style::Villa };
    let volume = Volume::new(body.outline(), programme.floors, Covering::over(body, RoofShape::Hipped, 0.6));
    (body.width.min(body.depth) > NARROWEST - 1.5).then(|| Design::new(style, vec![volume], body.front, programme.rng))
}

struct Builder<'a> {
    site: &'a BuildingSite,
    /// The m² that may still be covered.
    spare: f64,
    volumes: Vec<Volume>,
}

impl Builder<'_> {
    /// Says whether it fits the site and the coverage.
    fn add(&mut self, ground: Rectangle, floors: i32, roof: Covering) -> bool {
        let is_inside =
            ground.inset(OVERLAP).outline().corners().iter().all(|&corner| self.site.ground.contains(corner));
        let fits = is_inside && ground.area() <= self.spare && ground.width.min(ground.depth) > 1.5;
        if fits {
            self.spare -= ground.area();
            self.volumes.push(Volume::new(ground.inset(-OVERLAP / 4.0).outline(), floors, roof));
        }
        fits
    }

    fn cottage(&mut self, room: Rectangle, floors: i32, mut rng: Rng) -> Option<Design> {
        let side = rng.pick(&[-1.0, 1.0]);
        let slope = rng.pick(&[0.55, 0.7, 0.9]);
        let shape = rng.pick(&[RoofShape::Gabled, RoofShape::Gabled, RoofShape::Hipped]);
        let has_a_garage = rng.happens(0.7) && room.width > NARROWEST + 0.5 + GARAGE.x;
        let beside = if has_a_garage { GARAGE.x } else { 0.0 };
        let wanted = rng.between(8.0, 11.5) + if floors == 1 { 1.5 } else { 0.0 };
        let width = wanted.min(room.width - beside).min(self.spare / (room.depth - PORCH.y));
        let aside = rng.between(-0.5, 0.5) * (room.width - width - beside) - side * beside / 2.0;
        let body = room.part([aside - width / 2.0, aside + width / 2.0], PORCH.y..room.depth);
        let roof = Covering::along(body, body.width > body.depth - 1.0, shape, slope);
        if body.width.min(body.depth) < NARROWEST - 0.5 || !self.add(body, floors, roof) {
            return None;
        }
        let edge = side * width / 2.0;
        let mut door = body.front;
        let garage = body.part([edge, edge + side * GARAGE.x], 1.0..1.0 + GARAGE.y);
        let has_a_garage =
            has_a_garage && self.add(garage, 1, rng.pick(&[Covering::FLAT, Covering::over(garage, shape, 0.5)]));
        let extension = body.part([-edge, 0.1 * edge], body.depth..body.depth + rng.between(3.0, 6.0));
        if rng.happens(0.7) {
            self.add(extension, rng.whole(1..=floors), Covering::along(extension, false, shape, slope));
        }
        let porch = body.centred(PORCH.x, -PORCH.y..0.0);
        if rng.happens(0.45) && self.add(porch, 1, Covering::along(porch, false, RoofShape::Gabled, 0.6)) {
            door = porch.front;
        }
        let mut design = Design::new(Style::Cottage, std::mem::take(&mut self.volumes), door, rng);
        if has_a_garage {
            /// Longer than any front garden, in metres. The lot's edge ends it.
            const DRIVE: f64 = 40.0;
            design.patches.push((Landscaping::Yard, garage.centred(3.0, -DRIVE..0.5)));
            design.garages = 1;
        }
        Some(design)
    }

    /// Its ends come forward under gables of their own.
    fn row(&mut self, room: Rectangle, floors: i32, mut rng: Rng) -> Option<Design> {
        let width = room.width.min(rng.between(ROW, 1.6 * ROW)).min(self.spare / room.depth);
        let body = room.centred(width, PORCH.y..room.depth);
        if width < 2.0 * NARROWEST
            || body.depth < NARROWEST - 0.5
            || !self.add(body, floors, Covering::over(body, RoofShape::Hipped, 0.8))
        {
            return None;
        }
        for side in [-1.0, 1.0] {
            let end = body.part([side * width / 2.0, side * (width / 2.0 - 6.0)], -PORCH.y..0.0);
            self.add(end, floors, Covering::along(end, false, RoofShape::Gabled, 0.9));
        }
        Some(Design::new(Style::Terrace, std::mem::take(&mut self.volumes), body.front, rng))
    }

    fn villa(&mut self, room: Rectangle, floors: i32, mut rng: Rng) -> Option<Design> {
        let depth = room.depth - PORCH.y;
        let body = room.centred(room.width.min(36.0).min(self.spare / depth), 0.0..depth);
        let shape = if floors > 4 || rng.happens(0.35) { RoofShape::Flat } else { RoofShape::Hipped };
        if body.width.min(body.depth) < NARROWEST || !self.add(body, floors, Covering::over(body, shape, 0.5)) {
            return None;
        }
        let edge = rng.pick(&[-0.5, 0.5]) * body.width;
        let across = (0.5 * body.width).min(depth);
        let wing = body.part(
            [edge, edge - across.copysign(edge)],
            depth..depth + (self.spare / across).min(rng.between(3.0, 8.0)),
        );
        self.add(wing, floors - rng.whole(0..=1), Covering::over(wing, shape, 0.5));
        Some(Design::new(Style::Villa, std::mem::take(&mut self.volumes), body.front, rng))
    }
}
