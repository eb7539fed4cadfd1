//! A planar drawing of streets inside one cell. Streets meet only at nodes, at open angles, and keep their distance.

use std::fmt;

use borough_space::{Purpose, Rng, Segment};
use glam::{DVec2, IVec2};

use crate::city::StepKind;
use crate::city::cells::Edge;
use crate::city::context::CellContext;
use crate::layout::{Street, StreetClass};

/// The length of one step of a winding street, in metres, and so about the least distance between its junctions.
pub(super) const STRIDE: f64 = 15.0;
/// The least distance between centre lines that do not meet, in metres. Below [`STRIDE`], or no street could join another.
const CLEARANCE: f64 = 9.0;
/// The cosine of the sharpest angle between two streets at a junction: 42°.
const SHARPEST: f64 = 0.74;
/// About how far apart, in metres, the points lie at which streets may join a main road. Both sides use the same
/// points, so two junctions are either one crossroads or well apart.
const GATE_SPACING: f64 = 16.0;
/// No street joins a main road within this many metres of its ends.
const CORNER_ROOM: f64 = 22.0;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum NodeKind {
    Inside,
    /// A point of a main road at which a street may join it.
    Gate,
    /// A point of an edge that has no main road. Patterns draw to it as to a gate, and fitting removes what they drew.
    Edge,
    /// A point of the border that is too near a corner to be joined.
    Corner,
}

pub(super) struct SketchNode {
    pub(super) at: DVec2,
    pub(super) kind: NodeKind,
    pub(super) links: Vec<usize>,
    /// Whether it is a gate at which the cell beyond has a street too.
    pub(super) is_crossroads: bool,
}

pub(super) struct SketchLink {
    pub(super) ends: [usize; 2],
    /// `Main` for the cell's border, and `None` once it is removed.
    pub(super) class: Option<StreetClass>,
    pub(super) segment: Segment,
    /// The links of one street share it, and its name comes from it.
    pub(super) line: Rng,
    /// Whether it is as wide as a main road.
    pub(super) is_avenue: bool,
}

impl SketchLink {
    pub(super) fn other_end(&self, node: usize) -> usize {
        self.ends[usize::from(self.ends[0] == node)]
    }
}

/// A point of a street that is being drawn.
#[derive(Clone, Copy)]
pub(super) enum SketchPoint {
    Node(usize),
    New(DVec2),
}

/// Why a stretch may not be drawn, with what was measured: metres, or a cosine.
enum Refusal {
    TooShort(f64),
    Outside,
    TooNear(f64),
    TooSharp(f64),
}

impl fmt::Display for Refusal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let degrees = |cosine: f64| libm::acos(cosine.min(1.0)).to_degrees();
        match *self {
            Self::TooShort(length) => write!(f, "it is {length:.1} m long, and needs {CLEARANCE}"),
            Self::Outside => write!(f, "it leaves the cell"),
            Self::TooNear(gap) => write!(f, "it passes {gap:.1} m from another street, and needs {CLEARANCE}"),
            Self::TooSharp(cosine) => {
                write!(f, "it meets another at {:.0} degrees, and needs {:.0}", degrees(cosine), degrees(SHARPEST))
            }
        }
    }
}

pub(super) struct Sketch<'a> {
    pub(super) context: &'a CellContext<'a>,
    pub(super) rng: Rng,
    pub(super) nodes: Vec<SketchNode>,
    pub(super) links: Vec<SketchLink>,
    /// What is drawn next belongs to this street, or else to a new one.
    pub(super) line: Option<Rng>,
}

impl<'a> Sketch<'a> {
    /// A drawing of the cell's border alone.
    pub(super) fn new(context: &'a CellContext<'a>, rng: Rng) -> Self {
        let mut sketch = Self { context, rng, nodes: Vec::new(), links: Vec::new(), line: None };
        for ((side, way), &edge) in context.shape.sides().zip(context.sides).zip(context.edges) {
            let road = way.as_ref().filter(|way| way.class == StreetClass::Main);
            let Gates { blocks, in_each } = Gates::along(context, edge);
            let gaps = blocks * in_each;
            for i in 0..gaps {
                // Measured along the road itself, so that the cell beyond gets the same bits.
                let at = match road {
                    Some(_) if edge.segment.from != side.from => {
                        Segment::new(side.to, side.from).at(f64::from(gaps - i) / f64::from(gaps))
                    }
                    _ => side.at(f64::from(i) / f64::from(gaps)),
                };
                let is_corner = at.distance(side.from).min(at.distance(side.to)) < CORNER_ROOM;
                // A road may end at a shore.
                let road = road.filter(|it| it.points == [edge.segment.from, edge.segment.to] || is_well_along(it, at));
                let kind = if is_corner { NodeKind::Corner } else { road.map_or(NodeKind::Edge, |_| NodeKind::Gate) };
                let is_crossroads = kind == NodeKind::Gate && blocks > 1 && i % in_each == 0 && context.is_continuous();
                sketch.nodes.push(SketchNode { at, kind, links: Vec::new(), is_crossroads });
            }
        }
        for node in 0..sketch.nodes.len() {
            sketch.link([node, (node + 1) % sketch.nodes.len()], StreetClass::Main, rng);
        }
        sketch
    }

