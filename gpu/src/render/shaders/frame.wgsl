// What every shader knows. Positions are in metres from the eye, and colours are linear light.

struct ShadowMap {
    to_map: mat4x4f,
    // Metres across a texel, or 0 if there is no map.
    texel: f32,
}

struct Frame {
    to_clip: mat4x4f,
    from_clip: mat4x4f,
    // The cascades from the smallest up, then the map of the hills and that of people and vehicles.
    shadows: array<ShadowMap, 6>,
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
    overlay_side: f32,
    horizon: vec3f,
    // What the sun adds to the sky around it.
    glow: vec3f,
    @align(16) home_chunk: vec2i,
    overlay_corner: vec2f,
}

@group(0) @binding(0) var<uniform> frame: Frame;
// For each chunk around `home_chunk`, whether it is MESHED, whether that mesh is FINE, and whether it is LIT.
@group(0) @binding(1) var coverage: texture_2d<u32>;

// PLAIN shaders know that every switch is off, that it is day, and that there is no overlay.
fn is_on(flag: u32) -> bool {
    return PLAIN == 0u && (frame.switches & flag) != 0u;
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

// The air without clouds, which is also the colour of haze.
fn clear_sky(direction: vec3f) -> vec3f {
    let low = 1.0 - max(direction.y, 0.0);
    let band = low * low * low;
    let toward = 0.5 + 0.5 * dot(direction, frame.to_sun);
    let near = toward * toward * toward * toward;
    let halo = near * near * near * near;
    return mix(frame.zenith, frame.horizon, band) + frame.glow * (near * band * band + 0.25 * halo * halo);
}

// The sky map is a disc with the zenith in its middle. Most of it is spent near the horizon, as most of a view is.
fn sky_place(direction: vec3f) -> vec2f {
    let bearing = direction.xz * inverseSqrt(dot(direction.xz, direction.xz) + 1e-12);
    return 0.5 + 0.495 * bearing * (1.0 - sqrt(saturate(1.0 - sqrt(saturate(1.0 - direction.y)))));
}

// The sky map holds light divided by this, because clouds are brighter than white.
const SKY_RANGE = 2.0;

struct Screen {
    @builtin(position) clip: vec4f,
    @location(0) place: vec2f,
}

// One triangle over the whole picture, at the far end of its depth.
@vertex
fn screen_vertex(@builtin(vertex_index) vertex: u32) -> Screen {
    let place = vec2f(f32(vertex & 1u), f32(vertex >> 1u)) * 4.0 - 1.0;
    return Screen(vec4f(place, 0.0, 1.0), place);
}
