//! How much room there is for a new street at each point, and the shortest way through that room.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use borough_space::work::Budget;
use borough_space::{Bounds, Polyline, Region, Segment, Window, indices};
use glam::{DVec2, IVec2};
use rustc_hash::FxHashMap;

use super::ProjectBuilder;
use super::builder::is_joinable;
use super::grading::spread;
use crate::layout::Grade;

/// The steepest slope of any new street or path. At half a block to a block, it could no longer be walked.
pub(super) const STEEPEST: f64 = 0.36;
/// Cells are between 1 and 2 m wide, as near to this many as may be; and wider only if there would be over the most.
const USUAL_CELLS: f64 = 120_000.0;
const MOST_CELLS: f64 = 3e6;
/// A metre over water, rails or a cliff costs as much as this many over open ground.
const TOLL: u32 = 6;
/// The same on a street, which a new one should cross or join, but not follow.
const ON_A_STREET: u32 = 4;
/// The least metres from a wall to a new centre line, even on a street.
const OFF_THE_WALL: f32 = 2.0;

pub(super) struct Obstacles {
    window: Window,
    /// The width of a cell, in metres.
    grain: f64,
    /// Metres to the nearest building, or to other ground that is taken.
    from_solids: Vec<f32>,
    /// Metres to the nearest of those, or to anything that can be crossed at a price.
    from_any: Vec<f32>,
    /// Whether it is on a street, where there is always room to join that.
    is_street: Vec<bool>,
}

impl ProjectBuilder<'_> {
    /// With a grade, ground that is too steep for it counts too. `taken` is more that no street may cross.
    pub(super) async fn obstacles(&self, bounds: Bounds, grade: Option<&Grade>, taken: &[Region]) -> Obstacles {
        let size = bounds.size().element_product();
        let land = &self.generator.land;
        let grain = (size / USUAL_CELLS).sqrt().clamp(1.0, 2.0).max((size / MOST_CELLS).sqrt());
        let window = Window::over(Bounds::new(bounds.min / grain, bounds.max / grain));
        let fill = async |cells: &mut [f32], shape: &Region| {
            if shape.bounds().touches(bounds) {
                let runs = shape.runs_of_cells(window, grain);
                for run in &runs {
                    cells[window.indices(run)].fill(0.0);
                }
                self.budget.spend(200 + 60 * runs.len()).await;
            }
        };
        let mut from_solids = vec![f32::INFINITY; window.len()];
        let lots = self.lots_near(bounds).await;
        let buildings = lots.iter().filter_map(|lot| Some(&lot.building.as_ref()?.shape));
        for shape in buildings.chain(&self.reserved).chain(taken) {
            fill(&mut from_solids, shape).await;
        }
        let mut from_any = from_solids.clone();
        let mut from_streets = vec![f32::INFINITY; window.len()];
        for (water, _) in &self.waters {
            fill(&mut from_any, water).await;
        }
        let ways = self.ways_near(bounds).await;
        let streets = ways.iter().map(|way| (way, is_joinable(way)));
        for (way, is_open) in streets.chain(self.lines_near(bounds).map(|line| (line, false))) {
            for piece in way.line().segments() {
                let shape = Region::new([[Polyline(&[piece.from, piece.to]).outline(way.half_width().max(grain))]]);
                fill(if is_open { &mut from_streets } else { &mut from_any }, &shape).await;
            }
        }
        let heights = land.lattice(bounds, 4.0 * grain, self.budget).await;
        let most_earthwork = self.generator.parameters().max_earthwork;
        // The land changes slowly, so one look serves four cells.
        for pair in indices(IVec2::ZERO, (window.size - 1) / 2) {
            let first = window.first + 2 * pair;
            let point = (first + 1).as_dvec2() * grain;
            let height = heights.at(point, |sample| sample.height);
            let is_steep = grade.is_some_and(|grade| {
                let slope = DVec2::new(grade.at(point + DVec2::X), grade.at(point + DVec2::Y)) - grade.at(point);
                slope.length() > STEEPEST || (grade.at(point) - height).abs() > most_earthwork
            });
            if is_steep || land.is_flooded(height) && !land.is_surveyed(point) {
                for index in indices(first, first + 1).filter_map(|cell| window.index(cell)) {
                    from_any[index] = 0.0;
                }
            }
            self.budget.spend(50).await;
        }
        for cells in [&mut from_solids, &mut from_any] {
            spread(cells, window.size, |it| *it, |it, steps| it + steps * grain as f32, self.budget).await;
        }
        Obstacles {
            window,
            grain,
            from_solids,
            from_any,
            is_street: from_streets.iter().map(|&it| it == 0.0).collect(),
        }
    }
}

