// From a surface's colour to a pixel: sky, sun, lamps, haze and the tone curve. Near blocks and the far view share it.

@group(1) @binding(0) var blocks: texture_2d_array<f32>;
@group(1) @binding(1) var repeating: sampler;
@group(1) @binding(2) var clamping: sampler;
@group(1) @binding(3) var shadow_maps: texture_depth_2d_array;
@group(1) @binding(4) var nearer: sampler_comparison;
@group(1) @binding(5) var sky_map: texture_2d<f32>;
@group(1) @binding(6) var light_volume: texture_3d<u32>;
@group(1) @binding(7) var overlay: texture_2d<f32>;
@group(1) @binding(8) var smoothing: sampler;

const LAMPLIGHT = vec3f(1.0, 0.6, 0.25);
const WATER_HAZE = vec3f(0.03, 0.22, 0.36);
// The lamp level of a street that is too far for its lamps to be told apart.
const STREET_GLOW = 0.5;
// Haze takes three quarters of the light over this many metres, and less than its share nearer by.
const VISIBILITY = 10000.0;
const SEA_LEVEL = 60.0;

fn sky(direction: vec3f) -> vec4f {
    return textureSampleLevel(sky_map, smoothing, sky_place(direction), 0.0) * vec4f(vec3f(SKY_RANGE), 1.0);
}

fn skylight_on_face(face: u32) -> vec3f {
    return textureLoad(sky_map, vec2u(face, 0u), 0).rgb * SKY_RANGE;
}

fn skylight(normal: vec3f) -> vec3f {
    let faces = vec3u(0u, 2u, 4u) + vec3u(normal > vec3f(0.0));
    return mat3x3f(skylight_on_face(faces.x), skylight_on_face(faces.y), skylight_on_face(faces.z)) * (normal * normal);
}

// A point just off a surface, which keeps the surface from shading itself. The last number is 1 at the map's rim.
fn place_on(map: u32, position: vec3f, normal: vec3f) -> vec4f {
    let place = (frame.shadows[map].to_map * vec4f(position + normal * 1.5 * frame.shadows[map].texel, 1.0)).xyz;
    let is_held = frame.shadows[map].texel > 0.0 && place.z > 0.0;
    return vec4f(place.xy * vec2f(0.5, -0.5) + 0.5, place.z, select(1.0, max(abs(place.x), abs(place.y)), is_held));
}

// 0 in a shadow of one map. Shadows fade toward its rim.
fn clear_on(map: u32, place: vec4f) -> f32 {
    if CASCADES == 0u || place.w > 0.99 {
        return 1.0;
    }
    return mix(textureSampleCompareLevel(shadow_maps, nearer, place.xy, map, place.z), 1.0, smoothstep(0.8, 0.99, place.w));
}

// People and vehicles have a map of their own, so that the cascades need not follow them.
fn clear_of_actors(position: vec3f, normal: vec3f) -> f32 {
    return clear_on(CASCADES + 1u, place_on(CASCADES + 1u, position, normal));
}

// The map is too coarse to know walls, so it is read above them.
fn clear_of_hills(position: vec3f) -> f32 {
    return clear_on(CASCADES, place_on(CASCADES, position, vec3f(0.0, 1.0, 0.0)));
}

// How much of the sun a surface gets, by the smallest cascade that holds it. Edges are softened only where they are near.
fn sunshine(position: vec3f, normal: vec3f, is_near: bool) -> f32 {
    let facing = max(dot(normal, frame.to_light), 0.0);
    if CASCADES == 0u {
        return facing;
    }
    // The cascade is chosen first and read once, because pixels that are shaded together all wait for every read.
    var cascade = CASCADES;
    var place = vec4f(1.0);
    for (var count = 1u; count <= CASCADES; count++) {
        let own = place_on(CASCADES - count, position, normal);
        cascade = select(cascade, CASCADES - count, own.w < 0.99);
        place = select(place, own, own.w < 0.99);
    }
    let arm = f32(is_near) * vec2f(0.35, 0.2) / f32(textureDimensions(shadow_maps).x);
    var lit = textureSampleCompareLevel(shadow_maps, nearer, place.xy + arm, cascade, place.z);
    if is_near {
        lit = (lit + textureSampleCompareLevel(shadow_maps, nearer, place.xy - arm, cascade, place.z)) / 2.0;
    }
    return facing * mix(lit, 1.0, f32(cascade + 1u >= CASCADES) * smoothstep(0.85, 0.99, place.w));
}

