//! Where the names of streets and districts go.

use std::collections::BTreeMap;

use borough_space::Bounds;
use borough_space::document::printable;
use borough_town::layout::{Street, StreetClass};
use glam::DVec2;
use maud::{Markup, html};

use super::{Drawing, HEADING, SIDE, haloed};

/// The most names on a map, and their size in its units.
const MOST: usize = 22;
const SIZE: u32 = 10;

pub struct StreetName {
    pub name: String,
    /// The middle of the street's longest piece, and the way along that from west to east.
    pub at: DVec2,
    pub way: DVec2,
    /// In metres, of all its pieces that show.
    length: f64,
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
        if let Some(name) = &piece.label.name {
            named.entry(name).or_default().push(piece);
        }
    }
    let place = |(name, pieces): (&str, Vec<&Street>)| {
        let longest = pieces.iter().max_by(|a, b| a.length().total_cmp(&b.length()))?;
        let [from, to] = middle_leg(longest);
        let length = pieces.iter().map(|it| it.length()).sum::<f64>();
        let weight = length
            * if longest.class == StreetClass::Main { 3.0 } else { 1.0 }
            * if longest.is_drawn { 2.0 } else { 1.0 };
        let way = (to - from).normalize_or(DVec2::X) * (to.x - from.x).signum();
        Some(StreetName { name: printable(name), at: middle(longest), way, length, weight })
    };
    let mut names: Vec<StreetName> = named.into_iter().filter_map(place).collect();
    names.sort_by(|a, b| b.weight.total_cmp(&a.weight));
    names
}

impl Drawing<'_> {
    /// Each with the room that it takes: over its district, or as far below that as keeps it clear of the others.
    pub(super) fn district_names(&self, title: &str) -> Vec<(String, Bounds)> {
        let size_of = |words: &str| DVec2::new(0.62 * words.chars().count() as f64, 1.0) * f64::from(HEADING);
        let mut taken = vec![Bounds::new(DVec2::ZERO, size_of(title) + 10.0)];
        let mut names = Vec::new();
        for (name, area) in self.study.scenario.districts().filter(|(_, area)| area.bounds().touches(self.bounds)) {
            let name = printable(name);
            let top = self.place(area.bounds().centre().with_y(area.bounds().min.y));
            let half = (size_of(&name) / 2.0).min(DVec2::splat(SIDE / 2.0 - 40.0));
            let first = (top - DVec2::Y * (half.y + 6.0)).clamp(half + 4.0, SIDE - half - 40.0);
            let places = (0..8)
                .map(|line| first + DVec2::Y * f64::from(line * (HEADING + 4)))
                .map(|it| Bounds::new(it - half, it + half));
            let free = places.into_iter().find(|place| taken.iter().all(|other| !other.touches(*place)));
            taken.extend(free);
            names.extend(free.map(|place| (name, place)));
        }
        names
    }

    /// Those that keep clear of each other, of the districts' and of the edge.
    pub(super) fn street_names(&self, title: &str) -> Markup {
        let districts = self.district_names(title);
        let is_clear_of_the_edge = |at: DVec2| at.min_element() > 36.0 && at.max_element() < SIDE - 40.0;
        let mut taken = Vec::<DVec2>::new();
        let mut shown = Vec::new();
        for it in named_streets(&self.lines, |point| is_clear_of_the_edge(self.place(point))) {
            let at = self.place(it.at);
            let count = it.name.chars().count() as i32;
            let letters = (0..=count).map(|letter| at + it.way * 0.3 * f64::from(SIZE) * f64::from(2 * letter - count));
            let is_free = |letter: DVec2| {
                is_clear_of_the_edge(letter)
                    && districts.iter().all(|(_, place)| place.distance_to(letter) > SIZE.into())
                    && taken.iter().all(|it| it.distance(letter) > 2.0 * f64::from(SIZE))
            };
            // A name that is much longer than its street would seem to be another's.
            let is_long_enough =
                self.place(it.at + it.way * it.length).distance(at) > 0.5 * f64::from(SIZE) * f64::from(count);
            if shown.len() < MOST && is_long_enough && letters.clone().all(is_free) {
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
