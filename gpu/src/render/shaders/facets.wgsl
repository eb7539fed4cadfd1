// The chunks' facets: smooth ground, fittings, trim and shells. They are lit and textured as quads are.

// `Facet`'s documentation has the layout.
struct Facet {
    @location(0) a: vec4i,
    @location(1) b: vec4i,
    @location(2) c: vec4i,
    @location(3) d: vec4i,
    // Its chunk, its base, its layer and its role.
    @location(4) rest: vec4u,
    @location(5) paint: vec4u,
}

const FACET_UNIT = 1024.0;
// Metres from the eye at which a door is wide open, and at which it is shut.
const DOOR_OPEN = 1.5;
const DOOR_SHUT = 3.0;
// Metres from the floor of a lift's car to the eye that rides in it.
const RIDER = 1.62;
const INK = vec3f(0.9, 0.86, 0.74);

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

// About the upright axis, by an angle's cosine and sine.
fn swung(arm: vec3f, turn: vec2f) -> vec3f {
    return vec3f(dot(arm.xz, turn), arm.y, dot(arm.xz, vec2f(-turn.y, turn.x)));
}

@vertex
fn facet_vertex(facet: Facet, @builtin(vertex_index) vertex: u32) -> Corner {
    let origin = facet_origin(facet);
    let local = facet_corner(facet, vertex);
    let role = facet.rest.w & 15u;
    var position = origin + local.xyz;
    var middle = origin + vec3f((facet.a + facet.d).xyz) / (2.0 * FACET_UNIT);
    var normal = normalize(cross(vec3f((facet.d - facet.a).xyz), vec3f((facet.c - facet.b).xyz)) + vec3f(0.0, 1e-3, 0.0));
    // A pattern lies on the ground as it would on a map, and stays on a door that swings.
    var patterned_as = select(normal, UP, role <= SEAM && abs(normal.y) > 0.5);
    var in_facet = vec2f(f32(vertex & 1u), f32(vertex >> 1u));
    var extra = vec4f(0.0);
    let numbers = vec4f(vec4i(facet.a.w, facet.b.w, facet.c.w, facet.d.w)) / FACET_UNIT;

    if role >= WINDOW {
        let metres = vec2f(length(vec3f((facet.b - facet.a).xyz)), f32(facet.c.y - facet.a.y)) / FACET_UNIT;
        extra = vec4f(metres / max(numbers.yw - numbers.xz, vec2f(1e-3)), vec2f(facet.rest.zw >> vec2u(8u)) / 255.0);
        in_facet = mix(numbers.xz, numbers.yw, in_facet);
    } else if role >= OUTSIDE {
        normal = normalize(numbers.xyz);
        extra = vec4f(f32((facet.d.w << 24u) >> 24u), 0.0, f32(facet.d.w >> 8u), 0.0) / 127.0;
        patterned_as = normal;
    } else if role == LEAF {
        // Every piece of a leaf has the same hinge, but not the same height, so only a far one counts.
        let hinge = origin + vec3f(f32(facet.a.w), 0.0, f32(facet.b.w)) / FACET_UNIT;
        let distance = length(vec3f(hinge.x, max(abs(hinge.y) - 3.0, 0.0), hinge.z));
        let angle = 1.55 * numbers.z * (1.0 - smoothstep(DOOR_OPEN, DOOR_SHUT, distance));
        let turn = vec2f(cos(angle), sin(angle));
        position = hinge + swung(position - hinge, turn);
        middle = hinge + swung(middle - hinge, turn);
        normal = swung(normal, turn);
    } else if role == CAR {
        // Each floor has a car. While the eye is in their shaft, they all go with it.
        let deck = origin + vec3f(vec3i(facet.a.w, facet.c.w, facet.b.w)) / FACET_UNIT;
        let rise = select(0.0, -RIDER - deck.y, max(abs(deck.x), abs(deck.z)) < 0.5);
        position.y += rise;
        middle.y += rise;
    }
    normal *= select(1.0, -1.0, dot(normal, sight_line(middle)) > 0.0);
    let across = vec3f(normal.x, 0.0, normal.z) * 0.5;
    if role == SEAM && chunk_is(FINE, middle + across) && chunk_is(FINE, middle - across) {
        position = middle;
    }

    let halves = vec4u(vec4i(facet.a.w, facet.b.w, facet.c.w, facet.d.w) & vec4i(0xffff));
    let in_the_pattern = pattern_origin(vec2u(facet.rest.x) >> vec2u(0u, 8u)) + local.xyz + UP * f32(facet.rest.y);
    var corner = corner_of(position, normal, facet.rest.z & 255u);
    corner.kind = vec4u(corner.kind.x, role, select(halves.xz | (halves.yw << vec2u(16u)), vec2u((facet.rest.w >> 4u) & 15u, facet.paint.a), role >= WINDOW));
    corner.uv = vec4f(pattern_place(in_the_pattern, patterned_as), in_facet);
    corner.openness = select(local.w, 1.0, role >= LEAF);
    corner.colour = vec4f(linear(vec3f(facet.paint.rgb) / 255.0), corner.colour.a);
    // Nothing weathers indoors.
    corner.finish.x *= f32(role != INSIDE);
    corner.extra = extra;
    return corner;
}

fn is_inked(pixels: vec2u, place: vec2f) -> f32 {
    let pixel = vec2u(clamp(place, vec2f(0.0), vec2f(0.999)) * vec2f(f32(LETTER_WIDTH), f32(LETTER_HEIGHT)));
    let bit = pixel.y * LETTER_WIDTH + pixel.x;
    return f32((select(pixels.x, pixels.y, bit > 31u) >> (bit & 31u)) & 1u);
}

