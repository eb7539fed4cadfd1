//! The tree of values, and the checked ways to take one out.

use std::ops::RangeInclusive;

use super::InputError;
use super::printable::excerpt;

/// A value, with the key and the line that it stood at.
#[derive(Clone, Debug)]
pub struct Node {
    pub key: String,
    pub line: Option<usize>,
    pub value: Value,
}

#[derive(Clone, Debug)]
pub enum Value {
    Nothing,
    Flag(bool),
    Integer(i128),
    Number(f64),
    Text(String),
    List(Vec<Node>),
    Table(Vec<Node>),
}

impl Node {
    pub fn error(&self, cause: impl Into<String>) -> InputError {
        InputError::new(cause).on_line(self.line)
    }

    /// The error for a value that is not what its key takes.
    pub fn must_be(&self, expected: &str) -> InputError {
        let found = match &self.value {
            Value::Nothing => "null".to_owned(),
            Value::Flag(flag) => flag.to_string(),
            Value::Integer(integer) => integer.to_string(),
            Value::Number(number) => format!("{number:?}"),
            Value::Text(text) => format!("\"{}\"", excerpt(text)),
            Value::List(items) => format!("a list of {}", items.len()),
            Value::Table(_) => "a table".to_owned(),
        };
        self.error(format!("`{}` must be {expected}, not {found}", self.key))
    }

    fn as_f64(&self) -> Option<f64> {
        match &self.value {
            Value::Integer(integer) => Some(*integer as f64),
            Value::Number(number) => Some(*number),
            Value::Text(text) => text.trim().parse().ok(),
            _ => None,
        }
    }

    pub fn number(&self, range: RangeInclusive<f64>) -> Result<f64, InputError> {
        let number = self.as_f64().filter(|number| range.contains(number));
        number.ok_or_else(|| self.must_be(&format!("a number from {} to {}", range.start(), range.end())))
    }

    pub fn whole(&self, range: RangeInclusive<i32>) -> Result<i32, InputError> {
        let within = f64::from(*range.start())..=f64::from(*range.end());
        let whole = self.as_f64().filter(|number| number.fract() == 0.0 && within.contains(number));
        let expected = || self.must_be(&format!("a whole number from {} to {}", range.start(), range.end()));
        whole.map(|number| number as i32).ok_or_else(expected)
    }

    pub fn flag(&self) -> Result<bool, InputError> {
        match &self.value {
            Value::Flag(flag) => Ok(*flag),
            Value::Text(text) => normalised(text).parse().map_err(|_| self.must_be("true or false")),
            _ => Err(self.must_be("true or false")),
        }
    }

    pub fn text(&self) -> Result<&str, InputError> {
        match &self.value {
            Value::Text(text) => Ok(text),
            _ => Err(self.must_be("text in quotes")),
        }
    }

    pub fn list(&self) -> Result<&[Self], InputError> {
        match &self.value {
            Value::List(items) => Ok(items),
            _ => Err(self.must_be("a list")),
        }
    }

    /// A list of at most `most` items, each as `read` takes it.
    pub fn items<T>(&self, most: usize, read: fn(&Self) -> Result<T, InputError>) -> Result<Vec<T>, InputError> {
        match self.list()?.get(most) {
            Some(extra) => Err(extra.error(format!("`{}` may have at most {most} entries", self.key))),
            None => self.list()?.iter().map(read).collect(),
        }
    }

    /// A list of exactly `N` items, which `shape` pictures for the user.
    pub fn tuple<const N: usize>(&self, shape: &str) -> Result<&[Self; N], InputError> {
        self.list().ok().and_then(|items| items.try_into().ok()).ok_or_else(|| self.must_be(shape))
    }

