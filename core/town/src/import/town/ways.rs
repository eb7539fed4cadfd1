//! Streets, paths, railways and streams: cut to the bounds, and then at every junction.

use borough_space::{Bounds, Polyline, Purpose, Rng, stored};
use glam::{DVec2, IVec2};
use rustc_hash::{FxHashMap, FxHashSet};

use super::points::Points;
use super::{Ids, junctions, kinds, label_of, materials, permissions};
use crate::basemap::{Traffic, Way};
use crate::import::Findings;
use crate::import::chain::Chain;
use crate::import::extent::Extent;
use crate::import::read::{Feature, Form};
use crate::import::shapes::{clip, snapped};
use crate::import::tags::{Tags, length, number};
use crate::layout::{Access, End, Permission, Structure, WayKind, position_id};

/// The width of a lane, and the least width of anything that has walls or a drop at its sides, in metres.
const LANE: f64 = 3.1;
const NARROWEST: f64 = 2.4;
/// An extract may have dropped the next node of a way that comes this many metres near its edge.
const NEAR_THE_EDGE: f64 = 100.0;

/// A way's stretch inside the bounds, with a node for each of its points.
struct ClippedWay {
    way: Way,
    nodes: Vec<End>,
    is_indoors: bool,
}

/// Those that are built, and those indoors.
pub(super) fn of(features: &[Feature], points: &Points, extent: &Extent, findings: &mut Findings) -> [Vec<Way>; 2] {
    let mut lines: Vec<(Way, bool, Chain)> = Vec::new();
    for feature in features.iter().filter(|feature| matches!(feature.form, Form::Line | Form::Loop)) {
        let Some((way, is_indoors)) = described(feature) else { continue };
        if way.kind.is_street() && lacks_a_node(feature, extent.town) {
            findings.skip(&feature.id, "lacks a node inside the bounds, so a stretch of it is missing");
        }
        for chain in &feature.chains {
            let chain = if is_drawn_backward(&feature.tags) { chain.reversed() } else { chain.clone() };
            lines.push((
                Way { points: chain.points.iter().copied().map(stored::metres).collect(), ..way.clone() },
                is_indoors,
                chain,
            ));
        }
    }
    // OpenStreetMap's ways are joined just where they share a node. Roads without level junctions are left as they are too.
    let is_loose = |way: &Way| {
        way.label.osm.is_none()
            && way.layer == 0
            && way.kind.is_street()
            && !matches!(way.kind, WayKind::Motorway | WayKind::Trunk)
    };
    let loose = lines.iter_mut().filter(|(way, _, chain)| is_loose(way) && chain.nodes.is_empty());
    let joined = junctions::join(&mut loose.map(|(way, ..)| &mut way.points).collect::<Vec<_>>());
    if joined > 0 {
        findings.notes.push(format!("streets joined where they meet without a shared point: {joined}"));
    }
    let stretches = lines.iter().flat_map(|(way, is_indoors, chain)| inside(way, *is_indoors, chain, extent));
    let stretches = without_repeats(stretches.collect());
    let mut uses = FxHashMap::<u64, NodeUse>::default();
    for stretch in stretches.iter().filter(|it| it.way.kind != WayKind::Stream) {
        for (place, node) in stretch.nodes.iter().enumerate() {
            let used = uses.entry(node.node).or_default();
            used.count += 1;
            used.ends += u32::from(place == 0 || place == stretch.nodes.len() - 1);
        }
    }
    let mut ids = Ids::default();
    [false, true].map(|is_indoors| {
        let own = stretches.iter().filter(|it| it.is_indoors == is_indoors);
        let pieces = own.flat_map(|it| it.pieces(&uses, points, extent, &mut ids));
        pieces.filter(|way| Bounds::of(&way.points).touches(extent.bounds)).collect()
    })
}

/// How many ways have a node, and how many of those end there.
#[derive(Clone, Copy, Default)]
struct NodeUse {
    count: u32,
    ends: u32,
}

