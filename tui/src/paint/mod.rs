//! Everything that takes planning: the marks of the map and the slice, and the facts at the cursor.

mod daylight;
mod facts;
mod graph;
mod legend;
mod making;
mod map;
mod routes;
mod slice;

use std::sync::Arc;

use borough_core::space::Region;
use borough_core::space::work::finish;
use borough_core::study::daylight::Daylight;
use borough_core::study::measure::Reach;
use borough_core::study::sun::{SunDay, Sunlight};
use borough_core::town::city::Step;
use borough_core::{Area, Atlas, Bounds, Headline, Headlines, MegachunkPos, Scenario, Setup, Study, Use};
pub use facts::Facts;
use glam::DVec2;
pub use legend::legend;
use ratatui::layout::{Position, Rect};
use routes::Routes;
pub use slice::LEGEND as SLICE_LEGEND;

use crate::ink::Mark;
use crate::playback::Edits;
use crate::view::{Cut, Layer, Projection, View};

/// A line of the panel: a name and its value.
pub type Row = (&'static str, String);

/// What the screen wants to show.
#[derive(Clone, PartialEq)]
pub struct Request {
    pub scenario: Arc<Scenario>,
    pub view: View,
    pub map: Projection,
    pub slice: Rect,
    /// Those of a replay, in place of the world's own.
    pub edits: Option<Edits>,
    pub wants_summary: bool,
    pub wants_figures: bool,
}

/// A mark for each character of a projection.
pub struct Sheet {
    projection: Projection,
    marks: Vec<Mark>,
}

impl Sheet {
    fn index(&self, at: Position) -> usize {
        let area = self.projection.area;
        usize::from(at.y - area.y) * usize::from(area.width) + usize::from(at.x - area.x)
    }

    fn put(&mut self, point: DVec2, mark: Mark) {
        if let Some(index) = self.projection.position(point).map(|at| self.index(at)) {
            self.marks[index] = mark;
        }
    }

    /// Marks each character whose middle lies in `region`.
    fn fill(&mut self, region: &Region, mark: Mark) {
        let projection = self.projection;
        let seen = self.projection.bounds();
        let own = region.bounds();
        let corner = |point: DVec2| projection.position(point.clamp(seen.min, seen.max - projection.cell / 2.0));
        let (Some(first), Some(last)) = (corner(own.min), corner(own.max)) else { return };
        for at in Rect::new(first.x, first.y, last.x - first.x + 1, last.y - first.y + 1).positions() {
            if region.contains(projection.ground(at).centre()) {
                let index = self.index(at);
                self.marks[index] = mark;
            }
        }
    }

    /// Any zoom and place can be read from it, so an old sheet stands in until the new one is there.
    pub fn at(&self, point: DVec2) -> Option<Mark> {
        self.projection.position(point).map(|at| self.marks[self.index(at)])
    }
}

/// One instalment of the answer to a [`Request`].
pub enum Painted {
    /// The land alone, while the plans are being made.
    Sketch(Sheet),
    Map(Sheet, Box<Facts>, (Cut, Vec<Mark>)),
    Making(Arc<[Step]>),
    Summary(MegachunkPos, Vec<Row>),
    /// With the warnings that are new.
    Figures(Vec<Headline>, Vec<String>),
    /// What a new scenario asks for in vain.
    Warnings(Vec<String>),
}

/// The latest of each kind of instalment.
#[derive(Default)]
pub struct Painting {
    pub map: Option<Sheet>,
    pub facts: Option<Facts>,
    pub slice: Option<(Cut, Vec<Mark>)>,
    pub making: Option<Arc<[Step]>>,
    pub summary: Option<(MegachunkPos, Vec<Row>)>,
    pub figures: Vec<Headline>,
}

impl Painting {
    pub fn add(&mut self, painted: Painted) {
        match painted {
            Painted::Sketch(sheet) => self.map = Some(sheet),
            Painted::Map(sheet, facts, slice) => {
                self.map = Some(sheet);
                self.facts = Some(*facts);
                self.slice = Some(slice);
            }
            Painted::Making(steps) => self.making = Some(steps),
            Painted::Summary(at, rows) => self.summary = Some((at, rows)),
            Painted::Figures(lines, _) => self.figures = lines,
            Painted::Warnings(_) => {}
        }
    }
}

/// Keeps its plans from one request to the next.
pub struct Painter {
    atlas: Option<Atlas>,
    /// The saved world whose edits are shown.
    setup: Setup,
    last_painted: Option<Bounds>,
    summarised: Option<MegachunkPos>,
    study: Option<Study>,
    /// As the atlas has them.
    edits: Option<Edits>,
    /// With the id of its neighbourhood.
    making: Option<(u64, Arc<[Step]>)>,
    /// With the middle of its area.
    sunlight: Option<(DVec2, Sunlight)>,
    daylight: Option<(Area, Daylight)>,
    reach: Option<Reach>,
    /// From the last home that the cursor was on.
    routes: Option<Routes>,
    headlines: Headlines,
}

impl Painter {
    pub fn new(setup: Setup) -> Self {
        Self {
            setup,
            atlas: None,
            last_painted: None,
            summarised: None,
            study: None,
            edits: None,
            making: None,
            sunlight: None,
            daylight: None,
            reach: None,
            routes: None,
            headlines: Headlines::default(),
        }
    }

    /// Delivers the answer in instalments, and leaves out the figures and the summary if `is_outdated` by then.
    pub fn paint(&mut self, request: &Request, mut deliver: impl FnMut(Painted), is_outdated: impl Fn() -> bool) {
        let Request { scenario, view, map: projection, slice, edits, wants_summary, wants_figures } = request;
        if self.atlas.as_ref().is_some_and(|atlas| atlas.scenario() != &**scenario) {
            self.atlas = None;
            self.summarised = None;
            self.sunlight = None;
            self.edits = None;
            self.making = None;
            self.routes = None;
            self.reach = None;
            self.daylight = None;
        }
        let is_new = self.atlas.is_none();
        let edited = || self.setup.clone().with_scenario(scenario.clone()).atlas();
        let atlas = self.atlas.get_or_insert_with(edited);
        let bounds = projection.bounds();
        if let Some(edits) = edits.as_ref().filter(|_| self.edits != *edits) {
            atlas.forget_edits();
            for &fill in edits.made() {
                atlas.edit(fill);
            }
            self.edits = Some(edits.clone());
        }
        if !self.last_painted.replace(bounds).is_some_and(|last| last.touches(bounds)) {
            deliver(Painted::Sketch(map::sketch(atlas, view.layer, *projection)));
        }
        let area = Headlines::area_around(view.centre);
        self.study.take_if(|study| study.area != area || study.scenario != **scenario);
        let walks = (view.layer == Layer::Walk)
            .then(|| map::walks(self.study.get_or_insert_with(|| Study::of(atlas, &area)), view.centre));
        let makes_chunks = !slice.is_empty() || projection.cell.x <= map::PLAN_ZOOM;
        let mut sheet = if view.layer == Layer::Sun {
            let middle = area.bounds().centre();
            self.sunlight.take_if(|(known, _)| *known != middle);
            let count = || (middle, Sunlight::of(atlas, &area, SunDay::default(), 1));
            map::sun(&self.sunlight.get_or_insert_with(count).1, *projection)
        } else if view.layer == Layer::Daylight {
            let area = daylight::area_around(view.centre);
            self.daylight.take_if(|(known, _)| *known != area);
            let study = || (area.clone(), Daylight::beside_today(atlas, &area, 1));
            daylight::paint(&self.daylight.get_or_insert_with(study).1, *projection)
        } else if let Layer::Reach(mode) = view.layer {
            let bounds = Reach::bounds_at(view.centre);
            let transit = self.setup.scenario.transit();
            self.reach.take_if(|known| (known.bounds, known.mode) != (bounds, mode));
            let reach = self
                .reach
                .get_or_insert_with(|| finish(async |budget| Reach::new(atlas, transit, bounds, mode, budget).await));
            map::reach(&finish(async |budget| reach.map(view.centre, 8.0 * 3600.0, budget).await), *projection)
        } else if let Layer::Making(count) = view.layer {
            let cell = atlas.megachunk(MegachunkPos::containing(view.centre)).owner(view.centre.floor().as_ivec2()).id;
            self.making.take_if(|(known, _)| *known != cell);
            let (_, steps) = self.making.get_or_insert_with(|| (cell, atlas.making(view.centre).into()));
            deliver(Painted::Making(steps.clone()));
            making::paint(steps, count, *projection)
        } else if view.layer == Layer::Graph && !projection.area.is_empty() && map::reads_streets(*projection) {
            graph::paint(atlas, *projection)
        } else {
            map::paint(atlas, view.layer, *projection, &walks.unwrap_or_default())
        };
        let mut facts = Facts::at(atlas, view, makes_chunks);
        if view.layer == Layer::Graph {
            let plan = atlas.megachunk(MegachunkPos::containing(view.centre));
            let home = map::lot_at(&plan, view.centre).filter(|lot| lot.floor_area(Use::Home) > 0.0).map(|lot| lot.id);
            if let Some(home) = home.filter(|&home| self.routes.as_ref().is_none_or(|it| it.home != home)) {
                self.routes = Routes::from(self.study.get_or_insert_with(|| Study::of(atlas, &area)), home);
            }
            if let Some(routes) = &self.routes {
                routes.paint(view.route, &mut sheet);
            }
            let found =
                if home.is_some() { graph::Found::default() } else { graph::at(atlas, view.centre, projection.cell.y) };
            let walks = self.routes.as_ref().map(|routes| routes.rows(view.route, found.edge));
            facts.turn_to_graph(found.rows, walks);
        }
        if let Some((_, light)) = self.daylight.as_ref().filter(|_| view.layer == Layer::Daylight) {
            facts.turn_to(daylight::rows(light, view.centre));
        }
        let cut = Cut::new(*slice, view, facts.y);
        deliver(Painted::Map(sheet, facts.into(), (cut, slice::paint(atlas, view, cut))));
        if is_new && !wants_figures {
            deliver(Painted::Warnings(atlas.warnings(&area)));
        }
        if *wants_figures && !is_outdated() {
            let warnings = self.headlines.follow(self.study.get_or_insert_with(|| Study::of(atlas, &area)));
            deliver(Painted::Figures(self.headlines.lines(), warnings));
        }
        atlas.forget_beyond(view.centre, 2.0 * bounds.max.distance(bounds.min) + 512.0);
        let at = MegachunkPos::containing(view.centre);
        if *wants_summary && makes_chunks && !is_outdated() && self.summarised.replace(at) != Some(at) {
            deliver(Painted::Summary(at, facts::summary(scenario, at)));
        }
    }
}
