//! The options of a sweep on a plot of two figures. It is whole without its script, which lets a reader choose others.

use borough_space::document::printable;
use maud::{Markup, PreEscaped, html};
use serde_json::json;

use super::Sweep;
use super::choice::{Aim, Choice, is_unbeaten};
use crate::measure::Figure;
use crate::page::{self, counted};

/// Where the least and the greatest value lie in the plot's units, along x and along y.
const ENDS: [[f64; 2]; 2] = [[110.0, 660.0], [380.0, 30.0]];
const AXES: [&str; 2] = ["Across", "Up"];

fn title_of(figure: &Figure) -> String {
    if figure.shown_unit().is_empty() {
        figure.name.clone()
    } else {
        format!("{}, {}", figure.name, figure.shown_unit())
    }
}

pub(super) fn of(sweep: &Sweep, choices: &[Choice], aims: [Aim; 2], ground: &str, command: &str) -> Markup {
    let (base, figures) = (&sweep.base, sweep.site.figures());
    let spans: Vec<[Option<f64>; 2]> = (0..figures.len())
        .map(|figure| [f64::min, f64::max].map(|end| choices.iter().filter_map(|it| it.means[figure]).reduce(end)))
        .collect();
    let ticks = |figure: usize| {
        let [low, high] = spans[figure];
        [low, low.zip(high).map(|(low, high)| low.midpoint(high)), high].map(|value| figures[figure].show(value))
    };
    // How far along its axis each option lies, from 0 to 1.
    let share = |choice: &Choice, figure: usize| {
        let [low, high] = spans[figure];
        Some(if high > low {
            (choice.means[figure]? - low?) / (high? - low?)
        } else {
            choice.means[figure].and(Some(0.5))?
        })
    };
    let along = |axis: usize, share: f64| ENDS[axis][0] + share * (ENDS[axis][1] - ENDS[axis][0]);
    let place = |choice: &Choice| {
        let [x, y] = [0, 1].map(|axis| share(choice, aims[axis].figure).map(|share| along(axis, share)));
        Some(format!("translate({:.1} {:.1})", x?, y?))
    };
    let shown = |choice: &Choice, figure: usize| {
        format!("{}: {}", title_of(figures[figure]), figures[figure].show(choice.means[figure]))
    };
    let data = |figure: usize| {
        let (shares, words): (Vec<_>, Vec<_>) = choices.iter().map(|it| (share(it, figure), shown(it, figure))).unzip();
        json!({ "ticks": ticks(figure), "shares": shares, "words": words }).to_string()
    };
    let body = html! {
        p.question { "Which of these " (counted(choices.len() as f64, "option")) " " (ground) " are worth a closer look?" }
        p { "A filled dot is an option that no other beats on both figures: to gain on one, you must give up some of the other." }
        form { @for (aim, name) in aims.iter().zip(AXES) {
            p { label { (name) " " select.figure { @for (index, figure) in figures.iter().enumerate() {
                option value=(figure.key) data-plot=(data(index)) selected[index == aim.figure] { (title_of(figure)) }
            } } } " " select.better aria-label="Which is better" { option value="1" { "more is better" } option value="-1" selected[aim.is_less_better] { "less is better" } } }
        } }
        figure #plot { svg viewBox="0 0 700 450" role="img" font-size="13" text-anchor="middle" data-ends=(json!(ENDS)) {
            title { "The options, by two figures" }
            @for (axis, aim) in aims.iter().enumerate() {
                g.axis { @for (tick, at) in ticks(aim.figure).iter().zip([0.0, 0.5, 1.0].map(|share| along(axis, share))) {
                    @if axis == 0 { path d={ "M" (at) " 14V396" } stroke="#d9dbe0" {} text.tick x=(at) y="414" { (tick) } }
                    @else { path d={ "M92 " (at) "H680" } stroke="#d9dbe0" {} text.tick x="86" y=(at + 4.0) text-anchor="end" { (tick) } }
                }
                text.name font-weight="bold" transform=(["translate(385 440)", "translate(16 205) rotate(-90)"][axis]) { (title_of(figures[aim.figure])) } }
            }
            @for (choice, number) in choices.iter().zip(1..) {
                a.dot.best[is_unbeaten(choice, choices, aims)] href={ "#option-" (number) } transform=(place(choice).unwrap_or("scale(0)".into())) {
                    title { (printable(&choice.settings.join(", "))) } circle r="10" {} text y="4" font-size="11" { (number) }
                }
            }
        } }
        p.note {
            "Figures are means over " (counted(sweep.seeds as f64, "seed")) ". Plans show the first: parks are green, and buildings the darker the taller. Homes, residents and jobs are estimates from floor area. "
            @if base.basemap().is_some() { "Where the map has no height or use, that is guessed. Figures are of the part of the area that the map covers. " } @else { "The town is generated, not surveyed. " }
            @if base.basemap().is_some_and(|town| town.is_level()) { "The land is taken as level. " }
            (page::credits([base]))
        }
        h2 { "The options" }
        div.options { @for (choice, number) in choices.iter().zip(1..) {
            figure.option.best[is_unbeaten(choice, choices, aims)] id={ "option-" (number) } {
                b { "Option " (number) } " " span.verdict { "★ unbeaten" }
                img src=(choice.plan) alt={ "Plan of option " (number) };
                @for setting in &choice.settings { div.note { (printable(setting)) } }
                @for aim in aims { div.value { (shown(choice, aim.figure)) } }
                pre { (choice.command) }
            }
        } }
        section.whole { (page::making_it_again(command)) }
        script { (PreEscaped(include_str!("plot.js"))) }
    };
    page::whole(&format!("Options for {}", base.title()), body)
}
