//! The heights of a drawing's streets and lots: the land, evened out, and true to every street that is there already.

use std::sync::Arc;

use borough_space::work::Budget;
use borough_space::{Bounds, Lattice, Window};
use glam::{DVec2, IVec2};

use super::ProjectBuilder;
use super::builder::is_joinable;
use crate::city::FREEBOARD;
use crate::city::grade::soften;
use crate::layout::{Grade, Structure};

/// Metres between samples, and the most samples along a side.
const SPACING: f64 = 4.0;
const MOST_SAMPLES: f64 = 900.0;
/// Metres around the drawing that are graded too, for the streets there to have their say.
const MARGIN: f64 = 28.0;
/// The slope at which it leaves a street that is higher or lower than it would be itself.
const RAMP: f32 = 0.1;
/// Each evens out the crease between two streets of different heights a little more.
const SMOOTHINGS: usize = 3;

/// The nearest street to a sample.
#[derive(Clone, Copy)]
struct Pin {
    /// In metres from its edge.
    distance: f32,
    /// How far it lies above the evened land.
    rise: f32,
}

impl ProjectBuilder<'_> {
    pub(super) async fn grade_over(&self, bounds: Bounds) -> Arc<Grade> {
        let bounds = bounds.grown(MARGIN);
        let p = self.generator.parameters();
        let land = &self.generator.land;
        let spacing = SPACING * (bounds.size().max_element() / SPACING / MOST_SAMPLES).ceil();
        let lowest = |point: DVec2| if land.is_surveyed(point) { 0.0 } else { land.sea_level() + FREEBOARD };
        let mut ground =
            land.lattice(bounds, spacing, self.budget).await.map(|at, it| it.height.max(lowest(at)) as f32);
        let window = ground.window();
        for (water, level) in self.waters.iter().filter(|(water, _)| water.bounds().touches(bounds)) {
            for run in water.runs_of_cells(window, spacing) {
                for it in &mut ground.values[window.indices(&run)] {
                    *it = it.max((level + FREEBOARD) as f32);
                }
            }
            self.budget.spend(window.len()).await;
        }
        let mut field = Grade::limited(ground.clone(), p.max_slope, self.budget).await.0;
        // On a hillside the slope gives way before the earthworks do, as nothing could be built otherwise.
        let leeway = 0.7 * p.max_earthwork as f32;
        for (height, ground) in field.values.iter_mut().zip(&ground.values) {
            *height = height.clamp(ground - leeway, ground + leeway);
        }

        let pins = self.pins(&field).await;
        let mut rises: Vec<f32> =
            pins.iter().map(|pin| (pin.rise.abs() - RAMP * pin.distance).max(0.0).copysign(pin.rise)).collect();
        for stride in [1, window.size.x as usize].repeat(SMOOTHINGS) {
            soften(&mut rises, window.size.x as usize, stride, self.budget).await;
            for (rise, pin) in rises.iter_mut().zip(&pins).filter(|(_, pin)| pin.distance == 0.0) {
                *rise = pin.rise;
            }
        }
        for (height, rise) in field.values.iter_mut().zip(rises) {
            *height += rise;
        }
        Arc::new(Grade(field))
    }

    async fn pins(&self, field: &Lattice<f32>) -> Vec<Pin> {
        let window = field.window();
        let spacing = field.spacing;
        let land = &self.generator.land;
        // With the distance from the centre line, so that the nearest street wins where two are in reach.
        let mut held = vec![(f64::INFINITY, 0.0); window.len()];
        let holds_the_land = self.generator.parameters().walkable_districts;
        let mut ways = self.ways_near(field.bounds()).await;
        ways.retain(|way| holds_the_land || is_joinable(way));
        for way in &ways {
            let reach = way.half_width() + 1.1 * spacing;
            for (start, piece) in way.line().measured() {
                let near = piece.bounds().grown(reach);
                let near = Window::over(Bounds::new(near.min / spacing, near.max / spacing)).within(window);
                for (index, point) in near.columns().filter_map(|at| Some((window.index(at)?, at.as_dvec2() * spacing)))
                {
                    let foot = piece.nearest(point);
                    let along = start + foot.distance(piece.from);
                    let away = foot.distance(point);
                    if away < reach.min(held[index].0) {
                        // A mapped street leans with the land. Samples that lean with it too meet its edge without a step.
                        let leans = holds_the_land && way.profile.earthworks.is_none();
                        let edge = if leans { point } else { foot.move_towards(point, way.half_width()) };
                        let height = way.height_beside(along, edge, |at| land.height(at));
                        // A bridge was made to fit the land as it lies, so that must stay as it is.
                        let is_above = way.structure == Structure::Bridge && !way.is_drawn;
                        let height = height.map(|deck| if is_above { deck.min(land.height(point)) } else { deck });
                        held[index] = height.map_or(held[index], |height| (away, height as f32));
                    }
                }
                self.budget.spend(100 + 40 * near.len()).await;
            }
        }
        let pin = |(&(away, height), even): (&(f64, f32), &f32)| {
            if away.is_finite() {
                Pin { distance: 0.0, rise: height - even }
            } else {
                Pin { distance: f32::INFINITY, rise: 0.0 }
            }
        };
        let mut pins: Vec<Pin> = held.iter().zip(&field.values).map(pin).collect();
        let onward = |pin: Pin, steps: f32| Pin { distance: pin.distance + steps * spacing as f32, ..pin };
        spread(&mut pins, window.size, |pin| pin.distance, onward, self.budget).await;
        pins
    }
}

/// Gives each cell of a grid what the nearest source has, in one sweep down and one up. `onward` carries a value so many
/// cells further.
pub(super) async fn spread<T: Copy>(
    cells: &mut [T],
    size: IVec2,
    distance: impl Fn(&T) -> f32,
    onward: impl Fn(T, f32) -> T,
    budget: &Budget,
) {
    const DIAGONAL: f32 = std::f32::consts::SQRT_2;
    let width = size.x as usize;
    for _ in 0..2 {
        for row in (0..cells.len()).step_by(width) {
            for index in row..row + width {
                let has_west = index > row;
                let has_east = index + 1 < row + width;
                let has_north = row > 0;
                let before = [
                    (has_west, 1, 1.0),
                    (has_north, width, 1.0),
                    (has_north && has_west, width + 1, DIAGONAL),
                    (has_north && has_east, width - 1, DIAGONAL),
                ];
                for (_, back, steps) in before.into_iter().filter(|(is_there, ..)| *is_there) {
                    let offer = onward(cells[index - back], steps);
                    if distance(&offer) < distance(&cells[index]) {
                        cells[index] = offer;
                    }
                }
            }
            budget.spend(8 * width).await;
        }
        // Turned by half a circle, the same sweep goes the other way.
        cells.reverse();
    }
}
