//! What each biome builds with.

use crate::land::Biome;
use crate::layout::Palette;
use crate::space::Rng;
use crate::voxels::Block as B;

impl Palette {
    pub(super) fn of(biome: Biome, rng: &mut Rng) -> Self {
        let [stone, rustic_wall, town_wall, cladding, trim, roof]: [&[B]; 6] = match biome {
            Biome::Desert => [
                &[B::SANDSTONE],
                &[B::ADOBE, B::WHITE, B::CREAM, B::OCHRE],
                &[B::ADOBE, B::WHITE, B::WHITE, B::CREAM, B::OCHRE, B::ROSE, B::SANDSTONE],
                &[B::WHITE, B::SANDSTONE, B::ADOBE, B::BLUE_PANEL],
                &[B::WHITE, B::SANDSTONE],
                &[B::ROOF_TILES],
            ],
            Biome::Plains => [
                &[B::MASONRY, B::SANDSTONE],
                &[B::WHITE, B::CREAM, B::BRICK, B::YELLOW_BRICK, B::SAGE, B::BLUE, B::WHITE],
                &[
                    B::BRICK,
                    B::BROWN_BRICK,
                    B::YELLOW_BRICK,
                    B::CREAM,
                    B::WHITE,
                    B::OCHRE,
                    B::ROSE,
                    B::SAGE,
                    B::BLUE,
                    B::CREAM,
                ],
                &[B::CONCRETE, B::STEEL, B::BLUE_PANEL, B::WHITE, B::SANDSTONE, B::BROWN_BRICK],
                &[B::WHITE, B::WHITE, B::SANDSTONE],
                &[B::ROOF_TILES, B::ROOF_TILES, B::BROWN_TILES, B::SLATE],
            ],
            Biome::Taiga => [
                &[B::MASONRY],
                &[B::RED_BOARDS, B::RED_BOARDS, B::TIMBER, B::PLANKS, B::OCHRE],
                &[B::RED_BOARDS, B::OCHRE, B::BLUE, B::BRICK, B::BROWN_BRICK, B::SAGE, B::TIMBER],
                &[B::STEEL, B::CONCRETE, B::BROWN_BRICK, B::BLUE_PANEL],
                &[B::WHITE],
                &[B::SLATE, B::SLATE, B::SNOW, B::COPPER],
            ],
        };
        Self {
            stone: rng.pick(stone),
            rustic_wall: rng.pick(rustic_wall),
            town_wall: rng.pick(town_wall),
            cladding: rng.pick(cladding),
            trim: rng.pick(trim),
            roof: rng.pick(roof),
            awning: rng.pick(&[B::RED_CLOTH, B::GREEN_CLOTH, B::BLUE_CLOTH]),
            is_wet: biome != Biome::Desert,
        }
    }
}
