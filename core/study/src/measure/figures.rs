//! The one table of figures. A row here is a key of `measure`, a column of `sweep`, a row of `compare`, and a line of the
//! reference.

use std::sync::LazyLock;

use borough_town::layout::{Building, Lot, Use};
use borough_town::scenario::Transit;

use super::land_budget::LandUse;
use super::study::OUTREACH;
use super::{DaylightFigures, Link, Plot, Study};
use crate::sun::SunSummary;

/// Something that is measured.
pub struct Figure {
    /// Its name in JSON and CSV.
    pub key: String,
    /// Its name for people.
    pub name: String,
    /// The heading that it stands under.
    pub group: &'static str,
    /// Its unit. A `share` runs from 0 to 1.
    pub unit: &'static str,
    /// How it is found, as a sentence without its full stop.
    pub definition: String,
    /// The decimals that are worth showing.
    pub decimals: usize,
    read: Box<dyn Fn(&Study) -> f64 + Send + Sync>,
}

impl Study {
    /// One figure by its key. `None` if there is no such figure, or the area does not define it.
    pub fn figure(&self, key: &str) -> Option<f64> {
        Figure::named(key)?.of(self)
    }

    /// Sentences on what its figures rest on, where that is not surveyed. A generated town has none.
    pub fn caveats(&self) -> Vec<String> {
        let Some(town) = self.scenario.basemap() else { return Vec::new() };
        let percent = |share: f64| format!("{:.0}%", (100.0 * share).max(1.0));
        let some = |key: &str| self.figure(key).filter(|&share| share > 0.0).map(percent);
        let sentences = [
            (self.mapped.share() < 0.995).then(|| format!("The map covers {} of the area, and the figures are of that part.", percent(self.mapped.share()))),
            some("guessed_height_share").map(|it| format!("{it} of heights are guessed: floor areas, homes, residents and sun rest on them.")),
            some("guessed_use_share").map(|it| format!("{it} of uses are guessed: homes, residents and jobs rest on them.")),
            town.is_outdated().then(|| "An earlier release guessed the uses, and took many sheds for homes: import the town again.".into()),
            some(EDGE).map(|it| format!("{it} of the residents live so near the map's edge that their walks may be shorter than they are here.")),
            self.scenario.transit().map(Transit::day_in_words),
            town.is_level().then(|| "The land is taken as level, so no slope slows a walk and no hill casts shade.".into()),
        ];
        sentences.into_iter().flatten().collect()
    }
}

