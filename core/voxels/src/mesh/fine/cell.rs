//! One surface, and how pieces of it become facets.

use borough_space::{CHUNK_SIDE, Segment, indices};
use glam::{DVec2, DVec3, IVec2, Vec3Swizzles};

use super::paver::{Paver, Paving};
use super::polygon::{CORNERS, CornerValues, Polygon};
use super::{Around, SIDES};
use crate::blocks::{Block, Surface};
use crate::mesh::facet::Role;

/// In metres: the rise of one step of a flight, and the height of its handrail.
const RISER: f64 = 0.16;
const HANDRAIL: f64 = 1.0;

/// Points count from its north-west corner.
pub(super) struct SurfaceSquare<'a, 'b> {
    pub(super) around: Around<'a>,
    pub(super) column: IVec2,
    pub(super) surface: Surface,
    /// The heights of a pavement and of a carriageway here.
    pub(super) raised: CornerValues,
    pub(super) sunk: CornerValues,
    openness: CornerValues,
    /// Whether its pieces go to the paver to be joined or cut, and not straight to the facets.
    needs_paving: bool,
    paver: &'a mut Paver<'b>,
}

impl<'a, 'b> SurfaceSquare<'a, 'b> {
    /// `drops` are the metres that dropped kerbs take off its pavement.
    pub(super) fn new(
        around: Around<'a>,
        column: IVec2,
        surface: Surface,
        drops: [f64; 4],
        paver: &'a mut Paver<'b>,
    ) -> Self {
        /// The share of the sky that each block around a corner hides.
        const HIDDEN: f64 = 0.16;
        let is_distant = paver.paving == Paving::Distant;
        let is_wall: [bool; 9] = std::array::from_fn(|index| {
            let other = column + IVec2::new(index as i32 % 3, index as i32 / 3) - 1;
            !is_distant
                && around.block(other, surface.y() + 1).is_opaque()
                && around.surface_beside(other, surface).is_none()
        });
        let walls = |first: usize| [0, 1, 3, 4].into_iter().filter(|step| is_wall[first + step]).count();
        let levels = surface.levels();
        let openness = CornerValues([0, 1, 3, 4].map(|first| 1.0 - HIDDEN * walls(first) as f64));
        let raised = CornerValues(std::array::from_fn(|corner| levels[corner] - drops[corner]));
        Self {
            around,
            column,
            surface,
            raised,
            sunk: CornerValues(levels.map(|level| level - if is_distant { 0.0 } else { Surface::KERB })),
            openness,
            needs_paving: is_distant
                || paver.has_open_buildings() && indices(column - 1, column + 1).any(|it| around.has_a_shell_on(it)),
            paver,
        }
    }

    pub(super) fn is_distant(&self) -> bool {
        self.paver.paving == Paving::Distant
    }

    /// Its north-west corner in the chunk.
    pub(super) fn origin(&self) -> DVec2 {
        self.column.as_dvec2()
    }

    pub(super) fn field(&self, value: impl Fn(DVec2) -> f64) -> CornerValues {
        CornerValues(CORNERS.map(|corner| value(self.origin() + corner)))
    }

    pub(super) fn lay(&mut self, polygon: &Polygon, heights: CornerValues, material: Block) {
        if self.needs_paving && !polygon.is_empty() {
            let corners =
                polygon.corners().iter().map(|&corner| (self.origin() + corner).extend(heights.at(corner)).xzy());
            return self.paver.lay(borough_space::Polygon(corners.collect()), material.cube());
        }
        if !polygon.is_empty() {
            for quad in polygon.quads() {
                self.add(Role::Ground, quad.map(|corner| (corner, heights.at(corner))), material);
            }
        }
    }

    /// An upright face over `edge`.
    pub(super) fn wall(&mut self, role: Role, edge: Segment, [low, high]: [CornerValues; 2], material: Block) {
        let corners = [(edge.from, low), (edge.to, low), (edge.to, high), (edge.from, high)];
        self.add(role, corners.map(|(corner, heights)| (corner, heights.at(corner))), material);
    }

