//! A planar drawing of streets inside one cell. Streets meet only at nodes, at open angles, and keep their distance.

use glam::DVec2;

use crate::city::neighbourhood::Brief;
use crate::layout::StreetClass;
use crate::space::{Chance, Segment};

/// The length of one step of a winding street, in metres, and so about the least distance between its junctions.
pub(super) const STRIDE: f64 = 15.0;
/// The least distance between centre lines that do not meet, in metres. Below [`STRIDE`], or no street could join another.
const CLEARANCE: f64 = 9.0;
/// The cosine of the sharpest angle between two streets at a junction: 42°.
const SHARPEST: f64 = 0.74;
/// No street joins a main road within this many metres of its ends.
const CORNER_ROOM: f64 = 22.0;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Site {
    Inside,
    /// A point of a main road at which a street may join it.
    Gate,
    /// A point of an edge that has no main road. Patterns draw to it as to a gate, and fitting removes what they drew.
    Edge,
    /// A point of the border that is too near a corner to be joined.
    Corner,
}

pub(super) struct Node {
    pub(super) at: DVec2,
    pub(super) site: Site,
    pub(super) links: Vec<usize>,
}

pub(super) struct Link {
    pub(super) ends: [usize; 2],
    /// `Main` for the cell's border, and `None` once it is removed.
    pub(super) class: Option<StreetClass>,
    segment: Segment,
}

impl Link {
    pub(super) fn other_end(&self, node: usize) -> usize {
        self.ends[usize::from(self.ends[0] == node)]
    }
}

/// A point of a street that is being drawn.
#[derive(Clone, Copy)]
pub(super) enum Stop {
    Node(usize),
    New(DVec2),
}

pub(super) struct Sketch<'a> {
    pub(super) brief: &'a Brief<'a>,
    pub(super) chance: Chance,
    pub(super) nodes: Vec<Node>,
    pub(super) links: Vec<Link>,
}

impl<'a> Sketch<'a> {
    /// A drawing of the cell's border alone.
    pub(super) fn new(brief: &'a Brief<'a>, gate_spacing: f64, chance: Chance) -> Self {
        let mut sketch = Self { brief, chance, nodes: Vec::new(), links: Vec::new() };
        for (side, way) in brief.shape.sides().zip(brief.sides) {
            let road = way.as_ref().filter(|way| way.class == StreetClass::Main);
            let gaps = (side.length() / gate_spacing).round().max(1.0) as i32;
            for i in 0..gaps {
                // Measured along the road itself, so that the cell beyond gets the same bits.
                let at = match road {
                    Some(road) if road.points[0] != side.from => {
                        Segment::new(side.to, side.from).at(f64::from(gaps - i) / f64::from(gaps))
                    }
                    _ => side.at(f64::from(i) / f64::from(gaps)),
                };
                let is_corner = at.distance(side.from).min(at.distance(side.to)) < CORNER_ROOM;
                let site = if is_corner { Site::Corner } else { road.map_or(Site::Edge, |_| Site::Gate) };
                sketch.nodes.push(Node { at, site, links: Vec::new() });
            }
        }
        for node in 0..sketch.nodes.len() {
            sketch.link([node, (node + 1) % sketch.nodes.len()], StreetClass::Main);
        }
        sketch
    }

    pub(super) fn spacing(&self) -> f64 {
        self.brief.parameters.spacing
    }

    /// Accounts for `passes` looks at every node.
    pub(super) async fn spend(&self, passes: usize) {
        self.brief.pace.spend(200 + 2 * passes * self.nodes.len()).await;
    }

    /// The nearest node to `point` that passes `test`, and its distance.
    pub(super) fn nearest(&self, point: DVec2, test: impl Fn(&Node) -> bool) -> Option<(usize, f64)> {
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
    pub(super) async fn draw(&mut self, stops: &[Stop], class: StreetClass) -> Option<usize> {
        self.spend(2 * stops.len()).await;
        if !stops.windows(2).all(|pair| self.allows(pair[0], pair[1])) {
            return None;
        }
        let mut last = None;
        for &stop in stops {
            let node = match stop {
                Stop::Node(node) => node,
                Stop::New(at) => {
                    self.nodes.push(Node { at, site: Site::Inside, links: Vec::new() });
                    self.nodes.len() - 1
                }
            };
            if let Some(previous) = last.replace(node) {
                self.link([previous, node], class);
            }
        }
        last
    }

    /// Draws one piece of a regular pattern, which runs on without regard to the cell. A piece that comes within
    /// `margin` of the border is led on to the nearest gate.
    pub(super) async fn weave(&mut self, from: DVec2, to: DVec2, margin: f64) {
        let shape = self.brief.shape;
        let is_inside = |point| shape.contains(point) && shape.depth(point) > margin;
        let stop = |point| match self.nearest(point, |_| true) {
            Some((node, distance)) if distance < 0.01 => Stop::Node(node),
            _ => Stop::New(point),
        };
        let gate = |inner: DVec2, outer: DVec2| {
            let heading = (outer - inner).normalize();
            let exit = inner + heading * shape.chord(inner, heading)?.1;
            let (gate, _) = self.nearest(exit, |node| matches!(node.site, Site::Gate | Site::Edge))?;
            Some([stop(inner), Stop::Node(gate)])
        };
        let stops = match (is_inside(from), is_inside(to)) {
            (true, true) => Some([stop(from), stop(to)]),
            (true, false) => gate(from, to),
            (false, true) => gate(to, from),
            (false, false) => None,
        };
        self.brief.pace.spend(100).await;
        if let Some(stops) = stops {
            self.draw(&stops, StreetClass::Local).await;
        }
    }

    fn allows(&self, from: Stop, to: Stop) -> bool {
        let place = |stop| match stop {
            Stop::Node(node) => (Some(node), self.nodes[node].at),
            Stop::New(at) => (None, at),
        };
        let ((first, from), (second, to)) = (place(from), place(to));
        let segment = Segment::new(from, to);
        let near = segment.bounds().grown(CLEARANCE);
        let keeps_rules = |link: &Link| {
            let leaving = |node: usize, start: DVec2| (self.nodes[link.other_end(node)].at - start).normalize();
            match (first.filter(|node| link.ends.contains(node)), second.filter(|node| link.ends.contains(node))) {
                (Some(node), _) => leaving(node, from).dot(segment.direction()) < SHARPEST,
                (_, Some(node)) => leaving(node, to).dot(-segment.direction()) < SHARPEST,
                _ => link.segment.gap_to(segment) >= CLEARANCE,
            }
        };
        segment.length() >= CLEARANCE
            && self.brief.shape.contains(segment.at(0.5))
            && self.links.iter().filter(|link| link.segment.bounds().touches(near)).all(keeps_rules)
    }

    fn link(&mut self, ends: [usize; 2], class: StreetClass) {
        for node in ends {
            self.nodes[node].links.push(self.links.len());
        }
        let segment = Segment::new(self.nodes[ends[0]].at, self.nodes[ends[1]].at);
        self.links.push(Link { ends, class: Some(class), segment });
    }
}
