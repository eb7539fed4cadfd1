//! The work that shares a frame's allowance with loading: the planner's figures, and the people and traffic.

use std::time::Duration;

use borough_core::town::feed::DAY;
use glam::{DVec2, Vec3Swizzles};

use super::Game;
use super::daylight_map::Pacing;
use super::figures::Overlay;
use super::population::Population;
use super::reach_map::Question;
use super::session::{Panel, Session};
use super::tint::Repaint;

/// While the planner draws, the stops within so many metres show.
const STOPS_SHOWN: f64 = 1200.0;

impl Game {
    /// Moves the people and the traffic, and works toward their plan for the place in view.
    pub(super) fn populate(&mut self, allowance: Duration) {
        let mut sight = self.session.sight(self.quality.life_reach());
        sight.range = sight.range.min(self.loading.radius.unwrap_or(0.0));
        if self.applied.people {
            self.population.advance(&self.session.play.world, sight, self.has_workers, &self.clock, allowance);
        } else {
            self.population = Population::new(self.session.transit.clone());
        }
        self.session.keep_riding(&self.population.life, &self.population.actors);
        let is_shown = |stop: &DVec2| self.session.is_drawing() && stop.distance(sight.centre) < STOPS_SHOWN;
        self.session.stops = self.population.life.stops().filter(is_shown).collect();
    }

    /// Works toward the figures and the overlay, and hands the renderer any overlay that has changed.
    pub(super) fn measure(&mut self, allowance: Duration) {
        let viewer = self.session.viewer().position.xz();
        let overlay = self.session.figures.overlay;
        let follows_the_cursor = matches!(overlay, Overlay::Walk | Overlay::Reach(_));
        let start = if follows_the_cursor { self.ground_under_cursor().unwrap_or(viewer) } else { viewer };
        let departure = self.session.sight(0.0).seconds.rem_euclid(DAY.into());
        let wants_figures = self.wants_figures();
        let selected = self.session.selected_district().map(|district| district.area.clone());

        let Session { figures, planner, play, moment, transit, gallery, .. } = &mut self.session;
        let loaded = play.world.planned();
        let pacing = Pacing { has_workers: self.has_workers, clock: &self.clock, allowance };
        if wants_figures {
            let was_measuring = figures.is_measuring();
            figures.advance(planner.current(), loaded, viewer, pacing);
            // The figures and the sun take turns with the allowance.
            if overlay == Overlay::Sun && !was_measuring && !figures.is_measuring() {
                figures.sun.advance(loaded, viewer, moment.day, pacing);
            }
        }
        if figures.envelope_of != selected {
            figures.envelope_of = None;
        }
        figures.advance_daylight(loaded, planner.today(), viewer, pacing);
        if let Some(gallery) = gallery {
            gallery.advance(pacing);
        }
        if let Overlay::Reach(mode) = overlay {
            let question = Question { mode, transit: transit.as_ref(), viewer, from: start, departure };
            figures.reach.advance(loaded, &question, pacing);
        }
        match figures.repaint(start) {
            Repaint::Unchanged => {}
            Repaint::Clear => self.renderer.set_overlay(&self.screen.gpu, None),
            Repaint::Show((bounds, pixels)) => self.renderer.set_overlay(&self.screen.gpu, Some((bounds, &pixels))),
        }
    }

    /// The figures are kept up while the planner's panel, a tool or an overlay shows. They are also made once for their warnings.
    fn wants_figures(&self) -> bool {
        let session = &self.session;
        session.panel == Some(Panel::Planner)
            || session.is_drawing()
            || session.figures.overlay != Overlay::None
            || !session.is_a_visit && session.figures.owes_warnings(session.planner.current())
    }
}
