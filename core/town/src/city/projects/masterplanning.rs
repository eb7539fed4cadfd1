//! Fills a cleared district by the rules of a masterplan.

use std::sync::Arc;

use borough_space::{Polyline, Purpose, Region};
use glam::DVec2;

use super::ProjectBuilder;
use super::builder::is_faced;
use super::districts::ClearedDistrict;
use super::freezing::mark_of;
use super::notes::{unplaced, why};
use crate::city::buildings::most_floors;
use crate::city::masterplan::{AROUND, Masterplan, Outline, Recipe, Site};
use crate::city::parcels::{Tract, set_aside};
use crate::layout::{ChangeKind, Lot, Street, Structure, Use};

impl ProjectBuilder<'_> {
    /// `homes` are those that count toward its number, in the buildings that stand there already.
    pub(super) async fn masterplan(
        &mut self,
        site: &ClearedDistrict<'_>,
        tract: &Tract<'_>,
        free: Vec<Region>,
        ways: &[Arc<Street>],
        homes: f64,
    ) {
        let district = site.district;
        let p = tract.parameters;
        let generator = self.generator;
        let envelope = self.envelope_of(site).await;
        let mut lanes = Vec::new();
        let (public, blocks) = set_aside(tract, free, ways, site.heart, &mut lanes).await;
        let blocks = self.clear_of_tunnels(blocks, tract).await;
        let park = public
            .iter()
            .filter(|lot| lot.purpose == Use::Park)
            .max_by(|a, b| a.shape.thickness().total_cmp(&b.shape.thickness()));
        let heart = park.map_or(site.heart, |park| park.middle);
        let rules = format!("{} to {} floors (buildings.min_floors, buildings.max_floors)", p.min_floors, p.max_floors);
        for mut lot in public {
            // As a mark, so that it is the same once it is frozen.
            let mark = lot.building.is_none().then(|| mark_of(&lot, p)).filter(|mark| mark.check().is_ok());
            if let Some(mark) = mark {
                lot = self.lot_for(&mark, None, &tract.grade, ways).await.unwrap_or(lot);
            }
            if let Some(lot) = envelope.iter().try_fold(lot, |lot, envelope| self.kept_under(envelope, lot)) {
                let note = format!("rebuilt in `{}`: {}", district.name, why(&lot, tract, &rules));
                self.add_lot(lot, ChangeKind::Rebuilt, &note);
            }
        }
        self.layout.streets.extend(lanes.into_iter().map(Arc::new));

        let around = site.ground.bounds().grown(AROUND);
        let ways = self.ways_near(site.ground.bounds().grown(40.0)).await;
        let lots = self.lots_near(around).await;
        let shops: Vec<DVec2> =
            tract.amenities.iter().filter(|pin| pin.purpose == Use::Shop).map(|pin| pin.at).collect();
        let ground = |point: DVec2| {
            let height = generator.land.height(point);
            let level = tract.grade.at(point);
            let is_dry = generator.land.is_surveyed(point) || !generator.land.is_flooded(height);
            (is_dry && (height - level).abs() < 0.95 * generator.parameters().max_earthwork)
                .then(|| level + generator.land.lift(point))
        };
        let highest = site.ground.outline().iter().map(|&corner| tract.grade.at(corner)).fold(f64::MIN, f64::max);
        let own_streets =
            ways.iter().filter(|way| way.is_drawn && site.ground.contains(way.line().at(way.length() / 2.0).0));
        let plan = Site {
            blocks: &blocks,
            ways: &ways,
            fronted: ways.iter().filter(|way| is_faced(way)).cloned().collect(),
            standing: lots.iter().filter_map(|lot| Some((Outline::of(lot)?, lot.is_new()))).collect(),
            heart,
            attractions: [self.attractions_near(around), shops.clone()].concat(),
            shops,
            ground: &ground,
            envelope: envelope.as_ref(),
            most_floors: most_floors(generator.scenario.ceiling(), highest),
            kerb_spaces: own_streets.map(|way| way.parked_length()).sum::<f64>() / p.parking_bay,
        };
        let mut recipe = Recipe::of(district, p, site.character.as_ref());
        recipe.homes = recipe.homes.map(|wanted| (wanted - homes).max(0.0));
        let rng = generator.rng(Purpose::Lots).at(site.key());
        let Masterplan { marks, limit, complaints } = Masterplan::of(&plan, &recipe, generator, rng, self.budget).await;

        let mut has_a_building = false;
        for mark in &marks {
            let Ok(lot) = self.lot_for(mark, None, &tract.grade, &ways).await else { continue };
            has_a_building |= lot.building.is_some();
            let note = format!("rebuilt in `{}`: {}", district.name, reason_for(&lot, &rules));
            self.add_lot(lot, ChangeKind::Rebuilt, &note);
        }
        let is_empty = !has_a_building && recipe.homes != Some(0.0);
        let all = self.lots_near(around).await;
        let missing = unplaced(tract, all.iter().map(|lot| &**lot).filter(|lot| lot.is_new()));
        for complaint in
            is_empty.then(|| format!("is left empty, because {limit}")).into_iter().chain(complaints).chain(missing)
        {
            self.warn_of(district, complaint);
        }
        let has_too_many = district.homes.is_some_and(|wanted| homes > wanted.into());
        let built: f64 = all
            .iter()
            .filter(|lot| lot.is_new() && site.ground.contains(lot.middle))
            .map(|lot| lot.dwellings(p.dwelling_area))
            .sum();
        self.shortfalls[site.index] = district.homes.map(|wanted| match f64::from(wanted) - built {
            _ if has_too_many => format!("the buildings that are drawn have {homes}"),
            ..4.0 => "no whole number of buildings comes nearer".into(),
            _ => limit,
        });
    }

    /// Without the ground over tunnels that lie so shallow that they may break through it.
    async fn clear_of_tunnels(&self, blocks: Vec<Region>, tract: &Tract<'_>) -> Vec<Region> {
        /// In metres: from the ground down to such a tunnel's floor, and from its side to any lot.
        const SHALLOW: f64 = 6.0;
        const BESIDE: f64 = 2.0;
        let mut rings = Vec::new();
        for way in self
            .layout
            .streets
            .iter()
            .filter(|way| way.structure == Structure::Tunnel && way.bounds().touches(tract.shape.bounds()))
        {
            let floor = |at: DVec2| self.generator.land.height_of(way, way.line().nearest(at).0);
            let is_shallow = |at: DVec2, _| {
                tract.shape.contains(at) && floor(at).is_some_and(|floor| tract.grade.at(at) - floor < SHALLOW)
            };
            let stretches = way.line().stretches(BESIDE, is_shallow).into_iter().filter(|it| it.end > it.start);
            rings.extend(stretches.map(|it| Polyline(&way.line().between(it)).outline(way.half_width() + BESIDE)));
        }
        if rings.is_empty() { blocks } else { self.left_of(&Region::gathered(&blocks), &rings).await }
    }
}

fn reason_for(lot: &Lot, rules: &str) -> String {
    match (lot.purpose, lot.building.as_ref().and_then(|building| building.housing())) {
        (Use::Garden, _) => "shared ground that no lot needs".into(),
        (Use::Mixed | Use::Shop, _) => {
            format!("a shop where most people pass (floor_area_m2.shop, buildings.shop_ratio); {rules}")
        }
        (_, Some(housing)) => format!("part of its {} (mix); {rules}", housing.kind.plural()),
        (purpose, None) => format!("part of its floor area for that use (floor_area_m2.{}); {rules}", purpose.name()),
    }
}
