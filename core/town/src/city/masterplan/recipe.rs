//! How many homes of which kind a site is asked for, and how large each is.

use borough_space::lerp;

use super::character::Character;
use crate::layout::{HomeType, Use};
use crate::scenario::{Brief, District, Parameters};

/// The mix of a district of houses, and of one of flats.
const SUBURBAN: [f64; 4] = [0.15, 0.45, 0.4, 0.0];
const TERRACED: [f64; 4] = [0.75, 0.25, 0.0, 0.0];
const URBAN: [f64; 4] = [0.35, 0.0, 0.0, 0.65];
const FLATS: [f64; 4] = [0.0, 0.0, 0.0, 1.0];
/// For one to four bedrooms: the gross m² of a flat with its share of walls and stairs, and the metres across each type of house.
const FLAT_AREAS: [f64; 4] = [62.0, 88.0, 115.0, 140.0];
const WIDTHS: [[f64; 4]; 3] = [[4.5, 4.5, 5.4, 6.4], [5.2, 5.2, 5.8, 6.8], [7.0, 7.0, 7.5, 9.0]];
/// The sizes of each type of house, where the brief gives none.
const USUAL_SIZES: [[f64; 4]; 3] = [[0.0, 0.4, 0.6, 0.0], [0.0, 0.0, 0.8, 0.2], [0.0, 0.0, 0.3, 0.7]];
/// Of a house, in metres.
pub(super) const HOUSE_DEPTH: f64 = 9.6;

pub(in crate::city) struct Recipe<'a> {
    pub(super) p: &'a Parameters,
    pub(super) brief: &'a Brief,
    pub(super) character: Option<&'a Character>,
    /// The homes that are still wanted, if a number is.
    pub(in crate::city) homes: Option<f64>,
    mix: [f64; 4],
    /// Whether the mix may give way to the number of homes.
    pub(super) is_mix_free: bool,
    has_offices: bool,
}

/// One try at a site.
#[derive(Clone, Copy)]
pub(super) struct Intensity {
    pub(super) homes: f64,
    pub(super) mix: [f64; 4],
    /// The mean of the blocks of flats.
    pub(super) floors: f64,
    /// The metres that are added to each gap between buildings.
    pub(super) spread: f64,
}

impl<'a> Recipe<'a> {
    pub(in crate::city) fn of(district: &'a District, p: &'a Parameters, character: Option<&'a Character>) -> Self {
        let has_own_heights = district.names("buildings.max_floors");
        let is_a_town = p.core_share >= 0.5 || has_own_heights && p.max_floors >= 4;
        let usual = match p.max_floors {
            _ if p.min_floors >= 3 => FLATS,
            _ if !is_a_town => SUBURBAN,
            ..=2 => TERRACED,
            _ if district.preset().is_some() => FLATS,
            _ => URBAN,
        };
        let brief = &district.brief;
        Self {
            p,
            brief,
            character,
            homes: district.homes.map(f64::from),
            mix: brief.mix().or(character.map(|it| it.mix)).unwrap_or(usual),
            is_mix_free: brief.mix().is_none(),
            has_offices: district.names("buildings.office_share")
                || *brief == Brief::default() && district.preset().is_some(),
        }
    }

    /// From 0 for the sparsest, through 1 for the lowest that is compact, to 2 for the densest.
    pub(super) fn at(&self, level: f64, homes: f64) -> Intensity {
        /// The most metres that are added to a gap.
        const SPARSEST: f64 = 24.0;
        let p = self.p;
        let [under, over] = [1.0 - level, level - 1.0].map(|it| it.max(0.0));
        let toward = |other: [f64; 4], share: f64| std::array::from_fn(|kind| lerp(self.mix[kind], other[kind], share));
        let mix = match self.is_mix_free {
            true if over > 0.0 => toward(FLATS, over),
            true if p.min_floors <= 2 && self.character.is_none() => toward(SUBURBAN, (2.0 * under).min(1.0)),
            _ => self.mix,
        };
        let floors = lerp(self.least_floors().into(), f64::from(p.max_floors) + 0.5, over);
        Intensity { homes, mix, floors, spread: SPARSEST * under * under }
    }

    /// For a district that is asked for no number.
    pub(super) fn usual(&self, homes: f64) -> Intensity {
        let floors = f64::from(self.least_floors() + self.p.max_floors) / 2.0;
        Intensity { homes, mix: self.mix, floors, spread: 0.0 }
    }

