//! All that the user has chosen, and the last things painted for it.

mod stepping;

use borough_core::cli::{WorldFlags, parse_number};
use borough_core::{Atlas, Bounds, InputError, Loading, MEGACHUNK_SIDE, MegachunkPos, Setup, WORLD_REACH};
use glam::DVec2;
use ratatui::layout::{Position, Rect};

use crate::ink::Ink;
use crate::paint::{Painted, Painting, Request};
use crate::panes::{Panel, Panes};
use crate::playback::{Playback, ReplayOptions};
use crate::settings::Settings;
use crate::view::{Grid, Kind, Layer, Options, Projection, View, WIDEST_ZOOM};

/// The disc that a replay loads without `--radius`, in metres.
const REPLAY_RADIUS: f64 = 96.0;
/// Metres shown around that disc, where chunks are still on their way.
const REPLAY_MARGIN: f64 = 48.0;

/// Rows for each block in a replay's slice, so that the player's box shows.
const REPLAY_SCALE: u16 = 4;

/// What a line that is being typed is for.
#[derive(Clone, Copy, PartialEq)]
pub enum Question {
    Place,
    Value,
    Tick,
}

pub struct App {
    /// Holds the edits of a saved world, or those that a trace starts with.
    pub setup: Setup,
    pub view: View,
    pub ink: Ink,
    pub settings: Settings,
    pub panel: Panel,
    pub prompt: Option<(Question, String)>,
    /// Shown until the next key.
    pub notice: Option<String>,
    pub playback: Option<Playback>,
    pub painting: Painting,
    /// The last command that was asked for. It is printed again at the end, where it can be copied whole.
    pub command: Option<String>,
    pub drag: Option<(Position, bool)>,
    pub panes: Panes,
    visited: Vec<DVec2>,
}

impl App {
    pub fn new(options: &Options, flags: WorldFlags, replay: &ReplayOptions) -> Result<Self, InputError> {
        let trace = replay.trace.as_ref().map(|path| flags.trace(path)).transpose()?;
        let mut setup = trace.as_ref().map_or_else(|| flags.setup(), |trace| Ok(trace.setup.clone()))?;
        if let Some(trace) = &trace {
            trace.stop_at(replay.tick).map_err(|error| error.within("--tick"))?;
            // The playback lays them, with its own.
            setup.fills.clear();
        }
        let scenario = (*setup.scenario).clone();
        let radius = flags.radius(if trace.is_some() { Loading::MAX_RADIUS } else { f64::INFINITY }, "for a replay")?;
        let replay_radius = radius.unwrap_or(REPLAY_RADIUS);
        let playback = trace.map(|trace| Playback::new(trace, replay_radius, replay.pacing));
        let layer = options
            .jfa_pass
            .map(Layer::Flood)
            .or(options.step.map(Layer::Making))
            .or(options.route.and(Some(Layer::Graph)))
            .unwrap_or(options.layer);
        let centre = playback.as_ref().map_or(flags.centre(), Playback::position);
        if matches!(layer, Layer::Octave(number) if Atlas::new(scenario.clone()).land().octave(number - 1, centre).is_none())
        {
            return Err(InputError::new(format!("there is no {layer}; `terrain.octaves` says how many there are"))
                .within("--layer"));
        }
        if options.jfa_pass.is_some_and(|pass| pass >= borough_core::MegachunkPlan::FLOOD_PASSES) {
            return Err(InputError::new(format!(
                "the passes are 0 to {}",
                borough_core::MegachunkPlan::FLOOD_PASSES - 1
            ))
            .within("--jfa-pass"));
        }
        let seen = match playback {
            Some(_) => Some(2.0 * (replay_radius + REPLAY_MARGIN)),
            None => radius.map(|radius| 2.0 * radius),
        };
        let span = seen.or(flags.megachunk().map(|_| f64::from(MEGACHUNK_SIDE) + 4.0));
        if options.y.is_some_and(|y| y >= scenario.ceiling()) {
            return Err(InputError::new(format!("this world ends at y = {}", scenario.ceiling() - 1)).within("--y"));
        }
        let y = options.y.or(flags.height().map(|y| (y as i32).min(scenario.ceiling() - 1)));
        let scale = if playback.is_some() { REPLAY_SCALE } else { 1 };
        let mut app = Self {
            setup,
            view: View {
                kind: options.view,
                route: options.route,
                layer,
                centre,
                y,
                zoom: options.zoom,
                span,
                grid: Grid::Megachunks,
                scale,
            },
            ink: Ink::from_environment(options.ascii),
            settings: Settings::new(flags, scenario),
            panel: Panel::Inspector,
            prompt: None,
            notice: None,
            playback,
            painting: Painting::default(),
            command: None,
            drag: None,
            panes: Panes::default(),
            visited: Vec::new(),
        };
        if replay.tick.is_some() {
            app.seek(|_| replay.tick);
        }
        if matches!(layer, Layer::Making(_)) {
            app.frame_the_neighbourhood();
        }
        Ok(app)
    }

