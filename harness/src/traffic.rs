//! `traffic`: the modelled cars and bicycles of an area.

use std::collections::BTreeMap;
use std::path::PathBuf;

use borough_core::cli::{Failure, WorldFlags, check_writable, warn, write_whole};
use borough_core::study::export::json::rounded;
use borough_core::study::roads::Link;
use borough_core::study::traffic::{CAVEAT, DELAY, Flows, Traffic};
use borough_core::{Area, Town};
use serde_json::{Value, json};

use crate::area::AreaFlags;
use crate::export::extension_of;
use crate::report::Report;

/// Streets that are listed.
const BUSIEST: usize = 10;

#[derive(clap::Args)]
pub struct Options {
    /// Also writes the cars' links, turns, zones, trips and flows, for another program to assign
    #[arg(long, value_name = "F.json")]
    out: Option<PathBuf>,
    #[command(flatten)]
    place: AreaFlags,
}

pub fn run(options: &Options, flags: &WorldFlags, report: &mut Report<'_>) -> Result<(), Failure> {
    let scenario = flags.scenario()?;
    let area = options.place.mapped_area(std::slice::from_ref(&scenario), flags)?;
    if let Some(path) = &options.out {
        extension_of(path, &["json"])?;
        check_writable(path)?;
    }
    let mut town = Town::new(scenario);
    for warning in &town.warnings(&area) {
        warn(warning);
    }
    let Traffic { cars, bicycles, .. } = Traffic::of(&mut town, &area, flags.threads(0));
    let credit = town.scenario().attribution();
    if let Some(path) = &options.out {
        write_whole(path, |file| writeln!(file, "{}", model(&cars, credit.as_deref())))?;
    }
    let kilometres = |flows: &Flows, weight: fn(f64) -> f64| {
        edges_in(flows, &area).map(|(edge, metres)| metres * weight(flows.on_edge(edge))).sum::<f64>() / 1000.0 + 0.0
    };
    let street_km = kilometres(&cars, |_| 1.0);
    Ok(report.print(&json!({
        "car_km": kilometres(&cars, |cars| cars).round(),
        "bicycle_km": kilometres(&bicycles, |bicycles| bicycles).round(),
        "car_street_km": rounded(street_km, 2),
        "used_street_share": kilometres(&cars, |cars| f64::from(cars >= 0.999)) / street_km,
        "gap": format!("{:.1e}", cars.gap),
        "busiest": busiest(&cars, &area),
        "note": CAVEAT,
        "credit": credit,
    }))?)
}

/// The edges that may be used, each with its metres in the area.
fn edges_in(flows: &Flows, area: &Area) -> impl Iterator<Item = (usize, f64)> {
    let graph = &flows.roads.graph;
    let open = (0..graph.edges.len()).filter(|&edge| flows.roads.is_open(Link::both_ways(edge)[0]));
    open.map(|edge| (edge, area.length_of(&graph.line(&graph.edges[edge]).points))).filter(|(_, metres)| *metres > 0.0)
}

/// Named streets, by the cars on their busiest piece.
fn busiest(cars: &Flows, area: &Area) -> Vec<Value> {
    let mut most = BTreeMap::<&str, f64>::new();
    for (edge, _) in edges_in(cars, area) {
        if let Some(name) = Link::both_ways(edge)[0].street(&cars.roads.graph).label.name.as_deref() {
            let known = most.entry(name).or_default();
            *known = known.max(cars.on_edge(edge));
        }
    }
    let mut streets: Vec<(&str, f64)> = most.into_iter().collect();
    streets.sort_by(|a, b| b.1.total_cmp(&a.1));
    streets
        .iter()
        .take(BUSIEST)
        .map(|(name, cars)| json!({ "vehicles": cars.round() as u64, "street": name }))
        .collect()
}

fn model(cars: &Flows, credit: Option<&str>) -> Value {
    let graph = &cars.roads.graph;
    let turns = &cars.roads.turns;
    let link = |link: Link| {
        json!({
            "osm": link.street(graph).label.osm.map(|id| id.to_string()),
            "nodes": link.ends(graph).map(|node| graph.nodes[node].osm.map(|id| id.to_string())),
            "seconds": cars.through_ways[link.0],
            "capacity": cars.capacities[link.0],
            "local": cars.local[link.0],
            "vehicles": cars.daily[link.0],
        })
    };
    let state = |state: u32| {
        let onward: Vec<Value> = turns.from(state).iter().map(|turn| json!([turn.to, turn.seconds])).collect();
        json!({ "link": turns.link_of(state), "turns": onward })
    };
    let zones = cars
        .zones
        .iter()
        .map(|it| json!({ "at": it.at, "gate": it.is_gate, "leaving": it.leaving, "arriving": it.arriving }));
    json!({
        "version": 1,
        "note": CAVEAT,
        "credit": credit,
        "bpr": { "alpha": DELAY, "beta": 2 },
        "links": Link::all(graph).map(link).collect::<Vec<Value>>(),
        "states": turns.states().map(state).collect::<Vec<Value>>(),
        "zones": zones.collect::<Vec<Value>>(),
        "trips": cars.trips,
    })
}
