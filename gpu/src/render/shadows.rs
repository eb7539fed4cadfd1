//! The passes that draw shadow maps.

use super::camera::Frustum;
use super::cascades::Cascade;
use super::chunks::Viewpoint;
use super::stage::Start;
use super::tiles::TileCulling;
use super::uniforms::Uniforms;
use super::{Frame, Pass, Renderer};

impl Renderer {
    /// Draws the maps that are due, and puts the places of them all in `uniforms`.
    pub(super) fn draw_shadows(&mut self, frame: &mut Frame<'_>, uniforms: &mut Uniforms) {
        let gpu = frame.gpu;
        let scene = frame.scene;
        let view = frame.view;
        let quality = self.stage.quality;
        let (cascades, _) = quality.cascades();
        let [of_hills, of_actors] = [cascades, cascades + 1];
        let mut due = self.stage.cascades.due(scene, uniforms.to_light, quality);
        self.drawn.cascades = due.len();
        for (map, drawn) in uniforms.shadows.iter_mut().zip(&self.stage.cascades.drawn) {
            *map = drawn.map(|(cascade, _)| cascade.seen_from(view.eye)).unwrap_or_default();
        }
        if cascades > 0 && !scene.actors.is_empty() {
            uniforms.shadows[of_actors] = Cascade::of_actors(scene, uniforms.to_light, quality).seen_from(view.eye);
            due.push(of_actors);
        }
        let view = Viewpoint { looking: Some(-uniforms.to_light), ..view };
        for layer in due {
            let mut own = *uniforms;
            let stage = &self.stage;
            let pipelines = stage.pipelines(gpu, own.effects());
            own.to_clip = own.shadows[layer].to_map;
            gpu.queue.write_buffer(&stage.frames[1 + layer].0, 0, bytemuck::bytes_of(&own));
            let frustum = Frustum::new(own.to_clip);
            let sent = &mut self.drawn.sent.shadows;
            let timestamps = self.stopwatch.as_mut().map(|it| it.time(Pass::Shadows));
            let mut pass = stage.begin(
                &mut frame.encoder,
                1 + layer,
                &[],
                Some(&stage.shadow_maps[layer]),
                Start::Clear,
                timestamps,
            );
            if layer == of_actors {
                let casters = self.actors.choose(gpu, scene.actors, &[], view.eye, &frustum);
                *sent += self.actors.draw(&mut pass, &pipelines.actor_shadows, &casters);
            } else if layer == of_hills {
                *sent += self.tiles.draw_hills(&mut pass, pipelines);
            } else {
                let seen = self.chunks.in_view(view, &frustum);
                pass.set_pipeline(&pipelines.quad_shadows);
                *sent += self.commands.draw(&mut pass, &self.chunks.casting_quads(&seen, view), &self.chunks.quads);
                pass.set_pipeline(&pipelines.facet_shadows);
                let casters = self.chunks.casting_facets(&seen, own.shadows[layer].texel);
                *sent += self.commands.draw(&mut pass, &casters, &self.chunks.facets);
                pass.set_pipeline(&pipelines.foliage_shadows);
                *sent += self.commands.draw(&mut pass, &self.chunks.foliage(&seen), &self.chunks.facets);
                let culling = TileCulling { view, frustum: &frustum, coverage: &stage.coverage };
                *sent += self.tiles.draw_shadows(&mut pass, pipelines, culling);
            }
        }
    }
}
