//! The triangles of a tile's ground, at each of its grains.

use std::ops::Range;

use borough_core::{CHUNK_SIDE, Tile};

const CELLS: u32 = Tile::CELLS;

/// How coarse a tile's ground is drawn: with every row and column of its heights, every second or every fourth.
#[derive(Clone, Copy)]
pub(super) struct Resolution(u32);

impl Resolution {
    const ALL: [Self; 3] = [Self(0), Self(1), Self(2)];

    fn stride(self) -> u32 {
        1 << self.0
    }

    fn squares(self) -> u32 {
        CELLS / self.stride()
    }

    /// Where its triangles are among [`indices`].
    pub(super) fn indices(self) -> Range<u32> {
        let count = |grain: &Self| 6 * grain.squares().pow(2);
        let first = Self::ALL[..self.0 as usize].iter().map(count).sum();
        first..first + count(&self)
    }

    /// The vertices of the skirts of a tile that is `side` metres wide, as `far.wgsl` numbers them.
    pub(super) fn skirts(self, side: u32, is_cut: bool) -> Range<u32> {
        let lines = if is_cut { (side / CHUNK_SIDE as u32).min(CELLS) + 1 } else { 2 };
        let first = self.0 << 16;
        first..first + 6 * 2 * lines * self.squares()
    }

    /// Whether the borders of chunks, from which skirts hang, are edges of its triangles.
    pub(super) fn meets_chunks(self, side: u32) -> bool {
        side / self.squares() <= CHUNK_SIDE as u32
    }
}

/// Two triangles for each square of each grain.
pub(super) fn indices() -> Vec<u16> {
    let of_grain = |grain: Resolution| {
        let row = CELLS as u16 + 1;
        let stride = grain.stride() as u16;
        let lines = move || (0..CELLS as u16).step_by(stride.into());
        let firsts = lines().flat_map(move |z| lines().map(move |x| z * row + x));
        firsts.flat_map(move |first| [0, row, 1, 1, row, row + 1].map(|step| first + step * stride))
    };
    Resolution::ALL.into_iter().flat_map(of_grain).collect()
}

/// For each grain, the most metres between one of a tile's heights and the triangle that passes it.
pub(super) struct Errors([f32; Resolution::ALL.len()]);

impl Errors {
    pub(super) fn of(heights: &[u16]) -> Self {
        let height = |x: u32, z: u32| f32::from(heights[((z + 1) * (CELLS + 3) + x + 1) as usize]);
        Self(Resolution::ALL.map(|grain| {
            let stride = grain.stride();
            let error = |x: u32, z: u32| {
                // The triangle's right angle is at the square's north-west or south-east corner.
                let [west, north] = [x, z].map(|it| it - it % stride);
                let [east, south] = [x, z].map(|it| it.next_multiple_of(stride));
                let is_first = (x - west) + (z - north) <= stride;
                let ([x0, z0], [x1, z1]) =
                    if is_first { ([west, north], [east, south]) } else { ([east, south], [west, north]) };
                let rise = (height(x1, z0) - height(x0, z0)) * x.abs_diff(x0) as f32
                    + (height(x0, z1) - height(x0, z0)) * z.abs_diff(z0) as f32;
                (height(x0, z0) + rise / stride as f32 - height(x, z)).abs()
            };
            (0..=CELLS).flat_map(|z| (0..=CELLS).map(move |x| error(x, z))).fold(0.0, f32::max) * Tile::HEIGHT_UNIT
        }))
    }

    /// The coarsest grain that is allowed, and is off by less than so many metres. Or else the finest.
    pub(super) fn grain_within(&self, metres: f32, is_allowed: impl Fn(Resolution) -> bool) -> Resolution {
        let is_good = |&grain: &Resolution| self.0[grain.0 as usize] < metres && is_allowed(grain);
        Resolution::ALL.into_iter().rfind(is_good).unwrap_or(Resolution::ALL[0])
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_slope_is_drawn_coarse_until_a_knoll_would_be_lost() {
        let row = CELLS as usize + 3;
        let mut heights: Vec<u16> = (0..row * row).map(|i| (70 * (i % row) + 200 * (i / row)) as u16).collect();
        assert_eq!(Errors::of(&heights).0, [0.0; 3]);
        // A metre high, on a corner that only the coarsest grain leaves out.
        heights[(6 + 1) * row + 10 + 1] += 128;
        let errors = Errors::of(&heights);
        assert_eq!(errors.0, [0.0, 0.5, 1.0]);
        assert_eq!([0.4, 0.9, 1.1].map(|metres| errors.grain_within(metres, |_| true).stride()), [1, 2, 4]);
    }
}
