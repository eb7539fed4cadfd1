//! Fittings, from their models.

use borough_space::work::Budget;
use borough_space::{BlockPos, NEIGHBOURS, Purpose, Rng, indices};
use glam::{DVec2, DVec3, IVec2, Vec3Swizzles};

use super::lettering::Lettering;
use super::{Around, FacetInputs, Ways};
use crate::blocks::{Block, Fitting, Kinds, Layer, Member, Motion, Mounting, PARTITION_HALF, Section, Shape};
use crate::mesh::bits::ones;
use crate::mesh::facet::{Facets, Role};

/// Metres by which a pole reaches under the ground, which may slope, or be drawn in steps.
const ROOTS: f64 = 0.5;

/// Metres by which a door's model stands before the middle of its place. A room's door is moved back by that.
const DOOR_RECESS: f64 = 0.22;

/// The most room that a street's name takes on its sign, in metres.
const NAME_PLATE: DVec2 = DVec2::new(1.9, 0.2);

/// One fitting in its place.
#[derive(Clone, Copy)]
struct Placed<'a> {
    around: Around<'a>,
    /// The same with the blocks that shells hide.
    whole: Around<'a>,

    column: IVec2,
    y: i32,
    block: Block,
    fitting: &'static Fitting,
}

/// Without `ways`, only those that are seen from afar. Tells whether the chunk has any at all.
pub(super) async fn place(
    FacetInputs { shown: around, whole, is_trunk, .. }: FacetInputs<'_>,
    ways: Option<&Ways<'_>>,
    facets: &mut Facets,
    budget: &Budget,
) -> bool {
    let chunk = around.chunks[4];
    let mut has_any = false;
    let mixed = (0..chunk.section_count())
        .filter(|&index| !matches!(chunk.section(index), Section::Uniform(block) if !block.is_fitting()));
    for y in mixed.flat_map(|section| 16 * section..16 * section + 16) {
        let layer = chunk.layer(y);
        if matches!(layer, Layer::Mixed(blocks) if blocks.iter().fold(0, |most, block| block.id().max(most)) < Block::MATERIAL_IDS)
        {
            continue;
        }
        let before = facets.len();
        let row = |z: usize| ones(Kinds::of(layer.row(z)).fitting.into()).map(move |x| IVec2::new(x as i32, z as i32));
        for column in (0..16).flat_map(row) {
            let block = layer.block(column.x as usize, column.y as usize);
            if let Some((fitting, _)) =
                block.fitting().filter(|(it, _)| ways.is_some() || it.mounting.is_seen_from_afar())
                && !(fitting.mounting == Mounting::Pole && is_trunk(column, y as i32))
            {
                let placed = Placed { around, whole, column, y: y as i32, block, fitting };
                if block.belongs_indoors() && chunk.has_rooms_in(column) {
                    facets.indoors(placed.y, |facets| placed.build(ways, facets))
                } else {
                    placed.build(ways, facets)
                }
            }
        }
        has_any = true;
        budget.spend(400 + 60 * (facets.len() - before)).await;
    }
    has_any
}

