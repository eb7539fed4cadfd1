//! The lamps that are on in traffic lights.

use borough_space::BlockPos;
use borough_town::ground::Cover;
use borough_voxels::blocks::Block;
use glam::{DVec2, DVec3, IVec3, Vec3Swizzles};

use super::crossings::Light;
use super::ground::{LoadedGround, Obstacles, Probe};
use super::{Actor, Figurine, Sight};

/// Metres from the foot of a [`Figurine::Signal`] to the bottom of its head.
const POST: f64 = 2.2;

/// The box that holds a light's lamps.
#[derive(Clone, Copy)]
pub(super) struct Head {
    bottom: DVec3,
    facing: DVec2,
    is_a_block: bool,
}

impl Light {
    pub(super) fn gather(
        &self,
        head: &mut Probe<Head>,
        ground: &LoadedGround<'_>,
        sight: &Sight,
        actors: &mut Vec<Actor>,
    ) {
        let presence = sight.presence_at(self.at);
        let Some(head) = (presence > 0.0).then(|| head.get(ground, self.at, || self.head(ground))).flatten() else {
            return;
        };
        let lamp = Actor {
            figurine: if self.green.is_on(sight.seconds) { Figurine::GreenLight } else { Figurine::RedLight },
            id: 0,
            position: head.bottom,
            heading: head.facing.extend(0.0).xzy().as_vec3(),
            travelled: None,
            presence,
        };
        actors.push(lamp);
        if !head.is_a_block {
            actors.push(Actor { figurine: Figurine::Signal, position: head.bottom - DVec3::Y * POST, ..lamp });
        }
    }

    /// A block needs a free column all around, which a narrow pavement lacks. Vehicles must not stop for nothing there, so a
    /// figurine stands in. One that the player has broken stays away.
    fn head(&self, ground: &LoadedGround<'_>) -> Option<Head> {
        let column = self.at.xz().floor().as_ivec2();
        if ground.has_a_planned_light_at(column) {
            let mut above = (1..5).map(|up| BlockPos::containing(self.at + DVec3::Y * f64::from(up)));
            let at = above.find(|&at| ground.block(at).item() == Block::TRAFFIC_LIGHT)?;
            let bottom = IVec3::from(at).as_dvec3() + DVec3::new(0.5, 0.0, 0.5);
            return Some(Head { bottom, facing: ground.block(at).front(), is_a_block: true });
        }
        // A lamp or a tree may stand in its place.
        let places = [0.0, 1.0, 2.0].map(|metres| self.at.xz() + self.facing * metres);
        places.into_iter().filter(|_| self.is_heeded).find_map(|place| {
            let column = place.floor().as_ivec2();
            let is_beside_the_road = ground.planned(column)?.cover != Cover::Carriageway;
            let floor = ground.floor(column, self.at.y, 1.2, Obstacles::All).filter(|_| is_beside_the_road)?;
            Some(Head {
                bottom: place.extend(floor.height_at(place) + POST).xzy(),
                facing: self.facing,
                is_a_block: false,
            })
        })
    }
}
