//! What stands out from walls that are blocks: sills, cornices, balconies, and shop fronts with their awnings and names.
//! None of it is in anybody's way, so it is only drawn.

use std::ops::Range;

use borough_space::work::Budget;
use borough_space::{ChunkPos, NEIGHBOURS, Purpose, Rng, Segment};
use borough_town::layout::{Building, Lot, Massed, Part, Style, Use};
use glam::{DVec2, DVec3, IVec2};

use super::signs::{awning_of, board_of, lettering_for, names_on};
use super::wall::Wall;
use super::{Around, Ways};
use crate::blocks::{Block, Kinds};
use crate::mesh::bits::ones;
use crate::mesh::facet::{Facets, Role};
use crate::plan::MegachunkPlan;

/// A shorter side, in metres, is a piece of a curve or a jog, and stays bare.
const SHORTEST_SIDE: f64 = 3.0;
/// Metres between the places where a cornice or a shop front looks for its wall.
const STRETCH: f64 = 4.0;
/// The floors that have sills and balconies. Higher up, nobody would see them.
const DRESSED_FLOORS: i32 = 7;
/// The heights of a shop's board above its ceiling, in metres.
const BOARD: Range<f64> = 0.3..1.02;

struct FacadeMesher<'a> {
    ways: &'a Ways<'a>,
    lot: &'a Lot,
    building: &'a Building,
    massed: &'a Massed,
    rng: Rng,
    facets: &'a mut Facets,
}

pub(super) async fn dress(
    around: Around<'_>,
    plan: &MegachunkPlan,
    at: ChunkPos,
    ways: &Ways<'_>,
    facets: &mut Facets,
    budget: &Budget,
) {
    let origin = at.origin().as_dvec2();
    let near = at.bounds().grown(1.5);
    for (lot, building) in plan.layout.buildings().filter(|(_, building)| building.bounds().touches(near)) {
        let is_bare = matches!(building.style, Style::Shed | Style::Canopy | Style::Underground | Style::Works);
        let Some(massed) = building.as_massed().filter(|_| !is_bare) else { continue };
        let before = facets.len();
        let rng = Rng::new(building.id, Purpose::Fittings);
        let mut mesher = FacadeMesher { ways, lot, building, massed, rng, facets };
        let is_open =
            |side: &Segment| side.length() > SHORTEST_SIDE && !massed.party_walls.iter().any(|it| it.holds(*side));
        for part in &building.parts {
            let shape = building.ground_of(part);
            for (side, index) in shape.sides().zip(0..).filter(|(side, _)| side.bounds().touches(near) && is_open(side))
            {
                mesher.side(Wall::new(around, shape, side, origin), part, part.roof.gables.contains(&index));
            }
        }
        let mut taken: Vec<(Segment, Range<f64>)> = Vec::new();
        for (name, anchor) in names_on(lot, building, &plan.layout) {
            let sides = building.shape.sides().filter(is_open);
            if let Some(side) = sides.min_by(|a, b| a.distance_to(anchor).total_cmp(&b.distance_to(anchor))) {
                let others = taken.iter().filter(|(other, _)| *other == side).map(|(_, along)| along.clone());
                let along =
                    mesher.name(Wall::new(around, &building.shape, side, origin), name, anchor - origin, others);
                taken.extend(along.map(|along| (side, along)));
            }
        }
        budget.spend(2000 + 30 * plan.layout.places.len() + 60 * (facets.len() - before)).await;
    }
    for z in 0..16 {
        let before = facets.len();
        sills(around, ways, z, facets);
        budget.spend(400 + 60 * (facets.len() - before)).await;
    }
}

/// Under each window of one row of a chunk.
fn sills(around: Around<'_>, ways: &Ways<'_>, z: usize, facets: &mut Facets) {
    /// In metres.
    const OUT: f64 = 0.12;
    const THICKNESS: f64 = 0.1;
    let chunk = around.chunks[4];
    let row = |x: usize| IVec2::new(x as i32, z as i32);
    let grounds = || ones(chunk.built_on[z].into()).map(|x| ways.column(row(x)).top() as usize / 2);
    let Some((lowest, highest)) = grounds().min().zip(grounds().max()) else { return };
    for y in lowest.max(1)..highest + 3 * DRESSED_FLOORS as usize {
        let [own, below] = [y, y - 1].map(|y| Kinds::of(chunk.layer(y).row(z)));
        for column in ones((own.glass & below.high & chunk.built_on[z]).into()).map(row) {
            for step in NEIGHBOURS {
                let outside = column + step;
                let is_built = around.chunk(outside).built_on[(outside.y & 15) as usize] >> (outside.x & 15) & 1 == 1;
                if is_built || around.block(outside, y as i32) != Block::AIR {
                    continue;
                }
                let point = |aside: f64, (out, up): (f64, f64)| {
                    let ground =
                        column.as_dvec2() + 0.5 + step.as_dvec2() * (0.5 + out) + step.perp().as_dvec2() * aside;
                    DVec3::new(ground.x, y as f64 + up, ground.y)
                };
                for pair in [(0.0, 0.02), (OUT, 0.0), (OUT, -THICKNESS), (0.0, -THICKNESS)].windows(2) {
                    let corners = [(-0.5, pair[0]), (0.5, pair[0]), (0.5, pair[1]), (-0.5, pair[1])];
                    facets.add(Role::Fitting, corners.map(|(aside, at)| point(aside, at)), [1.0; 4], Block::WHITE);
                }
            }
        }
    }
}

