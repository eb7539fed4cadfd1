//! What is drawn, selected or under way, painted over the picture at once.

use borough_core::{Area, Bounds, Land, StreetClass, Use};
use egui::{Align2, Color32, Context, FontId, Painter, Pos2, Shape, Stroke};
use glam::DVec2;

use super::style::{ACCENT, ALARM};
use crate::game::session::Session;
use crate::game::session::sketch::{FLOORS, Grip, Tool, Viewport, footprint};

/// A line follows the land in pieces of at most this many metres.
const PIECE: f64 = 12.0;
/// The most marks whose outlines show, so that a large drawing costs a frame little.
const MOST_OUTLINES: usize = 300;
const STOREY: f64 = 3.0;
const ROUTE: Color32 = Color32::from_rgb(70, 160, 255);
const SHADE: Color32 = Color32::from_black_alpha(150);

struct Pen<'a> {
    painter: Painter,
    viewport: &'a Viewport,
    land: &'a Land,
}

pub(super) fn show(context: &Context, session: &Session, viewport: &Viewport) {
    let sketch = &session.sketch;
    let scenario = session.planner.current();
    let pen = Pen {
        painter: context.layer_painter(egui::LayerId::background()),
        viewport,
        land: session.play.world.planned().land(),
    };
    for (_, area) in scenario.districts() {
        pen.line(&closed(area.outline()), 0.0, Stroke::new(1.5, Color32::WHITE));
    }
    if !session.is_drawing() {
        return;
    }
    // What is built shows by itself.
    let unseen = scenario.marks().iter().filter(|it| it.subject.is_a_removal() || it.points.len() == 1);
    for mark in unseen.take(MOST_OUTLINES) {
        let colour = if mark.subject.is_a_removal() || !mark.subject.is_built() { ALARM } else { Color32::WHITE };
        match mark.points[..] {
            [at] => pen.dot(at, 3.0, colour),
            _ => pen.line(&closed(mark.points.clone()), 0.0, Stroke::new(1.0, colour)),
        }
    }
    for mark in scenario.marks().iter().filter(|it| !it.subject.is_built() && it.points.len() > 1).take(MOST_OUTLINES) {
        pen.route(&mark.points);
    }
    pen.selection(session);
    match (sketch.hover, sketch.tool) {
        _ if let Some(Grip::Stop { from, to }) = sketch.grip => pen.route(&[from, to]),
        _ if sketch.grip.is_some() => {}
        (Some(hover), Tool::Close) => pen.dot(hover.street.map_or(hover.at, |street| street.centre), 6.0, ALARM),
        (Some(hover), Tool::Park | Tool::School) => {
            let mark = session.dropped(hover);
            pen.ground(&mark.points, tint(if sketch.tool == Tool::Park { Use::Park } else { Use::School }));
            pen.dot(hover.at, 5.0, ACCENT);
        }
        (_, Tool::District | Tool::Street | Tool::Building | Tool::Demolish | Tool::Route) => pen.stroke(session),
        _ => {}
    }
}