impl Figure {
    /// Every figure, in the order of the reference.
    pub fn all() -> &'static [Self] {
        static ALL: LazyLock<Vec<Figure>> = LazyLock::new(|| {
            [streets(), land(), buildings(), people(), walking(), public_transport()].into_iter().flatten().collect()
        });
        &ALL
    }

    /// The figures that a study has only with its [`Study::sun`].
    pub fn of_the_sun() -> &'static [Self] {
        static ALL: LazyLock<Vec<Figure>> = LazyLock::new(sun);
        &ALL
    }

    /// The figures that a study has only with its [`Study::daylight`].
    pub fn of_daylight() -> &'static [Self] {
        static ALL: LazyLock<Vec<Figure>> = LazyLock::new(daylight);
        &ALL
    }

    /// The minutes beyond which no walk can change it.
    pub(crate) fn longest_walk(&self) -> f64 {
        let limit = [5.0, 10.0].into_iter().find(|minutes| self.key.contains(&format!("_{minutes}min")));
        if self.group == WALKING { limit.unwrap_or(OUTREACH) } else { 0.0 }
    }

    pub(crate) fn needs_a_timetable(&self) -> bool {
        self.group == TRANSIT
    }

    /// The figure of this key.
    pub fn named(key: &str) -> Option<&'static Self> {
        Self::all().iter().find(|figure| figure.key == key)
    }

    /// Its value, unless the area has nothing that it could be measured on.
    pub fn of(&self, study: &Study) -> Option<f64> {
        // Adding zero turns the -0 of an empty sum into 0.
        Some((self.read)(study) + 0.0).filter(|value| value.is_finite())
    }

    /// Whether it is worked out from the buildings' heights, which in a real town are partly guessed.
    pub fn rests_on_heights(&self) -> bool {
        [WALKING, SUN].contains(&self.group)
            || ["floor", "dwelling", "resident", "jobs", "pupils", "school_places"]
                .iter()
                .any(|word| self.key.contains(word))
    }

    /// A value for people, with a share as a percentage and thousands set apart.
    pub fn show(&self, value: Option<f64>) -> String {
        let Some(value) = value else { return "no data".into() };
        let (value, suffix) = if self.unit == SHARE.0 { (100.0 * value, "%") } else { (value, "") };
        let mut digits = format!("{:.*}", self.decimals, value.abs());
        let is_negative = value < 0.0 && digits.contains(|digit| ('1'..='9').contains(&digit));
        for place in (1..digits.find('.').unwrap_or(digits.len()).saturating_sub(2)).rev().step_by(3) {
            digits.insert(place, ',');
        }
        format!("{}{digits}{suffix}", if is_negative { "-" } else { "" })
    }

    /// The unit that goes with [`Figure::show`]: none for a share, which has its percent sign.
    pub fn shown_unit(&self) -> &'static str {
        if self.unit == SHARE.0 { "" } else { self.unit }
    }

    /// A difference for people, with its sign. That of two shares is in percentage points.
    pub fn show_change(&self, change: f64) -> String {
        let text = self.show(Some(change)).replace('%', " points");
        if text.starts_with('-') || text == self.show(Some(0.0)).replace('%', " points") {
            text
        } else {
            format!("+{text}")
        }
    }
}

