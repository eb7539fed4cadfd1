//! Puts shops into ground floors: at the amenities' points, along the high streets, and then where homes call for them.

use super::Divider;
use crate::city::amenities::Origin;
use crate::layout::{Building, Construction, Lot, StreetClass, Style, Use};

/// The remoteness within which every street is a high street.
const MARKET: f64 = 0.11;
/// A main road draws a shop as much as being this many metres nearer to the other shops does.
const PASSING_TRADE: f64 = 150.0;

impl Divider<'_> {
    pub(super) async fn open_shops(&mut self) {
        let p = self.tract.parameters;
        let city = self.tract.cell.as_ref().map(|cell| cell.city);
        let amenities = self.tract.amenities.iter();
        let corner_shops: Vec<_> =
            amenities.filter(|it| it.purpose == Use::Shop && !matches!(it.origin, Origin::Landmark(_))).collect();
        for shop in &corner_shops {
            let homes = self.lots.iter_mut().filter(|lot| lot.purpose == Use::Home);
            if let Some(lot) = homes.min_by(|a, b| a.middle.distance(shop.at).total_cmp(&b.middle.distance(shop.at))) {
                open_shop(lot);
                lot.purpose = if shop.origin == Origin::Pinned { Use::Shop } else { lot.purpose };
            }
        }
        let main_roads: Vec<u64> =
            self.ways.iter().filter(|(_, it)| it.class == StreetClass::Main).map(|(_, it)| it.id).collect();
        let centre = city.map_or(self.tract.shape.centroid(), |city| city.centre);
        let hub = corner_shops.first().map_or(centre, |shop| shop.at);
        let mut others = Vec::new();
        for index in 0..self.lots.len() {
            let lot = &self.lots[index];
            if lot.purpose != Use::Home || lot.building.as_ref().is_none_or(|it| it.style.is_detached()) {
                continue;
            }
            let is_on_a_high_street = self.tract.high_streets.contains(&lot.street)
                || city.is_some_and(|it| it.remoteness(lot.middle) < MARKET);
            let zone = self.zone(lot.middle);
            let mut rng = self.rng_at(lot.middle).with(7);
            if zone.remoteness >= zone.parameters.core_share {
                continue;
            } else if !is_on_a_high_street {
                let cost = lot.middle.distance(hub) - PASSING_TRADE * f64::from(main_roads.contains(&lot.street));
                others.push((cost + rng.between(0.0, 60.0), index));
            } else if rng.happens(zone.parameters.shop_share) {
                open_shop(&mut self.lots[index]);
            }
            self.tract.budget.spend(400).await;
        }
        let floor_area = |purpose: Use| self.lots.iter().map(|lot| lot.floor_area(purpose)).sum::<f64>();
        let mut missing = p.shop_ratio * floor_area(Use::Home) - floor_area(Use::Shop);
        others.sort_by(|a, b| a.0.total_cmp(&b.0));
        for (_, index) in others {
            let lot = &mut self.lots[index];
            let gained = lot.building.as_ref().map_or(0.0, Building::area);
            if gained < 2.0 * missing {
                open_shop(lot);
                missing -= gained;
            }
        }
    }
}

fn open_shop(lot: &mut Lot) {
    let Some(building) = &mut lot.building else { return };
    lot.purpose = if building.floors > 1 { Use::Mixed } else { Use::Shop };
    set_shop_front(building, true);
}

pub(in crate::city) fn set_shop_front(building: &mut Building, has_one: bool) {
    let Building { construction: Construction::Massed(massed), style, .. } = building else { return };
    massed.has_shop_front = has_one;
    *style = match *style {
        Style::Shop if !has_one => Style::Terrace,
        Style::Tower | Style::Courtyard => *style,
        _ if has_one && massed.fascia.is_some() => Style::Shop,
        other => other,
    };
}
