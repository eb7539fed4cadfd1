//! Streets, paths, railways and streams: cut to the bounds, and then at every junction.

use borough_space::{Bounds, Polyline, Purpose, Rng, stored};
use glam::{DVec2, IVec2};
use rustc_hash::{FxHashMap, FxHashSet};

use super::permissions::access_of;
use super::{kinds, label_of, materials};
use crate::basemap::{Traffic, Way};
use crate::import::read::{Chain, Feature, Form};
use crate::import::shapes::clip;
use crate::import::tags::{Tags, length, number};
use crate::layout::{End, Permission, Structure, WayKind, position_id};

/// The width of a lane, and the least width of anything that has walls or a drop at its sides, in metres.
const LANE: f64 = 3.1;
const NARROWEST: f64 = 2.4;

/// A way's stretch inside the bounds, with a node for each of its points.
struct ClippedWay {
    way: Way,
    nodes: Vec<End>,
}

pub(super) fn of(features: &[Feature], crossings: &FxHashSet<IVec2>, bounds: Bounds) -> Vec<Way> {
    let mut stretches = Vec::new();
    for feature in features.iter().filter(|feature| matches!(feature.form, Form::Line | Form::Loop)) {
        if let Some(way) = described(feature) {
            stretches.extend(feature.chains.iter().flat_map(|chain| inside(&way, chain, bounds)));
        }
    }
    let mut uses = FxHashMap::<u64, u32>::default();
    for node in stretches.iter().filter(|it| it.way.kind != WayKind::Stream).flat_map(|it| &it.nodes) {
        *uses.entry(node.node).or_default() += 1;
    }
    let is_junction = |node: u64| uses.get(&node).is_some_and(|&count| count > 1);
    stretches.iter().flat_map(|stretch| stretch.pieces(is_junction, crossings)).collect()
}

/// All but its points.
fn described(Feature { id, tags, form, .. }: &Feature) -> Option<Way> {
    let kind = kinds::kind_of_way(tags)?;
    let (usual, structure) = (kind.usual(), structure_of(tags, kind));
    let is_an_area =
        *form == Form::Loop && (tags.has("area") || tags.text("highway") == "platform" || tags.has("man_made"));
    let is_out_of_sight = tags.has("indoor") || tags.is_off_the_street() && structure == Structure::Ground;
    if !usual.class.is_for_vehicles() && (is_an_area || is_out_of_sight && kind.is_street()) {
        return None;
    }
    let is_one_way = tags.has("oneway") || tags.text("junction") == "roundabout" || kind == WayKind::Motorway;
    let width = width_of(tags, kind, is_one_way);
    let pavement = match tags.text("sidewalk") {
        _ if !usual.class.is_for_vehicles() => 0.0,
        "no" | "none" => 0.0,
        "separate" => 1.0,
        _ => usual.pavement,
    };
    let access = access_of(tags, kind);
    let layer = match structure {
        Structure::Bridge => tags.layer().max(1),
        Structure::Tunnel => tags.layer().min(-1),
        _ => 0,
    };
    Some(Way {
        kind,
        structure,
        label: label_of(id, tags),
        points: Vec::new(),
        ends: [End::at(DVec2::ZERO); 2],
        width: (if structure.is_off_the_ground() { width.max(NARROWEST) } else { width } * 10.0).round() / 10.0,
        pavement: tags.get("borough:pavement").and_then(number).map_or(pavement, |own| own.clamp(0.0, 10.0)),
        surface: materials::paving(tags.text("surface")).filter(|_| kind.is_street()).unwrap_or(usual.surface),
        is_walkable: access.walk != Permission::No,
        traffic: Some(Traffic { access, lanes: lanes_of(tags).map(|lanes| lanes as u8) }),
        is_one_way,
        speed_limit: speed_of(tags.text("maxspeed")),
        layer,
        crossings: Vec::new(),
        levels: Vec::new(),
    })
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

fn inside(way: &Way, chain: &Chain, bounds: Bounds) -> Vec<ClippedWay> {
    let line: Vec<DVec2> = chain.points.iter().copied().map(stored::metres).collect();
    let node = |place: Option<usize>, point: DVec2| match place.and_then(|place| chain.nodes.get(place)) {
        Some(&id) => End { node: Rng::new(id as u64, Purpose::Ids).bits() >> 12, is_cut: false, osm: Some(id) },
        // Without ids, lines join where they share a point; but a bridge or a tunnel does only at its ends.
        None if way.layer != 0 && place.is_some_and(|place| place > 0 && place + 1 < line.len()) => {
            End { node: position_id(&[point, DVec2::splat(way.layer.into())]), ..End::at(point) }
        }
        None => End::at(point),
    };
    let stretch = |mut vertices: Vec<(DVec2, Option<usize>)>| {
        let [first, last] = [vertices[0].1, vertices[vertices.len() - 1].1];
        let is_cut = [first != Some(0) || chain.is_cut[0], last != Some(line.len() - 1) || chain.is_cut[1]];
        vertices.dedup_by_key(|(point, _)| *point);
        let nodes = vertices.iter().map(|&(point, place)| node(place, point)).collect();
        let points = vertices.into_iter().map(|(point, _)| point).collect();
        ClippedWay {
            way: Way { points, ends: is_cut.map(|is_cut| End { is_cut, ..way.ends[0] }), ..way.clone() },
            nodes,
        }
    };
    clip(&line, bounds).into_iter().map(|piece| stretch(piece.points.into_iter().zip(piece.places).collect())).collect()
}

impl ClippedWay {
    fn pieces(&self, is_junction: impl Fn(u64) -> bool, crossings: &FxHashSet<IVec2>) -> Vec<Way> {
        let last = self.nodes.len() - 1;
        let cuts: Vec<usize> = (0..=last).filter(|&i| i == 0 || i == last || is_junction(self.nodes[i].node)).collect();
        let piece = |&[from, to]: &[usize; 2]| {
            let points = self.way.points[from..=to].to_vec();
            let ends = [
                End { is_cut: from == 0 && self.way.ends[0].is_cut, ..self.nodes[from] },
                End { is_cut: to == last && self.way.ends[1].is_cut, ..self.nodes[to] },
            ];
            let alongs = Polyline(&points).measured().map(|(start, segment)| start + segment.length());
            let stations = std::iter::once(0.0).chain(alongs).zip(&points);
            let marked = stations.filter(|(_, point)| crossings.contains(&stored::centimetres(**point)));
            let crossings = marked.map(|(along, _)| (along * 100.0) as i32).collect();
            Way { label: self.way.label.clone(), levels: Vec::new(), points, ends, crossings, ..self.way }
        };
        cuts.array_windows().map(piece).collect()
    }
}
