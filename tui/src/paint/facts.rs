//! What is at the cursor and why, and what its megachunk holds and costs.

use borough_core::town::layout::Structure;
use borough_core::{
    Atlas, BlockPos, Chunk, ChunkPos, Clock, Cover, Lot, MegachunkPlan, MegachunkPos, Mesh, Parameter, RealClock,
    Scenario, Street, printable,
};
use glam::DVec2;

use super::Row;
use super::graph::kind_of;
use super::map::lot_at;
use crate::view::View;

pub struct Facts {
    /// The height of the cursor.
    pub y: i32,
    /// One line, for a screen without the panel.
    pub brief: String,
    pub rows: Vec<Row>,
}

impl Facts {
    pub(super) fn at(atlas: &mut Atlas, view: &View, reads_blocks: bool) -> Self {
        let at = view.centre.floor().as_ivec2();
        let point = view.centre.floor() + 0.5;
        let chunk = ChunkPos::containing(point);
        let megachunk = MegachunkPos::containing(point);
        let plan = atlas.megachunk(megachunk);
        let column = plan.column(at);
        let cell = plan.owner(at);
        let lot = lot_at(&plan, point);
        let y = view.y.unwrap_or(column.height() as i32 + 1);
        let mut rows = vec![("cursor", format!("{},{y},{}", at.x, at.y))];
        rows.extend(
            reads_blocks
                .then(|| atlas.chunk(chunk))
                .map(|blocks| ("block", blocks.block(BlockPos::new(at.x, y, at.y)).name().into())),
        );
        rows.extend([
            ("chunk", format!("{},{}", chunk.x, chunk.z)),
            ("megachunk", format!("{},{}", megachunk.x, megachunk.z)),
            (
                "ground",
                format!(
                    "{} at {} m; the land is at {:.1}",
                    column.surface.name(),
                    column.height(),
                    atlas.land().height(point)
                ),
            ),
            ("biome", column.biome.name().into()),
            ("cell", format!("{}, site {:.0},{:.0}", cell.pattern.unwrap_or("country"), cell.site.x, cell.site.y)),
        ]);
        if !cell.districts.is_empty() {
            rows.push(("district", cell.districts.join(", ")));
        }
        rows.extend(drawn(atlas, point));
        let is_redrawn = plan.is_redrawn(point) || lot.is_some_and(|lot| lot.change.is_some() && lot.has_boundary());
        let town = atlas.scenario().basemap().filter(|_| atlas.land().is_surveyed(point)).cloned();
        if let Some(town) = &town {
            rows.retain(|(name, _)| !["cell", "biome"].contains(name));
            let surveyed = town.surveyed_altitude(point).map(|it| format!(", surveyed {it:.1} m")).unwrap_or_default();
            rows.push(("altitude", format!("{} m{surveyed}", column.height() + f64::from(town.location.datum))));
        }
        let first_specific = rows.len();
        let street = plan.streets().into_iter().find(|street| street.distance_to(point) < 0.0);
        rows.extend(street.map(|street| ("street", describe(street))));
        if town.is_some() && !is_redrawn {
            rows.extend(lot.into_iter().flat_map(mapped));
            if lot.is_none() && street.is_none() {
                rows.push(("unbuilt", format!("{}, as mapped", column.cover.name())));
            }
        } else if let Some(lot) = lot {
            let faced =
                plan.layout().streets.iter().find(|way| way.id == lot.street).map_or("street", |way| way.class.name());
            rows.push((
                "lot",
                format!(
                    "{}, {:.0} m2, entered at {:.0},{:.0} ({faced})",
                    lot.open_space().unwrap_or(lot.purpose.name()),
                    lot.area(),
                    lot.gate().x,
                    lot.gate().y
                ),
            ));
            rows.extend(lot.building.as_ref().map(|building| {
                let [x, y, z] = building.door.to_array();
                let house = format!("{}, {} floors, door at {x},{y},{z}", building.style.name(), building.floors);
                match column.cover {
                    Cover::Building => ("building", house),
                    cover => (cover.name(), format!("of a {house}")),
                }
            }));
        } else if street.is_none() && is_redrawn {
            let cleared = "cleared for a drawing, and too small or too far from a street for a lot";
            rows.push(("unbuilt", atlas.drawn_vacancy(point).unwrap_or(cleared.into())));
        } else if street.is_none() {
            rows.push(("unbuilt", why_unbuilt(atlas, &plan, point)));
        }
        let specific =
            rows[first_specific..].last().map(|(name, value)| format!("{name}: {value}")).unwrap_or_default();
        rows.extend(lot.and_then(|lot| lot.note()).map(|note| ("why", note.into())));
        let name =
            town.as_ref().filter(|_| !is_redrawn).map_or_else(|| plan.name_at(point), |town| town.name_at(point));
        rows.splice(..0, name.clone().map(|name| ("name", name)));
        let place = name.unwrap_or_else(|| if town.is_some() { "no name" } else { column.biome.name() }.into());
        let brief = format!(
            "{},{} y {} | megachunk {},{} | {place} | {specific}",
            at.x,
            at.y,
            column.height(),
            megachunk.x,
            megachunk.z,
        );
        Self { y, brief, rows }
    }

