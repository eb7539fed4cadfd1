//! The map from above. Close up it reads megachunk plans; farther out only vectors; farthest only the land. It makes no chunks.

use borough_core::study::measure::ReachMap;
use borough_core::study::sun::{SunBand, Sunlight};
use borough_core::town::layout::{Ground, GroundKind, Layout, Structure};
use borough_core::town::scenario::Subject;
use borough_core::{
    Atlas, Biome, Bounds, Building, City, Cover, Land, Lot, MegachunkPlan, MegachunkPos, Scenario, Street, StreetClass,
    Study, Use, WalkBand,
};
use glam::DVec2;
use rustc_hash::FxHashMap;

use super::Sheet;
use crate::ink::{Mark, Rgb};
use crate::view::{Layer, Projection};

/// The most metres across a character at which plans are read, and at which streets are.
pub(super) const PLAN_ZOOM: f64 = 6.0;
const STREET_ZOOM: f64 = 32.0;
/// The most square metres that are planned for one picture, in either way, however large the picture is.
const PLAN_AREA: f64 = 4e6;
const STREET_AREA: f64 = 1e8;

const WATER: Mark = Mark('~', [58, 110, 160]);
pub(super) const ROAD: Mark = Mark('=', [70, 73, 80]);
const PATH: Mark = Mark('+', [178, 172, 160]);
pub(super) const BUILDING: Mark = Mark('#', [178, 92, 64]);
const TOWN: Mark = Mark('%', [160, 130, 116]);
const DRAWN: Mark = Mark('*', [226, 40, 160]);
pub(super) const BLANK: Mark = Mark(' ', [226, 222, 208]);
const RAMP: &[u8] = b" .:-=+*#%@";

/// The land and the cities' extents, which need no planning.
pub(super) fn sketch(atlas: &Atlas, layer: Layer, projection: Projection) -> Sheet {
    let cities = atlas.cities(projection.bounds());
    let mark = |point| {
        natural(atlas.land(), layer, point, projection.cell.x)
            .unwrap_or_else(|| distant(atlas.land(), &cities, layer, point))
    };
    Sheet { projection, marks: projection.area.positions().map(|at| mark(projection.ground(at).centre())).collect() }
}

/// The mark of each lot in a study, by its id, for the walk from one point.
pub(super) type Walks = FxHashMap<u64, Mark>;

pub(super) fn walks(study: &Study, from: DVec2) -> Walks {
    let mark = |minutes: f64| {
        Mark(char::from_digit(minutes.ceil().min(16.0) as u32, 16).unwrap_or('>'), WalkBand::of(minutes).colour)
    };
    study.plots.iter().map(|plot| plot.lot().id).zip(study.minutes_from(from).into_iter().map(mark)).collect()
}

/// Each character has the band of the minutes to its middle.
pub(super) fn reach(map: &ReachMap, projection: Projection) -> Sheet {
    let mark = |minutes: f32| {
        let mut bands = ReachMap::BANDS.iter().zip(".:+*#".chars());
        bands
            .find(|(band, _)| f64::from(minutes) <= band.minutes)
            .map_or(BLANK, |(band, glyph)| Mark(glyph, band.colour))
    };
    Sheet {
        projection,
        marks: projection.area.positions().map(|at| mark(map.at(projection.ground(at).centre()))).collect(),
    }
}

/// Each character has the hours of the square metre in its middle.
pub(super) fn sun(sunlight: &Sunlight, projection: Projection) -> Sheet {
    let mark = |hours: f32| match SunBand::of(hours) {
        Some(band) => Mark(char::from_digit(hours as u32, 25).unwrap_or('>'), band.colour),
        None => Mark(BUILDING.0, [120, 122, 126]),
    };
    let columns = projection.area.positions().map(|at| projection.ground(at).centre().floor().as_ivec2());
    Sheet { projection, marks: columns.map(|column| sunlight.hours.get(column).map_or(BLANK, mark)).collect() }
}

/// Whether a picture is near enough, and small enough, for its streets to be planned.
pub(super) fn reads_streets(projection: Projection) -> bool {
    projection.cell.x <= STREET_ZOOM && projection.bounds().size().element_product() <= STREET_AREA
}

