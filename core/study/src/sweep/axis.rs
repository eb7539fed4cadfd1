//! One key that a sweep varies.

/// A key of the scenario, and the values to try.
#[derive(Clone)]
pub struct Axis {
    pub key: String,
    pub(super) values: Vec<String>,
}

impl Axis {
    pub fn parse(text: &str) -> Result<Self, &'static str> {
        let (key, values) = text.split_once('=').ok_or("expected KEY=V1,V2…")?;
        Ok(Self { key: key.trim().into(), values: values.split(',').map(|value| value.trim().into()).collect() })
    }

    pub(super) fn is_the_seed(&self) -> bool {
        self.key.eq_ignore_ascii_case("seed")
    }
}
