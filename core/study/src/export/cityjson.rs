//! An area's buildings as CityJSON 2.0, at level of detail 2: walls, roofs and ground, without windows.

use std::io::{self, Write};

use borough_space::{Region, work};
use borough_town::land::Land;
use borough_town::layout::{Building, Lot};
use borough_town::planning::Town;
use borough_town::scenario::Area;
use borough_town::shell::{Heights, Shell, Solid};
use glam::{DVec2, DVec3, I64Vec3, Vec3Swizzles};
use rustc_hash::FxHashMap;
use serde_json::{Map, Value, json};

use super::json::{labelled, rounded};
use super::reach::takes;
use super::{Grid, isolines};

/// The size of the steps in which coordinates are stored, in the grid's unit.
const STEP: f64 = 0.001;
/// What a face may be. A face names its place in this list.
const SURFACES: [&str; 4] = ["WallSurface", "RoofSurface", "GroundSurface", "OuterCeilingSurface"];
const WALL: usize = 0;
const ROOF: usize = 1;
const GROUND: usize = 2;
const CEILING: usize = 3;

/// An outline that runs anticlockwise as seen from outside, its holes, and what it is.
type Face = (Vec<Vec<DVec3>>, usize);

/// One geometry of a building.
struct Body {
    faces: Vec<Face>,
    is_closed: bool,
}

/// Without a grid, x is east and y north in metres from the world's origin.
pub fn write(
    town: &mut Town,
    area: &Area,
    grid: Option<&Grid>,
    threads: usize,
    file: &mut dyn Write,
) -> io::Result<()> {
    let layout = town.layout(area.bounds());
    let datum = isolines::datum(town);
    let place = |point: DVec3| {
        let plan = grid.map_or(DVec2::new(point.x, -point.z), |grid| grid.place(point.xz()));
        plan.extend((point.y + datum) / grid.map_or(1.0, Grid::unit))
    };
    let translate = place(area.bounds().centre().extend(-datum).xzy()).round();
    let mut vertices = Vec::<I64Vec3>::new();
    let mut numbers = FxHashMap::<I64Vec3, usize>::default();
    let mut number = |point: DVec3| {
        let vertex = ((place(point) - translate) / STEP).round().as_i64vec3();
        *numbers.entry(vertex).or_insert_with(|| {
            vertices.push(vertex);
            vertices.len() - 1
        })
    };

    let buildings: Vec<(&Lot, &Building)> =
        layout.buildings().filter(|(lot, it)| it.stands() && takes(area, &lot.shape)).collect();
    let bodies = work::map(&buildings, threads, |(_, building)| bodies_of(building, town.land()));
    let mut objects = Map::new();
    for ((lot, building), bodies) in buildings.into_iter().zip(bodies) {
        let id = format!("building-{}", building.id);
        let attributes = json!({
            "usage": lot.purpose.name(),
            "storeysAboveGround": building.floors,
            "measuredHeight": rounded(building.top(), 2),
            "guessed": building.is_guessed(),
        });
        let mut object = json!({ "type": "Building", "attributes": labelled(attributes, &lot.label) });
        let geometries: Vec<Value> = bodies.iter().map(|body| geometry_of(body, &mut number)).collect();
        if geometries.len() == 1 {
            object["geometry"] = geometries.into();
        } else {
            object["children"] = (0..geometries.len()).map(|place| format!("{id}-{place}")).collect();
            for (place, geometry) in geometries.into_iter().enumerate() {
                objects.insert(
                    format!("{id}-{place}"),
                    json!({ "type": "BuildingPart", "parents": [id], "geometry": [geometry] }),
                );
            }
        }
        objects.insert(id, object);
    }

    let mut metadata = json!({ "title": town.scenario().attribution().map_or("Borough".into(), |credit| format!("Borough; {credit}")) });
    if let Some(grid) = &grid {
        metadata["referenceSystem"] = format!("https://www.opengis.net/def/crs/EPSG/0/{}", grid.code).into()
    }
    if let [Some(min), Some(max)] = [I64Vec3::min, I64Vec3::max].map(|end| vertices.iter().copied().reduce(end)) {
        let corners = [min, max].map(|corner| (corner.as_dvec3() * STEP + translate).to_array());
        metadata["geographicalExtent"] = corners.concat().into_iter().map(|it| rounded(it, 3)).collect();
    }
    let document = json!({
        "type": "CityJSON",
        "version": "2.0",
        "transform": { "scale": [STEP, STEP, STEP], "translate": translate },
        "metadata": metadata,
        "CityObjects": objects,
        "vertices": vertices,
    });
    writeln!(file, "{document}")
}