/// All but its points, and whether it is indoors. Its id is the feature's key for now.
fn described(Feature { id, key, tags, form, .. }: &Feature) -> Option<(Way, bool)> {
    let is_a_corridor = matches!(tags.text("highway"), "corridor" | "elevator");
    let kind = kinds::kind_of_way(tags).or(is_a_corridor.then_some(WayKind::Footway))?;
    let usual = kind.usual();
    let structure = structure_of(tags, kind);
    let is_an_area =
        *form == Form::Loop && (tags.has("area") || tags.text("highway") == "platform" || tags.has("man_made"));
    let is_out_of_sight = is_a_corridor
        || tags.has("indoor")
        || tags.is_off_the_street() && (structure == Structure::Ground || is_an_area);
    // A hall under the ground is walked along its edge.
    let is_indoors = !usual.class.is_for_vehicles()
        && kind.is_street()
        && (is_out_of_sight || is_an_area && structure == Structure::Tunnel);
    let access = permissions::on_way(tags, kind);
    if is_indoors && access.walk == Permission::No || !is_indoors && is_an_area && !usual.class.is_for_vehicles() {
        return None;
    }
    let is_one_way = match tags.text("oneway") {
        "" => matches!(tags.text("junction"), "roundabout" | "circular") || kind == WayKind::Motorway,
        value => matches!(value, "yes" | "true" | "1" | "-1" | "reverse"),
    };
    let width = width_of(tags, kind, is_one_way);
    let layer = match structure {
        Structure::Bridge => tags.layer().max(1),
        Structure::Tunnel => tags.layer().min(-1),
        _ => 0,
    };
    let way = Way {
        id: *key,
        kind,
        structure,
        label: label_of(id, tags),
        points: Vec::new(),
        ends: [End::at(DVec2::ZERO); 2],
        width: (if structure.is_off_the_ground() { width.max(NARROWEST) } else { width } * 10.0).round() / 10.0,
        pavement: tags
            .get("borough:pavement")
            .and_then(number)
            .map_or(pavement_of(tags, kind), |own| own.clamp(0.0, 10.0)),
        surface: materials::paving(tags.text("surface")).filter(|_| kind.is_street()).unwrap_or(usual.surface),
        is_walkable: access.walk != Permission::No,
        traffic: Some(Traffic {
            access,
            lanes: lanes_of(tags).map(|lanes| lanes as u8),
            is_link: tags.text("highway").ends_with("_link"),
            has_contraflow: tags.text("oneway:bicycle") == "no" || tags.text("cycleway").starts_with("opposite"),
        }),
        turn_bans: Vec::new(),
        is_one_way,
        speed_limit: speed_of(tags.text("maxspeed")),
        layer,
        crossings: Vec::new(),
        levels: Vec::new(),
    };
    Some((way, is_indoors))
}

/// Whether its traffic runs from its last node to its first.
fn is_drawn_backward(tags: &Tags) -> bool {
    matches!(tags.text("oneway"), "-1" | "reverse")
}

/// Whether it breaks off where no extract would have cut it.
fn lacks_a_node(feature: &Feature, bounds: Bounds) -> bool {
    let is_well_inside = |point: IVec2| bounds.grown(-NEAR_THE_EDGE).contains(stored::metres(point));
    let [from, to] = [|chain: &Chain| chain.points[chain.points.len() - 1], |chain: &Chain| chain.points[0]];
    let has_a_gap =
        feature.chains.array_windows().any(|[before, after]| is_well_inside(from(before)) && is_well_inside(to(after)));
    let stops_short = |chain: &Chain| {
        chain.is_cut != [false; 2]
            && chain.points.iter().all(|&at| bounds.grown(-4.0 * NEAR_THE_EDGE).contains(stored::metres(at)))
    };
    has_a_gap || feature.chains.iter().any(stops_short)
}

/// The width on each side, which is that of the side that has more.
fn pavement_of(tags: &Tags, kind: WayKind) -> f64 {
    let on_one_side = |key: &str| match [key, "sidewalk:both", "sidewalk"].iter().find_map(|key| tags.get(key)) {
        _ if !kind.usual().class.is_for_vehicles() => 0.0,
        Some("no" | "none") => 0.0,
        Some("separate") => 1.0,
        _ => kind.usual().pavement,
    };
    f64::max(on_one_side("sidewalk:left"), on_one_side("sidewalk:right"))
}

