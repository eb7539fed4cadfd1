//! The trades that styles are written in: walls, floors, windows, roofs, stairs. They work on any convex footprint at
//! any angle, and only on the columns inside the chunk at hand.

use std::ops::Range;

use borough_space::{CHUNK_SIDE, HalfPlane, Segment, sample_point};
use borough_town::layout::{Building, Material, Raster, Rhythm, Role, RoofShape, STOREY, Styled};
use glam::{DVec2, IVec2};

use super::Canvas;
use crate::blocks::{Block, LAYER};

/// A column of the building, or of the ring just outside it.
#[derive(Clone, Copy)]
struct ShellColumn {
    column: IVec2,
    role: Role,
    /// Columns from the nearest face; negative outside.
    depth: f64,
    /// For a wall, columns from its middle and from its nearer end.
    from_middle: i32,
    from_end: f64,
}

pub(super) struct Painter<'a> {
    building: &'a Building,
    styled: &'a Styled,
    canvas: &'a mut Canvas,
    raster: Raster,
    spots: Vec<ShellColumn>,
    /// Those of them that are wall.
    walls: Vec<ShellColumn>,
}

impl<'a> Painter<'a> {
    pub(super) fn new(building: &'a Building, styled: &'a Styled, canvas: &'a mut Canvas) -> Self {
        let footprint = &styled.footprint;
        let raster = Raster::new(footprint);
        let bounds = building.bounds().grown(1.5);
        let sides: Vec<Segment> =
            footprint.shape.sides().chain(footprint.court.iter().flat_map(|court| court.sides())).collect();
        let first = bounds.min.floor().as_ivec2().max(canvas.origin);
        let last = bounds.max.floor().as_ivec2().min(canvas.origin + CHUNK_SIDE - 1);
        let spot = |column: IVec2, outer: f64| {
            let (role, depth) = match outer {
                ..0.0 if footprint.court.is_none() => (Role::Outside, outer),
                1.0.. if footprint.court.is_none() => (Role::Room, outer),
                _ => raster.role_and_depth(column),
            };
            let mut spot = ShellColumn { column, role, depth, from_middle: 0, from_end: 0.0 };
            if let Role::Wall(side) = spot.role {
                let span = (sides[side].to - sides[side].from).abs();
                let offset = (sample_point(column) - sides[side].at(0.5)).abs();
                let along = if span.x > span.y { offset.x } else { offset.y };
                spot.from_middle = (along + 0.25) as i32;
                spot.from_end = span.max_element() / 2.0 - along;
            }
            spot
        };
        let mut spots = Vec::with_capacity(LAYER);
        let mut walls = Vec::with_capacity(LAYER / 4);
        let mut row = [0.0; CHUNK_SIDE as usize];
        let width = (last.x + 1 - first.x).max(0) as usize;
        for z in first.y..=last.y {
            raster.outer_depths(first.with_y(z), &mut row[..width.next_multiple_of(4)]);
            let near = row[..width].iter().zip(first.x..).filter(|(outer, _)| **outer >= -1.0);
            for spot in near.map(|(&outer, x)| spot(IVec2::new(x, z), outer)).filter(|spot| spot.depth >= -1.0) {
                spots.push(spot);
                if matches!(spot.role, Role::Wall(_)) {
                    walls.push(spot);
                }
            }
        }
        Self { building, styled, canvas, raster, spots, walls }
    }

    /// The y of a floor's slab. One past the top floor is the roof's.
    fn level(&self, floor: i32) -> i32 {
        self.building.door.y + floor * STOREY
    }

    pub(super) fn eaves(&self) -> i32 {
        self.level(self.building.floors)
    }

    fn on_walls(&mut self, ys: Range<i32>, material: Material, test: impl Fn(&ShellColumn) -> bool) {
        for spot in self.walls.iter().filter(|spot| test(spot)) {
            self.canvas.fill(spot.column, ys.clone(), material.into());
        }
    }

