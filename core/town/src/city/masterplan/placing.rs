//! One try at a site: blocks on the busiest rows, then terraces, pairs and single houses, each until it has its number.

use borough_space::work::Budget;
use borough_space::{HalfPlane, Region, Rng, Segment};

use super::frontage::{Frontage, Unit};
use super::recipe::{HOUSE_DEPTH, Intensity, Recipe, quotas};
use super::rules::Outline;
use crate::layout::{HomeType, Housing, Use};
use crate::scenario::{Brief, to_the_centimetre};

/// Metres by which a building that has no room moves along its row for the next try.
const STEP: f64 = 1.5;
/// In metres: the least front garden of a house and of a block, and the one that holds a car.
const FRONT_GARDEN: f64 = 2.5;
const PRIVACY_STRIP: f64 = 1.5;
pub(super) const DRIVE: f64 = 5.5;
/// In metres: the least ground behind a house, and behind a block.
const BACK_GARDEN: f64 = 7.0;
const TERRACE: f64 = 2.5;
/// In metres: the shortest block, and how far each arm of a corner reaches past the other.
const SHORTEST_BLOCK: f64 = 9.0;
const ARM: f64 = 6.0;
/// The fewest and the most houses of a terrace.
const IN_A_TERRACE: [usize; 2] = [3, 8];
/// The most floors under a pitched roof, and its rise for each metre.
const PITCHED_FLOORS: i32 = 5;
const PITCH: f64 = 0.65;

pub(super) struct Placer<'a> {
    pub(super) frontage: Frontage<'a>,
    recipe: &'a Recipe<'a>,
    intensity: Intensity,
    sizes: [[f64; 4]; 4],
    /// The homes of each type that are still wanted.
    pub(super) missing: [f64; 4],
    /// The m² of each of [`Brief::USES`] that are.
    pub(super) missing_areas: [f64; 5],
    /// For each type, the homes of each size so far.
    built: [[f64; 4]; 4],
    rng: Rng,
}

impl<'a> Placer<'a> {
    pub(super) fn new(frontage: Frontage<'a>, recipe: &'a Recipe<'a>, intensity: Intensity, rng: Rng) -> Self {
        let missing = quotas(intensity);
        let sizes = recipe.sizes(intensity.mix);
        let flats = missing[HomeType::Flat as usize] * recipe.flat_area(sizes[HomeType::Flat as usize]);
        let missing_areas = Brief::USES.map(|purpose| recipe.floor_area_for(purpose, flats));
        Self { frontage, recipe, intensity, sizes, missing, missing_areas, built: [[0.0; 4]; 4], rng }
    }

    /// `order` has the rows, from the busiest on.
    pub(super) async fn place(&mut self, order: &[usize], budget: &Budget) {
        for &row in order {
            if self.next_use().is_some() {
                self.turn_the_corners_of(row);
                for stretch in self.frontage.free_on(row) {
                    self.line_with_blocks(row, stretch);
                }
                budget.spend(50_000).await;
            }
        }
        for kind in [HomeType::Terrace, HomeType::Semi, HomeType::Detached] {
            for &row in order {
                if self.missing[kind as usize] < 1.0 {
                    break;
                }
                for stretch in self.frontage.free_on(row) {
                    self.line_with_houses(row, stretch, kind);
                }
                budget.spend(50_000).await;
            }
        }
    }

    pub(super) fn homes(&self) -> f64 {
        self.frontage.units.iter().map(|unit| unit.homes).sum::<f64>() + 0.0
    }

    /// Whether it has all that it was asked for, but for what no whole building would mend.
    pub(super) fn is_complete(&self) -> bool {
        self.next_use().is_none() && self.missing[..3].iter().all(|&homes| homes < 1.0)
    }

    /// That of the next block, and the m² of it that are wanted. Shops go under flats for as long as there are any.
    fn next_use(&self) -> Option<(Use, f64)> {
        /// Less floor than this, in m², is not worth a building.
        const LEAST: f64 = 100.0;
        let flats = self.missing[HomeType::Flat as usize] * self.flat_area();
        let shops = if self.recipe.brief.floor_areas[0].is_some() { self.missing_areas[0] } else { 0.0 };
        let under_flats = if self.missing_areas[0] > LEAST / 2.0 && self.recipe.p.max_floors > 1 { flats } else { 0.0 };
        let others = Brief::USES.into_iter().zip(self.missing_areas).skip(1);
        let wanted =
            [(Use::Mixed, under_flats)].into_iter().chain(others).chain([(Use::Home, flats), (Use::Shop, shops)]);
        wanted.into_iter().find(|(_, area)| *area > LEAST)
    }

