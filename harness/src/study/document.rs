//! What every page has. It needs no other file, and `maud` escapes all text that goes in.

use borough_core::{Figure, printable};
use maud::{DOCTYPE, Markup, PreEscaped, html};

pub(super) fn page(title: &str, body: Markup) -> Markup {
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

/// As a shell takes it.
pub(super) fn command(program: &str, words: impl Iterator<Item = String>) -> String {
    let quoted = words.map(|word| shlex::try_quote(&printable(&word)).unwrap_or_default().into_owned());
    [program.into()].into_iter().chain(quoted).collect::<Vec<String>>().join(" ")
}

pub(super) fn making_it_again() -> Markup {
    let words = std::env::args_os().skip(1).map(|word| word.to_string_lossy().into_owned());
    html! {
        h2 { "To make this page again" }
        pre #command { (command("borough-harness", words)) }
        p.note { "Borough " (env!("CARGO_PKG_VERSION")) }
    }
}

pub(super) fn label(figure: &Figure) -> Markup {
    html! { (figure.name) " " span.unit { (figure.shown_unit()) } }
}

/// A whole number, with its thousands set apart.
pub(super) fn count(number: f64) -> String {
    Figure::named("residents").map(|figure| figure.show(Some(number))).unwrap_or_default()
}

/// As in "1 home" and "1,200 homes".
pub(super) fn counted(number: f64, thing: &str) -> String {
    format!("{} {thing}{}", count(number), if number.round() == 1.0 { "" } else { "s" })
}

/// As in "a, b and c".
pub(super) fn listed(items: &[String], last_word: &str) -> String {
    match items {
        [others @ .., last] if !others.is_empty() => format!("{} {last_word} {last}", others.join(", ")),
        _ => items.concat(),
    }
}
