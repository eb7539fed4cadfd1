use borough_core::life::{Actor, Figurine, Life, Sight};
use borough_space::{Bounds, Segment};
use borough_study::traffic::Traffic;
use borough_town::scenario::Area;
use glam::{DVec2, DVec3, Vec3, Vec3Swizzles};
use rustc_hash::FxHashMap;

use super::{BUSY, RANGE, Town, collide, is_driven, is_in_plain_view, named, sight_at};
use crate::rig::scenario;

/// `TOWNS` names others here too.
#[test]
fn in_five_busy_minutes_no_vehicle_touches_another_stays_stuck_or_fades_in_view() {
    for name in std::env::var("TOWNS").unwrap_or("default grid".into()).split_whitespace() {
        let mut town =
            Town::of(named(name, &[&["city.radius_m=420", "city.gap_m=20000", "people.crowd=2"][..], &BUSY].concat()));
        let mut stands = FxHashMap::<u64, (DVec3, u32)>::default();
        let mut longest = (0, DVec3::ZERO);
        let mut touches = Vec::new();
        for second in 0..300 {
            let vehicles = town.driven(second.into(), DVec2::ZERO);
            for (index, vehicle) in vehicles.iter().enumerate() {
                assert!(vehicle.presence == 1.0 || !is_in_plain_view(vehicle), "{name}: {vehicle:?}");
                touches.extend(
                    vehicles[..index].iter().filter(|other| collide(vehicle, other)).map(|other| [*vehicle, *other]),
                );
                let (place, since) = stands.entry(vehicle.id).or_insert((vehicle.position, second));
                if place.distance(vehicle.position) > 0.5 {
                    *place = vehicle.position;
                    *since = second;
                }
                longest = std::cmp::max_by_key(longest, (second - *since, *place), |it| it.0);
            }
        }
        println!(
            "{name}: {} vehicles; the longest wait is {longest:?}; {} touches {:?}",
            stands.len(),
            touches.len(),
            touches.first()
        );
        assert!(stands.len() > 20 && longest.0 < 128 && touches.is_empty(), "{name}");
    }
}

#[test]
fn vehicles_keep_to_the_side_of_their_place_and_wait_at_red_lights() {
    for (settings, side) in [(&[][..], 1.0), (&["site.latitude_deg=51.5", "site.longitude_deg=-0.1"], -1.0)] {
        let mut town = Town::small("grid", &[settings, &BUSY].concat());
        let film = town.film(128);
        let layout = town.world.atlas().layout(borough_space::Bounds::around(DVec2::ZERO, RANGE));
        let cars = |frame: &[Actor]| {
            frame
                .iter()
                .filter(|it| it.figurine == Figurine::Car && it.travelled.is_some())
                .copied()
                .collect::<Vec<_>>()
        };
        let sides: Vec<f64> = (film.iter().flat_map(|frame| cars(frame)))
            .filter_map(|car| {
                let mut under = layout.streets.iter().filter(|it| it.distance_to(car.position.xz()) < 5.0);
                let street = under.next().filter(|_| under.next().is_none())?;
                let (along, foot) = street.line().nearest(car.position.xz());
                let driven = street.section?.driven();
                let middle = foot + street.line().at(along).1.perp() * driven.start.midpoint(driven.end);
                Some(car.heading.xz().as_dvec2().perp_dot(car.position.xz() - middle))
            })
            .collect();
        assert!(sides.len() > 200 && sides.iter().all(|it| it * side > 0.5));

        let mut waiting = 0;
        for [before, frame] in film.array_windows() {
            for car in cars(frame) {
                let faces_a_red_light = |within: std::ops::Range<f64>| {
                    frame
                        .iter()
                        .filter(|it| it.figurine == Figurine::RedLight && it.heading.dot(car.heading) < -0.9)
                        .any(|light| {
                            let ahead = car.heading.xz().as_dvec2();
                            let offset = (light.position - car.position).xz();
                            within.contains(&ahead.dot(offset)) && ahead.perp_dot(offset).abs() < 10.0
                        })
                };
                assert!(!faces_a_red_light(-3.0..-1.5), "{car:?} is on a crossing at red");
                waiting += usize::from(before.contains(&car) && faces_a_red_light(0.0..10.0));
            }
        }
        assert!(waiting > 20, "{waiting}");
    }
}

#[test]
fn the_next_plan_changes_nothing_and_those_in_view_drive_on_into_the_next_model() {
    let mut town = Town::small("grid", &BUSY);
    let viewer = DVec2::new(200.0, 0.0);
    let places = [0.0, 330.0, 540.0];
    // A plan loads the ground at its place, and all three must see the same.
    for elsewhere in places {
        town.plan_for(DVec2::X * elsewhere);
    }
    let [unchanged, next_plan, next_model] = places.map(|elsewhere| {
        town.life = Life::around(&town.world, DVec2::ZERO);
        town.driven(0.0, viewer);
        town.plan_for(DVec2::X * elsewhere);
        (1..=60).map(|second| town.driven(second.into(), viewer)).collect::<Vec<Vec<Actor>>>()
    });
    assert!(unchanged[59].len() > 3 && next_plan == unchanged && next_model[59] != unchanged[59]);
    for [before, now] in next_model.array_windows() {
        let mut near = before.iter().filter(|it| it.position.xz().distance(viewer) < 50.0);
        assert!(near.all(|it| now.iter().any(|now| now.id == it.id && now.position.distance(it.position) < 15.0)));
    }
}

