//! `borough shot` and the game's refusals, through the real binary and a real adapter.

use std::process::{Command, Output};

use image::RgbImage;

fn borough(arguments: &str) -> (Command, tempfile::TempDir) {
    let mut command = Command::new(env!("CARGO_BIN_EXE_borough"));
    let folder = tempfile::tempdir().unwrap();
    command.args(arguments.split(' ')).current_dir(&folder).env_remove("DISPLAY").env_remove("WAYLAND_DISPLAY");
    command.env("XDG_CONFIG_HOME", folder.path()).env("XDG_DATA_HOME", folder.path());
    (command, folder)
}

fn shot(arguments: &str) -> RgbImage {
    let (mut command, folder) =
        borough(&format!("shot --out a.png --size 200x120 --radius 96 --far 0 --quality medium {arguments}"));
    let output = command.output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    image::open(folder.path().join("a.png")).unwrap().into_rgb8()
}

fn assert_fails(output: &Output, code: i32, words: &[&str]) {
    let message = String::from_utf8_lossy(&output.stderr);
    assert!(output.status.code() == Some(code) && words.iter().all(|word| message.contains(word)), "{message}");
}

#[test]
fn level_ground_is_textured_grass_under_a_sky_that_follows_the_clock() {
    let picture = shot("--scenario flat --pitch 0");
    assert_eq!(picture.dimensions(), (200, 120));
    let rows = |picture: &RgbImage, rows: std::ops::Range<u32>| -> Vec<[u8; 3]> {
        picture.enumerate_pixels().filter(|(_, y, _)| rows.contains(y)).map(|(.., pixel)| pixel.0).collect()
    };
    assert!(rows(&picture, 0..55).iter().all(|[red, _, blue]| blue > red && *blue > 180));
    assert!(rows(&picture, 70..120).iter().all(|[red, green, blue]| green > red && red > blue));
    assert!(rows(&picture, 119..120).iter().collect::<std::collections::BTreeSet<_>>().len() > 10);
    let sunset = shot("--scenario flat --pitch 0 --yaw 270 --date 03-20 --time 17:55");
    assert!(rows(&sunset, 54..58).iter().all(|[red, _, blue]| red > blue));
    let night = rows(&shot("--scenario flat --pitch 40 --time 01:00"), 0..100);
    assert!(
        night.iter().filter(|pixel| pixel[2] < 110).count() > 19_000 && night.iter().any(|pixel| pixel[0] > 130),
        "stars"
    );
}

#[test]
fn a_wipe_has_the_town_without_its_drawing_on_the_left() {
    let design = tempfile::Builder::new().suffix(".toml").tempfile().unwrap();
    let house = "[[building]]\npolygon = [[-30, -8], [30, -8], [30, 8], [-30, 8]]\nroof = 'flat'";
    std::fs::write(&design, format!("version = 3\nbase = 'flat'\n{house}")).unwrap();
    let picture = shot(&format!(
        "--scenario {} --view top --distance 60 --at 0,0 --wipe --supersample 1",
        design.path().display()
    ));
    let is_grass = |x: u32| picture.get_pixel(x, 60)[1] > picture.get_pixel(x, 60)[2] + 40;
    assert_eq!(([70, 130, 190].map(is_grass), picture.get_pixel(100, 5).0), ([true, false, true], [255; 3]));
}

#[test]
fn a_stamp_has_a_true_scale() {
    let picture = shot("--scenario flat --view top --distance 60 --stamp");
    let runs = picture.rows().flat_map(|row| {
        let is_white: Vec<bool> = row.map(|pixel| pixel.0 == [255; 3]).collect();
        is_white.split(|it| !it).map(<[bool]>::len).collect::<Vec<_>>()
    });
    // 20 m, at two pixels a metre.
    assert_eq!(runs.max(), Some(40));
}

#[test]
fn a_benchmark_names_its_adapter_and_counts_what_it_drew() {
    let (mut command, _folder) =
        borough("bench --size 160x90 --radius 64 --far 1000 --frames 5 --quality medium --json");
    let result: serde_json::Value = serde_json::from_slice(&command.output().unwrap().stdout).unwrap();
    assert_eq!(result["adapter"].as_str().unwrap().contains("software"), result["software"] == true);
    assert!(result["frame_ms"]["max"].as_f64() >= result["cpu_ms"]["p50"].as_f64());
    assert!(["draws", "quads", "gpu_bytes"].iter().all(|key| result[key].as_u64().unwrap() > 10), "{result}");
    let passes = result["by_pass"].as_object().unwrap();
    let sum: u64 = passes.values().map(|triangles| triangles.as_u64().unwrap()).sum();
    assert!(
        passes["shadows"] != 0 && sum.abs_diff(result["triangles"].as_u64().unwrap()) < passes.len() as u64,
        "{result}"
    );
}

#[test]
fn from_above_a_grid_has_its_main_roads_on_the_axes() {
    let picture = shot(
        "--scenario grid --set terrain.relief_m=0 --set streets.tree_spacing_m=0 --set streets.parking=none --view top --distance 120",
    );
    let is_asphalt = |x: u32, y: u32| picture.get_pixel(x, y).0.iter().all(|&channel| channel < 110);
    let share = |points: Vec<(u32, u32)>| {
        points.iter().filter(|&&(x, y)| is_asphalt(x, y)).count() as f64 / points.len() as f64
    };
    assert!(share((0..120).map(|y| (103, y)).collect()) > 0.85 && share((40..160).map(|x| (x, 63)).collect()) > 0.85);
    assert!(share((0..50).map(|y| (125, y)).collect()) < 0.5);
}

#[test]
fn bad_flags_exit_with_2() {
    for (arguments, word) in [
        ("--radius 1025", "1024"),
        ("shot --out a.png --date 02-30", "MM-DD"),
        ("shot --out a.png --world none", "no saved world"),
        ("shot --out a.png --size 8193x1", "8192"),
        ("shot --out a.jpg", ".png"),
        ("shot --out a.png --wipe", "drawing"),
        ("shot --out a.png --scenario flat --view top --upright", "50°"),
        ("bench --without shadow", "shadows"),
    ] {
        let (mut command, _folder) = borough(arguments);
        assert_fails(&command.output().unwrap(), 2, &[word]);
    }
}

#[cfg(target_os = "linux")]
#[test]
fn with_no_display_or_no_adapter_it_names_the_remedy_and_the_inspector() {
    let (mut command, _folder) = borough("--seed 1");
    assert_fails(&command.output().unwrap(), 1, &["cannot open a window", "xvfb-run", "borough-tui"]);
    let (mut command, folder) = borough("shot --out a.png");
    let output = command
        .env("WGPU_BACKEND", "vulkan")
        .env("VK_ICD_FILENAMES", "none")
        .env("VK_DRIVER_FILES", "none")
        .output()
        .unwrap();
    assert_fails(&output, 1, &["no graphics adapter", "mesa-vulkan-drivers", "borough-tui"]);
    assert_eq!(std::fs::read_dir(&folder).unwrap().count(), 0);
}
