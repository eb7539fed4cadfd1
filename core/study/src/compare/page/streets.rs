//! The street networks, beside those of real cities.

use glam::DVec2;
use maud::{Markup, html};

use super::super::Comparison;
use super::super::case::Case;
use crate::measure::Network;
use crate::page::label;

/// From G. Boeing, "Urban spatial order", Applied Network Science 4:67 (2019). The link-node ratio is half its mean degree.
const REAL_FIGURES: [&str; 6] =
    ["orientation_order", "median_segment_m", "circuity", "link_node_ratio", "dead_end_share", "four_way_share"];
const REAL_CITIES: [(&str, [f64; 6]); 6] = [
    ("Chicago", [0.899, 105.0, 1.016, 1.67, 0.074, 0.507]),
    ("Manhattan", [0.669, 82.0, 1.017, 1.755, 0.027, 0.572]),
    ("Barcelona", [0.108, 78.0, 1.052, 1.57, 0.078, 0.303]),
    ("Paris", [0.016, 72.0, 1.023, 1.555, 0.050, 0.240]),
    ("London", [0.015, 70.0, 1.061, 1.28, 0.251, 0.070]),
    ("Rome", [0.005, 74.0, 1.070, 1.41, 0.161, 0.145]),
];

pub(super) fn section(comparison: &Comparison, cases: &[Case<'_>]) -> Markup {
    let columns: Vec<_> = REAL_FIGURES.iter().filter_map(|key| comparison.row(key)).collect();
    html! {
        div.roses { @for case in cases { figure.rose { (rose(&case.study.network)) figcaption { (case.name) } } } }
        div.scrolls { table #real-cities {
            thead { tr { th {} @for (_, figure) in &columns { th { (label(figure)) } } } }
            tbody {
                @for (index, case) in cases.iter().enumerate() {
                    tr.own { th { (case.name) } @for &(row, figure) in &columns { td { (figure.show(comparison.spread(index, row).map(|it| it.mean))) } } }
                }
                @for (city, values) in REAL_CITIES {
                    tr { th { (city) } @for ((_, figure), value) in columns.iter().zip(values) { td { (figure.show(Some(value))) } } }
                }
            }
        } }
        p.note { "Real cities, each as a whole, are from G. Boeing, “Urban spatial order”, Applied Network Science 4:67 (2019)." }
    }
}

/// Each wedge's area is its bin's count.
fn rose(network: &Network) -> Markup {
    let bins = network.rose();
    let width = std::f64::consts::TAU / Network::BEARINGS as f64;
    let longest = f64::from(bins.iter().copied().max().unwrap_or(0).max(1));
    let wedge = |(bin, &count): (usize, &u32)| {
        let [from, to] = [-0.5, 0.5]
            .map(|side| DVec2::from_angle((bin as f64 + side) * width) * 100.0 * (f64::from(count) / longest).sqrt());
        format!("M0 0L{:.1} {:.1} {:.1} {:.1}z", from.y, -from.x, to.y, -to.x)
    };
    html! {
        svg viewBox="-125 -125 250 250" role="img" font-size="14" text-anchor="middle" {
            title { "How many streets run each way" }
            @for radius in [50, 100] { circle r=(radius) fill="none" stroke="#d9dbe0" {} }
            path d=(bins.iter().enumerate().map(wedge).collect::<String>()) fill="#3076a0" stroke="#fff" stroke-width="0.5" {}
            @for (name, x, y) in [("N", 0, -107), ("E", 113, 5), ("S", 0, 118), ("W", -113, 5)] { text x=(x) y=(y) { (name) } }
        }
    }
}
