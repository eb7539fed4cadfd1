//! A comparison as one page that runs no script: the decision on its first sheet, and the evidence in an appendix.

mod answer;
mod neighbours;
mod schedule;
mod streets;
mod tables;
mod targets;
mod verdicts;

use std::io;

use borough_space::document::printable;
use borough_town::scenario::Area;
use maud::{Markup, html};
use tables::Row;
pub(super) use verdicts::verdicts;

use super::case::Case;
use super::{Comparison, letter};
use crate::export::plan::{Drawing, Theme};
use crate::measure::{Plot, Study};
use crate::page::{self, listed};
use crate::sun::SunDay;

const IN_BRIEF: [&str; 13] = [
    "dwellings",
    "residents",
    "jobs",
    "gross_floor_area_ratio",
    "floor_area_ratio",
    "park_m2_per_resident",
    "school_5min_residents",
    "access_15min_share",
    "stop_5min_share",
    "jobs_30min_transit_median",
    "edge_residents_share",
    "open_2h_share",
    "homes_90min_share",
];

/// One viewpoint, and the picture of each scenario from it as a data URL.
pub struct View {
    pub name: String,
    pub pictures: Vec<String>,
}

/// Draws the same views of each scenario, or says why it cannot.
type Camera<'a> = &'a dyn Fn(&[&Study]) -> Result<Vec<View>, String>;

pub struct Setting<'a> {
    /// The area in words.
    pub ground: String,
    /// What the maps show.
    pub surroundings: Area,
    pub day: SunDay,
    pub views: Camera<'a>,
    /// The one that makes the page again.
    pub command: String,
}

pub(super) fn of<'a>(comparison: &Comparison, cases: &'a [Case<'a>], setting: &Setting<'_>) -> io::Result<Markup> {
    let first = &cases[0].name;
    let options = cases[1..].iter().map(|case| case.name.clone()).collect::<Vec<String>>();
    let targets: Vec<_> = cases.iter().map(targets::of).collect();
    let is_real = comparison.scenarios.iter().any(|scenario| scenario.basemap().is_some());
    let in_brief: Vec<Row> = IN_BRIEF
        .iter()
        .filter(|key| is_real || !key.starts_with("edge"))
        .filter_map(|key| comparison.row(key))
        .filter(|(_, figure)| {
            figure.group != "Public transport" || cases.iter().any(|case| case.study.transit.is_some())
        })
        .collect();
    let draw = |(index, case): (usize, &'a Case<'a>)| {
        Drawing::new(&case.study, &mut case.town.borrow_mut(), setting.surroundings.bounds(), Some(letter(index)))
    };
    let drawings: Vec<Drawing<'_>> = cases.iter().enumerate().map(draw).collect::<io::Result<_>>()?;
    let plan = |(drawing, case): (&Drawing<'_>, &'a Case<'a>)| {
        drawing.svg(&case.name, Theme::Proposal(case.daylight.as_ref()))
    };
    let plans: Vec<Markup> = drawings.iter().zip(cases).skip(1).map(plan).collect();
    let body = html! {
        p.question #question {
            "What would change " (setting.ground) (format!(" ({:.1} ha)", 100.0 * cases.iter().map(|case| case.study.mapped.km2()).fold(0.0, f64::max))) " if "
            (listed(&options, "or")) " took the place of " (first) "?"
        }
        section #answer { (answer::of(comparison, cases, &targets, &plans)) }
        h3 { "What rests on guesses" }
        (answer::caveats(comparison, cases))
        h1 #appendix { "Appendix" }
        (answer::in_detail(comparison, cases))
        @if targets.iter().any(|it| !it.is_empty()) { section.whole { h2 { "The brief" } (targets::table(cases, &targets)) } }
        (schedule::section(cases))
        section #views { h2 { "Views" } (views(cases, setting.views)) }
        @if cases.iter().any(|case| case.daylight.is_some()) {
            section #daylight { h2 { "Daylight at the neighbours’ windows" } (neighbours::section(cases)) }
        }
        (maps(cases, &drawings, setting))
        section.whole { h2 { "Land budget" } (tables::land_budget(comparison)) }
        section.whole {
            h2 { "Lost and gained" }
            (tables::balances(cases))
            p.note { "Beside " (first) ". A building whose outline, floors or use changes counts as lost, and as new." }
        }
        section.whole { h2 { "Streets" } (streets::section(comparison, cases)) }
        section.whole {
            h2 { "Main figures" }
            (tables::figures(comparison, &in_brief, false))
            p.note {
                "A figure is a mean ± its standard deviation over the seeds. A change is taken seed by seed, ± its 95% interval. "
                "It is " b { "bold" } " where that leaves out zero; a grey one may be luck. A share changes by percentage points: from 40% to 43% is +3 points."
            }
        }
        section.whole { h2 { "What differs" } (tables::differences(comparison)) }
        h2 { "All figures" }
        (tables::figures(comparison, &comparison.figures.iter().copied().enumerate().collect::<Vec<Row>>(), true))
        section.whole { (page::making_it_again(&setting.command)) p.note #credit { (page::credits(&comparison.scenarios)) } p.note { "Generator version " (comparison.scenarios[0].generator()) } }
    };
    Ok(page::whole(&listed(&[std::slice::from_ref(first), &options].concat(), "and"), body))
}