// The share of a pixel that a letter covers, by four points in it. `spread` is that pixel's size.
fn ink(corner: Corner, spread: vec2f) -> f32 {
    let a = spread * vec2f(0.375, 0.125);
    let b = spread * vec2f(-0.125, 0.375);
    let pixels = corner.kind.zw;
    let place = corner.uv.zw;
    return (is_inked(pixels, place + a) + is_inked(pixels, place - a) + is_inked(pixels, place + b) + is_inked(pixels, place - b)) / 4.0;
}

// What the colour is multiplied by: the ground in sight has an outline, and a fitting in sight is lighter.
fn singled_out(corner: Corner) -> f32 {
    let offset = corner.position - frame.target_corner - 0.5;
    let inside = 0.5 - max(abs(offset.x), abs(offset.z));
    if frame.target_height == 0.0 || abs(offset.y) > select(1.6, 3.0, corner.kind.y >= OUTSIDE) {
        return 1.0;
    } else if corner.kind.y >= OUTSIDE {
        return 1.0 - 0.85 * shell_outline(corner.position, corner.normal);
    } else if corner.kind.y >= FITTING {
        return select(1.0, 1.6, frame.target_height < 0.0 && inside > -0.35);
    }
    return select(1.0, 0.15, frame.is_aiming_down > 0.0 && frame.target_height > 0.0 && inside > 0.0 && inside < 0.02);
}

// A facet may lie inside the block that it stands for or leans on, where there is no light. It then takes that from the open
// side: from above, or else from in front of it. A shell always looks well in front, and blends two layers of blocks.
fn facet_levels(facet: Corner) -> vec2f {
    let is_a_shell = facet.kind.y >= OUTSIDE;
    let is_inside = facet.kind.y == INSIDE;
    let ahead = select(facet.normal * 0.8, facet.normal * 0.3 + facet.extra.xyz * 1.25, is_inside);
    var places = array(select(-0.25 * UP, ahead - 0.75 * UP, is_a_shell), select(0.45 * UP, ahead + 0.25 * UP, is_a_shell), facet.normal * 0.6 - 0.5 * UP);
    let share = select(0.5, fract(facet.position.y + ahead.y - frame.home_corner.y + 0.5), is_a_shell);
    // The levels, and the sum of their weights.
    var found = vec3f(0.0);
    for (var place = u32(facet.kind.y < FITTING); place < select(3u, 2u, is_a_shell) && (is_a_shell || found.z == 0.0); place++) {
        let levels = light_levels(facet.position + places[place], UP, facet.kind.x);
        found += vec3f(levels, 1.0) * sign(levels.x + levels.y) * (0.001 + select(share, 1.0 - share, place == 0u));
    }
    // A smooth wall's door may hang inside the blocks beside its doorway, and a tree's limbs lie inside those of its leaves.
    let in_the_dark = select(vec2f(select(0.85 * f32(facet.kind.x / 2u == LOG_LAYER / 2u), 1.0, is_a_shell), 0.0), ROOM_LEVELS, is_inside || facet.kind.y == LEAF);
    let levels = select(in_the_dark, min(found.xy / found.z, vec2f(select(1.0, 0.87, is_inside), 1.0)), found.z > 0.0);
    // A pitched roof may lie under its own blocks, in their attic.
    return select(levels, vec2f(1.0, 0.0), facet.kind.y == OUTSIDE && facet.normal.y > 0.15 && facet.normal.y < 0.98);
}

// With its letters or its windows.
fn facet_surface(facet: Corner, levels: vec2f) -> Surface {
    // How fast the place in the facet changes from pixel to pixel.
    let spread = fwidth(facet.uv.zw);
    var surface = surface_of(facet, true);
    surface.levels = levels;
    if facet.kind.y == LETTER {
        let inked = ink(facet, spread);
        surface.albedo = mix(surface.albedo, INK, inked);
        surface.emission = INK * inked * 0.8 * night();
    } else if facet.kind.y >= WINDOW {
        surface = with_windows(surface, WindowGrid(facet.uv.zw, facet.extra.xy, facet.extra.zw, spread * facet.extra.xy, facet.kind.z, facet.kind.w));
    }
    return surface;
}

fn near_facet_surface(facet: Corner) -> Surface {
    return dimmed(facet_surface(facet, facet_levels(facet)), singled_out(facet));
}

@fragment
fn facet_fragment(facet: Corner) -> Pixel {
    return output(near_facet_surface(facet));
}

// Beyond the reach of lamps.
@fragment
fn distant_facet_fragment(facet: Corner) -> Pixel {
    return output(facet_surface(facet, distant_levels(facet.kind.x)));
}

// From out of doors, the far windows of a room are only daylight. So nothing is seen through a whole building, and it can hide others.
@fragment
fn pane_fragment(facet: Corner, @builtin(front_facing) is_seen_from_inside: bool) -> @location(0) vec4f {
    var surface = near_facet_surface(facet);
    let glass = surface.gloss;
    var opacity = mix(0.35, 1.0, smoothstep(PANE_CLEAR, PANE_DARK, length(facet.position)));
    if is_seen_from_inside {
        surface.emission = frame.horizon * 0.45 * glass;
        surface.gloss = 0.0;
        opacity = mix(1.0, 0.03, frame.is_indoors);
    }
    return blended(surface, mix(1.0, opacity, glass));
}
