//! The plan of one megachunk.

use std::sync::Arc;

use borough_space::document::printable;
use borough_space::work::Budget;
use borough_space::{Bounds, CHUNK_SIDE, ChunkPos, MEGACHUNK_SIDE, MegachunkPos, NEIGHBOURS, Window};
use borough_town::city::{Generator, Neighbourhood};
use borough_town::ground::barriers::{self, Barrier};
use borough_town::ground::{Cover, Fixture, Flood, GroundInputs, GroundTile, Plant, Species, Tier, keep_doorsteps};
use borough_town::layout::{Building, Layout, Lot, Street};
use glam::{DVec2, IVec2};

use super::by_chunk::ByChunk;
use super::{Column, Columns, smoothing};
use crate::blocks::{House, Surfaces};

/// Metres beyond its outline within which a building may paint blocks.
const BUILDING_REACH: f64 = 1.5;

/// Every column of a megachunk, and the plants and buildings that reach into it.
pub struct MegachunkPlan {
    at: MegachunkPos,
    pub(crate) ceiling: i32,
    pub(crate) has_fittings: bool,
    pub(crate) has_smooth_walls: bool,
    neighbourhoods: Vec<Arc<Neighbourhood>>,
    /// For each chunk, row by row.
    columns: Vec<Arc<Columns>>,
    /// The columns just outside it: its northern, southern, western and eastern neighbours', each with the corners.
    rim: Vec<Column>,
    flood: Flood,
    pub(crate) plants: Vec<Plant>,
    pub layout: Layout,
    /// There are none unless its walls are smooth.
    pub(crate) houses: Vec<Arc<House>>,
    pub(crate) barriers: Vec<Barrier>,
    plants_by_chunk: ByChunk,
    houses_by_chunk: ByChunk,
    lots_by_chunk: ByChunk,
    barriers_by_chunk: ByChunk,
    /// Every deck and tunnel of a real town, sorted by chunk.
    tiers: Vec<Tier>,
    /// In the same order as the columns. There are none where the ground is in steps.
    surfaces: Vec<Option<Arc<Surfaces>>>,
}

impl MegachunkPlan {
    pub async fn new(generator: &Generator, inputs: GroundInputs, budget: &Budget) -> Self {
        let mut ground = GroundTile::new(generator, &inputs, budget).await;
        let mut plants = ground.plants(generator, budget).await;
        if ground.sheet.has_fittings {
            ground.furnish(generator, &mut plants, budget).await;
        }
        let GroundTile { layout, mut sheet, flood, mut tiers } = ground;
        let GroundInputs { at, neighbourhoods, .. } = inputs;
        let has_smooth_walls = generator.scenario.has_smooth_walls();
        let mut barriers = barriers::mapped_fences(&sheet, &layout, budget).await;
        if has_smooth_walls {
            barriers.extend(barriers::garden_fences(&mut sheet, &layout, budget).await);
            barriers.extend(barriers::edges(&sheet, &layout, &tiers, budget).await);
        }
        let columns = Columns::of(&sheet, budget).await;
        let mut surfaces = Vec::new();
        if generator.parameters().is_smooth {
            keep_doorsteps(&mut sheet, &layout);
            surfaces = smoothing::surfaces(&sheet, &columns, &tiers, &layout, budget).await;
        }
        let mut houses = Vec::new();
        let mut rim = Vec::new();
        if has_smooth_walls && layout.lots.len() + barriers.len() > 0 {
            houses = House::all_of(&layout);
            rim = rim_of(at)
                .iter()
                .flat_map(|side| side.columns())
                .filter_map(|it| sheet.get(it))
                .map(Column::of)
                .collect();
            budget.spend(10 * rim.len() + 100 * houses.len()).await;
        }
        tiers.retain(|tier| tier.chunk().megachunk() == at);
        tiers.sort_by_key(Tier::chunk);
        let crown = |plant: &Plant| Bounds::around(plant.column.as_dvec2() + 0.5, f64::from(Plant::RADIUS + 1));
        let reach = |building: &Building| building.bounds().grown(BUILDING_REACH);
        let built = layout.lots.iter().map(|lot| lot.building.as_ref().map_or(Bounds::of(&[]), reach));
        Self {
            at,
            plants_by_chunk: ByChunk::new(at, plants.iter().map(crown)),
            houses_by_chunk: ByChunk::new(at, houses.iter().map(|house| reach(house.building()))),
            lots_by_chunk: ByChunk::new(at, built),
            barriers_by_chunk: ByChunk::new(at, barriers.iter().map(Barrier::reach)),
            ceiling: generator.scenario.ceiling(),
            has_fittings: sheet.has_fittings,
            has_smooth_walls,
            neighbourhoods,
            columns,
            rim,
            houses,
            barriers,
            flood,
            plants,
            layout,
            tiers,
            surfaces,
        }
    }

