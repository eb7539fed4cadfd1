//! The patterns of materials, at their true size. A pattern has no colour of its own, and from afar it leaves the plain one.

use std::f32::consts::TAU;

use borough_core::space::{Purpose, Rng};
use glam::{IVec2, Vec2, Vec4};

use super::noise::{Fields, NoiseMap, SIDE};

/// The side of a pattern, in metres.
pub(in crate::render) const METRES: f32 = 2.0;
const TEXEL: f32 = METRES / SIDE as f32;

macro_rules! patterns {
    ($($name:ident)+) => {
        #[derive(Clone, Copy, Debug, PartialEq)]
        pub(in crate::render) enum Pattern { $($name),+ }

        impl Pattern {
            pub(super) const ALL: &[Self] = &[$(Self::$name),+];
        }
    };
}

patterns! {
    Plain Render Bricks Ashlar Rubble Concrete Boards Panels Tiles Slates Seams Stripes
    Asphalt Flags Setts Gravel Rock Soil Grass Furrows Flowers Hedge Bark
    Leaves Needles Noise
}

/// One point of a pattern.
#[derive(Clone, Copy, Default)]
struct Point {
    /// How much lighter it is than its material, as a share.
    shade: f32,
    /// The share of it that is mortar, stripe or petal.
    accent: f32,
    /// In metres.
    height: f32,
}

/// The brick, stone, board or tile that a texel lies in.
struct Unit {
    /// From -1 to 1, and the same all over it.
    draw: f32,
    /// From 0 to 1 along it and down it.
    place: Vec2,
    /// Metres from its nearest end, and from its top or its bottom.
    depth: Vec2,
}

impl Unit {
    /// So many lie along a pattern and down it. Every other course is moved along by half of one.
    fn in_courses(fields: &Fields, texel: IVec2, counts: [i32; 2]) -> Self {
        Self::moved(fields, texel, counts, |course| 0.5 * (course % 2) as f32)
    }

    fn moved(fields: &Fields, texel: IVec2, counts: [i32; 2], shift: impl Fn(i32) -> f32) -> Self {
        let counts = IVec2::from(counts);
        let mut place = (texel.as_vec2() + 0.5) * counts.as_vec2() / SIDE as f32;
        place.x += shift(place.y as i32);
        let index = place.floor().as_ivec2().rem_euclid(counts);
        let place = place.fract_gl();
        Self {
            draw: fields.speckle.at(index + counts * 7),
            place,
            depth: place.min(1.0 - place) * METRES / counts.as_vec2(),
        }
    }

    /// The share of its texel that lies in a joint so many metres wide.
    fn joint(&self, width: f32) -> f32 {
        ((width / 2.0 - self.depth.min_element()) / TEXEL + 0.5).clamp(0.0, 1.0)
    }

    /// From 0 at its edge to 1 so many metres in.
    fn rounded(&self, over: f32) -> f32 {
        let rim = 1.0 - (self.depth / over).min(Vec2::ONE);
        1.0 - rim.length_squared().min(1.0)
    }
}

impl Pattern {
    /// Each texel has its shade and its accent, both around their means, and its slope along and down. All run from 0 to 1.
    /// Leaves and needles have their rank for an accent, and noise a second noise.
    pub(super) fn paint(self, fields: &Fields) -> Vec<Vec4> {
        let points: Vec<Point> = match self {
            Self::Leaves => scattered_leaves([0.095, 0.055], 900),
            Self::Needles => scattered_leaves([0.17, 0.022], 1300),
            Self::Hedge => {
                scattered_leaves([0.05, 0.034], 2600).into_iter().map(|it| Point { accent: 0.0, ..it }).collect()
            }
            _ => (0..SIDE * SIDE).map(|index| self.at(fields, IVec2::new(index % SIDE, index / SIDE))).collect(),
        };
        let field = |of: fn(Point) -> f32| NoiseMap::of(|texel| of(points[(texel.y * SIDE + texel.x) as usize]));
        let [shade, accent, height] = [field(|it| it.shade), field(|it| it.accent), field(|it| it.height)];
        let means = Vec2::new(shade.mean(), accent.mean());
        let packed = |texel: IVec2| {
            let slope = IVec2::AXES.map(|step| (height.at(texel + step) - height.at(texel - step)) / (2.0 * TEXEL));
            let around_the_means = Vec2::new(shade.at(texel), accent.at(texel)) - means;
            (0.5 + Vec4::from((around_the_means / 2.0, Vec2::from(slope) / 4.0))).clamp(Vec4::ZERO, Vec4::ONE)
        };
        (0..SIDE * SIDE).map(|index| packed(IVec2::new(index % SIDE, index / SIDE))).collect()
    }

