//! The menu's pictures of worlds, in the browser's storage. That holds only text, so each pixel is one character of five
//! bits a channel, which also spares the download a decoder.

use image::RgbImage;

use super::storage::{get, put, remove};
use crate::game::SavedWorld;

const PORTRAITS: &str = "borough/pictures/";
const SHIFTS: [u32; 3] = [10, 5, 0];
/// The character of black. From here on, 2^15 of them hold no control character and no surrogate.
const BLACK: u32 = 0x100;

/// A picture that finds no room is not missed.
pub(super) fn keep(world: &str, picture: &RgbImage) {
    let bits = |pixel: &image::Rgb<u8>| {
        pixel.0.iter().zip(SHIFTS).map(|(&value, shift)| u32::from(value >> 3) << shift).sum::<u32>()
    };
    let text: String = picture.pixels().filter_map(|pixel| char::from_u32(BLACK + bits(pixel))).collect();
    drop(put(&format!("{PORTRAITS}{world}"), &text));
}

pub(super) fn of(world: &str) -> Option<RgbImage> {
    let text = get(&format!("{PORTRAITS}{world}"))?;
    let pixel = |sign: char| SHIFTS.map(|shift| ((u32::from(sign).wrapping_sub(BLACK) >> shift) << 3) as u8 + 4);
    let [width, height] = SavedWorld::PICTURE;
    RgbImage::from_raw(width, height, text.chars().flat_map(pixel).take(3 * (width * height) as usize).collect())
}

pub(super) fn forget(worlds: &[String]) {
    for world in worlds {
        remove(&format!("{PORTRAITS}{world}"));
    }
}