fn structure_of(tags: &Tags, kind: WayKind) -> Structure {
    match tags.text("tunnel") {
        _ if kind == WayKind::Stream => Structure::Ground,
        "building_passage" => Structure::Passage,
        _ if tags.has("bridge") => Structure::Bridge,
        _ if tags.has("tunnel") || tags.text("location") == "underground" => Structure::Tunnel,
        _ if tags.has("covered") && !tags.is_off_the_street() => Structure::Passage,
        _ => Structure::Ground,
    }
}

fn width_of(tags: &Tags, kind: WayKind, is_one_way: bool) -> f64 {
    let usual = kind.usual();
    let mapped = tags.get("width").and_then(length).filter(|width| (0.3..=60.0).contains(width));
    match (mapped, lanes_of(tags)) {
        _ if matches!(kind, WayKind::Rail | WayKind::Tram) => usual.width,
        (Some(width), _) => width.max(1.5),
        _ if matches!(tags.text("waterway"), "river" | "canal") => 6.0,
        _ if !usual.class.is_for_vehicles() => usual.width,
        (None, Some(lanes)) => LANE * lanes + 1.0,
        (None, None) if tags.text("highway").ends_with("_link") => 1.5 * LANE,
        (None, None) => usual.width * if is_one_way { 0.75 } else { 1.0 },
    }
}

fn lanes_of(tags: &Tags) -> Option<f64> {
    tags.get("lanes").and_then(number).filter(|lanes| (1.0..=12.0).contains(lanes))
}

/// In km/h.
fn speed_of(text: &str) -> Option<u8> {
    let speed = text.strip_suffix("mph").map_or_else(|| number(text), |miles| Some(number(miles)? * 1.609))?;
    (1.0..=255.0).contains(&speed).then(|| speed.round() as u8)
}

/// `chain` has the nodes of the way's points, if the data has any.
fn inside(way: &Way, is_indoors: bool, chain: &Chain, extent: &Extent) -> Vec<ClippedWay> {
    let (line, own_places): (Vec<DVec2>, Vec<Option<usize>>) =
        with_points_on_seams(&way.points, extent).into_iter().unzip();
    let node = |place: Option<usize>, point: DVec2| match place.and_then(|place| chain.nodes.get(place)) {
        Some(&id) => End { node: Rng::new(id as u64, Purpose::Ids).bits() >> 12, osm: Some(id), ..End::at(point) },
        // Without ids, lines join where they share a point; but a bridge or a tunnel does only at its ends.
        None if way.layer != 0 && place.is_some_and(|place| place > 0 && place + 1 < way.points.len()) => {
            End { node: position_id(&[point, DVec2::splat(way.layer.into())]), ..End::at(point) }
        }
        None => End::at(point),
    };
    let stretch = |mut vertices: Vec<(DVec2, Option<usize>)>| {
        let [first, last] = [vertices[0].1, vertices[vertices.len() - 1].1];
        let is_cut = [first != Some(0) || chain.is_cut[0], last != Some(line.len() - 1) || chain.is_cut[1]];
        vertices.dedup_by_key(|(point, _)| *point);
        let mut nodes: Vec<End> =
            vertices.iter().map(|&(point, place)| node(place.and_then(|it| own_places[it]), point)).collect();
        nodes[0].is_cut = is_cut[0];
        nodes[vertices.len() - 1].is_cut |= is_cut[1];
        ClippedWay {
            way: Way { points: vertices.into_iter().map(|(point, _)| point).collect(), ..way.clone() },
            nodes,
            is_indoors,
        }
    };
    clip(&line, extent.town)
        .into_iter()
        .map(|piece| stretch(piece.points.into_iter().zip(piece.places).collect()))
        .collect()
}

/// Each point of a line with its place, and between them a point wherever it crosses a seam. Both patches find the same one.
fn with_points_on_seams(line: &[DVec2], extent: &Extent) -> Vec<(DVec2, Option<usize>)> {
    let mut points = vec![(line[0], Some(0))];
    for (&[from, to], place) in line.array_windows().zip(1..) {
        let seams = [0, 1].into_iter().flat_map(|axis| extent.seams[axis].iter().map(move |seam| (axis, seam)));
        let shares = seams.map(|(axis, seam)| (seam - from[axis]) / (to - from)[axis]);
        let mut shares: Vec<f64> = shares.filter(|&share| share > 0.0 && share < 1.0).collect();
        shares.sort_by(f64::total_cmp);
        let crossings = shares.into_iter().map(|share| snapped(from.lerp(to, share)));
        points.extend(crossings.filter(|point| ![from, to].contains(point)).map(|point| (point, None)));
        points.push((to, Some(place)));
    }
    points
}

