//! The roof of each part.

use borough_space::{Purpose, Rng, Run, sample_point};
use borough_town::layout::{Material, Part, RoofShape};
use glam::IVec2;

use super::BuildingPainter;
use crate::blocks::Block;

/// About one column in this many, of those near a ridge, has a chimney.
const CHIMNEY_ODDS: u64 = 34;

impl BuildingPainter<'_> {
    /// Gives the number of columns that it covers.
    pub(super) fn roof(&mut self, index: usize) -> usize {
        let building = self.building;
        let chunk = self.canvas.window();
        let part = &building.parts[index];
        let ground = building.ground_of(part);
        let runs = ground.runs(chunk);
        let slopes = part.roof.slopes(ground, chunk.bounds());
        for column in runs.iter().flat_map(Run::columns) {
            self.cover(column, part, index, slopes.share_at(sample_point(column)));
        }
        runs.iter().map(|run| run.xs.len()).sum()
    }

    /// `share` is how far the column lies along the roof's run.
    fn cover(&mut self, column: IVec2, part: &Part, index: usize, share: f64) {
        let stack = self.massing.at(column);
        let roof = &part.roof;
        if !stack.is_built() {
            return;
        }
        let ceiling = i32::from(stack.eaves);
        let is_own = usize::from(stack.top_part) == index;
        let is_wall = stack.bottom < stack.eaves && !self.massing.indoors(column).contains(&(ceiling - 1));
        let edge = if self.facade.is_ornate || part.wall == Material::Glass { self.massed.trim } else { part.wall };
        // In half blocks.
        let top =
            2 * self.massed.blocks(part.eaves) + 2 + (2.0 * self.massed.built(roof.rise) * roof.profile(share)) as i32;
        let is_bare = roof.shape == RoofShape::Flat || top < 2 * (ceiling + 1);
        if is_own {
            let deck = match roof.shape {
                RoofShape::Flat => Block::of(roof.material).slab(),
                _ if is_bare || stack.bottom == stack.eaves => roof.material.into(),
                // Only the room below sees it.
                _ => Block::WHITE,
            };
            self.set(column, ceiling, if is_wall { edge.into() } else { deck });
        }
        if is_bare {
            return;
        }
        let covering = if is_wall && is_own { (top / 2 - 1).max(ceiling + 1) } else { ceiling + 1 };
        self.fill(column, ceiling + 1..covering, part.wall.into());
        let level = 2 * self.massed.level;
        self.canvas.pile(column, self.massed.level + covering, level + top.max(2 * ceiling + 3), roof.material.into());
        let is_lucky = || Rng::new(self.building.id, Purpose::Houses).at(column).bits().is_multiple_of(CHIMNEY_ODDS);
        if self.facade.has_chimneys && is_own && (0.75..0.97).contains(&share) && roof.rise < 9.0 && is_lucky() {
            self.fill(column, top / 2..top / 2 + 2, Block::BROWN_BRICK);
        }
    }
}
