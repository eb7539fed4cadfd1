//! Shadows without rays. The height map is passed over line by line, away from the sun, and each beam of light carries
//! along the height below which it is shaded. That is a maximum and a comparison for each column, many columns at once.

use std::ops::Range;

use borough_space::work::{Budget, each};
use borough_space::{Field, Window};
use glam::{DVec2, DVec3, IVec2, Vec3Swizzles};
use multiversion::multiversion;

use super::facades::Station;
use super::horizon::Horizon;
use super::skyline::{NOTHING, Overhang, Skyline};

/// Metres above the ground at which it is sampled.
const LIFT: f32 = 0.1;
/// The most that light falls from one line to the next, in metres, which keeps the numbers small under a sun overhead.
const STEEPEST: f64 = 100.0;

/// The sine of 10°. Guidance on gardens does not count a lower sun, which any fence or bush would hide.
const HIGH_SUN: f64 = 0.173_648;

/// The steps in which the sun reaches each column, and each floor of each station.
pub(super) struct Counts {
    pub(super) ground: Field<u16>,
    /// Those of the ground's in which the sun stands high enough to count for a garden.
    pub(super) high: Field<u16>,
    pub(super) floors: Vec<u16>,
}

pub(super) async fn count(
    skyline: &Skyline,
    horizon: Option<&Horizon<'_>>,
    own: Window,
    stations: &[Station],
    suns: &[DVec3],
    threads: usize,
    budget: &Budget,
) -> Counts {
    let mut first = own.first;
    let mut last = own.first + own.size - 1;
    for station in stations {
        first = first.min(station.column);
        last = last.max(station.column);
    }
    let wanted = Window { first, size: last - first + 1 };
    // Suns on the same side share a pass, in which each line is fetched once.
    let share = if threads > 1 { suns.len().div_ceil(2 * threads) } else { suns.len() }.max(1);
    let passes = suns.chunk_by(|a, b| LitSide::of(*a) == LitSide::of(*b)).flat_map(|suns| suns.chunks(share)).collect();
    let stage = async |suns: &[DVec3], budget: &Budget| pass(skyline, horizon, wanted, stations, suns, budget).await;
    let mut total = Counts::none(wanted, stations);
    for part in each(passes, threads, budget, stage).await {
        for (sums, counts) in [
            (&mut total.ground.values, &part.ground.values),
            (&mut total.high.values, &part.high.values),
            (&mut total.floors, &part.floors),
        ] {
            for (sums, counts) in sums.chunks_mut(1 << 16).zip(counts.chunks(1 << 16)) {
                for (sum, count) in sums.iter_mut().zip(counts) {
                    *sum += count;
                }
                budget.spend(counts.len() / 8).await;
            }
        }
    }
    total
}

impl Counts {
    fn none(window: Window, stations: &[Station]) -> Self {
        Self {
            ground: Field::filled(window, 0),
            high: Field::filled(window, 0),
            floors: vec![0; stations.last().map_or(0, |it| it.probes().end)],
        }
    }
}

/// The side of the height map that light comes in at.
#[derive(Clone, Copy, PartialEq)]
struct LitSide {
    /// That which the pass moves along: 0 for x, and 1 for z.
    axis: usize,
    /// Whether it is the east or the south.
    is_high: bool,
}

impl LitSide {
    fn of(sun: DVec3) -> Self {
        let axis = usize::from(sun.z.abs() > sun.x.abs());
        Self { axis, is_high: sun.xz()[axis] > 0.0 }
    }

    /// A column's line, counted from this side of `window`, and its place in that.
    fn locate(self, column: IVec2, window: Window) -> (i32, i32) {
        let local = column - window.first;
        let line = if self.is_high { window.size[self.axis] - 1 - local[self.axis] } else { local[self.axis] };
        (line, local[1 - self.axis])
    }