    fn flat_area(&self) -> f64 {
        self.recipe.flat_area(self.sizes[HomeType::Flat as usize])
    }

    fn rng_at(&self, row: usize, along: f64) -> Rng {
        self.rng.with(row as u64).with((along / 8.0) as u64)
    }

    /// Of the blocks on one row, which keep about one line of eaves.
    fn floors_on(&self, row: usize, along: f64, purpose: Use) -> i32 {
        let p = self.recipe.p;
        let draw = 0.6 * self.rng.with(row as u64).unit() + 0.4 * self.rng_at(row, along).unit();
        let floors = ((self.intensity.floors + 1.4 * (draw - 0.5)).round() as i32).clamp(p.min_floors, p.max_floors);
        match purpose {
            Use::Shop | Use::Works => 1,
            Use::Clinic | Use::Civic => floors.min(3),
            Use::Mixed => floors.max(2),
            _ => floors,
        }
    }

    fn stands_free(&self) -> bool {
        self.recipe.p.gap > 0.0
            || self.intensity.floors >= self.recipe.p.tower_floors.into()
            || self.intensity.spread > 2.0
    }

    fn block_setback(&self) -> f64 {
        self.recipe.p.setback.max(PRIVACY_STRIP)
    }

    fn block_depth(&self) -> f64 {
        /// Of a tower, in metres.
        const LEAST: f64 = 18.0;
        let p = self.recipe.p;
        if self.intensity.floors >= p.tower_floors.into() {
            p.building_depth.max(LEAST)
        } else {
            p.building_depth.max(9.0)
        }
    }

    fn unit(&self, row: usize, span: [f64; 2], [setback, depth, behind]: [f64; 3], floors: i32, purpose: Use) -> Unit {
        let line = &self.frontage.rows[row];
        let corners = line
            .rectangle(span, [setback, setback + depth])
            .corners()
            .iter()
            .map(|&it| to_the_centimetre(it))
            .collect();
        let is_a_flank = |side: Segment| {
            side.direction().dot(line.line.direction()).abs() < 0.5 && floors < self.recipe.p.tower_floors
        };
        Unit {
            row,
            span,
            setback,
            outline: Outline::new(
                Region::inside(corners),
                floors,
                matches!(purpose, Use::Home | Use::Mixed),
                is_a_flank,
            ),
            plots: vec![line.rectangle(span, [(setback - PRIVACY_STRIP).min(0.5) + 0.1, setback + depth + behind])],
            purpose,
            housing: None,
            homes: 0.0,
            rise: if floors <= PITCHED_FLOORS && depth < 16.0 { (PITCH * depth / 2.0).min(4.0) } else { 0.0 },
            group: self.rng_at(row, span[0]).bits(),
            parking: 0,
        }
    }

    fn turn_the_corners_of(&mut self, row: usize) {
        let rows = self.frontage.rows;
        let before = (0..rows.len()).find(|&other| rows[other].next == Some(row));
        for [first, second] in
            [before.map(|before| [before, row]), rows[row].next.map(|next| [row, next])].into_iter().flatten()
        {
            let Some((purpose, wanted)) = self.next_use().filter(|_| !self.stands_free()) else { return };
            let Some((unit, span)) = self.corner([first, second], purpose) else { continue };
            let area = unit.outline.shape.area();
            let floors = f64::from(unit.outline.floors);
            let has_too_many_shops = purpose == Use::Mixed && area > 1.1 * self.missing_areas[0];
            if wanted > 2.0 * area * floors && !has_too_many_shops && self.add_block(unit) {
                self.frontage.taken[first].push(span);
            }
        }
    }