pub(super) fn paint(atlas: &mut Atlas, layer: Layer, projection: Projection, walks: &Walks) -> Sheet {
    let zoom = projection.cell.x;
    let bounds = projection.bounds();
    let area = bounds.size().element_product();
    let is_built =
        matches!(layer, Layer::Graph | Layer::Surface | Layer::Streets | Layer::Lots | Layer::Floors | Layer::Walk);
    if area == 0.0 || !is_built && !matches!(layer, Layer::Cells | Layer::Flood(_)) {
        return sketch(atlas, layer, projection);
    }
    let reads_plans = zoom <= PLAN_ZOOM && area <= PLAN_AREA;
    let reads_streets = reads_streets(projection);
    let mut sheet = if reads_plans {
        let points = projection.area.positions().map(|at| projection.ground(at).centre());
        let marks = points.map(|point| {
            planned(&atlas.megachunk(MegachunkPos::containing(point)), layer, point, projection.cell, walks)
        });
        Sheet { projection, marks: marks.collect() }
    } else {
        sketch(atlas, layer, projection)
    };
    let cells: Vec<_> = if reads_streets { atlas.neighbourhoods(bounds).collect() } else { Vec::new() };
    let layout = if reads_streets { atlas.layout(bounds) } else { Layout::default() };
    if is_built && !reads_plans {
        for ground in &layout.grounds {
            fill(ground, layer, &mut sheet);
        }
    }
    if !reads_plans {
        for lot in &layout.lots {
            let mark = match layer {
                Layer::Lots => Some(use_mark(lot.purpose)),
                Layer::Walk => walks.get(&lot.id).copied(),
                Layer::Floors => lot.building.as_ref().map(floors_mark),
                Layer::Surface => Some(if lot.building.is_some() { BUILDING } else { ground(Biome::Plains) }),
                _ => None,
            };
            if let Some(mark) = mark {
                sheet.put(lot.bounds().centre(), mark);
                if lot.label.osm.is_some() {
                    sheet.fill(&lot.shape, mark);
                }
            }
        }
    }
    if is_built && zoom > 2.0 || layer == Layer::Cells && !reads_plans {
        let far = if reads_streets { Vec::new() } else { atlas.country_roads(bounds) };
        let mut streets: Vec<&Street> = layout.streets.iter().map(|street| &**street).chain(&far).collect();
        // A real town has so many paths that they would hide its buildings.
        streets.retain(|it| {
            it.structure != Structure::Tunnel
                && (it.kind.is_none() || it.class.is_for_vehicles() || layer == Layer::Streets)
        });
        // Farther out, local streets would cover all that lies between them.
        let shows_local = is_built && zoom <= if layer == Layer::Streets { 16.0 } else { 8.0 };
        streets.retain(|street| shows_local || !matches!(street.class, StreetClass::Local | StreetClass::Path));
        streets.sort_by_key(|street| std::cmp::Reverse(street.class));
        for street in streets {
            trace(street, &mut sheet);
        }
    }
    if is_built {
        outline_drawings(atlas.scenario(), &mut sheet);
    }
    if !is_built {
        for cell in &cells {
            sheet.put(cell.site, Mark('@', [255, 255, 255]));
        }
    }
    if let (Layer::Flood(_), true) = (layer, reads_plans) {
        point_to_sites(&atlas.megachunk(MegachunkPos::containing(bounds.centre())), &mut sheet);
    }
    sheet
}

/// The layers that need only the land.
fn natural(land: &Land, layer: Layer, point: DVec2, zoom: f64) -> Option<Mark> {
    let ramp = |share: f64, low: Rgb, high: Rgb| {
        let share = share.clamp(0.0, 0.999);
        let colour = std::array::from_fn(|i| (f64::from(low[i]) * (1.0 - share) + f64::from(high[i]) * share) as u8);
        Mark(RAMP[(share * RAMP.len() as f64) as usize].into(), colour)
    };
    let signed = |value: f64| ramp(value / 2.0 + 0.5, [24, 28, 64], [250, 236, 190]);
    match layer {
        Layer::Octave(number) => land.octave(number - 1, point).map(signed),
        Layer::Octaves => Some(signed(land.octave_sum(point))),
        Layer::Height | Layer::Biome => Some(match land.height_and_biome(point) {
            (height, _) if land.is_flooded(height) => WATER,
            (height, _) if layer == Layer::Height => {
                // Lit from the north-west, as maps are. Far out, slopes are exaggerated so that they still show.
                let rise = (height - land.height(point - zoom)) / zoom.min(4.0 + zoom / 1.5);
                let Mark(glyph, colour) =
                    ramp(((height - land.sea_level()).max(0.0) / 150.0).sqrt(), [52, 104, 56], [226, 206, 182]);
                Mark(glyph, colour.map(|channel| (f64::from(channel) * (1.0 + (1.5 * rise).clamp(-0.45, 0.35))) as u8))
            }
            (_, Biome::Taiga) => Mark('^', [214, 226, 232]),
            (_, biome) => ground(biome),
        }),
        _ => None,
    }
}

