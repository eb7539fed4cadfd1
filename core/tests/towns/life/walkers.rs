use borough_core::life::{Actor, Figurine, Sight};
use borough_space::{BlockPos, Bounds, Segment};
use borough_study::measure::Footfall;
use borough_town::ground::Cover;
use borough_town::layout::StreetClass;
use borough_town::scenario::Area;
use borough_voxels::blocks::Block;
use borough_voxels::world::Setup;
use glam::{DVec2, Vec3Swizzles};
use rustc_hash::FxHashMap;

use super::{BUSY, RANGE, Town, is_a_light, is_a_vehicle, is_driven, outline, sight_at};
use crate::rig::fill;

#[test]
fn in_a_crowd_too_large_to_steer_at_once_people_fade_in() {
    let mut town = Town::small("perimeter", &["people.crowd=8"]);
    let first = Sight::still(DVec2::ZERO, RANGE, 8.0);
    let mut before = FxHashMap::default();
    let mut latecomers = 0;
    for frame in 0..120 {
        let actors = town.see(Sight { seconds: first.seconds + f64::from(frame) / 60.0, is_still: false, ..first });
        for walker in actors.iter().filter(|it| frame > 0 && it.figurine == Figurine::Walker) {
            assert!(walker.presence - before.get(&walker.id).unwrap_or(&0.0) < 0.99, "{walker:?}");
            latecomers += usize::from(!before.contains_key(&walker.id));
        }
        before = actors.iter().map(|it| (it.id, it.presence)).collect();
    }
    assert!(latecomers > 100, "{latecomers}");
}

/// Between footfall and the walkers who are seen on each metre of each street, over a day.
pub(super) fn correlation(town: &mut Town) -> f64 {
    let area = Area::Disc { centre: DVec2::ZERO, radius: RANGE };
    let mut atlas = Setup::new(town.world.scenario().clone()).atlas();
    let footfall = Footfall::of(&mut atlas, &area, 1);
    let lines = atlas.built_lines(area.bounds());
    let mut seen = vec![0.0; lines.len()];
    let bounds: Vec<_> = lines.iter().map(|it| it.bounds().grown(1.0)).collect();
    let near: Vec<usize> = (0..lines.len()).filter(|&it| bounds[it].touches(area.bounds())).collect();
    for minute in (0..24 * 60).step_by(10) {
        let actors = town.at(f64::from(minute) / 60.0);
        for walker in actors.iter().filter(|it| it.figurine == Figurine::Walker && it.travelled.is_some()) {
            let away = |&line: &usize| lines[line].distance_to(walker.position.xz());
            // One who crosses a street is not walking along it.
            let runs_along = |street: &borough_town::layout::Street| {
                let direction = street.line().at(street.line().nearest(walker.position.xz()).0).1;
                street.distance_to(walker.position.xz()) < 1.0
                    && direction.dot(walker.heading.xz().as_dvec2()).abs() > 0.7
            };
            let on =
                near.iter().copied().filter(|&it| bounds[it].contains(walker.position.xz()) && runs_along(&lines[it]));
            if let Some(line) = on.min_by(|a, b| away(a).total_cmp(&away(b))) {
                seen[line] += 1.0;
            }
        }
    }
    // Footfall does not count those who cross a square on the streets that lie in it.
    let grounds = atlas.layout(area.bounds()).grounds;
    let is_in_a_square = |it: &borough_town::layout::Street| {
        grounds.iter().any(|ground| {
            ground.kind == borough_town::layout::GroundKind::Square
                && ground.shape.depth(it.line().at(it.length() / 2.0).0) > -5.0
        })
    };
    let inside = lines.iter().zip(seen).filter(|(it, _)| {
        it.length() > 25.0 && !is_in_a_square(it) && it.points.iter().all(|&point| area.contains(point))
    });
    let pairs: Vec<DVec2> = inside.map(|(it, seen)| DVec2::new(footfall.on(it), seen / it.length())).collect();
    let mean = pairs.iter().sum::<DVec2>() / pairs.len() as f64;
    let spread: DVec2 = pairs.iter().map(|&it| (it - mean) * (it - mean)).sum();
    pairs.iter().map(|&it| (it - mean).element_product()).sum::<f64>() / spread.element_product().sqrt()
}

#[test]
fn over_a_day_the_walkers_on_each_street_follow_its_footfall_and_keep_off_the_carriageway() {
    let mut town = Town::small("default", &[]);
    let r = correlation(&mut town);
    assert!(r > 0.9, "{r}");
    let walkers = |actors: Vec<Actor>| actors.into_iter().filter(|actor| actor.figurine == Figurine::Walker);
    assert!(walkers(town.at(8.0)).count() > 5 * walkers(town.at(3.0)).count());

    let all: Vec<DVec2> = (8..20).flat_map(|hour| walkers(town.at(hour.into()))).map(|it| it.position.xz()).collect();
    let is_astray = |&&point: &&DVec2| {
        let plan = town.world.plan_at(point).unwrap();
        let kerbs = plan.layout().streets.iter().flat_map(|it| it.dropped_kerbs()).collect::<Vec<_>>();
        plan.column(point.floor().as_ivec2()).cover == Cover::Carriageway
            && kerbs.as_chunks().0.iter().all(|&[a, b]| Segment::new(a, b).distance_to(point) > 2.5)
    };
    let astray = all.iter().filter(is_astray).count();
    assert!(astray * 25 < all.len(), "{astray} of {}", all.len());
}

