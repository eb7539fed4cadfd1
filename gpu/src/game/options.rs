//! The player's options, and their file.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;

use borough_core::{InputError, Loading};
use toml::{Spanned, Value};

use super::keys::{self, COMMANDS, Keys};
use crate::render::{Lens, Quality};

/// The newest version of the file.
const VERSION: i64 = 1;

pub(super) const RADIUS: RangeInclusive<f64> = 32.0..=Loading::MAX_RADIUS;
pub(super) const FAR: RangeInclusive<f64> = 0.0..=Loading::MAX_FAR;
pub(super) const FIELD_OF_VIEW: RangeInclusive<f64> = 30.0..=110.0;
pub(super) const SENSITIVITY: RangeInclusive<f64> = 0.1..=5.0;

/// The speeds that a key goes through, in times the real one.
pub(super) const DAY_SPEEDS: [f64; 5] = [0.0, 1.0, 20.0, 120.0, 720.0];

/// What is `None` follows the adapter, and the time that its frames take.
#[derive(Clone, Debug, PartialEq)]
pub struct Options {
    pub(super) quality: Option<Quality>,
    pub(super) radius: Option<f64>,
    pub(super) far: Option<f64>,
    pub(super) field_of_view: f64,
    pub(super) sensitivity: f64,
    pub(super) inverts_y: bool,
    pub(super) vsync: bool,
    pub(super) fullscreen: bool,
    pub(super) minimap: bool,
    pub(super) people: bool,
    pub(super) day_speed: f64,
    pub(super) help_at_start: bool,
    pub(super) keys: Keys,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            quality: None,
            radius: None,
            far: None,
            field_of_view: Lens::EYE_DEGREES.into(),
            sensitivity: 1.0,
            inverts_y: false,
            vsync: true,
            fullscreen: false,
            minimap: true,
            people: true,
            day_speed: DAY_SPEEDS[2],
            help_at_start: true,
            keys: Keys::default(),
        }
    }
}

impl Options {
    /// The quality, the distance of full detail and that of the far view. `suited` is the quality that suits the machine.
    pub(super) fn view(&self, suited: Quality) -> (Quality, f64, f64) {
        let (radius, far) = match suited {
            Quality::Low => (96.0, 2000.0),
            // A browser has no workers to load more with.
            Quality::High if !cfg!(target_family = "wasm") => (512.0, 8000.0),
            _ => (224.0, 4000.0),
        };
        (self.quality.unwrap_or(suited), self.radius.unwrap_or(radius), self.far.unwrap_or(far))
    }

    pub fn read(text: &str) -> Result<Self, InputError> {
        let at = |offset: usize, cause: String| {
            InputError::new(cause).on_line(Some(1 + text[..offset].matches('\n').count()))
        };
        let entries: BTreeMap<Spanned<String>, Value> = toml::from_str(text)
            .map_err(|error| at(error.span().map_or(0, |span| span.start), error.message().to_owned()))?;
        // A newer file may hold anything, so its version is the first thing to report.
        let mut entries: Vec<_> =
            entries.into_iter().map(|(key, value)| (key.get_ref().to_lowercase(), key.span().start, value)).collect();
        entries.sort_by_key(|(key, start, _)| (key != "version", *start));
        let mut options = Self::default();
        for (key, start, value) in entries {
            options.set(&key, &value).map_err(|cause| at(start, format!("`{key}` {cause}")))?;
        }
        Ok(options)
    }