    /// Which megachunk it is.
    pub fn position(&self) -> MegachunkPos {
        self.at
    }

    /// The column at (x, z), in world coordinates, which are taken to lie in this megachunk.
    #[inline]
    pub fn column(&self, at: IVec2) -> Column {
        let local = at & (CHUNK_SIDE - 1);
        self.columns[slot(at)].get((local.y * CHUNK_SIDE + local.x) as usize)
    }

    /// The column at (x, z), if that lies in this megachunk or beside it.
    #[inline]
    pub(crate) fn column_near(&self, at: IVec2) -> Option<Column> {
        if (at - self.at.origin()).as_uvec2().max_element() < MEGACHUNK_SIDE as u32 {
            return Some(self.column(at));
        }
        let index =
            rim_of(self.at).iter().zip(0..).find_map(|(side, number)| Some(number * side.len() + side.index(at)?))?;
        self.rim.get(index).copied()
    }

    /// The lowest open ground beside a building's column, or else at one of its corners.
    pub(crate) fn ground_beside(&self, at: IVec2) -> Option<Column> {
        let lowest = |steps: [IVec2; 4]| {
            let mut lowest: Option<Column> = None;
            for step in steps {
                if let Some(column) = self.column_near(at + step)
                    && column.cover != Cover::Building
                    && lowest.is_none_or(|known| column.ground < known.ground)
                {
                    lowest = Some(column);
                }
            }
            lowest
        };
        lowest(NEIGHBOURS).or_else(|| lowest(NEIGHBOURS.map(|step| step + step.perp())))
    }

    /// Whether it has found room for one on a column, whatever has been built there since.
    pub fn has_a_traffic_light_at(&self, column: IVec2) -> bool {
        let mut plants = self.plants_in(ChunkPos::containing(column.as_dvec2()));
        plants.any(|it| it.column == column && matches!(it.species, Species::OnAPost(Fixture::TrafficLight(_))))
    }

    /// The plants whose crowns may reach into a chunk.
    pub(crate) fn plants_in(&self, chunk: ChunkPos) -> impl Iterator<Item = &Plant> {
        let reach = Window::over(chunk.bounds()).grown(Plant::RADIUS);
        self.plants_by_chunk.near(chunk, &self.plants).filter(move |plant| reach.index(plant.column).is_some())
    }

    /// The buildings that may paint a chunk, each with its lot.
    pub(crate) fn buildings_in(&self, chunk: ChunkPos) -> impl Iterator<Item = (&Building, &Lot)> {
        let near = chunk.bounds().grown(BUILDING_REACH);
        let lots = self.lots_by_chunk.near(chunk, &self.layout.lots);
        lots.filter_map(|lot| Some((lot.building.as_ref()?, &**lot))).filter(move |(it, _)| it.bounds().touches(near))
    }

    /// Those of them that have shells.
    pub(crate) fn houses_in(&self, chunk: ChunkPos) -> impl Iterator<Item = &Arc<House>> {
        let near = chunk.bounds().grown(BUILDING_REACH);
        self.houses_by_chunk.near(chunk, &self.houses).filter(move |house| house.building().bounds().touches(near))
    }

    pub(crate) fn barriers_in(&self, chunk: ChunkPos) -> impl Iterator<Item = &Barrier> {
        self.barriers_by_chunk.near(chunk, &self.barriers).filter(move |it| it.reach().touches(chunk.bounds()))
    }

    pub(crate) fn columns_of(&self, chunk: ChunkPos) -> Arc<Columns> {
        self.columns[slot(chunk.origin())].clone()
    }

    /// The neighbourhood whose site is nearest to the column at (x, z).
    pub fn owner(&self, at: IVec2) -> &Neighbourhood {
        let cell = self.flood.owner(self.at.origin() + (at & (MEGACHUNK_SIDE - 1)));
        self.neighbourhoods.iter().find(|candidate| candidate.cell == cell).unwrap_or(&self.neighbourhoods[0])
    }

    /// The neighbourhoods that reach into it or near it.
    pub fn neighbourhoods(&self) -> impl Iterator<Item = &Neighbourhood> {
        self.neighbourhoods.iter().map(|cell| &**cell)
    }

