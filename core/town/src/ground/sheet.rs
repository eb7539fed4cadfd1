//! The working sheet of one megachunk, with an apron around it. Every column is a function of its own position, so
//! sheets agree wherever they overlap.

use std::ops::Range;

use borough_space::work::Budget;
use borough_space::{
    Bounds, Capsule, HalfPlane, MAX_HEIGHT, MEGACHUNK_SIDE, MegachunkPos, Window, half_blocks, lerp, sample_point,
};
use glam::{DVec2, IVec2};

use super::{Cover, Fixture};
use crate::city::Generator;
use crate::land::{Biome, LATTICE, Land, Sample};
use crate::layout::Material;

/// Columns planned beyond each side, for the trees whose crowns reach in. A multiple of the land's lattice.
pub const APRON: i32 = 4;
pub const SIDE: i32 = MEGACHUNK_SIDE + 2 * APRON;
/// Ground steeper than this is bare rock.
const ROCK_SLOPE: f32 = 1.15;
/// Only ground that is gentler than this is ploughed.
pub const PLOUGHED_SLOPE: f32 = 0.3;

/// What a column is made of.
#[derive(Clone, Copy)]
pub struct ColumnMaterials {
    pub cover: Cover,
    pub biome: Biome,
    pub surface: Material,
    pub subsoil: Material,
    /// What stands on the surface.
    pub topper: Option<Fixture>,
    pub water: u16,
}

/// A column while it is being planned.
#[derive(Clone, Copy)]
pub struct Draft {
    pub column: ColumnMaterials,
    /// The ground's height, in metres, as earthworks leave it.
    pub height: f32,
    /// The height of a bridge over it, or 0.
    pub deck: f32,
    /// Metres to the nearest street, path or building; negative on it.
    pub clearance: f32,
    /// Whether nature made it gentle enough to plough.
    pub(super) is_gentle: bool,
    /// Whether it rounds to half blocks, which can be walked, or to whole ones as wild land does.
    pub is_tended: bool,
    /// Whether its ground lies between kerbs.
    pub is_road: bool,
    /// Whether it stays in steps, however smooth the ground around it is.
    pub keeps_its_blocks: bool,
    /// Under a building, the height that the ground had before, or 0.
    pub former_height: f32,
    /// Whether it is part of a square or pier, which paths cross without a surface of their own.
    pub(super) is_square: bool,
    /// Whether it stays dry where mapped water lies over it.
    pub(super) is_pier: bool,
    /// Whether a drawing has taken it.
    pub(super) is_cleared: bool,
}

const _: () = assert!(size_of::<Draft>() <= 32, "every pass over a sheet waits for memory");

impl Draft {
    #[inline]
    fn wild(land: &Land, height: f64, warmth: f64, slope: f32) -> Self {
        let (biome, surface, subsoil) = wild_ground(land, height, warmth, slope);
        let (cover, water) =
            if land.is_flooded(height) { (Cover::Water, land.sea_level() as u16) } else { (Cover::Wild, 0) };
        Self {
            column: ColumnMaterials { cover, biome, surface, subsoil, topper: None, water },
            height: height as f32,
            deck: 0.0,
            clearance: f32::INFINITY,
            is_gentle: slope < PLOUGHED_SLOPE,
            is_tended: false,
            is_road: false,
            keeps_its_blocks: false,
            former_height: 0.0,
            is_square: false,
            is_pier: false,
            is_cleared: false,
        }
    }

    pub(super) fn cover_with(&mut self, cover: Cover, surface: Material) {
        self.column.cover = cover;
        self.column.surface = surface;
        self.column.topper = None;
        self.is_tended = true;
        self.is_road = false;
    }

    /// Whether it is tended or bridged, which alone can make it smooth.
    #[inline]
    pub fn is_worked(&self) -> bool {
        self.is_tended | (self.deck > 0.0)
    }

    /// The top of the solid ground in half metres: to the nearest where it is tended, and else to the nearest metre.
    #[inline]
    pub fn ground_halves(&self) -> u16 {
        let ground = if self.is_tended { half_blocks(self.height) } else { (self.height + 0.5) as u16 * 2 };
        ground.clamp(2, 2 * MAX_HEIGHT as u16 - 8)
    }

