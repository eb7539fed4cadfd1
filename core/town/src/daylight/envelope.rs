//! The tallest massing on a site that harms no neighbour's window.
//!
//! The site is a grid of columns, which all rise together, a metre at a time. When a window would be harmed, the columns
//! that it sees against the sky stop. Those behind them go on until they show above them.

use borough_space::work::Budget;
use borough_space::{Bounds, Region, Segment, indices};
use glam::{DVec2, IVec2, Vec2, Vec3Swizzles};
use rustc_hash::FxHashSet;

use super::grid::Squares;
use super::{ADVISED_RATIO, ADVISED_VSC, Obstructions, SLICES, SkySlice, Window, vsc_of};
use crate::land::Land;
use crate::shell::Solid;

/// The metres by which the columns rise at a time.
const STEP: f32 = 1.0;
/// The least side of a column in metres, and the most columns along the side of a square site.
const SMALLEST: f64 = 4.0;
const MOST_ACROSS: f64 = 48.0;

/// Some windows that lie above each other, and the vertical sky component that each has today.
struct Neighbour<'a> {
    stack: &'a [Window],
    today: Vec<f64>,
}

pub struct Envelope {
    site: Region,
    /// The grid's least corner, and the direction of its rows.
    origin: DVec2,
    axis: DVec2,
    squares: Squares,
    /// For each column, the y of the ground in its middle, and that of its top.
    grounds: Vec<f32>,
    tops: Vec<f32>,
}

/// In m³ and metres.
pub struct EnvelopeSize {
    pub volume: f64,
    /// Over the whole site.
    pub mean_height: f64,
    pub tallest: f64,
}

/// One slice of a window's view that passes over the site.
struct Sight {
    /// Without the columns that still rise.
    seen: SkySlice,
    /// The place of its path, and that in the path of the nearest column that may still rise.
    path: usize,
    nearest: usize,
}

/// A window that the site could harm.
struct ExposedWindow {
    y: f32,
    /// The vertical sky component that it must keep.
    least: f64,
    /// Of the slices that pass by the site.
    other_light: i32,
    sights: Vec<Sight>,
    /// The columns cannot harm it until they pass this y.
    safe_to: f32,
}

/// The columns that a slice passes over, from the nearest on, each with its distance.
type Path = Vec<(usize, f32)>;

impl Envelope {
    /// It rises at most this many metres above the site's highest ground.
    pub const TALLEST: f64 = 100.0;
    /// The windows within this many metres of a site count.
    pub const REACH: f64 = 250.0;

    /// `cleared` is all that will stand besides the massing. Both it and `today` may be in error by `doubt` points of
    /// vertical sky component, which the windows then keep in hand.
    pub async fn new(
        site: &Region,
        [today, cleared]: [&Obstructions; 2],
        land: &Land,
        doubt: f64,
        budget: &Budget,
    ) -> Self {
        let standing: FxHashSet<u64> = cleared.buildings.lots.iter().map(|lot| lot.id).collect();
        let mut windows = Vec::new();
        let reach = site.bounds().grown(Self::REACH);
        for lot in today.buildings.lots.iter().filter(|lot| standing.contains(&lot.id) && reach.contains(lot.middle)) {
            windows.extend(today.open_windows_of(lot, land));
            budget.spend(40_000).await;
        }
        let mut neighbours = Vec::new();
        for stack in Window::stacks(&windows) {
            let faces_it = |corner: &DVec2| stack[0].outward.dot(corner - stack[0].middle.xz()) > 0.0;
            if site.rings().flatten().any(faces_it) {
                neighbours.push(Neighbour { stack, today: today.view_from(stack).vscs() });
                budget.spend(30_000).await;
            }
        }
        Self::raised(site, cleared, &neighbours, doubt, budget).await
    }

