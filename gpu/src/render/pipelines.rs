//! The shaders' entry points as pipelines.

use std::cell::RefCell;

use borough_core::voxels::mesh::Facet;
use borough_core::{FarFace, Prism, Quad};
use rustc_hash::FxHashMap;
use wgpu::{RenderPipeline as Pipeline, VertexBufferLayout, vertex_attr_array};

use super::actors::Instance;
use super::figurines::Vertex;
use super::shaders::{self, Effects};
use super::textures::DEPTH_FORMAT;
use super::{Gpu, Quality};

pub(super) struct Pipelines {
    module: wgpu::ShaderModule,
    /// Of the frame, the images, and what a step reads.
    step_layouts: [wgpu::BindGroupLayout; 3],
    /// Each is made when it is first needed.
    steps: RefCell<FxHashMap<&'static str, Pipeline>>,
    pub(super) quad_shadows: Pipeline,
    pub(super) facet_shadows: Pipeline,
    pub(super) foliage_shadows: Pipeline,
    pub(super) prism_shadows: Pipeline,
    pub(super) crown_shadows: Pipeline,
    pub(super) far_face_shadows: Pipeline,
    pub(super) actor_shadows: Pipeline,
    pub(super) hill_shadows: Pipeline,
    pub(super) actors: Pipeline,
    /// For the chunks within the reach of lamps, and for those beyond.
    pub(super) near: OfChunks,
    pub(super) distant: OfChunks,
    /// For whole tiles, and for those that chunks cut into.
    pub(super) ground: [Pipeline; 2],
    pub(super) far_faces: [Pipeline; 2],
    pub(super) prisms: Pipeline,
    pub(super) crowns: Pipeline,
    pub(super) skirts: Pipeline,
    pub(super) sky: Pipeline,
    pub(super) translucent: Pipeline,
    pub(super) panes: Pipeline,
}

pub(super) struct OfChunks {
    pub(super) quads: Pipeline,
    pub(super) facets: Pipeline,
    pub(super) foliage: Pipeline,
}

/// What pipelines must fit.
pub(super) struct Layouts {
    pub(super) frame: wgpu::BindGroupLayout,
    pub(super) images: wgpu::BindGroupLayout,
    pub(super) tile: wgpu::BindGroupLayout,
    pub(super) inputs: wgpu::BindGroupLayout,
    /// Of the images that surfaces are drawn into. The last is the picture.
    pub(super) formats: Vec<wgpu::TextureFormat>,
}

const fn instances<T>(attributes: &'static [wgpu::VertexAttribute]) -> [Option<VertexBufferLayout<'static>>; 1] {
    [Some(VertexBufferLayout {
        array_stride: size_of::<T>() as u64,
        step_mode: wgpu::VertexStepMode::Instance,
        attributes,
    })]
}

