//! All that casts shade, as heights over each column.

use borough_space::work::{Budget, each};
use borough_space::{Bounds, Field, Region, Run, Window, encloses, sample_point};
use borough_town::land::{LATTICE, Land};
use borough_town::layout::{Building, Layout};
use borough_town::shell::{Heights, Shell, Solid};
use glam::{DVec2, DVec3, IVec2, Vec3Swizzles};
use rustc_hash::FxHashSet;

use crate::model::{Terrain, Tree};

/// The height of a roof where there is none.
pub(super) const NOTHING: f32 = f32::MIN;
/// The rows that are made together. A building that lies in two strips is raised twice.
const STRIP: i32 = 128;

/// What light can pass under, in one column: a tree's crown, a canopy, or the floors over a passage.
#[derive(Clone, Copy)]
pub(super) struct Overhang {
    pub(super) column: IVec2,
    pub(super) bottom: f32,
    pub(super) top: f32,
    /// Whether it is part of a building, and so fills its column to the edges.
    pub(super) is_built: bool,
}

/// All its fields have the same window.
pub(super) struct Skyline {
    pub(super) ground: Field<f32>,
    /// A building is solid from here down.
    pub(super) roofs: Field<f32>,
    pub(super) overhangs: Vec<Overhang>,
    /// The columns in which a building has one.
    sheltered: FxHashSet<IVec2>,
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
            let mut ground = natural_ground(strip, land, is_real, budget).await;
            let mut roofs = Field::filled(strip, NOTHING);
            ground.copy_from(&terrain.heights);
            budget.spend(strip.len() / 4 + 10 * layout.lots.len()).await;
            let mut overhangs = Vec::new();
            for (_, building) in layout.buildings().filter(|(_, it)| it.bounds().touches(strip.bounds())) {
                budget.spend(raise(building, land, &mut roofs, &mut overhangs)).await;
            }
            let mut span = [f32::MAX, f32::MIN];
            for (ground, roofs) in ground.values.chunks(4096).zip(roofs.values.chunks(4096)) {
                span[0] = ground.iter().copied().fold(span[0], f32::min);
                span[1] = ground.iter().chain(roofs).copied().fold(span[1], f32::max);
                budget.spend(ground.len()).await;
            }
            (ground.values, roofs.values, overhangs, span)
        };
        let [mut ground, mut roofs] = [(); 2].map(|()| Field { window, values: Vec::with_capacity(window.len()) });
        let mut lowest = f32::MAX;
        let mut highest = f32::MIN;
        let mut overhangs = Vec::new();
        for (own_ground, own_roofs, own_overhangs, [low, high]) in each(strips, threads, budget, make).await {
            budget.spend(own_ground.len() / 2).await;
            ground.values.extend(own_ground);
            roofs.values.extend(own_roofs);
            overhangs.extend(own_overhangs);
            lowest = lowest.min(low);
            highest = highest.max(high);
        }
        let sheltered = overhangs.iter().map(|it| it.column).collect();
        for tree in &terrain.trees {
            overhangs.extend(crown(tree).filter(|it| window.index(it.column).is_some()));
            budget.spend(500).await;
        }
        let depth = overhangs.iter().map(|it| it.top).fold(highest, f32::max) - lowest;
        Self { ground, roofs, overhangs, sheltered, depth }
    }

    pub(super) fn is_built(&self, column: IVec2) -> bool {
        self.roofs.get(column).is_some_and(|roof| roof > NOTHING) || self.sheltered.contains(&column)
    }

    /// The top of whatever is solid in a column.
    pub(super) fn solid_top(&self, column: IVec2) -> Option<f32> {
        Some(self.ground.get(column)?.max(self.roofs.get(column)?))
    }
}

