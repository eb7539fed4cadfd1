//! Meshing beside two crates, on the same blocks.
//!
//! The peers get their input as they like it, made beforehand: padded cubes of 62³, stacked from the lowest face of each
//! column of cubes to its highest, so that they mesh as few as can be. They take slabs for cubes and fittings for air, and shade nothing.

use std::collections::BTreeSet;

use binary_greedy_meshing as bgm;
use block_mesh::ndshape::ConstShape3u32;
use block_mesh::{GreedyQuadsBuffer, MergeVoxel, RIGHT_HANDED_Y_UP_CONFIG, Voxel, VoxelVisibility, greedy_quads};
use borough_core::{Atlas, Block, BlockPos, Chunk, ChunkPos, Mesh, Scenario};

use super::{Row, Target, medians, preset, seconds};

/// 496 m is a whole number both of chunks and of cubes.
const CHUNKS: i32 = 31;
const CUBES: i32 = 8;
const FIRST_CHUNK: i32 = -15;
/// The ids of water and glass.
const TRANSLUCENT: [u16; 2] = [1, 2];

#[derive(Clone, Copy)]
struct Id(u16);

impl Voxel for Id {
    fn get_visibility(&self) -> VoxelVisibility {
        match self.0 {
            0 => VoxelVisibility::Empty,
            1 | 2 => VoxelVisibility::Translucent,
            _ => VoxelVisibility::Opaque,
        }
    }
}

impl MergeVoxel for Id {
    type MergeValue = u16;

    fn merge_value(&self) -> u16 {
        self.0
    }
}

/// The square and a ring around it, row by row.
struct Blocks(Vec<Chunk>);

impl Blocks {
    fn chunk(&self, at: ChunkPos) -> &Chunk {
        &self.0[((at.z - FIRST_CHUNK + 1) * (CHUNKS + 2) + at.x - FIRST_CHUNK + 1) as usize]
    }

    fn id(&self, x: i32, y: i32, z: i32) -> u16 {
        let at = BlockPos::new(x, y, z);
        Some(self.chunk(at.chunk()).block(at)).filter(|block| !block.is_fitting()).map_or(0, |block| block.id().into())
    }

    fn mesh(&self) -> usize {
        let around = |at: ChunkPos| {
            std::array::from_fn(|i| self.chunk(ChunkPos::new(at.x + i as i32 % 3 - 1, at.z + i as i32 / 3 - 1)))
        };
        square(FIRST_CHUNK, CHUNKS)
            .map(|(x, z)| ChunkPos::new(x, z))
            .map(|at| Mesh::new(at, around(at)).quads().len())
            .sum()
    }

    /// By y, x and z, as `binary-greedy-meshing` has them. `block-mesh` does not mind which axis is which.
    fn cubes(&self) -> Vec<Vec<u16>> {
        let column = |(i, j): (i32, i32)| {
            let west = FIRST_CHUNK * 16 + 62 * i;
            let north = FIRST_CHUNK * 16 + 62 * j;
            let has = |y: i32, test: fn(u16) -> bool| square(0, 62).any(|(x, z)| test(self.id(west + x, y, north + z)));
            let lowest = (0..256).find(|&y| has(y + 1, |id| id <= 2)).unwrap_or(0);
            let highest = (0..256).rfind(|&y| has(y, |id| id != u16::from(Block::EMPTY.id()))).unwrap_or(0);
            let cube = move |bottom: i32| {
                (0..64 * 64 * 64)
                    .map(|i| self.id(west - 1 + i / 64 % 64, bottom - 1 + i / 4096, north - 1 + i % 64))
                    .collect()
            };
            (lowest..=highest).step_by(62).map(cube)
        };
        square(0, CUBES).flat_map(column).collect()
    }
}

fn square(first: i32, side: i32) -> impl Iterator<Item = (i32, i32)> {
    (0..side * side).map(move |i| (first + i % side, first + i / side))
}

fn compare((name, scenario): (&str, Scenario)) -> [Row; 3] {
    let mut atlas = Atlas::new(scenario);
    let blocks = Blocks(square(FIRST_CHUNK - 1, CHUNKS + 2).map(|(x, z)| atlas.chunk(ChunkPos::new(x, z))).collect());
    let cubes = blocks.cubes();
    let translucent = BTreeSet::from(TRANSLUCENT);
    let as_ids: Vec<Vec<Id>> = cubes.iter().map(|cube| cube.iter().copied().map(Id).collect()).collect();
    let masks = |cube: &Vec<u16>| {
        (bgm::compute_opaque_mask::<62>(cube, &translucent), bgm::compute_transparent_mask::<62>(cube, &translucent))
    };
    let ready: Vec<_> = cubes.iter().map(masks).collect();
    let mut binary = bgm::Mesher::<62>::new();
    let mut buffer = GreedyQuadsBuffer::new(64 * 64 * 64);
    let [ours, plain, masked, given, greedy] = medians(9, || {
        let mut time_binary = |mesh: &dyn Fn(&mut bgm::Mesher<62>, usize)| {
            seconds(|| {
                for index in 0..cubes.len() {
                    binary.clear();
                    mesh(&mut binary, index);
                }
            })
        };
        let faces = &RIGHT_HANDED_Y_UP_CONFIG.faces;
        [
            seconds(|| blocks.mesh()),
            time_binary(&|mesher, i| mesher.mesh(&cubes[i], &translucent)),
            time_binary(&|mesher, i| {
                let (opaque, clear) = masks(&cubes[i]);
                mesher.fast_mesh(&cubes[i], &opaque, &clear);
            }),
            time_binary(&|mesher, i| mesher.fast_mesh(&cubes[i], &ready[i].0, &ready[i].1)),
            seconds(|| {
                for cube in &as_ids {
                    greedy_quads(cube, &ConstShape3u32::<64, 64, 64> {}, [0; 3], [63; 3], faces, &mut buffer)
                }
            }),
        ]
    });
    let each = |seconds: f64| format!("{:.0} µs", seconds * 1e6 / cubes.len() as f64);
    let work = format!("meshing {name}, per 62³");
    let binary = plain.min(masked);
    [
        Row::new(
            &work,
            each(ours),
            format!("`binary-greedy-meshing`: {}", each(binary)),
            binary / ours,
            " ×",
            Target::AtLeast(2.0),
        ),
        Row::untargeted("", "", format!("the same, given its masks: {}", each(given))),
        Row::new(
            "",
            String::new(),
            format!("`block-mesh`: {}", each(greedy)),
            greedy / ours,
            " ×",
            Target::AtLeast(7.0),
        ),
    ]
}

pub fn rows() -> Vec<Row> {
    let worlds = [
        ("`wilderness`", preset("wilderness")),
        ("generator 1's `default`", Scenario::oldest_preset("default").expect("a preset")),
        ("`default`, with interiors", preset("default")),
    ];
    worlds.into_iter().flat_map(compare).collect()
}
