//! A tile's heights and its picture from above, while they are painted.

use borough_space::work::Budget;
use borough_space::{Bounds, Convex, Face, Lattice, Polyline, Segment, Window, indices};
use borough_town::city::Generator;
use borough_town::ground::{Cover, PLOUGHED_SLOPE, cover_of, wild_ground};
use borough_town::land::{Biome, Land, Sample};
use borough_town::layout;
use borough_town::layout::{Backdrop, GroundKind, Material, StreetClass, Use};
use glam::{DVec2, IVec2, Vec3};

use super::{Scenery, Sketch, Tile, TilePos, height_units};
use crate::blocks::Block;

const PIXELS: i32 = Tile::PIXELS as i32;
/// Pixels along the side of a cell.
const STRIDE: i32 = PIXELS / Tile::CELLS as i32;
/// The share of its colour that water takes from its bed.
const CLEARNESS: f32 = 0.25;

/// The land at one corner of a cell.
#[derive(Clone, Copy)]
struct Corner {
    height: f32,
    warmth: f32,
    wooded: f32,
}

#[derive(Clone, Copy)]
pub(super) struct Pixel {
    pub(super) cover: Cover,
    pub(super) biome: Biome,
    pub(super) surface: Material,
    pub(super) height: f32,
    pub(super) wooded: f32,
    /// The surface of water that has a level of its own.
    water: Option<f32>,
    slope: f32,
    colour: Vec3,
    /// How much of it is water, down to -1, or lit street, up to 1.
    shine: f32,
}

impl Pixel {
    pub(super) fn tint(&mut self, block: Block, share: f32) {
        self.colour = self.colour.lerp(colour_of(block), share);
    }
}

fn colour_of(block: Block) -> Vec3 {
    block.mean_colour(Face::Up).map(f32::from).into()
}

pub(super) struct TileGround {
    pub(super) tile: TilePos,
    /// Metres across a pixel.
    pub(super) grain: f64,
    corners: Lattice<Corner>,
    pub(super) pixels: Vec<Pixel>,
    sea: f32,
}

impl TileGround {
    pub(super) async fn wild(generator: &Generator, tile: TilePos, budget: &Budget) -> Self {
        let land = &generator.land;
        let grain = f64::from(tile.side() / PIXELS);
        let corner = |point, sample: &Sample| Corner {
            height: sample.height as f32,
            warmth: sample.warmth as f32,
            wooded: land.woodedness(point) as f32,
        };
        let Bounds { min, max } = tile.bounds();
        let cell = grain * f64::from(STRIDE);
        let corners = land.lattice(Bounds::new(min - cell, max), cell, budget).await.map(corner);
        budget.spend(30 * corners.values.len()).await;
        let mut pixels = Vec::with_capacity((PIXELS * PIXELS) as usize);
        let width = corners.size.x;
        for z in 0..PIXELS {
            pixels.extend((0..PIXELS).map(|x| {
                let first = (z / STRIDE + 1) * width + x / STRIDE + 1;
                let [a, b, c, d] = [0, 1, width, width + 1].map(|step| corners.values[(first + step) as usize]);
                let fields = |corner: Corner| Vec3::new(corner.height, corner.warmth, corner.wooded);
                let [east, south] = [x, z].map(|along| ((along % STRIDE) as f32 + 0.5) / STRIDE as f32);
                let blend = fields(a).lerp(fields(b), east).lerp(fields(c).lerp(fields(d), east), south);
                let [height, warmth, wooded] = blend.to_array();
                let slope = (b.height - a.height).abs().max((c.height - a.height).abs()) / cell as f32;
                let (biome, surface, _) = wild_ground(land, height.into(), warmth.into(), slope);
                let (cover, surface) = if land.is_off_the_map(min + (IVec2::new(x, z).as_dvec2() + 0.5) * grain) {
                    (Cover::Field, Land::OFF_THE_MAP)
                } else {
                    (Cover::Wild, surface)
                };
                let colour = colour_of(surface.into());
                let mut pixel = Pixel { cover, biome, surface, height, wooded, water: None, slope, colour, shine: 0.0 };
                if land.is_flooded(height.into()) {
                    pixel.cover = Cover::Water;
                    pixel.shine = -1.0;
                    pixel.tint(Block::WATER, 1.0 - CLEARNESS);
                }
                pixel
            }));
            budget.spend(12 * PIXELS as usize).await;
        }
        Self { tile, grain, corners, pixels, sea: land.sea_level() as f32 }
    }

