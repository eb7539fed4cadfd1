//! Makes one building of those that a survey and a map both have. The survey gives the shape, and the map the use and the name.

use borough_space::Region;

use super::guess::{index_of, is_a_building, shape_of};
use super::read::{Feature, Form};
use crate::basemap::envelope;

/// Two outlines are of one building if they share this much of the smaller.
const SAME: f64 = 0.3;
/// A building goes if surer ones cover this much of it.
const COVERED: f64 = 0.5;
/// What holds for every house that one outline of a map has in it.
const SHARED_KEYS: [&str; 5] = ["building", "building:use", "building:levels", "building:material", "addr:street"];
/// What a survey in three dimensions knows better.
const SHAPE_KEYS: [&str; 5] = ["min_height", "building:min_level", "roof:shape", "roof:height", "roof:angle"];

/// How well the shape of a building is known.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum ShapeQuality {
    OpenStreetMap,
    Layer,
    Solid,
}

impl ShapeQuality {
    fn of(feature: &Feature) -> Self {
        match feature.id.osm() {
            _ if feature.solid.is_some() => Self::Solid,
            None => Self::Layer,
            Some(_) => Self::OpenStreetMap,
        }
    }
}

/// The features are in degrees. Gives how many buildings were there twice.
pub(super) fn merge(features: &mut Vec<Feature>) -> usize {
    // A map has its streets as lines, which say more than a city model's surfaces do.
    if features.iter().any(|it| it.form == Form::Line && it.tags.has("highway")) {
        features.retain(|it| !(it.tags.has("borough:surveyed_ground") && it.tags.has("highway")));
    }
    let buildings = || features.iter().enumerate().filter(|(_, it)| it.form != Form::Point && is_a_building(it));
    let Some(least) = buildings().map(|(_, it)| ShapeQuality::of(it)).reduce(|a, b| if b < a { b } else { a }) else {
        return 0;
    };
    if buildings().all(|(_, it)| ShapeQuality::of(it) == least) {
        return 0;
    }
    let mut shapes: Vec<(usize, ShapeQuality, Region)> =
        buildings().filter_map(|(place, it)| Some((place, ShapeQuality::of(it), shape_of(it)?))).collect();
    // What a map says thus reaches a solid by way of a layer.
    shapes.sort_by_key(|(_, source, _)| *source as u8);
    let index = index_of(shapes.iter().map(|(.., shape)| shape.bounds()));
    let mut is_gone = vec![false; features.len()];
    for (place, source, shape) in &shapes {
        let near = index.locate_in_envelope_intersecting(envelope(shape.bounds())).map(|entry| &shapes[entry.data]);
        let surer = near
            .filter(|other| other.1 > *source)
            .map(|(place, _, other)| (*place, shape.shared_area(other), other.area()));
        let mut surer: Vec<_> = surer.filter(|&(_, shared, area)| shared > SAME * area.min(shape.area())).collect();
        surer.sort_by(|a, b| b.1.total_cmp(&a.1).then(a.0.cmp(&b.0)));
        is_gone[*place] = surer.iter().map(|(_, shared, _)| shared).sum::<f64>() > COVERED * shape.area();
        for (rank, &(other, shared, area)) in surer.iter().enumerate() {
            // A kiosk in the corner of a large building says little of that.
            let Ok([own, other]) = features.get_disjoint_mut([*place, other]) else { continue };
            if shared > SAME * area {
                hand_over(own, other, rank == 0 && is_gone[*place]);
            }
        }
    }
    let mut gone = is_gone.iter();
    features.retain(|_| gone.next() == Some(&false));
    is_gone.iter().filter(|&&is_gone| is_gone).count()
}

/// Only one `is_heir` to the name, the flats and the shop, so that those count once.
fn hand_over(from: &Feature, to: &mut Feature, is_heir: bool) {
    if to.tags.text("building") == "yes" {
        to.tags.remove("building");
    }
    let mut tags = from.tags.clone();
    if is_heir {
        if to.id.osm().is_none() && from.id.osm().is_some() {
            to.id = from.id.clone();
        }
    } else {
        tags = SHARED_KEYS.iter().filter_map(|&key| Some((key, from.tags.get(key)?))).collect();
    }
    if to.solid.is_some() {
        for key in &SHAPE_KEYS {
            tags.remove(key);
        }
    }
    to.tags.add_missing(&tags);
}
