//! One feature for each thing that reaches into an area, as GeoJSON and a GeoPackage have them. `import` reads them back.

use std::io;
use std::sync::Arc;

use borough_town::layout::{
    Building, GroundKind, Label, Layout, Lot, Part, PartKind, Permission, PropKind, Street, Style, Use,
};
use borough_town::planning::Town;
use borough_town::scenario::{Area, Parameters};
use glam::DVec2;
use rustc_hash::{FxHashMap, FxHashSet};
use serde_json::{Value, json};

use super::geometry::Collection;
use super::reach::{takes, takes_bounds, takes_street};
use crate::export::isolines;
use crate::export::json::{labelled, rounded};
use crate::measure::{Footfall, Plot};
use crate::traffic::Traffic;

struct Export<'a, 'b> {
    features: Collection<'b>,
    area: &'a Area,
    parameters: Parameters,
}

pub(super) fn write(town: &mut Town, area: &Area, threads: usize, features: Collection<'_>) -> io::Result<()> {
    let mut export = Export { features, area, parameters: town.scenario().parameters().clone() };
    let footfall = Footfall::of(town, area, threads);
    let traffic = Traffic::of(town, area, threads);
    let bounds = area.bounds();
    let unplanned = Town::new(town.scenario().clone());
    let land = unplanned.land();
    let mut homes = FxHashMap::default();
    for cell in town.neighbourhoods(bounds) {
        if takes_bounds(area, cell.bounds()) {
            let mut properties = json!({ "pattern": cell.pattern, "districts": cell.districts });
            if let Some(name) = &cell.name {
                properties["name"] = name.as_str().into();
            }
            export.features.polygon("neighbourhood", &cell.id.to_string(), &[cell.outline()], properties)?;
            homes.extend(cell.lots.iter().map(|lot| (lot.id, cell.id)));
        }
    }
    let layout = town.layout(bounds);
    for lot in &layout.lots {
        export.lot(lot, homes.get(&lot.id).copied())?;
    }
    export.town(&layout)?;
    // A street of a cell outside the disc may cut a main road inside it.
    let mut ids = FxHashSet::default();
    for piece in town.built_lines(bounds.grown(100.0)).iter().filter(|it| takes_street(area, it)) {
        let along = piece.offset;
        let id = format!("{}-{along:.0}", piece.id);
        let id = if ids.insert(id.clone()) { id } else { format!("{}-{along:.3}", piece.id) };
        let mut properties = way(piece);
        properties["crosses_water"] = isolines::crosses_water(town, &piece.points).into();
        properties["footfall"] = (footfall.on(piece).round() as u64).into();
        properties["vehicles"] = (traffic.cars.on(piece).round() as u64).into();
        properties["bicycles"] = (traffic.bicycles.on(piece).round() as u64).into();
        export.features.line("street", &id, &piece.points, on_street(properties, piece.id))?;
        if let Some(outline) = piece.turning_place() {
            export.features.polygon("turning_circle", &id, &[&outline], on_street(json!({}), piece.id))?;
        }
    }
    for (index, stop) in footfall.stops.iter().filter(|stop| area.contains(stop.at)).enumerate() {
        export.features.point("stop", &id_of(&stop.label, index), stop.at, labelled(json!({}), &stop.label))?;
    }
    for rings in isolines::waters(land, bounds)? {
        let first = rings[0][0];
        let rings: Vec<&[DVec2]> = rings.iter().map(Vec::as_slice).collect();
        export.features.polygon("water", &format!("{:.1}_{:.1}", first.x, first.y), &rings, json!({}))?;
    }
    for (district, number) in
        town.scenario().district_list().iter().zip(1..).filter(|(it, _)| it.area.bounds().touches(bounds))
    {
        let properties = json!({ "name": district.name, "rebuild": district.is_rebuilt });
        export.features.polygon("district", &format!("{number}"), &[&district.area.outline()], properties)?;
    }
    Ok(())
}

impl Export<'_, '_> {
    /// What only a real town has.
    fn town(&mut self, layout: &Layout) -> io::Result<()> {
        for line in layout.lines.iter().filter(|line| takes_street(self.area, line)) {
            self.features.line("line", &line.id.to_string(), &line.points, way(line))?;
        }
        // A park is a lot as well, and is written as that.
        for (index, ground) in layout.grounds.iter().enumerate().filter(|(_, it)| it.kind != GroundKind::Park) {
            let (kind, properties) = match ground.kind {
                GroundKind::Water => ("water", json!({})),
                cover => ("ground", json!({ "cover": cover.name() })),
            };
            if takes(self.area, &ground.shape) {
                let id = if ground.id == 0 { index as u64 } else { ground.id };
                self.features.region(kind, &id.to_string(), &ground.shape, labelled(properties, &ground.label))?;
            }
        }
        for (index, place) in
            layout.places.iter().enumerate().filter(|(_, it)| !it.is_stop() && self.area.contains(it.at))
        {
            let properties = labelled(json!({ "use": place.purpose.name() }), &place.label);
            self.features.point("place", &id_of(&place.label, index), place.at, properties)?;
        }
        for (index, prop) in layout.props.iter().enumerate() {
            let leaves = match prop.kind {
                PropKind::Broadleaf => "broadleaved",
                PropKind::Conifer => "needleleaved",
                PropKind::Palm => "palm",
                _ => continue,
            };
            let at = prop.column.as_dvec2() + 0.5;
            if self.area.contains(at) {
                self.features.point("tree", &index.to_string(), at, json!({ "leaf_type": leaves }))?;
            }
        }
        Ok(())
    }

