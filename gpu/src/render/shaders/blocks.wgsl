// The chunks' quads.

struct Expanded {
    position: vec3f,
    normal: vec3f,
    uv: vec4f,
    openness: f32,
}

// Unpacks one corner of a `Quad`, whose documentation has the layout.
fn expand(quad: vec2u, vertex: u32) -> Expanded {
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

    let uv = pattern_place(pattern_origin(vec2u(quad.y) >> vec2u(16u, 24u)) + local, normal);
    return Expanded(position, normal, vec4f(uv, vec2f(step)), 1.0 - CORNER_SHADE * f32(shades[step.x + 2u * step.y]));
}

// What each block beside a corner takes of its light. Ambient occlusion does half of that where it runs.
const CORNER_SHADE = select(0.2, 0.12, RICH != 0u);

@vertex
fn quad_vertex(@location(0) quad: vec2u, @builtin(vertex_index) vertex: u32) -> Corner {
    let expanded = expand(quad, vertex);
    var corner = corner_of(expanded.position, expanded.normal, quad.y & 255u);
    corner.uv = expanded.uv;
    corner.openness = expanded.openness;
    return corner;
}

@vertex
fn quad_shadow_vertex(@location(0) quad: vec2u, @builtin(vertex_index) vertex: u32) -> @builtin(position) vec4f {
    return frame.to_clip * vec4f(expand(quad, vertex).position, 1.0);
}

// 1 on the edges of the block in sight, and in a wireframe on those of every quad.
fn outline(corner: Corner) -> f32 {
    let half = vec3f(1.0, frame.target_height, 1.0) / 2.0;
    let inside = half - abs(corner.position - frame.target_corner - half);
    let on_edge = dot(step(inside, vec3f(0.02)), vec3f(1.0)) >= 2.0;
    return max(wire(corner), f32(frame.target_height > 0.0 && all(inside > vec3f(-0.004)) && on_edge));
}

// The share of a pixel of a glass block that is pane, and not frame.
fn glazed_share(corner: Corner) -> f32 {
    let blur = max(fwidth(corner.uv.xy), vec2f(1e-4));
    let sharp = share_inside(0.45 - abs(fract(corner.uv.xy) - 0.5), blur);
    return mix(sharp, 0.81, smoothstep(0.1, 0.4, max(blur.x, blur.y)));
}

// An opaque quad. A window among them is that of a sealed building: a pane in front of a dim room.
fn solid(corner: Corner, is_patterned: bool, levels: vec2f) -> Surface {
    var surface = surface_of(corner, is_patterned);
    let glass = glazed_share(corner) * f32(corner.kind.x / 2u == WINDOW_LAYER / 2u);
    surface.levels = levels;
    if corner.kind.x / 2u == WINDOW_LAYER / 2u {
        surface.albedo = frame_colour(CASEMENT) * (1.0 - glass);
        surface.emission = block_window(corner) * glass;
        surface.gloss = glass;
    }
    return surface;
}

// What shows of the room behind a glass block. Rooms are four metres square and one floor high.
fn block_window(corner: Corner) -> vec3f {
    let inside = corner.position + frame.phase - corner.normal * 0.5;
    let draw = hash(vec3i(floor(inside / vec3f(4.0, 3.0, 4.0))) & vec3i(1023));
    return plain_room(draw, corner.normal, 0u);
}

@fragment
fn opaque_fragment(corner: Corner) -> Pixel {
    let levels = light_levels(corner.position, corner.normal, corner.kind.x);
    return output(dimmed(solid(corner, true, levels), 1.0 - 0.85 * outline(corner)));
}

// Beyond the reach of lamps.
@fragment
fn distant_fragment(corner: Corner) -> Pixel {
    return output(dimmed(solid(corner, RICH != 0u, distant_levels(corner.kind.x)), 1.0 - 0.85 * wire(corner)));
}

@fragment
fn translucent_fragment(corner: Corner) -> @location(0) vec4f {
    let edge = outline(corner);
    let glass = glazed_share(corner);
    var surface = matte(corner.position, corner.normal, corner.colour.rgb);
    var opacity = 0.0;
    surface.levels = light_levels(corner.position, corner.normal, corner.kind.x);
    surface.roughness = 0.12;
    if corner.kind.x / 2u == WATER_LAYER / 2u {
        surface.normal = select(corner.normal, rippled(corner.position), corner.kind.x == WATER_LAYER);
        surface.albedo *= WATER_TINT;
        surface.gloss = 1.0;
        opacity = 0.8;
    } else {
        // From outside at night, a window stands for its room, until one is near enough to look in.
        let standing_in = night() * smoothstep(0.85, 1.0, surface.levels.x) * smoothstep(6.0, 24.0, length(corner.position));
        surface.albedo = mix(frame_colour(CASEMENT), surface.albedo * (1.0 - standing_in), glass);
        surface.emission = block_window(corner) * glass * standing_in;
        surface.gloss = glass;
        opacity = mix(1.0, max(0.35, 0.95 * standing_in), glass);
    }
    return blended(dimmed(surface, 1.0 - 0.85 * edge), max(opacity, edge));
}