    async fn raised(
        site: &Region,
        cleared: &Obstructions,
        neighbours: &[Neighbour<'_>],
        doubt: f64,
        budget: &Budget,
    ) -> Self {
        let mut envelope = Self::unbounded(site, cleared);
        let floor = envelope.grounds.iter().copied().fold(f32::MAX, f32::min).floor() - STEP;
        let ceiling = envelope.grounds.iter().copied().fold(f32::MIN, f32::max).floor() + Self::TALLEST as f32;
        let mut paths = Vec::new();
        let mut exposed_windows = Vec::new();
        for neighbour in neighbours {
            let own = envelope.watchers_of(neighbour, cleared, doubt, &mut paths);
            exposed_windows.extend(own.into_iter().filter(|it| it.is_harmed_at(ceiling, &paths)));
            budget.spend(40_000).await;
        }
        for level in (1..=((ceiling - floor) / STEP) as u32).map(|step| floor + STEP * step as f32) {
            for exposed in exposed_windows.iter_mut().filter(|it| it.safe_to < level) {
                exposed.stop_columns(level, &paths, &mut envelope.tops);
                exposed.look_ahead([level, ceiling], &paths);
                budget.spend(200 * exposed.sights.len()).await;
            }
            budget.spend(exposed_windows.len()).await;
        }
        for top in &mut envelope.tops {
            *top = top.min(ceiling);
        }
        envelope
    }

    /// With its rows along the site's longest side, and every column still rising.
    fn unbounded(site: &Region, cleared: &Obstructions) -> Self {
        let longest = site.sides().max_by(|a, b| a.length().total_cmp(&b.length()));
        let Segment { from, to } = longest.unwrap_or(Segment::new(DVec2::ZERO, DVec2::X));
        let axis = (to - from).normalize_or(DVec2::X);
        let turned = |corner: &DVec2| DVec2::new(axis.dot(corner - from), axis.perp_dot(corner - from));
        let span = Bounds::of(&site.rings().flatten().map(turned).collect::<Vec<DVec2>>());
        let side = (span.size().element_product().sqrt() / MOST_ACROSS).max(SMALLEST);
        let squares = Squares::covering(span.size().as_vec2(), side as f32);
        let origin = from + axis.rotate(span.min);
        let middles =
            indices(IVec2::ZERO, squares.counts - 1).map(|it| origin + axis.rotate((it.as_dvec2() + 0.5) * side));
        let grounds = middles.map(|at| cleared.ground.height(at.clamp(site.bounds().min, site.bounds().max))).collect();
        Self { site: site.clone(), origin, axis, squares, grounds, tops: vec![f32::INFINITY; squares.len()] }
    }

    /// A direction, or an offset from its origin, along and across its rows.
    fn turned(&self, vector: DVec2) -> Vec2 {
        DVec2::new(self.axis.dot(vector), self.axis.perp_dot(vector)).as_vec2()
    }

    fn watchers_of(
        &self,
        neighbour: &Neighbour<'_>,
        cleared: &Obstructions,
        doubt: f64,
        paths: &mut Vec<Path>,
    ) -> Vec<ExposedWindow> {
        let exposed = |(window, today): (&Window, &f64)| ExposedWindow {
            y: window.middle.y as f32,
            least: (ADVISED_VSC + doubt).min(ADVISED_RATIO * today + (1.0 - ADVISED_RATIO) * doubt).min(*today),
            other_light: 0,
            sights: Vec::new(),
            safe_to: f32::MIN,
        };
        let mut exposed_windows: Vec<ExposedWindow> =
            neighbour.stack.iter().zip(&neighbour.today).map(exposed).collect();
        let mut window_view = cleared.view_from(neighbour.stack);
        let toward_the_site = window_view.slices_toward(self.site.bounds());
        for slice in 0..SLICES {
            let path = toward_the_site
                .contains(&slice)
                .then(|| self.path_of(window_view.at, window_view.way_of(slice).as_dvec2()));
            let path = path.filter(|path| !path.is_empty());
            for (exposed, &seen) in exposed_windows.iter_mut().zip(window_view.look(slice)) {
                match path {
                    Some(_) => exposed.sights.push(Sight { seen, path: paths.len(), nearest: 0 }),
                    None => exposed.other_light += seen.light(),
                }
            }
            paths.extend(path);
        }
        exposed_windows
    }

    fn path_of(&self, from: DVec2, way: DVec2) -> Path {
        let length = self.site.bounds().distance_to(from) + self.site.bounds().size().length();
        let line = Segment::new(from, from + way * length);
        let mut shares: Vec<f64> = self.site.sides().filter_map(|side| line.crossing(side)).chain([0.0]).collect();
        shares.sort_by(f64::total_cmp);
        let inside = shares.array_windows().filter(|[start, end]| self.site.contains(line.at(start.midpoint(*end))));
        let from = self.turned(from - self.origin);
        let way = self.turned(way);
        let columns = inside.flat_map(|ends| self.squares.along(from, way, ends.map(|share| (share * length) as f32)));
        columns.map(|(column, [distance, _])| (column, distance.max(1e-3))).collect()
    }

    /// The direction of its rows.
    pub fn axis(&self) -> DVec2 {
        self.axis
    }

    fn outline_of(&self, square: IVec2) -> Vec<DVec2> {
        let corners = Bounds::new(square.as_dvec2(), square.as_dvec2() + 1.0).corners();
        corners.map(|corner| self.origin + self.axis.rotate(corner * f64::from(self.squares.side))).into()
    }

    /// The y that a building may reach anywhere on some ground of the site.
    pub fn top_over(&self, ground: &Region) -> f64 {
        let corners = || ground.outline().iter().map(|corner| self.turned(corner - self.origin));
        let [first, last] = [corners().fold(Vec2::MAX, Vec2::min), corners().fold(Vec2::MIN, Vec2::max)];
        let is_covered = |square: &IVec2| {
            let outline = self.outline_of(*square);
            Segment::ring(&outline).any(|side| ground.gap_to(side) <= 0.0)
                || borough_space::encloses(&outline, ground.outline()[0])
        };
        let covered = indices(self.squares.at(first), self.squares.at(last)).filter(is_covered);
        covered.map(|square| f64::from(self.tops[self.squares.index(square)])).fold(f64::INFINITY, f64::min)
    }

    /// Its columns that rise from the ground, each cut to the site and starting at the ground in its middle.
    pub fn columns(&self) -> Vec<Solid> {
        let mut solids = Vec::new();
        for square in indices(IVec2::ZERO, self.squares.counts - 1) {
            let span = [&self.grounds, &self.tops].map(|ys| f64::from(ys[self.squares.index(square)]));
            if span[1] > span[0] + f64::from(STEP) / 2.0 {
                let pieces = self.site.within([&self.outline_of(square)[..]]);
                solids.extend(pieces.into_iter().filter(|it| it.area() > 0.01).map(|it| Solid::prism(it, span)));
            }
        }
        solids
    }

    pub fn size(&self) -> EnvelopeSize {
        let columns = self.columns();
        let height = |column: &Solid| column.eaves - column.bottom;
        let volume: f64 = columns.iter().map(|column| height(column) * column.ground.area()).sum();
        EnvelopeSize {
            volume,
            mean_height: volume / self.site.area(),
            tallest: columns.iter().map(height).fold(0.0, f64::max),
        }
    }
}

impl Sight {
    /// With the columns that still rise at a y. The nearest of those hides the others.
    fn at(&self, level: f32, y: f32, paths: &[Path]) -> SkySlice {
        let slope = paths[self.path].get(self.nearest).map_or(0.0, |(_, distance)| (level - y) / distance);
        SkySlice { slope: self.seen.slope.max(slope), ..self.seen }
    }

