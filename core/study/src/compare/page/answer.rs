//! The conclusions, in sentences that are made from the figures.

use borough_space::document::printable;
use borough_town::layout::{Lot, Use};
use borough_town::scenario::Subject;
use maud::{Markup, html};

use super::super::Comparison;
use super::super::case::Case;
use super::targets::Target;
use super::verdicts::verdicts;
use crate::daylight::ASSUMED_WINDOWS;
use crate::measure::{Figure, Plot};
use crate::page::{count, counted, listed};
use crate::series::varies_by_seed;

/// The figures whose changes are told, each as the subject of a sentence.
const TOLD: [(&str, &str); 5] = [
    ("mean_floors", "mean height"),
    ("park_land_share", "park land"),
    ("school_10min_share", "the share of residents within 10 minutes’ walk of a school"),
    ("access_10min_share", "the share of residents within 10 minutes of a shop, a school, a clinic and a park"),
    ("homes_90min_share", "the share of homes with 90 minutes of sun"),
];

/// For each option: what is proposed, what it gives and whom it harms, beside its plan.
pub(super) fn of(comparison: &Comparison, cases: &[Case<'_>], targets: &[Vec<Target>], plans: &[Markup]) -> Markup {
    let sentences = |all: &[Option<String>]| all.iter().flatten().cloned().collect::<Vec<String>>().join(" ");
    html! {
        @for ((index, (case, targets)), plan) in cases.iter().zip(targets).enumerate().skip(1).zip(plans) {
            @let verdicts = verdicts(case.daylight.as_ref(), case.loss);
            @let costs = sentences(&[demolition(case), driving(&cases[0], case), schooling(comparison, index)]);
            section.decision {
                div {
                    h3 { (case.name) }
                    dl {
                        dt { "Proposed" } dd { (proposal(case)) }
                        dt { "Gives" } dd { (case.name) " " (sentences(&[Some(gains(comparison, index)), brief(targets), commuting(case)])) }
                        dt { "Harms" }
                        dd {
                            (costs)
                            ul { @for verdict in &verdicts {
                                li { span class=(if verdict.is_failed { "missed" } else { "met" }) { @if verdict.is_failed { "✗ " } @else { "✓ " } (verdict.test) ":" } " " (verdict.words) }
                            } }
                            @if verdicts.is_empty() { "Daylight and sun were not tested, because the area is over 4 km across." }
                        }
                    }
                }
                figure.map { (plan) }
            }
        }
        @if let Some(ranking) = ranking(comparison, cases) { p { b { (ranking) } } }
    }
}

/// What else each option changes.
pub(super) fn in_detail(comparison: &Comparison, cases: &[Case<'_>]) -> Markup {
    html! {
        @for (index, case) in cases.iter().enumerate().skip(1) {
            @let sentences: Vec<String> = [changes(comparison, index), own_sun(case), busiest(&cases[0], case)].into_iter().flatten().collect();
            @if !sentences.is_empty() { p { b { (case.name) "." } " " (sentences.join(" ")) } }
        }
    }
}

fn proposal(case: &Case<'_>) -> String {
    let lots = || case.study.plots.iter().map(Plot::lot).filter(|lot| lot.change.is_some());
    let floors = |is_new: bool| {
        lots().filter(move |lot| lot.is_new() == is_new).flat_map(|lot| &lot.building).map(|it| it.floors)
    };
    let buildings = |is_new: bool, noun: &str| {
        let (least, most) = floors(is_new).min().zip(floors(is_new).max())?;
        let range = if least == most { counted(most.into(), "floor") } else { format!("{least} to {most} floors") };
        Some(format!("{} of {range}", counted(floors(is_new).count() as f64, noun)))
    };
    let parkland: f64 = lots().filter(|lot| lot.purpose == Use::Park).map(Lot::area).sum();
    let drawn = |is_wanted: fn(Subject) -> bool, noun: &str| {
        let count = case.study.scenario.marks().iter().filter(|mark| is_wanted(mark.subject)).count();
        (count > 0).then(|| counted(count as f64, noun))
    };
    let parts = [
        buildings(true, "new building"),
        buildings(false, "changed building"),
        (parkland > 100.0).then(|| format!("{:.2} ha of park", parkland / 1e4)),
        drawn(|it| matches!(it, Subject::Street { .. }), "drawn street"),
        drawn(|it| matches!(it, Subject::Route { .. }), "new route"),
        drawn(|it| matches!(it, Subject::Closure(_)), "closed street"),
        drawn(|it| it == Subject::MovedStop, "moved stop"),
    ];
    match listed(&parts.into_iter().flatten().collect::<Vec<String>>(), "and") {
        words if words.is_empty() => "Nothing new is drawn here. The appendix lists the settings that differ.".into(),
        words => words + ".",
    }
}

/// The mean change of a figure, unless it may be luck.
fn clear_change(comparison: &Comparison, index: usize, key: &str) -> Option<f64> {
    let (row, figure) = comparison.row(key)?;
    let change = comparison.change(index, row)?;
    // One seed says nothing of luck, and the page says so.
    let shows = comparison.seeds == 1 && figure.show_change(change.mean) != figure.show_change(0.0);
    (change.is_clear(figure) || shows).then_some(change.mean)
}

fn mean(comparison: &Comparison, index: usize, key: &str) -> Option<f64> {
    comparison.spread(index, comparison.row(key)?.0).map(|spread| spread.mean)
}

/// An estimate, to two digits.
fn about(number: f64) -> String {
    let unit = libm::exp10((number.abs().log10().floor() - 1.0).max(0.0));
    format!("about {}", count((number.abs() / unit).round() * unit))
}

fn gains(comparison: &Comparison, index: usize) -> String {
    let mut told = Vec::new();
    let mut untold = Vec::new();
    for (key, things) in [("dwellings", "homes"), ("residents", "residents"), ("jobs", "jobs")] {
        match clear_change(comparison, index, key) {
            Some(change) => {
                told.push(format!("{} {} {things}", about(change), if change > 0.0 { "more" } else { "fewer" }))
            }
            None => untold.push(things.to_owned()),
        }
    }
    match (listed(&told, "and"), listed(&untold, "or")) {
        (_, untold) if told.is_empty() => format!("makes no clear difference to the number of {untold}."),
        (told, untold) if untold.is_empty() => format!("has {told}."),
        (told, untold) => format!("has {told}, and no clear difference in {untold}."),
    }
}

fn demolition(case: &Case<'_>) -> Option<String> {
    let balance = case.balance?;
    let lost = [(Some(balance.homes), "home"), (Some(balance.jobs), "job"), (balance.trees, "tree")];
    let lost: Vec<String> =
        lost.iter().filter_map(|(it, thing)| Some(counted(it.filter(|it| it.lost > 0.0)?.lost, thing))).collect();
    (!lost.is_empty()).then(|| format!("It takes away {}.", listed(&lost, "and")))
}

fn brief(targets: &[Target]) -> Option<String> {
    let missed: Vec<String> =
        targets.iter().filter(|it| !it.is_met).map(|it| format!("{} ({})", it.subject, it.built)).collect();
    match (targets.len(), missed.len()) {
        (0, _) => None,
        (_, 0) => Some("It meets every target of its brief.".into()),
        (all, short) => Some(format!(
            "It meets {} of the {all} targets of its brief, and misses on {}.",
            all - short,
            listed(&missed, "and")
        )),
    }
}

fn changes(comparison: &Comparison, index: usize) -> Option<String> {
    let told = TOLD.iter().filter_map(|&(key, subject)| {
        let change: f64 = clear_change(comparison, index, key)?;
        let figure: &Figure = comparison.row(key)?.1;
        let [from, to] = [0, index].map(|it| figure.show(mean(comparison, it, key)));
        let words = format!(
            "{subject} {} from {from} to {to} {}",
            if change > 0.0 { "rises" } else { "falls" },
            figure.shown_unit()
        );
        (from != to).then(|| words.trim_end().to_owned())
    });
    let sentence = told.collect::<Vec<String>>().join("; ");
    Some(format!("{}{}.", sentence.get(..1)?.to_uppercase(), &sentence[1..]))
}

fn schooling(comparison: &Comparison, index: usize) -> Option<String> {
    let pupils = clear_change(comparison, index, "pupils").filter(|&pupils| pupils >= 10.0)?;
    let places = clear_change(comparison, index, "school_places").filter(|&places| places > 0.0);
    Some(format!("It brings {} pupils, and {} new school places.", about(pupils), places.map_or("no".into(), about)))
}

fn own_sun(case: &Case<'_>) -> Option<String> {
    let spaces = case.sun?.spaces.iter().filter(|space| case.study.area.contains(space.middle));
    let all = spaces.clone().count();
    let sunny = spaces.filter(|it| it.exposure.meets_the_guideline()).count();
    (all > 1).then(|| format!("The sun meets the guidance in {sunny} of its {all} parks, gardens and courts."))
}

fn busiest(first: &Case<'_>, case: &Case<'_>) -> Option<String> {
    let (name, walkers) = case.busiest_street()?;
    let (verb, before) = match first.busiest_street() {
        Some((same, _)) if same == name => ("is still", String::new()),
        other => ("is", other.map(|(name, _)| format!(", in place of {name}")).unwrap_or_default()),
    };
    Some(format!(
        "In the model of walking, the busiest street {verb} {name}{before}, with {} passers-by a day.",
        about(walkers)
    ))
}

fn commuting(case: &Case<'_>) -> Option<String> {
    let told =
        case.jobs_change.as_ref()?.residents().into_iter().zip(["more", "fewer"]).filter(|(people, _)| *people >= 1.0);
    let told: Vec<String> = told.map(|(people, way)| format!("{} residents reach {way} jobs", about(people))).collect();
    (!told.is_empty()).then(|| format!("Within 30 minutes by public transport, {}.", listed(&told, "and")))
}

fn driving(first: &Case<'_>, case: &Case<'_>) -> Option<String> {
    let told = case.shifted_traffic(first).into_iter().zip(["more", "fewer"]);
    let told: Vec<String> = told
        .filter_map(|(street, way)| street.map(|(name, cars)| format!("{name} has {} {way} cars a day", about(cars))))
        .collect();
    (!told.is_empty()).then(|| format!("In the model of traffic, {}.", listed(&told, "and")))
}

/// Of the scenario at an index; more is better.
type Score<'a> = &'a dyn Fn(usize) -> Option<f64>;

/// Which of several options leads on what. It is for the reader to weigh those.
fn ranking(comparison: &Comparison, cases: &[Case<'_>]) -> Option<String> {
    let figure = |key: &'static str| move |index: usize| mean(comparison, index, key);
    let shading = |index: usize| cases[index].daylight.as_ref().map(|loss| -(loss.harmed() as f64));
    let merits: [(&str, Score<'_>); 4] = [
        ("has the most homes", &figure("dwellings")),
        ("has the most park land", &figure("park_land_share")),
        ("has the shortest walks", &|index| figure("access_median_min")(index).map(|minutes| -minutes)),
        ("harms the daylight of the fewest windows", &shading),
    ];
    let leader = |score: Score<'_>| {
        let mut scores: Vec<(f64, usize)> = (1..cases.len()).filter_map(|index| Some((score(index)?, index))).collect();
        scores.sort_by(|a, b| b.0.total_cmp(&a.0));
        // A lead of under a tenth is none to speak of.
        let [(best, index), (next, _), ..] = scores[..] else { return None };
        (best - next > 0.1 * next.abs()).then_some(index)
    };
    let leads = |index: usize| {
        let own: Vec<String> =
            merits.iter().filter(|(_, score)| leader(score) == Some(index)).map(|it| it.0.into()).collect();
        (!own.is_empty()).then(|| format!("{} {}", cases[index].name, listed(&own, "and")))
    };
    let clauses: Vec<String> = (1..cases.len()).filter_map(leads).collect();
    (!clauses.is_empty()).then(|| format!("Of the options, {}.", clauses.join("; ")))
}

/// What was guessed or generated.
pub(super) fn caveats(comparison: &Comparison, cases: &[Case<'_>]) -> Markup {
    let origin = |case: &Case<'_>| {
        let scenario = &case.study.scenario;
        let source = match (scenario.basemap(), scenario.credit()) {
            (Some(_), Some(credit)) => format!("set in a real town, from map data {credit}"),
            (Some(_), None) => "set in an imported town".into(),
            (None, _) => "generated, not surveyed".into(),
        };
        let drawn = if scenario.basemap().is_some() && scenario.is_drawn_on() {
            " What is new there is generated from a brief, not designed."
        } else {
            ""
        };
        let caveats = case.study.caveats();
        (caveats.iter().fold(source + "." + drawn, |words, caveat| words + " " + caveat), !caveats.is_empty())
    };
    html! {
        ul #caveats {
            @for group in cases.chunk_by(|a, b| origin(a) == origin(b)) {
                @let ((words, is_guessed), names) = (origin(&group[0]), group.iter().map(|it| it.name.clone()).collect::<Vec<String>>());
                li.guessed[is_guessed] { (listed(&names, "and")) @if names.len() == 1 { " is " } @else { " are " } (words) }
            }
            @if cases.iter().any(|case| case.daylight.is_some() && case.study.scenario.basemap().is_some()) {
                li.guessed { (ASSUMED_WINDOWS) " Their balconies count only where a map has them as parts. A private garden is not tested unless buildings close it in." }
            }
            li { "Homes, residents, jobs and pupils are estimates from floor area. Trees that no map has are generated. Footfall and traffic are models, not counts." }
            @if comparison.scenarios.iter().any(varies_by_seed) {
                li {
                    @if comparison.seeds == 1 { "Figures are of one seed, so luck cannot be ruled out for any. " }
                    @else { "Figures are means over " (comparison.seeds) " seeds, and a change is told only if it is more than their luck. " }
                    "Maps, views, targets and losses are of seed " (printable(comparison.scenarios[0].seed())) ". "
                    (comparison.what_varies().unwrap_or_default())
                }
            }
        }
    }
}