    pub(super) fn spacing(&self) -> f64 {
        self.context.parameters.spacing
    }

    /// Accounts for `passes` looks at every node.
    pub(super) async fn spend(&self, passes: usize) {
        self.context.budget.spend(200 + 2 * passes * self.nodes.len()).await;
    }

    /// The nearest node to `point` that passes `test`, and its distance.
    pub(super) fn nearest(&self, point: DVec2, test: impl Fn(&SketchNode) -> bool) -> Option<(usize, f64)> {
        let mut best = (None, f64::INFINITY);
        for (index, node) in self.nodes.iter().enumerate() {
            let distance = node.at.distance_squared(point);
            if distance < best.1 && test(node) {
                best = (Some(index), distance);
            }
        }
        best.0.map(|index| (index, best.1.sqrt()))
    }

    /// The unit vector along the street at a node that is not a junction or an end.
    pub(super) fn tangent(&self, node: usize) -> Option<DVec2> {
        let [back, on] = self.nodes[node].links[..] else { return None };
        let [back, on] = [back, on].map(|link| self.nodes[self.links[link].other_end(node)].at);
        (on - back).try_normalize()
    }

    /// Draws a street through `stops` if all of it keeps the rules, and gives its last node.
    pub(super) async fn draw(&mut self, stops: &[SketchPoint], class: StreetClass) -> Option<usize> {
        self.spend(2 * stops.len()).await;
        let points = || stops.iter().map(|&stop| self.place(stop).1).collect();
        if let Some(refusal) = stops.windows(2).find_map(|pair| self.refuses(pair[0], pair[1])) {
            self.context.log.note(StepKind::Rejected, || (points(), format!("rejected: {refusal}")));
            return None;
        }
        self.context.log.note(StepKind::Street, || (points(), format!("a stretch of {} street", class.name())));
        let mut last = None;
        let line = self.line.unwrap_or(self.line_of(self.context.cell).with(self.links.len() as u64));
        for &stop in stops {
            let node = match stop {
                SketchPoint::Node(node) => node,
                SketchPoint::New(at) => self.add_node(at),
            };
            if let Some(previous) = last.replace(node) {
                self.link([previous, node], class, line);
            }
        }
        last
    }

    /// Draws one piece of a regular pattern, which runs on without regard to the cell. A piece that comes within
    /// `margin` of the border is led on to the nearest gate.
    pub(super) async fn weave(&mut self, from: DVec2, to: DVec2, margin: f64) {
        let shape = self.context.shape;
        let is_inside = |point| shape.contains(point) && shape.depth(point) > margin;
        let stop = |point| self.stop_at(point);
        let gate = |inner: DVec2, outer: DVec2| {
            let heading = (outer - inner).normalize();
            let exit = inner + heading * shape.chord(inner, heading)?.1;
            let (gate, _) = self.nearest(exit, |node| matches!(node.kind, NodeKind::Gate | NodeKind::Edge))?;
            Some([stop(inner), SketchPoint::Node(gate)])
        };
        let stops = match (is_inside(from), is_inside(to)) {
            (true, true) => Some([stop(from), stop(to)]),
            (true, false) => gate(from, to),
            (false, true) => gate(to, from),
            (false, false) => None,
        };
        self.context.budget.spend(100).await;
        if let Some(stops) = stops {
            self.draw(&stops, StreetClass::Local).await;
        }
    }

