//! Why one tick went as it did.

use borough_core::cli::Failure;
use borough_core::{Action, Contact, Input, Panel, ShellContact, World};
use serde_json::{Value, json};

use super::TickRecord;
use crate::report::Report;

pub(super) fn next_tick(world: &mut World, input: &Input, report: &mut Report<'_>) -> Result<(), Failure> {
    let before = *world.player();
    let tick = world.step_and_wait(input);
    let mut contact = |contact: &Contact| {
        let mut hit = json!({
            "block": world.block_and_wait(contact.block).name(),
            "at": contact.block.to_array(),
            "face": format!("{:?}", contact.face).to_lowercase(),
            "time": contact.time,
        });
        if let Some(ShellContact { panel, normal }) = contact.shell {
            hit["building"] = panel.building.map(|id| format!("building-{id}")).into();
            hit["panel"] = Panel { building: None, ..panel }.to_string().into();
            hit["normal"] = json!(normal);
        }
        hit
    };
    let contacts: Value = tick.contacts.iter().map(&mut contact).collect();
    let sweeps = tick.sweeps.iter().map(|sweep| {
        json!({ "purpose": sweep.purpose, "from": sweep.from, "by": sweep.by, "hit": sweep.contact.as_ref().map(&mut contact) })
    });
    let actions = Action::HELD.iter().chain(Action::PRESSED).filter(|&&action| input.actions.has(action));
    let mut explanation = json!(TickRecord::of(&tick));
    explanation["before"] = json!({ "position": before.position, "velocity": before.velocity });
    explanation["input"] = json!({
        "actions": actions.map(|action| action.name()).collect::<Value>(),
        "yaw": tick.player.yaw,
        "pitch": tick.player.pitch,
        "mode": tick.player.mode.name(),
    });
    explanation["sweeps"] = sweeps.collect();
    explanation["contacts"] = contacts;
    if let Some(refusal) = tick.refusal {
        explanation["refused"] = refusal.into();
    }
    if !tick.filled.is_empty() {
        explanation["filled"] = tick.undo.iter().map(|fill| fill.volume()).sum::<u64>().into();
    }
    if !tick.flooded.is_empty() {
        explanation["flooded"] = tick.flooded.len().into();
    }
    Ok(report.print(&explanation)?)
}
