//! `plan`: one megachunk's layout. Points are `[x, z]` in metres, to the centimetre.

use std::collections::BTreeMap;

use borough_core::cli::{Failure, WorldFlags};
use borough_core::study::export::json::{labelled, point, rounded};
use borough_core::{Atlas, MEGACHUNK_SIDE, MegachunkPos, Street};
use glam::{DVec2, IVec2};
use serde_json::{Value, json};

use crate::report::Report;

/// A lot's street lies within this many metres of any part of it.
const REACH: f64 = 300.0;

pub fn run(flags: &WorldFlags, report: &mut Report<'_>) -> Result<(), Failure> {
    let at = MegachunkPos::containing(flags.centre());
    let scenario = flags.scenario()?;
    let credit = scenario.attribution();
    let mut atlas = Atlas::new(scenario);
    let plan = atlas.megachunk(at);
    let around = atlas.layout(at.bounds().grown(REACH));
    let mut streets = plan.streets();
    let is_cited = |street: &&Street| plan.lots().any(|lot| lot.has_boundary() && lot.street == street.id);
    streets.extend(around.streets.iter().map(|street| &**street).filter(is_cited));
    streets.sort_by_key(|street| (street.class, street.id));
    streets.dedup_by_key(|street| street.id);
    let mut owned = BTreeMap::<u64, u32>::new();
    for index in 0..MEGACHUNK_SIDE * MEGACHUNK_SIDE {
        *owned
            .entry(plan.owner(at.origin() + IVec2::new(index % MEGACHUNK_SIDE, index / MEGACHUNK_SIDE)).id)
            .or_default() += 1;
    }
    // Whole outlines are for programs; a reader gets the rest.
    let shape = |points: &[DVec2]| report.is_json.then(|| points.iter().copied().map(point).collect::<Value>());
    let cells = plan.neighbourhoods().filter_map(|cell| {
        let columns = owned.get(&cell.id)?;
        let mut fields = json!({
            "id": cell.id,
            "site": point(cell.site),
            "pattern": cell.pattern,
            "columns": columns,
            "outline": shape(cell.outline()),
        });
        if let Some(name) = &cell.name {
            fields["name"] = name.as_str().into();
        }
        Some(fields)
    });
    let streets = streets.into_iter().map(|street| {
        let fields = json!({
            "id": street.id,
            "class": street.class.name(),
            "width_m": street.width,
            "pavement_m": street.pavement,
            "length_m": rounded(street.length(), 1),
            "from": point(street.points[0]),
            "to": point(street.points[street.points.len() - 1]),
            "points": shape(&street.points),
        });
        labelled(fields, &street.label)
    });
    let lots = plan.lots().filter(|lot| lot.has_boundary()).map(|lot| {
        json!({ "id": lot.id, "use": lot.purpose.name(), "area_m2": lot.area().round(), "street": lot.street, "outline": shape(lot.outline()) })
    });
    let buildings = plan.lots().filter_map(|lot| {
        let building = lot.building.as_ref().filter(|building| building.bounds().touches(at.bounds()))?;
        let fields = json!({
            "id": building.id,
            "style": building.style.name(),
            "use": lot.purpose.name(),
            "floors": building.floors,
            "height_m": building.height(),
            "door": building.entrance().map(|_| building.door.to_array()),
            "lot": lot.has_boundary().then_some(lot.id),
            "outline": shape(building.outline()),
        });
        Some(labelled(fields, &lot.label))
    });
    let mut layout = json!({
        "megachunk": [at.x, at.z],
        "cells": cells.collect::<Value>(),
        "streets": streets.collect::<Value>(),
        "lots": lots.collect::<Value>(),
        "buildings": buildings.collect::<Value>(),
    });
    if let Some(credit) = credit {
        layout["credit"] = credit.into();
    }
    Ok(report.print(&layout)?)
}
