//! A proposal while it is carried out: the layout as it now is, and what has been done to it.

use std::sync::Arc;

use borough_space::document::printable;
use borough_space::work::Budget;
use borough_space::{Bounds, Polyline, Region};
use glam::{DVec2, IVec2};
use rustc_hash::{FxHashMap, FxHashSet};

use super::{Outcome, Project, Proposal};
use crate::city::parcels::{Tract, is_lane};
use crate::city::{Generator, Zone, furniture};
use crate::layout::{Change, ChangeKind, Grade, GroundKind, Layout, Lot, Street, StreetClass, Structure, position_id};
use crate::scenario::{Mark, Parameters};

/// Metres that are left free around a building whose lot is not known, and to each side of the path to a door.
const AROUND_A_WALL: f64 = 2.5;
pub(super) const BESIDE_A_PATH: f64 = 1.8;
/// How far beyond the ground that it changes a drawing may change a block, in metres: by an earthwork, and then by the
/// crown of a tree that grows there or no longer does.
const SIDE_EFFECTS: f64 = 20.0;

pub(super) struct ProjectBuilder<'a> {
    pub(super) generator: &'a Generator,
    pub(super) proposal: &'a Proposal,
    pub(super) budget: &'a Budget,
    pub(super) layout: Layout,
    pub(super) project: Project,
    /// The streets that have been cut, as they were.
    pub(super) uncut: FxHashMap<u64, Arc<Street>>,
    /// The ground of drawn buildings and places.
    pub(super) reserved: Vec<Region>,
    /// A map's waters, each with the height of its surface.
    pub(super) waters: Vec<(Region, f64)>,
    /// The keys within each of the proposal's districts.
    pub(super) district_keys: Vec<Parameters>,
    /// For each, why its layout misses its number of homes, if it does.
    pub(super) shortfalls: Vec<Option<String>>,
    /// For each, the ids of the streets and the lots that were laid out for it.
    laid_out: Vec<FxHashSet<u64>>,
    /// The lots of the town as it is today.
    pub(super) today: Vec<Arc<Lot>>,
}

/// A drawn building or place that has its ground.
pub(super) struct Plot<'a> {
    pub(super) mark: &'a Mark,
    pub(super) shape: Region,
}

/// Whether a new street may meet a way: one for walkers, at the level of the ground beside it.
pub(super) fn is_joinable(way: &Street) -> bool {
    /// In metres.
    const RAMP: f64 = 0.3;
    let has_a_ramp = !way.profile.bridges_by_itself() && way.profile.levels.iter().any(|it| it.lift.abs() > RAMP);
    way.is_drawn || way.is_walkable() && way.structure == Structure::Ground && !has_a_ramp
}

/// Whether a new door may open onto a way. A map may have a street's pavements as footways of their own.
pub(super) fn is_faced(way: &Street) -> bool {
    let is_level = way.class.is_for_vehicles() || way.kind.is_some() || is_lane(way);
    is_level && is_joinable(way) && way.structure == Structure::Ground
}

/// Rings around a lot, and around the path to its door.
pub(super) fn ground_of(lot: &Lot) -> Vec<Vec<DVec2>> {
    let has_a_path = lot.building.is_some() && lot.path.length() > 0.1;
    let path = has_a_path.then(|| Polyline(&[lot.path.from, lot.path.to]).outline(BESIDE_A_PATH));
    lot.shape.clone().oriented().rings().map(<[DVec2]>::to_vec).chain(path).collect()
}

/// Sets the choices for one drawing apart from those for any other.
pub(super) fn key_of(points: &[DVec2], salt: u64) -> IVec2 {
    let bits = position_id(points) ^ salt;
    IVec2::new(bits as i32, (bits >> 32) as i32)
}

