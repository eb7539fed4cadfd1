//! Lanes, joined into closed circuits, so that no vehicle ever has to appear or to vanish.

use borough_space::work::Budget;
use borough_space::{Bounds, Purpose, Rng};
use borough_town::land::Land;
use borough_town::layout::{Building, CrossSection, Layout, Street, StreetClass, Structure};
use glam::{DVec2, DVec3, Vec3Swizzles};
use rstar::RTree;
use rstar::primitives::{GeomWithData, Rectangle};
use rustc_hash::FxHashMap;

/// In metres: the least carriageway that has a lane each way, and the least on which two buses can pass.
const TWO_WAY: f64 = 4.8;
const FOR_BUSES: f64 = 6.6;
/// The most metres from the middle of the carriageway to a lane's.
const INNER_LANE: f64 = 1.7;
/// The cosine of the sharpest turn.
const SHARPEST: f64 = -0.45;
/// Metres between the points of a lane.
const GRAIN: f64 = 2.0;

/// What goes round a circuit.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Mix {
    /// Cars and buses, on main roads alone.
    Buses,
    /// Cars, mostly on main roads.
    Cars,
    /// Cars and cyclists, at the cyclists' pace.
    Local,
    /// Cyclists, on their own tracks.
    Cyclists,
}

/// A pedestrian crossing, as one lane meets it.
#[derive(Clone, Copy)]
pub(super) struct Crossing {
    pub(super) at: DVec3,
    /// Where its traffic light would stand, on a main road.
    pub(super) light: Option<DVec2>,
}

#[derive(Clone)]
pub(super) struct Circuit {
    /// A metre apart. The last leads to the first.
    pub(super) points: Vec<DVec3>,
    pub(super) crossings: Vec<Crossing>,
    pub(super) mix: Mix,
    /// 1 if the kerb is on the right.
    pub(super) side: f64,
    /// Whether it has a dead end, where there is room for only one vehicle to turn.
    pub(super) turns_back: bool,
}

/// One way along a piece of street.
struct Lane {
    /// The nodes that it leaves and reaches.
    ends: [usize; 2],
    points: Vec<DVec3>,
    crossings: Vec<Crossing>,
    mix: Mix,
    /// Whether the only way on is back.
    is_a_dead_end: bool,
}

impl Lane {
    fn heading(&self, from: usize) -> DVec2 {
        (self.points[from + 1] - self.points[from]).xz().normalize_or_zero()
    }

    /// The cosine of the turn into another.
    fn straightness(&self, next: &Self) -> f64 {
        self.heading(self.points.len() - 2).dot(next.heading(0))
    }
}

/// Of the streets that lie wholly within `square`. `side` is 1 for traffic on the right.
pub(super) async fn of(layout: &Layout, land: &Land, square: Bounds, side: f64, budget: &Budget) -> Vec<Circuit> {
    let (mut lanes, walls) = (Vec::new(), buildings_without_lots(layout));
    budget.spend(200 * walls.size()).await;
    let graph = layout.graph(|street| street.class.is_for_vehicles(), budget).await;
    for edge in &graph.edges {
        let street = graph.line(edge);
        budget.spend(400).await;
        let bounds = street.bounds();
        let is_driven = street.structure != Structure::Passage;
        if is_driven && square.contains(bounds.min) && square.contains(bounds.max) && street.length() > 0.1 {
            let is_clear = |lane: &Lane| street.structure != Structure::Ground || !grazes(lane, &walls);
            lanes.extend(lanes_of(&street, edge.ends, land, side).into_iter().filter(is_clear));
            budget.spend(300 * street.length() as usize).await;
        }
    }
    graph.free(budget).await;
    let mut ways_on = FxHashMap::<usize, usize>::default();
    lanes
        .iter()
        .filter(|lane| lane.mix != Mix::Cyclists)
        .for_each(|lane| *ways_on.entry(lane.ends[0]).or_default() += 1);
    lanes.iter_mut().for_each(|lane| lane.is_a_dead_end = ways_on.get(&lane.ends[1]) == Some(&1));

    let (mut is_taken, mut circuits) = (vec![false; lanes.len()], Vec::new());
    // Main roads first, so that their traffic stays on them. A second try finds some of what the first gave up on.
    let on_the_road = [Mix::Buses, Mix::Cars, Mix::Local];
    for mixes in [&[Mix::Cyclists], &on_the_road[..1], &on_the_road[..2], &on_the_road, &on_the_road] {
        let is_open = lanes.iter().zip(&is_taken).map(|(lane, is_taken)| !is_taken && mixes.contains(&lane.mix));
        for cycle in cycles(&lanes, is_open.collect(), mixes.contains(&Mix::Local), budget).await {
            cycle.iter().for_each(|&lane| is_taken[lane] = true);
            let circuit = joined(&cycle.iter().map(|&lane| &lanes[lane]).collect::<Vec<&Lane>>(), side);
            budget.spend(60 * circuit.points.len()).await;
            circuits.push(circuit);
        }
    }
    budget.free(lanes, 50).await;
    circuits
}

