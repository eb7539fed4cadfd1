//! Heights, from GeoTIFF, `.hgt`, ESRI ASCII and Terrarium tiles. The cells under the town are kept, and
//! some of those around it.

mod ascii;
mod cells;
mod geotiff;
mod hgt;
mod terrarium;

use std::io::BufRead;
use std::path::Path;

use borough_space::document::InputError;
use borough_space::{Bounds, Segment, Window};
pub(super) use cells::Cells;
use glam::{DVec2, IVec2};

use super::earth::FOOT;
use super::extent::{Extent, Scope};
use super::source::Text;
use super::{Crs, Disk, Findings, Import, source};
use crate::basemap::COARSE_SPACING;

/// Metres around the town whose heights are read too, for its rim and for buildings that reach over its edge.
const MARGIN: f64 = 300.0;
/// Metres around the town within which hills are kept, for their shade and to be seen.
pub(super) const DISTANCE: f64 = 8000.0;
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
            Some(at) if extent.bounds.distance_to(at) >= 100.0 => {
                format!("{place}, {:.1} km from it", extent.bounds.distance_to(at) / 1000.0)
            }
            _ => place,
        }
    }
}

/// What is kept of one file.
pub(super) struct Tile {
    placing: Placing,
    /// The cells under the town and its margin, unless the file lies beside those; and fewer of all that are in sight.
    pub(super) near: Option<Cells>,
    pub(super) distant: Cells,
    /// Metres across a near cell.
    pub(super) grain: f64,
    /// The metres in its unit of height.
    unit: f32,
    /// Whether its heights were taken for feet only because its grid is in feet.
    is_unit_guessed: bool,
    /// Those tiles hold the beds of lakes and seas, and not their surface.
    pub(super) is_terrarium: bool,
}

/// Why a file gave no tile.
enum TileError {
    Bad(InputError),
    /// With where it lies instead.
    Elsewhere(String),
}

impl From<InputError> for TileError {
    fn from(error: InputError) -> Self {
        Self::Bad(error)
    }
}

impl Tile {
    /// Room for the cells that are kept. `unit` is the metres in the file's unit of height, if the file itself says.
    fn under(extent: &Extent, placing: Placing, unit: Option<f64>) -> Result<Self, TileError> {
        if placing.size.min_element() < 1 || !placing.step.recip().is_finite() || !placing.first.is_finite() {
            return Err(InputError::new("its header gives no cells, or no place for them").into());
        }
        let cells_under = |margin: f64| {
            let corners = extent.bounds.grown(margin).corners();
            let rim = Segment::ring(&corners).flat_map(|side| [side.from, side.at(0.5)]);
            rim.map(|point| placing.cell_at(extent, point))
                .collect::<Option<Vec<DVec2>>>()
                .map(|cells| Bounds::of(&cells))
        };
        let all = Bounds::new(DVec2::splat(-0.5), placing.size.as_dvec2() - 0.5);
        // A whole city is read only coarsely, and each of its patches again, without the hills around.
        let (finest, sight) = match extent.scope {
            Scope::Town => (FINEST, DISTANCE),
            Scope::City => (COARSE_SPACING / 2.0, DISTANCE),
            Scope::Patch => (FINEST, MARGIN),
        };
        let [Some(town), Some(near), Some(distant)] = [0.0, MARGIN, sight].map(cells_under) else {
            return Err(TileError::Elsewhere(placing.distance_from(extent)));
        };
        if !distant.touches(all) {
            return Err(TileError::Elsewhere(placing.distance_from(extent)));
        }
        let grain = (extent.bounds.size().element_product() / town.size().element_product()).sqrt();
        let stride = |spacing: f64| (spacing / grain).clamp(1.0, 1e6) as i32;
        let unit = unit.or(placing.crs.height_unit);
        let is_unit_guessed = unit.is_none() && placing.crs.is_in_feet();
        Ok(Self {
            near: town.touches(all).then(|| Cells::new(near, stride(finest), placing.size)),
            distant: Cells::new(distant, stride(COARSE_SPACING / 2.0), placing.size),
            grain: grain * f64::from(stride(finest)),
            unit: unit.unwrap_or(if is_unit_guessed { FOOT } else { 1.0 }) as f32,
            is_unit_guessed,
            is_terrarium: false,
            placing,
        })
    }

    /// The file's cells from the first that is kept to the last.
    fn wanted(&self) -> Window {
        Window::over(self.near.iter().map(Cells::span).fold(self.distant.span(), Bounds::union))
    }