    /// The same of a bridge over it, or 0.
    #[inline]
    pub fn deck_halves(&self) -> u16 {
        if self.deck > 0.0 { half_blocks(self.deck) } else { 0 }
    }
}

/// How far across a square of the land's lattice the middle of each of its columns lies.
const SHARES: [f64; LATTICE as usize] = [0.125, 0.375, 0.625, 0.875];

/// One square of the land's lattice, across which its fields run straight.
struct Square {
    /// Each from west to east.
    north: [Sample; 2],
    south: [Sample; 2],
    /// That of its first corner.
    draft: Draft,
    slope: f32,
    /// Whether its columns differ only in height, as they do between dry corners of one biome.
    is_even: bool,
}

impl Square {
    #[inline]
    fn new(land: &Land, north: [Sample; 2], south: [Sample; 2]) -> Self {
        let first = north[0];
        let rise = (north[1].height - first.height).abs().max((south[0].height - first.height).abs());
        let slope = (rise / LATTICE) as f32;
        let draft = Draft::wild(land, first.height, first.warmth, slope);
        let is_alike =
            |it: &Sample| it.height > land.sea_level() + 0.3 && land.biome_of(it.warmth) == draft.column.biome;
        Self { north, south, draft, slope, is_even: north.iter().all(is_alike) && south.iter().all(is_alike) }
    }

    /// `drafts` come as copies of its own, or of the row before.
    #[inline(always)]
    fn shape_row(&self, land: &Land, down: f64, drafts: &mut [Draft; SHARES.len()]) {
        let field = |of: fn(&Sample) -> f64| {
            let side = |end: usize| lerp(of(&self.north[end]), of(&self.south[end]), down);
            let west = side(0);
            let east = side(1);
            move |across: f64| lerp(west, east, across)
        };
        let height = field(|it| it.height);
        let warmth = field(|it| it.warmth);
        let columns = drafts.iter_mut().zip(SHARES);
        if self.is_even {
            for (draft, across) in columns {
                draft.height = height(across) as f32;
            }
        } else {
            for (draft, across) in columns {
                *draft = Draft::wild(land, height(across), warmth(across), self.slope);
            }
        }
    }
}

pub struct Sheet {
    pub origin: IVec2,
    pub drafts: Vec<Draft>,
    pub has_fittings: bool,
    pub has_smooth_walls: bool,
}

impl Sheet {
    pub(super) fn bounds_of(at: MegachunkPos) -> Bounds {
        at.bounds().grown(APRON.into())
    }

    /// The land as nature made it.
    pub async fn wild(generator: &Generator, at: MegachunkPos, budget: &Budget) -> Self {
        let land = &generator.land;
        let area = Self::bounds_of(at);
        let inside = Bounds::new(area.min, area.max - 0.5);
        let lattice = land.lattice(inside, LATTICE, budget).await;
        let mut drafts = Vec::with_capacity((SIDE * SIDE) as usize);
        let rows: Vec<&[Sample]> = lattice.values.chunks(lattice.size.x as usize).collect();
        let mut squares: Vec<Square> = Vec::new();
        for [north, south] in rows.array_windows() {
            let corners = north.array_windows().zip(south.array_windows());
            squares.clear();
            squares.extend(corners.map(|(&north, &south)| Square::new(land, north, south)));
            let first = drafts.len();
            for square in &squares {
                drafts.extend([square.draft; SHARES.len()]);
            }
            for (row, down) in SHARES.into_iter().enumerate() {
                // Copying a row takes a few wide moves for each draft, where making one writes it field by field.
                let start = first + row * SIDE as usize;
                if row > 0 {
                    drafts.extend_from_within(start - SIDE as usize..);
                }
                let runs = drafts[start..].as_chunks_mut().0;
                for (square, run) in squares.iter().zip(runs) {
                    square.shape_row(land, down, run);
                }
            }
            budget.spend(3 * SHARES.len() * SIDE as usize).await;
        }
        Self {
            origin: at.origin() - APRON,
            drafts,
            has_fittings: generator.parameters().has_fittings,
            has_smooth_walls: generator.scenario.has_smooth_walls(),
        }
    }

