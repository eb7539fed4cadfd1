// Positions are in metres from the eye. Colours are linear light.

struct Frame {
    to_clip: mat4x4f,
    from_clip: mat4x4f,
    to_shadow: mat4x4f,
    // The corner of `home_chunk`, which quads are placed from.
    home_corner: vec3f,
    // Metres for each texel of the shadow map, or 0 without shadows.
    shadow_texel: f32,
    to_sun: vec3f,
    radius: f32,
    focus: vec3f,
    is_parallel: u32,
    target_corner: vec3f,
    // 0 without a target.
    target_height: f32,
    home_chunk: vec2i,
    // One pixel, in clip space.
    pixel: vec2f,
}

@group(0) @binding(0) var<uniform> frame: Frame;
@group(1) @binding(0) var blocks: texture_2d_array<f32>;
@group(1) @binding(1) var crisp: sampler;
@group(1) @binding(2) var shadow_map: texture_depth_2d;
@group(1) @binding(3) var nearer: sampler_comparison;

const SUNLIGHT = vec3f(1.0, 0.9, 0.74) * 0.92;
const SKYLIGHT = vec3f(0.46, 0.53, 0.66);
const GROUNDLIGHT = vec3f(0.40, 0.37, 0.33);
const ZENITH = vec3f(0.13, 0.32, 0.76);
const HORIZON = vec3f(0.64, 0.76, 0.88);

fn sky(direction: vec3f) -> vec3f {
    let low = 1.0 - max(direction.y, 0.0);
    let glow = pow(max(dot(direction, frame.to_sun), 0.0), 12.0);
    return mix(ZENITH, HORIZON, low * low * low) + SUNLIGHT * 0.22 * glow;
}

// Blocks

struct Corner {
    @builtin(position) clip: vec4f,
    @location(0) position: vec3f,
    @location(1) uv: vec2f,
    // Sampled inside the triangle, so that smoothed edges do not extrapolate it.
    @location(2) @interpolate(perspective, centroid) openness: f32,
    @location(3) @interpolate(flat, either) normal: vec3f,
    @location(4) @interpolate(flat, either) layer: u32,
}

// Unpacks one corner of a `Quad`, whose documentation has the layout.
fn expand(quad: vec2u, vertex: u32) -> Corner {
    let face = quad.x >> 29u;
    let is_level = face / 2u == 1u;
    let along = select(vec3f(1.0, 0.0, 0.0), vec3f(0.0, 0.0, 1.0), face < 2u);
    let up = select(vec3f(0.0, 1.0, 0.0), vec3f(0.0, 0.0, 1.0), is_level);
    let normal = (1.0 - along - up) * (f32(face & 1u) * 2.0 - 1.0);
    let size = vec2f(f32((quad.x >> 20u & 15u) + 1u), f32((quad.x >> 24u & 31u) + 1u) * select(0.5, 1.0, is_level));
    let shades = (vec4u(quad.y) >> vec4u(8u, 10u, 12u, 14u)) & vec4u(3u);

    // Mirror the corners that would wind the wrong way. Then turn them, if the diagonal would streak the shading.
    var step = vec2u(vertex & 1u, vertex >> 1u);
    if dot(cross(along, up), normal) < 0.0 {
        step = step.yx;
    }
    if shades.x + shades.w < shades.y + shades.z {
        step = vec2u(1u - step.y, step.x);
    }

    let chunk = (vec2i(vec2u(quad.y) >> vec2u(16u, 24u)) - frame.home_chunk + 128) & vec2i(255);
    let lowest = vec3f(f32(quad.x & 31u), f32(quad.x >> 10u & 1023u) * 0.5, f32(quad.x >> 5u & 31u));
    let local = lowest + along * (size.x * f32(step.x)) + up * (size.y * f32(step.y));
    var position = frame.home_corner + (vec3f(f32(chunk.x - 128), 0.0, f32(chunk.y - 128)) * 16.0 + local);
    // A sliver of a pixel of overlap closes the cracks where a long edge meets two short ones.
    position += (along * (f32(step.x) - 0.5) + up * (f32(step.y) - 0.5)) * length(position) * 6e-5;

    let uv = vec2f(dot(local, along), select(-local.y, local.z, is_level));
    let openness = 1.0 - 0.2 * f32(shades[step.x + 2u * step.y]);
    return Corner(frame.to_clip * vec4f(position, 1.0), position, uv, openness, normal, quad.y & 255u);
}

@vertex
fn quad_vertex(@location(0) quad: vec2u, @builtin(vertex_index) vertex: u32) -> Corner {
    return expand(quad, vertex);
}

@vertex
fn shadow_vertex(@location(0) quad: vec2u, @builtin(vertex_index) vertex: u32) -> @builtin(position) vec4f {
    return frame.to_shadow * vec4f(expand(quad, vertex).position, 1.0);
}

