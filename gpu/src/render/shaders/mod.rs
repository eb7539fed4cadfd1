//! The one shader module, and the constants that it shares with this side.

use std::fmt::Write;

use borough_core::voxels::mesh::{Frames, LETTER, Lighting, Role};
use borough_core::{Block, Face, Tile};

use super::coverage::{FINE, LIT, MESHED};
use super::figurines::Paint;
use super::horizon::PANE_DARK;
use super::materials::{LAYERS, PATTERN_SIDE, Pattern};
use super::{Pass, Passes, Quality};

/// In the order of their bits among a frame's switches.
const SWITCHES: [&str; 6] = ["PARALLEL", "SUBMERGED", "WIREFRAME", "BORDERS", "MAGENTA", "WHITE_MODEL"];
/// Ripples, leaves and clouds repeat after this many seconds, which keeps the time exact in `f32`.
pub(super) const CLOCK_PERIOD: f32 = 2400.0;

/// What shaders are able to show.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Effects {
    /// A view in perspective, by day and above water, in colour and with no aid or overlay.
    Plain,
    All,
}

pub(super) fn source(quality: Quality, effects: Effects) -> String {
    let layer = |block: Block, face| u32::from(block.layer(face));
    let numbers = [
        ("WATER_LAYER", layer(Block::WATER, Face::Up)),
        ("WINDOW_LAYER", layer(Block::GLASS, Face::North)),
        ("LOG_LAYER", layer(Block::LOG, Face::Up)),
        ("LAMP_LAYER", layer(Block::LAMP, Face::Up)),
        ("NEEDLE_LAYER", layer(Block::NEEDLES, Face::Up)),
        ("FIRST_STREET_LAYER", layer(Block::ASPHALT, Face::Up)),
        ("LAST_STREET_LAYER", layer(Block::COBBLES, Face::North)),
        ("LAYERS", LAYERS as u32),
        ("LEAF_PATTERN", Pattern::Leaves as u32),
        ("NEEDLE_PATTERN", Pattern::Needles as u32),
        ("NOISE_PATTERN", Pattern::Noise as u32),
        ("MESHED", MESHED.into()),
        ("LIT", LIT.into()),
        ("FINE", FINE.into()),
        ("SEAM", Role::Seam as u32),
        ("FITTING", Role::Fitting as u32),
        ("LEAF", Role::Leaf as u32),
        ("LETTER", Role::Letter as u32),
        ("CAR", Role::Car as u32),
        ("OUTSIDE", Role::Outside as u32),
        ("INSIDE", Role::Inside as u32),
        ("WINDOW", Role::Window as u32),
        ("CASEMENT", Frames::Casement as u32),
        ("PLAIN_FRAMES", Frames::Plain as u32),
        ("LANCET", Frames::Lancet as u32),
        ("HOME", Lighting::Home as u32),
        ("WORK", Lighting::Work as u32),
        ("SHOP", Lighting::Shop as u32),
        ("LETTER_WIDTH", LETTER.x),
        ("LETTER_HEIGHT", LETTER.y),
        ("CELLS", Tile::CELLS),
        ("PLAIN", u32::from(effects == Effects::Plain)),
        ("RICH", u32::from(quality != Quality::Low)),
        ("PASSES", Passes::of(quality).0),
        ("CASCADES", quality.cascades().0 as u32),
    ];
    let switches = SWITCHES.into_iter().zip(0..).map(|(name, bit)| (name, 1 << bit));
    let passes = Pass::ALL.map(|(pass, name)| (name, 1 << pass as u32));
    let paints = Paint::NAMED.map(|(name, paint)| (name, paint as u32));
    let lengths = [
        ("HEIGHT_UNIT", Tile::HEIGHT_UNIT),
        ("PATTERN_SIDE", PATTERN_SIDE),
        ("PANE_DARK", PANE_DARK),
        ("CLOCK_PERIOD", CLOCK_PERIOD),
    ];
    let mut source = String::new();
    for (name, value) in switches.chain(passes).chain(paints).chain(numbers) {
        _ = writeln!(source, "const {} = {value}u;", name.to_ascii_uppercase());
    }
    for (name, value) in lengths {
        _ = writeln!(source, "const {name} = {value}f;");
    }
    source.extend([
        include_str!("frame.wgsl"),
        include_str!("sky.wgsl"),
        include_str!("lighting.wgsl"),
        include_str!("shadows.wgsl"),
        if quality == Quality::Low { include_str!("forward.wgsl") } else { include_str!("deferred.wgsl") },
        include_str!("materials.wgsl"),
        include_str!("blocks.wgsl"),
        include_str!("windows.wgsl"),
        include_str!("facets.wgsl"),
        include_str!("shells.wgsl"),
        include_str!("foliage.wgsl"),
        include_str!("far.wgsl"),
        include_str!("actors.wgsl"),
        include_str!("screen.wgsl"),
        include_str!("finish.wgsl"),
    ]);
    source
}
