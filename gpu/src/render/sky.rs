//! The light of the sky and of the sun, from how the air scatters sunlight.
//!
//! Each line of sight is followed through the atmosphere. Air scatters blue light, dust scatters all light forward, and ozone
//! takes out orange, which keeps twilight blue. The results are exposed as an eye would for that hour, so that night is far
//! brighter than it is to a light meter.

use std::f32::consts::{FRAC_PI_2, PI};
use std::sync::LazyLock;

use glam::{Vec3, Vec3Swizzles};

/// The table's columns run from the sun's bearing to the opposite one, and its rows from the horizon to the zenith.
pub(super) const TABLE: [u32; 2] = [16, 24];

/// In kilometres: the Earth's radius, the height of the eye, of the clouds and of the top of the air.
const EARTH: f32 = 6360.0;
const EYE: f32 = 0.3;
const CLOUDS: f32 = 6.0;
const TOP: f32 = 80.0;
/// The kilometres of height over which the air thins by a factor of e, and the dust.
const AIR_HEIGHT: f32 = 8.0;
const DUST_HEIGHT: f32 = 1.2;
/// The share of red, green and blue that a kilometre at sea level scatters or absorbs.
const AIR: Vec3 = Vec3::new(0.0058, 0.0135, 0.0331);
const DUST: f32 = 0.008;
/// The share that the ozone layer absorbs from straight above, and its height in kilometres.
const OZONE: Vec3 = Vec3::new(0.05, 0.05, 0.003);
const OZONE_HEIGHT: f32 = 25.0;
/// How strongly dust scatters forward, from 0 to 1.
const FORWARD: f32 = 0.6;
const STEPS: u32 = 12;

/// The sky is shown this much brighter than it is beside the sun, as an eye sees into shade that a camera leaves black.
const SKY_GAIN: f32 = 4.1;
const SUN_GAIN: f32 = 1.42;
/// Where the sun's light has gone and the moon's has not begun, as the sine of its elevation.
const HANDOVER: f32 = -0.05;
/// The moon is always full, and high enough to walk by.
const TO_MOON: Vec3 = Vec3::new(-0.48, 0.64, 0.6);
const MOONLIGHT: Vec3 = Vec3::new(0.035, 0.052, 0.095);
/// The sky of a night, at the zenith and at the horizon.
const NIGHT_SKY: [Vec3; 2] = [Vec3::new(0.004, 0.008, 0.024), Vec3::new(0.016, 0.022, 0.044)];
/// The mean colour of the ground and the walls around, which light what the sky does not reach.
const SURROUNDINGS: Vec3 = Vec3::new(0.3, 0.26, 0.2);

pub(super) struct Sky {
    pub(super) to_sun: Vec3,
    /// Row by row. `sky.wgsl` has the spacing.
    pub(super) table: Vec<Vec3>,
    pub(super) zenith: Vec3,
    /// Away from the sun, and what the sun adds on its own side.
    pub(super) horizon: Vec3,
    pub(super) glow: Vec3,
    /// That of the sun by day and of the moon by night, the way toward it, and the same light at the clouds.
    pub(super) sunlight: Vec3,
    pub(super) to_light: Vec3,
    pub(super) cloud_light: Vec3,
    /// On what faces west, east, down, up, north and south.
    pub(super) ambient: [Vec3; 6],
    /// From 0 by day to 1 when every lamp is on.
    pub(super) night: f32,
}

