// The chunks' facets: smooth ground and fittings. They are lit and textured as quads are.

// `Facet`'s documentation has the layout.
struct Facet {
    @location(0) a: vec4i,
    @location(1) b: vec4i,
    @location(2) c: vec4i,
    @location(3) d: vec4i,
    // Its chunk, its base, its layer and its role.
    @location(4) rest: vec4u,
}

const FACET_UNIT = 1024.0;
// Smooth ground may lie inside the block that it stands for, where there is no light. So it takes that from above.
const LIGHT_LIFT = vec3f(0.0, 0.45, 0.0);

fn facet_origin(facet: Facet) -> vec3f {
    let chunk = ((vec2i(vec2u(facet.rest.x) >> vec2u(0u, 8u)) - frame.home_chunk + 128) & vec2i(255)) - 128;
    return frame.home_corner + vec3f(f32(chunk.x) * 16.0, f32(facet.rest.y), f32(chunk.y) * 16.0);
}

// From its origin, and then its openness.
fn facet_corner(facet: Facet, vertex: u32) -> vec4f {
    let is_odd = (vertex & 1u) == 1u;
    return vec4f(select(select(facet.a, facet.b, is_odd), select(facet.c, facet.d, is_odd), vertex > 1u)) / FACET_UNIT;
}

@vertex
fn facet_shadow_vertex(facet: Facet, @builtin(vertex_index) vertex: u32) -> @builtin(position) vec4f {
    return frame.to_clip * vec4f(facet_origin(facet) + facet_corner(facet, vertex).xyz, 1.0);
}

// The place in the quad carries the facet's role, in place of its second coordinate.
@vertex
fn facet_vertex(facet: Facet, @builtin(vertex_index) vertex: u32) -> Corner {
    let origin = facet_origin(facet);
    let local = facet_corner(facet, vertex);
    let middle = origin + vec3f((facet.a + facet.d).xyz) / (2.0 * FACET_UNIT);
    var normal = normalize(cross(vec3f((facet.d - facet.a).xyz), vec3f((facet.c - facet.b).xyz)) + vec3f(0.0, 1e-3, 0.0));
    normal *= select(1.0, -1.0, dot(normal, sight_line(middle)) > 0.0);

    let size = abs(normal);
    let upright = vec2f(select(local.x, local.z, size.x > size.z), -local.y);
    let uv = select(upright, local.xz, size.y > max(size.x, size.z));
    let across = vec3f(normal.x, 0.0, normal.z) * 0.5;
    let is_needless = facet.rest.w == SEAM && chunk_is(FINE, middle + across) && chunk_is(FINE, middle - across);
    let position = select(origin + local.xyz, middle, is_needless);
    let role = vec2f(0.0, f32(facet.rest.w));
    return Corner(frame.to_clip * vec4f(position, 1.0), position, vec4f(uv, role), local.w, normal, facet.rest.z, skylight(normal));
}

// What the colour is multiplied by: the ground in sight has an outline, and a fitting in sight is lighter.
fn singled_out(corner: Corner) -> f32 {
    let offset = corner.position - frame.target_corner - 0.5;
    let inside = 0.5 - max(abs(offset.x), abs(offset.z));
    if frame.target_height == 0.0 || abs(offset.y) > 1.2 {
        return 1.0;
    } else if corner.uv.w > f32(FITTING) - 0.5 {
        return select(1.0, 1.7, frame.target_height < 0.0 && inside > -0.35);
    }
    return select(1.0, 0.15, frame.target_height > 0.0 && inside > 0.0 && inside < 0.02);
}

@fragment
fn facet_fragment(corner: Corner) -> @location(0) vec4f {
    let albedo = texel(corner).rgb * singled_out(corner);
    var above = corner;
    above.position += LIGHT_LIFT;
    above.normal = vec3f(0.0, 1.0, 0.0);
    return shaded(corner, albedo, light_levels(above));
}
