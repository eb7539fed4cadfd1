//! The colours of the sky and the sun, from how high the sun stands.

use glam::Vec3;

/// The sine of the sun's elevation, and then the colours of the zenith, the horizon, the glow around the sun and its
/// direct light. They are as the eye sees them, so night is far brighter than it is to a light meter.
const KEYS: [(f32, [[f32; 3]; 4]); 6] = [
    (-0.25, [[0.003, 0.006, 0.02], [0.014, 0.02, 0.042], [0.0; 3], [0.05, 0.07, 0.125]]),
    (-0.1, [[0.012, 0.022, 0.085], [0.05, 0.05, 0.11], [0.34, 0.1, 0.05], [0.0; 3]]),
    (0.0, [[0.06, 0.11, 0.32], [0.36, 0.3, 0.4], [1.3, 0.36, 0.04], [0.0; 3]]),
    (0.07, [[0.1, 0.2, 0.5], [0.62, 0.54, 0.54], [1.2, 0.5, 0.1], [1.6, 0.68, 0.22]]),
    (0.25, [[0.12, 0.3, 0.8], [0.68, 0.78, 0.95], [0.55, 0.38, 0.16], [1.5, 1.14, 0.72]]),
    (0.6, [[0.11, 0.3, 0.92], [0.64, 0.84, 1.15], [0.3, 0.26, 0.16], [1.32, 1.18, 0.95]]),
];
/// Where the sun's light has gone and the moon's has not begun.
const HANDOVER: f32 = -0.05;
/// The moon is always full, and high enough to walk by.
const TO_MOON: Vec3 = Vec3::new(-0.48, 0.64, 0.6);

pub(super) struct Daylight {
    pub(super) zenith: Vec3,
    pub(super) horizon: Vec3,
    pub(super) glow: Vec3,
    pub(super) sunlight: Vec3,
    /// Toward the sun by day and the moon by night.
    pub(super) to_light: Vec3,
    /// From 0 by day to 1 when every lamp is on.
    pub(super) night: f32,
}

impl Daylight {
    pub(super) fn under(to_sun: Vec3) -> Self {
        let next = KEYS.partition_point(|(height, _)| *height < to_sun.y).clamp(1, KEYS.len() - 1);
        let ((low, before), (high, after)) = (KEYS[next - 1], KEYS[next]);
        let share = ((to_sun.y - low) / (high - low)).clamp(0.0, 1.0);
        let [zenith, horizon, glow, sunlight] =
            std::array::from_fn(|i| Vec3::from(before[i]).lerp(after[i].into(), share));
        let to_light = if to_sun.y > HANDOVER { to_sun } else { TO_MOON };
        Self { zenith, horizon, glow, sunlight, to_light, night: ((0.06 - to_sun.y) / 0.16).clamp(0.0, 1.0) }
    }
}
