//! All that the player has chosen and the panels show. It knows of no window and no GPU.

mod commands;
mod ride;
mod saving;
pub(super) mod sketch;
mod stroll;
mod visiting;
pub(super) mod wipe;

use std::time::Duration;

use borough_core::life::Sight;
use borough_core::space::bearing;
use borough_core::town::basemap::Found;
use borough_core::town::scenario::Transit;
use borough_core::{Action, Autosave, Loading, Mode, Moment, Player, World};
use glam::{DVec2, DVec3, Vec3Swizzles};
use ride::Ride;
use sketch::Sketch;
use stroll::Stroll;
use wipe::Wipe;

use super::bird::Bird;
use super::figures::Figures;
use super::gallery::Gallery;
use super::keys::Command;
use super::planner::Planner;
use super::play::Play;
use super::profile::Profile;
use super::view::View;
use super::{Destination, Host, Launch, Options};
use crate::render::{Camera, DebugViews, Lens, Scene};

/// Seconds for which a notice shows.
const NOTICE: f64 = 6.0;
/// The help goes by itself once the player has come this many metres.
const HELP_RANGE: f64 = 12.0;

/// What has the pointer. The help and the debug overlay take nothing.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Panel {
    Menu,
    Worlds,
    Inventory,
    Planner,
    Find,
}

pub(super) struct Session {
    pub(super) play: Play,
    pub(super) planner: Planner,
    pub(super) figures: Figures,
    pub(super) sketch: Sketch,
    pub(super) gallery: Option<Gallery>,
    pub(super) stroll: Stroll,
    pub(super) ride: Option<Ride>,
    wants_a_ride: bool,
    /// The agency's timetable, which the planner's scenarios do not keep; and the stops near the viewer, while they are drawn on.
    pub(super) transit: Option<Transit>,
    pub(super) stops: Vec<DVec2>,
    pub(super) options: Options,
    pub(super) host: Box<dyn Host>,
    pub(super) autosave: Option<Autosave>,
    pub(super) profile: Option<Profile>,
    pub(super) bird: Option<Bird>,
    pub(super) panel: Option<Panel>,
    /// While the help shows, where the player was when it opened.
    pub(super) help: Option<DVec3>,
    pub(super) shows_debug: bool,
    pub(super) debug_views: DebugViews,
    pub(super) is_a_white_model: bool,
    pub(super) wipe: Option<Wipe>,
    pub(super) moment: Moment,
    /// What moves people and traffic, as [`Sight::seconds`].
    seconds: f64,
    /// The hour after the last frame.
    last_hour: f64,
    /// Whether the last thing that was pressed was the screen.
    pub(super) has_touch: bool,
    pub(super) is_a_visit: bool,
    /// The width of the window over its height.
    pub(super) aspect: f32,
    /// Each with the seconds that it has left.
    pub(super) notices: Vec<(String, f64)>,
    /// The row of the key table that takes the next key.
    pub(super) rebinding: Option<usize>,
    pub(super) wants_screenshot: bool,
    /// Whether the picture that the menu has of this world is to be taken, once all has loaded.
    pub(super) wants_portrait: bool,
    /// Whether the host is on its way to another world, or why it could not get there.
    pub(super) journey: Option<Result<(), String>>,
    /// As the save has heard of them.
    noted: Option<(Planner, String)>,
    /// Whether the player has been told that quitting now would lose something.
    is_warned: bool,
    pub(super) is_over: bool,
}