    /// The indices of one line of `window`.
    fn indices(self, line: i32, window: Window) -> impl Iterator<Item = usize> {
        let line = if self.is_high { window.size[self.axis] - 1 - line } else { line } as usize;
        let strides = [1, window.size.x as usize];
        (0..window.size[1 - self.axis] as usize)
            .map(move |place| line * strides[self.axis] + place * strides[1 - self.axis])
    }

    fn fetch(self, line: i32, field: &Field<f32>, values: &mut Vec<f32>) {
        values.clear();
        values.extend(self.indices(line, field.window).map(|index| field.values[index]));
    }
}

async fn pass(
    skyline: &Skyline,
    horizon: Option<&Horizon<'_>>,
    wanted: Window,
    stations: &[Station],
    suns: &[DVec3],
    budget: &Budget,
) -> Counts {
    let side = LitSide::of(suns[0]);
    let window = skyline.ground.window;
    let [(one, left), (other, right)] =
        [wanted.first, wanted.first + wanted.size - 1].map(|it| side.locate(it, window));
    let lines = one.min(other)..one.max(other) + 1;
    let places = left..right + 1;
    let mut beams: Vec<Beams> = suns.iter().map(|&sun| Beams::new(sun, side, &lines, &places, skyline)).collect();
    for (beams, horizon) in beams.iter_mut().filter_map(|beams| Some((beams, horizon?))) {
        beams.shade_from_afar(horizon, side, lines.end - 1, window);
        budget.spend(300 * beams.shade.len()).await;
    }
    let mut on_line: Vec<Vec<(i32, &Station)>> = vec![Vec::new(); lines.len()];
    for some in stations.chunks(2000) {
        for it in some {
            let (line, place) = side.locate(it.column, window);
            on_line[(line - lines.start) as usize].push((place, it));
        }
        budget.spend(15 * some.len()).await;
    }
    let mut overhangs: Vec<Vec<(i32, &Overhang)>> = vec![Vec::new(); window.size[side.axis] as usize];
    for some in skyline.overhangs.chunks(2000) {
        for overhang in some {
            let (line, place) = side.locate(overhang.column, window);
            overhangs[line as usize].push((place, overhang));
        }
        budget.spend(15 * some.len()).await;
    }
    let mut counts = Counts::none(wanted, stations);
    let mut line = ScanLine::default();
    // Of the present line: by low suns, and by high ones.
    let mut lit = [vec![0; places.len()], vec![0; places.len()]];
    for number in beams.iter().map(|it| it.first_line).min().unwrap_or(0)..lines.end {
        line.fetch(side, number, skyline);
        let here = usize::try_from(number - lines.start).ok().map(|index| &on_line[index]);
        for beams in beams.iter_mut().filter(|it| it.first_line <= number) {
            let lit = &mut lit[usize::from(beams.sun.y >= HIGH_SUN)];
            let stations = here.map(|stations| (&stations[..], &mut counts.floors[..]));
            cross_a_line(beams, &line, &places, lit, stations);
            beams.pass_under(&overhangs[number as usize]);
            budget.spend(line.ground.len() + 10 * (here.map_or(0, Vec::len) + overhangs[number as usize].len())).await;
        }
        if here.is_some() {
            let [low, high] = &mut lit;
            for (index, (low, high)) in side.indices(number - lines.start, wanted).zip(low.iter_mut().zip(high)) {
                counts.high.values[index] = *high;
                counts.ground.values[index] = std::mem::take(low) + std::mem::take(high);
            }
        }
    }
    counts
}

