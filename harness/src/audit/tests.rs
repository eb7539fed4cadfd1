use borough_core::{Block, Fill, GENERATOR_VERSION, Scenario};
use glam::IVec3;

use super::*;

const RADIUS: f64 = 110.0;

fn level_grid() -> Scenario {
    Scenario::preset("grid").unwrap().with_settings(&["terrain.relief_m=0"]).unwrap()
}

fn audit_with(from: IVec3, to: IVec3, block: &str) -> Findings {
    let mut setup = Setup::new(level_grid());
    setup.fills.push(Fill::new(from.into(), to.into(), Block::named(block).unwrap()));
    audit(setup, DVec2::ZERO, RADIUS)
}

fn some_building() -> Building {
    let plan = Atlas::new(level_grid()).megachunk(MegachunkPos::new(-1, 0));
    let mut buildings = plan.lots().filter_map(|lot| lot.building.clone());
    buildings.find(|building| building.floors > 2 && building.bounds().centre().length() < 90.0).unwrap()
}

fn kinds(findings: &Findings) -> Vec<&str> {
    findings.faults.iter().map(|fault| fault.kind).collect()
}

#[test]
fn a_walled_up_door_is_reported_where_it_is() {
    let building = some_building();
    let door = IVec3::from(building.door);
    let findings = audit_with(door, door + IVec3::Y * 2, "brick");
    assert_eq!(kinds(&findings), ["unreachable_door"]);
    assert_eq!(BlockPos::containing(findings.faults[0].position), building.door);
    assert_eq!(findings.doors - findings.doors_reached, 1);
    assert_eq!(findings.floors - findings.floors_reached, building.floors as usize);
}

#[test]
fn a_street_cut_by_a_wall_or_a_trench_is_reported_though_its_doors_can_be_reached() {
    for (from, to, block) in [(64, 64, "stone"), (60, 63, "air")] {
        let findings = audit_with(IVec3::new(-8, from, 60), IVec3::new(7, to, 62), block);
        assert_eq!(kinds(&findings), ["blocked_street"], "{block}");
        assert!(findings.faults[0].position.xz().distance(DVec2::new(0.0, 61.0)) < 4.0);
    }
}

#[test]
fn floors_above_a_sealed_stairwell_are_reported() {
    let building = some_building();
    let Bounds { min, max } = building.bounds();
    let y = building.floor_height(2) as i32;
    let findings =
        audit_with(IVec3::new(min.x as i32, y, min.y as i32), IVec3::new(max.x as i32, y, max.y as i32), "stone_slab");
    assert_eq!(findings.doors, findings.doors_reached);
    assert!(findings.floors - findings.floors_reached >= building.floors as usize - 2);
    assert!(kinds(&findings).contains(&"unreachable_floor"));
    // The rooms on those floors are cut off with them.
    assert!(kinds(&findings).iter().all(|kind| ["unreachable_floor", "unreachable_room"].contains(kind)));
}

#[test]
fn a_building_over_a_void_is_reported() {
    let Bounds { min, max } = some_building().bounds();
    let findings =
        audit_with(IVec3::new(min.x as i32, 60, min.y as i32), IVec3::new(max.x as i32, 60, max.y as i32), "air");
    assert!(kinds(&findings).contains(&"floating_building"));
}

#[test]
fn every_door_and_floor_of_every_city_preset_is_reached_even_among_steep_hills() {
    let presets =
        ["default", "grid", "old-town", "suburb", "towers", "perimeter", "eixample", "manhattan", "garden-city"];
    let worlds = presets.map(|preset| (preset, GENERATOR_VERSION)).into_iter().chain([("default", 1)]);
    let _: Vec<()> =
        borough_core::space::work::map(worlds.zip(1..).collect::<Vec<_>>(), 2, |((preset, generator), seed)| {
            let relief = format!("terrain.relief_m={}", if seed % 2 == 1 { 80 } else { 40 });
            let scenario = Scenario::preset(preset).unwrap().with_generator(generator).unwrap();
            let scenario = scenario.with_seed(&seed.to_string()).with_settings(&[relief]).unwrap();
            // A garden city has few and long streets.
            let findings =
                audit(Setup::new(scenario), DVec2::ZERO, if preset == "garden-city" { 320.0 } else { 220.0 });
            assert!(
                findings.doors > 20 && findings.floors > findings.doors && findings.streets > 10,
                "{preset}: {findings:?}"
            );
            assert_eq!(
                (findings.doors_reached, findings.floors_reached),
                (findings.doors, findings.floors),
                "{preset}: {findings:?}"
            );
            assert!(findings.faults.is_empty(), "{preset}: {findings:?}");
        });
}

#[test]
fn patches_share_out_every_door_and_street_of_a_large_disc_once() {
    let centre = DVec2::new(400.0, 450.0);
    let radius = 1100.0;
    let mut atlas = Atlas::new(level_grid());
    let mut doors = Vec::new();
    for patch in Patch::all(centre, radius) {
        doors.extend(patch.buildings(&atlas.layout(patch.bounds)).iter().map(|(_, building)| building.id));
    }
    let layout = atlas.layout(Bounds::around(centre, radius));
    let is_inside = |building: &Building| building.entrance().unwrap().xz().distance(centre) <= radius;
    let mut wanted: Vec<u64> = layout.buildings().filter(|it| is_inside(it.1)).map(|it| it.1.id).collect();
    doors.sort();
    wanted.sort();
    assert!(doors.len() > 1000 && doors == wanted);
}