    fn set(&mut self, key: &str, value: &Value) -> Result<(), String> {
        let number = |range: RangeInclusive<f64>| {
            let number =
                value.as_float().or(value.as_integer().map(|whole| whole as f64)).filter(|it| range.contains(it));
            number.ok_or_else(|| format!("must be a number from {} to {}", range.start(), range.end()))
        };
        let flag = || value.as_bool().ok_or("must be true or false");
        match key {
            "version" if value.as_integer() == Some(VERSION) => {}
            "version" => return Err(format!("is {value}, and this release reads version {VERSION}")),
            "quality" => {
                let is_named =
                    |it: &Quality| value.as_str().is_some_and(|name| name.trim().eq_ignore_ascii_case(it.name()));
                self.quality = Some(Quality::ALL.into_iter().find(is_named).ok_or("must be low, medium or high")?);
            }
            "view_distance_m" => self.radius = Some(number(RADIUS)?),
            "far_view_m" => self.far = Some(number(FAR)?),
            "field_of_view_deg" => self.field_of_view = number(FIELD_OF_VIEW)?,
            "sensitivity" => self.sensitivity = number(SENSITIVITY)?,
            "invert_y" => self.inverts_y = flag()?,
            "vsync" => self.vsync = flag()?,
            "fullscreen" => self.fullscreen = flag()?,
            "minimap" => self.minimap = flag()?,
            "people" => self.people = flag()?,
            "day_speed" => self.day_speed = number(0.0..=DAY_SPEEDS[DAY_SPEEDS.len() - 1])?,
            "help_at_start" => self.help_at_start = flag()?,
            "keys" => {
                for (command, key) in value.as_table().ok_or("must be a table")? {
                    let row = COMMANDS.iter().position(|row| row.1.eq_ignore_ascii_case(command));
                    let row = row.ok_or_else(|| format!("has no command `{command}`"))?;
                    let named = key.as_str().and_then(keys::named);
                    self.keys.bind(
                        row,
                        named.ok_or_else(|| format!("gives `{command}` {key}, which is no key that can be bound"))?,
                    );
                }
            }
            _ => return Err("is not an option".into()),
        }
        Ok(())
    }

    pub(super) fn to_toml(&self) -> String {
        let values: [(&str, Option<Value>); 13] = [
            ("version", Some(VERSION.into())),
            ("quality", self.quality.map(|quality| quality.name().into())),
            ("view_distance_m", self.radius.map(Value::from)),
            ("far_view_m", self.far.map(Value::from)),
            ("field_of_view_deg", Some(self.field_of_view.into())),
            ("sensitivity", Some(self.sensitivity.into())),
            ("invert_y", Some(self.inverts_y.into())),
            ("vsync", Some(self.vsync.into())),
            ("fullscreen", Some(self.fullscreen.into())),
            ("minimap", Some(self.minimap.into())),
            ("people", Some(self.people.into())),
            ("day_speed", Some(self.day_speed.into())),
            ("help_at_start", Some(self.help_at_start.into())),
        ];
        let values: String =
            values.into_iter().filter_map(|(key, value)| Some(format!("{key} = {}\n", value?))).collect();
        let keys: String = COMMANDS
            .iter()
            .zip(self.keys.0)
            .map(|(row, key)| format!("{} = \"{}\"\n", row.1, keys::name(key)))
            .collect();
        format!("{values}\n[keys]\n{keys}")
    }
}

pub(super) fn describe_day_speed(speed: f64) -> String {
    match speed {
        0.0 => "stopped".into(),
        1.0 => "real time".into(),
        _ => format!("{:.0} min", 24.0 * 60.0 / speed),
    }
}

#[cfg(test)]
mod tests {
    use winit::event::MouseButton;
    use winit::keyboard::KeyCode;

    use super::keys::Binding::{Button, Keyboard};
    use super::*;

    #[test]
    fn options_read_back_in_any_letter_case_and_a_taken_key_is_swapped() {
        let mut options = Options {
            quality: Some(Quality::Medium),
            far: Some(0.0),
            vsync: false,
            inverts_y: true,
            ..Options::default()
        };
        assert!(
            options.keys.bind(0, Keyboard(KeyCode::KeyE))
                && options.keys.bind(4, Button(MouseButton::Back))
                && !options.keys.bind(1, Keyboard(KeyCode::Digit1))
        );
        assert_eq!(options.keys.command(Keyboard(KeyCode::KeyW)), Some(keys::Command::Inventory));
        let shouted =
            options.to_toml().to_uppercase().replace("TRUE", "true").replace("FALSE", "false").replace('\n', "\r\n");
        assert_eq!([Options::read(&options.to_toml()), Options::read(&shouted)], [Ok(options.clone()), Ok(options)]);
    }

    #[test]
    fn a_bad_option_is_refused_with_its_line() {
        for (text, message) in [
            ("vsync = true\nsensitivity = 90", "line 2: `sensitivity` must be a number from 0.1 to 5"),
            ("hue = 3\nversion = 2", "line 2: `version` is 2, and this release reads version 1"),
            (
                "\n[keys]\njump = \"Escape\"",
                "line 2: `keys` gives `jump` \"Escape\", which is no key that can be bound",
            ),
        ] {
            assert_eq!(Options::read(text).unwrap_err().to_string(), message);
        }
    }
}
