//! A building as a few convex volumes, and how it becomes a [`Building`].

use std::sync::Arc;

use borough_space::{BlockPos, Convex, HalfPlane, Rectangle, Region, Rng, Segment};
use glam::DVec2;

use super::entrance;
use super::materials::{Covering, Materials};
use crate::city::shore::is_in_water;
use crate::city::{Generator, Shortfall, Vacancy};
use crate::layout::{
    Building, Construction, Grade, Landscape, Landscaping, Massed, Part, PartKind, Roof, RoofShape, STOREY, Style,
};

/// Volumes reach this far into each other, in metres, so that rounding cannot part them.
pub(super) const OVERLAP: f64 = 0.02;

pub(in crate::city) struct Design {
    pub(super) style: Style,
    /// The first is the one that is entered.
    pub(super) volumes: Vec<Volume>,
    /// The ground of its one volume, in place of any pieces, if a planner drew that.
    pub(super) drawn: Option<Region>,
    /// Through the place on its front wall where the door should be, facing in.
    pub(super) door: HalfPlane,
    /// The middle of a carriage arch, from the street to the yard.
    pub(super) arch: Option<Segment>,
    /// Lines on which it has no windows, besides its party walls.
    pub(super) blind_walls: Vec<HalfPlane>,
    pub(super) yard: Landscaping,
    pub(super) patches: Vec<(Landscaping, Rectangle)>,
    pub(super) garages: u8,
    pub(super) rng: Rng,
    /// In place of its volumes, if a drawing says all about them. It is then built even where no stairs fit.
    pub(super) parts: Option<Vec<Part>>,
}

pub(super) struct Volume {
    /// They may overlap.
    pub(super) pieces: Vec<Convex>,
    /// The floors of another volume that it stands on.
    pub(super) above: i32,
    pub(super) floors: i32,
    /// In metres, where that is more than its floors need.
    pub(super) height: f64,
    pub(super) roof: Covering,
    pub(super) kind: PartKind,
}

impl Volume {
    pub(super) fn new(ground: Convex, floors: i32, roof: Covering) -> Self {
        Self { pieces: vec![ground], above: 0, floors, height: 0.0, roof, kind: PartKind::Body }
    }

    /// One room of this height in metres.
    pub(super) fn hall(ground: Rectangle, height: f64, roof: Covering) -> Self {
        Self { height: height.round(), ..Self::new(ground.outline(), 1, roof) }
    }

    /// A tower or chimney of this height in metres, which counts in no figure.
    pub(super) fn ornament(ground: Rectangle, height: f64, roof: Covering) -> Self {
        Self { kind: PartKind::Ornament, ..Self::hall(ground, height, roof) }
    }

    fn part(&self, shape: Region, party_walls: &[HalfPlane], materials: &Materials) -> Part {
        let Covering { shape: kind, ridge, run, slope } = materials.adapted(self.roof);
        let is_gable = |side: Segment| {
            party_walls.iter().any(|line| line.holds(side))
                || ridge.is_some_and(|it| side.direction().dot(it).abs() < 0.5)
        };
        let gables: Vec<u32> =
            shape.sides().zip(0..).filter(|(side, _)| is_gable(*side)).map(|(_, index)| index).collect();
        let kind = if gables.len() == shape.corner_count() { RoofShape::Flat } else { kind };
        let longest = shape.sides().zip(0..).filter(|(_, index)| !gables.contains(index)).map(|(side, _)| side);
        let bearing = ridge.or(longest.max_by(|a, b| a.length().total_cmp(&b.length())).map(Segment::direction));
        let flat = Roof { bearing: bearing.unwrap_or(DVec2::X), ..Roof::flat(materials.roofing(kind)) };
        let base = f64::from(self.above * STOREY);
        Part {
            kind: self.kind,
            base,
            eaves: base + self.height.max((self.floors * STOREY).into()),
            floors: self.floors,
            wall: materials.wall,
            colours: Default::default(),
            roof: if kind == RoofShape::Flat {
                flat
            } else {
                Roof { shape: kind, rise: run * slope, run, gables, ..flat }
            },
            shape: Some(shape),
        }
    }
}

impl Design {
    pub(super) fn new(style: Style, volumes: Vec<Volume>, door: HalfPlane, rng: Rng) -> Self {
        Self {
            style,
            volumes,
            drawn: None,
            door,
            arch: None,
            blind_walls: Vec::new(),
            yard: Landscaping::Garden,
            patches: Vec::new(),
            garages: 0,
            parts: None,
            rng,
        }
    }

