//! The straight stretches of frontage along which buildings stand.

use borough_space::{Bounds, Convex, HalfPlane, Region, Segment, turn};
use glam::DVec2;

use super::site::Site;
use crate::layout::{Street, StreetClass, WayKind};

/// A block's side is looked at in pieces of this many metres, and faces a way whose edge is within so many.
const PIECE: f64 = 8.0;
const VERGE: f64 = 5.0;
/// A row keeps within this many metres of its block's edge, and is at least so many long.
const STRAIGHT: f64 = 1.2;
const SHORTEST: f64 = 9.0;

pub(super) struct Row {
    /// Its place among the site's blocks.
    pub(super) block: usize,
    /// With the block to its `perp`.
    pub(super) line: Segment,
    /// How many people pass. Flats and shops take the busiest rows.
    pub(super) footfall: f64,
    pub(super) is_on_a_high_street: bool,
    /// The place of the row that goes on round the corner at its end, if there is one.
    pub(super) next: Option<usize>,
}

impl Row {
    /// At so many metres along it, and behind it.
    pub(super) fn at(&self, along: f64, behind: f64) -> DVec2 {
        self.line.from + self.line.direction().rotate(DVec2::new(along, behind))
    }

    /// Its first side is its front.
    pub(super) fn rectangle(&self, [start, end]: [f64; 2], [front, back]: [f64; 2]) -> Convex {
        Convex::new(vec![self.at(start, front), self.at(end, front), self.at(end, back), self.at(start, back)])
    }
}

pub(super) fn rows_of(site: &Site<'_>) -> Vec<Row> {
    let mut rows: Vec<Row> = Vec::new();
    for (place, block) in site.blocks.iter().enumerate().filter(|(_, block)| block.area() > 80.0) {
        let near = block.bounds().grown(VERGE);
        let ways: Vec<(Bounds, &Street)> =
            site.fronted.iter().map(|way| (way.bounds(), &**way)).filter(|it| it.0.touches(near)).collect();
        let first = rows.len();
        for line in frontages(block, &ways).iter().flat_map(|run| straightened(run)) {
            if let Some(way) = way_before(line, &ways).filter(|_| line.length() > SHORTEST) {
                let is_on_a_high_street = way.is_drawn && way.class == StreetClass::Main;
                rows.push(Row {
                    block: place,
                    line,
                    footfall: footfall_at(line, way, site),
                    is_on_a_high_street,
                    next: None,
                });
            }
        }
        for row in first..rows.len() {
            rows[row].next = (first..rows.len()).find(|&next| turns_a_corner(rows[row].line, rows[next].line));
        }
    }
    rows
}

fn turns_a_corner(own: Segment, next: Segment) -> bool {
    /// In radians.
    const CORNER: std::ops::Range<f64> = 0.6..2.1;
    own.to.distance(next.from) < SHORTEST && CORNER.contains(&turn(own.direction(), next.direction()))
}

/// The way that runs along a side, on its outside. A street comes before a footway.
fn way_before<'a>(side: Segment, ways: &[(Bounds, &'a Street)]) -> Option<&'a Street> {
    let middle = side.at(0.5);
    let inside = HalfPlane::behind(side);
    let is_before = |way: &&Street| {
        let (along, foot) = way.line().nearest(middle);
        foot.distance(middle) < way.half_width() + VERGE
            && inside.depth(foot) < -0.7 * foot.distance(middle)
            && way.line().at(along).1.dot(side.direction()).abs() > 0.8
    };
    let near = ways.iter().filter(|(bounds, _)| bounds.grown(VERGE).contains(middle)).map(|(_, way)| *way);
    near.filter(is_before).min_by_key(|way| way.class)
}

/// The runs of a block's edge that face a way.
fn frontages(block: &Region, ways: &[(Bounds, &Street)]) -> Vec<Vec<DVec2>> {
    let mut runs = Vec::new();
    for ring in block.rings() {
        let mut pieces: Vec<(Segment, bool)> = Vec::new();
        for side in Segment::ring(ring) {
            let count = (side.length() / PIECE).ceil();
            let parts = (0..count as u32)
                .map(|it| Segment::new(side.at(f64::from(it) / count), side.at(f64::from(it + 1) / count)));
            // A notch, such as the round end of a path leaves, breaks no frontage.
            pieces.extend(parts.map(|piece| (piece, side.length() < STRAIGHT || way_before(piece, ways).is_some())));
        }
        // A ring that faces ways all round is opened at its farthest corner.
        let away = |place: &usize| pieces[*place].0.from.distance(block.centroid());
        let corner = (0..pieces.len()).max_by(|a, b| away(a).total_cmp(&away(b)));
        let start = pieces.iter().position(|(_, is_faced)| !is_faced).or(corner).unwrap_or(0);
        pieces.rotate_left(start);
        let faced = pieces.split(|(_, is_faced)| !is_faced).filter(|run| !run.is_empty());
        runs.extend(
            faced.map(|run| std::iter::once(run[0].0.from).chain(run.iter().map(|(piece, _)| piece.to)).collect()),
        );
    }
    runs
}

/// Few straight lines that follow some points, each moved in until it lies on the land.
fn straightened(points: &[DVec2]) -> Vec<Segment> {
    let chord = Segment::new(points[0], points[points.len() - 1]);
    let farthest =
        (1..points.len() - 1).max_by(|&a, &b| chord.distance_to(points[a]).total_cmp(&chord.distance_to(points[b])));
    match farthest.filter(|&place| chord.distance_to(points[place]) > STRAIGHT) {
        Some(bend) => [straightened(&points[..=bend]), straightened(&points[bend..])].concat(),
        None if chord.length() < 0.1 => Vec::new(),
        None => {
            let inside = HalfPlane::behind(chord);
            let shift = inside.normal * points.iter().map(|&point| inside.depth(point)).fold(0.0, f64::max);
            vec![Segment::new(chord.from + shift, chord.to + shift)]
        }
    }
}

/// In no unit. People pass on main roads, near stops, shops and the park, and through the middle of a site.
fn footfall_at(line: Segment, way: &Street, site: &Site<'_>) -> f64 {
    /// The metres at which a place's pull has halved.
    const HALVING: f64 = 80.0;
    let pull = |place: &DVec2| 1.0 / (1.0 + line.distance_to(*place) / HALVING);
    let of_the_way = match way.class {
        StreetClass::Main if way.is_drawn => 4.0,
        StreetClass::Main => 2.0,
        _ if way.class.is_for_vehicles() || way.kind == Some(WayKind::Pedestrian) => 0.5,
        _ if way.is_drawn => 0.2,
        _ => -1.0,
    };
    of_the_way + 2.0 * site.attractions.iter().map(pull).fold(0.0, f64::max) + 3.0 * pull(&site.heart)
}
