//! What the colours of a map say. Every scale runs from light to dark, so that it reads without colour too.

use borough_space::{Field, Region};
use borough_town::layout::{Lot, Street, Style, Use};
use glam::IVec2;
use maud::{Markup, html};

use super::{Drawing, INK};
use crate::daylight::{DaylightBand, DaylightLoss};
use crate::export::picture::{Picture, data_url};
use crate::measure::{Footfall, JobsChange, Plot, WalkBand};
use crate::sun::{SunBand, SunLoss, Sunlight};
use crate::traffic::Flows;

type Rgb = [u8; 3];
/// The least value of each step, its label and its colour.
type Scale = &'static [(f64, &'static str, Rgb)];

const FLOORS: Scale = &[
    (0.0, "1 or 2 floors", [232, 200, 96]),
    (3.0, "3 or 4", [140, 204, 150]),
    (5.0, "5 or 6", [56, 160, 176]),
    (7.0, "7 to 9", [44, 104, 176]),
    (10.0, "10 to 19", [66, 48, 138]),
    (20.0, "20 or more", [28, 12, 52]),
];
const WALKERS: Scale = &[
    (10.0, "10 to 100 a day", [250, 214, 120]),
    (100.0, "100 to 300", [244, 160, 72]),
    (300.0, "300 to 1,000", [220, 88, 72]),
    (1000.0, "1,000 to 3,000", [150, 36, 110]),
    (3000.0, "3,000 or more", [52, 16, 84]),
];
const CARS: Scale = &[
    (1.0, "up to 300 a day", [250, 214, 120]),
    (300.0, "300 to 1,000", [244, 160, 72]),
    (1000.0, "1,000 to 3,000", [220, 88, 72]),
    (3000.0, "3,000 to 10,000", [150, 36, 110]),
    (10_000.0, "10,000 or more", [52, 16, 84]),
];
const MORE_CARS: Scale = &[
    (30.0, "30 to 300 more", [246, 190, 110]),
    (300.0, "300 to 1,000 more", [226, 112, 40]),
    (1000.0, "over 1,000 more", [140, 40, 16]),
];
const FEWER_CARS: Scale = &[
    (30.0, "30 to 300 fewer", [160, 206, 240]),
    (300.0, "300 to 1,000 fewer", [64, 136, 214]),
    (1000.0, "over 1,000 fewer", [24, 48, 130]),
];
const JOBS_GAINED: Scale = &[
    (f64::NEG_INFINITY, "loses over 10%", [170, 60, 20]),
    (-0.1, "loses 2 to 10%", [244, 176, 96]),
    (-JobsChange::NOTICED, "no change", [150, 150, 146]),
    (JobsChange::NOTICED, "gains 2 to 10%", [140, 196, 240]),
    (0.1, "gains over 10%", [28, 84, 180]),
];
const LOST_HOURS: Scale = &[
    (SunLoss::NOTICED, "up to 1 h lost", [188, 214, 238]),
    (1.0, "1 to 2 h", [110, 158, 214]),
    (2.0, "2 to 4 h", [52, 94, 174]),
    (4.0, "4 h or more", [26, 32, 96]),
];
const SHADED: Rgb = [240, 150, 50];
const FALLS_SHORT: Rgb = [170, 30, 30];
const GOAL: Rgb = [21, 101, 200];
const NEUTRAL: Rgb = [208, 207, 202];
const PAPER: Rgb = [255; 3];
const FAINT: &str = "#e2e1dc";
const STREET: &str = "#c9cbd0";