    /// A plinth that reaches well into the ground, and an empty shell with a slab for every floor and the ceiling.
    pub(super) fn shell(&mut self, plinth: Material, wall: Material, floor: Material) {
        let ground = self.level(0);
        let eaves = self.eaves();
        self.on_walls(ground - 3..ground + 1, plinth, |_| true);
        self.on_walls(ground + 1..eaves + 1, wall, |_| true);
        for spot in self.spots.iter().filter(|spot| spot.role == Role::Room) {
            self.canvas.note_a_room(spot.column, ground..eaves);
            self.canvas.fill(spot.column, ground..eaves, Block::AIR);
            for y in (ground..=eaves).step_by(STOREY as usize) {
                self.canvas.set(spot.column, y, Block::of(floor).slab());
            }
        }
    }

    /// Faces the walls of some floors in another material.
    pub(super) fn face(&mut self, floors: Range<i32>, material: Material) {
        self.on_walls(self.level(floors.start) + 1..self.level(floors.end) + 1, material, |_| true);
    }

    /// A course around the building at the level of a floor.
    pub(super) fn band(&mut self, floor: i32, material: Material) {
        self.on_walls(self.level(floor)..self.level(floor) + 1, material, |_| true);
    }

    pub(super) fn corners(&mut self, material: Material) {
        self.on_walls(self.level(0) + 1..self.eaves() + 1, material, |spot| spot.from_end < 1.0);
    }

    /// Upright ribs between the windows of [`Rhythm::Bays`].
    pub(super) fn piers(&mut self, material: Material) {
        self.on_walls(self.level(0) + 1..self.eaves() + 1, material, |spot| {
            spot.from_middle % 3 == 0 || spot.from_end < 1.2
        });
    }

    pub(super) fn windows(&mut self, floors: Range<i32>, rhythm: Rhythm) {
        let party_walls = self.styled.footprint.party_walls;
        let is_glazed = |spot: &&ShellColumn| {
            rhythm.glazes(spot.from_middle)
                && spot.from_end > 1.2
                && matches!(spot.role, Role::Wall(side) if party_walls >> (side % 32) & 1 == 0)
        };
        let ground = self.level(0);
        for spot in self.walls.iter().filter(is_glazed) {
            for level in floors.clone().map(|floor| ground + floor * STOREY) {
                self.canvas.fill(spot.column, level + 1..level + STOREY, Block::GLASS);
            }
        }
    }

    /// A shade along the front, over the ground floor, where the setback has room for it; else a painted fascia.
    pub(super) fn awning(&mut self, cloth: Material) {
        let front = self.styled.footprint.front;
        let y = self.level(1);
        let sticks_out = self.styled.footprint.may_overhang;
        let rows = if sticks_out { -1.0..0.0 } else { 0.0..1.0 };
        for spot in &self.spots {
            let side = self.raster.sides[self.raster.outer_depth(spot.column).1];
            if rows.contains(&spot.depth) && side.normal.dot(front.normal) > 0.9 {
                self.canvas.set(spot.column, y, if sticks_out { Block::of(cloth).slab() } else { cloth.into() });
            }
        }
    }

    /// The building's own roof. A flat one has a parapet of `edge`, and a gabled one has gables of it.
    pub(super) fn roof(&mut self, edge: Material) {
        let roof = &self.building.parts[0].roof;
        let pitch = f64::from(self.styled.dress.pitch as u8);
        let tallest = 2.0 * roof.rise;
        match roof.shape {
            RoofShape::Flat => self.flat_roof(roof.material, edge),
            RoofShape::Gabled => {
                let slope = HalfPlane::new(self.styled.footprint.front.origin, roof.bearing.perp());
                let (near, far) = self.styled.footprint.shape.span(slope);
                self.pitched_roof(roof.material, edge, |spot| {
                    let depth = slope.depth(sample_point(spot.column));
                    ((depth - near).min(far - depth) * pitch).min(tallest)
                });
            }
            RoofShape::Mansard => {
                self.pitched_roof(roof.material, roof.material, |spot| {
                    (spot.depth * 3.0).min(3.0 + spot.depth).min(tallest)
                });
            }
            _ => self.pitched_roof(roof.material, roof.material, |spot| (spot.depth * pitch).min(tallest)),
        }
    }

