//! Smooth ground. Each column's square is cut along the true edges of the ways that cross it: carriageway, kerb, verge,
//! cycle track, pavement, paths, and what is left.

use borough_space::work::Budget;
use borough_space::{Bounds, CHUNK_SIDE, HalfPlane, Segment, indices, sample_point};
use borough_town::ground::topsoil;
use borough_town::layout::{CrossSection, Street};
use glam::{DVec2, IVec2};

use super::cell::SurfaceSquare;
use super::paver::Paver;
use super::piece::{Piece, PieceKind};
use super::polygon::{CORNERS, CornerValues, Polygon};
use super::shell::{Site, apron};
use super::{Around, Ways};
use crate::blocks::{Block, Surface};
use crate::mesh::facet::Role;
use crate::plan::Column;

/// The width of a kerbstone, in metres.
const KERBSTONE: f64 = 0.22;
/// Metres between the ground and a marking, and between two that lie on each other.
const PAINT: f64 = 0.006;
/// The slope from which a way that may have steps has them.
const STEPS_FROM: f64 = 0.16;

/// One surface, and the ways on it.
struct Square<'a, 'b> {
    cell: SurfaceSquare<'a, 'b>,
    pieces: &'a [&'a Piece<'a>],
    planned: Column,
    /// What no way has taken yet.
    rest: Polygon,
}

/// With a `site`, the ground also runs up to its smooth walls.
pub(super) async fn lay(
    around: Around<'_>,
    ways: &Ways<'_>,
    site: Option<Site<'_>>,
    paver: &mut Paver<'_>,
    budget: &Budget,
) {
    let mut pieces = Vec::new();
    for z in 0..CHUNK_SIDE {
        let mut squares = 0;
        for column in (0..CHUNK_SIDE).map(|x| IVec2::new(x, z)) {
            if let Some((apron, material)) = site.and_then(|site| apron(site, around, column)) {
                paver.lay(apron, material.cube());
                squares += 1;
            }
            for surface in around.surfaces_in(column) {
                squares += 1;
                pieces.clear();
                pieces.extend(ways.on(column, surface));
                let drop = |point: DVec2| {
                    let nearest = ways.dropped_kerbs.iter().map(|kerb| kerb.distance(point)).fold(f64::MAX, f64::min);
                    Surface::KERB * Street::drop_of_a_kerb(nearest)
                };
                let drops = CORNERS.map(|corner| drop(column.as_dvec2() + corner));
                let cell = SurfaceSquare::new(around, column, surface, drops, paver);
                Square { cell, pieces: &pieces, planned: ways.column(column), rest: Polygon::square() }.lay(ways);
            }
        }
        paver.end_row();
        budget.spend(200 + 700 * squares).await;
    }
    paver.end_row();
}

impl Square<'_, '_> {
    fn lay(mut self, ways: &Ways<'_>) {
        /// A column whose middle is this many metres inside a way has none of its edge.
        const WELL_INSIDE: f64 = -0.75;
        // The plan has the last word on whether a way was built.
        let is_unbuilt = !self.planned.cover.is_route() && self.past_every_way(self.cell.column) < WELL_INSIDE;
        if is_unbuilt && self.pieces.iter().all(|piece| piece.kind != PieceKind::Railway) {
            self.pieces = &[];
        }
        let heights = self.roads().unwrap_or(self.cell.raised);
        for piece in self.pieces.iter().filter(|piece| !matches!(piece.kind, PieceKind::Road | PieceKind::Tramway)) {
            self.path(piece);
        }
        if !self.rest.is_empty() {
            let own = self.open_ground();
            if let Some((border, other)) = ways
                .border_in(self.cell.column)
                .and_then(|it| Some((it, self.ground_beyond(it)?)))
                .filter(|(_, other)| *other != own.cube())
            {
                let origin = self.cell.origin();
                let beyond = self.take(|point| -border.depth(origin + point));
                self.cover(&beyond, other);
            }
            let rest = self.rest;
            self.cover(&rest, own);
        }
        self.cell.close(heights);
    }