fn views(cases: &[Case<'_>], camera: Camera<'_>) -> Markup {
    let views = camera(&cases.iter().map(|case| &case.study).collect::<Vec<_>>());
    html! {
        @match &views {
            Ok(views) => @for view in views {
                section.whole { h3 { (view.name) } div.side-by-side.small { @for (picture, case) in view.pictures.iter().zip(cases) {
                    figure { img src=(picture) alt={ (case.name) ": " (view.name) }; figcaption { (case.name) } }
                } } }
            },
            Err(cause) => p.note { "There are no views, because " (printable(cause)) "." },
        }
    }
}

fn maps<'a>(cases: &'a [Case<'a>], drawings: &[Drawing<'_>], setting: &Setting<'_>) -> Markup {
    let row = |heading: &str, note: &str, theme: &dyn Fn(&'a Case<'a>) -> Option<Theme<'a>>| {
        html! {
            section.whole {
                h3 { (heading) }
                @if !note.is_empty() { p.note { (note) } }
                // A row without a note of its own is a detail of the one before.
                div.side-by-side.small[note.is_empty()] { @for (drawing, case) in drawings.iter().zip(cases) {
                    @if let Some(theme) = theme(case) { figure.map { (drawing.svg(&case.name, theme)) } }
                } }
            }
        }
    };
    let trees = if setting.day.has_trees { "buildings, hills and trees" } else { "buildings and hills, but not trees" };
    let sun = format!(
        "Hours of direct sun on the ground on {} (month and day), shaded by {trees}. Guidance asks for 2 hours of sun from above 10° on half of an open space, and for 90 minutes at a window of each home.",
        setting.day.date()
    );
    let footfall = "A model, not a count: residents’ daily walks of up to 15 minutes to shops, schools, clinics, parks and stops, both ways together. It has no workers or visitors.";
    let traffic = "A model, not a count: cars a day, both ways together, to jobs, shops and schools and through the town. Its rates are the keys traffic.*.";
    html! {
        h2 { "Maps" }
        (row("Figure-ground", "What is built, and what is left open.", &|_| Some(Theme::FigureGround)))
        (row("Height", "The floors of each building’s highest part.", &|_| Some(Theme::Heights)))
        (row("Land use", "A mixed building has shops under flats.", &|_| Some(Theme::Uses)))
        @if let Some(before) = cases[0].sun {
            (row("Sun", &sun, &|case| case.sun.map(Theme::Sun)))
            (row("Lost sun", &format!("Beside {}, on the ground that is open and the buildings that stand in both.", cases[0].name), &|case| Some(Theme::LostSun(case.loss?, [before, case.sun?]))))
            @for case in cases { @if let Some(loss) = case.loss { (tables::lost_sun(&case.name, loss)) } }
        } @else {
            p.note { "There are no maps of the sun, because the area is over 4 km across." }
        }
        (row("Walking time", "From each home: the longest of its walks to the nearest shop, school, clinic and park.", &|_| Some(Theme::Walk(None))))
        @for destination in Plot::DESTINATIONS {
            (row(&format!("Walking time to the nearest {}", destination.name()), "", &|_| Some(Theme::Walk(Some(destination)))))
        }
        (row("Footfall", footfall, &|case| Some(Theme::Footfall(&case.footfall))))
        @if cases.iter().any(|case| case.study.transit.is_some()) {
            (row("Public transport", "The walk from each home to the nearest stop that is served.", &|case| case.study.transit.as_ref().map(|_| Theme::Stops)))
        }
        @if cases.iter().filter_map(|case| case.jobs_change.as_ref()).any(|change| change.residents() != [0.0; 2]) {
            (row("Who gains and who loses", &format!("The jobs within 30 minutes of each home by public transport, beside {}.", cases[0].name), &|case| case.jobs_change.as_ref().map(Theme::JobsChange)))
        }
        (row("Traffic", traffic, &|case| Some(Theme::Traffic(&case.traffic.cars))))
        (row("Where traffic moves", &format!("Cars a day in the same model, beside {}.", cases[0].name), &|case| case.balance.as_ref().map(|_| Theme::TrafficChange([&cases[0].traffic.cars, &case.traffic.cars]))))
    }
}
