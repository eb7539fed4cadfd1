//! What a renderer would draw of a world, held against what it would draw of a fresh one.

use std::collections::BTreeMap;

use borough_core::{ChunkPos, Loading, Mesh, MeshChange, Tile, TilePos, World};

/// Metres within which a tour's meshes are made.
pub(super) const RADIUS: f64 = 48.0;
/// More than the ring in which meshes are kept beyond that.
const SLACK: f64 = 64.0;
const FAR: f64 = 400.0;

#[derive(Default)]
pub(super) struct DrawnWorld {
    meshes: BTreeMap<ChunkPos, Mesh>,
    tiles: BTreeMap<TilePos, Tile>,
}

pub(super) fn loading(radius: f64) -> Loading {
    Loading { far: FAR, ..Loading::meshes(radius, 0) }
}

impl DrawnWorld {
    /// Loads all that `world` wants.
    pub(super) fn follow(&mut self, world: &mut World) {
        world.load_all(|change| match change {
            MeshChange::Ready(at, mesh) => {
                self.meshes.insert(at, mesh);
            }
            MeshChange::Dropped(at) => {
                self.meshes.remove(&at);
            }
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
        let mut fresh_world = World::new(world.setup(), loading(RADIUS + SLACK));
        fresh.follow(&mut fresh_world);
        // A chunk that the player has been in has its interiors, and a lift takes a slab out of each floor.
        let is_bare = |world: &World, at: ChunkPos| world.chunk(at).map(|chunk| chunk.is_bare());
        let has_more_rooms =
            |at: ChunkPos| is_bare(world, at) == Some(false) && is_bare(&fresh_world, at) == Some(true);
        let is_fresh = |at: &ChunkPos, mesh: &Mesh| {
            fresh.meshes.get(at).is_some_and(|it| {
                it == mesh || it.facets() == mesh.facets() && at.with_neighbours().into_iter().any(has_more_rooms)
            })
        };
        if let Some((at, mesh)) = self.meshes.iter().find(|(at, mesh)| !is_fresh(at, mesh)) {
            let difference = fresh.meshes.get(at).map_or("that has none".into(), |fresh| difference(mesh, fresh));
            return Some(format!("the mesh of chunk {},{} is not that of a fresh world: {difference}", at.x, at.z));
        }
        let is_stale = |tile: &&Tile| fresh.tiles.get(&tile.position).is_some_and(|it| it != *tile);
        let tile = self.tiles.values().find(is_stale)?;
        let other = &fresh.tiles[&tile.position];
        let part = match () {
            () if tile.heights != other.heights => "heights",
            () if tile.faces != other.faces => "buildings",
            () if tile.prisms != other.prisms => "trees or edits",
            () => "colours",
        };
        Some(format!("{:?} is not that of a fresh world: its {part} differ", tile.position))
    }
}

/// Where to start looking for the cause.
fn difference(one: &Mesh, other: &Mesh) -> String {
    let only_in = |a: &Mesh, b: &Mesh| a.facets().0.iter().find(|facet| !b.facets().0.contains(facet)).copied();
    match only_in(one, other).or_else(|| only_in(other, one)) {
        _ if one.quads() != other.quads() => "its blocks differ".into(),
        Some(facet) => format!("only one has a facet at {:.2} from the chunk's corner", facet.corners()[0]),
        None => "its facets are in another order".into(),
    }
}