    /// What covers the open ground in the next column across a border.
    fn ground_beyond(&self, border: HalfPlane) -> Option<Block> {
        let axis = border.normal.abs().max_position();
        let other = self.cell.column + IVec2::AXES[axis] * border.normal[axis].signum() as i32;
        let surface = self.cell.around.surface_beside(other, self.cell.surface).filter(|it| it.dip == 0)?;
        (self.past_every_way(other) >= 0.0).then(|| surface.block.cube())
    }

    /// Gives the heights at which the corners lie, if there is any road.
    fn roads(&mut self) -> Option<CornerValues> {
        let pieces = self.pieces;
        let middle = self.cell.origin() + 0.5;
        let roads = || pieces.iter().copied().filter(|piece| piece.kind == PieceKind::Road);
        let nearest = roads().min_by(|a, b| a.past_the_kerb(middle).total_cmp(&b.past_the_kerb(middle)))?;
        let street = nearest.street?;
        let past_the_kerb = self.cell.field(|point| {
            let corners = roads().enumerate().flat_map(|(index, a)| roads().take(index).map(move |b| (a, b)));
            let sweeps = corners.filter_map(|(a, b)| a.past_the_corner(b, point));
            roads().map(|piece| piece.past_the_kerb(point)).chain(sweeps).fold(f64::MAX, f64::min)
        });
        let sunk = self.cell.sunk;
        let raised = self.cell.raised;
        let cut = self.rest.cut(|point| past_the_kerb.at(point));
        self.cell.lay(&cut.inside, sunk, street.surface.into());
        self.mark(&cut.inside, sunk, |_| true);
        self.rest = cut.outside;
        if let Some(edge) = cut.edge.filter(|_| !self.cell.is_distant()) {
            let material = if nearest.pavement > 0.0 { Block::KERB } else { self.open_ground() };
            self.cell.wall(Role::Ground, edge, [sunk, raised], material);
        }
        if nearest.pavement > 0.0 && !self.rest.is_empty() {
            self.sides(nearest, street, past_the_kerb);
            let past_the_edge = self.cell.field(|at| roads().map(|it| it.past_the_edge(at)).fold(f64::MAX, f64::min));
            let pavement = self.take(|point| past_the_edge.at(point));
            self.cover(&pavement, Block::PAVEMENT);
        }
        Some(CornerValues(std::array::from_fn(|at| if past_the_kerb.0[at] < 0.0 { sunk.0[at] } else { raised.0[at] })))
    }

    /// What lies between a carriageway and its pavement.
    fn sides(&mut self, piece: &Piece<'_>, street: &Street, past_the_kerb: CornerValues) {
        if !self.cell.is_distant() {
            let kerb = self.take(|point| past_the_kerb.at(point) - KERBSTONE);
            self.cover(&kerb, Block::KERB);
        }
        let Some(section) = street.section else { return };
        let verge = self.take(|point| past_the_kerb.at(point) - section.verge);
        let along = self.cell.field(|point| piece.start + piece.station(point).x);
        let crossings = street.crossings.iter().copied();
        let crossing = crossings.min_by(|a, b| (a - along.0[0]).abs().total_cmp(&(b - along.0[0]).abs()));
        let cut = verge
            .cut(|point| crossing.map_or(1.0, |crossing| (along.at(point) - crossing).abs() - CrossSection::CROSSING));
        self.cover(&cut.inside, Block::PAVEMENT);
        self.cover(
            &cut.outside,
            if self.planned.is_bridge() { Block::PAVEMENT } else { topsoil(self.planned.biome).into() },
        );
        let cycle_track = self.take(|point| past_the_kerb.at(point) - section.verge - section.cycle_track);
        self.cover(&cycle_track, Block::ROSE);
    }

