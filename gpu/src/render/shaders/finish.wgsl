// The passes from the picture to the screen: anti-aliasing, bloom, exposure and tone.

// Brings any light under 1, so that one bright sample cannot outweigh all the others of its pixel.
fn compressed(colour: vec3f) -> vec3f {
    return colour / (1.0 + luminance(colour));
}

fn expanded(colour: vec3f) -> vec3f {
    return colour / max(1.0 - luminance(colour), 0.01);
}

// By a Catmull-Rom spline in five taps, so that the history does not blur as it moves.
fn history_at(uv: vec2f) -> vec3f {
    let middle = floor(uv * frame.size - 0.5) + 0.5;
    let t = uv * frame.size - middle;
    let before = t * (-0.5 + t * (1.0 - 0.5 * t));
    let after = t * t * (-0.5 + 0.5 * t);
    let inner = 1.0 - before - after;
    let near = (middle + t * (0.5 + t * (2.0 - 1.5 * t)) / inner) / frame.size;
    let first = (middle - 1.0) / frame.size;
    let last = (middle + 2.0) / frame.size;
    let sum = history_tap(near) * inner.x * inner.y
        + (history_tap(vec2f(first.x, near.y)) * before.x + history_tap(vec2f(last.x, near.y)) * after.x) * inner.y
        + (history_tap(vec2f(near.x, first.y)) * before.y + history_tap(vec2f(near.x, last.y)) * after.y) * inner.x;
    return max(sum.rgb / sum.a, vec3f(0.0));
}

fn history_tap(uv: vec2f) -> vec4f {
    return vec4f(textureSampleLevel(second_input, smoothing, uv, 0.0).rgb, 1.0);
}

// Reads the picture and the history. Each frame samples another point of every pixel, and is blended with those before. What has
// changed since is forgotten, by keeping the history within the colours around the pixel.
@fragment
fn antialiasing_fragment(screen: Screen) -> @location(0) vec4f {
    let pixel = vec2i(screen.clip.xy);
    let now = compressed(textureLoad(first_input, pixel, 0).rgb);
    var least = now;
    var most = now;
    var nearest = 0.0;
    var moves = 0.0;
    for (var tap = 0; tap < 9 * i32(frame.is_still == 0.0); tap++) {
        let other = clamp(pixel + vec2i(tap % 3, tap / 3) - 1, vec2i(0), vec2i(frame.size) - 1);
        let beside = textureLoad(first_input, other, 0);
        let colour = compressed(beside.rgb);
        moves = max(moves, beside.a);
        least = min(least, colour);
        most = max(most, colour);
        nearest = max(nearest, depth_at(other));
    }
    // The edge of a near thing moves with that thing.
    let then = uv_of(frame.to_last_clip * (frame.from_clip * vec4f(clip_of(screen.uv), nearest, 1.0)));
    var history = compressed(textureLoad(second_input, pixel, 0).rgb);
    var share = frame.history_share;
    if frame.is_still == 0.0 {
        // A rail that is thinner than a pixel is missing from some frames, so the history is trusted a little beyond those colours.
        // That would leave a trail behind people and vehicles, whose motion is not known here.
        let is_steady = max(moves, textureSampleLevel(second_input, smoothing, then, 0.0).a) < 0.1;
        let slack = f32(is_steady) * (0.25 * (most - least) + 0.004);
        history = clamp(compressed(history_at(then)), least - slack, most + slack);
        // What sweeps by quickly needs little smoothing, and would only blur.
        let haste = select(0.6, 0.35 * smoothstep(2.0, 30.0, length((then - screen.uv) * frame.size)), is_steady);
        share *= (1.0 - haste) * f32(all(then == saturate(then)));
    }
    return vec4f(expanded(select(now, mix(now, history, share), share > 0.0)), moves);
}

// The mean of four points around `uv`, so many texels off.
fn blurred(uv: vec2f, texels: f32) -> vec3f {
    let arm = texels / vec2f(textureDimensions(first_input));
    let across = vec2f(arm.x, -arm.y);
    return (textureSampleLevel(first_input, smoothing, uv + arm, 0.0) + textureSampleLevel(first_input, smoothing, uv - arm, 0.0)
        + textureSampleLevel(first_input, smoothing, uv + across, 0.0) + textureSampleLevel(first_input, smoothing, uv - across, 0.0)).rgb / 4.0;
}

