//! Options on a plot of two figures. It is whole without its script, which lets a reader choose others.

use std::io;

use borough_space::document::printable;
use borough_town::scenario::Scenario;
use glam::IVec2;
use maud::{Markup, PreEscaped, html};
use serde_json::json;

use crate::export::picture::{Picture, data_url};
use crate::measure::Figure;
use crate::search::{Aim, beats};
use crate::small_plan::SmallPlan;

/// Where the least and the greatest value lie in the plot's units, along x and along y.
const ENDS: [[f64; 2]; 2] = [[110.0, 660.0], [380.0, 30.0]];
/// With no more figures than this, each card lists them all.
const FEW: usize = 12;
const AXES: [&str; 2] = ["Across", "Up"];

fn title_of(figure: &Figure) -> String {
    if figure.shown_unit().is_empty() {
        figure.name.clone()
    } else {
        format!("{}, {}", figure.name, figure.shown_unit())
    }
}

/// One dot of the plot.
pub struct Choice {
    pub number: usize,
    /// Each as `KEY=VALUE`.
    pub settings: Vec<String>,
    /// One for each of the page's figures.
    pub values: Vec<Option<f64>>,
    /// Without one, it is only a small dot. Those with one come first.
    pub card: Option<Card>,
}

pub struct Card {
    /// As a data URL.
    plan: String,
    /// That which opens it.
    command: String,
}

impl Card {
    pub fn new(SmallPlan(pixels): &SmallPlan, command: String) -> io::Result<Self> {
        let colour_at = |pixel: IVec2| pixels.values[(pixel.y * SmallPlan::SIDE + pixel.x) as usize];
        Ok(Self { plan: data_url(&Picture::new(pixels.window.size, colour_at).png()?), command })
    }
}

pub struct OptionsPage<'a> {
    pub base: &'a Scenario,
    pub figures: &'a [&'static Figure],
    pub choices: &'a [Choice],
    /// Those that it opens on, which are among its figures.
    pub aims: [Aim; 2],
    /// What it asks, and how its figures were found.
    pub question: String,
    pub method: String,
    /// That which makes it again.
    pub command: &'a str,
}

impl OptionsPage<'_> {
    pub fn html(&self) -> String {
        super::whole(&format!("Options for {}", self.base.title()), body_of(self)).into_string()
    }
}

