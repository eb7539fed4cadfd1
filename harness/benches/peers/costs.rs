//! The units of work that stages declare, beside the time that they really take.
//!
//! The same work is done several times on the virtual clock, so its slices are the same each time. The least of a
//! slice's real times leaves out most of what else the machine was doing.

use std::cell::{Cell, RefCell};
use std::time::{Duration, Instant};

use borough_core::life::Life;
use borough_core::{Clock, Headlines, Loading, Setup, Stage, Survey, VirtualClock, World};
use glam::DVec2;

use crate::{Row, Target, preset};

const ROUNDS: usize = 5;
/// The longest that a slice should really take, in milliseconds: a fifth of the first allowance.
const LONGEST: f64 = 1.0;

#[derive(Clone, Copy)]
struct Charge {
    /// On the virtual clock, at its start.
    at: Duration,
    units: u64,
    real: Duration,
}

/// Tells virtual time, and notes the real time from each charge to the next.
struct Auditor {
    clock: VirtualClock,
    last: Cell<Instant>,
    charges: RefCell<Vec<Charge>>,
}

impl Clock for Auditor {
    fn now(&self) -> Duration {
        self.clock.now()
    }

    fn charge(&self, units: u64) {
        self.charges.borrow_mut().push(Charge { at: self.clock.now(), units, real: self.last.get().elapsed() });
        self.clock.charge(units);
        self.last.set(Instant::now());
    }
}

fn least_of(mut work: impl FnMut(&Auditor)) -> Vec<Charge> {
    let round = |_| {
        let auditor =
            Auditor { clock: VirtualClock::default(), last: Instant::now().into(), charges: RefCell::default() };
        work(&auditor);
        auditor.charges.into_inner()
    };
    let least = |a: Vec<Charge>, b: Vec<Charge>| {
        a.iter().zip(b).map(|(a, b)| Charge { real: a.real.min(b.real), ..b }).collect()
    };
    (0..ROUNDS).map(round).reduce(least).unwrap_or_default()
}

fn row(name: &str, charges: &[Charge]) -> Row {
    let units: u64 = charges.iter().map(|it| it.units).sum();
    let real: Duration = charges.iter().map(|it| it.real).sum();
    let mut times: Vec<f64> = charges.iter().map(|it| it.real.as_secs_f64() * 1000.0).collect();
    times.sort_by(f64::total_cmp);
    let ours = format!("{:.1} ns a unit", real.as_nanos() as f64 / units as f64);
    let p99 = times[times.len() * 99 / 100];
    let theirs = format!("{} slices, p99 {p99:.2} ms", times.len());
    Row::new(
        format!("the longest slice of {name}"),
        ours,
        theirs,
        times[times.len() - 1],
        " ms",
        Target::AtMost(LONGEST),
    )
}

pub fn rows() -> Vec<Row> {
    let scenario = preset("default");
    let mut spans = Vec::new();
    let mut loaded = None;
    let loading = least_of(|auditor| {
        let mut loading = Loading::meshes(256.0, 0);
        loading.light_reach = Some(3);
        loading.fine = 112.0;
        loading.far = 2000.0;
        let mut setup = Setup::new(scenario.clone());
        setup.spawn_near = None;
        let mut world = World::new(setup, loading);
        world.take_spans();
        auditor.last.set(Instant::now());
        while !world.load(auditor, Duration::from_secs(1), drop).is_complete {}
        spans = world.take_spans();
        loaded = Some(world);
    });
    let world = loaded.expect("it has just been loaded");
    let stage_of =
        |charge: &Charge| spans[spans.partition_point(|span| span.start <= charge.at).max(1) - 1].slice.stage;
    let of_a_stage = |stage: &Stage| {
        row(
            &format!("`{}`", stage.name()),
            &loading.iter().filter(|it| stage_of(it) == *stage).copied().collect::<Vec<Charge>>(),
        )
    };
    let figures = least_of(|auditor| {
        let mut survey = Survey::default();
        survey.start(&borough_core::Town::new(scenario.clone()), Headlines::area_around(DVec2::ZERO), false);
        while survey.advance(auditor, Duration::from_secs(1)).is_none() {}
    });
    let people = least_of(|auditor| {
        let mut life = Life::default();
        while !life.is_ready() {
            life.keep_up(&world, DVec2::ZERO, false, auditor, Duration::from_secs(1));
        }
    });
    Stage::QUEUED
        .iter()
        .map(of_a_stage)
        .chain([row("the figures", &figures), row("planning people", &people)])
        .collect()
}
