//! A real town, from the file that `TOWN` names: its import beside `osmium export`, and its blocks beside Luanti's.

use std::path::Path;
use std::process::Command;
use std::sync::Arc;

use borough_core::town::basemap::Basemap;
use borough_core::town::scenario::Linked;
use borough_core::{Generation, RealClock, Scenario};

use super::programs::HARNESS;
use super::{Row, Target, luanti, medians};

/// CPU seconds and peak MB, as GNU time counts them.
fn cost(command: &[&str]) -> Option<[f64; 2]> {
    let output = Command::new("time").args(["-f", "%U %S %M"]).args(command).output().ok()?;
    let said = String::from_utf8_lossy(&output.stderr);
    let numbers: Vec<f64> = said.lines().last()?.split(' ').filter_map(|number| number.parse().ok()).collect();
    let &[user, system, kilobytes] = &numbers[..] else { return None };
    output.status.success().then_some([user + system, kilobytes / 1000.0])
}

/// In seconds.
fn blocks(town: &Scenario, radius: f64) -> f64 {
    let mut generation = Generation::new(Default::default(), radius);
    generation.meshes = false;
    let made = generation.run(town.clone(), &RealClock::default(), drop);
    (made.plan + made.materialize).as_secs_f64()
}

pub fn rows() -> Vec<Row> {
    let folder = tempfile::tempdir().expect("a folder");
    let [basemap, geojson] = ["t.basemap", "t.geojson"].map(|name| folder.path().join(name).display().to_string());
    let file = std::env::var("TOWN").unwrap_or_default();
    let import = || cost(&[HARNESS, "import", &file, "--out", &basemap]);
    let export = || cost(&["osmium", "export", &file, "--overwrite", "--output", &geojson]);
    if import().and(export()).is_none() {
        return vec![Row::untargeted("a real town", "not run: it needs `TOWN`, GNU time and osmium-tool", "")];
    }
    let [ours, peak, theirs, _] = medians(9, || {
        let [[ours, peak], [theirs, their_peak]] = [import(), export()].map(|cost| cost.expect("it ran before"));
        [ours, peak, theirs, their_peak]
    });
    let map = Arc::new(Basemap::open(std::fs::read(&basemap).expect("a file")).expect("a basemap"));
    let town = Scenario::default().with_basemap(Linked::to_file(map, Path::new(&basemap))).expect("a scenario");
    let server = luanti::server();
    let [small, large, rate, peer] = medians(5, || {
        let peer = server.as_ref().map_or(f64::NAN, |server| luanti::time_luanti(server).expect("Luanti runs"));
        let large = blocks(&town, 474.0 * 10f64.sqrt());
        let rate = luanti::time_borough(&format!("--basemap {basemap} --radius 1500"));
        [medians(5, || [blocks(&town, 474.0)])[0], large, rate, peer]
    });
    let name = Path::new(&file).file_name().unwrap_or_default().display();
    let work = "generating it, `--radius 1500`";
    let figure = format!("{rate:.3} s/km²");
    vec![
        Row::new(
            format!("`import {name}`, CPU"),
            format!("{ours:.2} s"),
            format!("`osmium export`: {theirs:.2} s"),
            ours / theirs,
            " ×",
            Target::AtMost(5.0),
        ),
        Row::new("its peak memory", format!("{peak:.0} MB"), String::new(), peak, " MB", Target::AtMost(200.0)),
        match server {
            Some(_) => {
                Row::new(work, figure, format!("Luanti v7: {peer:.1}"), peer / rate, " ×", Target::AtLeast(75.0))
            }
            None => Row::untargeted(work, figure, "Luanti v7: not installed, so not run"),
        },
        Row::new(
            "ten times its area",
            format!("{large:.2} s"),
            format!("radius 474 m: {small:.2} s"),
            large / small,
            " ×",
            Target::AtMost(11.0),
        ),
    ]
}
