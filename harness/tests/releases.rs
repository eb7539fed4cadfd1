//! Opens what users stored with each release. The files in `snapshots/releases` were made by that release's own build,
//! as were the values here, so neither may ever be updated.

mod rig;

use std::fs;

use borough_core::town::basemap::Basemap;
use borough_core::{Block, BlockPos, Folder};
use rig::{json_of, output_of, root, run_in};
use serde_json::Value;

const GENERATED: &str = "snapshots/releases/2/worlds/old-town-daec1b333a9765f7";
const IMPORTED: &str = "snapshots/releases/2/worlds/basemap-e85b944ac10cf3f2";
const DESIGNED: &str = "snapshots/releases/3/worlds/basemap-ea46a518ba560888";

fn stored(name: &str) -> Vec<u8> {
    fs::read(root().join("snapshots/releases").join(name)).unwrap()
}

#[test]
fn worlds_basemaps_and_drawings_have_the_blocks_that_they_had() {
    for (flags, hash) in [
        (&*format!("--world {GENERATED}"), "8996ba5dcb657c31"),
        (&format!("--world {IMPORTED}"), "a5ae42ad0eb2ccea"),
        ("--basemap snapshots/releases/2/riverside.basemap --generator 2", "77c9c84c8b579e59"),
        ("--scenario snapshots/releases/2/redrawn.toml", "c50542a436c5e847"),
        (&format!("--world {DESIGNED}"), "ac04bfbb0dc516a0"),
        ("--basemap snapshots/releases/3/riverside.basemap --generator 3", "97663ed5f0654619"),
        ("--scenario snapshots/releases/3/design.toml", "ca7ebc028010a6f1"),
    ] {
        assert_eq!(json_of(&format!("generate --radius 256 --no-mesh {flags}"))["hash"], hash, "{flags}");
    }
}

#[test]
fn a_saved_world_keeps_its_edits_and_is_found_by_the_flags_that_made_it() {
    for (folder, at, block, flags) in [
        (GENERATED, BlockPos::new(-54, 78, -5), "brick", "--scenario old-town --seed 5"),
        (
            IMPORTED,
            BlockPos::new(1, 66, 47),
            "air",
            "--basemap snapshots/towns/riverside.osm --elevation snapshots/towns/riverside.tif",
        ),
        (DESIGNED, BlockPos::new(-2, 66, 48), "brick", "--scenario snapshots/releases/3/design.toml"),
    ] {
        let setup = Folder::read(&root().join(folder)).unwrap().unwrap().setup().unwrap();
        assert_eq!(setup.atlas().chunk(at.chunk()).block(at), Block::named(block).unwrap());
        assert!(folder.ends_with(&setup.scenario.file_name()));
        let hash =
            |flags: &str| json_of(&format!("generate --radius 32 --no-mesh --world {folder}{flags}"))["hash"].clone();
        assert_eq!(hash(&format!(" {flags}")), hash(""));
    }
}

#[test]
fn traces_replay_as_they_did() {
    let summary = output_of("replay snapshots/releases/1/town-walk.jsonl --summary");
    assert_eq!(summary.as_bytes(), stored("1/town-walk.summary"));
    for release in ["snapshots/releases/2", "snapshots/releases/3"] {
        let outcome = run_in(&root().join(release), "replay walk.jsonl --expect walk.expected");
        assert_eq!(outcome.code, 0, "{release}: {}{}", outcome.stdout, outcome.stderr);
    }
}

#[test]
fn a_masterplan_on_a_basemap_of_version_2_has_the_figures_that_it_had() {
    assert_eq!(Basemap::open(stored("3/riverside.basemap")).unwrap().hash(), "2686c230f5eb4b2b");
    let before: Value = serde_json::from_slice(&stored("3/design.json")).unwrap();
    let now = json_of("measure --scenario snapshots/releases/3/design.toml --radius 250");
    for (key, before) in before.as_object().unwrap() {
        assert!(is_alike(before, &now[key]), "{key} was {before}, and is {}", now[key]);
    }
}

fn is_alike(before: &Value, now: &Value) -> bool {
    before == now || before.as_f64().zip(now.as_f64()).is_some_and(|(a, b)| (a - b).abs() <= 1e-9 * a.abs())
}

/// Densities, shares of the land and walks are left out. Release 2 took them over land beyond the map.
#[test]
fn a_rebuilt_district_has_the_buildings_and_people_that_it_had() {
    let before: Value = serde_json::from_slice(&stored("2/redrawn.json")).unwrap();
    let now = json_of("measure --scenario snapshots/releases/2/redrawn.toml --radius 250");
    let counts =
        ["intersections", "buildings", "mean_floors", "dwellings", "residents", "jobs", "pupils", "school_places"];
    let is_kept = |key: &str| counts.contains(&key) || key.ends_with("floor_area_m2") || key.starts_with("shop_");
    for (key, before) in before.as_object().unwrap().iter().filter(|(key, _)| is_kept(key)) {
        assert!(is_alike(before, &now[key]), "{key} was {before}, and is {}", now[key]);
    }
}

#[test]
fn an_old_basemap_keeps_its_hash_and_a_new_import_has_more_records() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("new.basemap");
    output_of(&format!(
        "import snapshots/towns/riverside.osm --elevation snapshots/towns/riverside.tif --out {}",
        path.display()
    ));
    let [old, new] =
        [stored("2/riverside.basemap"), fs::read(path).unwrap()].map(|bytes| Basemap::open(bytes).unwrap());
    assert!(old.hash() == "b311b750d8b5cc47" && old.is_an_earlier_import_of(&new));
    let numbered = |town: &Basemap| {
        town.layout(borough_core::space::Bounds::EVERYWHERE)
            .streets
            .iter()
            .flat_map(|it| it.ends)
            .filter(|end| end.osm.is_some())
            .count()
    };
    assert!(numbered(&old) == 0 && numbered(&new) > 50, "{}", numbered(&new));
    let altitudes = [&old, &new].map(|town| town.surveyed_altitude(Default::default()));
    assert!(
        matches!(altitudes, [None, Some(metres)] if (metres - f64::from(new.location.datum) - 66.85).abs() < 3.0),
        "{altitudes:?}"
    );
}
