//! Gives each water one level, and brings the land around it to banks that hold it.

use borough_space::{Bounds, Window};
use glam::IVec2;
use rustc_hash::FxHashMap;

use crate::basemap::SEA_LEVEL;
use crate::import::field::Field;
use crate::layout::{Ground, GroundKind};

/// From a large water's surface to its bed, and to the top of its banks, in metres.
pub(super) const DEPTH: f64 = 3.0;
const BANK: i32 = 2;
/// Water of more than this many m² is large. A smaller one is full to its brim.
const POND: f64 = 1500.0;
/// A large water that lies up to this many metres above the world's sea joins it, and so goes on beyond the town.
const JOINS_THE_SEA: i32 = 3;
/// The steepest rise from a large water's bank, where the heights are too coarse to know better.
const SHORE_SLOPE: f32 = 0.55;

/// The corners of level land before that rise.
const QUAY: usize = 4;

struct Water {
    /// Its place among the town's grounds.
    ground: usize,
    is_sea: bool,
    is_large: bool,
    level: i32,
}

pub(super) struct Waters {
    all: Vec<Water>,
    /// For each corner of the land, the place in `all` of the water that it lies in.
    wet: Field<Option<u32>>,
}

impl Waters {
    /// `bounds` are the data's. A water that reaches them goes on to the land's own edge.
    pub(super) fn of(grounds: &[Ground], land: &Field<f32>, bounds: Bounds) -> Self {
        let mut all = Vec::new();
        let mut wet = land.map(|_| None);
        for (index, ground) in grounds.iter().enumerate().filter(|(_, ground)| ground.kind == GroundKind::Water) {
            for run in ground.shape.runs_of_cells(wet.window, wet.spacing) {
                for corner in &mut wet.values[wet.window.indices(&run)] {
                    corner.get_or_insert(all.len() as u32);
                }
            }
            all.push(Water {
                ground: index,
                is_sea: ground.level == SEA_LEVEL,
                is_large: ground.shape.area() > POND,
                level: SEA_LEVEL,
            });
        }
        let inner = Window::over(Bounds::new(bounds.min / wet.spacing, bounds.max / wet.spacing)).grown(-1);
        for (index, corner) in wet.window.columns().enumerate().filter(|(_, corner)| inner.index(*corner).is_none()) {
            wet.values[index] = wet.get(corner.min(inner.first + inner.size - 1).max(inner.first)).flatten();
        }
        for pier in grounds.iter().filter(|ground| ground.kind == GroundKind::Pier) {
            for run in pier.shape.runs_of_cells(wet.window, wet.spacing) {
                wet.values[wet.window.indices(&run)].fill(None);
            }
        }
        Self { all, wet }
    }

    fn at(&self, corner: usize) -> Option<&Water> {
        self.wet.values[corner].map(|index| &self.all[index as usize])
    }

    pub(super) fn has_sea(&self) -> bool {
        self.all.iter().any(|water| water.is_sea)
    }

    pub(super) fn is_sea(&self, corner: usize) -> bool {
        self.at(corner).is_some_and(|water| water.is_sea)
    }

    pub(super) fn level_at(&self, corner: usize) -> Option<i32> {
        self.at(corner).map(|water| water.level)
    }

    /// Some heights hold the bed of a water, which would drag its shores down. This gives each such water its surface, and
    /// makes voids of the cells of `grain` metres on its shore. Most have a void for the sea.
    pub(super) fn cover_beds(&self, altitudes: &mut Field<f32>, grain: f64, may_hold_lake_beds: bool) {
        /// A water that lies this many metres below its lowest shore is a bed.
        const DEEP: f32 = 4.0;
        let reach = (grain / altitudes.spacing).ceil().min(20.0) as usize;
        // For each water: its corners, those of the land up to one cell from it, and those of the next cell.
        let mut rings = vec![[const { Vec::new() }; 3]; self.all.len()];
        let mut nearest = self.wet.values.clone();
        let mut rim: Vec<usize> = (0..nearest.len()).filter(|&index| nearest[index].is_some()).collect();
        for step in 0..=2 * reach {
            let mut next = Vec::new();
            for index in rim {
                let Some(water) = nearest[index] else { continue };
                rings[water as usize][step.div_ceil(reach)].push(index);
                for other in altitudes.beside(index) {
                    if nearest[other].is_none() {
                        nearest[other] = Some(water);
                        next.push(other);
                    }
                }
            }
            rim = next;
        }
        for (water, [wet, shore, inland]) in self.all.iter().zip(rings) {
            let low = |corners: &[usize], share: usize| {
                let mut known: Vec<f32> =
                    corners.iter().map(|&it| altitudes.values[it]).filter(|it| !it.is_nan()).collect();
                known.sort_by(f32::total_cmp);
                known.get(known.len() / share).copied()
            };
            let surface = if water.is_sea {
                Some(0.0)
            } else {
                low(&inland, 10).filter(|_| may_hold_lake_beds && water.is_large)
            };
            let Some(surface) = surface else { continue };
            let is_a_bed = low(&wet, 5).is_some_and(|bottom| bottom < surface - DEEP);
            if is_a_bed || water.is_sea {
                for &index in &wet {
                    altitudes.values[index] = surface;
                }
            }
            if is_a_bed {
                for &index in &shore {
                    altitudes.values[index] = f32::NAN;
                }
            }
        }
    }