// `levels` are those of sky and lamp light, from 0 to 1.
fn light(ambient: vec3f, sun: f32, openness: f32, levels: vec2f) -> vec3f {
    let daylight = levels.x * levels.x;
    let lamps = 3.3 * levels.y * levels.y * levels.y * (1.0 + daylight * night()) * (1.0 - 0.9 * daylight * (1.0 - night()));
    return (ambient * daylight + mix(vec3f(0.8, 0.72, 0.6), LAMPLIGHT, night()) * lamps + 0.012) * openness + frame.sunlight * sun * (0.4 + 0.6 * openness);
}

// The light in the window at a place on a wall. Rooms are four metres square and one floor high.
fn window_light(position: vec3f, normal: vec3f) -> vec3f {
    let inside = position + frame.phase - normal * 0.5;
    let draw = hash(vec3i(floor(inside / vec3f(4.0, 3.0, 4.0))) & vec3i(1023));
    return mix(LAMPLIGHT, vec3f(1.0, 0.8, 0.5), fract(draw * 17.0)) * smoothstep(0.5, 0.75, draw * night()) * 1.25;
}

fn sight_line(position: vec3f) -> vec3f {
    return select(normalize(position), vec3f(0.0, -1.0, 0.0), is_on(PARALLEL));
}

// Water and glass mirror the more, the flatter they are seen.
fn mirrored_share(sight: vec3f, normal: vec3f) -> f32 {
    let flatness = 1.0 - abs(dot(sight, normal));
    return 0.05 + 0.7 * flatness * flatness * flatness * flatness;
}

// What they mirror, and how much.
fn mirrored(position: vec3f, normal: vec3f, sun: f32) -> vec4f {
    let sight = sight_line(position);
    let away = reflect(sight, normal);
    let glint = smoothstep(0.9975, 0.9998, dot(away, frame.to_light)) * step(0.01, sun);
    return vec4f(sky(away).rgb * 0.9 + frame.sunlight * 5.0 * glint, max(mirrored_share(sight, normal), 0.5 * glint));
}

// The normal of water. Ripples fade before they are small enough to shimmer, and the lowest quality has none.
fn rippled(position: vec3f) -> vec3f {
    if CASCADES == 0u {
        return vec3f(0.0, 1.0, 0.0);
    }
    let place = (position + frame.phase).xz * (6.283185 / 4096.0);
    let turns = vec4f(dot(place, vec2f(1130.0, 410.0)), dot(place, vec2f(-610.0, 1570.0)), dot(place, vec2f(230.0, -190.0)), dot(place, vec2f(97.0, 341.0)));
    let waves = cos(turns + frame.seconds * vec4f(1.7, 2.1, 0.8, 0.9)) * 0.016 / (1.0 + length(position) / vec4f(25.0, 25.0, 150.0, 150.0));
    return normalize(vec3f(waves.x - 0.4 * waves.y + waves.z, 1.0, 0.4 * waves.x + waves.y + waves.w));
}

// Straight in the shadows, and bending over toward white.
fn tone_mapped(colour: vec3f) -> vec3f {
    return 1.12 * colour * inverseSqrt(1.0 + 1.1 * colour * colour);
}

