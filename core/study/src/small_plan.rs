//! A plan of an area that is small enough to stand among many.

use borough_space::{Bounds, Field, Region, Run, Window};
use borough_town::layout::{Layout, Lot, Use};
use borough_town::scenario::Area;
use glam::IVec2;

/// Its pixels, as sRGB. Parks are green, and buildings are the darker the taller. Whatever lies outside the area is pale.
#[derive(Clone)]
pub struct SmallPlan(pub Field<[u8; 3]>);

impl SmallPlan {
    /// Pixels along each side.
    pub const SIDE: i32 = 280;

    /// The ground that it shows.
    pub fn bounds_of(area: &Area) -> Bounds {
        Bounds::around(area.bounds().centre(), 0.55 * area.bounds().size().max_element().max(1.0))
    }

    pub fn of(layout: &Layout, area: &Area) -> Self {
        let bounds = Self::bounds_of(area);
        let grain = bounds.size().x / f64::from(Self::SIDE);
        let window = Window { first: (bounds.min / grain).round().as_ivec2(), size: IVec2::splat(Self::SIDE) };
        let mut pixels = Field::filled(window, [244, 243, 238]);
        let mut fill = |shape: &Region, colour: [u8; 3]| {
            let runs: Vec<Run> = shape.runs_of_cells(window, grain);
            for run in &runs {
                pixels.values[window.indices(run)].fill(colour);
            }
        };
        let lots = || layout.lots.iter().filter(|lot| lot.bounds().touches(bounds));
        for lot in lots().filter(|lot| lot.building.is_none() || lot.has_boundary()) {
            fill(&lot.shape, colour_of_the_ground(lot));
        }
        for street in layout.streets.iter().filter(|street| street.bounds().touches(bounds)) {
            for outline in street.outlines() {
                fill(&Region::inside(outline), [255; 3]);
            }
        }
        for (lot, building) in lots().filter_map(|lot| Some((lot, lot.building.as_ref()?))) {
            let grey = (200.0 * libm::pow(0.86, building.floors.into())) as u8;
            fill(
                &building.shape,
                if area.contains(lot.middle) { [grey, grey + 4, grey + 16] } else { [208, 206, 202] },
            );
        }
        Self(pixels)
    }
}

fn colour_of_the_ground(lot: &Lot) -> [u8; 3] {
    match lot.purpose {
        Use::Park => [130, 190, 120],
        Use::Garden => [200, 224, 184],
        _ => [234, 230, 208],
    }
}
