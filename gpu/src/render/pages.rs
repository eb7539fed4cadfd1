//! Instances of one kind, in a few large buffers.

use std::marker::PhantomData;
use std::ops::Range;

use offset_allocator::{Allocation, Allocator};

use super::Gpu;

/// Bytes in one buffer. The most that any one chunk can have is fewer.
const PAGE: usize = 8 << 20;

pub(super) struct Pages<T> {
    pages: Vec<(wgpu::Buffer, Allocator)>,
    kind: PhantomData<T>,
}

/// Where one chunk's instances are.
#[derive(Clone, Copy)]
pub(super) struct Room {
    pub(super) page: usize,
    allocation: Allocation,
}

impl Room {
    /// Where in the page some of them are.
    pub(super) fn place(self, range: Range<u32>) -> Range<u32> {
        self.allocation.offset + range.start..self.allocation.offset + range.end
    }
}

impl<T> Default for Pages<T> {
    fn default() -> Self {
        Self { pages: Vec::new(), kind: PhantomData }
    }
}

impl<T: bytemuck::NoUninit> Pages<T> {
    /// The most that one chunk may have. The allocator rounds sizes, so it is less than a page.
    pub(super) const MOST: usize = PAGE / size_of::<T>() / 4 * 3;

    pub(super) fn store(&mut self, gpu: &Gpu, instances: &[T]) -> Room {
        loop {
            let mut spaces = self.pages.iter_mut().map(|(_, space)| space).enumerate();
            let count = instances.len().max(1) as u32;
            if let Some(room) = spaces.find_map(|(page, it)| Some(Room { page, allocation: it.allocate(count)? })) {
                self.write(gpu, room, 0, instances);
                return room;
            }
            let space = Allocator::with_max_allocs((PAGE / size_of::<T>()) as u32, 1 << 15);
            self.pages.push((gpu.buffer(wgpu::BufferUsages::VERTEX, PAGE), space));
        }
    }

    pub(super) fn write(&self, gpu: &Gpu, room: Room, first: u32, instances: &[T]) {
        let offset = u64::from(room.allocation.offset + first) * size_of::<T>() as u64;
        gpu.queue.write_buffer(self.buffer(room.page), offset, bytemuck::cast_slice(instances));
    }

    pub(super) fn free(&mut self, room: Room) {
        self.pages[room.page].1.free(room.allocation);
    }

    pub(super) fn buffer(&self, page: usize) -> &wgpu::Buffer {
        &self.pages[page].0
    }

    pub(super) fn len(&self) -> usize {
        self.pages.len()
    }

    pub(super) fn bytes(&self) -> usize {
        self.len() * PAGE
    }
}