    /// Open ground, then the ground under buildings, then pavements, then carriageways.
    pub(super) async fn settle(&mut self, sceneries: &[&Scenery], budget: &Budget) {
        let tile = self.tile.bounds();
        for scenery in sceneries {
            if let Some(backdrop) = &scenery.backdrop {
                self.lay_backdrop(backdrop, budget).await;
            }
            let (waters, dry): (Vec<_>, Vec<_>) = scenery.grounds.iter().partition(|it| it.kind == GroundKind::Water);
            for ground in dry.into_iter().chain(waters) {
                self.lay_ground(ground, budget).await;
            }
            for (shape, purpose) in &scenery.gardens {
                let (cover, surface) =
                    if *purpose == Use::Park { (Cover::Park, None) } else { (Cover::Paved, Some(Block::SANDSTONE)) };
                self.cover(shape, cover, surface, budget).await;
            }
            for building in scenery.buildings.iter().filter(|it| tile.grown(100.0).contains(it.middle)) {
                for (shape, material) in building.roofs() {
                    self.cover(&shape, Cover::Building, Some(material), budget).await;
                }
            }
        }
        for is_carriageway in [false, true] {
            let ways = sceneries.iter().flat_map(|scenery| &scenery.ways);
            for way in ways.filter(|way| is_carriageway || way.class.is_graded()) {
                let (reach, surface) =
                    if is_carriageway { (way.reaches[0], way.surface) } else { (way.reaches[1], Block::PAVEMENT) };
                for segment in Polyline(&way.points).segments().filter(|it| it.bounds().grown(reach).touches(tile)) {
                    self.stroke(segment, reach, surface, way.class, budget).await;
                }
                budget.spend(20 * way.points.len()).await;
            }
        }
    }

    async fn lay_backdrop(&mut self, backdrop: &Backdrop, budget: &Budget) {
        for (index, point) in self.pixels_in(backdrop.bounds) {
            let pixel = &mut self.pixels[index];
            if pixel.cover != Cover::Water && pixel.surface != Material::Stone {
                let is_paved = backdrop.crowding_at(point) >= Backdrop::PAVED_FROM;
                if is_paved || pixel.surface != Land::OFF_THE_MAP {
                    pixel.cover = if is_paved { Cover::Paved } else { Cover::Yard };
                    pixel.tint(if is_paved { Block::PAVEMENT } else { Block::GRASS }, 1.0);
                }
            }
            budget.spend(20).await;
        }
    }

    async fn lay_ground(&mut self, ground: &layout::Ground, budget: &Budget) {
        let window = Window { first: self.tile.origin() / self.grain as i32, size: IVec2::splat(PIXELS) };
        budget.spend(100 + 4 * ground.shape.corner_count()).await;
        for run in ground.shape.runs_of_cells(window, self.grain) {
            for pixel in self.pixels[window.indices(&run)].iter_mut().filter(|pixel| pixel.cover != Cover::Water) {
                pixel.cover = if ground.has_own_trees { Cover::Field } else { cover_of(ground.kind) };
                pixel.tint(ground.surface.into(), 1.0);
                if ground.kind == GroundKind::Water {
                    pixel.tint(Block::WATER, 1.0 - CLEARNESS);
                    pixel.water = Some(ground.level as f32);
                    pixel.shine = -1.0;
                }
            }
            budget.spend(60 + 8 * run.xs.len()).await;
        }
    }

    /// Ploughs a cell's fields, and brings a town's ground to the height of its streets.
    pub(super) async fn cultivate(&mut self, generator: &Generator, sketch: &Sketch, budget: &Budget) {
        let mut farm = sketch.farm.filter(|farm| farm.may_reach(generator, sketch.bounds()));
        if farm.is_none() && sketch.skeleton.is_none() {
            return;
        }
        let sides: Vec<_> = sketch.shape.planes().collect();
        for (index, point) in self.pixels_in(sketch.bounds()) {
            let pixel = &mut self.pixels[index];
            if pixel.cover == Cover::Wild && sides.iter().all(|side| side.depth(point) >= 0.0) {
                let town = sketch.skeleton.as_ref().filter(|town| town.city.remoteness(point) < 1.0);
                let graded = town.map(|town| town.grade.at(point) as f32);
                if let Some(height) = graded.filter(|height| (height - pixel.height).abs() < 6.0) {
                    pixel.cover = Cover::Garden;
                    pixel.height = height;
                } else if let Some(farm) = farm.as_mut().filter(|_| pixel.slope < PLOUGHED_SLOPE)
                    && let Some((crop, topper)) = farm.at(generator, point, pixel.biome, pixel.height)
                {
                    pixel.cover = Cover::Field;
                    pixel.tint(topper.map_or(crop.into(), Block::from), 1.0);
                }
            }
            budget.spend(30).await;
        }
    }

