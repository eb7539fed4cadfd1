//! Trees where walls are smooth. Their blocks stay, to be touched and broken, but are not meshed: blocks of leaves become clumps
//! of foliage, and the logs of a planned tree a trunk with limbs. Both follow from the blocks alone.

use std::ops::Range;

use borough_space::{CHUNK_SIDE, ChunkPos, Purpose, Rng, Window, indices};
use borough_town::ground::{Plant, Species};
use glam::{DVec2, DVec3, IVec2, IVec3, Vec3Swizzles};

use super::around::Around;
use super::bits::ones;
use super::facet::{Facets, Role};
use super::masks::{self, Masks, PADDED, Rows};
use crate::blocks::{Block, Kinds};
use crate::plan::MegachunkPlan;

/// The most blocks in a trunk.
const TALLEST_TRUNK: i32 = 9;
const BARK: [u8; 3] = [104, 88, 70];
const BIRCH_BARK: [u8; 3] = [206, 202, 190];

/// The planned trees that reach into one chunk.
pub(super) struct Trees<'a> {
    at: ChunkPos,
    around: Around<'a>,
    /// Their columns count from the chunk's corner.
    plants: Vec<Plant>,
    is_near: bool,
}

impl<'a> Trees<'a> {
    pub(super) fn of(at: ChunkPos, around: Around<'a>, plan: &MegachunkPlan, is_near: bool) -> Self {
        let reach = Window::over(at.bounds()).grown(Plant::RADIUS);
        let near = plan.plants.iter().filter(|it| it.species.is_a_tree() && reach.index(it.column).is_some());
        Self { at, around, plants: near.map(|it| Plant { column: it.column - at.origin(), ..*it }).collect(), is_near }
    }

    /// Whether a block is drawn as part of a trunk.
    pub(super) fn is_trunk(&self, column: IVec2, y: i32) -> bool {
        let holds = |it: &Plant| it.column == column && (it.base..it.base + TALLEST_TRUNK).contains(&y);
        matches!(self.around.block(column, y), Block::LOG | Block::TRUNK | Block::BIRCH_TRUNK)
            && self.plants.iter().any(holds)
    }

    /// Takes a section's leaves and trunks out of its masks, and adds its foliage.
    pub(super) fn replace_blocks(&self, masks: &mut Masks, section: usize, facets: &mut Facets) {
        let mut leaves = [Rows::default(); PADDED];
        for layer in masks.layers_read() {
            [leaves[layer]] = masks::rows_at(*self.around.chunks, section, layer, |row| [Kinds::leaves(row)]);
            for half in &mut masks.halves[2 * layer..2 * layer + 2] {
                for (row, leaves) in half.iter_mut().zip(leaves[layer]) {
                    *row &= !leaves;
                }
            }
        }
        for plant in
            self.plants.iter().filter(|it| it.column.min_element() >= -1 && it.column.max_element() <= CHUNK_SIDE)
        {
            for layer in masks.layers_read().filter(|&layer| self.is_trunk(plant.column, y_of(section, layer))) {
                let halves = &mut masks.halves[2 * layer..2 * layer + 2];
                for half in halves.iter_mut() {
                    half[(plant.column.y + 1) as usize] &= !(1 << (plant.column.x + 1));
                }
            }
        }
        if self.is_near {
            self.add_fine_foliage(&leaves, section, facets)
        } else {
            self.add_coarse_foliage(&leaves, section, facets)
        }
    }

