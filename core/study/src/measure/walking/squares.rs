//! Straight walks across squares, around whatever stands on them.
//!
//! Squares that touch are one. Its points are those where ways meet it, the doors on it, and the corners that a walk may have
//! to go round. Each is joined to the nearest that it can see in each of a ring of directions. That needs few links, and no
//! walk is more than a percent or so longer than the straight one.

use borough_space::work::Budget;
use borough_space::{Region, Segment};
use borough_town::graph::Anchor;
use borough_town::layout::{Ground, GroundKind, Layout, Permission};
use glam::DVec2;

use super::near::Near;
use super::obstacles::Obstacles;
use super::ways::Ways;

/// Metres outside a square at which a way still meets it.
const EDGE: f64 = 0.5;
/// A way that has a point this many metres from an outline shares a node with it, whatever its layer.
const SHARED: f64 = 0.03;
/// A way along a square's edge can be left every so many metres.
const STEP: f64 = 10.0;
const DIRECTIONS: usize = 24;
/// The nearest points in one direction that are tried, before it is taken to end at a wall.
const TRIES: usize = 4;

pub(super) struct Square {
    /// With its edge, and without what stands on it.
    pub(super) shape: Region,
    pub(super) is_private: bool,
    /// Where ways meet it.
    pub(super) entries: Vec<(Anchor, DVec2)>,
}

pub(super) async fn all(layout: &Layout, ways: &Ways, obstacles: &Obstacles<'_>, budget: &Budget) -> Vec<Square> {
    let mut squares = Vec::new();
    for walk in [Permission::Yes, Permission::Private] {
        let grounds: Vec<&Ground> =
            layout.grounds.iter().map(|it| &**it).filter(|it| it.can_be_crossed() && it.walk == walk).collect();
        for group in touching(&grounds) {
            let rings: Vec<Vec<DVec2>> =
                group.iter().flat_map(|ground| ground.shape.with_margin(EDGE + 0.05)).collect();
            budget.spend(1000 + 300 * rings.iter().map(Vec::len).sum::<usize>()).await;
            let entries: Vec<(Anchor, DVec2)> = group.iter().flat_map(|ground| entries(ground, ways)).collect();
            for whole in Region::union(rings.iter().map(Vec::as_slice)) {
                for shape in without_what_stands_on(&whole, layout, obstacles) {
                    let entries = entries.iter().copied().filter(|&(_, at)| shape.contains(at)).collect();
                    budget.spend(1000 + 300 * shape.corner_count()).await;
                    squares.push(Square { shape, is_private: walk == Permission::Private, entries });
                }
            }
        }
    }
    squares.retain(|square| !square.entries.is_empty());
    squares
}

/// In groups whose rectangles touch, so that each is a small piece of work.
fn touching<'a>(grounds: &[&'a Ground]) -> Vec<Vec<&'a Ground>> {
    let mut groups: Vec<Vec<&Ground>> = Vec::new();
    for &ground in grounds {
        let around = ground.shape.bounds().grown(2.0 * EDGE);
        let near = groups.extract_if(.., |group| group.iter().any(|other| other.shape.bounds().touches(around)));
        let group = near.flatten().chain([ground]).collect();
        groups.push(group);
    }
    groups
}

/// The points of ways that lie on a square, and those at which they cross its outline or run along it.
fn entries(Ground { shape, layer, .. }: &Ground, ways: &Ways) -> Vec<(Anchor, DVec2)> {
    let around = shape.bounds().grown(EDGE);
    let mut entries = Vec::new();
    for index in ways.around(around) {
        let street = &ways.graph.streets[index];
        let is_level_with_it = street.layer == *layer && (*layer != 0 || ways.is_on_the_ground(index));
        let meets = |point: DVec2| {
            around.contains(point)
                && if is_level_with_it { shape.depth(point) > -EDGE } else { shape.depth(point).abs() < SHARED }
        };
        let mut add = |along: f64, point: DVec2| entries.push((Anchor { street: index, along }, point));
        for (start, side) in street.line().measured().filter(|(_, side)| side.bounds().touches(around)) {
            let ends = [0.0, 1.0].into_iter().filter(|&share| (share > 0.0 || start == 0.0) && meets(side.at(share)));
            let crossings = shape.sides().filter(|_| is_level_with_it).filter_map(|edge| side.crossing(edge));
            let between = crossings
                .filter(|&share| side.at(share).distance(side.from).min(side.at(share).distance(side.to)) > EDGE);
            let steps = (side.length() / STEP).ceil();
            let may_run_along = is_level_with_it || meets(side.from) && meets(side.to);
            let along_its_edge = (1..if may_run_along { steps as u32 } else { 0 })
                .map(|step| f64::from(step) / steps)
                .filter(|&share| meets(side.at(share)) && shape.depth(side.at(share)) < EDGE);
            let shares = ends.chain(between).chain(along_its_edge);
            for share in shares {
                add(start + share * side.length(), side.at(share));
            }
        }
    }
    entries
}

