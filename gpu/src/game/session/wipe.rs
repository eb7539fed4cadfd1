//! Scenario A beside B, in one picture.

use std::sync::Arc;

use borough_core::{Moment, Scenario};
use image::RgbImage;

use super::Session;
use crate::render::{Camera, Picture};

/// Only one scenario is loaded at a time. So a wipe takes a picture of A, flips to B, and lays the picture over a part of that. It
/// lasts for as long as the view stays.
pub(in crate::game) struct Wipe {
    pub(in crate::game) stage: WipeStage,
    /// How far across the window the picture of A reaches.
    pub(in crate::game) share: f32,
    pub(in crate::game) view: (Camera, Moment, bool),
}

pub(in crate::game) enum WipeStage {
    LoadingA,
    Taking(Picture),
    /// With the scenario that the picture shows.
    Shown(RgbImage, Arc<Scenario>),
}

impl Session {
    pub(in crate::game) fn view_of_a_wipe(&self) -> (Camera, Moment, bool) {
        (self.camera(), self.moment, self.is_a_white_model)
    }

    pub(in crate::game) fn toggle_the_wipe(&mut self) {
        if self.wipe.take().is_none() {
            self.wipe = Some(Wipe { stage: WipeStage::LoadingA, share: 0.4, view: self.view_of_a_wipe() });
        }
        if self.planner.is_flipped != self.wipe.is_some() {
            self.planner.flip();
        }
    }
}
