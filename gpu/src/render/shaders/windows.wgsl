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
    lighting: u32,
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
    return select(vec3f(0.06, 0.065, 0.07), vec3f(0.72, 0.71, 0.68), frames == CASEMENT);
}

fn lit_share(lighting: u32) -> f32 {
    return dot(frame.lit_shares, vec4f(vec4u(lighting) == vec4u(0u, 1u, 2u, 3u)));
}

// The light in a room, whose number `draw` is from 0 to 1: daylight from its window, and its lamps if they are on.
fn room_light(draw: f32, normal: vec3f, lighting: u32) -> vec3f {
    let daylight = skylight(normal) + 0.3 * frame.sunlight * max(dot(normal, frame.to_light), 0.0);
    let share = lit_share(lighting);
    let warmth = fract(draw * 17.0);
    let lamps = select(mix(LAMPLIGHT, vec3f(1.0, 0.8, 0.55), warmth), vec3f(0.9, 0.88, 0.74), lighting == WORK) * (0.45 + 1.1 * fract(draw * 59.0));
    // Shops keep their lights on by day.
    let burning = max(night(), 0.3 * f32(lighting == SHOP));
    return daylight * (0.05 + 0.14 * warmth * warmth) + lamps * burning * smoothstep(0.0, 0.02, share * (0.3 + 0.7 * burning) - draw);
}

// The mean colour of what is in a room.
const FURNISHINGS = vec3f(0.56, 0.5, 0.43);

fn plain_room(draw: f32, normal: vec3f, lighting: u32) -> vec3f {
    return FURNISHINGS * room_light(draw, normal, lighting);
}

// The colour that a line of sight meets in a box behind a window. It starts at `offset` from the window's middle, and runs along
// the wall, up it and into the room.
fn in_a_room(offset: vec2f, sight: vec3f, grid: WindowGrid, draw: f32) -> vec3f {
    let half = grid.shares * grid.pitch / 2.0;
    let low = vec3f(-max(grid.pitch.x, 3.2) / 2.0, -half.y - 0.75, 0.0);
    let high = vec3f(-low.x, half.y + 0.3, 2.5 + 2.5 * fract(draw * 7.0));
    let start = vec3f(offset, 0.0);
    let reaches = (select(low, high, sight > vec3f(0.0)) - start) / sight;
    let reach = min(reaches.x, min(reaches.y, reaches.z));
    let point = start + sight * reach;
    var colour = mix(vec3f(0.8, 0.74, 0.62), vec3f(0.62, 0.66, 0.66), fract(draw * 29.0)) * select(1.0, 0.78, reach == reaches.x);
    // Cupboards, shelves and pictures stand side by side along the walls.
    let piece = hash(vec3i(i32(floor((point.x + point.z) * 1.3 + 40.0)), i32(draw * 4096.0), 3));
    let height = point.y - low.y;
    let is_furniture = (piece > 0.4 && height < 3.3 * piece - 1.1) || (piece < 0.14 && abs(height - 1.6) < 0.3);
    colour = select(colour, mix(vec3f(0.2, 0.11, 0.06), vec3f(0.2, 0.24, 0.3), fract(piece * 23.0)), is_furniture);
    if reach == reaches.y {
        let lamp = 1.0 - smoothstep(0.15, 0.3, length(vec2f(point.x, point.z - 0.45 * high.z)));
        colour = select(vec3f(0.3, 0.2, 0.12), vec3f(0.8 + 3.0 * lamp * night()), sight.y > 0.0);
    }
    return colour * (1.15 - 0.12 * point.z);
}

// The share of a pixel of a window that its curtains or its blind cover.
fn drapes(offset: vec2f, grid: WindowGrid, draw: f32) -> f32 {
    let half = grid.shares * grid.pitch / 2.0;
    let drawn = fract(draw * 131.0);
    let covered = vec2f(abs(offset.x) - half.x * (1.5 - 1.3 * drawn), offset.y - half.y * (0.1 + 2.6 * drawn));
    let shares = saturate(covered / max(grid.blur, vec2f(0.01)) + 0.5);
    return max(shares.x * f32(grid.lighting == HOME), shares.y * f32(grid.lighting <= WORK));
}

// A wall with its windows. Each has its own room, and at night its own light.
fn with_windows(wall: Surface, grid: WindowGrid) -> Surface {
    let pixel = window_at(grid);
    let along = vec3f(wall.normal.z, 0.0, -wall.normal.x);
    let middle = wall.position + along * pixel.offset.x - UP * pixel.offset.y + 0.137;
    let draw = hash(vec3i(floor((middle + frame.phase) / 2.0)) & vec3i(2047));
    let blur = max(grid.blur.x, grid.blur.y);
    let light = room_light(draw, wall.normal, grid.lighting);
    var room = FURNISHINGS * light;
    if RICH != 0u {
        let sight = sight_line(wall.position) * mat3x3f(-along, UP, -wall.normal) + 1e-5;
        let cloth = vec3f(0.85, 0.8, 0.7) * (0.8 * light + 0.22 * skylight(wall.normal));
        let inside = mix(in_a_room(pixel.offset, sight, grid, draw) * light, cloth, drapes(pixel.offset, grid, draw));
        room = mix(inside, room, smoothstep(0.25, 0.8, blur));
    }
    // Where a pixel holds several windows, it has their mean.
    let mean = FURNISHINGS * (0.11 * skylight(wall.normal) + vec3f(1.0, 0.72, 0.44) * night() * lit_share(grid.lighting));
    var surface = wall;
    surface.albedo = wall.albedo * (1.0 - pixel.opening) + frame_colour(grid.frames) * (pixel.opening - pixel.glass);
    surface.emission = mix(room, mean, smoothstep(1.5, 4.0, blur)) * pixel.glass;
    surface.sun = mix(wall.sun, max(dot(wall.normal, frame.to_light), 0.0), pixel.opening);
    surface.roughness = mix(wall.roughness, 0.15, step(0.9, pixel.glass));
    surface.gloss = pixel.glass;
    return surface;
}
