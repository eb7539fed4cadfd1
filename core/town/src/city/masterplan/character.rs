//! What the town around a site is like: its blocks, its plots, its heights, its roofs and its materials.

use borough_space::{Region, Segment};

use super::rules::Outline;
use crate::layout::{HomeType, Layout, Lot, Material, RoofShape, Street};

/// The homes within this many metres of a site are its neighbours. With fewer than so many, it has none to be like.
pub(in crate::city) const AROUND: f64 = 150.0;
const FEWEST: usize = 8;
/// A map's houses within this many metres of each other are joined.
const JOINED: f64 = 0.5;

pub(in crate::city) struct Character {
    /// The lower and the upper tenth of its homes' buildings have so many.
    pub(in crate::city) floors: [i32; 2],
    /// The share of its homes of each [`HomeType`].
    pub(super) mix: [f64; 4],
    /// The usual width of its terraced houses in metres, if it has any.
    pub(super) plot_width: Option<f64>,
    /// The usual metres from a street to the next, if it has enough of them.
    pub(in crate::city) street_spacing: Option<f64>,
    pub(super) samples: Vec<Sample>,
}

/// The looks of one neighbour.
#[derive(Clone, Copy)]
pub(super) struct Sample {
    pub(super) kind: HomeType,
    pub(super) wall: Material,
    pub(super) roofing: Material,
    pub(super) roof: RoofShape,
}

impl Character {
    /// `None` if too few homes stand around it.
    pub(in crate::city) fn around(site: &Region, layout: &Layout, dwelling_area: f64) -> Option<Self> {
        let near = site.bounds().grown(AROUND);
        let is_a_neighbour = |lot: &&Lot| near.contains(lot.middle) && (-AROUND..0.0).contains(&site.depth(lot.middle));
        let lots = layout
            .lots
            .iter()
            .map(|lot| &**lot)
            .filter(|lot| lot.dwellings(dwelling_area) > 0.0)
            .filter(is_a_neighbour);
        let homes: Vec<(&Lot, Outline)> = lots.filter_map(|lot| Some((lot, Outline::of(lot)?))).collect();
        let touching = |place: usize| {
            let own = &homes[place].1;
            let homes = &homes;
            let near = (0..homes.len())
                .filter(move |&it| it != place && homes[it].1.bounds().touches(own.bounds().grown(JOINED)));
            near.filter(move |&other| own.gap_to(&homes[other].1) < JOINED)
        };
        let mut mix = [0.0; 4];
        let mut widths = Vec::new();
        let mut samples = Vec::new();
        for (place, (lot, outline)) in homes.iter().enumerate() {
            let Some(part) = lot.building.as_ref().and_then(|it| it.main_part()) else { continue };
            let dwellings = lot.dwellings(dwelling_area);
            let joined = touching(place).collect::<Vec<usize>>();
            // A map often has a whole pair or row as one outline.
            let is_small = outline.floors <= 2 && outline.shape.thickness() < 10.0;
            let kind = match joined[..] {
                _ if dwellings > 2.0 && is_small => HomeType::Terrace,
                _ if dwellings > 1.0 => {
                    if is_small {
                        HomeType::Semi
                    } else {
                        HomeType::Flat
                    }
                }
                [] => HomeType::Detached,
                [other] if touching(other).count() == 1 => HomeType::Semi,
                _ => HomeType::Terrace,
            };
            mix[kind as usize] += dwellings;
            let longest = outline.shape.sides().map(Segment::length).fold(0.0, f64::max);
            if kind == HomeType::Terrace && dwellings == 1.0 {
                widths.push(outline.shape.area() / longest);
            }
            samples.push(Sample { kind, wall: part.wall, roofing: part.roof.material, roof: part.roof.shape });
        }
        let floors: Vec<f64> = homes.iter().map(|(_, outline)| outline.floors.into()).collect();
        let all: f64 = mix.iter().sum();
        (samples.len() >= FEWEST).then(|| Self {
            floors: [0.1, 0.9].map(|share| quantile(floors.clone(), share).map_or(2, |floors| floors as i32).max(1)),
            mix: mix.map(|homes| homes / all),
            plot_width: quantile(widths, 0.5).map(|width| width.clamp(4.5, 9.0)),
            street_spacing: quantile(spacings(site, layout), 0.5),
            samples,
        })
    }
}

fn quantile(mut values: Vec<f64>, share: f64) -> Option<f64> {
    values.sort_by(f64::total_cmp);
    values.get((values.len().checked_sub(1)? as f64 * share).round() as usize).copied()
}

/// From points along the streets around a site, straight across to the next street that runs the same way.
fn spacings(site: &Region, layout: &Layout) -> Vec<f64> {
    /// In metres: between the points, and the nearest and the farthest that a next street may be.
    const STEP: f64 = 25.0;
    const RANGE: [f64; 2] = [25.0, 160.0];
    let is_near = |way: &&Street| way.class.is_for_vehicles() && way.bounds().touches(site.bounds().grown(AROUND));
    let pieces: Vec<Segment> =
        layout.streets.iter().map(|way| &**way).filter(is_near).flat_map(|way| way.line().segments()).collect();
    let mut spacings = Vec::new();
    for piece in pieces.iter().filter(|piece| (-AROUND..0.0).contains(&site.depth(piece.at(0.5)))) {
        for side in [-1.0, 1.0] {
            let [from, to] = RANGE.map(|metres| piece.at(0.5) + piece.direction().perp() * side * metres);
            let alongside = pieces.iter().filter(|other| other.direction().dot(piece.direction()).abs() > 0.85);
            let share = alongside.filter_map(|other| Segment::new(from, to).crossing(*other)).reduce(f64::min);
            let spacing = share.map(|share| borough_space::lerp(RANGE[0], RANGE[1], share));
            spacings.extend(spacing.into_iter().cycle().take((piece.length() / STEP).round() as usize));
        }
    }
    spacings
}
