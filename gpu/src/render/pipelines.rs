//! The shaders' entry points as pipelines.

use borough_core::voxels::mesh::Facet;
use borough_core::{FarFace, Prism, Quad};
use wgpu::{RenderPipeline as Pipeline, VertexBufferLayout, vertex_attr_array};

use super::actors::Instance;
use super::figurines::Vertex;
use super::textures::{COLOUR_FORMAT, DEPTH_FORMAT};
use super::uniforms::Effects;
use super::{Gpu, Quality, uniforms};

pub(super) struct Pipelines {
    pub(super) sky_map: Pipeline,
    pub(super) quad_shadows: Pipeline,
    pub(super) prism_shadows: Pipeline,
    pub(super) far_face_shadows: Pipeline,
    pub(super) facet_shadows: Pipeline,
    pub(super) actor_shadows: Pipeline,
    pub(super) hill_shadows: Pipeline,
    pub(super) actors: Pipeline,
    pub(super) opaque: Pipeline,
    /// For the opaque quads beyond the reach of lamps.
    pub(super) distant: Pipeline,
    pub(super) facets: Pipeline,
    pub(super) distant_facets: Pipeline,
    /// For whole tiles, and for those that chunks cut into.
    pub(super) ground: [Pipeline; 2],
    pub(super) prisms: [Pipeline; 2],
    pub(super) far_faces: [Pipeline; 2],
    pub(super) skirts: Pipeline,
    pub(super) backdrop: Pipeline,
    pub(super) translucent: Pipeline,
    pub(super) panes: Pipeline,
}

const fn instances<T>(attributes: &'static [wgpu::VertexAttribute]) -> [Option<VertexBufferLayout<'static>>; 1] {
    [Some(VertexBufferLayout {
        array_stride: size_of::<T>() as u64,
        step_mode: wgpu::VertexStepMode::Instance,
        attributes,
    })]
}

