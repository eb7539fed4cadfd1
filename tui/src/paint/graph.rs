//! The street graph: its nodes and edges on the map, and all that is known of those at the cursor.

use borough_core::space::Polyline;
use borough_core::space::work::finish;
use borough_core::town::graph::{Edge, Node, StreetGraph};
use borough_core::town::layout::{Access, Permission, WayKind};
use borough_core::{Atlas, Bounds, Street, Town};
use glam::DVec2;

use super::map::{ROAD, fill, sketch, stroke};
use super::{Row, Sheet};
use crate::ink::Mark;
use crate::view::{Layer, Projection};

pub const LEGEND: &str = "o node  = road  + no cars  ! private  x no walkers  ^v above, below  sSCp routes";
const NODE: Mark = Mark('o', [250, 214, 80]);
/// Metres of a long street on each side of the cursor that are searched for the ends of its edge.
const LONGEST: f64 = 1000.0;

/// Over the waters and the buildings.
pub(super) fn paint(town: &mut Atlas, projection: Projection) -> Sheet {
    let mut sheet = sketch(town, Layer::Graph, projection);
    let layout = town.layout(projection.bounds());
    for ground in &layout.grounds {
        fill(ground, Layer::Graph, &mut sheet);
    }
    for (_, building) in layout.buildings() {
        sheet.fill(&building.shape, Mark('.', [204, 196, 184]));
    }
    let graph = finish(async |budget| layout.graph(|_| true, budget).await);
    let mut lines = graph.built_lines(|point| town.land().height(point));
    // Where two share a character, the upper one shows, and then the greater.
    lines.sort_by_key(|line| (line.layer, std::cmp::Reverse(line.class)));
    for line in &lines {
        let mark = mark_of(line.access);
        stroke(&line.points, mark, &mut sheet);
        if line.layer != 0 {
            let mark = if line.layer > 0 { Mark('^', [120, 190, 240]) } else { Mark('v', [130, 90, 170]) };
            let count = (line.length() / (4.0 * projection.cell.x)).ceil();
            for index in 0..count as u32 {
                sheet.put(line.line().at(line.length() * (f64::from(index) + 0.5) / count).0, mark);
            }
        }
    }
    for node in &graph.nodes {
        sheet.put(node.at, NODE);
    }
    sheet
}

fn mark_of(access: Access) -> Mark {
    match (access.walk, access.car) {
        (Permission::No, _) => Mark('x', [200, 60, 50]),
        (Permission::Private, _) | (_, Permission::Private) => Mark('!', [230, 140, 50]),
        (_, Permission::No) => Mark('+', [110, 160, 110]),
        _ => ROAD,
    }
}

/// What the graph has at the cursor.
#[derive(Default)]
pub(super) struct Found {
    pub(super) edge: Option<u64>,
    pub(super) rows: Vec<Row>,
}

/// The nearest edge, if it is within `reach` metres or under the cursor, and the nearest node within `reach`.
pub(super) fn at(town: &mut Town, point: DVec2, reach: f64) -> Found {
    let near = town.layout(Bounds::around(point, reach)).streets;
    let near = near.iter().filter(|street| street.distance_to(point) < reach).map(|street| street.bounds());
    let Some(whole) = near.reduce(Bounds::union) else { return Found::default() };
    let graph = town.graph(Bounds::new(whole.min.max(point - LONGEST), whole.max.min(point + LONGEST)));
    let away = |edge: &Edge| {
        let points = graph.line(edge).points;
        Polyline(&points).nearest(point).1.distance(point)
    };
    let edges = graph.edges.iter().filter(|edge| graph.street_of(edge).distance_to(point) < reach);
    let Some(edge) = edges.min_by(|a, b| away(a).total_cmp(&away(b))) else { return Found::default() };
    let ends = edge.ends.map(|end| &graph.nodes[end]).into_iter().filter(|node| node.at.distance(point) <= reach);
    let node = ends.min_by(|a, b| a.at.distance(point).total_cmp(&b.at.distance(point))).map(|node| {
        let kind = match node.edges.len() {
            _ if node.is_cut => "where the map ends".into(),
            1 => "a dead end".into(),
            count => format!("{count} edges"),
        };
        ("node", format!("{}, {kind}", name_of(node)))
    });
    Found { edge: Some(graph.id_of(edge)), rows: node.into_iter().chain(rows_of(&graph, edge)).collect() }
}

fn name_of(node: &Node) -> String {
    node.osm.map_or_else(|| format!("{:013x}", node.id), |osm| osm.to_string())
}

fn rows_of(graph: &StreetGraph, edge: &Edge) -> Vec<Row> {
    let street = graph.street_of(edge);
    let [from, to] = edge.ends.map(|end| name_of(&graph.nodes[end]));
    let lanes = street.lanes.map(|lanes| format!("{lanes} lane{}", if lanes == 1 { "" } else { "s" }));
    let speed = street.speed_limit.map(|limit| format!("{limit} km/h"));
    let traffic: Vec<String> =
        lanes.into_iter().chain(speed).chain(street.is_one_way.then(|| "one way".into())).collect();
    let mut rows = vec![
        ("edge", format!("{:013x}, {:.0} m", graph.id_of(edge), edge.along.end - edge.along.start)),
        (
            "way",
            [kind_of(street).into()]
                .into_iter()
                .chain(street.label.osm.map(|id| id.to_string()))
                .collect::<Vec<String>>()
                .join(", "),
        ),
        ("from", from),
        ("to", to),
        ("layer", format!("{}, {}", street.layer, street.structure.name())),
        ("access", street.access.to_string()),
    ];
    if !traffic.is_empty() {
        rows.push(("traffic", traffic.join(", ")));
    }
    rows
}

pub(super) fn kind_of(street: &Street) -> &'static str {
    street.kind.map_or(street.class.name(), WayKind::name)
}
