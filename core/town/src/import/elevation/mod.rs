//! Heights, from GeoTIFF, `.hgt`, ESRI ASCII and Terrarium tiles. Only the cells under the town are kept.

mod ascii;
mod geotiff;
mod hgt;
mod terrarium;

use std::io::BufRead;
use std::path::Path;

use borough_space::document::InputError;
use borough_space::{Bounds, Segment, Window};
use glam::{DVec2, IVec2};

use super::extent::Extent;
use super::source::Text;
use super::{Crs, Findings, Import, source};

/// Metres around the town whose heights are read too, for its rim and for buildings that reach over its edge.
const MARGIN: f64 = 300.0;
/// Finer cells than this, in metres, would be lost on the land's lattice, so only some of them are kept.
const FINEST: f64 = 2.0;
/// No land lies outside these altitudes, so whatever does is a void.
const PLAUSIBLE: std::ops::Range<f32> = -500.0..9000.0;

/// Where a file's cells lie.
struct Placing {
    crs: Crs,
    /// The middle of the first cell, and the step to the next in each direction.
    first: DVec2,
    step: DVec2,
    size: IVec2,
}

impl Placing {
    /// Which cell, with a fraction, lies at a point of the world.
    fn cell_at(&self, extent: &Extent, point: DVec2) -> Option<DVec2> {
        Some((self.crs.point_at(extent.globe.degrees(point)?)? - self.first) / self.step)
    }

    /// How far its cells lie from the town, in words.
    fn distance_from(&self, extent: &Extent) -> String {
        let corners = Bounds::new(self.first, self.first + self.step * (self.size - 1).as_dvec2()).corners();
        let corners: Option<Vec<DVec2>> = corners.iter().map(|&at| self.crs.to_degrees(at)).collect();
        let Some(degrees) = corners.map(|corners| Bounds::of(&corners)) else {
            return "they lie nowhere on Earth".into();
        };
        let place = format!(
            "they lie at {:.4},{:.4},{:.4},{:.4} (W,S,E,N)",
            degrees.min.x, degrees.min.y, degrees.max.x, degrees.max.y
        );
        let nearest = extent.globe.degrees(extent.bounds.centre()).map(|town| town.clamp(degrees.min, degrees.max));
        match nearest.and_then(|at| extent.globe.point(at)) {
            Some(at) => format!("{place}, {:.1} km from it", extent.bounds.distance_to(at) / 1000.0),
            None => place,
        }
    }
}

/// Heights in metres, with NaN for a void.
pub(super) struct Tile {
    placing: Placing,
    /// The cells that are kept, counted in strides.
    window: Window,
    stride: i32,
    values: Vec<f32>,
    /// Metres across a cell.
    pub(super) grain: f64,
    pub(super) credit: Option<&'static str>,
}

/// Why a file gave no tile.
enum Trouble {
    Bad(InputError),
    /// With where it lies instead.
    Elsewhere(String),
}

impl From<InputError> for Trouble {
    fn from(error: InputError) -> Self {
        Self::Bad(error)
    }
}

impl Tile {
    /// Room for the cells that lie under the town, all of them voids so far.
    fn under(extent: &Extent, placing: Placing) -> Result<Self, Trouble> {
        if placing.size.min_element() < 1 || !placing.step.recip().is_finite() || !placing.first.is_finite() {
            return Err(InputError::new("its header gives no cells, or no place for them").into());
        }
        let cells_under = |bounds: Bounds| {
            let rim =
                Segment::ring(&bounds.corners()).flat_map(|side| [side.from, side.at(0.5)]).collect::<Vec<DVec2>>();
            let cells: Option<Vec<DVec2>> = rim.into_iter().map(|point| placing.cell_at(extent, point)).collect();
            cells.map(|cells| Bounds::of(&cells))
        };
        let all = Bounds::new(DVec2::splat(-0.5), placing.size.as_dvec2() - 0.5);
        let town = cells_under(extent.bounds).filter(|town| town.touches(all));
        let (Some(town), Some(around)) = (town, cells_under(extent.bounds.grown(MARGIN))) else {
            return Err(Trouble::Elsewhere(placing.distance_from(extent)));
        };
        let grain = (extent.bounds.size().element_product() / town.size().element_product()).sqrt();
        let stride = (FINEST / grain).clamp(1.0, 1e6) as i32;
        let around = around.grown(2.0);
        let kept = Bounds::new(around.min.max(DVec2::ZERO), around.max.min((placing.size - 1).as_dvec2()));
        let window = Window::over(Bounds::new(kept.min / f64::from(stride), kept.max / f64::from(stride)));
        let values = vec![f32::NAN; window.len()];
        Ok(Self { placing, window, stride, values, grain: grain * f64::from(stride), credit: None })
    }

    /// The file's cells from the first that is kept to the last.
    fn wanted(&self) -> Window {
        Window { first: self.window.first * self.stride, size: (self.window.size - 1) * self.stride + 1 }
    }

