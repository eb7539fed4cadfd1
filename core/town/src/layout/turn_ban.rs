//! Turns that cars may not take.

use serde::{Deserialize, Serialize};

/// One of OpenStreetMap's restrictions, on the street that it starts from. Ways and nodes have OpenStreetMap's numbers.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct TurnBan {
    pub via: Via,
    /// The way that is turned into.
    pub to: i64,
    /// Whether this is the only turn that is allowed, and not the one that is forbidden.
    pub is_only: bool,
}

/// What lies between the two streets of a turn.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Via {
    Node(i64),
    /// In the order in which they are driven.
    Ways(Vec<i64>),
}