    /// Draws a piece of a regular pattern that has neither end inside the cell, if it crosses the cell's middle.
    pub(super) async fn span(&mut self, from: DVec2, to: DVec2, margin: f64) {
        let shape = self.context.shape;
        let middle = from.midpoint(to);
        let heading = (to - from).normalize();
        let is_inside = |point| shape.contains(point) && shape.depth(point) > margin;
        let gate = |along: f64| {
            self.nearest(middle + heading * along, |node| matches!(node.kind, NodeKind::Gate | NodeKind::Edge))
        };
        if is_inside(middle)
            && !is_inside(from)
            && !is_inside(to)
            && let Some((Some((first, _)), Some((last, _)))) =
                shape.chord(middle, heading).map(|it| (gate(it.0), gate(it.1)))
        {
            self.draw(&[SketchPoint::Node(first), SketchPoint::Node(last)], StreetClass::Local).await;
        }
    }

    /// The node at `point`, or else a new one.
    pub(super) fn stop_at(&self, point: DVec2) -> SketchPoint {
        match self.nearest(point, |_| true) {
            Some((node, distance)) if distance < 0.01 => SketchPoint::Node(node),
            _ => SketchPoint::New(point),
        }
    }

    fn place(&self, stop: SketchPoint) -> (Option<usize>, DVec2) {
        match stop {
            SketchPoint::Node(node) => (Some(node), self.nodes[node].at),
            SketchPoint::New(at) => (None, at),
        }
    }

    fn refuses(&self, from: SketchPoint, to: SketchPoint) -> Option<Refusal> {
        let (first, from) = self.place(from);
        let (second, to) = self.place(to);
        let segment = Segment::new(from, to);
        let near = segment.bounds().grown(CLEARANCE);
        let objection = |link: &SketchLink| {
            let leaving = |node: usize, start: DVec2| (self.nodes[link.other_end(node)].at - start).normalize();
            let cosine =
                match (first.filter(|node| link.ends.contains(node)), second.filter(|node| link.ends.contains(node))) {
                    (Some(node), _) => leaving(node, from).dot(segment.direction()),
                    (_, Some(node)) => leaving(node, to).dot(-segment.direction()),
                    _ => {
                        return Some(link.segment.gap_to(segment)).filter(|&gap| gap < CLEARANCE).map(Refusal::TooNear);
                    }
                };
            (cosine >= SHARPEST).then_some(Refusal::TooSharp(cosine))
        };
        if segment.length() < CLEARANCE {
            Some(Refusal::TooShort(segment.length()))
        } else if !self.context.shape.contains(segment.at(0.5)) {
            Some(Refusal::Outside)
        } else {
            self.links.iter().filter(|link| link.segment.bounds().touches(near)).find_map(objection)
        }
    }

    /// The street that every cell knows by this number.
    pub(super) fn line_of(&self, number: IVec2) -> Rng {
        self.context.generator.rng(Purpose::Names).with(2).at(number)
    }

    pub(super) fn add_node(&mut self, at: DVec2) -> usize {
        self.nodes.push(SketchNode { at, kind: NodeKind::Inside, links: Vec::new(), is_crossroads: false });
        self.nodes.len() - 1
    }

    /// Joins two nodes, whatever the rules say.
    pub(super) fn link(&mut self, ends: [usize; 2], class: StreetClass, line: Rng) {
        for node in ends {
            self.nodes[node].links.push(self.links.len());
        }
        let segment = Segment::new(self.nodes[ends[0]].at, self.nodes[ends[1]].at);
        self.links.push(SketchLink { ends, class: Some(class), segment, line, is_avenue: false });
    }
}

/// How an edge is divided by its gates: into the blocks of the city's grid, and each of those evenly.
struct Gates {
    blocks: i32,
    in_each: i32,
}

impl Gates {
    fn along(context: &CellContext<'_>, edge: Edge) -> Self {
        let frame = context.generator.cells.frame;
        let pitch = context.generator.parameters().grid_pitch();
        let length = edge.segment.length();
        let evenly = |spacing: f64| Self { blocks: 1, in_each: (length / spacing).round().max(1.0) as i32 };
        match edge.axis() {
            Some(axis) if frame.is_continuous => {
                let blocks = frame.blocks(pitch)[axis];
                Self { blocks, in_each: ((length / f64::from(blocks) + 0.1) / GATE_SPACING).max(1.0) as i32 }
            }
            axis if frame.is_grid => {
                let pitch = pitch[axis.unwrap_or(0)];
                evenly(pitch / (pitch / GATE_SPACING).floor())
            }
            _ => evenly(GATE_SPACING),
        }
    }
}

/// Whether `point` lies on a straight road, clear of its ends.
fn is_well_along(road: &Street, point: DVec2) -> bool {
    let (along, foot) = road.line().nearest(point);
    foot.distance(point) < 0.01 && (CORNER_ROOM..road.length() - CORNER_ROOM).contains(&along)
}
