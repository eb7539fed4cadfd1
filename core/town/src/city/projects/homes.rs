//! Divides a rebuilt district into lots, and meets its number of homes.

use std::sync::Arc;

use borough_space::{Polyline, Region, lerp};
use glam::DVec2;

use super::builder::ground_of;
use super::demolition::as_a_green;
use super::districts::ClearedDistrict;
use super::notes::{unplaced, why};
use super::{Outcome, ProjectBuilder};
use crate::city::amenities::{Amenity, Origin};
use crate::city::parcels::{Tract, divide_drawn};
use crate::city::zone::CENTRAL;
use crate::city::{Vacancy, Vacant, Zone};
use crate::layout::{ChangeKind, Lot, Street, StreetClass, Use};
use crate::scenario::{Area, Parameters};

/// The share by which the homes may miss their number, and by which the search overshoots it. A few lots that become
/// greens then take away the rest.
const TOLERANCE: f64 = 0.03;
const OVERSHOOT: f64 = 0.015;
/// The most times that a district is divided.
const TRIES: usize = 6;
/// The remoteness of a district of detached houses.
const SUBURBAN: f64 = 0.6;
/// Lots keep this many metres inside the boundary, so that no rounding in an export takes a wall across it.
const INSIDE: f64 = 0.05;
/// Water of fewer m² than this gets no promenade.
const POND: f64 = 2000.0;

/// One way of dividing a district.
struct Division {
    density_bias: f64,
    lots: Vec<Lot>,
    vacant: Vec<Vacant>,
    lanes: Vec<Street>,
    homes: f64,
}

/// The land that is divided, and all that each try at it reads.
struct Land<'a> {
    tract: Tract<'a>,
    zone: &'a Zone,
    free: Vec<Region>,
    ways: Vec<Arc<Street>>,
    /// The homes that count toward its number, in the buildings that stand there already.
    homes: f64,
}

