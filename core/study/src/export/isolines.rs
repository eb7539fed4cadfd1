//! Shores and contours, traced from the land.

use std::io;

use borough_space::Bounds;
use borough_town::land::Land;
use borough_town::layout::GroundKind;
use borough_town::planning::Town;
use glam::{DVec2, USizeVec2};

/// The finest spacing of samples, in metres, which is that of the blocks' own lattice; and the most along a side.
const FINEST: f64 = 4.0;
const MOST_SAMPLES: f64 = 2048.0;

/// A field at the corners of a lattice.
struct Samples {
    first: DVec2,
    spacing: f64,
    size: USizeVec2,
    values: Vec<f64>,
}

impl Samples {
    fn of(bounds: Bounds, field: impl Fn(DVec2) -> f64) -> Self {
        let spacing = FINEST * (bounds.size().max_element() / FINEST / MOST_SAMPLES).ceil().max(1.0);
        let first = (bounds.min / spacing).floor();
        let size = ((bounds.max / spacing).ceil() - first).as_usizevec2() + 1;
        let point = |index: usize| (first + DVec2::new((index % size.x) as f64, (index / size.x) as f64)) * spacing;
        Self { first, spacing, size, values: (0..size.element_product()).map(point).map(field).collect() }
    }

    /// Each piece of ground on which it is `level` or more, as its outline and then its holes.
    fn above(&self, level: f64) -> io::Result<Vec<Vec<Vec<DVec2>>>> {
        let tracer = contour::ContourBuilder::new(self.size.x, self.size.y, true);
        let contours = tracer.contours(&self.values, &[level]).map_err(io::Error::other)?;
        // The tracer puts each sample in the middle of a unit square.
        let place = |x: f64, y: f64| (self.first + DVec2::new(x, y) - 0.5) * self.spacing;
        let pieces = contours.iter().flat_map(|contour| contour.geometry().iter()).map(|polygon| {
            let rings = std::iter::once(polygon.exterior()).chain(polygon.interiors());
            rings.map(|ring| ring.coords().map(|at| place(at.x, at.y)).collect()).collect()
        });
        Ok(pieces.collect())
    }
}

/// Each water in `bounds` as its shore and then its islands. A real town's waters are in its layout, and not here.
pub fn waters(land: &Land, bounds: Bounds) -> io::Result<Vec<Vec<Vec<DVec2>>>> {
    if land.is_real_near(bounds) {
        return Ok(Vec::new());
    }
    let depth_at = |point: DVec2| {
        let depth = land.sea_level() - 0.5 - land.height(point);
        // A shore that passes through a sample would touch itself there.
        depth.abs().max(1e-3).copysign(depth)
    };
    Samples::of(bounds, depth_at).above(0.0)
}

/// Lines of equal height on the land, before any earthworks.
pub struct Contours {
    /// Metres between two.
    pub interval: u32,
    /// Each with its altitude.
    pub lines: Vec<(f64, Vec<DVec2>)>,
}

impl Contours {
    /// At the least round interval that gives no more than `most` heights.
    pub fn of(town: &Town, bounds: Bounds, most: u32) -> io::Result<Self> {
        let land = town.land();
        let datum = datum(town);
        let (bounds, is_real) = match town.scenario().basemap().filter(|_| land.is_real_near(bounds)) {
            Some(map) if map.is_level() => return Ok(Self { interval: 1, lines: Vec::new() }),
            Some(map) => (
                Bounds::new(
                    bounds.min.max(map.location.mapped_bounds().min),
                    bounds.max.min(map.location.mapped_bounds().max),
                ),
                true,
            ),
            None => (bounds, false),
        };
        // The lowest land of a real town is its quays. What lies lower is a bed that nobody has surveyed.
        let lowest = land.sea_level() + if is_real { 2.0 } else { -0.5 };
        let samples = Samples::of(bounds.grown(2.0 * FINEST), |point| {
            (land.height(point) + land.lift(point)).max(lowest) + datum
        });
        let [low, high] = [f64::min, f64::max].map(|end| samples.values.iter().copied().reduce(end).unwrap_or(0.0));
        let interval = [1, 2, 5, 10, 20, 50].into_iter().find(|it| f64::from(it * most) >= high - low).unwrap_or(100);
        let step = f64::from(interval);
        let mut lines = Vec::new();
        for level in ((low / step).floor() as i32 + 1..(high / step).ceil() as i32).map(|it| f64::from(it) * step) {
            // The tracer closes each line along the edge, outside `bounds`.
            for ring in samples.above(level)?.iter().flatten() {
                let pieces = ring.split(|&point| !bounds.contains(point)).filter(|piece| piece.len() > 3);
                lines.extend(pieces.map(|piece| (level, piece.to_vec())));
            }
        }
        Ok(Self { interval, lines })
    }
}

/// What turns a y into an altitude.
pub fn datum(town: &Town) -> f64 {
    town.scenario().basemap().map_or(0.0, |map| map.location.datum.into())
}

/// Whether any part of a line is over water.
pub fn crosses_water(town: &mut Town, points: &[DVec2]) -> bool {
    let has_a_map = town.scenario().basemap().is_some();
    let grounds = if has_a_map { town.layout(Bounds::of(points)).grounds } else { Vec::new() };
    let land = town.land();
    let is_water = |point: DVec2| {
        if land.is_surveyed(point) {
            grounds.iter().any(|ground| ground.kind == GroundKind::Water && ground.shape.contains(point))
        } else {
            land.is_flooded(land.height(point))
        }
    };
    points.windows(2).any(|leg| {
        let probes = (leg[0].distance(leg[1]) / 2.0).ceil();
        (0..=probes as u32).any(|probe| is_water(leg[0].lerp(leg[1], f64::from(probe) / probes)))
    })
}
