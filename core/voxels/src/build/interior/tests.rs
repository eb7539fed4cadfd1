use std::collections::BTreeSet;

use borough_space::{BlockPos, Bounds, ChunkPos, bearing};
use borough_town::scenario::Scenario;
use glam::Vec3Swizzles;

use super::*;
use crate::atlas::Atlas;
use crate::pipeline::MeshChange;
use crate::simulation::{Action, Input, Solver};
use crate::world::{Loading, Setup, World};

fn town(preset: &str) -> Scenario {
    let scenario = Scenario::preset(preset).unwrap();
    scenario.with_settings(&["city.radius_m=400"]).unwrap()
}

fn items(building: &Building, purpose: Use, floor: usize) -> BTreeSet<&'static str> {
    let interior = finish(async |budget| Interior::of(building, purpose, true, budget).await).unwrap();
    interior.floors().nth(floor).unwrap().1.fittings.iter().map(|(_, block)| block.item().name()).collect()
}

#[test]
fn each_use_has_its_furniture() {
    let layout = Atlas::new(town("perimeter")).layout(Bounds::around(Default::default(), 400.0));
    for (purpose, floor, wanted) in [
        (Use::Home, 1, &["partition", "room_door", "bed", "stove", "ceiling_lamp"][..]),
        (Use::Mixed, 0, &["counter", "bookcase"]),
        (Use::School, 0, &["blackboard", "school_desk"]),
    ] {
        let all: Vec<_> = layout.buildings().filter(|(lot, it)| lot.purpose == purpose && it.floors > 1).collect();
        let has_it_all = |building: &Building| wanted.iter().all(|it| items(building, purpose, floor).contains(it));
        let furnished = all.iter().take(40).filter(|(_, building)| has_it_all(building)).count();
        assert!(furnished > 0 && 10 * furnished >= 8 * all.len().min(40), "{purpose:?}: {furnished} of {}", all.len());
    }
}

#[test]
fn interiors_are_made_near_the_player_only_and_wherever_a_tick_needs_them() {
    let mut world = World::new(Setup::new(town("perimeter")), Loading { fine: 64.0, ..Loading::meshes(128.0, 2) });
    let mut furnished = Vec::new();
    let home = ChunkPos::containing(world.player().position.xz());
    world.load_all(|change| match change {
        MeshChange::Ready(at, mesh) if !mesh.facets().1.indoors(0..512).is_empty() => furnished.push(at),
        _ => {}
    });
    assert!(!furnished.is_empty() && furnished.iter().all(|at| at.steps_to(home) <= 1), "{furnished:?}");

    let layout = world.atlas().layout(Bounds::around(Default::default(), 100.0));
    let mut rooms = layout.lots.iter().flat_map(|lot| rooms(lot, true));
    let far = rooms.find(|feet| (80.0..100.0).contains(&feet.xz().distance(home.bounds().centre()))).unwrap();
    let at = BlockPos::containing(far);
    let input = Input { teleport: Some(far), ..Input::default() };
    assert!(world.chunk(at.chunk()).is_some() && world.block(at).is_none() && world.step(&input).is_none());
    assert_eq!(world.step_and_wait(&input).player.position, far);
    let whole = world.atlas().chunk(at.chunk());
    assert!(world.chunk(at.chunk()) == Some(&whole));
}

#[test]
fn a_lift_goes_to_the_top_floor_stops_only_at_floors_and_is_walked_out_of() {
    let layout = Atlas::new(town("towers")).layout(Bounds::around(Default::default(), 150.0));
    let tall: Vec<_> = layout.buildings().map(|it| it.1).filter(|it| it.built_floors() >= 5).collect();
    let lift = |building: &Building| finish(async |budget| Shell::of(building, true, budget).await).unwrap().lift;
    assert!(tall.len() > 3 && tall.iter().all(|it| lift(it).is_some()));
    let tower = tall[0];
    let (column, out) = lift(tall[0]).unwrap();
    for solver in [Solver::Swept, Solver::Points] {
        let mut world = World::new(Setup { solver, ..Setup::new(town("towers")) }, Loading::blocks_only(0));
        let before = (column + out).as_dvec2() + 0.5;
        let teleport = Some(DVec3::new(before.x, tower.floor_height(0), before.y));
        let yaw = Some(bearing(-out.as_dvec2()));
        world.step_and_wait(&Input { teleport, yaw, ..Input::default() });
        let mut hold = |actions: &[Action], ticks: usize| {
            let input = Input::of(actions.iter().copied());
            (0..ticks).map(|_| world.step_and_wait(&input).player.position).last().unwrap()
        };
        hold(&[Action::Forward], 14);
        hold(&[Action::Jump], 10);
        assert_eq!(hold(&[], 120).y, tower.floor_height(1));
        let top = tower.built_floors() - 1;
        assert_eq!(hold(&[Action::Jump, Action::Sprint], 1200).y, tower.floor_height(top));
        hold(&[Action::Crouch], 10);
        hold(&[], 120);
        let feet = hold(&[Action::Back], 16);
        assert_eq!((feet.xz().floor().as_ivec2(), feet.y), (column + out, tower.floor_height(top - 1)));
    }
}
