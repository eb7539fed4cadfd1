//! The sun as a picture for people, as a table of facades, and as JSON.

use std::io::{self, Write};

use borough_space::bearing;
use glam::IVec2;
use serde_json::{Value, json};

use super::json::{labelled, point, rounded};
use crate::export::picture::Picture;
use crate::export::plan::round_length;
use crate::sun::{Exposure, SunBand, SunDay, SunLoss, Sunlight};

const WHITE: [u8; 3] = [255; 3];
const BUILDING: [u8; 3] = [214, 217, 222];

pub fn caption(day: SunDay) -> String {
    let trees = if day.has_trees { "with" } else { "without" };
    format!("Hours of direct sun on {}, every {} minutes, {trees} trees", day.date(), day.step)
}

/// North is up, and under it is a legend. A small area is enlarged by a whole number.
pub fn map(Sunlight { hours, mapped, .. }: &Sunlight, day: SunDay, credit: Option<&str>) -> Picture {
    /// In pixels.
    const NARROWEST: i32 = 680;
    const LINE: i32 = 22;
    let zoom = (NARROWEST - 1) / hours.size().max_element() + 1;
    let map = hours.size() * zoom;
    let colour = |pixel: IVec2| {
        let column = hours.first() + pixel / zoom;
        hours
            .get(column)
            .filter(|_| mapped.is_on_the_map(column.as_dvec2() + 0.5))
            .map_or(WHITE, |it| SunBand::of(it).map_or(BUILDING, |it| it.colour))
    };
    let mut picture = Picture::new(IVec2::new(map.x.max(NARROWEST), map.y + 3 * LINE + 8), colour);
    let line = |number: i32| IVec2::new(8, map.y + 8 + number * LINE);
    picture.write(line(0), &format!("{}. North is up.", caption(day)));
    let keys = SunBand::ALL.iter().map(|band| (band.colour, band.label)).chain([(BUILDING, "building")]);
    picture.write_legend(line(1), 95, keys);
    let metres = round_length(f64::from(130 / zoom)) as i32;
    picture.write_scale(line(2), metres * zoom, &format!("{metres} m    {}", credit.unwrap_or_default()));
    picture
}

/// With a `credit`, its first row has that in a last column.
pub fn write_facades(sunlight: &Sunlight, mut credit: Option<&str>, file: &mut dyn Write) -> io::Result<()> {
    let mut table = csv::Writer::from_writer(file);
    table.write_record(
        ["building", "use", "x", "z", "facing_deg", "floor", "area_m2", "hours"]
            .into_iter()
            .chain(credit.map(|_| "credit")),
    )?;
    for sunlit in &sunlight.buildings {
        let id = sunlit.lot.building.as_ref().map(|building| format!("building-{}", building.id));
        for it in &sunlit.elevations {
            let place = it.middle.map(|it| rounded(it, 2));
            let facing = bearing(it.outward).round().rem_euclid(360.0) + 0.0;
            let area = rounded(it.area, 1);
            let hours = rounded(it.hours, 2);
            let last = Vec::from_iter(credit.as_mut().map(std::mem::take));
            table
                .serialize(((&id, sunlit.lot.purpose.name(), place.x, place.y, facing, it.floor, area, hours), last))?;
        }
    }
    table.flush()
}

/// The figures of the whole area, and of each open space.
pub fn to_json(sunlight: &Sunlight, day: SunDay, latitude: f64) -> Value {
    let summary = sunlight.summary();
    let mut result = json!({ "date": day.date(), "step_min": day.step, "trees": day.has_trees });
    result["latitude_deg"] = latitude.into();
    result["mean_hours"] = json!(summary.open_land.mean_hours());
    result["open_2h_share"] = json!(summary.open_land.sunny_share());
    result["facade_90min_share"] = json!(summary.facade_share);
    result["homes_90min_share"] = json!(summary.homes_share);
    result["data_share"] = json!(sunlight.mapped.share());
    result["edge_residents_share"] = json!(sunlight.edge_share());
    let guessed = sunlight.buildings.iter().flat_map(|it| &it.lot.building).filter(|it| it.is_guessed()).count();
    if guessed > 0 {
        result["guessed_height_share"] = json!(guessed as f64 / sunlight.buildings.len() as f64);
    }
    let spaces = sunlight.spaces.iter().map(|it| {
        let area = it.exposure.area as u64;
let [hours, share] = exposed(it.exposure);
        json!({ "kind": it.kind, "name": it.name, "at": point(it.middle), "area_m2": area, "mean_hours": hours, "open_2h_share": share })
    });
    result["open_spaces"] = spaces.collect();
    result
}

fn exposed(exposure: Exposure) -> [f64; 2] {
    [exposure.mean_hours(), exposure.sunny_share()].map(|it| rounded(it, 3))
}

/// Each pair is of before and after.
pub fn loss_to_json(loss: &SunLoss) -> Value {
    let buildings = loss.buildings.iter().filter_map(|it| {
        let building = it.lot.building.as_ref()?;
        let (wall, left) = it.worst;
        let fields = json!({
            "id": format!("building-{}", building.id),
            "at": point(building.bounds().centre()),
            "facade_mean_hours": it.mean_hours.map(|hours| rounded(hours, 2)),
            "worst_facade_hours": ([wall.hours, left].map(|hours| rounded(hours, 2))),
            "homes_falling_short": it.homes_lost.round() as u64,
        });
        Some(labelled(fields, &it.lot.label))
    });
    let spaces = loss.spaces.iter().map(|it| {
        let [before, after] = it.exposures.map(exposed);
        json!({ "kind": it.kind, "name": it.name, "at": point(it.middle), "mean_hours": [before[0], after[0]], "open_2h_share": [before[1], after[1]], "harmed": it.is_harmed() })
    });
    json!({ "buildings": buildings.collect::<Value>(), "open_spaces": spaces.collect::<Value>() })
}
