//! A shell in full detail, as somebody beside it or inside it finds it.

use borough_space::{Bounds, HalfSpace, Polygon, Segment};
use glam::{DVec2, DVec3, Vec3Swizzles};

use super::{Heights, Rooftop, Shell, Solid, Wall};
use crate::layout::{Building, BuiltModel};

/// A solid that begins or ends within this many metres of another's face rests against it.
const RESTING: f64 = 0.3;

pub struct Enclosure {
    pub shell: Shell,
    pub walls: Vec<Wall>,
    /// All that closes it besides its walls. Nothing of one part reaches into the rooms of another.
    pub plates: Vec<Plate>,
    pub rooftop: Rooftop,
    /// The ground of each solid, as triangles.
    pub grounds: Vec<Vec<[DVec2; 3]>>,
}

/// A flat, convex piece of a roof, a ceiling or an underside.
pub struct Plate {
    pub kind: PlateKind,
    /// Its solid's place in the shell.
    pub solid: usize,
    pub polygon: Polygon,
    /// A unit vector toward the side that is seen.
    pub normal: DVec3,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum PlateKind {
    Roof,
    Gable,
    /// Over the highest rooms.
    Ceiling,
    /// Of what juts out, or spans a passage.
    Underside,
    /// A face of an architect's model, with its colour as sRGB.
    Model([u8; 3]),
}

impl Enclosure {
    /// As it is built. `neighbours` are those of [`Shell::walls`].
    pub fn new(building: &Building, neighbours: &[&Building]) -> Self {
        let shell = Shell::new(building, Heights::as_built(building));
        if let Some(model) = building.model() {
            return Self::of_a_model(shell, model);
        }
        let mut enclosure = Self {
            walls: shell.walls(building, neighbours),
            plates: Vec::new(),
            rooftop: shell.rooftop(building),
            grounds: shell.solids.iter().map(Solid::ground_triangles).collect(),
            shell,
        };
        enclosure.plates = (0..enclosure.shell.solids.len()).flat_map(|solid| enclosure.plates_of(solid)).collect();
        enclosure
    }

    /// A plinth closes any gap between the model and ground that falls away.
    fn of_a_model(shell: Shell, model: &BuiltModel) -> Self {
        const PLINTH: [u8; 3] = [150, 148, 142];
        let heights = shell.heights;
        let footprint = model.placed.section_at(0.0);
        let plinth = footprint.sides().map(|Segment { from, to }| {
            let top = heights.level + model.lift;
            let corners = [(from, heights.foot), (from, top), (to, top), (to, heights.foot)];
            (Polygon(corners.map(|(point, y)| point.extend(y).xzy()).into()), PLINTH)
        });
        let faces = heights.of_model(model).map(|(corners, colour)| (Polygon(corners.into()), colour)).chain(plinth);
        let plate = |(polygon, colour): (Polygon, [u8; 3])| {
            Some(Plate {
                kind: PlateKind::Model(colour),
                solid: 0,
                normal: polygon.turning().try_normalize()?,
                polygon,
            })
        };
        let grounds = shell.solids.iter().map(Solid::ground_triangles).collect();
        Self {
            walls: Vec::new(),
            plates: faces.filter_map(plate).collect(),
            rooftop: Rooftop::default(),
            grounds,
            shell,
        }
    }

    /// The y of the ceiling under a solid's roof. That is never above the blocks that stand for it.
    pub fn ceiling_of(solid: &Solid) -> f64 {
        (solid.eaves - 0.06).min(solid.eaves.round())
    }

    /// About the units of work that making it took.
    pub fn cost(&self) -> usize {
        self.shell.cost() + 1500 * self.walls.len() + 200 * self.plates.len()
    }

    /// About how much memory it holds.
    pub fn bytes(&self) -> usize {
        1000 * self.shell.solids.len() + 450 * self.walls.len() + 200 * self.plates.len()
    }

    fn plates_of(&self, index: usize) -> Vec<Plate> {
        let solid = &self.shell.solids[index];
        let mut plates = Vec::new();
        let level = |y: f64| self.grounds[index].iter().map(move |triangle| Polygon::level(triangle, y));
        let mut add = |kind: PlateKind, normal: DVec3, polygon: Polygon, lift: f64| {
            for mut polygon in self.outside_the_others(index, kind, polygon) {
                for corner in &mut polygon.0 {
                    corner.y += lift;
                }
                plates.push(Plate { kind, solid: index, polygon, normal });
            }
        };
        if !solid.carries_more {
            for face in &solid.roof.faces {
                let kind = if face.is_gable() { PlateKind::Gable } else { PlateKind::Roof };
                for quad in solid.roof.quads(face) {
                    add(kind, face.normal, quad.into(), 0.0);
                }
            }
            for it in level(solid.eaves) {
                add(PlateKind::Ceiling, DVec3::NEG_Y, it, Self::ceiling_of(solid) - solid.eaves);
            }
        }
        if !solid.is_grounded {
            // It lies just under the blocks of the floor above it.
            for it in level(solid.bottom) {
                add(PlateKind::Underside, DVec3::NEG_Y, it, -0.02);
            }
        }
        plates
    }

    /// The pieces of one solid's face that lie in no other solid.
    fn outside_the_others(&self, own: usize, kind: PlateKind, polygon: Polygon) -> Vec<Polygon> {
        /// In metres. Of two faces that are level to within this, the later solid's stays.
        const LEVEL: f64 = 0.01;
        let [min, max] = polygon.extent();
        let mut pieces = vec![polygon];
        let bounds = Bounds::new(min.xz(), max.xz());
        for (index, other) in self
            .shell
            .solids
            .iter()
            .enumerate()
            .filter(|(index, it)| *index != own && it.ground.bounds().touches(bounds))
        {
            let reach = if index > own { LEVEL } else { -LEVEL };
            let [bottom, top] = match kind {
                PlateKind::Underside => [other.bottom - reach, other.eaves + RESTING],
                _ => [other.bottom - RESTING, other.eaves + reach],
            };
            let near = self.grounds[index].iter().filter(|triangle| Bounds::of(*triangle).touches(bounds));
            if min.y < top && max.y > bottom {
                for &[a, b, c] in near {
                    let [first, second, third] = [(a, b), (b, c), (c, a)]
                        .map(|(from, to)| HalfSpace::upright(from, Segment::new(from, to).direction().perp()));
                    let sides = [HalfSpace::above(bottom), HalfSpace::above(top).flipped(), first, second, third];
                    pieces = pieces.into_iter().flat_map(|piece| piece.without(&sides)).collect();
                }
            }
        }
        pieces
    }
}