fn geometry_of(Body { faces, is_closed }: &Body, number: &mut impl FnMut(DVec3) -> usize) -> Value {
    let mut boundaries = Vec::new();
    let mut meanings = Vec::new();
    for (rings, meaning) in faces {
        let ring = |points: &Vec<DVec3>| {
            let mut ring: Vec<usize> = points.iter().map(|&point| number(point)).collect();
            ring.dedup();
            ring.truncate(ring.len() - usize::from(ring.first() == ring.last()));
            ring
        };
        // Rounding leaves nothing of a sliver.
        let rings: Vec<Vec<usize>> = rings.iter().map(ring).collect();
        if rings[0].len() > 2 {
            boundaries.push(rings.into_iter().filter(|ring| ring.len() > 2).collect::<Value>());
            meanings.push(*meaning);
        }
    }
    let (kind, boundaries, values) = match is_closed {
        true => ("Solid", json!([boundaries]), json!([meanings])),
        false => ("MultiSurface", json!(boundaries), json!(meanings)),
    };
    let surfaces = SURFACES.map(|name| json!({ "type": name }));
    json!({ "type": kind, "lod": "2", "boundaries": boundaries, "semantics": { "surfaces": surfaces, "values": values } })
}

fn bodies_of(building: &Building, land: &Land) -> Vec<Body> {
    let mut heights = Heights::as_surveyed(building, land);
    if let Some(model) = building.model() {
        let face = |(corners @ [a, b, c], _): ([DVec3; 3], _)| match (b - a).cross(c - a).normalize_or_zero().y {
            0.1.. => (vec![corners.into()], ROOF),
            ..-0.1 => (vec![corners.into()], if a.y < heights.level + model.lift + 0.5 { GROUND } else { CEILING }),
            _ => (vec![corners.into()], WALL),
        };
        return vec![Body { faces: heights.of_model(model).map(face).collect(), is_closed: false }];
    }
    // A reader takes the lowest point for the ground, so the walls stop where they leave it.
    let is_surveyed = building.as_massed().is_some_and(|massed| massed.surveyed_level.is_some());
    let grounds =
        building.outline().iter().filter(|_| !is_surveyed).map(|&corner| land.height(corner) + land.lift(corner));
    heights.foot = grounds.fold(heights.level, f64::min).max(heights.foot);
    let shell = Shell::new(building, heights);
    shell.solids.iter().map(|solid| body_of(solid, building.parts[solid.part].roof.sheets.is_some())).collect()
}

fn body_of(solid: &Solid, is_surveyed: bool) -> Body {
    let raised = |point: DVec2, y: f64| point.extend(y).xzy();
    let level = |ground: &Region, y: f64| -> Vec<Vec<DVec3>> {
        ground.rings().map(|ring| ring.iter().map(|&corner| raised(corner, y)).collect()).collect()
    };
    let mut faces: Vec<Face> =
        vec![(level(&solid.ground, solid.bottom), if solid.is_grounded { GROUND } else { CEILING })];
    for side in solid.ground.sides() {
        let corners =
            [(side.from, solid.bottom), (side.from, solid.eaves), (side.to, solid.eaves), (side.to, solid.bottom)];
        faces.push((vec![corners.map(|(point, y)| raised(point, y)).into()], WALL));
    }
    if let [_] = solid.roof.faces[..] {
        let mut top = level(&solid.ground, solid.eaves);
        for ring in &mut top {
            ring.reverse();
        }
        faces.push((top, ROOF));
        return Body { faces, is_closed: true };
    }
    // The level top of the walls is the last face. Under a surveyed roof that rises all over it, it is inside the building.
    let (shaped, walls_top) = solid.roof.faces.split_at(solid.roof.faces.len() - usize::from(is_surveyed));
    let covered: f64 = shaped
        .iter()
        .filter(|face| face.is_an_underside())
        .flat_map(|face| &face.triangles)
        .map(|&it| {
            let [a, b, c] = solid.roof.corners(it);
            (b - a).cross(c - a).length() / 2.0
        })
        .sum();
    let walls_top = walls_top.iter().filter(|_| covered < 0.98 * solid.ground.area());
    for face in shaped.iter().filter(|face| !face.is_an_underside()).chain(walls_top) {
        let meaning = if face.is_gable() { WALL } else { ROOF };
        faces.extend(face.triangles.iter().map(|&triangle| (vec![solid.roof.corners(triangle).into()], meaning)));
    }
    Body { faces, is_closed: !is_surveyed }
}