#[test]
fn the_rate_of_frames_changes_nothing() {
    let mut town = Town::small("default", &BUSY);
    let [slow, fast] = [1, 30].map(|rate| {
        let frames = (0..=40 * rate).map(|frame| town.driven(f64::from(frame) / f64::from(rate), DVec2::ZERO));
        frames.fold(Vec::new(), |_, last| last)
    });
    assert!(slow.len() > 10 && slow == fast);
}

#[test]
fn a_game_spreads_its_start_over_frames_and_then_shows_what_a_picture_does() {
    let mut town = Town::small("default", &BUSY);
    let frame = |number: i32| {
        let actors = town.see(Sight { is_still: false, ..sight_at(f64::from(number) / 32.0) });
        actors.into_iter().filter(is_driven).collect()
    };
    let mut frames: Vec<Vec<Actor>> = (0..=128).map(frame).collect();
    frames[128].sort_by_key(|it| it.id);
    town.driven(0.0, DVec2::ZERO);
    assert!(frames[0].is_empty() && frames[128].len() > 10 && frames[128] == town.driven(4.0, DVec2::ZERO));
}

/// Who is late depends on whom it has had to give way to near the viewer, so not all agree.
#[test]
fn a_moment_has_the_same_vehicles_for_one_who_waited_one_who_was_away_and_one_who_has_just_come() {
    let mut town = Town::of(scenario("garden-city", &[]));
    let mut watch = |centre_at: fn(f64) -> DVec2, is_new: bool| {
        town.life = Life::around(&town.world, DVec2::ZERO);
        let mut seen = FxHashMap::default();
        for second in (0..=1560).step_by(if is_new { 120 } else { 1 }).map(f64::from) {
            let sight = Sight { centre: centre_at(second), is_still: is_new || second == 0.0, ..sight_at(second) };
            let actors = town.see(sight).into_iter().filter(|it| is_driven(it) && is_in_plain_view(it));
            seen.extend(
                actors.filter(|_| second > 0.0 && second % 120.0 == 0.0).map(|it| ((second as u32, it.id), it)),
            );
        }
        seen
    };
    let waited = watch(|_| DVec2::ZERO, false);
    let was_away = watch(|second| DVec2::X * 5.0 * (60.0 - (second % 120.0 - 60.0).abs()), false);
    let has_just_come = watch(|_| DVec2::ZERO, true);
    let shares = [was_away, has_just_come].map(|other| {
        let apart = || waited.iter().filter_map(|(key, it)| Some(other.get(key)?.position.distance(it.position)));
        [apart().count(), apart().filter(|&metres| metres < 1.0).count()].map(|count| 100 * count / waited.len())
    });
    println!("of {}, the percent that are there, and within a metre: {shares:?}", waited.len());
    assert!(waited.len() > 50 && shares[0][0] >= 70 && shares[1][1] >= 85, "{shares:?}");
}

#[test]
fn each_street_sees_its_flow_and_a_night_sees_few() {
    /// The share of a day's vehicles that pass from 08:00 to 09:00.
    const PEAK: f64 = 0.076;
    let mut town = Town::small("grid", &[&BUSY[..], &["people.crowd=0"]].concat());
    let area = Area::Disc { centre: DVec2::ZERO, radius: RANGE - 15.0 };
    let atlas = town.world.atlas();
    let flows = Traffic::of(atlas, &area, 1).cars;
    let layout = atlas.layout(Bounds::around(DVec2::ZERO, RANGE));
    let streets = layout.streets.iter().filter(|it| {
        it.class.is_for_vehicles() && it.length() > 25.0 && it.points.iter().all(|&point| area.contains(point))
    });
    let mut counters: Vec<(Segment, f64, f64)> = streets
        .map(|street| {
            let (middle, direction) = street.line().at(street.length() / 2.0);
            let half = direction.perp() * street.width / 2.0;
            (Segment::new(middle - half, middle + half), PEAK * flows.on(street), 0.0)
        })
        .collect();
    let mut before = FxHashMap::default();
    let mut by_day = 0;
    for second in 0..3600 {
        let vehicles = town.driven(second.into(), DVec2::ZERO);
        let cars = vehicles.iter().filter(|it| matches!(it.figurine, Figurine::Car | Figurine::Van));
        let now: FxHashMap<u64, DVec2> = cars.map(|it| (it.id, it.position.xz())).collect();
        for way in now.iter().filter_map(|(id, &to)| Some(Segment::new(*before.get(id)?, to))) {
            for (line, _, counted) in &mut counters {
                *counted += f64::from(line.crossing(way).is_some());
            }
        }
        by_day += vehicles.len();
        before = now;
    }
    let modelled: f64 = counters.iter().map(|(_, modelled, _)| modelled).sum();
    let astray: f64 = counters.iter().map(|(_, modelled, counted)| (modelled - counted).abs()).sum();
    // Chance alone leads so few vehicles about a tenth astray.
    assert!(modelled > 500.0 && astray < 0.25 * modelled, "{astray} of {modelled}");
    let at_night = town.at(3.0).into_iter().filter(is_driven).count();
    assert!(5 * at_night < by_day / 3600, "{at_night}, {}", by_day / 3600);
}

