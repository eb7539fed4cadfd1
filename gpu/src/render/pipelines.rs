//! The shader's entry points as pipelines, and the resources that they read.

use borough_core::Quad;

use super::Gpu;
use super::textures::{DEPTH_FORMAT, block_textures};

pub(super) struct Pipelines {
    pub(super) shadow: wgpu::RenderPipeline,
    pub(super) opaque: wgpu::RenderPipeline,
    pub(super) sky: wgpu::RenderPipeline,
    pub(super) translucent: wgpu::RenderPipeline,
    pub(super) crosshair: wgpu::RenderPipeline,
    pub(super) frame: wgpu::BindGroup,
    /// Apart from `frame`, because the shadow pass may not have bound what it draws into.
    pub(super) images: wgpu::BindGroup,
}

const QUADS: &[Option<wgpu::VertexBufferLayout<'static>>] = &[Some(wgpu::VertexBufferLayout {
    array_stride: size_of::<Quad>() as u64,
    step_mode: wgpu::VertexStepMode::Instance,
    attributes: &wgpu::vertex_attr_array![0 => Uint32x2],
})];

impl Pipelines {
    pub(super) fn new(
        gpu: &Gpu,
        format: wgpu::TextureFormat,
        samples: u32,
        uniforms: &wgpu::Buffer,
        shadow_map: &wgpu::TextureView,
    ) -> Self {
        use wgpu::CompareFunction::{Always, Greater, GreaterEqual};
        let device = &gpu.device;
        let module = device.create_shader_module(wgpu::include_wgsl!("world.wgsl"));
        let uniform = wgpu::BindingType::Buffer {
            ty: wgpu::BufferBindingType::Uniform,
            has_dynamic_offset: false,
            min_binding_size: None,
        };
        let (frame_layout, frame) = bind(device, &[(uniform, uniforms.as_entire_binding())]);
        let (images_layout, images) = bind_images(gpu, shadow_map);
        let layouts = [Some(&frame_layout), Some(&images_layout)];

        // A pipeline without a fragment stage is the shadow pass's.
        let pipeline = |vertex: &str, buffers, fragment: Option<&str>, blend, compare, writes_depth| {
            let bind_group_layouts = &layouts[..if fragment.is_some() { 2 } else { 1 }];
            let layout = device
                .create_pipeline_layout(&wgpu::PipelineLayoutDescriptor { bind_group_layouts, ..Default::default() });
            let targets = [Some(wgpu::ColorTargetState { format, blend, write_mask: wgpu::ColorWrites::ALL })];
            device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
                label: Some(vertex),
                layout: Some(&layout),
                vertex: wgpu::VertexState {
                    module: &module,
                    entry_point: Some(vertex),
                    compilation_options: Default::default(),
                    buffers,
                },
                fragment: fragment.map(|name| wgpu::FragmentState {
                    module: &module,
                    entry_point: Some(name),
                    compilation_options: Default::default(),
                    targets: &targets,
                }),
                primitive: wgpu::PrimitiveState {
                    topology: wgpu::PrimitiveTopology::TriangleStrip,
                    cull_mode: Some(wgpu::Face::Back),
                    ..Default::default()
                },
                depth_stencil: Some(wgpu::DepthStencilState {
                    format: DEPTH_FORMAT,
                    depth_write_enabled: Some(writes_depth),
                    depth_compare: Some(compare),
                    stencil: Default::default(),
                    bias: Default::default(),
                }),
                multisample: wgpu::MultisampleState {
                    count: if fragment.is_some() { samples } else { 1 },
                    ..Default::default()
                },
                multiview_mask: None,
                cache: None,
            })
        };
        let blend = Some(wgpu::BlendState::ALPHA_BLENDING);
        Self {
            shadow: pipeline("shadow_vertex", QUADS, None, None, Greater, true),
            opaque: pipeline("quad_vertex", QUADS, Some("opaque_fragment"), None, Greater, true),
            sky: pipeline("sky_vertex", &[], Some("sky_fragment"), None, GreaterEqual, false),
            translucent: pipeline("quad_vertex", QUADS, Some("translucent_fragment"), blend, Greater, false),
            crosshair: pipeline("crosshair_vertex", &[], Some("crosshair_fragment"), blend, Always, false),
            frame,
            images,
        }
    }
}

fn bind_images(gpu: &Gpu, shadow_map: &wgpu::TextureView) -> (wgpu::BindGroupLayout, wgpu::BindGroup) {
    use wgpu::{
        BindingResource as Resource, BindingType as Type, FilterMode::Linear, TextureViewDimension as Dimension,
    };
    let blocks = block_textures(gpu);
    let crisp = gpu.device.create_sampler(&wgpu::SamplerDescriptor {
        address_mode_u: wgpu::AddressMode::Repeat,
        address_mode_v: wgpu::AddressMode::Repeat,
        min_filter: Linear,
        mipmap_filter: wgpu::MipmapFilterMode::Linear,
        ..Default::default()
    });
    let compare = Some(wgpu::CompareFunction::GreaterEqual);
    let nearer = gpu.device.create_sampler(&wgpu::SamplerDescriptor {
        mag_filter: Linear,
        min_filter: Linear,
        compare,
        ..Default::default()
    });
    let texture = |sample_type, view_dimension| Type::Texture { sample_type, view_dimension, multisampled: false };
    bind(
        &gpu.device,
        &[
            (
                texture(wgpu::TextureSampleType::Float { filterable: true }, Dimension::D2Array),
                Resource::TextureView(&blocks),
            ),
            (Type::Sampler(wgpu::SamplerBindingType::Filtering), Resource::Sampler(&crisp)),
            (texture(wgpu::TextureSampleType::Depth, Dimension::D2), Resource::TextureView(shadow_map)),
            (Type::Sampler(wgpu::SamplerBindingType::Comparison), Resource::Sampler(&nearer)),
        ],
    )
}

/// A group and its layout, with bindings numbered in order.
fn bind(
    device: &wgpu::Device,
    resources: &[(wgpu::BindingType, wgpu::BindingResource<'_>)],
) -> (wgpu::BindGroupLayout, wgpu::BindGroup) {
    let entry = |((ty, resource), binding): (&(wgpu::BindingType, _), u32)| {
        let shape = wgpu::BindGroupLayoutEntry {
            binding,
            visibility: wgpu::ShaderStages::VERTEX_FRAGMENT,
            ty: *ty,
            count: None,
        };
        (shape, wgpu::BindGroupEntry { binding, resource: wgpu::BindingResource::clone(resource) })
    };
    let (shapes, entries): (Vec<_>, Vec<_>) = resources.iter().zip(0..).map(entry).unzip();
    let layout = device.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor { label: None, entries: &shapes });
    let group =
        device.create_bind_group(&wgpu::BindGroupDescriptor { label: None, layout: &layout, entries: &entries });
    (layout, group)
}
