//! Fittings, from their models.

use glam::{DVec2, DVec3, IVec2};

use super::{Around, Ways};
use crate::mesh::facet::{Facets, Role};
use crate::pace::Pace;
use crate::space::{BlockPos, Chance, Purpose, indices};
use crate::voxels::{Block, Fitting, Layer, Member, Section, Stance};

/// Metres by which a pole reaches under the ground, which may slope, or be drawn in steps.
const ROOTS: f64 = 0.5;

/// One fitting in its place.
struct Placed<'a> {
    around: Around<'a>,
    column: IVec2,
    y: i32,
    block: Block,
    fitting: &'static Fitting,
}

/// Without `ways`, only those that are seen from afar. Tells whether the chunk has any at all.
pub(in crate::mesh) async fn place(
    around: Around<'_>,
    ways: Option<&Ways<'_>>,
    facets: &mut Facets,
    pace: &Pace,
) -> bool {
    let (chunk, mut has_any) = (around.0[4], false);
    let mixed = (0..chunk.section_count())
        .filter(|&index| !matches!(chunk.section(index), Section::Uniform(block) if !block.is_fitting()));
    for y in mixed.flat_map(|section| 16 * section..16 * section + 16) {
        let layer = chunk.layer(y);
        if matches!(layer, Layer::Mixed(blocks) if blocks.iter().fold(0, |most, block| block.id().max(most)) < Block::MATERIAL_IDS)
        {
            continue;
        }
        let before = facets.len();
        for column in indices(IVec2::ZERO, IVec2::splat(15)) {
            let block = layer.block(column.x as usize, column.y as usize);
            if let Some((fitting, _)) =
                block.fitting().filter(|(it, _)| ways.is_some() || it.stance.is_seen_from_afar())
            {
                Placed { around, column, y: y as i32, block, fitting }.build(ways, facets);
            }
        }
        has_any = true;
        pace.spend(400 + 60 * (facets.len() - before)).await;
    }
    has_any
}

impl Placed<'_> {
    fn build(&self, ways: Option<&Ways<'_>>, facets: &mut Facets) {
        let (middle, below) = (self.column.as_dvec2() + 0.5, BlockPos::new(self.column.x, self.y - 1, self.column.y));
        let chunk = self.around.chunk(self.column);
        let foot = f64::from(self.y) + self.fitting.foot(self.y, chunk.block(below), chunk.skin(below));
        let mut add = |members: &[Member], front: DVec2, height: &dyn Fn(f64) -> f64| {
            for member in members {
                member.sides(front, |side| {
                    let corners = side.map(|at| DVec3::new(middle.x + at.x, height(at.y), middle.y + at.z));
                    facets.add(Role::Fitting, corners, [1.0; 4], member.material);
                });
            }
        };
        let (model, standing) = (self.fitting.model, |y: f64| foot + y);
        match self.fitting.stance {
            Stance::Pole => {
                // The lowest of a pole draws it, as far as one facet can reach.
                let starts = |y: i32| y % 16 == 0 || self.around.block(self.column, y - 1) != self.block;
                if starts(self.y) {
                    let top = f64::from(
                        (self.y + 1..)
                            .find(|&y| starts(y) || self.around.block(self.column, y) != self.block)
                            .unwrap_or(self.y),
                    );
                    let bottom = if chunk.block(below).is_opaque() { foot - ROOTS } else { foot };
                    add(model, DVec2::NEG_Y, &|y| bottom + y * (top - bottom));
                }
            }
            Stance::Joined => {
                add(&model[..1], DVec2::NEG_Y, &standing);
                self.neighbours().for_each(|step| add(&model[1..], step.as_dvec2(), &standing));
            }
            Stance::Soft => {
                let front = Chance::new(0, Purpose::Fittings).at(self.column).offset(1.0).normalize_or(DVec2::X);
                add(model, front, &standing);
            }
            Stance::Crown => add(model, DVec2::NEG_Y, &standing),
            Stance::Sign | Stance::Upright | Stance::Facing => {
                // Its turn is a quarter, and it squares itself to the way that it stands by.
                let (front, bearing) = (self.block.front(), ways.and_then(|ways| ways.bearing_at(middle)));
                let turns = bearing.into_iter().flat_map(|it| [it, it.perp(), -it, -it.perp()]);
                add(model, turns.max_by(|a, b| a.dot(front).total_cmp(&b.dot(front))).unwrap_or(front), &standing);
            }
        }
    }

    /// The steps to those of its kind beside it. A diagonal one counts unless another leads there.
    fn neighbours(&self) -> impl Iterator<Item = IVec2> {
        let has_one =
            |step: IVec2| (self.y - 1..=self.y + 1).any(|y| self.around.block(self.column + step, y) == self.block);
        indices(IVec2::NEG_ONE, IVec2::ONE).filter(move |&step| match step.abs().element_sum() {
            1 => has_one(step),
            2 => has_one(step) && !has_one(step.with_x(0)) && !has_one(step.with_y(0)),
            _ => false,
        })
    }
}
