//! Lets straight-line code pause. Each stage is an `async fn` that reports its work with [`Budget::spend`]; whoever
//! polls it gets control back after every slice, and no runtime is involved.

use std::cell::Cell;
use std::pin::{Pin, pin};
use std::task::{Context, Poll, Waker};

/// Units of work between two pauses. A unit is one or two nanoseconds of a desktop core, and exactly one on the virtual
/// clock. Larger slices overshoot a frame's allowance; smaller ones spend it on reading the clock.
const SLICE: u64 = 40_000;

/// A stage whose type is hidden.
pub type Boxed<'a, T> = Pin<Box<dyn Future<Output = T> + 'a>>;

/// Counts the work of one job.
#[derive(Default)]
pub struct Budget {
    unreported: Cell<u64>,
    /// Whether whoever polls the job goes on to other things between its slices.
    pub(super) can_wait: Cell<bool>,
    /// Whether the job paused because it waits, and not because its slice was full.
    pub(super) is_waiting: Cell<bool>,
}

impl Budget {
    /// A checkpoint: notes that `units` of work were done, and pauses if they complete a slice.
    #[inline]
    pub fn spend(&self, units: usize) -> Pause {
        self.unreported.set(self.unreported.get() + units as u64);
        Pause(self.unreported.get() >= SLICE)
    }

    /// Pauses unless this slice has only just begun. It comes before work that is long and cannot pause.
    pub fn make_room(&self) -> Pause {
        Pause(self.unreported.get() >= SLICE / 4)
    }

    /// Pauses until something has arrived from outside, such as a download. A job that is run to its end in one go does not
    /// wait, since nothing could arrive meanwhile.
    pub async fn wait_until(&self, has_arrived: impl Fn() -> bool) {
        while self.can_wait.get() && !has_arrived() {
            self.is_waiting.set(true);
            self.spend(SLICE as usize).await;
        }
    }

    /// Drops things that take `units` each to free. A town's worth at once would stall a frame.
    pub async fn free<T>(&self, things: impl IntoIterator<Item = T>, units: usize) {
        for thing in things {
            drop(thing);
            self.spend(units).await;
        }
    }

    /// The work done since the last call.
    pub(super) fn report(&self) -> u64 {
        self.unreported.take()
    }
}

/// Hands control back once, if it holds `true`.
#[must_use = "a checkpoint pauses only when it is awaited"]
pub struct Pause(bool);

impl Future for Pause {
    type Output = ();

    #[inline]
    fn poll(mut self: Pin<&mut Self>, _: &mut Context<'_>) -> Poll<()> {
        if std::mem::take(&mut self.0) { Poll::Pending } else { Poll::Ready(()) }
    }
}

/// Runs a stage up to its next pause.
pub(super) fn resume<T>(stage: Pin<&mut (impl Future<Output = T> + ?Sized)>) -> Poll<T> {
    stage.poll(&mut Context::from_waker(Waker::noop()))
}

/// Runs a stage to its end.
pub fn finish<T>(stage: impl AsyncFnOnce(&Budget) -> T) -> T {
    finish_while(stage, || true).expect("nothing stops it")
}

/// The same, but it gives up at the first pause at which the result is no longer wanted.
pub(super) fn finish_while<T>(stage: impl AsyncFnOnce(&Budget) -> T, is_wanted: impl Fn() -> bool) -> Option<T> {
    let budget = Budget::default();
    let mut stage = pin!(stage(&budget));
    while is_wanted() {
        if let Poll::Ready(output) = resume(stage.as_mut()) {
            return Some(output);
        }
        budget.report();
    }
    None
}
