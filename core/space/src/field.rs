//! One value for each column of a rectangle.

use glam::{DVec2, IVec2};

use super::{Bounds, Window};

/// A value for each square metre.
#[derive(Clone)]
pub struct Field<T> {
    pub window: Window,
    /// Row by row from the north-west.
    pub values: Vec<T>,
}

impl<T: Copy> Field<T> {
    pub fn filled(window: Window, value: T) -> Self {
        Self { window, values: vec![value; window.len()] }
    }

    /// Its north-west column.
    pub fn first(&self) -> IVec2 {
        self.window.first
    }

    /// Its columns along x and along z.
    pub fn size(&self) -> IVec2 {
        self.window.size
    }

    /// The ground that it covers.
    pub fn bounds(&self) -> Bounds {
        self.window.bounds()
    }

    /// The value of a column, if it has that.
    #[inline]
    pub fn get(&self, column: IVec2) -> Option<T> {
        self.window.index(column).map(|index| self.values[index])
    }

    /// The value of its column that is nearest to (x, z).
    #[inline]
    pub fn near(&self, point: DVec2) -> T {
        let local = (point.floor().as_ivec2() - self.first()).clamp(IVec2::ZERO, self.size() - 1);
        self.values[(local.y * self.size().x + local.x) as usize]
    }

    /// Takes over the values of another, wherever both have a column.
    pub fn copy_from(&mut self, other: &Self) {
        let shared = self.window.within(other.window);
        for start in (0..shared.size.y).map(|row| shared.first + IVec2::new(0, row)) {
            if let Some((to, from)) = self.window.index(start).zip(other.window.index(start)) {
                let length = shared.size.x as usize;
                self.values[to..][..length].copy_from_slice(&other.values[from..][..length]);
            }
        }
    }
}
