//! Lays out the buildings of a rebuilt district as an urban designer would.
//!
//! Each block's frontage becomes straight rows. Buildings are placed along those, each only where it keeps the rules, and
//! that is tried at several intensities until the brief is met. Lots come last, around the buildings. The result is a list of
//! plain marks, which is why freezing a district changes nothing.

mod character;
mod drawing;
mod frontage;
mod lots;
mod placing;
mod recipe;
mod rows;
mod rules;
mod site;

use borough_space::work::Budget;
use borough_space::{Region, Rng};
pub(super) use character::{AROUND, Character};
pub(super) use drawing::{open_space, tidied};
use frontage::{Frontage, Unit, standing_near};
use glam::DVec2;
use placing::{DRIVE, Placer};
use recipe::Intensity;
pub(super) use recipe::Recipe;
use rows::{Row, rows_of};
pub(super) use rules::Outline;
pub use rules::{Rule, RuleViolation};
pub(super) use site::Site;

use super::Generator;
use crate::layout::{HomeType, Use};
use crate::scenario::{Brief, Mark};

/// The times that a range of intensities is halved.
const HALVINGS: usize = 6;
/// Ground that is left over is laid out if it has so many m², and is so many metres thick.
const SMALLEST_GREEN: [f64; 2] = [40.0, 1.5];

pub(super) struct Masterplan {
    pub(super) marks: Vec<Mark>,
    /// What keeps it from having more homes.
    pub(super) limit: String,
    /// The ends of sentences that begin with the district.
    pub(super) complaints: Vec<String>,
}

struct Planner<'a> {
    site: &'a Site<'a>,
    recipe: &'a Recipe<'a>,
    rows: &'a [Row],
    standing_near: &'a [Vec<usize>],
    /// The places of the rows, from the busiest on.
    order: Vec<usize>,
    rng: Rng,
    budget: &'a Budget,
}

impl Masterplan {
    pub(super) async fn of(
        site: &Site<'_>,
        recipe: &Recipe<'_>,
        generator: &Generator,
        rng: Rng,
        budget: &Budget,
    ) -> Self {
        let rows = rows_of(site);
        budget.spend(5000 * rows.len()).await;
        let standing_near = standing_near(site, &rows, recipe.p);
        // Long rows choose first, so that the short ends of a block stay open.
        let rank = |row: usize| {
            rows[row].footfall + (rows[row].line.length() / 60.0).min(1.5) + 0.5 * rng.with(row as u64).with(1).unit()
        };
        let mut order: Vec<usize> = (0..rows.len()).collect();
        order.sort_by(|&a, &b| rank(b).total_cmp(&rank(a)));
        let planner = Planner { site, recipe, rows: &rows, standing_near: &standing_near, order, rng, budget };
        let mut best = planner.best().await;
        best.frontage.open_the_ends();
        let limit = limit_of(&best, recipe);
        let mut units = std::mem::take(&mut best.frontage.units);
        open_the_pinned_shops(&mut units, &site.shops);
        let cars = recipe.brief.parking.map_or(0.0, |each| each * units.iter().map(|unit| unit.homes).sum::<f64>());
        let unparked = park_the_cars(&mut units, (cars - site.kerb_spaces).round());
        let complaints = complaints_of(&units, best.missing_areas, unparked, recipe, &limit);

        let mut marks = Vec::new();
        for (place, block) in site.blocks.iter().enumerate() {
            let own: Vec<&Unit> = units.iter().filter(|unit| rows[unit.row].block == place).collect();
            let (lots, left) = lots::share_out(block, &own, &rows, recipe.p.lot_depth);
            marks.extend(
                own.iter()
                    .zip(&lots)
                    .map(|(unit, lot)| drawing::building(unit, &rows[unit.row], lot, recipe, generator)),
            );
            let is_usable = |piece: &&Region| piece.area() > SMALLEST_GREEN[0] && piece.thickness() > SMALLEST_GREEN[1];
            let greens = left
                .iter()
                .filter(is_usable)
                .map(|piece| open_space(piece, Use::Garden, if own.len() > 3 { "court" } else { "green" }));
            marks.extend(greens.filter(|mark| mark.check().is_ok()));
            budget.spend(10_000 + 60_000 * own.len()).await;
        }
        Self { marks, limit, complaints }
    }
}

impl<'a> Planner<'a> {
    async fn try_at(&self, intensity: Intensity) -> Placer<'a> {
        let frontage = Frontage::new(self.site, self.recipe.p, self.rows, self.standing_near);
        let mut placer = Placer::new(frontage, self.recipe, intensity, self.rng);
        placer.place(&self.order, self.budget).await;
        placer
    }

    /// The least intense that has the homes that are wanted, or else the one with the most that keeps its mix.
    async fn best(&self) -> Placer<'a> {
        let Some(homes) = self.recipe.homes else { return self.fullest(|homes| self.recipe.usual(homes)).await };
        let mut best = self.try_at(self.recipe.at(2.0, homes)).await;
        if !best.is_complete() {
            return self.fullest(|homes| self.recipe.at(2.0, homes)).await;
        }
        let mut too_low = 0.0_f64;
        let mut enough = 2.0;
        for _ in 0..HALVINGS {
            let level = too_low.midpoint(enough);
            let placer = self.try_at(self.recipe.at(level, homes)).await;
            if placer.is_complete() {
                best = placer;
                enough = level;
            } else {
                too_low = level;
            }
        }
        best
    }

    /// With as many homes as fit. Where one type has so little room that it would leave most of the site empty, the mix gives way.
    async fn fullest(&self, with: impl Fn(f64) -> Intensity) -> Placer<'a> {
        let frontage: f64 = self.rows.iter().map(|row| row.line.length()).sum();
        let mut fits = 0.0;
        let mut too_many =
            self.recipe.homes.unwrap_or(f64::MAX).min(frontage / self.recipe.frontage_of_a_home(with(1.0)));
        let mut best = self.try_at(with(0.0)).await;
        let mut crammed = None::<Placer<'a>>;
        for _ in 0..HALVINGS {
            let homes = too_many.midpoint(fits).round();
            let placer = self.try_at(with(homes)).await;
            if placer.is_complete() {
                best = placer;
                fits = homes;
            } else {
                too_many = homes;
                crammed = crammed.filter(|it| it.homes() > placer.homes()).or(Some(placer));
            }
        }
        crammed.filter(|it| it.homes() > 3.0 * best.homes()).unwrap_or(best)
    }
}

