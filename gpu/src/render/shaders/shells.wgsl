// The facets of shells: smooth walls and roofs, from outside and from inside.

// The sky and lamp light of a room, for where the blocks beside a shell hold none.
const ROOM_LEVELS = vec2f(0.45, 0.6);
// Metres from the eye at which a pane is clear, and at which it is as dark as that of a sealed building.
const PANE_CLEAR = 6.0;
const PANE_DARK = 26.0;

// In true metres along a face and down it, so that courses of bricks and tiles follow it.
fn shell_uv(local: vec3f, normal: vec3f) -> vec2f {
    let tilt = length(normal.xz);
    let along = vec2f(normal.z, -normal.x) / max(tilt, 1e-4);
    // Both sides of a face get the same.
    let forward = select(along, -along, along.x + 0.37 * along.y < 0.0);
    return select(vec2f(dot(local.xz, forward), -local.y / max(tilt, 1e-4)), local.xz, tilt < 0.05);
}

// 1 on the outline of the block in sight, as it falls on the shell that stands for that block.
fn shell_outline(position: vec3f, normal: vec3f) -> f32 {
    let offset = position - frame.target_corner - 0.5;
    let level = normalize(normal.xz + vec2f(1e-6, 0.0));
    let on_a_wall = vec2f(0.5 / max(abs(level.x), abs(level.y)), 0.5) - abs(vec2f(dot(offset.xz, vec2f(level.y, -level.x)), offset.y));
    let is_a_wall = abs(normal.y) < 0.3;
    let depths = select(0.5 - abs(offset.xz), on_a_wall, is_a_wall);
    let inside = min(depths.x, depths.y);
    return f32(frame.target_height > 0.0 && inside > 0.0 && inside < 0.02 && (!is_a_wall || abs(dot(offset.xz, level)) < 1.3));
}

// The light at a point, blended between the two nearest layers of blocks. It is zero inside solid ones.
fn light_around(corner: Corner, point: vec3f) -> vec2f {
    var open = corner;
    open.normal = vec3f(0.0, 1.0, 0.0);
    open.position = point - vec3f(0.0, 0.75, 0.0);
    let lower = light_levels(open);
    open.position.y += 1.0;
    let upper = light_levels(open);
    let share = fract(point.y - frame.home_corner.y + 0.5);
    let weights = vec2f(1.001 - share, 0.001 + share) * sign(vec2f(lower.x + lower.y, upper.x + upper.y));
    return (lower * weights.x + upper * weights.y) / max(weights.x + weights.y, 1e-6);
}

// A shell lies inside the blocks that it stands for, where there is no light. So it takes that from well in front of it.
fn shell_levels(facet: FacetCorner, corner: Corner) -> vec2f {
    let is_inside = facet.kind.y == INSIDE;
    let levels = light_around(corner, facet.position + select(facet.normal * 0.8, facet.normal * 0.3 + facet.extra.xyz * 1.25, is_inside));
    let is_lit = levels.x + levels.y > 0.0;
    return select(select(vec2f(1.0, 0.0), levels, is_lit), select(ROOM_LEVELS, min(levels, vec2f(0.87, 1.0)), is_lit), is_inside);
}

// Its colour, and the share of it that is glass. `spread` is how fast `facet.uv.zw` changes from pixel to pixel.
fn shell_colour(facet: FacetCorner, corner: Corner, albedo: vec3f, spread: vec2f) -> vec4f {
    let levels = shell_levels(facet, corner);
    let sun = sun_on(corner, levels);
    // Lamp light has no direction, which would leave a room without edges.
    let relief = mix(0.86 + 0.14 * abs(facet.normal.y) + 0.08 * abs(facet.normal.z), 1.0, levels.x * levels.x);
    let tint = relief * singled_out(facet);
    if facet.kind.y < WINDOW {
        return vec4f(lit(corner, albedo * tint, sun, levels), 0.0);
    }
    let blur = spread * facet.extra.xy;
    let pixel = window_at(WindowGrid(facet.uv.zw, facet.extra.xy, facet.extra.zw, blur, facet.kind.z));
    let solid = (albedo * (1.0 - pixel.opening) + frame_colour(facet.kind.z) * (pixel.opening - pixel.glass)) * tint;
    let glass = glass_colour(facet.position, facet.normal, pixel, corner.ambient * levels.x * levels.x, max(blur.x, blur.y));
    return vec4f(lit(corner, solid, sun, levels) + glass * pixel.glass * tint, pixel.glass);
}

@fragment
fn pane_fragment(facet: FacetCorner, @builtin(front_facing) is_seen_from_inside: bool) -> @location(0) vec4f {
    let corner = Corner(facet.clip, facet.position, facet.uv, facet.openness, facet.normal, facet.kind.x, facet.ambient, facet.daylight);
    let colour = shell_colour(facet, corner, texel(corner).rgb, fwidth(facet.uv.zw));
    let darkness = select(mix(0.45, 1.0, smoothstep(PANE_CLEAR, PANE_DARK, length(facet.position))), 0.08, is_seen_from_inside);
    return vec4f(seen(colour.rgb, facet.position), mix(1.0, darkness, colour.a));
}
