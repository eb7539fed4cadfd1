//! Clears a district, and finds where its park should be. [`streets`] then lays out its streets.

mod placer;
mod streets;

use std::sync::Arc;

use borough_space::document::printable;
use borough_space::{Region, indices};
use glam::{DVec2, IVec2};

use super::ProjectBuilder;
use super::builder::key_of;
use super::demolition::GRAZE;
use crate::city::masterplan::{AROUND, Character};
use crate::layout::Use;
use crate::scenario::{District, Mark, Pin, Subject};

/// How far beyond the boundary a new street may go to meet an old one, in metres.
pub(super) const STUB: f64 = 30.0;

/// Metres between the points of a line that are looked at.
const PROBE: f64 = 2.0;

/// A district that has been cleared.
pub(super) struct ClearedDistrict<'a> {
    pub(super) district: &'a District,
    pub(super) index: usize,
    /// All within its boundary that no later district takes.
    pub(super) ground: Region,
    /// What has been cleared of that.
    pub(super) open: Vec<Region>,
    /// The same without a map's water, in a masterplan.
    dry: Vec<Region>,
    /// The lots of the buildings that stay in it.
    pub(super) spared: Vec<Region>,
    /// Where its park should be.
    pub(super) heart: DVec2,
    /// That of the town around it, if it is to be like that.
    pub(super) character: Option<Character>,
}

impl ClearedDistrict<'_> {
    /// Sets its choices apart from those of any other, and of itself with another seed.
    pub(super) fn key(&self) -> IVec2 {
        let seed = self.district.seed.as_deref().unwrap_or("1");
        key_of(&[self.ground.bounds().min], xxhash_rust::xxh3::xxh3_64(seed.as_bytes()))
    }
}

impl<'a> ProjectBuilder<'a> {
    pub(super) async fn clear_district(&mut self, index: usize) -> ClearedDistrict<'a> {
        let district = &self.proposal.districts[index];
        let outline = |district: &District| Region::inside(district.area.outline());
        let later: Vec<Region> = self.proposal.districts[index + 1..].iter().map(outline).collect();
        let whole = outline(district);
        let mut spared = Vec::new();
        let ground = Region::gathered(&whole.without(later.iter().map(Region::outline)));
        for &point in &district.keep {
            if self.building_at(point).await.is_none() {
                self.warn_of(district, format!("has no building to keep at {:.0},{:.0}", point.x, point.y));
            }
        }
        for lot in self.lots_near(whole.bounds()).await {
            let Some(building) = &lot.building else { continue };
            if building.shape.lies_within(&whole) && !self.is_kept(&lot) {
                // All of its lot that lies outside stays a garden.
                if lot.shape.lies_within(&whole) { self.withdraw(&lot) } else { self.demolish(&lot).await }
            } else if building.shape.shared_area(&whole) > GRAZE {
                spared.push(lot.shape.clone().oriented());
            }
            self.budget.spend(3000 + 20 * whole.corner_count() + 2 * self.layout.lots.len()).await;
        }
        self.take_up_streets(&whole).await;
        let mut staying = self.standing(whole.bounds()).await;
        staying.extend(spared.iter().flat_map(Region::rings).map(<[DVec2]>::to_vec));
        let open = self.left_of(&ground, &staying).await;
        self.clear(&open).await;
        let waters = self.waters.iter().map(|(water, _)| water).filter(|it| it.bounds().touches(whole.bounds()));
        let waters: Vec<Vec<DVec2>> = waters.flat_map(Region::rings).map(<[DVec2]>::to_vec).collect();
        let p = &self.district_keys[index];
        let dry = if p.is_masterplanned && !waters.is_empty() {
            self.left_of(&Region::gathered(&open), &waters).await
        } else {
            open.clone()
        };
        let marks = if district.is_laid_out() { &self.proposal.marks[..] } else { &[] };
        let heart = heart_of(&ground, &dry, marks, p.park_share);
        let is_like_them = district.brief.is_like_its_neighbours && district.is_laid_out() && p.is_masterplanned;
        let character = is_like_them.then(|| Character::around(&whole, &self.layout, p.dwelling_area)).flatten();
        if let Some(Character { floors: [low, high], .. }) = character {
            let p = &mut self.district_keys[index];
            p.min_floors = if district.sets("buildings.min_floors") { p.min_floors } else { low.min(p.max_floors) };
            p.max_floors = if district.sets("buildings.max_floors") { p.max_floors } else { high.max(p.min_floors) };
        } else if is_like_them {
            self.warn_of(district, format!("has too few homes within {AROUND} m to be like them (`like_neighbours`)"));
        }
        ClearedDistrict { district, index, ground, open, dry, spared, heart, character }
    }

    /// `complaint` ends a sentence that begins with the district.
    pub(super) fn warn_of(&mut self, district: &District, complaint: String) {
        let warning = printable(&format!("district `{}` {complaint}", district.name));
        self.project.warnings.push((district.area.bounds(), warning));
    }

    pub(super) fn pins_in(&self, site: &ClearedDistrict<'_>) -> impl Iterator<Item = Pin> {
        self.proposal.marks.iter().filter_map(|mark| mark.as_a_pin()).filter(|pin| site.ground.contains(pin.at))
    }
}

/// The place that is nearest to the middle of a site, among those with room around them for its park, clear of what is drawn.
fn heart_of(site: &Region, open: &[Region], marks: &[Arc<Mark>], park_share: f64) -> DVec2 {
    /// The places that are tried along each side.
    const TRIES: i32 = 16;
    let bounds = site.bounds();
    let middle = site.centroid();
    let half = (park_share * site.area()).sqrt() / 2.0;
    let room =
        |at: DVec2| open.iter().filter(|it| it.bounds().contains(at)).map(|it| it.depth(at)).fold(-1e3, f64::max);
    // What changes or removes a building afterwards must not move the layout under it.
    let is_in_the_way = |mark: &&Arc<Mark>| match mark.subject {
        Subject::Street { .. } => true,
        Subject::Place(purpose) => purpose == Use::School,
        subject => matches!(subject, Subject::Building { .. }) && mark.is_an_outline(),
    };
    let from_a_mark =
        |at: DVec2| marks.iter().filter(is_in_the_way).map(|mark| mark.distance_to(at)).fold(f64::INFINITY, f64::min);
    let worth = |at: DVec2| room(at).min(from_a_mark(at)).min(half + 10.0) - 0.3 * at.distance(middle);
    let places = indices(IVec2::ZERO, IVec2::splat(TRIES))
        .map(|it| bounds.min + bounds.size() * it.as_dvec2() / f64::from(TRIES));
    places.map(|at| (worth(at), at)).max_by(|a, b| a.0.total_cmp(&b.0)).map_or(middle, |(_, at)| at)
}