fn ground(biome: Biome) -> Mark {
    match biome {
        Biome::Desert => Mark('.', [220, 198, 144]),
        Biome::Taiga => Mark('_', [238, 242, 246]),
        _ => Mark('"', [108, 156, 72]),
    }
}

fn distant(land: &Land, cities: &[City], layer: Layer, point: DVec2) -> Mark {
    match land.height_and_biome(point) {
        (height, _) if land.is_flooded(height) => WATER,
        _ if layer != Layer::Surface => BLANK,
        _ if land.is_built_up(point) => TOWN,
        _ if cities.iter().any(|city| city.remoteness(point) < 1.0) => TOWN,
        (_, biome) => ground(biome),
    }
}

fn planned(plan: &MegachunkPlan, layer: Layer, point: DVec2, cell: DVec2, walks: &Walks) -> Mark {
    let column = plan.column(point.floor().as_ivec2());
    let lot = || lot_at(plan, point);
    match (layer, column.cover) {
        (Layer::Cells, _) => site_mark(plan.owner(point.floor().as_ivec2()).site),
        (Layer::Flood(pass), _) => plan.flooded_site(pass, point).map_or(BLANK, site_mark),
        (_, Cover::Water) => WATER,
        (_, Cover::Carriageway) => ROAD,
        (Layer::Surface | Layer::Streets, Cover::Trail) => Mark(':', [176, 148, 104]),
        (Layer::Surface | Layer::Streets, Cover::Pavement | Cover::Path) => PATH,
        (Layer::Surface, Cover::Building) => {
            // Neighbours in a terrace are told apart by shade.
            let shade = lot().map_or(0, |lot| (lot.id % 4) as u8 * 14);
            Mark(BUILDING.0, BUILDING.1.map(|channel| channel - shade))
        }
        (Layer::Surface | Layer::Streets, Cover::Rail) => Mark('|', [104, 92, 84]),
        (Layer::Surface, Cover::Paved) => Mark(PATH.0, column.surface.colour()),
        (Layer::Surface, _) => Mark(column.surface.glyph(), column.surface.colour()),
        (Layer::Lots, _) => lot()
            .filter(|lot| cell.x > 2.0 || lot.contains(point + cell.with_y(0.0)))
            .map_or(BLANK, |lot| use_mark(lot.purpose)),
        (Layer::Walk, _) => lot().and_then(|lot| walks.get(&lot.id).copied()).unwrap_or(BLANK),
        (Layer::Floors, Cover::Building) => lot().and_then(|lot| lot.building.as_ref()).map_or(BLANK, floors_mark),
        _ => BLANK,
    }
}

/// The lot that holds the column at `point`.
pub(super) fn lot_at(plan: &MegachunkPlan, point: DVec2) -> Option<&Lot> {
    // A real building may stand in a park.
    plan.lots().filter(|lot| lot.contains(point.floor() + 0.5)).min_by_key(|lot| lot.building.is_none())
}

fn floors_mark(building: &Building) -> Mark {
    let floors = building.floors.min(255) as u8;
    let heat = (f64::from(floors).sqrt() * 36.0).min(230.0) as u8;
    Mark(
        if floors < 10 { b'0' + floors } else { b'A' + floors / 10 - 1 }.into(),
        [240 - heat / 3, 230 - heat, 170 - heat / 2],
    )
}

