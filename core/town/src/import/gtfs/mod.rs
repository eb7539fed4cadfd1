//! Reads GTFS, and keeps the calls that are made in or near a town.

mod calls;
mod table;

use std::path::{Path, PathBuf};

use borough_space::Bounds;
use borough_space::document::InputError;
use calls::{StopTime, time_in};
use glam::DVec2;
use rustc_hash::FxHashMap;
use table::{Cell, Tables};

use super::Globe;
use crate::feed::{Calendar, Call, Date, Feed, Line, LineKind, Run, Stop};

const MOST_STOP_TIMES: usize = 20_000_000;
/// Stops up to so many metres outside the town are kept, so that a bus is seen to come from somewhere.
const MARGIN: f64 = 1500.0;

/// The places of things, by their ids.
type Ids = FxHashMap<Box<[u8]>, u32>;

struct Trip {
    line: u32,
    calendar: u32,
    headsign: String,
    stop_times: Vec<StopTime>,
    /// From `frequencies.txt`: the first and the last second, and those between two runs.
    frequencies: Vec<[i32; 3]>,
}

/// A stop or a station, wherever it lies.
struct AnyStop {
    name: String,
    at: Option<DVec2>,
    parent: Box<[u8]>,
    /// Its place in the feed, once a run has called there.
    kept: Option<u32>,
}

/// Reads several feeds as one, for the town whose origin has this latitude and longitude. Also gives what was left out.
pub fn read_feeds(paths: &[PathBuf], origin: [f64; 2], town: Bounds) -> Result<(Feed, Vec<String>), InputError> {
    let globe = Globe::around(origin)?;
    let mut feed = Feed::default();
    let mut warnings = Vec::new();
    for path in paths {
        let strays = add(path, &globe, town, &mut feed).map_err(|error| error.within(path.display()))?;
        if strays > 0 {
            warnings.push({
                format!(
                    "{}: rows left out because they name a stop, a trip or a route that it lacks: {strays}",
                    path.display()
                )
            });
        }
        feed.files.push(std::path::absolute(path).unwrap_or(path.clone()).to_string_lossy().into_owned());
    }
    Ok((feed, warnings))
}

/// Gives how many rows name something that is not there.
fn add(path: &Path, globe: &Globe, town: Bounds, feed: &mut Feed) -> Result<usize, InputError> {
    let tables = &mut Tables::open(path)?;
    let mut strays = 0;
    let (mut stops, stop_ids) = read_stops(tables, globe)?;
    let line_ids = read_lines(tables, feed)?;
    let calendar_ids = read_calendars(tables, feed)?;
    let (mut trips, trip_ids) = read_trips(tables, [&line_ids, &calendar_ids], &mut strays)?;
    read_stop_times(tables, &mut trips, [&trip_ids, &stop_ids], &mut strays)?;
    tables.rows(
        "frequencies.txt",
        ["trip_id", "start_time", "end_time", "headway_secs"],
        4,
        |[trip, start, end, headway]| {
            let headway =
                headway.need("a number of seconds above 0", |text| text.parse().ok().filter(|&it: &i32| it > 0))?;
            if let (Some(&trip), Some(start), Some(end)) = (trip_ids.get(trip.bytes), time_in(start)?, time_in(end)?) {
                trips[trip as usize].frequencies.push([start, end, headway]);
            }
            Ok(())
        },
    )?;

    let first_run = feed.runs.len();
    let mut call_count = 0;
    for trip in trips {
        add_runs(trip, &mut stops, town.grown(MARGIN), feed, &mut call_count)?;
    }
    let mut served = feed.runs[first_run..].iter().flat_map(|run| &run.calls);
    if !served.any(|call| town.contains(feed.stops[call.stop as usize].at)) {
        let nearest = stops.iter().filter_map(|stop| Some(town.distance_to(stop.at?))).reduce(f64::min);
        if strays > 0 && nearest.is_none_or(|metres| metres <= 0.0) {
            let cause = "name a stop, a trip, a route or a service that it lacks";
            return Err(InputError::new(format!(
                "none of its trips calls in the town, and {strays} of its rows {cause}"
            )));
        }
        let whereabouts =
            nearest.filter(|&it| it > 0.0).map(|it| format!("; its nearest stop is {:.1} km away", it / 1000.0));
        let days = || feed.calendars.iter().flat_map(Calendar::bounding_days);
        let covered = days().min().zip(days().max()).map(|(first, last)| format!(". It covers {first} to {last}"));
        let details: String = [whereabouts, covered].into_iter().flatten().collect();
        return Err(InputError::new(format!("it misses the town: none of its trips calls there{details}")));
    }
    read_transfers(tables, &stops, &stop_ids, feed)?;
    Ok(strays)
}

fn needed(is_there: bool, name: &str) -> Result<(), InputError> {
    if is_there { Ok(()) } else { Err(InputError::new(format!("this is no GTFS feed: it has no {name}"))) }
}

