use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::mpsc::{RecvTimeoutError, channel};
use std::thread;
use std::time::Duration;

use super::*;

/// A millisecond of work on the virtual clock, and the thread that did it.
async fn count(budget: &Budget) -> thread::ThreadId {
    for _ in 0..1000 {
        budget.spend(1000).await;
    }
    thread::current().id()
}

#[test]
fn without_workers_a_task_keeps_to_its_allowance_on_the_calling_thread() {
    let mut task = Task::start(false, count);
    let clock = VirtualClock::default();
    assert_eq!(task.advance(&clock, Duration::from_micros(200)), None);
    assert_eq!(clock.now(), Duration::from_micros(200));
    assert_eq!(task.advance(&clock, Duration::from_millis(1)), Some(thread::current().id()));
    assert_eq!(task.advance(&clock, Duration::from_millis(1)), None);
}

#[test]
#[cfg(feature = "threads")]
fn with_workers_a_task_costs_the_calling_thread_nothing_and_stops_when_it_is_dropped() {
    let mut task = Task::start(true, count);
    let clock = VirtualClock::default();
    let worker = std::iter::repeat_with(|| task.advance(&clock, Duration::from_secs(1))).flatten().next();
    assert!(worker != Some(thread::current().id()) && clock.now().is_zero());

    let (sender, news) = channel();
    let endless = Task::start(true, async move |budget: &Budget| {
        sender.send(()).unwrap();
        loop {
            budget.spend(1000).await;
        }
    });
    news.recv().unwrap();
    drop::<Task<()>>(endless);
    assert_eq!(news.recv_timeout(Duration::from_secs(60)), Err(RecvTimeoutError::Disconnected));
}

#[test]
fn results_come_in_order_and_a_failure_stops_the_rest() {
    assert_eq!(map(0..100, 4, |it| 2 * it), (0..200).step_by(2).collect::<Vec<i32>>());
    let begun = AtomicUsize::new(0);
    let fail_from_three = |it: usize| {
        begun.fetch_add(1, Ordering::Relaxed);
        if it < 3 { Ok(it) } else { Err(it) }
    };
    assert_eq!(try_map(0..1000, 4, fail_from_three), Err(3));
    assert!(begun.into_inner() <= 7);
}
