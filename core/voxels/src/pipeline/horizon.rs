//! Which far tiles are wanted, which are shown, and what to make next.
//!
//! Shown tiles never overlap, and ground that is shown stays shown while it is in range: a tile gives way only in the
//! same change that brings all that replaces it.

use std::collections::VecDeque;
use std::sync::Arc;

use borough_space::{Bounds, ChunkPos, indices};
use borough_town::city::{CellPos, Project};
use borough_town::planning::Planning;
use glam::DVec2;
use rustc_hash::{FxHashMap, FxHashSet};

use super::MeshChange;
use super::job::{Key, Work};
use crate::atlas::{Atlas, Step};
use crate::far::{Sketch, Tile, TilePos};

/// A tile nearer than this many of its own widths is split. A pixel of its picture then spans at most 0.3°.
const SPLIT: f64 = 1.5;
/// Tiles are chosen again after a move of this many metres.
const STRIDE: f64 = 64.0;
/// Tiles that may be waiting for their sketches at once.
const AHEAD: usize = 4;
/// Country cells are quick to sketch, so one job takes this many.
const BATCH: usize = 32;
/// Metres by which a road may stand out of its cell or its tile.
const OVERHANG: f64 = 30.0;

/// The most metres across a tile that is made with all its cells.
const NARROW: i32 = 512;

enum Task {
    /// The land alone, where nothing is shown.
    Bare(TilePos),
    /// With the cells that it reads, once they have been listed.
    Whole(TilePos, Option<Vec<CellPos>>),
}

struct Shown {
    /// Whether it is of this scenario, with all its buildings.
    is_whole: bool,
    bytes: usize,
}

#[derive(Default)]
pub(super) struct Horizon {
    /// Tiles need be no finer than suits the first distance, and end at the second.
    pub(super) range: [f64; 2],
    /// The centre and the range that `wanted` was chosen for.
    aim: Option<(DVec2, [f64; 2])>,
    wanted: FxHashSet<TilePos>,
    tasks: VecDeque<Task>,
    shown: FxHashMap<TilePos, Shown>,
    /// Tiles that wait for the others that replace the same wider one.
    waiting: FxHashMap<TilePos, (Tile, bool)>,
    /// Chunks that were edited since the tiles were chosen. Their own meshes show them until the viewer has moved on.
    edited: FxHashSet<ChunkPos>,
    /// `None` while it is being made.
    sketches: FxHashMap<CellPos, Option<Arc<Sketch>>>,
}

impl Horizon {
    /// The tiles and sketches that touch any of `changed` are made again. Those shown stay until then.
    pub(super) fn outdate(&mut self, changed: &[Bounds]) {
        let is_touched = |bounds: Bounds| changed.iter().any(|it| it.touches(bounds.grown(OVERHANG)));
        for (at, tile) in &mut self.shown {
            tile.is_whole &= !is_touched(at.bounds());
        }
        self.waiting.retain(|at, _| !is_touched(at.bounds()));
        self.sketches.retain(|_, sketch| sketch.as_ref().is_some_and(|it| !is_touched(it.bounds())));
        self.aim = None;
    }

    /// The tile over a chunk is made again, since it shows what players build.
    pub(super) fn note_edit(&mut self, at: ChunkPos) {
        self.edited.insert(at);
        self.aim = None;
    }

    /// Chooses the tiles for a viewer at `centre`.
    pub(super) fn follow(&mut self, centre: DVec2) -> Option<MeshChange> {
        if self.aim.is_some_and(|(last, range)| last.distance(centre) < STRIDE && range == self.range) {
            return None;
        }
        self.aim = Some((centre, self.range));
        for tile in self.edited.drain().flat_map(|chunk| TilePos::containing(chunk.bounds().centre(), 0).lineage()) {
            self.shown.entry(tile).and_modify(|shown| shown.is_whole = false);
            self.waiting.entry(tile).and_modify(|(_, is_whole)| *is_whole = false);
        }
        let mut wanted = leaves(centre, self.range);
        wanted.sort_by_key(|tile| (tile.bounds().distance_to(centre) as u32, *tile));
        let above_shown: FxHashSet<TilePos> = self.shown.keys().flat_map(|tile| tile.lineage()).collect();
        let is_bare = |tile: &&TilePos| !above_shown.contains(tile) && self.shown_over(**tile).is_none();
        let is_due = |tile: &&TilePos| !self.is_whole(**tile);
        let bare = wanted.iter().rev().filter(is_bare).map(|&tile| Task::Bare(tile));
        self.tasks = bare.chain(wanted.iter().filter(is_due).map(|&tile| Task::Whole(tile, None))).collect();

        let above_wanted: FxHashSet<TilePos> = wanted.iter().flat_map(|tile| tile.lineage()).collect();
        self.wanted = wanted.into_iter().collect();
        let wanted = &self.wanted;
        let far = self.range[1];
        self.waiting.retain(|tile, _| wanted.contains(tile));
        self.sketches.retain(|_, it| it.as_ref().is_none_or(|it| it.bounds().distance_to(centre) < far + 2000.0));
        let is_out = |tile: &TilePos| !above_wanted.contains(tile) && !tile.lineage().any(|it| wanted.contains(&it));
        let gone = self.shown.extract_if(|tile, _| is_out(tile)).map(|(tile, _)| tile).collect();
        self.swap(gone)
    }