    /// Takes in the columns that have stopped, up to the nearest that has not.
    fn pass_stopped(&mut self, y: f32, paths: &[Path], tops: &[f32]) {
        while let Some(&(column, distance)) = paths[self.path].get(self.nearest).filter(|it| tops[it.0].is_finite()) {
            self.seen.slope = self.seen.slope.max((tops[column] - y) / distance);
            self.nearest += 1;
        }
    }
}

impl ExposedWindow {
    fn is_harmed_at(&self, level: f32, paths: &[Path]) -> bool {
        let light: i32 = self.sights.iter().map(|sight| sight.at(level, self.y, paths).light()).sum();
        vsc_of(self.other_light + light) < self.least
    }

    /// Stops columns one step under `level` until it is not harmed: first those that would take most.
    fn stop_columns(&mut self, level: f32, paths: &[Path], tops: &mut [f32]) {
        loop {
            for sight in &mut self.sights {
                sight.pass_stopped(self.y, paths, tops);
            }
            if !self.is_harmed_at(level, paths) {
                return;
            }
            let loss =
                |sight: &Sight| sight.at(level - STEP, self.y, paths).light() - sight.at(level, self.y, paths).light();
            // With no loss left, what stands already harms it.
            let Some(worst) = self.sights.iter().map(loss).max().filter(|&worst| worst > 0) else { return };
            for sight in self.sights.iter().filter(|sight| 2 * loss(sight) > worst) {
                tops[paths[sight.path][sight.nearest].0] = level - STEP;
            }
        }
    }

    /// Finds how high the columns can rise before it needs another look. A column that stops only ever helps it.
    fn look_ahead(&mut self, [mut safe, mut harmful]: [f32; 2], paths: &[Path]) {
        while harmful - safe > STEP {
            let middle = safe + ((harmful - safe) / STEP / 2.0).floor() * STEP;
            *(if self.is_harmed_at(middle, paths) { &mut harmful } else { &mut safe }) = middle;
        }
        self.safe_to = safe;
    }
}