    #[inline]
    fn set(&mut self, cell: IVec2, height: f32) {
        if let Some(index) = self.window.index(cell / self.stride).filter(|_| cell % self.stride == IVec2::ZERO) {
            self.values[index] = if PLAUSIBLE.contains(&height) { height } else { f32::NAN };
        }
    }

    pub(super) fn cell_at(&self, extent: &Extent, point: DVec2) -> DVec2 {
        self.placing.cell_at(extent, point).map_or(DVec2::NAN, |cell| cell / f64::from(self.stride))
    }

    /// Between the cells around `cell` that are no voids, if they outweigh those that are.
    pub(super) fn height(&self, cell: DVec2) -> Option<f32> {
        let (first, last) = (self.window.first.as_dvec2(), (self.window.first + self.window.size - 1).as_dvec2());
        let cell = Some(cell).filter(|&cell| Bounds::new(first, last).grown(0.6).contains(cell))?.clamp(first, last);
        let (mut sum, mut weights) = (0.0, 0.0);
        for corner in [DVec2::ZERO, DVec2::X, DVec2::Y, DVec2::ONE].map(|step| cell.floor() + step) {
            let weight = (1.0 - (cell - corner).abs()).element_product() as f32;
            if let Some(height) = self.value(corner.as_ivec2()) {
                sum += weight * height;
                weights += weight;
            }
        }
        (weights > 0.5).then(|| sum / weights)
    }

    fn value(&self, cell: IVec2) -> Option<f32> {
        self.window.index(cell).map(|index| self.values[index]).filter(|height| !height.is_nan())
    }

    /// Brings each cell that stands far out from nearly all around it to their median, and gives their number.
    fn level_spikes(&mut self) -> usize {
        /// A spike stands out by this many metres, and by this share of a cell's width more.
        const LEAST: f64 = 5.0;
        const STEEPNESS: f64 = 0.35;
        let (limit, mut spikes, mut around) = ((LEAST + STEEPNESS * self.grain) as f32, Vec::new(), Vec::new());
        for (index, cell) in self.window.columns().enumerate() {
            around.clear();
            around.extend(Window { first: cell - 1, size: IVec2::splat(3) }.columns().filter_map(|at| self.value(at)));
            let own = self.values[index];
            let [below, above] = [1.0, -1.0].map(|sign| around.iter().filter(|&&it| sign * (own - it) > limit).count());
            // The cell itself is among them, and one other may share its fault.
            if around.len() >= 6 && below.max(above) + 2 >= around.len() {
                around.sort_by(f32::total_cmp);
                spikes.push((index, around[around.len() / 2]));
            }
        }
        spikes.iter().for_each(|&(index, height)| self.values[index] = height);
        spikes.len()
    }
}

/// The finest first.
pub(super) fn read(
    import: &Import,
    extent: &Extent,
    findings: &mut Findings,
    progress: &dyn Fn(&str),
) -> Result<Vec<Tile>, InputError> {
    let (mut tiles, mut misses) = (Vec::new(), Vec::new());
    for path in &import.elevation {
        progress(&format!("reading {}", path.display()));
        match one(path, import.crs.as_ref(), extent) {
            Ok(tile) => tiles.push(tile),
            Err(Trouble::Bad(error)) => return Err(error.within(path.display())),
            Err(Trouble::Elsewhere(place)) => {
                misses.push(InputError::new(format!("these heights miss the town: {place}")).within(path.display()));
            }
        }
    }
    if let Some(miss) = misses.first().filter(|_| tiles.is_empty()) {
        return Err(miss.clone());
    } else if !tiles.is_empty() && tiles.iter().flat_map(|tile| &tile.values).all(|height| height.is_nan()) {
        return Err(InputError::new("every cell under the town is a void").within(super::names_of(&import.elevation)));
    }
    findings.warnings.extend(misses.iter().map(InputError::to_string));
    let spikes: usize = tiles.iter_mut().map(Tile::level_spikes).sum();
    findings.repairs.extend((spikes > 0).then(|| format!("spikes in the heights levelled: {spikes}")));
    tiles.sort_by(|a, b| a.grain.total_cmp(&b.grain));
    Ok(tiles)
}

pub(super) fn check_tile(path: &Path) -> Result<(), InputError> {
    terrarium::decode(source::open(path)?).map(drop)
}

fn one(path: &Path, crs: Option<&Crs>, extent: &Extent) -> Result<Tile, Trouble> {
    let mut source = source::open(path)?;
    let start = source.contents.fill_buf().map_err(source::unreadable)?;
    if start.is_empty() {
        Err(InputError::new("the file is empty").into())
    } else if source::is_hgt(&source.name) {
        hgt::read(source, extent)
    } else if source::is_tiff(start) {
        geotiff::read(path, source, crs, extent)
    } else if start.starts_with(b"\x89PNG") {
        terrarium::read(source, extent)
    } else {
        ascii::read(path, Text::new(source.contents), crs, extent)
    }
}

fn read_to_end(mut source: source::Source) -> Result<Vec<u8>, InputError> {
    let mut bytes = Vec::new();
    std::io::Read::read_to_end(&mut source.contents, &mut bytes).map_err(source::unreadable)?;
    Ok(bytes)
}
