//! Overpass's JSON, with `out body`, `skel`, `geom` or `center`.

use borough_space::document::InputError;
use glam::DVec2;
use serde_json::Value;

use super::restrictions::Role;
use super::store::{Member, Store, Vertex};
use super::values::as_text;
use crate::import::layers::items;
use crate::import::tags::Tags;
use crate::layout::OsmId;

/// A server that runs out of time or memory answers with success, part of the data, and a remark.
pub(super) fn check_remark(remark: &str) -> Result<(), InputError> {
    match remark.trim() {
        remark if remark.contains("error") => {
            Err(InputError::new(format!("the server did not finish its answer: {remark}")))
        }
        _ => Ok(()),
    }
}

pub(super) fn add_edges(edges: &Value, store: &mut Store) -> Result<(), InputError> {
    store.add_edges(["minlon", "minlat", "maxlon", "maxlat"].map(|key| edges[key].as_f64().unwrap_or(f64::NAN)))
}

pub(super) fn add(element: &Value, store: &mut Store) -> Result<(), InputError> {
    let kind = element["type"].as_str().unwrap_or("element");
    let Some(id) = element["id"].as_i64() else {
        store.skip(format!("a {kind}"), "has no id");
        return Ok(());
    };
    let mut tags = Tags::default();
    for (key, value) in element["tags"].as_object().into_iter().flatten() {
        tags.add(key, &as_text(value).unwrap_or_default());
    }
    // With `out center` a way may still list its nodes, but the file has none of them.
    match (kind, position(&element["center"]).filter(|_| element["geometry"].is_null())) {
        ("node", _) => store.add_node(id, position(element), || tags)?,
        ("way", Some(centre)) => store.add_point(OsmId::Way(id), centre, tags),
        ("relation", Some(centre)) => store.add_point(OsmId::Relation(id), centre, tags),
        ("way", None) => store.add_way(id, &vertices(element), tags)?,
        ("relation", None) => {
            let member = |member: &Value| {
                let role = Role::of(member["type"].as_str()?, member["role"].as_str().unwrap_or_default())?;
                Some(Member { id: member["ref"].as_i64()?, role, vertices: vertices(member) })
            };
            let members: Vec<Member> = items(&element["members"]).iter().filter_map(member).collect();
            store.add_relation(id, &members, tags)?;
        }
        _ => {}
    }
    Ok(())
}

fn vertices(way: &Value) -> Vec<Vertex> {
    let nodes = items(&way["nodes"]);
    let geometry = items(&way["geometry"]);
    let vertex = |index: usize| Vertex {
        node: nodes.get(index).and_then(Value::as_i64),
        at: geometry.get(index).and_then(position),
    };
    (0..nodes.len().max(geometry.len())).map(vertex).collect()
}

fn position(object: &Value) -> Option<DVec2> {
    object["lon"].as_f64().zip(object["lat"].as_f64()).map(DVec2::from)
}