    fn at(self, fields: &Fields, texel: IVec2) -> Point {
        let [speckle, fine, blots, clouds] =
            [&fields.speckle, &fields.fine, &fields.blots, &fields.clouds].map(|it| it.at(texel));
        let bare = |shade: f32, height: f32| Point { shade, accent: 0.0, height };
        // Stones with joints between them. Each has its own shade, by so much at most.
        let laid = |unit: Unit, joint: f32, variety: f32, height: f32| {
            let accent = unit.joint(joint);
            Point { shade: (variety * unit.draw + 0.06 * fine + 0.06 * blots) * (1.0 - accent), accent, height }
        };
        match self {
            Self::Plain | Self::Leaves | Self::Needles | Self::Hedge => Point::default(),
            Self::Render => bare(0.025 * fine + 0.02 * blots, 0.0007 * fine + 0.0012 * blots),
            // 222 × 77 mm with their joints.
            Self::Bricks => {
                let unit = Unit::in_courses(fields, texel, [9, 26]);
                let height = 0.005 * unit.rounded(0.012) + 0.001 * fine;
                laid(unit, 0.011, 0.28, height)
            }
            Self::Ashlar => {
                let unit = Unit::in_courses(fields, texel, [3, 6]);
                let height = 0.006 * unit.rounded(0.016) + 0.0008 * fine;
                laid(unit, 0.009, 0.09, height)
            }
            Self::Rubble => {
                let shift = |course: i32| fields.speckle.at(IVec2::splat(course));
                let wavy = texel + (Vec2::new(fields.blots.at(texel + 90), blots) * 2.0).as_ivec2();
                let unit = Unit::moved(fields, wavy.rem_euclid(IVec2::splat(SIDE)), [5, 10], shift);
                let height = 0.014 * unit.rounded(0.035) + 0.002 * fine + 0.005 * blots;
                laid(unit, 0.018, 0.26, height)
            }
            // Each shutter has left a seam, and the holes of its ties.
            Self::Concrete => {
                let [sheet, tie] = [[1, 2], [3, 4]].map(|counts| Unit::moved(fields, texel, counts, |_| 0.0));
                let hole = f32::from(((tie.place - 0.5) * Vec2::new(4.0, 3.0)).length() < 0.09);
                let marks = sheet.joint(0.012).max(hole);
                bare(0.04 * sheet.draw + 0.05 * clouds + 0.03 * speckle - 0.25 * marks, -0.004 * marks + 0.0004 * fine)
            }
            Self::Boards => {
                let board = Unit::moved(fields, texel, [1, 12], |course| fields.speckle.at(IVec2::splat(course)));
                let grain =
                    fields.fine.at(IVec2::new(texel.x / 16, 2 * texel.y)) + fields.blots.at(texel * IVec2::new(1, 8));
                let gap = board.joint(0.008);
                bare(0.08 * board.draw + 0.06 * grain - 0.5 * gap, 0.004 * board.place.y - 0.003 * gap)
            }
            Self::Panels => {
                let panel = Unit::moved(fields, texel, [2, 2], |_| 0.0);
                bare(0.04 * panel.draw - 0.45 * panel.joint(0.012), -0.003 * panel.joint(0.012))
            }
            // Pantiles of 200 × 333 mm. Each course lies on the one below, and shades it.
            Self::Tiles => {
                let tile = Unit::moved(fields, texel, [10, 6], |_| 0.0);
                let wave = (TAU * tile.place.x).sin();
                let lap = (1.0 - tile.place.y / 0.14).max(0.0);
                bare(0.16 * tile.draw + 0.13 * wave + 0.07 * blots - 0.6 * lap, 0.014 * wave + 0.016 * tile.place.y)
            }
            Self::Slates => {
                let slate = Unit::in_courses(fields, texel, [7, 10]);
                let lap = (1.0 - slate.place.y / 0.1).max(0.0).max(slate.joint(0.007));
                bare(0.18 * slate.draw + 0.05 * blots - 0.5 * lap, 0.008 * slate.place.y + 0.001 * blots)
            }
            // Sheets of metal, with a standing seam every half metre.
            Self::Seams => {
                let sheet = Unit::moved(fields, texel, [4, 1], |_| 0.0);
                let seam = (1.0 - sheet.depth.x / 0.025).max(0.0);
                bare(0.05 * sheet.draw + 0.05 * clouds - 0.3 * seam, 0.018 * seam + 0.002 * clouds)
            }
            Self::Stripes => Point { accent: (texel.x / 32 % 2) as f32, ..bare(0.02 * speckle, 0.0) },
            Self::Asphalt => bare(0.14 * speckle + 0.07 * fine + 0.03 * blots, 0.001 * speckle),
            Self::Flags => {
                let unit = Unit::in_courses(fields, texel, [3, 4]);
                let height = 0.003 * unit.rounded(0.014) + 0.0004 * fine;
                laid(unit, 0.008, 0.07, height)
            }
            // 182 × 125 mm, and worn round.
            Self::Setts => {
                let unit = Unit::moved(fields, texel, [11, 16], |course| fields.speckle.at(IVec2::splat(course)));
                let height = 0.011 * unit.rounded(0.045) + 0.001 * fine;
                laid(unit, 0.014, 0.24, height)
            }
            Self::Gravel => bare(0.3 * fine + 0.12 * speckle, 0.005 * fine),
            Self::Rock => {
                bare(0.12 * clouds + 0.1 * blots + 0.06 * fine, 0.05 * clouds.abs() + 0.012 * blots + 0.002 * fine)
            }
            Self::Soil => bare(0.1 * blots + 0.1 * fine + 0.06 * speckle, 0.006 * blots + 0.002 * fine),
            Self::Grass => bare(0.16 * speckle + 0.16 * fine + 0.09 * blots, 0.003 * fine + 0.004 * blots),
            Self::Furrows => {
                let wave = (TAU * 4.0 * texel.y as f32 / SIDE as f32).sin();
                bare(0.14 * wave + 0.16 * fine + 0.1 * speckle, 0.02 * wave + 0.003 * fine)
            }
            Self::Flowers => {
                Point { accent: f32::from(fine + 0.4 * blots > 0.42), ..bare(0.2 * speckle, 0.004 * fine) }
            }
            Self::Bark => {
                let ridges = fields.blots.at(texel * IVec2::new(4, 1)) + 0.4 * fields.fine.at(texel / IVec2::new(1, 4));
                bare(0.3 * ridges, 0.007 * ridges)
            }
            Self::Noise => {
                Point { shade: clouds, accent: 0.6 * (fields.clouds.at(texel + 77) + blots), height: 0.25 * clouds }
            }
        }
    }
}

