//! What a replay adds to the screen: its timeline, and the player's move drawn into a slice.

use borough_core::voxels::replay::Event;
use borough_core::{Contact, ShellContact, Sweep};
use glam::{DVec3, IVec3};
use ratatui::buffer::Buffer;
use ratatui::layout::Rect;
use ratatui::style::Style;

use super::{BAR, write};
use crate::ink::{Ink, Mark};
use crate::playback::Playback;
use crate::view::Cut;

pub(super) const TIMELINE_LEGEND: &str = "c contact  e edit  ! late frame";
pub(super) const MOVE_LEGEND: &str = "@ player  * next 0.25 s  s sweep  X face hit";
/// Seconds of motion that the line of the velocity stands for.
const FORESIGHT: f64 = 0.25;

/// One character for each equal share of the ticks, with the weightiest event in it.
pub(super) fn timeline(playback: &Playback, area: Rect, ink: Ink, buffer: &mut Buffer) {
    let width = u64::from(area.width);
    let ticks = playback.seek_index.ticks() + 1;
    if area.is_empty() {
        return;
    }
    let mut events = vec![None; width as usize];
    for &(tick, event) in &playback.seek_index.events {
        let cell = &mut events[(tick * width / ticks) as usize];
        *cell = Some(event).max(*cell);
    }
    let now = playback.tick * width / ticks;
    for ((at, event), cell) in area.positions().zip(events).zip(0..) {
        let mark = match event {
            _ if cell == now => Mark('|', [255, 255, 255]),
            Some(Event::LateFrame) => Mark('!', [210, 60, 60]),
            Some(Event::Edit) => Mark('e', [220, 160, 50]),
            Some(Event::Contact) => Mark('c', [80, 130, 200]),
            None if cell < now => Mark('=', [84, 88, 96]),
            None => Mark('-', [40, 42, 46]),
        };
        ink.put(&mut buffer[at], mark);
    }
}

/// Over the blocks, the player's box, velocity, sweeps and contacts. Most moves are smaller than a character, so the
/// numbers stand above them.
pub(super) fn player(playback: &Playback, cut: Cut, ink: Ink, buffer: &mut Buffer) {
    let player = playback.world.player();
    let [min, max] = playback.world.player_box();
    let mut fill = |[from, to]: [DVec3; 2], mark: Mark| {
        for at in cut.cells_of(from, to).positions() {
            ink.put(&mut buffer[at], mark);
        }
    };
    let dots = |from: DVec3, by: DVec3| (0..=64).map(move |step| [from + by * f64::from(step) / 64.0; 2]);
    let (sweeps, contacts) = playback.last.as_ref().map_or((&[][..], &[][..]), |tick| (&tick.sweeps, &tick.contacts));

    for dot in dots(min.midpoint(max), player.velocity * FORESIGHT) {
        fill(dot, Mark('*', [230, 60, 200]));
    }
    fill([min, max], Mark('@', [255, 255, 255]));
    for contact in contacts {
        fill(face_of(contact, [min, max]), Mark('X', [220, 50, 50]));
    }
    for sweep in sweeps {
        // From just above the feet, so that it lies in the player's own row.
        for dot in
            dots(sweep.from + DVec3::Y * 0.01, sweep.by.with_y(sweep.by.y.max(-sweep.from.distance(player.position))))
        {
            fill(dot, Mark('s', [60, 190, 220]));
        }
    }

    let state = format!("feet {}  velocity {}", triple(player.position), triple(player.velocity));
    let refusal = playback.last.as_ref().and_then(|tick| tick.refusal).map(|cause| format!("refused: {cause}"));
    let lines = std::iter::once(state).chain(sweeps.iter().map(|sweep| describe(playback, sweep))).chain(refusal);
    for ((row, line), index) in cut.area.rows().take(usize::from(cut.area.height / 3)).zip(lines).zip(0..) {
        let area = Rect { width: row.width.min(line.len() as u16 + 1), ..row };
        write(buffer, area, &line, if index == 0 { BAR } else { Style::new() }, ink);
    }
}

/// A thin box just inside the face that was hit, as far as the player touches it.
fn face_of(contact: &Contact, [min, max]: [DVec3; 2]) -> [DVec3; 2] {
    let corner = IVec3::from(contact.block);
    let outward = IVec3::from(contact.block.beyond(contact.face)) - IVec3::from(contact.block);
    let [from, to] = [min, max].map(|point| point.clamp(corner.as_dvec3(), corner.as_dvec3() + 1.0));
    let plane = DVec3::select(outward.cmpgt(IVec3::ZERO), min, max) - outward.as_dvec3() * 0.13;
    [from, to].map(|point| DVec3::select(outward.cmpne(IVec3::ZERO), plane, point))
}

fn describe(playback: &Playback, sweep: &Sweep) -> String {
    let hit = sweep.contact.map(|Contact { block, face, time, shell }| {
        if let Some(ShellContact { panel, normal }) = shell {
            return format!(": at {time:.2} hits {panel}, normal {}", triple(normal));
        }
        let name = playback.world.block(block).map_or("block", |it| it.name());
        format!(
            ": at {time:.2} hits {name} {},{},{}, {}",
            block.x,
            block.y,
            block.z,
            format!("{face:?}").to_lowercase()
        )
    });
    format!("{:6} {}{}", sweep.purpose, triple(sweep.by), hit.unwrap_or_default())
}

fn triple(vector: DVec3) -> String {
    vector.to_array().map(|number| format!("{:.3}", number + 0.0)).join(",")
}