impl ProjectBuilder<'_> {
    pub(super) async fn fill(&mut self, site: &ClearedDistrict<'_>) {
        let district = site.district;
        let bounds = site.ground.bounds().grown(20.0);
        if site.open.is_empty() {
            self.shortfalls[site.index] = Some("it has no ground to build on".into());
            return self.warn_of(district, "is left as it is, because nothing in it can be cleared".into());
        }
        let parameters = self.district_keys[site.index].clone();
        let has_own_heights = district.names("buildings.max_floors");
        // It is a town centre, unless its keys are those of a town that is mostly detached houses.
        let is_a_town = parameters.core_share >= 0.5 || has_own_heights && parameters.max_floors >= 4;
        let core_share = if is_a_town { parameters.core_share.max(0.5) } else { 0.0 };
        let remoteness = if is_a_town { CENTRAL } else { SUBURBAN };
        let zone = Zone {
            parameters: Parameters { core_share, ..parameters },
            remoteness,
            has_own_heights,
            density_bias: 0.0,
        };

        let ways = self.ways_near(bounds).await;
        let mut taken: Vec<Vec<DVec2>> =
            ways.iter().filter(|way| way.is_drawn).flat_map(|way| way.outlines()).collect();
        let counts_new_homes = self.generator.parameters().counts_new_homes;
        // The green that a removed building leaves is free to be built on again.
        let is_taken = |kind: ChangeKind| kind != ChangeKind::Demolished || !counts_new_homes;
        let drawn = self
            .lots_near(bounds)
            .await
            .into_iter()
            .filter(|lot| lot.change.as_ref().is_some_and(|it| is_taken(it.kind)));
        taken.extend(drawn.flat_map(|lot| ground_of(&lot)));
        taken.extend(site.ground.sides().map(|side| Polyline(&[side.from, side.to]).outline(INSIDE)));
        let near = self.waters.iter().map(|(water, _)| water).filter(|water| water.bounds().touches(bounds));
        let (shores, ponds): (Vec<&Region>, Vec<&Region>) = near.partition(|water| water.area() > POND);
        taken.extend(ponds.into_iter().flat_map(|pond| pond.with_margin(2.0)));
        let waters: Vec<Vec<DVec2>> = shores.into_iter().flat_map(Region::rings).map(<[DVec2]>::to_vec).collect();
        let before = self.outcome(&district.area).await;
        let pinned = self.pins_in(site).map(|pin| Amenity { purpose: pin.purpose, at: pin.at, origin: Origin::Pinned });
        let tract = Tract {
            amenities: pinned.collect(),
            high_streets: ways
                .iter()
                .filter(|it| it.is_drawn && it.class == StreetClass::Main)
                .map(|it| it.id)
                .collect(),
            parkland: before.parkland,
            waters: &waters,
            ..self.tract(site.ground.clone(), &zone, self.grade_over(bounds).await, site.key())
        };
        let free = self.left_of(&Region::gathered(&site.open), &taken).await;
        let mut land = Land {
            tract,
            zone: &zone,
            free,
            ways,
            homes: if counts_new_homes { before.new_homes } else { before.homes },
        };

        if zone.parameters.is_masterplanned {
            let Land { tract, free, ways, homes, .. } = land;
            return self.masterplan(site, &tract, free, &ways, homes).await;
        }

        let mut division = land.divide(0.0).await;
        let mut greens = Vec::new();
        if let Some(wanted) = district.homes.map(f64::from) {
            division = land.meet(wanted, division).await;
            greens = division.thin_out(wanted, site.ground.centroid(), zone.parameters.dwelling_area);
        }
        for complaint in division.complaints(&land, district.homes) {
            self.warn_of(district, complaint);
        }
        self.shortfalls[site.index] = district.homes.and_then(|wanted| division.why_it_misses(&land, wanted.into()));
        if let Some(envelope) = self.envelope_of(site).await {
            division.lots = std::mem::take(&mut division.lots)
                .into_iter()
                .filter_map(|lot| self.kept_under(&envelope, lot))
                .collect();
            self.shortfalls[site.index] = Some("`protect_daylight` binds".into());
        }
        let rules = rules(&zone.parameters, &division, district.homes);
        for lot in division.lots {
            let why = why(&lot, &land.tract, &rules);
            self.add_lot(lot, ChangeKind::Rebuilt, &format!("rebuilt in `{}`: {why}", district.name));
        }
        for lot in greens {
            self.add_lot(
                lot,
                ChangeKind::Rebuilt,
                &format!("rebuilt in `{}`: left green, as `homes` is met without it", district.name),
            );
        }
        self.layout.streets.extend(division.lanes.into_iter().map(Arc::new));
        self.project.vacant.extend(division.vacant);
    }

    /// Warns of a district whose homes miss their number, once all that is drawn has been carried out.
    pub(super) async fn check_homes(&mut self, index: usize) {
        let district = &self.proposal.districts[index];
        let p = self.generator.parameters();
        let Some(wanted) = district.homes.map(f64::from) else { return };
        let mut lots = self.lots_near(district.area.bounds()).await;
        lots.retain(|lot| self.district_at(lot.middle) == Some(index) && (lot.is_new() || !p.counts_new_homes));
        let homes = lots.iter().map(|lot| lot.dwellings(p.dwelling_area)).sum::<f64>() + 0.0;
        if (homes - wanted).abs() > TOLERANCE * wanted {
            let changed = || {
                if district.is_only_cleared {
                    "it is frozen, so it has those that are drawn".into()
                } else {
                    "some of its buildings are removed or changed after it is laid out".into()
                }
            };
            let cause = self.shortfalls[index].take().unwrap_or_else(changed);
            let new = if p.counts_new_homes { "new " } else { "" };
            self.warn_of(district, format!("fits {homes} {new}homes, not {wanted}: {cause}"));
        }
    }

    /// Of the lots whose middles lie in it, as a study counts them.
    pub(super) async fn outcome(&self, area: &Area) -> Outcome {
        let mut lots = self.lots_near(area.bounds()).await;
        lots.retain(|lot| area.contains(lot.middle));
        self.budget.spend(200 * lots.len()).await;
        let buildings = || lots.iter().filter_map(|lot| lot.building.as_ref());
        let dwellings = |lot: &Arc<Lot>| lot.dwellings(self.generator.parameters().dwelling_area);
        Outcome {
            area: area.clone(),
            homes: lots.iter().map(dwellings).sum(),
            new_homes: lots.iter().filter(|lot| lot.is_new()).map(dwellings).sum(),
            buildings: buildings().count(),
            floor_area: buildings().map(|building| building.floor_area()).sum(),
            parkland: lots.iter().filter(|lot| lot.purpose == Use::Park).map(|lot| lot.area()).sum(),
            laid_out: Default::default(),
        }
    }
}

impl Land<'_> {
    async fn divide(&mut self, density_bias: f64) -> Division {
        let zone = self.zone;
        let mut lanes = Vec::new();
        self.tract.zone = Box::new(move |_| Zone { density_bias, ..zone.clone() });
        let (lots, vacant) = divide_drawn(&self.tract, self.free.clone(), &self.ways, &mut lanes).await;
        let counted = lots.iter().filter(|lot| self.tract.shape.contains(lot.middle));
        let homes = self.homes + counted.map(|lot| lot.dwellings(zone.parameters.dwelling_area)).sum::<f64>();
        Division { density_bias, lots, vacant, lanes, homes }
    }

    /// The division with the fewest homes that are enough, or else with the most.
    async fn meet(&mut self, wanted: f64, mut best: Division) -> Division {
        let p = &self.zone.parameters;
        let least = f64::from(p.min_floors);
        let usual = best.mean_floors();
        let most = f64::from(p.max_floors);
        // Homes go about as floors do, and below the least floors as coverage does.
        let bias_for = |floors: f64| match floors {
            _ if floors >= usual => ((floors - usual) / (most - usual).max(0.01)).min(1.0),
            _ if floors >= least => -(usual - floors) / (usual - least),
            _ => lerp(-1.0, -2.0, (1.8 * (1.0 - floors / least)).min(1.0)),
        };
        let mut floors = usual;
        let mut last = (best.density_bias, best.homes);
        let enough = (1.0 - TOLERANCE / 3.0) * wanted;
        for _ in 1..TRIES {
            floors *= (1.0 + OVERSHOOT) * (wanted - self.homes).max(1.0) / (last.1 - self.homes).max(1.0);
            let density_bias = bias_for(floors);
            if (enough..=(1.0 + 2.0 * TOLERANCE) * wanted).contains(&best.homes) || density_bias == last.0 {
                break;
            }
            let next = self.divide(density_bias).await;
            last = (density_bias, next.homes);
            if if best.homes < enough { next.homes > best.homes } else { (enough..best.homes).contains(&next.homes) } {
                best = next;
            }
        }
        best
    }
}