impl Pen<'_> {
    /// The stroke that is under way, as it would be with one more corner at the pointer.
    fn stroke(&self, session: &Session) {
        let sketch = &session.sketch;
        let mut corners = sketch.corners.clone();
        corners.extend(sketch.hover.filter(|hover| hover.on != Some("finish")).map(|hover| hover.at));
        match sketch.tool {
            Tool::Street => self.ribbon(&corners, sketch.class),
            Tool::Route => self.route(&corners),
            Tool::Building => {
                corners = footprint(corners);
                self.ground(&corners, ACCENT);
                self.cage(&corners, STOREY * f64::from(FLOORS));
            }
            Tool::Demolish => self.ground(&corners, ALARM),
            _ => self.ground(&corners, ACCENT),
        }
        for &corner in &sketch.corners {
            self.dot(corner, 4.0, Color32::WHITE);
        }
        self.measures(&corners, !matches!(sketch.tool, Tool::Street | Tool::Route));
        if let Some(hover) = sketch.hover {
            self.dot(hover.at, if hover.on.is_some() { 7.0 } else { 4.0 }, ACCENT);
            if let Some((at, on)) = self.at(hover.at, 0.0).zip(hover.on) {
                self.label(at + egui::vec2(0.0, -22.0), on.into());
            }
        }
    }

    fn route(&self, stops: &[DVec2]) {
        self.line(stops, 0.0, Stroke::new(2.5, ROUTE));
        for &stop in stops {
            self.dot(stop, 5.0, ROUTE);
        }
    }

    fn selection(&self, session: &Session) {
        let grip = &session.sketch.grip;
        let own = session.selected_corners();
        if let Some((corners, is_closed)) = &own {
            let corners = if let Some(Grip::Corner { corners, .. }) = grip { corners } else { corners };
            self.line(
                &if *is_closed { closed(corners.clone()) } else { corners.clone() },
                0.0,
                Stroke::new(2.5, ACCENT),
            );
            if matches!(grip, Some(Grip::Corner { .. })) {
                self.measures(corners, *is_closed);
            }
        }
        let (turn, shift) = match grip {
            Some(Grip::Move { from, to }) => (0.0, to - from),
            Some(Grip::Turn { degrees, .. }) => (*degrees, DVec2::ZERO),
            _ => (0.0, DVec2::ZERO),
        };
        let middle = session.selected_bounds().map_or(DVec2::ZERO, Bounds::centre);
        let is_moved = turn != 0.0 || shift != DVec2::ZERO;
        for mark in session
            .selected_marks()
            .into_iter()
            .filter(|_| is_moved || own.is_none())
            .map(|it| it.moved(middle, turn, shift))
        {
            self.line(
                &if mark.is_an_outline() { closed(mark.points) } else { mark.points },
                0.0,
                Stroke::new(2.5, ACCENT),
            );
        }
        if let Some(at) = self.at(middle + shift, 0.0).filter(|_| is_moved) {
            self.label(at, if turn == 0.0 { format!("{:.1} m", shift.length()) } else { format!("{turn}°") });
        }
        if let Some(building) = session.selected_building().filter(|_| !matches!(grip, Some(Grip::Corner { .. }))) {
            let floors = if let Some(Grip::Roof { floors }) = grip { *floors } else { building.floors };
            let height = building.height() + STOREY * f64::from(floors - building.floors);
            self.cage(building.outline(), height);
            if let Some(at) =
                self.at(building.bounds().centre(), height).filter(|_| matches!(grip, Some(Grip::Roof { .. })))
            {
                self.label(at + egui::vec2(0.0, -22.0), format!("{floors} floors"));
            }
        }
        let count = own.map_or(0, |(corners, _)| corners.len());
        if grip.is_none() {
            for (pixel, handle) in session.handles(self.viewport) {
                let at = self.position(pixel);
                match handle {
                    Grip::Corner { corners, .. } => {
                        self.painter.circle(
                            at,
                            if corners.len() == count { 6.0 } else { 3.5 },
                            Color32::WHITE,
                            (1.5, SHADE),
                        );
                    }
                    Grip::Move { .. } => self.label(at, "move".into()),
                    Grip::Turn { .. } => self.label(at, "turn".into()),
                    Grip::Stop { .. } => _ = self.painter.circle(at, 5.0, ROUTE, (1.5, Color32::WHITE)),
                    Grip::Roof { .. } => {
                        let diamond =
                            [(0.0, -11.0), (7.0, 0.0), (0.0, 11.0), (-7.0, 0.0)].map(|(x, y)| at + egui::vec2(x, y));
                        self.painter.add(Shape::convex_polygon(diamond.into(), ACCENT, (1.5, SHADE)));
                    }
                }
            }
        }
    }

    fn position(&self, pixel: glam::Vec2) -> Pos2 {
        Pos2::new(pixel.x, pixel.y) / self.painter.pixels_per_point()
    }

    fn at(&self, point: DVec2, height: f64) -> Option<Pos2> {
        self.viewport.pixel_over(self.land, point, height).map(|pixel| self.position(pixel))
    }

    /// So many metres above the land, and dark under its colour, so that it shows on any ground.
    fn line(&self, points: &[DVec2], height: f64, stroke: Stroke) {
        let pieces = points.array_windows().flat_map(|&[from, to]| {
            let count = (from.distance(to) / PIECE).ceil().clamp(1.0, 64.0);
            (0..count as u32).map(move |step| from.lerp(to, f64::from(step) / count))
        });
        let seen: Vec<Option<Pos2>> =
            pieces.chain(points.last().copied()).map(|point| self.at(point, height)).collect();
        for run in seen.split(Option::is_none).filter(|run| run.len() > 1) {
            for stroke in [Stroke::new(stroke.width + 2.0, SHADE), stroke] {
                self.painter.line(run.iter().flatten().copied().collect(), stroke);
            }
        }
    }

    fn dot(&self, point: DVec2, radius: f32, colour: Color32) {
        if let Some(at) = self.at(point, 0.0) {
            self.painter.circle(at, radius, colour, (1.5, SHADE));
        }
    }

    /// An outline, hatched: a fan of triangles would not fill one that is concave.
    fn ground(&self, corners: &[DVec2], colour: Color32) {
        /// Points between the lines of the hatching.
        const HATCH: f32 = 3.0;
        let outline: Vec<Pos2> =
            closed(corners.to_vec()).into_iter().filter_map(|corner| self.at(corner, 0.0)).collect();
        let seen = egui::Rect::from_points(&outline).intersect(self.painter.clip_rect());
        for y in (0..(seen.height() / HATCH) as u32).map(|row| seen.top() + HATCH * (row as f32 + 0.5)) {
            let sides = outline.array_windows().filter(|[from, to]| (from.y < y) != (to.y < y));
            let mut crossings: Vec<f32> =
                sides.map(|[from, to]| egui::remap(y, from.y..=to.y, from.x..=to.x)).collect();
            crossings.sort_by(f32::total_cmp);
            for &[from, to] in crossings.as_chunks().0 {
                self.painter.hline(from..=to, y, (HATCH / 2.0, colour.gamma_multiply(0.55)));
            }
        }
        self.line(&closed(corners.to_vec()), 0.0, Stroke::new(2.5, colour));
    }

    /// The edges of a building of this height.
    fn cage(&self, corners: &[DVec2], height: f64) {
        self.line(&closed(corners.to_vec()), height, Stroke::new(1.5, ACCENT));
        let edges = corners.iter().filter_map(|&corner| self.at(corner, 0.0).zip(self.at(corner, height)));
        for edge in edges {
            self.painter.line_segment(edge.into(), (1.0, ACCENT));
        }
    }

    /// A street at about its width.
    fn ribbon(&self, points: &[DVec2], class: StreetClass) {
        let half_width = match class {
            StreetClass::Main => 8.5,
            StreetClass::Path => 1.5,
            _ => 6.5,
        };
        for &[from, to] in points.array_windows() {
            let aside = (to - from).normalize_or_zero().perp() * half_width;
            let corners =
                [from + aside, to + aside, to - aside, from - aside].into_iter().filter_map(|at| self.at(at, 0.0));
            self.painter.add(Shape::convex_polygon(
                corners.collect(),
                Color32::from_rgba_unmultiplied(60, 62, 70, 170),
                Stroke::NONE,
            ));
        }
        self.line(points, 0.0, Stroke::new(2.0, ACCENT));
    }

    /// The length of each side, and the area of an outline.
    fn measures(&self, corners: &[DVec2], is_closed: bool) {
        let is_an_outline = is_closed && corners.len() > 2;
        let path = if is_an_outline { closed(corners.to_vec()) } else { corners.to_vec() };
        for &[from, to] in path.array_windows() {
            if let Some((a, b)) = self.at(from, 0.0).zip(self.at(to, 0.0)).filter(|(a, b)| a.distance(*b) > 40.0) {
                self.label(a.lerp(b, 0.5), format!("{:.0} m", from.distance(to)));
            }
        }
        if let Some(middle) = self.at(Bounds::of(corners).centre(), 0.0).filter(|_| is_an_outline) {
            self.label(middle, size(1e6 * Area::Polygon(corners.to_vec()).km2()));
        }
    }

    fn label(&self, at: Pos2, text: String) {
        let text = self.painter.layout_no_wrap(text, FontId::proportional(14.0), Color32::WHITE);
        let place = Align2::CENTER_CENTER.anchor_size(at, text.size());
        self.painter.rect_filled(place.expand2(egui::vec2(5.0, 2.0)), 5, Color32::from_black_alpha(200));
        self.painter.galley(place.min, text, Color32::WHITE);
    }
}

/// Of some ground, from m².
pub(super) fn size(area: f64) -> String {
    if area < 5000.0 { format!("{area:.0} m²") } else { format!("{:.1} ha", area / 1e4) }
}

fn closed(mut corners: Vec<DVec2>) -> Vec<DVec2> {
    corners.extend(corners.first().copied().filter(|_| corners.len() > 2));
    corners
}

fn tint(purpose: Use) -> Color32 {
    let [red, green, blue] = purpose.colour();
    Color32::from_rgb(red, green, blue)
}
