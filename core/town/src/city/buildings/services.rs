//! A school in its grounds, and the hall that serves as a clinic or a town hall.

use borough_space::{HalfPlane, Rectangle};
use glam::DVec2;

use super::design::{Design, OVERLAP, Volume};
use super::landmarks::plinth;
use super::materials::Covering;
use super::{BuildingSite, Programme};
use crate::layout::{Landscaping, RoofShape, Style, Use};

/// Classrooms along the street, wings around a yard behind them, and then a pitch.
pub(super) fn school(site: &BuildingSite, programme: &Programme) -> Option<Design> {
    /// In metres.
    const FORECOURT: f64 = 7.0;
    const CLASSROOMS: f64 = 13.0;
    let mut rng = programme.rng;
    let room = plinth(site, programme, DVec2::new(rng.between(58.0, 72.0), 44.0), DVec2::new(26.0, 24.0))?;
    let half = room.width / 2.0;
    let back = FORECOURT + CLASSROOMS;
    let range = room.centred(room.width, FORECOURT..back);
    let shape = rng.pick(&[RoofShape::Hipped, RoofShape::Hipped, RoofShape::Flat]);
    let mut volumes = vec![Volume::new(range.outline(), programme.floors, Covering::over(range, shape, 0.45))];
    let side = rng.pick(&[-1.0, 1.0]);
    let wing = room.part([side * half, side * (half - 12.0)], back - OVERLAP..room.depth);
    volumes.push(Volume::new(wing.outline(), 2, Covering::along(wing, false, shape, 0.45)));
    if room.width > 44.0 && room.depth > 32.0 {
        let gym = room.part([-side * half, -side * (half - 15.0)], back - OVERLAP..room.depth - 3.0);
        volumes.push(Volume::hall(gym, 6.0, Covering::FLAT));
    }
    let mut design = Design::new(Style::Hall, volumes, range.front, rng);
    design.patches.push((Landscaping::Yard, room.centred(room.width + 4.0, FORECOURT - 3.0..room.depth + 3.0)));
    design.patches.push((Landscaping::CarPark, room.part([side * 6.0, side * half], -1.0..FORECOURT - 3.0)));
    design
        .patches
        .push((Landscaping::Playground, room.centred(12.0, (room.depth - 8.0).max(back + 2.0)..room.depth + 2.0)));
    // The pitch takes the largest field that is left: behind the school, or beside it.
    let beside =
        [-1.0, 1.0].map(|side| HalfPlane::new(room.at(side * (half + 5.0), 0.0), room.front.normal.perp() * side));
    let fields = [room.front.advanced(room.depth + 6.0), beside[0], beside[1]]
        .map(|edge| (edge, site.ground.inset(2.0).cut(edge)));
    let fields = fields.iter().filter(|(_, field)| !field.is_empty());
    let pitches = fields.filter_map(|(edge, field)| Rectangle::within(field, *edge, DVec2::new(72.0, 50.0)));
    let pitch = pitches.filter(|it| it.width.min(it.depth) > 16.0).max_by(|a, b| a.area().total_cmp(&b.area()));
    design.patches.extend(pitch.map(|pitch| (Landscaping::Pitch, pitch)));
    Some(design)
}

/// A range with two wings behind it. A town hall has a clock tower.
pub(super) fn hall(site: &BuildingSite, programme: &Programme) -> Option<Design> {
    /// In metres.
    const RANGE: f64 = 12.0;
    const WING: f64 = 8.0;
    let room = plinth(site, programme, DVec2::new(46.0, 28.0), DVec2::new(14.0, 9.0))?;
    let range = room.centred(room.width, 0.0..room.depth.min(RANGE));
    let roofed = |ground: Rectangle| {
        Volume::new(ground.outline(), programme.floors, Covering::over(ground, RoofShape::Hipped, 0.7))
    };
    let mut volumes = vec![roofed(range)];
    let sides: &[f64] =
        if room.width > 2.0 * WING + programme.court_for(programme.floors) { &[-1.0, 1.0] } else { &[1.0] };
    if room.depth > RANGE + 4.0 {
        for side in sides {
            volumes.push(roofed(
                room.part([side * room.width / 2.0, side * (room.width / 2.0 - WING)], RANGE - OVERLAP..room.depth),
            ));
        }
    }
    if programme.purpose == Use::Civic {
        let clock = range.centred(6.0, 0.0..6.0);
        volumes.push(Volume {
            above: programme.floors,
            ..Volume::ornament(clock, 10.0, Covering::over(clock, RoofShape::Pyramidal, 2.4))
        });
    }
    Some(Design { yard: Landscaping::Yard, ..Design::new(Style::Hall, volumes, range.front, programme.rng) })
}
