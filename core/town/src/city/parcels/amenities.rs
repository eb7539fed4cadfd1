//! Gives each amenity its ground, before any ordinary lot.

use borough_space::HalfPlane;

use super::Divider;
use super::sites::{FreeSite, SiteRequest};
use crate::city::amenities::{Amenity, Landmark, Origin, SCHOOL_GROUNDS};
use crate::city::buildings;
use crate::city::buildings::Programme;
use crate::layout::{Landscaping, Use};

impl Divider<'_> {
    pub(super) async fn place_amenities(&mut self, is_due: fn(Use) -> bool) {
        let mut amenities: Vec<Amenity> =
            self.tract.amenities.iter().copied().filter(|it| is_due(it.purpose)).collect();
        // A landmark would break a district's heights, and a corner shop needs no ground of its own.
        amenities.retain(|it| match it.origin {
            Origin::Landmark(_) => !self.zone(it.at).has_own_heights,
            _ => it.purpose != Use::Shop,
        });
        for amenity in amenities {
            let wish = wish_of(amenity);
            for frontage in self.frontages_for(&wish).await {
                if let Some(offer) = self.offer(&wish, frontage).await
                    && self.accept(amenity, &offer).await
                {
                    self.take_site(&offer.plot.shape).await;
                    break;
                }
            }
        }
    }

    pub(super) async fn accept(&mut self, amenity: Amenity, FreeSite { plot, front }: &FreeSite) -> bool {
        match amenity.purpose {
            Use::Park => self.lay_out_park(plot, None),
            Use::Square if self.is_level(&plot.shape) => {
                let kind = if amenity.origin == Origin::Pinned { "square" } else { "market" };
                self.pave(plot.shape.clone(), Landscaping::Square, kind);
            }
            Use::Square => return false,
            purpose => {
                let zone = self.zone(front.origin);
                let rng = self.rng_at(amenity.at);
                let mut programme = Programme::for_amenity(&zone, purpose, rng);
                let fits = programme
                    .keep_under(self.tract.generator.scenario.ceiling(), self.grade().at(front.origin))
                    .is_ok();
                // It faces the street that it was offered, unless it is much larger facing another.
                let others = plot.frontage().filter(|side| side.length() > 12.0).map(HalfPlane::behind).take(8);
                let option = |(aim, worth): (HalfPlane, f64)| {
                    let site = self.site(plot, aim, programme.setback, programme.gap)?;
                    let design = buildings::for_amenity(&site, &programme, amenity)?;
                    Some((worth * design.footprint(), site, design))
                };
                let options = others.map(|aim| (aim, 1.0)).chain([(*front, 1.2)]).filter(|_| fits).filter_map(option);
                let Some((_, site, design)) = options.max_by(|a, b| a.0.total_cmp(&b.0)) else { return false };
                return self.erect(plot, &site, design, purpose).await.is_ok();
            }
        }
        true
    }
}

fn wish_of(amenity: Amenity) -> SiteRequest {
    let (area, breadth) = match (amenity.origin, amenity.purpose) {
        (_, Use::School) => {
            return SiteRequest { near: amenity.at, area: 13_000.0, limits: SCHOOL_GROUNDS, breadth: 1.0 };
        }
        (Origin::Landmark(Landmark::Minster), _) => (3200.0, 0.55),
        (Origin::Landmark(Landmark::Church), _) => (1700.0, 0.7),
        (Origin::Landmark(Landmark::MarketHall), _) => (1700.0, 1.4),
        (Origin::Landmark(Landmark::Station), _) => (4800.0, 1.5),
        (Origin::Landmark(Landmark::Factory), _) => (8000.0, 1.3),
        (_, Use::Park) => (4000.0, 1.2),
        (_, Use::Square) => (2200.0, 1.4),
        (_, Use::Civic) => (1900.0, 1.2),
        _ => (1300.0, 1.2),
    };
    SiteRequest { near: amenity.at, area, limits: 0.6 * area..1.35 * area, breadth }
}