    /// Lays the screen out for `area`, and says what should be painted for it.
    pub fn request(&mut self, area: Rect, is_live: bool) -> Request {
        self.panes = Panes::new(area, self.view.kind, self.panel, is_live, self.playback.is_some());
        self.view.zoom = Some(self.view.zoom_in(self.panes.map));
        let scenario = self.settings.scenario.clone();
        let wants_summary = self.panel == Panel::Inspector && !self.panes.panel.is_empty();
        let wants_figures = self.panel == Panel::Parameters && !self.panes.panel.is_empty();
        Request {
            wants_figures,
            scenario,
            view: self.view,
            map: self.projection(),
            slice: self.panes.slice,
            edits: self.playback.as_ref().map(Playback::edits),
            wants_summary,
        }
    }

    pub fn projection(&self) -> Projection {
        Projection::new(self.panes.map, self.view.centre, self.view.zoom_in(self.panes.map))
    }

    pub fn receive(&mut self, painted: Painted) {
        if let Painted::Figures(_, warnings) | Painted::Warnings(warnings) = &painted
            && !warnings.is_empty()
        {
            self.notice = Some(warnings.join("; "));
        }
        self.painting.add(painted);
    }

    pub fn toggle(&mut self, panel: Panel) {
        self.panel = if self.panel == panel { Panel::None } else { panel };
    }

    /// The slice if there is one, and else the map.
    pub fn zoom(&mut self, factor: f64) {
        if self.view.kind != Kind::Map {
            self.view.scale = (f64::from(self.view.scale) / factor).clamp(1.0, 8.0) as u16;
            return;
        }
        self.view.zoom = Some((self.view.zoom_in(self.panes.map) * factor).round().clamp(1.0, WIDEST_ZOOM));
    }

    pub fn climb(&mut self, blocks: i32) {
        self.view.climb(
            self.view.y.or(self.painting.facts.as_ref().map(|facts| facts.y)).unwrap_or(64),
            blocks,
            self.settings.scenario.ceiling(),
        );
    }

    pub fn step_megachunk(&mut self, way: DVec2) {
        self.view.centre = MegachunkPos::containing(self.view.centre).bounds().centre();
        self.view.pan(way * f64::from(MEGACHUNK_SIDE));
    }

    pub fn next_octave(&mut self) {
        let next = if let Layer::Octave(number) = self.view.layer { number + 1 } else { 1 };
        let exists = self.atlas().land().octave(next - 1, self.view.centre).is_some();
        self.view.layer = if exists { Layer::Octave(next) } else { Layer::Octaves };
    }

    /// Goes to the nearest city that this key has not yet led to or from.
    pub fn next_city(&mut self) {
        let atlas = self.atlas();
        let here = self.view.centre;
        self.visited.push(here);
        let nearest_within = |reach: f64| {
            let cities = atlas.cities(Bounds::around(here, reach)).into_iter();
            let new = cities.filter(|city| self.visited.iter().all(|&seen| city.remoteness(seen) > 1.0));
            new.map(|city| city.centre).min_by(|a, b| a.distance(here).total_cmp(&b.distance(here)))
        };
        match [4e3, 16e3, 64e3].into_iter().find_map(nearest_within) {
            Some(centre) => self.view.pan(centre - here),
            None => self.notice = Some("there is no other city within 64 km".into()),
        }
    }

    /// Acts on the line that was typed.
    pub fn answer(&mut self, question: Question, text: &str) {
        let reach = f64::from(WORLD_REACH);
        let numbers: Result<Vec<f64>, String> = text
            .split([',', ' '])
            .filter(|part| !part.is_empty())
            .map(|part| parse_number(part, -reach..=reach))
            .collect();
        match (question, numbers) {
            (Question::Tick, _) => self.go_to_tick(text),
            (Question::Value, _) => self.settings.set_selected(text),
            (Question::Place, Ok(numbers)) if numbers.len() == 2 => {
                self.view.centre = DVec2::new(numbers[0], numbers[1]);
                self.view.y = None;
            }
            (Question::Place, _) if self.settings.scenario.basemap().is_some() => self.notice = Some(self.go_to(text)),
            (Question::Place, outcome) => self.notice = Some(outcome.err().unwrap_or_else(|| "expected X,Z".into())),
        }
    }

    /// Goes to the best match for a name in a real town, and says what that was and what else there is.
    fn go_to(&mut self, name: &str) -> String {
        let found = self.settings.scenario.basemap().map(|town| town.find(name, self.view.centre, 5));
        let Some([best, others @ ..]) = found.as_deref() else {
            return format!("nothing in this town is called `{}`", name.trim());
        };
        self.view.centre = best.at;
        self.view.y = None;
        let others: Vec<&str> = others.iter().map(|other| &*other.name).collect();
        let also = if others.is_empty() { String::new() } else { format!("; there is also {}", others.join(", ")) };
        format!("{} ({}){also}", best.name, best.kind)
    }

    pub fn show_command(&mut self) {
        self.command = Some(self.settings.command(self.view.centre, self.view.y));
        self.notice.clone_from(&self.command);
    }

    /// For what is a formula of the scenario, which takes no time. Planning is the painter's work.
    fn atlas(&self) -> Atlas {
        Atlas::new((*self.settings.scenario).clone())
    }
}
