//! A replay short enough to review: the ticks at which the contacts, the ground's height or the blocks changed, the top
//! of each rise, and the last.

use std::io::{self, Write};

use borough_core::{Face, TICKS_PER_SECOND, Tick};
use xxhash_rust::xxh3::Xxh3;

use super::TickRecord;

const LETTERS: &[u8; 62] = b"0123456789abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ";

pub(super) fn write(ticks: impl Iterator<Item = Tick>, out: &mut dyn Write) -> io::Result<()> {
    let mut hash = Xxh3::new();
    let mut fingerprint = Vec::new();
    let mut ticks = ticks.peekable();
    let mut touched = None;
    writeln!(out, " tick  {:<28}  {:<26}  touching", "position", "velocity")?;
    while let Some(tick) = ticks.next() {
        let line = TickRecord::of(&tick);
        let mut text = Vec::new();
        line.write(&mut text)?;
        hash.update(&text);
        fingerprint.push(LETTERS[(hash.digest() % LETTERS.len() as u64) as usize]);
        let mut faces: Vec<Face> = tick.contacts.iter().map(|contact| contact.face).collect();
        faces.sort();
        let footing = (faces.clone(), tick.grounded.then_some(tick.player.position.y));
        let is_last_or_top =
            ticks.peek().is_none_or(|next| tick.player.velocity.y > 0.0 && next.player.velocity.y <= 0.0);
        if touched.replace(footing.clone()) != Some(footing) || is_last_or_top || line.edit.is_some() {
            let triple = |values: [f64; 3], width: usize, decimals: usize| {
                values.map(|value| format!("{value:width$.decimals$}")).join(" ")
            };
            let mut notes: Vec<String> = faces.iter().map(|face| format!("{face:?}").to_lowercase()).collect();
            notes.extend(line.edit.map(|edit| format!("(set {:?} to {})", edit.at, edit.block)));
            let row = format!(
                "{:5}  {:<28}  {}  {}",
                line.tick,
                triple(line.position, 8, 3),
                triple(line.velocity, 8, 2),
                notes.join(" ")
            );
            writeln!(out, "{}", row.trim_end())?;
        }
    }
    writeln!(out, "\nhash of all ticks: {:016x}\nfingerprint, one letter a tick:", hash.digest())?;
    fingerprint
        .chunks(2 * TICKS_PER_SECOND as usize)
        .try_for_each(|row| writeln!(out, "{}", String::from_utf8_lossy(row)))
}