    /// `rise` is a column's height above the eaves, in half blocks.
    fn pitched_roof(&mut self, roof: Material, wall: Material, rise: impl Fn(&ShellColumn) -> f64) {
        let eaves = self.eaves();
        let has_eaves = self.building.style.is_detached();
        for spot in self.spots.iter().filter(|spot| spot.depth >= 0.0 || has_eaves) {
            let top = 2 * eaves + 3 + rise(spot).floor() as i32;
            let underside = (top / 2 - 1).max(if spot.depth >= 0.0 { eaves + 1 } else { eaves });
            if spot.depth >= 0.0 {
                self.canvas.fill(spot.column, eaves + 1..underside, wall.into());
            }
            self.canvas.pile(spot.column, underside, top.max(2 * eaves + 1), roof.into());
        }
    }

    fn flat_roof(&mut self, deck: Material, parapet: Material) {
        let eaves = self.eaves();
        for spot in &self.spots {
            match spot.role {
                Role::Room => self.canvas.set(spot.column, eaves, deck.into()),
                Role::Wall(_) => self.canvas.pile(spot.column, eaves, 2 * eaves + 3, parapet.into()),
                Role::Outside | Role::Court => {}
            }
        }
    }

    /// A smaller storey on the roof, set back from every wall.
    pub(super) fn crown(&mut self, setback: f64, ys: Range<i32>, block: impl Into<Block>) {
        let block = block.into();
        let eaves = self.eaves();
        for spot in self.spots.iter().filter(|spot| spot.depth >= setback) {
            self.canvas.fill(spot.column, eaves + ys.start..eaves + ys.end, block);
        }
    }

    /// A square stack on the roof, `reach` columns out from a point that lies `offset` across and behind the middle.
    pub(super) fn stack(&mut self, offset: DVec2, reach: i32, ys: Range<i32>, material: Material) {
        let inward = self.styled.footprint.front.normal;
        let middle =
            (self.styled.footprint.shape.middle() + inward.perp() * offset.x + inward * offset.y).floor().as_ivec2();
        let eaves = self.eaves();
        for spot in
            self.spots.iter().filter(|spot| spot.depth >= 0.0 && (spot.column - middle).abs().max_element() <= reach)
        {
            self.canvas.fill(spot.column, eaves + ys.start..eaves + ys.end, material.into());
        }
    }

    /// Solid flights, each under its own opening in the floor above.
    pub(super) fn stairs(&mut self, material: Material) {
        let Some(stairs) = self.styled.stairs else { return };
        for floor in 0..self.building.floors - 1 {
            let level = self.level(floor);
            for (column, step) in stairs.flight(floor).zip(1..) {
                self.canvas.set(column, level + STOREY, Block::AIR);
                self.canvas.pile(column, level, 2 * level + 1 + step, material.into());
            }
        }
    }

    /// An opening 2.5 m high in a frame, and in line with it one to any court.
    pub(super) fn doorway(&mut self, frame: Material) {
        let level = self.level(0);
        let outside = self.styled.doorway.outside;
        let inward = self.styled.doorway.inward;
        let door = outside + inward;
        self.on_walls(level + 1..level + STOREY + 1, frame, |spot| (spot.column - door).abs().max_element() <= 1);
        let onward = (2..20).map(|step| outside + inward * step).find(|&column| self.raster.role(column) != Role::Room);
        for column in [door].into_iter().chain(onward.filter(|&wall| self.raster.role(wall + inward) == Role::Court)) {
            self.canvas.set(column, level, Block::MASONRY.slab());
            self.canvas.fill(column, level + 1..level + STOREY, Block::AIR);
        }
    }
}
