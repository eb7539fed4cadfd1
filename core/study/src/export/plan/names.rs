//! Where street names go.

use std::collections::BTreeMap;

use borough_space::document::printable;
use borough_town::layout::{Street, StreetClass};
use glam::DVec2;
use maud::{Markup, html};

use super::{Drawing, SIDE, haloed};

/// The most names on a map, and their size in its units.
const MOST: usize = 22;
const SIZE: u32 = 10;

pub struct StreetName {
    pub name: String,
    /// The middle of the street's longest piece, and the way along that from west to east.
    pub at: DVec2,
    pub way: DVec2,
    /// Higher for a main road, a drawn street and a long one.
    weight: f64,
}

/// One for each name, the weightiest first, at a point that `is_shown`.
pub fn named_streets<'a>(
    pieces: impl IntoIterator<Item = &'a Street>,
    is_shown: impl Fn(DVec2) -> bool,
) -> Vec<StreetName> {
    let mut named = BTreeMap::<&str, Vec<&Street>>::new();
    let middle_leg = |piece: &Street| [0, 1].map(|end| piece.points[(piece.points.len() - 2) / 2 + end]);
    let middle = |piece: &Street| middle_leg(piece)[0].midpoint(middle_leg(piece)[1]);
    for piece in pieces.into_iter().filter(|piece| piece.points.len() > 1 && is_shown(middle(piece))) {
        piece.label.name.iter().for_each(|name| named.entry(name).or_default().push(piece));
    }
    let place = |(name, pieces): (&str, Vec<&Street>)| {
        let longest = pieces.iter().max_by(|a, b| a.length().total_cmp(&b.length()))?;
        let ([from, to], length) = (middle_leg(longest), pieces.iter().map(|it| it.length()).sum::<f64>());
        let weight = length
            * if longest.class == StreetClass::Main { 3.0 } else { 1.0 }
            * if longest.is_drawn { 2.0 } else { 1.0 };
        let way = (to - from).normalize_or(DVec2::X) * (to.x - from.x).signum();
        Some(StreetName { name: printable(name), at: middle(longest), way, weight })
    };
    let mut names: Vec<StreetName> = named.into_iter().filter_map(place).collect();
    names.sort_by(|a, b| b.weight.total_cmp(&a.weight));
    names
}

impl Drawing<'_> {
    /// Those that keep clear of each other and of the edge.
    pub(super) fn street_names(&self) -> Markup {
        let is_clear_of_the_edge = |at: DVec2| at.min_element() > 30.0 && at.max_element() < SIDE - 24.0;
        let (mut taken, mut shown) = (Vec::<DVec2>::new(), Vec::new());
        for it in named_streets(&self.lines, |point| is_clear_of_the_edge(self.place(point))) {
            let (at, count) = (self.place(it.at), it.name.chars().count() as i32);
            let letters = (0..=count).map(|letter| at + it.way * 0.3 * f64::from(SIZE) * f64::from(2 * letter - count));
            let is_free = |letter: DVec2| {
                is_clear_of_the_edge(letter) && taken.iter().all(|it| it.distance(letter) > 2.0 * f64::from(SIZE))
            };
            if shown.len() < MOST && letters.clone().all(is_free) {
                taken.extend(letters);
                shown.push((at, it));
            }
        }
        html! {
            g class="names" {
                @for (at, it) in shown {
                    g transform=(format!("translate({} {}) rotate({:.0})", at.x, at.y, it.way.to_angle().to_degrees())) {
                        (haloed(DVec2::Y * 3.5, "middle", SIZE, &it.name))
                    }
                }
            }
        }
    }
}
