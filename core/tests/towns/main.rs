//! Towns as they are generated, drawn on, measured and lived in. These tests need every crate, and are one program so
//! that they link once.

mod city;
mod life;
mod masterplans;
mod parcels;
mod projects;
mod rig;
