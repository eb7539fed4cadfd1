//! What an area's land is used for, from a grid of samples.

use borough_space::work::Budget;
use borough_space::{Bounds, Capsule, NEIGHBOURS, Region, Window, indices, sample_point};
use borough_town::land::Land;
use borough_town::layout::{GroundKind, Layout, Structure, Use};
use glam::{DVec2, IVec2};

use crate::mapped_area::MappedArea;

/// Samples along a side of the grid, unless that would bring them nearer than [`FINEST`] metres.
const SAMPLES: f64 = 600.0;
const FINEST: f64 = 0.5;
/// The grid is turned by this angle in radians, so that it does not fall in step with a grid of streets.
const TURN: f64 = 0.37;

/// Where uses overlap, the later one here takes the land.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub(super) enum LandUse {
    Unallocated,
    Lot,
    /// One whose lot is not known.
    Building,
    Park,
    Water,
    Path,
    Street,
}

/// The number of samples of each use.
#[derive(Default)]
pub(super) struct LandBudget([u32; 7]);

impl LandBudget {
    pub(super) async fn of(layout: &Layout, land: &Land, area: &MappedArea, budget: &Budget) -> Self {
        let mut grid = SampleGrid::over(area.bounds());
        for lot in layout.lots.iter().filter(|lot| lot.building.as_ref().is_none_or(|building| building.stands())) {
            let kind = match lot.purpose {
                Use::Park => LandUse::Park,
                _ if lot.has_boundary() => LandUse::Lot,
                _ => LandUse::Building,
            };
            grid.fill(&lot.shape, kind, budget).await;
        }
        for water in layout.grounds.iter().filter(|ground| ground.kind == GroundKind::Water) {
            grid.fill(&water.shape, LandUse::Water, budget).await;
        }
        for street in layout.streets.iter().filter(|street| street.structure != Structure::Tunnel) {
            let kind = if street.class.is_for_vehicles() { LandUse::Street } else { LandUse::Path };
            for piece in street.capsules() {
                grid.stroke(piece, kind, budget).await;
            }
        }
        // A real town's water is in its layout. Generated water is wherever the land is low.
        let mut generated = None;
        match &layout.backdrop {
            Some(backdrop) => grid.spread_lots(backdrop.bounds, budget).await,
            None => generated = Some(land.lattice(area.bounds(), 3.0 * grid.step.length().max(1.0), budget).await),
        }
        let is_flooded =
            |point: DVec2| generated.as_ref().is_some_and(|it| land.is_flooded(it.at(point, |sample| sample.height)));
        let mut counts = Self::default();
        for (cell, &kind) in grid.window.columns().zip(&grid.uses) {
            let point = grid.point(cell);
            if area.contains(point) {
                let kind = if kind < LandUse::Water && is_flooded(point) { LandUse::Water } else { kind };
                counts.0[kind as usize] += 1;
            }
            budget.spend(12).await;
        }
        counts
    }

    pub(super) fn share(&self, kinds: &[LandUse]) -> f64 {
        f64::from(kinds.iter().map(|&kind| self.0[kind as usize]).sum::<u32>()) / f64::from(self.0.iter().sum::<u32>())
    }
}

struct SampleGrid {
    origin: DVec2,
    /// One step along its rows, in metres.
    step: DVec2,
    window: Window,
    uses: Vec<LandUse>,
}

impl SampleGrid {
    fn over(bounds: Bounds) -> Self {
        let step = DVec2::from_angle(TURN) * (bounds.size().element_product().sqrt() / SAMPLES).max(FINEST);
        let mut grid = Self { origin: bounds.centre(), step, window: Window::over(bounds), uses: Vec::new() };
        // A long, thin area would fill little of its turned grid.
        grid.step *= (grid.around(bounds).size().element_product().sqrt() / (1.5 * SAMPLES)).max(1.0);
        grid.window = Window::over(grid.around(bounds));
        grid.uses = vec![LandUse::Unallocated; grid.window.len()];
        grid
    }

    /// Where a point of the world lies on it.
    fn place(&self, point: DVec2) -> DVec2 {
        DVec2::new(self.step.dot(point - self.origin), self.step.perp_dot(point - self.origin))
            / self.step.length_squared()
    }

    fn around(&self, bounds: Bounds) -> Bounds {
        Bounds::of(&bounds.corners().map(|corner| self.place(corner)))
    }

    /// The point of the world that a cell samples.
    fn point(&self, cell: IVec2) -> DVec2 {
        self.origin + self.step.rotate(sample_point(cell))
    }

    fn mark(&mut self, cell: IVec2, kind: LandUse) {
        if let Some(known) = self.window.index(cell).map(|index| &mut self.uses[index]).filter(|known| **known < kind) {
            *known = kind;
        }
    }

    async fn fill(&mut self, shape: &Region, kind: LandUse, budget: &Budget) {
        budget.spend(30).await;
        if !self.around(shape.bounds()).touches(self.window.bounds()) {
            return;
        }
        let ring = |corners: &[DVec2]| corners.iter().map(|&corner| self.place(corner)).collect();
        let turned = Region::new(shape.polygons().map(|rings| rings.into_iter().map(ring)));
        for run in turned.runs(self.window) {
            for cell in run.columns() {
                self.mark(cell, kind);
            }
            budget.spend(60 + 3 * run.xs.len()).await;
        }
    }

    async fn stroke(&mut self, piece: Capsule, kind: LandUse, budget: &Budget) {
        let ends = Bounds::new(self.place(piece.axis.from), self.place(piece.axis.to));
        let near = Window::over(ends.grown(piece.radius / self.step.length())).within(self.window);
        for z in near.first.y..near.first.y + near.size.y {
            for cell in indices(near.first.with_y(z), IVec2::new(near.first.x + near.size.x - 1, z)) {
                if piece.distance_to(self.point(cell)) < 0.0 {
                    self.mark(cell, kind);
                }
            }
            budget.spend(20 + 6 * near.size.x as usize).await;
        }
    }

    /// A map has no lots, so all the open ground of a street block with a building in it is taken for them.
    async fn spread_lots(&mut self, town: Bounds, budget: &Budget) {
        let mut is_reached: Vec<bool> = self.uses.iter().map(|&kind| kind == LandUse::Building).collect();
        let mut frontier: Vec<IVec2> =
            self.window.columns().zip(&is_reached).filter(|it| *it.1).map(|it| it.0).collect();
        while let Some(cell) = frontier.pop() {
            self.mark(cell, LandUse::Lot);
            for next in NEIGHBOURS.map(|step| cell + step) {
                let is_open = |&index: &usize| {
                    !matches!(self.uses[index], LandUse::Street | LandUse::Water) && !is_reached[index]
                };
                if let Some(index) = self.window.index(next).filter(is_open).filter(|_| town.contains(self.point(next)))
                {
                    is_reached[index] = true;
                    frontier.push(next);
                }
            }
            budget.spend(30).await;
        }
    }
}
