//! The town in metres, and its three sources: the generator, an imported map, and what a planner draws. It knows no block.

#![allow(missing_docs, reason = "much is public only for the crates above it; `borough-core` lists what users need")]

// Each module uses only those above it. The blank lines keep rustfmt from sorting them.
pub mod layout;

pub mod graph;

pub mod feed;

pub mod basemap;

#[cfg(feature = "import")]
pub mod import;

pub mod scenario;

pub mod land;

pub mod shell;

pub mod daylight;

pub mod city;

pub mod ground;

pub mod planning;
