//! Lists of quads to draw, sent in a few calls where the adapter has multi-draw, and else one by one.

use std::ops::Range;

use wgpu::util::DrawIndirectArgs;

use super::pages::Pages;
use super::{DrawCounts, Gpu};

/// Runs of draws, each run from one buffer of quads.
#[derive(Default)]
pub(super) struct DrawList {
    draws: Vec<DrawIndirectArgs>,
    /// Each run's buffer, and the end of its draws.
    runs: Vec<(usize, usize)>,
}

impl DrawList {
    /// Quads that follow on from the last ones join their draw.
    #[inline]
    pub(super) fn push(&mut self, page: usize, quads: Range<u32>) {
        let first_instance = quads.start;
        let instance_count = quads.len() as u32;
        let run = self.runs.last_mut().filter(|run| run.0 == page);
        match (run, self.draws.last_mut()) {
            _ if quads.is_empty() => {}
            (Some(_), Some(last)) if last.first_instance + last.instance_count == first_instance => {
                last.instance_count += instance_count;
            }
            (run, _) => {
                self.draws.push(DrawIndirectArgs { vertex_count: 4, instance_count, first_vertex: 0, first_instance });
                match run {
                    Some(run) => run.1 += 1,
                    None => self.runs.push((page, self.draws.len())),
                }
            }
        }
    }

    fn quads(&self) -> usize {
        self.draws.iter().map(|draw| draw.instance_count as usize).sum()
    }
}

/// The draws of one frame, gathered for one upload.
pub(super) struct Commands {
    buffer: Option<wgpu::Buffer>,
    draws: Vec<DrawIndirectArgs>,
}

impl Commands {
    /// Room for four cascades and the picture at the greatest radius. Any draws beyond are sent one by one.
    const ROOM: usize = 1 << 16;

    pub(super) fn new(gpu: &Gpu) -> Self {
        let buffer = || gpu.buffer(wgpu::BufferUsages::INDIRECT, Self::ROOM * size_of::<DrawIndirectArgs>());
        Self { buffer: gpu.has_multi_draw().then(buffer), draws: Vec::new() }
    }

    pub(super) fn draw<T: bytemuck::NoUninit>(
        &mut self,
        pass: &mut wgpu::RenderPass<'_>,
        list: &DrawList,
        pages: &Pages<T>,
    ) -> DrawCounts {
        let mut start = 0;
        let mut calls = 0;
        for &(index, end) in &list.runs {
            let run = &list.draws[std::mem::replace(&mut start, end)..end];
            pass.set_vertex_buffer(0, pages.buffer(index).slice(..));
            if let Some(buffer) = self.buffer.as_ref().filter(|_| self.draws.len() + run.len() <= Self::ROOM) {
                pass.multi_draw_indirect(buffer, size_of_val(&self.draws[..]) as u64, run.len() as u32);
                self.draws.extend(run);
                calls += 1;
            } else {
                for draw in run {
                    pass.draw(0..4, draw.first_instance..draw.first_instance + draw.instance_count);
                }
                calls += run.len();
            }
        }
        DrawCounts { draws: calls, triangles: 2 * list.quads() }
    }

    /// To be called before the frame is submitted.
    pub(super) fn upload(&mut self, gpu: &Gpu) {
        if let Some(buffer) = self.buffer.as_ref().filter(|_| !self.draws.is_empty()) {
            gpu.queue.write_buffer(buffer, 0, bytemuck::cast_slice(&self.draws));
        }
        self.draws.clear();
    }
}
