//! The straight pieces of the streets, paths and railways near one chunk.

use borough_space::{Bounds, CHUNK_SIDE, Capsule, ChunkPos, HalfPlane, Segment, sample_point};
use borough_town::layout::Street;
use glam::{DVec2, IVec2};

use super::markings;
use super::piece::{KERB_RADIUS, Piece, PieceKind};
use crate::blocks::Surface;
use crate::plan::{Column, MegachunkPlan};

/// What stands within this many metres of a way stands beside it.
const BESIDE: f64 = 2.0;
/// From the middle of a column to beyond its corners, in metres.
const COLUMN_REACH: f64 = 0.75;

pub(in crate::mesh) struct Ways<'a> {
    plan: &'a MegachunkPlan,
    origin: IVec2,
    has_markings: bool,

    pub(super) pieces: Vec<Piece<'a>>,
    pub(super) dropped_kerbs: Vec<DVec2>,
    /// The true lines between one cover of the ground and another. They are known only where walls are smooth.
    pub(super) borders: Vec<Segment>,
}

impl<'a> Ways<'a> {
    pub(super) fn near(plan: &'a MegachunkPlan, at: ChunkPos, has_markings: bool) -> Self {
        /// Half the width of a walk, in metres.
        const WALK: f64 = 0.95;
        let origin = at.origin().as_dvec2();
        let near = at.bounds().grown(KERB_RADIUS + COLUMN_REACH);
        let mut ways = Self {
            plan,
            origin: at.origin(),
            has_markings,
            pieces: Vec::new(),
            dropped_kerbs: Vec::new(),
            borders: Vec::new(),
        };
        let local = |axis: Segment| Segment::new(axis.from - origin, axis.to - origin);
        for street in plan.layout.streets.iter().chain(&plan.layout.lines).filter(|it| it.bounds().touches(near)) {
            let (Some(kind), mut start) = (PieceKind::of(street), street.offset) else { continue };
            for Capsule { axis, radius } in street.capsules() {
                ways.add(kind, Some(street), local(axis), radius, start);
                start += axis.length();
            }
            ways.dropped_kerbs
                .extend(street.dropped_kerbs().filter(|it| has_markings && near.contains(*it)).map(|it| it - origin));
        }
        for lot in &plan.layout.lots {
            let to_the_door = (lot.has_path && !lot.has_boundary()).then_some(&lot.path);
            for &walk in lot.landscape().into_iter().flat_map(|it| &it.walks).chain(to_the_door) {
                ways.add(PieceKind::Path, None, local(walk), WALK, 0.0);
            }
        }
        if plan.has_smooth_walls {
            let lots = plan.layout.lots.iter().filter(|lot| lot.has_boundary() && lot.bounds().touches(near));
            let shapes = lots.flat_map(|lot| {
                lot.landscape().into_iter().flat_map(|it| &it.patches).map(|it| &it.shape).chain([&lot.shape])
            });
            let shapes = shapes
                .chain(plan.layout.grounds.iter().map(|ground| &ground.shape))
                .filter(|it| it.bounds().touches(near));
            ways.borders = shapes
                .flat_map(|shape| shape.sides())
                .filter(|side| side.bounds().touches(at.bounds()))
                .map(local)
                .collect();
        }
        ways
    }

    fn add(&mut self, kind: PieceKind, street: Option<&'a Street>, axis: Segment, radius: f64, start: f64) {
        let chunk = Bounds::new(DVec2::ZERO, DVec2::splat(CHUNK_SIDE.into()));
        let reach = radius + KERB_RADIUS + COLUMN_REACH;
        if axis.bounds().grown(reach).touches(chunk)
            && axis.distance_to(chunk.centre()) < reach + chunk.centre().length()
        {
            let mut piece = Piece {
                kind,
                street,
                from: axis.from,
                direction: (axis.to - axis.from).normalize_or(DVec2::X),
                length: axis.length(),
                start,
                radius,
                pavement: street.map_or(0.0, |street| street.pavement),
                marks: Vec::new(),
            };
            if self.has_markings {
                piece.marks = markings::of(&piece, chunk);
            }
            self.pieces.push(piece);
        }
    }

    pub(super) fn column(&self, column: IVec2) -> Column {
        self.plan.column(self.origin + column)
    }

    /// The pieces that may shape one surface of a column.
    pub(super) fn on(&self, column: IVec2, surface: Surface) -> impl Iterator<Item = &Piece<'a>> {
        let middle = column.as_dvec2() + 0.5;
        let planned = self.column(column);
        self.pieces.iter().filter(move |piece| {
            let reach = piece.radius + (piece.kerb_radius() - piece.pavement).max(0.0) + COLUMN_REACH;
            piece.off_the_axis(middle).length_squared() < reach * reach && piece.is_level_with(surface, planned, middle)
        })
    }

    /// The border that passes through a column nearest to its middle, facing away from that.
    pub(super) fn border_in(&self, column: IVec2) -> Option<HalfPlane> {
        let middle = sample_point(column);
        let square = Bounds::new(column.as_dvec2(), (column + 1).as_dvec2());
        let near = self
            .borders
            .iter()
            .filter(|side| side.bounds().touches(square))
            .map(|side| (side.distance_to(middle), side));
        let side = HalfPlane::behind(
            *near.filter(|(distance, _)| *distance < COLUMN_REACH).min_by(|a, b| a.0.total_cmp(&b.0))?.1,
        );
        Some(if side.depth(middle) > 0.0 { side.flipped() } else { side })
    }

    /// The name of the nearest street that runs along a sign at `point` which faces `front`.
    pub(super) fn name_behind(&self, point: DVec2, front: DVec2) -> Option<&'a str> {
        let along = self.pieces.iter().filter(|piece| piece.direction.dot(front).abs() < 0.5);
        let named = along.filter_map(|piece| Some((piece.past_the_edge(point), piece.street?.label.name.as_deref()?)));
        named.filter(|(distance, _)| *distance < BESIDE).min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, name)| name)
    }

    /// The direction of the nearest piece, if `point` is on it or beside it.
    pub(super) fn bearing_at(&self, point: DVec2) -> Option<DVec2> {
        let near = self.pieces.iter().filter(|it| it.length > 0.0).map(|it| (it.past_the_edge(point), it.direction));
        near.filter(|(distance, _)| *distance < BESIDE)
            .min_by(|a, b| a.0.total_cmp(&b.0))
            .map(|(_, direction)| direction)
    }
}