#[test]
fn a_light_for_which_a_narrow_pavement_has_no_block_is_still_seen() {
    let mut town = Town::small("old-town", &[]);
    let actors = town.at(8.0);
    let signals: Vec<&Actor> = actors.iter().filter(|it| it.figurine == Figurine::Signal).collect();
    for signal in &signals {
        let lamps = actors.iter().filter(|it| matches!(it.figurine, Figurine::RedLight | Figurine::GreenLight));
        assert_eq!(lamps.filter(|lamp| lamp.position.xz().distance(signal.position.xz()) < 0.8).count(), 1);
    }
    assert!(signals.len() >= 4, "{}", signals.len());
}

#[test]
fn the_streets_are_in_use_for_one_who_leaps_there_or_sets_the_clock_back() {
    let mut town = Town::small("grid", &BUSY);
    let narrow = |second: f64, x: f64| Sight { centre: DVec2::X * x, range: 110.0, ..sight_at(second) };
    let counts = |actors: Vec<Actor>| {
        let walkers = actors.iter().filter(|it| it.figurine == Figurine::Walker).count();
        [walkers, actors.into_iter().filter(is_driven).count()]
    };
    let usual = counts(town.see(Sight { is_still: true, ..narrow(8.0, 0.0) }));
    let is_as_usual = |seen: [usize; 2]| (0..2).all(|kind| usual[kind] >= 5 && 2 * seen[kind] > usual[kind]);
    for first in [narrow(0.0, 310.0), Sight { seconds: narrow(0.0, 0.0).seconds + 4000.0, ..narrow(0.0, 0.0) }] {
        town.see(first);
        let frames = (1..=240).map(|frame| counts(town.see(narrow(f64::from(frame) / 30.0, 0.0))));
        let seen = frames.fold([0; 2], |_, last| last);
        assert!(is_as_usual(seen), "{seen:?} for {usual:?}");
    }
}

#[test]
fn cars_use_every_lane_of_a_wide_road_and_few_turn_across_another() {
    let wide = ["streets.main_lanes=6", "streets.main_width_m=24", "people.crowd=0"];
    let mut town = Town::small("grid", &[&BUSY[..], &wide].concat());
    let layout = town.world.atlas().layout(Bounds::around(DVec2::ZERO, RANGE));
    // Counted from the middle of the road.
    let lane_of = |car: &Actor| {
        let mut under = layout.streets.iter().filter(|it| it.distance_to(car.position.xz()) < 1.0);
        let road = under.next().filter(|it| it.lanes == Some(6) && under.next().is_none())?;
        Some((road.line().nearest(car.position.xz()).1.distance(car.position.xz()) / 3.1) as usize)
    };
    let mut last_seen = FxHashMap::<u64, (usize, Vec3)>::default();
    let mut seconds_in = [0; 3];
    let mut turns_to_the_right = [0; 3];
    let mut turns_to_the_left = [0; 3];
    for second in 0..600 {
        let vehicles = town.driven(second.into(), DVec2::ZERO);
        last_seen.retain(|id, _| vehicles.iter().any(|it| it.id == *id));
        for car in vehicles.iter().filter(|it| it.figurine == Figurine::Car) {
            assert!(!vehicles.iter().any(|other| other.id != car.id && collide(car, other)), "{car:?}");
            if let Some(&(lane, heading)) = last_seen.get(&car.id).filter(|it| it.1.dot(car.heading) < 0.3) {
                let is_to_the_right = heading.xz().perp_dot(car.heading.xz()) > 0.0;
                (if is_to_the_right { &mut turns_to_the_right } else { &mut turns_to_the_left })[lane] += 1;
                last_seen.remove(&car.id);
            } else if let Some(lane) = lane_of(car) {
                seconds_in[lane] += 1;
                last_seen.insert(car.id, (lane, car.heading));
            }
        }
    }
    println!("{seconds_in:?}; right {turns_to_the_right:?}; left {turns_to_the_left:?}");
    let all: i32 = seconds_in.iter().sum();
    assert!(seconds_in.iter().all(|&seconds| 6 * seconds > all));
    assert!(turns_to_the_right[2] > 10 * turns_to_the_right[0] && turns_to_the_left[0] > 10 * turns_to_the_left[2]);
}
