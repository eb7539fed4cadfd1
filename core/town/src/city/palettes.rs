//! What each biome builds with.

use borough_space::Rng;

use crate::land::Biome;
use crate::layout::{Material as M, Palette};

impl Palette {
    pub(super) fn of(biome: Biome, rng: &mut Rng) -> Self {
        let [stone, rustic_wall, town_wall, cladding, trim, roof]: [&[M]; 6] = match biome {
            Biome::Desert => [
                &[M::Sandstone],
                &[M::Adobe, M::WhitePlaster, M::CreamPlaster, M::OchrePlaster],
                &[
                    M::Adobe,
                    M::WhitePlaster,
                    M::WhitePlaster,
                    M::CreamPlaster,
                    M::OchrePlaster,
                    M::RosePlaster,
                    M::Sandstone,
                ],
                &[M::WhitePlaster, M::Sandstone, M::Adobe, M::BluePanel],
                &[M::WhitePlaster, M::Sandstone],
                &[M::RoofTiles],
            ],
            Biome::Plains => [
                &[M::Masonry, M::Sandstone],
                &[
                    M::WhitePlaster,
                    M::CreamPlaster,
                    M::Brick,
                    M::YellowBrick,
                    M::SagePlaster,
                    M::BluePlaster,
                    M::WhitePlaster,
                ],
                &[
                    M::Brick,
                    M::BrownBrick,
                    M::YellowBrick,
                    M::CreamPlaster,
                    M::WhitePlaster,
                    M::OchrePlaster,
                    M::RosePlaster,
                    M::SagePlaster,
                    M::BluePlaster,
                    M::CreamPlaster,
                ],
                &[M::Concrete, M::Steel, M::BluePanel, M::WhitePlaster, M::Sandstone, M::BrownBrick],
                &[M::WhitePlaster, M::WhitePlaster, M::Sandstone],
                &[M::RoofTiles, M::RoofTiles, M::BrownTiles, M::Slate],
            ],
            Biome::Taiga => [
                &[M::Masonry],
                &[M::RedBoards, M::RedBoards, M::Timber, M::Planks, M::OchrePlaster],
                &[M::RedBoards, M::OchrePlaster, M::BluePlaster, M::Brick, M::BrownBrick, M::SagePlaster, M::Timber],
                &[M::Steel, M::Concrete, M::BrownBrick, M::BluePanel],
                &[M::WhitePlaster],
                &[M::Slate, M::Slate, M::Snow, M::Copper],
            ],
        };
        Self {
            stone: rng.pick(stone),
            rustic_wall: rng.pick(rustic_wall),
            town_wall: rng.pick(town_wall),
            cladding: rng.pick(cladding),
            trim: rng.pick(trim),
            roof: rng.pick(roof),
            awning: rng.pick(&[M::RedCloth, M::GreenCloth, M::BlueCloth]),
            is_wet: biome != Biome::Desert,
        }
    }
}
