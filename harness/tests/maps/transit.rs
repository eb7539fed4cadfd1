//! Timetables, as agencies write them, on one straight street of 4.8 km. Walking takes 10 minutes from one stop to the next.

use serde_json::Value;

use crate::map::{Map, Site, assert_near, degrees};

const STOPS: [(&str, f64); 5] = [("A", -1600.0), ("B", -800.0), ("C", 0.0), ("D", 800.0), ("E", 1600.0)];
const TIMES: &str = "trip_id,arrival_time,departure_time,stop_id,stop_sequence,pickup_type,drop_off_type";

/// A home stands at stop A, and an office at stop E. `stop_times` are of the trips `one` and `two`, which run on weekdays in June.
fn town(stop_times: &[&str]) -> Site {
    let street: Vec<[f64; 2]> = (-24..=24).map(|step| [f64::from(step) * 100.0, 0.0]).collect();
    let map = Map::reaching(2500.0).street(&street).area([-1605.0, 8.0], [-1595.0, 18.0], "building=house");
    let site = map.area([1590.0, 8.0], [1610.0, 28.0], "building=office building:levels=5").saved();
    std::fs::create_dir(site.path().join("feed")).unwrap();
    let stops = STOPS.map(|(id, east)| format!("{id},{},{},", degrees([east, 0.0])[0], degrees([east, 0.0])[1]));
    site.write("feed/stops.txt", &format!("stop_id,stop_lat,stop_lon,parent_station\n{}", stops.join("\n")));
    site.write("feed/routes.txt", "route_id,route_short_name,route_type\nr,7,3\ns,8,0");
    site.write("feed/trips.txt", "route_id,service_id,trip_id\nr,w,one\ns,w,two");
    let days = "monday,tuesday,wednesday,thursday,friday,saturday,sunday";
    site.write(
        "feed/calendar.txt",
        &format!("service_id,{days},start_date,end_date\nw,1,1,1,1,1,0,0,20230601,20230630"),
    );
    site.write("feed/stop_times.txt", &format!("{TIMES}\n{}", stop_times.join("\n")));
    site.write(
        "stops.csv",
        &STOPS.iter().fold("id,x,z".into(), |text: String, (id, east)| format!("{text}\n{id},{east},0")),
    );
    site
}

const TRAVEL: &str = "travel --basemap map.osm --transit feed --points stops.csv --mode transit";
const A_TO_E: [&str; 2] = ["one,08:05:00,08:05:00,A,1,,", "one,08:13:00,08:13:00,E,9,,"];

fn minutes(site: &Site, departure: &str) -> Value {
    site.result(&format!("{TRAVEL} --depart {departure}"))["minutes"].clone()
}

#[test]
fn a_journey_counts_its_wait_and_walks_where_that_is_quicker() {
    let site = town(&A_TO_E);
    let table = minutes(&site, "2023-06-13T08:00");
    // Past D and back on foot; and nothing runs the other way.
    for (found, wanted) in [(&table[0][4], 13.0), (&table[0][3], 23.0), (&table[0][1], 10.0), (&table[4][0], 40.0)] {
        assert_near(found.clone(), wanted, 0.05);
    }
    assert_near(minutes(&site, "2023-06-13T08:06")[0][4].clone(), 40.0, 0.05);
}

#[test]
fn stops_without_times_get_them_and_flags_bar_boarding_and_alighting() {
    let site = town(&[A_TO_E[1], "one,,,B,2,,1", "one,,,D,3,1,", A_TO_E[0]]);
    assert_near(minutes(&site, "08:00")[0][3].clone(), 11.0, 0.05);
    assert_near(minutes(&site, "08:00")[0][1].clone(), 10.0, 0.05);
    assert_near(minutes(&site, "08:06")[1][4].clone(), 7.0, 0.05);
    assert_near(minutes(&site, "08:10")[3][4].clone(), 10.0, 0.05);
}