impl Sky {
    pub(super) fn under(to_sun: Vec3) -> Self {
        let exposure = exposure_for(to_sun.y);
        let darkness = ((HANDOVER - to_sun.y) / 0.12).clamp(0.0, 1.0);
        let light_from = |direction: Vec3| {
            let at_night = NIGHT_SKY[1].lerp(NIGHT_SKY[0], direction.y.sqrt());
            scattered(direction, to_sun) * SKY_GAIN * exposure + at_night * darkness
        };
        let ahead = to_sun.xz().normalize_or(glam::Vec2::X);
        let [columns, rows] = TABLE;
        let direction = |index: u32| {
            let [across, up] = [(index % columns, columns), (index / columns, rows)]
                .map(|(at, of)| (at as f32 / (of - 1) as f32).powi(2));
            let cosine = 1.0 - 2.0 * across;
            (ahead.rotate(glam::Vec2::new(cosine, sine_of(cosine))) * sine_of(up)).extend(up).xzy()
        };
        let table: Vec<Vec3> = (0..columns * rows).map(|index| light_from(direction(index))).collect();
        // The lowest rows look along the ground, through dust that the sun hardly reaches.
        let low_row = &table[4 * columns as usize..][..columns as usize];
        let horizon = low_row[2 * columns as usize / 3];
        let sun_at = |height: f32| sunlight_at(height, to_sun.y) * SUN_GAIN * exposure;
        let has_risen = (to_sun.y / 0.03).clamp(0.0, 1.0);
        let (sunlight, to_light) =
            if to_sun.y > HANDOVER { (sun_at(EYE) * has_risen, to_sun) } else { (MOONLIGHT * darkness, TO_MOON) };
        Self {
            to_sun,
            zenith: table[table.len() - 1],
            horizon,
            glow: (low_row[2] - horizon).max(Vec3::ZERO),
            sunlight,
            to_light,
            cloud_light: greyed(sun_at(CLOUDS), 0.25).clamp_length_max(1.9) + MOONLIGHT * 0.5 * darkness,
            ambient: ambient(light_from, sunlight, to_light),
            night: ((0.06 - to_sun.y) / 0.14).clamp(0.0, 1.0),
            table,
        }
    }
}

fn greyed(light: Vec3, share: f32) -> Vec3 {
    light.lerp(Vec3::splat(light.dot(Vec3::new(0.3, 0.5, 0.2))), share)
}

fn sine_of(cosine: f32) -> f32 {
    (1.0 - cosine * cosine).max(0.0).sqrt()
}

/// 1 under a high sun. It makes up for most of the light that dusk takes, but not for all.
fn exposure_for(sine: f32) -> f32 {
    /// The share of the day's light below which the eye opens no further.
    const DARKEST: f32 = 0.0005;
    fn light(sine: f32) -> f32 {
        let sky = scattered(Vec3::new(0.0, 0.5, 0.866), Vec3::new(sine_of(sine), sine, 0.0)) * SKY_GAIN;
        (sky + sunlight_at(EYE, sine) * (0.15 + 0.5 * sine.max(0.0))).element_sum()
    }
    static BY_DAY: LazyLock<f32> = LazyLock::new(|| light(0.8));
    (light(sine) / *BY_DAY + DARKEST).powf(-0.68)
}

/// The kilometres of sea-level gas on the way from a height to the sun, for a gas that thins over `scale`. This is Chapman's
/// function, as Schüler approximates it.
fn gas_toward_the_sun(height: f32, sine: f32, scale: f32) -> f32 {
    let upward = |radius: f32, sine: f32| {
        let level = (FRAC_PI_2 * radius / scale).sqrt();
        scale * ((EARTH - radius) / scale).min(30.0).exp() * level / ((level - 1.0) * sine + 1.0)
    };
    let radius = EARTH + height;
    if sine >= 0.0 { upward(radius, sine) } else { 2.0 * upward(radius * sine_of(sine), 0.0) - upward(radius, -sine) }
}

fn transmitted(air: f32, dust: f32) -> Vec3 {
    (-AIR * air - 1.1 * DUST * dust).exp()
}

/// The share of the sun's light that reaches a height, by the sine of its elevation there.
fn sunlight_at(height: f32, sine: f32) -> Vec3 {
    /// Keeps the way through the ozone finite where a ray only touches the layer.
    const GRAZING: f32 = 0.0035;
    let lowest = (EARTH + height.min(OZONE_HEIGHT)) * sine_of(sine) / (EARTH + OZONE_HEIGHT);
    let ozone = (1.0 - lowest * lowest).max(GRAZING).sqrt().recip();
    let [air, dust] = [AIR_HEIGHT, DUST_HEIGHT].map(|scale| gas_toward_the_sun(height, sine, scale));
    transmitted(air, dust) * (-OZONE * ozone).exp()
}

/// Light that the air has scattered once already, and that comes from all sides. It is a rough fit, by the sine of the sun's elevation.
fn scattered_before(sine: f32) -> Vec3 {
    const UNDER_A_HIGH_SUN: Vec3 = Vec3::new(0.035, 0.04, 0.058);
    const AT_SUNSET: Vec3 = Vec3::new(0.0011, 0.0016, 0.0032);
    if sine > 0.0 { AT_SUNSET.lerp(UNDER_A_HIGH_SUN, sine.powf(1.1)) } else { AT_SUNSET * (30.0 * sine).exp() }
}

