//! The few figures that the game and the inspector show while a scenario is being changed.

use borough_town::scenario::{Area, Scenario};
use glam::DVec2;

use crate::measure::{Figure, Study};

/// Each figure's key, and a name short enough for a narrow panel.
const SHOWN: [(&str, &str); 6] = [
    ("residents", "residents"),
    ("floor_area_ratio", "net floor ratio"),
    ("intersections_per_km2", "intersections/km2"),
    ("park_m2_per_resident", "park m2/resident"),
    ("school_5min_share", "school in 5 min"),
    ("access_10min_share", "all four in 10 min"),
];

/// What those rest on in a real town, with the value at which each is not worth a line.
const CAVEATS: [(&str, &str, f64); 4] = [
    ("data_share", "area on the map", 1.0),
    ("edge_residents_share", "live near its edge", 0.0),
    ("guessed_height_share", "heights guessed", 0.0),
    ("guessed_use_share", "uses guessed", 0.0),
];

/// One line, ready to be shown.
#[derive(Clone, Debug, PartialEq)]
pub struct Headline {
    /// What it is.
    pub name: &'static str,
    /// Its value now.
    pub value: String,
    /// Its change since the last edit, or nothing if there has been none.
    pub change: String,
}

/// Remembers the figures of the last two scenarios that were studied in one place.
#[derive(Default)]
pub struct Headlines {
    subject: Option<(Scenario, Area)>,
    now: [Option<f64>; SHOWN.len()],
    before: [Option<f64>; SHOWN.len()],
    caveats: Vec<Headline>,
    warnings: Vec<String>,
}

impl Headlines {
    /// The disc of 600 m to study for somebody at (x, z). It moves in strides, so that small moves change no figure.
    pub fn area_around(point: DVec2) -> Area {
        const STRIDE: f64 = 400.0;
        Area::Disc { centre: (point / STRIDE).round() * STRIDE + 0.0, radius: 600.0 }
    }

    /// Takes in a new study, and gives those of its warnings that the last one did not have.
    pub fn follow(&mut self, study: &Study) -> Vec<String> {
        match self.subject.replace((study.scenario.clone(), study.area.clone())) {
            Some((scenario, area)) if area == study.area && scenario == study.scenario => {}
            Some((_, area)) if area == study.area => self.before = self.now,
            _ => self.before = Default::default(),
        }
        self.now = SHOWN.map(|(key, _)| study.figure(key));
        let caveat = |(key, name, usual): (&str, &'static str, f64)| {
            let share = study.figure(key).filter(|&share| share != usual)?;
            Some(Headline { name, value: Figure::named(key)?.show(Some(share)), change: String::new() })
        };
        self.caveats = CAVEATS.into_iter().filter_map(caveat).collect();
        let told = std::mem::replace(&mut self.warnings, study.warnings.clone());
        self.warnings.iter().filter(|warning| !told.contains(warning)).cloned().collect()
    }

    /// Its lines, once there has been a study.
    pub fn lines(&self) -> Vec<Headline> {
        let line = |(index, (key, name)): (usize, (&str, &'static str))| {
            let figure = Figure::named(key)?;
            let now = self.now[index];
            let change = now.zip(self.before[index]).map(|(now, before)| figure.show_change(now - before));
            Some(Headline { name, value: figure.show(now), change: change.unwrap_or_default() })
        };
        let lines = SHOWN.into_iter().enumerate().filter(|_| self.subject.is_some()).filter_map(line);
        lines.chain(self.caveats.iter().cloned()).collect()
    }
}
