//! A town as a world of blocks: its meshes, its loading, its physics, traces and saves. It knows no figure.

#![allow(missing_docs, reason = "much is public only for the crates above it; `borough-core` lists what users need")]

// Each module uses only those above it. The blank lines keep rustfmt from sorting them.
pub mod blocks;

pub mod plan;

pub mod build;

pub mod atlas;

pub mod mesh;

pub mod light;

pub mod far;

pub mod pipeline;

pub mod simulation;

pub mod world;

pub mod trace;

pub mod replay;

pub mod save;

#[cfg(test)]
mod rig;