/// The stations on a line, each with its place in that; and the counts of all floors.
type Facades<'a> = (&'a [(i32, &'a Station)], &'a mut [u16]);

/// Moves the beams over one line. Only a line that has `facades` is counted.
#[multiversion(targets("x86_64+avx2"))]
fn cross_a_line(
    beams: &mut Beams,
    line: &ScanLine,
    places: &Range<i32>,
    lit: &mut [u16],
    facades: Option<Facades<'_>>,
) {
    beams.reach(line);
    if let Some((stations, floors)) = facades {
        beams.count_ground(places, lit);
        for &(place, station) in stations {
            beams.count_floors(station, place, floors);
        }
    }
    beams.leave(line);
}

/// One line of a [`Skyline`].
#[derive(Default)]
struct ScanLine {
    number: i32,
    ground: Vec<f32>,
    roofs: Vec<f32>,
}

impl ScanLine {
    fn fetch(&mut self, side: LitSide, number: i32, skyline: &Skyline) {
        self.number = number;
        side.fetch(number, &skyline.ground, &mut self.ground);
        side.fetch(number, &skyline.roofs, &mut self.roofs);
    }
}

/// The light of one sun, as beams that lie a column apart. Heights are sheared: each has added to it all that the light has
/// fallen since line 0, so that a shadow keeps its height from line to line.
struct Beams {
    sun: DVec3,
    /// Places sideways, and metres down, from one line to the next.
    drift: f64,
    fall: f32,
    /// Nothing before this line is high enough to shade what is wanted.
    first_line: i32,
    /// The place of the first beam on line 0.
    origin: i32,
    /// Of each beam: the top of its solid shade; and the bottom and the top of the shade of overhangs.
    shade: Vec<f32>,
    hanging: [Vec<f32>; 2],
    /// On the present line: the place of the first beam, all that the light has fallen, the places that have a beam,
    /// and the sheared ground under those.
    offset: i32,
    fallen: f32,
    span: Range<usize>,
    ground: Vec<f32>,
}

impl Beams {
    /// Those that meet `places` on any of `lines`.
    fn new(sun: DVec3, side: LitSide, lines: &Range<i32>, places: &Range<i32>, skyline: &Skyline) -> Self {
        let forward = sun.xz()[side.axis].abs().max(sun.y / STEEPEST);
        let drift = -sun.xz()[1 - side.axis] / forward;
        let fall = (sun.y / forward) as f32;
        let [near, far] = [lines.start, lines.end - 1].map(|line| (drift * f64::from(line)).round() as i32);
        let count = places.len() + near.abs_diff(far) as usize;
        Self {
            sun,
            drift,
            fall,
            first_line: (lines.start as f32 - skyline.depth / fall - 1.0).max(0.0) as i32,
            origin: places.start - near.max(far),
            shade: vec![NOTHING; count],
            hanging: [-NOTHING, NOTHING].map(|none| vec![none; if skyline.overhangs.is_empty() { 0 } else { count }]),
            offset: 0,
            fallen: 0.0,
            span: 0..0,
            ground: Vec::new(),
        }
    }

    /// Starts each beam with the shade of distant hills. That is looked up for a few of them, where they meet `line`.
    fn shade_from_afar(&mut self, horizon: &Horizon<'_>, side: LitSide, line: i32, window: Window) {
        /// Beams between two that are looked up. The hills are known no finer.
        const STRIDE: usize = 16;
        let shade_of = |beam: usize| {
            let mut local = DVec2::ZERO;
            local[side.axis] = f64::from(if side.is_high { window.size[side.axis] - 1 - line } else { line });
            local[1 - side.axis] = f64::from(self.origin) + beam as f64 + self.drift * f64::from(line);
            horizon.shade_at(window.first.as_dvec2() + local + 0.5, self.sun) as f32 + self.fall * line as f32
        };
        let known: Vec<f32> = (0..self.shade.len() + STRIDE).step_by(STRIDE).map(shade_of).collect();
        for (beam, shade) in self.shade.iter_mut().enumerate() {
            let [from, to] = [known[beam / STRIDE], known[beam / STRIDE + 1]];
            *shade = from + (to - from) * (beam % STRIDE) as f32 / STRIDE as f32;
        }
    }

    /// A beam passes up to half a column beside the middle of one. It takes the ground from just there, or a slope would
    /// shade itself.
    #[inline(always)]
    fn reach(&mut self, line: &ScanLine) {
        let drifted = self.drift * f64::from(line.number);
        self.offset = self.origin + drifted.round() as i32;
        self.fallen = self.fall * line.number as f32;
        let inside = |place: i32| place.clamp(1, line.ground.len() as i32 - 1) as usize;
        self.span = inside(self.offset)..inside(self.offset + self.shade.len() as i32);
        let aside = (drifted - drifted.round()) as f32;
        let fallen = self.fallen;
        let beside = &line.ground[if aside < 0.0 { self.span.start - 1 } else { self.span.start + 1 }..];
        let pairs = line.ground[self.span.clone()].iter().zip(beside);
        self.ground.resize(self.span.len(), 0.0);
        for (sheared, (own, beside)) in self.ground.iter_mut().zip(pairs) {
            *sheared = own + (beside - own) * aside.abs() + fallen;
        }
    }

    fn beam_at(&self, place: i32) -> usize {
        (place - self.offset).clamp(0, self.shade.len() as i32) as usize
    }

    #[inline(always)]
    fn count_ground(&self, places: &Range<i32>, lit: &mut [u16]) {
        let ground = &self.ground[places.start as usize - self.span.start..];
        let first = self.beam_at(places.start);
        let columns = lit.iter_mut().zip(ground).zip(&self.shade[first..]);
        match &self.hanging {
            [bottoms, _] if bottoms.is_empty() => {
                for ((lit, ground), &shade) in columns {
                    *lit = lit.wrapping_add((ground + LIFT >= shade).into());
                }
            }
            [bottoms, tops] => {
                for (((lit, ground), &shade), (&bottom, &top)) in
                    columns.zip(bottoms[first..].iter().zip(&tops[first..]))
                {
                    let height = ground + LIFT;
                    *lit = lit.wrapping_add(((height >= shade) & ((height < bottom) | (height > top))).into());
                }
            }
        }
    }

    #[inline(always)]
    fn count_floors(&self, station: &Station, place: i32, floors: &mut [u16]) {
        let Some(climb) = station.climb_toward(self.sun) else { return };
        let beam = self.beam_at(place);
        let hanging = self.hanging[0].get(beam).map_or(0.0..0.0, |&bottom| bottom..self.hanging[1][beam]);
        for (lit, height) in floors[station.probes()].iter_mut().zip(station.heights()) {
            let height = height + climb + self.fallen;
            *lit += u16::from(height >= self.shade[beam] && !hanging.contains(&height));
        }
    }

    /// Takes on the shade of what stands on the line.
    #[inline(always)]
    fn leave(&mut self, line: &ScanLine) {
        // Unlike `f32::max`, this is one instruction.
        let higher = |a: f32, b: f32| if a > b { a } else { b };
        let first = self.beam_at(self.span.start as i32);
        let fallen = self.fallen;
        // A wall stands on average half a line beyond the middle of its last column.
        let past_a_wall = fallen + self.fall / 2.0;
        for ((shade, &ground), roof) in
            self.shade[first..].iter_mut().zip(&self.ground).zip(&line.roofs[self.span.clone()])
        {
            *shade = higher(*shade, higher(ground, roof + past_a_wall));
        }
    }

    /// Takes on the shade of the overhangs at some places of the line.
    fn pass_under(&mut self, overhangs: &[(i32, &Overhang)]) {
        for &(place, overhang) in overhangs.iter().filter(|(place, _)| self.span.contains(&(*place as usize))) {
            let beam = (place - self.offset) as usize;
            let [bottoms, tops] = &mut self.hanging;
            // A beam has one interval of such shade, which is forgotten once it has sunk into the solid shade.
            if tops[beam] < self.shade[beam] {
                bottoms[beam] = -NOTHING;
            }
            let to_the_edge = if overhang.is_built { self.fall / 2.0 } else { 0.0 };
            bottoms[beam] = bottoms[beam].min(overhang.bottom + self.fallen - to_the_edge);
            tops[beam] = tops[beam].max(overhang.top + self.fallen + to_the_edge);
        }
    }
}
