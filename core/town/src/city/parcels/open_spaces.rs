//! Ground without a building: squares, the kinds of park, and the courts and allotments behind the lots.

use borough_space::{Bounds, Convex, HalfPlane, Rectangle, Region, Rng, Segment, indices};
use glam::{DVec2, IVec2};

use super::Divider;
use super::street_block::StreetBlock;
use crate::layout::{Landscape, Landscaping, Pond, Use};

/// The side of the pieces into which open land at the city's edge is cut, in metres.
const FIELD: f64 = 80.0;
/// The largest pitch and playground, as frontage and depth in metres.
const PITCH: DVec2 = DVec2::new(64.0, 42.0);
const PLAYGROUND: DVec2 = DVec2::new(22.0, 16.0);

/// A frame that only says which way a pattern runs.
pub(super) fn frame_at(front: HalfPlane) -> Rectangle {
    Rectangle { front, width: 0.0, depth: 0.0 }
}

/// The convex heart of an open space, and the largest rectangle in that.
struct ConvexCore {
    ground: Convex,
    frame: Rectangle,
}

impl Divider<'_> {
    fn heart(&self, plot: &StreetBlock) -> ConvexCore {
        let front = plot.front();
        let ground = self.site(plot, front, 0.0, 0.0).map(|site| site.ground).unwrap_or_default();
        let frame = (!ground.is_empty()).then(|| Rectangle::within(&ground, front, DVec2::INFINITY)).flatten();
        ConvexCore { frame: frame.unwrap_or(frame_at(front)), ground }
    }

    /// Whether it is dry, and near enough to the height of the streets to be brought there.
    pub(super) fn is_level(&self, shape: &Region) -> bool {
        let land = &self.tract.generator.land;
        let is_level = |at: DVec2| {
            let height = land.height(at);
            !land.is_flooded(height) && (height - self.grade().at(at)).abs() <= self.tract.parameters.max_earthwork
        };
        shape.outline().iter().step_by(shape.outline().len().div_ceil(6)).all(|&corner| is_level(corner))
    }

    /// Makes it public ground that lots may face. A large square gets a fountain.
    pub(super) fn pave(&mut self, shape: Region, surface: Landscaping, kind: &'static str) {
        let plot = self.block(shape);
        let frame = if surface == Landscaping::Square { self.heart(&plot).frame } else { frame_at(plot.front()) };
        let mut landscape = Landscape { kind: Some(kind), ..Landscape::new(surface, frame, self.grade()) };
        if frame.width.min(frame.depth) > 20.0 {
            landscape.lay(Landscaping::Fountain, frame.centred(8.0, frame.depth / 2.0 - 4.0..frame.depth / 2.0 + 4.0));
        }
        // A quay may be far from any street, so no door opens onto it.
        if surface != Landscaping::Quay {
            self.squares.push(plot.shape.clone());
        }
        let entrance = plot.front().origin;
        self.add_lot(plot.shape, Use::Square, entrance, landscape, None);
    }

    /// As a kind that suits it, unless one is `asked` for.
    pub(super) fn lay_out_park(&mut self, plot: &StreetBlock, asked: Option<&'static str>) {
        let heart = self.heart(plot);
        let mut rng = self.rng_at(plot.shape.centroid()).with(5);
        let frame = heart.frame;
        let has_room_to_play = frame.width.min(frame.depth) > 32.0 && frame.width.max(frame.depth) > 48.0;
        let kinds: &[&'static str] = match plot.shape.area() {
            _ if !self.is_level(&plot.shape) => &["wood"],
            ..1400.0 => &["playground", "playground", "square", "garden"],
            ..7000.0 if has_room_to_play => &["pitch", "pitch", "garden", "green", "square", "wood"],
            ..7000.0 => &["garden", "green", "square", "playground"],
            _ => &["park", "park", "park", "wood"],
        };
        let kind = asked.unwrap_or(rng.pick(kinds));
        let mut park = Landscape { kind: Some(kind), ..Landscape::new(Landscaping::Lawn, frame, self.grade()) };
        match kind {
            "promenade" => {}
            "wood" => {
                park.surface = Landscaping::Wood;
                cross(&mut park, &heart);
            }
            "playground" => {
                park.lay(Landscaping::Playground, centred(frame.inset(3.0), 1.4 * PLAYGROUND));
                park.walks.push(Segment::new(frame.at(0.0, -1.0), frame.at(0.0, frame.depth / 2.0 - 2.0)));
            }
            "pitch" => park.lay(Landscaping::Pitch, centred(frame.inset(4.0), PITCH)),
            "square" => {
                park.surface = Landscaping::Square;
                let inner = frame.inset(4.0);
                for (side, far) in [(-1.0, false), (-1.0, true), (1.0, false), (1.0, true)] {
                    let ys = if far { inner.depth / 2.0 + 2.5..inner.depth } else { 0.0..inner.depth / 2.0 - 2.5 };
                    park.lay(Landscaping::Garden, inner.part([2.5 * side, inner.width / 2.0 * side], ys));
                }
            }
            "garden" => {
                park.lay(Landscaping::FlowerBeds, frame.inset(5.0));
                ring(&mut park, &frame.inset(4.0).outline());
                park.walks.push(Segment::new(frame.at(0.0, -1.0), frame.at(0.0, frame.depth)));
            }
            _ => self.lay_out_lawns(&mut park, &heart, &mut rng),
        }
        park.patches.retain(|patch| patch.frame.width.min(patch.frame.depth) > 2.0);
        self.add_lot(plot.shape.clone(), Use::Park, plot.front().origin, park, None);
    }

    /// Walks around and across, a pond in the middle, and room to play at the ends of a large one.
    fn lay_out_lawns(&self, park: &mut Landscape, heart: &ConvexCore, rng: &mut Rng) {
        let frame = heart.frame;
        let land = &self.tract.generator.land;
        ring(park, &heart.ground.inset(6.0));
        let radius = (0.17 * frame.width.min(frame.depth)).min(15.0);
        let centre = frame.middle();
        let height = land.height(frame.middle());
        let mut shore = [DVec2::X, DVec2::Y, -DVec2::X, -DVec2::Y]
            .map(|way| land.height(centre + way * (radius + 3.0)))
            .into_iter();
        if radius > 7.0 && shore.all(|it| (it - height).abs() < 2.0 && !land.is_flooded(it)) && rng.happens(0.7) {
            park.pond = Some(Pond { centre, radius, level: height as i32 });
            let around = (0..12).map(|step| {
                centre + DVec2::from_angle(std::f64::consts::TAU * f64::from(step) / 12.0) * (radius + 4.0)
            });
            ring(park, &Convex::new(around.collect()));
        }
        cross(park, heart);
        if frame.width > 70.0 && frame.depth > 50.0 {
            let edge = (frame.width / 2.0 - 8.0) * rng.pick(&[-1.0, 1.0]);
            let ys = (frame.depth - PLAYGROUND.x) / 2.0..(frame.depth + PLAYGROUND.x) / 2.0;
            park.lay(Landscaping::Playground, frame.part([edge, edge - PLAYGROUND.y.copysign(edge)], ys));
        }
    }

    /// The ground behind the lots. At the city's edge it opens into the country, and only its nearer part is laid out.
    pub(super) async fn lay_out_backland(&mut self, piece: StreetBlock) {
        let tract = self.tract;
        let is_in_town = |at: DVec2| tract.outskirts(at) < 1.0;
        if piece.shape.area() < 2.0 * FIELD * FIELD {
            return self.lay_out_court(piece.shape, is_in_town);
        }
        let front = piece.front();
        let mut parts = Vec::new();
        let local = |corner: &DVec2| frame_at(front).offset_of(*corner) / FIELD;
        let span = Bounds::of(&piece.shape.outline().iter().map(local).collect::<Vec<DVec2>>());
        for IVec2 { x, y } in indices(span.min.floor().as_ivec2(), span.max.floor().as_ivec2()) {
            let corner = DVec2::new(x.into(), y.into()) * FIELD;
            let field = frame_at(front).part([corner.x, corner.x + FIELD], corner.y..corner.y + FIELD);
            if is_in_town(field.middle()) || field.outline().corners().iter().any(|&it| is_in_town(it)) {
                parts.extend(piece.shape.claimed(&field.outline(), [].iter()));
                self.spend_on(&piece.shape).await;
            }
        }
        for part in parts.into_iter().filter(|part| part.area() > 20.0) {
            self.lay_out_court(part, is_in_town);
            self.tract.budget.spend(10_000).await;
        }
    }

    fn lay_out_court(&mut self, shape: Region, is_in_town: impl Fn(DVec2) -> bool) {
        if !is_in_town(shape.centroid()) {
            return;
        }
        let zone = self.zone(shape.centroid());
        let mut rng = self.rng_at(shape.centroid()).with(6);
        let plot = StreetBlock::new(shape, |_| true);
        let heart = self.heart(&plot);
        let is_level = self.is_level(&plot.shape);
        let is_core = zone.remoteness < zone.parameters.core_share;
        let (kind, surface) = match plot.shape.area() {
            _ if !is_level => ("wood", Landscaping::Wood),
            ..6000.0 if is_core => ("court", Landscaping::Garden),
            _ => rng.pick(&[
                ("allotments", Landscaping::Allotments),
                ("allotments", Landscaping::Allotments),
                ("green", Landscaping::Lawn),
                ("wood", Landscaping::Wood),
            ]),
        };
        self.lay_out_shared_ground(plot, &heart, kind, surface);
    }

    /// The whole tract as one of [`Landscape::KINDS`].
    pub(super) fn lay_out_as(&mut self, purpose: Use, kind: &'static str) {
        let shape = self.tract.shape.clone();
        match (purpose, kind) {
            (Use::Park, _) => self.lay_out_park(&self.block(shape), Some(kind)),
            (Use::Square, "quay") => self.pave(shape, Landscaping::Quay, kind),
            (Use::Square, "pavement") => self.pave(shape, Landscaping::Pavement, kind),
            (Use::Square, _) => self.pave(shape, Landscaping::Square, kind),
            _ => {
                let surface = match kind {
                    "wood" => Landscaping::Wood,
                    "allotments" => Landscaping::Allotments,
                    "court" => Landscaping::Garden,
                    _ => Landscaping::Lawn,
                };
                let plot = StreetBlock::new(shape, |_| true);
                let heart = self.heart(&plot);
                self.lay_out_shared_ground(plot, &heart, kind, surface);
            }
        }
    }

    fn lay_out_shared_ground(
        &mut self,
        plot: StreetBlock,
        heart: &ConvexCore,
        kind: &'static str,
        surface: Landscaping,
    ) {
        let frame = heart.frame;
        let mut landscape = Landscape { kind: Some(kind), ..Landscape::new(surface, frame, self.grade()) };
        if matches!(surface, Landscaping::Garden | Landscaping::Lawn) && !heart.ground.is_empty() {
            ring(&mut landscape, &heart.ground.inset(3.0));
            if frame.width.min(frame.depth) > 20.0 {
                landscape.lay(Landscaping::Playground, centred(frame.inset(6.0), 0.7 * PLAYGROUND));
            }
        }
        let entrance = plot.front().origin;
        self.add_lot(plot.shape, Use::Garden, entrance, landscape, None);
    }
}

/// The middle of `frame`, no larger than `most`, whose longer side is laid along the frame's.
fn centred(frame: Rectangle, most: DVec2) -> Rectangle {
    let most = if frame.width >= frame.depth { most } else { DVec2::new(most.y, most.x) };
    let margin = (frame.depth - most.y).max(0.0) / 2.0;
    frame.centred(frame.width.min(most.x).max(0.0), margin..frame.depth - margin)
}

fn ring(landscape: &mut Landscape, around: &Convex) {
    landscape.walks.extend(around.sides());
}

/// From each corner to the middle, or to the walk around the pond there.
fn cross(landscape: &mut Landscape, heart: &ConvexCore) {
    let middle = heart.frame.middle();
    let short = landscape.pond.map_or(0.0, |pond| pond.radius + 4.0);
    let corners = heart.ground.corners().iter().step_by(heart.ground.corners().len().div_ceil(5).max(1));
    landscape.walks.extend(corners.map(|&corner| Segment::new(corner, middle.move_towards(corner, short))));
}