/// The rows under one heading. A division by nothing gives no finite number, which is what "no data" is.
struct Group(&'static str, Vec<Figure>);

impl Group {
    fn add(
        &mut self,
        [key, name]: [&str; 2],
        (unit, decimals): (&'static str, usize),
        definition: &str,
        read: impl Fn(&Study) -> f64 + Send + Sync + 'static,
    ) {
        let key = key.into();
        let name = name.into();
        let definition = definition.into();
        self.1.push(Figure { key, name, group: self.0, unit, definition, decimals, read: Box::new(read) });
    }
}

const EDGE: &str = "edge_residents_share";
const WALKING: &str = "Walking";
const SUN: &str = "Sun";
const TRANSIT: &str = "Public transport";
const SHARE: (&str, usize) = ("share", 1);

fn streets() -> Vec<Figure> {
    let mut group = Group("Streets", Vec::new());
    let intersections = |study: &Study| study.network.count(|degree| (degree >= 3).into());
    let per_node = |of_degree: fn(usize) -> f64| {
        move |study: &Study| study.network.count(of_degree) / study.network.count(|_| 1.0)
    };
    group.add(
        ["area_km2", "Area"],
        ("km²", 2),
        "The disc or the district, water included; in a real town, the part of it that the map covers",
        |study| study.mapped.km2(),
    );
    group.add(["data_share", "Area on the map"], SHARE, "That area ÷ the area that was asked for", |study| {
        study.mapped.share()
    });
    group.add(["intersections", "Intersections"], ("", 0), "Nodes where three or more streets meet", intersections);
    group.add(
        ["intersections_per_km2", "Intersection density"],
        ("per km²", 0),
        "Intersections ÷ area",
        move |study| intersections(study) / study.mapped.km2(),
    );
    group.add(["street_km", "Street length"], ("km", 1), "The length of all segments", |study| {
        study.network.length() / 1000.0
    });
    let within = "The length of the streets for vehicles, cut at the area's edge; tunnels and both halves of a dual carriageway count";
    group.add(["street_km_within", "Street length within"], ("km", 1), within, |study| {
        study.network.length_within / 1000.0
    });
    group.add(
        ["link_node_ratio", "Link-node ratio"],
        ("", 2),
        "Half the mean degree of the nodes; 2 in an endless grid",
        per_node(|degree| degree as f64 / 2.0),
    );
    group.add(
        ["dead_end_share", "Dead ends"],
        SHARE,
        "Nodes of degree 1 ÷ nodes",
        per_node(|degree| (degree == 1).into()),
    );
    group.add(
        ["four_way_share", "Four-way junctions"],
        SHARE,
        "Nodes of degree 4 ÷ nodes",
        per_node(|degree| (degree == 4).into()),
    );
    group.add(["median_segment_m", "Median segment"], ("m", 0), "The median length of a segment", |study| {
        median(study.network.links.iter().map(Link::length).collect())
    });
    group.add(
        ["circuity", "Circuity"],
        ("", 3),
        "The length of the segments ÷ the straight distance between their ends",
        |study| study.network.length() / study.network.straight_length(),
    );
    let entropy = "Of both end-to-end bearings of each segment, unweighted, in 36 bins centred on 0°, 10° and so on; from ln 4 for a grid to ln 36";
    group.add(["orientation_entropy", "Orientation entropy"], ("nats", 2), entropy, |study| {
        study.network.entropy().unwrap_or(f64::NAN)
    });
    let order = "1 − ((entropy − ln 4) ÷ (ln 36 − ln 4))²; from 1 for a grid to 0";
    group.add(["orientation_order", "Orientation order"], ("", 2), order, |study| {
        study.network.order().unwrap_or(f64::NAN)
    });
    let parcel = "The median area that segments close in, measured to their centre lines";
    group.add(["median_parcel_m2", "Median parcel"], ("m²", 0), parcel, |study| median(study.network.parcels()));
    let steep = "Length steeper than 1:20 ÷ length, over runs of up to 8 m of the plan's continuous heights";
    group.add(["steep_street_share", "Steep streets"], SHARE, steep, |study| {
        study.network.steep_length / study.network.length()
    });
    group.1
}

fn land() -> Vec<Figure> {
    use LandUse::{Building, Lot, Park, Path, Street, Unallocated, Water};
    let mut group = Group("Land budget", Vec::new());
    let rows: [(&str, &str, &str, &'static [LandUse]); 5] = [
        ("street", "Streets", "Streets and paths with their pavements and verges, bridges included", &[Street, Path]),
        (
            "lot",
            "Lots",
            "Lots, with squares, shared courts and allotments; in a real town, every street block that has a building",
            &[Lot, Building],
        ),
        ("park", "Park land", "Parks, cut at the area's edge", &[Park]),
        ("water", "Water", "The sea, lakes and rivers", &[Water]),
        (
            "unallocated",
            "Unallocated",
            "All other land: left-over lawn, lots that could not be built on, and open country",
            &[Unallocated],
        ),
    ];
    for (key, name, what, kinds) in rows {
        group.add([&format!("{key}_land_share"), name], SHARE, &format!("{what} ÷ area"), |study| {
            study.land.share(kinds)
        });
    }
    group.1
}

fn buildings() -> Vec<Figure> {
    let mut group = Group("Buildings", Vec::new());
    let built = |study: &Study, of: fn(&Building) -> f64| {
        sum(study, |plot| plot.lot().building.as_ref().filter(|it| it.stands()).map_or(0.0, of))
    };
    let lots = |study: &Study| {
        sum(study, |plot| match plot.lot() {
            Lot { building: None, .. } => 0.0,
            lot if lot.has_boundary() => lot.area(),
            _ => f64::NAN,
        })
    };
    let floors = move |study: &Study| built(study, Building::floor_area);
    group.add(
        ["buildings", "Buildings"],
        ("", 0),
        "Those whose lot has its middle in the area; in a real town, those above the ground whose centroid is in it",
        move |study| built(study, |_| 1.0),
    );
    group.add(["mean_floors", "Mean height"], ("floors", 1), "Floor area ÷ footprint", move |study| {
        floors(study) / built(study, Building::area)
    });
    group.add(
        ["coverage", "Coverage of lots"],
        SHARE,
        "Footprint ÷ the area of lots with a building; a real town has no lots",
        move |study| built(study, Building::area) / lots(study),
    );
    group.add(
        ["floor_area_ratio", "Net floor area ratio"],
        ("", 2),
        "Floor area ÷ the area of lots with a building",
        move |study| floors(study) / lots(study),
    );
    group.add(
        ["floor_area_m2", "Floor area"],
        ("m²", 0),
        "Footprint × floors of each part, with walls, stairs and any mapped floors in the roof",
        floors,
    );
    group.add(["ground_covered_share", "Ground covered"], SHARE, "Footprint ÷ area", move |study| {
        built(study, Building::area) / 1e6 / study.mapped.km2()
    });
    group.add(["gross_floor_area_ratio", "Gross floor area ratio"], ("", 2), "Floor area ÷ area", move |study| {
        floors(study) / 1e6 / study.mapped.km2()
    });
    let guessed = "Buildings whose map gives neither a height nor floors ÷ buildings. Floor areas and people rest on those guesses";
    group.add(["guessed_height_share", "Guessed heights"], SHARE, guessed, move |study| {
        built(study, |building| building.is_guessed().into()) / built(study, |_| 1.0)
    });
    let guessed =
        "Buildings whose map does not say what they are for ÷ buildings. Homes and jobs rest on those guesses";
    group.add(["guessed_use_share", "Guessed uses"], SHARE, guessed, move |study| {
        let is_guessed = |building: &Building| building.occupants().is_some_and(|it| it.is_use_guessed).into();
        let is_unknown = study.scenario.basemap().is_some_and(|town| town.is_outdated());
        if is_unknown { f64::NAN } else { built(study, is_guessed) / built(study, |_| 1.0) }
    });
    for purpose in [Use::Home, Use::Shop, Use::Office, Use::School, Use::Clinic, Use::Civic] {
        let names = [format!("{}_floor_area_m2", purpose.name()), format!("Floor area, {}", purpose.name())];
        let definition = match purpose {
            Use::Home => "Of homes, and of mixed buildings above their ground floor".into(),
            Use::Shop => "Of shops, and of the ground floor of mixed buildings".into(),
            _ => format!("Of buildings whose use is {}", purpose.name()),
        };
        group.add([&names[0], &names[1]], ("m²", 0), &definition, move |study| {
            sum(study, |plot| plot.lot().floor_area(purpose))
        });
    }
    group.1
}

fn people() -> Vec<Figure> {
    let mut group = Group("People and parks", Vec::new());
    let parks = |study: &Study| study.park_area;
    let dwellings = "As many as a building's map says, or one in a family's house; in any other, its home floor area ÷ `people.dwelling_m2`, rounded and at least one";
    group.add(["dwellings", "Dwellings"], ("", 0), dwellings, |study| sum(study, |plot| plot.dwellings));
    let new = "Those in buildings that are drawn, or laid out in a rebuilt district or along a drawn street";
    group.add(["new_dwellings", "New dwellings"], ("", 0), new, |study| {
        sum(study, |plot| if plot.lot().is_new() { plot.dwellings } else { 0.0 })
    });
    group.add(["dwellings_per_ha", "Dwelling density"], ("per ha", 1), "Dwellings ÷ area", |study| {
        sum(study, |plot| plot.dwellings) / 100.0 / study.mapped.km2()
    });
    group.add(["residents", "Residents"], ("", 0), "Dwellings × `people.per_dwelling`", |study| {
        residents(study).round()
    });
    group.add(["residents_per_km2", "Population density"], ("per km²", 0), "Residents ÷ area", |study| {
        residents(study) / study.mapped.km2()
    });
    let floors =
        |study: &Study, uses: &[Use]| sum(study, |plot| uses.iter().map(|&it| plot.lot().floor_area(it)).sum());
    let jobs =
        "An estimate: floor area ÷ `people.office_job_m2`, `people.shop_job_m2` or `people.other_job_m2`, by its use";
    group.add(["jobs", "Jobs"], ("", 0), jobs, |study| sum(study, |plot| plot.jobs).round());
    group.add(["pupils", "Pupils"], ("", 0), "An estimate: residents × `people.pupil_share`", |study| {
        (residents(study) * study.scenario.parameters().pupil_share).round()
    });
    let places = "An estimate: the floor area of schools ÷ `people.school_place_m2`";
    group.add(["school_places", "School places"], ("", 0), places, move |study| {
        (floors(study, &[Use::School]) / study.scenario.parameters().school_place_area).round()
    });
    let parking = "Parking kerb ÷ `people.parking_bay_m`, garages, and car parks ÷ `people.car_park_m2`; a real town counts only its mapped car parks";
    group.add(["parking_spaces", "Parking spaces"], ("", 0), parking, |study| study.parking_spaces.round());
    group.add(
        ["park_share", "Parks"],
        SHARE,
        "The public parks whose middle is in the area ÷ area; ground that is in two counts once",
        move |study| parks(study) / 1e6 / study.mapped.km2(),
    );
    group.add(
        ["park_m2_per_resident", "Park for each resident"],
        ("m²", 1),
        "The same parks ÷ residents",
        move |study| parks(study) / residents(study),
    );
    group.1
}

fn walking() -> Vec<Figure> {
    let mut group = Group(WALKING, Vec::new());
    let edge = "Residents for whom more map could shorten a walk, as its edge is nearer than the longest of their four and than 15 minutes ÷ residents. The shares below include them";
    group.add([EDGE, "Residents near the map's edge"], SHARE, edge, |study| {
        sum(study, |plot| if study.is_near_the_edge(plot) { plot.residents } else { 0.0 }) / residents(study)
    });
    for destination in [None].into_iter().chain(Plot::DESTINATIONS.map(Some)) {
        let (key, place) =
            destination.map_or(("access", "all four".into()), |it| (it.name(), format!("a {}", it.name())));
        let reach =
            if destination.is_some() { place.clone() } else { "a shop, a school, a clinic and a park, each".into() };
        let median = format!("The walk within which half of the residents reach {reach}");
        group.add(
            [&format!("{key}_median_min"), &format!("Median walk to {place}")],
            ("min", 1),
            median.trim_end_matches(", each"),
            move |study| median_walk(study, destination),
        );
        for minutes in [5.0, 10.0, 15.0] {
            let within = move |study: &Study| {
                sum(study, |plot| if plot.minutes_to(destination) <= minutes { plot.residents } else { 0.0 })
            };
            let key = format!("{key}_{minutes}min");
            let walk = format!("{minutes} min of {place}");
            let definition = format!("Residents who can walk to {reach} within {minutes} minutes");
            group.add(
                [&format!("{key}_share"), &format!("Within {walk}")],
                SHARE,
                &format!("{definition} ÷ residents"),
                move |study| within(study) / residents(study),
            );
            group.add(
                [&format!("{key}_residents"), &format!("Residents within {walk}")],
                ("", 0),
                &definition,
                move |study| within(study).round(),
            );
        }
    }
    group.1
}

fn public_transport() -> Vec<Figure> {
    let mut group = Group(TRANSIT, Vec::new());
    let stop = "Residents who can walk within 5 minutes to a stop that is served on the day ÷ residents; only with a timetable";
    group.add(["stop_5min_share", "Within 5 min of a stop"], SHARE, stop, |study| {
        let Some(access) = &study.transit else { return f64::NAN };
        let near = study.plots.iter().zip(&access.minutes_to_a_stop).filter(|(_, minutes)| **minutes <= 5.0);
        near.map(|(plot, _)| plot.residents).sum::<f64>() / residents(study)
    });
    let jobs = "The estimated jobs that half of the residents reach within 30 minutes on foot and by public transport, waiting included, on half of the departures from 07:00 to 09:00";
    group.add(["jobs_30min_transit_median", "Jobs within 30 min by public transport"], ("", 0), jobs, |study| {
        study.transit.as_ref().map_or(f64::NAN, |access| median_resident(study, access.jobs.iter().copied()).round())
    });
    group.1
}

fn sun() -> Vec<Figure> {
    let mut group = Group(SUN, Vec::new());
    let read = |of: fn(SunSummary) -> f64| move |study: &Study| study.sun.map_or(f64::NAN, of);
    let mean = "The mean hours of direct sun on the unbuilt land, water aside";
    group.add(["mean_hours", "Sun on open land"], ("h", 1), mean, read(|it| it.open_land.mean_hours()));
    let open = "Unbuilt land with 2 hours or more of sun from above 10° ÷ unbuilt land";
    group.add(["open_2h_share", "Open land with 2 h of sun"], SHARE, open, read(|it| it.open_land.sunny_share()));
    let facades = "Wall with 90 minutes or more ÷ wall that is in the open";
    group.add(["facade_90min_share", "Walls with 90 min of sun"], SHARE, facades, read(|it| it.facade_share));
    let homes = "Dwellings on a floor whose best wall has 90 minutes or more ÷ dwellings";
    group.add(["homes_90min_share", "Homes with 90 min of sun"], SHARE, homes, read(|it| it.homes_share));
    group.1
}

fn daylight() -> Vec<Figure> {
    let mut group = Group("Daylight", Vec::new());
    let read = |of: fn(DaylightFigures) -> f64| move |study: &Study| study.daylight.map_or(f64::NAN, of);
    let harmed = "Windows of the buildings that stay, in and around the district, that fail BRE 209's test of daylight";
    group.add(["harmed_windows", "Neighbours' windows harmed"], ("", 0), harmed, read(|it| it.harmed as f64));
    let worst = "The least share of its vertical sky component that any of those buildings' windows keeps";
    group.add(
        ["worst_daylight_ratio", "Daylight that the worst window keeps"],
        SHARE,
        worst,
        read(|it| it.worst_ratio),
    );
    let mean = "The mean vertical sky component of the new buildings' windows";
    group.add(["vsc_mean", "Daylight at new windows"], ("%", 1), mean, read(|it| it.new.vsc_mean));
    let bright = "Those with 27% or more ÷ the new buildings' windows";
    group.add(["vsc_27_share", "New windows with good daylight"], SHARE, bright, read(|it| it.new.vsc_27_share));
    group.1
}

fn sum(study: &Study, of: impl Fn(&Plot) -> f64) -> f64 {
    study.plots.iter().map(of).sum()
}

fn residents(study: &Study) -> f64 {
    sum(study, Plot::residents)
}

fn median(mut values: Vec<f64>) -> f64 {
    values.sort_by(f64::total_cmp);
    values.get(values.len() / 2).map_or(f64::NAN, |upper| upper.midpoint(values[(values.len() - 1) / 2]))
}

fn median_walk(study: &Study, destination: Option<Use>) -> f64 {
    median_resident(study, study.plots.iter().map(|plot| plot.minutes_to(destination)))
}

/// Of one value for each plot, that which half of the residents have at most.
fn median_resident(study: &Study, values: impl Iterator<Item = f64>) -> f64 {
    let mut homes: Vec<(f64, f64)> = values.zip(study.plots.iter().map(Plot::residents)).collect();
    homes.sort_by(|a, b| a.0.total_cmp(&b.0));
    let mut left = residents(study) / 2.0;
    let middle = homes.into_iter().find(|&(_, residents)| {
        left -= residents;
        // Where just half have a value, the rounding of the sums must not decide.
        residents > 0.0 && left < 1e-6
    });
    middle.map_or(f64::NAN, |(value, _)| value)
}