impl Division {
    /// Of the buildings with homes, by their footprints.
    fn mean_floors(&self) -> f64 {
        let homes =
            self.lots.iter().filter(|lot| lot.floor_area(Use::Home) > 0.0).filter_map(|lot| lot.building.as_ref());
        let (floors, area) =
            homes.fold((0.0, 0.0), |sum, it| (sum.0 + it.area() * f64::from(it.floors), sum.1 + it.area()));
        (floors / f64::max(area, 1.0)).max(1.0)
    }

    /// Turns homes into greens, from the rim inward, while that brings it nearer to `wanted`. It gives those greens.
    fn thin_out(&mut self, wanted: f64, centre: DVec2, dwelling_area: f64) -> Vec<Lot> {
        let mut greens = Vec::new();
        self.lots.sort_by_cached_key(|lot| (lot.purpose != Use::Home, -lot.middle.distance(centre) as i64));
        for lot in std::mem::take(&mut self.lots) {
            let homes = lot.dwellings(dwelling_area);
            let excess = self.homes - wanted;
            let is_spare =
                homes > 0.0 && excess > TOLERANCE / 3.0 * wanted && homes <= excess + TOLERANCE / 3.0 * wanted;
            match as_a_green(&lot).filter(|_| is_spare) {
                Some(green) => {
                    self.homes -= homes;
                    greens.push(green);
                }
                None => self.lots.push(lot),
            }
        }
        greens
    }

    /// The ends of sentences that begin with the district.
    fn complaints(&self, land: &Land<'_>, wanted: Option<i32>) -> Vec<String> {
        let mut complaints = Vec::new();
        let built = self.lots.iter().filter(|lot| lot.building.is_some()).count();
        let count = |reason: Vacancy| self.vacant.iter().filter(|it| it.reason == reason).count();
        let reasons = [Vacancy::Flooded, Vacancy::TooSteep, Vacancy::TooSmall, Vacancy::TooHigh];
        let vacancy = reasons.into_iter().max_by_key(|&it| count(it)).filter(|&it| count(it) > built);
        if built == 0 && wanted != Some(0) || vacancy.is_some() {
            let cause = match vacancy {
                Some(vacancy) => vacancy.explanation(),
                None if land.ways.iter().any(|way| way.is_drawn) => {
                    "its streets, parks and pinned places leave no room for a lot (city.park_share, streets.spacing_m)"
                }
                None => "no street has room in it (streets.spacing_m, streets.width_m)",
            };
            complaints.push(format!("is left empty or nearly so, because {cause}"));
        }
        complaints.extend(unplaced(&land.tract, self.lots.iter()));
        complaints
    }

    /// `None` if it meets the number of homes.
    fn why_it_misses(&self, land: &Land<'_>, wanted: f64) -> Option<String> {
        let p = &land.zone.parameters;
        let built = self.lots.iter().filter(|lot| lot.building.is_some()).count();
        let too_steep = self.vacant.iter().filter(|it| it.reason == Vacancy::TooSteep).count();
        Some(match self.homes > wanted {
            _ if (self.homes - wanted).abs() <= TOLERANCE * wanted => return None,
            true if land.homes > wanted => {
                format!(
                    "the buildings that {}are drawn have {}",
                    if p.counts_new_homes { "" } else { "stay or " },
                    land.homes
                )
            }
            true => "no whole number of buildings comes nearer (`lots.width_m`)".into(),
            false if too_steep > built => Vacancy::TooSteep.explanation().into(),
            false if built == 0 => "it has no ground to build on".into(),
            false if self.mean_floors() < f64::from(p.max_floors) - 1.0 && p.daylight_ratio > 0.0 => {
                format!("`buildings.daylight_ratio` ({}) binds before `buildings.max_floors` does", p.daylight_ratio)
            }
            false => format!("`buildings.max_floors` ({}) binds", p.max_floors),
        })
    }
}

/// What decided the size of a district's ordinary buildings.
fn rules(p: &Parameters, division: &Division, homes: Option<i32>) -> String {
    let density_bias = match (homes, division.density_bias) {
        (None, _) | (_, -0.1..0.1) => String::new(),
        (Some(homes), ..-1.0) => format!(", low and sparse for {homes} homes"),
        (Some(homes), ..0.0) => format!(", leaning low for {homes} homes"),
        (Some(homes), _) => format!(", leaning high for {homes} homes"),
    };
    format!("{} to {} floors (buildings.min_floors, buildings.max_floors){density_bias}", p.min_floors, p.max_floors)
}
