use std::collections::BTreeMap;

use borough_space::BlockPos;
use glam::IVec3;
use proptest::prelude::*;

use super::*;
use crate::blocks::Block;
use crate::rig::{Blocks, scattered_blocks, seeded};

/// Each visible square of half a block, by facing and lowest corner in half blocks: its layer and its block's shading.
type Squares = BTreeMap<(Face, [i32; 3]), (u8, u8)>;

/// Asks of every half block, one face at a time, what lies in front of it. It shares no code with the real mesher.
fn plain_mesh(world: &Blocks, heights: Range<i32>) -> Squares {
    let filling = |half: IVec3| {
        let block = world.get(half.div_euclid(IVec3::splat(2)).into());
        if block.is_slab() && half.y.rem_euclid(2) == 1 { Block::AIR } else { block }
    };
    let shows = |half: IVec3, face: Face| match (filling(half), filling(half + face.normal())) {
        (Block::AIR, _) | (Block::GLASS | Block::WATER, Block::GLASS) | (Block::WATER, Block::WATER) => false,
        (_, beyond) => !beyond.is_opaque(),
    };
    let mut squares = Squares::new();
    let halves =
        (2 * heights.start..2 * heights.end).flat_map(|y| (0..1024).map(move |i| IVec3::new(i % 32, y, i / 32)));
    for (half, face) in
        halves.flat_map(|half| Face::ALL.map(|face| (half, face))).filter(|&(half, face)| shows(half, face))
    {
        let [along, up] = [[IVec3::Z, IVec3::Y], [IVec3::X, IVec3::Z], [IVec3::X, IVec3::Y]][face.axis()];
        // The first or last half block, along one direction, of the part of this block's face that shows.
        let end = |from: IVec3, way: IVec3| {
            let same_block = (from + way).div_euclid(IVec3::splat(2)) == from.div_euclid(IVec3::splat(2));
            if same_block && shows(from + way, face) { from + way } else { from }
        };
        let corner = |a: IVec3, b: IVec3| {
            let front = end(end(half, a), b) + face.normal();
            match [a, b, a + b].map(|step| u8::from(filling(front + step).is_opaque())) {
                [1, 1, _] => 3,
                touching => touching.iter().sum(),
            }
        };
        let shade = corner(-along, -up) | corner(along, -up) << 2 | corner(-along, up) << 4 | corner(along, up) << 6;
        let block = filling(half);
        let place = half + face.normal().max(IVec3::ZERO);
        squares.insert((face, place.to_array()), (block.layer(face), if block.is_opaque() { shade } else { 0 }));
    }
    squares
}

fn squares_of(mesh: &Mesh) -> Squares {
    let mut squares = Squares::new();
    for quad in mesh.quads() {
        let (face, corner, [along, up]) = quad.geometry();
        for (u, v) in (0..along.max_element()).flat_map(|u| (0..up.max_element()).map(move |v| (u, v))) {
            let place = corner + along.signum() * u + up.signum() * v;
            let earlier = squares.insert((face, place.to_array()), (quad.0[1] as u8, (quad.0[1] >> 8) as u8));
            assert_eq!(earlier, None, "two quads cover {face:?} at {place}");
        }
    }
    squares
}

proptest! {
    #![proptest_config(seeded(24))]

    #[test]
    fn greedy_quads_cover_what_a_plain_mesher_finds(bottom in prop::sample::select(vec![0, 22, 236, 491]), fills in scattered_blocks(-3..19, 0..20)) {
        let world = Blocks::empty().with(fills.into_iter().map(|fill| fill.moved(IVec3::Y * bottom)));
        let mesh = world.mesh(ChunkPos::new(0, 0));
        prop_assert_eq!(squares_of(&mesh), plain_mesh(&world, 0..1).into_iter().chain(plain_mesh(&world, bottom..(bottom + 30).min(borough_space::MAX_HEIGHT))).collect::<Squares>());
        for face in Face::ALL {
            prop_assert!(mesh.opaque(face).all(|i| mesh.quads()[i as usize].geometry().0 == face));
        }
        let is_clear = |quad: &Quad| quad.0[1] as u8 <= Block::GLASS.layer(Face::East);
        prop_assert!(mesh.quads().iter().zip(0..).all(|(quad, i)| is_clear(quad) == mesh.translucent().contains(&i)));
    }
}

#[test]
fn level_ground_is_one_quad_and_buried_borders_have_none() {
    let ground = crate::blocks::Fill::new(BlockPos::new(-16, 0, -16), BlockPos::new(31, 40, 31), Block::STONE.slab());
    let solid = crate::blocks::Fill::new(BlockPos::new(-16, 0, -16), BlockPos::new(31, 39, 31), Block::STONE);
    let mesh = Blocks::empty().with([ground, solid]).mesh(ChunkPos::new(0, 0));
    let quads: Vec<_> = mesh.quads().iter().map(|quad| quad.geometry()).collect();
    assert_eq!(quads, [(Face::Up, IVec3::new(0, 81, 0), [IVec3::X * 32, IVec3::Z * 32])]);
    assert_eq!(mesh.heights(), 32..41);
}

#[test]
fn a_section_in_which_nothing_merges_has_a_top_for_every_block() {
    let slabs = (0..4096)
        .map(|i| [i % 16, 16 + i / 256, i / 16 % 16])
        .map(|at| crate::rig::fill(at, at, if (at[0] + at[2]) % 2 == 0 { Block::STONE } else { Block::BRICK }.slab()));
    let mesh = Blocks::empty().with(slabs).mesh(ChunkPos::new(0, 0));
    assert_eq!([Face::Up, Face::Down].map(|face| mesh.opaque(face).len()), [4096; 2]);
}