    /// Lays it in level treads, each as high as the slope gets under it.
    pub(super) fn lay_steps(&mut self, polygon: &Polygon, material: Block) {
        let slope = self.raised;
        let mut rest = *polygon;
        for step in (slope.least() / RISER) as i32..=(slope.most() / RISER) as i32 {
            let top = f64::from(step + 1) * RISER;
            let cut = rest.cut(|point| slope.at(point) - top);
            self.lay(&cut.inside, CornerValues([top; 4]), material);
            if !cut.inside.is_empty() {
                for side in Segment::ring(cut.inside.corners()) {
                    self.wall(Role::Ground, side, [CornerValues([top - RISER; 4]), CornerValues([top; 4])], material);
                }
            }
            rest = cut.outside;
        }
    }

    /// A handrail over `edge`, on a post at its start.
    pub(super) fn rail(&mut self, edge: Segment) {
        /// In metres.
        const THICKNESS: f64 = 0.05;
        let above = |metres: f64| CornerValues(self.raised.0.map(|height| height + metres));
        let [foot, under, top] = [0.0, HANDRAIL - THICKNESS, HANDRAIL].map(above);
        let along = edge.direction() * THICKNESS / 2.0;
        let across = edge.direction().perp() * THICKNESS / 2.0;
        self.wall(Role::Fitting, edge, [under, top], Block::STEEL);
        let cap = [edge.from - across, edge.to - across, edge.to + across, edge.from + across];
        self.add(Role::Fitting, cap.map(|corner| (corner, top.at(corner))), Block::STEEL);
        if edge.length() > 0.6 {
            for arm in [along, across] {
                self.wall(Role::Fitting, Segment::new(edge.from - arm, edge.from + arm), [foot, under], Block::STEEL);
            }
        }
    }

    /// Closes it where it does not run on into another, where its chunk ends, and below if it is a thin deck.
    /// `heights` are those at which its corners were laid.
    pub(super) fn close(&mut self, heights: CornerValues) {
        let bed = CornerValues([f64::from(self.surface.bed()) / 2.0; 4]);
        let is_lawn = matches!(self.surface.block.cube(), Block::GRASS | Block::SNOW);
        let material = if is_lawn { self.surface.block } else { Block::MASONRY };
        for (side, (step, own, _)) in SIDES.into_iter().enumerate() {
            let other = self.column + step;
            let edge = Segment::new(CORNERS[own[0]], CORNERS[own[1]]);
            if !self.around.runs_on(self.column, self.surface, side) && !self.around.has_a_shell_on(other) {
                self.wall(Role::Ground, edge, [bed, heights], material);
            }
            match self.paver.paving {
                _ if other.min_element() >= 0 && other.max_element() < CHUNK_SIDE => {}
                Paving::AmongBlocks => {
                    let top = self
                        .around
                        .surface_beside(other, self.surface)
                        .map_or(self.surface.top, |next| next.top.min(self.surface.top));
                    let top = CornerValues(heights.0.map(|height| height.max(f64::from(top) / 2.0)));
                    self.wall(Role::Seam, edge, [bed, top], self.surface.block);
                }
                // From afar a carriageway is level with its pavements.
                Paving::Near if self.surface.dip > 0 => {
                    self.wall(Role::Seam, edge, [self.sunk, CornerValues(self.surface.levels())], self.surface.block)
                }
                Paving::Near | Paving::Distant => {}
            }
        }
        if !self.around.block(self.column, (self.surface.bed() - 1).div_euclid(2)).is_opaque() {
            self.add(Role::Fitting, [0, 1, 3, 2].map(|corner| (CORNERS[corner], bed.0[0])), Block::MASONRY);
        }
    }

    fn add(&mut self, role: Role, corners: [(DVec2, f64); 4], material: Block) {
        let origin = self.origin();
        let openness = corners.map(|(corner, _)| self.openness.at(corner));
        let placed = corners.map(|(corner, height)| DVec3::new(origin.x + corner.x, height, origin.y + corner.y));
        self.paver.facets.add(role, placed, openness, material);
    }
}
