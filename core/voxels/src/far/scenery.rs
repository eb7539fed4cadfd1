//! What can be seen of a layout from afar.

use std::sync::Arc;

use borough_space::work::Budget;
use borough_space::{Convex, Region, Segment};
use borough_town::layout::{
    Backdrop, Building, Ground, GroundKind, Label, Landscaping, Layout, Prop, Setting, StreetClass, Structure, Use,
    WayKind,
};
use borough_town::shell::Heights;
use glam::{DVec2, I64Vec2};
use rustc_hash::FxHashMap;

use super::TilePos;
use super::faces::{FarBuilding, Outlining};
use crate::blocks::Block;
use crate::mesh::Lighting;

#[derive(Default)]
pub(super) struct Scenery {
    pub(super) backdrop: Option<Arc<Backdrop>>,
    pub(super) grounds: Vec<Arc<Ground>>,
    /// Parks and squares that are laid out as gardens.
    pub(super) gardens: Vec<(Convex, Use)>,
    pub(super) ways: Vec<Way>,
    pub(super) buildings: Vec<FarBuilding>,
    pub(super) trees: Vec<Prop>,
}

pub(super) struct Way {
    pub(super) points: Vec<DVec2>,
    pub(super) class: StreetClass,
    pub(super) surface: Block,
    /// From the middle to the kerb, and to the outer edge of the pavement.
    pub(super) reaches: [f64; 2],
}

impl Scenery {
    pub(super) async fn of(layout: Layout, outlining: Outlining, budget: &Budget) -> Self {
        let party_walls = PartyWalls::of(&layout, budget).await;
        let mut scenery = Self::default();
        scenery.grounds.extend(layout.cleared.iter().map(|shape| plain(GroundKind::Garden, shape)));
        let railways = layout.lines.iter().filter(|line| line.kind == Some(WayKind::Rail));
        for way in layout.streets.iter().chain(railways).filter(|way| way.structure != Structure::Tunnel) {
            let reaches = [way.width / 2.0, way.half_width()];
            scenery.ways.push(Way {
                points: way.points.clone(),
                class: way.class,
                surface: way.surface.into(),
                reaches,
            });
            budget.spend(100).await;
        }
        for lot in &layout.lots {
            match (&lot.building, &lot.setting) {
                (Some(building), _) => {
                    let (far, work) = FarBuilding::of(building, Lighting::of(lot.purpose), outlining, |side, top| {
                        party_walls.covers(building, side, top)
                    });
                    scenery.buildings.push(far);
                    budget.spend(work).await;
                }
                (None, Setting::Garden(garden)) => scenery.gardens.push((garden.shape.clone(), lot.purpose)),
                (None, _) => {}
            }
            if let Some(landscape) = lot.landscape() {
                let patches = landscape.patches.iter().map(|patch| (patch.surface, &patch.shape));
                let surfaces = [(landscape.surface, &lot.shape)].into_iter().chain(patches);
                scenery.grounds.extend(surfaces.filter_map(|(surface, shape)| as_ground(surface, shape)));
            }
            budget.spend(50 * lot.shape.corner_count()).await;
        }
        scenery.buildings.shrink_to_fit();
        scenery.trees = layout.props.into_iter().filter(|prop| prop.kind.is_a_tree()).collect();
        scenery.grounds.extend(layout.grounds);
        Self { backdrop: layout.backdrop, ..scenery }
    }

    /// About how much memory it holds.
    pub(super) fn bytes(&self) -> usize {
        let ways: usize = self.ways.iter().map(|way| size_of::<Way>() + size_of_val(&way.points[..])).sum();
        ways + self.grounds.len() * size_of::<Ground>()
            + self.buildings.iter().map(FarBuilding::bytes).sum::<usize>()
            + size_of_val(&self.trees[..])
    }
}

/// The y of the eaves of each wall that stands on the ground, by its building's tile and its two ends to the nearest metre. A wall
/// counts on no neighbour in another tile, as its own tile would not be made again when that is demolished.
struct PartyWalls(FxHashMap<(TilePos, [I64Vec2; 2]), f64>);

fn key_of(building: &Building, ends: [DVec2; 2]) -> (TilePos, [I64Vec2; 2]) {
    (TilePos::containing(building.bounds().centre(), 0), ends.map(|end| end.round().as_i64vec2()))
}

impl PartyWalls {
    async fn of(layout: &Layout, budget: &Budget) -> Self {
        let mut walls = FxHashMap::default();
        for (_, building) in layout.buildings() {
            let heights = Heights::as_built(building);
            for part in building.parts.iter().filter(|part| part.base == 0.0 && building.stands()) {
                let ground = building.ground_of(part).clone().oriented();
                let [_, eaves] = heights.of(part, building.style);
                walls.extend(ground.sides().map(|side| (key_of(building, [side.from, side.to]), eaves)));
            }
            budget.spend(200 * building.shape.corner_count()).await;
        }
        Self(walls)
    }

    /// Whether another wall stands against all of this one, up to a y.
    fn covers(&self, building: &Building, side: Segment, top: f64) -> bool {
        side.length() > 1.5
            && self.0.get(&key_of(building, [side.to, side.from])).is_some_and(|&eaves| eaves > top - 0.1)
    }
}

/// Unless it is a garden, as all of a town is taken to be, or too small to see.
fn as_ground(surface: Landscaping, shape: &Region) -> Option<Arc<Ground>> {
    /// In m².
    const SMALLEST: f64 = 130.0;
    (surface != Landscaping::Garden && shape.area() > SMALLEST).then(|| plain(surface.kind(), shape))
}

fn plain(kind: GroundKind, shape: &Region) -> Arc<Ground> {
    let shape = shape.clone();
    let label = Label::default();
    Arc::new(Ground { label, ..Ground::new(kind, shape) })
}
