//! Small maps whose right figures can be worked out by hand.

mod areas;
mod buildings;
mod districts;
mod heights;
mod looks;
mod map;
#[expect(dead_code, reason = "these tests all run in folders of their own")]
#[path = "../rig/mod.rs"]
mod rig;
mod shells;
mod walks;
