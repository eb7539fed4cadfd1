//! Small maps whose right figures can be worked out by hand.

mod areas;
mod buildings;
mod city;
mod districts;
mod heights;
mod looks;
mod map;
mod models;
mod own_data;
#[expect(dead_code, reason = "these tests all run in folders of their own")]
#[path = "../rig/mod.rs"]
mod rig;
mod shells;
mod surveys;
mod traffic;
mod transit;
mod walks;
