//! The passes that draw the world's own triangles into the picture: what is opaque, and then the sky, water and glass.

use borough_core::CHUNK_SIDE;
use glam::{IVec3, Vec3Swizzles};

use super::camera::Frustum;
use super::chunks::{Seen, Viewpoint};
use super::horizon::Horizon;
use super::stage::Start;
use super::targets::{Inputs, Target, surface_targets};
use super::tiles::TileCulling;
use super::{DrawCounts, Frame, Lens, Pass, Quality, Renderer};

/// Chunks whose water and glass are sorted in one frame of play.
const SORTS: usize = 8;
/// Metres from the eye beyond which the lowest quality draws plain faces by day.
const PLAIN_FROM: f32 = 32.0;

/// What the camera may see.
pub(super) struct Visible {
    view: Viewpoint,
    frustum: Frustum,
    /// The nearest first.
    chunks: Vec<Seen>,
}

impl Renderer {
    pub(super) fn cull(&mut self, frame: &Frame<'_>) -> Visible {
        let size = frame.screen.texture().size();
        let camera = frame.scene.debug_views.frozen.unwrap_or(frame.scene.camera);
        let mut frustum = Frustum::new(camera.matrix(size.width as f32 / size.height as f32));
        let looking = matches!(camera.lens, Lens::Parallel { .. }).then_some(camera.forward);
        let view = Viewpoint { eye: camera.eye, looking, ..frame.view };
        let mut chunks = self.chunks.in_view(view, &frustum);
        self.chunks.sort_nearest_first(&mut chunks);
        if frame.passes.has(Pass::Culling) && looking.is_none() {
            let mut horizon = Horizon::new(camera.near, frame.scene.is_indoors);
            self.chunks.leave_out_the_hidden(&mut chunks, &mut horizon);
            frustum.horizon = Some(horizon);
        }
        self.drawn.chunks = chunks.len();
        self.drawn.culled_chunks = self.chunks.positions().len() - chunks.len();
        Visible { view, frustum, chunks }
    }

    pub(super) fn draw_surfaces(&mut self, frame: &mut Frame<'_>, Visible { view, frustum, chunks }: &Visible) {
        let gpu = frame.gpu;
        let scene = frame.scene;
        let quality = self.stage.quality;
        let scale =
            scene.debug_views.frozen.unwrap_or(scene.camera).pixels_across_a_metre(frame.screen.texture().height());
        let lit = f64::from(quality.light_reach() * CHUNK_SIDE);
        let target = scene.target.map(|it| IVec3::from(it.position).xz().as_dvec2());
        let (near, distant) = self.chunks.near_and_distant(chunks, |ground, distance| {
            // By day, lamps and patterns count for little from a few houses off, and the lowest quality saves on them.
            let shows_little =
                quality == Quality::Low && self.sky.night == 0.0 && !scene.is_indoors && distance > PLAIN_FROM;
            ground.distance_to(scene.focus.xz()) < lit && !shows_little
                || target.is_some_and(|it| ground.distance_to(it) < 2.0)
        });
        let tiles = self.tiles.select(TileCulling { view: *view, frustum, coverage: &self.stage.coverage }, &scale);
        let actors = self.actors.choose(gpu, scene.actors, scene.swatches, scene.camera.eye, frustum);

        let targets: Vec<_> = surface_targets(quality).iter().map(|&it| self.targets.image(gpu, it)).collect();
        let depth = self.targets.image(gpu, Target::Depth);
        let timestamps = self.stopwatch.as_mut().map(|it| it.time(Pass::Surfaces));
        let mut pass = self.stage.begin(&mut frame.encoder, 0, &targets, Some(&depth), Start::Clear, timestamps);
        if !frame.passes.has(Pass::Surfaces) {
            return;
        }
        let pipelines = self.stage.pipelines(gpu, frame.effects);
        let sent = &mut self.drawn.sent;
        pass.set_bind_group(1, &self.stage.images, &[]);
        sent.actors = self.actors.draw(&mut pass, &pipelines.actors, &actors);
        for (chunks, pipelines) in [(&near, &pipelines.near), (&distant, &pipelines.distant)] {
            pass.set_pipeline(&pipelines.facets);
            sent.facets +=
                self.commands.draw(&mut pass, &self.chunks.facets(chunks, view.eye, &scale), &self.chunks.facets);
            pass.set_pipeline(&pipelines.quads);
            let quads = self.chunks.opaque(chunks, *view, |distance| scale(distance) >= quality.least_shaded());
            sent.blocks += self.commands.draw(&mut pass, &quads, &self.chunks.quads);
            pass.set_pipeline(&pipelines.foliage);
            sent.foliage += self.commands.draw(&mut pass, &self.chunks.foliage(chunks), &self.chunks.facets);
        }
        sent.far = self.tiles.draw(&mut pass, pipelines, &tiles);
        [self.drawn.tiles, self.drawn.prisms, self.drawn.far_faces] = tiles.counts();
    }

    /// The sky where nothing else is, and then water and glass from the back.
    pub(super) fn draw_sky_and_glass(&mut self, frame: &mut Frame<'_>, Visible { chunks, .. }: &Visible) {
        let gpu = frame.gpu;
        let translucent = self.chunks.translucent(gpu, chunks, if frame.scene.is_still { usize::MAX } else { SORTS });
        let [picture, depth] = [Target::Picture, Target::Depth].map(|it| self.targets.image(gpu, it));
        let timestamps = self.stopwatch.as_mut().map(|it| it.time(Pass::Translucent));
        let mut pass = self.stage.begin(&mut frame.encoder, 0, &[picture], Some(&depth), Start::Keep, timestamps);
        let pipelines = self.stage.pipelines(gpu, frame.effects);
        let sent = &mut self.drawn.sent;
        let mirrored = if self.stage.quality == Quality::Low { Target::Nothing } else { Target::Lit };
        let inputs = Inputs { depth: false, surfaces: false, others: [mirrored, Target::Nothing, Target::Nothing] };
        pass.set_bind_group(1, &self.stage.images, &[]);
        pass.set_bind_group(2, self.targets.group(gpu, inputs), &[]);
        if frame.passes.has(Pass::Sky) {
            pass.set_pipeline(&pipelines.sky);
            pass.draw(0..3, 0..1);
            sent.far += DrawCounts { draws: 1, triangles: 1 };
        }
        if frame.passes.has(Pass::Translucent) {
            pass.set_pipeline(&pipelines.translucent);
            sent.translucent = self.commands.draw(&mut pass, &translucent, &self.chunks.quads);
            pass.set_pipeline(&pipelines.panes);
            sent.translucent += self.commands.draw(&mut pass, &self.chunks.panes(chunks), &self.chunks.facets);
        }
    }
}