// Reads a larger image.
@fragment
fn shrink_fragment(screen: Screen) -> @location(0) vec4f {
    return vec4f(blurred(screen.uv, 1.0), 1.0);
}

// Reads a smaller image, and one of its own size.
@fragment
fn spread_fragment(screen: Screen) -> @location(0) vec4f {
    return vec4f(mix(textureSampleLevel(second_input, smoothing, screen.uv, 0.0).rgb, blurred(screen.uv, 0.75), 0.65), 1.0);
}

const METER_SIDE = 12;
// The eye opens once a picture is darker than this: by day, by night and under a roof. It opens by no more than WIDEST.
const DIM = vec3f(0.08, 0.025, 0.24);
const WIDEST = 3.2;

// Reads the picture and the last exposure. Out of doors that stays near 1, as the sky is exposed for the hour already.
@fragment
fn exposure_fragment() -> @location(0) vec4f {
    var sum = 0.0;
    for (var tap = 0; tap < METER_SIDE * METER_SIDE; tap++) {
        let uv = (vec2f(f32(tap % METER_SIDE), f32(tap / METER_SIDE)) + 0.5) / f32(METER_SIDE);
        sum += sqrt(min(luminance(textureSampleLevel(first_input, smoothing, uv, 0.0).rgb), 1.0));
    }
    let mean = pow(sum / f32(METER_SIDE * METER_SIDE), 2.0);
    let daylight = light_levels(vec3f(0.0), UP, 0u).x;
    let dim = mix(mix(DIM.x, DIM.y, night()), DIM.z, 1.0 - smoothstep(0.6, 0.95, daylight));
    let goal = clamp(pow(dim / max(mean, 1e-4), 0.8), 1.0, WIDEST);
    let last = textureLoad(second_input, vec2i(0), 0).r;
    return vec4f(select(goal, mix(last, goal, frame.adaptation), frame.adaptation < 1.0));
}

struct Exposed {
    @builtin(position) clip: vec4f,
    @location(0) uv: vec2f,
    @location(1) @interpolate(flat, either) exposure: f32,
}

@vertex
fn tone_vertex(@builtin(vertex_index) vertex: u32) -> Exposed {
    let screen = screen_corner(vertex);
    return Exposed(screen.clip, screen.uv, select(1.0, textureLoad(third_input, vec2i(0), 0).r, runs(EXPOSURE)));
}

// The share of all light that the lens scatters.
const BLOOM_SHARE = 0.05;

// Like a film, it has a toe in the shadows, is straight in the middle, and bends over toward white. Very bright colours turn white too.
fn filmic(light: vec3f) -> vec3f {
    let peak = max(light.r, max(light.g, light.b));
    let colour = mix(light, vec3f(peak), 0.02 + 0.35 * saturate((peak - 1.0) / 4.0));
    let toed = colour * (colour + 0.014) / (colour + 0.026) * 1.12;
    let over = max(toed - 0.42, vec3f(0.0));
    return min(toed, vec3f(0.42)) + over * inverseSqrt(1.0 + 2.9 * over * over) / (1.0 + 0.35 * over / (1.0 + over * over));
}

// Reads the picture, its bloom and its exposure.
@fragment
fn tone_fragment(screen: Exposed) -> @location(0) vec4f {
    let pixel = vec2i(screen.clip.xy);
    var colour = textureLoad(first_input, pixel, 0).rgb;
    if RICH == 0u {
        let depth = depth_at(pixel);
        colour = select(colour, seen(colour, position_at(screen.uv, depth)), depth > 0.0);
    }
    if is_on(MAGENTA) || !runs(TONE) {
        return vec4f(colour, 1.0);
    }
    if runs(BLOOM) {
        colour = mix(colour, textureSampleLevel(second_input, smoothing, screen.uv, 0.0).rgb, BLOOM_SHARE);
    }
    // A little noise hides the steps of an 8-bit gradient.
    let grain = 0.993 + 0.014 * fract(52.98292 * fract(dot(screen.clip.xy, vec2f(0.06711056, 0.00583715))));
    return vec4f(filmic(colour * screen.exposure) * grain, 1.0);
}
