//! Characters and colours, within what the terminal can show.

use ratatui::buffer::Cell;
use ratatui::style::Color;

pub type Rgb = [u8; 3];

/// What one character cell shows. The character alone must tell things apart, since there may be no colour.
#[derive(Clone, Copy)]
pub struct Mark(pub char, pub Rgb);

#[derive(Clone, Copy, PartialEq)]
pub enum Colours {
    None,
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
            _ => Colours::None,
        };
        let locale = ["LC_ALL", "LC_CTYPE", "LANG"].into_iter().find_map(read);
        Self { colours, is_unicode: !ascii && locale.is_some_and(|locale| locale.contains("utf")) }
    }

    /// The mark's colour goes behind it, and its character is a shade of that, so that the map reads as areas.
    pub fn put(self, cell: &mut Cell, Mark(glyph, colour): Mark) {
        let is_light = colour.iter().map(|&channel| u32::from(channel)).sum::<u32>() > 300;
        let figure = colour.map(|channel| if is_light { channel / 4 * 3 } else { channel.saturating_add(45) });
        cell.set_char(glyph).set_fg(self.colour(figure)).set_bg(self.colour(colour));
    }

    pub fn colour(self, [red, green, blue]: Rgb) -> Color {
        match self.colours {
            Colours::None => Color::Reset,
            Colours::Indexed => Color::Indexed(anstyle_lossy::rgb_to_xterm((red, green, blue).into()).index()),
            Colours::True => Color::Rgb(red, green, blue),
        }
    }
}
