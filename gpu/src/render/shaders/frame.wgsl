// What every shader knows. Positions are in metres from the eye, and colours are linear light.

struct ShadowMap {
    to_map: mat4x4f,
    // Metres across a texel, or 0 if there is no map.
    texel: f32,
    // Metres from its least depth to its greatest.
    depth: f32,
}

struct Frame {
    to_clip: mat4x4f,
    from_clip: mat4x4f,
    // To where a point was in the frame before.
    to_last_clip: mat4x4f,
    // The cascades from the smallest up, then the map of the hills and that of people and vehicles.
    shadows: array<ShadowMap, 6>,
    // The light of the sky and the ground on what faces west, east, down, up, north and south.
    ambient: array<vec4f, 6>,
    // The share of windows that are lit, for each kind of `Lighting`.
    lit_shares: vec4f,
    // The squares of ground that the planner's overlay and the proposal's mask lie on: a corner, and a side or 0.
    overlay: vec4f,
    proposal: vec4f,
    // The corner of `home_chunk`, which everything is placed from.
    home_corner: vec3f,
    // How far the light volume reaches from the focus.
    light_reach: f32,
    // Where the eye is in a pattern that repeats every 4,096 m.
    phase: vec3f,
    seconds: f32,
    focus: vec3f,
    // How far anything is drawn.
    reach: f32,
    target_corner: vec3f,
    // 0 without a target, and -1 for a fitting.
    target_height: f32,
    to_sun: vec3f,
    // From 0 by day to 1 when the lamps are on.
    night: f32,
    // The sun by day and the moon by night.
    to_light: vec3f,
    // 1 if the target is seen from above.
    is_aiming_down: f32,
    sunlight: vec3f,
    switches: u32,
    zenith: vec3f,
    // A bit for each pass that is left out.
    left_out: u32,
    // The sky just over the horizon: away from the sun, and what the sun adds on its own side.
    horizon: vec3f,
    // Counts the frames that are blended together, so that each has other noise.
    sample: f32,
    glow: vec3f,
    // How much of the earlier frames is kept.
    history_share: f32,
    // The sun at the height of the clouds.
    cloud_light: vec3f,
    // The share of the way to its goal that the exposure goes in this frame.
    adaptation: f32,
    home_chunk: vec2i,
    // Of the picture, in pixels.
    size: vec2f,
    // 1 if the eye is in a building, and 1 if the earlier frames show the very same scene.
    is_indoors: f32,
    is_still: f32,
}

@group(0) @binding(0) var<uniform> frame: Frame;
// For each chunk around `home_chunk`, whether it is MESHED, whether that mesh is FINE, and whether it is LIT.
@group(0) @binding(1) var coverage: texture_2d<u32>;
@group(0) @binding(2) var patterns: texture_2d_array<f32>;
@group(0) @binding(3) var repeating: sampler;

@group(1) @binding(0) var<uniform> materials: array<Material, LAYERS>;
@group(1) @binding(1) var clamping: sampler;
@group(1) @binding(2) var smoothing: sampler;
@group(1) @binding(3) var shadow_maps: texture_depth_2d_array;
@group(1) @binding(4) var nearer: sampler_comparison;
// The same maps, as plain numbers.
@group(1) @binding(5) var shadow_depths: texture_2d_array<f32>;
@group(1) @binding(6) var sky_table: texture_2d<f32>;
@group(1) @binding(7) var light_volume: texture_3d<u32>;
@group(1) @binding(8) var overlay: texture_2d<f32>;
@group(1) @binding(9) var proposal: texture_2d<f32>;
// Depths are read through this. WebGL2 gives 0 for one that is read with no sampler.
@group(1) @binding(10) var unfiltered: sampler;

const TURN = 6.2831853;
const UP = vec3f(0.0, 1.0, 0.0);

// PLAIN shaders know that every switch is off, that no pass is left out, that it is day, and that there is no overlay.
fn is_on(flag: u32) -> bool {
    return PLAIN == 0u && (frame.switches & flag) != 0u;
}

fn runs(effect: u32) -> bool {
    return (PASSES & effect) != 0u && (PLAIN != 0u || (frame.left_out & effect) == 0u);
}

fn night() -> f32 {
    return select(0.0, frame.night, PLAIN == 0u);
}

fn chunk_is(flag: u32, position: vec3f) -> bool {
    let chunk = vec2i(floor((position - frame.home_corner).xz / 16.0)) + 128;
    return (textureLoad(coverage, clamp(chunk, vec2i(0), vec2i(255)), 0).r & flag) != 0u;
}

// From 0 to 1.
fn hash(cell: vec3i) -> f32 {
    var bits = dot(vec3u(cell), vec3u(0x8da6b343u, 0xd8163841u, 0xcb1ab31fu));
    bits = (bits ^ (bits >> 15u)) * 0x2c1b3c6du;
    bits = (bits ^ (bits >> 12u)) * 0x297a2d39u;
    return f32(bits >> 8u) / 16777216.0;
}

// From 0 to 1, and evenly spread over any nine pixels and over frames that follow each other.
fn dither(pixel: vec2f) -> f32 {
    return fract(52.98292 * fract(dot(pixel, vec2f(0.06711056, 0.00583715))) + 0.618034 * frame.sample);
}

fn linear(srgb: vec3f) -> vec3f {
    return srgb * (0.0125 + srgb * (0.6822 + srgb * 0.3053));
}

fn luminance(colour: vec3f) -> f32 {
    return dot(colour, vec3f(0.25, 0.65, 0.1));
}

fn sight_line(position: vec3f) -> vec3f {
    return select(normalize(position), -UP, is_on(PARALLEL));
}

struct Screen {
    @builtin(position) clip: vec4f,
    // From 0 at the top left corner of the picture to 1 at the opposite one.
    @location(0) uv: vec2f,
}

fn screen_corner(vertex: u32) -> Screen {
    let uv = vec2f(f32(vertex & 1u), 0.5 - f32(vertex >> 1u)) * 2.0;
    return Screen(vec4f(clip_of(uv), 0.0, 1.0), uv);
}

// One triangle over the whole picture, at the far end of its depth.
@vertex
fn screen_vertex(@builtin(vertex_index) vertex: u32) -> Screen {
    return screen_corner(vertex);
}

fn clip_of(uv: vec2f) -> vec2f {
    return uv * vec2f(2.0, -2.0) + vec2f(-1.0, 1.0);
}

fn uv_of(clip: vec4f) -> vec2f {
    return clip.xy / clip.w * vec2f(0.5, -0.5) + 0.5;
}

// The sky has a depth of 0, and lies very far off.
fn position_at(uv: vec2f, depth: f32) -> vec3f {
    let point = frame.from_clip * vec4f(clip_of(uv), max(depth, 1e-6), 1.0);
    return point.xyz / point.w;
}