    /// Puts some rows in the place of all but where the cursor is.
    pub(super) fn turn_to(&mut self, rows: Vec<Row>) {
        self.brief = rows.iter().map(|(name, value)| format!("{name} {value}")).collect::<Vec<String>>().join(" | ");
        self.rows.retain(|(name, _)| ["name", "cursor", "altitude"].contains(name));
        self.rows.extend(rows);
    }

    /// Puts what the graph layer shows in the place of all but where the cursor is.
    pub(super) fn turn_to_graph(&mut self, found: Vec<Row>, walks: Option<Vec<Row>>) {
        let walks = walks.unwrap_or_else(|| vec![("routes", "put the cursor on a home".into())]);
        let essentials = if found.is_empty() { &walks[..walks.len().min(5)] } else { &found };
        self.brief =
            essentials.iter().map(|(name, value)| format!("{name} {value}")).collect::<Vec<String>>().join(" | ");
        self.rows.retain(|(name, _)| ["name", "cursor", "altitude"].contains(name));
        self.rows.extend(found.into_iter().chain(walks));
    }
}

/// The rows for the rebuilt districts and the marks at a point.
fn drawn(atlas: &Atlas, point: DVec2) -> Vec<Row> {
    /// Metres within which a line or a point is at the cursor.
    const NEAR: f64 = 5.0;
    let districts = atlas.scenario().district_list().iter().filter(|it| it.is_rebuilt && it.area.contains(point));
    let districts = districts.map(|district| {
        let built =
            atlas.outcome(&district.area).map(|it| format!(", {} homes in {} buildings", it.homes, it.buildings));
        ("rebuilt", format!("{}, {:.1} ha{}", district.name, 100.0 * district.area.km2(), built.unwrap_or_default()))
    });
    let marks = atlas.scenario().marks().iter().filter(|mark| mark.distance_to(point) < NEAR);
    districts.chain(marks.map(|mark| ("drawn", mark.title()))).map(|(name, text)| (name, printable(&text))).collect()
}

fn describe(street: &Street) -> String {
    let kind = kind_of(street);
    let mut words = format!("{kind}, {} m wide, {:.0} m long", street.width, street.length());
    if street.structure != Structure::Ground {
        words += &format!(", {}", street.structure.name());
    }
    if street.is_drawn {
        words += ", new";
    }
    words.extend(street.label.osm.map(|id| format!(", {id}")));
    words
}

/// The rows for a real town's building or park.
fn mapped(lot: &Lot) -> Vec<Row> {
    let mut rows = Vec::from_iter(lot.label.osm.map(|id| ("osm", id.to_string())));
    rows.push(("use", format!("{}, {:.0} m2", lot.purpose.name(), lot.area())));
    rows.extend(lot.building.as_ref().map(|building| {
        let [x, y, z] = building.door.to_array();
        let door = building.entrance().map_or("no door".into(), |_| format!("door at {x},{y},{z}"));
        let guess = if building.is_guessed() { " (guessed)" } else { "" };
        let style = building.style.name();
        let floors = building.floors;
        let top = building.top();
        ("building", format!("{style}, {floors} floors, {top:.0} m high{guess}, {door}"))
    }));
    rows
}

