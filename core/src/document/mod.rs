//! Reading what people type. TOML, JSON and `KEY=VALUE` all become one tree that remembers where each value stood, so
//! every format forgives the same things and reports errors in the same words.

mod error;
mod node;
#[cfg(feature = "cli")]
pub(crate) mod number;
mod parse;
mod printable;
mod text;

pub use error::InputError;
pub(crate) use node::{Node, Value, choose, normalised};
pub use printable::printable;
pub(crate) use text::{as_utf8, checked, decode};
