//! Reading what people type. TOML, JSON and `KEY=VALUE` all become one tree that remembers where each value stood, so
//! every format forgives the same things and reports errors in the same words.

mod error;
mod node;

pub mod number;
mod parse;
mod printable;
mod text;

pub use error::InputError;
pub use node::{Node, Value, choose, normalised};
pub use printable::printable;
pub use text::{as_utf8, checked, decode};
