//! A study as an SVG plan, with a legend, a scale bar and a north arrow. `maud` escapes all text that goes in.

use std::collections::BTreeMap;
use std::fmt::Write;

use borough_core::internal::{GroundKind, Region, Structure, WayKind};
use borough_core::{Area, Atlas, Bounds, Plot, Street, Study, Use, WalkBand, printable};
use glam::DVec2;
use maud::{Markup, html};

use crate::water;

/// The side of the map and the height of the strip under it, in the drawing's units.
const SIDE: f64 = 600.0;
const STRIP: f64 = 62.0;
const LAND: &str = "#f4f2ea";
const WATER: &str = "#a9cfe6";
const GREEN: &str = "#dbe8c8";
const INK: &str = "#23272e";

/// What the lots' colours say.
#[derive(Clone, Copy)]
pub enum Theme {
    Uses,
    /// The walk to one destination, or the longest of the four.
    Walk(Option<Use>),
}

/// All of one study that does not depend on the theme.
pub struct Drawing<'a> {
    study: &'a Study,
    bounds: Bounds,
    water: String,
    /// A real town's woods, lawns and waters with their colours, from the bottom up; and its railways.
    grounds: Vec<(&'static str, String)>,
    rails: String,
    /// By class and width, from the narrowest.
    streets: BTreeMap<(bool, u32), String>,
}

fn hex([red, green, blue]: [u8; 3]) -> String {
    format!("#{red:02x}{green:02x}{blue:02x}")
}

impl<'a> Drawing<'a> {
    /// `atlas` is of the study's scenario.
    pub fn new(study: &'a Study, atlas: &mut Atlas) -> std::io::Result<Self> {
        let around = study.area.bounds();
        let bounds = Bounds::around(around.centre(), 0.53 * (around.max - around.min).max_element().max(40.0));
        let mut drawing = Self {
            study,
            bounds,
            water: String::new(),
            grounds: Vec::new(),
            rails: String::new(),
            streets: BTreeMap::new(),
        };
        drawing.water =
            water::outlines(atlas.land(), bounds)?.iter().flatten().map(|ring| drawing.ring(ring)).collect();
        let layout = atlas.layout(bounds);
        for ground in &layout.grounds {
            let colour = match ground.kind {
                GroundKind::Water => WATER,
                GroundKind::Park | GroundKind::Wood | GroundKind::Grass | GroundKind::Pitch => GREEN,
                _ => continue,
            };
            drawing.grounds.push((colour, drawing.region(&ground.shape)));
        }
        let shows = |way: &Street| way.structure != Structure::Tunnel && way.bounds().touches(bounds);
        let rails = layout.lines.iter().filter(|line| line.kind == Some(WayKind::Rail) && shows(line));
        drawing.rails = rails.map(|line| drawing.line(&line.points)).collect();
        for (_, street) in atlas.built_lines(bounds).iter().filter(|(_, street)| shows(street)) {
            let line = drawing.line(&street.points);
            *drawing.streets.entry((street.class.is_for_vehicles(), (street.width * 10.0) as u32)).or_default() +=
                &line;
        }
        Ok(drawing)
    }

