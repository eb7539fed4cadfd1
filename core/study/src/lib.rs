//! Every analysis of a town: figures, walks, the sun, comparisons, sweeps and exports. It knows no block.

#![allow(missing_docs, reason = "much is public only for the crates above it; `borough-core` lists what users need")]

// Each module uses only those above it. The blank lines keep rustfmt from sorting them.
pub mod mapped_area;

pub mod model;

pub mod sun;

pub mod daylight;

pub mod roads;

pub mod traffic;

pub mod transit;

pub mod measure;

pub mod headlines;

pub mod small_plan;

pub mod search;

#[cfg(feature = "export")]
pub mod export;

#[cfg(feature = "export")]
pub mod series;

#[cfg(feature = "export")]
pub mod page;

#[cfg(feature = "export")]
pub mod compare;

#[cfg(feature = "export")]
pub mod sweep;
