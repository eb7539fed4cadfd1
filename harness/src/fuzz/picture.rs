//! What a renderer would draw of a world, held against what it would draw of a fresh one.

use std::collections::BTreeMap;

use borough_core::{ChunkPos, Loading, Mesh, MeshChange, Tile, TilePos, World};

/// Metres within which a tour's meshes are made.
pub(super) const RADIUS: f64 = 48.0;
/// More than the ring in which meshes are kept beyond that.
const SLACK: f64 = 64.0;
const FAR: f64 = 400.0;

#[derive(Default)]
pub(super) struct Picture {
    meshes: BTreeMap<ChunkPos, Mesh>,
    tiles: BTreeMap<TilePos, Tile>,
}

pub(super) fn loading(radius: f64) -> Loading {
    Loading { far: FAR, ..Loading::meshes(radius, 0) }
}

impl Picture {
    /// Loads all that `world` wants.
    pub(super) fn follow(&mut self, world: &mut World) {
        world.load_all(|change| match change {
            MeshChange::Ready(at, mesh) => drop(self.meshes.insert(at, mesh)),
            MeshChange::Dropped(at) => drop(self.meshes.remove(&at)),
            MeshChange::Lit(..) => {}
            MeshChange::Tiles { gone, new } => {
                self.tiles.retain(|at, _| !gone.contains(at));
                self.tiles.extend(new.into_iter().map(|tile| (tile.position, tile)));
            }
        });
    }

    /// The first thing in it that a world which starts where `world` is now would draw otherwise.
    pub(super) fn staleness(&self, world: &World) -> Option<String> {
        let mut fresh = Self::default();
        fresh.follow(&mut World::new(world.setup(), loading(RADIUS + SLACK)));
        if let Some((at, _)) = self.meshes.iter().find(|(at, mesh)| fresh.meshes.get(at) != Some(mesh)) {
            return Some(format!("the mesh of chunk {},{} is not that of a fresh world", at.x, at.z));
        }
        let is_stale = |tile: &&Tile| fresh.tiles.get(&tile.position).is_some_and(|it| it != *tile);
        self.tiles.values().find(is_stale).map(|tile| format!("{:?} is not that of a fresh world", tile.position))
    }
}
