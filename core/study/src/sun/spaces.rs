//! The unbuilt land of an area, and the parks and courts in it.

use borough_space::document::printable;
use borough_space::work::Budget;
use borough_space::{Field, Region};
use borough_town::ground::Cover;
use borough_town::layout::{Landscaping, Layout, Lot, Use};
use glam::{DVec2, IVec2};

use super::Sunlight;
use crate::mapped_area::MappedArea;
use crate::model::Terrain;

/// In m². Anything smaller is a light well or a scrap of lawn.
const SMALLEST: usize = 50;

/// The sun on some open ground.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Exposure {
    /// In m².
    pub area: f64,
    sunny_area: f64,
    hour_sum: f64,
}

impl Exposure {
    /// From the hours of each square metre: all of them, and those in which the sun stands above 10°.
    pub(super) fn of(hours: impl Iterator<Item = [f32; 2]>) -> Self {
        hours.fold(Self::default(), Self::with)
    }

    fn with(self, [hours, high]: [f32; 2]) -> Self {
        let sunny_area = self.sunny_area + f64::from(high >= Sunlight::OPEN_SPACE_HOURS);
        Self { area: self.area + 1.0, sunny_area, hour_sum: self.hour_sum + f64::from(hours) }
    }

    /// NaN without any ground.
    pub fn mean_hours(self) -> f64 {
        self.hour_sum / self.area
    }

    /// The share that gets [`Sunlight::OPEN_SPACE_HOURS`] from above 10°; NaN without any ground.
    pub fn sunny_share(self) -> f64 {
        self.sunny_area / self.area
    }

    /// Whether half of it gets as much.
    pub fn meets_the_guideline(self) -> bool {
        self.sunny_share() >= 0.5
    }
}

/// A park, a square, a shared garden, or a court: ground without a street that buildings close in.
pub struct OpenSpace {
    /// `park`, `square`, `garden`, `court` or `private garden`.
    pub kind: &'static str,
    /// What a map calls it. It is safe to write to a terminal.
    pub name: Option<String>,
    /// Its column that is nearest to its middle, as (x, z).
    pub middle: DVec2,
    /// The sun on it.
    pub exposure: Exposure,
    pub(super) columns: Vec<IVec2>,
}

impl OpenSpace {
    fn new(lot: Option<&Lot>, columns: Vec<IVec2>, [hours, high]: [&Field<f32>; 2]) -> Option<Self> {
        let points = || columns.iter().map(|column| column.as_dvec2() + 0.5);
        let mean = points().sum::<DVec2>() / columns.len() as f64;
        let middle = points().min_by(|a, b| a.distance_squared(mean).total_cmp(&b.distance_squared(mean)))?;
        let exposure = Exposure::of(columns.iter().filter_map(|&column| Some([hours.get(column)?, high.get(column)?])));
        let kind = lot.map_or("court", |it| it.purpose.name());
        let name = lot.and_then(|it| it.label.name.as_deref());
        (columns.len() >= SMALLEST).then(|| Self { kind, name: name.map(printable), middle, exposure, columns })
    }
}

/// The sun on all the open land of `area`, on each of its open spaces, and on each private garden.
pub(super) async fn find(
    area: &MappedArea,
    [hours, high]: [&Field<f32>; 2],
    terrain: &Terrain,
    layout: &Layout,
    budget: &Budget,
) -> (Exposure, [Vec<OpenSpace>; 2]) {
    let window = hours.window;
    let mut all = Exposure::default();
    let mut is_counted = Field::filled(window, false);
    let cover = |column: IVec2| terrain.covers.get(column).map_or(Cover::Wild, |(cover, _)| cover);
    for z in window.first.y..window.first.y + window.size.y {
        for column in (window.first.x..window.first.x + window.size.x).map(|x| IVec2::new(x, z)) {
            let Some(index) = window.index(column).filter(|&index| !hours.values[index].is_nan()) else { continue };
            if cover(column) != Cover::Water && area.contains(column.as_dvec2() + 0.5) {
                is_counted.values[index] = true;
                all = all.with([hours.values[index], high.values[index]]);
            }
        }
        budget.spend(10 * window.size.x as usize).await;
    }
    let mut spaces = Vec::new();
    // Ground belongs to the first that claims it, so that the garden in a court is not listed as well.
    let mut claim = |lot: Option<&Lot>, mut columns: Vec<IVec2>| {
        columns.retain(|&column| window.index(column).is_some_and(|it| std::mem::take(&mut is_counted.values[it])));
        let work = 100 + 20 * columns.len();
        spaces.extend(OpenSpace::new(lot, columns, [hours, high]));
        work
    };
    let columns = |shape: &Region| shape.runs(window).iter().flat_map(|run| run.columns()).collect();
    let lots =
        |uses: &'static [Use]| layout.lots.iter().filter(|it| it.building.is_none() && uses.contains(&it.purpose));
    for lot in lots(&[Use::Park, Use::Square]) {
        budget.spend(claim(Some(lot), columns(&lot.shape))).await;
    }
    // Ground that runs on past the edge of the map is not closed in.
    let is_at_the_edge = |column: IVec2| [-1.0, 2.0].iter().any(|&step| !area.is_on_the_map(column.as_dvec2() + step));
    let is_open = |column: IVec2| matches!(cover(column), Cover::Carriageway | Cover::Rail) || is_at_the_edge(column);
    for court in courts(hours, is_open, budget).await {
        budget.spend(claim(None, court)).await;
    }
    for lot in lots(&[Use::Garden]) {
        budget.spend(claim(Some(lot), columns(&lot.shape))).await;
    }
    let mut gardens = Vec::new();
    let is_planted =
        |lot: &Lot| lot.has_boundary() && lot.landscape().is_none_or(|it| it.surface == Landscaping::Garden);
    for lot in layout.lots.iter().filter(|lot| is_planted(lot) && lot.purpose == Use::Home && area.counts(lot)) {
        let inward = lot.path.direction();
        let is_behind = |column: &IVec2| inward.dot(column.as_dvec2() + 0.5 - lot.path.to) > 0.0;
        let mut own: Vec<IVec2> = columns(&lot.shape);
        own.retain(|column| is_behind(column) && hours.get(*column).is_some_and(|hours| !hours.is_nan()));
        budget.spend(100 + 20 * own.len()).await;
        gardens.extend(OpenSpace::new(None, own, [hours, high]).map(|it| OpenSpace { kind: "private garden", ..it }));
    }
    (all, [spaces, gardens])
}

/// The columns of each piece of unbuilt ground that reaches neither the edge of `hours` nor any that `is_open`.
async fn courts(hours: &Field<f32>, is_open: impl Fn(IVec2) -> bool, budget: &Budget) -> Vec<Vec<IVec2>> {
    let window = hours.window;
    let mut courts = Vec::new();
    let mut is_waiting: Vec<bool> = hours.values.iter().map(|hours| !hours.is_nan()).collect();
    for (start, index) in window.columns().zip(0..) {
        if !std::mem::take(&mut is_waiting[index]) {
            continue;
        }
        let mut frontier = vec![start];
        let mut court = Some(Vec::new());
        while let Some(column) = frontier.pop() {
            for next in [IVec2::Y, IVec2::NEG_Y, IVec2::X, IVec2::NEG_X].map(|step| column + step) {
                match window.index(next) {
                    Some(index) => frontier.extend(std::mem::take(&mut is_waiting[index]).then_some(next)),
                    None => court = None,
                }
            }
            court.take_if(|_| is_open(column));
            if let Some(court) = &mut court {
                court.push(column);
            }
            budget.spend(15).await;
        }
        courts.extend(court);
    }
    courts
}
