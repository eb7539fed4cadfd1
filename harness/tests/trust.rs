//! No wrong answer in silence, and no work lost.

mod rig;

use std::fs;
use std::path::Path;

use rig::{json_of, run_in};
use serde_json::Value;

const SITE: &str =
    "base = 'grid'\n[[district]]\nname = 'St.Mary'\ncentre = [0, 0]\nradius_m = 200\nbuildings.max_floors = 6\n";
const SWEEP: &str = "sweep --scenario grid --radius 150 --vary streets.spacing_m=70,90,110 --seeds 2 --out t.csv";

fn streets(folder: &Path, flags: &str) -> Vec<Value> {
    assert_eq!(run_in(folder, &format!("export {flags} --out a.geojson")).code, 0);
    let file: Value = serde_json::from_slice(&fs::read(folder.join("a.geojson")).unwrap()).unwrap();
    file["features"].as_array().unwrap().iter().filter(|it| it["properties"]["kind"] == "street").cloned().collect()
}

#[test]
fn a_key_that_a_district_overrides_is_named_in_a_form_that_works() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("s.toml"), SITE).unwrap();
    let sweep = |key: &str| {
        let outcome =
            run_in(folder.path(), &format!("sweep --scenario s.toml --district St.Mary --vary {key}=4,9 --out t.csv"));
        let table = fs::read_to_string(folder.path().join("t.csv")).unwrap();
        let rows: Vec<&str> = table.lines().skip(1).map(|row| row.splitn(3, ',').last().unwrap()).collect();
        (outcome.stderr.contains("`district.St.Mary.buildings.max_floors`"), rows[0] != rows[1])
    };
    assert!(sweep("buildings.max_floors").0);
    assert_eq!(sweep("district.St.Mary.buildings.max_floors"), (false, true));
    let said = run_in(folder.path(), "measure --scenario s.toml --radius 50 --set Buildings.Max-Floors=4").stderr;
    assert!(said.contains("`district.St.Mary.buildings.max_floors`"), "{said}");
}

#[test]
fn a_sweep_that_was_cut_off_is_resumed_to_the_same_table_and_no_other_is() {
    let folder = tempfile::tempdir().unwrap();
    let table = folder.path().join("t.csv");
    run_in(folder.path(), SWEEP);
    let whole = fs::read_to_string(&table).unwrap();
    for length in [0, whole.find('\n').unwrap() + 1, whole.len() * 2 / 3, whole.len()] {
        fs::write(&table, &whole[..length]).unwrap();
        assert_eq!(run_in(folder.path(), &format!("{SWEEP} --resume")).code, 0);
        assert_eq!(fs::read_to_string(&table).unwrap(), whole, "{length}");
    }
    for other in [SWEEP.replace("90", "95"), SWEEP.replace("150", "170")] {
        let outcome = run_in(folder.path(), &format!("{other} --resume"));
        assert!(outcome.code == 2 && outcome.stderr.contains("t.csv, line "), "{}", outcome.stderr);
        assert_eq!(fs::read_to_string(&table).unwrap(), whole);
    }
}

#[test]
fn no_output_takes_the_place_of_an_input() {
    let folder = tempfile::tempdir().unwrap();
    for (name, command) in [
        ("a.toml", "sweep --scenario a.toml --vary terrain.octaves=1 --out ./a.toml"),
        ("a.svg", "export --scenario a.svg --out a.svg"),
        ("a.html", "compare grid a.html --out a.html"),
    ] {
        fs::write(folder.path().join(name), SITE).unwrap();
        assert_eq!(run_in(folder.path(), command).code, 2, "{command}");
        assert_eq!(fs::read_to_string(folder.path().join(name)).unwrap(), SITE);
    }
}

#[cfg(unix)]
#[test]
fn an_interrupted_export_leaves_nothing_and_a_finished_one_keeps_the_permissions() {
    use std::os::unix::fs::PermissionsExt;
    use std::process::Command;
    let folder = tempfile::tempdir().unwrap();
    let mut export = Command::new(env!("CARGO_BIN_EXE_borough-harness"));
    let mut export = export.args(["export", "--radius", "512", "--out", "a.npy"]).current_dir(&folder).spawn().unwrap();
    let files = || fs::read_dir(&folder).unwrap().flatten();
    while !files().any(|file| file.metadata().is_ok_and(|it| it.len() > 0)) {
        std::thread::yield_now();
    }
    Command::new("sh").args(["-c", &format!("kill -INT {}", export.id())]).status().unwrap();
    assert!(!export.wait().unwrap().success() && files().count() == 0);

    let private = folder.path().join("a.svg");
    fs::write(&private, "").unwrap();
    fs::set_permissions(&private, PermissionsExt::from_mode(0o600)).unwrap();
    assert_eq!(run_in(folder.path(), "export --radius 50 --out a.svg").code, 0);
    assert_eq!(private.metadata().unwrap().permissions().mode() & 0o777, 0o600);
}

#[test]
fn exported_lines_meet_only_at_their_ends() {
    let folder = tempfile::tempdir().unwrap();
    let suburb = streets(folder.path(), "--scenario suburb --radius 900");
    let ends = |street: &Value| {
        let line = street["geometry"]["coordinates"].as_array().unwrap();
        [line[0].clone(), line[line.len() - 1].clone()]
    };
    let is_central = |point: &Value| point[0].as_f64().unwrap().hypot(point[1].as_f64().unwrap()) < 0.005;
    let all: Vec<Value> = suburb.iter().flat_map(ends).collect();
    let paths: Vec<Value> =
        suburb.iter().filter(|it| it["properties"]["class"] == "path").flat_map(ends).filter(is_central).collect();
    let loose = paths.iter().filter(|end| all.iter().filter(|it| it == end).count() < 2).count();
    assert!(paths.len() > 50 && loose == 0, "{loose} of {}", paths.len());
}

#[test]
fn what_cannot_work_says_why() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(
        folder.path().join("huge.toml"),
        "[[district]]\nname = 'd'\npolygon = [[-1e6, -1e6], [1e6, -1e6], [0, 1e6]]",
    )
    .unwrap();
    for (command, words) in [
        ("measure --scenario huge.toml --district d", "32 km"),
        ("export --set buildings.setback_m=25 --radius 300 --out a.geojson", "buildings.setback_m"),
        ("export --origin 52,4 --radius 10 --out a.geojson", "site.latitude_deg"),
        ("audit --radius 100 --set player.width_m=0.95", "player.width_m=0.95"),
    ] {
        let said = run_in(folder.path(), command).stderr;
        assert!(said.contains(words), "{command}: {said}");
    }
}

#[test]
fn a_plan_lists_every_street_that_its_lots_cite() {
    let plan = json_of("plan --megachunk 1,0");
    let listed: Vec<&Value> = plan["streets"].as_array().unwrap().iter().map(|street| &street["id"]).collect();
    assert!(plan["lots"].as_array().unwrap().iter().all(|lot| listed.contains(&&lot["street"])));
}
