//! Daylight as a table of windows, as a plan, and as JSON.

use std::io::{self, Write};

use borough_space::{Field, Window as Pixels, bearing};
use borough_town::daylight::Window;
use glam::{DVec2, IVec2, Vec3Swizzles};
use serde_json::{Value, json};

use super::json::{labelled, point, rounded};
use super::picture::Picture;
use super::plan::round_length;
use super::spreadsheet::as_text;
use crate::daylight::{Daylight, DaylightBand, DaylightLoss, Light, LightChange, LitBuilding};

const COLUMNS: [&str; 12] =
    ["scenario", "building", "address", "use", "x", "y", "z", "bearing_deg", "floor", "vsc", "apsh", "apsh_winter"];
const COLUMNS_OF_A_CHANGE: [&str; 6] =
    ["vsc_today", "ratio", "harmed", "apsh_today", "apsh_winter_today", "sunlight_harmed"];

fn id_of(lit: &LitBuilding) -> Option<String> {
    lit.lot.building.as_ref().map(|building| format!("building-{}", building.id))
}

/// A row for each window of each named scenario. A cell is empty where its test was not run. With a `credit`, the first row
/// has that in a last column.
pub fn write_windows(named: &[(&str, &Daylight)], mut credit: Option<&str>, file: &mut dyn Write) -> io::Result<()> {
    let has_changes = named.iter().any(|(_, daylight)| daylight.is_of_a_proposal());
    let mut table = csv::Writer::from_writer(file);
    let changes = COLUMNS_OF_A_CHANGE.into_iter().filter(|_| has_changes);
    table.write_record(COLUMNS.into_iter().chain(changes).chain(credit.map(|_| "credit")))?;
    for (name, lit) in named.iter().flat_map(|(name, it)| it.buildings.iter().map(move |lit| (name, lit))) {
        let address = as_text(&lit.lot.label.title().unwrap_or_default());
        let building = [as_text(name), id_of(lit).unwrap_or_default(), address, lit.lot.purpose.name().into()];
        let mut changes = lit.changes();
        for (window, &light) in lit.windows.iter().zip(&lit.lights) {
            let change = changes.next().map(cells_of_a_change).unwrap_or_default();
            let cells = building.iter().cloned().chain(cells_of(window, light));
            let last = credit.as_mut().map(std::mem::take).map(str::to_owned);
            table.write_record(cells.chain(change.into_iter().filter(|_| has_changes)).chain(last))?;
        }
    }
    table.flush()
}

fn cell(number: f64, decimals: u32) -> String {
    rounded(number, decimals).to_string()
}

fn sunlight_cells(light: Light) -> [String; 2] {
    light.sunlight().map(|periods| periods.map(|it| cell(it, 1))).unwrap_or_default()
}

fn cells_of(window: &Window, light: Light) -> [String; 8] {
    let [x, y, z] = window.middle.to_array().map(|it| cell(it, 3));
    let [year, winter] = sunlight_cells(light);
    let facing = cell(bearing(window.outward).rem_euclid(360.0), 2);
    [x, y, z, facing, window.floor.to_string(), cell(light.vsc(), 2), year, winter]
}

fn cells_of_a_change(change: LightChange) -> [String; 6] {
    let verdict = |fails: bool| if fails { "yes" } else { "no" }.to_owned();
    let [year, winter] = sunlight_cells(change.before);
    let sunless = change.loses_its_sun().map(verdict);
    let [today, ratio] = [cell(change.before.vsc(), 2), cell(change.ratio(), 3)];
    [today, ratio, verdict(change.is_harmed()), year, winter, sunless.unwrap_or_default()]
}