    /// Of a block of flats.
    fn least_floors(&self) -> i32 {
        self.p.min_floors.max(3).min(self.p.max_floors)
    }

    pub(super) fn house_floors(&self) -> i32 {
        2.clamp(self.p.min_floors, self.p.max_floors).min(4)
    }

    /// For each type, the share of its homes with each number of bedrooms. The largest homes are the houses that stand most apart.
    pub(super) fn sizes(&self, mix: [f64; 4]) -> [[f64; 4]; 4] {
        let Some(mut left) = self.brief.bedrooms() else {
            return [USUAL_SIZES[0], USUAL_SIZES[1], USUAL_SIZES[2], [0.0; 4]];
        };
        let mut sizes = [[0.0; 4]; 4];
        for kind in [HomeType::Detached, HomeType::Semi, HomeType::Terrace, HomeType::Flat].map(|it| it as usize) {
            let mut wanted = mix[kind];
            if mix[kind] > 0.0 {
                for size in (0..4).rev() {
                    let taken = left[size].min(wanted);
                    sizes[kind][size] = taken / mix[kind];
                    left[size] -= taken;
                    wanted -= taken;
                }
            }
        }
        sizes
    }

    /// The gross m² of a flat, where they come in these sizes.
    pub(super) fn flat_area(&self, sizes: [f64; 4]) -> f64 {
        Some(sizes.iter().zip(FLAT_AREAS).map(|(share, area)| share * area).sum())
            .filter(|&it| it > 0.0)
            .unwrap_or(self.p.dwelling_area)
    }

    /// In metres. `size` counts bedrooms from 0.
    pub(super) fn house_width(&self, kind: HomeType, size: usize) -> f64 {
        let given =
            self.brief.plot_width.or(self.character.and_then(|it| it.plot_width)).filter(|_| kind == HomeType::Terrace);
        given.unwrap_or(WIDTHS[kind as usize][size] * if self.house_floors() == 1 { 1.6 } else { 1.0 })
    }

    /// The fewest metres of row that a home could take on average.
    pub(super) fn frontage_of_a_home(&self, Intensity { mix, floors, .. }: Intensity) -> f64 {
        let flat = self.flat_area(self.sizes(mix)[HomeType::Flat as usize]) / (self.p.building_depth.max(9.0) * floors);
        let flat = if floors >= self.p.tower_floors.into() { flat / 1.5 } else { flat };
        let houses = [HomeType::Terrace, HomeType::Semi, HomeType::Detached].map(|kind| self.house_width(kind, 0));
        houses.into_iter().chain([flat]).zip(mix).map(|(metres, share)| metres * share).sum()
    }

    /// The m² of one of [`Brief::USES`] that are wanted beside so many m² of flats.
    pub(super) fn floor_area_for(&self, purpose: Use, flats: f64) -> f64 {
        let asked =
            Brief::USES.iter().zip(self.brief.floor_areas).find(|(it, _)| **it == purpose).and_then(|(_, area)| area);
        asked.unwrap_or(match purpose {
            Use::Shop => self.p.shop_ratio * flats,
            Use::Office if self.has_offices => self.p.office_share * flats,
            _ => 0.0,
        })
    }
}

/// The whole number of homes of each type. Semi-detached ones come in pairs, and a terrace has at least three.
pub(super) fn quotas(Intensity { homes, mix, .. }: Intensity) -> [f64; 4] {
    let mut quotas = mix.map(|share| (share * homes).round());
    quotas[HomeType::Semi as usize] = (mix[HomeType::Semi as usize] * homes / 2.0).round() * 2.0;
    let terraced = &mut quotas[HomeType::Terrace as usize];
    *terraced = if *terraced < 2.0 { 0.0 } else { terraced.max(3.0) };
    let others = [HomeType::Terrace, HomeType::Detached, HomeType::Flat]
        .map(|it| it as usize)
        .into_iter()
        .filter(|&it| mix[it] > 0.0);
    if let Some(largest) = others.max_by(|&a, &b| mix[a].total_cmp(&mix[b])) {
        quotas[largest] = (quotas[largest] + homes.round() - quotas.iter().sum::<f64>()).max(0.0);
    }
    quotas
}