    /// A clump for most blocks on the outside of a crown.
    fn add_fine_foliage(&self, leaves: &[Rows; PADDED], section: usize, facets: &mut Facets) {
        for (layer, z) in (1..=16).flat_map(|layer| (1..=16).map(move |z| (layer, z))) {
            let row = leaves[layer][z];
            let sides = [
                row << 1,
                row >> 1,
                leaves[layer][z - 1],
                leaves[layer][z + 1],
                leaves[layer - 1][z],
                leaves[layer + 1][z],
            ];
            for x in ones((row >> 1 & 0xffff).into()) {
                let block = IVec3::new(x as i32, y_of(section, layer), z as i32 - 1);
                let mut rng = self.rng_at(block);
                let neighbours = sides.iter().filter(|&side| side >> (x + 1) & 1 == 1).count();
                let (count, radius) = match neighbours {
                    0 => (3, 0.62),
                    1..=3 => (1, 1.0),
                    4..=5 => (usize::from(rng.happens(0.6)), 1.15),
                    _ => continue,
                };
                for _ in 0..count {
                    let middle = block.as_dvec3() + 0.5 + rng.offset(0.3).extend(rng.between(-0.2, 0.2)).xzy();
                    self.add_clump(block, middle, radius * rng.between(0.85, 1.15), facets);
                }
            }
        }
    }

    /// A clump for each cube of eight blocks.
    fn add_coarse_foliage(&self, leaves: &[Rows; PADDED], section: usize, facets: &mut Facets) {
        for (layer, z) in (1..=16).step_by(2).flat_map(|layer| (1..=16).step_by(2).map(move |z| (layer, z))) {
            let any = (leaves[layer][z] | leaves[layer][z + 1] | leaves[layer + 1][z] | leaves[layer + 1][z + 1]) >> 1;
            for x in ones(((any | any >> 1) & 0x5555).into()) {
                let mut first = None;
                let mut sum = IVec3::ZERO;
                let mut count = 0;
                for (step, up) in indices(IVec2::ZERO, IVec2::ONE).flat_map(|step| [(step, 0), (step, 1)]) {
                    if leaves[layer + up][z + step.y as usize] >> (x + 1 + step.x as usize) & 1 == 1 {
                        let block = IVec3::new(x as i32 + step.x, y_of(section, layer + up), z as i32 - 1 + step.y);
                        first.get_or_insert(block);
                        sum += block;
                        count += 1;
                    }
                }
                let middle = sum.as_dvec3() / f64::from(count) + 0.5;
                // The clumps beside it cover a crown's stray leaves, but a bush must stay.
                if let Some(block) = first.filter(|_| count > 2 || self.crown_around(middle).is_none()) {
                    self.add_clump(block, middle, 0.6 + 0.48 * f64::from(count).sqrt(), facets);
                }
            }
        }
    }

    fn rng_at(&self, block: IVec3) -> Rng {
        Rng::new(block.y as u64, Purpose::Foliage).at(self.at.origin() + block.xz())
    }

    /// The middle of the nearest crown that may hold a point.
    fn crown_around(&self, point: DVec3) -> Option<DVec3> {
        /// Metres from a tree's base to the middle of its crown, and to the lowest leaves that any has.
        const MIDDLE: f64 = 5.5;
        const LOWEST: f64 = 2.5;
        let below = self.plants.iter().filter(|it| point.y > f64::from(it.base) + LOWEST);
        let middles = below.map(|it| (it.column.as_dvec2() + 0.5).extend(f64::from(it.base) + MIDDLE).xzy());
        let away = |middle: &DVec3| middle.xz().distance_squared(point.xz());
        middles.min_by(|a, b| away(a).total_cmp(&away(b))).filter(|it| away(it).sqrt() < f64::from(Plant::RADIUS) + 1.0)
    }

    /// A crown is lit as one round body, and is darkest inside and below.
    fn add_clump(&self, block: IVec3, middle: DVec3, radius: f64, facets: &mut Facets) {
        let from_the_middle = self.crown_around(middle).map_or(DVec3::Y * 1.5, |crown| middle - crown);
        let openness = (0.5 + 0.11 * (from_the_middle.length() + from_the_middle.y)).clamp(0.4, 1.0);
        let leaves = self.around.block(block.xz(), block.y);
        // No facet reaches below the world.
        let middle = middle.with_y(middle.y.max(radius));
        facets.add_foliage(middle, radius, from_the_middle.normalize_or(DVec3::Y), openness, leaves);
    }