impl FacadeMesher<'_> {
    fn side(&mut self, wall: Wall<'_>, part: &Part, is_a_gable: bool) {
        let [base, eaves] = [part.base, part.eaves].map(|metres| self.massed.level + self.massed.blocks(metres));
        if !is_a_gable && self.building.style != Style::Tower {
            self.cornice(wall, eaves);
        }
        if self.massed.has_shop_front && base == self.massed.level {
            self.shop_front(wall);
        }
        let has_flats = matches!(self.lot.purpose, Use::Home | Use::Mixed) && self.building.floors > 2;
        if has_flats && self.rng.with(1).happens(0.5) {
            self.balconies(wall, base..eaves);
        }
    }

    fn cornice(&mut self, wall: Wall<'_>, eaves: i32) {
        let (out, height) = if self.building.style.facade().is_ornate { (0.3, 0.34) } else { (0.16, 0.2) };
        for along in wall.stretches(STRETCH).filter(|it| wall.face(it.start.midpoint(it.end), eaves - 1).is_some()) {
            let heights = f64::from(eaves) - height..f64::from(eaves) + 0.02;
            wall.bar(along, out, heights, self.massed.trim.into(), self.facets);
        }
    }

    fn shop_front(&mut self, wall: Wall<'_>) {
        /// In metres: how far an awning reaches, and its lowest edge over the ceiling of its shop.
        const REACH: f64 = 1.0;
        const EDGE: f64 = -0.1;
        let ceiling = self.massed.level + self.massed.storey;
        let board = board_of(self.building);
        let cloth = awning_of(self.building);
        let level = f64::from(ceiling);
        for along in wall.stretches(STRETCH) {
            let middle = along.start.midpoint(along.end);
            if wall.face(middle, ceiling - 1).is_none() {
                continue;
            }
            wall.bar(along.clone(), 0.06, level + BOARD.start..level + BOARD.end, board, self.facets);
            // On a hill the pavement may come up to it.
            let has_headroom = wall.block(middle, REACH, ceiling - 2).solid_halves() == 0;
            if let Some(cloth) =
                cloth.filter(|_| has_headroom && self.ways.bearing_at(wall.ground(middle, REACH)).is_some())
            {
                let along = along.start + 0.25..along.end - 0.25;
                wall.sheet(along.clone(), [(0.0, level + BOARD.start), (REACH, level + EDGE)], cloth, self.facets);
                wall.sheet(along, [(REACH, level + EDGE), (REACH, level + EDGE - 0.16)], cloth, self.facets);
            }
        }
    }

    /// One above the other, at windows.
    fn balconies(&mut self, wall: Wall<'_>, ys: Range<i32>) {
        /// In metres.
        const APART: f64 = 9.0;
        const HALF_WIDTH: f64 = 1.1;
        const DEPTH: f64 = 0.75;
        let first = if self.massed.has_shop_front { 2 } else { 1 };
        let floors = (first..DRESSED_FLOORS).map(|floor| self.massed.level + floor * self.massed.storey);
        for stretch in wall.stretches(APART).filter(|it| it.end - it.start > APART / 1.5) {
            for y in floors.clone().filter(|y| ys.contains(y) && ys.contains(&(y + 2))) {
                let mut places = [0.0, 1.0, -1.0].into_iter().map(|shift| stretch.start.midpoint(stretch.end) + shift);
                let Some(middle) = places.find(|&along| wall.face(along, y + 1) == Some(Block::GLASS)) else {
                    continue;
                };
                let along = middle - HALF_WIDTH..middle + HALF_WIDTH;
                let floor = f64::from(y) + 0.8;
                wall.bar(along.clone(), DEPTH, floor - 0.16..floor, self.massed.trim.into(), self.facets);
                for rail in [floor + 0.3..floor + 0.34, floor + 0.6..floor + 0.64, floor + 0.9..floor + 0.97] {
                    wall.sheet(along.clone(), [(DEPTH, rail.start), (DEPTH, rail.end)], Block::STEEL, self.facets);
                    for end in [along.start, along.end] {
                        wall.fin(end, DEPTH, rail.clone(), Block::STEEL, self.facets);
                    }
                }
                for post in [along.start, middle - 0.025, along.end - 0.05] {
                    wall.sheet(post..post + 0.05, [(DEPTH, floor), (DEPTH, floor + 0.9)], Block::STEEL, self.facets);
                }
            }
        }
    }

    /// Gives the stretch that it takes, unless that runs into one of `others`.
    fn name(
        &mut self,
        wall: Wall<'_>,
        name: &str,
        anchor: DVec2,
        mut others: impl Iterator<Item = Range<f64>>,
    ) -> Option<Range<f64>> {
        let (lettering, along) = lettering_for(name, wall.length, wall.along(anchor))?;
        let middle = along.start.midpoint(along.end);
        let ceiling = self.massed.level + self.massed.storey;
        if others.any(|other| other.start < along.end && along.start < other.end) {
            return None;
        }
        if wall.is_here(middle) && wall.face(middle, ceiling).is_some() {
            let heights = f64::from(ceiling) + BOARD.start + 0.02..f64::from(ceiling) + BOARD.end - 0.02;
            lettering.write(
                wall.point(middle, 0.11, heights.start.midpoint(heights.end)),
                wall.outward,
                board_of(self.building),
                self.facets,
            );
            wall.bar(along.clone(), 0.1, heights, board_of(self.building), self.facets);
        }
        Some(along)
    }
}
