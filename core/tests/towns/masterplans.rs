use borough_core::{Area, Figure, Scenario, Study, Town};
use borough_study::daylight::{Daylight, DaylightLoss};
use borough_study::measure::Schedule;
use borough_town::basemap::Basemap;
use borough_town::city::Rule;
use borough_town::scenario::Linked;
use glam::DVec2;

const CITY: &str = "version = 3\nbase = 'grid'\ncity.radius_m = 350\npeople.walk_m_per_min = 20\n";
const SITE: &str = "[[district]]\nname = 'Site'\nrebuild = true\n";
const SQUARE: &str = "polygon = [[-150, -130], [140, -150], [150, 120], [-130, 140]]\n";
const ELBOW: &str = "polygon = [[-190, -180], [100, -180], [100, -70], [-70, -70], [-70, 150], [-190, 150]]\n";

fn in_the_city(keys: &str) -> Scenario {
    Scenario::from_toml(format!("{CITY}{SITE}{keys}")).unwrap()
}

fn in_riverside(keys: &str) -> Scenario {
    let path = std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("../snapshots/towns/riverside-1.basemap");
    let town = Linked::to_file(Basemap::open(std::fs::read(&path).unwrap()).unwrap().into(), &path);
    Scenario::from_toml(format!("version = 3\n{SITE}{keys}")).unwrap().with_basemap(town).unwrap()
}

fn site_of(town: &Town) -> Area {
    town.scenario().district("Site").unwrap().clone()
}

#[test]
fn a_brief_is_met_by_type_size_floor_area_and_parking() {
    let brief = "homes = 240\nmix = { terrace = 0.4, semi = 0.1, flat = 0.5 }\nbedrooms = { 1 = 0.2, 2 = 0.4, 3 = 0.4 }
floor_area_m2.office = 1500\nparking_per_home = 1\nplot_width_m = 4.5";
    let mut town = Town::new(in_the_city(&format!("{SQUARE}{brief}")));
    let site = site_of(&town);
    let Schedule { total, blocks, .. } = Schedule::of(&mut town, &site);
    assert_eq!(town.known_complaints(), [""; 0]);
    let homes = total.all_homes();
    assert!((233.0..=247.0).contains(&homes), "{homes}");
    assert_eq!(blocks.iter().map(|block| block.holds.all_homes()).sum::<f64>(), homes);
    for (built, asked) in total.homes.into_iter().chain(total.bedrooms).zip([0.4, 0.1, 0.0, 0.5, 0.2, 0.4, 0.4, 0.0]) {
        assert!((built / homes - asked).abs() <= 0.05, "{:?} {:?}", total.homes, total.bedrooms);
    }
    assert!(
        total.floor_areas[1] > 1425.0 && total.parking >= 0.95 * homes,
        "{:?} {}",
        total.floor_areas,
        total.parking
    );
}

#[test]
fn a_layout_breaks_none_of_its_rules_and_is_the_same_once_frozen() {
    let briefs = [
        "",
        "seed = 2\nhomes = 150\nmix = { terrace = 0.6, semi = 0.2, detached = 0.2 }",
        "seed = 3\nlike_neighbours = true",
    ];
    for (brief, ground) in briefs.into_iter().zip([SQUARE, ELBOW, ELBOW]) {
        for scenario in [in_the_city, in_riverside].map(|town| town(&format!("{ground}{brief}"))) {
            let mut town = Town::new(scenario.clone());
            let name = format!("{brief} in {}", scenario.title());
            let site = site_of(&town);
            let laid_out = Study::of(&mut town, &site);
            let violations = town.violations(&site);
            assert!(violations.is_empty() && laid_out.figure("new_dwellings") > Some(20.0), "{name}: {violations:?}");
            let mut frozen = Town::new(town.frozen(0).unwrap());
            frozen.learn_from(&town);
            let frozen = Study::of(&mut frozen, &site);
            for figure in Figure::all() {
                let [before, after] = [&laid_out, &frozen].map(|study| figure.of(study).unwrap_or(-1.0));
                // Shares count in points, as some are near nothing.
                let whole = if figure.unit == "share" { 1.0 } else { before.abs() };
                assert!((before - after).abs() <= 0.001 * whole, "{name}: {} {before} {after}", figure.key);
            }
        }
    }
}

#[test]
fn a_locked_building_stays_in_any_other_layout() {
    let mut town = Town::new(in_the_city(SQUARE));
    let frozen = town.frozen(0).unwrap();
    let locked = frozen.marks().iter().find(|mark| mark.subject.table() == "building").unwrap().as_ref().clone();
    let thawed =
        frozen.thawed(0, std::slice::from_ref(&locked)).unwrap().with_settings(&["district.Site.seed=7"]).unwrap();
    assert_eq!(thawed.marks().len(), 1);
    let site = site_of(&town);
    let layout = Town::new(thawed).layout(site.bounds());
    let new: Vec<_> = layout.buildings().filter(|(lot, _)| lot.is_new()).collect();
    let is_the_locked_one = |outline: &[DVec2]| locked.points.iter().all(|corner| outline.contains(corner));
    assert!(new.len() > 20 && new.iter().any(|(_, building)| is_the_locked_one(building.outline())));
}

#[test]
fn a_drawn_design_is_told_which_rules_it_breaks() {
    let block = |[west, north, east, south]: [i32; 4]| {
        format!("[[building]]\npolygon = {:?}\n", [[west, north], [east, north], [east, south], [west, south]])
    };
    let street = "version = 3\nbase = 'flat'\n[[street]]\npoints = [[-50, -12], [150, -12], [150, 46], [-50, 46]]\nlots = false\n";
    let blocks = [[0, 0, 20, 12], [22, 0, 42, 12], [80, 0, 100, 12], [80, 22, 100, 34]].map(block).concat();
    let mut town = Town::new(Scenario::from_toml(format!("{street}{blocks}")).unwrap());
    let violations = town.violations(&Area::Disc { centre: DVec2::ZERO, radius: 200.0 });
    let places =
        |rule: Rule| violations.iter().filter(|it| it.rule == rule).map(|it| it.at.x > 60.0).collect::<Vec<bool>>();
    assert_eq!((places(Rule::Gap), places(Rule::FacingDistance)), (vec![false], vec![true]), "{violations:?}");
}

#[test]
fn a_district_that_protects_daylight_harms_no_window() {
    let brief = "polygon = [[-196, -97], [-8, -97], [-8, -7], [-120, -7], [-120, -24], [-196, -24]]
buildings.min_floors = 8\nbuildings.max_floors = 9\nprotect_daylight = ";
    let [free, protected] = [false, true].map(|protects| {
        let mut town = Town::new(in_riverside(&format!("{brief}{protects}")));
        let daylight =
            Daylight::beside_today(&mut town, &Area::Disc { centre: DVec2::new(-100.0, -50.0), radius: 160.0 }, 1);
        (DaylightLoss::of(&daylight).harmed(), town.outcome(&site_of(&town)).unwrap().new_homes)
    });
    assert!(free.0 > 0 && protected.0 == 0 && protected.1 > 30.0, "{free:?} {protected:?}");
}