impl<'a> ProjectBuilder<'a> {
    pub(super) fn new(generator: &'a Generator, proposal: &'a Proposal, layout: Layout, budget: &'a Budget) -> Self {
        let around = proposal.surroundings().corners();
        let waters = layout.grounds.iter().filter(|ground| ground.kind == GroundKind::Water).flat_map(|water| {
            water.shape.clone().oriented().within([&around[..]]).into_iter().map(|it| (it, water.level.into()))
        });
        Self {
            generator,
            proposal,
            budget,
            project: Project::default(),
            uncut: FxHashMap::default(),
            reserved: Vec::new(),
            waters: waters.collect(),
            district_keys: proposal.districts.iter().map(|it| it.over(generator.parameters())).collect(),
            shortfalls: vec![None; proposal.districts.len()],
            laid_out: vec![FxHashSet::default(); proposal.districts.len()],
            today: layout.lots.clone(),
            layout,
        }
    }

    /// Of all the streets and lots that a drawing has brought so far.
    pub(super) fn ids(&self) -> FxHashSet<u64> {
        let streets = self.layout.streets.iter().filter(|it| it.is_drawn).map(|it| it.id);
        streets.chain(self.layout.lots.iter().filter(|lot| lot.is_new()).map(|lot| lot.id)).collect()
    }

    pub(super) fn note_what_is_new(&mut self, district: usize, before: &FxHashSet<u64>) {
        let now = self.ids();
        self.laid_out[district].extend(now.difference(before));
    }

    /// Where two overlap, the later one wins.
    pub(super) fn district_at(&self, point: DVec2) -> Option<usize> {
        self.proposal.districts.iter().rposition(|district| district.area.contains(point))
    }

    pub(super) fn keys_at(&self, point: DVec2) -> &Parameters {
        self.district_at(point).map_or(self.generator.parameters(), |index| &self.district_keys[index])
    }

    pub(super) fn is_water(&self, point: DVec2) -> bool {
        let land = &self.generator.land;
        self.waters.iter().any(|(water, _)| water.contains(point))
            || !land.is_surveyed(point) && land.is_flooded(land.height(point))
    }

    /// Without those in tunnels.
    pub(super) async fn ways_near(&self, bounds: Bounds) -> Vec<Arc<Street>> {
        self.budget.spend(15 * self.layout.streets.len()).await;
        let is_near = |way: &&Arc<Street>| way.structure != Structure::Tunnel && way.bounds().touches(bounds);
        self.layout.streets.iter().filter(is_near).cloned().collect()
    }

    pub(super) async fn lots_near(&self, bounds: Bounds) -> Vec<Arc<Lot>> {
        self.budget.spend(4 * self.layout.lots.len()).await;
        self.layout.lots.iter().filter(|lot| lot.reach().touches(bounds)).cloned().collect()
    }

    /// Railways, tramways and streams that show.
    pub(super) fn lines_near(&self, bounds: Bounds) -> impl Iterator<Item = &Arc<Street>> {
        self.layout.lines.iter().filter(move |it| it.structure != Structure::Tunnel && it.bounds().touches(bounds))
    }

    /// Rings around all that no new lot may take in `bounds`: ways, railways, buildings and the paths to their doors.
    pub(super) async fn standing(&self, bounds: Bounds) -> Vec<Vec<DVec2>> {
        let mut rings: Vec<Vec<DVec2>> = self.ways_near(bounds).await.iter().flat_map(|way| way.outlines()).collect();
        rings.extend(self.lines_near(bounds).map(|it| it.line().outline(it.half_width() + AROUND_A_WALL)));
        for lot in self.lots_near(bounds.grown(AROUND_A_WALL)).await {
            let Some(building) = &lot.building else { continue };
            rings.extend(building.shape.with_margin(if lot.has_boundary() { 0.05 } else { AROUND_A_WALL }));
            if building.doorway().is_some() {
                let from = if lot.path.length() > 0.1 { lot.path.from } else { building.door_point() };
                rings.push(Polyline(&[from, lot.path.to]).outline(BESIDE_A_PATH));
                // Its own walk may end on a square, across which the way leads on.
                let walk = lot.landscape().and_then(|it| it.walks.last()).filter(|it| it.from.distance(from) > 0.1);
                rings.extend(walk.map(|walk| Polyline(&[from, walk.from]).outline(BESIDE_A_PATH)));
            }
            self.budget.spend(300 * building.shape.corner_count()).await;
        }
        rings.retain(|ring| Bounds::of(ring).touches(bounds));
        rings
    }

