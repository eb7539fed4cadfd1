//! The passes that run a shader once for every pixel of an image, and the order in which they hand their images on.

use super::targets::{Inputs, Target};
use super::{Frame, Pass, Renderer};

/// How often the picture is halved for its bloom. The first step takes two at once.
const BLOOM_HALVINGS: std::ops::RangeInclusive<u8> = 2..=5;

struct Step {
    pass: Pass,
    /// Its fragment shader.
    shader: &'static str,
    reads: [Target; 3],
    /// `None` for the screen.
    writes: Option<Target>,
}

impl Step {
    fn new(pass: Pass, shader: &'static str, reads: &[Target], writes: Target) -> Self {
        let reads = std::array::from_fn(|index| reads.get(index).copied().unwrap_or(Target::Nothing));
        Self { pass, shader, reads, writes: Some(writes) }
    }
}

impl Renderer {
    /// From the stored surfaces to the picture.
    pub(super) fn light_the_surfaces(&mut self, frame: &mut Frame<'_>) {
        use Target::{Ambient, Lit, Nothing, Picture};
        self.run(frame, Step::new(Pass::Sunlight, "sunlight_fragment", &[Picture], Lit));
        let ambient = if frame.passes.has(Pass::Ambient) { Ambient } else { Nothing };
        if ambient == Ambient {
            self.run(frame, Step::new(Pass::Ambient, "ambient_fragment", &[Lit], Ambient));
        }
        self.run(frame, Step::new(Pass::Reflections, "compose_fragment", &[Lit, ambient], Picture));
    }

    /// Blends the picture with those before it, and gives the image that has the result.
    pub(super) fn antialias(&mut self, frame: &mut Frame<'_>) -> Target {
        let [history, next] = [!frame.is_odd, frame.is_odd].map(Target::History);
        self.run(frame, Step::new(Pass::Antialiasing, "antialiasing_fragment", &[Target::Picture, history], next));
        next
    }

    /// From a picture to the screen.
    pub(super) fn finish(&mut self, frame: &mut Frame<'_>, picture: Target) {
        let bloom = if frame.passes.has(Pass::Bloom) { self.bloom(frame, picture) } else { Target::Nothing };
        let [last, exposure] = [!frame.is_odd, frame.is_odd].map(Target::Exposure);
        self.run(frame, Step::new(Pass::Exposure, "exposure_fragment", &[picture, last], exposure));
        self.run(
            frame,
            Step { pass: Pass::Tone, shader: "tone_fragment", reads: [picture, bloom, exposure], writes: None },
        );
    }

    fn bloom(&mut self, frame: &mut Frame<'_>, picture: Target) -> Target {
        let mut last = picture;
        for smaller in BLOOM_HALVINGS.map(Target::Shrunk) {
            self.run(frame, Step::new(Pass::Bloom, "shrink_fragment", &[last], smaller));
            last = smaller;
        }
        for halvings in BLOOM_HALVINGS.rev().skip(1) {
            let larger = Target::Spread(halvings);
            self.run(frame, Step::new(Pass::Bloom, "spread_fragment", &[last, Target::Shrunk(halvings)], larger));
            last = larger;
        }
        last
    }

    fn run(&mut self, frame: &mut Frame<'_>, Step { pass, shader, reads, writes }: Step) {
        let image = writes.map_or_else(|| frame.screen.clone(), |target| self.targets.image(frame.gpu, target));
        let surfaces = matches!(pass, Pass::Sunlight | Pass::Ambient | Pass::Reflections);
        let format = writes.map_or(self.format, |target| self.targets.format_of(target));
        let pipeline = self.stage.pipelines(frame.gpu, frame.effects).step(frame.gpu, shader, format);
        let timestamps = self.stopwatch.as_mut().map(|it| it.time(pass));
        let mut drawing =
            self.stage.begin(&mut frame.encoder, 0, &[image], None, super::stage::Start::Clear, timestamps);
        drawing.set_bind_group(1, &self.stage.images, &[]);
        drawing.set_bind_group(2, self.targets.group(frame.gpu, Inputs { depth: true, surfaces, others: reads }), &[]);
        drawing.set_pipeline(&pipeline);
        drawing.draw(0..3, 0..1);
    }
}
