//! All that vehicles need to know of the streets near a viewer.

use std::sync::Arc;

use borough_space::Bounds;
use borough_space::work::Budget;
use borough_town::land::Land;
use glam::Vec3Swizzles;

use super::bays::Bay;
use super::conflicts::{Conflicts, radius};
use super::markings::Markings;
use super::model::TransportModel;
use super::network::Network;

pub(super) struct Streets {
    pub(super) model: Arc<TransportModel>,
    pub(super) bounds: Bounds,
    pub(super) network: Network,
    pub(super) conflicts: Conflicts,
    pub(super) markings: Markings,
}

impl Streets {
    pub(super) async fn new(model: Arc<TransportModel>, land: &Land, bounds: Bounds, budget: &Budget) -> Self {
        let network = Network::new(&model, land, bounds, budget).await;
        let mut conflicts = Conflicts::of(&network, budget).await;
        let markings = Markings::of(&model.crossings, bounds, &network, &mut conflicts, budget).await;
        Self { model, bounds, network, conflicts, markings }
    }

    /// Whether a vehicle that passes would touch a car in a bay.
    pub(super) fn touches(&self, bay: &Bay) -> bool {
        /// No spot that is farther from the bay's middle can, in metres.
        const REACH: f64 = 5.0;
        let axis = bay.axis();
        self.conflicts.around(&self.network, bay.at, REACH).map(|spot| &self.network.spots[spot as usize]).any(|spot| {
            let half_width = self.network.pieces[spot.piece as usize].half_width;
            axis.distance_to(spot.at.xz()) < Bay::RADIUS + f64::from(radius(spot, half_width, true))
        })
    }
}
