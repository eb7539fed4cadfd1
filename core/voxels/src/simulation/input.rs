//! What the player does in one tick.

use std::sync::Arc;

use borough_town::scenario::Scenario;
use glam::DVec3;

use super::Stack;
use crate::blocks::{Block, Fill};

/// Something that a key or button does.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Action {
    /// Held: move the way that the player faces.
    Forward,
    /// Held: move backward.
    Back,
    /// Held: move to the left.
    Left,
    /// Held: move to the right.
    Right,
    /// Held: jump, or rise in flight and in water.
    Jump,
    /// Held: creep and stop at edges, or sink in flight and in water.
    Crouch,
    /// Held: move faster.
    Sprint,
    /// Pressed: break the block in sight.
    Break,
    /// Pressed: build on the block in sight.
    Place,
    /// Pressed: switch between walking and flying.
    ToggleFly,
}

impl Action {
    /// The actions that last as long as their key is down.
    pub const HELD: &[Self] =
        &[Self::Forward, Self::Back, Self::Left, Self::Right, Self::Jump, Self::Crouch, Self::Sprint];
    /// The actions that happen once.
    pub const PRESSED: &[Self] = &[Self::Break, Self::Place, Self::ToggleFly];

    /// The name that traces use.
    pub fn name(self) -> &'static str {
        match self {
            Self::Forward => "forward",
            Self::Back => "back",
            Self::Left => "left",
            Self::Right => "right",
            Self::Jump => "jump",
            Self::Crouch => "crouch",
            Self::Sprint => "sprint",
            Self::Break => "break",
            Self::Place => "place",
            Self::ToggleFly => "toggle-fly",
        }
    }
}

/// A set of [`Action`]s.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Actions(u16);

impl Actions {
    /// Whether `action` is in the set.
    pub fn has(self, action: Action) -> bool {
        self.0 >> action as u16 & 1 == 1
    }

    /// Puts `action` in the set, or takes it out.
    pub fn set(&mut self, action: Action, on: bool) {
        self.0 = self.0 & !(1 << action as u16) | u16::from(on) << action as u16;
    }

    /// 1, -1, or 0 if both or neither are in the set.
    pub(super) fn axis(self, positive: Action, negative: Action) -> f64 {
        f64::from(self.has(positive)) - f64::from(self.has(negative))
    }
}

impl FromIterator<Action> for Actions {
    fn from_iter<I: IntoIterator<Item = Action>>(actions: I) -> Self {
        Self(actions.into_iter().fold(0, |bits, action| bits | 1 << action as u16))
    }
}

/// One tick's input. Whatever is `None` stays as it is, and numbers out of range are brought into it.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Input {
    /// What is held, and what is pressed in this tick.
    pub actions: Actions,
    /// A new compass bearing in degrees: 0 is north (−z) and 90 is east (+x).
    pub yaw: Option<f64>,
    /// A new angle above the horizon, in degrees.
    pub pitch: Option<f64>,
    /// A new inventory slot to build from.
    pub slot: Option<usize>,
    /// A new position for the feet. It stops the player.
    pub teleport: Option<DVec3>,
    /// A new speed of flight, in m/s.
    pub fly_speed: Option<f64>,
    /// Blocks for the inventory.
    pub give: Option<Stack>,
    /// A kind of block to take in hand, from the inventory or in creative play from nowhere.
    pub pick: Option<Block>,
    /// Two inventory slots that change places.
    pub swap: Option<[usize; 2]>,
    /// An inventory slot to empty.
    pub discard: Option<usize>,
    /// Whether play is creative from now on.
    pub creative: Option<bool>,
    /// Boxes of blocks to set, in order, in place of any breaking or placing. Unless play is creative, they are paid
    /// for from the inventory, which takes in what they replace.
    pub fills: Vec<Fill>,
    /// A new world to stand in. The player's edits stay.
    pub scenario: Option<Arc<Scenario>>,
}

impl Input {
    /// An input of these actions alone.
    pub fn of(actions: impl IntoIterator<Item = Action>) -> Self {
        Self { actions: actions.into_iter().collect(), ..Self::default() }
    }

    /// The input of the next tick, if the player changes nothing: only what is held goes on.
    pub fn continued(&self) -> Self {
        Self::of(Action::HELD.iter().copied().filter(|&action| self.actions.has(action)))
    }
}
