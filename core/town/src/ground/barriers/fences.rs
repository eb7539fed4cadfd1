//! Fences, walls and hedges: those of a map, and those around generated gardens.

use borough_space::work::Budget;
use borough_space::{Polyline, Segment};
use glam::DVec2;

use super::{Barrier, BarrierBlocks, BarrierKind, COLUMN_REACH, columns_beside, depths_beside, draft_at, pieces};
use crate::ground::{Cover, Draft, Fixture, Sheet};
use crate::layout::{Fence, FenceKind, Layout, Material};

pub async fn mapped_fences(sheet: &Sheet, layout: &Layout, budget: &Budget) -> Vec<Barrier> {
    let mut barriers = Vec::new();
    for fence in layout.fences.iter().filter(|fence| fence.kind != FenceKind::Drop) {
        let before = barriers.len();
        barriers.extend(
            pieces(Polyline(&fence.points).segments(), sheet).filter_map(|piece| fence_piece(sheet, fence, piece)),
        );
        budget.spend(100 + 600 * (barriers.len() - before)).await;
    }
    barriers
}

/// Unless it would stand in a way, a building or water, or where a drawing has cleared the ground.
fn fence_piece(sheet: &Sheet, fence: &Fence, line: Segment) -> Option<Barrier> {
    /// The width of a pavement is a guess, so a fence may stand this many metres inside it.
    const INTO_A_PAVEMENT: f32 = 0.6;
    let reach = line.direction().abs().max_element() / 2.0;
    let mut blocks = BarrierBlocks::new();
    for column in columns_beside(line, -reach..reach) {
        let draft = sheet.get(column)?;
        let is_free = match draft.column.cover {
            Cover::Pavement => draft.clearance > -INTO_A_PAVEMENT,
            cover => !cover.is_route() && !matches!(cover, Cover::Building | Cover::Water | Cover::Rail),
        };
        if !is_free || draft.is_cleared || draft.deck > 0.0 {
            return None;
        }
        let y = (i32::from(draft.ground_halves()) + 1) / 2;
        blocks.push((column, y..y + (fence.height.round() as i32).max(1)));
    }
    let level = |end: DVec2| {
        draft_at(sheet, end).map(|it| if it.column.cover == Cover::Building { it.former_height } else { it.height })
    };
    let levels = [level(line.from)?, level(line.to)?].map(f64::from);
    let ends = [fence.points[0], fence.points[fence.points.len() - 1]];
    let gates = [fence.gates[0] && line.from == ends[0], fence.gates[1] && line.to.distance(ends[1]) < 0.01];
    let material = match fence.kind {
        FenceKind::Wall => Material::Masonry,
        FenceKind::Hedge => Material::Hedge,
        _ => Material::Steel,
    };
    Some(Barrier {
        kind: BarrierKind::Fence { kind: fence.kind, material, height: fence.height, gates },
        line,
        levels,
        blocks,
    })
}

/// Takes the hedges and fences of generated gardens off the sheet, where they stand column by column.
pub async fn garden_fences(sheet: &mut Sheet, layout: &Layout, budget: &Budget) -> Vec<Barrier> {
    let mut barriers = Vec::new();
    let mut taken = Vec::new();
    for landscape in layout.lots.iter().filter_map(|lot| lot.landscape()) {
        for piece in pieces(landscape.hedges.iter().copied(), sheet) {
            let mut add = |hedge: Barrier| {
                taken.extend(hedge.blocks.iter().map(|(column, _)| *column));
                barriers.extend(clear_of(&landscape.walks, hedge));
            };
            if let Some(whole) = garden_piece(sheet, piece) {
                add(whole);
            } else {
                let halves = [Segment::new(piece.from, piece.at(0.5)), Segment::new(piece.at(0.5), piece.to)];
                for half in halves.into_iter().filter_map(|half| garden_piece(sheet, half)) {
                    add(half);
                }
            }
            budget.spend(500).await;
        }
    }
    let window = sheet.window();
    for index in taken.into_iter().filter_map(|column| window.index(column)) {
        sheet.drafts[index].column.topper = None;
    }
    barriers
}

/// The longest part of a hedge that leaves some walks open.
fn clear_of(walks: &[Segment], hedge: Barrier) -> Option<Barrier> {
    /// Metres from the middle of a walk to a hedge's end.
    const GATE: f64 = 1.0;
    const STEPS: usize = 16;
    if walks.iter().all(|walk| walk.distance_to(hedge.line.at(0.5)) > GATE + hedge.line.length() / 2.0) {
        return Some(hedge);
    }
    let is_clear = |share: &f64| walks.iter().all(|walk| walk.distance_to(hedge.line.at(*share)) > GATE);
    let shares: [f64; STEPS + 1] = std::array::from_fn(|step| step as f64 / STEPS as f64);
    let &[from, .., to] = shares.split(|share| !is_clear(share)).max_by_key(|run| run.len())? else { return None };
    let [start, end] = hedge.levels;
    let levels = [from, to].map(|share| start + (end - start) * share);
    Some(Barrier { line: Segment::new(hedge.line.at(from), hedge.line.at(to)), levels, ..hedge })
}

/// Unless a path crosses it.
fn garden_piece(sheet: &Sheet, line: Segment) -> Option<Barrier> {
    /// Ground at an end of the piece that is this many metres higher or lower is beyond a bank, and does not tilt it.
    const BANK: f32 = 0.7;
    // The columns within so many metres of the line form one unbroken row.
    let row = line.direction().abs().max_element() / 2.0 - 0.03;
    let mut first = None;
    let mut blocks = BarrierBlocks::new();
    for (column, depth) in depths_beside(line, -COLUMN_REACH..COLUMN_REACH) {
        let draft = sheet.get(column);
        if let Some((draft, kind)) = draft.and_then(|draft| Some((draft, garden_fence_on(draft)?))) {
            first.get_or_insert((kind, draft.height));
            let y = (i32::from(draft.ground_halves()) + 1) / 2;
            blocks.push((column, y..y + 1));
        } else if (-row..row).contains(&depth) && draft.is_none_or(|it| it.column.cover != Cover::Pavement) {
            // The line is the edge of its lot, so only the pavement outside may have some of the columns along it.
            return None;
        }
    }
    let ((kind, material), height) = first?;
    let level =
        |end: DVec2| draft_at(sheet, end).map(|it| it.height).filter(|it| (it - height).abs() < BANK).unwrap_or(height);
    let kind = BarrierKind::Fence { kind, material, height: 1.0, gates: [false; 2] };
    Some(Barrier { kind, line, levels: [line.from, line.to].map(|end| level(end).into()), blocks })
}

fn garden_fence_on(draft: &Draft) -> Option<(FenceKind, Material)> {
    match draft.column.topper.filter(|_| draft.column.cover == Cover::Garden)? {
        Fixture::Solid(material @ (Material::Hedge | Material::Needles)) => Some((FenceKind::Hedge, material)),
        Fixture::Solid(Material::Adobe) => Some((FenceKind::Wall, Material::Adobe)),
        Fixture::Fence => Some((FenceKind::Fence, Material::WhitePlaster)),
        Fixture::Railing => Some((FenceKind::Fence, Material::Steel)),
        _ => None,
    }
}
