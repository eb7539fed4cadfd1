use borough_core::life::{Actor, Figurine};
use borough_space::BlockPos;
use borough_town::scenario::Scenario;
use glam::{DVec2, Vec3Swizzles};

use super::{Town, is_in_plain_view, sight_at};

/// A street that runs east and west, with a line whose stops lie at these x.
fn line(stops: &[i32]) -> Town {
    let stops: Vec<[i32; 2]> = stops.iter().map(|&x| [x, 0]).collect();
    let street = "[[street]]\npoints = [[-1400, 0], [1400, 0]]\nclass = 'main'";
    let text = format!("version = 3\nbase = 'flat'\n{street}\n[[route]]\nstops = {stops:?}\nevery_min = 5");
    Town::of(Scenario::from_toml(text).unwrap())
}

#[test]
fn a_drawn_routes_buses_call_at_its_stops_on_time_and_show_their_number() {
    let mut town = line(&[-600, 0, 600]);
    let mut calls = Vec::new();
    for second in 0..300 {
        let actors = town.see(sight_at(second.into()));
        let is_calling =
            |it: &&Actor| it.figurine == Figurine::Bus && it.position.xz().length() < 4.0 && it.heading.x > 0.0;
        for bus in actors.iter().filter(is_calling) {
            assert_eq!(town.life.service_of(bus.id).map(|[line, _]| line), Some("N1"));
            assert!(
                [Figurine::LargeDot, Figurine::SmallDot].iter().all(|&dot| actors.iter().any(|it| it.figurine == dot))
            );
            calls.push(second);
        }
    }
    // At 20 km/h, the timetable has it there 108 s after 08:00.
    assert!(calls.len() >= 8 && calls.last().is_some_and(|second| (108..140).contains(second)), "{calls:?}");
}

#[test]
fn no_bus_comes_or_goes_in_view_at_or_beyond_the_end_of_its_line() {
    for (first_stop, least) in [(0, 2), (100, 2), (450, 0)] {
        let mut town = line(&[first_stop, first_stop + 500]);
        let mut buses = std::collections::BTreeSet::new();
        for second in 0..600 {
            for bus in town.driven(second.into(), DVec2::ZERO).into_iter().filter(|it| it.figurine == Figurine::Bus) {
                assert!(bus.presence == 1.0 || !is_in_plain_view(&bus), "{first_stop}: {bus:?}");
                buses.insert(bus.id);
            }
        }
        assert!(buses.len() >= least, "{first_stop}");
    }
}

#[test]
fn a_ride_goes_on_into_the_next_modelled_square_and_ends_at_the_last_stop() {
    let mut town = line(&[0, 450, 900]);
    for x in (0..1000).step_by(16) {
        for z in [-8, 8] {
            town.world.block_and_wait(BlockPos::new(x, 0, z));
        }
    }
    let is_eastbound = |it: &Actor| it.figurine == Figurine::Bus && it.heading.x > 0.0;
    let mut bus = town.driven(0.0, DVec2::ZERO).into_iter().find(is_eastbound).unwrap();
    for second in 1..300 {
        town.plan_for(bus.position.xz());
        bus = town.driven(second.into(), bus.position.xz()).into_iter().find(|it| it.id == bus.id).unwrap();
        if town.life.service_of(bus.id).is_none() {
            break;
        }
    }
    assert!((900.0..935.0).contains(&bus.position.x), "{bus:?}");
}