fn limit_of(best: &Placer<'_>, recipe: &Recipe<'_>) -> String {
    let [by_daylight, by_neighbours] = best.frontage.is_bound;
    let most = recipe.p.max_floors;
    let has_houses = best.frontage.units.iter().any(|unit| unit.housing.is_some_and(|it| it.kind != HomeType::Flat));
    let limits = [
        Some(format!("`buildings.max_floors` ({most})")),
        (has_houses && !recipe.is_mix_free).then(|| "`mix`".into()),
        by_daylight.then(|| "`protect_daylight`".into()),
        by_neighbours.then(|| "the step down to lower neighbours (`districts.step_m`)".into()),
    ];
    match &limits.into_iter().flatten().collect::<Vec<String>>()[..] {
        _ if best.frontage.units.is_empty() => {
            "no building has room along its streets (`districts.facing_m`, `districts.gap_m`)".into()
        }
        [only] => format!("{only} binds"),
        [others @ .., last] => format!("{} and {last} bind", others.join(", ")),
        [] => String::new(),
    }
}

/// The building that is nearest to each pin becomes a shop.
fn open_the_pinned_shops(units: &mut [Unit], pins: &[DVec2]) {
    for &pin in pins {
        // One with many homes is worth a walk.
        let cost = |unit: &Unit| unit.outline.shape.centroid().distance(pin) + 3.0 * unit.homes;
        let others = units.iter_mut().filter(|unit| unit.purpose != Use::Shop);
        if let Some(unit) = others.min_by(|a, b| cost(a).total_cmp(&cost(b))) {
            unit.purpose = Use::Shop;
            unit.housing = None;
            unit.homes = 0.0;
        }
    }
}

/// Puts cars on the plots of houses, and the rest under blocks. Gives how many have no room.
fn park_the_cars(units: &mut [Unit], mut cars: f64) -> f64 {
    /// The m² of a basement for each car, and the most of its levels.
    const EACH: f64 = 25.0;
    const LEVELS: f64 = 2.0;
    let room = |unit: &Unit| match unit.housing.map(|it| it.kind) {
        None => 0.0,
        Some(HomeType::Flat) => (LEVELS * unit.outline.shape.area() / EACH).min(u8::MAX.into()),
        Some(HomeType::Terrace) => f64::from(unit.setback >= DRIVE),
        Some(_) => 2.0,
    };
    // Each round gives every home one more.
    for each in 1..=3 {
        for unit in units.iter_mut().rev() {
            let more =
                (room(unit).min(f64::from(each) * unit.homes) - f64::from(unit.parking)).min(cars).floor().max(0.0);
            unit.parking += more as u8;
            cars -= more;
        }
    }
    cars
}

fn complaints_of(
    units: &[Unit],
    missing_areas: [f64; 5],
    unparked: f64,
    recipe: &Recipe<'_>,
    limit: &str,
) -> Vec<String> {
    /// The points by which a share may miss the brief.
    const TOLERANCE: f64 = 0.05;
    let mut complaints = Vec::new();
    let homes = units.iter().map(|unit| unit.homes).sum::<f64>();
    if homes > 0.0 {
        for (kind, asked) in HomeType::ALL.into_iter().zip(recipe.brief.mix().into_iter().flatten()) {
            let own = units
                .iter()
                .filter(|unit| unit.housing.is_some_and(|it| it.kind == kind))
                .map(|unit| unit.homes)
                .sum::<f64>()
                + 0.0;
            if asked - own / homes > TOLERANCE {
                let cause = if homes < 30.0 {
                    "so few homes cannot come nearer"
                } else {
                    "its blocks have no room for more of those (`districts.facing_m`)"
                };
                complaints.push(format!(
                    "has {:.0}% {}, not {:.0}%: {cause}",
                    100.0 * own / homes,
                    kind.plural(),
                    100.0 * asked
                ));
            }
        }
    }
    for ((purpose, asked), missing) in Brief::USES.into_iter().zip(recipe.brief.floor_areas).zip(missing_areas) {
        if asked.is_some_and(|asked| missing > TOLERANCE * asked) {
            let cause = if missing <= 100.0 { "no whole building comes nearer" } else { limit };
            complaints.push(format!("lacks {missing:.0} m2 of its `floor_area_m2.{}`: {cause}", purpose.name()));
        }
    }
    if unparked >= 1.0 {
        complaints.push({
            format!("has no room for {unparked} of its cars on its plots, kerbs and basements (`parking_per_home`)")
        });
    }
    let least = recipe.p.min_floors;
    let low = units.iter().filter(|unit| unit.homes > 0.0 && unit.outline.floors < least).count();
    if low > 0 {
        complaints.push({
            format!("has {low} buildings under `buildings.min_floors` ({least}), as houses or for `protect_daylight`")
        });
    }
    complaints
}
