//! What can be seen of a neighbourhood from afar, in a tenth of the memory.

use std::sync::Arc;

use glam::DVec2;

use super::prism::Solid;
use crate::city::{CellPos, Neighbourhood, Skeleton};
use crate::layout::{Building, Layout, PropKind, RoofShape, StreetClass, Styled, Use};
use crate::pace::Pace;
use crate::plan::Farm;
use crate::space::{Bounds, Convex};
use crate::voxels::Block;

/// How far below the ground floor a wall starts, in metres, so that it meets even the coarsest ground. Whole storeys,
/// because windows are counted from the foot.
const FOOTING: f32 = 9.0;

pub(crate) struct Sketch {
    pub(crate) cell: CellPos,
    pub(super) shape: Convex,
    /// Its city's, if it has streets.
    pub(super) skeleton: Option<Arc<Skeleton>>,
    pub(super) farm: Option<Farm>,
    pub(super) ways: Vec<Way>,
    /// Parks and squares.
    pub(super) grounds: Vec<(Convex, Use)>,
    pub(super) buildings: Vec<Wing>,
    pub(super) street_trees: Vec<glam::IVec2>,
}

pub(super) struct Way {
    pub(super) points: Vec<DVec2>,
    pub(super) class: StreetClass,
    pub(super) surface: Block,
    /// From the middle to the kerb, and to the outer edge of the pavement.
    pub(super) reaches: [f64; 2],
}

pub(super) struct Wing {
    pub(super) solid: Solid,
    pub(super) floors: i32,
}

impl Wing {
    pub(super) fn middle(&self) -> DVec2 {
        self.solid.corners[0].midpoint(self.solid.corners[2])
    }
}

impl Sketch {
    pub(crate) async fn of(cell: Arc<Neighbourhood>, pace: &Pace) -> Self {
        let layout: Layout = Neighbourhood::layout(std::slice::from_ref(&cell), Bounds::EVERYWHERE, pace).await;
        let ways = layout.streets.iter().map(|way| Way {
            points: way.points.clone(),
            class: way.class,
            surface: way.surface,
            reaches: [way.width / 2.0, way.half_width()],
        });
        let open = layout.lots.iter().filter(|lot| lot.building.is_none());
        let built = layout.buildings().filter_map(|(_, building)| Some((building, building.as_styled()?)));
        let trees = layout.props.iter().filter(|prop| prop.kind == PropKind::StreetTree);
        let mut buildings: Vec<Wing> = built.flat_map(|(building, styled)| wings(building, styled)).collect();
        buildings.shrink_to_fit();
        Self {
            cell: cell.cell,
            shape: cell.shape.clone(),
            skeleton: cell.skeleton.clone().filter(|_| cell.pattern.is_some()),
            farm: Farm::of(&cell),
            ways: ways.collect(),
            grounds: open.filter_map(|lot| Some((lot.garden.as_ref()?.shape.clone(), lot.purpose))).collect(),
            buildings,
            street_trees: trees.map(|prop| prop.column).collect(),
        }
    }

    pub(crate) fn bounds(&self) -> Bounds {
        self.shape.bounds()
    }

    /// About how much memory it holds.
    pub(crate) fn bytes(&self) -> usize {
        let ways: usize = self.ways.iter().map(|way| size_of::<Way>() + size_of_val(&way.points[..])).sum();
        size_of::<Self>() + ways + size_of_val(&self.buildings[..]) + size_of_val(&self.street_trees[..])
    }
}

/// One solid, or four around a court.
fn wings(building: &Building, styled: &Styled) -> impl Iterator<Item = Wing> {
    let (roof, wall, glazing) = (&building.parts[0].roof, styled.dress.wall, styled.dress.rhythm.share());
    let inward = if roof.shape == RoofShape::Gabled { roof.bearing.perp() } else { styled.footprint.front.normal };
    let hip = if roof.shape == RoofShape::Hipped { 0.7 } else { 0.0 };
    let (rise, roof) = (roof.rise as f32, roof.material);
    let four_corners = |outline: &[DVec2]| {
        [[-1.0, -1.0], [-1.0, 1.0], [1.0, 1.0], [1.0, -1.0]].map(|diagonal| {
            let reach = |corner: &DVec2| inward.rotate(diagonal.into()).dot(corner - outline[0]);
            outline.iter().copied().max_by(|a, b| reach(a).total_cmp(&reach(b))).unwrap_or_default()
        })
    };
    let (outer, court) = (four_corners(building.outline()), building.court().map(four_corners));
    let (ground, floors) = (building.door.y as f32, building.floors);
    let eaves = ground + building.height() as f32 + 1.5;
    (0..if court.is_some() { 4 } else { 1 }).map(move |side| {
        let next = (side + 1) % 4;
        let corners = court.map_or(outer, |inner| [outer[side], outer[next], inner[next], inner[side]]);
        Wing {
            solid: Solid { corners, heights: [ground - FOOTING, eaves, eaves + rise], hip, wall, roof, glazing },
            floors,
        }
    })
}