#[derive(Clone, Copy)]
pub enum Theme<'a> {
    FigureGround,
    Heights,
    Uses,
    /// The walk to one destination, or the longest of the four.
    Walk(Option<Use>),
    Sun(&'a Sunlight),
    /// With the sun before and after.
    LostSun(&'a SunLoss, [&'a Sunlight; 2]),
    /// What is new, and the neighbours that lose daylight.
    Proposal(Option<&'a DaylightLoss<'a>>),
    Footfall(&'a Footfall),
    /// Cars a day.
    Traffic(&'a Flows),
    /// With the cars before and after.
    TrafficChange([&'a Flows; 2]),
    /// The walk to the nearest stop.
    Stops,
    JobsChange(&'a JobsChange),
}

/// What lies under the streets, their colour if they are drawn, and what lies over them.
pub(super) struct Layers {
    pub(super) under: Markup,
    pub(super) streets: Option<&'static str>,
    pub(super) over: Markup,
    pub(super) legend: Vec<(String, &'static str)>,
}

pub fn hex([red, green, blue]: Rgb) -> String {
    format!("#{red:02x}{green:02x}{blue:02x}")
}

fn step_of(scale: Scale, value: f64) -> Option<usize> {
    scale.iter().rposition(|(least, ..)| *least <= value)
}

fn legend(scale: Scale) -> impl Iterator<Item = (String, &'static str)> {
    scale.iter().map(|(_, label, colour)| (hex(*colour), *label))
}

impl Drawing<'_> {
    pub(super) fn layers(&self, theme: Theme<'_>) -> Layers {
        let all =
            |colour: &str| html! { g fill=(colour) { (self.once("buildings", || self.buildings(self.lots(), None))) } };
        let neutral = hex(NEUTRAL);
        let nothing = html! {};
        match theme {
            Theme::FigureGround => {
                Layers { under: nothing, streets: None, over: all(INK), legend: vec![(INK.into(), "building")] }
            }
            Theme::Heights => {
                let step = |lot: &Lot| step_of(FLOORS, lot.building.as_ref()?.floors.into());
                let of_step = |index: usize| {
                    self.buildings(self.lots().filter(|lot| step(lot) == Some(index)), Some(FLOORS[index].2))
                };
                let over = html! { @for index in 0..FLOORS.len() { (of_step(index)) } };
                Layers { under: nothing, streets: Some(STREET), over, legend: legend(FLOORS).collect() }
            }
            Theme::Uses => self.uses(),
            Theme::Walk(to) => self.walks(to, all(&neutral)),
            Theme::Sun(sunlight) => {
                let under = self.raster(&sunlight.hours, |_, hours| SunBand::of(hours).map(|band| band.colour));
                let legend = SunBand::ALL.iter().map(|band| (hex(band.colour), band.label)).collect();
                Layers { under, streets: None, over: all("#fff"), legend }
            }
            Theme::LostSun(loss, [before, after]) => {
                let lost = |column: IVec2, hours: f32| step_of(LOST_HOURS, (before.hours.get(column)? - hours).into());
                let under =
                    self.raster(&after.hours, |column, hours| lost(column, hours).map(|step| LOST_HOURS[step].2));
                let losers = |is_short: bool| {
                    loss.buildings.iter().filter(move |it| (it.homes_lost >= 0.5) == is_short).map(|it| &*it.lot)
                };
                let over = html! { (all(&neutral)) (self.buildings(losers(false), Some(SHADED))) (self.buildings(losers(true), Some(FALLS_SHORT))) };
                let keys = [(hex(SHADED), "a wall loses sun"), (hex(FALLS_SHORT), "homes fall short")];
                Layers { under, streets: None, over, legend: legend(LOST_HOURS).chain(keys).collect() }
            }
            Theme::Proposal(loss) => self.proposal(loss, all(&neutral)),
            Theme::Footfall(footfall) => {
                let over = self.flows("footfall", WALKERS, |piece| footfall.on(piece));
                Layers { under: all(FAINT), streets: None, over, legend: legend(WALKERS).collect() }
            }
            Theme::Traffic(cars) => {
                let over = self.flows("traffic", CARS, |piece| cars.on(piece));
                Layers { under: all(FAINT), streets: None, over, legend: legend(CARS).collect() }
            }
            Theme::TrafficChange([before, after]) => {
                let more = |piece: &Street| after.on(piece) - before.on(piece);
                let over =
                    html! { (self.flows("fewer", FEWER_CARS, |it| -more(it))) (self.flows("more", MORE_CARS, more)) };
                Layers {
                    under: all(FAINT),
                    streets: Some(STREET),
                    over,
                    legend: legend(MORE_CARS).chain(legend(FEWER_CARS)).collect(),
                }
            }
            Theme::Stops => self.stops(all(&neutral)),
            Theme::JobsChange(change) => {
                let homes = |step: usize| {
                    let own = change.homes.iter().filter(move |(_, gain)| step_of(JOBS_GAINED, *gain) == Some(step));
                    self.buildings(own.map(|(plot, _)| plot.lot()), Some(JOBS_GAINED[step].2))
                };
                let over =
                    html! { (all(FAINT)) @for step in 0..JOBS_GAINED.len() { (homes(step)) } (self.stop_marks()) };
                Layers { under: nothing, streets: Some(STREET), over, legend: legend(JOBS_GAINED).collect() }
            }
        }
    }

    /// Each street as a line that is the darker and the wider, the more it has.
    fn flows(&self, class: &str, scale: Scale, amount: impl Fn(&Street) -> f64) -> Markup {
        let mut lines = vec![String::new(); scale.len()];
        for piece in self.lines.iter().filter(|it| it.bounds().touches(self.study.area.bounds().grown(150.0))) {
            if let Some(step) = step_of(scale, amount(piece)) {
                lines[step] += &self.line(&piece.points);
            }
        }
        let widening = 5.0 / (scale.len() - 1) as f64;
        html! {
            g class=(class) fill="none" stroke-linecap="round" stroke-linejoin="round" {
                @for (step, lines) in lines.iter().enumerate() { path d=(lines) stroke=(hex(scale[step].2)) stroke-width=(1.5 + widening * step as f64) {} }
            }
        }
    }

    fn stops(&self, others: Markup) -> Layers {
        let minutes = self.study.transit.iter().flat_map(|access| &access.minutes_to_a_stop);
        let homes = |band: &WalkBand| {
            let own = self.study.plots.iter().zip(minutes.clone());
            let own = own.filter(|(plot, minutes)| plot.residents() > 0.0 && WalkBand::of(**minutes) == *band);
            self.shapes("lots", own.map(|(plot, _)| &plot.lot().shape), Some(band.colour))
        };
        let keys = WalkBand::ALL.iter().map(|band| (band.colour, band.label)).chain([(GOAL, "stop")]);
        Layers {
            under: html! { (others) @for band in WalkBand::ALL { (homes(band)) } },
            streets: Some(STREET),
            over: self.stop_marks(),
            legend: keys.map(|(colour, label)| (hex(colour), label)).collect(),
        }
    }

    fn stop_marks(&self) -> Markup {
        let stops = self.study.transit.iter().flat_map(|access| &access.stops).filter(|&&at| self.bounds.contains(at));
        html! {
            g fill=(hex(GOAL)) stroke="#fff" stroke-width="1.5" {
                @for at in stops.map(|&at| self.place(at).round()) { circle cx=(at.x) cy=(at.y) r="4.5" {} }
            }
        }
    }

    /// A building has its use's colour, and its lot a tint of that.
    fn proposal(&self, loss: Option<&DaylightLoss<'_>>, all: Markup) -> Layers {
        const NEW: Rgb = [52, 58, 70];
        let [_, darker, harmed, _] = DaylightBand::OF_LOSS.map(|band| band.colour);
        let losers = |is_harmed: bool| {
            let all = loss.into_iter().flat_map(|loss| &loss.buildings);
            all.filter(move |it| (it.harmed > 0) == is_harmed).map(|it| &*it.lit.lot)
        };
        let over = html! {
            (all)
            (self.buildings(self.lots().filter(|lot| lot.change.is_some()), Some(NEW)))
            (self.buildings(losers(false), Some(darker)))
            (self.buildings(losers(true), Some(harmed)))
        };
        let keys = [(hex(darker), "less daylight, but passes"), (hex(harmed), "a window is harmed")];
        let legend = [(hex(NEW), "new or changed")].into_iter().chain(keys.into_iter().filter(|_| loss.is_some()));
        Layers { over, legend: legend.collect(), ..self.uses() }
    }

    fn uses(&self) -> Layers {
        let of_use = |purpose: Use| self.lots().filter(move |lot| lot.purpose == purpose);
        let uses: Vec<Use> =
            Use::ALL.iter().copied().filter(|&it| it < Use::Other || of_use(it).next().is_some()).collect();
        let ground = |purpose: Use, is_built: bool| {
            let lots = of_use(purpose).filter(|lot| lot.has_boundary() && lot.building.is_some() == is_built);
            html! { g fill-opacity=[is_built.then_some(0.3)] { (self.shapes("lots", lots.map(|lot| &lot.shape), Some(purpose.colour()))) } }
        };
        Layers {
            under: html! { @for is_built in [false, true] { @for &purpose in &uses { (ground(purpose, is_built)) } } },
            streets: Some("#aeb2b9"),
            over: html! { g stroke=(INK) stroke-width="0.2" { @for &it in &uses { (self.buildings(of_use(it), Some(it.colour()))) } } },
            legend: uses.iter().map(|it| (hex(it.colour()), it.name())).collect(),
        }
    }

    fn walks(&self, to: Option<Use>, others: Markup) -> Layers {
        let goal = to.filter(|&it| it != Use::Shop);
        let homes = |band: &WalkBand| {
            let is_in = |plot: &&Plot| plot.residents() > 0.0 && WalkBand::of(plot.minutes_to(to)) == *band;
            self.shapes("lots", self.study.plots.iter().filter(is_in).map(|plot| &plot.lot().shape), Some(band.colour))
        };
        let goals = self.lots().filter(|lot| Some(lot.purpose) == goal).map(|lot| &lot.shape);
        let under =
            html! { (others) @for band in WalkBand::ALL { (homes(band)) } (self.shapes("lots", goals, Some(GOAL))) };
        let keys = WalkBand::ALL.iter().map(|band| (band.colour, band.label)).chain([(NEUTRAL, "other building")]);
        let legend = keys.chain(goal.map(|it| (GOAL, it.name()))).map(|(colour, label)| (hex(colour), label)).collect();
        Layers { under, streets: Some(STREET), over: html! {}, legend }
    }

    fn lots(&self) -> impl Iterator<Item = &Lot> {
        self.layout.lots.iter().map(|lot| &**lot)
    }

    fn buildings<'a>(&self, lots: impl Iterator<Item = &'a Lot>, colour: Option<Rgb>) -> Markup {
        let standing = lots.flat_map(|lot| &lot.building).filter(|it| it.style != Style::Underground);
        self.shapes("buildings", standing.map(|building| &building.shape), colour)
    }

    fn shapes<'a>(&self, class: &str, shapes: impl Iterator<Item = &'a Region>, colour: Option<Rgb>) -> Markup {
        let outlines: String = shapes.map(|shape| self.region(shape)).collect();
        html! { path class=(class) d=(outlines) fill=[colour.map(hex)] fill-rule="evenodd" {} }
    }

    /// A column that `colour_of` has no colour for is white.
    fn raster(&self, field: &Field<f32>, colour_of: impl Fn(IVec2, f32) -> Option<Rgb>) -> Markup {
        /// The most pixels along a side.
        const FINEST: i32 = 1400;
        let step = field.size().max_element() / FINEST + 1;
        let colour = |column: IVec2| field.get(column).and_then(|value| colour_of(column, value)).unwrap_or(PAPER);
        let picture = Picture::new((field.size() / step).max(IVec2::ONE), |pixel| colour(field.first() + pixel * step));
        let [first, last] = [field.bounds().min, field.bounds().max].map(|corner| self.place(corner));
        html! {
            @if let Ok(png) = picture.png() {
                image x=(first.x) y=(first.y) width=(last.x - first.x) height=(last.y - first.y) preserveAspectRatio="none" href=(data_url(&png)) {}
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use glam::{DMat3, DVec3};

    use super::*;

    /// Full sight, and the lack of each kind of cone, by Machado, Oliveira and Fernandes (2009). Row by row.
    const SIGHTS: [[f64; 9]; 4] = [
        [1.0, 0.0, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0, 1.0],
        [0.152, 1.053, -0.205, 0.115, 0.786, 0.099, -0.004, -0.048, 1.052],
        [0.367, 0.861, -0.228, 0.280, 0.673, 0.047, -0.012, 0.043, 0.969],
        [1.256, -0.077, -0.179, -0.078, 0.931, 0.148, 0.005, 0.691, 0.304],
    ];

    fn lab(colour: Rgb, sight: &[f64; 9]) -> DVec3 {
        let linear = DVec3::from(colour.map(|it| libm::pow((f64::from(it) / 255.0 + 0.055) / 1.055, 2.4)));
        let seen = (DMat3::from_cols_array(sight).transpose() * linear).clamp(DVec3::ZERO, DVec3::ONE);
        let rows = [[0.434, 0.376, 0.190], [0.213, 0.715, 0.072], [0.018, 0.109, 0.873]];
        let [x, y, z] = rows.map(|row| DVec3::from(row).dot(seen).max(0.009).cbrt());
        DVec3::new(116.0 * y - 16.0, 500.0 * (x - y), 200.0 * (y - z))
    }

    #[test]
    fn the_colours_of_each_legend_stay_apart_with_any_colour_blindness() {
        let of = |scale: Scale| scale.iter().map(|step| step.2).collect::<Vec<_>>();
        for legend in [
            Use::ALL.iter().map(|it| it.colour()).collect(),
            SunBand::ALL.iter().map(|it| it.colour).collect(),
            WalkBand::ALL.iter().map(|it| it.colour).chain([NEUTRAL, GOAL]).collect(),
            [of(LOST_HOURS), vec![SHADED, FALLS_SHORT, NEUTRAL]].concat(),
            of(FLOORS),
            of(WALKERS),
            [of(MORE_CARS), of(FEWER_CARS)].concat(),
            of(JOBS_GAINED),
        ] {
            for (sight, index) in SIGHTS.iter().flat_map(|sight| (0..legend.len()).map(move |index| (sight, index))) {
                for &other in &legend[..index] {
                    let apart = lab(legend[index], sight).distance(lab(other, sight));
                    assert!(apart > 12.0, "{:?} and {other:?} are {apart:.0} apart with {sight:?}", legend[index]);
                }
            }
        }
    }
}