    pub fn svg(&self, title: &str, theme: Theme) -> Markup {
        let (scale, title) = (self.scale(), printable(title));
        let outlines = |wanted: &dyn Fn(&Plot) -> bool| -> String {
            self.study.plots.iter().filter(|plot| wanted(plot)).map(|plot| self.region(&plot.lot().shape)).collect()
        };
        let (layers, legend): (Vec<String>, Vec<(String, String)>) = match theme {
            Theme::Uses => Use::ALL
                .iter()
                .filter(|&&it| it < Use::Other || self.study.plots.iter().any(|plot| plot.lot().purpose == it))
                .map(|&it| (outlines(&|plot| plot.lot().purpose == it), (hex(it.colour()), it.name().into())))
                .unzip(),
            Theme::Walk(to) => {
                let is_goal = |plot: &Plot| to.is_some_and(|it| it == plot.lot().purpose && it != Use::Shop);
                let band = |band: &WalkBand| {
                    let is_in = |plot: &Plot| plot.residents() > 0.0 && WalkBand::of(plot.minutes_to(to)) == *band;
                    (outlines(&is_in), (hex(band.colour), band.label.into()))
                };
                let goals = to
                    .filter(|&it| it != Use::Shop)
                    .map(|it| (outlines(&is_goal), ("#1565c8".into(), it.name().into())));
                let others = (
                    outlines(&|plot| plot.residents() == 0.0 && !is_goal(plot)),
                    ("#d5d3cc".into(), "no homes".into()),
                );
                WalkBand::ALL.iter().map(band).chain([others]).chain(goals).unzip()
            }
        };
        let lots = self.study.plots.iter().map(Plot::lot).filter(|_| matches!(theme, Theme::Uses));
        let roofs = |is_known: bool| -> String {
            let buildings = lots.clone().filter(|lot| lot.is_known() == is_known).flat_map(|lot| &lot.building);
            buildings.map(|building| self.region(&building.shape)).collect()
        };
        let [on_lots, without_lots] = [true, false].map(roofs);
        html! {
            svg xmlns="http://www.w3.org/2000/svg" viewBox={ "0 0 " (SIDE) " " (SIDE + STRIP) } role="img" font-family="sans-serif" font-size="14" fill=(INK) {
                title { (title) }
                rect width=(SIDE) height=(SIDE + STRIP) fill="#fff" {}
                svg width=(SIDE) height=(SIDE) {
                    rect width=(SIDE) height=(SIDE) fill=(LAND) {}
                    path class="water" d=(self.water) fill=(WATER) fill-rule="evenodd" {}
                    @for (colour, outline) in &self.grounds {
                        path class="ground" d=(outline) fill=(colour) fill-rule="evenodd" {}
                    }
                    @if !self.rails.is_empty() {
                        path class="rails" d=(self.rails) fill="none" stroke=(INK) stroke-width="0.5" stroke-dasharray="4 2" {}
                    }
                    @for (lots, (colour, _)) in layers.iter().zip(&legend).filter(|(lots, _)| !lots.is_empty()) {
                        path class="lots" d=(lots) fill=(colour) fill-rule="evenodd" {}
                    }
                    @if !without_lots.is_empty() {
                        // These have the legend's colours themselves.
                        path class="buildings" d=(without_lots) fill="none" stroke=(INK) stroke-width="0.3" {}
                    }
                    @if !on_lots.is_empty() || without_lots.is_empty() {
                        path class="buildings" d=(on_lots) fill=(INK) fill-opacity="0.3" fill-rule="evenodd" {}
                    }
                    g class="streets" fill="none" stroke-linecap="round" stroke-linejoin="round" {
                        @for ((is_for_vehicles, width), lines) in &self.streets {
                            path d=(lines) stroke=(if *is_for_vehicles { "#5b6069" } else { "#b3a88f" }) stroke-width=(format!("{:.2}", (f64::from(*width) / 10.0 * scale).max(0.3))) {}
                        }
                    }
                    (self.border(&self.study.area, "none"))
                    @for (name, area) in self.study.scenario.districts().filter(|(_, area)| area.bounds().touches(self.bounds)) {
                        @let label = self.place(area.bounds().centre().with_y(area.bounds().min.y));
                        (self.border(area, "6 4"))
                        (haloed(label - DVec2::Y * 6.0, "middle", 16, &printable(name)))
                    }
                    (haloed(DVec2::new(10.0, 22.0), "start", 16, &title))
                    @if let Some(credit) = self.study.scenario.credit() {
                        g.credit { (haloed(DVec2::splat(SIDE - 6.0), "end", 11, &credit)) }
                    }
                    g class="north" transform={ "translate(" (SIDE - 24.0) " 28)" } {
                        path d="M0 0l9 26-9-6-9 6z" stroke="#fff" {}
                        (haloed(DVec2::Y * -6.0, "middle", 16, "N"))
                    }
                }
                (self.scale_bar())
                g class="legend" {
                    @for (index, (colour, label)) in legend.iter().enumerate() {
                        @let columns = legend.len().div_ceil(2);
                        @let (x, y) = (170.0 + (index % columns) as f64 * 430.0 / columns as f64, SIDE + 12.0 + 23.0 * (index / columns) as f64);
                        rect x=(x.round()) y=(y) width="15" height="15" fill=(colour) {}
                        text x=(x.round() + 20.0) y=(y + 12.5) { (label) }
                    }
                }
            }
        }
    }

    /// Units of the drawing for each metre.
    fn scale(&self) -> f64 {
        SIDE / (self.bounds.max.x - self.bounds.min.x)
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
        let outline = match area {
            Area::Disc { centre, radius } => {
                (0..120).map(|step| centre + DVec2::from_angle(f64::from(3 * step).to_radians()) * radius).collect()
            }
            Area::Polygon(corners) => corners.clone(),
            _ => Vec::new(),
        };
        html! { path d=(self.ring(&outline)) fill="none" stroke=(INK) stroke-width="1.5" stroke-dasharray=(dashes) {} }
    }

    /// The longest round length that fits.
    fn scale_bar(&self) -> Markup {
        let lengths = (0..7).flat_map(|power| [1, 2, 5].map(|digit| digit * 10u32.pow(power)));
        let metres = lengths.take_while(|&metres| f64::from(metres) * self.scale() <= 140.0).last().unwrap_or(1);
        html! {
            g class="scale" transform={ "translate(10 " (SIDE + 14.0) ")" } {
                path d={ "M0 0v8h" (format!("{:.2}", f64::from(metres) * self.scale())) "v-8" } fill="none" stroke=(INK) stroke-width="2" {}
                text y="28" { (metres) " m" }
            }
        }
    }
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
