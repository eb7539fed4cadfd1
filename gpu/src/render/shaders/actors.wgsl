// People and vehicles. An actor's id decides its build and its colours.

struct Figurine {
    // With its paint, and with the metres that it swings.
    @location(0) position: vec4f,
    @location(1) normal: vec4f,
    // The actor's: with its presence, and with the metres that it has come.
    @location(2) foot: vec4f,
    @location(3) heading: vec4f,
    // Its id, and whether it is a person.
    @location(4) identity: vec2u,
    @location(5) size: vec3f,
}

struct Actor {
    @builtin(position) clip: vec4f,
    @location(0) position: vec3f,
    @location(1) @interpolate(flat, either) normal: vec3f,
    // With its presence.
    @location(2) @interpolate(flat, either) albedo: vec4f,
    // With how much it mirrors.
    @location(3) @interpolate(flat, either) shine: vec4f,
    // With 1 if it is on its way.
    @location(4) @interpolate(flat, either) levels: vec3f,
}

// Metres of two steps, for a person of the model's size.
const STRIDE = 1.35;

// From 0 to 1, for one of an actor's traits.
fn trait_of(figurine: Figurine, which: i32) -> f32 {
    return hash(vec3i(i32(figurine.identity.x), which, 7));
}

// A direction of the model, in the world.
fn turned(figurine: Figurine, direction: vec3f) -> vec3f {
    let right = normalize(cross(figurine.heading.xyz, vec3f(0.0, 1.0, 0.0)));
    return mat3x3f(figurine.heading.xyz, cross(right, figurine.heading.xyz), right) * direction;
}

fn posed(figurine: Figurine) -> vec3f {
    let paint = u32(figurine.position.w);
    let is_optional = paint == PAINT_LONG_HAIR || paint == PAINT_COAT || paint == PAINT_BAG;
    if is_optional && trait_of(figurine, 10 + i32(paint)) > 0.35 {
        return figurine.foot.xyz;
    }
    // One in eight is a child.
    let height = select(0.92 + 0.16 * trait_of(figurine, 0), 0.62 + 1.4 * trait_of(figurine, 1), trait_of(figurine, 1) < 0.125);
    let girth = height * (0.88 + 0.36 * trait_of(figurine, 2) * trait_of(figurine, 3));
    let size = select(figurine.size, vec3f(girth, height, girth), figurine.identity.y == 1u);
    let step = select(sin(6.283 * (figurine.heading.w / (STRIDE * size.y) + trait_of(figurine, 4))), 0.0, figurine.heading.w < 0.0);
    return figurine.foot.xyz + turned(figurine, (figurine.position.xyz + vec3f(step * figurine.normal.w, 0.0, 0.0)) * size);
}

fn srgb_of(bits: u32) -> vec3f {
    return linear(vec3f((vec3u(bits) >> vec3u(16u, 8u, 0u)) & vec3u(255u)) / 255.0);
}

// In the order of `Paint`.
fn paint_of(figurine: Figurine) -> vec3f {
    var skins = array(0xf0c8a8u, 0xe6b48cu, 0xd9a276u, 0xb87c50u, 0x8a5a3au, 0x5e3c28u);
    var hairs = array(0x20180fu, 0x20180fu, 0x4a301cu, 0x7a5230u, 0xc8a45cu, 0xb8b4b0u);
    var tops = array(0xe8e4dcu, 0x2c3c5cu, 0xb8382eu, 0x3c7a56u, 0xe0b040u, 0x5a8cc0u, 0x30302eu, 0xc8b08cu, 0xd880a0u, 0x70508cu, 0xe07838u, 0x8c949cu);
    var trousers = array(0x2c3c5cu, 0x46608cu, 0x26262au, 0x5a5a5eu, 0xa89878u, 0x4c3c30u);
    var cars = array(0xe8e8e6u, 0xe8e8e6u, 0xa8acb2u, 0xa8acb2u, 0x62666cu, 0x26282cu, 0x26282cu, 0x24406eu, 0xa82a24u, 0x5c8cb4u, 0x3c5a46u, 0xd8b040u);
    let hair = hairs[u32(trait_of(figurine, 5) * 6.0)];
    let top = tops[u32(trait_of(figurine, 6) * 12.0)];
    var paints = array(
        skins[u32(trait_of(figurine, 7) * 6.0)], hair, top, trousers[u32(trait_of(figurine, 8) * 6.0)],
        hair, top, tops[u32(trait_of(figurine, 9) * 12.0)], cars[u32(trait_of(figurine, 6) * 12.0)], 0xd8a820u,
        0x1e1e20u, 0xa0a4a8u, 0x222c36u, 0x28343eu, 0xfff4dcu, 0xc81e14u, 0xff2814u, 0x28ff8cu, 0xffb030u, figurine.identity.x,
    );
    return srgb_of(paints[u32(figurine.position.w)]);
}

@vertex
fn actor_shadow_vertex(figurine: Figurine) -> @builtin(position) vec4f {
    return frame.to_clip * vec4f(select(figurine.foot.xyz, posed(figurine), figurine.foot.w > 0.5), 1.0);
}

@vertex
fn actor_vertex(figurine: Figurine) -> Actor {
    let position = posed(figurine);
    let normal = turned(figurine, figurine.normal.xyz);
    let paint = u32(figurine.position.w);
    var albedo = paint_of(figurine);
    let is_driven = f32(figurine.heading.w >= 0.0);
    var shine = albedo * select(select(0.0, is_driven * (0.15 + 5.0 * night()), paint >= PAINT_HEADLAMP), 2.5, paint >= PAINT_RED);
    shine += f32(paint == PAINT_WINDOWS) * night() * vec3f(0.6, 0.55, 0.4);
    // A swatch mostly shines by itself, so that its colour reads in the shade too.
    if paint == PAINT_OWN {
        shine = 0.45 * albedo;
        albedo *= 0.4;
    }

    // All of it has the light of the place where it stands.
    let levels = light_levels(figurine.foot.xyz + UP, UP, FIRST_STREET_LAYER);
    let gloss = select(0.3 * f32(paint == PAINT_BODYWORK), 1.0, paint == PAINT_GLASS || paint == PAINT_WINDOWS);
    return Actor(frame.to_clip * vec4f(position, 1.0), position, normal, vec4f(albedo, figurine.foot.w), vec4f(shine, gloss), vec3f(levels, is_driven));
}

@fragment
fn actor_fragment(actor: Actor) -> Pixel {
    // It fades by leaving pixels out, so that nothing has to be sorted.
    if actor.albedo.a <= dither(actor.clip.xy) {
        discard;
    }
    var surface = matte(actor.position, actor.normal, actor.albedo.rgb);
    surface.emission = actor.shine.rgb;
    surface.gloss = actor.shine.a;
    surface.roughness = select(1.0, 0.3, actor.shine.a > 0.0);
    surface.levels = actor.levels.xy;
    surface.moves = actor.levels.z;
    return output(surface);
}