/// The light that comes from a direction above the horizon, where white under the bare sun has 1.
fn scattered(direction: Vec3, to_sun: Vec3) -> Vec3 {
    let eye = Vec3::Y * (EARTH + EYE);
    let cosine = direction.dot(to_sun);
    let by_air = 3.0 / (16.0 * PI) * (1.0 + cosine * cosine);
    let by_dust = (1.0 - FORWARD * FORWARD) / (4.0 * PI * (1.0 + FORWARD * FORWARD - 2.0 * FORWARD * cosine).powf(1.5));
    let length = ((EARTH + TOP).powi(2) - (eye.y * sine_of(direction.y)).powi(2)).sqrt() - eye.y * direction.y;
    let from_all_sides = scattered_before(to_sun.y);
    let mut light = Vec3::ZERO;
    let mut through = Vec3::ONE;
    for step in 0..STEPS {
        // The steps are shortest where the air is thickest.
        let [from, to] = [step, step + 1].map(|it| length * (it as f32 / STEPS as f32).powi(3));
        let point = eye + direction * from.midpoint(to);
        let height = point.length() - EARTH;
        let [air, dust] = [AIR_HEIGHT, DUST_HEIGHT].map(|scale| (-height / scale).exp() * (to - from));
        let sun = sunlight_at(height, point.normalize().dot(to_sun));
        let added = AIR * air * (sun * by_air + from_all_sides) + DUST * dust * (sun * by_dust + from_all_sides);
        let kept = transmitted(air, dust);
        let depth = AIR * air + 1.1 * DUST * dust;
        light += through * added * (1.0 - kept) / depth.max(Vec3::splat(1e-6));
        through *= kept;
    }
    light * PI
}

/// The light on each facing, from a spiral of directions that covers the sky evenly, and from the ground.
fn ambient(light_from: impl Fn(Vec3) -> Vec3, sunlight: Vec3, to_light: Vec3) -> [Vec3; 6] {
    const DIRECTIONS: u32 = 32;
    /// Eyes get used to the blue of shade, and clouds add white to it.
    const GREYING: f32 = 0.58;
    const CLOUD_GAIN: f32 = 1.46;
    let facings = [Vec3::NEG_X, Vec3::X, Vec3::NEG_Y, Vec3::Y, Vec3::NEG_Z, Vec3::Z];
    let mut from_the_sky = [Vec3::ZERO; 6];
    for index in (0..DIRECTIONS).map(|index| index as f32 + 0.5) {
        let up = index / DIRECTIONS as f32;
        let direction = (glam::Vec2::from_angle(2.399_96 * index) * sine_of(up)).extend(up).xzy();
        let light = light_from(direction) * 2.0 / DIRECTIONS as f32;
        for (sum, facing) in from_the_sky.iter_mut().zip(facings) {
            *sum += light * direction.dot(facing).max(0.0);
        }
    }
    let from_the_sky = from_the_sky.map(|it| greyed(it, GREYING) * CLOUD_GAIN);
    let from_the_ground = (from_the_sky[3] + sunlight * to_light.y.max(0.0)) * SURROUNDINGS;
    std::array::from_fn(|index| from_the_sky[index] + from_the_ground * 0.4 * (1.0 - facings[index].y))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn at(degrees: f32) -> Sky {
        Sky::under(glam::Vec2::from_angle(degrees.to_radians()).extend(0.0))
    }

    #[test]
    fn noon_is_blue_above_and_pale_below_and_a_low_sun_is_red() {
        let [noon, evening] = [60.0, 3.0].map(at);
        let blueness = |colour: Vec3| colour.z / colour.x;
        assert!(blueness(noon.zenith) > 3.0 && blueness(noon.horizon) < 2.0 && noon.horizon.y > noon.zenith.y);
        assert!(blueness(noon.sunlight) > 0.7 && blueness(evening.sunlight) < 0.2 && blueness(evening.glow) < 0.5);
    }

    #[test]
    fn light_fades_from_day_to_night_without_a_jump_or_a_black_hour() {
        let lights: Vec<f32> = (-120..360).map(|step| at(step as f32 / 4.0).ambient[3].element_sum()).collect();
        assert!(lights[0] > 0.02 && lights[0] < 0.1 * lights[400], "{}, {}", lights[0], lights[400]);
        assert!(lights.iter().all(|&light| light >= 0.95 * lights[0]), "{lights:?}");
        assert!(lights.array_windows().all(|[before, after]| (0.8..1.25).contains(&(after / before))), "{lights:?}");
    }
}
