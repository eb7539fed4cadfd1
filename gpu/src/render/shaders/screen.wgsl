// The passes that light the stored surfaces: sunlight, ambient occlusion, reflections and haze.

// What a pass reads. `steps.rs` says which images the last three are.
@group(2) @binding(0) var depths: texture_2d<f32>;
@group(2) @binding(1) var albedos: texture_2d<f32>;
@group(2) @binding(2) var normals: texture_2d<f32>;
@group(2) @binding(3) var details: texture_2d<f32>;
@group(2) @binding(4) var first_input: texture_2d<f32>;
@group(2) @binding(5) var second_input: texture_2d<f32>;
@group(2) @binding(6) var third_input: texture_2d<f32>;

// The farthest that the lit image can tell, in metres. Its fourth channel holds the distance from the eye.
const FARTHEST = 60000.0;

fn depth_at(pixel: vec2i) -> f32 {
    return textureSampleLevel(depths, unfiltered, (vec2f(pixel) + 0.5) / frame.size, 0.0).r;
}

fn position_of(pixel: vec2i) -> vec3f {
    let inside = clamp(pixel, vec2i(0), vec2i(frame.size) - 1);
    return position_at((vec2f(inside) + 0.5) / frame.size, depth_at(inside));
}

fn normal_of(pixel: vec2i) -> vec3f {
    return normalize(textureLoad(normals, pixel, 0).xyz * 2.0 - 1.0);
}

// Without its emission and its roughness, which only the first pass needs.
fn stored_surface(pixel: vec2i) -> Surface {
    let albedo = textureLoad(albedos, pixel, 0);
    let rest = textureLoad(details, pixel, 0);
    let kind = textureLoad(normals, pixel, 0).a;
    return Surface(position_of(pixel), normal_of(pixel), albedo.rgb, vec3f(0.0), rest.x, albedo.a, rest.yz, 1.0, rest.w, f32(kind > 0.9), f32(kind > 0.1 && kind < 0.9));
}

// Reads the emission. Gives the lit image, which lacks only what one surface does to another.
@fragment
fn sunlight_fragment(screen: Screen) -> @location(0) vec4f {
    let pixel = vec2i(screen.clip.xy);
    let emission = textureLoad(first_input, pixel, 0);
    var surface = stored_surface(pixel);
    surface.emission = emission.rgb;
    surface.roughness = emission.a;
    // A clump's shadow is cast by another card through its middle, so it is read nearer to the sun. Each leaf gets a depth of
    // its own, by its shade, or a shadow would lie in streaks on a card that the sun sees from the side.
    let leaf_depth = 1.4 * (fract(surface.albedo.g * 23.0) - 0.5);
    let shaded_at = surface.position + surface.foliage * (frame.to_light * (0.9 + 0.004 * length(surface.position)) + sight_line(surface.position) * leaf_depth);
    let facing = select(surface.normal, frame.to_light, surface.foliage > 0.5);
    var clear = 0.0;
    if surface.sun > 0.0 {
        clear = soft_shadow(shaded_at, facing, dither(screen.clip.xy));
    }
    return vec4f(shaded(surface, mix(clear, 1.0, 0.12 * surface.foliage)), min(length(surface.position), FARTHEST));
}

// The metres within which one surface shades and lights another, seen from nearby.
const AMBIENT_REACH = 16.0;
const AMBIENT_WAYS = 4;
const AMBIENT_STEPS = 7;

// Reads the lit image, at twice its own size. Walks out from each pixel in a few ways, in ever longer steps. Whatever raises the
// horizon takes that much of the sky, and gives its own light instead. The result is that light, and the share of the sky that is taken.
@fragment
fn ambient_fragment(screen: Screen) -> @location(0) vec4f {
    let pixel = min(vec2i(screen.clip.xy) * 2, vec2i(frame.size) - 1);
    let position = position_of(pixel);
    let normal = normal_of(pixel);
    let uv = (vec2f(pixel) + 0.5) / frame.size;
    let depth = depth_at(pixel);
    let pixel_metres = distance(position_at(uv + vec2f(0.0, 0.01), depth), position) / (0.01 * frame.size.y);
    let farthest = clamp(AMBIENT_REACH / pixel_metres, 12.0, 0.4 * frame.size.y);
    let turn = dither(screen.clip.xy);
    let growth = pow(farthest / 2.0, 1.0 / f32(AMBIENT_STEPS));
    var found = vec4f(0.0);
    for (var way = 0; way < AMBIENT_WAYS * i32(depth > 0.0); way++) {
        let angle = TURN * (f32(way) + turn) / f32(AMBIENT_WAYS);
        var pixels = 2.0 * pow(growth, fract(turn * 4.0 + 0.37 * f32(way) + 0.41 * frame.sample));
        var horizon = 0.08;
        for (var count = 0; count < AMBIENT_STEPS; count++) {
            let other = clamp(pixel + vec2i(round(vec2f(cos(angle), sin(angle)) * pixels)), vec2i(0), vec2i(frame.size) - 1);
            let apart = position_of(other) - position;
            // What stands far in front is a post or a passer-by, and no wall.
            let weight = saturate(1.6 - length(apart) / (5.0 * pixels * pixel_metres)) * saturate(2.0 - length(apart) / (AMBIENT_REACH + 12.0 * pixel_metres));
            let rise = max(dot(apart, normal) / (length(apart) + pixel_metres) - horizon, 0.0) * weight;
            found += vec4f(min(textureLoad(first_input, other, 0).rgb, vec3f(1.5)), 1.0) * rise;
            horizon += rise;
            pixels *= growth;
        }
    }
    return found / f32(AMBIENT_WAYS);
}

