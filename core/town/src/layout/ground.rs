//! What lies and stands on the ground between streets and buildings.

use borough_space::{Bounds, Region, TiledLattice, stored};
use glam::{DVec2, IVec2};
use serde::{Deserialize, Serialize};

use super::{Label, Material, Permission, Use};

/// A piece of ground with one cover.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Ground {
    /// What it is.
    pub kind: GroundKind,
    /// Where.
    pub shape: Region,
    /// What a map calls it.
    pub label: Label,
    /// For water, the height of its surface.
    pub level: i32,
    pub surface: Material,
    /// Whether its trees are among the props, so that no others should grow.
    pub has_own_trees: bool,
    /// Above 0 for a square that is a bridge, as a street's is.
    #[serde(skip)]
    pub layer: i8,
    /// Whether people may walk on it.
    #[serde(skip)]
    pub walk: Permission,
    /// How well known its map makes it, from 0 up.
    #[serde(skip)]
    pub fame: u8,
    /// The same in any import that holds it. It is 0 for ground that has no id.
    #[serde(skip)]
    pub id: u64,
}

impl Ground {
    /// Open to all, without a name, and covered as is usual.
    pub fn new(kind: GroundKind, shape: Region) -> Self {
        let label = Label::default();
        let surface = kind.surface();
        Self {
            kind,
            shape,
            label,
            level: 0,
            surface,
            has_own_trees: false,
            layer: 0,
            walk: Permission::Yes,
            fame: 0,
            id: 0,
        }
    }

    /// Whether a walk may lead across it in any direction.
    pub fn can_be_crossed(&self) -> bool {
        matches!(self.kind, GroundKind::Square | GroundKind::Pier) && self.walk != Permission::No
    }
}

/// A fence, a wall or a hedge, from one gap or gate to the next.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Fence {
    #[serde(with = "stored::points")]
    pub points: Vec<DVec2>,
    pub kind: FenceKind,
    /// In metres.
    #[serde(with = "stored::length")]
    pub height: f64,
    /// At each end, whether a gate hangs there.
    pub gates: [bool; 2],
}

/// A stored basemap holds a kind's place in this list, so new kinds go at its end.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum FenceKind {
    Fence,
    Wall,
    Hedge,
    /// A retaining wall or a ditch. It stops walkers, but only the ground's own shape shows it.
    Drop,
}

/// What a piece of ground is. A stored basemap holds a kind's place in this list, so new kinds go at its end.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[expect(missing_docs, reason = "each is what its name says")]
pub enum GroundKind {
    Park,
    Garden,
    Grass,
    Wood,
    Field,
    Pitch,
    Sand,
    Rock,
    Square,
    CarPark,
    Works,
    Pier,
    Water,
}

impl GroundKind {
    /// Every kind.
    pub const ALL: [Self; 13] = [
        Self::Park,
        Self::Garden,
        Self::Grass,
        Self::Wood,
        Self::Field,
        Self::Pitch,
        Self::Sand,
        Self::Rock,
        Self::Square,
        Self::CarPark,
        Self::Works,
        Self::Pier,
        Self::Water,
    ];

    /// The name that exports use.
    pub fn name(self) -> &'static str {
        self.row().0
    }

    /// What usually covers it: for water, its bed.
    pub fn surface(self) -> Material {
        self.row().1
    }

    fn row(self) -> (&'static str, Material) {
        match self {
            Self::Park => ("park", Material::Grass),
            Self::Garden => ("garden", Material::Grass),
            Self::Grass => ("grass", Material::Grass),
            Self::Wood => ("wood", Material::Grass),
            Self::Field => ("field", Material::Crop),
            Self::Pitch => ("pitch", Material::Crop),
            Self::Sand => ("sand", Material::Sand),
            Self::Rock => ("rock", Material::Stone),
            Self::Square => ("square", Material::Pavement),
            Self::CarPark => ("car_park", Material::Roofing),
            Self::Works => ("works", Material::Gravel),
            Self::Pier => ("pier", Material::Pavement),
            Self::Water => ("water", Material::Gravel),
        }
    }
}

/// A town's ground where nothing else says what covers it: paved where buildings crowd, and grass elsewhere.
#[derive(Debug)]
pub struct Backdrop {
    pub bounds: Bounds,
    /// The percentage of the ground nearby that is built on.
    pub(crate) crowding: TiledLattice<u8>,
}

impl Backdrop {
    /// The crowding from which the ground is paved.
    pub const PAVED_FROM: f64 = 29.0;

    #[inline]
    pub fn crowding_at(&self, point: DVec2) -> f64 {
        self.crowding.at(point)
    }
}

/// Something that people walk to.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Place {
    /// A shop, a school or a clinic; or `Other` for a stop of a bus, tram or train.
    #[serde(with = "super::purpose::stored_use")]
    pub purpose: Use,
    /// Where it is, as (x, z).
    #[serde(with = "stored::point")]
    pub at: DVec2,
    /// What a map calls it.
    pub label: Label,
    /// The id of the street that it is reached from.
    pub street: Option<u64>,
}

impl Place {
    /// Whether it is a stop of a bus, tram or train.
    pub fn is_stop(&self) -> bool {
        self.purpose == Use::Other
    }

    pub fn stop(at: DVec2, label: Label, street: Option<u64>) -> Self {
        Self { purpose: Use::Other, at, label, street }
    }
}

/// Something that stands on one column.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Prop {
    /// As (x, z).
    pub column: IVec2,
    /// What it is.
    pub kind: PropKind,
}

/// What a prop is. A stored basemap holds a kind's place in this list, so new kinds go at its end.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum PropKind {
    /// A tree of the climate, which grows only out of a pavement.
    StreetTree,
    /// A lamp post.
    Lamp,
    /// A tree with leaves.
    Broadleaf,
    /// A tree with needles.
    Conifer,
    /// A palm.
    Palm,
    /// A bench, with the direction that it faces as (x, z).
    Bench(IVec2),
    /// A basin with a jet.
    Fountain,
    /// A statue or a memorial on a plinth.
    Monument,
}

impl PropKind {
    /// Whether it grows.
    pub fn is_a_tree(self) -> bool {
        matches!(self, Self::StreetTree | Self::Broadleaf | Self::Conifer | Self::Palm)
    }
}
