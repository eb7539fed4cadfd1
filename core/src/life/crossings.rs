//! The pedestrian crossings of the modelled ground, and the traffic lights that those of main roads have.

use borough_space::work::Budget;
use borough_space::{Segment, indices};
use borough_study::roads::{Link, Roads};
use borough_town::land::Land;
use borough_town::layout::{StreetClass, Structure};
use glam::{DVec2, DVec3, IVec2, Vec3Swizzles};
use rustc_hash::{FxHashMap, FxHashSet};

use super::signals::{Junction, Phase};

/// Metres before the middle of a crossing at which vehicles wait.
pub(super) const STOP_LINE: f64 = 3.2;
/// Whoever has to get over a street within so many metres of a crossing goes by that.
const DRAW: f64 = 16.0;
/// In metres: the side of a square of the grid, and how near to a square a crossing must be to be listed in it.
const SQUARE: f64 = 16.0;
const LISTED: f64 = 32.0;

pub(super) struct Crossing {
    /// Its middle.
    pub(super) at: DVec3,
    /// Of its street.
    pub(super) direction: DVec2,
    /// Metres from its middle to where the pavements begin, beyond any verge and cycle track; and to where they end.
    pub(super) pavement: [f64; 2],
    /// To the left, and to the right.
    pub(super) kerbs: [Kerb; 2],
    /// The part of its street's centre line that walkers cross by it.
    pub(super) serves: Segment,
    /// For those who come along its street, and for those who come against it.
    pub(super) lights: Option<[Light; 2]>,
    /// When walkers may set out: always where it has lights, and else only when it is crowded.
    pub(super) walkers_turn: Phase,
}

/// Where walkers wait at one end of a crossing.
#[derive(Clone, Copy)]
pub(super) enum Kerb {
    /// At the end itself.
    Roomy,
    /// That lies in another road, so they wait this many metres along the street from it.
    Aside(f64),
    /// There is no room, as on a narrow island. They take this crossing and the one before in one go.
    Cramped,
}

#[derive(Clone, Copy)]
pub(super) struct Light {
    /// Its post, at the height of the road.
    pub(super) at: DVec3,
    /// Toward those whom it is for.
    pub(super) facing: DVec2,
    pub(super) green: Phase,
    /// Whether anybody ever has to stop for it.
    pub(super) is_heeded: bool,
}

#[derive(Default)]
pub(super) struct Crossings {
    pub(super) all: Vec<Crossing>,
    /// For each link that has any, in order: the metres along it, and the place of a crossing.
    on_links: FxHashMap<Link, Vec<(f64, u32)>>,
    squares: FxHashMap<IVec2, Vec<u32>>,
}

impl Crossing {
    /// So many metres along a street, which the edge of `link` holds. `None` where that is not built.
    fn new(roads: &Roads, link: Link, along: f64, land: &Land) -> Option<Self> {
        /// A map may cut a street at a crossing. This many metres beyond the cut still count.
        const OVERHANG: f64 = 3.0;
        let graph = &*roads.graph;
        let street = link.street(graph);
        let (middle, direction) = street.line().at(along);
        let height = street.height_at(along, |point| land.height(point))?;
        let junction = Junction::of(graph, link, middle);
        let light = |way: f64| {
            let green = junction.green(middle, direction * way);
            let is_heeded = green.mean_wait(0.0) > 0.0 && (way > 0.0 || !street.is_one_way);
            Light { at: street.light_at(along, way).extend(height).xzy(), facing: -direction * way, green, is_heeded }
        };
        let has_lights = street.class == StreetClass::Main && street.structure == Structure::Ground;
        let lights = has_lights.then(|| [light(1.0), light(-1.0)]);
        let inner = street.width / 2.0 + street.section.map_or(0.0, |section| section.verge + section.cycle_track);
        let [behind, ahead] = [along, street.length() - along].map(|left| left.clamp(OVERHANG, DRAW));
        Some(Self {
            at: middle.extend(height).xzy(),
            direction,
            pavement: [inner, street.half_width().max(inner)],
            kerbs: [-1.0, 1.0].map(|side| Kerb::at(roads, middle + direction.perp() * side * inner, direction, side)),
            serves: Segment::new(middle - direction * behind, middle + direction * ahead),
            lights,
            walkers_turn: junction.walkers_turn(has_lights),
        })
    }

