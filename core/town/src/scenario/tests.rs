use super::*;

const FILE: &str = r#"version = 1
base = "old-town"
seed = 42

[streets]
pattern = "grid"
spacing_m = 80.5

[[district]]
name = "Station \u001b\u009b\"quarter\""
centre = [200, -100]
radius_m = 150
buildings.max_floors = 20

[[district]]
polygon = [[0, 0], [90, 0], [0, 90]]
streets.pattern = "radial"

[[place]]
use = "school"
at = [150, 40]
"#;

fn refusal(file: &str) -> String {
    Scenario::from_toml(file).unwrap_err().within("s.toml").to_string()
}

#[test]
fn what_is_written_reads_back_the_same() {
    let presets = Scenario::presets().map(|name| Scenario::preset(name).unwrap().with_seed("a \"text\""));
    for scenario in presets.chain([Scenario::from_toml(FILE).unwrap()]) {
        assert_eq!(Scenario::from_toml(scenario.to_toml()).unwrap(), scenario);
        assert_eq!(Scenario::from_json(&scenario.to_json()).unwrap(), scenario);
        assert!(!scenario.to_toml().contains(['\u{1b}', '\u{9b}']));
    }
}

#[test]
fn a_brief_with_shares_left_out_or_rounded_reads_back_the_same() {
    let with_mix = |mix: &str| {
        let district = "[[district]]\nname = \"Yard\"\ncentre = [0, 0]\nradius_m = 80\nrebuild = true";
        Scenario::from_toml(format!("version = 3\n{district}\nmix = {{ {mix} }}\n")).unwrap()
    };
    for mix in ["terrace = 0.15, flat = 0.85", "terrace = 0.33, semi = 0.33, flat = 0.33"] {
        let scenario = with_mix(mix);
        assert_eq!(Scenario::from_json(&scenario.to_json()).unwrap(), scenario);
        assert_ne!(scenario, with_mix("flat = 1"));
    }
}

#[test]
fn a_file_as_people_save_it_reads_like_a_clean_one() {
    let clean = Scenario::from_toml(FILE).unwrap();
    let windows = format!("\u{feff}\r\n{}", FILE.replace('\n', "\r\n"));
    let shouting = FILE.replace("[streets]", "[Streets]").replace("\"grid\"", "\" GRID\"").replace("old-t", "Old T");
    let utf16: Vec<u8> = windows.encode_utf16().flat_map(u16::to_le_bytes).collect();
    for file in [windows.as_bytes(), shouting.as_bytes(), &utf16] {
        assert_eq!(Scenario::from_toml(file).unwrap(), clean);
    }
}

#[test]
fn errors_name_the_line_the_cause_and_the_nearest_key() {
    for (file, message) in [
        ("\n[streets]\nspacng_m = 3", "line 3: unknown key `streets.spacng_m`; did you mean `streets.spacing_m`?"),
        ("[city]\nmax_floors = 3", "did you mean `buildings.max_floors`?"),
        ("streets.pattern = 'gird'", "line 1: unknown `streets.pattern` value `gird`; did you mean `grid`?"),
        ("terrain.relief_m = nan", "`terrain.relief_m` must be a number from 0 to 120, not NaN"),
        ("city.radius_m = 5001", "from 50 to 5000, not 5001"),
        ("terrain.octaves = 2.5", "a whole number from 1 to 10, not 2.5"),
        ("novelty = 1\nversion = 4", "line 2: `version` is 4, but this release reads up to version 3"),
        ("\n\nseed = = 3", "s.toml, line 3"),
        ("[streets]\nspacing_m = 30\nwidth_m = 28", "line 3: `streets.width_m` (28) with 6 m"),
        ("[streets]\nspacing_m = 30\nwidth_m = 28", "`streets.spacing_m` (30)"),
        ("[[district]]\ncentre = [0, 0]\nradius_m = 9\nterrain.octaves = 2", "line 4: `terrain.octaves` holds for"),
        ("[[district]]\nname = 'a'\ncentre = [0, 0]\nradius_m = 9\nbuildings.min_floors = 9", "in district `a`"),
        ("[[district]]\npolygon = [[0, 0], [9, 9], [9, 0], [0, 9]]", "crosses itself"),
        ("[district]\nname = 'a'", "[[district]]"),
        ("[[place]]\nuse = 'park'", "`place` needs either `at` or `polygon`"),
        ("\"\\u001b[2J\" = 1", "unknown key `?[2J`"),
    ] {
        assert!(refusal(file).contains(message), "{file:?} gave {:?}", refusal(file));
    }
}

