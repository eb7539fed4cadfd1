//! The planner's commands and saved worlds, through the real binary.

mod rig;

use std::fs;

use rig::{json_of, output_of, root, run_in};
use serde_json::Value;

const SMALL: &str = "--set city.radius_m=250 --radius 300";

#[test]
fn compare_gives_the_means_of_what_measure_gives_and_tells_effect_from_luck() {
    let result = json_of(&format!("compare grid towers grid --seeds 3 --seed 4 {SMALL}"));
    let residents =
        |seed| json_of(&format!("measure --scenario grid --seed {seed} {SMALL}"))["residents"].as_f64().unwrap();
    let first = &result["scenarios"][0]["figures"]["residents"];
    assert!(
        (first["mean"].as_f64().unwrap() - (4..7).map(residents).sum::<f64>() / 3.0).abs() < 1e-6
            && first["sd"].as_f64() > Some(0.0)
    );
    assert_eq!(result["scenarios"][2]["change"]["residents"]["mean"], 0.0);
    let text = output_of(&format!("compare grid towers --seeds 3 {SMALL}"));
    let is_starred = |key| text.lines().find(|line| line.starts_with(key)).unwrap().ends_with('*');
    assert!(is_starred("mean_floors") && !is_starred("area_km2"), "{text}");
}

#[test]
fn open_country_has_no_data_in_every_form() {
    let folder = tempfile::tempdir().unwrap();
    let text = run_in(folder.path(), "compare flat wilderness --seeds 2 --no-views --out a.html").stdout
        + &output_of("measure --scenario flat");
    assert_eq!(run_in(folder.path(), "sweep --scenario flat --vary terrain.octaves=1,2 --out a.csv").code, 0);
    let files = ["a.html", "a.csv"].map(|name| fs::read_to_string(folder.path().join(name)).unwrap()).concat();
    assert!(
        text.contains("no data")
            && files.contains("no data")
            && files.contains(",,")
            && files.contains("no views, because")
    );
    let is_in_words = (text + &files).split('"').any(|piece| !piece.starts_with("data:") && piece.contains("NaN"));
    assert!(!is_in_words && json_of("measure --scenario flat")["circuity"] == Value::Null);
}

#[test]
fn a_pinned_place_that_finds_no_lot_is_told_once() {
    let folder = tempfile::tempdir().unwrap();
    let school = |x| format!("[[place]]\nuse = 'school'\nat = [{x}, 40]\n");
    fs::write(folder.path().join("a.toml"), [150, 700, 9000].map(school).concat()).unwrap();
    for command in
        ["measure --scenario a.toml", "export --scenario a.toml --out a.svg", "compare a.toml a.toml --seeds 3"]
    {
        let outcome = run_in(folder.path(), &format!("{command} --set city.radius_m=250 --radius 800"));
        let warnings: Vec<_> = outcome.stderr.lines().filter(|line| line.starts_with("warning")).collect();
        assert!(outcome.code == 0 && warnings.len() == 1 && warnings[0].contains("pinned at 700,40"), "{warnings:?}");
    }
}

#[test]
fn shards_join_to_the_same_table_on_any_number_of_threads() {
    let folder = tempfile::tempdir().unwrap();
    let sweep = |more: &str| {
        let arguments = format!(
            "sweep --scenario grid {SMALL} --vary streets.spacing_m=70,140 --vary buildings.max_floors=3,9 --seeds 2 --out t.csv {more}"
        );
        assert_eq!(run_in(folder.path(), &arguments).code, 0);
        fs::read_to_string(folder.path().join("t.csv")).unwrap().lines().map(str::to_owned).collect::<Vec<_>>()
    };
    let whole = sweep("--threads 3");
    let shards = [1, 2, 3].map(|number| sweep(&format!("--threads 0 --shard {number}/3")));
    assert_eq!(whole[1..], shards.iter().flat_map(|shard| shard[1..].to_vec()).collect::<Vec<_>>());
    assert!(shards.iter().all(|shard| shard[0] == whole[0]) && sweep("--shard 0/3") == shards[2] && whole.len() == 9);
    let measured = json_of(&format!(
        "measure --scenario grid {SMALL} --set streets.spacing_m=140 --set buildings.max_floors=3 --seed 2"
    ));
    let row: Vec<(&str, &str)> = whole[0].split(',').zip(whole[6].split(',')).collect();
    assert_eq!(row[..4], [("row", "6"), ("streets.spacing_m", "140"), ("buildings.max_floors", "3"), ("seed", "2")]);
    assert!(row[4..].iter().all(|(key, cell)| cell.parse::<f64>().ok() == measured[key].as_f64()));
}