    /// The metres from its middle to a point: along its street, and to the right of that.
    pub(super) fn place_of(&self, point: DVec2) -> DVec2 {
        let offset = point - self.at.xz();
        DVec2::new(self.direction.dot(offset), self.direction.perp_dot(offset))
    }
}

impl Kerb {
    /// Walkers spread over so many metres each way along the kerb, and from so many to so many behind it.
    pub(super) const SPREAD: f64 = 1.1;
    pub(super) const DEPTH: [f64; 2] = [0.5, 2.0];

    /// For the end of a crossing at (x, z), which lies on one `side` of a street with a direction.
    fn at(roads: &Roads, end: DVec2, direction: DVec2, side: f64) -> Self {
        let has_room = |along: &f64| {
            let corners =
                [-Self::SPREAD, Self::SPREAD].map(|by| Self::DEPTH.map(|back| DVec2::new(along + by, side * back)));
            !corners.as_flattened().iter().any(|&corner| is_in_a_road(roads, end + direction.rotate(corner)))
        };
        match [0.0, 2.0, -2.0, 4.0, -4.0, 7.0, -7.0].into_iter().find(has_room) {
            Some(0.0) => Self::Roomy,
            Some(along) => Self::Aside(along),
            None => Self::Cramped,
        }
    }
}

impl Crossings {
    pub(super) async fn of(roads: &Roads, land: &Land, budget: &Budget) -> Self {
        let graph = &*roads.graph;
        let mut crossings = Self::default();
        let mut seen = FxHashSet::default();
        for (place, edge) in graph.edges.iter().enumerate() {
            let street = graph.street_of(edge);
            let links = Link::both_ways(place);
            let own = street.crossings.iter().map(|along| along - street.offset);
            for along in own.filter(|along| (edge.along.start - 0.02..edge.along.end + 0.02).contains(along)) {
                let is_new = street.class.is_for_vehicles() && seen.insert((edge.street, along.to_bits()));
                if let Some(crossing) = is_new.then(|| Crossing::new(roads, links[0], along, land)).flatten() {
                    crossings.add(crossing, links, [along - edge.along.start, edge.along.end - along]);
                    budget.spend(15_000).await;
                }
            }
            budget.spend(30).await;
        }
        crossings
    }

    /// It lies so many metres along each of two links.
    fn add(&mut self, crossing: Crossing, links: [Link; 2], metres: [f64; 2]) {
        let place = self.all.len() as u32;
        for (link, metres) in links.into_iter().zip(metres) {
            let others = self.on_links.entry(link).or_default();
            others.insert(others.partition_point(|(other, _)| *other < metres), (metres, place));
        }
        for square in indices(square_of(crossing.at.xz() - LISTED), square_of(crossing.at.xz() + LISTED)) {
            self.squares.entry(square).or_default().push(place);
        }
        self.all.push(crossing);
    }

    /// Those on a link, in order: the metres along it, and the green of any light there.
    pub(super) fn on(&self, link: Link) -> impl Iterator<Item = (f64, Option<Phase>)> {
        self.on_links.get(&link).into_iter().flatten().map(move |&(metres, place)| {
            let lights = self.all[place as usize].lights;
            (metres, lights.map(|lights| lights[usize::from(link.is_against())].green))
        })
    }

    /// With their places: all within 32 m of (x, z), and some more.
    pub(super) fn near(&self, point: DVec2) -> impl Iterator<Item = (u32, &Crossing)> {
        self.squares.get(&square_of(point)).into_iter().flatten().map(|&place| (place, &self.all[place as usize]))
    }
}

fn square_of(point: DVec2) -> IVec2 {
    (point / SQUARE).floor().as_ivec2()
}

/// Whether (x, z) lies on the carriageway of any street.
fn is_in_a_road(roads: &Roads, point: DVec2) -> bool {
    /// In metres: half the widest carriageway.
    const REACH: f64 = 12.0;
    let holds_it = |edge: usize| {
        let street = Link::both_ways(edge)[0].street(&roads.graph);
        street.class.is_for_vehicles() && street.line().nearest(point).1.distance(point) < street.width / 2.0 + 0.2
    };
    roads.nearest(point, REACH, holds_it).is_some()
}
