//! The windows and the balconies of buildings, at their true heights.

use std::sync::Arc;

use glam::{DVec2, DVec3, Vec2, Vec3Swizzles};
use rstar::RTree;
use rstar::primitives::{GeomWithData, Rectangle};

use crate::basemap::envelope;
use crate::land::Land;
use crate::layout::{Building, Lot};
use crate::shell::{Balcony, Heights, Look, Shell, Solid, Wall};

/// One window of a shell.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Window {
    /// In the outer face of its wall.
    pub middle: DVec3,
    /// The unit vector that it faces along.
    pub outward: DVec2,
    /// Its wall's place among those of its building.
    pub wall: u32,
    /// Counted from 0 on the ground.
    pub floor: i32,
    /// In metres, across and upward: its own size, and that of its share of the wall.
    pub size: Vec2,
    pub bay: Vec2,
}

impl Window {
    /// Splits windows into the runs that lie above each other.
    pub fn stacks(windows: &[Self]) -> impl Iterator<Item = &[Self]> {
        windows.chunk_by(|a, b| a.middle.xz() == b.middle.xz() && a.outward == b.outward)
    }
}

/// The lots of some ground on which a building stands.
pub struct Buildings {
    pub lots: Vec<Arc<Lot>>,
    tree: RTree<GeomWithData<Rectangle<[f64; 2]>, usize>>,
}

impl Buildings {
    pub fn among<'a>(lots: impl IntoIterator<Item = &'a Arc<Lot>>) -> Self {
        let stands = |lot: &&Arc<Lot>| lot.building.as_ref().is_some_and(Building::stands);
        let lots: Vec<Arc<Lot>> = lots.into_iter().filter(stands).cloned().collect();
        let entries = lots.iter().flat_map(|lot| &lot.building).enumerate();
        let entries = entries.map(|(place, it)| GeomWithData::new(Rectangle::from_aabb(envelope(it.bounds())), place));
        Self { tree: RTree::bulk_load(entries.collect()), lots }
    }

    /// The places of those that may cover (x, z).
    pub(super) fn at(&self, point: DVec2) -> impl Iterator<Item = usize> {
        self.tree.locate_all_at_point(point.into()).map(|entry| entry.data)
    }

    /// An architect's model has no walls that are known.
    fn walls_of(&self, building: &Building, land: &Land) -> (Shell, Vec<Wall>) {
        let near = self.tree.locate_in_envelope_intersecting(envelope(building.bounds().grown(Shell::NEIGHBOURHOOD)));
        let neighbours = near.flat_map(|entry| &self.lots[entry.data].building).filter(|it| it.id != building.id);
        let shell = Shell::new(building, Heights::as_surveyed(building, land));
        let walls = match building.model() {
            Some(_) => Vec::new(),
            None => shell.walls(building, &neighbours.collect::<Vec<&Building>>()),
        };
        (shell, walls)
    }

    /// Stack by stack, each from the ground up. Shop windows are left out, since nobody lives behind them.
    pub fn windows_of(&self, lot: &Lot, land: &Land) -> Vec<Window> {
        let Some(building) = &lot.building else { return Vec::new() };
        let (shell, walls) = self.walls_of(building, land);
        let mut windows = Vec::new();
        for (wall, place) in walls.iter().zip(0..) {
            let storey = Look::of(building, &building.parts[shell.solids[wall.solid].part]).storey;
            for glazing in &wall.glazing {
                windows.extend(glazing.windows().map(|patch| {
                    let [along, y] = patch.middle();
                    Window {
                        middle: (wall.foot.from + wall.foot.direction() * along).extend(y).xzy(),
                        outward: wall.outward(),
                        wall: place,
                        floor: ((patch.ys.start - shell.heights.level) / storey).floor() as i32,
                        size: DVec2::from(glazing.size).as_vec2(),
                        bay: DVec2::from(glazing.pitch).as_vec2(),
                    }
                }));
            }
        }
        windows
    }

    /// The floors of a generated or drawn building's balconies. Those of a real one are only for the looks, and count in
    /// no figure.
    pub fn balconies_of(&self, lot: &Lot, land: &Land) -> Vec<Solid> {
        let Some(building) = lot.building.as_ref().filter(|_| lot.has_boundary() && Balcony::are_on(lot)) else {
            return Vec::new();
        };
        let (shell, walls) = self.walls_of(building, land);
        let mut floors = Vec::new();
        for wall in &walls {
            let look = Look::of(building, &building.parts[shell.solids[wall.solid].part]);
            for glazing in &wall.glazing {
                let before = |window| Balcony::before(&window, glazing, wall, look, shell.heights.level);
                floors.extend(glazing.windows().filter_map(before).map(|balcony| balcony.floor_on(wall)));
            }
        }
        floors
    }
}
