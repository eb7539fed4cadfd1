//! The same views of each scenario, from `borough shot`.

use std::io;
use std::path::PathBuf;
use std::process::Command;

use borough_core::Study;
use borough_core::study::compare::View;
use borough_core::study::export::picture::data_url;
use borough_core::study::page::viewpoints::{self, Viewpoint, listed};

/// Or why there are none.
pub(super) fn draw(studies: &[&Study]) -> Result<Vec<View>, String> {
    let view = |(name, viewpoint): (String, Viewpoint)| {
        let flags = match viewpoint {
            Viewpoint::Eye { at, look: [yaw, pitch] } => {
                format!("--at {} --yaw {yaw} --pitch {pitch} --radius 256", listed(&at))
            }
            Viewpoint::Above { over, distance } => {
                format!("--at {},{} --view birdseye --distance {distance}", over.x, over.y)
            }
        };
        Ok(View { name, pictures: studies.iter().map(|study| shot(study, &flags)).collect::<Result<_, String>>()? })
    };
    viewpoints::of(studies).into_iter().map(view).collect()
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
        let scenario = folder.path().join("scenario.toml");
        let picture = folder.path().join("view.png");
        std::fs::write(&scenario, study.scenario.to_toml())?;
        let mut command = Command::new(game());
        if let Some(town) = study.scenario.basemap() {
            let basemap = folder.path().join("town.basemap");
            town.write_to(&mut std::fs::File::create(&basemap)?)?;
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
