//! What one scenario takes from the buildings and open spaces of another.

use std::sync::Arc;

use borough_town::daylight::ADVISED_RATIO;
use borough_town::layout::Lot;
use glam::DVec2;
use rustc_hash::FxHashMap;

use super::{Elevation, Exposure, Sunlight, SunlitBuilding};

/// What stands in both scenarios and has less sun in the second, each from the greatest loss down.
pub struct SunLoss {
    /// Those of which some floor of some wall loses [`SunLoss::NOTICED`], or whose homes fall short.
    pub buildings: Vec<ShadedBuilding>,
    /// Those that lose as much on average, or that are harmed.
    pub spaces: Vec<ShadedSpace>,
}

impl SunLoss {
    /// The fewest hours that count as a loss.
    pub const NOTICED: f64 = 0.25;
}

/// A building that loses sun.
pub struct ShadedBuilding {
    /// Its lot.
    pub lot: Arc<Lot>,
    /// The mean hours on its walls, before and after.
    pub mean_hours: [f64; 2],
    /// The floor of the wall that loses most, as it was, and the hours that it is left with.
    pub worst: (Elevation, f64),
    /// Its dwellings that had [`Sunlight::WINDOW_HOURS`] and no longer do.
    pub homes_lost: f64,
}

/// An open space that loses sun.
pub struct ShadedSpace {
    /// As in an [`OpenSpace`](super::OpenSpace).
    pub kind: &'static str,
    /// The same.
    pub name: Option<String>,
    /// The same.
    pub middle: DVec2,
    /// Before and after, on the ground that is open in both.
    pub exposures: [Exposure; 2],
}

impl ShadedSpace {
    /// Whether it fails both parts of BRE 209's test: under half of it has 2 hours, and that is under 0.8 of what had.
    pub fn is_harmed(&self) -> bool {
        let [before, after] = self.exposures;
        !after.meets_the_guideline() && after.sunny_share() < ADVISED_RATIO * before.sunny_share()
    }
}

impl Sunlight {
    /// `after` is of the same area and day.
    pub fn lost_to(&self, after: &Self) -> SunLoss {
        let later: FxHashMap<u64, &SunlitBuilding> = after.buildings.iter().map(|it| (it.lot.id, it)).collect();
        let kept = |it: &SunlitBuilding| later.get(&it.lot.id).filter(|later| later.lot.has_the_building_of(&it.lot));
        let mut buildings: Vec<ShadedBuilding> = self.buildings.iter().filter_map(|it| shaded(it, kept(it)?)).collect();
        let lost = |hours: [f64; 2]| hours[0] - hours[1];
        buildings.sort_by(|a, b| {
            b.homes_lost.total_cmp(&a.homes_lost).then(lost(b.mean_hours).total_cmp(&lost(a.mean_hours)))
        });

        let mut spaces = Vec::new();
        for space in self.spaces.iter().chain(&self.private_gardens) {
            let pairs = space.columns.iter().filter_map(|&it| Some([self.hours_at(it)?, after.hours_at(it)?]));
            let exposures =
                [0, 1].map(|when| Exposure::of(pairs.clone().filter(|it| !it[1][0].is_nan()).map(|it| it[when])));
            let shaded = ShadedSpace { kind: space.kind, name: space.name.clone(), middle: space.middle, exposures };
            let is_noticed = lost(exposures.map(Exposure::mean_hours)) >= SunLoss::NOTICED || shaded.is_harmed();
            // One that is built on has not lost its sun, but is gone.
            if is_noticed && exposures[1].area > 0.9 * space.exposure.area {
                spaces.push(shaded);
            }
        }
        let space_lost = |space: &ShadedSpace| lost(space.exposures.map(Exposure::mean_hours));
        spaces.sort_by(|a, b| b.is_harmed().cmp(&a.is_harmed()).then(space_lost(b).total_cmp(&space_lost(a))));
        SunLoss { buildings, spaces }
    }
}

fn shaded(before: &SunlitBuilding, after: &SunlitBuilding) -> Option<ShadedBuilding> {
    let key = |it: &Elevation| (it.middle.to_array().map(f64::to_bits), it.floor);
    let later: FxHashMap<_, f64> = after.elevations.iter().map(|it| (key(it), it.hours)).collect();
    // A wall that has been built against has no sun left.
    let pairs = || before.elevations.iter().map(|it| (*it, later.get(&key(it)).copied().unwrap_or(0.0)));
    let worst = pairs().max_by(|a, b| (a.0.hours - a.1).total_cmp(&(b.0.hours - b.1)))?;
    let sums = pairs().fold([0.0; 2], |sums, (was, now)| [sums[0] + was.area * was.hours, sums[1] + was.area * now]);
    let homes_lost = (before.sunny_homes - after.sunny_homes * before.homes / after.homes.max(1.0)).max(0.0);
    (worst.0.hours - worst.1 >= SunLoss::NOTICED || homes_lost >= 0.5).then(|| ShadedBuilding {
        lot: before.lot.clone(),
        mean_hours: sums.map(|sum| sum / before.wall_area),
        worst,
        homes_lost,
    })
}
