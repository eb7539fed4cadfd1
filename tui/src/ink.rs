//! Characters and colours, within what the terminal can show.

use std::cell::RefCell;

use ratatui::buffer::Cell;
use ratatui::style::Color;
use rustc_hash::FxHashMap;

pub type Rgb = [u8; 3];

/// What one character cell shows. The character alone must tell things apart, since there may be no colour.
#[derive(Clone, Copy)]
pub struct Mark(pub char, pub Rgb);

/// The character of a slab seen from the side, and the colour of the air above it.
pub const HALF: char = '▄';
pub const AIR: Mark = Mark(' ', [176, 206, 236]);

#[derive(Clone, Copy, PartialEq)]
pub enum Colours {
    None,
    /// Sixteen.
    Basic,
    Indexed,
    True,
}

#[derive(Clone, Copy)]
pub struct Ink {
    pub colours: Colours,
    pub is_unicode: bool,
}

impl Ink {
    pub fn from_environment(ascii: bool) -> Self {
        let read =
            |name: &str| std::env::var(name).ok().filter(|value| !value.is_empty()).map(|value| value.to_lowercase());
        let colours = match (read("NO_COLOR"), read("COLORTERM").as_deref(), read("TERM")) {
            (Some(_), ..) => Colours::None,
            (_, Some("truecolor" | "24bit"), _) => Colours::True,
            (.., Some(terminal)) if terminal.contains("256") => Colours::Indexed,
            (.., Some(terminal)) if terminal != "dumb" && !terminal.starts_with("vt") => Colours::Basic,
            // Windows sets none of these, and its consoles have had true colour and Unicode since 2017.
            (.., None) if cfg!(windows) => Colours::True,
            _ => Colours::None,
        };
        let locale = ["LC_ALL", "LC_CTYPE", "LANG"].into_iter().find_map(read);
        Self { colours, is_unicode: !ascii && locale.map_or(cfg!(windows), |locale| locale.contains("utf")) }
    }

    /// The mark's colour goes behind it, and its character is a shade of that, so that the map reads as areas.
    pub fn put(self, cell: &mut Cell, Mark(glyph, colour): Mark) {
        let is_light = colour.iter().map(|&channel| u32::from(channel)).sum::<u32>() > 300;
        let shade = colour.map(|channel| if is_light { channel / 3 * 2 } else { channel.saturating_add(55) });
        let (figure, ground) = match glyph {
            // Sixteen colours have no shades, so only the character is coloured, and never so dark that it vanishes.
            _ if self.colours == Colours::Basic => (self.colour(if is_light { colour } else { shade }), Color::Reset),
            HALF => (self.colour(colour), self.colour(AIR.1)),
            _ => (self.colour(shade), self.colour(colour)),
        };
        cell.reset();
        cell.set_char(if glyph == HALF && !self.is_unicode { '_' } else { glyph }).set_fg(figure).set_bg(ground);
    }

    /// Draws a piece of a line over whatever colour is there.
    pub fn line(self, cell: &mut Cell, glyph: char) {
        cell.set_char(glyph).set_fg(if self.colours == Colours::Basic {
            Color::Reset
        } else {
            self.colour([16, 16, 16])
        });
    }

    fn colour(self, [red, green, blue]: Rgb) -> Color {
        let rgb = (red, green, blue).into();
        match self.colours {
            Colours::None => Color::Reset,
            Colours::Basic => Color::Indexed(anstyle_lossy::rgb_to_ansi(rgb, anstyle_lossy::palette::VGA) as u8),
            Colours::Indexed => Color::Indexed(nearest_indexed([red, green, blue])),
            Colours::True => Color::Rgb(red, green, blue),
        }
    }
}

/// Searching the 256 colours for every character would take most of a frame's time, so answers are remembered.
fn nearest_indexed(colour: Rgb) -> u8 {
    thread_local!(static KNOWN: RefCell<FxHashMap<Rgb, u8>> = RefCell::default());
    // Without their lowest bits there are too few colours to fill memory.
    let rough @ [red, green, blue] = colour.map(|channel| channel & !3);
    KNOWN.with_borrow_mut(|known| {
        *known.entry(rough).or_insert_with(|| anstyle_lossy::rgb_to_xterm((red, green, blue).into()).index())
    })
}