impl Session {
    pub(super) fn new(launch: Launch) -> Self {
        let Launch {
            setup,
            options,
            host,
            store,
            trace,
            recording,
            threads,
            view,
            planner,
            mut notices,
            has_touch,
            visit,
            timeline,
            ..
        } = launch;
        let transit = setup.scenario.transit().cloned();
        notices.extend(transit.as_ref().map(Transit::day_in_words));
        let planner = planner.unwrap_or_else(|| Planner::new(setup.scenario.clone()));
        let mut world = World::new(setup, Loading::meshes(0.0, threads));
        let autosave = store.map(|(store, stored)| Autosave::new(store, stored.as_ref(), &mut world));
        let help = (options.help_at_start && trace.is_none() && visit.is_none()).then_some(world.player().position);
        let profile = timeline.map(|(name, file)| Profile::new(name, file, &mut world));
        let profile = profile.and_then(|profile| profile.map_err(|trouble| notices.push(trouble)).ok());
        let scripted = trace.as_ref().map_or(0, |trace| trace.ticks());
        let mut play = Play::new(world, Box::new(trace.into_iter().flat_map(|trace| trace.into_inputs())));
        play.scripted = scripted;
        notices.extend(recording.and_then(|(name, file)| play.record_to(name, file).err()));
        let notices = notices.into_iter().map(|notice| (notice, 3.0 * NOTICE)).collect();
        let View { moment, bird } = view;
        let mut session = Self {
            play,
            planner,
            figures: Figures::default(),
            sketch: Sketch::default(),
            gallery: None,
            stroll: Stroll::default(),
            ride: None,
            wants_a_ride: false,
            transit,
            stops: Vec::new(),
            options,
            host,
            autosave,
            profile,
            bird,
            panel: None,
            help,
            shows_debug: false,
            debug_views: DebugViews::default(),
            is_a_white_model: false,
            wipe: None,
            moment,
            seconds: Sight::still(DVec2::ZERO, 0.0, moment.hour).seconds,
            last_hour: moment.hour,
            has_touch,
            is_a_visit: visit.is_some(),
            aspect: 1.0,
            notices,
            rebinding: None,
            wants_screenshot: false,
            wants_portrait: true,
            journey: None,
            noted: None,
            is_warned: false,
            is_over: false,
        };
        if let Some(asked) = visit {
            // Options are compared in one light.
            session.options.day_speed = 0.0;
            session.options.minimap = false;
            for visit in asked {
                session.visit(visit);
            }
        }
        session
    }

    /// Whether the controls move the player.
    pub(super) fn is_on_foot(&self) -> bool {
        self.panel.is_none() && self.bird.is_none() && !self.play.is_replaying()
    }

    /// A visitor needs theirs for the page.
    pub(super) fn wants_pointer(&self) -> bool {
        self.is_on_foot() && !self.has_touch && !self.is_a_visit
    }

    /// For people and traffic within `reach` metres.
    pub(super) fn sight(&self, reach: f64) -> Sight {
        let centre = self.viewer().position.xz();
        let range = reach.max(self.bird.map_or(0.0, |bird| bird.distance));
        Sight { centre, range, hour: self.moment.hour, seconds: self.seconds, is_still: false }
    }

    /// The player, or the point that the bird circles.
    pub(super) fn viewer(&self) -> Player {
        let on_foot = || self.ride.as_ref().map_or(self.play.viewer(), |ride| ride.viewer(self.play.viewer()));
        self.bird.as_ref().map_or_else(on_foot, |bird| bird.viewer)
    }

    pub(super) fn view(&self) -> View {
        View { moment: self.moment, bird: self.bird }
    }

    pub(super) fn camera(&self) -> Camera {
        let lens = Lens::Perspective { degrees: self.options.field_of_view as f32 };
        let on_foot = || match &self.ride {
            Some(ride) => Camera::new(ride.eye, &self.viewer(), lens),
            None => self.play.camera(lens).clear_for(self.play.room()),
        };
        self.bird.as_ref().map_or_else(on_foot, Bird::camera).widened_for(self.aspect)
    }

