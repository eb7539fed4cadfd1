//! A tile's trees and players' builds.

use borough_core::Prism;
use glam::IVec2;

use super::clusters::Shape;

/// The walls and the top of a build, among the corners that `far.wgsl` numbers.
pub(super) const TRIANGLES: [[u16; 3]; 10] =
    [[0, 1, 5], [0, 5, 4], [1, 2, 6], [1, 6, 5], [2, 3, 7], [2, 7, 6], [3, 0, 4], [3, 4, 7], [4, 5, 6], [4, 6, 7]];

impl Shape for Prism {
    type Summary = ();

    fn corners(&self) -> [IVec2; 4] {
        self.corners.map(|corner| corner.map(i32::from).into())
    }

    fn heights(&self) -> [u16; 2] {
        [self.heights[0], self.heights[2]]
    }

    fn summary(_: &[Self]) {}
}
