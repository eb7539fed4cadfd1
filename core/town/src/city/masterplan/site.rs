//! All that a masterplan is laid out on and among.

use std::sync::Arc;

use borough_space::Region;
use glam::DVec2;

use super::rules::Outline;
use crate::daylight::Envelope;
use crate::layout::Street;

pub(in crate::city) struct Site<'a> {
    /// The land between its streets.
    pub(in crate::city) blocks: &'a [Region],
    /// The ways in and around it, and those of them that doors may open onto.
    pub(in crate::city) ways: &'a [Arc<Street>],
    pub(in crate::city) fronted: Vec<Arc<Street>>,
    /// The buildings in and around it, each with whether it is new.
    pub(in crate::city) standing: Vec<(Outline, bool)>,
    /// The middle of its park, the stops and shops around it, and the shops that are pinned in it.
    pub(in crate::city) heart: DVec2,
    pub(in crate::city) attractions: Vec<DVec2>,
    pub(in crate::city) shops: Vec<DVec2>,
    /// The true y of the ground at a point, if that can be built on.
    pub(in crate::city) ground: &'a dyn Fn(DVec2) -> Option<f64>,
    pub(in crate::city) envelope: Option<&'a Envelope>,
    /// Those that fit under the top of the world.
    pub(in crate::city) most_floors: i32,
    /// The cars that can stand along its new streets.
    pub(in crate::city) kerb_spaces: f64,
}
