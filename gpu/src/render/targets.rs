//! The images that the passes of a frame draw into and read. Each is made when it is first needed, so a quality pays only for its own.

use rustc_hash::FxHashMap;
use wgpu::TextureFormat as Format;

use super::bindings::{Binding, group_of, layout_of};
use super::textures::{COLOUR_FORMAT, DEPTH_FORMAT, Image, bytes_of};
use super::{Gpu, Quality};

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Target {
    Depth,
    /// The stored surfaces. `deferred.wgsl` says what they hold.
    Albedo,
    Normal,
    Details,
    /// The surfaces in the light of the sun, the sky and lamps.
    Lit,
    /// At half the size.
    Ambient,
    /// It holds the surfaces' own light until the picture is put together.
    Picture,
    /// These two take turns from frame to frame.
    History(bool),
    Exposure(bool),
    /// Halved so many times: on the way down, and on the way up again.
    Shrunk(u8),
    Spread(u8),
    /// One black pixel, for what a pass does not read.
    Nothing,
}

/// In the order of the shaders' `Pixel`.
pub(super) fn surface_targets(quality: Quality) -> &'static [Target] {
    match quality {
        Quality::Low => &[Target::Picture],
        _ => &[Target::Albedo, Target::Normal, Target::Details, Target::Picture],
    }
}

/// What a pass reads.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Inputs {
    pub(super) depth: bool,
    pub(super) surfaces: bool,
    pub(super) others: [Target; 3],
}

pub(super) struct Targets {
    size: [u32; 2],
    light_format: Format,
    images: FxHashMap<Target, wgpu::TextureView>,
    groups: FxHashMap<Inputs, wgpu::BindGroup>,
    pub(super) layout: wgpu::BindGroupLayout,
}

/// For images of light that is brighter than white. The few old WebGL2 adapters that cannot draw such light cut it off.
fn light_format(gpu: &Gpu) -> Format {
    let usages = gpu.adapter.get_texture_format_features(Format::Rgba16Float).allowed_usages;
    if usages.contains(wgpu::TextureUsages::RENDER_ATTACHMENT) { Format::Rgba16Float } else { COLOUR_FORMAT }
}

fn bindings([depth, rest @ ..]: &[wgpu::TextureView; 7]) -> Vec<Binding<'_>> {
    std::iter::once(Binding::Unfiltered(depth)).chain(rest.iter().map(Binding::Texture)).collect()
}

impl Targets {
    pub(super) fn new(gpu: &Gpu) -> Self {
        let nothing = Image::new(COLOUR_FORMAT, [1, 1]).create(gpu);
        let layout = layout_of(gpu, &bindings(&std::array::from_fn(|_| nothing.clone())));
        Self {
            size: [0; 2],
            light_format: light_format(gpu),
            images: FxHashMap::default(),
            groups: FxHashMap::default(),
            layout,
        }
    }

    /// Tells whether that has lost what they held.
    pub(super) fn resize(&mut self, size: [u32; 2]) -> bool {
        let is_new = std::mem::replace(&mut self.size, size) != size;
        if is_new {
            self.images.clear();
            self.groups.clear();
        }
        is_new
    }

    pub(super) fn format_of(&self, target: Target) -> Format {
        match target {
            Target::Depth => DEPTH_FORMAT,
            Target::Albedo | Target::Nothing => COLOUR_FORMAT,
            Target::Normal => Format::Rgb10a2Unorm,
            Target::Details => Format::Rgba8Unorm,
            _ => self.light_format,
        }
    }

    pub(super) fn image(&mut self, gpu: &Gpu, target: Target) -> wgpu::TextureView {
        let size = self.size.map(|side| match target {
            Target::Exposure(_) | Target::Nothing => 1,
            Target::Ambient => side.div_ceil(2),
            Target::Shrunk(halvings) | Target::Spread(halvings) => side.div_ceil(1 << halvings),
            _ => side,
        });
        let image = Image::new(self.format_of(target), size).drawn(wgpu::TextureUsages::TEXTURE_BINDING);
        self.images.entry(target).or_insert_with(|| image.create(gpu)).clone()
    }

    /// In the order of `screen.wgsl`.
    pub(super) fn group(&mut self, gpu: &Gpu, inputs: Inputs) -> &wgpu::BindGroup {
        if !self.groups.contains_key(&inputs) {
            let depth = if inputs.depth { Target::Depth } else { Target::Nothing };
            let [albedo, normal, details] =
                if inputs.surfaces { [Target::Albedo, Target::Normal, Target::Details] } else { [Target::Nothing; 3] };
            let [first, second, third] = inputs.others;
            let images = [depth, albedo, normal, details, first, second, third].map(|target| self.image(gpu, target));
            self.groups.insert(inputs, group_of(gpu, &self.layout, &bindings(&images)));
        }
        &self.groups[&inputs]
    }

    pub(super) fn bytes(&self) -> usize {
        self.images.values().map(bytes_of).sum()
    }
}
