use std::collections::BTreeMap;

use borough_space::{Bounds, Purpose, Region, Rng};
use glam::{DVec2, DVec3};

use super::roofs::Roofing;
use super::*;
use crate::layout::{Material, Roof, RoofShape};
use crate::planning::Town;
use crate::scenario::Scenario;

fn ring(corners: &[[f64; 2]]) -> Vec<DVec2> {
    corners.iter().map(|&corner| corner.into()).collect()
}

fn roofed(ground: &Region, shape: RoofShape, gables: &[u32], run: f64) -> Vec<Solid> {
    let roof = Roof { shape, rise: 4.0, run, gables: gables.into(), ..Roof::flat(Material::Slate) };
    let roofing = Roofing { roof: &roof, mapped: ground, eaves: 10.0, rise: 4.0 };
    let solid = |ground: Region| {
        let roof = roofing.over(&ground).unwrap_or_else(|| panic!("no {shape:?} roof on {ground:?}"));
        Solid { part: 0, ground, bottom: 0.0, eaves: 10.0, is_grounded: true, carries_more: false, roof }
    };
    remains(&ground.clone().oriented(), &[]).into_iter().flat_map(|it| roofing.strips(it)).map(solid).collect()
}

/// It also checks that each edge joins exactly two triangles.
fn volume(solid: &Solid) -> f64 {
    let mut triangles = solid.walls_and_underside();
    triangles.extend(solid.roof.faces.iter().flat_map(|face| &face.triangles).map(|&it| solid.roof.corners(it)));
    let mut edges = BTreeMap::new();
    for [a, b, c] in triangles.iter().map(|it| it.map(|corner| corner.to_array().map(f64::to_bits))) {
        for edge in [(a, b), (b, c), (c, a)] {
            *edges.entry(edge).or_insert(0) += 1;
        }
    }
    assert!(edges.iter().all(|(&(from, to), &count)| count == 1 && edges.contains_key(&(to, from))), "{solid:?}");
    let origin = triangles[0][0];
    triangles.iter().map(|&[a, b, c]: &[DVec3; 3]| (a - origin).dot((b - origin).cross(c - origin)) / 6.0).sum()
}

#[test]
fn roofs_on_a_rectangle_hold_what_geometry_says() {
    let ground = Region::inside(ring(&[[0.0, 0.0], [20.0, 0.0], [20.0, 8.0], [0.0, 8.0]]));
    let attic =
        |shape, gables: &[u32], run| roofed(&ground, shape, gables, run).iter().map(volume).sum::<f64>() - 1600.0;
    let cases = [
        (attic(RoofShape::Gabled, &[1, 3], 4.0), 320.0),
        (attic(RoofShape::Saltbox, &[1, 3], 4.0), 320.0),
        (attic(RoofShape::Hipped, &[], 4.0), 12.0 * 16.0 + 256.0 / 3.0),
        (attic(RoofShape::Pyramidal, &[], 4.0), 640.0 / 3.0),
        (attic(RoofShape::Skillion, &[], 20.0), 320.0),
        (attic(RoofShape::Sawtooth, &[], 5.0), 320.0),
        // Two slopes of 2 m up to a deck.
        (attic(RoofShape::Gabled, &[1, 3], 2.0), 480.0),
    ];
    assert!(cases.iter().all(|(found, expected)| (found - expected).abs() < 1.5), "{cases:?}");
    assert!((cases[2].0..cases[0].0).contains(&attic(RoofShape::HalfHipped, &[1, 3], 4.0)));
}

#[test]
fn every_shape_of_roof_closes_any_outline_courts_included() {
    let mut rng = Rng::new(1, Purpose::Roofs);
    for case in 0..40 {
        // Boxes on a coarse grid make many events fall together, which is the hard case.
        let turn = DVec2::from_angle(if case % 2 == 0 { 0.0 } else { rng.unit() });
        let mut corner = || DVec2::new(rng.whole(0..=8).into(), rng.whole(0..=8).into()) * 4.0;
        let boxes: Vec<_> = (0..5)
            .map(|_| Bounds::new(corner(), corner()).grown(2.0).corners().map(|it| turn.rotate(it) + 1e6))
            .collect();
        for ground in Region::union(boxes.iter().map(|it| &it[..])).into_iter().filter(|it| it.rings().count() < 3) {
            for &shape in RoofShape::ALL {
                let gables: Vec<u32> = (0..ground.corner_count() as u32).filter(|_| rng.happens(0.25)).collect();
                let attic = roofed(&ground, shape, &gables, 6.0).iter().map(volume).sum::<f64>() / ground.area() - 10.0;
                assert!(
                    attic > -0.01 && attic < 4.01 && (attic > 0.05) == (shape != RoofShape::Flat),
                    "{shape:?}: {attic}"
                );
            }
        }
    }
}

#[test]
fn a_town_has_closed_shells_one_door_each_and_no_window_in_a_party_wall() {
    let mut town = Town::new(Scenario::preset("perimeter").unwrap().with_settings(&["city.radius_m=300"]).unwrap());
    let layout = town.layout(Bounds::around(DVec2::ZERO, 150.0));
    let mut party_walls = 0;
    let mut arches = 0;
    for (_, building) in layout.buildings() {
        let shell = Shell::new(building, Heights::as_built(building));
        assert!(!shell.has_lost_a_roof && shell.solids.iter().all(|solid| volume(solid) > 0.0));
        arches += usize::from(shell.solids.iter().any(|solid| solid.carries_more));
        let neighbours: Vec<_> = layout.buildings().map(|(_, it)| it).filter(|it| it.id != building.id).collect();
        let walls = shell.walls(building, &neighbours);
        assert!(walls.iter().any(|wall| !wall.doors.is_empty()), "{}", building.id);
        for wall in walls {
            party_walls += wall.party.len();
            let mut windows = wall.glazing.iter().flat_map(Glazing::windows);
            assert!(windows.all(|window| wall.party.iter().chain(&wall.doors).all(|it| it.within(&window).is_none())));
        }
    }
    assert!(party_walls > 50 && arches > 0, "{party_walls} party walls, {arches} arches");
}
