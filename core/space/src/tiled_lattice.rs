//! A lattice that is too large to load whole. Each tile of it is loaded when it is first read.

use std::sync::OnceLock;

use glam::{DVec2, IVec2};

use super::lattice::bilinear;
use super::{Bounds, Window};

/// How the corners of a lattice are shared among square tiles.
#[derive(Clone, Copy, Debug)]
pub struct Tiling {
    /// All corners, counted in spacings. It has two or more each way.
    pub corners: Window,
    /// Metres between two corners.
    pub spacing: f64,
    /// Corners along the side of a tile. It is a power of two.
    pub side: i32,
}

impl Tiling {
    /// The ground between the outermost corners.
    pub fn bounds(self) -> Bounds {
        let Window { first, size } = self.corners;
        Bounds { min: first.as_dvec2() * self.spacing, max: (first + size - 1).as_dvec2() * self.spacing }
    }

    /// The corner of the lattice that is nearest to any corner.
    pub fn nearest(self, corner: IVec2) -> IVec2 {
        corner.clamp(self.corners.first, self.corners.first + self.corners.size - 1)
    }

    pub fn tiles(self) -> Window {
        self.tiles_for(self.bounds())
    }

    /// The tiles that are read for any point in `bounds`.
    pub fn tiles_for(self, bounds: Bounds) -> Window {
        let corners = [(bounds.min / self.spacing).floor() - 1.0, (bounds.max / self.spacing).floor() + 1.0];
        let [first, last] = corners.map(|corner| self.tile_of(self.nearest(corner.as_ivec2())));
        Window { first, size: last - first + 1 }
    }

    /// A tile on the rim has corners beyond the lattice too.
    pub fn corners_of(self, tile: IVec2) -> Window {
        Window { first: tile * self.side, size: IVec2::splat(self.side) }
    }

    #[inline]
    fn tile_of(self, corner: IVec2) -> IVec2 {
        corner >> self.side.trailing_zeros()
    }
}

/// It gives the same numbers as a [`Lattice`](super::Lattice) of the same values.
pub struct TiledLattice<T> {
    pub tiling: Tiling,
    tiles: Window,
    loaded: Vec<OnceLock<Vec<T>>>,
    load: Box<dyn Fn(usize) -> Vec<T> + Send + Sync>,
}

impl<T: Copy + Into<f64>> TiledLattice<T> {
    /// `load` is given a tile's place in [`Tiling::tiles`]. It gives the values at all corners of that tile, row by row.
    pub fn new(tiling: Tiling, load: impl Fn(usize) -> Vec<T> + Send + Sync + 'static) -> Self {
        let tiles = tiling.tiles();
        Self { tiling, tiles, loaded: (0..tiles.len()).map(|_| OnceLock::new()).collect(), load: Box::new(load) }
    }

    /// The value at `point`. Outside the lattice, that of its rim.
    #[inline]
    pub fn at(&self, point: DVec2) -> f64 {
        let Tiling { corners: Window { first, size }, spacing, side } = self.tiling;
        let place = ((point - first.as_dvec2() * spacing) / spacing).clamp(DVec2::ZERO, (size - 1).as_dvec2());
        let cell = place.as_ivec2().min(size - 2);
        let (values, index) = self.tile_with(first + cell);
        let corners = if ((first + cell) & (side - 1)).max_element() < side - 1 {
            [0, 1, side, side + 1].map(|step| values[index + step as usize])
        } else {
            [IVec2::ZERO, IVec2::X, IVec2::Y, IVec2::ONE].map(|step| {
                let (values, index) = self.tile_with(first + cell + step);
                values[index]
            })
        };
        bilinear(corners.map(Into::into), place - cell.as_dvec2())
    }

    /// The places of the tiles that `bounds` needs, and that are not loaded yet.
    pub fn lacking(&self, bounds: Bounds) -> impl Iterator<Item = usize> {
        let places = self.tiling.tiles_for(bounds).columns().filter_map(|tile| self.tiles.index(tile));
        places.filter(|&place| self.loaded[place].get().is_none())
    }

    pub fn tile(&self, place: usize) -> &[T] {
        self.loaded[place].get_or_init(|| (self.load)(place))
    }

    /// The values of the tile that has a corner, and the corner's place among them.
    #[inline]
    fn tile_with(&self, corner: IVec2) -> (&[T], usize) {
        let tile = self.tiling.tile_of(corner) - self.tiles.first;
        let within = corner & (self.tiling.side - 1);
        (self.tile((tile.y * self.tiles.size.x + tile.x) as usize), (within.y * self.tiling.side + within.x) as usize)
    }
}

impl<T> std::fmt::Debug for TiledLattice<T> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("TiledLattice").field("tiling", &self.tiling).finish_non_exhaustive()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Lattice, Purpose, Rng};

    #[test]
    fn it_agrees_with_a_whole_lattice_and_loads_only_what_is_read() {
        let corners = Window { first: IVec2::new(-21, 3), size: IVec2::new(50, 30) };
        let tiling = Tiling { corners, spacing: 4.0, side: 8 };
        let value = |corner: IVec2| Rng::new(1, Purpose::Hills).at(corner).bits() as i16;
        let whole = Lattice::new(corners, 4.0, corners.columns().map(value).collect());
        let tiled = TiledLattice::new(tiling, move |place| {
            tiling.corners_of(tiling.tiles().columns().nth(place).unwrap()).columns().map(value).collect()
        });
        tiled.at(DVec2::new(10.0, 45.0));
        assert_eq!(tiled.lacking(Bounds::EVERYWHERE).count(), tiling.tiles().len() - 1);
        let mut rng = Rng::new(2, Purpose::Hills);
        for point in (0..2000).map(|_| rng.offset(160.0)) {
            assert_eq!(tiled.at(point), whole.at(point, |&it| it.into()), "{point}");
        }
    }
}