    /// Takes a height in the file's own unit.
    #[inline]
    fn set(&mut self, cell: IVec2, height: f32) {
        let metres = Some(height * self.unit).filter(|metres| PLAUSIBLE.contains(metres)).unwrap_or(f32::NAN);
        for cells in self.near.iter_mut().chain([&mut self.distant]) {
            cells.set(cell, metres);
        }
    }

    /// Which of the file's cells, with a fraction, lies at a point of the world.
    pub(super) fn cell_at(&self, extent: &Extent, point: DVec2) -> DVec2 {
        self.placing.cell_at(extent, point).unwrap_or(DVec2::NAN)
    }
}

/// The finest first.
pub(super) fn read(
    import: &Import,
    extent: &Extent,
    findings: &mut Findings,
    progress: &dyn Fn(&str),
) -> Result<Vec<Tile>, InputError> {
    let mut tiles = Vec::new();
    let mut misses = Vec::new();
    let mut beside = Vec::new();
    for path in &import.elevation {
        progress(&format!("reading {}", path.display()));
        let miss =
            |place: String| InputError::new(format!("these heights miss the town: {place}")).within(path.display());
        match one(path, import, extent) {
            Ok(tile) => {
                tile.placing.crs.check_the_place().map_err(|error| error.within(path.display()))?;

                if tile.near.is_none() {
                    beside.push(miss(tile.placing.distance_from(extent)));
                }
                if tile.is_unit_guessed {
                    findings.warnings.push({
                        format!("{}: it names no unit of height, so feet are assumed, as on its grid", path.display())
                    });
                }
                tiles.push(tile);
            }
            Err(TileError::Bad(error)) => return Err(error.within(path.display())),
            Err(TileError::Elsewhere(place)) => misses.push(miss(place)),
        }
    }
    let near = || tiles.iter().filter_map(|tile| tile.near.as_ref());
    if let Some(miss) = beside.iter().chain(&misses).next().filter(|_| near().count() == 0) {
        return Err(miss.clone());
    } else if !tiles.is_empty() && near().all(Cells::is_void) {
        return Err(InputError::new("every cell under the town is a void").within(super::names_of(&import.elevation)));
    }
    findings.warnings.extend(misses.iter().map(InputError::to_string));
    let mut spikes = 0;
    for tile in &mut tiles {
        spikes += tile.near.as_mut().map_or(0, |cells| cells.level_spikes(tile.grain));
        tile.distant.level_spikes(tile.grain.max(COARSE_SPACING));
    }
    if spikes > 0 {
        findings.notes.push(format!("spikes in the heights levelled: {spikes}"));
    }
    tiles.sort_by_key(|tile| (tile.near.is_none(), tile.grain.to_bits()));
    Ok(tiles)
}

/// Those under one patch of a city, the finest first. They have been checked for the whole city, and it may have none.
pub(super) fn under(import: &Import, patch: &Extent) -> Result<Vec<Tile>, InputError> {
    let mut tiles = Vec::new();
    for path in &import.elevation {
        match one(path, import, patch) {
            Ok(mut tile) => {
                let Some(cells) = &mut tile.near else { continue };
                cells.level_spikes(tile.grain);
                tiles.push(tile);
            }
            Err(TileError::Bad(error)) => return Err(error.within(path.display())),
            Err(TileError::Elsewhere(_)) => {}
        }
    }
    tiles.sort_by_key(|tile| tile.grain.to_bits());
    Ok(tiles)
}

pub(super) fn check_tile(path: &Path) -> Result<(), InputError> {
    terrarium::decode(source::open(&Disk::default(), path)?).map(drop)
}

fn one(path: &Path, import: &Import, extent: &Extent) -> Result<Tile, TileError> {
    let disk = &import.disk;
    let crs = import.crs.as_ref();
    let mut source = source::open(disk, path)?;
    let start = source.contents.fill_buf().map_err(source::unreadable)?;
    if start.is_empty() {
        Err(InputError::new("the file is empty").into())
    } else if source::is_hgt(&source.name) {
        hgt::read(source, extent)
    } else if source::is_tiff(start) {
        geotiff::read(disk, path, source, crs, extent)
    } else if start.starts_with(b"\x89PNG") {
        terrarium::read(source, extent)
    } else {
        ascii::read(disk, path, Text::new(source.contents), crs, extent)
    }
}
