// Reading the shadow maps.

// The radius of a shadow's soft edge for each metre from its caster. The true sun's is 0.005, and the sky around it adds the rest.
const SOFTNESS = 0.012;
// The greatest such radius, in metres and in texels.
const SOFTEST = vec2f(0.6, 24.0);
const BLOCKER_TAPS = 8;
const FILTER_TAPS = 16;

// A point just off a surface, which keeps the surface from shading itself. The last number is 1 at the map's rim.
fn place_on(map: u32, position: vec3f, normal: vec3f) -> vec4f {
    let place = (frame.shadows[map].to_map * vec4f(position + normal * 1.5 * frame.shadows[map].texel, 1.0)).xyz;
    let is_held = frame.shadows[map].texel > 0.0 && place.z > 0.0;
    return vec4f(place.xy * vec2f(0.5, -0.5) + 0.5, place.z, select(1.0, max(abs(place.x), abs(place.y)), is_held));
}

// 0 in a shadow of one map. Shadows fade toward its rim.
fn clear_on(map: u32, place: vec4f) -> f32 {
    return mix(textureSampleCompareLevel(shadow_maps, nearer, place.xy, map, place.z), 1.0, smoothstep(0.8, 0.99, place.w));
}

struct InCascade {
    index: u32,
    place: vec4f,
}

// The smallest that holds a point. It is chosen first and read afterward, because pixels that are shaded together all wait for every read.
fn cascade_of(position: vec3f, normal: vec3f) -> InCascade {
    var found = InCascade(max(CASCADES, 1u) - 1u, vec4f(1.0));
    for (var count = 1u; count <= CASCADES; count++) {
        let own = place_on(CASCADES - count, position, normal);
        found.index = select(found.index, CASCADES - count, own.w < 0.95);
        found.place = select(found.place, own, own.w < 0.95);
    }
    return found;
}

// People and vehicles have a map of their own, so that the cascades need not follow them. That of the hills is too coarse to know
// walls, so it is read above them.
fn clear_of_the_rest(position: vec3f, normal: vec3f) -> f32 {
    return clear_on(CASCADES + 1u, place_on(CASCADES + 1u, position, normal)) * clear_on(CASCADES, place_on(CASCADES, position, UP));
}

fn faded_at_the_rim(cascade: InCascade, clear: f32) -> f32 {
    return mix(clear, 1.0, f32(cascade.index + 1u == CASCADES) * smoothstep(0.85, 0.95, cascade.place.w));
}

// The share of the sun that reaches a point, by one tap.
fn hard_shadow(position: vec3f, normal: vec3f) -> f32 {
    if CASCADES == 0u {
        return 1.0;
    }
    let cascade = cascade_of(position, normal);
    let clear = textureSampleCompareLevel(shadow_maps, nearer, cascade.place.xy, cascade.index, cascade.place.z);
    return faded_at_the_rim(cascade, clear) * clear_of_the_rest(position, normal);
}

// A point of a spiral that fills the unit disc evenly.
fn on_a_spiral(index: i32, count: i32, turn: f32) -> vec2f {
    let angle = 2.39996 * f32(index) + TURN * turn;
    return vec2f(cos(angle), sin(angle)) * sqrt((f32(index) + 0.5) / f32(count));
}

// The same with an edge that is the softer, the farther off its caster is. One spiral of taps finds that distance, and a second blurs by it.
fn soft_shadow(position: vec3f, normal: vec3f, turn: f32) -> f32 {
    let cascade = cascade_of(position, normal);
    let map = frame.shadows[cascade.index];
    let side = f32(textureDimensions(shadow_depths).x);
    // How the surface's own depth changes across the map, so that a wide spiral does not take it for a caster.
    let across = (map.to_map * vec4f(normal, 0.0)).xy * map.texel * side / 2.0;
    let tilt = across * vec2f(-1.0, 1.0) / max(dot(normal, frame.to_light), 0.12) * map.texel * side / map.depth;
    let widest = clamp(SOFTEST.x / max(map.texel, 1e-4), 1.0, SOFTEST.y);
    var blockers = vec2f(0.0);
    for (var tap = 0; tap < BLOCKER_TAPS; tap++) {
        let offset = on_a_spiral(tap, BLOCKER_TAPS, turn) * widest / side * f32(tap > 0);
        let depth = textureSampleLevel(shadow_depths, unfiltered, cascade.place.xy + offset, cascade.index, 0.0).r;
        let metres = (depth - cascade.place.z - dot(tilt, offset)) * map.depth;
        // What covers the point itself counts most, so that a shadow stays crisp at its foot.
        blockers += vec2f(metres, 1.0) * f32(metres > 3.0 * map.texel) * select(1.0, 3.0, tap == 0);
    }
    let radius = clamp(blockers.x / max(blockers.y, 1.0) * SOFTNESS / max(map.texel, 1e-4), 0.7, widest);
    var clear = 0.0;
    for (var tap = 0; tap < FILTER_TAPS; tap++) {
        let offset = on_a_spiral(tap, FILTER_TAPS, turn) * radius / side;
        let slack = 0.25 * radius * map.texel / map.depth;
        clear += textureSampleCompareLevel(shadow_maps, nearer, cascade.place.xy + offset, cascade.index, cascade.place.z + dot(tilt, offset) + slack);
    }
    return faded_at_the_rim(cascade, clear / f32(FILTER_TAPS)) * clear_of_the_rest(position, normal);
}