fn read_stops(tables: &mut Tables, globe: &Globe) -> Result<(Vec<AnyStop>, Ids), InputError> {
    let mut stops = Vec::<AnyStop>::new();
    let mut ids = Ids::default();
    let degrees = |cell: Cell<'_>, most: f64| {
        cell.read("a number of degrees", |text| text.replace(',', ".").parse().ok().filter(|it: &f64| it.abs() <= most))
    };
    let columns = ["stop_id", "stop_lat", "stop_lon", "stop_name", "parent_station"];
    let is_there = tables.rows("stops.txt", columns, 3, |[id, latitude, longitude, name, parent]| {
        let at = degrees(longitude, 180.0)?.zip(degrees(latitude, 90.0)?).and_then(|it| globe.point(it.into()));
        ids.insert(id.bytes.into(), stops.len() as u32);
        stops.push(AnyStop { name: name.text(), at, parent: parent.bytes.into(), kept: None });
        Ok(())
    })?;
    needed(is_there, "stops.txt")?;
    for stop in 0..stops.len() {
        let parent = ids.get(&stops[stop].parent).and_then(|&parent| stops[parent as usize].at);
        stops[stop].at = stops[stop].at.or(parent);
    }
    Ok((stops, ids))
}

fn read_lines(tables: &mut Tables, feed: &mut Feed) -> Result<Ids, InputError> {
    let mut ids = Ids::default();
    let columns = ["route_id", "route_type", "route_short_name", "route_long_name"];
    let is_there = tables.rows("routes.txt", columns, 1, |[id, kind, short_name, long_name]| {
        // The basic types, and the extended ones that many European feeds have.
        let kind = match kind.read("a whole number", |text| text.parse::<u32>().ok())? {
            Some(0 | 5 | 900..=999) => LineKind::Tram,
            Some(3 | 11 | 200..=299 | 700..=899) | None => LineKind::Bus,
            Some(_) => LineKind::Other,
        };
        let name = [short_name, long_name].into_iter().find(|it| !it.bytes.is_empty()).unwrap_or(id).text();
        ids.insert(id.bytes.into(), feed.lines.len() as u32);
        feed.lines.push(Line { name, kind });
        Ok(())
    })?;
    needed(is_there, "routes.txt").map(|()| ids)
}

fn read_calendars(tables: &mut Tables, feed: &mut Feed) -> Result<Ids, InputError> {
    fn calendar<'a>(id: Cell<'_>, ids: &mut Ids, feed: &'a mut Feed) -> &'a mut Calendar {
        let place = *ids.entry(id.bytes.into()).or_insert(feed.calendars.len() as u32) as usize;
        feed.calendars.resize_with(feed.calendars.len().max(place + 1), Calendar::default);
        &mut feed.calendars[place]
    }
    let mut ids = Ids::default();
    let date = |cell: Cell<'_>| {
        cell.need("a date such as 20230613", |text| Date::parse_from_str(&text.replace('-', ""), "%Y%m%d").ok())
    };
    let columns = [
        "service_id",
        "start_date",
        "end_date",
        "monday",
        "tuesday",
        "wednesday",
        "thursday",
        "friday",
        "saturday",
        "sunday",
    ];
    let is_regular = tables.rows("calendar.txt", columns, 10, |[id, first, last, weekdays @ ..]| {
        calendar(id, &mut ids, feed).regular = Some(([date(first)?, date(last)?], weekdays.map(|it| it.bytes == b"1")));
        Ok(())
    })?;
    let columns = ["service_id", "date", "exception_type"];
    let has_dates = tables.rows("calendar_dates.txt", columns, 3, |[id, day, kind]| {
        let is_added = kind.need("1 or 2", |text| matches!(text, "1" | "2").then_some(text == "1"))?;
        calendar(id, &mut ids, feed).exceptions.insert(date(day)?, is_added);
        Ok(())
    })?;
    needed(is_regular || has_dates, "calendar.txt and no calendar_dates.txt").map(|()| ids)
}

fn read_trips(
    tables: &mut Tables,
    [lines, calendars]: [&Ids; 2],
    strays: &mut usize,
) -> Result<(Vec<Trip>, Ids), InputError> {
    let mut trips = Vec::new();
    let mut ids = Ids::default();
    let columns = ["trip_id", "route_id", "service_id", "trip_headsign"];
    let is_there = tables.rows("trips.txt", columns, 3, |[id, line, calendar, headsign]| {
        match lines.get(line.bytes).zip(calendars.get(calendar.bytes)) {
            Some((&line, &calendar)) => {
                ids.insert(id.bytes.into(), trips.len() as u32);
                trips.push(Trip {
                    line,
                    calendar,
                    headsign: headsign.text(),
                    stop_times: Vec::new(),
                    frequencies: Vec::new(),
                });
            }
            None => *strays += 1,
        }
        Ok(())
    })?;
    needed(is_there, "trips.txt").map(|()| (trips, ids))
}

