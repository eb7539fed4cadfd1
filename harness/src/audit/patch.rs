//! A large disc is audited in patches, each with a world of its own, so that memory stays that of one town.

use borough_core::town::layout::{Layout, Structure};
use borough_core::{Bounds, Street, StreetClass};
use glam::{DVec2, IVec2};

use super::House;

/// The radius of the largest disc that is audited whole, and the side of a larger one's patches, in metres.
const SIZE: f64 = 1000.0;
/// How far outside the disc, or outside a patch, a way may lead: a street inside may be joined to the rest only there.
const DETOUR: f64 = 900.0;
const PATCH_DETOUR: f64 = 300.0;

pub(super) struct Patch {
    pub(super) bounds: Bounds,
    /// How far from its middle ways are sought, in metres.
    pub(super) reach: f64,
    /// Whether it is all of the disc.
    pub(super) is_whole: bool,
    centre: DVec2,
    radius: f64,
}

impl Patch {
    pub(super) fn all(centre: DVec2, radius: f64) -> Vec<Self> {
        if radius <= SIZE {
            return vec![Self {
                bounds: Bounds::around(centre, radius),
                reach: radius + DETOUR,
                is_whole: true,
                centre,
                radius,
            }];
        }
        let count = (radius / SIZE + 0.5) as i32;
        let places = (-count..=count).flat_map(|z| (-count..=count).map(move |x| IVec2::new(x, z)));
        let squares = places.map(|place| Bounds::around(centre + place.as_dvec2() * SIZE, SIZE / 2.0));
        let reach = SIZE * std::f64::consts::FRAC_1_SQRT_2 + PATCH_DETOUR;
        let squares = squares.filter(|square| centre.clamp(square.min, square.max).distance(centre) <= radius);
        squares.map(|bounds| Self { bounds, reach, is_whole: false, centre, radius }).collect()
    }

    /// Those whose doors lie in it.
    pub(super) fn buildings<'a>(&self, layout: &'a Layout) -> Vec<House<'a>> {
        let is_inside = |(_, building): &House<'_>| {
            let door = building.door_point();
            door.distance(self.centre) <= self.radius && self.owns(door)
        };
        layout.buildings().filter(is_inside).collect()
    }

    /// Those that can be walked and reach into the disc.
    pub(super) fn streets<'a>(&self, layout: &'a Layout) -> Vec<&'a Street> {
        let is_wanted = |it: &&Street| {
            let nearest = it.points.iter().min_by(|a, b| a.distance(self.centre).total_cmp(&b.distance(self.centre)));
            let is_inside =
                it.distance_to(self.centre) <= self.radius && nearest.is_some_and(|&point| self.owns(point));
            it.class.is_graded() && it.is_walkable() && is_inside
        };
        let mut streets: Vec<&Street> = layout.streets.iter().map(|street| &**street).filter(is_wanted).collect();
        streets.sort_by_key(|street| street.id);
        streets
    }

    /// The point of a through road that is nearest to `point`. `None` if the player's own start will do, as it may not on a
    /// lot or in a real town: either can be a closed court.
    pub(super) fn start(&self, layout: &Layout, point: DVec2) -> Option<DVec2> {
        let ways = layout.streets.iter().filter(|it| it.is_walkable() && it.structure == Structure::Ground);
        let is_on_a_lot = layout.lots.iter().any(|lot| lot.contains(point));
        let rank = |way: &Street| match way.kind {
            Some(_) => Some(!way.class.is_for_vehicles()),
            None if way.is_drawn => None,
            None if self.is_whole => (is_on_a_lot && way.class != StreetClass::Path).then_some(false),
            None => (!matches!(way.class, StreetClass::Local | StreetClass::Path)).then_some(false),
        };
        let starts = ways
            .filter_map(|way| Some((rank(way)?, way)))
            .flat_map(|(rank, way)| way.points.iter().map(move |&at| (rank, at)));
        let starts = starts.filter(|(_, at)| at.distance(self.bounds.centre()) < self.reach - 50.0);
        starts.min_by_key(|(rank, at)| (*rank, at.distance(point) as u64)).map(|(_, at)| at)
    }

    fn owns(&self, point: DVec2) -> bool {
        self.is_whole || point.cmpge(self.bounds.min).all() && point.cmplt(self.bounds.max).all()
    }
}
