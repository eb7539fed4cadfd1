//! What a rebuilt district is asked to hold, besides its number of homes.

use borough_space::document::{InputError, Node, normalised};
use serde_json::{Value, json};

use crate::layout::Use;

const MIX: [&str; 4] = ["mix.terrace", "mix.semi", "mix.detached", "mix.flat"];
const BEDROOMS: [&str; 4] = ["bedrooms.1", "bedrooms.2", "bedrooms.3", "bedrooms.4"];
const FLOOR_AREAS: [&str; 5] = [
    "floor_area_m2.shop",
    "floor_area_m2.office",
    "floor_area_m2.clinic",
    "floor_area_m2.civic",
    "floor_area_m2.works",
];
const OTHERS: [&str; 3] = ["parking_per_home", "plot_width_m", "like_neighbours"];

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Brief {
    mix: Shares,
    bedrooms: Shares,
    /// The m² of each of [`Brief::USES`].
    pub floor_areas: [Option<f64>; 5],
    /// Spaces for each new home, those along its new streets included.
    pub parking: Option<f64>,
    /// Of a terraced house, in metres.
    pub plot_width: Option<f64>,
    /// Whether what it leaves open is taken from the town around it.
    pub is_like_its_neighbours: bool,
}

impl Brief {
    /// Those that it may ask floor area for.
    pub const USES: [Use; 5] = [Use::Shop, Use::Office, Use::Clinic, Use::Civic, Use::Works];

    pub(super) fn keys() -> impl Iterator<Item = &'static str> {
        MIX.into_iter().chain(BEDROOMS).chain(FLOOR_AREAS).chain(OTHERS)
    }

    /// The share of the homes of each [`HomeType`](crate::layout::HomeType), if it gives any.
    pub fn mix(&self) -> Option<[f64; 4]> {
        self.mix.scaled()
    }

    /// The share of the homes with one, two, three, and four or more bedrooms, if it gives any.
    pub fn bedrooms(&self) -> Option<[f64; 4]> {
        self.bedrooms.scaled()
    }

    /// Says whether the entry is one of its own.
    pub(super) fn set(&mut self, entry: &Node) -> Result<bool, InputError> {
        let key = normalised(&entry.key);
        let place = |keys: &[&str]| keys.iter().position(|it| *it == key);
        match &*key {
            _ if let Some(place) = place(&MIX) => self.mix.0[place] = Some(entry.number(0.0..=1.0)?),
            _ if let Some(place) = place(&BEDROOMS) => self.bedrooms.0[place] = Some(entry.number(0.0..=1.0)?),
            _ if let Some(place) = place(&FLOOR_AREAS) => self.floor_areas[place] = Some(entry.number(0.0..=5e6)?),
            "parking_per_home" => self.parking = Some(entry.number(0.0..=3.0)?),
            "plot_width_m" => self.plot_width = Some(entry.number(4.5..=15.0)?),
            "like_neighbours" => self.is_like_its_neighbours = entry.flag()?,
            _ => return Ok(false),
        }
        Ok(true)
    }

    /// A file's shares must add up. Those that are set one by one are scaled until they do.
    pub(super) fn check(&self) -> Result<(), String> {
        for (name, shares) in [("mix", self.mix.0), ("bedrooms", self.bedrooms.0)] {
            if let Some(sum) = shares.into_iter().flatten().reduce(|a, b| a + b).filter(|sum| (sum - 1.0).abs() > 0.021)
            {
                return Err(format!("the shares of `{name}` add up to {sum:.2}, and must add up to 1"));
            }
        }
        Ok(())
    }

    pub(super) fn written(&self) -> impl Iterator<Item = (&'static str, Value)> + use<> {
        let shares =
            [self.mix(), self.bedrooms()].into_iter().flat_map(|all| (0..4).map(move |it| all.map(|all| all[it])));
        let numbers = shares.chain(self.floor_areas).chain([self.parking, self.plot_width]).map(|it| json!(it));
        let values = numbers.chain([json!(self.is_like_its_neighbours.then_some(true))]);
        Self::keys().zip(values).filter(|(_, value)| !value.is_null())
    }
}

/// Four shares as they were given, some perhaps left out.
#[derive(Clone, Copy, Debug, Default)]
struct Shares([Option<f64>; 4]);

impl Shares {
    /// Scaled to add up to 1. Shares that are written and read again stay as they are.
    fn scaled(self) -> Option<[f64; 4]> {
        let shares = self.0.map(Option::unwrap_or_default);
        let sum: f64 = shares.iter().sum();
        if sum <= 0.0 {
            None
        } else if (sum - 1.0).abs() < 0.001 {
            Some(shares)
        } else {
            Some(shares.map(|share| (share / sum * 1e4).round() / 1e4))
        }
    }
}

/// A save holds the scaled shares, and must still be recognised as the world of the file that made it.
impl PartialEq for Shares {
    fn eq(&self, other: &Self) -> bool {
        self.scaled() == other.scaled()
    }
}
