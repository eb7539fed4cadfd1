// From a surface to the light that leaves it: sky, sun and lamps. Near blocks and the far view share it.

// All that lighting needs to know of one pixel.
struct Surface {
    position: vec3f,
    normal: vec3f,
    albedo: vec3f,
    // Its own light.
    emission: vec3f,
    // How squarely the sun falls on it, with its relief, before any shadow map.
    sun: f32,
    // The share of the sky that its own nooks leave open.
    openness: f32,
    // Of sky and lamp light, from 0 to 1.
    levels: vec2f,
    roughness: f32,
    // The share of it that is glass or water.
    gloss: f32,
    // 1 for a clump of leaves, which has more depth than its card.
    foliage: f32,
    // 1 for a person or a vehicle on its way.
    moves: f32,
}

const LAMPLIGHT = vec3f(1.0, 0.62, 0.3);
// The lamp level of a street that is too far for its lamps to be told apart.
const STREET_GLOW = 0.46;
// A colour on a map is brighter than the thing itself.
const ALBEDO = 0.86;
// Open water is darker and greener than on a map, since most of its blue is the sky's.
const WATER_TINT = vec3f(0.6, 0.52, 0.36);
const MODEL_WHITE = vec3f(0.62, 0.6, 0.56);

// Plants are yellower and duller than the green of a map.
fn as_it_grows(colour: vec3f) -> vec3f {
    return colour + vec3f(0.13, -0.24, 0.04) * max(colour.g - max(colour.r, colour.b), 0.0);
}

// Out of doors, and with no relief.
fn matte(position: vec3f, normal: vec3f, colour: vec3f) -> Surface {
    return Surface(position, normal, colour * ALBEDO, vec3f(0.0), max(dot(normal, frame.to_light), 0.0), 1.0, vec2f(1.0, 0.0), 1.0, 0.0, 0.0, 0.0);
}

// In a white model only the proposal has colour. Glass and water are a darker card.
fn styled(plain: Surface) -> Surface {
    var surface = plain;
    if is_on(WHITE_MODEL) {
        let inside = surface.position - 0.3 * surface.normal * (1.0 - surface.foliage);
        let mask = textureSampleLevel(proposal, smoothing, (inside.xz - frame.proposal.xy) / max(frame.proposal.z, 1e-3), 0.0).r;
        let own = step(0.25, mask) * sign(frame.proposal.z);
        surface.albedo = mix(MODEL_WHITE * mix(vec3f(1.0), vec3f(0.5, 0.54, 0.58), surface.gloss) * (1.0 - 0.12 * surface.foliage), surface.albedo, own);
        surface.emission *= own;
        surface.gloss *= own;
        surface.roughness = mix(1.0, surface.roughness, own);
    }
    return surface;
}

fn skylight(normal: vec3f) -> vec3f {
    let along_x = select(frame.ambient[0].rgb, frame.ambient[1].rgb, normal.x > 0.0);
    let along_y = select(frame.ambient[2].rgb, frame.ambient[3].rgb, normal.y > 0.0);
    let along_z = select(frame.ambient[4].rgb, frame.ambient[5].rgb, normal.z > 0.0);
    return mat3x3f(along_x, along_y, along_z) * (normal * normal);
}

// The light that has no one direction: that of the sky, and of lamps.
fn diffuse_light(surface: Surface) -> vec3f {
    let daylight = surface.levels.x * surface.levels.x;
    let lamps = surface.levels.y * surface.levels.y * surface.levels.y * mix(1.15, 2.6, daylight * night()) * (1.0 - 0.95 * daylight * (1.0 - night()));
    // Lamp light from all sides would leave a room without edges.
    let relief = 0.8 + 0.17 * surface.normal.y + 0.1 * abs(surface.normal.z);
    let lamplight = mix(vec3f(1.0, 0.86, 0.68), LAMPLIGHT, night() * (0.45 + 0.55 * daylight));
    return (skylight(surface.normal) * daylight + lamplight * lamps * relief + 0.004) * surface.openness;
}

// Water and glass mirror the more, the flatter they are seen.
fn mirrored_share(surface: Surface) -> f32 {
    let flatness = 1.0 - abs(dot(sight_line(surface.position), surface.normal));
    let square_on = select(0.17, 0.04, surface.normal.y > 0.9);
    return surface.gloss * surface.levels.x * surface.levels.x * (square_on + 0.76 * flatness * flatness * flatness * flatness);
}

// The sun's own reflection, and the sheen of the sky on what is smooth.
fn highlights(surface: Surface, sunshine: f32) -> vec3f {
    let sight = sight_line(surface.position);
    let halfway = normalize(frame.to_light - sight);
    let spread = max(surface.roughness * surface.roughness, 0.02);
    let off = max(dot(halfway, surface.normal), 0.0);
    let peak = spread / (off * off * (spread * spread - 1.0) + 1.0);
    let square_on = max(dot(halfway, frame.to_light), 0.3);
    let flatness = 1.0 - abs(dot(sight, surface.normal));
    let polish = 1.0 - surface.roughness;
    let sheen = polish * polish * (0.06 + 0.5 * flatness * flatness * flatness) * (1.0 - surface.gloss) * surface.levels.x * surface.levels.x;
    return frame.sunlight * sunshine * min(0.012 * peak * peak / (square_on * square_on), 12.0) + skylight(reflect(sight, surface.normal)) * sheen;
}

