//! The page of a published site: the switch between scenarios, their figures, and the tour's controls.

use borough_core::study::page::credits;
use borough_core::{Figure, Study};
use maud::{DOCTYPE, Markup, PreEscaped, html};
use serde_json::Value;

/// Each figure's key, and what a neighbour would call it. The first two show even while the rest are folded away.
const HEADLINES: [(&str, &str); 7] = [
    ("dwellings", "Homes"),
    ("residents", "Residents"),
    ("jobs", "Jobs, estimated"),
    ("park_m2_per_resident", "Park for each resident, m²"),
    ("school_5min_share", "Live within 5 minutes of a school"),
    ("access_10min_share", "Have shop, school, clinic and park in 10 minutes"),
    ("parking_spaces", "Parking spaces, estimated"),
];

pub(super) struct Page<'a> {
    pub(super) title: &'a str,
    pub(super) names: &'a [String],
    pub(super) studies: &'a [Study],
    /// The ground that the figures are of, in words.
    pub(super) ground: &'a str,
    /// What `page.js` reads.
    pub(super) site: Value,
}

impl Page<'_> {
    /// By this a folder is known to be an earlier site, which may be replaced.
    pub(super) const GENERATOR: &'static str = "borough-harness publish";

    pub(super) fn markup(&self) -> Markup {
        html! {
            (DOCTYPE)
            html lang="en" {
                head {
                    meta charset="utf-8";
                    meta name="viewport" content="width=device-width, initial-scale=1";
                    meta name="generator" content=(Self::GENERATOR);
                    link rel="icon" href="data:,";
                    title { (self.title) }
                    style { (PreEscaped(include_str!("page.css"))) }
                }
                body {
                    canvas #game {}
                    header {
                        nav #options aria-label="Options" hidden[self.names.len() < 2] {
                            @for name in self.names { button { (name) } }
                        }
                        (self.figures())
                        @if let Some(credit) = self.studies[0].scenario.credit() { small { a href=[self.studies[0].scenario.basemap().and_then(|town| Some(town.location.sources().next()?.link))] { (credit) } } }
                    }
                    (controls())
                    div #cover {
                        h1 { (self.title) }
                        p #message role="status" { "Loading…" }
                        progress {}
                        noscript { "This page needs JavaScript." }
                    }
                    div #site hidden { (self.site) }
                    script type="module" { (PreEscaped(include_str!("page.js"))) }
                }
            }
        }
    }

    fn figures(&self) -> Markup {
        let rows: Vec<(&str, &Figure)> =
            HEADLINES.iter().filter_map(|&(key, name)| Some((name, Figure::named(key)?))).collect();
        let change = |figure: &Figure, option: usize| {
            let values = figure.of(&self.studies[option]).zip(figure.of(&self.studies[0])).filter(|_| option > 0);
            values.map(|(own, first)| figure.show_change(own - first)).unwrap_or_default()
        };
        html! {
            details #figures {
                summary {
                    @for (option, study) in self.studies.iter().enumerate() {
                        span data-option=(option) {
                            @for (name, figure) in &rows[..2] {
                                (figure.show(figure.of(study))) " " (name.to_lowercase()) " " b { (change(figure, option)) } "\u{2002}"
                            }
                        }
                    }
                }
                @for (option, study) in self.studies.iter().enumerate() {
                    div data-option=(option) {
                        table {
                            @for (name, figure) in &rows {
                                tr { th { (name) } td { (figure.show(figure.of(study))) } td { (change(figure, option)) } }
                            }
                        }
                        small {
                            "Counted from floor area " (self.ground) "."
                            @if option > 0 { " Changes are from " (self.names[0]) ", and those of shares are in percentage points." }
                            @for caveat in study.caveats() { " " (caveat) }
                            " People and traffic are an illustration. " (credits([&study.scenario]))
                        }
                    }
                }
            }
        }
    }
}

fn controls() -> Markup {
    html! {
        footer {
            div #tour {
                h2 #stop aria-live="polite" {}
                p { span #count {} " · Drag to look around" }
                nav { button #back { "Back" } button #next { "Next" } button #walk { "Walk here" } }
            }
            div #free hidden {
                p {
                    span.finger { "Walk with your left thumb, and drag to look." }
                    span.mouse { "Walk with the arrow keys, and drag to look." }
                }
                button #again { "Tour" }
            }
        }
    }
}
