//! Goes along the edges of ways, lots and water, and finds the barriers that they need.

use borough_space::work::Budget;
use borough_space::{Polyline, Segment};

use super::bridges::Bridges;
use super::cliffs::Cliff;
use super::retaining::RetainingWalls;
use super::{Barrier, pieces};
use crate::ground::{Sheet, Tier};
use crate::layout::{GroundKind, Layout, Structure, WayKind};

/// The edges of bridges, and the walls that hold the ground beside ways, lots and water.
pub async fn edges(sheet: &Sheet, layout: &Layout, tiers: &[Tier], budget: &Budget) -> Vec<Barrier> {
    let bridges = Bridges::new(sheet, tiers);
    let mut walls = RetainingWalls::new(sheet, layout, tiers);
    budget.spend(60 * tiers.len()).await;
    let mut barriers = Vec::new();
    // Gives the units of work that it took. `deck` finds the edge of a bridge.
    let mut follow = |sides: &mut dyn Iterator<Item = Segment>, deck: &dyn Fn(Segment) -> Option<Barrier>| {
        let mut work = 100;
        for piece in pieces(sides, sheet) {
            barriers.extend(deck(piece).or_else(|| walls.along(piece)).inspect(|it| walls.make_way_for(it)));
            work += 60;
        }
        work
    };
    let ways = layout.streets.iter().chain(&layout.lines);
    let in_the_open = ways.filter(|it| it.kind != Some(WayKind::Stream) && it.structure != Structure::Tunnel);
    for way in in_the_open.filter(|way| way.bounds().touches(sheet.bounds())) {
        let outline = Polyline(&way.points).outline(way.half_width());
        budget.spend(400 + follow(&mut Segment::ring(&outline), &|piece| bridges.edge(way, piece))).await;
    }
    let waters =
        layout.grounds.iter().filter(|it| matches!(it.kind, GroundKind::Water | GroundKind::Pier)).map(|it| &it.shape);
    for shape in waters.chain(layout.lots.iter().filter(|lot| lot.has_boundary()).map(|lot| &lot.shape)) {
        budget.spend(follow(&mut shape.sides(), &|_| None)).await;
    }
    for fence in &layout.fences {
        budget.spend(follow(&mut Polyline(&fence.points).segments(), &|_| None)).await;
    }

    // Where two ways or lots share a cliff, it lies on the line of neither.
    let is_wild = layout.streets.is_empty() && layout.lots.is_empty() && layout.grounds.is_empty();
    let window = sheet.window().grown(-2);
    if !is_wild {
        for z in 0..window.size.y {
            let before = barriers.len();
            barriers.extend(Cliff::candidates(sheet, window, z).flat_map(|column| walls.around(column)));
            budget.spend(2 * window.size.x as usize + 600 * (barriers.len() - before)).await;
        }
    }
    barriers
}