// `clear` is the share of the sun that no shadow takes.
fn shaded(surface: Surface, clear: f32) -> vec3f {
    // Without shadow maps, only what is under the open sky has sun.
    let is_outdoors = select(smoothstep(0.0, 0.2, surface.levels.x), smoothstep(0.8, 1.0, surface.levels.x), CASCADES == 0u);
    let sunshine = surface.sun * clear * is_outdoors * f32(runs(SUNLIGHT));
    var colour = surface.albedo * (diffuse_light(surface) + frame.sunlight * sunshine * (0.5 + 0.5 * surface.openness)) + surface.emission;
    if RICH != 0u {
        colour += highlights(surface, sunshine);
    }
    return colour;
}

// What glass or water mirrors if the picture does not show it. Low down, a window has the houses across the street.
fn mirrored_sky(surface: Surface) -> vec3f {
    let away = reflect(sight_line(surface.position), surface.normal);
    var sky = haze_colour(away);
    if RICH != 0u {
        sky = cloudy_sky(vec3f(away.x, abs(away.y), away.z)).rgb;
    }
    let street = (skylight(-surface.normal) + 0.6 * frame.sunlight * max(dot(-surface.normal, frame.to_light), 0.0)) * 0.3;
    return mix(street, sky, max(smoothstep(-0.1, 0.3, away.y), step(0.9, surface.normal.y)));
}

// The normal of water. Ripples fade before they are small enough to shimmer, and the lowest quality has none.
fn rippled(position: vec3f) -> vec3f {
    if RICH == 0u {
        return UP;
    }
    let place = (position + frame.phase).xz;
    let drift = frame.seconds / CLOCK_PERIOD;
    let swell = noise_at(place / 64.0 + drift * vec2f(12.0, 5.0)).ba - 0.5;
    let ripples = noise_at(place.yx / 16.0 - drift * vec2f(28.0, 45.0)).ba - 0.5;
    let slope = swell * 0.06 / (1.0 + dot(position, position) / 40000.0) + ripples * 0.09 / (1.0 + dot(position, position) / 2500.0);
    return normalize(vec3f(slope.x, 1.0, slope.y));
}

fn light_in(block: vec3i) -> vec2f {
    let wrapped = (block.xz + frame.home_chunk * 16) & vec2i(i32(textureDimensions(light_volume).x) - 1);
    let both = textureLoad(light_volume, vec3i(wrapped, clamp(block.y, 0, i32(textureDimensions(light_volume).z) - 1)), 0).r;
    return vec2f(f32(both >> 4u), f32(both & 15u)) / 15.0;
}

// Sky and lamp light beyond the reach of the light volume.
fn distant_levels(layer: u32) -> vec2f {
    return vec2f(1.0, f32(layer >= FIRST_STREET_LAYER && layer <= LAST_STREET_LAYER) * STREET_GLOW * night());
}

// Sky and lamp light, blended among the four nearest blocks in front of a face that is square to the grid. Solid blocks hold no
// light and are left out, and so is a diagonal one that they cut off: that is what keeps a lamp from the far side of a wall.
fn light_levels(position: vec3f, normal: vec3f, layer: u32) -> vec2f {
    let distant = distant_levels(layer);
    let point = position + normal * 0.25;
    let nearness = saturate((frame.light_reach - length((point - frame.focus).xz)) / 16.0);
    if nearness == 0.0 || !chunk_is(LIT, point) {
        return distant;
    }
    let block = vec3i(floor(point - frame.home_corner));
    let off = fract(point - frame.home_corner) - 0.5;
    let along = select(vec3f(1.0, 0.0, 0.0), vec3f(0.0, 0.0, 1.0), normal.x != 0.0);
    let up = select(UP, vec3f(0.0, 0.0, 1.0), normal.y != 0.0);
    let a = vec3i(along * sign(off));
    let b = vec3i(up * sign(off));
    let taps = mat4x2f(light_in(block), light_in(block + a), light_in(block + b), light_in(block + a + b));
    let share = abs(vec2f(dot(off, along), dot(off, up)));
    var weights = vec4f((1.0 - share.x) * (1.0 - share.y), share.x * (1.0 - share.y), (1.0 - share.x) * share.y, share.x * share.y);
    weights *= sign(vec2f(1.0) * taps);
    weights.w *= sign(weights.y + weights.z);
    return mix(distant, taps * weights / max(dot(weights, vec4f(1.0)), 1e-4), nearness);
}