    /// A block that fronts two rows, and the stretch of the first that it takes.
    fn corner(&self, [first, second]: [usize; 2], purpose: Use) -> Option<(Unit, [f64; 2])> {
        let [setback, depth] = [self.block_setback(), self.block_depth()];
        let rows = [first, second].map(|it| &self.frontage.rows[it]);
        let [before, after] = rows.map(|row| HalfPlane::behind(row.line));
        let [arriving, leaving] = rows.map(|row| row.line.direction());
        // Where the two building lines meet, along each row.
        let end = (setback - after.depth(rows[0].at(0.0, setback))) / after.normal.dot(arriving);
        let start = leaving.dot(rows[0].at(end, setback) - rows[1].line.from);
        let reach = depth * arriving.perp_dot(leaving) / (1.0 + arriving.dot(leaving)) + ARM;
        let spans = [[end - reach, end], [start, start + reach]];
        let arms = |depths: [f64; 2]| {
            let inner = depths[0];
            [
                rows[0].rectangle(spans[0], depths).cut(after.advanced(inner)),
                rows[1].rectangle(spans[1], depths).cut(before.advanced(inner)),
            ]
        };
        let back = setback + depth;
        let inner_corner = rows[1].at(spans[1][1] - ARM, back);
        let corners = [
            rows[0].at(spans[0][0], setback),
            rows[0].at(end, setback),
            rows[1].at(spans[1][1], setback),
            rows[1].at(spans[1][1], back),
            inner_corner,
            rows[0].at(spans[0][0], back),
        ];
        let corners = corners.map(to_the_centimetre);
        let is_an_end = |side: Segment| side.from == corners[2] || side.from == corners[5];
        let mut unit =
            self.unit(second, spans[1], [setback, depth, TERRACE], self.floors_on(second, 0.0, purpose), purpose);
        unit.outline =
            Outline::new(Region::inside(corners.into()), unit.outline.floors, unit.outline.is_a_home, is_an_end);
        unit.plots = arms([0.3, back + TERRACE]).into();
        unit.span[0] = 0.0;
        let fits = spans[0][0] > 0.0 && spans[1][1] < rows[1].line.length() && self.frontage.has_room_for(&unit);
        fits.then_some((unit, [spans[0][0], rows[0].line.length()]))
    }

    fn line_with_blocks(&mut self, row: usize, [mut along, mut end]: [f64; 2]) {
        let p = self.recipe.p;
        let setback = self.block_setback();
        let depth = self.block_depth();
        along = along.max(setback);
        end = end.min(self.frontage.rows[row].line.length() - setback);
        while let Some((purpose, wanted)) = self.next_use().filter(|_| end - along > SHORTEST_BLOCK) {
            let floors = self.floors_on(row, along, purpose);
            let usual = (1.7 * p.lot_width).clamp(12.0, 30.0) * self.rng_at(row, along).with(1).between(0.85, 1.2);
            let even = if self.stands_free() {
                usual.max(depth).min(end - along)
            } else {
                (end - along) / ((end - along) / usual).round().max(1.0)
            };
            // The last of its use is just as long as is needed, and the one before leaves it enough.
            let needed = wanted / depth / f64::from(floors - i32::from(purpose == Use::Mixed));
            let needed = if purpose == Use::Mixed { needed.min(self.missing_areas[0] / depth) } else { needed };
            let length = match needed - even {
                ..0.0 => needed,
                ..SHORTEST_BLOCK if needed < end - along => needed,
                ..SHORTEST_BLOCK => needed - SHORTEST_BLOCK,
                _ => even,
            };
            let lengths = [length, 0.7 * length, SHORTEST_BLOCK].map(|it| it.max(SHORTEST_BLOCK));
            let mut units = lengths
                .into_iter()
                .map(|it| self.unit(row, [along, along + it], [setback, depth, TERRACE], floors, purpose));
            // Whatever stands in the way of the shortest does so for the others too.
            let shortest = units.next_back().filter(|unit| self.frontage.has_room_for(unit));
            let unit = shortest.map(|shortest| units.find(|unit| self.frontage.has_room_for(unit)).unwrap_or(shortest));
            match unit.map(|unit| (unit.span[1], self.add_block(unit))) {
                Some((end, true)) if self.stands_free() => {
                    along = end + p.gap.max(p.least_gap + 0.1) + self.intensity.spread
                }
                Some((end, true)) => along = end,
                _ => along += STEP,
            }
        }
    }

