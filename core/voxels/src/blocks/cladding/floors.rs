//! The strips of floor between the blocks of a room and its smooth walls.

use borough_space::{Bounds, HalfSpace, Polygon, Window};
use borough_town::shell::Wall;
use glam::{DVec2, IVec2};

use super::{Cladding, House, Zone};

/// One convex piece, on every floor that needs it.
pub(crate) struct FloorStrip {
    /// At y = 0.
    pub(crate) polygon: Polygon,
    /// The y of its underside on each floor. It is as thick as a slab.
    pub(crate) ys: Vec<f64>,
    /// A unit vector from the nearest wall into the room.
    pub(crate) inward: DVec2,
}

impl FloorStrip {
    pub(crate) const THICKNESS: f64 = 0.5;
}

impl Cladding {
    pub(crate) fn floor_strips(&self, house: &House, zone: &Zone) -> Vec<FloorStrip> {
        /// The least metres from a floor's underside to the eaves.
        const LOWEST: f64 = 2.4;
        let building = house.building();
        let enclosure = house.enclosure();
        let mut strips = Vec::new();
        let window = Window::over(zone.bounds.grown(-0.5)).within(Window::over(building.bounds()));
        let walls: Vec<&Wall> =
            enclosure.walls.iter().filter(|it| it.foot.bounds().touches(zone.bounds.grown(1.5))).collect();
        for (solid, triangles) in enclosure.shell.solids.iter().zip(&enclosure.grounds) {
            let levels = (0..building.built_floors()).map(|floor| building.floor_height(floor) - FloorStrip::THICKNESS);
            let levels: Vec<f64> =
                levels.filter(|y| zone.ys.contains(y) && solid.bottom < y + 0.1 && y + LOWEST <= solid.eaves).collect();
            let near: Vec<&[DVec2; 3]> = triangles.iter().filter(|it| Bounds::of(*it).touches(zone.bounds)).collect();
            if !levels.is_empty() && !near.is_empty() {
                for z in window.first.y..window.first.y + window.size.y {
                    let row: Vec<IVec2> = (0..window.size.x).map(|x| IVec2::new(window.first.x + x, z)).collect();
                    for run in row.chunk_by(|&a, &b| self.span(a).rooms == self.span(b).rooms) {
                        let ys: Vec<f64> = levels
                            .iter()
                            .copied()
                            .filter(|&y| !self.span(run[0]).rooms().contains(&(y as i32)))
                            .collect();
                        let square =
                            HalfSpace::around(Bounds::new(run[0].as_dvec2(), (run[run.len() - 1] + 1).as_dvec2()));
                        let pieces = near
                            .iter()
                            .filter(|_| !ys.is_empty())
                            .filter_map(|it| Polygon::level(*it, 0.0).within(square));
                        strips.extend(pieces.filter_map(|polygon| set_into_walls(polygon, &walls, ys.clone())));
                    }
                }
            }
        }
        strips
    }
}

/// Ends it inside each wall that it reaches, so that it is neither seen nor felt from outside.
fn set_into_walls(mut polygon: Polygon, walls: &[&Wall], ys: Vec<f64>) -> Option<FloorStrip> {
    let middle = polygon.bounds().centre();
    let bounds = polygon.bounds().grown(Wall::THICKNESS);
    let beside = || walls.iter().filter(|wall| wall.ys.end > ys[0] + 1.0 && wall.ys.start < ys[ys.len() - 1] + 1.0);
    for wall in beside()
        .filter(|wall| wall.foot.bounds().touches(bounds) && wall.open_at(ys[0] + 0.25).len() + wall.party.len() > 0)
    {
        let behind = |depth: f64| HalfSpace::upright(wall.foot.from - wall.outward() * depth, -wall.outward());
        if polygon.0.iter().all(|&corner| behind(0.0).depth(corner) > -0.01) {
            polygon = polygon.within([behind(Wall::THICKNESS / 2.0)])?;
        }
    }
    let nearest = beside().min_by(|a, b| a.foot.distance_to(middle).total_cmp(&b.foot.distance_to(middle)));
    Some(FloorStrip { polygon, inward: nearest.map_or(DVec2::ZERO, |wall| -wall.outward()), ys })
}
