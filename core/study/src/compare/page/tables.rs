//! The figures, what is lost and gained, and what differs.

use borough_space::bearing;
use borough_space::document::printable;
use borough_town::scenario::{Parameter, Scenario};
use maud::{Markup, html};

use super::super::case::Case;
use super::super::{Comparison, Spread};
use crate::measure::{Balance, Figure, Tally};
use crate::page::{compass_point, count, counted, label};
use crate::sun::SunLoss;

pub(super) type Row = (usize, &'static Figure);

/// Each use of land, its colour, and that of text on it.
const BUDGET: [(&str, &str, &str); 5] = [
    ("street_land_share", "#5b6069", "#fff"),
    ("lot_land_share", "#f2cf6a", "#000"),
    ("park_land_share", "#3f9a62", "#fff"),
    ("water_land_share", "#a9cfe6", "#000"),
    ("unallocated_land_share", "#e9e6df", "#000"),
];

pub(super) fn figures(comparison: &Comparison, rows: &[Row], is_grouped: bool) -> Markup {
    let names = &comparison.names;
    html! {
        div.scrolls { table.figures {
            thead { tr { th {} @for name in names { th { (printable(name)) } } @for name in &names[1..] { th { "Change" @if names.len() > 2 { " with " (printable(name)) } } } } }
            tbody { @for group in rows.chunk_by(|a, b| a.1.group == b.1.group) {
                @if is_grouped { tr.group { th colspan=(2 * names.len()) { (group[0].1.group) } } }
                @for &(row, figure) in group {
                    tr data-key=(figure.key) {
                        th title=(figure.definition) { (label(figure)) }
                        @for index in 0..names.len() { td { (Spread::show(comparison.spread(index, row), figure)) } }
                        @for change in (1..names.len()).map(|index| comparison.change(index, row)) {
                            td class=(if change.is_some_and(|it| it.is_clear(figure)) { "clear" } else { "luck" }) {
                                (change.map_or("no data".into(), |change| change.show_change(figure)))
                            }
                        }
                    }
                }
            } }
        } }
    }
}

pub(super) fn land_budget(comparison: &Comparison) -> Markup {
    let rows: Vec<Row> = BUDGET.iter().filter_map(|(key, ..)| comparison.row(key)).collect();
    html! {
        @for (index, name) in comparison.names.iter().enumerate() {
            div.note { (printable(name)) }
            div.budget { @for (&(row, figure), (_, colour, ink)) in rows.iter().zip(BUDGET) {
                @let share = comparison.spread(index, row).map_or(0.0, |it| it.mean);
                span title=(figure.name) style=(format!("width:{:.1}%;background:{colour};color:{ink}", 100.0 * share)) {
                    @if share > 0.08 { (figure.name) }
                }
            } }
        }
        (figures(comparison, &rows, false))
    }
}

pub(super) fn balances(cases: &[Case<'_>]) -> Markup {
    type Kind = (&'static str, fn(Balance) -> Option<Tally>);
    let kinds: [Kind; 4] = [
        ("Homes", |it| Some(it.homes)),
        ("Jobs", |it| Some(it.jobs)),
        ("Trees", |it| it.trees),
        ("Buildings", |it| Some(it.buildings)),
    ];
    let options = || cases.iter().filter_map(|case| Some((&case.name, case.balance?)));
    html! {
        div.scrolls { table #balance {
            thead {
                tr { th {} @for (name, _) in options() { th colspan="3" { (name) } } }
                tr.unit { th {} @for _ in options() { td { "lost" } td { "new" } td { "net gain" } } }
            }
            tbody { @for (kind, of) in kinds {
                tr { th { (kind) } @for (_, balance) in options() {
                    @match of(balance) {
                        Some(Tally { lost, gained }) => { td { (count(lost)) } td { (count(gained)) } td.clear { @if gained > lost { "+" } (count(gained - lost)) } },
                        None => td colspan="3" { "not counted in so large an area" },
                    }
                } }
            } }
        } }
    }
}

/// Those that lose most.
pub(super) fn lost_sun(name: &str, loss: &SunLoss) -> Markup {
    const MOST: usize = 6;
    let hours = |[before, after]: [f64; 2]| format!("{before:.1} → {after:.1} h");
    let unlisted = loss.buildings.len().saturating_sub(MOST) + loss.spaces.len().saturating_sub(MOST);
    html! {
        @if !loss.buildings.is_empty() || !loss.spaces.is_empty() {
            div.scrolls { table.lost {
                thead { tr { th { "Shaded by " (name) } th { "Mean sun" } th { "Worst wall, or ground with 2 h" } th { "Falls short" } } }
                tbody {
                    @for it in loss.buildings.iter().take(MOST) {
                        @let (label, (wall, left), at) = (&it.lot.label, it.worst, it.lot.bounds().centre());
                        @let facing = compass_point(bearing(wall.outward));
                        tr {
                            th { (label.name.as_deref().or(label.address.as_deref()).map_or("A building".into(), printable)) (format!(" at {:.0}, {:.0}", at.x, at.y)) }
                            td { (hours(it.mean_hours)) }
                            td { (facing) ", " @if wall.floor == 0 { "ground floor" } @else { "floor " (wall.floor) } ": " (hours([wall.hours, left])) }
                            td { @if it.homes_lost >= 0.5 { span.missed { (counted(it.homes_lost, "home")) } } @else { "no" } }
                        }
                    }
                    @for it in loss.spaces.iter().take(MOST) {
                        @let [before, after] = it.exposures;
                        tr {
                            th { (it.name.clone().unwrap_or_else(|| format!("A {}", it.kind))) (format!(" at {:.0}, {:.0}", it.middle.x, it.middle.y)) }
                            td { (hours([before.mean_hours(), after.mean_hours()])) }
                            td { (format!("{:.0}% → {:.0}%", 100.0 * before.sunny_share(), 100.0 * after.sunny_share())) }
                            td { @if it.is_harmed() { span.missed { "yes" } } @else { "no" } }
                        }
                    }
                }
            } }
            @if unlisted > 0 { p.note { "And " (unlisted) " more that lose less; " code { "--sun --json" } " lists them all." } }
        }
    }
}

pub(super) fn differences(comparison: &Comparison) -> Markup {
    let names = &comparison.names;
    let each = |value: &dyn Fn(&Scenario) -> String| comparison.scenarios.iter().map(value).collect::<Vec<String>>();
    let parameters =
        Parameter::all().iter().map(|it| (it.key, each(&|scenario| format!("{} {}", scenario.value(it), it.unit))));
    let lists = [
        ("districts", "district"),
        ("pinned places", "place"),
        ("drawn streets", "street"),
        ("drawn buildings", "building"),
        ("removals", "remove"),
    ]
    .map(|(name, key)| (name, each(&|scenario| listed(&scenario.to_json(), key))));
    let all = [("seed", each(&|scenario| scenario.seed().into()))].into_iter().chain(parameters).chain(lists);
    let differing: Vec<_> = all.filter(|(_, values)| values.iter().any(|value| *value != values[0])).collect();
    html! {
        @if differing.is_empty() { p { "Nothing: the scenarios are the same." } } @else {
            div.scrolls { table.words #differences {
                thead { tr { th {} @for name in names { th { (printable(name)) } } } }
                tbody { @for (key, values) in differing { tr { th { (key) } @for value in values { td { (printable(&value)) } } } } }
            } }
        }
    }
}

/// One of a scenario's lists in words; a long one, as its length.
fn listed(scenario: &str, key: &str) -> String {
    let scenario: serde_json::Value = serde_json::from_str(scenario).unwrap_or_default();
    let field = |(key, value): (&String, &serde_json::Value)| match value.as_str() {
        Some(text) if key == "name" || key == "use" => text.to_owned(),
        _ => format!("{key} {}", value.to_string().replace(".0,", ",").replace(".0]", "]").trim_end_matches(".0")),
    };
    let items = scenario[key].as_array().into_iter().flatten().filter_map(|item| item.as_object());
    let items: Vec<String> = items.map(|item| item.iter().map(field).collect::<Vec<String>>().join(", ")).collect();
    match items.join("; ") {
        _ if items.is_empty() => "none".into(),
        words if words.len() > 1500 => format!("{}, as its file has them", items.len()),
        words => words,
    }
}
