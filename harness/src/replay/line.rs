//! What is printed of a tick, and what an expectation holds. Its numbers read back to the same bits.

use borough_core::{Fill, Input, Inventory, Tick, World};
use serde::{Deserialize, Serialize};

/// The newest version of an expectation. One without any is of version 1, which has nothing after `edit`.
pub(super) const VERSION: u32 = 2;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct TickRecord {
    pub(super) tick: u64,
    pub(super) position: [f64; 3],
    pub(super) velocity: [f64; 3],
    grounded: bool,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(super) edit: Option<Edit>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    filled: Vec<Filled>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    flooded: Vec<[i32; 3]>,
    /// On the first tick, and whenever it has changed.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(super) inventory: Option<Carried>,
    /// On the first tick.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(super) version: Option<u32>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Edit {
    pub(super) at: [i32; 3],
    pub(super) block: String,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Filled {
    from: [i32; 3],
    to: [i32; 3],
    block: String,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Carried {
    creative: bool,
    hand: usize,
    slots: Vec<Option<Slot>>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Slot {
    block: String,
    count: u32,
}

impl TickRecord {
    /// As version 1 has it.
    pub(super) fn of(tick: &Tick) -> Self {
        let edit = tick.edit.map(|(at, block)| Edit { at: at.to_array(), block: block.name().into() });
        // Adding zero turns -0 into 0.
        let [position, velocity] = [tick.player.position, tick.player.velocity].map(|vector| (vector + 0.0).to_array());
        Self {
            tick: tick.number,
            position,
            velocity,
            grounded: tick.grounded,
            edit,
            filled: Vec::new(),
            flooded: Vec::new(),
            inventory: None,
            version: None,
        }
    }

    /// Plays one tick.
    pub(super) fn play(world: &mut World, input: &Input) -> Self {
        let before = (*world.inventory(), world.player().slot);
        let tick: Tick = world.step_and_wait(input);
        let inventory: &Inventory = world.inventory();
        let carried = || Carried {
            creative: inventory.is_creative,
            hand: tick.player.slot,
            slots: inventory
                .slots
                .map(|slot| slot.map(|it| Slot { block: it.block.name().into(), count: it.count }))
                .into(),
        };
        let filled = |fill: &Fill| Filled {
            from: fill.corners()[0].to_array(),
            to: fill.corners()[1].to_array(),
            block: fill.block().name().into(),
        };
        Self {
            filled: tick.filled.iter().map(filled).collect(),
            flooded: tick.flooded.iter().map(|at| at.to_array()).collect(),
            inventory: (tick.number == 1 || before != (*inventory, tick.player.slot)).then(carried),
            version: (tick.number == 1).then_some(VERSION),
            ..Self::of(&tick)
        }
    }

    pub(super) fn into_version_1(self) -> Self {
        Self { filled: Vec::new(), flooded: Vec::new(), inventory: None, version: None, ..self }
    }

    pub(super) fn write(&self, out: &mut dyn std::io::Write) -> std::io::Result<()> {
        serde_json::to_writer(&mut *out, self)?;
        writeln!(out)
    }
}
