//! Each neighbour that loses daylight, beside a picture of its facades.

use borough_space::{Bounds, bearing};
use borough_town::daylight::Window;
use glam::{DVec2, Vec3Swizzles};
use maud::{Markup, html};

use super::super::case::Case;
use crate::daylight::{DarkenedBuilding, DaylightBand, DaylightLoss, LightChange};
use crate::export::json::rounded;
use crate::export::plan::hex;
use crate::page::{compass_point, count, counted};

/// The most neighbours that get a picture. Every other one that is harmed gets a row without.
const PICTURED: usize = 12;
/// The most walls in a picture.
const WALLS: usize = 3;

pub(super) fn section(cases: &[Case<'_>]) -> Markup {
    html! {
        p.note {
            "A window’s vertical sky component is the light that reaches it straight from an overcast sky, as a share of that on open ground. "
            "BRE 209 counts a window as harmed when that falls under 27% and under 0.8 times its former value. "
            "A window within 90° of the noon sun is also tested for its probable sunlight hours. BRE’s own table of those is not public, so they are an approximation. "
            "Trees are left out. " code { "--windows F.csv" } " writes every window."
        }
        p.note { @for band in DaylightBand::OF_LOSS { span.key style={ "background:" (hex(band.colour)) } {} (band.label) " " } }
        @for (case, loss) in cases.iter().filter_map(|case| Some((case, case.daylight.as_ref()?))) { (table(&case.name, loss)) }
    }
}

fn table(name: &str, loss: &DaylightLoss<'_>) -> Markup {
    let is_listed = |(place, it): &(usize, &DarkenedBuilding<'_>)| it.harmed + it.sunless > 0 || *place < PICTURED / 3;
    let listed: Vec<(usize, &DarkenedBuilding<'_>)> = loss.buildings.iter().enumerate().filter(is_listed).collect();
    let others = loss.buildings.len() - listed.len();
    html! {
        @if listed.is_empty() { p { (name) " takes no noticeable daylight from any window." } } @else {
            div.scrolls { table.neighbours {
                thead { tr { th { "Beside " (name) } th { "Windows" } th { "Harmed" } th { "Worst ratio" } th { "Lose their sun" } th {} } }
                tbody { @for (place, it) in listed {
                    @let lot = &it.lit.lot;
                    tr {
                        th {
                            (lot.label.title().unwrap_or_else(|| format!("No address, at {:.0}, {:.0}", lot.middle.x, lot.middle.y)))
                            " " span.unit { (lot.purpose.name()) @if lot.building.as_ref().is_some_and(|it| it.is_guessed()) { ", height guessed" } }
                        }
                        td { (count(it.lit.windows.len() as f64)) }
                        td.missed[it.harmed > 0] { (count(it.harmed as f64)) }
                        td { (format!("{:.2}", (it.worst_ratio * 100.0).floor() / 100.0)) }
                        td.missed[it.sunless > 0] { (count(it.sunless as f64)) }
                        td.facades { @if place < PICTURED { (facades(it)) } }
                    }
                } }
            } }
            @if others > 0 { p.note { "Some light is lost at " (counted(others as f64, "other building")) ", where every window passes." } }
        }
    }
}

/// The walls that lose most, side by side, as they are seen from outside.
fn facades(building: &DarkenedBuilding<'_>) -> Markup {
    let windows: Vec<(&Window, LightChange)> = building.lit.windows.iter().zip(building.lit.changes()).collect();
    let lost =
        |wall: &[(&Window, LightChange)]| wall.iter().map(|(_, change)| (1.0 - change.ratio()).max(0.0)).sum::<f64>();
    let mut walls: Vec<&[(&Window, LightChange)]> = windows.chunk_by(|a, b| a.0.wall == b.0.wall).collect();
    walls.sort_by(|a, b| lost(b).total_cmp(&lost(a)));
    let most = walls.first().map_or(0.0, |wall| lost(wall));
    html! { @for wall in walls.into_iter().take(WALLS).filter(|wall| lost(wall) > most / 10.0) { (elevation(wall)) } }
}

fn elevation(wall: &[(&Window, LightChange)]) -> Markup {
    /// The most CSS pixels of a picture, each way, and of one metre.
    const ROOM: DVec2 = DVec2::new(190.0, 64.0);
    const LARGEST_METRE: f64 = 5.0;
    let first = wall[0].0;
    let place = |window: &Window| {
        let offset = window.middle - first.middle;
        DVec2::new(-first.outward.perp().dot(offset.xz()), -offset.y)
    };
    let around = |window: &Window, size: glam::Vec2| {
        Bounds::new(place(window) - size.as_dvec2() / 2.0, place(window) + size.as_dvec2() / 2.0)
    };
    let whole = wall.iter().map(|(window, _)| around(window, window.bay)).fold(Bounds::of(&[]), Bounds::union);
    let numbers = |it: Bounds| [it.min.x, it.min.y, it.size().x, it.size().y].map(|number| rounded(number, 2));
    let rectangle = |bounds: Bounds, colour: &str| {
        let [x, y, width, height] = numbers(bounds);
        html! { rect x=(x) y=(y) width=(width) height=(height) fill=(colour) {} }
    };
    let size = (whole.size() * (ROOM / whole.size()).min_element().min(LARGEST_METRE)).ceil();
    let facing = compass_point(bearing(first.outward));
    html! {
        figure {
            svg role="img" aria-label={ "The windows that face " (facing) } width=(size.x) height=(size.y) viewBox=(numbers(whole).map(|it| it.to_string()).join(" ")) {
                (rectangle(whole, "#8d929b"))
                @for &(window, change) in wall { (rectangle(around(window, window.size), &hex(DaylightBand::of_loss(change).colour))) }
            }
            figcaption { (facing) }
        }
    }
}