fn sunshine(corner: Corner) -> f32 {
    let facing = max(dot(corner.normal, frame.to_sun), 0.0);
    if frame.shadow_texel == 0.0 {
        return facing;
    }
    // Looking up a point just off the surface keeps the surface from shading itself.
    let place = (frame.to_shadow * vec4f(corner.position + corner.normal * 1.6 * frame.shadow_texel, 1.0)).xyz;
    let lit = textureSampleCompareLevel(shadow_map, nearer, place.xy * vec2f(0.5, -0.5) + 0.5, place.z);
    return facing * mix(lit, 1.0, smoothstep(0.85, 1.0, max(abs(place.x), abs(place.y))));
}

fn lit_colour(corner: Corner) -> vec4f {
    let texel = textureSample(blocks, crisp, corner.uv, corner.layer);
    let ambient = mix(GROUNDLIGHT, SKYLIGHT, 0.55 + 0.45 * corner.normal.y) * (1.0 - 0.08 * abs(corner.normal.x));
    let light = ambient * corner.openness + SUNLIGHT * sunshine(corner) * (0.4 + 0.6 * corner.openness);
    return vec4f(texel.rgb * light * (1.0 - 0.75 * outline(corner.position)), texel.a);
}

// 1 on the edges of the block in sight.
fn outline(position: vec3f) -> f32 {
    let half = vec3f(1.0, frame.target_height, 1.0) / 2.0;
    let inside = half - abs(position - frame.target_corner - half);
    let on_edge = dot(step(inside, vec3f(0.02)), vec3f(1.0)) >= 2.0;
    return f32(frame.target_height > 0.0 && all(inside > vec3f(-0.004)) && on_edge);
}

fn sight_line(position: vec3f) -> vec3f {
    return select(normalize(position), vec3f(0.0, -1.0, 0.0), frame.is_parallel == 1u);
}

// Haze with distance, and fog that hides the rim of the loaded disc.
fn fogged(colour: vec3f, position: vec3f) -> vec3f {
    let from_focus = length((position - frame.focus).xz);
    let is_map = frame.is_parallel == 1u;
    let rim = smoothstep(select(0.72, 0.96, is_map), 1.0, from_focus / max(frame.radius - 14.0, 14.0));
    let haze = select(1.0 - exp(-min(length(position), from_focus) / 5000.0), 0.0, is_map);
    return mix(colour, sky(sight_line(position)), max(rim, haze));
}

@fragment
fn opaque_fragment(corner: Corner) -> @location(0) vec4f {
    return vec4f(fogged(lit_colour(corner).rgb, corner.position), 1.0);
}

// Water and glass mirror the sky, the more so the flatter they are seen.
@fragment
fn translucent_fragment(corner: Corner) -> @location(0) vec4f {
    let colour = lit_colour(corner);
    let sight = sight_line(corner.position);
    let mirror = 0.04 + 0.55 * pow(1.0 - abs(dot(sight, corner.normal)), 4.0);
    let mixed = mix(colour.rgb, sky(reflect(sight, corner.normal)) * 0.8, mirror);
    return vec4f(fogged(mixed, corner.position), mix(colour.a, 1.0, mirror));
}

// Sky

struct SkyCorner {
    @builtin(position) clip: vec4f,
    @location(0) place: vec2f,
}

@vertex
fn sky_vertex(@builtin(vertex_index) vertex: u32) -> SkyCorner {
    let place = vec2f(f32(vertex & 1u), f32(vertex >> 1u)) * 4.0 - 1.0;
    return SkyCorner(vec4f(place, 0.0, 1.0), place);
}

@fragment
fn sky_fragment(corner: SkyCorner) -> @location(0) vec4f {
    let direction = sight_line((frame.from_clip * vec4f(corner.place, 1.0, 1.0)).xyz);
    let sun = smoothstep(0.9994, 0.9997, dot(direction, frame.to_sun));
    return vec4f(sky(direction) + SUNLIGHT * sun * 3.0, 1.0);
}

// Crosshair: two dark bars, then two thinner white ones, so that it shows on any ground.

struct BarCorner {
    @builtin(position) clip: vec4f,
    @location(0) brightness: f32,
}

@vertex
fn crosshair_vertex(@builtin(vertex_index) vertex: u32, @builtin(instance_index) bar: u32) -> BarCorner {
    let brightness = f32(bar >> 1u);
    let reach = select(vec2f(10.0, 2.0), vec2f(2.0, 10.0), (bar & 1u) == 1u) - brightness;
    let side = vec2f(f32(vertex & 1u), f32(vertex >> 1u)) * 2.0 - 1.0;
    return BarCorner(vec4f(side * reach * frame.pixel, 0.0, 1.0), brightness);
}

@fragment
fn crosshair_fragment(corner: BarCorner) -> @location(0) vec4f {
    return vec4f(vec3f(corner.brightness), 0.5 + 0.5 * corner.brightness);
}