    pub(super) fn scene(&self, loading: Loading, now: Duration) -> Scene<'static> {
        let camera = self.camera();
        let world = &self.play.world;
        Scene {
            camera,
            focus: self.bird.as_ref().map_or(camera.eye, |bird| bird.viewer.position),
            radius: loading.radius.unwrap_or(0.0),
            far: loading.far,
            to_sun: world.scenario().sun(self.moment),
            hour: self.moment.hour,
            seconds: now.as_secs_f64(),
            actors: &[],
            swatches: &[],
            target: None,
            is_submerged: world.is_under_water(camera.eye),
            is_indoors: world.is_indoors(camera.eye),
            is_a_white_model: self.is_a_white_model,
            is_still: false,
            debug_views: self.debug_views,
        }
    }

    pub(super) fn toggle(&mut self, panel: Panel) {
        self.panel = Some(panel).filter(|_| self.panel != Some(panel));
        self.help = None;
        self.rebinding = None;
        self.wants_portrait |= self.panel == Some(Panel::Menu);
        self.journey.take_if(|journey| journey.is_err());
        self.play.controls.release_all();
    }

    /// A world that cannot be saved is not left.
    pub(super) fn travel(&mut self, to: Destination) {
        self.journey = Some(self.save().unwrap_or(Ok(())).map(|()| self.host.travel(to, &self.options)));
    }

    /// The world that the host has got to, if this one may now be left for it.
    pub(super) fn arrival(&mut self) -> Option<Launch> {
        let arrival = self.host.arrival()?.and_then(|launch| self.save().unwrap_or(Ok(())).map(|()| launch));
        self.journey = arrival.as_ref().err().cloned().map(Err);
        self.panel = Some(Panel::Worlds);
        arrival.ok()
    }

    /// Ends the bird's-eye view, with the player on foot on the open ground nearest to `point`, facing no wall.
    pub(super) fn drop_at(&mut self, point: DVec2) {
        let yaw = self.viewer().yaw;
        let Play { world, controls, .. } = &mut self.play;
        controls.release_all();
        controls.pending.actions.set(Action::ToggleFly, world.player().mode == Mode::Fly);
        let feet = world.open_ground_near(point);
        controls.pending.yaw = Some(world.open_outlook(feet.xz(), yaw));
        controls.pending.pitch = Some(0.0);
        controls.pending.teleport = Some(feet);
        self.bird = None;
        self.ride = None;
    }

    /// Takes the bird there, or else the player, who then faces it.
    pub(super) fn go_to(&mut self, &Found { at: point, seen_from, .. }: &Found) {
        self.panel = None;
        if let Some(bird) = &mut self.bird {
            bird.viewer.position = DVec3::new(point.x, bird.viewer.position.y, point.y);
            return;
        }
        self.drop_at(seen_from);
        let pending = &mut self.play.controls.pending;
        let toward = pending.teleport.map(|feet| point - DVec2::new(feet.x, feet.z));
        pending.yaw = toward.filter(|toward| toward.length() > 0.8).map(bearing).or(pending.yaw);
    }

    /// Moves everything on by the time of one frame.
    pub(super) fn advance(&mut self, elapsed: Duration, now: Duration) {
        let seconds = elapsed.as_secs_f64().min(0.5);
        self.stroll_on(seconds);
        let Play { world, controls, .. } = &mut self.play;
        if let Some(bird) = &mut self.bird {
            bird.fly(controls.held, seconds, world);
        }
        // An offer that is undone while its chunks load still takes a tick, which turns loading back.
        if **self.planner.current() != *world.scenario() || controls.pending.scenario.is_some() {
            controls.pending.scenario = Some(self.planner.current().clone());
        }
        let was_replaying = self.play.is_replaying();
        let is_away = self.bird.is_some() || matches!(self.panel, Some(Panel::Menu | Panel::Worlds));
        self.play.advance(elapsed, is_away, self.panel == Some(Panel::Planner));
        if was_replaying && **self.planner.current() != *self.play.world.scenario() {
            self.planner.change(Ok(self.play.world.scenario().clone()));
        }
        self.take_notes();
        if let Some(autosave) = &mut self.autosave {
            autosave.keep_up(&mut self.play.world, now);
        }
        self.pass_the_time(seconds);
        self.help.take_if(|opened| opened.distance(self.play.world.player().position) > HELP_RANGE);
        self.options.help_at_start &= self.help.is_some() || was_replaying;
        self.update_notices(seconds);
    }

    fn pass_the_time(&mut self, seconds: f64) {
        // The timetable's clock is set whenever the player sets the hour.
        self.seconds =
            if self.moment.hour == self.last_hour { self.seconds + seconds } else { 3600.0 * self.moment.hour };
        // Both sides of a wipe have the same sun.
        if self.wipe.is_none() {
            self.moment.hour = (self.moment.hour + seconds * self.options.day_speed / 3600.0) % 24.0;
        }
        self.last_hour = self.moment.hour;
    }

    /// Adds what the player has yet to hear, and drops the notices that have had their time.
    fn update_notices(&mut self, seconds: f64) {
        if let Some(refusal) = self.play.refusal.take() {
            let key = self.options.keys.label(Command::Inventory);
            let (notice, seconds) = if refusal.starts_with("the inventory") {
                (format!("Not done: {refusal}. {key} has a switch for endless blocks."), NOTICE)
            } else {
                (format!("Not done: {refusal}."), 1.5)
            };
            self.notices.retain(|(shown, _)| *shown != notice);
            self.notices.push((notice, seconds));
        }
        self.notices
            .extend(self.host.news().into_iter().chain(self.play.trouble.take()).map(|notice| (notice, NOTICE)));
        // While the tools show, they list what cannot be drawn themselves.
        let listed = if self.is_drawing() { self.play.world.planned().known_complaints() } else { Vec::new() };
        self.notices.extend(
            self.figures.warnings.drain(..).filter(|it| !listed.contains(it)).map(|warning| (warning, 3.0 * NOTICE)),
        );
        for (_, left) in &mut self.notices {
            *left -= seconds;
        }
        self.notices.retain(|(_, left)| *left > 0.0);
    }
}