#[test]
fn names_stay_text_in_every_file() {
    let folder = tempfile::tempdir().unwrap();
    let scenario = "base = 'grid'\nseed = '=1+1,\"<b>'\n[[district]]\nname = \"<script>&\\u001b\"\ncentre = [0, 0]\nradius_m = 90\n";
    fs::write(folder.path().join("<i>.toml"), scenario).unwrap();
    let written = |command: &str, name: &str| {
        assert_eq!(run_in(folder.path(), &format!("{command} {SMALL} --out {name}")).code, 0);
        fs::read_to_string(folder.path().join(name)).unwrap()
    };
    for file in [
        written("export --scenario <i>.toml", "a.svg"),
        written("compare grid <i>.toml --seeds 1 --no-views", "a.html"),
    ] {
        assert!(
            file.contains("&lt;script&gt;&amp;?")
                && !["<script", "<b>=", "\"<b>", "<i>", "\x1b"].iter().any(|raw| file.contains(raw))
        );
    }
    assert!(
        written("sweep --scenario <i>.toml --vary site.latitude_deg=-5", "a.csv").contains("\n1,-5,\"'=1+1,\"\"<b>\",")
    );
}

#[test]
fn a_bad_study_is_refused_before_any_work() {
    let folder = tempfile::tempdir().unwrap();
    for (arguments, words) in [
        ("sweep --vary streets.spacing_m=80,5 --out a.csv", "30 to 400"),
        ("sweep --vary streets.spaceing_m=80 --out a.csv", "streets.spacing_m"),
        ("sweep --vary buildings.min_floors=1,50 --shard 1/2 --out a.csv", "is above"),
        ("sweep --vary terrain.octaves=1,2 --seeds 600000 --out a.csv", "1,000,000"),
        ("sweep --vary terrain.octaves=1 --vary terrain.octaves=2 --out a.csv", "twice"),
        ("sweep --vary terrain.octaves=1 --shard 4/3 --out a.csv", "I/N"),
        ("sweep --vary terrain.octaves=1 --plot dwellings,mean_hours --out a.html", "needs --sun"),
        ("sweep --vary terrain.octaves=1 --plot dwellings,jobs --out a.csv", ".html"),
        ("sweep --vary terrain.octaves=1 --resume --out a.html", "CSV"),
        ("sweep --vary terrain.octaves=1 --date 06-21 --out a.csv", "--sun"),
        ("sun --radius 2001", "2000 m"),
        ("sun --step-min 0", "1..=240"),
        ("sun --date 02-30", "MM-DD"),
        ("sun --out a.jpg", ".png"),
        ("export --radius 2001 --out a.glb", "2000 m"),
        ("export --radius 513 --out a.schem", "512 m"),
        ("export --district Docks --out a.dxf", "Docks"),
        ("compare grid suburb --sun --radius 3000", "2000 m"),
        ("compare grid", "2"),
        ("compare grid missing.toml", "missing.toml"),
        ("compare grid suburb --district Docks", "Docks"),
        ("compare grid suburb --out a.pdf", ".html"),
    ] {
        let outcome = run_in(folder.path(), arguments);
        assert!(outcome.code == 2 && outcome.stderr.contains(words), "{arguments}: {}", outcome.stderr);
    }
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 0);
}

#[test]
fn a_saved_world_brings_its_scenario_and_its_edits() {
    let folder = tempfile::tempdir().unwrap();
    fs::copy(root().join("core/voxels/fixtures/world-1/world.sqlite"), folder.path().join("world.sqlite")).unwrap();
    let saved = format!("--world {}", folder.path().display());
    let fresh = "--scenario old-town --seed 7 --generator 1";
    assert_eq!(
        output_of(&format!("measure {saved} --radius 150")),
        output_of(&format!("measure {fresh} --radius 150"))
    );
    let hashes = |at: &str| {
        [&*saved, fresh].map(|world| json_of(&format!("generate {world} --radius 20 --at {at}"))["hash"].clone())
    };
    assert!(hashes("0,0")[0] != hashes("0,0")[1] && hashes("0,90")[0] == hashes("0,90")[1]);
    for (flags, code) in
        [(fresh, 0), ("--seed 7", 0), ("--set streets.width_m=5", 0), ("--seed 8", 2), ("--scenario grid", 2)]
    {
        assert_eq!(run_in(&root(), &format!("scenario {saved} {flags}")).code, code, "{flags}");
    }
}

