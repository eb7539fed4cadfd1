//! The threaded executor. Workers own nothing but the job in hand, and end when the executor is dropped.

use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::sync::Arc;
use std::thread;
use std::time::Duration;

use crossbeam_channel::{Receiver, Sender, unbounded};

use super::executor::{Chore, Executor};
use super::job::{Job, Turn};
use super::{Clock, RealClock};
use crate::work::finish;

/// With this many jobs queued for each worker, none runs out during a nap.
const PLENTY: usize = 32;
const NAP: Duration = Duration::from_micros(300);

enum Task {
    Job(Job),
    Chore(Chore),
}

pub(super) struct Workers {
    tasks: Sender<Task>,
    turns: Receiver<thread::Result<Turn>>,
    count: usize,
    /// The one that all workers tell the time by.
    clock: Arc<RealClock>,
    outstanding: usize,
}

impl Workers {
    /// Starts as many of `threads` as the system allows. `None` if that is none.
    pub(super) fn start(threads: usize) -> Option<Self> {
        let ((tasks, inbox), (outbox, turns)) = (unbounded(), unbounded());
        let clock = Arc::new(RealClock::default());
        let spawn = |index: usize| {
            let (inbox, outbox, clock) = (inbox.clone(), outbox.clone(), clock.clone());
            thread::Builder::new()
                .name(format!("worker {index}"))
                .spawn(move || serve(index, &clock, &inbox, &outbox))
                .ok()
        };
        let count = (0..threads).map_while(spawn).count();
        (count > 0).then_some(Self { tasks, turns, count, clock, outstanding: 0 })
    }
}

fn serve(index: usize, clock: &RealClock, inbox: &Receiver<Task>, outbox: &Sender<thread::Result<Turn>>) {
    for task in inbox {
        let Job { stamp, work } = match task {
            Task::Job(job) => job,
            Task::Chore(chore) => {
                chore();
                continue;
            }
        };
        let start = clock.now();
        // A panic goes back with the result, so that the main thread fails with it instead of waiting for ever.
        let output = catch_unwind(AssertUnwindSafe(|| {
            stamp.is_current().then(|| finish(async |budget| work.run(budget).await))
        }));
        if outbox
            .send(output.map(|output| Turn { stamp, output, spent: clock.now() - start, shift: Some((index, start)) }))
            .is_err()
        {
            return;
        }
    }
}

impl Executor for Workers {
    fn submit(&mut self, job: Job) {
        self.outstanding += usize::from(self.tasks.send(Task::Job(job)).is_ok());
    }

    fn delegate(&mut self, chore: Chore) {
        self.tasks.send(Task::Chore(chore)).expect("workers outlive their executor");
    }

    fn outstanding(&self) -> usize {
        self.outstanding
    }

    fn workers(&self) -> usize {
        self.count
    }

    fn turn(&mut self, clock: &dyn Clock, wait: bool) -> Option<Turn> {
        // Being woken for every result would cost the workers a tenth of their cores.
        if wait && self.turns.is_empty() && self.tasks.len() > PLENTY * self.count {
            thread::sleep(NAP);
        }
        let turn = if wait && self.outstanding > 0 { self.turns.recv().ok() } else { self.turns.try_recv().ok() }?;
        self.outstanding -= 1;
        let turn = turn.unwrap_or_else(|panic| resume_unwind(panic));
        let on_the_callers_clock = |start: Duration| (clock.now() + start).saturating_sub(self.clock.now());
        Some(Turn { shift: turn.shift.map(|(worker, start)| (worker, on_the_callers_clock(start))), ..turn })
    }
}
