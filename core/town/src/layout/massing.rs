//! A building of any shape, as columns: how low and how high it is in each.
//!
//! Walls are not data. A column is wall wherever one of its four neighbours is open air, which closes courts, passages
//! and the steps between parts alike.

use std::sync::Arc;

use borough_space::{Capsule, HalfPlane, Region, Segment, Window, sample_point, stored};
use glam::{DVec2, IVec2};
use serde::{Deserialize, Serialize};

use super::{BuiltModel, Doorway, Housing, Material, Part, Rhythm, STOREY};

/// What a building that is made from its parts needs besides them.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Massed {
    /// The y of the ground floor's slab.
    pub level: i32,
    /// The y down to which its walls reach, under the lowest ground around it.
    pub foot: i32,
    /// The thousandths of its true height that fit under the world's ceiling.
    pub fit: i32,
    /// Metres from one floor to the next.
    pub storey: i32,
    /// The floors that are built, in whole storeys. The map may say more, or lower ones.
    pub storeys: i32,
    pub doorway: Option<Doorway>,
    /// The height of the feet in the doorway, in half blocks.
    pub(crate) threshold: i32,
    pub stairs: Option<Spiral>,
    pub openings: Vec<Opening>,
    pub rhythm: Option<Rhythm>,
    /// For its cornice and its door frame.
    pub trim: Material,
    pub has_shop_front: bool,
    /// Whether the map gives neither its height nor its floors.
    pub is_guessed: bool,
    /// Of all its floors, in m².
    #[serde(with = "stored::length")]
    pub floor_area: f64,
    /// The lines on which its walls have no windows, since a neighbour may build there. A map does not say.
    #[serde(skip)]
    pub party_walls: Vec<HalfPlane>,
    /// The band over its ground floor, if it has one. That makes it a shop's house when it has a shop front, and bears the
    /// shop's name.
    #[serde(skip)]
    pub fascia: Option<Material>,
    /// What its map says of those who use it. A generated building has none, nor one from a basemap of version 1.
    #[serde(skip)]
    pub occupants: Option<Occupants>,
    /// What a brief or a drawing says of its homes.
    #[serde(skip)]
    pub housing: Option<Housing>,
    /// How well known its map makes it, from 0 up.
    #[serde(skip)]
    pub fame: u8,
    /// The true y from which its heights count, where a survey gives that.
    #[serde(skip)]
    pub surveyed_level: Option<f64>,
    /// The model that is seen, touched and exported in place of its parts.
    #[serde(skip)]
    pub model: Option<Arc<BuiltModel>>,
}

/// What a map says of who lives and works in a building, beyond its use.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Occupants {
    /// Its dwellings, where they are mapped or it is one family's. Otherwise they follow from its floor area.
    pub dwellings: Option<u16>,
    /// Nobody works in a silo, a ruin or a garage, whatever its size.
    pub has_jobs: bool,
    /// Whether its use is a guess, for want of one on the map.
    pub is_use_guessed: bool,
    /// The floors inside its roof, which its floor area includes.
    pub roof_floors: u8,
}

impl Massed {
    /// A true height above the ground floor, in the blocks that it is built to.
    pub fn blocks(&self, metres: f64) -> i32 {
        self.built(metres).round() as i32
    }

    pub fn built(&self, metres: f64) -> f64 {
        metres * f64::from(self.fit) / 1000.0
    }

    /// The metres from the ground floor to the first floor that clears a way.
    pub(crate) fn floor_over(&self, opening: &Opening) -> i32 {
        ((opening.top - self.level + self.storey - 1) / self.storey).max(1) * self.storey
    }
}

/// The room that a way takes out of a building that it passes through.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Opening {
    #[serde(with = "stored::point")]
    pub from: DVec2,
    #[serde(with = "stored::point")]
    pub to: DVec2,
    #[serde(with = "stored::length")]
    pub radius: f64,
    /// The y up to which it is clear.
    pub top: i32,
}

impl Opening {
    pub(crate) fn capsule(&self) -> Capsule {
        Capsule { axis: Segment::new(self.from, self.to), radius: self.radius }
    }
}

/// Steps of half a block that go round a ring of columns, from the ground floor's slab in its first column.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Spiral {
    pub ring: Vec<IVec2>,
}

