//! Frames, slices and queues as Chrome's trace events, which Perfetto opens.

use std::io::{self, Write};
use std::ops::Range;
use std::time::Duration;

use serde_json::{Map, Value, json};

use super::Frame;
use crate::pipeline::{Slice, Span, Stage};
use crate::world::World;

/// The tracks. Workers follow these.
const FRAMES: usize = 1;
const MAIN_THREAD: usize = 2;

/// Writes as it goes.
pub struct Timeline<W> {
    file: W,
    /// The tracks that have been named.
    tracks: usize,
}

impl<W: Write> Timeline<W> {
    /// Has `world` keep a record from now on.
    pub fn new(mut file: W, world: &mut World) -> io::Result<Self> {
        world.take_spans();
        let name = json!({ "ph": "M", "pid": 1, "name": "process_name", "args": { "name": "Borough" } });
        write!(file, "{{\"displayTimeUnit\":\"ms\",\"traceEvents\":[\n{name}")?;
        Ok(Self { file, tracks: 0 })
    }

    /// Writes a frame that lasted so long, with its `spans` and the depth of each queue after it.
    pub fn frame(&mut self, frame: &Frame, during: Range<Duration>, spans: &[Span], world: &World) -> io::Result<()> {
        let work = milliseconds(frame.loaded.spent);
        let allowance = milliseconds(frame.allowance);
        let details = json!({ "frame": frame.number, "tick": frame.tick, "work_ms": work, "allowance_ms": allowance });
        self.slice(FRAMES, "frame", if frame.is_late() { "late frame" } else { "frame" }, during.clone(), details)?;
        for &Span { slice: Slice { stage, chunk, duration }, start, worker } in spans {
            let (track, category) = worker.map_or((MAIN_THREAD, "load"), |worker| (MAIN_THREAD + 1 + worker, "worker"));
            let details = json!({ "frame": frame.number, "chunk": [chunk.x, chunk.z] });
            self.slice(track, category, stage.name(), start..start + duration, details)?;
        }
        let queues: Map<String, Value> =
            Stage::QUEUED.iter().map(|&it| (it.name().into(), world.queued(it).into())).collect();
        for (name, values) in
            [("queued", queues.into()), ("loading, ms", json!({ "allowance": allowance, "work": work }))]
        {
            self.event(
                &json!({ "ph": "C", "pid": 1, "name": name, "ts": microseconds(during.start), "args": values }),
            )?;
        }
        Ok(())
    }

    /// Writes other work of the main thread.
    pub fn work(&mut self, name: &str, during: Range<Duration>) -> io::Result<()> {
        self.slice(MAIN_THREAD, "game", name, during, json!({}))
    }

    /// Closes the list.
    pub fn finish(mut self) -> io::Result<()> {
        writeln!(self.file, "\n]}}")?;
        self.file.flush()
    }

    fn slice(
        &mut self,
        track: usize,
        category: &str,
        name: &str,
        during: Range<Duration>,
        details: Value,
    ) -> io::Result<()> {
        while self.tracks < track {
            self.tracks += 1;
            let name = match self.tracks {
                FRAMES => "frames".into(),
                MAIN_THREAD => "main thread".into(),
                worker => format!("worker {}", worker - MAIN_THREAD - 1),
            };
            self.event(
                &json!({ "ph": "M", "pid": 1, "tid": self.tracks, "name": "thread_name", "args": { "name": name } }),
            )?;
        }
        let [start, duration] = [during.start, during.end - during.start].map(microseconds);
        self.event(&json!({ "ph": "X", "pid": 1, "tid": track, "cat": category, "name": name, "ts": start, "dur": duration, "args": details }))
    }

    fn event(&mut self, event: &Value) -> io::Result<()> {
        write!(self.file, ",\n{event}")
    }
}

fn microseconds(duration: Duration) -> f64 {
    duration.as_nanos() as f64 / 1e3
}

fn milliseconds(duration: Duration) -> f64 {
    duration.as_nanos() as f64 / 1e6
}