fn too_many() -> InputError {
    InputError::new("a timetable may have at most 20,000,000 stop times")
}

fn read_stop_times(
    tables: &mut Tables,
    trips: &mut [Trip],
    [trip_ids, stop_ids]: [&Ids; 2],
    strays: &mut usize,
) -> Result<(), InputError> {
    let mut count = 0;
    let columns =
        ["trip_id", "stop_id", "stop_sequence", "arrival_time", "departure_time", "pickup_type", "drop_off_type"];
    let is_there =
        tables.rows("stop_times.txt", columns, 3, |[trip, stop, sequence, arrival, departure, pickup, drop_off]| {
            count += 1;
            if count > MOST_STOP_TIMES {
                return Err(too_many());
            }
            let Some((&trip, &stop)) = trip_ids.get(trip.bytes).zip(stop_ids.get(stop.bytes)) else {
                // A service on demand has an area in place of a stop.
                *strays += usize::from(!stop.bytes.is_empty());
                return Ok(());
            };
            let arrival = time_in(arrival)?;
            let departure = time_in(departure)?;
            trips[trip as usize].stop_times.push(StopTime {
                sequence: sequence.need("a whole number", |text| text.parse().ok())?,
                is_timed: arrival.or(departure).is_some(),
                call: Call {
                    stop,
                    arrival: arrival.or(departure).unwrap_or(0),
                    departure: departure.or(arrival).unwrap_or(0),
                    may_board: pickup.bytes != b"1",
                    may_alight: drop_off.bytes != b"1",
                },
            });
            Ok(())
        })?;
    needed(is_there, "stop_times.txt")
}

/// One run, or one for each departure of its frequencies.
fn add_runs(
    trip: Trip,
    stops: &mut [AnyStop],
    near: Bounds,
    feed: &mut Feed,
    call_count: &mut usize,
) -> Result<(), InputError> {
    let Trip { line, calendar, headsign, stop_times, frequencies } = trip;
    let mut calls = calls::in_order(stop_times, |stop| stops[stop as usize].at);
    let (Some(&first), Some(&last)) = (calls.first(), calls.last()) else { return Ok(()) };
    let headsign = if headsign.is_empty() { stops[last.stop as usize].name.clone() } else { headsign };
    calls.retain(|call| stops[call.stop as usize].at.is_some_and(|at| near.contains(at)));
    if calls.len() < 2 {
        return Ok(());
    }
    for call in &mut calls {
        let stop = &mut stops[call.stop as usize];
        call.stop = *stop.kept.get_or_insert_with(|| {
            feed.stops.push(Stop { name: stop.name.clone(), at: stop.at.unwrap_or_default() });
            feed.stops.len() as u32 - 1
        });
    }
    let repeated = frequencies.iter().flat_map(|&[start, end, headway]| (start..end).step_by(headway as usize));
    for departure in repeated.chain(frequencies.is_empty().then_some(first.departure)) {
        let later = departure - first.departure;
        let moved = |call: &Call| Call { arrival: call.arrival + later, departure: call.departure + later, ..*call };
        feed.runs.push(Run { line, calendar, headsign: headsign.clone(), calls: calls.iter().map(moved).collect() });
        *call_count += calls.len();
        if *call_count > MOST_STOP_TIMES {
            return Err(too_many());
        }
    }
    Ok(())
}

/// Only those between stops or stations. One that names a route or a trip is passed over.
fn read_transfers(tables: &mut Tables, stops: &[AnyStop], ids: &Ids, feed: &mut Feed) -> Result<(), InputError> {
    let mut platforms = FxHashMap::<&[u8], Vec<u32>>::default();
    for stop in stops {
        platforms.entry(&stop.parent).or_default().extend(stop.kept);
    }
    let kept = |id: Cell<'_>| -> Vec<u32> {
        let own = ids.get(id.bytes).and_then(|&stop| stops[stop as usize].kept);
        own.into_iter()
            .chain(platforms.get(id.bytes).filter(|_| !id.bytes.is_empty()).into_iter().flatten().copied())
            .collect()
    };
    let columns = [
        "transfer_type",
        "from_stop_id",
        "to_stop_id",
        "min_transfer_time",
        "from_route_id",
        "to_route_id",
        "from_trip_id",
        "to_trip_id",
    ];
    let read = tables.rows("transfers.txt", columns, 1, |[kind, from, to, seconds, narrowing @ ..]| {
        let seconds = match kind.bytes {
            _ if narrowing.iter().any(|cell| !cell.bytes.is_empty()) => return Ok(()),
            b"1" => Some(0),
            b"2" if !seconds.bytes.is_empty() => {
                seconds.read("a number of seconds", |text| text.parse::<u16>().ok())?
            }
            b"3" => None,
            _ => return Ok(()),
        };
        for from in kept(from) {
            feed.transfers.extend(kept(to).into_iter().map(|to| ([from, to], seconds.map(i32::from))));
        }
        Ok(())
    });
    read.map(drop)
}