/// So many leaves of a half length and a half width in metres, each over those before. The later ones are lighter, and rank higher.
fn scattered_leaves([long, wide]: [f32; 2], count: u32) -> Vec<Point> {
    let mut points = vec![Point { shade: -0.45, ..Point::default() }; (SIDE * SIDE) as usize];
    let mut rng = Rng::new(count.into(), Purpose::Textures);
    for rank in (0..count).map(|index| index as f32 / count as f32) {
        let middle = IVec2::new(rng.whole(0..=SIDE), rng.whole(0..=SIDE));
        let along = Vec2::from_angle(rng.between(0.0, TAU.into()) as f32);
        let shade = 0.55 * (rank - 0.6) + rng.between(-0.16, 0.16) as f32;
        let reach = ((along.abs() * long + wide) / TEXEL).as_ivec2();
        for step in borough_core::space::indices(-reach, reach) {
            let place = Vec2::new(along.dot(step.as_vec2()) / long, along.perp_dot(step.as_vec2()) / wide) * TEXEL;
            if place.y.abs() < 1.0 - place.x * place.x {
                let texel = (middle + step) & (SIDE - 1);
                points[(texel.y * SIDE + texel.x) as usize] = Point { shade, accent: 1.3 * rank, height: 0.004 * rank };
            }
        }
    }
    points
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_pattern_leaves_the_plain_colour_from_afar() {
        let fields = Fields::new();
        for pattern in Pattern::ALL {
            let mean = pattern.paint(&fields).iter().sum::<Vec4>() / (SIDE * SIDE) as f32;
            assert!((mean - 0.5).abs().max_element() < 0.02, "{pattern:?}: {mean}");
        }
    }

    #[test]
    fn a_wall_has_thirteen_courses_of_bricks_to_the_metre() {
        let texels = Pattern::Bricks.paint(&Fields::new());
        let is_mortar: Vec<bool> = texels.chunks(SIDE as usize).map(|row| row[7].y > 0.55).collect();
        let courses = is_mortar.array_windows().filter(|[above, below]| *above && !*below).count();
        assert_eq!(courses as f32 / METRES, 13.0);
    }
}
