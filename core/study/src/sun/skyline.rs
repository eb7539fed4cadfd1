//! All that casts shade, as heights over each column.

use borough_space::work::{Budget, each};
use borough_space::{Bounds, Field, Run, Window, sample_point};
use borough_town::land::{LATTICE, Land};
use borough_town::layout::{Building, Layout};
use glam::{DVec2, IVec2, Vec3Swizzles};

use crate::model::{Terrain, Tree, Volume};

/// The height of a roof or of a crown's top where there is none.
pub(super) const NOTHING: f32 = f32::MIN;
/// The rows that are made together.
const STRIP: i32 = 64;

/// All its fields have the same window.
pub(super) struct Skyline {
    pub(super) ground: Field<f32>,
    /// A building is solid from here down.
    pub(super) roofs: Field<f32>,
    /// The bottoms and the tops of trees' crowns, if there are any.
    pub(super) crowns: Option<[Field<f32>; 2]>,
    /// The metres from the lowest ground to the highest of anything.
    pub(super) depth: f32,
}

impl Skyline {
    /// Beyond `terrain`, the ground is the natural land.
    pub(super) async fn of(
        window: Window,
        terrain: &Terrain,
        layout: &Layout,
        land: &Land,
        threads: usize,
        budget: &Budget,
    ) -> Self {
        let is_real = land.is_real_near(window.bounds());
        let strip = |row: i32| Window { first: window.first + IVec2::new(0, row), size: window.size.with_y(STRIP) };
        let strips = (0..window.size.y).step_by(STRIP as usize).map(|row| strip(row).within(window)).collect();
        let make = async |strip: Window, budget: &Budget| {
            let (mut ground, mut roofs) =
                (natural_ground(strip, land, is_real, budget).await, Field::filled(strip, NOTHING));
            ground.copy_from(&terrain.heights);
            budget.spend(strip.len() / 4 + 10 * layout.lots.len()).await;
            for (_, building) in layout.buildings().filter(|(_, it)| it.bounds().touches(strip.bounds())) {
                budget.spend(raise(building, land, &mut roofs)).await;
            }
            let mut span = [f32::MAX, f32::MIN];
            for (ground, roofs) in ground.values.chunks(4096).zip(roofs.values.chunks(4096)) {
                span[0] = ground.iter().copied().fold(span[0], f32::min);
                span[1] = ground.iter().chain(roofs).copied().fold(span[1], f32::max);
                budget.spend(ground.len()).await;
            }
            (ground.values, roofs.values, span)
        };
        let [mut ground, mut roofs] = [(); 2].map(|()| Field { window, values: Vec::with_capacity(window.len()) });
        let (mut lowest, mut highest) = (f32::MAX, f32::MIN);
        for (own_ground, own_roofs, [low, high]) in each(strips, threads, budget, make).await {
            budget.spend(own_ground.len() / 2).await;
            ground.values.extend(own_ground);
            roofs.values.extend(own_roofs);
            (lowest, highest) = (lowest.min(low), highest.max(high));
        }
        let tops = terrain.trees.iter().map(|tree| (tree.foot.y + tree.lift + tree.radii.y) as f32);
        let crowns = if terrain.trees.is_empty() { None } else { Some(crowns(window, &terrain.trees, budget).await) };
        Self { ground, roofs, crowns, depth: tops.fold(highest, f32::max) - lowest }
    }

    pub(super) fn is_built(&self, column: IVec2) -> bool {
        self.roofs.get(column).is_some_and(|roof| roof > NOTHING)
    }

    /// The top of whatever is solid in a column.
    pub(super) fn solid_top(&self, column: IVec2) -> Option<f32> {
        Some(self.ground.get(column)?.max(self.roofs.get(column)?))
    }
}

/// Around a real town, only land that was surveyed may cast shade.
async fn natural_ground(window: Window, land: &Land, is_real: bool, budget: &Budget) -> Field<f32> {
    let samples = land.lattice(window.bounds(), LATTICE, budget).await;
    let surface = samples.map(|point, sample| match is_real {
        true => land.surveyed_height(point).unwrap_or(land.sea_level()),
        false => sample.height.max(land.sea_level()),
    });
    let (mut values, step) = (Vec::with_capacity(window.len()), LATTICE as i32);
    let (start, end) = (window.first.x, window.first.x + window.size.x);
    for z in (window.first.y..window.first.y + window.size.y).map(|z| f64::from(z) + 0.5) {
        // The land runs straight between the lattice's lines.
        let height = |x: i32| surface.at(DVec2::new(x.into(), z), |&height| height) as f32;
        let lines = (start.div_euclid(step) * step..end).step_by(step as usize);
        let mut west = height(start.div_euclid(step) * step);
        for line in lines {
            let east = height(line + step);
            let between = |x: i32| west + (east - west) * ((x - line) as f32 + 0.5) / step as f32;
            values.extend((line.max(start)..(line + step).min(end)).map(between));
            west = east;
        }
        budget.spend(3 * window.size.x as usize).await;
    }
    Field { window, values }
}

/// Gives the units of work that it took.
fn raise(building: &Building, land: &Land, roofs: &mut Field<f32>) -> usize {
    let mut work = 0;
    for volume in Volume::all_of(building, land) {
        let runs = volume.shape.runs(roofs.window);
        // A pass takes each column for flat out to its edge, where a slope is lower than in the middle.
        let sink = (volume.part.roof.rise / volume.run().max(0.5)).min(1.0) / 4.0;
        for run in &runs {
            for (roof, column) in roofs.values[roofs.window.indices(run)].iter_mut().zip(Run::columns(run)) {
                *roof = roof.max((volume.top_at(sample_point(column)) - sink) as f32);
            }
            work += 100 + 20 * run.xs.len();
        }
    }
    work
}

async fn crowns(window: Window, trees: &[Tree], budget: &Budget) -> [Field<f32>; 2] {
    let [mut bottoms, mut tops] = [-NOTHING, NOTHING].map(|none| Field::filled(window, none));
    for tree in trees {
        for column in Window::over(Bounds::around(tree.foot.xz(), tree.radii.x)).columns() {
            if let Some((index, [bottom, top])) = window.index(column).zip(tree.crown_over(column.as_dvec2() + 0.5)) {
                bottoms.values[index] = bottoms.values[index].min(bottom as f32);
                tops.values[index] = tops.values[index].max(top as f32);
            }
        }
        budget.spend(500).await;
    }
    [bottoms, tops]
}
