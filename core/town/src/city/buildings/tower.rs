//! A tower on a podium that fills the street wall. A tall one steps back again near its top.

use borough_space::{HalfPlane, Rectangle};
use glam::DVec2;

use super::design::{Design, Volume};
use super::materials::Covering;
use super::programme::NARROWEST;
use super::{BuildingSite, Programme};
use crate::layout::{Landscaping, Style};

/// How far a shaft stands back from a street, and its top from its shaft, in metres.
const STEP: f64 = 2.5;
/// The slimmest shaft, in metres.
const SLIMMEST: f64 = 10.0;

pub(super) fn design(site: &BuildingSite, programme: &Programme) -> Option<Design> {
    let mut rng = programme.rng.with(2);
    let low = (programme.podium_floors - rng.whole(0..=programme.podium_floors / 4)).min(programme.floors - 1).max(1);
    let mut depth = site.depth() - (programme.court_for(low) / 2.0 - site.margin).max(0.0);
    let podium = |depth: f64| site.ground.cut(site.front.advanced(depth).flipped());
    while podium(depth).area() > programme.coverage * site.lot_area {
        depth = Some(depth - 0.5).filter(|&depth| depth > NARROWEST)?;
    }
    let podium = podium(depth);
    let most = DVec2::new(rng.between(22.0, 38.0), (1.4 * programme.wing_depth).max(SLIMMEST + 2.0));
    let light = (programme.court_for(programme.floors) / 2.0 - site.margin).max(0.0);
    // A lot that is too narrow for light all round gets a slab, with windows only at its front and its back.
    let options = [(STEP, light, light), (STEP, 0.0, light), (0.0, 0.0, light)];
    let fitted = |(front, flank, back): (f64, f64, f64)| {
        let margin = |wall: HalfPlane| match wall.normal.dot(site.front.normal) {
            _ if site.fronts.iter().any(|street| street.normal.dot(wall.normal) > 0.99) => front,
            ..-0.5 => back.min(site.depth() - front - SLIMMEST - 0.1),
            _ => flank,
        };
        let clear = site.ground.planes().fold(podium.clone(), |rest, wall| rest.cut(wall.advanced(margin(wall))));
        let shaft = (!clear.is_empty()).then(|| Rectangle::within(&clear, site.front, most)).flatten()?;
        let fits = shaft.width.min(shaft.depth) >= SLIMMEST && site.front.depth(shaft.front.origin) < 3.0 * STEP;
        fits.then_some((shaft, flank < light))
    };
    let (shaft, is_a_slab) = options.into_iter().find_map(fitted)?;
    let has_a_top = programme.floors - low > 10 && shaft.width.min(shaft.depth) > SLIMMEST + 2.0 * STEP;
    let shoulder =
        if has_a_top { programme.floors - rng.whole(2..=programme.floors / 5 + 2) } else { programme.floors };
    let stage = |ground: Rectangle, from: i32, to: i32| Volume {
        above: from,
        ..Volume::new(ground.outline(), to - from, Covering::FLAT)
    };
    let mut volumes = vec![Volume::new(podium, low, Covering::FLAT), stage(shaft, low, shoulder)];
    if has_a_top {
        volumes.push(stage(shaft.inset(STEP), shoulder, programme.floors));
    }
    let plant_room = shaft.centred(5.0, shaft.depth / 2.0 - 2.0..shaft.depth / 2.0 + 2.0);
    volumes.push(Volume { above: programme.floors, ..Volume::ornament(plant_room, 3.0, Covering::FLAT) });
    let door = shaft.front.advanced(-site.front.depth(shaft.front.origin));
    let yard = if site.has_party_walls() { Landscaping::Yard } else { Landscaping::Garden };
    let flank = |side: f64| HalfPlane::new(shaft.at(side * shaft.width / 2.0, 0.0), shaft.front.normal.perp());
    let blind_walls = if is_a_slab { vec![flank(-1.0), flank(1.0)] } else { Vec::new() };
    Some(Design { yard, blind_walls, ..Design::new(Style::Tower, volumes, door, rng) })
}
