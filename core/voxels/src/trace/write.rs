//! Writes a trace as it is played.

use std::io::{self, Write};
use std::sync::Arc;

use borough_town::scenario::Scenario;
use serde_json::{Value, json};

use super::redraw;
use crate::blocks::{Block, Fill};
use crate::simulation::{Action, Input, Inventory, Stack, TICKS_PER_SECOND};
use crate::world::Setup;

/// Writes each tick's input, joining ticks in which nothing changes into one line. A line is written whole and flushed
/// at least once a second of play, which is the most that a crash can lose.
pub struct Recorder<W: Write> {
    file: W,
    /// The step that is still growing.
    open: Option<(Input, u32)>,
    /// That of the last step that is written.
    scenario: Arc<Scenario>,
}

impl<W: Write> Recorder<W> {
    /// Writes the header.
    pub fn new(file: W, setup: &Setup) -> io::Result<Self> {
        let mut recorder = Self { file, open: None, scenario: setup.scenario.clone() };
        recorder.write_line(&written_header(setup))?;
        Ok(recorder)
    }

    /// Adds the input of a tick that has been played.
    pub fn push(&mut self, input: &Input) -> io::Result<()> {
        match &mut self.open {
            Some((first, ticks)) if *ticks < TICKS_PER_SECOND && first.continued() == *input => *ticks += 1,
            _ => {
                self.close_step()?;
                self.open = Some((input.clone(), 1));
            }
        }
        Ok(())
    }

    /// Writes the last step, and gives the file back.
    pub fn finish(mut self) -> io::Result<W> {
        self.close_step()?;
        Ok(self.file)
    }

    fn close_step(&mut self) -> io::Result<()> {
        let Some((input, ticks)) = self.open.take() else { return Ok(()) };
        let mut line = step(&input, ticks);
        if let Some(scenario) = input.scenario {
            match redraw::written(&self.scenario, &scenario) {
                Some(splices) => line["redraw"] = splices,
                None => line["scenario"] = scenario.to_json_value(),
            }
            self.scenario = scenario;
        }
        self.write_line(&line)
    }

    fn write_line(&mut self, line: &Value) -> io::Result<()> {
        self.file.write_all(format!("{line}\n").as_bytes())?;
        self.file.flush()
    }
}

pub(crate) fn written_header(setup: &Setup) -> Value {
    let player = &setup.player;
    let start = json!({
        "position": setup.spawn_near.is_none().then_some(player.position),
        "velocity": player.velocity,
        "yaw": player.yaw,
        "pitch": player.pitch,
        "mode": player.mode.name(),
        "fly_speed": player.fly_speed,
        "slot": player.slot,
    });
    let inventory = if setup.inventory == Inventory::default() {
        json!("creative")
    } else {
        json!({ "creative": setup.inventory.is_creative, "slots": setup.inventory.slots.map(|slot| slot.map(stack)) })
    };
    without_nulls(json!({
        "version": setup.scenario.version().max(if setup.restored.is_empty() { 1 } else { 2 }),
        "generator": setup.scenario.generator(),
        "start": without_nulls(start),
        "solver": setup.solver.name(),
        "inventory": inventory,
        "restored": (!setup.restored.is_empty()).then(|| written_fills(&setup.restored)),
        "fill": written_fills(&setup.fills),
        "scenario": setup.scenario.to_json_value(),
    }))
}

pub(crate) fn written_fills<'a>(fills: impl IntoIterator<Item = &'a Fill>) -> Value {
    let fill =
        |fill: &Fill| json!({ "from": fill.from.to_array(), "to": fill.to.to_array(), "block": fill.block.name() });
    fills.into_iter().map(fill).collect()
}

fn step(input: &Input, ticks: u32) -> Value {
    let names = |actions: &[Action]| {
        let names: Vec<&str> =
            actions.iter().filter(|&&action| input.actions.has(action)).map(|action| action.name()).collect();
        (!names.is_empty()).then_some(names)
    };
    without_nulls(json!({
        "ticks": ticks,
        "hold": names(Action::HELD),
        "press": names(Action::PRESSED),
        "yaw": input.yaw,
        "pitch": input.pitch,
        "slot": input.slot,
        "teleport": input.teleport,
        "fly_speed": input.fly_speed,
        "give": input.give.map(stack),
        "pick": input.pick.map(Block::name),
        "swap": input.swap,
        "discard": input.discard,
        "creative": input.creative,
        "fill": (!input.fills.is_empty()).then(|| written_fills(&input.fills)),
    }))
}

fn stack(stack: Stack) -> Value {
    json!({ "block": stack.block.name(), "count": stack.count })
}

fn without_nulls(mut object: Value) -> Value {
    if let Value::Object(entries) = &mut object {
        entries.retain(|_, value| !value.is_null());
    }
    object
}
