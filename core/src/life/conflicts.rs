//! Which spots lie so near each other that two vehicles on them could touch. That is found by geometry alone, so it holds in
//! any shape of junction, and for rails in a street.

use borough_space::indices;
use borough_space::work::Budget;
use glam::{DVec2, DVec3, IVec2, Vec3Swizzles};
use rustc_hash::FxHashMap;

use super::lanes::{BUS, CAR};
use super::network::{Network, Spot};

/// The side of a square of the grid, and the least height of one road over another, in metres.
const SQUARE: f64 = 5.0;
const STOREY: f64 = 3.0;

/// A spot of another piece, and the metres to it.
#[derive(Clone, Copy)]
pub(super) struct Rival {
    pub(super) spot: u32,
    pub(super) apart: f32,
}

#[derive(Default)]
pub(super) struct Conflicts {
    /// Where each spot's rivals start.
    starts: Vec<u32>,
    rivals: Vec<Rival>,
    /// For each spot, whether a vehicle that waits on it would be in the way of another stream.
    pub(super) is_kept_clear: Vec<bool>,
    squares: FxHashMap<IVec2, Vec<u32>>,
}

/// The metres around a spot that a vehicle takes. In a bend its ends swing out, and those of a bus that `swings` do so by far.
pub(super) fn radius(spot: &Spot, half_width: f64, swings: bool) -> f32 {
    let (by_bend, most) = match half_width {
        ..CAR => (0.5, 0.3),
        BUS.. if swings => (7.0, 1.2),
        _ => (1.3, 0.35),
    };
    half_width as f32 + (by_bend * spot.bend).min(most)
}

impl Conflicts {
    pub(super) async fn of(network: &Network, budget: &Budget) -> Self {
        let mut all = Self { starts: vec![0], ..Self::default() };
        for (spot, place) in network.spots.iter().zip(0..) {
            all.squares.entry((spot.at.xz() / SQUARE).floor().as_ivec2()).or_default().push(place);
            budget.spend(25).await;
        }
        let radii =
            |spot: &Spot| [false, true].map(|it| radius(spot, network.pieces[spot.piece as usize].half_width, it));
        let radii: Vec<[f32; 2]> = network.spots.iter().map(radii).collect();
        let follows =
            |one: u32, other: u32| network.pieces[one as usize].joins.is_some_and(|lanes| lanes.contains(&other));
        let widest = radii.iter().map(|[_, swinging]| *swinging).fold(0.0, f32::max);
        let mut rivals = Vec::new();
        for (spot, [usual, swinging]) in network.spots.iter().zip(&radii) {
            let mut is_contested = false;
            for place in all.around(network, spot.at, (swinging + widest).into()) {
                let other = &network.spots[place as usize];
                let theirs = radii[place as usize];
                let apart = spot.at.xz().distance(other.at.xz()) as f32;
                if other.piece != spot.piece && apart < swinging + theirs[1] {
                    rivals.push(Rival { spot: place, apart });
                    let is_in_line = (follows(spot.piece, other.piece) || follows(other.piece, spot.piece))
                        && spot.heading.dot(other.heading) > -0.5;
                    is_contested |= apart < usual + theirs[0] && !is_in_line;
                }
            }
            all.starts.push(rivals.len() as u32);
            all.is_kept_clear.push(is_contested);
            budget.spend(500).await;
        }
        Self { rivals, ..all }
    }

    #[inline]
    pub(super) fn rivals_of(&self, spot: u32) -> &[Rival] {
        &self.rivals[self.starts[spot as usize] as usize..self.starts[spot as usize + 1] as usize]
    }

    /// The spots within so many metres of a point, on its own level.
    pub(super) fn around<'a>(&'a self, network: &'a Network, at: DVec3, reach: f64) -> impl Iterator<Item = u32> + 'a {
        let [first, last] = [-reach, reach].map(|by| ((at.xz() + DVec2::splat(by)) / SQUARE).floor().as_ivec2());
        let near = indices(first, last).filter_map(|square| self.squares.get(&square)).flatten().copied();
        near.filter(move |&spot| {
            let own = network.spots[spot as usize].at;
            own.xz().distance_squared(at.xz()) < reach * reach && (own.y - at.y).abs() < STOREY
        })
    }
}
