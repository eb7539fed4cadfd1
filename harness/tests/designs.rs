//! Searching for designs, freezing one, and the envelope of a site, through the real binary.

#[expect(dead_code, reason = "each test program uses a part of it")]
mod rig;

use std::fs;
use std::path::Path;

use borough_core::space::Region;
use borough_core::space::work::finish;
use borough_core::study::daylight::Surroundings;
use borough_core::study::export::glb;
use borough_core::town::shell::Solid;
use borough_core::{Bounds, Scenario, Town};
use glam::{DVec2, DVec3};
use rig::{root, run_in};
use serde_json::Value;

const TOWN: &str = "version = 3\nbasemap = 'town.basemap'\n";
const SITE: &str =
    "[[district]]\nname = 'Site'\nrebuild = true\npolygon = [[-196, -97], [-8, -97], [-8, -7], [-196, -7]]\n";

fn folder_with_a_site() -> tempfile::TempDir {
    let folder = tempfile::tempdir().unwrap();
    fs::copy(root().join("snapshots/towns/riverside-1.basemap"), folder.path().join("town.basemap")).unwrap();
    fs::write(folder.path().join("site.toml"), format!("{TOWN}{SITE}")).unwrap();
    folder
}

fn json_in(folder: &Path, arguments: &str) -> Value {
    let outcome = run_in(folder, &format!("{arguments} --json"));
    assert_eq!(outcome.code, 0, "{arguments}: {}", outcome.stderr);
    serde_json::from_str(&outcome.stdout).unwrap()
}

#[test]
fn a_search_resumes_to_the_same_designs_and_measure_agrees_with_their_figures() {
    let folder = folder_with_a_site();
    let search = "search --scenario site.toml --district Site --vary seed=1..99 --vary buildings.max_floors=3..8 \
--goal new_dwellings --goal mean_floors:min --keep park_5min_share>=0.5";
    let whole = json_in(folder.path(), &format!("{search} --designs 36 --out whole"));
    json_in(folder.path(), &format!("{search} --designs 21 --out parts --threads 1"));
    json_in(folder.path(), &format!("{search} --designs 36 --out parts --resume"));
    let [table, resumed] =
        ["whole", "parts"].map(|name| fs::read_to_string(folder.path().join(name).join("designs.csv")).unwrap());
    assert_eq!((&table, table.lines().count(), &whole["tried"]), (&resumed, 37, &36.into()));
    let front = whole["front"].as_array().unwrap();
    assert!(front.len() > 1);
    for design in front {
        let measured = json_in(
            folder.path(),
            &format!("measure --district Site --scenario {}", design["scenario"].as_str().unwrap()),
        );
        for (key, value) in design["figures"].as_object().unwrap() {
            assert_eq!(value.as_f64(), measured[key].as_f64(), "{key}");
        }
    }
    let other =
        run_in(folder.path(), &format!("{search} --designs 40 --out parts --resume --set people.dwelling_m2=50"));
    assert!(other.code == 2 && other.stderr.contains("designs.csv, line 37"), "{}", other.stderr);
}

#[test]
fn a_frozen_district_comes_back_from_a_geopackage() {
    let folder = folder_with_a_site();
    fs::write(folder.path().join("back.toml"), format!("{TOWN}drawing = 'frozen.gpkg'")).unwrap();
    for name in ["frozen.toml", "frozen.gpkg"] {
        assert!(
            json_in(folder.path(), &format!("freeze --scenario site.toml --district Site --out {name}"))["buildings"]
                .as_u64()
                > Some(10)
        );
    }
    let [site, frozen, back] = ["site", "frozen", "back"]
        .map(|name| json_in(folder.path(), &format!("measure --district Site --scenario {name}.toml")));
    for key in ["new_dwellings", "floor_area_m2", "street_km_within", "park_share", "parking_spaces", "shop_median_min"]
    {
        let [site, frozen, back] = [&site, &frozen, &back].map(|figures| figures[key].as_f64().unwrap());
        assert!((site - frozen).abs().max((site - back).abs()) <= 0.001 * site, "{key}: {site} {frozen} {back}");
    }
    let again = run_in(folder.path(), "freeze --scenario frozen.toml --district Site --out twice.toml");
    assert!(again.code == 2 && again.stderr.contains("is frozen already"), "{}", again.stderr);
}

#[test]
fn the_envelope_as_a_building_harms_no_window_until_it_is_two_metres_higher() {
    let folder = tempfile::tempdir().unwrap();
    let today = "version = 3\nbase = 'flat'\n[[building]]\npolygon = [[-15, -12], [15, -12], [15, 0], [-15, 0]]\n";
    let site = Region::inside(Bounds::new(DVec2::new(-20.0, 10.0), DVec2::new(20.0, 40.0)).corners().into());
    let mut town = Town::new(Scenario::from_toml(today).unwrap());
    let columns = finish(async |budget| Surroundings::envelope(&mut town, &site, 1, budget).await).columns();
    fs::write(folder.path().join("today.toml"), today).unwrap();
    fs::write(folder.path().join("built.toml"), format!("{today}[[building]]\nmodel = 'envelope.glb'\nat = [0, 25]"))
        .unwrap();
    let harmed = [0.0, 2.0].map(|more| {
        let raised: Vec<Solid> =
            columns.iter().map(|it| Solid::prism(it.ground.clone(), [it.bottom, it.eaves + more])).collect();
        let mut file = fs::File::create(folder.path().join("envelope.glb")).unwrap();
        glb::write_massing(&raised, DVec3::new(0.0, 64.0, 25.0), None, &mut file).unwrap();
        let result = json_in(folder.path(), "compare today.toml built.toml --daylight --radius 100 --seeds 1");
        result["daylight_lost"].as_array().unwrap().iter().map(|it| it["harmed"].as_u64().unwrap()).sum::<u64>()
    });
    assert!(harmed[0] == 0 && harmed[1] > 0, "{harmed:?}");
}
