//! The schedule of accommodation of each rebuilt district, beside its brief.

use borough_space::document::printable;
use borough_town::layout::HomeType;
use borough_town::scenario::{Brief, District};
use maud::{Markup, html};

use super::super::case::Case;
use crate::measure::{Accommodation, Schedule};
use crate::page::{count, listed};

const TYPES: [&str; 4] = ["Terraced", "Semis", "Detached", "Flats"];
const SIZES: [&str; 4] = ["1 bed", "2 bed", "3 bed", "4+ bed"];

pub(super) fn section(cases: &[Case<'_>]) -> Markup {
    html! { @for case in cases { @for district in case.rebuilt_districts() {
        @let schedule = Schedule::of(&mut case.town.borrow_mut(), &district.area);
        @if !schedule.blocks.is_empty() {
            h3 { "Schedule of " (case.name) ", " (printable(&district.name)) }
            (table(&schedule, district))
            p.note { "New buildings only. Blocks are numbered from north to south. Floor areas are gross." }
        }
    } } }
}

/// Its heading, what it reads of some buildings, and what the brief asks for.
struct Column {
    heading: String,
    read: Box<dyn Fn(&Accommodation) -> f64>,
    asked: Option<f64>,
}

/// Those of which something is built or asked for.
fn columns(total: &Accommodation, district: &District) -> Vec<Column> {
    let brief = &district.brief;
    let mut columns = Vec::new();
    let homes = district.homes.map_or(total.all_homes(), f64::from);
    let mut add = |heading: &str, asked: Option<f64>, read: Box<dyn Fn(&Accommodation) -> f64>| {
        if read(total) > 0.0 || asked.is_some_and(|asked| asked > 0.0) {
            columns.push(Column { heading: heading.into(), read, asked });
        }
    };
    add("Homes", district.homes.map(f64::from), Box::new(Accommodation::all_homes));
    for kind in HomeType::ALL.map(|kind| kind as usize) {
        add(TYPES[kind], brief.mix().map(|mix| mix[kind] * homes), Box::new(move |it| it.homes[kind]));
    }
    for (size, shares) in brief.bedrooms().into_iter().flat_map(|shares| (0..4).map(move |size| (size, shares))) {
        add(SIZES[size], Some(shares[size] * homes), Box::new(move |it| it.bedrooms[size]));
    }
    for (place, purpose) in Brief::USES.into_iter().enumerate() {
        add(&format!("m² {}", purpose.name()), brief.floor_areas[place], Box::new(move |it| it.floor_areas[place]));
    }
    add("Parking", brief.parking.map(|each| each * homes), Box::new(|it| it.parking));
    columns
}

fn table(schedule: &Schedule, district: &District) -> Markup {
    let columns = columns(&schedule.total, district);
    let cells = |holds: &Accommodation| {
        html! {
            @for number in columns.iter().map(|column| (column.read)(holds)) { td { @if number > 0.0 { (count(number)) } } }
            td { @if let Some([fewest, most]) = holds.floors { (fewest) @if most > fewest { "–" (most) } } }
        }
    };
    html! {
        div.scrolls { table.schedule {
            thead { tr { th { "Street block" } th { "ha" } @for column in &columns { th { (column.heading) } } th { "Floors" } } }
            tbody {
                @for (block, number) in schedule.blocks.iter().zip(1..) {
                    @let streets = &block.streets[..block.streets.len().min(2)];
                    tr { th { (number) " " span.unit { (printable(&listed(streets, "and"))) } } td { (format!("{:.2}", block.ground.area() / 1e4)) } (cells(&block.holds)) }
                }
                @if schedule.kerb_spaces > 0.0 {
                    tr { th { "Along the new streets" } td {} (cells(&Accommodation { parking: schedule.kerb_spaces, ..Accommodation::default() })) }
                }
                tr.own { th { "In all" } td { (format!("{:.2}", 100.0 * district.area.km2())) } (cells(&schedule.total)) }
                @if columns.iter().any(|column| column.asked.is_some()) {
                    tr { th { "The brief" } td {} @for column in &columns { td { (column.asked.map(count).unwrap_or_default()) } } td {} }
                }
            }
        } }
    }
}
