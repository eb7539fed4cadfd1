//! Saves a world twice a second, on a thread of its own where there are threads.

use std::collections::BTreeMap;
use std::sync::mpsc::{Receiver, Sender, channel};
use std::time::Duration;

use super::ledger::Ledger;
use super::{Save, Store};
use crate::world::{PendingChanges, World};

/// A killed game loses this much play, and the time of one write.
const INTERVAL: Duration = Duration::from_millis(500);

/// News, new notes, and whether every copy is to be made before the answer.
type Request = (PendingChanges, BTreeMap<String, String>, bool);

/// Keeps a [`Store`] up to date with a [`World`].
pub struct Autosave {
    requests: Sender<Request>,
    answers: Receiver<Result<(), String>>,
    /// The writer, if it has no thread.
    #[cfg(not(feature = "threads"))]
    writer: Writer,
    notes: BTreeMap<String, String>,
    is_writing: bool,
    last_begun: Option<Duration>,
    trouble: Option<String>,
}

struct Writer {
    ledger: Ledger,
    requests: Receiver<Request>,
    answers: Sender<Result<(), String>>,
}

impl Writer {
    /// Answers one request. `None` once the game has gone.
    fn serve(&mut self) -> Option<()> {
        let (news, notes, is_thorough) = self.requests.recv().ok()?;
        self.ledger.hear(news);
        self.ledger.note(notes);
        let mut outcome = self.ledger.write();
        while is_thorough && outcome.is_ok() && self.ledger.owes_copies() {
            outcome = self.ledger.write();
        }
        self.answers.send(outcome).ok()
    }
}

impl Autosave {
    /// `stored` is what `store` holds, which `world` was opened from.
    pub fn new(store: Box<dyn Store>, stored: Option<&Save>, world: &mut World) -> Self {
        let (requests, inbox) = channel();
        let (outbox, answers) = channel();
        world.take_news();
        let writer = Writer { ledger: Ledger::new(store, stored, world.setup()), requests: inbox, answers: outbox };
        // If no thread can be had, the channels close, and every write is reported as failed.
        #[cfg(feature = "threads")]
        drop(std::thread::Builder::new().name("saving".into()).spawn(move || {
            let mut writer = writer;
            while writer.serve().is_some() {}
        }));
        Self {
            requests,
            answers,
            #[cfg(not(feature = "threads"))]
            writer,
            notes: BTreeMap::new(),
            is_writing: false,
            last_begun: None,
            trouble: None,
        }
    }

    /// To be called each frame, with the time since any fixed moment. It never waits for the store's thread.
    pub fn keep_up(&mut self, world: &mut World, now: Duration) {
        if let Ok(outcome) = self.answers.try_recv() {
            self.is_writing = false;
            self.trouble = outcome.err();
        }
        if !self.is_writing && self.last_begun.is_none_or(|begun| now >= begun + INTERVAL) {
            self.last_begun = Some(now);
            self.begin(world, false);
        }
    }

    /// Writes everything, and waits for it. After a failure nothing is lost, and it may be called again.
    pub fn flush(&mut self, world: &mut World) -> Result<(), String> {
        if self.is_writing {
            drop(self.answers.recv());
        }
        self.begin(world, true);
        if let Ok(outcome) = self.answers.recv() {
            self.is_writing = false;
            self.trouble = outcome.err();
        }
        self.trouble.clone().map_or(Ok(()), Err)
    }

    /// Keeps a text with the world, in place of any of that name.
    pub fn note(&mut self, name: &str, text: String) {
        self.notes.insert(name.into(), text);
    }

    /// Why the last write failed, if it did.
    pub fn trouble(&self) -> Option<&str> {
        self.trouble.as_deref()
    }

    fn begin(&mut self, world: &mut World, is_thorough: bool) {
        self.is_writing = self.requests.send((world.take_news(), std::mem::take(&mut self.notes), is_thorough)).is_ok();
        if !self.is_writing {
            self.trouble = Some("the thread that saves is not running".into());
        }
        #[cfg(not(feature = "threads"))]
        self.writer.serve();
    }
}
