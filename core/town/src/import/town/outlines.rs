//! The outlines of buildings and of their parts, so that no ground is built on twice.

use borough_space::{Bounds, Region, stored};
use rstar::RTree;
use rstar::primitives::{GeomWithData, Rectangle};

use super::measures::Measures;
use super::ridges::Ridges;
use crate::basemap::envelope;
use crate::import::guess::{BuildingType, Guess, is_a_building};
use crate::import::read::{Feature, Form, Id, Solid};
use crate::import::tags::Tags;
use crate::import::{Findings, LONGEST_BUILDING, shapes};

/// Neighbours often overlap by a hair. That is left alone up to this many m², or this share of the smaller one.
const HAIR: f64 = 1.0;
const HAIR_SHARE: f64 = 0.02;
/// A building that is left with less than this share of its ground was a second drawing of the other.
const REMNANT: f64 = 0.15;

/// A building or a part of one, as it was mapped.
pub(super) struct Outline<'a> {
    pub(super) id: &'a Id,
    pub(super) key: u64,
    pub(super) solid: Option<&'a Solid>,
    pub(super) tags: Tags,
    pub(super) shape: Region,
    pub(super) measures: Measures,
}

pub(super) struct Outlines<'a> {
    /// Those that reach into the bounds.
    pub(super) buildings: Vec<(Outline<'a>, Guess)>,
    pub(super) parts: Vec<Outline<'a>>,
}

impl<'a> Outlines<'a> {
    /// `guesses` has a place for each feature.
    pub(super) fn of(
        features: &'a [Feature],
        guesses: &[Option<Guess>],
        bounds: Bounds,
        findings: &mut Findings,
    ) -> Self {
        let mut buildings = Vec::new();
        let mut parts = Vec::new();
        let ridges = Ridges::of(features);
        for (feature, guess) in features.iter().zip(guesses).filter(|(it, _)| it.form != Form::Point) {
            let is_building = is_a_building(feature);
            let is_part = feature.tags.has("building:part") && !feature.tags.has("building");
            let corners = feature.chains.iter().flat_map(|chain| &chain.points).map(|&corner| stored::metres(corner));
            let around = Bounds::of(&corners.filter(|_| is_building || is_part).collect::<Vec<_>>());
            if !(is_part || is_building && around.touches(bounds)) {
                continue;
            }
            let shape = match around.size().max_element() {
                ..LONGEST_BUILDING => whole_area(feature),
                _ => Err("is over 2 km long, which no building is"),
            };
            let mut outline = |shape: Region| {
                let measures = ridges.added_to(Measures::of(&feature.id, &feature.tags, findings), &shape);
                Outline {
                    id: &feature.id,
                    key: feature.key,
                    solid: feature.solid.as_deref(),
                    tags: feature.tags.clone(),
                    shape,
                    measures,
                }
            };
            match (shape, guess) {
                (Ok(shape), _) if is_part => parts.push(outline(shape)),
                (Ok(shape), Some(guess)) if shapes::reaches_into(&shape, bounds) => {
                    buildings.push((outline(shape), *guess))
                }
                (Ok(_), _) => {}
                (Err(cause), _) => findings.skip(&feature.id, cause),
            }
        }
        Self { buildings: without_overlaps(buildings, findings), parts }
    }
}

