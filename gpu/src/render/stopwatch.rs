//! The adapter's own time for each pass, by timestamp queries.

use std::time::Duration;

use wgpu::BufferUsages;

use super::{Gpu, Pass};
use crate::fault::Fault;

/// The most times that one frame begins to draw into an image.
const PASSES: u32 = 32;
const BYTES: u64 = 2 * PASSES as u64 * wgpu::QUERY_SIZE as u64;

pub struct Stopwatch {
    queries: wgpu::QuerySet,
    resolved: wgpu::Buffer,
    readable: wgpu::Buffer,
    /// Those of this frame so far. Each has a query at its start and one at its end.
    passes: Vec<Pass>,
}

impl Stopwatch {
    /// `None` on an adapter that has no timestamps.
    pub fn new(gpu: &Gpu) -> Option<Self> {
        let queries = wgpu::QuerySetDescriptor { label: None, ty: wgpu::QueryType::Timestamp, count: 2 * PASSES };
        gpu.device.features().contains(wgpu::Features::TIMESTAMP_QUERY).then(|| Self {
            queries: gpu.device.create_query_set(&queries),
            resolved: gpu.buffer(BufferUsages::QUERY_RESOLVE | BufferUsages::COPY_SRC, BYTES as usize),
            readable: gpu.buffer(BufferUsages::MAP_READ, BYTES as usize),
            passes: Vec::new(),
        })
    }

    pub(super) fn time(&mut self, pass: Pass) -> wgpu::RenderPassTimestampWrites<'_> {
        let first = 2 * self.passes.len() as u32;
        self.passes.push(pass);
        wgpu::RenderPassTimestampWrites {
            query_set: &self.queries,
            beginning_of_pass_write_index: Some(first),
            end_of_pass_write_index: Some(first + 1),
        }
    }

    /// The passes of the last frame, once they are done. It must be read after every frame.
    pub fn read(&mut self, gpu: &Gpu) -> Result<Vec<(Pass, Duration)>, Fault> {
        let unreadable = |error: &dyn std::error::Error| Fault(format!("cannot read the adapter's times: {error}"));
        let mut encoder = gpu.device.create_command_encoder(&Default::default());
        encoder.resolve_query_set(&self.queries, 0..2 * self.passes.len() as u32, &self.resolved, 0);
        encoder.copy_buffer_to_buffer(&self.resolved, 0, &self.readable, 0, BYTES);
        gpu.queue.submit([encoder.finish()]);
        self.readable.map_async(wgpu::MapMode::Read, .., drop);
        gpu.device.poll(wgpu::PollType::wait_indefinitely()).map_err(|error| unreadable(&error))?;
        let ticks: [[u64; 2]; PASSES as usize] =
            bytemuck::pod_read_unaligned(&self.readable.get_mapped_range(..).map_err(|error| unreadable(&error))?);
        self.readable.unmap();
        let nanoseconds = f64::from(gpu.queue.get_timestamp_period());
        let times =
            ticks.map(|[start, end]| Duration::from_nanos((end.saturating_sub(start) as f64 * nanoseconds) as u64));
        Ok(self.passes.drain(..).zip(times).collect())
    }
}