#[test]
fn files_past_a_limit_are_refused() {
    assert!(refusal(&"#".repeat(Scenario::MAX_BYTES + 1)).contains("1 MB"));
    let place = "[[place]]\nuse = 'park'\nat = [0, 0]\n";
    assert_eq!(Scenario::from_toml(place.repeat(10_000)).unwrap().marks().len(), 10_000);
    assert!(refusal(&place.repeat(10_001)).contains("at most 10000"));
}

#[test]
fn settings_need_only_fit_together_at_the_end() {
    let raised = Scenario::default().with_settings(&["buildings.min_floors=20", "buildings.max_floors = 30"]);
    assert_eq!(raised.unwrap().parameters.min_floors, 20);
    assert!(Scenario::default().with_settings(&["buildings.min_floors=20"]).is_err());
}

#[test]
fn seeds_are_any_integer_or_any_text() {
    let bits = |seed| Scenario::default().with_seed(seed).seed_bits();
    assert_eq!(bits("+007"), bits("7"));
    let distinct = std::collections::BTreeSet::from(["1", "-1", "18446744073709551615", "Paris", ""].map(bits));
    assert_eq!(distinct.len(), 5);
}

#[test]
fn a_drawing_is_written_tidily_and_read_back_unchanged() {
    let file = include_str!("../../../../snapshots/towns/redrawn.toml");
    let scenario =
        Scenario::from_toml(file).unwrap().with_settings(&["district.Yard.seed=007", "streets.spacing_m=90"]).unwrap();
    for written in [scenario.to_toml(), scenario.to_brief_toml()] {
        assert_eq!(Scenario::from_toml(written).unwrap(), scenario);
    }
    assert_eq!(Scenario::from_json(&scenario.to_brief_json()).unwrap(), scenario);
    let tidy = scenario.to_brief_toml();
    assert!(
        tidy.lines().count() < 40
            && tidy.contains("seed = 7\n")
            && tidy.contains("points = [[60, -200], [70, -20], [110, 190]]"),
        "{tidy}"
    );
}

#[test]
fn a_bad_drawing_names_its_line_and_its_cause() {
    let too_many = "[[remove]]\nat = [0, 0]\n".repeat(10_001);
    for (file, words) in [
        ("version = 1\n[[street]]\npoints = [[0, 0], [9, 9]]", "line 2: `street` needs `version = 2`"),
        ("[[street]]\npoints = [[0, 0]]", "line 1: a street needs two points"),
        (
            "[[street]]\npoints = [[0, 0], [9, 9]]\nclass = 'mian'",
            "line 3: unknown `class` value `mian`; did you mean `main`?",
        ),
        ("[street]\npoints = [[0, 0], [9, 9]]", "head it with [[street]]"),
        ("street.spacing_m = 80", "did you mean `streets.spacing_m`?"),
        ("[[building]]\nfloors = 3", "needs either `at` or `polygon`"),
        ("[[building]]\npolygon = [[0, 0], [9, 9], [9, 0], [0, 9]]", "line 2: `polygon` crosses itself"),
        (
            "[[district]]\ncentre = [0, 0]\nradius_m = 2000\nrebuild = true",
            "line 4: district `` has 12.57 km², and at most 10",
        ),
        ("drawing = 'a.geojson'", "cannot be opened from here"),
        (&too_many, "line 20001: `remove` may have at most 10000 entries"),
    ] {
        let said = Scenario::from_toml(file).unwrap_err().to_string();
        assert!(said.contains(words), "{said}");
    }
}

#[test]
fn viewpoints_are_kept_and_leave_the_world_as_it_is() {
    let views = "[[view]]\nname = 'Bridge'\nat = [1, 70.5, 2]\nlook = [90, -5]\n[[view]]\nat = [3, 4]";
    let [plain, viewed] = ["", views].map(|it| Scenario::from_toml(format!("version = 2\n{it}")).unwrap());
    assert!(
        viewed
            .views()
            .iter()
            .map(|it| (it.coordinates(), it.look))
            .eq([(vec![1.0, 70.5, 2.0], [90.0, -5.0]), (vec![3.0, 4.0], [0.0; 2])])
    );
    assert_eq!(Scenario::from_toml(viewed.to_toml()).unwrap(), viewed);
    assert_eq!(Scenario::from_json(&viewed.to_json()).unwrap(), viewed);
    assert_eq!(plain.file_name(), viewed.file_name());
    for (text, words) in [("at = [1]", "[x, y, z]"), ("look = [0, 0]", "`at`"), ("at = [0, 0]\nlook = [0, 99]", "90")] {
        let error = Scenario::from_toml(format!("[[view]]\n{text}")).unwrap_err().to_string();
        assert!(error.contains(words) && error.contains("line"), "{error}");
    }
}