const QUADS: &[Option<VertexBufferLayout<'static>>] = &instances::<Quad>(&vertex_attr_array![0 => Uint32x2]);
const FACETS: &[Option<VertexBufferLayout<'static>>] = &instances::<Facet>(
    &vertex_attr_array![0 => Sint16x4, 1 => Sint16x4, 2 => Sint16x4, 3 => Sint16x4, 4 => Uint16x4, 5 => Uint8x4],
);
const PRISMS: &[Option<VertexBufferLayout<'static>>] =
    &instances::<Prism>(&vertex_attr_array![0 => Sint16x4, 1 => Sint16x4, 2 => Uint16x4, 3 => Unorm8x4, 4 => Unorm8x4]);

const FAR_FACES: &[Option<VertexBufferLayout<'static>>] = &instances::<FarFace>(
    &vertex_attr_array![0 => Sint16x4, 1 => Sint16x4, 2 => Uint16x4, 3 => Uint8x4, 4 => Uint8x4, 5 => Uint32],
);

const ACTORS: &[Option<VertexBufferLayout<'static>>] = &[
    Some(VertexBufferLayout {
        array_stride: size_of::<Vertex>() as u64,
        step_mode: wgpu::VertexStepMode::Vertex,
        attributes: &vertex_attr_array![0 => Float32x4, 1 => Float32x4],
    }),
    Some(VertexBufferLayout {
        array_stride: size_of::<Instance>() as u64,
        step_mode: wgpu::VertexStepMode::Instance,
        attributes: &vertex_attr_array![2 => Float32x4, 3 => Float32x4, 4 => Uint32x2, 5 => Float32x3],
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
    formats: &'a [wgpu::TextureFormat],
    blend: Option<wgpu::BlendState>,
    /// The test, and whether depth is written.
    depth: Option<(wgpu::CompareFunction, bool)>,
}

impl Pipelines {
    pub(super) fn new(gpu: &Gpu, quality: Quality, effects: Effects, layouts: &Layouts) -> Self {
        use wgpu::CompareFunction::{Greater, GreaterEqual};
        let source = wgpu::ShaderSource::Wgsl(shaders::source(quality, effects).into());
        let module = gpu.device.create_shader_module(wgpu::ShaderModuleDescriptor { label: Some("world"), source });
        let make = |recipe: Recipe<'_>| recipe.make(gpu, &module);
        let shaded_by = |fragment: &'static str, of: Recipe<'_>| make(Recipe { fragment: Some(fragment), ..of });
        let [frame, images, tile, inputs] = [&layouts.frame, &layouts.images, &layouts.tile, &layouts.inputs].map(Some);
        let quads = Recipe {
            vertex: "quad_vertex",
            buffers: QUADS,
            fragment: None,
            groups: &[frame, images],
            is_strip: true,
            is_two_sided: false,
            formats: &layouts.formats,
            blend: None,
            depth: Some((Greater, true)),
        };
        let facets = Recipe { vertex: "facet_vertex", buffers: FACETS, is_two_sided: true, ..quads };
        let clumps = Recipe { vertex: "clump_vertex", ..facets };
        let actors = Recipe { vertex: "actor_vertex", buffers: ACTORS, is_strip: false, ..quads };
        let far_faces =
            Recipe { vertex: "far_face_vertex", buffers: FAR_FACES, groups: &[frame, images, tile], ..quads };
        let ground = Recipe { vertex: "ground_vertex", buffers: &[], is_strip: false, ..far_faces };
        let crowns = Recipe { vertex: "crown_vertex", buffers: PRISMS, is_two_sided: true, ..far_faces };
        let prisms = Recipe { vertex: "prism_vertex", is_strip: false, ..crowns };
        let blended = Recipe {
            groups: &[frame, images, inputs],
            formats: &layouts.formats[layouts.formats.len() - 1..],
            blend: Some(wgpu::BlendState::ALPHA_BLENDING),
            depth: Some((Greater, false)),
            ..quads
        };
        let sky = Recipe {
            vertex: "screen_vertex",
            buffers: &[],
            is_two_sided: true,
            blend: None,
            depth: Some((GreaterEqual, false)),
            ..blended
        };
        let shadows = |vertex: &'static str, fragment: Option<&'static str>, of: Recipe<'_>| {
            let groups = if of.groups.len() > 2 { &[frame, None, tile][..] } else { &[frame] };
            make(Recipe { vertex, fragment, groups, formats: &[], ..of })
        };
        let is_low = quality == Quality::Low;
        let distant_card = if is_low { "distant_card_fragment" } else { "card_fragment" };
        let plain =
            |vertex: &'static str, of: Recipe<'_>, fragment: &'static str| shaded_by(fragment, Recipe { vertex, ..of });
        Self {
            quad_shadows: shadows("quad_shadow_vertex", None, quads),
            facet_shadows: shadows("facet_shadow_vertex", None, facets),
            foliage_shadows: shadows("clump_shadow_vertex", Some("card_shadow_fragment"), clumps),
            prism_shadows: shadows("prism_shadow_vertex", None, prisms),
            crown_shadows: shadows("crown_shadow_vertex", Some("card_shadow_fragment"), crowns),
            far_face_shadows: shadows("far_face_shadow_vertex", None, far_faces),
            actor_shadows: shadows("actor_shadow_vertex", None, actors),
            hill_shadows: shadows("hill_shadow_vertex", None, ground),
            actors: shaded_by("actor_fragment", actors),
            near: OfChunks {
                quads: shaded_by("opaque_fragment", quads),
                facets: shaded_by("facet_fragment", facets),
                foliage: shaded_by("card_fragment", clumps),
            },
            distant: OfChunks {
                quads: shaded_by("distant_fragment", quads),
                facets: if is_low {
                    plain("plain_facet_vertex", facets, "plain_face_fragment")
                } else {
                    shaded_by("distant_facet_fragment", facets)
                },
                foliage: shaded_by(distant_card, clumps),
            },
            ground: ["ground_fragment", "cut_ground_fragment"].map(|fragment| shaded_by(fragment, ground)),
            far_faces: if is_low {
                ["plain_face_fragment", "cut_plain_face_fragment"]
                    .map(|it| plain("plain_far_face_vertex", far_faces, it))
            } else {
                ["far_face_fragment", "cut_far_face_fragment"].map(|fragment| shaded_by(fragment, far_faces))
            },
            prisms: shaded_by("prism_fragment", prisms),
            crowns: shaded_by(distant_card, crowns),
            skirts: shaded_by("ground_fragment", Recipe { vertex: "skirt_vertex", is_two_sided: true, ..ground }),
            sky: shaded_by("sky_fragment", sky),
            translucent: shaded_by("translucent_fragment", blended),
            panes: shaded_by(
                "pane_fragment",
                Recipe { vertex: facets.vertex, buffers: FACETS, is_two_sided: true, ..blended },
            ),
            step_layouts: [&layouts.frame, &layouts.images, &layouts.inputs].map(Clone::clone),
            steps: RefCell::default(),
            module,
        }
    }

    /// For a fragment shader that runs over a whole image, which always has the same format.
    pub(super) fn step(&self, gpu: &Gpu, fragment: &'static str, format: wgpu::TextureFormat) -> Pipeline {
        let recipe = Recipe {
            vertex: if fragment == "tone_fragment" { "tone_vertex" } else { "screen_vertex" },
            buffers: &[],
            fragment: Some(fragment),
            groups: &self.step_layouts.each_ref().map(Some),
            is_strip: false,
            is_two_sided: true,
            formats: &[format],
            blend: None,
            depth: None,
        };
        self.steps.borrow_mut().entry(fragment).or_insert_with(|| recipe.make(gpu, &self.module)).clone()
    }
}

impl Recipe<'_> {
    fn make(self, gpu: &Gpu, module: &wgpu::ShaderModule) -> Pipeline {
        use wgpu::PrimitiveTopology::{TriangleList, TriangleStrip};
        let layout = wgpu::PipelineLayoutDescriptor { bind_group_layouts: self.groups, ..Default::default() };
        // What is drawn over the picture leaves its fourth channel alone.
        let write_mask =
            if matches!(self.depth, Some((_, false))) { wgpu::ColorWrites::COLOR } else { wgpu::ColorWrites::ALL };
        let targets: Vec<_> = self
            .formats
            .iter()
            .map(|&it| Some(wgpu::ColorTargetState { format: it, blend: self.blend, write_mask }))
            .collect();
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
            multisample: Default::default(),
            multiview_mask: None,
            cache: None,
        })
    }
}
