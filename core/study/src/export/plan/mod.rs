//! A study as an SVG plan, with contours, street names, a legend, a scale bar and a north arrow. `maud` escapes all text
//! that goes in.

mod names;
mod themes;

use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Write;

use borough_space::document::printable;
use borough_space::{Bounds, Region};
use borough_town::basemap::Source;
use borough_town::layout::{GroundKind, Layout, Street, Structure, WayKind};
use borough_town::planning::Town;
use borough_town::scenario::Area;
use glam::DVec2;
use maud::{Markup, html};
pub use names::named_streets;
use themes::Layers;
pub use themes::{Theme, hex};

use crate::export::isolines::{self, Contours};
use crate::measure::Study;

/// The side of the map and the height of the strip under it, in the drawing's units.
const SIDE: f64 = 600.0;
const STRIP: f64 = 62.0;
/// The size of the title and of districts' names.
const HEADING: u32 = 16;

const LAND: &str = "#f7f6f1";
const WATER: &str = "#c2def0";
const GREEN: &str = "#e6eed8";
const CONTOUR: &str = "#a9784a";
const INK: &str = "#23272e";

/// All of one study that does not depend on the theme.
pub struct Drawing<'a> {
    study: &'a Study,
    bounds: Bounds,
    layout: Layout,
    lines: Vec<Street>,
    waters: Vec<Vec<Vec<DVec2>>>,
    contours: Contours,
    /// On a page, what sets its ids apart from other drawings'; and the parts that an earlier map there already holds.
    page: Option<(char, RefCell<BTreeSet<&'static str>>)>,
}

impl<'a> Drawing<'a> {
    /// `town` is of the study's scenario, and `shown` is the least that is drawn. The maps of one with a `letter` must all
    /// go on one page.
    pub fn new(study: &'a Study, town: &mut Town, shown: Bounds, letter: Option<char>) -> std::io::Result<Self> {
        let bounds = Bounds::around(shown.centre(), 0.53 * shown.size().max_element().max(40.0));
        let mut lines = town.built_lines(bounds);
        lines.retain(|way| way.structure != Structure::Tunnel && way.bounds().touches(bounds));
        let waters = isolines::waters(town.land(), bounds)?;
        let contours = Contours::of(town, bounds, 12)?;
        let mut layout = town.layout(bounds);
        let page = letter.map(|letter| (letter, RefCell::default()));
        layout.lots.retain(|lot| lot.bounds().touches(bounds));
        Ok(Self { study, bounds, layout, lines, waters, contours, page })
    }

    pub fn svg(&self, title: &str, theme: Theme<'_>) -> Markup {
        let title = printable(title);
        let Layers { under, streets, over, legend } = self.layers(theme);
        let columns = legend.len().div_ceil(2).max(1);
        html! {
            svg xmlns="http://www.w3.org/2000/svg" viewBox={ "0 0 " (SIDE) " " (SIDE + STRIP) } role="img" font-family="sans-serif" font-size="13" fill=(INK) {
                title { (title) }
                rect width=(SIDE) height=(SIDE + STRIP) fill="#fff" {}
                svg width=(SIDE) height=(SIDE) {
                    (self.once("land", || self.land()))
                    (under)
                    @if let Some(colour) = streets { g stroke=(colour) { (self.once("streets", || self.streets())) } }
                    (self.once("contours", || self.contours()))
                    (over)
                                    (self.once("names", || self.street_names(&title)))
                    (self.annotations(&title))
                }
                (self.scale_bar())
                g class="legend" {
                    @for (index, (colour, label)) in legend.iter().enumerate() {
                        @let (x, y) = (170.0 + (index % columns) as f64 * 430.0 / columns as f64, SIDE + 12.0 + 23.0 * (index / columns) as f64);
                        rect x=(x.round()) y=(y) width="14" height="14" fill=(colour) stroke="#9aa0a8" stroke-width="0.5" {}
                        text x=(x.round() + 18.0) y=(y + 11.5) { (label) }
                    }
                }
            }
        }
    }

    /// A part that many maps have, which a page holds only once.
    fn once(&self, part: &'static str, draw: impl FnOnce() -> Markup) -> Markup {
        match &self.page {
            Some((letter, drawn)) if drawn.borrow_mut().insert(part) => {
                html! { g id={ (part) "-" (letter) } { (draw()) } }
            }
            Some((letter, _)) => html! { use href={ "#" (part) "-" (letter) } {} },
            None => draw(),
        }
    }

    fn land(&self) -> Markup {
        let colour = |kind: GroundKind| match kind {
            GroundKind::Water => Some(WATER),
            GroundKind::Park | GroundKind::Wood | GroundKind::Grass | GroundKind::Pitch => Some(GREEN),
            _ => None,
        };
        let rails =
            self.layout.lines.iter().filter(|it| it.kind == Some(WayKind::Rail) && it.structure != Structure::Tunnel);
        let rails: String = rails.map(|line| self.line(&line.points)).collect();
        html! {
            rect width=(SIDE) height=(SIDE) fill=(LAND) {}
            path class="water" d=(self.waters.iter().flatten().map(|ring| self.ring(ring)).collect::<String>()) fill=(WATER) fill-rule="evenodd" {}
            @for (ground, colour) in self.layout.grounds.iter().filter_map(|it| Some((it, colour(it.kind)?))) {
                path class="ground" d=(self.region(&ground.shape)) fill=(colour) fill-rule="evenodd" {}
            }
            @if !rails.is_empty() { path class="rails" d=(rails) fill="none" stroke=(INK) stroke-width="0.5" stroke-dasharray="4 2" {} }
        }
    }

