//! Bind groups, whose layouts follow from what is in them.

use super::Gpu;

#[derive(Clone, Copy)]
pub(super) enum Binding<'a> {
    Uniforms(&'a wgpu::Buffer),
    Texture(&'a wgpu::TextureView),
    /// Depths, as plain numbers.
    Unfiltered(&'a wgpu::TextureView),
    Sampler(&'a wgpu::Sampler),
    Nearest(&'a wgpu::Sampler),
    Comparison(&'a wgpu::Sampler),
}

impl<'a> Binding<'a> {
    fn kind(self) -> wgpu::BindingType {
        use wgpu::{BindingType as Type, SamplerBindingType as Sampling, TextureViewDimension as Dimension};
        match self {
            Self::Uniforms(_) => {
                Type::Buffer { ty: wgpu::BufferBindingType::Uniform, has_dynamic_offset: false, min_binding_size: None }
            }
            Self::Texture(view) | Self::Unfiltered(view) => Type::Texture {
                sample_type: match self {
                    Self::Unfiltered(_) => wgpu::TextureSampleType::Float { filterable: false },
                    _ => view.texture().format().sample_type(None, None).unwrap_or_default(),
                },
                view_dimension: match (view.texture().dimension(), view.texture().depth_or_array_layers()) {
                    (wgpu::TextureDimension::D3, _) => Dimension::D3,
                    (_, 1) => Dimension::D2,
                    _ => Dimension::D2Array,
                },
                multisampled: false,
            },
            Self::Sampler(_) => Type::Sampler(Sampling::Filtering),
            Self::Nearest(_) => Type::Sampler(Sampling::NonFiltering),
            Self::Comparison(_) => Type::Sampler(Sampling::Comparison),
        }
    }

    fn resource(self) -> wgpu::BindingResource<'a> {
        match self {
            Self::Uniforms(buffer) => buffer.as_entire_binding(),
            Self::Texture(view) | Self::Unfiltered(view) => wgpu::BindingResource::TextureView(view),
            Self::Sampler(sampler) | Self::Nearest(sampler) | Self::Comparison(sampler) => {
                wgpu::BindingResource::Sampler(sampler)
            }
        }
    }
}

/// Bindings are numbered in order.
pub(super) fn layout_of(gpu: &Gpu, bindings: &[Binding<'_>]) -> wgpu::BindGroupLayout {
    let visibility = wgpu::ShaderStages::VERTEX_FRAGMENT;
    let entry = |(it, binding): (&Binding<'_>, u32)| wgpu::BindGroupLayoutEntry {
        binding,
        visibility,
        ty: it.kind(),
        count: None,
    };
    let entries: Vec<_> = bindings.iter().zip(0..).map(entry).collect();
    gpu.device.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor { label: None, entries: &entries })
}

pub(super) fn group_of(gpu: &Gpu, layout: &wgpu::BindGroupLayout, bindings: &[Binding<'_>]) -> wgpu::BindGroup {
    let entries: Vec<_> = bindings
        .iter()
        .zip(0..)
        .map(|(it, binding)| wgpu::BindGroupEntry { binding, resource: it.resource() })
        .collect();
    gpu.device.create_bind_group(&wgpu::BindGroupDescriptor { label: None, layout, entries: &entries })
}
