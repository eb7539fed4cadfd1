//! The lots that form along a drawn street, outside the rebuilt districts.

use borough_space::{Bounds, Polyline, Region};
use glam::DVec2;

use super::ProjectBuilder;
use super::builder::{ground_of, is_faced, key_of};
use super::districts::STUB;
use crate::city::Zone;
use crate::city::parcels::{Tract, divide_drawn};
use crate::city::zone::CENTRAL;
use crate::layout::{ChangeKind, Lot, StreetClass, Use};
use crate::scenario::{Mark, Scope, Subject};

/// In a real town, new houses are like those within this many metres.
const NEIGHBOURLY: f64 = 120.0;

impl ProjectBuilder<'_> {
    /// `points` is its centre line as it is built.
    pub(super) async fn line_with_lots(&mut self, mark: &Mark, points: &[DVec2]) {
        let Subject::Street { class, width } = mark.subject else { return };
        let ways = self.ways_near(Bounds::of(points).grown(1.0)).await;
        let own = |at: DVec2| Polyline(points).nearest(at).1.distance(at) < 3.0;
        let (pieces, others): (Vec<_>, Vec<_>) =
            ways.iter().partition(|way| way.is_drawn && way.points.iter().all(|&at| own(at)));
        let is_joined = pieces.iter().any(|way| !way.meetings.is_empty())
            || others.iter().any(|other| other.meetings.iter().any(|it| pieces.iter().any(|way| way.id == it.street)));
        if !is_joined {
            self.warn(mark, "joins no other street; end it on one, or draw another to it".into());
        }
        if class == StreetClass::Path || mark.details.is_bare || self.belongs_to_a_district(points) {
            return;
        }
        let (zone, reason) = self.zone_along(points).await;
        let depth = width.unwrap_or(zone.parameters.main_width) / 2.0 + zone.parameters.local_section().side();
        let band = Region::gathered(&Region::union([&Polyline(points).outline(depth + zone.parameters.lot_depth)[..]]));
        let bounds = band.bounds();
        let mut taken = self.standing(bounds).await;
        // It takes no ground that is in use, but for that behind a block's lots.
        let lots = self.lots_near(bounds).await;
        taken.extend(lots.iter().filter(|lot| lot.purpose != Use::Garden).flat_map(|lot| ground_of(lot)));
        taken.extend(self.proposal.districts.iter().map(|it| Region::inside(it.area.outline()).outline().to_vec()));
        taken
            .extend(self.waters.iter().filter(|it| it.0.bounds().touches(bounds)).flat_map(|it| it.0.with_margin(3.0)));
        let free = self.left_of(&band, &taken).await;
        if free.is_empty() {
            return;
        }
        let tract = Tract {
            is_faced: |way| way.is_drawn && way.class.is_for_vehicles() && is_faced(way),
            high_streets: pieces.iter().filter(|_| class == StreetClass::Main).map(|way| way.id).collect(),
            ..self.tract(band, &zone, self.grade_over(bounds).await, key_of(points, 0))
        };
        let (mut lots, vacant) = divide_drawn(&tract, free, &self.ways_near(bounds).await, &mut Vec::new()).await;
        lots.retain(|lot| lot.building.is_some());
        for lot in lots {
            self.clear(std::slice::from_ref(&lot.shape)).await;
            self.add_lot(lot, ChangeKind::Frontage, &format!("formed along {}, {reason}", mark.title()));
        }
        self.project.vacant.extend(vacant);
    }

    /// Whether a street runs in rebuilt districts, and leaves them by little more than its mouths.
    fn belongs_to_a_district(&self, points: &[DVec2]) -> bool {
        let grounds: Vec<Region> = self.proposal.districts.iter().map(|it| Region::inside(it.area.outline())).collect();
        let depth = |at: DVec2| grounds.iter().map(|ground| ground.depth(at)).fold(f64::MIN, f64::max);
        let depths: Vec<f64> = Polyline(points).samples(STUB / 2.0).map(depth).collect();
        depths.iter().any(|&depth| depth > 0.0) && depths.iter().all(|&depth| depth > -2.0 * STUB)
    }

    /// The rules for a street's lots, and where they come from.
    async fn zone_along(&self, points: &[DVec2]) -> (Zone, &'static str) {
        let middle = Polyline(points).at(Polyline(points).length() / 2.0).0;
        let generator = self.generator;
        let cities = generator.cities_near(Bounds::around(middle, 0.0));
        let districts = || generator.scenario.zones().filter(|district| district.area.contains(middle));
        let mut parameters = generator.parameters().clone();
        for district in districts() {
            district.apply(Scope::Neighbourhood, &mut parameters);
        }
        parameters.park_share = 0.0;
        parameters.lane_share = 0.0;
        parameters.chamfer = 0.0;
        let mut zone = Zone::among(districts(), parameters, cities.first(), middle);
        zone.remoteness = zone.remoteness.min(1.0);
        let lots = self.lots_near(Bounds::of(points).grown(NEIGHBOURLY)).await;
        let is_a_neighbour = |lot: &&Lot| Polyline(points).nearest(lot.middle).1.distance(lot.middle) < NEIGHBOURLY;
        let near = lots.iter().map(|lot| &**lot).filter(is_a_neighbour).filter(|lot| lot.purpose != Use::Other);
        let mut floors: Vec<i32> =
            near.filter(|lot| !lot.has_boundary()).flat_map(|lot| &lot.building).map(|it| it.floors).collect();
        if floors.is_empty() || zone.has_own_heights {
            return (zone, "by the keys that hold there");
        }
        floors.sort_unstable();
        let [low, median, high] = [1, 2, 3].map(|quarters| floors[(floors.len() - 1) * quarters / 4].max(1));
        zone.parameters.min_floors = low;
        zone.parameters.max_floors = high;
        zone.has_own_heights = true;
        zone.remoteness = if median >= 3 { CENTRAL } else { 1.0 };
        (zone, "as high as the mapped buildings around it")
    }
}
