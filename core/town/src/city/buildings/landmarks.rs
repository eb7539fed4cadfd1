//! The few large buildings that stand among the many small ones.

use borough_space::Rectangle;
use glam::DVec2;

use super::design::{Design, OVERLAP, Volume};
use super::materials::Covering;
use super::{BuildingSite, Programme};
use crate::layout::{Landscaping, RoofShape, Style};

/// The rectangle that a large building stands within: no more than `most` or the coverage, and no less than `least`.
pub(super) fn plinth(site: &BuildingSite, programme: &Programme, most: DVec2, least: DVec2) -> Option<Rectangle> {
    let fit = Rectangle::within(&site.ground, site.front, most)?;
    let scale = (programme.coverage * site.lot_area / fit.area()).min(1.0).sqrt();
    Some(fit.centred(fit.width * scale, 0.0..fit.depth * scale)).filter(|it| it.width >= least.x && it.depth >= least.y)
}

/// A tower on the street, a nave, a transept and a choir.
pub(super) fn church(site: &BuildingSite, programme: &Programme) -> Option<Design> {
    let room = plinth(site, programme, DVec2::new(38.0, 72.0), DVec2::new(14.0, 22.0))?;
    let length = room.depth;
    let breadth = (0.62 * room.width).min(0.36 * length);
    let side = (0.6 * breadth).clamp(6.0, 11.0);
    let height = (0.85 * breadth).clamp(7.0, 17.0);
    let steep = |ground: Rectangle, is_across: bool| Covering::along(ground, is_across, RoofShape::Gabled, 1.1);
    let nave = room.centred(breadth, 0.0..0.84 * length);
    let choir = room.centred(0.66 * breadth, 0.84 * length - OVERLAP..length);
    let tower = room.centred(side, 0.0..side);
    let mut volumes = vec![
        Volume::hall(nave, height, steep(nave, false)),
        Volume::hall(choir, 0.8 * height, Covering::over(choir, RoofShape::Hipped, 1.1)),
        Volume::ornament(tower, 2.3 * height, Covering::over(tower, RoofShape::Pyramidal, 3.6)),
    ];
    for edge in [-0.5, 0.5] {
        let span = [edge * (breadth - OVERLAP), edge * room.width.min(1.7 * breadth)];
        let transept = room.part(span, 0.76 * length - 0.75 * breadth..0.76 * length);
        volumes.push(Volume::hall(transept, height, steep(transept, true)));
    }
    let mut design = Design::new(Style::Church, volumes, room.front, programme.rng);
    design.patches.push((Landscaping::Yard, room.centred(room.width, -20.0..side)));
    Some(design)
}

/// A high vault between two low aisles.
pub(super) fn market_hall(site: &BuildingSite, programme: &Programme) -> Option<Design> {
    let room = plinth(site, programme, DVec2::new(52.0, 32.0), DVec2::new(20.0, 15.0))?;
    let aisle = 0.24 * room.depth;
    let vault = room.centred(room.width, aisle - OVERLAP..room.depth - aisle + OVERLAP);
    let aisles = [0.0..aisle, room.depth - aisle..room.depth]
        .map(|ys| Volume::hall(room.centred(room.width, ys), 5.0, Covering::FLAT));
    let volumes =
        aisles.into_iter().chain([Volume::hall(vault, 9.0, Covering::over(vault, RoofShape::Round, 0.7))]).collect();
    Some(Design { yard: Landscaping::Yard, ..Design::new(Style::Station, volumes, room.front, programme.rng) })
}

/// A forecourt, a booking hall with a clock tower, and a vaulted shed.
pub(super) fn station(site: &BuildingSite, programme: &Programme) -> Option<Design> {
    /// In metres.
    const FORECOURT: f64 = 9.0;
    const HALL: f64 = 11.0;
    let room = plinth(site, programme, DVec2::new(66.0, 62.0), DVec2::new(26.0, 30.0))?;
    let hall = room.centred(room.width, FORECOURT..FORECOURT + HALL);
    let shed = room.centred((0.7 * room.width).min(36.0), FORECOURT + HALL - OVERLAP..room.depth);
    let clock = hall.part([hall.width / 2.0 - 6.0, hall.width / 2.0], 0.0..6.0);
    let volumes = vec![
        Volume::hall(hall, 10.0, Covering::over(hall, RoofShape::Hipped, 0.7)),
        Volume::hall(shed, 8.0, Covering::along(shed, false, RoofShape::Round, 0.6)),
        Volume::ornament(clock, 22.0, Covering::over(clock, RoofShape::Pyramidal, 1.6)),
    ];
    let mut design =
        Design { yard: Landscaping::Yard, ..Design::new(Style::Station, volumes, hall.front, programme.rng) };
    design.patches.push((Landscaping::CarPark, room.part([4.0, room.width / 2.0], 0.0..FORECOURT - 3.0)));
    Some(design)
}

/// Sheds side by side behind a car park, and a chimney.
pub(super) fn factory(site: &BuildingSite, programme: &Programme) -> Option<Design> {
    /// In metres.
    const CAR_PARK: f64 = 12.0;
    const SHED: f64 = 15.0;
    let mut rng = programme.rng;
    let room = plinth(site, programme, DVec2::new(90.0, 70.0), DVec2::new(26.0, 30.0))?;
    let count = (room.width / SHED).round();
    let shed = |index: u32| {
        let edge = |index: u32| (f64::from(index) / count - 0.5) * room.width;
        let back = if index.is_multiple_of(3) { room.depth } else { room.depth - rng.between(0.0, 0.25) * room.depth };
        let ground = room.part([edge(index) - OVERLAP, edge(index + 1)], CAR_PARK..back);
        Volume::hall(ground, 7.0, Covering::along(ground, false, RoofShape::Gabled, 0.4))
    };
    let mut volumes: Vec<Volume> = (0..count as u32).map(shed).collect();
    let chimney = room.part([1.0 - room.width / 2.0, 3.8 - room.width / 2.0], room.depth - 4.0..room.depth - 1.2);
    volumes.push(Volume::ornament(chimney, 30.0, Covering::FLAT));
    let door = room.centred(0.0, CAR_PARK..room.depth).front;
    let mut design = Design { yard: Landscaping::Yard, ..Design::new(Style::Works, volumes, door, programme.rng) };
    design.patches.push((Landscaping::CarPark, room.centred(room.width, 0.0..CAR_PARK - 2.0)));
    Some(design)
}
