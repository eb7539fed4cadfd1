//! The date, the time, north and the scale, in the top left corner of a picture.

use borough_core::Moment;
use glam::{UVec2, Vec2};
use image::RgbImage;

use crate::game::caption;

pub(super) struct Stamp {
    pub(super) moment: Moment,
    pub(super) latitude: f64,
    /// The bearing that is up in the picture, in degrees.
    pub(super) yaw: f64,
    /// The metres that the picture's height spans, and the words that say where that holds. A view from the street has none.
    pub(super) span: Option<(f64, &'static str)>,
}

impl Stamp {
    pub(super) fn press(&self, picture: &mut RgbImage) {
        let size = (picture.height() as f32 / 42.0).max(12.0).round();
        let margin = size as u32 / 2;
        let hemisphere = if self.latitude < 0.0 { 'S' } else { 'N' };
        let when = format!(
            "{}, {} solar time, {:.1}° {hemisphere}",
            self.moment.date(),
            self.moment.time(),
            self.latitude.abs()
        );
        let [_, line] = caption(picture, &when, size, |_| [margin; 2]);

        let radius = 1.7 * size;
        let top = 2 * margin + line;
        let middle = UVec2::new(margin, top).as_vec2() + radius;
        let north = Vec2::from_angle(-(self.yaw as f32).to_radians()).rotate(Vec2::NEG_Y);
        paint(picture, |at| {
            let ahead = (at - middle).dot(north) / radius;
            let aside = (at - middle).perp_dot(north).abs() / radius;
            (at.distance(middle) < radius).then_some(aside < 0.3 * (0.85 - ahead) && ahead > -0.35 - 0.6 * aside)
        });
        let left = 2 * margin + 2 * radius as u32;
        caption(picture, "north", size, |_| [left, top]);

        let Some((span, place)) = self.span else { return };
        let pixels = f64::from(picture.height()) / span;
        let most = f64::from(picture.width()) / 5.0;
        let lengths = (-2..6).flat_map(|power| [1.0, 2.0, 5.0].map(|digit| digit * 10f64.powi(power)));
        let metres = lengths.take_while(|metres| metres * pixels <= most).last().unwrap_or(0.01);
        let corner = UVec2::new(left, top + line + margin).as_vec2();
        let bar = Vec2::new((metres * pixels) as f32, line as f32);
        paint(picture, |at| {
            (at.cmpge(corner) & at.cmplt(corner + bar))
                .all()
                .then(|| (at.y - corner.y - bar.y / 2.0).abs() < size / 6.0)
        });
        caption(picture, &format!("{metres} m{place}"), size, |_| (corner + bar.with_y(0.0)).round().as_uvec2().into());
    }
}

/// `is_white` says of each pixel's middle whether it is to be white, or darkened, or neither.
fn paint(picture: &mut RgbImage, is_white: impl Fn(Vec2) -> Option<bool>) {
    for (x, y, pixel) in picture.enumerate_pixels_mut() {
        if let Some(is_white) = is_white(UVec2::new(x, y).as_vec2() + 0.5) {
            pixel.0 = pixel.0.map(|channel| if is_white { 255 } else { channel / 3 });
        }
    }
}