fn body_of(page: &OptionsPage<'_>) -> Markup {
    let &OptionsPage { base, figures, choices, aims, command, .. } = page;
    let plotted = aims.map(|aim| figures.iter().position(|figure| figure.key == aim.figure.key).unwrap_or(0));
    let merits = |choice: &Choice| {
        let [x, y] = [0, 1].map(|axis| choice.values[plotted[axis]].map(|value| aims[axis].merit(value)));
        Some([x?, y?])
    };
    let is_unbeaten = |choice: &Choice| {
        merits(choice).is_some_and(|own| !choices.iter().filter_map(merits).any(|other| beats(&other, &own)))
    };
    let spans: Vec<[Option<f64>; 2]> = (0..figures.len())
        .map(|figure| [f64::min, f64::max].map(|end| choices.iter().filter_map(|it| it.values[figure]).reduce(end)))
        .collect();
    let ticks = |figure: usize| {
        let [low, high] = spans[figure];
        [low, low.zip(high).map(|(low, high)| low.midpoint(high)), high].map(|value| figures[figure].show(value))
    };
    // How far along its axis each option lies, from 0 to 1.
    let share = |choice: &Choice, figure: usize| {
        let [low, high] = spans[figure];
        Some(if high > low {
            (choice.values[figure]? - low?) / (high? - low?)
        } else {
            choice.values[figure].and(Some(0.5))?
        })
    };
    let along = |axis: usize, share: f64| ENDS[axis][0] + share * (ENDS[axis][1] - ENDS[axis][0]);
    let place = |choice: &Choice| {
        let [x, y] = [0, 1].map(|axis| share(choice, plotted[axis]).map(|share| along(axis, share)));
        Some(format!("translate({:.1} {:.1})", x?, y?))
    };
    let shown = |choice: &Choice, figure: usize| {
        format!("{}: {}", title_of(figures[figure]), figures[figure].show(choice.values[figure]))
    };
    let data = |figure: usize| {
        let (shares, words): (Vec<_>, Vec<_>) = choices.iter().map(|it| (share(it, figure), shown(it, figure))).unzip();
        json!({ "ticks": ticks(figure), "shares": shares, "words": words }).to_string()
    };
    html! {
        p.question { (page.question) }
        p { "A filled dot is an option that no other beats on both figures: to gain on one, you must give up some of the other." }
        form { @for ((aim, shown), name) in aims.iter().zip(plotted).zip(AXES) {
            p { label { (name) " " select.figure { @for (index, figure) in figures.iter().enumerate() {
                option value=(figure.key) data-plot=(data(index)) selected[index == shown] { (title_of(figure)) }
            } } } " " select.better aria-label="Which is better" { option value="1" { "more is better" } option value="-1" selected[aim.is_less_better] { "less is better" } } }
        } }
        figure #plot { svg viewBox="0 0 700 450" role="img" font-size="13" text-anchor="middle" data-ends=(json!(ENDS)) {
            title { "The options, by two figures" }
            @for (axis, figure) in plotted.into_iter().enumerate() {
                g.axis { @for (tick, at) in ticks(figure).iter().zip([0.0, 0.5, 1.0].map(|share| along(axis, share))) {
                    @if axis == 0 { path d={ "M" (at) " 14V396" } stroke="#d9dbe0" {} text.tick x=(at) y="414" { (tick) } }
                    @else { path d={ "M92 " (at) "H680" } stroke="#d9dbe0" {} text.tick x="86" y=(at + 4.0) text-anchor="end" { (tick) } }
                }
                text.name font-weight="bold" transform=(["translate(385 440)", "translate(16 205) rotate(-90)"][axis]) { (title_of(figures[figure])) } }
            }
            @for (index, choice) in choices.iter().enumerate().rev() {
                a.dot.best[is_unbeaten(choice)] data-index=(index) href=[choice.card.as_ref().map(|_| format!("#option-{}", choice.number))] transform=(place(choice).unwrap_or("scale(0)".into())) {
                    title { (printable(&choice.settings.join(", "))) }
                    @if choice.card.is_some() { circle r=(if choice.number < 100 { 10 } else { 12 }) {} text y="4" font-size="11" { (choice.number) } } @else { circle r="2.5" {} }
                }
            }
        } }
        p.note {
            (page.method) " In the plans, parks are green, and buildings the darker the taller. Homes, residents and jobs are estimates from floor area. "
            @if base.basemap().is_some() { "Where the map has no height or use, that is guessed. Figures are of the part of the area that the map covers. " } @else { "The town is generated, not surveyed. " }
            @if base.basemap().is_some_and(|town| town.is_level()) { "The land is taken as level. " }
            (super::credits([base]))
        }
        h2 { "The options" }
        div.options { @for (choice, card, number) in choices.iter().filter_map(|it| Some((it, it.card.as_ref()?, it.number))) {
            figure.option.best[is_unbeaten(choice)] id={ "option-" (number) } {
                b { "Option " (number) } " " span.verdict { "★ unbeaten" }
                img src=(card.plan) alt={ "Plan of option " (number) };
                @for setting in &choice.settings { div.note { (printable(setting)) } }
                @for figure in plotted { div.value { (shown(choice, figure)) } }
                @if figures.len() <= FEW { @for figure in (0..figures.len()).filter(|it| !plotted.contains(it)) { div.note { (shown(choice, figure)) } } }
                pre { (card.command) }
            }
        } }
        section.whole { (super::making_it_again(command)) }
        script { (PreEscaped(include_str!("plot.js"))) }
    }
}
