//! The Minecraft block that is most like each of Borough's.

use std::sync::LazyLock;

use borough_core::{Block, Shape};

/// By a block's id: the name of its like, and the material of that one's slab.
static LIKES: LazyLock<Vec<[Option<&str>; 2]>> = LazyLock::new(|| {
    let like = |block: Block| {
        let name = block.item().name().trim_end_matches("_slab");
        let mut rows = include_str!("minecraft.txt").lines().map(str::split_whitespace);
        let row = rows.find_map(|mut words| (words.next() == Some(name)).then(|| [words.next(), words.next()]));
        row.unwrap_or_default()
    };
    Block::all().map(like).collect()
});

pub(super) fn is_door(block: Block) -> bool {
    block.is_fitting() && LIKES[usize::from(block.id())][0].is_some_and(|name| name.ends_with("_door"))
}

/// As a palette has it. `is_upper` asks for the upper half of a door.
pub(super) fn state(block: Block, is_upper: bool) -> String {
    let [name, slab] = LIKES[usize::from(block.id())];
    // A door or a stair there is named by the way to its back.
    let back = [("_east", "west"), ("_south", "north"), ("_west", "east")]
        .into_iter()
        .find(|(front, _)| block.name().ends_with(front));
    let back = back.map_or("south", |(_, back)| back);
    match (name.unwrap_or("stone"), slab) {
        (_, Some(slab)) if block.shape() == Shape::Slab => format!("minecraft:{slab}_slab[type=bottom]"),
        (name, _) if is_door(block) => {
            format!("minecraft:{name}[facing={back},half={}]", if is_upper { "upper" } else { "lower" })
        }
        (name, _) if name.ends_with("_stairs") => format!("minecraft:{name}[facing={back}]"),
        (name, _) if name.ends_with("_leaves") => format!("minecraft:{name}[persistent=true]"),
        (name, _) => format!("minecraft:{name}"),
    }
}

#[test]
fn every_block_has_its_like() {
    let lacking: Vec<_> = Block::all().filter(|it| LIKES[usize::from(it.id())][0].is_none()).map(Block::name).collect();
    assert!(lacking.is_empty(), "{lacking:?}");
    assert_eq!(state(Block::named("brick_slab").unwrap(), false), "minecraft:brick_slab[type=bottom]");
    assert_eq!(state(Block::named("red_door_east").unwrap(), true), "minecraft:mangrove_door[facing=west,half=upper]");
}
