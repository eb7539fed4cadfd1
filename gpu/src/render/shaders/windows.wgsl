// The windows of smooth walls, which look the same near and far.

// How windows lie on a wall. Each pair goes along it and up it.
struct WindowGrid {
    // In bays and rows. A window begins at each whole number.
    place: vec2f,
    // The metres from one window to the next, and the share of those that a window takes.
    pitch: vec2f,
    shares: vec2f,
    // The metres that a pixel covers.
    blur: vec2f,
    frames: u32,
}

// What one pixel of such a wall shows.
struct WindowPixel {
    // The shares of it that are no wall, and that are glass.
    opening: f32,
    glass: f32,
    // From the middle of the nearest window, in metres.
    offset: vec2f,
}

// In metres: the width of a frame, and of a bar between two panes.
const FRAME = 0.07;
const BAR = 0.05;

// The share of a pixel that lies more than zero metres inside something.
fn share_inside(depth: vec2f, blur: vec2f) -> f32 {
    let shares = saturate(depth / blur + 0.5);
    return shares.x * shares.y;
}

fn window_at(grid: WindowGrid) -> WindowPixel {
    let offset = (fract(grid.place - grid.shares / 2.0 + 0.5) - 0.5) * grid.pitch;
    let half = grid.shares * grid.pitch / 2.0;
    let blur = max(grid.blur, vec2f(1e-4));
    var depth = half - abs(offset);
    if grid.frames == LANCET {
        // Each side of the arch is a circle around the foot of the other.
        let over = max(offset.y - half.y + 1.73 * half.x, 0.0);
        depth.x = 2.0 * half.x - length(vec2f(abs(offset.x) + half.x, over));
    }
    // A bar that is thinner than a pixel fades, and does not flicker.
    let is_plain = grid.frames == PLAIN_FRAMES;
    let lights = max(round(half.x / select(0.3, 0.62, is_plain)), 1.0);
    let to_a_bar = vec2f(abs(fract((offset.x / half.x + 1.0) * lights / 2.0 + 0.5) - 0.5) * 2.0 * half.x / lights, abs(offset.y - 0.4 * half.y));
    let bars = saturate((BAR / 2.0 - to_a_bar) / blur + 0.5) * min(BAR / blur, vec2f(1.0)) * vec2f(1.0, f32(!is_plain));
    let sharp = vec2f(share_inside(depth, blur), share_inside(depth - FRAME, blur) * (1.0 - bars.x) * (1.0 - bars.y));
    let mean = grid.shares.x * grid.shares.y * vec2f(1.0, 0.76);
    let seen = mix(sharp, mean, smoothstep(0.25, 0.7, max(blur.x / grid.pitch.x, blur.y / grid.pitch.y)));
    return WindowPixel(seen.x, seen.y, offset);
}

fn frame_colour(frames: u32) -> vec3f {
    return select(vec3f(0.06, 0.065, 0.07), vec3f(0.78, 0.77, 0.73), frames == CASEMENT);
}

// A pane with a room behind it. Each window has its own shade, and at night its own light.
fn glass_colour(position: vec3f, normal: vec3f, pixel: WindowPixel, ambient: vec3f, blur: f32) -> vec3f {
    let along = vec3f(normal.z, 0.0, -normal.x);
    let middle = position + along * pixel.offset.x - vec3f(0.0, pixel.offset.y, 0.0) + 0.137;
    let sharpness = 1.0 - smoothstep(1.0, 3.0, blur);
    let draw = mix(0.6, hash(vec3i(floor((middle + frame.phase) / 2.0)) & vec3i(2047)), sharpness);
    let room = ROOM * (0.1 + 0.5 * draw * draw * draw) * ambient;
    let lit = mix(LAMPLIGHT * 0.5 * night(), window_light(middle, normal), sharpness);
    let sight = sight_line(position);
    let away = reflect(sight, normal);
    // Low down it mirrors the houses across the street, which are darker than the sky.
    let mirror = mix(clear_sky(away), frame.horizon, 0.35) * mix(0.4, 1.0, smoothstep(-0.05, 0.45, away.y));
    return mix(room + lit * step(0.001, night()), mirror, 0.12 + mirrored_share(sight, normal));
}