/// Around a real town, only land that was surveyed may cast shade.
async fn natural_ground(window: Window, land: &Land, is_real: bool, budget: &Budget) -> Field<f32> {
    let samples = land.lattice(window.bounds(), LATTICE, budget).await;
    let surface = samples.map(|point, sample| {
        if is_real {
            land.surveyed_height(point).unwrap_or(land.sea_level())
        } else {
            sample.height.max(land.sea_level())
        }
    });
    let mut values = Vec::with_capacity(window.len());
    let step = LATTICE as i32;
    let start = window.first.x;
    let end = window.first.x + window.size.x;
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
fn raise(building: &Building, land: &Land, roofs: &mut Field<f32>, overhangs: &mut Vec<Overhang>) -> usize {
    /// A solid that begins less than this many metres above a roof stands on it.
    const RESTING: f32 = 1.0;
    let heights = Heights::as_surveyed(building, land);
    if let Some(model) = building.model() {
        return raise_a_model(building, heights.of_model(model).map(|(corners, _)| corners), roofs, overhangs);
    }
    let mut shell = Shell::new(building, heights);
    shell.solids.sort_by(|a, b| a.bottom.total_cmp(&b.bottom));
    for solid in &shell.solids {
        let window = roofs.window;
        let bottom = solid.bottom as f32;
        visit_tops(solid, window, |column, top| {
            let Some(roof) = window.index(column).map(|index| &mut roofs.values[index]) else { return };
            if solid.is_grounded || bottom < *roof + RESTING {
                *roof = roof.max(top);
            } else {
                overhangs.push(Overhang { column, bottom, top, is_built: true });
            }
        });
    }
    shell.cost() + 10 * building.area() as usize
}

/// In each column a model is solid from its highest triangle to its lowest, or to the ground where its ground floor lies.
fn raise_a_model(
    building: &Building,
    triangles: impl Iterator<Item = [DVec3; 3]>,
    roofs: &mut Field<f32>,
    overhangs: &mut Vec<Overhang>,
) -> usize {
    /// The least thickness of what juts out, in metres.
    const THINNEST: f32 = 0.1;
    let window = Window::over(building.bounds()).within(roofs.window);
    let mut work = 0;
    let mut spans = vec![[f32::MAX, NOTHING]; window.len()];
    for [a, b, c] in triangles {
        let normal = (b - a).cross(c - a);
        let plan = [a, b, c].map(|corner| corner.xz());
        for column in Window::over(Bounds::of(&plan)).within(window).columns() {
            let point = sample_point(column);
            let Some(index) = window.index(column).filter(|_| normal.y != 0.0 && encloses(&plan, point)) else {
                continue;
            };
            let y = (a.y - normal.xz().dot(point - a.xz()) / normal.y) as f32;
            spans[index] = [spans[index][0].min(y), spans[index][1].max(y)];
        }
        work += 50;
    }
    let ground_floor = building.parts.first().map_or(&building.shape, |part| building.ground_of(part));
    for (column, [bottom, top]) in window.columns().zip(spans).filter(|(_, [_, top])| *top > NOTHING) {
        match roofs.window.index(column).filter(|_| ground_floor.contains(sample_point(column))) {
            Some(index) => roofs.values[index] = roofs.values[index].max(top),
            // Paving that comes with the model casts no shade, and is as open as any other ground.
            None if f64::from(top) < building.floor_height(0) + 1.0 => {}
            None => overhangs.push(Overhang { column, bottom: bottom.min(top - THINNEST), top, is_built: true }),
        }
    }
    work + 30 * window.len()
}

/// Calls `visit` with the y of a solid's roof in each of its columns.
fn visit_tops(solid: &Solid, window: Window, mut visit: impl FnMut(IVec2, f32)) {
    if let [_] = solid.roof.faces[..] {
        return solid
            .ground
            .runs(window)
            .iter()
            .flat_map(Run::columns)
            .for_each(|column| visit(column, solid.eaves as f32));
    }
    for face in solid.roof.faces.iter().filter(|face| face.normal.y > 0.0 && !face.is_gable()) {
        let fall = face.normal.xz() / face.normal.y;
        // A pass takes each column for flat out to its edge, where a slope is lower than in the middle.
        let sink = fall.length().min(1.0) / 4.0;
        for corners in solid.roof.quads(face) {
            let runs = Region::new([[corners.map(|corner| corner.xz()).to_vec()]]).runs(window);
            for column in runs.iter().flat_map(Run::columns) {
                visit(column, (corners[0].y - fall.dot(sample_point(column) - corners[0].xz()) - sink) as f32);
            }
        }
    }
}

fn crown(tree: &Tree) -> impl Iterator<Item = Overhang> {
    Window::over(Bounds::around(tree.foot.xz(), tree.radii.x)).columns().filter_map(|column| {
        let [bottom, top] = tree.crown_over(column.as_dvec2() + 0.5)?.map(|height| height as f32);
        Some(Overhang { column, bottom, top, is_built: false })
    })
}
