//! What the tags of a building or a part say of its height, where they can be read.

use std::ops::RangeInclusive;

use borough_space::Segment;
use glam::DVec2;

use crate::import::read::Id;
use crate::import::tags::{Tags, length, number};
use crate::import::{Findings, Remark};
use crate::layout::RoofShape;

/// The metres of a floor where only floors are counted.
pub(super) const FLOOR: f64 = 3.1;

/// In metres above the ground.
#[derive(Clone, Copy, Default)]
pub(super) struct Measures {
    /// With its roof.
    pub(super) top: Option<f64>,
    /// Without its roof's, and from the ground even if it starts higher.
    pub(super) floors: Option<f64>,
    pub(super) base: f64,
    /// The floors below it, where those are mapped.
    pub(super) first_floor: Option<f64>,
    pub(super) roof_floors: f64,
    /// The rise of its roof for each metre of run.
    pub(super) pitch: Option<f64>,
    pub(super) rise: Option<f64>,
    pub(super) roof: Option<RoofShape>,
    /// Whether the ridge runs across it, and not along it.
    pub(super) is_ridge_across: Option<bool>,
    /// The way that its roof faces.
    pub(super) fall: Option<DVec2>,
    /// The longest of the ridges that are mapped on its roof.
    pub(super) ridges: [Option<Segment>; 4],
}

impl Measures {
    pub(super) fn of(id: &Id, tags: &Tags, findings: &mut Findings) -> Self {
        let mut read = |key: &str, parse: fn(&str) -> Option<f64>, plausible: RangeInclusive<f64>| {
            let text = tags.get(key)?;
            let value = parse(text).filter(|value| plausible.contains(value) || *value == 0.0);
            if value.is_none() {
                findings.unread.push(Remark { id: id.to_string(), cause: format!("has {key}={text}") });
            }
            value.filter(|value| plausible.contains(value))
        };
        let top = read("height", length, 0.5..=1000.0);
        let floors = read("building:levels", number, 0.5..=200.0);
        let first_floor = read("building:min_level", number, 0.0..=200.0);
        let base = read("min_height", length, 0.0..=1000.0).or(first_floor.map(|it| it * FLOOR));
        let roof_floors = read("roof:levels", number, 0.5..=20.0);
        let room_for_them = roof_floors.map(|floors| floors * 2.6 + 1.0).filter(|_| tags.text("roof:shape") != "flat");
        Self {
            top,
            // Some mappers count a raised part's floors from its own bottom.
            floors: floors.map(|floors| floors + first_floor.filter(|&first| first >= floors).unwrap_or(0.0)),
            base: base.unwrap_or(0.0),
            first_floor,
            roof_floors: roof_floors.unwrap_or(0.0),
            pitch: read("roof:angle", number, 1.0..=80.0).map(|degrees| libm::tan(degrees.to_radians())),
            rise: read("roof:height", length, 0.0..=200.0).or(room_for_them),
            roof: roof_shape(tags.text("roof:shape")),
            is_ridge_across: tags.get("roof:orientation").map(|way| way == "across"),
            fall: bearing(tags.text("roof:direction")),
            ridges: [None; 4],
        }
    }

    pub(super) fn has_height(&self) -> bool {
        self.top.is_some() || self.floors.is_some()
    }

    /// About how many floors that is.
    pub(super) fn about_floors(&self) -> Option<f64> {
        self.floors.or(self.top.map(|top| (top / 3.6).max(1.0)))
    }
}

fn roof_shape(value: &str) -> Option<RoofShape> {
    Some(match value {
        "flat" => RoofShape::Flat,
        "gabled" | "double_saltbox" | "crosspitched" | "pitched" => RoofShape::Gabled,
        "saltbox" | "gabled_height_moved" => RoofShape::Saltbox,
        "hipped" | "side_hipped" | "hipped-and-gabled" | "quadruple_saltbox" => RoofShape::Hipped,
        "half-hipped" | "half_hipped" | "side_half-hipped" => RoofShape::HalfHipped,
        "pyramidal" => RoofShape::Pyramidal,
        "cone" | "conical" => RoofShape::Cone,
        "skillion" | "lean_to" => RoofShape::Skillion,
        "sawtooth" => RoofShape::Sawtooth,
        "mansard" => RoofShape::Mansard,
        "gambrel" => RoofShape::Gambrel,
        "round" | "arched" => RoofShape::Round,
        "dome" => RoofShape::Dome,
        "onion" => RoofShape::Onion,
        _ => return None,
    })
}

/// From degrees or a point of the compass.
fn bearing(text: &str) -> Option<DVec2> {
    const POINTS: [&str; 16] =
        ["n", "nne", "ne", "ene", "e", "ese", "se", "sse", "s", "ssw", "sw", "wsw", "w", "wnw", "nw", "nnw"];
    let degrees = number(text).or_else(|| Some(POINTS.iter().position(|point| *point == text)? as f64 * 22.5))?;
    Some(-DVec2::from_angle(degrees.to_radians()).perp())
}
