//! An endless voxel world with walkable cities: generation, loading, meshing and physics, with no window or GPU.
//!
//! A [`Scenario`] decides a world. An [`Atlas`] plans any part of it, and a [`World`] loads it around a player.
//!
//! ```
//! use borough_core::{Action, Atlas, Input, Loading, MegachunkPos, Scenario, Setup, World};
//!
//! let scenario = Scenario::preset("grid")?.with_seed("7").with_settings(&["streets.spacing_m=100"])?;
//! let plan = Atlas::new(scenario.clone()).megachunk(MegachunkPos::new(0, 0));
//! assert!(plan.lots().count() > 10);
//!
//! let mut world = World::new(Setup::new(scenario), Loading::blocks_only(0));
//! for _ in 0..60 {
//!     world.step_and_wait(&Input::of([Action::Forward]));
//! }
//! assert!(world.player().position.z < -3.0);
//! # Ok::<(), borough_core::InputError>(())
//! ```
//!
//! A [`Study`] measures an area, a [`Trace`] replays a game, and [`Autosave`] keeps a world in a [`Store`]. The features
//! `threads`, `sqlite` and `cli` add workers, worlds in folders, and the flags that Borough's programs share.
//!
//! x is east, y is up and z is south, in metres. A flat point is a [`glam::DVec2`] that holds (x, z).

// Each module uses only those above it. The blank lines keep rustfmt from sorting them.
mod work;

mod space;

mod document;

mod voxels;

mod layout;

mod basemap;

#[cfg(feature = "import")]
mod import;

mod scenario;

mod land;

mod city;

mod plan;

mod build;

mod atlas;

mod model;

mod sun;

mod mesh;

mod light;

mod far;

mod pipeline;

mod simulation;

mod world;

mod trace;

mod replay;

mod save;

mod measure;

mod headlines;

mod life;

#[cfg(feature = "cli")]
pub mod cli;

#[doc(hidden)]
pub mod internal;

#[cfg(test)]
mod rig;

pub use atlas::Atlas;
pub use city::{City, Neighbourhood, Vacancy, Vacant};
pub use document::{InputError, printable};
pub use far::{Prism, Tile, TilePos};
pub use glam;
pub use headlines::{Headline, Headlines};
pub use land::{Biome, Land, Moment};
pub use layout::{Building, Lot, Street, StreetClass, Style, Use};
pub use light::Light;
pub use measure::{Figure, Junction, Link, Network, Plot, Study, Survey, WalkBand};
pub use mesh::{Mesh, Quad};
#[cfg(not(target_family = "wasm"))]
pub use pipeline::RealClock;
pub use pipeline::{Allowance, ChunkState, Clock, Generated, Generation, MeshChange, Slice, Stage, VirtualClock};
pub use plan::{Column, Cover, MegachunkPlan};
#[cfg(feature = "sqlite")]
pub use save::Folder;
pub use save::{Autosave, Save, Store};
pub use scenario::{Area, GENERATOR_VERSION, Parameter, Range, Scenario, Scope};
pub use simulation::{
    Action, Actions, Contact, Input, Inventory, Mode, Player, Solver, Stack, Sweep, TICKS_PER_SECOND, Target, Tick,
};
pub use space::{BlockPos, Bounds, CHUNK_SIDE, ChunkPos, Face, MEGACHUNK_SIDE, MegachunkPos, WORLD_REACH};
pub use trace::{RecentPlay, Recorder, Trace};
pub use voxels::{Block, Chunk, Fill, Shape, TEXTURE_SIDE, texture_layers, with_mipmaps};
pub use world::{Loaded, Loading, Setup, World};