    pub(super) fn has_tasks(&self) -> bool {
        !self.tasks.is_empty()
    }

    /// Up to about `most` jobs whose inputs exist.
    pub(super) fn next_jobs(&mut self, atlas: &Atlas, most: usize, is_running: impl Fn(Key) -> bool) -> Vec<Work> {
        let mut jobs = Vec::<Work>::new();
        let mut blocked = Vec::new();
        while jobs.len() < most && blocked.len() < AHEAD {
            let Some(mut task) = self.tasks.pop_front() else { break };
            let (Task::Bare(tile) | Task::Whole(tile, _)) = task;
            let mut projects = Vec::new();
            let sketches = match &mut task {
                _ if self.is_whole(tile) => continue,
                Task::Bare(_) if self.shown.contains_key(&tile) || is_running(Key::Tile(tile)) => continue,
                Task::Bare(_) => Some(None),
                Task::Whole(_, cells) => {
                    let cells = cells.get_or_insert_with(|| self.cells_of(atlas, tile));
                    // Its cells reach past it, and each is sketched whole.
                    match atlas.projects_or_steps(tile.bounds().grown(2.5 * atlas.generator().cells.frame.size)) {
                        Ok(planned) => {
                            projects = planned;
                            self.sketch(atlas, cells, &projects, most, &mut jobs, &is_running).map(Some)
                        }
                        Err(steps) => {
                            for step in steps.into_iter().take(most) {
                                plan(atlas, step, &mut jobs, &is_running);
                            }
                            None
                        }
                    }
                }
            };
            let is_free = !is_running(Key::Tile(tile)) && jobs.iter().all(|job| job.key() != Key::Tile(tile));
            match sketches.filter(|_| is_free) {
                Some(sketches) => {
                    let builds = atlas.edits.within(tile.bounds());
                    jobs.push(Work::Tile(atlas.generator().clone(), tile, sketches, projects, builds));
                }
                None => blocked.push(task),
            }
        }
        for task in blocked.into_iter().rev() {
            self.tasks.push_front(task);
        }
        jobs
    }

    pub(super) fn add_sketches(&mut self, sketches: Vec<Sketch>) {
        self.sketches.extend(sketches.into_iter().map(|sketch| (sketch.cell, Some(Arc::new(sketch)))));
    }

    pub(super) fn add_tile(&mut self, tile: Tile, is_whole: bool) -> Option<MeshChange> {
        self.wanted.contains(&tile.position).then(|| self.waiting.insert(tile.position, (tile, is_whole)))?;
        self.swap(Vec::new())
    }

    pub(super) fn bytes(&self) -> usize {
        self.shown.values().map(|tile| tile.bytes).sum::<usize>()
            + self.waiting.values().map(|(tile, _)| tile.bytes()).sum::<usize>()
            + self.sketches.values().flatten().map(|sketch| sketch.bytes()).sum::<usize>()
    }

    fn is_whole(&self, tile: TilePos) -> bool {
        self.waiting.get(&tile).map(|it| it.1).or(self.shown.get(&tile).map(|it| it.is_whole)).unwrap_or(false)
    }

    /// The shown tile that is or holds `tile`.
    fn shown_over(&self, tile: TilePos) -> Option<TilePos> {
        tile.lineage().find(|wider| self.shown.contains_key(wider))
    }