#[test]
fn a_night_bus_belongs_to_the_day_before_and_frequencies_repeat_a_trip() {
    let site = town(&["one,24:30:00,24:30:00,A,1,,", "one,24:38:00,24:38:00,E,2,,"]);
    assert_near(minutes(&site, "2023-06-13T00:25")[0][4].clone(), 13.0, 0.05);
    // Nothing has run on the Sunday.
    assert_near(minutes(&site, "2023-06-12T00:25")[0][4].clone(), 40.0, 0.05);
    site.write("feed/frequencies.txt", "trip_id,start_time,end_time,headway_secs\none,7:00:00,9:00:00,900");
    assert_near(minutes(&site, "2023-06-13T08:20")[0][4].clone(), 18.0, 0.05);
}

#[test]
fn a_change_takes_as_long_as_the_feed_says() {
    let site = town(&[
        "one,08:00:00,08:00:00,A,1,,",
        "one,08:04:00,08:04:00,C,2,,",
        "two,08:06:00,08:06:00,C,1,,",
        "two,08:10:00,08:10:00,E,2,,",
    ]);
    assert_near(minutes(&site, "07:59")[0][4].clone(), 11.0, 0.05);
    site.write("feed/transfers.txt", "from_stop_id,to_stop_id,transfer_type,min_transfer_time\nC,C,2,180");
    assert_near(minutes(&site, "07:59")[0][4].clone(), 25.0, 0.05);
}

#[test]
fn a_day_without_service_and_a_feed_from_elsewhere_are_refused_with_their_dates() {
    let site = town(&A_TO_E);
    site.write("feed/calendar_dates.txt", "service_id,date,exception_type\nw,20230601,2\nw,20230604,1");
    assert!(crate::rig::run_in(site.path(), TRAVEL).stderr.contains("Friday 2023-06-02"));
    assert_near(minutes(&site, "2023-06-04T08:00")[0][4].clone(), 13.0, 0.05);
    let message = site.refusal(&format!("{TRAVEL} --depart 2023-06-01T08:00"));
    assert!(message.contains("Thursday 2023-06-01; it covers 2023-06-01 to 2023-06-30"), "{message}");
    site.write("feed/stops.txt", "stop_id,stop_lat,stop_lon\nA,52,7\nE,52.1,7");
    let message = site.refusal(TRAVEL);
    assert!(
        message.contains("misses the town") && message.contains("53.1 km") && message.contains("2023-06-30"),
        "{message}"
    );
}

#[test]
fn a_table_as_a_spreadsheet_saves_it_reads_alike_and_a_bad_time_names_its_line() {
    let site = town(&A_TO_E);
    let clean = minutes(&site, "08:00");
    let saved = format!("\u{feff}Our times\n\n{}\n\n{}", TIMES.to_uppercase(), A_TO_E.join("\n"));
    site.write("feed/stop_times.txt", &saved.replace(',', ";").replace('\n', "\r\n"));
    assert_eq!(minutes(&site, "08:00"), clean);
    site.write("feed/stop_times.txt", &saved.replace("08:13:00", "8h13"));
    let message = site.refusal(TRAVEL);
    assert!(message.contains("stop_times.txt, line 6") && message.contains("8h13"), "{message}");
}

#[test]
fn a_drawn_route_brings_jobs_within_reach_and_a_moved_stop_takes_them_away() {
    let site = town(&A_TO_E);
    let route =
        "version = 3\nbasemap = 'map.osm'\n[[route]]\nmode = 'bus'\nstops = [[-1600, 0], [1600, 0]]\nevery_min = 10\n";
    site.write("today.toml", "version = 3\nbasemap = 'map.osm'");
    site.write("route.toml", route);
    site.write("moved.toml", &format!("{route}[[move_stop]]\nfrom = [-1600, 0]\nto = [400, 0]"));
    let figures = |name: &str| {
        let all = site.result(&format!("measure --scenario {name}.toml --at=-1600,0 --radius 100"));
        [all["stop_5min_share"].as_f64(), all["jobs_30min_transit_median"].as_f64()]
    };
    // The office has 2,000 m², and so 100 jobs.
    assert_eq!(
        [figures("today"), figures("route"), figures("moved")],
        [[None; 2], [Some(1.0), Some(100.0)], [Some(0.0); 2]]
    );
    site.result("compare today.toml route.toml --at=-1600,0 --radius 100 --no-views --out page.html");
    assert!(site.read("page.html").contains("about 2 residents reach more jobs"));
}