const QUADS: &[Option<VertexBufferLayout<'static>>] = &instances::<Quad>(&vertex_attr_array![0 => Uint32x2]);
const FACETS: &[Option<VertexBufferLayout<'static>>] =
    &instances::<Facet>(&vertex_attr_array![0 => Sint16x4, 1 => Sint16x4, 2 => Sint16x4, 3 => Sint16x4, 4 => Uint16x4]);
const PRISMS: &[Option<VertexBufferLayout<'static>>] =
    &instances::<Prism>(&vertex_attr_array![0 => Sint16x4, 1 => Sint16x4, 2 => Uint16x4, 3 => Unorm8x4, 4 => Unorm8x4]);

const FAR_FACES: &[Option<VertexBufferLayout<'static>>] =
    &instances::<FarFace>(&vertex_attr_array![0 => Sint16x4, 1 => Sint16x4, 2 => Uint16x4, 3 => Uint8x4, 4 => Uint8x4]);

const ACTORS: &[Option<VertexBufferLayout<'static>>] = &[
    Some(VertexBufferLayout {
        array_stride: size_of::<Vertex>() as u64,
        step_mode: wgpu::VertexStepMode::Vertex,
        attributes: &vertex_attr_array![0 => Float32x4, 1 => Float32x4],
    }),
    Some(VertexBufferLayout {
        array_stride: size_of::<Instance>() as u64,
        step_mode: wgpu::VertexStepMode::Instance,
        attributes: &vertex_attr_array![2 => Float32x4, 3 => Float32x4, 4 => Uint32x2],
    }),
];

/// All in which two pipelines differ.
#[derive(Clone, Copy)]
struct Recipe<'a> {
    vertex: &'static str,
    buffers: &'static [Option<VertexBufferLayout<'static>>],
    fragment: Option<&'static str>,
    groups: &'a [Option<&'a wgpu::BindGroupLayout>],
    is_strip: bool,
    is_two_sided: bool,
    format: wgpu::TextureFormat,
    samples: u32,
    blend: Option<wgpu::BlendState>,
    /// The test, and whether depth is written.
    depth: Option<(wgpu::CompareFunction, bool)>,
}

impl Pipelines {
    pub(super) fn new(
        gpu: &Gpu,
        format: wgpu::TextureFormat,
        quality: Quality,
        effects: Effects,
        layouts: [&wgpu::BindGroupLayout; 3],
    ) -> Self {
        use wgpu::CompareFunction::{Greater, GreaterEqual};
        let source = wgpu::ShaderSource::Wgsl(uniforms::shader_source(quality, effects).into());
        let module = gpu.device.create_shader_module(wgpu::ShaderModuleDescriptor { label: Some("world"), source });
        let (make, [frame, images, tile]) = (|recipe: Recipe<'_>| recipe.make(gpu, &module), layouts.map(Some));
        let quads = Recipe {
            vertex: "quad_vertex",
            buffers: QUADS,
            fragment: Some("opaque_fragment"),
            groups: &[frame, images],
            is_strip: true,
            is_two_sided: false,
            format,
            samples: quality.samples(),
            blend: None,
            depth: Some((Greater, true)),
        };
        let groups = &[frame, images, tile];
        let ground = Recipe {
            vertex: "ground_vertex",
            buffers: &[],
            fragment: Some("ground_fragment"),
            groups,
            is_strip: false,
            ..quads
        };
        // The shader mirrors prisms, which turns their winding.
        let prisms = Recipe {
            vertex: "prism_vertex",
            buffers: PRISMS,
            fragment: Some("prism_fragment"),
            is_two_sided: true,
            ..ground
        };
        let facets = Recipe {
            vertex: "facet_vertex",
            buffers: FACETS,
            fragment: Some("facet_fragment"),
            is_two_sided: true,
            ..quads
        };
        let far_faces = Recipe {
            vertex: "far_face_vertex",
            buffers: FAR_FACES,
            fragment: Some("far_face_fragment"),
            groups,
            ..quads
        };
        let actors = Recipe {
            vertex: "actor_vertex",
            buffers: ACTORS,
            fragment: Some("actor_fragment"),
            is_strip: false,
            ..quads
        };
        let screen = Recipe { vertex: "screen_vertex", buffers: &[], ..quads };
        let shadows = |vertex, groups: &[Option<&wgpu::BindGroupLayout>], of: Recipe<'_>| {
            make(Recipe { vertex, fragment: None, groups, samples: 1, ..of })
        };
        Self {
            sky_map: make(Recipe {
                fragment: Some("sky_map_fragment"),
                groups: &[frame],
                format: COLOUR_FORMAT,
                samples: 1,
                depth: None,
                ..screen
            }),
            quad_shadows: shadows("quad_shadow_vertex", &[frame], quads),
            prism_shadows: shadows("prism_shadow_vertex", &[frame, None, tile], prisms),
            far_face_shadows: shadows("far_face_shadow_vertex", &[frame, None, tile], far_faces),
            facet_shadows: shadows("facet_shadow_vertex", &[frame], facets),
            actor_shadows: shadows("actor_shadow_vertex", &[frame], actors),
            hill_shadows: shadows("hill_shadow_vertex", &[frame, None, tile], ground),
            actors: make(actors),
            opaque: make(quads),
            distant: make(Recipe { fragment: Some("distant_fragment"), ..quads }),
            facets: make(facets),
            distant_facets: make(Recipe { fragment: Some("distant_facet_fragment"), ..facets }),
            ground: [make(ground), make(Recipe { fragment: Some("cut_ground_fragment"), ..ground })],
            prisms: [make(prisms), make(Recipe { fragment: Some("cut_prism_fragment"), ..prisms })],
            far_faces: [make(far_faces), make(Recipe { fragment: Some("cut_far_face_fragment"), ..far_faces })],
            panes: make(Recipe {
                fragment: Some("pane_fragment"),
                blend: Some(wgpu::BlendState::ALPHA_BLENDING),
                depth: Some((Greater, false)),
                ..facets
            }),
            skirts: make(Recipe { vertex: "skirt_vertex", is_two_sided: true, ..ground }),
            backdrop: make(Recipe {
                fragment: Some("backdrop_fragment"),
                depth: Some((GreaterEqual, false)),
                ..screen
            }),
            translucent: make(Recipe {
                fragment: Some("translucent_fragment"),
                blend: Some(wgpu::BlendState::ALPHA_BLENDING),
                depth: Some((Greater, false)),
                ..quads
            }),
        }
    }
}

impl Recipe<'_> {
    fn make(self, gpu: &Gpu, module: &wgpu::ShaderModule) -> Pipeline {
        use wgpu::PrimitiveTopology::{TriangleList, TriangleStrip};
        let layout = wgpu::PipelineLayoutDescriptor { bind_group_layouts: self.groups, ..Default::default() };
        let targets = [Some(wgpu::ColorTargetState { blend: self.blend, ..self.format.into() })];
        let compilation_options = wgpu::PipelineCompilationOptions::default;
        gpu.device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
            label: self.fragment.or(Some(self.vertex)),
            layout: Some(&gpu.device.create_pipeline_layout(&layout)),
            vertex: wgpu::VertexState {
                module,
                entry_point: Some(self.vertex),
                compilation_options: compilation_options(),
                buffers: self.buffers,
            },
            fragment: self.fragment.map(|name| wgpu::FragmentState {
                module,
                entry_point: Some(name),
                compilation_options: compilation_options(),
                targets: &targets,
            }),
            primitive: wgpu::PrimitiveState {
                topology: if self.is_strip { TriangleStrip } else { TriangleList },
                cull_mode: (!self.is_two_sided).then_some(wgpu::Face::Back),
                ..Default::default()
            },
            depth_stencil: self.depth.map(|(compare, writes)| wgpu::DepthStencilState {
                format: DEPTH_FORMAT,
                depth_write_enabled: Some(writes),
                depth_compare: Some(compare),
                stencil: Default::default(),
                bias: Default::default(),
            }),
            multisample: wgpu::MultisampleState { count: self.samples, ..Default::default() },
            multiview_mask: None,
            cache: None,
        })
    }
}
