//! Parks, woods, squares and water, cut to the bounds; and the sea, from its coastline.

use borough_space::{Bounds, Polyline, Region, Window, stored};
use glam::DVec2;

use super::{kinds, label_of, materials, permissions, points};
use crate::basemap::SEA_LEVEL;
use crate::import::field::Bits;
use crate::import::read::{Chain, Feature, Form};
use crate::import::shapes::Joined;
use crate::import::{Findings, shapes};
use crate::layout::{Ground, GroundKind, Prop};

/// Green with a mapped tree for each so many m² has all its trees on the map.
const GROUND_A_TREE: f64 = 1500.0;

/// The largest first, so that what lies inside another shows. Only the sea has its level yet.
pub(super) fn of(
    features: &[Feature],
    props: &[Prop],
    built: &Bits,
    bounds: Bounds,
    findings: &mut Findings,
) -> Vec<Ground> {
    let trees = props.iter().filter(|prop| prop.kind.is_a_tree()).map(|tree| (tree.column.as_dvec2() + 0.5).to_array());
    let trees = rstar::RTree::bulk_load(trees.collect());
    let mut grounds = Vec::from_iter(sea(features, bounds));
    for feature @ Feature { id, tags, form, .. } in features
        .iter()
        .filter(|it| it.form != Form::Point && !it.tags.has("building") && !points::is_a_small_fountain(it))
    {
        // osmium writes every closed street as a polygon too.
        let is_area =
            tags.has("area") || *form == Form::Area && !matches!(id.osm(), Some(crate::layout::OsmId::Way(_)));
        let (kind, layer) =
            match kinds::kind_of_ground(tags, is_area).filter(|_| *form != Form::Line && !tags.has("tunnel")) {
                // It is paved over any water, as a pier is.
                Some(GroundKind::Square) if tags.has("bridge") => (GroundKind::Pier, tags.layer().max(1)),
                Some(kind) if !tags.is_off_the_street() && !tags.has("bridge") => (kind, 0),
                _ => continue,
            };
        match shape_of(feature, kind, built, bounds) {
            Ok(Some(shape)) => {
                let near = trees.locate_in_envelope_intersecting(crate::basemap::envelope(shape.bounds()));
                let has_own_trees = matches!(kind, GroundKind::Park | GroundKind::Garden | GroundKind::Grass)
                    && near.filter(|&&tree| shape.contains(tree.into())).count() as f64 * GROUND_A_TREE > shape.area();
                let is_paved =
                    matches!(kind, GroundKind::Square | GroundKind::CarPark | GroundKind::Pitch | GroundKind::Pier);
                let surface = materials::paving(tags.text("surface")).filter(|_| is_paved).unwrap_or(kind.surface());
                let (label, walk) = (label_of(id, tags), permissions::walk_on_ground(tags));
                grounds.push(Ground {
                    label,
                    surface,
                    has_own_trees,
                    layer,
                    walk,
                    fame: kinds::fame(tags),
                    ..Ground::new(kind, shape)
                });
            }
            Ok(None) => {}
            Err(cause) => findings.skip(id, cause),
        }
    }
    grounds.sort_by_cached_key(|ground| std::cmp::Reverse(ground.shape.area() as u64));
    grounds
}

/// `None` if none of it is inside the bounds.
fn shape_of(feature: &Feature, kind: GroundKind, built: &Bits, bounds: Bounds) -> Result<Option<Region>, &'static str> {
    let mut joined = shapes::join(&feature.chains);
    let is_cut = feature.chains.iter().any(|chain| chain.is_cut != [false; 2]);
    if joined.open.is_empty() {
        return Ok(shapes::enclosed(&joined.rings, Some(bounds)));
    }
    match (feature.form, kind) {
        _ if !is_cut => Err("has an outline that is not closed"),
        // An extract has dropped the nodes beyond its edge, which leaves the rest in their order.
        (Form::Loop, _) => {
            joined.rings = vec![feature.chains.iter().flat_map(|chain| &chain.points).copied().collect()];
            Ok(shapes::enclosed(&joined.rings, Some(bounds)))
        }
        // A lake or a river has lost its far shores. Its side of those that are left is the one without houses.
        (_, GroundKind::Water) => {
            let [Some(one), Some(other)] = shapes::sides_of(joined, bounds) else { return Ok(None) };
            let key = |side: &Region| (built_share(side, built), side.area());
            Ok(Some(if key(&one) <= key(&other) { one } else { other }))
        }
        _ => Err("lacks some of its nodes or ways"),
    }
}

fn built_share(shape: &Region, built: &Bits) -> f64 {
    /// Metres between the points that are looked at.
    const GRAIN: f64 = 8.0;
    let Bounds { min, max } = shape.bounds();
    let runs = shape.runs_of_cells(Window::over(Bounds::new(min / GRAIN, max / GRAIN)), GRAIN);
    let cells = runs.iter().flat_map(|run| run.columns());
    cells.filter(|cell| built.holds((cell.as_dvec2() + 0.5) * GRAIN)).count() as f64 / shape.area()
}

/// A coastline runs with the land on its left.
fn sea(features: &[Feature], bounds: Bounds) -> Option<Ground> {
    /// Points beside the coast that vote on which side is the sea.
    const VOTERS: usize = 41;
    let coasts = features
        .iter()
        .filter(|it| it.tags.text("natural") == "coastline" && matches!(it.form, Form::Line | Form::Loop));
    let chains: Vec<Chain> = coasts.flat_map(|coast| coast.chains.clone()).collect();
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
    Some(Ground { level: SEA_LEVEL, ..Ground::new(GroundKind::Water, shape) })
}
