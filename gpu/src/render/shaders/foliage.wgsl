// Leaves, as cards that turn to the viewer or to the sun: the clumps of a near tree, and the whole crown of a far one.

struct Card {
    @builtin(position) clip: vec4f,
    @location(0) position: vec3f,
    // From -1 to 1 across the card, and then the place in the pattern of leaves.
    @location(1) uv: vec4f,
    // The way that the leaves face there. It is no unit vector.
    @location(2) normal: vec3f,
    // With its openness.
    @location(3) @interpolate(flat, either) colour: vec4f,
    // Its pattern, how much it narrows to the top, and its lamp level.
    @location(4) @interpolate(flat, either) form: vec3f,
}

// Metres that the wind moves a clump.
const SWAY = 0.07;

// `radii` are level and upright, and `sight` runs from the viewer to the card.
fn card_corner(middle: vec3f, radii: vec2f, sight: vec3f, vertex: u32) -> Card {
    let corner = vec2f(f32(vertex & 1u), f32(vertex >> 1u)) * 2.0 - 1.0;
    let right = normalize(cross(sight, UP) + vec3f(1e-4, 0.0, 0.0));
    let up = cross(right, sight);
    let height = length(radii * vec2f(sight.y, length(sight.xz)));
    let position = middle + right * corner.x * radii.x + up * corner.y * height;
    let bulge = right * corner.x + up * corner.y - 0.6 * sight;
    return Card(frame.to_clip * vec4f(position, 1.0), position, vec4f(corner, corner), bulge, vec4f(1.0), vec3f(f32(LEAF_PATTERN), 0.0, 0.0));
}

fn clump(facet: Facet, vertex: u32, is_a_shadow: bool) -> Card {
    let local = vec3f((facet.a + facet.d).xyz) / (2.0 * FACET_UNIT);
    let radius = f32(facet.d.y - facet.a.y) / (2.0 * FACET_UNIT);
    let draw = hash(facet.a.xyz);
    var middle = facet_origin(facet) + local;
    var turn = TURN * draw;
    if !is_a_shadow {
        // Gusts pass through a whole tree, and each clump has its own tremor. Both repeat with the clock.
        let time = frame.seconds * TURN / CLOCK_PERIOD;
        let gust = sin(380.0 * time + dot((middle + frame.phase).xz, vec2f(120.0, 70.0) * TURN / 4096.0));
        let tremor = sin(vec2f(880.0, 1190.0) * time + 40.0 * draw);
        middle += SWAY * vec3f(gust + 0.5 * tremor.x, 0.4 * tremor.y, 0.5 * gust);
        turn += 0.04 * tremor.x;
    }
    var card = card_corner(middle, vec2f(radius), select(sight_line(middle), -frame.to_light, is_a_shadow), vertex);
    let spun = mat2x2f(cos(turn), sin(turn), -sin(turn), cos(turn)) * card.uv.xy;
    card.uv = vec4f(card.uv.xy, spun * min(radius, 1.25) / PATTERN_SIDE + draw * vec2f(7.0, 13.0));
    card.normal = vec3f(vec3i(facet.a.w, facet.b.w, facet.c.w)) / FACET_UNIT + 0.45 * card.normal;
    card.colour = vec4f(as_it_grows(linear(vec3f(facet.paint.rgb) / 255.0)) * mix(vec3f(0.85, 0.85, 0.9), vec3f(1.2, 1.08, 0.95), fract(draw * 37.0)), f32(facet.d.w) / FACET_UNIT);
    card.form.x = f32(select(LEAF_PATTERN, NEEDLE_PATTERN, (facet.rest.z & 255u) / 2u == NEEDLE_LAYER / 2u));
    return card;
}