impl Spiral {
    /// The column of a step, counted from 0 on the ground floor.
    pub fn column(&self, step: i32) -> IVec2 {
        self.ring[step as usize % self.ring.len()]
    }
}

/// One column of a building, in blocks above its ground floor.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Stack {
    pub bottom: i16,
    /// The y of its ceiling.
    pub eaves: i16,
    /// The parts that reach highest and lowest here.
    pub top_part: u16,
    pub bottom_part: u16,
}

impl Stack {
    /// No building.
    const OPEN: Self = Self { bottom: i16::MAX, eaves: -1, top_part: 0, bottom_part: 0 };

    pub fn is_built(self) -> bool {
        self.eaves >= 0
    }

    pub fn is_grounded(self) -> bool {
        self.bottom == 0
    }
}

pub struct Massing {
    pub window: Window,
    stacks: Vec<Stack>,
}

impl Massing {
    /// The columns of `window`. `shape` is the ground of the parts that have none of their own.
    pub fn new(shape: &Region, parts: &[Part], massed: &Massed, window: Window) -> Self {
        let window = window.within(Window::over(shape.bounds()));
        let mut stacks = vec![Stack::OPEN; window.len()];
        for (part, index) in parts.iter().zip(0..) {
            let bottom = massed.blocks(part.base) as i16;
            let eaves = massed.blocks(part.eaves) as i16;
            for run in part.shape.as_ref().unwrap_or(shape).runs(window) {
                for stack in &mut stacks[window.indices(&run)] {
                    if bottom < stack.bottom {
                        stack.bottom = bottom;
                        stack.bottom_part = index;
                    }
                    if eaves > stack.eaves {
                        stack.eaves = eaves;
                        stack.top_part = index;
                    }
                }
            }
        }
        let mut massing = Self { window, stacks };
        for opening in &massed.openings {
            massing.open(opening, massed);
        }
        massing
    }

    /// Lifts the building off a way, up to the first floor that clears it.
    fn open(&mut self, opening: &Opening, massed: &Massed) {
        let capsule = opening.capsule();
        let clear = (opening.top - massed.level).max(STOREY) as i16;
        let floor = massed.floor_over(opening) as i16;
        for column in Window::over(capsule.bounds()).within(self.window).columns() {
            let stack = self.window.index(column).map(|index| &mut self.stacks[index]);
            if let Some(stack) = stack.filter(|it| it.is_built() && capsule.distance_to(sample_point(column)) < 0.0) {
                stack.eaves = stack.eaves.max(clear);
                stack.bottom = stack.bottom.max(floor).min(stack.eaves);
            }
        }
    }

    #[inline]
    pub fn at(&self, column: IVec2) -> Stack {
        self.window.index(column).map_or(Stack::OPEN, |index| self.stacks[index])
    }

    /// Each column that holds any of the building.
    pub fn columns(&self) -> impl Iterator<Item = (IVec2, Stack)> {
        self.all_columns().filter(|(_, stack)| stack.is_built())
    }

    /// Each column of its window.
    pub(super) fn all_columns(&self) -> impl Iterator<Item = (IVec2, Stack)> {
        self.window.columns().zip(self.stacks.iter().copied())
    }

    /// The heights at which a column is indoors, as its neighbours are all around it. At the others it is wall.
    #[inline]
    pub fn indoors(&self, column: IVec2) -> std::ops::Range<i32> {
        // On the rim of the window, one neighbour is open air.
        let is_within = ((column - self.window.first - 1).as_uvec2())
            .cmplt((self.window.size - 2).max(IVec2::ZERO).as_uvec2())
            .all();
        let Some(index) = self.window.index(column).filter(|_| is_within) else {
            return Stack::OPEN.bottom.into()..Stack::OPEN.eaves.into();
        };
        let row = self.window.size.x as usize;
        let mut bottom = i16::MIN;
        let mut eaves = i16::MAX;
        for index in [index - row, index - 1, index, index + 1, index + row] {
            bottom = bottom.max(self.stacks[index].bottom);
            eaves = eaves.min(self.stacks[index].eaves);
        }
        bottom.into()..eaves.into()
    }
}