#[test]
fn a_drawing_from_a_gis_is_built_and_walked_and_leaves_the_buildings_outside_it_alone() {
    let folder = tempfile::tempdir().unwrap();
    let write = |name: &str, text: &str| fs::write(folder.path().join(name), text).unwrap();
    let town = "version = 2\nbase = 'grid'\ncity.radius_m = 300\n";
    write("today.toml", town);
    write("option.toml", &format!("{town}drawing = 'sketch.geojson'"));
    // At the equator, 0.001° is about 111 m.
    let sketch = r#"{"type": "FeatureCollection", "features": [
        {"properties": {"Kind": "District", "name": "Site", "rebuild": 1, "homes": "300", "floors": null}, "geometry":
            {"type": "MultiPolygon", "coordinates": [[[[0.0001, 0.0001], [0.0017, 0.0001], [0.0017, 0.0016], [0.0001, 0.0016]]]]}},
        {"properties": {"kind": "building", "floors": 9, "use": "office", "fid": 2}, "geometry":
            {"type": "Polygon", "coordinates": [[[0.0005, 0.0005], [0.0007, 0.0005], [0.0007, 0.0007], [0.0005, 0.0007]]]}}]}"#;
    write("sketch.geojson", &format!("\u{feff}{}", sketch.replace('\n', "\r\n")));
    let run = |arguments: &str| {
        let outcome = run_in(folder.path(), arguments);
        assert_eq!(outcome.code, 0, "{}{}", outcome.stdout, outcome.stderr);
        outcome.stdout
    };
    let figures: Value = serde_json::from_str(&run("measure --scenario option.toml --district Site --json")).unwrap();
    assert!((291.0..=309.0).contains(&figures["dwellings"].as_f64().unwrap()));
    run("audit --scenario option.toml --at 100,-95 --radius 140");

    let [today, option] = ["today", "option"].map(|name| {
        run(&format!("export --scenario {name}.toml --radius 400 --out {name}.geojson"));
        let file: Value =
            serde_json::from_slice(&fs::read(folder.path().join(format!("{name}.geojson"))).unwrap()).unwrap();
        let features = file["features"].as_array().unwrap().iter();
        features.filter(|it| it["properties"]["kind"] == "building").cloned().collect::<Vec<Value>>()
    });
    let reaches_out = |building: &&Value| {
        let corners = building["geometry"]["coordinates"][0].as_array().unwrap().iter();
        let mut corners = corners.map(|corner| [0, 1].map(|axis| corner[axis].as_f64().unwrap()));
        corners.any(|[east, north]| !(0.0001..0.0017).contains(&east) || !(0.0001..0.0016).contains(&north))
    };
    assert!(today.iter().filter(reaches_out).count() > 100);
    assert!(today.iter().filter(reaches_out).eq(option.iter().filter(reaches_out)));
    assert!(option.iter().any(|it| it["properties"]["note"] == "drawn" && it["properties"]["floors"] == 9));

    write("sketch.geojson", &sketch.replace("\"floors\": 9", "\"floors\": \"many\""));
    let refusal = run_in(folder.path(), "measure --scenario option.toml");
    assert!(refusal.code == 2 && refusal.stderr.contains("sketch.geojson, feature 2"), "{}", refusal.stderr);
}

#[test]
fn no_house_stands_on_the_doorstep_of_the_next_around_the_end_of_a_lane() {
    for place in ["--seed 14 --set city.radius_m=400 --at 145,200", "--seed 2 --at 278,122"] {
        let findings = json_of(&format!("audit --scenario old-town {place} --radius 45"));
        assert!(findings["doors"].as_u64() > Some(5) && findings["doors"] == findings["doors_reached"]);
    }
}

#[test]
fn compare_and_sweep_have_the_figures_that_sun_gives() {
    let folder = tempfile::tempdir().unwrap();
    let world = "--set city.radius_m=250 --radius 90 --date 12-21 --step-min 30";
    let sun = json_of(&format!("sun --scenario towers {world}"));
    let compared = json_of(&format!("compare grid towers --seeds 1 --sun {world}"));
    run_in(folder.path(), &format!("sweep --scenario towers --vary seed=1 --sun {world} --out a.csv"));
    let table = fs::read_to_string(folder.path().join("a.csv")).unwrap();
    for key in ["mean_hours", "open_2h_share", "facade_90min_share", "homes_90min_share"] {
        let column = table.lines().next().unwrap().split(',').position(|it| it == key).unwrap();
        assert_eq!(table.lines().nth(1).unwrap().split(',').nth(column).unwrap().parse().ok(), sun[key].as_f64());
        assert!(sun[key].as_f64() > Some(0.0) && compared["scenarios"][1]["figures"][key]["mean"] == sun[key]);
    }
}

#[test]
fn a_real_town_is_measured_once_and_its_page_tells_what_a_tower_takes() {
    let folder = tempfile::tempdir().unwrap();
    fs::copy(root().join("snapshots/towns/riverside.osm"), folder.path().join("town.osm")).unwrap();
    let tower = "[[building]]\npolygon = [[-110, 8], [-70, 8], [-70, 30], [-110, 30]]\nfloors = 20";
    for (name, more) in [("today.toml", ""), ("tower.toml", tower)] {
        fs::write(folder.path().join(name), format!("basemap = 'town.osm'\n{more}")).unwrap();
    }
    let outcome = run_in(
        folder.path(),
        "compare today.toml tower.toml --radius 190 --seeds 3 --sun --no-views --out a.html --json",
    );
    let result: Value = serde_json::from_str(&outcome.stdout).unwrap();
    let [today, tower] = [0, 1].map(|index| &result["scenarios"][index]);
    assert!(today["figures"]["dwellings"]["runs"] == 1 && tower["change"]["dwellings"]["runs"] == 3);
    let shaded = tower["sun_lost"]["buildings"].as_array().unwrap();
    assert!(shaded.len() > 3 && shaded.iter().all(|it| it["at"][1].as_f64() < Some(40.0)), "{shaded:?}");
    let page = fs::read_to_string(folder.path().join("a.html")).unwrap();
    assert!(
        page.contains(&format!("it takes sun from {} existing buildings", shaded.len())) && page.contains("more homes")
    );
}
