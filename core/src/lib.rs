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
//! The names at the top of this crate, and [`cli`], are for users. The crates under it, [`space`], [`town`], [`study`] and
//! [`voxels`], serve Borough's own programs and may change in any release.
//!
//! x is east, y is up and z is south, in metres. A flat point is a [`glam::DVec2`] that holds (x, z).

pub mod life;

#[cfg(feature = "cli")]
pub mod cli;

pub use borough_space as space;
pub use borough_space::document::{InputError, printable};
#[cfg(not(target_family = "wasm"))]
pub use borough_space::work::RealClock;
pub use borough_space::work::{Clock, VirtualClock};
pub use borough_space::{BlockPos, Bounds, CHUNK_SIDE, ChunkPos, Face, MEGACHUNK_SIDE, MegachunkPos, WORLD_REACH};
pub use borough_study as study;
pub use borough_study::headlines::{Headline, Headlines};
pub use borough_study::measure::{Figure, Junction, Link, Network, Plot, Study, Survey, WalkBand};
pub use borough_town as town;
pub use borough_town::city::{City, Neighbourhood, Vacancy, Vacant};
pub use borough_town::ground::Cover;
pub use borough_town::land::{Biome, Land, Moment};
pub use borough_town::layout::{Building, Lot, Street, StreetClass, Style, Use};
pub use borough_town::planning::Town;
pub use borough_town::scenario::{Area, GENERATOR_VERSION, Parameter, Range, Scenario, Scope};
pub use borough_voxels as voxels;
pub use borough_voxels::atlas::Atlas;
pub use borough_voxels::blocks::{Block, Chunk, Fill, Panel, Shape, TEXTURE_SIDE, texture_layers, with_mipmaps};
pub use borough_voxels::far::{FarFace, Prism, Tile, TilePos};
pub use borough_voxels::light::Light;
pub use borough_voxels::mesh::{Mesh, Quad};
pub use borough_voxels::pipeline::{Allowance, ChunkState, Generated, Generation, MeshChange, Slice, Stage};
pub use borough_voxels::plan::{Column, MegachunkPlan};
#[cfg(feature = "sqlite")]
pub use borough_voxels::save::Folder;
pub use borough_voxels::save::{Autosave, Save, Store};
pub use borough_voxels::simulation::{
    Action, Actions, Contact, Input, Inventory, Mode, Player, ShellContact, Solver, Stack, Sweep, TICKS_PER_SECOND,
    Target, Tick,
};
pub use borough_voxels::trace::{RecentPlay, Recorder, Trace};
pub use borough_voxels::world::{Loaded, Loading, Setup, World};
pub use glam;