// The mean of the nine nearest results that lie on the same surface.
fn ambient_around(pixel: vec2i, surface: Surface) -> vec4f {
    let tolerance = 0.02 + 0.006 * length(surface.position) + surface.foliage;
    var sum = vec4f(0.0);
    var weights = 1e-4;
    for (var tap = 0; tap < 9; tap++) {
        let other = clamp(pixel / 2 + vec2i(tap % 3, tap / 3) - 1, vec2i(0), vec2i(textureDimensions(second_input)) - 1);
        let off = dot(position_of(other * 2) - surface.position, surface.normal) / tolerance;
        let weight = 1.0 / (1.0 + off * off * off * off);
        sum += textureLoad(second_input, other, 0) * weight;
        weights += weight;
    }
    return sum / weights;
}

const MIRROR_STEPS = 26;

// What glass or water mirrors. The ray is followed through the lit image, in ever longer steps and then in halves back to where it
// went behind something. If it leaves the picture, it has the sky.
fn mirrored(surface: Surface) -> vec3f {
    let away = reflect(sight_line(surface.position), surface.normal);
    var found = vec4f(0.0);
    var before = 0.0;
    var stride = (0.25 + 0.008 * length(surface.position)) * (1.0 + 0.45 * fract(0.618034 * frame.sample));
    var halvings = 0;
    let is_wanted = runs(REFLECTIONS) && surface.gloss > 0.1 && !is_on(PARALLEL);
    for (var count = 0; count < MIRROR_STEPS * i32(is_wanted) && halvings < 5; count++) {
        let point = surface.position + away * (before + stride);
        let clip = frame.to_clip * vec4f(point, 1.0);
        let uv = uv_of(clip);
        let margin = min(min(uv.x, 1.0 - uv.x), min(uv.y, 1.0 - uv.y));
        let there = textureLoad(first_input, clamp(vec2i(uv * frame.size), vec2i(0), vec2i(frame.size) - 1), 0);
        let behind = length(point) - there.a * 1.003;
        let is_lost = clip.w < 0.1 || margin < 0.0;
        // Seen flat, the mirror's own pixels may seem to lie in front of the ray.
        let stands_out = dot(normalize(point) * there.a - surface.position, surface.normal) > 0.2 + 0.003 * there.a;
        let is_a_hit = !is_lost && stands_out && behind > 0.0 && behind < 2.5 * stride + 0.3 + 0.05 * before;
        if is_a_hit {
            found = vec4f(there.rgb, smoothstep(0.0, 0.04, margin));
        }
        if is_a_hit || is_lost {
            halvings++;
        } else {
            before += stride;
        }
        stride *= select(1.45, 0.5, halvings > 0);
    }
    return mix(mirrored_sky(surface), found.rgb, found.a);
}

// Reads the lit image and the ambient one, and gives the picture. Its fourth channel marks what moves.
@fragment
fn compose_fragment(screen: Screen) -> @location(0) vec4f {
    let pixel = vec2i(screen.clip.xy);
    var surface = stored_surface(pixel);
    var colour = textureLoad(first_input, pixel, 0).rgb;
    if runs(AMBIENT) {
        let ambient = ambient_around(pixel, surface) * (1.0 - 0.4 * surface.foliage);
        colour += surface.albedo * (ambient.rgb * surface.openness - diffuse_light(surface) * min(1.05 * ambient.a, 0.9));
    }
    colour = mix(max(colour, vec3f(0.0)), mirrored(surface), mirrored_share(surface));
    return vec4f(seen(colour, surface.position), surface.moves);
}

// Water or glass, to be blended over the picture. It reads the lit image.
fn blended(plain: Surface, opacity: f32) -> vec4f {
    let surface = styled(plain);
    let share = mirrored_share(surface);
    let covered = mix(opacity, 1.0, share);
    let own = shaded(surface, hard_shadow(surface.position, surface.normal));
    if RICH == 0u {
        return vec4f(mix(own, mirrored_sky(surface), share / covered), covered);
    }
    return vec4f(seen(mix(own, mirrored(surface), share / covered), surface.position), covered);
}