fn lanes_of(street: &Street, ends: [usize; 2], land: &Land, side: f64) -> Vec<Lane> {
    let driven = street.section.map_or(-street.width / 2.0..street.width / 2.0, CrossSection::driven);
    let (middle, width) = (driven.start.midpoint(driven.end), driven.end - driven.start);
    let mix = match street.class {
        StreetClass::Main if width >= if street.is_one_way { FOR_BUSES / 2.0 } else { FOR_BUSES } => Mix::Buses,
        StreetClass::Local => Mix::Local,
        _ => Mix::Cars,
    };
    let mut lanes = Vec::new();
    if street.is_one_way || width < TWO_WAY {
        let is_forward = street.is_one_way || Rng::new(street.id, Purpose::Traffic).happens(0.5);
        lanes.extend(lane(street, ends, land, if is_forward { 1.0 } else { -1.0 }, middle, mix));
    } else {
        let aside = side * (width / 4.0).min(INNER_LANE);
        lanes
            .extend([1.0, -1.0].into_iter().filter_map(|way| lane(street, ends, land, way, middle + way * aside, mix)));
    }
    if let Some(section) = street.section.filter(|section| section.cycle_track >= 1.0) {
        // Its outer part, since posts stand along the kerb.
        let aside = side * (street.width / 2.0 + section.verge + section.cycle_track - 0.4);
        lanes.extend(
            [1.0, -1.0].into_iter().filter_map(|way| lane(street, ends, land, way, way * aside, Mix::Cyclists)),
        );
    }
    lanes
}

/// `way` is 1 to go along the street and −1 against it. `None` where some of it is not built.
fn lane(street: &Street, mut ends: [usize; 2], land: &Land, way: f64, aside: f64, mix: Mix) -> Option<Lane> {
    let (line, length) = (street.line(), street.length());
    let point = |along: f64| {
        let [behind, ahead] = [-GRAIN, GRAIN].map(|step| line.at((along + step).clamp(0.0, length)).0);
        let at = line.at(along).0 + (ahead - behind).normalize_or_zero().perp() * aside;
        Some(DVec3::new(at.x, street.height_beside(along, at, |point| land.height(point))?, at.y))
    };
    let count = (length / GRAIN).ceil();
    let mut points =
        (0..=count as u32).map(|step| point(length * f64::from(step) / count)).collect::<Option<Vec<DVec3>>>()?;

    if way < 0.0 {
        points.reverse();
        ends.reverse();
    }
    let own = street.crossings.iter().map(|along| along - street.offset).filter(|along| (0.0..=length).contains(along));
    let crossing = |along: f64| {
        let has_a_light = street.class == StreetClass::Main && mix != Mix::Cyclists;
        Some(Crossing { at: point(along)?, light: has_a_light.then(|| street.light_at(along, way)) })
    };
    Some(Lane { ends, points, crossings: own.filter_map(crossing).collect(), mix, is_a_dead_end: false })
}

type Walls<'a> = RTree<GeomWithData<Rectangle<[f64; 2]>, &'a Building>>;

/// No boundary keeps these off a street, whose width may be a guess.
fn buildings_without_lots(layout: &Layout) -> Walls<'_> {
    let buildings = layout.buildings().filter(|(lot, _)| !lot.has_boundary()).map(|(_, building)| building);
    let boxed = buildings
        .map(|it| GeomWithData::new(Rectangle::from_corners(it.bounds().min.into(), it.bounds().max.into()), it));
    RTree::bulk_load(boxed.collect())
}

fn grazes(lane: &Lane, walls: &Walls<'_>) -> bool {
    /// Half a vehicle, and the half block by which a wall may stand out of its outline.
    const ROOM: f64 = 1.3;
    lane.points.iter().map(|point| point.xz()).any(|point| {
        walls.locate_within_distance(point.into(), ROOM * ROOM).any(|wall| wall.data.shape.depth(point) > -ROOM)
    })
}

