// The chunks' facets: smooth ground, fittings, trim and shells. They are lit and textured as quads are.

// `Facet`'s documentation has the layout.
struct Facet {
    @location(0) a: vec4i,
    @location(1) b: vec4i,
    @location(2) c: vec4i,
    @location(3) d: vec4i,
    // Its chunk, its base, its layer and its role.
    @location(4) rest: vec4u,
}

struct FacetCorner {
    @builtin(position) clip: vec4f,
    @location(0) position: vec3f,
    // The place in the texture. Then the place in the facet from 0 to 1, or among its windows.
    @location(1) uv: vec4f,
    @location(2) openness: f32,
    @location(3) @interpolate(flat, either) normal: vec3f,
    // Its layer, its role, and a letter's pixels.
    @location(4) @interpolate(flat, either) kind: vec4u,
    @location(5) @interpolate(flat, either) ambient: vec3f,
    @location(6) daylight: f32,
    // Of windows: their pitch in metres, and their shares of it. Of the inside of a shell: the way to the light.
    @location(7) @interpolate(flat, either) extra: vec4f,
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
fn facet_vertex(facet: Facet, @builtin(vertex_index) vertex: u32) -> FacetCorner {
    let origin = facet_origin(facet);
    let local = facet_corner(facet, vertex);
    let role = facet.rest.w & 15u;
    var position = origin + local.xyz;
    var middle = origin + vec3f((facet.a + facet.d).xyz) / (2.0 * FACET_UNIT);
    var normal = normalize(cross(vec3f((facet.d - facet.a).xyz), vec3f((facet.c - facet.b).xyz)) + vec3f(0.0, 1e-3, 0.0));
    let size = abs(normal);
    var uv = select(vec2f(select(local.x, local.z, size.x > size.z), -local.y), local.xz, size.y > max(size.x, size.z));

    var in_facet = vec2f(f32(vertex & 1u), f32(vertex >> 1u));
    var extra = vec4f(0.0);
    let numbers = vec4f(vec4i(facet.a.w, facet.b.w, facet.c.w, facet.d.w)) / FACET_UNIT;

    if role >= WINDOW {
        let metres = vec2f(length(vec3f((facet.b - facet.a).xyz)), f32(facet.c.y - facet.a.y)) / FACET_UNIT;
        extra = vec4f(metres / max(numbers.yw - numbers.xz, vec2f(1e-3)), vec2f(facet.rest.zw >> vec2u(8u)) / 255.0);
        in_facet = mix(numbers.xz, numbers.yw, in_facet);
        uv = shell_uv(local.xyz, normal);
    } else if role >= OUTSIDE {
        normal = normalize(numbers.xyz);
        extra = vec4f(f32((facet.d.w << 24u) >> 24u), 0.0, f32(facet.d.w >> 8u), 0.0) / 127.0;
        uv = shell_uv(local.xyz, normal);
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
    let kind = vec4u(facet.rest.z & 255u, role, select(halves.xz | (halves.yw << vec2u(16u)), vec2u((facet.rest.w >> 4u) & 15u), role >= WINDOW));
    let place = vec4f(uv, in_facet);
    return FacetCorner(frame.to_clip * vec4f(position, 1.0), position, place, select(local.w, 1.0, role >= LEAF), normal, kind, skylight(normal), clear_of_hills(position), extra);
}

fn is_inked(pixels: vec2u, place: vec2f) -> f32 {
    let pixel = vec2u(clamp(place, vec2f(0.0), vec2f(0.999)) * vec2f(f32(LETTER_WIDTH), f32(LETTER_HEIGHT)));
    let bit = pixel.y * LETTER_WIDTH + pixel.x;
    return f32((select(pixels.x, pixels.y, bit > 31u) >> (bit & 31u)) & 1u);
}

// The share of a pixel that a letter covers, by four points in it. `spread` is that pixel's size.
fn ink(corner: FacetCorner, spread: vec2f) -> f32 {
    let a = spread * vec2f(0.375, 0.125);
    let b = spread * vec2f(-0.125, 0.375);
    let pixels = corner.kind.zw;
    let place = corner.uv.zw;
    return (is_inked(pixels, place + a) + is_inked(pixels, place - a) + is_inked(pixels, place + b) + is_inked(pixels, place - b)) / 4.0;
}

// What the colour is multiplied by: the ground in sight has an outline, and a fitting in sight is lighter.
fn singled_out(corner: FacetCorner) -> f32 {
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

fn as_corner(facet: FacetCorner) -> Corner {
    return Corner(facet.clip, facet.position, facet.uv, facet.openness, facet.normal, facet.kind.x, facet.ambient, facet.daylight);
}

// A facet may lie inside the block that it stands for or leans on, where there is no light. It then takes that from the open
// side: from above, or else from in front of it. A shell always looks well in front, and blends two layers of blocks.
fn facet_levels(facet: FacetCorner) -> vec2f {
    let is_a_shell = facet.kind.y >= OUTSIDE;
    let is_inside = facet.kind.y == INSIDE;
    let up = vec3f(0.0, 1.0, 0.0);
    let ahead = select(facet.normal * 0.8, facet.normal * 0.3 + facet.extra.xyz * 1.25, is_inside);
    var places = array(select(-0.25 * up, ahead - 0.75 * up, is_a_shell), select(0.45 * up, ahead + 0.25 * up, is_a_shell), facet.normal * 0.6 - 0.5 * up);
    let share = select(0.5, fract(facet.position.y + ahead.y - frame.home_corner.y + 0.5), is_a_shell);
    var open = as_corner(facet);
    open.normal = up;
    // The levels, and the sum of their weights.
    var found = vec3f(0.0);
    for (var place = u32(facet.kind.y < FITTING); place < select(3u, 2u, is_a_shell) && (is_a_shell || found.z == 0.0); place++) {
        open.position = facet.position + places[place];
        let levels = light_levels(open);
        found += vec3f(levels, 1.0) * sign(levels.x + levels.y) * (0.001 + select(share, 1.0 - share, place == 0u));
    }
    // A smooth wall's door may hang inside the blocks beside its doorway.
    let in_the_dark = select(vec2f(f32(is_a_shell), 0.0), ROOM_LEVELS, is_inside || facet.kind.y == LEAF);
    return select(in_the_dark, min(found.xy / found.z, vec2f(select(1.0, 0.87, is_inside), 1.0)), found.z > 0.0);
}

// Lamp light has no direction, which would leave a room without edges.
fn relief(facet: FacetCorner, levels: vec2f) -> f32 {
    let upward = select(facet.normal.y, abs(facet.normal.y), facet.kind.y >= OUTSIDE);
    return mix(0.76 + 0.24 * upward + 0.14 * abs(facet.normal.z), 1.0, levels.x * levels.x);
}

// Its colour, and the share of it that is glass. `spread` is how fast `facet.uv.zw` changes from pixel to pixel.
fn facet_colour(facet: FacetCorner, texture: vec3f, spread: vec2f, sun: f32, levels: vec2f, tint: f32) -> vec4f {
    var albedo = texture;
    var glass = vec4f(0.0);
    if facet.kind.y == LETTER {
        albedo = mix(albedo, INK * (1.0 + 2.0 * night()), ink(facet, spread));
    } else if facet.kind.y >= WINDOW {
        let blur = spread * facet.extra.xy;
        let pixel = window_at(WindowGrid(facet.uv.zw, facet.extra.xy, facet.extra.zw, blur, facet.kind.z));
        albedo = albedo * (1.0 - pixel.opening) + frame_colour(facet.kind.z) * (pixel.opening - pixel.glass);
        glass = vec4f(glass_colour(facet.position, facet.normal, pixel, facet.ambient * levels.x * levels.x, max(blur.x, blur.y)), 1.0) * pixel.glass;
    }
    return vec4f(seen((lit(as_corner(facet), albedo, sun, levels) + glass.rgb) * tint, facet.position), glass.a);
}

fn near_facet_colour(facet: FacetCorner) -> vec4f {
    let corner = as_corner(facet);
    let texture = texel(corner).rgb;
    let spread = fwidth(facet.uv.zw);
    let levels = facet_levels(facet);
    return facet_colour(facet, texture, spread, sun_on(corner, levels), levels, relief(facet, levels) * singled_out(facet));
}

@fragment
fn facet_fragment(facet: FacetCorner) -> @location(0) vec4f {
    return vec4f(near_facet_colour(facet).rgb, 1.0);
}

// Beyond the reach of lamps, where a texel is smaller than a pixel and a person's shadow hardly larger.
@fragment
fn distant_facet_fragment(facet: FacetCorner) -> @location(0) vec4f {
    let texture = textureSample(blocks, repeating, facet.uv.xy, facet.kind.x).rgb;
    let sun = sunshine(facet.position, facet.normal, false) * saturate(facet.daylight);
    return vec4f(facet_colour(facet, texture, fwidth(facet.uv.zw), sun, distant_levels(as_corner(facet)), 1.0).rgb, 1.0);
}

@fragment
fn pane_fragment(facet: FacetCorner, @builtin(front_facing) is_seen_from_inside: bool) -> @location(0) vec4f {
    let colour = near_facet_colour(facet);
    let darkness = select(mix(0.55, 1.0, smoothstep(PANE_CLEAR, PANE_DARK, length(facet.position))), 0.08, is_seen_from_inside);
    return vec4f(colour.rgb, mix(1.0, darkness, colour.a));
}
