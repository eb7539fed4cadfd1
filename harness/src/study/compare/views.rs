//! The same views of each scenario, from `borough shot`.

use std::io;
use std::path::PathBuf;
use std::process::Command;

use borough_core::{Bounds, Player, Study, printable};
use glam::DVec2;

use crate::picture::data_url;

/// One viewpoint, and the picture of each scenario from it as a data URL.
pub(super) struct View {
    pub(super) name: String,
    pub(super) pictures: Vec<String>,
}

/// From the viewpoints that any scenario names, or else from a street; and from above. Or why there are none.
pub(super) fn draw(studies: &[&Study]) -> Result<Vec<View>, String> {
    let (bounds, mut points) = (subject(studies), Vec::<(String, String)>::new());
    for view in studies.iter().flat_map(|study| study.scenario.views()) {
        let (at, [yaw, pitch]) =
            (view.coordinates().iter().map(f64::to_string).collect::<Vec<String>>().join(","), view.look);
        let flags = format!("--at {at} --yaw {yaw} --pitch {pitch} --radius 256");
        if points.iter().all(|(_, known)| *known != flags) {
            points.push((view.name.as_deref().map_or_else(|| format!("From {at}"), printable), flags));
        }
    }
    if points.is_empty() {
        let (eye, yaw) = viewpoint(studies, bounds).unwrap_or((bounds.centre(), 0.0));
        points.push((
            "From the street".into(),
            format!("--at {:.0},{:.0} --yaw {yaw:.0} --pitch 8 --radius 256", eye.x, eye.y),
        ));
    }
    let (middle, distance) = (bounds.centre(), (0.8 * (bounds.max - bounds.min).max_element() + 160.0).min(6000.0));
    points.push((
        "From above".into(),
        format!("--at {:.0},{:.0} --view birdseye --distance {distance:.0}", middle.x, middle.y),
    ));
    let view = |(name, flags): (String, String)| {
        Ok(View { name, pictures: studies.iter().map(|study| shot(study, &flags)).collect::<Result<_, String>>()? })
    };
    points.into_iter().map(view).collect()
}

/// The first district in the area that not every scenario has, since that is what has changed. Or else the area.
fn subject(studies: &[&Study]) -> Bounds {
    let is_everywhere = |name: &str| studies.iter().all(|study| study.scenario.district(name).is_ok());
    let mut districts = studies.iter().flat_map(|study| study.scenario.districts());
    let changed =
        districts.find(|(name, area)| !is_everywhere(name) && studies[0].area.contains(area.bounds().centre()));
    changed.map_or(&studies[0].area, |(_, area)| area).bounds()
}

/// A point in a street of as many of the scenarios as can be, near the middle, and the way along it toward there.
fn viewpoint(studies: &[&Study], bounds: Bounds) -> Option<(DVec2, f64)> {
    let legs = |study: &&Study| -> Vec<[DVec2; 2]> {
        study.network.links.iter().flat_map(|link| link.points.array_windows().copied()).collect()
    };
    let all: Vec<_> = studies.iter().map(legs).collect();
    // A little way out, so that the middle is in the picture.
    let remoteness =
        |point: DVec2| (point.distance(bounds.centre()) - (0.45 * (bounds.max.x - bounds.min.x)).min(130.0)).abs();
    let mut candidates: Vec<(DVec2, DVec2)> = all.iter().flatten().map(|&[a, b]| (a.lerp(b, 0.4), b - a)).collect();
    candidates.sort_by(|a, b| remoteness(a.0).total_cmp(&remoteness(b.0)));
    let is_on = |point: DVec2, &[a, b]: &[DVec2; 2]| a.distance(point) + point.distance(b) < a.distance(b) + 0.05;
    let missing_in =
        |&(point, _): &(DVec2, DVec2)| all.iter().filter(|legs| !legs.iter().any(|leg| is_on(point, leg))).count();
    let (point, along) = candidates.into_iter().take(300).min_by_key(missing_in)?;
    Some((point, Player::yaw_toward(along * along.dot(bounds.centre() - point).signum())))
}

/// The game is looked for beside this program, and then on the path.
fn game() -> PathBuf {
    let name = format!("borough{}", std::env::consts::EXE_SUFFIX);
    std::env::current_exe()
        .map(|own| own.with_file_name(&name))
        .ok()
        .filter(|path| path.exists())
        .unwrap_or(name.into())
}

fn shot(study: &Study, view: &str) -> Result<String, String> {
    let attempt = || {
        let folder = tempfile::tempdir()?;
        let (scenario, picture) = (folder.path().join("scenario.toml"), folder.path().join("view.png"));
        std::fs::write(&scenario, study.scenario.to_toml())?;
        let mut command = Command::new(game());
        if let Some(town) = study.scenario.basemap() {
            let basemap = folder.path().join("town.basemap");
            std::fs::write(&basemap, town.bytes())?;
            command.arg("--basemap").arg(basemap);
        }
        command.args(["shot", "--size", "880x520", "--far", "5000"]).args(view.split(' '));
        let output = command.arg("--scenario").arg(scenario).arg("--out").arg(&picture).output()?;
        if !output.status.success() {
            let said = String::from_utf8_lossy(&output.stderr);
            let cause = said.lines().rev().find_map(|line| line.strip_prefix("error: ")).unwrap_or("it gave no reason");
            return Err(io::Error::other(cause.trim_end_matches('.')));
        }
        Ok(data_url(&std::fs::read(picture)?))
    };
    attempt().map_err(|error| match error.kind() {
        io::ErrorKind::NotFound => "the `borough` program is neither beside `borough-harness` nor on the path".into(),
        _ => format!("`borough shot` failed: {error}"),
    })
}