/// Where two stand on the same ground, it goes to a surveyed solid, then to the one with a mapped height, then to the taller, then to the larger.
fn without_overlaps<'a>(
    mut buildings: Vec<(Outline<'a>, Guess)>,
    findings: &mut Findings,
) -> Vec<(Outline<'a>, Guess)> {
    let rests_on_the_ground = |(outline, guess): &(Outline<'_>, Guess)| {
        outline.measures.base < 2.0 && !matches!(guess.kind, BuildingType::Underground | BuildingType::Canopy)
    };
    let solid = buildings.iter().enumerate().filter(|(_, it)| rests_on_the_ground(it));
    let entries =
        solid.map(|(index, (it, _))| GeomWithData::new(Rectangle::from_aabb(envelope(it.shape.bounds())), index));
    let index = RTree::bulk_load(entries.collect());
    let mut pairs: Vec<[usize; 2]> =
        index.intersection_candidates_with_other_tree(&index).map(|(a, b)| [a.data, b.data]).collect();
    pairs.retain(|[a, b]| a < b);
    pairs.sort_unstable();
    let mut is_gone = vec![false; buildings.len()];
    let mut mended = 0;
    for pair in pairs {
        let Ok([one, other]) = buildings.get_disjoint_mut(pair) else { continue };
        if pair.iter().any(|&it| is_gone[it]) || !overlap(&one.0.shape, &other.0.shape) {
            continue;
        }
        mended += 1;
        let claim = |(outline, guess): &(Outline<'_>, Guess), rival: &Region| {
            let top = outline.measures.about_floors().map(|floors| (floors * 10.0) as u32);
            (outline.solid.is_some(), has_the_outline_of(&outline.shape, rival), top, guess.area as u64)
        };
        let is_first_kept = claim(one, &other.0.shape) >= claim(other, &one.0.shape);
        let (keeper, loser) = if is_first_kept { (one, other) } else { (other, one) };
        let is_repeated = has_the_outline_of(&keeper.0.shape, &loser.0.shape);
        let rest = shapes::without(&loser.0.shape, [&keeper.0.shape].into_iter()).and_then(shapes::without_slivers);
        match rest.filter(|rest| !is_repeated && rest.area() > REMNANT * loser.0.shape.area()) {
            Some(rest) => loser.0.shape = rest,
            None => {
                is_gone[pair[usize::from(is_first_kept)]] = true;
                if is_repeated || loser.0.shape.area() > 0.7 * keeper.0.shape.area() {
                    take_over(keeper, loser);
                }
            }
        }
    }
    if mended > 0 {
        findings.notes.push(format!("overlaps of buildings counted once: {mended}"));
    }
    buildings.into_iter().zip(is_gone).filter(|(_, is_gone)| !is_gone).map(|(building, _)| building).collect()
}

fn overlap(one: &Region, other: &Region) -> bool {
    let least = HAIR.max(HAIR_SHARE * one.area().min(other.area()));
    let (a, b) = (one.bounds(), other.bounds());
    (a.max.min(b.max) - a.min.max(b.min)).element_product() > least && one.shared_area(other) > least
}

/// Whether `plain` is just an outer ring of `hollow`, as when a relation's outer way has the tags too.
fn has_the_outline_of(hollow: &Region, plain: &Region) -> bool {
    let is_the_same = |ring: &[glam::DVec2]| {
        (Region::inside(ring.to_vec()).area() - plain.area()).abs() < HAIR && Bounds::of(ring) == plain.bounds()
    };
    hollow.rings().count() > 1 && plain.rings().count() == 1 && hollow.polygons().any(|rings| is_the_same(rings[0]))
}

/// Of two drawings of one building, the one that stays gets whatever only the other says.
fn take_over((keeper, guess): &mut (Outline<'_>, Guess), (other, others_guess): &(Outline<'_>, Guess)) {
    keeper.tags.add_missing(&other.tags);
    if !keeper.measures.has_height() && other.measures.has_height() {
        keeper.measures = other.measures;
    }
    if guess.is_use_guessed && !others_guess.is_use_guessed {
        *guess = *others_guess;
    }
}

/// The ground of a feature that has all its nodes and is closed, or else why it has none.
pub(super) fn whole_area(feature: &Feature) -> Result<Region, &'static str> {
    let joined = shapes::join(&feature.chains);
    match feature.chains.iter().any(|chain| chain.is_cut != [false; 2]) {
        true if !joined.open.is_empty() => Err("lacks some of its nodes or ways"),
        false if !joined.open.is_empty() => Err("has an outline that is not closed"),
        _ => shapes::enclosed(&joined.rings, None).ok_or("has no area"),
    }
}
