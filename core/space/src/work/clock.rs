//! Time as a parameter.

use std::cell::Cell;
use std::time::Duration;

/// What work is measured by.
pub trait Clock {
    /// The time since any fixed moment.
    fn now(&self) -> Duration;

    /// Hears that some units of work were done. A unit is one or two nanoseconds of a desktop core.
    fn charge(&self, _units: u64) {}
}

/// The time that really passes.
#[cfg(not(target_family = "wasm"))]
pub struct RealClock(std::time::Instant);

#[cfg(not(target_family = "wasm"))]
impl Default for RealClock {
    #[expect(clippy::disallowed_methods, reason = "the one place that reads the time")]
    fn default() -> Self {
        Self(std::time::Instant::now())
    }
}

#[cfg(not(target_family = "wasm"))]
impl Clock for RealClock {
    fn now(&self) -> Duration {
        self.0.elapsed()
    }
}

/// A clock that moves only when work is charged to it, so the same work always takes the same time.
pub struct VirtualClock {
    nanoseconds: Cell<u64>,
    per_unit: Cell<u64>,
}

impl Default for VirtualClock {
    fn default() -> Self {
        Self { nanoseconds: Cell::new(0), per_unit: Cell::new(1) }
    }
}

impl VirtualClock {
    /// Makes each unit of work from now on take this many nanoseconds instead of one.
    pub fn set_slowdown(&self, factor: u64) {
        self.per_unit.set(factor);
    }
}

impl Clock for VirtualClock {
    fn now(&self) -> Duration {
        Duration::from_nanos(self.nanoseconds.get())
    }

    fn charge(&self, units: u64) {
        self.nanoseconds.set(self.nanoseconds.get() + units * self.per_unit.get());
    }
}
