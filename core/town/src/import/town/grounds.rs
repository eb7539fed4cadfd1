//! Parks, woods, squares and water, cut to the bounds; and the sea, from its coastline.

use borough_space::{Bounds, Polyline, Purpose, Region, Rng, stored};
use glam::DVec2;
use rustc_hash::FxHashSet;

use super::{Ids, kinds, label_of, materials, permissions, points};
use crate::basemap::{SEA_LEVEL, envelope};
use crate::import::chain::Chain;
use crate::import::extent::{Extent, Scope};
use crate::import::read::{Feature, Form, PackedFeatures};
use crate::import::shapes::Joined;
use crate::import::{Findings, shapes};
use crate::layout::{Ground, GroundKind, OsmId, Prop};

/// Green with a mapped tree for each so many m² has all its trees on the map.
const GROUND_A_TREE: f64 = 1500.0;

/// The sea and every other water of the whole town. They are made once, so that all patches of a city have the same shores.
/// Only the sea has its level yet.
pub(in crate::import) fn waters(all: &PackedFeatures, extent: &Extent, findings: &mut Findings) -> Vec<Ground> {
    /// The most buildings that are asked on which side of a shore the land lies.
    const ASKED: usize = 3000;
    let near = extent.degrees_within(0.0);
    let mut seen = FxHashSet::default();
    let summaries = || all.summaries().filter(|it| it.form != Form::Point && it.degrees().touches(near));
    let is_wet = |it: &Feature| is_a_coast(it) || kind_by_tags(it).is_some_and(|(kind, _)| kind == GroundKind::Water);
    let wet = summaries().filter(|it| !it.is_a_building).map(|it| all.unpack(it)).filter(is_wet);
    let mut features: Vec<Feature> = wet.filter(|feature| seen.insert(feature.fingerprint())).collect();
    for feature in &mut features {
        extent.place(feature);
    }
    let buildings: Vec<DVec2> = summaries().filter(|it| it.is_a_building).map(|it| it.degrees().centre()).collect();
    let houses_in = |bounds: Bounds| {
        let corners = bounds.corners().map(|corner| extent.globe.degrees(corner).unwrap_or_default());
        let near: Vec<&DVec2> = buildings.iter().filter(|&&it| Bounds::of(&corners).contains(it)).collect();
        near.iter().step_by(near.len().div_ceil(ASKED).max(1)).filter_map(|&&it| extent.globe.point(it)).collect()
    };
    let mut waters = Vec::from_iter(sea(&features, extent.town));
    let mut ids = Ids::default();
    for feature in features.iter().filter(|it| kind_of(it).is_some_and(|(kind, _)| kind == GroundKind::Water)) {
        let shape = shape_of(feature, extent.town, |shores| side_without_houses(shores, extent, houses_in));
        waters.extend(ground(feature, (GroundKind::Water, 0), shape, &mut ids, findings));
    }
    waters
}

/// Those on the land that is being made, the largest first, so that what lies inside another shows.
pub(super) fn of(
    features: &[Feature],
    props: &[Prop],
    waters: &[Ground],
    extent: &Extent,
    findings: &mut Findings,
) -> Vec<Ground> {
    let trees = props.iter().filter(|prop| prop.kind.is_a_tree()).map(|tree| (tree.column.as_dvec2() + 0.5).to_array());
    let trees = rstar::RTree::bulk_load(trees.collect());
    let mut ids = Ids::default();
    let mut grounds: Vec<Ground> = waters.iter().filter(|it| it.shape.bounds().touches(extent.land)).cloned().collect();
    for feature in features {
        let Some(kind) = kind_of(feature).filter(|(kind, _)| *kind != GroundKind::Water) else { continue };
        let shape = shape_of(feature, extent.town, |_| Err("lacks some of its nodes or ways"));
        let Some(mut ground) = ground(feature, kind, shape, &mut ids, findings) else { continue };
        let near = trees.locate_in_envelope_intersecting(envelope(ground.shape.bounds()));
        ground.has_own_trees = matches!(ground.kind, GroundKind::Park | GroundKind::Garden | GroundKind::Grass)
            && near.filter(|&&tree| ground.shape.contains(tree.into())).count() as f64 * GROUND_A_TREE
                > ground.shape.area();
        grounds.push(ground);
    }
    grounds.sort_by_cached_key(|ground| std::cmp::Reverse(ground.shape.area() as u64));
    grounds
}

/// What covers a feature's ground, and on which layer; unless it is no ground.
fn kind_of(feature: &Feature) -> Option<(GroundKind, i8)> {
    kind_by_tags(feature).filter(|_| !points::is_a_small_fountain(feature))
}