    /// Of the trees that stand in the chunk. Each unbroken run of a trunk's blocks is one piece.
    pub(super) fn add_trunks(&self, facets: &mut Facets) {
        for plant in
            self.plants.iter().filter(|it| it.column.min_element() >= 0 && it.column.max_element() < CHUNK_SIDE)
        {
            let mut start = plant.base;
            facets.paints[0] = Some((Block::LOG, if plant.species == Species::Birch { BIRCH_BARK } else { BARK }));
            for end in (plant.base..=plant.base + TALLEST_TRUNK).filter(|&y| !self.is_trunk(plant.column, y)) {
                if start < end {
                    self.add_trunk(plant, start..end, facets);
                }
                start = end + 1;
            }
        }
        facets.paints[0] = None;
    }

    fn add_trunk(&self, plant: &Plant, ys: Range<i32>, facets: &mut Facets) {
        /// In metres: how far a trunk reaches into the ground, and how far below its crown the limbs begin.
        const ROOTS: f64 = 0.7;
        const FORK: f64 = 1.1;
        const LIMBS: u32 = 5;
        let point = |y: f64| (plant.column.as_dvec2() + 0.5).extend(y).xzy();
        let radius = match plant.species {
            Species::Oak => 0.3,
            Species::Spruce | Species::Palm => 0.22,
            _ => 0.17,
        } * if plant.is_slim { 1.0 } else { 1.35 };
        let bottom = (f64::from(ys.start) - if ys.start == plant.base { ROOTS } else { 0.0 }).max(0.0);
        let top = f64::from(ys.end);
        let sides = if self.is_near { 7 } else { 3 };
        add_limb([point(bottom), point(top)], [radius, 0.6 * radius], sides, facets);
        let has_a_crown = Kinds::leaves([self.around.block(plant.column, ys.end); 16]) != 0;
        if !self.is_near || !has_a_crown || plant.species == Species::Palm {
            return;
        }
        add_limb([point(top), point(top + 2.5)], [0.6 * radius, 0.15 * radius], 4, facets);
        let mut rng = self.rng_at(plant.column.extend(plant.base).xzy());
        let first = rng.between(0.0, 1.0);
        if plant.species != Species::Spruce {
            for limb in 0..LIMBS {
                let way = on_a_circle(first + f64::from(limb) / f64::from(LIMBS));
                let spread = if plant.species == Species::Birch { 0.65 } else { 1.0 } * rng.between(0.8, 1.2);
                let fork = point(top - FORK * rng.between(0.5, 1.3) - f64::from(u8::from(!plant.is_slim)));
                let elbow = fork + (way * spread).extend(1.1).xzy();
                let tip = elbow + (way * spread * 0.9 + rng.offset(0.4)).extend(1.3).xzy();
                add_limb([fork, elbow], [0.42 * radius, 0.28 * radius], 3, facets);
                add_limb([elbow, tip], [0.28 * radius, 0.08 * radius], 3, facets);
            }
        }
    }
}

/// For a layer of a section's masks.
fn y_of(section: usize, layer: usize) -> i32 {
    (16 * section + layer) as i32 - 1
}

/// A unit vector, by its share of a turn.
fn on_a_circle(share: f64) -> DVec2 {
    let angle = share * std::f64::consts::TAU;
    DVec2::new(libm::cos(angle), libm::sin(angle))
}

/// A tapering prism that rises from one point to another. Its ends are level, so that two limbs join.
fn add_limb(ends: [DVec3; 2], radii: [f64; 2], sides: u32, facets: &mut Facets) {
    let way = |side: u32| on_a_circle(f64::from(side) / f64::from(sides)).extend(0.0).xzy();
    for [this, next] in (0..sides).map(|side| [way(side), way(side + 1)]) {
        let corners = [(0, this), (0, next), (1, next), (1, this)].map(|(end, way)| ends[end] + way * radii[end]);
        facets.add(Role::Fitting, corners, [1.0; 4], Block::LOG);
    }
}
