//! A comparison as one page that needs no other file and runs no script. `maud` escapes all text that goes in.

use std::io;

use borough_core::cli::warn;
use borough_core::{Area, Atlas, Figure, Network, Parameter, Plot, Study, printable};
use glam::DVec2;
use maud::{DOCTYPE, Markup, PreEscaped, html};

use super::{Comparison, Spread, letter, views};
use crate::drawing::{Drawing, Theme};

const IN_BRIEF: [&str; 7] = [
    "residents",
    "school_5min_residents",
    "school_10min_residents",
    "access_15min_share",
    "floor_area_ratio",
    "intersections_per_km2",
    "park_m2_per_resident",
];

/// From G. Boeing, "Urban spatial order", Applied Network Science 4:67 (2019). The link-node ratio is half its mean degree.
const REAL_FIGURES: [&str; 6] =
    ["orientation_order", "median_segment_m", "circuity", "link_node_ratio", "dead_end_share", "four_way_share"];
const REAL_CITIES: [(&str, [f64; 6]); 6] = [
    ("Chicago", [0.899, 105.0, 1.016, 1.67, 0.074, 0.507]),
    ("Manhattan", [0.669, 82.0, 1.017, 1.755, 0.027, 0.572]),
    ("Barcelona", [0.108, 78.0, 1.052, 1.57, 0.078, 0.303]),
    ("Paris", [0.016, 72.0, 1.023, 1.555, 0.050, 0.240]),
    ("London", [0.015, 70.0, 1.061, 1.28, 0.251, 0.070]),
    ("Rome", [0.005, 74.0, 1.070, 1.41, 0.161, 0.145]),
];

type Row = (usize, &'static Figure);

fn rows(keys: &[&str]) -> Vec<Row> {
    keys.iter().filter_map(|key| Figure::all().iter().enumerate().find(|(_, figure)| figure.key == *key)).collect()
}

pub(super) fn of(comparison: &Comparison, has_views: bool) -> io::Result<Markup> {
    let Comparison { scenarios, area, seeds, .. } = comparison;
    let names: Vec<String> = comparison.names.iter().map(|name| printable(name)).collect();
    let mut atlases: Vec<Atlas> = scenarios.iter().cloned().map(Atlas::new).collect();
    let studies: Vec<Study> = atlases.iter_mut().map(|atlas| Study::of(atlas, area)).collect();
    let drawings: Vec<Drawing<'_>> =
        studies.iter().zip(&mut atlases).map(|(study, atlas)| Drawing::new(study, atlas)).collect::<io::Result<_>>()?;
    let views = if has_views {
        views::draw(&studies).inspect_err(|cause| warn(&format!("the page has no views: {cause}")))
    } else {
        Err("they were left out with --no-views".into())
    };
    let maps = |theme: Theme| {
        html! {
            div.side-by-side { @for (drawing, name) in drawings.iter().zip(&names) { figure.map { (drawing.svg(name, theme)) } } }
        }
    };
    let ground = match (&comparison.district, area) {
        (Some(name), _) => format!("The district “{}”", printable(name)),
        (None, Area::Disc { centre, radius }) => format!("Within {radius:.0} m of {:.0}, {:.0}", centre.x, centre.y),
        (None, _) => String::new(),
    };
    let title = names.join(" and ");
    Ok(html! {
        (DOCTYPE)
        html lang="en" {
            head {
                meta charset="utf-8";
                meta name="viewport" content="width=device-width, initial-scale=1";
                link rel="icon" href="data:,";
                title { (title) }
                style { (PreEscaped(include_str!("page.css"))) }
            }
            body {
                h1 { (title) }
                p { (ground) ", " (format!("{:.2}", area.km2())) " km². Figures are over " (seeds) " seeds. Maps and views show seed " (printable(scenarios[0].seed())) "." }
                h2 { "In brief" }
                (figure_table(comparison, &names, &rows(&IN_BRIEF), false))
                @for (study, name) in studies.iter().zip(&names) {
                    @if let Some(share) = study.figure("guessed_height_share").filter(|&share| share > 0.0) {
                        p.guessed { "In " (name) ", " (format!("{:.0}%", 100.0 * share)) " of heights are guessed. Floor areas, dwellings and residents rest on them." }
                    }
                }
                p {
                    "A figure is a mean ± its standard deviation over the seeds. A change is taken seed by seed, ± its 95% interval. "
                    "It is " b { "bold" } " where that leaves out zero; a grey one may be luck."
                    @if *seeds == 1 { " With one seed, luck cannot be ruled out for any." }
                }
                section.whole { h2 { "What differs" } (differences(comparison, &names)) }
                section.whole #views {
                    h2 { "Views" }
                    @match &views {
                        Ok(views) => @for (index, kind) in ["from the street", "from above"].iter().enumerate() {
                            div.side-by-side { @for (pair, name) in views.iter().zip(&names) {
                                figure { img src=(pair[index]) alt={ (name) ", " (kind) }; figcaption { (name) ", " (kind) } }
                            } }
                        },
                        Err(cause) => p { "There are no views, because " (printable(cause)) "." },
                    }
                }
                section.whole { h2 { "Land use" } (maps(Theme::Uses)) }
                h2 { "Walking time from each home" }
                @for destination in Plot::DESTINATIONS {
                    section.whole { h3 { "To the nearest " (destination.name()) } (maps(Theme::Walk(Some(destination)))) }
                }
                section.whole { h3 { "The longest of the four" } (maps(Theme::Walk(None))) }
                section.whole {
                    h2 { "Streets" }
                    div.roses { @for (study, name) in studies.iter().zip(&names) { figure.rose { (rose(&study.network)) figcaption { (name) } } } }
                    (beside_real_cities(comparison, &names))
                }
                h2 { "All figures" }
                (figure_table(comparison, &names, &Figure::all().iter().enumerate().collect::<Vec<Row>>(), true))
                section.whole {
                    h2 { "To make this page again" }
                    pre #command { (command()) }
                    p { "Borough " (env!("CARGO_PKG_VERSION")) ", generator version " (scenarios[0].generator()) "." }
                    @for (scenario, name) in scenarios.iter().zip(&names) {
                        @match (scenario.basemap(), scenario.credit()) {
                            (Some(_), Some(credit)) => p { (name) " is a real town. Map data " (credit) "." },
                            (Some(_), None) => p { (name) " is imported." },
                            (None, _) => p { (name) " is generated, not surveyed." },
                        }
                    }
                }
            }
        }
    })
}

