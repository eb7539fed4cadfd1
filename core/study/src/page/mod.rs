//! What every page has. It needs no other file, and `maud` escapes all text that goes in.

pub mod options;
pub mod viewpoints;

use borough_town::basemap::Source;
use borough_town::scenario::Scenario;
use maud::{DOCTYPE, Markup, PreEscaped, html};

use crate::measure::Figure;

pub(crate) fn whole(title: &str, body: Markup) -> Markup {
    html! {
        (DOCTYPE)
        html lang="en" {
            head {
                meta charset="utf-8";
                meta name="viewport" content="width=device-width, initial-scale=1";
                link rel="icon" href="data:,";
                title { (title) }
                style { (PreEscaped(include_str!("page.css"))) }
            }
            body { h1 { (title) } (body) }
        }
    }
}

pub(crate) fn making_it_again(command: &str) -> Markup {
    html! {
        h2 { "To make this page again" }
        pre #command { (command) }
        p.note { "Borough " (env!("CARGO_PKG_VERSION")) }
    }
}

/// Whom the scenarios' data is from, with links to the terms.
pub fn credits<'a>(scenarios: impl IntoIterator<Item = &'a Scenario>) -> Markup {
    let mut sources: Vec<&Source> =
        scenarios.into_iter().filter_map(Scenario::basemap).flat_map(|town| town.location.sources()).collect();
    sources.sort_by_key(|source| std::cmp::Reverse(source.credit));
    sources.dedup_by_key(|source| source.credit);
    html! { @for (index, source) in sources.iter().enumerate() { @if index == 0 { "Map data " } @else { "; " } a href=(source.link) { (source.in_full) } } }
}

pub(crate) fn label(figure: &Figure) -> Markup {
    html! { (figure.name) " " span.unit { (figure.shown_unit()) } }
}

/// A whole number, with its thousands set apart.
pub(crate) fn count(number: f64) -> String {
    Figure::named("residents").map(|figure| figure.show(Some(number))).unwrap_or_default()
}

/// As in "1 home" and "1,200 homes".
pub fn counted(number: f64, thing: &str) -> String {
    format!("{} {thing}{}", count(number), if number.round() == 1.0 { "" } else { "s" })
}

/// As in "a, b and c".
pub fn listed(items: &[String], last_word: &str) -> String {
    match items {
        [others @ .., last] if !others.is_empty() => format!("{} {last_word} {last}", others.join(", ")),
        _ => items.concat(),
    }
}

/// The nearest of eight to a bearing in degrees.
pub(crate) fn compass_point(bearing: f64) -> &'static str {
    const POINTS: [&str; 8] =
        ["north", "north-east", "east", "south-east", "south", "south-west", "west", "north-west"];
    POINTS[(bearing.rem_euclid(360.0) / 45.0).round() as usize % POINTS.len()]
}
