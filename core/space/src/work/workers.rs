//! The threaded executor. Workers own nothing but the job in hand, and end when the executor is dropped.

use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::sync::Arc;
use std::thread;
use std::time::Duration;

use crossbeam_channel::{Receiver, Select, Sender, unbounded};

use super::budget::finish_while;
use super::executor::DetachedJob;
use super::{Clock, Executor, Job, RealClock, Turn};

/// With this many jobs queued for each worker, none runs out during a nap.
const PLENTY: usize = 32;
const NAP: Duration = Duration::from_micros(300);

enum Request<J: Job> {
    Job(J::Stamp, J),
    Detached(DetachedJob),
}

pub(super) struct Workers<J: Job> {
    requests: Sender<Request<J>>,
    turns: Receiver<thread::Result<Turn<J>>>,
    count: usize,
    /// The one that all workers tell the time by.
    clock: Arc<RealClock>,
    outstanding: usize,
}

impl<J: Job> Workers<J> {
    /// Starts as many of `threads` as the system allows. `None` if that is none.
    pub(super) fn start(threads: usize) -> Option<Self> {
        let (requests, inbox) = unbounded();
        let (outbox, turns) = unbounded();
        let clock = Arc::new(RealClock::default());
        let spawn = |index: usize| {
            let inbox = inbox.clone();
            let outbox = outbox.clone();
            let clock = clock.clone();
            thread::Builder::new()
                .name(format!("worker {index}"))
                .spawn(move || serve(index, &clock, &inbox, &outbox))
                .ok()
        };
        let count = (0..threads).map_while(spawn).count();
        (count > 0).then_some(Self { requests, turns, count, clock, outstanding: 0 })
    }
}

fn serve<J: Job>(
    index: usize,
    clock: &RealClock,
    inbox: &Receiver<Request<J>>,
    outbox: &Sender<thread::Result<Turn<J>>>,
) {
    for request in inbox {
        let (stamp, job) = match request {
            Request::Job(stamp, job) => (stamp, job),
            Request::Detached(job) => {
                job();
                continue;
            }
        };
        let start = clock.now();
        // A panic goes back with the result, so that the main thread fails with it instead of waiting for ever.
        let output = catch_unwind(AssertUnwindSafe(|| {
            finish_while(async |budget| job.run(budget).await, || J::is_wanted(&stamp))
        }));
        if outbox
            .send(output.map(|output| Turn { stamp, output, spent: clock.now() - start, shift: Some((index, start)) }))
            .is_err()
        {
            return;
        }
    }
}

impl<J: Job> Executor<J> for Workers<J> {
    fn submit(&mut self, stamp: J::Stamp, job: J) {
        self.outstanding += usize::from(self.requests.send(Request::Job(stamp, job)).is_ok());
    }

    fn delegate(&mut self, job: DetachedJob) {
        self.requests.send(Request::Detached(job)).expect("workers outlive their executor");
    }

    fn outstanding(&self) -> usize {
        self.outstanding
    }

    fn workers(&self) -> usize {
        self.count
    }

    fn wait_for_a_result(&mut self, most: Duration) -> bool {
        let mut select = Select::new();
        select.recv(&self.turns);
        select.ready_timeout(most).is_ok()
    }

    fn turn(&mut self, clock: &dyn Clock, wait: bool) -> Option<Turn<J>> {
        // Being woken for every result would cost the workers a tenth of their cores.
        if wait && self.turns.is_empty() && self.requests.len() > PLENTY * self.count {
            thread::sleep(NAP);
        }
        let turn = if wait && self.outstanding > 0 { self.turns.recv().ok() } else { self.turns.try_recv().ok() }?;
        self.outstanding -= 1;
        let turn = turn.unwrap_or_else(|panic| resume_unwind(panic));
        let on_the_callers_clock = |start: Duration| (clock.now() + start).saturating_sub(self.clock.now());
        Some(Turn { shift: turn.shift.map(|(worker, start)| (worker, on_the_callers_clock(start))), ..turn })
    }
}