pub(super) fn use_mark(purpose: Use) -> Mark {
    let glyph = match purpose {
        Use::Home => 'h',
        Use::Shop => 's',
        Use::Mixed => 'm',
        Use::Office => 'o',
        Use::School => 'S',
        Use::Clinic => 'C',
        Use::Park => 'p',
        Use::Square => 'q',
        Use::Other => 'x',
        Use::Garden => 'g',
        Use::Works => 'w',
        _ => 'T',
    };
    Mark(glyph, purpose.colour())
}

fn site_mark(site: DVec2) -> Mark {
    let [a, b, c, letter, ..] =
        (site.x.to_bits() ^ site.y.to_bits().rotate_left(29)).wrapping_mul(0x9e37_79b9_7f4a_7c15).to_be_bytes();
    Mark((b'a' + letter % 26).into(), [a, b, c].map(|channel| 90 + channel / 2))
}

/// Names each site that a megachunk's flood starts from. One that is out of view is pointed to from the edge.
fn point_to_sites(plan: &MegachunkPlan, sheet: &mut Sheet) {
    let cell = sheet.projection.cell;
    let own = plan.position().bounds().grown(32.0);
    let seen = sheet.projection.bounds();
    let seen = Bounds::new(seen.min + cell * DVec2::new(0.5, 1.5), seen.max - cell * 1.5);
    let nodes =
        (0..=48).flat_map(|x| (0..=48).map(move |z| own.min + own.size() * DVec2::new(x.into(), z.into()) / 48.0));
    for site in nodes.filter_map(|node| plan.flooded_site(0, node)) {
        let outward = site - seen.centre();
        let Mark(letter, _) = site_mark(site);
        let share = (seen.size() / 2.0 / outward.abs()).min_element();
        let shown = if share < 1.0 { seen.centre() + outward * share } else { site };
        let glyph = match site - shown {
            DVec2::ZERO => '@',
            away if away.x.abs() > away.y.abs() => {
                if away.x < 0.0 {
                    '<'
                } else {
                    '>'
                }
            }
            away => {
                if away.y < 0.0 {
                    '^'
                } else {
                    'v'
                }
            }
        };
        sheet.put(shown, Mark(glyph, [255, 255, 255]));
        sheet.put(shown + cell.with_y(0.0), Mark(letter, [255, 255, 255]));
    }
}

/// Draws a real town's waters and woods, where no plan is read.
pub(super) fn fill(ground: &Ground, layer: Layer, sheet: &mut Sheet) {
    match ground.kind {
        GroundKind::Water => sheet.fill(&ground.shape, WATER),
        kind if layer == Layer::Surface => {
            sheet.fill(&ground.shape, Mark(borough_core::Block::of(kind.surface()).glyph(), kind.surface().colour()))
        }
        _ => {}
    }
}

/// Draws a street as an unbroken line, where sampling the plan would lose it between characters.
fn trace(street: &Street, sheet: &mut Sheet) {
    let mark = match street.class {
        StreetClass::Trail => Mark(':', [176, 148, 104]),
        StreetClass::Path => PATH,
        _ => ROAD,
    };
    stroke(&street.points, mark, sheet);
}

/// The boundary of each rebuilt district, the corners of all else that is drawn, and a cross on what is removed.
fn outline_drawings(scenario: &Scenario, sheet: &mut Sheet) {
    for district in scenario.district_list().iter().filter(|district| district.is_rebuilt) {
        let corners = district.area.outline();
        stroke(&[&corners[..], &corners[..1]].concat(), DRAWN, sheet);
    }
    for mark in
        scenario.marks().iter().filter(|mark| mark.points.len() > 1 || !matches!(mark.subject, Subject::Place(_)))
    {
        let glyph = if mark.subject.is_a_removal() { 'X' } else { DRAWN.0 };
        for &point in &mark.points {
            sheet.put(point, Mark(glyph, DRAWN.1));
        }
    }
}

pub(super) fn stroke(points: &[DVec2], mark: Mark, sheet: &mut Sheet) {
    let seen = sheet.projection.bounds();
    for leg in points.windows(2).filter(|leg| Bounds::of(leg).touches(seen)) {
        let steps = (2.0 * leg[0].distance(leg[1]) / sheet.projection.cell.x).ceil();
        for step in 0..=steps as u32 {
            sheet.put(leg[0].lerp(leg[1], f64::from(step) / steps), mark);
        }
    }
}