    /// Says whether it could be built at any height.
    fn add_block(&mut self, mut unit: Unit) -> bool {
        if !self.frontage.lower(&mut unit) {
            return false;
        }
        let area = unit.outline.shape.area();
        let floors = unit.outline.floors;
        let p = self.recipe.p;
        let has_a_shop = self.frontage.rows[unit.row].is_on_a_high_street && self.recipe.brief.floor_areas[0].is_none();
        unit.purpose = match unit.purpose {
            Use::Mixed if floors == 1 => Use::Home,
            Use::Home
                if has_a_shop && floors > 1 && self.rng_at(unit.row, unit.span[0]).with(2).happens(p.shop_share) =>
            {
                Use::Mixed
            }
            purpose => purpose,
        };
        let lived_in = match unit.purpose {
            Use::Home => area * f64::from(floors),
            Use::Mixed => area * f64::from(floors - 1),
            _ => 0.0,
        };
        let other = if unit.purpose == Use::Mixed { Use::Shop } else { unit.purpose };
        let place = Brief::USES.iter().position(|it| *it == other);
        if let Some(place) = place {
            self.missing_areas[place] -= area * f64::from(floors) - lived_in;
        }
        if lived_in > 0.0 {
            unit.homes = (lived_in / self.flat_area()).round().max(1.0);
            let mut bedrooms = [0; 4];
            if self.recipe.brief.bedrooms().is_some() {
                for _ in 0..unit.homes as u32 {
                    let size = self.next_size(HomeType::Flat);
                    self.built[HomeType::Flat as usize][size] += 1.0;
                    bedrooms[size] += 1;
                }
            }
            unit.housing = Some(Housing { kind: HomeType::Flat, bedrooms });
            self.missing[HomeType::Flat as usize] -= unit.homes;
        }
        self.frontage.add(unit);
        true
    }

    /// The size, counted from 0, of which a type has too few.
    fn next_size(&self, kind: HomeType) -> usize {
        let built = self.built[kind as usize];
        let shares = self.sizes[kind as usize];
        let lack = |size: usize| shares[size] * (built.iter().sum::<f64>() + 1.0) - built[size];
        (0..4).max_by(|&a, &b| lack(a).total_cmp(&lack(b))).unwrap_or(0)
    }

    fn line_with_houses(&mut self, row: usize, [mut along, mut end]: [f64; 2], kind: HomeType) {
        let p = self.recipe.p;
        let cars = self.recipe.brief.parking.unwrap_or(0.0);
        let setback = p.setback.max(if cars > 0.8 {
            DRIVE
        } else if kind == HomeType::Terrace {
            FRONT_GARDEN
        } else {
            4.0
        });
        along = along.max(FRONT_GARDEN);
        end = end.min(self.frontage.rows[row].line.length() - FRONT_GARDEN);
        while self.missing[kind as usize] >= 1.0 {
            let size = self.next_size(kind);
            let missing = self.missing[kind as usize] as usize;
            let width = self.recipe.house_width(kind, size);
            let room = ((end - along) / width) as usize;
            let [least, most] = match kind {
                HomeType::Terrace => [IN_A_TERRACE[0], longest_terrace(missing.max(IN_A_TERRACE[0]), room)],
                HomeType::Semi => [2, 2],
                _ => [1, 1],
            };
            if room < least {
                return;
            }
            let group = self.rng_at(row, along).bits();
            let mut count = 0;
            let mut bedrooms = [0; 4];
            bedrooms[size] = 1;
            while count < most.min(room) {
                let span = [count, count + 1].map(|it| along + width * it as f64);
                let mut unit =
                    self.unit(row, span, [setback, HOUSE_DEPTH, BACK_GARDEN], self.recipe.house_floors(), Use::Home);
                if !(self.frontage.has_room_for(&unit) && self.frontage.lower(&mut unit)) {
                    break;
                }
                self.frontage.add(Unit { housing: Some(Housing { kind, bedrooms }), homes: 1.0, group, ..unit });
                count += 1;
            }
            if count < least {
                self.frontage.take_back(count);
                along += STEP.max(width * count as f64);
                continue;
            }
            self.missing[kind as usize] -= count as f64;
            self.built[kind as usize][size] += count as f64;
            along += width * count as f64 + p.gap.max(p.least_gap + 0.1) + self.intensity.spread;
        }
    }
}

/// The most houses of the next terrace. It leaves enough for a whole one, of those that are missing and of the room in its row.
fn longest_terrace(missing: usize, room: usize) -> usize {
    let [least, most] = IN_A_TERRACE;
    let evenly = if room > most { (room + 1) / (room + 1).div_ceil(most + 1) - 1 } else { most }.max(least);
    match missing.checked_sub(evenly) {
        None | Some(0) => missing,
        Some(left) if left < least && missing < 2 * least => missing,
        Some(left) if left < least => missing - least,
        Some(_) => evenly,
    }
}
