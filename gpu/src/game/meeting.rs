//! What helps to show a proposal at a meeting: a white model, and a wipe between the two scenarios.

use std::sync::Arc;

use borough_core::town::city::Project;
use glam::Vec3Swizzles;

use super::Game;
use super::session::Session;
use super::session::wipe::{Wipe, WipeStage};
use crate::fault::Fault;
use crate::render::Scene;

impl Game {
    pub(super) fn keep_up_the_wipe(&mut self, scene: &Scene<'_>, is_loaded: bool) -> Result<(), Fault> {
        let view = self.session.view_of_a_wipe();
        let Session { wipe: Some(wipe), planner, play, .. } = &mut self.session else { return Ok(()) };
        let has_moved = wipe.view.0.eye.distance(view.0.eye) > 0.01 || wipe.view.0.forward != view.0.forward;
        let is_outdated = has_moved || (wipe.view.0.lens, wipe.view.1, wipe.view.2) != (view.0.lens, view.1, view.2);
        match &wipe.stage {
            WipeStage::LoadingA if !planner.is_flipped => self.session.wipe = None,
            WipeStage::LoadingA if is_loaded && *play.world.scenario() == **planner.current() => {
                let picture =
                    self.renderer.picture(&self.screen.gpu, &Scene { target: None, ..*scene }, self.screen.size())?;
                *wipe = Wipe { stage: WipeStage::Taking(picture), view, ..*wipe };
            }
            WipeStage::LoadingA => {}
            WipeStage::Taking(picture) => {
                if let Some(image) = picture.take() {
                    wipe.stage = WipeStage::Shown(image?, planner.current().clone());
                    planner.flip();
                }
            }
            WipeStage::Shown(image, a) => {
                let is_resized = <[u32; 2]>::from(image.dimensions()) != self.screen.size();
                if is_outdated || is_resized || planner.is_flipped || *a != planner.other.scenario {
                    self.session.wipe = None;
                }
            }
        }
        Ok(())
    }

    /// Tells the renderer of the proposal's ground, whenever more of it has been planned.
    pub(super) fn keep_up_the_white_model(&mut self) {
        let projects = self.session.play.world.planned().projects();
        let is_known = |project: &Arc<Project>| self.coloured.iter().any(|known| Arc::ptr_eq(known, project));
        if self.session.is_a_white_model && (projects.len() != self.coloured.len() || !projects.values().all(is_known))
        {
            self.coloured = projects.values().cloned().collect();
            let ground: Vec<_> = self.coloured.iter().flat_map(|project| project.ground()).collect();
            self.renderer.set_proposal(&self.screen.gpu, &ground, self.session.viewer().position.xz());
        }
    }
}
