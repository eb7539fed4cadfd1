//! The envelope of a site, as boxes in the world.

use borough_core::space::Region;
use borough_core::space::work::{Budget, Task};
use borough_core::study::daylight::Surroundings;
use borough_core::town::daylight::EnvelopeSize;
use borough_core::town::land::Land;
use borough_core::town::shell::Solid;
use borough_core::{Area, Bounds, Scenario, Town};
use glam::{DVec2, Vec3, Vec3Swizzles};

use super::daylight_map::Pacing;
use crate::render::Swatch;

/// The tallest massing on a site that harms no neighbour's window.
pub(super) struct EnvelopeView {
    pub(super) area: Area,
    working: Option<Task<(Vec<Swatch>, String)>>,
    pub(super) swatches: Vec<Swatch>,
    pub(super) caption: String,
}

impl EnvelopeView {
    pub(super) fn start(today: Scenario, area: Area, has_workers: bool) -> Self {
        let site = Region::inside(area.outline());
        let find = async move |budget: &Budget| {
            let mut town = Town::new(today);
            let envelope = Surroundings::envelope(&mut town, &site, 1, budget).await;
            let columns = envelope.columns();
            let facing = envelope.axis();
            let EnvelopeSize { mean_height, tallest, .. } = envelope.size();
            let caption = format!(
                "This massing harms no neighbour's window: {mean_height:.0} m high on average, and up to {tallest:.0} m"
            );
            (columns.iter().map(|column| swatch_of(column, facing, town.land())).collect(), caption)
        };
        let caption = "Asking the neighbours' windows…".into();
        Self { area, working: Some(Task::start(has_workers, find)), swatches: Vec::new(), caption }
    }

    pub(super) fn advance(&mut self, pacing: Pacing<'_>) {
        if let Some((swatches, caption)) =
            self.working.as_mut().and_then(|it| it.advance(pacing.clock, pacing.allowance))
        {
            self.swatches = swatches;
            self.caption = caption;
            self.working = None;
        }
    }
}

/// The box around a column, in a colour that gets lighter with its height.
fn swatch_of(column: &Solid, facing: DVec2, land: &Land) -> Swatch {
    const LOW: Vec3 = Vec3::new(30.0, 110.0, 190.0);
    const HIGH: Vec3 = Vec3::new(210.0, 245.0, 250.0);
    /// The metres at which it is lightest.
    const TALL: f64 = 70.0;
    let turned = column.ground.outline().iter().map(|&corner| DVec2::new(facing.dot(corner), facing.perp_dot(corner)));
    let span = Bounds::of(&turned.collect::<Vec<DVec2>>());
    let height = column.eaves - column.bottom;
    let middle = facing.rotate(span.centre());
    Swatch {
        foot: middle.extend(column.bottom - land.lift(middle)).xzy(),
        facing: facing.as_vec2(),
        size: span.size().extend(height).xzy().as_vec3(),
        colour: LOW.lerp(HIGH, (height / TALL).min(1.0) as f32).as_u8vec3().to_array(),
        opacity: 0.75,
    }
}