    fn path(&mut self, piece: &Piece<'_>) {
        let past_the_edge = self.cell.field(|point| piece.past_the_edge(point));
        let middle = sample_point(self.cell.column);
        let cut = self.rest.cut(|point| past_the_edge.at(point));
        if cut.inside.is_empty() {
            return;
        }
        self.rest = cut.outside;
        // What the plan laid along it holds, as it may be lost in a square or change with the climate.
        let axis = (middle - piece.off_the_axis(middle)).floor().as_ivec2();
        let is_its_own = |other: &&Piece<'_>| {
            matches!(other.kind, PieceKind::Path | PieceKind::Steps) || other.past_the_edge(middle) >= 0.0
        };
        let material = match piece.street {
            Some(street) if piece.kind == PieceKind::Railway => street.surface.into(),
            _ if piece.past_the_edge(middle) < 0.0 && self.pieces.iter().all(is_its_own) => self.cell.surface.block,
            _ => self
                .cell
                .around
                .ground_beside(axis.clamp(self.cell.column - 8, self.cell.column + 8), self.cell.surface)
                .unwrap_or(self.cell.surface.block),
        };
        let rise = self.cell.raised.at(0.5 + piece.direction / 2.0) - self.cell.raised.at(0.5 - piece.direction / 2.0);
        if piece.kind == PieceKind::Steps && rise.abs() > STEPS_FROM && !self.cell.is_distant() {
            self.cell.lay_steps(&cut.inside, Block::MASONRY);
            let is_at_the_side = |edge: &Segment| {
                let at = self.cell.origin() + edge.at(0.5);
                (0.0..piece.length).contains(&piece.station(at).x)
                    && self.pieces.iter().all(|other| other.past_the_edge(at) > -0.1)
            };
            if let Some(edge) = cut.edge.filter(is_at_the_side) {
                self.cell.rail(edge);
            }
        } else {
            self.cover(&cut.inside, material);
        }
    }

    /// Takes the part of the rest where `depth` is negative.
    fn take(&mut self, depth: impl Fn(DVec2) -> f64) -> Polygon {
        let cut = self.rest.cut(depth);
        self.rest = cut.outside;
        cut.inside
    }

    /// Lays ground that is no carriageway.
    fn cover(&mut self, polygon: &Polygon, material: Block) {
        self.cell.lay(polygon, self.cell.raised, material);
        self.mark(polygon, self.cell.raised, |kind| kind != PieceKind::Road);
    }

    /// Paints on it the marks of the kinds of way that `shows`.
    fn mark(&mut self, polygon: &Polygon, heights: CornerValues, shows: impl Fn(PieceKind) -> bool) {
        let origin = self.cell.origin();
        for piece in self.pieces.iter().filter(|piece| shows(piece.kind) && !polygon.corners().is_empty()) {
            let near = Bounds::around(piece.station(origin + 0.5), std::f64::consts::FRAC_1_SQRT_2);
            for mark in piece.marks.iter().filter(|mark| mark.area.touches(near)) {
                let mut part = *polygon;
                for axis in 0..2 {
                    part = part.cut(|point| mark.area.min[axis] - piece.station(origin + point)[axis]).inside;
                    part = part.cut(|point| piece.station(origin + point)[axis] - mark.area.max[axis]).inside;
                }
                let lift = if mark.is_on_top { 2.0 * PAINT } else { PAINT };
                self.cell.lay(&part, CornerValues(heights.0.map(|height| height + lift)), mark.material);
            }
        }
    }

    /// What covers the ground beside the ways: this column's, or where a way has that, the one's that is farthest off.
    fn open_ground(&self) -> Block {
        let SurfaceSquare { around, column, surface, .. } = self.cell;
        if self.past_every_way(column) >= 0.0 {
            return surface.block;
        }
        let outside =
            indices(column - 1, column + 1).map(|other| (self.past_every_way(other), other)).filter(|it| it.0 >= 0.0);
        let grounds = outside.filter_map(|(distance, other)| Some((distance, around.ground_beside(other, surface)?)));
        let own = if surface.dip > 0 { Block::PAVEMENT } else { surface.block };
        grounds.max_by(|a, b| a.0.total_cmp(&b.0)).map_or(own, |(_, material)| material)
    }

    fn past_every_way(&self, column: IVec2) -> f64 {
        self.pieces.iter().map(|piece| piece.past_the_edge(sample_point(column))).fold(f64::MAX, f64::min)
    }
}
