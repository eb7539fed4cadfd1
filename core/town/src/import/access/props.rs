//! Keeps trees and street furniture out of the way of walkers, and lights the streets of a town whose map has few lamps.

use borough_space::{Bounds, Polyline, Window, stored};
use glam::{DVec2, IVec2};
use rustc_hash::FxHashSet;

use super::ways::WayIndex;
use crate::basemap::Way;
use crate::import::town::MappedTown;
use crate::layout::{Prop, PropKind, Structure, WayKind};

/// The least distance from a post or a trunk to a way's centre line, in metres.
const CLEAR: f64 = 1.4;
/// Metres between guessed lamps. A map with a third as many has them all.
const LAMP_SPACING: f64 = 42.0;

/// The least metres between two lamps.
const LAMP_ROOM: i32 = 4;

pub(super) fn place(town: &mut MappedTown, ways: &WayIndex) {
    let is_lit = |way: &&Way| {
        let is_street = way.kind.usual().class.is_for_vehicles() || way.kind == WayKind::Pedestrian;
        is_street && way.is_walkable && way.structure == Structure::Ground && way.levels.is_empty()
    };
    let guessed: Vec<Prop> = town.ways.iter().filter(is_lit).flat_map(lamps).collect();
    if 3 * town.props.iter().filter(|prop| prop.kind == PropKind::Lamp).count() < guessed.len() {
        town.props.extend(guessed);
    }
    // A map may have each lantern of a cluster, and a post is a metre thick here.
    let mut lit = FxHashSet::default();
    town.props.retain(|prop| {
        let cell = prop.column.div_euclid(IVec2::splat(LAMP_ROOM));
        let is_crowded = |lit: &FxHashSet<IVec2>| {
            Window { first: cell, size: IVec2::ONE }.grown(1).columns().any(|it| lit.contains(&it))
        };
        prop.kind != PropKind::Lamp || !is_crowded(&lit) && lit.insert(cell)
    });
    let in_the_way = |point: DVec2| {
        let mut feet = ways.near(Bounds::around(point, CLEAR)).map(|stretch| (stretch.axis.nearest(point), stretch));
        feet.find(|(foot, _)| foot.distance(point) < CLEAR)
    };
    town.props.retain_mut(|prop| {
        let point = prop.column.as_dvec2() + 0.5;
        if let Some((foot, stretch)) = in_the_way(point) {
            prop.column = (foot + (point - foot).normalize_or(stretch.axis.direction().perp()) * (CLEAR + 0.7))
                .floor()
                .as_ivec2();
            if in_the_way(prop.column.as_dvec2() + 0.5).is_some() {
                return false;
            }
        }
        if let (PropKind::Bench(toward), Some(way)) = (&mut prop.kind, ways.nearest(point)) {
            let at = prop.column.as_dvec2() + 0.5;
            *toward = stored::centimetres((way.axis.nearest(at) - at).normalize_or_zero());
        }
        // Against a wall, it could close a gap or hide a door.
        !Window { first: prop.column, size: IVec2::ONE }.grown(1).columns().any(|column| town.built.get(column))
    });
}

/// On alternate sides, just behind the kerb.
fn lamps(way: &Way) -> impl Iterator<Item = Prop> {
    let line = Polyline(&way.points);
    let length = Polyline(&way.points).length();
    let count = (length / LAMP_SPACING).round();
    (0..count as u32).map(move |index| {
        let (point, direction) = line.at(length * (f64::from(index) + 0.5) / count);
        let side = if index % 2 == 0 { 1.0 } else { -1.0 };
        Prop {
            column: (point + direction.perp() * side * (way.width / 2.0 + 0.75)).floor().as_ivec2(),
            kind: PropKind::Lamp,
        }
    })
}