fn without_what_stands_on(whole: &Region, layout: &Layout, obstacles: &Obstacles<'_>) -> Vec<Region> {
    let buildings = obstacles
        .lots_near(whole.bounds())
        .into_iter()
        .map(|lot| &lot.shape)
        .filter(|shape| whole.contains(shape.centroid()));
    let waters = layout.grounds.iter().filter(|it| it.kind == GroundKind::Water).map(|it| &it.shape);
    let fountains =
        waters.filter(|shape| whole.bounds().union(shape.bounds()) == whole.bounds() && shape.lies_within(whole));
    let holes: Vec<Region> = buildings.chain(fountains).map(|shape| shape.clone().oriented()).collect();
    if holes.is_empty() { vec![whole.clone()] } else { whole.without(holes.iter().flat_map(Region::rings)) }
}

impl Square {
    /// A point just inside each corner that juts into it.
    pub(super) fn corners(&self) -> Vec<DVec2> {
        let mut corners = Vec::new();
        for ring in self.shape.rings() {
            for (before, after) in Segment::ring(ring).zip(Segment::ring(ring).cycle().skip(1)) {
                if before.direction().perp_dot(after.direction()) < 0.0 {
                    corners.push(
                        before.to + (before.direction().perp() + after.direction().perp()).normalize_or_zero() * 0.05,
                    );
                }
            }
        }
        corners
    }

    /// Pairs of places in `points`, each once.
    pub(super) async fn sight_lines(
        &self,
        points: &[DVec2],
        obstacles: &Obstacles<'_>,
        budget: &Budget,
    ) -> Vec<[usize; 2]> {
        let mut sides = Near::default();
        let mut pairs = Vec::new();
        for side in self.shape.sides() {
            sides.insert_along(side, side);
        }
        for (own, &from) in points.iter().enumerate() {
            let mut nearest = [[(f64::INFINITY, 0); TRIES]; DIRECTIONS];
            for (other, &to) in points.iter().enumerate().filter(|&(other, _)| other != own) {
                let tries = &mut nearest[direction_of(to - from)];
                let squared = from.distance_squared(to);
                if squared < tries[TRIES - 1].0 {
                    tries[TRIES - 1] = (squared, other);
                    tries.sort_by(|a, b| a.0.total_cmp(&b.0));
                }
            }
            let is_in_sight = |&&(squared, other): &&(f64, usize)| {
                let line = Segment::new(from, points[other]);
                squared.is_finite()
                    && sides.along(line).all(|side| line.crossing(side).is_none())
                    && !obstacles.has_a_fence_across(line)
            };
            pairs.extend(
                nearest
                    .iter()
                    .filter_map(|tries| tries.iter().find(is_in_sight))
                    .map(|&(_, other)| [own.min(other), own.max(other)]),
            );
            budget.spend(8 * points.len() + 8000).await;
        }
        pairs.sort_unstable();
        pairs.dedup();
        pairs
    }
}

/// Which of the directions a step lies in. They are even steps around a diamond, which needs no trigonometry.
fn direction_of(step: DVec2) -> usize {
    let around = 1.0 - step.x / (step.x.abs() + step.y.abs()).max(1e-9);
    let quarters = if step.y < 0.0 { 4.0 - around } else { around };
    (quarters * DIRECTIONS as f64 / 4.0) as usize % DIRECTIONS
}
