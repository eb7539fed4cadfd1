// The chunks' quads.

// What a room gives back of the daylight outside its window.
const ROOM = vec3f(0.3, 0.27, 0.24);

struct Corner {
    @builtin(position) clip: vec4f,
    @location(0) position: vec3f,
    // The place in the texture, then the place in the quad from 0 to 1.
    @location(1) uv: vec4f,
    // Smoothed edges extrapolate this and `daylight`, so both are clamped where they are read.
    @location(2) openness: f32,
    @location(3) @interpolate(flat, either) normal: vec3f,
    @location(4) @interpolate(flat, either) layer: u32,
    @location(5) @interpolate(flat, either) ambient: vec3f,
    // 0 in the shadow of a hill.
    @location(6) daylight: f32,
}

// Unpacks one corner of a `Quad`, whose documentation has the layout.
fn expand(quad: vec2u, vertex: u32) -> Corner {
    let face = quad.x >> 29u;
    let is_level = face / 2u == 1u;
    let along = select(vec3f(1.0, 0.0, 0.0), vec3f(0.0, 0.0, 1.0), face < 2u);
    let up = select(vec3f(0.0, 1.0, 0.0), vec3f(0.0, 0.0, 1.0), is_level);
    let normal = (1.0 - along - up) * (f32(face & 1u) * 2.0 - 1.0);
    let size = vec2f(f32(((quad.x >> 20u) & 15u) + 1u), f32(((quad.x >> 24u) & 31u) + 1u) * select(0.5, 1.0, is_level));
    let shades = (vec4u(quad.y) >> vec4u(8u, 10u, 12u, 14u)) & vec4u(3u);
    let layer = quad.y & 255u;

    // Mirror the corners that would wind the wrong way, as they do for water that is seen from below. Then turn them, if
    // the diagonal would streak the shading.
    var step = vec2u(vertex & 1u, vertex >> 1u);
    if (dot(cross(along, up), normal) < 0.0) != (layer == WATER_LAYER && is_on(SUBMERGED)) {
        step = step.yx;
    }
    if shades.x + shades.w < shades.y + shades.z {
        step = vec2u(1u - step.y, step.x);
    }

    let chunk = (vec2i(vec2u(quad.y) >> vec2u(16u, 24u)) - frame.home_chunk + 128) & vec2i(255);
    let lowest = vec3f(f32(quad.x & 31u), f32((quad.x >> 10u) & 1023u) * 0.5, f32((quad.x >> 5u) & 31u));
    let local = lowest + along * (size.x * f32(step.x)) + up * (size.y * f32(step.y));
    var position = frame.home_corner + (vec3f(f32(chunk.x - 128), 0.0, f32(chunk.y - 128)) * 16.0 + local);
    // A sliver of a pixel of overlap closes the cracks where a long edge meets two short ones. Water would blend twice there.
    position += (along * (f32(step.x) - 0.5) + up * (f32(step.y) - 0.5)) * length(position) * select(6e-5, 0.0, layer == WATER_LAYER);

    let uv = vec4f(dot(local, along), select(-local.y, local.z, is_level), vec2f(step));
    let openness = 1.0 - 0.2 * f32(shades[step.x + 2u * step.y]);
    return Corner(frame.to_clip * vec4f(position, 1.0), position, uv, openness, normal, layer, vec3f(0.0), 1.0);
}

@vertex
fn quad_vertex(@location(0) quad: vec2u, @builtin(vertex_index) vertex: u32) -> Corner {
    var corner = expand(quad, vertex);
    corner.ambient = skylight_on_face(quad.x >> 29u);
    corner.daylight = clear_of_hills(corner.position);
    return corner;
}

@vertex
fn quad_shadow_vertex(@location(0) quad: vec2u, @builtin(vertex_index) vertex: u32) -> @builtin(position) vec4f {
    return expand(quad, vertex).clip;
}

fn light_in(block: vec3i) -> vec2f {
    let wrapped = (block.xz + frame.home_chunk * 16) & vec2i(i32(textureDimensions(light_volume).x) - 1);
    let both = textureLoad(light_volume, vec3i(wrapped, clamp(block.y, 0, i32(textureDimensions(light_volume).z) - 1)), 0).r;
    return vec2f(f32(both >> 4u), f32(both & 15u)) / 15.0;
}

// Sky and lamp light beyond the reach of the light volume.
fn distant_levels(corner: Corner) -> vec2f {
    let is_street = corner.layer >= FIRST_STREET_LAYER && corner.layer <= LAST_STREET_LAYER;
    return vec2f(1.0, f32(is_street) * STREET_GLOW * night());
}

// Sky and lamp light, blended among the four nearest blocks in front of a face. Solid blocks hold no light and are left
// out, and so is a diagonal one that they cut off: that is what keeps a lamp from the far side of a wall.
fn light_levels(corner: Corner) -> vec2f {
    let distant = distant_levels(corner);
    let point = corner.position + corner.normal * 0.25;
    let nearness = saturate((frame.light_reach - length((point - frame.focus).xz)) / 16.0);
    if nearness == 0.0 || !chunk_is(LIT, point) {
        return distant;
    }
    let block = vec3i(floor(point - frame.home_corner));
    let off = fract(point - frame.home_corner) - 0.5;
    let along = select(vec3f(1.0, 0.0, 0.0), vec3f(0.0, 0.0, 1.0), corner.normal.x != 0.0);
    let up = select(vec3f(0.0, 1.0, 0.0), vec3f(0.0, 0.0, 1.0), corner.normal.y != 0.0);
    let a = vec3i(along * sign(off));
    let b = vec3i(up * sign(off));
    let taps = mat4x2f(light_in(block), light_in(block + a), light_in(block + b), light_in(block + a + b));
    let share = abs(vec2f(dot(off, along), dot(off, up)));
    var weights = vec4f((1.0 - share.x) * (1.0 - share.y), share.x * (1.0 - share.y), (1.0 - share.x) * share.y, share.x * share.y);
    weights *= sign(vec2f(1.0) * taps);
    weights.w *= sign(weights.y + weights.z);
    return mix(distant, taps * weights / max(dot(weights, vec4f(1.0)), 1e-4), nearness);
}

