//! Writes the game's frames to a timeline, with what the workers did meanwhile.

use std::io::{self, Write};
use std::time::Duration;

use borough_core::World;
use borough_core::voxels::replay::{Frame, Timeline};

pub(super) struct Profile {
    name: String,
    timeline: Timeline<Box<dyn Write>>,
}

impl Profile {
    pub(super) fn new(name: String, file: Box<dyn Write>, world: &mut World) -> Result<Self, String> {
        Ok(Self { timeline: Timeline::new(file, world).map_err(|error| trouble(&name, &error))?, name })
    }

    /// `phases` are the main thread's, each with its end. Loading's own slices lie within one of them.
    pub(super) fn frame(
        &mut self,
        frame: &Frame,
        began: Duration,
        phases: &[(&str, Duration)],
        world: &mut World,
    ) -> Result<(), String> {
        let spans = world.take_spans();
        let mut now = began;
        let written =
            phases.iter().try_for_each(|&(name, end)| self.timeline.work(name, std::mem::replace(&mut now, end)..end));
        written
            .and_then(|()| self.timeline.frame(frame, began..now, &spans, world))
            .map_err(|error| trouble(&self.name, &error))
    }

    pub(super) fn finish(self) -> Result<(), String> {
        self.timeline.finish().map_err(|error| trouble(&self.name, &error))
    }
}

fn trouble(name: &str, error: &io::Error) -> String {
    format!("cannot write {name}: {error}")
}
