//! What each key does.

use super::{NOTICE, Panel, Session};
use crate::game::bird::Bird;
use crate::game::builder::Tool;
use crate::game::keys::Command;
use crate::game::options::{DAY_SPEEDS, describe_day_speed};
use crate::game::play::Play;

impl Session {
    pub(in crate::game) fn obey(&mut self, command: Command, is_down: bool) {
        if is_down && matches!(command, Command::Act(_) | Command::Birdseye) {
            self.end_stroll();
        }
        if is_down && self.ride.is_some() && matches!(command, Command::Act(_) | Command::Birdseye | Command::Ride) {
            return self.get_off();
        }
        let controls = &mut self.play.controls;
        let world = &self.play.world;
        match command {
            _ if self.is_a_visit && !command.is_for_visitors() => {}
            Command::Act(action) if self.bird.is_some() => controls.held.set(action, is_down),
            Command::Act(action) => controls.act(action, is_down && self.panel != Some(Panel::Menu)),
            _ if !is_down => {}
            Command::Pick => controls.pending.pick = world.target().map(|target| target.block),
            Command::Build(tool) => self.build(tool),
            Command::FlySlower | Command::FlyFaster => {
                let factor = if command == Command::FlyFaster { 1.5 } else { 1.0 / 1.5 };
                let speed = (controls.pending.fly_speed.unwrap_or(world.fly_speed()) * factor).clamp(1.0, 1000.0);
                controls.pending.fly_speed = Some(speed);
                self.notices = vec![(format!("flight at {speed:.0} m/s"), 1.5)];
            }
            Command::Earlier => self.moment.hour = (self.moment.hour - 1.0).rem_euclid(24.0),
            Command::Later => self.moment.hour = (self.moment.hour + 1.0).rem_euclid(24.0),
            Command::DaySpeed => {
                let speed = DAY_SPEEDS.into_iter().find(|&speed| speed > self.options.day_speed).unwrap_or(0.0);
                self.options.day_speed = speed;
                self.notices = vec![(format!("the day: {}", describe_day_speed(speed)), 1.5)];
            }
            Command::Inventory => self.toggle(Panel::Inventory),
            Command::Planner => self.toggle(Panel::Planner),
            Command::Find if world.scenario().basemap().is_some() => self.toggle(Panel::Find),
            Command::Find => self.notices = vec![("Only a real town has names to go to.".into(), NOTICE)],
            Command::Overlay => self.figures.overlay = self.figures.overlay.next(),
            Command::Ride => self.wants_a_ride = true,
            Command::Birdseye => {
                controls.release_all();
                self.bird = self.bird.is_none().then(|| Bird::over(self.play.viewer()));
                self.help = None;
            }
            Command::Help => self.help = self.help.xor(Some(world.player().position)),
            Command::Screenshot => self.wants_screenshot = true,
            Command::Debug => self.shows_debug = !self.shows_debug,
            Command::SaveTrace => {
                let trace = self.play.recent();
                self.host.keep_basemap(world.scenario());
                self.host.deliver("the last 30 s", "jsonl", Box::new(|| trace));
            }
            Command::Quit => self.quit(),
        }
    }

    fn build(&mut self, tool: Tool) {
        if self.is_on_foot() {
            let Play { builder, world, controls, refusal, .. } = &mut self.play;
            *refusal = builder.apply(tool, world, &mut controls.pending).err();
            if tool == Tool::Copy && refusal.is_none() {
                self.notices.push(("Copied.".into(), 1.5));
            }
        }
    }
}