#[test]
fn people_go_round_what_the_player_builds() {
    let mut town = Town::small("default", &[]);
    let first = Sight::still(DVec2::ZERO, RANGE, 9.0);
    let walkers = town.see(first).into_iter().filter(|it| it.figurine == Figurine::Walker && it.presence == 1.0);
    let mut input = borough_voxels::simulation::Input { creative: Some(true), ..Default::default() };
    town.world.step_and_wait(&input);
    let pillar = |at: BlockPos| fill([at.x, at.y, at.z], [at.x, at.y + 3, at.z], Block::BRICK);
    input.fills = walkers.take(8).map(|it| pillar(BlockPos::containing(it.position))).collect();
    assert_eq!(town.world.step_and_wait(&input).filled.len(), 8);
    let after = town.see(Sight { is_still: false, ..first });
    assert!(after.iter().filter(|it| !is_a_light(it)).all(|actor| town.fault_of(actor).is_none()));
}

#[test]
fn a_crowd_waits_for_its_turn_at_the_lights_and_no_vehicle_meets_it_on_a_crossing() {
    let mut town = Town::small("grid", &[&BUSY[..], &["people.crowd=6"]].concat());
    let layout = town.world.atlas().layout(Bounds::around(DVec2::ZERO, RANGE));
    let crossings_of = |class: StreetClass| -> Vec<Segment> {
        let kerbs: Vec<DVec2> =
            layout.streets.iter().filter(|it| it.class == class).flat_map(|it| it.dropped_kerbs()).collect();
        kerbs.as_chunks().0.iter().map(|&[from, to]| Segment::new(from, to)).collect()
    };
    let [with_lights, without] = [StreetClass::Main, StreetClass::Local].map(crossings_of);
    let mut stood = FxHashMap::default();
    let mut set_out = 0;
    let mut passed = 0;
    for second in 0..240 {
        let actors = town.see(sight_at(second.into()));
        let vehicles: Vec<&Actor> = actors.iter().filter(|it| is_driven(it)).collect();
        let is_on = |lines: &[Segment], actor: &Actor| lines.iter().any(|it| it.distance_to(actor.position.xz()) < 1.5);
        passed += vehicles.iter().filter(|it| is_on(&without, it)).count();
        for walker in actors.iter().filter(|it| it.figurine == Figurine::Walker) {
            let point = walker.position.xz();
            if is_on(&with_lights, walker) || is_on(&without, walker) {
                let hit = vehicles.iter().find(|it| borough_space::encloses(&outline(it), point));
                assert_eq!(hit, None, "{walker:?}");
            }
            let has_stood = stood.insert(walker.id, walker.travelled.is_none()) == Some(true);
            let ahead = point + 3.0 * walker.heading.xz().as_dvec2();
            let faced = with_lights.iter().find(|it| it.distance_to(ahead) < 1.3 && point.length() < RANGE - 50.0);
            if let Some(line) = faced.filter(|line| {
                has_stood && walker.travelled.is_some() && line.direction().dot(ahead - point).abs() > 2.9
            }) {
                let is_its_red =
                    |it: &Actor| it.figurine == Figurine::RedLight && line.distance_to(it.position.xz()) < 5.0;
                assert!(actors.iter().any(is_its_red), "{walker:?} sets out while vehicles have green");
                set_out += 1;
            }
        }
    }
    assert!(set_out > 50 && passed > 20, "{set_out}, {passed}");
}

#[test]
fn beside_a_narrow_pavement_walkers_make_way_for_vehicles_and_go_round_parked_ones() {
    let narrow = ["streets.pavement_m=1", "people.crowd=4"];
    let mut town = Town::small("perimeter", &[&BUSY[..], &narrow].concat());
    let mut met = [0; 2];
    let mut inside = [0; 2];
    for actors in town.film(60) {
        let near = || actors.iter().filter(|it| it.position.xz().length() < 120.0);
        for vehicle in near().filter(|it| is_a_vehicle(it)) {
            let kind = usize::from(is_driven(vehicle));
            for walker in
                near().filter(|it| it.figurine == Figurine::Walker && it.position.distance(vehicle.position) < 3.0)
            {
                met[kind] += 1;
                inside[kind] += usize::from(borough_space::encloses(&outline(vehicle), walker.position.xz()));
            }
        }
    }
    assert!(met.iter().all(|&count| count > 500) && inside == [0; 2], "parked and driven: {inside:?} of {met:?}");
}

#[test]
fn many_frames_bring_each_walker_to_where_a_picture_has_them() {
    let mut town = Town::small("perimeter", &["people.crowd=4"]);
    // Nearer ones may be stepping aside.
    let far_off = |actors: Vec<Actor>| -> FxHashMap<u64, Actor> {
        let is_far_off = |it: &Actor| it.figurine == Figurine::Walker && it.position.xz().length() > 160.0;
        actors.into_iter().filter(is_far_off).map(|it| (it.id, it)).collect()
    };
    let frames = (0..=900).map(|frame| town.see(sight_at(f64::from(frame) / 30.0)));
    let played = far_off(frames.fold(Vec::new(), |_, last| last));
    let pictured = far_off(town.see(Sight { is_still: true, ..sight_at(30.0) }));
    assert!(pictured.len() > 50 && played.len() == pictured.len(), "{} and {}", played.len(), pictured.len());
    for (id, walker) in &pictured {
        let other = &played[id];
        let is_alike = walker.position.distance(other.position) < 0.01 && walker.heading.dot(other.heading) > 0.999;
        assert!(is_alike && walker.travelled.is_some() == other.travelled.is_some(), "{walker:?} and {other:?}");
    }
}