fn command() -> String {
    let quoted = |word: std::ffi::OsString| {
        shlex::try_quote(&printable(&word.to_string_lossy())).unwrap_or_default().into_owned()
    };
    ["borough-harness".into()]
        .into_iter()
        .chain(std::env::args_os().skip(1).map(quoted))
        .collect::<Vec<String>>()
        .join(" ")
}

fn label(figure: &Figure) -> Markup {
    html! { (figure.name) " " span.unit { (figure.shown_unit()) } }
}

fn figure_table(comparison: &Comparison, names: &[String], rows: &[Row], is_grouped: bool) -> Markup {
    html! {
        div.scrolls { table.figures {
            thead { tr { th {} @for name in names { th { (name) } } @for index in 1..names.len() { th { (letter(index)) " − A" } } } }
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

fn differences(comparison: &Comparison, names: &[String]) -> Markup {
    let each = |value: &dyn Fn(&borough_core::Scenario) -> String| {
        comparison.scenarios.iter().map(value).collect::<Vec<String>>()
    };
    let parameters =
        Parameter::all().iter().map(|it| (it.key, each(&|scenario| format!("{} {}", scenario.value(it), it.unit))));
    let lists = [("districts", "district"), ("pinned places", "place")]
        .map(|(name, key)| (name, each(&|scenario| listed(&scenario.to_json(), key))));
    let all = [("seed", each(&|scenario| scenario.seed().into()))].into_iter().chain(parameters).chain(lists);
    let differing: Vec<_> = all.filter(|(_, values)| values.iter().any(|value| *value != values[0])).collect();
    html! {
        @if differing.is_empty() { p { "Nothing: the scenarios are the same." } } @else {
            div.scrolls { table.words #differences {
                thead { tr { th {} @for name in names { th { (name) } } } }
                tbody { @for (key, values) in differing { tr { th { (key) } @for value in values { td { (printable(&value)) } } } } }
            } }
        }
    }
}

/// A scenario's districts or places in words.
fn listed(scenario: &str, key: &str) -> String {
    let scenario: serde_json::Value = serde_json::from_str(scenario).unwrap_or_default();
    let field = |(key, value): (&String, &serde_json::Value)| match value.as_str() {
        Some(text) if key == "name" || key == "use" => text.to_owned(),
        _ => format!("{key} {}", value.to_string().replace(".0,", ",").replace(".0]", "]").trim_end_matches(".0")),
    };
    let items = scenario[key].as_array().into_iter().flatten().filter_map(|item| item.as_object());
    let items: Vec<String> = items.map(|item| item.iter().map(field).collect::<Vec<String>>().join(", ")).collect();
    if items.is_empty() { "none".into() } else { items.join("; ") }
}

fn beside_real_cities(comparison: &Comparison, names: &[String]) -> Markup {
    let columns = rows(&REAL_FIGURES);
    html! {
        div.scrolls { table #real-cities {
            thead { tr { th {} @for (_, figure) in &columns { th { (label(figure)) } } } }
            tbody {
                @for (index, name) in names.iter().enumerate() {
                    tr.own { th { (name) } @for &(row, figure) in &columns { td { (figure.show(comparison.spread(index, row).map(|it| it.mean))) } } }
                }
                @for (city, values) in REAL_CITIES {
                    tr { th { (city) } @for ((_, figure), value) in columns.iter().zip(values) { td { (figure.show(Some(value))) } } }
                }
            }
        } }
        p { "Real cities, each as a whole, are from G. Boeing, “Urban spatial order”, Applied Network Science 4:67 (2019)." }
    }
}

/// Each wedge's area is its bin's count.
fn rose(network: &Network) -> Markup {
    let (bins, width) = (network.rose(), std::f64::consts::TAU / Network::BEARINGS as f64);
    let longest = f64::from(bins.iter().copied().max().unwrap_or(0).max(1));
    let wedge = |(bin, &count): (usize, &u32)| {
        let [from, to] = [-0.5, 0.5]
            .map(|side| DVec2::from_angle((bin as f64 + side) * width) * 100.0 * (f64::from(count) / longest).sqrt());
        format!("M0 0L{:.1} {:.1} {:.1} {:.1}z", from.y, -from.x, to.y, -to.x)
    };
    html! {
        svg viewBox="-125 -125 250 250" role="img" font-size="14" text-anchor="middle" {
            title { "How many streets run each way" }
            @for radius in [50, 100] { circle r=(radius) fill="none" stroke="#d9dbe0" {} }
            path d=(bins.iter().enumerate().map(wedge).collect::<String>()) fill="#3076a0" stroke="#fff" stroke-width="0.5" {}
            @for (name, x, y) in [("N", 0, -107), ("E", 113, 5), ("S", 0, 118), ("W", -113, 5)] { text x=(x) y=(y) { (name) } }
        }
    }
}