    /// The streets, roads and trails that reach into it, each once.
    pub fn streets(&self) -> Vec<&Street> {
        let area = borough_space::Convex::new(self.at.bounds().corners().to_vec());
        let reaches_in = |street: &&Street| street.capsules().any(|piece| area.gap_to(piece.axis) < piece.radius);
        let mut streets: Vec<&Street> = self.layout.streets.iter().map(|street| &**street).filter(reaches_in).collect();
        streets.sort_by_key(|street| (street.class, street.id));
        streets
    }

    /// The lots that reach into it.
    pub fn lots(&self) -> impl Iterator<Item = &Lot> {
        self.layout.lots.iter().map(|lot| &**lot).filter(|lot| lot.bounds().touches(self.at.bounds()))
    }

    /// What the street at (x, z) is called, or else the one that the lot there faces, and then its neighbourhood.
    pub fn name_at(&self, point: DVec2) -> Option<String> {
        let cell = self.owner(point.floor().as_ivec2());
        let ways = || self.layout.streets.iter();
        let lot = self.lots().filter(|lot| lot.contains(point)).last();
        let faced = || lot.and_then(|lot| ways().find(|it| it.id == lot.street));
        let street = ways()
            .find(|it| it.label.name.is_some() && it.bounds().contains(point) && it.distance_to(point) < 0.0)
            .or_else(faced);
        let own = lot.and_then(|lot| lot.label.name.as_deref()).into_iter();
        let names: Vec<&str> =
            own.chain(street.and_then(|it| it.label.name.as_deref())).chain(cell.name.as_deref()).collect();
        (!names.is_empty()).then(|| printable(&names.join(", ")))
    }

    /// Whether a drawing has cleared the ground at (x, z), so that no map says what is there.
    pub fn is_redrawn(&self, point: DVec2) -> bool {
        self.layout.cleared.iter().any(|ground| ground.contains(point))
    }

    /// All that lies in it or near it.
    pub fn layout(&self) -> &Layout {
        &self.layout
    }

    /// The number of states that jump flooding goes through: its seeds, then one for each jump.
    pub const FLOOD_PASSES: usize = Flood::JUMPS.len() + 1;

    /// The site that jump flooding had brought to (x, z) after a pass, if any. Pass 0 holds only the seeds.
    pub fn flooded_site(&self, pass: usize, point: DVec2) -> Option<DVec2> {
        self.flood.known_after(pass, point)
    }

    /// How far a pass of jump flooding looks, in metres; 0 for the seeds.
    pub fn flood_jump(pass: usize) -> i32 {
        pass.checked_sub(1).and_then(|it| Flood::JUMPS.get(it)).map_or(0, |jump| jump * Flood::SPACING)
    }

    /// The decks and tunnels in a chunk.
    pub(crate) fn tiers_in(&self, chunk: ChunkPos) -> &[Tier] {
        let from = &self.tiers[self.tiers.partition_point(|tier| tier.chunk() < chunk)..];
        &from[..from.partition_point(|tier| tier.chunk() == chunk)]
    }

    pub(crate) fn surfaces_of(&self, chunk: ChunkPos) -> Option<Arc<Surfaces>> {
        self.surfaces.get(slot(chunk.origin()))?.clone()
    }

    pub fn bytes(&self) -> usize {
        self.columns.len() * size_of::<Columns>()
            + self.surfaces.iter().flatten().map(|surfaces| surfaces.bytes()).sum::<usize>()
            + size_of_val(&self.plants[..])
            + size_of_val(&self.tiers[..])
            + size_of_val(&self.barriers[..])
            + size_of_val(&self.rim[..])
            + [&self.plants_by_chunk, &self.houses_by_chunk, &self.lots_by_chunk, &self.barriers_by_chunk]
                .map(ByChunk::bytes)
                .iter()
                .sum::<usize>()
            + self.houses.iter().map(|house| house.bytes()).sum::<usize>()
            + size_of_val(&self.layout.lots[..])
    }
}

/// The four rows of columns around a megachunk.
fn rim_of(at: MegachunkPos) -> [Window; 4] {
    let first = at.origin() - 1;
    let length = MEGACHUNK_SIDE + 2;
    let [row, column] = [IVec2::new(length, 1), IVec2::new(1, length)];
    [(first, row), (first + column - 1, row), (first, column), (first + row - 1, column)]
        .map(|(first, size)| Window { first, size })
}

/// The place of a column's chunk among those of its megachunk.
#[inline]
fn slot(column: IVec2) -> usize {
    let chunk = (column & (MEGACHUNK_SIDE - 1)) / CHUNK_SIDE;
    (chunk.y * (MEGACHUNK_SIDE / CHUNK_SIDE) + chunk.x) as usize
}