    fn lot(&mut self, lot: &Arc<Lot>, cell: Option<u64>) -> io::Result<()> {
        if !takes(self.area, &lot.shape) {
            return Ok(());
        }
        if lot.has_boundary() {
            let mut properties = json!({
                "use": lot.purpose.name(),
                "area_m2": rounded(lot.area(), 1),
                "neighbourhood": cell.map(|cell| format!("neighbourhood-{cell}")),
            });
            if let Some(kind) = lot.open_space() {
                properties["open_space"] = kind.into();
            }
            let kind = if lot.purpose == Use::Park { "park" } else { "lot" };
            self.features.region(
                kind,
                &lot.id.to_string(),
                &lot.shape,
                labelled(on_street(properties, lot.street), &lot.label),
            )?;
        }
        lot.building.iter().try_for_each(|building| self.building(building, lot))
    }

    fn building(&mut self, building: &Building, lot: &Arc<Lot>) -> io::Result<()> {
        let mut properties = building.main_part().map_or_else(|| json!({}), volume);
        properties["floors"] = building.floors.into();
        properties["height_m"] = rounded(building.height(), 2).into();
        properties["top_m"] = rounded(building.top(), 2).into();
        properties["floor_area_m2"] = rounded(building.floor_area(), 1).into();
        properties["guessed"] = building.is_guessed().into();
        properties["use"] = lot.purpose.name().into();
        let plot = Plot::new(lot, &self.parameters);
        let occupants = building.occupants();
        properties["use_guessed"] = occupants.is_some_and(|it| it.is_use_guessed).into();
        properties["dwellings"] = (plot.dwellings() as u64).into();
        properties["jobs"] = rounded(plot.jobs(), 2).into();
        if let Some(occupants) = occupants {
            properties["flats"] = occupants.dwellings.into();
            properties["roof_floors"] = occupants.roof_floors.into();
        } else if building.style == Style::Cottage {
            properties["flats"] = 1.into();
        }
        if let Some(it) = building.housing() {
            properties["home_type"] = it.kind.name().into();
        }
        properties["style"] = building.style.name().into();
        properties["door"] = json!(building.entrance().map(|_| building.door.to_array()));
        // Some readers drop a list.
        for (key, coordinate) in ["door_x", "door_y", "door_z"].into_iter().zip(building.door.to_array()) {
            properties[key] = json!(building.entrance().map(|_| coordinate));
        }
        if let Some(note) = lot.note() {
            properties["note"] = note.into();
        }
        properties["lot"] = json!(lot.has_boundary().then(|| format!("lot-{}", lot.id)));
        self.features.region(
            "building",
            &building.id.to_string(),
            &building.shape,
            labelled(properties, &lot.label),
        )?;
        let is_mapped = |part: &Part| matches!(part.kind, PartKind::Mapped(_));
        let has_parts = building.parts.iter().any(is_mapped) || lot.has_boundary() && building.parts.len() > 1;
        for (index, part) in
            building.parts.iter().enumerate().filter(|(_, it)| has_parts && it.kind != PartKind::Ornament)
        {
            let mut properties = volume(part);
            properties["building"] = format!("building-{}", building.id).into();
            if let PartKind::Mapped(Some(id)) = part.kind {
                properties["osm"] = id.to_string().into();
            }
            self.features.region("part", &format!("{}-{index}", building.id), building.ground_of(part), properties)?;
        }
        Ok(())
    }
}

/// That of its object in OpenStreetMap, which is the same in any extract, or else its place in a list.
fn id_of(label: &Label, index: usize) -> String {
    label.osm.map_or_else(|| index.to_string(), |id| id.to_string().replace('/', "-"))
}

/// Also as text, since a spreadsheet rounds a number of 16 digits.
fn on_street(mut properties: Value, street: u64) -> Value {
    // A map does not say which street a park lies on.
    let street = Some(street).filter(|&id| id != 0);
    properties["street"] = street.into();
    properties["street_id"] = street.map(|id| format!("street-{id}")).into();
    properties
}

fn volume(part: &Part) -> Value {
    json!({
        "floors": part.floors,
        "height_m": rounded(part.eaves, 2),
        "top_m": rounded(part.top(), 2),
        "base_m": rounded(part.base, 2),
        "roof": part.roof.shape.name(),
        "wall": part.wall.name(),
        "roofing": part.roof.material.name(),
    })
}

fn way(street: &Street) -> Value {
    let mut properties = json!({
        "class": street.class.name(),
        "width_m": street.width,
        "pavement_m": street.pavement,
        "length_m": rounded(street.length(), 2),
                "structure": street.structure.name(),
        "layer": street.layer,
        "lanes": street.lanes,
        "access": street.access.modes(Permission::Yes),
        "private": street.access.modes(Permission::Private),
    });
    if let Some(section) = street.section {
        properties["lanes"] = section.lanes.into();
        properties["parked_sides"] = section.parked_sides.into();
        properties["verge_m"] = section.verge.into();
        properties["cycle_track_m"] = section.cycle_track.into();
    }
    if let Some(highway) = street.highway() {
        properties["way"] = highway.into();
        properties["surface"] = street.surface.name().into();
        properties["walkable"] = street.is_walkable().into();
        properties["oneway"] = street.is_one_way.into();
        properties["maxspeed"] = street.speed_limit.into();
    }
    if street.is_drawn {
        properties["drawn"] = true.into();
    }
    labelled(properties, &street.label)
}