    /// The pieces that `rings` leave of `shape`, without crumbs.
    pub(super) async fn left_of(&self, shape: &Region, rings: &[Vec<DVec2>]) -> Vec<Region> {
        let mut pieces = shape.without(rings.iter().map(Vec::as_slice));
        pieces.retain(|piece| piece.area() > 1.0);
        self.budget.spend(5000 + 300 * rings.iter().map(Vec::len).sum::<usize>()).await;
        pieces
    }

    pub(super) async fn clear(&mut self, pieces: &[Region]) {
        if !pieces.is_empty() {
            let ground = Arc::new(Region::gathered(pieces));
            let changed = self.layout.clear(&ground, self.budget).await;
            self.touch(changed);
            self.project.cleared.push(ground);
        }
    }

    /// Notes that blocks change in `bounds`.
    pub(super) fn touch(&mut self, bounds: Bounds) {
        let holds =
            |known: &Bounds| known.contains(bounds.min - SIDE_EFFECTS) && known.contains(bounds.max + SIDE_EFFECTS);
        if !self.project.changed.iter().rev().take(16).any(holds) {
            self.project.changed.push(bounds.grown(SIDE_EFFECTS));
        }
    }

    /// The note says why it is there.
    pub(super) fn add_lot(&mut self, lot: Lot, kind: ChangeKind, note: &str) {
        self.touch(lot.reach());
        self.layout.lots.push(Arc::new(Lot { change: Some(Change { kind, note: printable(note).into() }), ..lot }));
    }

    /// `complaint` ends a sentence that begins with the mark.
    pub(super) fn warn(&mut self, mark: &Mark, complaint: String) {
        self.project.warnings.push((Bounds::of(&mark.points), printable(&format!("{} {complaint}", mark.title()))));
    }

    /// One with no amenities, no high street and no waterfront but that of generated water.
    pub(super) fn tract<'b>(&self, shape: Region, zone: &'b Zone, grade: Arc<Grade>, key: IVec2) -> Tract<'b>
    where
        'a: 'b,
    {
        Tract {
            generator: self.generator,
            budget: self.budget,
            parameters: &zone.parameters,
            zone: Box::new(|_| zone.clone()),
            shape,
            grade,
            key,
            cell: None,
            amenities: Vec::new(),
            high_streets: Vec::new(),
            is_faced,
            parkland: 0.0,
            waters: &[],
        }
    }

    pub(super) async fn finish(mut self) -> Project {
        for (index, district) in self.proposal.districts.iter().enumerate() {
            self.check_homes(index).await;
            let laid_out = std::mem::take(&mut self.laid_out[index]);
            self.project.outcomes.push(Outcome { laid_out, ..self.outcome(&district.area).await });
        }
        let ways: Vec<&Street> = self.layout.streets.iter().map(|way| &**way).collect();
        let lots: Vec<&Lot> = self.layout.lots.iter().map(|lot| &**lot).collect();
        let rules = |way: &Street| {
            let is_furnished = way.is_drawn && way.structure == Structure::Ground && way.class != StreetClass::Path;
            is_furnished.then(|| self.keys_at(way.line().at(way.length() / 2.0).0))
        };
        let props = furniture::furnish(&ways, &lots, rules, |_| true, self.budget).await;
        let Layout { mut streets, mut lots, .. } = self.layout;
        streets.retain(|street| street.is_drawn);
        lots.retain(|lot| lot.change.is_some());
        Project { added: Layout { streets, lots, props, ..Layout::default() }, ..self.project }
    }
}