fn submerged(colour: vec3f, distance: f32) -> vec3f {
    let murk = WATER_HAZE * (skylight_on_face(3u) + 0.5 * frame.sunlight);
    return mix(murk, colour * vec3f(0.45, 0.8, 0.95), exp(-distance / 16.0));
}

// The planner's overlay and the borders, then haze, and fog that hides the rim of what is drawn.
fn seen(surface: vec3f, position: vec3f) -> vec3f {
    var colour = surface;
    let distance = length(position);
    if PLAIN == 0u && frame.overlay_side > 0.0 {
        let tint = textureSampleLevel(overlay, smoothing, (position.xz - frame.overlay_corner) / frame.overlay_side, 0.0);
        colour = colour * (1.0 - tint.a) + tint.rgb * (0.4 + 1.2 * min(dot(colour, vec3f(0.33)), 0.6));
    }
    if is_on(BORDERS) {
        let place = (position + frame.phase).xz;
        let off = abs(vec4f(place, place) - round(vec4f(place / 16.0, place / 128.0)) * vec4f(16.0, 16.0, 128.0, 128.0));
        colour = select(colour, vec3f(2.0, 1.6, 0.0), min(off.x, off.y) < 0.03 + distance * 0.001);
        colour = select(colour, vec3f(2.0, 0.0, 0.1), min(off.z, off.w) < 0.1 + distance * 0.002);
    }
    if is_on(SUBMERGED) {
        return tone_mapped(submerged(colour, distance));
    }
    let from_focus = length((position - frame.focus).xz);
    let rim = smoothstep(select(0.75, 0.96, is_on(PARALLEL)), 1.0, from_focus / max(frame.reach - 14.0, 14.0));
    let depth = min(distance, from_focus + 0.1 * distance) / VISIBILITY;
    let haze = select(1.0 - exp(-depth * (0.45 + depth)), 0.0, is_on(PARALLEL));
    return tone_mapped(mix(colour, clear_sky(sight_line(position)), max(rim, haze)));
}

fn stars(direction: vec3f) -> f32 {
    let place = direction * 130.0;
    let draw = hash(vec3i(floor(place)));
    return smoothstep(0.985, 1.0, draw) * (1.0 - smoothstep(0.08, 0.34, length(fract(place) - 0.5)));
}

@fragment
fn backdrop_fragment(screen: Screen) -> @location(0) vec4f {
    let direction = sight_line((frame.from_clip * vec4f(screen.place, 1.0, 1.0)).xyz);
    if is_on(MAGENTA) {
        return vec4f(1.0, 0.0, 1.0, 1.0);
    } else if direction.y <= 0.0 {
        // Earth, for where nothing has loaded yet. It lies no higher than the sea, so that from the air it ends in fog too.
        let drop = max(max(-frame.focus.y, frame.phase.y - SEA_LEVEL), 0.0) + 2.0;
        let ground = direction * drop / max(-direction.y, 1e-5);
        return vec4f(seen(vec3f(0.12, 0.15, 0.08) * (skylight_on_face(3u) + 0.6 * frame.sunlight), ground), 1.0);
    }
    let air = sky(direction);
    let sun = smoothstep(0.99975, 0.99988, dot(direction, frame.to_sun)) * 12.0 * (frame.sunlight + frame.glow);
    let moon = smoothstep(0.99978, 0.99984, dot(direction, frame.to_light)) * 1.6;
    let dark = smoothstep(0.05, 0.2, -frame.to_sun.y);
    let beyond = sun + vec3f(0.85, 0.9, 1.0) * dark * (moon + 1.3 * stars(direction) * smoothstep(0.0, 0.2, direction.y));
    // A little noise hides the steps of an 8-bit gradient.
    let colour = (air.rgb + beyond * (1.0 - air.a)) * (0.99 + 0.02 * hash(vec3i(screen.clip.xyz)));
    return vec4f(tone_mapped(select(colour, submerged(colour, 6.0 / direction.y), is_on(SUBMERGED))), 1.0);
}
