// What blocks and facets are made of. `materials` has the table and the patterns.

struct Material {
    colour: vec3f,
    pattern: f32,
    // The colour of mortar, stripes or petals.
    accent: vec3f,
    roughness: f32,
    weathering: f32,
    gloss: f32,
    glow: f32,
}

// One corner of a quad or of a facet.
struct Corner {
    @builtin(position) clip: vec4f,
    @location(0) position: vec3f,
    // The place in the pattern, in metres. Then the place in the quad from 0 to 1, or among its windows.
    @location(1) uv: vec4f,
    @location(2) openness: f32,
    @location(3) @interpolate(flat, either) normal: vec3f,
    // Its layer, its role, and a letter's pixels or its windows' frames and lighting.
    @location(4) @interpolate(flat, either) kind: vec4u,
    // With its pattern, and with its roughness.
    @location(5) @interpolate(flat, either) colour: vec4f,
    @location(6) @interpolate(flat, either) accent: vec4f,
    // Its weathering, its gloss and its glow.
    @location(7) @interpolate(flat, either) finish: vec3f,
    // Of windows: their pitch in metres, and their shares of it. Of the inside of a shell: the way to the light.
    @location(8) @interpolate(flat, either) extra: vec4f,
}

fn corner_of(position: vec3f, normal: vec3f, layer: u32) -> Corner {
    let it = materials[layer];
    let finish = vec3f(it.weathering, it.gloss, it.glow);
    return Corner(frame.to_clip * vec4f(position, 1.0), position, vec4f(0.0), 1.0, normal, vec4u(layer, 0u, 0u, 0u), vec4f(it.colour, it.pattern), vec4f(it.accent, it.roughness), finish, vec4f(0.0));
}

// A chunk's corner in a world that repeats every 4,096 m, from the low byte of its x and of its z. Patterns are laid out in that.
fn pattern_origin(chunk: vec2u) -> vec3f {
    let near_zero = vec2f((vec2i(chunk) << vec2u(24u)) >> vec2u(24u)) * 16.0;
    return vec3f(near_zero.x, 0.0, near_zero.y);
}

// The directions in which a pattern runs: level along a wall or a roof, and down it. Both sides of a face get the same.
fn pattern_axes(normal: vec3f) -> mat2x3f {
    let tilt = length(normal.xz);
    if tilt < 0.12 {
        return mat2x3f(vec3f(1.0, 0.0, 0.0), vec3f(0.0, 0.0, 1.0));
    }
    let along = vec3f(normal.z, 0.0, -normal.x) / tilt;
    return mat2x3f(select(along, -along, along.x + 0.37 * along.z < 0.0), cross(along, normal));
}

// In metres. Courses follow from the height alone, so that they meet at a corner.
fn pattern_place(point: vec3f, normal: vec3f) -> vec2f {
    let tilt = length(normal.xz);
    return select(vec2f(dot(point, pattern_axes(normal)[0]), -point.y / tilt), point.xz, tilt < 0.12);
}

// How bright a lamp is.
fn glow() -> f32 {
    return 0.7 + 5.0 * night();
}

// `is_patterned` is false where a pattern would not show.
fn surface_of(corner: Corner, is_patterned: bool) -> Surface {
    let colour = select(corner.colour.rgb, as_it_grows(corner.colour.rgb), corner.kind.x < FIRST_STREET_LAYER);
    var surface = matte(corner.position, corner.normal, colour);
    if is_patterned {
        let texel = textureSample(patterns, repeating, corner.uv.xy / PATTERN_SIDE, i32(corner.colour.a));
        // Lighter bricks and stones are also a little yellower.
        let shade = 1.0 + (2.0 * texel.r - 1.0) * vec3f(0.92, 1.0, 1.04);
        let accent = 2.0 * texel.g - 1.0;
        let slope = 4.0 * texel.ba - 2.008;
        surface.albedo = max(colour * shade + (corner.accent.rgb - colour) * accent, vec3f(0.0)) * ALBEDO;
        surface.sun = saturate(surface.sun - dot(slope, frame.to_light * pattern_axes(corner.normal)) * saturate(6.0 * surface.sun));
        // What slopes upward sees more of the sky.
        surface.albedo *= 1.0 + 0.14 * slope.y * (1.0 - abs(corner.normal.y));
        surface.roughness = saturate(corner.accent.a + accent - 0.25 * (shade.g - 1.0));
    }
    if RICH != 0u {
        // Stains, which rain draws out down a wall.
        let stretch = mix(vec2f(16.0, 32.0), vec2f(32.0), step(0.9, abs(corner.normal.y)));
        let stains = textureSample(patterns, repeating, corner.uv.xy / stretch, NOISE_PATTERN).g - 0.5;
        let patches = textureSample(patterns, repeating, corner.uv.xy / 128.0, NOISE_PATTERN).r - 0.5;
        surface.albedo *= 1.0 + corner.finish.x * (stains * vec3f(0.62, 0.6, 0.56) + patches * vec3f(1.1, 0.75, 0.5));
    }
    surface.openness = clamp(corner.openness, 0.3, 1.0);
    surface.gloss = corner.finish.y;
    surface.emission = corner.colour.rgb * corner.finish.z * glow();
    return surface;
}

// In a wireframe, 1 on the edges of every quad.
fn wire(corner: Corner) -> f32 {
    let pixels = min(corner.uv.zw, 1.0 - corner.uv.zw) / fwidth(corner.uv.zw);
    return select(0.0, saturate(1.2 - min(pixels.x, pixels.y)), is_on(WIREFRAME));
}

fn dimmed(plain: Surface, share: f32) -> Surface {
    var surface = plain;
    surface.albedo *= share;
    surface.emission *= share;
    surface.gloss *= min(share, 1.0);
    return surface;
}