/// With what was measured, beside the key that limits it.
fn why_unbuilt(atlas: &Atlas, plan: &MegachunkPlan, point: DVec2) -> String {
    let column = plan.column(point.floor().as_ivec2());
    let cell = plan.owner(point.floor().as_ivec2());
    let land = atlas.land();
    let key = |name: &str| {
        let found = Parameter::all().iter().find(|it| it.key == name);
        format!("{name} is {}", found.map(|it| atlas.scenario().value(it)).unwrap_or_default())
    };
    let cities = atlas.cities(plan.position().bounds());
    let remoteness = cities.iter().map(|city| city.remoteness(point)).fold(f64::INFINITY, f64::min);
    let streets = cell.ways().filter(|way| way.class.is_graded());
    let from_a_street = streets.map(|way| way.distance_to(point)).fold(f64::INFINITY, f64::min);
    let off_grade = cell.street_height(point).map_or(0.0, |level| (level - land.height(point)).abs());
    match cell.vacant.iter().find(|vacant| vacant.contains(point)) {
        _ if column.cover == Cover::Water => {
            format!("under water: the bed is at {} m, and {}", column.height(), key("terrain.sea_level_m"))
        }
        Some(vacant) => vacant.why(land),
        None if remoteness.is_infinite() => format!("outside every city, and {}", key("village.houses_per_km2")),
        None if remoteness >= 1.0 => {
            format!("outside the city: {remoteness:.2} times as far out as its edge, and {}", key("city.radius_m"))
        }
        None if cell.pattern.is_none() => {
            let limits = [key("streets.max_earthwork_m"), key("streets.max_bridge_m")].join(" and ");
            format!("no main road reaches this cell: the land is {off_grade:.1} m off the streets' height, {limits}")
        }
        None if from_a_street < 8.0 => format!(
            "a remnant of frontage {from_a_street:.1} m from a street, too narrow for a lot: {}",
            key("lots.width_m")
        ),
        None if off_grade > 3.0 => format!(
            "no street comes here: the land is {off_grade:.1} m off the streets' height, and {}",
            key("streets.max_earthwork_m")
        ),
        None => format!("{from_a_street:.0} m from a street, and {}", key("lots.depth_m")),
    }
}

/// Makes a megachunk again from nothing, and times each stage.
pub(super) fn summary(scenario: &Scenario, at: MegachunkPos) -> Vec<Row> {
    let mut atlas = Atlas::new(scenario.clone());
    let clock = RealClock::default();
    let mut last = clock.now();
    let mut lap =
        || format!("{:.1} ms", (clock.now() - std::mem::replace(&mut last, clock.now())).as_secs_f64() * 1000.0);
    let cells = atlas.neighbourhoods(at.bounds()).count();
    let vectors = lap();
    let plan = atlas.megachunk(at);
    let columns = lap();
    let own: Vec<ChunkPos> = ChunkPos::covering(at.bounds().grown(-1.0)).collect();
    let made = own.iter().map(|&at| atlas.chunk(at)).collect::<Vec<Chunk>>().len();
    let blocks = lap();
    // Meshes read a ring of chunks around the megachunk, whose cost is the neighbours'.
    let ringed: Vec<Chunk> = ChunkPos::covering(at.bounds().grown(1.0)).map(|at| atlas.chunk(at)).collect();
    lap();
    let mesh = |(index, &at): (usize, &ChunkPos)| {
        Mesh::new(at, std::array::from_fn(|i| &ringed[(index / 8 + i / 3) * 10 + index % 8 + i % 3]))
    };
    let quads = own.iter().enumerate().map(mesh).map(|mesh| mesh.quads().len()).sum::<usize>();
    let meshes = lap();
    let buildings = plan.lots().filter(|lot| lot.building.is_some()).count();
    vec![
        (
            "holds",
            format!(
                "{cells} cells, {} streets, {} lots, {buildings} buildings, {made} chunks, {quads} quads",
                plan.streets().len(),
                plan.lots().count()
            ),
        ),
        ("vectors", vectors),
        ("columns", columns),
        ("blocks", blocks),
        ("meshes", meshes),
    ]
}