/// Goes as straight on as it can, takes out a cycle wherever it comes back to a node, and backs out of dead ends.
async fn cycles(lanes: &[Lane], mut is_open: Vec<bool>, may_turn_back: bool, budget: &Budget) -> Vec<Vec<usize>> {
    let (mut leaving, mut cycles) = (FxHashMap::<usize, Vec<usize>>::default(), Vec::new());
    (0..lanes.len()).filter(|&it| is_open[it]).for_each(|it| leaving.entry(lanes[it].ends[0]).or_default().push(it));
    for first in 0..lanes.len() {
        let mut path = Vec::from_iter(std::mem::take(&mut is_open[first]).then_some(first));
        while let Some(last) = path.last().map(|&last| &lanes[last]) {
            let straightness = |next: usize| last.straightness(&lanes[next]);
            let follows = |next: usize| {
                lanes[next].ends[0] == last.ends[1]
                    && (straightness(next) > SHARPEST || may_turn_back && last.is_a_dead_end)
            };
            let onward =
                leaving.get(&last.ends[1]).into_iter().flatten().copied().filter(|&it| is_open[it] && follows(it));
            if let Some(start) = path.iter().position(|&lane| follows(lane)) {
                cycles.push(path.split_off(start));
            } else if let Some(next) = onward.max_by(|&a, &b| straightness(a).total_cmp(&straightness(b))) {
                is_open[next] = false;
                path.push(next);
            } else {
                path.pop();
            }
            budget.spend(200 + 3 * path.len()).await;
        }
    }
    cycles
}

/// Each lane gives up its ends to a curve through the junction.
fn joined(lanes: &[&Lane], side: f64) -> Circuit {
    let turns = || lanes.iter().zip(lanes.iter().cycle().skip(1));
    let turns_back = turns().any(|(lane, next)| lane.straightness(next) <= SHARPEST);
    let is_all = |mix: Mix| !turns_back && lanes.iter().all(|lane| lane.mix == mix);
    let local: usize = lanes.iter().filter(|lane| lane.mix == Mix::Local).map(|lane| lane.points.len()).sum();
    let mix = match [Mix::Cyclists, Mix::Buses].into_iter().find(|&mix| is_all(mix)) {
        Some(mix) => mix,
        None if 2 * local > lanes.iter().map(|lane| lane.points.len()).sum() => Mix::Local,
        None => Mix::Cars,
    };
    let given_up = match mix {
        Mix::Local | Mix::Cars => 2,
        Mix::Buses => 3,
        Mix::Cyclists => 4,
    };
    let kept = |lane: &Lane| {
        let cut = given_up.min((lane.points.len() - 1) / 2);
        lane.points[cut..lane.points.len() - cut].to_vec()
    };
    let mut corners: Vec<DVec3> = Vec::new();
    for (lane, next) in turns() {
        corners.extend(kept(lane));
        let (from, to) = (corners[corners.len() - 1], kept(next)[0]);
        let [leaving, arriving] = [lane.heading(lane.points.len() - 2), next.heading(0)]
            .map(|it| DVec3::new(it.x, 0.0, it.y) * 0.4 * from.distance(to));
        corners.extend((1..6).map(|step| bezier([from, from + leaving, to - arriving, to], f64::from(step) / 6.0)));
    }
    let crossings = lanes.iter().flat_map(|lane| lane.crossings.iter().copied()).collect();
    Circuit { points: evenly(&smoothed(&evenly(&corners))), crossings, mix, side, turns_back }
}

fn bezier([a, b, c, d]: [DVec3; 4], share: f64) -> DVec3 {
    let middle = b.lerp(c, share);
    a.lerp(b, share).lerp(middle, share).lerp(middle.lerp(c.lerp(d, share), share), share)
}

/// Points about a metre apart around a closed line.
fn evenly(ring: &[DVec3]) -> Vec<DVec3> {
    let sides =
        || ring.iter().zip(ring.iter().cycle().skip(1)).map(|(&from, &to)| (from, to, from.xz().distance(to.xz())));
    let length: f64 = sides().map(|(.., length)| length).sum();
    let (step, mut points, mut passed) = (length / length.round().max(1.0), Vec::new(), 0.0);
    for (from, to, side) in sides() {
        while (points.len() as f64) * step < (passed + side).min(length - step / 2.0) {
            points.push(from.lerp(to, (points.len() as f64 * step - passed) / side));
        }
        passed += side;
    }
    points
}

fn smoothed(ring: &[DVec3]) -> Vec<DVec3> {
    let around = |index: usize| (0..3).map(|step| ring[(index + step) % ring.len()]).sum::<DVec3>() / 3.0;
    (0..ring.len()).map(around).collect()
}