/// North is up. Each stack of windows is a dot in the colour of its worst: by its loss if it stays in a proposal.
pub fn map(daylight: &Daylight, credit: Option<&str>) -> Picture {
    /// In pixels.
    const SIDE: f64 = 1400.0;
    const LINE: i32 = 22;
    const BUILDING: [u8; 3] = [176, 180, 188];
    const NEW: [u8; 3] = [60, 64, 72];
    let bounds = daylight.mapped.bounds().grown(20.0);
    let grain = bounds.size().max_element() / SIDE;
    let pixels = Pixels { first: (bounds.min / grain).floor().as_ivec2(), size: (bounds.size() / grain).as_ivec2() };
    let mut plan = Field::filled(pixels, [255; 3]);
    for (lit, building) in daylight.buildings.iter().filter_map(|lit| Some((lit, lit.lot.building.as_ref()?))) {
        let colour = if daylight.is_of_a_proposal() && lit.lot.is_new() { NEW } else { BUILDING };
        for run in &building.shape.runs_of_cells(pixels, grain) {
            plan.values[pixels.indices(run)].fill(colour);
        }
    }
    let size = IVec2::new(pixels.size.x.max(760), pixels.size.y + 3 * LINE + 8);
    let mut picture = Picture::new(size, |pixel| plan.get(pixels.first + pixel).unwrap_or([255; 3]));
    let (title, bands) = if daylight.is_of_a_proposal() {
        (
            "What the proposal does to the worst window of each bay (BRE 209, vertical sky component)",
            DaylightBand::OF_LOSS,
        )
    } else {
        ("The vertical sky component of the darkest window of each bay", DaylightBand::OF_LIGHT)
    };
    let radius = ((1.1 / grain) as i32).clamp(1, 6);
    for (rank, at) in dots(daylight, &bands) {
        let middle = (at / grain).floor().as_ivec2() - pixels.first;
        let is_in_the_dot =
            |pixel: IVec2| pixel.y < pixels.size.y && pixel.distance_squared(middle) <= radius * radius + 1;
        picture.fill([middle - radius, middle + radius], bands[rank].colour, is_in_the_dot);
    }
    let line = |number: i32| IVec2::new(8, pixels.size.y + 8 + number * LINE);
    picture.write(line(0), &format!("{title}. North is up."));
    let new = daylight.is_of_a_proposal().then_some((NEW, "new building"));
    picture.write_legend(line(1), 150, bands.iter().map(|band| (band.colour, band.label)).chain(new));
    let metres = round_length(130.0 * grain);
    picture.write_scale(
        line(2),
        (f64::from(metres) / grain) as i32,
        &format!("{metres} m    {}", credit.unwrap_or_default()),
    );
    picture
}

/// Each window's place among the bands and its (x, z), from the best to the worst.
fn dots(daylight: &Daylight, bands: &[DaylightBand]) -> Vec<(usize, DVec2)> {
    let mut dots = Vec::new();
    for lit in &daylight.buildings {
        let own: Vec<DaylightBand> = if daylight.is_of_a_proposal() {
            lit.changes().map(DaylightBand::of_loss).collect()
        } else {
            lit.lights.iter().map(|light| DaylightBand::of_light(light.vsc())).collect()
        };
        let rank = |band: DaylightBand| bands.iter().position(|it| *it == band).unwrap_or(0);
        dots.extend(own.into_iter().map(rank).zip(lit.windows.iter().map(|window| window.middle.xz())));
    }
    dots.sort_by_key(|(rank, _)| *rank);
    dots
}

pub fn to_json(daylight: &Daylight) -> Value {
    let summary = daylight.summary();
    let mut result =
        json!({ "windows": summary.windows, "vsc_mean": summary.vsc_mean, "vsc_27_share": summary.vsc_27_share });
    result["data_share"] = daylight.mapped.share().into();
    let guessed = daylight.buildings.iter().flat_map(|it| &it.lot.building).filter(|it| it.is_guessed()).count();
    if guessed > 0 {
        result["guessed_height_share"] = json!(guessed as f64 / daylight.buildings.len() as f64);
    }
    if daylight.is_of_a_proposal() {
        let loss = DaylightLoss::of(daylight);
        result["harmed"] = loss.harmed().into();
        result["daylight_lost"] = loss_to_json(&loss).into();
    }
    result
}

pub fn loss_to_json(loss: &DaylightLoss<'_>) -> Vec<Value> {
    let rows = loss.buildings.iter().map(|it| {
        let fields = json!({
            "building": id_of(it.lit),
            "windows": it.lit.windows.len(),
            "harmed": it.harmed,
            "worst_ratio": rounded(it.worst_ratio, 3),
            "sunlight_harmed": it.sunless,
            "use": it.lit.lot.purpose.name(),
            "at": point(it.lit.lot.middle),
        });
        labelled(fields, &it.lit.lot.label)
    });
    rows.collect()
}
