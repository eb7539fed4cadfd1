//! The sun as a picture for people, and as a table of facades.

use std::io::{self, Write};

use borough_core::space::{Field, bearing};
use borough_core::study::sun::{SunBand, SunDay, Sunlight};
use glam::IVec2;

use crate::drawing::round_length;
use crate::picture::Picture;
use crate::report::rounded;

const WHITE: [u8; 3] = [255; 3];
const BUILDING: [u8; 3] = [214, 217, 222];

pub(super) fn caption(day: SunDay) -> String {
    let trees = if day.has_trees { "with" } else { "without" };
    format!("Hours of direct sun on {}, every {} minutes, {trees} trees", day.date(), day.step)
}

/// North is up, and under it is a legend. A small area is enlarged by a whole number.
pub(super) fn map(hours: &Field<f32>, day: SunDay, credit: Option<&str>) -> Picture {
    /// In pixels.
    const NARROWEST: i32 = 680;
    const LINE: i32 = 22;
    let zoom = (NARROWEST - 1) / hours.size().max_element() + 1;
    let map = hours.size() * zoom;
    let colour = |pixel: IVec2| {
        hours.get(hours.first() + pixel / zoom).map_or(WHITE, |it| SunBand::of(it).map_or(BUILDING, |it| it.colour))
    };
    let mut picture = Picture::new(IVec2::new(map.x.max(NARROWEST), map.y + 3 * LINE + 8), colour);
    let line = |number: i32| IVec2::new(8, map.y + 8 + number * LINE);
    picture.write(line(0), &format!("{}. North is up.", caption(day)));
    let keys = SunBand::ALL.iter().map(|band| (band.colour, band.label)).chain([(BUILDING, "building")]);
    for ((colour, label), corner) in keys.zip((0..).map(|place| line(1) + IVec2::X * 95 * place)) {
        picture.fill([corner, corner + 13], colour, |_| true);
        picture.write(corner + IVec2::X * 18, label);
    }
    let metres = round_length(f64::from(130 / zoom)) as i32;
    picture.fill([line(2) + IVec2::Y * 5, line(2) + IVec2::new(metres * zoom - 1, 8)], [0; 3], |_| true);
    picture.write(line(2) + IVec2::X * (metres * zoom + 6), &format!("{metres} m    {}", credit.unwrap_or_default()));
    picture
}

pub(super) fn write_facades(sunlight: &Sunlight, file: &mut dyn Write) -> io::Result<()> {
    let mut table = csv::Writer::from_writer(file);
    table.write_record(["building", "use", "x", "z", "facing_deg", "floor", "area_m2", "hours"])?;
    for sunlit in &sunlight.buildings {
        let id = sunlit.lot.building.as_ref().map(|building| format!("building-{}", building.id));
        for it in &sunlit.elevations {
            let (place, facing) =
                (it.middle.map(|it| rounded(it, 2)), bearing(it.outward).round().rem_euclid(360.0) + 0.0);
            let (area, hours) = (rounded(it.area, 1), rounded(it.hours, 2));
            table.serialize((&id, sunlit.lot.purpose.name(), place.x, place.y, facing, it.floor, area, hours))?;
        }
    }
    table.flush()
}