    /// About how many m² it covers.
    pub(in crate::city) fn footprint(&self) -> f64 {
        self.volumes.iter().filter(|it| it.above == 0).flat_map(|it| &it.pieces).map(Convex::area).sum()
    }

    /// The ground around it, without the path to its door.
    pub(in crate::city) fn landscape(&self, grade: &Arc<Grade>) -> Landscape {
        let frame = Rectangle { front: self.door, width: 0.0, depth: 0.0 };
        let mut landscape = Landscape { garages: self.garages, ..Landscape::new(self.yard, frame, grade) };
        for &(surface, ground) in &self.patches {
            landscape.lay(surface, ground);
        }
        landscape.walks.extend(self.arch);
        landscape
    }

    /// Sets it on the ground, level with the grade at its door.
    pub(in crate::city) fn erect(
        mut self,
        id: u64,
        party_walls: &[HalfPlane],
        generator: &Generator,
        grade: &Grade,
    ) -> Result<Building, Shortfall> {
        let land = &generator.land;
        let on_the_ground = self.volumes.iter().filter(|volume| volume.above == 0);
        let pieces = on_the_ground.flat_map(|volume| &volume.pieces);
        let shape = self.drawn.clone().or_else(|| whole(pieces)).ok_or(Vacancy::TooSmall)?;
        let probes = || shape.outline().iter().step_by(shape.outline().len().div_ceil(5)).chain([&self.door.origin]);
        let mut lowest = f64::MAX;
        let mut is_low = false;
        for &probe in probes() {
            let height = land.height(probe);
            let level = grade.at(probe);
            let earthwork = (height - level).abs();
            let most = generator.parameters().max_earthwork;
            if earthwork > most {
                return Err(Vacancy::TooSteep.measuring("the cut or fill in metres", earthwork, most));
            }
            lowest = lowest.min(level);
            is_low = is_low || height < land.sea_level() + 2.0;
        }
        if is_low && self.volumes.iter().flat_map(|volume| &volume.pieces).any(|piece| is_in_water(land, piece)) {
            return Err(Vacancy::Flooded.into());
        }
        let materials = Materials::choose(self.style, land.height_and_biome(self.door.origin).1, &mut self.rng);
        let is_one_piece_of_ground = self.volumes.iter().filter(|volume| volume.above == 0).count() == 1;
        let part = |volume: &Volume| {
            let is_all = self.drawn.is_some() || is_one_piece_of_ground && volume.above == 0;
            Some(volume.part(if is_all { shape.clone() } else { whole(&volume.pieces)? }, party_walls, &materials))
        };
        let parts = self.parts.clone().or_else(|| self.volumes.iter().map(part).collect());
        let mut parts: Vec<Part> = parts.ok_or(Vacancy::TooSmall)?;
        let true_parts = || parts.iter().filter(|part| part.kind == PartKind::Body);
        let floor_area =
            true_parts().map(|it| it.shape.as_ref().map_or(0.0, Region::area) * f64::from(it.floors)).sum();
        let floors = true_parts().map(|part| part.floors + part.base as i32 / STOREY).max().unwrap_or(1);
        if let [only] = &mut parts[..] {
            only.shape = None;
        }
        let mut massed = Massed {
            occupants: None,
            fame: 0,
            surveyed_level: None,
            model: None,
            housing: None,
            level: 0,
            foot: lowest as i32 - 3,
            fit: 1000,
            storey: STOREY,
            storeys: floors,
            doorway: None,
            threshold: 0,
            stairs: None,
            openings: Vec::new(),
            rhythm: materials.rhythm,
            trim: materials.trim,
            has_shop_front: false,
            is_guessed: false,
            floor_area,
            party_walls: [party_walls, &self.blind_walls].concat(),
            fascia: Some(materials.fascia),
        };
        let doorway = entrance::fit(&shape, &parts, &mut massed, self.door, self.arch, grade, self.parts.is_some())
            .ok_or(Vacancy::TooSmall)?;
        let column = doorway.outside + doorway.inward;
        let door = BlockPos::new(column.x, massed.level, column.y);
        Ok(Building { id, style: self.style, floors, door, shape, parts, construction: Construction::Massed(massed) })
    }
}

/// The ground of some pieces, if that is all in one.
fn whole<'a>(pieces: impl IntoIterator<Item = &'a Convex>) -> Option<Region> {
    match &pieces.into_iter().filter(|piece| !piece.is_empty()).collect::<Vec<&Convex>>()[..] {
        [only] => Some((*only).into()),
        pieces => <[Region; 1]>::try_from(Region::union(pieces.iter().map(|it| it.corners()))).ok().map(|[only]| only),
    }
}