impl Obstacles {
    /// Whether a street that reaches `half_width` to each side may pass through `point`.
    pub(super) fn has_room(&self, point: DVec2, half_width: f64) -> bool {
        self.toll(self.cell(point), half_width).is_some_and(|toll| toll < TOLL)
    }

    pub(super) fn is_clear(&self, line: Segment, half_width: f64) -> bool {
        Polyline(&[line.from, line.to]).samples(self.grain).all(|point| self.has_room(point, half_width))
    }

    fn cell(&self, point: DVec2) -> IVec2 {
        (point / self.grain).floor().as_ivec2()
    }

    fn middle(&self, cell: IVec2) -> DVec2 {
        (cell.as_dvec2() + 0.5) * self.grain
    }

    /// `None` where there is no way through.
    fn toll(&self, cell: IVec2, half_width: f64) -> Option<u32> {
        let index = self.window.index(cell)?;
        let needed = (half_width + self.grain) as f32;
        if self.is_street[index] && self.from_solids[index] >= OFF_THE_WALL {
            Some(ON_A_STREET)
        } else if self.from_any[index] >= needed {
            Some(1)
        } else {
            (self.from_solids[index] >= needed).then_some(TOLL)
        }
    }

    /// The cheapest line from any point of `from` to any point of `to`, if that costs at most `most` metres.
    pub(super) async fn route(
        &self,
        [from, to]: [&[Segment]; 2],
        half_width: f64,
        most: f64,
        budget: &Budget,
    ) -> Option<Vec<DVec2>> {
        /// The costs of a step along the grid and across it.
        const STRAIGHT: u32 = 10;
        const DIAGONAL: u32 = 14;
        let cells_of = |lines: &[Segment]| -> FxHashMap<[i32; 2], DVec2> {
            let samples = |line: &Segment| Polyline(&[line.from, line.to]).samples(self.grain).collect::<Vec<DVec2>>();
            lines.iter().flat_map(samples).map(|point| (self.cell(point).to_array(), point)).collect()
        };
        let starts = cells_of(from);
        let goals = cells_of(to);
        budget.spend(60 * (starts.len() + goals.len())).await;
        let mut came_from: Vec<Option<[i32; 2]>> = vec![None; self.window.len()];
        let mut open: BinaryHeap<_> = starts.keys().map(|&cell| Reverse((0, cell, cell))).collect();
        let most = (most / self.grain) as u32 * STRAIGHT;
        while let Some(Reverse((cost, cell, before))) = open.pop().filter(|Reverse((cost, ..))| *cost <= most) {
            let Some(index) = self.window.index(cell.into()).filter(|&index| came_from[index].is_none()) else {
                continue;
            };
            came_from[index] = Some(before);
            if let Some(&goal) = goals.get(&cell) {
                let back =
                    |cell: &[i32; 2]| came_from[self.window.index((*cell).into())?].filter(|before| before != cell);
                let cells: Vec<[i32; 2]> = std::iter::successors(Some(cell), back).collect();
                let between = cells[1..cells.len().max(2) - 1].iter().rev().map(|&cell| self.middle(cell.into()));
                let points: Vec<DVec2> = [starts[cells.last()?]].into_iter().chain(between).chain([goal]).collect();
                return Some(self.straightened(&points, half_width));
            }
            for step in indices(IVec2::NEG_ONE, IVec2::ONE) {
                let next = IVec2::from(cell) + step;
                let is_new = self.window.index(next).is_some_and(|index| came_from[index].is_none());
                if let Some(toll) = self.toll(next, half_width).filter(|_| is_new) {
                    let length = if step.x * step.y == 0 { STRAIGHT } else { DIAGONAL };
                    open.push(Reverse((cost + toll * length, next.to_array(), cell)));
                }
            }
            budget.spend(400).await;
        }
        None
    }

    /// Keeps only the corners that it needs to pass what it passes, at much the same price.
    fn straightened(&self, points: &[DVec2], half_width: f64) -> Vec<DVec2> {
        // The cells that it was found in have room to spare for a line that cuts their corners.
        let toll = |point: DVec2| self.toll(self.cell(point), half_width - self.grain / 2.0);
        let mut kept = vec![points[0]];
        let mut from = 0;
        while from + 1 < points.len() {
            let is_direct = |&to: &usize| {
                let dearest = points[from..=to].iter().filter_map(|&point| toll(point)).max().unwrap_or(1);
                let line = [points[from], points[to]];
                Polyline(&line).samples(self.grain).skip(1).all(|point| toll(point).is_some_and(|it| it <= dearest))
            };
            from = (from + 2..points.len()).rev().find(is_direct).unwrap_or(from + 1);
            kept.push(points[from]);
        }
        kept
    }
}
