use borough_space::work::finish;
use borough_space::{Bounds, ChunkPos};
use proptest::prelude::*;

use super::*;
use crate::atlas::Atlas;
use crate::blocks::{Block, Fill};
use crate::rig::{fill, scattered_blocks, scenario, seeded};

fn light_of(atlas: &mut Atlas, at: ChunkPos) -> Light {
    let chunks = at.with_neighbours().map(|other| atlas.chunk(other));
    finish(async |budget| Light::flood(chunks.each_ref(), budget).await)
}

fn lit(fills: &[Fill]) -> impl FnMut([i32; 3]) -> [u8; 2] + use<> {
    let mut atlas = Atlas::new(scenario("flat", &[]));
    for &fill in fills {
        atlas.edit(fill);
    }
    move |[x, y, z]| light_of(&mut atlas, BlockPos::new(x, y, z).chunk()).at(BlockPos::new(x, y, z))
}

#[test]
fn a_lamp_loses_one_level_a_block_in_every_direction_and_across_chunks() {
    let mut at = lit(&[fill([15, 70, 0], [15, 70, 0], Block::LAMP)]);
    assert_eq!([at([16, 70, 0]), at([29, 70, 0]), at([30, 70, 0])], [[15, 14], [15, 1], [15, 0]]);
    assert_eq!([at([15, 70, -14]), at([15, 64, 0]), at([15, 63, 0])], [[15, 1], [14, 9], [0, 0]]);
}

#[test]
fn daylight_comes_through_glass_and_not_through_a_roof_of_slabs() {
    let hut = [
        fill([0, 64, 0], [8, 66, 4], Block::BRICK),
        fill([1, 64, 1], [7, 66, 3], Block::AIR),
        fill([0, 67, 0], [8, 67, 4], Block::STONE.slab()),
    ];
    assert_eq!([[3, 66, 2], [3, 67, 2]].map(lit(&hut)), [[0, 0], [15, 0]]);
    assert_eq!(lit(&[&hut[..], &[fill([0, 65, 2], [0, 65, 2], Block::GLASS)]].concat())([3, 65, 2]), [11, 0]);
}

#[test]
fn every_floor_of_a_planned_building_has_its_own_light() {
    let mut atlas = Atlas::new(scenario("grid", &[]));
    let cell = atlas.neighbourhoods(Bounds::around([60.0, 60.0].into(), 1.0)).next().unwrap();
    let buildings = cell
        .lots
        .iter()
        .filter_map(|lot| lot.building.as_ref())
        .filter(|it| it.shape.depth(it.bounds().centre()) > 2.0);
    let mut rooms = 0;
    for building in buildings.take(12) {
        let middle = building.bounds().centre().floor().as_ivec2();
        let light = ChunkPos::containing(middle.as_dvec2());
        let chunk = ChunkPos::containing(middle.as_dvec2());
        let light = light_of(&mut atlas, light);
        let chunk = atlas.chunk(chunk);
        let heads =
            (0..building.floors).map(|floor| BlockPos::new(middle.x, building.door.y + 3 * floor + 1, middle.y));
        for head in heads.filter(|&head| chunk.block(head) == Block::AIR) {
            assert!(light.at(head)[1] >= ROOM, "{head:?}");
            rooms += 1;
        }
    }
    assert!(rooms > 20);
}

proptest! {
    #![proptest_config(seeded(24))]
    #[test]
    fn nothing_outside_lights_a_sealed_room(mut fills in scattered_blocks(-8..8, 64..76)) {
        fills.extend([fill([-2, 66, -2], [2, 70, 2], Block::BRICK), fill([-1, 67, -1], [1, 69, 1], Block::AIR)]);
        prop_assert_eq!([[-1, 67, -1], [1, 69, 1], [0, 68, -1], [-1, 69, 0]].map(lit(&fills)), [[0, 0]; 4]);
    }
}