    /// Shows every waiting tile that need wait no longer, in place of what it overlaps.
    fn swap(&mut self, mut gone: Vec<TilePos>) -> Option<MeshChange> {
        let splitting: FxHashSet<TilePos> = self.waiting.keys().filter_map(|&tile| self.shown_over(tile)).collect();
        let late = self.wanted.iter().filter(|tile| !splitting.is_empty() && !self.waiting.contains_key(tile));
        let held: FxHashSet<TilePos> =
            late.filter_map(|tile| tile.lineage().find(|it| splitting.contains(it))).collect();
        let ready: Vec<_> = self.waiting.extract_if(|tile, _| !tile.lineage().any(|it| held.contains(&it))).collect();
        for (tile, _) in &ready {
            let overlaps =
                |other: TilePos| other.lineage().any(|it| it == *tile) || tile.lineage().any(|it| it == other);
            gone.extend(self.shown.extract_if(|other, _| overlaps(*other)).map(|(other, _)| other));
        }
        let shown = |(tile, is_whole): &(Tile, bool)| Shown { is_whole: *is_whole, bytes: tile.bytes() };
        self.shown.extend(ready.iter().map(|(position, tile)| (*position, shown(tile))));
        let new: Vec<Tile> = ready.into_iter().map(|(_, (tile, _))| tile).collect();
        (!gone.is_empty() || !new.is_empty()).then_some(MeshChange::Tiles { gone, new })
    }

    fn cells_of(&self, atlas: &Atlas, tile: TilePos) -> Vec<CellPos> {
        let generator = atlas.generator();
        let centre = self.aim.map(|aim| aim.0).unwrap_or_default();
        let (first, last) = generator.cells.block_around(tile.bounds());
        let size = generator.cells.frame.size;
        // A narrow tile may stay while the viewer comes nearer, so it needs even its cells that are out of range.
        let is_in_range = |site: DVec2| tile.side() <= NARROW || site.distance(centre) < self.range[1] + size;
        let is_seen = |site: DVec2| tile.bounds().distance_to(site) < size && is_in_range(site);
        indices(first, last).filter(|&cell| is_seen(generator.cells.site(cell))).collect()
    }

    /// The sketches of `cells`, if all are there. If not, it adds jobs toward them.
    fn sketch(
        &mut self,
        atlas: &Atlas,
        cells: &[CellPos],
        projects: &[Arc<Project>],
        most: usize,
        jobs: &mut Vec<Work>,
        is_running: &impl Fn(Key) -> bool,
    ) -> Option<Vec<Arc<Sketch>>> {
        let mut country = Vec::new();
        for &cell in cells {
            if jobs.len() >= most || country.len() == BATCH || self.sketches.contains_key(&cell) {
                continue;
            }
            match atlas.neighbourhood_or_step(cell) {
                Err(step @ Planning::Skeleton(_)) => {
                    plan(atlas, step, jobs, is_running);
                    continue;
                }
                source @ Err(Planning::Neighbourhood(_, None)) => country.push((cell, source)),
                source => jobs.push(Work::Sketch(atlas.generator().clone(), cell, vec![source], projects.to_vec())),
            }
            self.sketches.insert(cell, None);
        }
        if let Some(&(first, _)) = country.first() {
            jobs.push(Work::Sketch(
                atlas.generator().clone(),
                first,
                country.into_iter().map(|it| it.1).collect(),
                projects.to_vec(),
            ));
        }
        cells.iter().map(|cell| self.sketches.get(cell)?.clone()).collect()
    }
}

/// Adds a step of planning to `jobs`, unless it is under way.
fn plan(atlas: &Atlas, step: Planning, jobs: &mut Vec<Work>, is_running: &impl Fn(Key) -> bool) {
    let step = Step::Town(step);
    let key = Key::Plan(step.key());
    if !is_running(key) && jobs.iter().all(|job| job.key() != key) {
        jobs.push(Work::Plan(atlas.generator().clone(), step));
    }
}

/// The tiles that cover the disc out to the far end of `range`, each as fine as its distance asks.
fn leaves(centre: DVec2, [near, far]: [f64; 2]) -> Vec<TilePos> {
    let corners = Bounds::around(centre, far);
    let mut open: Vec<TilePos> = indices(glam::IVec2::ZERO, glam::IVec2::splat(2))
        .map(|step| TilePos::containing(corners.min + step.as_dvec2() * far, TilePos::TOP))
        .collect();
    open.sort();
    open.dedup();
    let mut leaves = Vec::new();
    while let Some(tile) = open.pop() {
        let distance = tile.bounds().distance_to(centre);
        match tile.children().filter(|_| distance.max(near) < SPLIT * f64::from(tile.side())) {
            _ if distance >= far => {}
            Some(children) => open.extend(children),
            None => leaves.push(tile),
        }
    }
    leaves
}
