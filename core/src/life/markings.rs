//! Where the lanes near a viewer meet crossings: the stop line before each, and the spots that lie on it.

use borough_space::Bounds;
use borough_space::work::Budget;
use borough_town::layout::CrossSection;
use glam::Vec3Swizzles;
use rustc_hash::FxHashMap;

use super::conflicts::Conflicts;
use super::crossing_use::Strip;
use super::crossings::{Crossing, Crossings, Light, STOP_LINE};
use super::network::Network;
use super::signals::Phase;

/// Where vehicles wait before a crossing.
#[derive(Clone, Copy)]
pub(super) struct StopLine {
    pub(super) crossing: u32,
    pub(super) green: Option<Phase>,
}

#[derive(Default)]
pub(super) struct Markings {
    pub(super) lights: Vec<Light>,
    /// Both by their spots.
    pub(super) stop_lines: FxHashMap<u32, StopLine>,
    pub(super) strips: FxHashMap<u32, Strip>,
}

impl Markings {
    /// Of the crossings in `bounds`. It also keeps the spots on each clear.
    pub(super) async fn of(
        crossings: &Crossings,
        bounds: Bounds,
        network: &Network,
        conflicts: &mut Conflicts,
        budget: &Budget,
    ) -> Self {
        let mut markings = Self::default();
        for (crossing, place) in crossings.all.iter().zip(0..).filter(|(it, _)| bounds.contains(it.at.xz())) {
            markings.lights.extend(crossing.lights.into_iter().flatten());
            markings.add(crossing, place, network, conflicts);
            budget.spend(6000).await;
        }
        markings
    }

    fn add(&mut self, crossing: &Crossing, place: u32, network: &Network, conflicts: &mut Conflicts) {
        let [_, edge] = crossing.pavement;
        for number in conflicts.around(network, crossing.at, edge + STOP_LINE).collect::<Vec<u32>>() {
            let spot = &network.spots[number as usize];
            let [along, aside] = crossing.place_of(spot.at.xz()).to_array();
            let way = crossing.direction.dot(spot.heading.as_dvec2());
            if way.abs() < 0.5 || aside.abs() > edge {
                continue;
            }
            let before = -along * way.signum();
            conflicts.is_kept_clear[number as usize] |= (-CrossSection::CROSSING..STOP_LINE).contains(&before);
            if before.abs() < CrossSection::CROSSING {
                self.strips.insert(number, Strip::at(place, aside));
            } else if (CrossSection::CROSSING..STOP_LINE).contains(&before) {
                let green = crossing.lights.map(|lights| lights[usize::from(way < 0.0)].green);
                self.stop_lines.insert(number, StopLine { crossing: place, green });
            }
        }
    }
}
