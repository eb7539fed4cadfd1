//! What the brief of each rebuilt district asks for, beside what stands there.

use borough_space::document::printable;
use borough_town::layout::{ChangeKind, HomeType, Lot, Use};
use borough_town::scenario::{Brief, District, Parameter, Scenario, Subject};
use maud::{Markup, html};

use super::super::case::Case;
use crate::measure::{Accommodation, Schedule, Study};
use crate::page::count;

pub(super) struct Target {
    district: String,
    pub(super) subject: String,
    asked: String,
    pub(super) built: String,
    pub(super) is_met: bool,
}

pub(super) fn of(case: &Case<'_>) -> Vec<Target> {
    let scenario = &case.study.scenario;
    let mut targets = Vec::new();
    for district in case.rebuilt_districts() {
        let study = Study::of(&mut case.town.borrow_mut(), &district.area);
        let mut add = |subject: &str, asked: String, built: String, is_met: bool| {
            targets.push(Target { district: printable(&district.name), subject: subject.into(), asked, built, is_met });
        };
        let figure = |key: &str| study.figure(key).unwrap_or(0.0);
        let lots = || study.plots.iter().map(|plot| plot.lot());
        if let Some(homes) = district.homes.map(f64::from) {
            let (subject, key) = if scenario.parameters().counts_new_homes {
                ("new homes", "new_dwellings")
            } else {
                ("homes", "dwellings")
            };
            let built = figure(key);
            add(subject, format!("{}, within 3%", count(homes)), count(built), (built - homes).abs() <= 0.03 * homes);
        }
        for (subject, asked, built, is_met) in
            of_the_brief(&district.brief, &Schedule::of(&mut case.town.borrow_mut(), &district.area).total)
        {
            add(&subject, asked, built, is_met);
        }
        let floor_keys = ["buildings.min_floors", "buildings.max_floors"];
        // A school or a church that is laid out has the height of its kind. Whatever the planner drew or raised is held to the brief.
        let is_held_to_them = |lot: &&Lot| match lot.change.as_ref().map(|change| change.kind) {
            Some(ChangeKind::Rebuilt | ChangeKind::Frontage) => {
                matches!(lot.purpose, Use::Home | Use::Mixed | Use::Office)
            }
            kind => kind == Some(ChangeKind::Drawn),
        };
        let floors = lots().filter(is_held_to_them).flat_map(|it| &it.building).map(|it| it.floors);
        if let Some((lowest, highest)) =
            floors.clone().min().zip(floors.max()).filter(|_| floor_keys.iter().any(|it| district.names(it)))
        {
            let [least, most] = floor_keys.map(|key| value(district, scenario, key));
            let is_met = least <= lowest.into() && most >= highest.into();
            add(
                "floors of new buildings",
                format!("{least} to {most}"),
                if lowest < highest { format!("{lowest} to {highest}") } else { lowest.to_string() },
                is_met,
            );
        }
        if district.names("city.park_share") {
            let [asked, built] =
                [value(district, scenario, "city.park_share"), figure("park_land_share")].map(|it| 100.0 * it);
            add(
                "park land",
                format!("{asked:.0}%, or up to a point less"),
                format!("{built:.1}%"),
                built >= asked - 1.0,
            );
        }
        for purpose in Use::ALL.iter().copied() {
            let marks = scenario
                .marks()
                .iter()
                .filter(|it| it.subject == Subject::Place(purpose) && district.area.contains(it.points[0]));
            let asked = marks.count();
            let built = lots().filter(|lot| lot.purpose == purpose).count();
            if asked > 0 {
                add(&format!("{}s", purpose.name()), asked.to_string(), built.to_string(), built >= asked);
            }
        }
    }
    targets
}

/// Each as its subject, what is asked for, what is built, and whether that will do.
fn of_the_brief(brief: &Brief, total: &Accommodation) -> Vec<(String, String, String, bool)> {
    /// The points by which a share may miss, and the share by which an amount may fall short.
    const TOLERANCE: f64 = 0.05;
    let homes = total.all_homes().max(1.0);
    let mut targets = Vec::new();
    let sizes =
        ["homes with 1 bedroom", "homes with 2 bedrooms", "homes with 3 bedrooms", "homes with 4 or more bedrooms"];
    for (subjects, asked, built) in
        [(HomeType::ALL.map(HomeType::plural), brief.mix(), total.homes), (sizes, brief.bedrooms(), total.bedrooms)]
    {
        for ((subject, asked), built) in subjects
            .into_iter()
            .zip(asked.into_iter().flatten())
            .zip(built)
            .filter(|((_, asked), built)| asked + built > 0.0)
        {
            let [wanted, got] = [asked, built / homes].map(|share| format!("{:.0}%", 100.0 * share));
            targets.push((
                subject.into(),
                format!("{wanted}, within 5 points"),
                got,
                (built / homes - asked).abs() <= TOLERANCE,
            ));
        }
    }
    let areas = Brief::USES.into_iter().zip(brief.floor_areas).zip(total.floor_areas);
    let areas = areas.map(|((purpose, asked), built)| (format!("m² of {} floor", purpose.name()), asked, built));
    for (subject, asked, built) in
        areas.chain([("parking spaces".into(), brief.parking.map(|each| each * homes), total.parking)])
    {
        targets.extend(asked.map(|asked| {
            (subject, format!("{}, or up to 5% less", count(asked)), count(built), built >= (1.0 - TOLERANCE) * asked)
        }));
    }
    targets
}

fn value(district: &District, scenario: &Scenario, key: &str) -> f64 {
    let parameter = Parameter::all().iter().find(|parameter| parameter.key == key);
    parameter.and_then(|it| district.value(scenario, it).parse().ok()).unwrap_or(f64::NAN)
}

pub(super) fn table(cases: &[Case<'_>], targets: &[Vec<Target>]) -> Markup {
    html! {
        div.scrolls { table #targets {
            thead { tr { th {} th { "Asked for" } th { "Built" } th {} } }
            tbody { @for (case, targets) in cases.iter().zip(targets) {
                @for group in targets.chunk_by(|a, b| a.district == b.district) {
                    tr.group { th colspan="4" { (case.name) ", " (group[0].district) } }
                    @for it in group {
                        tr { th { (it.subject) } td { (it.asked) } td { (it.built) } @if it.is_met { td.met { "✓ met" } } @else { td.missed { "✗ missed" } } }
                    }
                }
            } }
        } }
    }
}
