//! Chooses a building's materials, details and roof. The order of the draws is part of every stored world.

use borough_space::{HalfPlane, Rng};
use glam::DVec2;

use crate::land::Biome;
use crate::layout::{Dress, Footprint, Material, Palette, Pitch, Rhythm, Roof, RoofShape, Style, Use};

/// How far in from the eaves a gabled roof levels off, and a mansard, in metres.
const GABLE_RUN: f64 = 7.0;
const MANSARD_RUN: f64 = 6.0;
const MANSARD_RISE: f64 = 4.5;

pub(super) struct Choices<'a> {
    footprint: &'a Footprint,
    floors: i32,
    purpose: Use,
    rng: Rng,
    dress: Dress,
}

impl<'a> Choices<'a> {
    pub(super) fn new(footprint: &'a Footprint, floors: i32, purpose: Use, biome: Biome, mut rng: Rng) -> Self {
        let palette = Palette::of(biome, &mut rng);
        let dress = Dress {
            palette,
            wall: palette.town_wall,
            rhythm: Rhythm::Bays,
            accent: None,
            joinery: Material::Timber,
            pitch: Pitch::Low,
            stack: None,
            crown: 0.0,
            mast: None,
        };
        Self { footprint, floors, purpose, rng, dress }
    }

    pub(super) fn make(mut self, style: Style) -> (Dress, Roof) {
        let roof = match style {
            Style::Cottage => self.cottage(),
            Style::Villa => self.villa(),
            Style::Shop => self.shop(),
            Style::Courtyard => self.courtyard(),
            Style::Tower => self.tower(),
            Style::Hall => self.hall(),
            _ => self.terrace(),
        };
        (self.dress, roof)
    }

    fn cottage(&mut self) -> Roof {
        let Self { rng, dress, .. } = self;
        let palette = dress.palette;
        dress.wall = palette.rustic_wall;
        dress.accent = rng.happens(0.5).then(|| rng.pick(&[palette.trim, Material::Timber]));
        dress.rhythm = rng.pick(&[Rhythm::Spaced, Rhythm::Paired]);
        dress.pitch = if palette.is_wet && rng.happens(0.6) { Pitch::Steep } else { Pitch::Low };
        let roof = if rng.happens(if palette.is_wet { 0.2 } else { 0.7 }) {
            self.hipped(4.0)
        } else {
            let is_along_the_street = rng.happens(0.7);
            self.gabled(is_along_the_street)
        };
        self.dress.stack = palette.is_wet.then(|| DVec2::new(self.rng.pick(&[-2.0, 2.0]), 1.0));
        roof
    }

    fn villa(&mut self) -> Roof {
        self.dress.rhythm = self.rng.pick(&[Rhythm::Paired, Rhythm::Bays]);
        Roof::flat(Material::Pavement)
    }

    fn terrace(&mut self) -> Roof {
        let palette = self.dress.palette;
        self.dress.accent = (self.floors > 2 && self.rng.happens(0.6)).then_some(palette.stone);
        self.dress.rhythm = self.rng.pick(&[Rhythm::Alternate, Rhythm::Alternate, Rhythm::Spaced]);
        let roof = if !palette.is_wet && self.rng.happens(0.8) {
            self.dress.stack = Some(self.rng.offset(2.0));
            Roof::flat(Material::Sandstone)
        } else {
            let kind = self.rng.whole(0..=5);
            self.dress.stack = Some(DVec2::new(self.rng.pick(&[-3.5, 3.5]), 0.0));
            self.dress.pitch = if kind == 1 { Pitch::Steep } else { Pitch::Low };
            if kind == 0 { self.mansard() } else { self.gabled(kind != 1) }
        };
        self.dress.joinery = self.rng.pick(&[Material::Timber, palette.trim]);
        roof
    }

    fn shop(&mut self) -> Roof {
        let Self { rng, dress, .. } = self;
        dress.joinery = rng.pick(&[Material::Timber, Material::Steel, dress.palette.trim]);
        dress.rhythm = rng.pick(&[Rhythm::Alternate, Rhythm::Paired]);
        if dress.palette.is_wet && self.floors > 1 && rng.happens(0.7) {
            return self.hipped(3.0);
        }
        dress.stack = Some(rng.offset(2.0));
        Roof::flat(Material::Roofing)
    }

    fn courtyard(&mut self) -> Roof {
        self.dress.rhythm = self.rng.pick(&[Rhythm::Alternate, Rhythm::Spaced]);
        self.dress.joinery = self.dress.palette.trim;
        if self.dress.palette.is_wet { self.mansard() } else { Roof::flat(Material::Sandstone) }
    }

    fn tower(&mut self) -> Roof {
        let Self { rng, dress, .. } = self;
        dress.wall = dress.palette.cladding;
        dress.joinery = Material::Steel;
        if self.purpose == Use::Office && rng.happens(0.7) {
            dress.rhythm = Rhythm::Ribbon;
        } else {
            dress.accent = Some(rng.pick(&[dress.wall, dress.palette.trim, Material::Concrete]));
        }
        dress.crown = rng.between(3.0, 5.0);
        dress.mast = (self.floors > 20).then(|| rng.whole(9..=15));
        Roof::flat(Material::Roofing)
    }

    fn hall(&mut self) -> Roof {
        let palette = self.dress.palette;
        let (wall, pilaster, material) = match self.purpose {
            Use::School => {
                (if palette.is_wet { Material::Brick } else { Material::OchrePlaster }, palette.trim, palette.roof)
            }
            Use::Clinic => (Material::BluePlaster, Material::WhitePlaster, Material::Slate),
            _ => (palette.stone, Material::WhitePlaster, Material::Copper),
        };
        self.dress.wall = wall;
        self.dress.accent = Some(pilaster);
        Roof { material, ..self.hipped(3.5) }
    }

    fn gabled(&self, is_along_the_street: bool) -> Roof {
        let inward = self.footprint.front.normal;
        let across = if is_along_the_street { inward } else { inward.perp() };
        let run = self.half_span(across).min(GABLE_RUN);
        self.pitched(RoofShape::Gabled, run * self.slope(), run, -across.perp())
    }

    /// It levels off at `tallest` metres.
    fn hipped(&self, tallest: f64) -> Roof {
        self.pitched(RoofShape::Hipped, tallest, tallest / self.slope(), self.footprint.front.normal.perp())
    }

    fn mansard(&self) -> Roof {
        self.pitched(RoofShape::Mansard, MANSARD_RISE, MANSARD_RUN, self.footprint.front.normal.perp())
    }

    fn pitched(&self, shape: RoofShape, rise: f64, run: f64, bearing: DVec2) -> Roof {
        Roof { shape, rise, run, bearing, ..Roof::flat(self.dress.palette.roof) }
    }

    fn slope(&self) -> f64 {
        f64::from(self.dress.pitch as u8) / 2.0
    }

    fn half_span(&self, across: DVec2) -> f64 {
        let (near, far) = self.footprint.shape.span(HalfPlane::new(self.footprint.front.origin, across));
        (far - near) / 2.0
    }
}