/// Where two streets run between the same two nodes, only the greater stays, unless the other lets more people through.
fn without_repeats(stretches: Vec<ClippedWay>) -> Vec<ClippedWay> {
    let mut order: Vec<usize> =
        (0..stretches.len()).filter(|&it| stretches[it].way.kind.is_street() && !stretches[it].is_indoors).collect();
    order.sort_by_key(|&it| (stretches[it].way.kind as u8, std::cmp::Reverse(stretches[it].nodes.len())));
    let mut first_there = FxHashMap::default();
    let mut repeats = FxHashSet::default();
    for index in order {
        let ClippedWay { way, nodes, .. } = &stretches[index];
        for (place, [from, to]) in nodes.array_windows().enumerate() {
            let key = (from.node.min(to.node), from.node.max(to.node), way.layer);
            let walk = way.traffic.map(|traffic| traffic.access.walk);
            if first_there.get(&key).is_some_and(|&theirs| theirs <= walk) {
                repeats.insert((index, place));
            }
            first_there.entry(key).or_insert(walk);
        }
    }
    let mut kept = Vec::with_capacity(stretches.len());
    for (index, stretch) in stretches.iter().enumerate() {
        let last = stretch.nodes.len() - 1;
        let mut start = 0;
        for place in (0..=last).filter(|&place| place == last || repeats.contains(&(index, place))) {
            if place > start {
                let way = Way { points: stretch.way.points[start..=place].to_vec(), ..stretch.way.clone() };
                kept.push(ClippedWay { way, nodes: stretch.nodes[start..=place].to_vec(), ..*stretch });
            }
            start = place + 1;
        }
    }
    kept
}

impl ClippedWay {
    /// From each junction, barrier or seam to the next.
    fn pieces(&self, uses: &FxHashMap<u64, NodeUse>, known: &Points, extent: &Extent, ids: &mut Ids) -> Vec<Way> {
        let last = self.nodes.len() - 1;
        let used = |place: usize| uses.get(&self.nodes[place].node).copied().unwrap_or_default();
        // A gate that is mapped on a junction closes the drive that ends there, and not the street that passes it.
        let access_at = |place: usize| match known.barriers.get(&stored::centimetres(self.way.points[place])) {
            Some(&access) if self.way.kind.is_street() && (place == 0 || place == last || used(place).ends == 0) => {
                access
            }
            _ => Access::ALL,
        };
        let is_on_a_seam = |place: usize| (0..2).any(|axis| extent.seams[axis].contains(&self.way.points[place][axis]));
        let is_a_cut = |&place: &usize| {
            place == 0
                || place == last
                || used(place).count > 1
                || access_at(place) != Access::ALL
                || is_on_a_seam(place)
        };
        // A point that has no node is known by its place in the line, which no origin changes.
        let name_of = |place: usize| match self.nodes[place] {
            End { osm: Some(node), .. } => node as u64,
            End { node, .. } if self.way.label.osm.is_some() || is_on_a_seam(place) => node,
            _ => place as u64,
        };
        let piece = |&[from, to]: &[usize; 2]| {
            let points = self.way.points[from..=to].to_vec();
            let ends = [from, to].map(|place| End { access: access_at(place), ..self.nodes[place] });
            let alongs = Polyline(&points).measured().map(|(start, segment)| start + segment.length());
            let stations = std::iter::once(0.0).chain(alongs).zip(&points);
            let marked = stations.filter(|(_, point)| known.crossings.contains(&stored::centimetres(**point)));
            let crossings = marked.map(|(along, _)| (along * 100.0) as i32).collect();
            let id = ids.take(Rng::new(self.way.id, Purpose::Ids).with(name_of(from)).with(name_of(to)));
            Way {
                id,
                label: self.way.label.clone(),
                levels: Vec::new(),
                turn_bans: Vec::new(),
                points,
                ends,
                crossings,
                ..self.way
            }
        };
        (0..=last).filter(is_a_cut).collect::<Vec<usize>>().array_windows().map(piece).collect()
    }
}