impl Placed<'_> {
    fn build(self, ways: Option<&Ways<'_>>, facets: &mut Facets) {
        let middle = self.column.as_dvec2() + 0.5;
        let below = BlockPos::new(self.column.x, self.y - 1, self.column.y);
        let chunk = self.around.chunk(self.column);
        let model = self.fitting.model;
        let height = f64::from(self.y) + self.fitting.foot(self.y, chunk.block(below), chunk.surface(below));
        let pose = Pose { foot: DVec3::new(middle.x, height, middle.y), front: self.block.front(), stretch: 1.0 };
        match self.fitting.mounting {
            Mounting::Pole => {
                // The lowest of a pole draws it, as far as one facet can reach.
                let goes_on =
                    |y: &i32| y % 16 != 0 && [y - 1, *y].map(|y| self.around.block(self.column, y)) == [self.block; 2];
                if !goes_on(&self.y) {
                    let top = self.y + 1 + (self.y + 1..).take_while(goes_on).count() as i32;
                    let bottom = if chunk.block(below).is_opaque() { height - ROOTS } else { height };
                    Pose { foot: pose.foot.with_y(bottom), stretch: f64::from(top) - bottom, ..pose }
                        .add(model, facets);
                }
            }
            Mounting::Joined => {
                let post = self.post();
                let foot = DVec3::new(post.x, height, post.y);
                Pose { foot, ..pose }.add(&model[..1], facets);
                for next in self.neighbours() {
                    Pose { foot, front: next.post() - post, ..pose }.add(&model[1..], facets);
                }
            }
            Mounting::Soft => {
                let front = Rng::new(0, Purpose::Fittings).at(self.column).offset(1.0).normalize_or(DVec2::X);
                Pose { front, ..pose }.add(model, facets);
            }
            Mounting::Partition if chunk.block(below) == self.block && self.y % 16 != 0 => {}
            Mounting::Partition => self.raise_partition(pose.foot, facets),
            Mounting::Door if self.block.item() == Block::ROOM_DOOR => {
                pose.moved(-pose.front * DOOR_RECESS).add(model, facets)
            }
            Mounting::Backed | Mounting::Mounted => {
                pose.moved(self.block.setback(|step| self.beside(step))).add(model, facets)
            }
            Mounting::Hanging => {
                Pose { foot: pose.foot.with_y(height + self.ceiling_over(self.y + 1) - f64::from(self.y + 1)), ..pose }
                    .add(model, facets)
            }
            Mounting::Crown | Mounting::Door | Mounting::Lift => pose.add(model, facets),
            Mounting::Upright | Mounting::Facing if self.block.belongs_indoors() => pose.add(model, facets),
            Mounting::Sign | Mounting::Upright | Mounting::Facing => {
                // Its turn is a quarter, and it squares itself to the way that it stands by.
                let turns = ways
                    .and_then(|ways| ways.bearing_at(middle))
                    .into_iter()
                    .flat_map(|it| [it, it.perp(), -it, -it.perp()]);
                let front = turns.max_by(|a, b| a.dot(pose.front).total_cmp(&b.dot(pose.front))).unwrap_or(pose.front);
                let name = ways
                    .filter(|_| self.block.item() == Block::STREET_SIGN)
                    .and_then(|it| it.name_behind(middle, front));
                match name.and_then(|name| Lettering::new(name, NAME_PLATE.y, NAME_PLATE.x)) {
                    Some(name) => Pose { front, ..pose }.add_name_plate(&name, facets),
                    None => Pose { front, ..pose }.add(model, facets),
                }
            }
        }
    }

    fn beside(self, step: IVec2) -> Block {
        self.whole.block(self.column + step, self.y)
    }

    /// `top`, unless that is the top of a room whose smooth ceiling is lower.
    fn ceiling_over(self, top: i32) -> f64 {
        let cladding = self.whole.chunks[4].cladding.as_ref().filter(|it| it.span(self.column).rooms().end == top);
        cladding.and_then(|it| it.low_ceiling(self.column)).unwrap_or(top.into())
    }

    /// How far a partition reaches from its middle, to the north-west and to the south-east. It runs on to a smooth wall.
    fn arms(self) -> [DVec2; 2] {
        let mut arms = Block::arms(|step| self.beside(step));
        for step in NEIGHBOURS
            .into_iter()
            .filter(|&step| self.beside(step).shape() == Shape::Cube && Block::reaches(step, |it| self.beside(it)))
        {
            let other = self.column + step;
            let axis = usize::from(step.y != 0);
            let cladding = self
                .whole
                .chunk(other)
                .cladding
                .as_ref()
                .filter(|it| it.hides(BlockPos::new(other.x, self.y, other.y)));
            if let Some(length) = cladding.and_then(|it| it.distance_to_a_wall(other, step, self.y)) {
                arms[usize::from(step[axis] > 0)][axis] = length * f64::from(step[axis]);
            }
        }
        arms
    }

    /// The lowest of a partition draws it, as far as one facet can reach.
    fn raise_partition(self, foot: DVec3, facets: &mut Facets) {
        /// In metres: the height of its skirting, and how far that stands out.
        const SKIRTING: [f64; 2] = [0.1, 0.015];
        let goes_on = |y: &i32| y % 16 != 0 && self.around.block(self.column, *y) == self.block;
        let top = self.y + 1 + (self.y + 1..).take_while(goes_on).count() as i32;
        let [min, max] = self.arms();
        let has_skirting = self.around.block(self.column, self.y - 1).is_opaque();
        for along in DVec2::AXES {
            let ends = [min, max].map(|end| end.dot(along));
            let point = |along_it: f64, aside: f64, y: f64| {
                let level = along * along_it + along.perp() * aside;
                DVec3::new(foot.x + level.x, y, foot.z + level.y)
            };
            // Across a straight wall, the two faces lie inside it, unless it ends here.
            let across = [min, max].map(|end| end.dot(along.perp()).abs() > PARTITION_HALF);
            let is_straight = ends.iter().all(|end| end.abs() <= PARTITION_HALF);
            for (side, is_covered) in
                [-1.0, 1.0].map(|side| (side, across[usize::from(along.perp().element_sum() * side > 0.0)]))
            {
                let mut face = |aside: f64, top: f64, openness: f64, material: Block| {
                    let corners = [(ends[0], foot.y), (ends[1], foot.y), (ends[1], top), (ends[0], top)];
                    let corners = corners.map(|(end, y)| point(end, side * aside, y));
                    facets.add(Role::Fitting, corners, [openness, openness, 1.0, 1.0], material);
                };
                if !(is_straight && is_covered) {
                    face(PARTITION_HALF, self.ceiling_over(top), if has_skirting { 0.82 } else { 1.0 }, Block::WHITE);
                    if has_skirting {
                        face(PARTITION_HALF + SKIRTING[1], foot.y + SKIRTING[0], 1.0, Block::TIMBER);
                    }
                }
            }
        }
    }

    /// Those of its kind beside it. A diagonal one counts unless another leads there.
    fn neighbours(self) -> impl Iterator<Item = Self> {
        let at = move |step: IVec2| {
            let column = self.column + step;
            let y = (self.y - 1..=self.y + 1).find(|&y| self.around.block(column, y) == self.block)?;
            Some(Self { column, y, ..self })
        };
        indices(IVec2::NEG_ONE, IVec2::ONE).filter_map(move |step| match step.abs().element_sum() {
            1 => at(step),
            2 => at(step).filter(|_| at(step.with_x(0)).is_none() && at(step.with_y(0)).is_none()),
            _ => None,
        })
    }

    /// Where the post of a fence stands. It leans toward the line between its neighbours, so that a fence does not zigzag.
    fn post(self) -> DVec2 {
        let middle = self.column.as_dvec2() + 0.5;
        let mut neighbours = self.neighbours().map(|it| it.column);
        match [(); 3].map(|()| neighbours.next()) {
            [Some(a), Some(b), None] => middle + (a + b - 2 * self.column).as_dvec2() / 3.0,
            _ => middle,
        }
    }
}