/// The same whatever its size, which is not known until it has been placed.
fn kind_by_tags(Feature { id, tags, form, .. }: &Feature) -> Option<(GroundKind, i8)> {
    if matches!(form, Form::Point | Form::Line) || tags.has("building") || tags.has("tunnel") {
        return None;
    }
    // osmium writes every closed street as a polygon too.
    let is_area = tags.has("area") || *form == Form::Area && !matches!(id.osm(), Some(OsmId::Way(_)));
    match kinds::kind_of_ground(tags, is_area)? {
        // It is paved over any water, as a pier is.
        GroundKind::Square if tags.has("bridge") => Some((GroundKind::Pier, tags.layer().max(1))),
        kind => (!tags.is_off_the_street() && !tags.has("bridge")).then_some((kind, 0)),
    }
}

/// A feature's ground if it has any inside the town, or else why that cannot be told.
type Shaped = Result<Option<Region>, &'static str>;

fn ground(
    feature: &Feature,
    (kind, layer): (GroundKind, i8),
    shape: Shaped,
    ids: &mut Ids,
    findings: &mut Findings,
) -> Option<Ground> {
    let id = &feature.id;
    let tags = &feature.tags;
    let shape = shape.inspect_err(|cause| findings.skip(id, *cause)).ok()??;
    let is_paved = matches!(kind, GroundKind::Square | GroundKind::CarPark | GroundKind::Pitch | GroundKind::Pier);
    Some(Ground {
        id: ids.take(Rng::new(feature.key, Purpose::Ids)),
        label: label_of(id, tags),
        surface: materials::paving(tags.text("surface")).filter(|_| is_paved).unwrap_or(kind.surface()),
        layer,
        walk: permissions::walk_on_ground(tags),
        fame: kinds::fame(tags),
        ..Ground::new(kind, shape)
    })
}

/// `close` makes what it can of an area that has lost some of its ways.
fn shape_of(feature: &Feature, bounds: Bounds, close: impl FnOnce(Joined) -> Shaped) -> Shaped {
    let joined = shapes::join(&feature.chains);
    match feature.form {
        _ if joined.open.is_empty() => Ok(shapes::enclosed(&joined.rings, Some(bounds))),
        _ if feature.chains.iter().all(|chain| chain.is_cut == [false; 2]) => Err("has an outline that is not closed"),
        // An extract has dropped the nodes beyond its edge, which leaves the rest in their order.
        Form::Loop => {
            let ring = feature.chains.iter().flat_map(|chain| &chain.points).copied().collect();
            Ok(shapes::enclosed(&[ring], Some(bounds)))
        }
        _ => close(joined),
    }
}

/// A lake or a river has lost its far shores. Its side of those that are left is the one without houses.
fn side_without_houses(shores: Joined, extent: &Extent, houses_in: impl Fn(Bounds) -> Vec<DVec2>) -> Shaped {
    /// In metres. A shore that stops farther than this from a city's edge was not cut by that edge, and must not flood all
    /// that lies between.
    const NEAR_THE_EDGE: f64 = 2000.0;
    let mut frame = extent.town;
    if extent.scope == Scope::City {
        let own =
            Bounds::of(&shores.open.iter().flatten().copied().map(stored::metres).collect::<Vec<DVec2>>()).grown(1.0);
        frame.min = DVec2::select((own.min - frame.min).cmpgt(DVec2::splat(NEAR_THE_EDGE)), own.min, frame.min);
        frame.max = DVec2::select((frame.max - own.max).cmpgt(DVec2::splat(NEAR_THE_EDGE)), own.max, frame.max);
    }
    let [Some(one), Some(other)] = shapes::sides_of(shores, frame) else { return Ok(None) };
    let houses = houses_in(frame);
    let key = |side: &Region| {
        (houses.iter().filter(|&&house| side.contains(house)).count() as f64 / side.area(), side.area())
    };
    Ok(Some(if key(&one) <= key(&other) { one } else { other }))
}

fn is_a_coast(feature: &Feature) -> bool {
    feature.tags.text("natural") == "coastline" && matches!(feature.form, Form::Line | Form::Loop)
}

/// A coastline runs with the land on its left.
fn sea(features: &[Feature], bounds: Bounds) -> Option<Ground> {
    /// Points beside the coast that vote on which side is the sea.
    const VOTERS: usize = 41;
    let chains: Vec<Chain> =
        features.iter().filter(|it| is_a_coast(it)).flat_map(|coast| coast.chains.clone()).collect();
    let mut offshore: Vec<DVec2> = Vec::new();
    for chain in &chains {
        let line: Vec<DVec2> = chain.points.iter().copied().map(stored::metres).collect();
        for piece in shapes::clip(&line, bounds) {
            offshore
                .extend(Polyline(&piece.points).segments().map(|side| side.at(0.5) + side.direction().perp() * 0.3));
        }
    }
    let joined: Joined = Some(shapes::join(&chains)).filter(|_| !offshore.is_empty())?;
    let votes = |side: &Region| {
        offshore.iter().step_by(offshore.len().div_ceil(VOTERS)).filter(|&&at| side.contains(at)).count()
    };
    let shape = shapes::sides_of(joined, bounds).into_iter().flatten().max_by_key(votes)?;
    Some(Ground { id: 1, level: SEA_LEVEL, ..Ground::new(GroundKind::Water, shape) })
}