    pub fn bounds(&self) -> Bounds {
        Bounds::new(self.origin.as_dvec2(), (self.origin + SIDE).as_dvec2())
    }

    pub fn window(&self) -> Window {
        Window { first: self.origin, size: IVec2::splat(SIDE) }
    }

    pub fn get(&self, column: IVec2) -> Option<&Draft> {
        let local = column - self.origin;
        (local.min_element() >= 0 && local.max_element() < SIDE)
            .then(|| &self.drafts[(local.y * SIDE + local.x) as usize])
    }

    /// The rows and columns of the sheet within `bounds`.
    pub fn spans_in(&self, bounds: Bounds) -> impl Iterator<Item = Span> + use<> {
        let origin = self.origin;
        let xs = clip(bounds.min.x, bounds.max.x, self.origin.x);
        let zs = if xs.is_empty() { 0..0 } else { clip(bounds.min.y, bounds.max.y, origin.y) };
        zs.map(move |z| Span { origin, z, xs: xs.clone() })
    }

    /// The same near a capsule. A long diagonal one covers little of the rectangle around it.
    pub(super) fn spans_near(&self, Capsule { axis, radius }: Capsule) -> impl Iterator<Item = Span> + use<> {
        let along = axis.direction();
        let across = axis.direction().perp();
        let sides = [(axis.from, along), (axis.to, -along), (axis.from, across), (axis.from, -across)];
        let sides = sides.map(|(origin, normal)| HalfPlane::new(origin, normal));
        self.spans_in(axis.bounds().grown(radius)).map(move |span| span.within(&sides, radius))
    }
}

/// A run of columns in one row of a sheet.
pub struct Span {
    origin: IVec2,
    z: i32,
    xs: Range<i32>,
}

impl Span {
    pub fn len(&self) -> usize {
        self.xs.len()
    }

    /// The part of it that may be less than `margin` outside each of `sides`.
    pub fn within(mut self, sides: &[HalfPlane], margin: f64) -> Self {
        let start = sample_point(self.origin + IVec2::new(0, self.z));
        for side in sides.iter().filter(|side| side.normal.x.abs() > 0.05) {
            let edge = ((-margin - side.depth(start)) / side.normal.x).clamp(-2.0, f64::from(SIDE)) as i32;
            if side.normal.x > 0.0 {
                self.xs.start = self.xs.start.max(edge);
            } else {
                self.xs.end = self.xs.end.min(edge + 2);
            }
        }
        self
    }

    /// The points that stand for its first and its last column.
    pub fn ends(&self) -> [DVec2; 2] {
        [self.xs.start, self.xs.end - 1].map(|x| sample_point(self.origin + IVec2::new(x, self.z)))
    }

    /// Each column's index in the sheet, its place in the world, and the point that stands for it.
    #[inline]
    pub fn columns(&self) -> impl Iterator<Item = (usize, IVec2, DVec2)> {
        self.xs.clone().map(|x| {
            let column = self.origin + IVec2::new(x, self.z);
            ((self.z * SIDE + x) as usize, column, sample_point(column))
        })
    }
}

fn clip(low: f64, high: f64, origin: i32) -> Range<i32> {
    let local = |value: f64| (value - f64::from(origin)).clamp(0.0, SIDE.into()) as i32;
    local(low)..local(high + 1.0)
}

/// The biome, the surface and the subsoil of untouched land.
#[inline]
pub fn wild_ground(land: &Land, height: f64, warmth: f64, slope: f32) -> (Biome, Material, Material) {
    match land.biome_of(warmth) {
        biome if height < land.sea_level() + 0.2 => {
            (biome, if land.has_sandy_shore(warmth) { Material::Sand } else { Material::Gravel }, Material::Dirt)
        }
        biome if slope > ROCK_SLOPE => (biome, Material::Stone, Material::Stone),
        biome => (biome, topsoil(biome), Material::Dirt),
    }
}

/// What covers dry, gentle ground.
pub fn topsoil(biome: Biome) -> Material {
    match biome {
        Biome::Desert => Material::Sand,
        Biome::Plains => Material::Grass,
        Biome::Taiga => Material::Snow,
    }
}
