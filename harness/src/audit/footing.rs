//! Where a player can stand, judged from the blocks and the shells, and a search for the ways between such places.

use borough_core::{BlockPos, Building, Face, Shape, World};
use glam::{DVec2, DVec3, IVec2, Vec3Swizzles};
use rustc_hash::FxHashMap;

/// Free half blocks that a player needs above the feet.
const HEADROOM: i32 = 4;
/// A column, and a height in half blocks.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Footing {
    pub(super) column: IVec2,
    height: i32,
}

impl Footing {
    pub(super) fn under(feet: DVec3) -> Self {
        Self { column: feet.xz().floor().as_ivec2(), height: (feet.y * 2.0).round() as i32 }
    }

    pub(super) fn in_doorway(building: &Building) -> Option<Self> {
        building.entrance().map(Self::under)
    }

    /// The place to stand that is nearest to `feet`, within a stride to any side and two metres up or down.
    pub(super) fn near(feet: DVec3, world: &mut World) -> Option<Self> {
        let middle = Self::under(feet);
        let columns = (0..9).map(|index| middle.column + IVec2::new(index % 3, index / 3) - 1);
        let all = columns.flat_map(|column| (-4..=4).map(move |up| Self { column, height: middle.height + up }));
        let away = |footing: &Self| footing.feet().distance(feet);
        all.filter(|footing| footing.holds_a_player(world) && world.room_beside_shells(footing.feet()).is_some())
            .min_by(|a, b| away(a).total_cmp(&away(b)))
    }

    fn holds_a_player(self, world: &mut World) -> bool {
        matches!(self.filling(-1, world), Shape::Cube | Shape::Slab)
            && (0..HEADROOM).all(|up| self.filling(up, world) == Shape::Empty)
    }

    /// The most metres by which the feet may be off its height: smooth ground lies only near its blocks.
    pub(super) fn leeway(self, world: &World) -> f64 {
        let under = BlockPos::new(self.column.x, (self.height - 1).div_euclid(2), self.column.y);
        if world.is_smooth(under) || world.is_smooth(under.beyond(Face::Up)) || world.is_behind_a_shell(under) {
            0.9
        } else {
            0.0
        }
    }

    pub(super) fn feet(self) -> DVec3 {
        DVec3::new(f64::from(self.column.x) + 0.5, f64::from(self.height) / 2.0, f64::from(self.column.y) + 0.5)
    }

    /// What fills the half block that lies `up` above the feet.
    fn filling(self, up: i32, world: &mut World) -> Shape {
        let half = self.height + up;
        match world.block_and_wait(BlockPos::new(self.column.x, half.div_euclid(2), self.column.y)).shape() {
            Shape::Slab if half.rem_euclid(2) == 1 => Shape::Empty,
            shape => shape,
        }
    }

    /// The points to walk through to a footing on the next column, unless a shell shuts the way.
    pub(super) fn way_to(self, next: Self, world: &mut World) -> Option<Vec<DVec2>> {
        world.way_past_shells(self.feet(), next.feet())
    }

    /// The footing on the next column, at most a slab up or down. The lower of the two needs room for the step.
    fn toward(self, column: IVec2, world: &mut World) -> Option<Self> {
        [0, 1, -1].into_iter().map(|rise| Self { column, height: self.height + rise }).find(|&next| {
            let lower = if next.height < self.height { next } else { self };
            next.holds_a_player(world)
                && (next.height == self.height || lower.filling(HEADROOM, world) == Shape::Empty)
                && self.way_to(next, world).is_some()
        })
    }
}

/// A breadth-first tree of footings.
pub(super) struct Search {
    order: Vec<Footing>,
    parents: FxHashMap<Footing, Footing>,
}

impl Search {
    /// Spreads over the columns that `may_enter` allows, until `is_enough` says so of a footing or none is left.
    pub(super) fn from(
        world: &mut World,
        start: Footing,
        may_enter: impl FnMut(IVec2) -> bool,
        is_enough: impl FnMut(Footing) -> bool,
    ) -> Self {
        let mut search = Self { order: vec![start], parents: [(start, start)].into_iter().collect() };
        search.spread(world, may_enter, is_enough);
        search
    }

    /// The same from all that has been found.
    pub(super) fn spread(
        &mut self,
        world: &mut World,
        mut may_enter: impl FnMut(IVec2) -> bool,
        mut is_enough: impl FnMut(Footing) -> bool,
    ) {
        let mut next = 0;
        while let Some(&here) = self.order.get(next).filter(|&&here| !is_enough(here)) {
            for column in [IVec2::X, IVec2::Y, IVec2::NEG_X, IVec2::NEG_Y].map(|step| here.column + step) {
                let is_new = !self.has_found(Footing { column, ..here }) && may_enter(column);
                if let Some(there) =
                    is_new.then(|| here.toward(column, world)).flatten().filter(|&there| !self.has_found(there))
                {
                    self.parents.insert(there, here);
                    self.order.push(there);
                }
            }
            next += 1;
        }
    }

    pub(super) fn has_found(&self, footing: Footing) -> bool {
        self.parents.contains_key(&footing)
    }

    /// Nearest first.
    pub(super) fn found(&self) -> impl Iterator<Item = Footing> {
        self.order.iter().copied()
    }

    /// From `footing` back to the start.
    pub(super) fn way_back(&self, footing: Footing) -> impl Iterator<Item = Footing> {
        std::iter::successors(Some(footing), |here| self.parents.get(here).copied().filter(|parent| parent != here))
    }
}