    /// The choice that this text names.
    pub fn choice<'a, T>(&self, choices: impl IntoIterator<Item = (&'a str, T)>) -> Result<T, InputError> {
        choose(&format!("`{}` value", self.key), self.text()?, choices).map_err(|error| error.on_line(self.line))
    }

    /// The entries of a table, with nested tables spelled out as dotted keys.
    pub fn flattened(&self) -> Result<Vec<Self>, InputError> {
        let Value::Table(entries) = &self.value else { return Err(self.must_be("a table of keys and values")) };
        let mut flat = Vec::new();
        for entry in entries {
            if matches!(entry.value, Value::Table(_)) {
                let inner = entry.flattened()?.into_iter();
                flat.extend(inner.map(|node| Self { key: format!("{}.{}", entry.key, node.key), ..node }));
            } else {
                flat.push(entry.clone());
            }
        }
        Ok(flat)
    }

    /// The entries of a table under each of `keys`. Any other key, or one given twice, is an error.
    pub fn fields<const N: usize>(&self, keys: [&str; N]) -> Result<[Option<&Self>; N], InputError> {
        let Value::Table(entries) = &self.value else { return Err(self.must_be("a table of keys and values")) };
        let mut fields = [None; N];
        for entry in entries {
            let index = entry.key_among(keys.into_iter().zip(0..N))?;
            if fields[index].replace(entry).is_some() {
                return Err(entry.error(format!("`{}` is given twice", keys[index])));
            }
        }
        Ok(fields)
    }

    /// The choice that this entry's key names.
    pub fn key_among<'a, T>(&self, keys: impl IntoIterator<Item = (&'a str, T)>) -> Result<T, InputError> {
        choose("key", &self.key, keys).map_err(|error| error.on_line(self.line))
    }

    /// A field of this table that may not be left out.
    pub fn needs<'a>(&self, key: &str, field: Option<&'a Self>) -> Result<&'a Self, InputError> {
        field.ok_or_else(|| self.error(format!("`{}` needs `{key}`", self.key)))
    }

    /// A format version, unless it is above `newest`.
    pub fn check_version(&self, newest: i32) -> Result<i32, InputError> {
        match self.whole(1..=i32::MAX)? {
            version if version > newest => Err(self.error(format!(
                "`version` is {version}, but this release reads up to version {newest}; update Borough"
            ))),
            version => Ok(version),
        }
    }
}

/// A name without the differences that people do not mean: letter case, outer spaces, and `-` or a space for `_`.
pub fn normalised(name: &str) -> String {
    name.trim().to_lowercase().replace(['-', ' '], "_")
}

/// Finds `name` among `choices`, or reports the nearest of them. `kind` says what is being named.
pub fn choose<'a, T>(kind: &str, name: &str, choices: impl IntoIterator<Item = (&'a str, T)>) -> Result<T, InputError> {
    let mut choices: Vec<(&str, T)> = choices.into_iter().collect();
    let exact = choices.iter().position(|(choice, _)| *choice == name);
    let forgiving = || {
        let wanted = normalised(&excerpt(name));
        choices.iter().position(|(choice, _)| normalised(choice) == wanted)
    };
    if let Some(index) = exact.or_else(forgiving) {
        return Ok(choices.swap_remove(index).1);
    }
    let name = excerpt(name);
    let names: Vec<&str> = choices.iter().map(|(choice, _)| *choice).collect();
    let wanted = normalised(&name);
    // A key under the wrong heading is as good as right.
    let last_word = |key: &str| key.rsplit('.').next().unwrap_or_default().to_owned();
    let distance = |choice: &&&str| {
        let whole = strsim::damerau_levenshtein(&wanted, choice);
        whole.min(2 + strsim::damerau_levenshtein(&last_word(&wanted), &last_word(choice)))
    };
    let mut cause = format!("unknown {kind} `{name}`");
    if let Some(nearest) = names.iter().min_by_key(distance) {
        cause += &format!("; did you mean `{nearest}`?");
    }
    if (2..=12).contains(&names.len()) {
        cause += &format!(" (one of: {})", names.join(", "));
    }
    Err(InputError::new(cause))
}