/// Where a model stands.
#[derive(Clone, Copy)]
struct Pose {
    foot: DVec3,
    /// Its length scales the model on the level.
    front: DVec2,
    /// What its heights are multiplied by.
    stretch: f64,
}

impl Pose {
    fn moved(self, by: DVec2) -> Self {
        Self { foot: self.foot + DVec3::new(by.x, 0.0, by.y), ..self }
    }

    fn add(self, members: &[Member], facets: &mut Facets) {
        for member in members {
            member.sides(self.front, |side| {
                let corners = side.map(|corner| self.foot + corner.with_y(corner.y * self.stretch));
                match member.motion {
                    Motion::Swings => {
                        facets.add_leaf(corners, self.foot.xz() + Member::hinge(self.front), false, member.material)
                    }
                    Motion::Rides => facets.add_car(corners, self.foot + DVec3::Y / 2.0, member.material),
                    Motion::Still => facets.add(Role::Fitting, corners, [1.0; 4], member.material),
                }
            });
        }
    }

    /// With the name on both sides.
    fn add_name_plate(self, name: &Lettering, facets: &mut Facets) {
        /// In centimetres: half its thickness, and its height.
        const PLATE: [i16; 2] = [7, 26];
        let half = (50.0 * name.width()) as i16 + 6;
        self.add(&[Member::cuboid([-half, 0, -PLATE[0]], [half, PLATE[1], PLATE[0]], Block::BLUE_PANEL)], facets);
        for front in [self.front, -self.front] {
            let out = front * f64::from(PLATE[0] + 1);
            name.write(
                self.foot + DVec3::new(out.x, f64::from(PLATE[1]) / 2.0, out.y) / 100.0,
                front,
                Block::BLUE_PANEL,
                facets,
            );
        }
    }
}