@vertex
fn clump_vertex(facet: Facet, @builtin(vertex_index) vertex: u32) -> Card {
    var card = clump(facet, vertex, false);
    if night() > 0.0 {
        card.form.z = light_levels(facet_origin(facet) + vec3f((facet.a + facet.d).xyz) / (2.0 * FACET_UNIT) + 1.3 * vec3f(vec3i(facet.a.w, facet.b.w, facet.c.w)) / FACET_UNIT, UP, 0u).y;
    }
    return card;
}

@vertex
fn clump_shadow_vertex(facet: Facet, @builtin(vertex_index) vertex: u32) -> Card {
    return clump(facet, vertex, true);
}

// Where chunks have taken over, it has no size.
fn crown(packed: Packed, vertex: u32, is_a_shadow: bool) -> Card {
    let levels = vec3f(packed.heights.xyz) * HEIGHT_UNIT;
    let middle = middle_of(packed) + UP * (levels.x + levels.z) / 2.0;
    let radius = length(vec2f(packed.front.xy - packed.back.xy)) / 16384.0 * f32(tile.z);
    let sight = select(sight_line(middle), -frame.to_light, is_a_shadow);
    let radii = vec2f(1.15 * radius, 0.68 * (levels.z - levels.x)) * f32(!chunk_is(MESHED, middle));
    let draw = hash(packed.front.xyz);
    var card = card_corner(middle, radii, sight, vertex);
    card.uv = vec4f(card.uv.xy, card.uv.xy * 0.2 + draw * vec2f(7.0, 13.0));
    card.normal += 0.2 * UP;
    card.colour = vec4f(as_it_grows(linear(packed.wall.rgb)) * mix(vec3f(0.9, 0.88, 0.9), vec3f(1.15, 1.05, 0.95), draw), 0.8);
    // A conifer has its shoulder low down.
    card.form.y = step(levels.y - levels.x, 0.3 * (levels.z - levels.x)) * length(sight.xz);
    return card;
}

@vertex
fn crown_vertex(packed: Packed, @builtin(vertex_index) vertex: u32) -> Card {
    return crown(packed, vertex, false);
}

@vertex
fn crown_shadow_vertex(packed: Packed, @builtin(vertex_index) vertex: u32) -> Card {
    return crown(packed, vertex, true);
}

// The shade of the leaves at a pixel, and whether it has any. They thin out toward the rim, and from afar they leave a disc.
fn leaves_at(card: Card) -> vec2f {
    let texel = textureSample(patterns, repeating, card.uv.zw, i32(card.form.x));
    let from_the_middle = length(card.uv.xy * vec2f(1.0 / (1.0 - card.form.y * (0.35 + 0.55 * card.uv.y)), 1.0));
    return vec2f(2.0 * texel.r, texel.g - mix(0.27, 0.78, smoothstep(0.4, 1.0, from_the_middle)));
}

fn card_pixel(card: Card, shade: f32) -> Pixel {
    let normal = normalize(card.normal);
    var surface = matte(card.position, normal, card.colour.rgb * shade);
    // Some light comes through a leaf from behind.
    surface.sun = saturate(0.35 + 0.6 * dot(normal, frame.to_light));
    surface.openness = card.colour.a;
    surface.levels.y = card.form.z;
    surface.foliage = 1.0;
    return matte_output(surface);
}

@fragment
fn card_fragment(card: Card) -> Pixel {
    let leaves = leaves_at(card);
    if leaves.y < 0.0 {
        discard;
    }
    return card_pixel(card, leaves.x);
}

// A plain disc, for the lowest quality.
@fragment
fn distant_card_fragment(card: Card) -> Pixel {
    let from_the_middle = card.uv.xy * vec2f(1.0 / (1.0 - card.form.y * (0.35 + 0.55 * card.uv.y)), 1.0);
    if dot(from_the_middle, from_the_middle) > 0.52 {
        discard;
    }
    return card_pixel(card, 1.0);
}

@fragment
fn card_shadow_fragment(card: Card) {
    if leaves_at(card).y < 0.0 {
        discard;
    }
}