    /// They take their colour from what holds them. Paths are fainter.
    fn streets(&self) -> Markup {
        let mut by_width = BTreeMap::<(bool, u32), String>::new();
        for street in &self.lines {
            *by_width.entry((street.class.is_for_vehicles(), (street.width * 10.0) as u32)).or_default() +=
                &self.line(&street.points);
        }
        html! {
            g class="streets" fill="none" stroke-linecap="round" stroke-linejoin="round" {
                @for ((is_for_vehicles, width), lines) in &by_width {
                    path d=(lines) stroke-opacity=[(!is_for_vehicles).then_some(0.45)] stroke-width=(format!("{:.2}", (f64::from(*width) / 10.0 * self.scale()).max(0.3))) {}
                }
            }
        }
    }

    fn contours(&self) -> Markup {
        let lines: String = self.contours.lines.iter().map(|(_, line)| self.line(line)).collect();
        html! { path class="contours" d=(lines) fill="none" stroke=(CONTOUR) stroke-width="0.6" stroke-opacity="0.7" {} }
    }

    fn annotations(&self, title: &str) -> Markup {
        html! {
                        @if let Some(measured) = &self.study.mapped.part { (self.border(measured, "none")) }
                        @for (_, area) in self.study.scenario.districts().filter(|(_, area)| area.bounds().touches(self.bounds)) {
                (self.border(area, "6 4"))
            }
            @for (name, place) in self.district_names(title) { (haloed(place.centre().with_y(place.max.y), "middle", HEADING, &name)) }
            (haloed(DVec2::new(10.0, 22.0), "start", HEADING, title))
            @if !self.contours.lines.is_empty() {
                                g fill=(CONTOUR) { (haloed(DVec2::new(8.0, SIDE - 20.0), "start", 11, &format!("Contours every {} m", self.contours.interval))) }
            }
                        @if let Some((credit, in_full)) = self.study.scenario.credit().zip(self.study.scenario.attribution()) {
                @let credit = credit.replace(Source::OPEN_STREET_MAP.credit, "© OpenStreetMap contributors (ODbL)");
                g.credit { desc { (in_full) } (haloed(DVec2::splat(SIDE - 6.0), "end", 11, &credit)) }
            }
            g class="north" transform={ "translate(" (SIDE - 24.0) " 28)" } {
                path d="M0 0l9 26-9-6-9 6z" stroke="#fff" {}
                (haloed(DVec2::Y * -6.0, "middle", 16, "N"))
            }
        }
    }

    /// Units of the drawing for each metre.
    fn scale(&self) -> f64 {
        SIDE / self.bounds.size().x
    }

    fn place(&self, point: DVec2) -> DVec2 {
        ((point - self.bounds.min) * self.scale() * 10.0).round() / 10.0
    }

    fn line(&self, points: &[DVec2]) -> String {
        points.iter().map(|&point| self.place(point)).fold(String::new(), |mut path, at| {
            let _ = write!(path, "{}{} {}", if path.is_empty() { 'M' } else { ' ' }, at.x, at.y);
            path
        })
    }

    fn ring(&self, corners: &[DVec2]) -> String {
        self.line(corners) + "z"
    }

    fn region(&self, region: &Region) -> String {
        region.rings().map(|ring| self.ring(ring)).collect()
    }

    fn border(&self, area: &Area, dashes: &str) -> Markup {
        html! { path d=(self.ring(&area.outline())) fill="none" stroke=(INK) stroke-width="1.5" stroke-dasharray=(dashes) {} }
    }

    fn scale_bar(&self) -> Markup {
        let metres = round_length(140.0 / self.scale());
        html! {
            g class="scale" transform={ "translate(10 " (SIDE + 14.0) ")" } {
                path d={ "M0 0v8h" (format!("{:.2}", f64::from(metres) * self.scale())) "v-8" } fill="none" stroke=(INK) stroke-width="2" {}
                text y="28" { (metres) " m" }
            }
        }
    }
}

/// The longest round number of metres that is no more than `most`.
pub fn round_length(most: f64) -> u32 {
    let lengths = (0..7).flat_map(|power| [1, 2, 5].map(|digit| digit * 10u32.pow(power)));
    lengths.take_while(|&metres| f64::from(metres) <= most).last().unwrap_or(1)
}

/// The halo is a text of its own, since not every reader knows `paint-order`.
fn haloed(at: DVec2, anchor: &str, size: u32, words: &str) -> Markup {
    html! {
        g text-anchor=(anchor) font-size=(size) font-weight="bold" {
            text x=(at.x) y=(at.y) fill="#fff" stroke="#fff" stroke-width=(size / 4) stroke-linejoin="round" aria-hidden="true" { (words) }
            text x=(at.x) y=(at.y) { (words) }
        }
    }
}
