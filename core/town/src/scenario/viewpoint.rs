//! A named place to look from, for pages and tours. It changes nothing in the world.

use borough_space::document::{InputError, Node};
use borough_space::{MAX_HEIGHT, WORLD_REACH};
use glam::DVec2;
use serde_json::{Map, Value, json};

use super::geometry::read_point;

/// The most that a scenario has.
pub(super) const MAX_VIEWS: usize = 24;

/// One `[[view]]`.
#[derive(Clone, Debug, PartialEq)]
pub struct Viewpoint {
    /// As it was typed.
    pub name: Option<String>,
    /// As (x, z).
    pub at: DVec2,
    /// The y of the feet, unless they are on the ground.
    pub height: Option<f64>,
    /// The compass bearing, and the degrees above the horizon.
    pub look: [f64; 2],
}

impl Viewpoint {
    pub(super) fn read(node: &Node) -> Result<Self, InputError> {
        let [name, at, look] = node.fields(["name", "at", "look"])?;
        let at = node.needs("at", at)?;
        let reach = f64::from(WORLD_REACH);
        let (at, height) = match at.list()? {
            [x, y, z] => {
                let [x, z] = [x, z].map(|it| it.number(-reach..=reach));
                (DVec2::new(x?, z?), Some(y.number(0.0..=2.0 * f64::from(MAX_HEIGHT))?))
            }
            [_, _] => (read_point(at)?, None),
            _ => return Err(at.must_be("[x, z] or [x, y, z]")),
        };
        let look = match look.map(|look| look.tuple("[yaw, pitch]")).transpose()? {
            Some([yaw, pitch]) => [yaw.number(-720.0..=720.0)?, pitch.number(-90.0..=90.0)?],
            None => [0.0; 2],
        };
        Ok(Self { name: name.map(Node::text).transpose()?.map(str::to_owned), at, height, look })
    }

    /// Its place as a file and `--at` have it: x, any y, and z.
    pub fn coordinates(&self) -> Vec<f64> {
        [Some(self.at.x), self.height, Some(self.at.y)].into_iter().flatten().collect()
    }

    pub(super) fn written(&self) -> Map<String, Value> {
        let entries = [("name", json!(self.name)), ("at", json!(self.coordinates())), ("look", json!(self.look))];
        entries.into_iter().filter(|(_, value)| !value.is_null()).map(|(key, value)| (key.into(), value)).collect()
    }
}
