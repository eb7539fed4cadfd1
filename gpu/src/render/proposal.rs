//! The ground of a proposal as a mask, which tells a white model what keeps its colour.

use borough_core::Bounds;
use borough_core::space::{Region, Window};
use glam::{DVec2, IVec2};

/// Pixels along its side.
pub(super) const SIDE: u32 = 2048;
/// In metres: the finest pixel, and the coarsest. Proposals that lie farther apart are cut off around the viewer.
const PIXELS: [f64; 2] = [0.25, 2.0];
/// Metres by which it reaches over the ground, for eaves and balconies. Walls are looked up a little inside, which makes up for that.
const EAVES: f64 = 0.3;

/// The square that it lies on, and its pixels. Those on its rim are clear.
pub(super) fn mask_of(ground: &[Region], viewer: DVec2) -> Option<(Bounds, Vec<u8>)> {
    let all = ground.iter().map(Region::bounds).reduce(Bounds::union)?.grown(8.0);
    let pixel = (all.size().max_element() / f64::from(SIDE)).clamp(PIXELS[0], PIXELS[1]);
    let side = pixel * f64::from(SIDE);
    let corner = (viewer - side / 2.0).min(all.max - side).max(all.min);
    let window = Window { first: (corner / pixel).floor().as_ivec2(), size: IVec2::splat(SIDE as i32) };
    let mut pixels = vec![0; window.len()];
    let reach = (EAVES / pixel).round() as i32;
    for run in ground.iter().flat_map(|shape| shape.runs_of_cells(window.grown(-1 - reach), pixel)) {
        let own = window.indices(&run);
        for shift in (-reach..=reach).map(|row| (row * SIDE as i32) as isize) {
            let [start, end] =
                [own.start - reach as usize, own.end + reach as usize].map(|it| it.wrapping_add_signed(shift));
            pixels[start..end].fill(u8::MAX);
        }
    }
    let corner = window.first.as_dvec2() * pixel;
    Some((Bounds::new(corner, corner + side), pixels))
}