    async fn cover(&mut self, shape: &Convex, cover: Cover, surface: Option<Block>, budget: &Budget) {
        for (index, point) in self.pixels_in(shape.bounds().grown(2.0)) {
            let pixel = &mut self.pixels[index];
            let depth = shape.depth(point);
            if depth > -2.0 && pixel.cover != Cover::Water {
                pixel.cover = cover;
                if let Some(block) = surface {
                    pixel.tint(block, (depth / self.grain + 0.5).clamp(0.0, 1.0) as f32);
                }
            }
            budget.spend(30).await;
        }
    }

    /// A line narrower than a pixel tints it by the share that it takes.
    async fn stroke(&mut self, line: Segment, reach: f64, surface: Block, class: StreetClass, budget: &Budget) {
        // In short pieces, because a long diagonal covers little of the rectangle around it.
        let pieces = (line.length() / (12.0 * self.grain)).ceil().max(1.0);
        let direction = line.direction();
        let length = line.length() / pieces;
        for piece in 0..pieces as u32 {
            let is_last = f64::from(piece + 1) == pieces;
            let from = line.at(f64::from(piece) / pieces);
            let own = if piece == 0 { -reach } else { 0.0 }..length + if is_last { reach } else { 0.0 };
            let mut visited = 0;
            for (index, point) in
                self.pixels_in(Bounds::new(from, from + direction * length).grown(reach + self.grain / 2.0))
            {
                let pixel = &mut self.pixels[index];
                let distance = line.distance_to(point);
                let share = ((reach - distance) / self.grain + 0.5).min(2.0 * reach / self.grain).min(1.0) as f32;
                let is_afloat = class == StreetClass::Trail && pixel.cover == Cover::Water;
                if share > 0.0 && own.contains(&direction.dot(point - from)) && !is_afloat {
                    pixel.tint(surface, share);
                    pixel.shine += (f32::from(class.is_graded()) - pixel.shine) * share;
                    pixel.cover = if share > 0.3 { Cover::Carriageway } else { pixel.cover };
                }
                visited += 1;
            }
            budget.spend(30 + 10 * visited).await;
        }
    }

    /// The index and the middle of each pixel whose middle is in `bounds`.
    fn pixels_in(&self, bounds: Bounds) -> impl Iterator<Item = (usize, DVec2)> + use<> {
        let origin = self.tile.bounds().min;
        let grain = self.grain;
        let [first, last] =
            [bounds.min + grain / 2.0, bounds.max - grain / 2.0].map(|at| ((at - origin) / grain).floor().as_ivec2());
        let inside = indices(first.max(IVec2::ZERO), last.min(IVec2::splat(PIXELS - 1)));
        inside.map(move |at| ((at.y * PIXELS + at.x) as usize, origin + (at.as_dvec2() + 0.5) * grain))
    }

    /// The pixel that holds `point`, if the tile does.
    pub(super) fn at(&self, point: DVec2) -> Option<&Pixel> {
        let at = ((point - self.tile.bounds().min) / self.grain).floor().as_ivec2();
        (at.min_element() >= 0 && at.max_element() < PIXELS).then(|| &self.pixels[(at.y * PIXELS + at.x) as usize])
    }

    pub(super) async fn finish(self, budget: &Budget) -> (Vec<u16>, Vec<[u8; 4]>) {
        let height = |(at, corner): (IVec2, &Corner)| {
            let nearest = ((at - 1) * STRIDE).clamp(IVec2::ZERO, IVec2::splat(PIXELS - 1));
            let pixel = &self.pixels[(nearest.y * PIXELS + nearest.x) as usize];
            let is_in_town = !matches!(pixel.cover, Cover::Wild | Cover::Water | Cover::Field);
            height_units(pixel.water.unwrap_or(if is_in_town { pixel.height } else { corner.height }).max(self.sea))
        };
        let heights = indices(IVec2::ZERO, self.corners.size - 1).zip(&self.corners.values).map(height).collect();
        let mut pixels = Vec::with_capacity(self.pixels.len() * 4 / 3 + 1);
        for rows in self.pixels.chunks(2048) {
            pixels.extend(rows.iter().map(|it| it.colour.extend(128.0 + 127.9 * it.shine).as_u8vec4().to_array()));
            budget.spend(4 * rows.len()).await;
        }
        (heights, pixels)
    }
}