// Square texels with smoothed edges close up, and mipmaps farther off.
fn texel(corner: Corner) -> vec4f {
    let place = corner.uv.xy * 16.0;
    let sharpened = round(place) + clamp((place - round(place)) / max(min(fwidth(place), vec2f(1.0)), vec2f(1e-4)), vec2f(-0.5), vec2f(0.5));
    return textureSampleGrad(blocks, repeating, sharpened / 16.0, corner.layer, dpdx(corner.uv.xy), dpdy(corner.uv.xy));
}

// In a wireframe, 1 on the edges of every quad.
fn wire(corner: Corner) -> f32 {
    let pixels = min(corner.uv.zw, 1.0 - corner.uv.zw) / fwidth(corner.uv.zw);
    return select(0.0, saturate(1.2 - min(pixels.x, pixels.y)), is_on(WIREFRAME));
}

// The same, and 1 on the edges of the block in sight.
fn outline(corner: Corner) -> f32 {
    let half = vec3f(1.0, frame.target_height, 1.0) / 2.0;
    let inside = half - abs(corner.position - frame.target_corner - half);
    let on_edge = dot(step(inside, vec3f(0.02)), vec3f(1.0)) >= 2.0;
    return max(wire(corner), f32(frame.target_height > 0.0 && all(inside > vec3f(-0.004)) && on_edge));
}

// Without shadow maps, only what is under the open sky has sun.
fn sun_on(corner: Corner, levels: vec2f) -> f32 {
    let openness = select(smoothstep(0.0, 0.2, levels.x), smoothstep(0.8, 1.0, levels.x), CASCADES == 0u);
    return sunshine(corner.position, corner.normal, true) * clear_of_actors(corner.position, corner.normal) * saturate(corner.daylight) * openness;
}

fn lit(corner: Corner, albedo: vec3f, sun: f32, levels: vec2f) -> vec3f {
    let shine = f32(corner.layer / 2u == LAMP_LAYER / 2u) * (0.6 + 2.6 * night());
    return albedo * (light(corner.ambient, sun, clamp(corner.openness, 0.3, 1.0), levels) + shine);
}

// An opaque quad. A window among them is that of a sealed building: a pane in front of a dim room, which mirrors the sky.
fn solid(corner: Corner, albedo: vec4f, sun: f32, levels: vec2f) -> vec4f {
    var colour = lit(corner, albedo.rgb, sun, levels);
    if corner.layer / 2u == WINDOW_LAYER / 2u {
        let sight = sight_line(corner.position);
        let room = mix(ROOM * (corner.ambient + 0.3 * frame.sunlight * sun), window_light(corner.position, corner.normal), night());
        let pane = mix(room, colour, max(albedo.a - 0.25 * night(), 0.0));
        colour = mix(pane, 0.9 * clear_sky(reflect(sight, corner.normal)), mirrored_share(sight, corner.normal));
    }
    return vec4f(seen(colour, corner.position), 1.0);
}

@fragment
fn opaque_fragment(corner: Corner) -> @location(0) vec4f {
    let levels = light_levels(corner);
    return solid(corner, texel(corner) * vec4f(vec3f(1.0 - 0.85 * outline(corner)), 1.0), sun_on(corner, levels), levels);
}

// Beyond the reach of lamps, where a texel is smaller than a pixel and a person's shadow hardly larger.
@fragment
fn distant_fragment(corner: Corner) -> @location(0) vec4f {
    let albedo = textureSample(blocks, repeating, corner.uv.xy, corner.layer) * vec4f(vec3f(1.0 - 0.85 * wire(corner)), 1.0);
    return solid(corner, albedo, sunshine(corner.position, corner.normal, false) * saturate(corner.daylight), distant_levels(corner));
}

@fragment
fn translucent_fragment(corner: Corner) -> @location(0) vec4f {
    let albedo = texel(corner);
    let edge = outline(corner);
    let levels = light_levels(corner);
    let sun = sun_on(corner, levels);
    let mirror = mirrored(corner.position, select(corner.normal, rippled(corner.position), corner.layer == WATER_LAYER), sun);
    let share = mirror.a * levels.x * levels.x;
    var colour = vec4f(mix(albedo.rgb * light(corner.ambient, sun, 1.0, levels), mirror.rgb, share), mix(albedo.a, 1.0, share));
    // From outside at night, a window stands for its room, until one is near enough to look in.
    if corner.layer == WINDOW_LAYER && night() > 0.0 && albedo.a < 0.8 {
        let standing_in = night() * smoothstep(0.85, 1.0, levels.x) * smoothstep(6.0, 24.0, length(corner.position));
        colour = mix(colour, vec4f(colour.rgb * 0.3 + window_light(corner.position, corner.normal), 0.95), standing_in);
    }
    return vec4f(seen(colour.rgb * (1.0 - 0.85 * edge), corner.position), max(colour.a, edge));
}