    /// Coarse heights have the banks and their trees in a water, so its level is taken from near the lowest in it.
    /// `sea` is the y of altitude 0. `known` has the levels that have been settled for a whole city, by id.
    pub(super) fn set_levels(
        &mut self,
        grounds: &mut [Ground],
        land: &Field<f32>,
        sea: i32,
        known: &FxHashMap<u64, i32>,
    ) {
        let mut heights = vec![Vec::new(); self.all.len()];
        for (water, &height) in self.wet.values.iter().zip(&land.values) {
            if let Some(index) = *water {
                heights[index as usize].push(height);
            }
        }
        for (water, mut heights) in self.all.iter_mut().zip(heights) {
            let ground = &mut grounds[water.ground];
            heights.extend(ground.shape.outline().iter().map(|&corner| land.at(corner) as f32));
            let place = heights.len() / 5;
            let level = *heights.select_nth_unstable_by(place, f32::total_cmp).1 as i32 - water.bank();
            let joins_the_worlds_sea = water.is_large && level <= SEA_LEVEL + JOINS_THE_SEA;
            water.level = if water.is_sea {
                sea
            } else if let Some(&level) = known.get(&ground.id) {
                level
            } else if joins_the_worlds_sea {
                SEA_LEVEL
            } else {
                level
            };
            ground.level = water.level;
        }
    }

    /// Gives for each corner the least height that keeps the water in, or 0.
    pub(super) fn shape_shores(&self, land: &mut Field<f32>, is_coarse: bool) -> Vec<f32> {
        let mut banks = vec![0.0; land.values.len()];
        let mut highest = land.map(|_| f32::INFINITY);
        for (index, corner) in land.window.columns().enumerate() {
            let Some(water) = self.at(index) else { continue };
            let bank = (water.level + water.bank()) as f32;
            if water.is_large {
                highest.values[index] = bank;
            }
            // A corner stands for the cell to its south-east.
            for near in
                (Window { first: corner, size: IVec2::splat(2) }).columns().filter_map(|near| land.window.index(near))
            {
                banks[near] = bank.max(banks[near]);
            }
        }
        if is_coarse {
            let count = highest.values.len();
            for _ in 0..QUAY {
                let lowest = |index: usize| {
                    highest.beside(index).map(|other| highest.values[other]).fold(highest.values[index], f32::min)
                };
                highest.values = (0..count).map(lowest).collect();
            }
            for index in (0..count).chain((0..count).rev()) {
                let lowest = highest.beside(index).map(|other| highest.values[other]).fold(f32::INFINITY, f32::min);
                highest.values[index] = highest.values[index].min(lowest + SHORE_SLOPE * land.spacing as f32);
            }
        }
        for (height, (&bank, &highest)) in land.values.iter_mut().zip(banks.iter().zip(&highest.values)) {
            *height = height.min(highest).max(bank);
        }
        banks
    }

    /// Lowers the land to the bed wherever nothing but water is near, so that the land alone shows the sea and carries it on.
    pub(super) fn deepen(&self, land: &mut Field<f32>, settled: &[bool]) {
        for (index, corner) in land.window.columns().enumerate().filter(|(index, _)| !settled[*index]) {
            let is_wet = |near: IVec2| self.wet.get(near).is_none_or(|water| water.is_some());
            if self.at(index).is_some_and(|water| water.level == SEA_LEVEL)
                && (Window { first: corner - 2, size: IVec2::splat(4) }).columns().all(is_wet)
            {
                land.values[index] = SEA_LEVEL as f32 - DEPTH as f32 - 1.0;
            }
        }
    }
}

impl Water {
    fn bank(&self) -> i32 {
        if self.is_large || self.is_sea { BANK } else { 0 }
    }
}
