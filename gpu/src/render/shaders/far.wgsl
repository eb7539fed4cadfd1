// The far view's tiles: ground, the skirts that close its cracks, the faces of buildings, and prisms.
// Tiles that reach under the chunks are drawn
// by the `cut` entry points, which leave out every column that a chunk shows.

// The tile's north-west column, and its side.
@group(2) @binding(0) var<uniform> tile: vec4i;
@group(2) @binding(1) var heights: texture_2d<u32>;
@group(2) @binding(2) var picture: texture_2d<f32>;

// Skirts reach this many metres down, and two cells more.
const SKIRT = 40.0;

// `place` runs from 0 to 1 across the tile.
fn on_tile(place: vec2f, height: f32) -> vec3f {
    let ground = vec2f(tile.xy - frame.home_chunk * 16) + place * f32(tile.z);
    return frame.home_corner + vec3f(ground.x, height, ground.y);
}

fn height_at(corner: vec2i) -> f32 {
    return f32(textureLoad(heights, corner + 1, 0).r) * HEIGHT_UNIT;
}

struct Ground {
    @builtin(position) clip: vec4f,
    @location(0) position: vec3f,
    @location(1) place: vec2f,
    @location(2) normal: vec3f,
    @location(3) ambient: vec3f,
}

fn ground_at(corner: vec2i, drop: f32) -> Ground {
    let place = vec2f(corner) / f32(CELLS);
    let position = on_tile(place, height_at(corner) - drop);
    let fall = vec2f(height_at(corner - vec2i(1, 0)) - height_at(corner + vec2i(1, 0)), height_at(corner - vec2i(0, 1)) - height_at(corner + vec2i(0, 1)));
    let normal = normalize(vec3f(fall.x, 2.0 * f32(tile.z) / f32(CELLS), fall.y));
    return Ground(frame.to_clip * vec4f(position, 1.0), position, place, normal, skylight(normal));
}

@vertex
fn ground_vertex(@builtin(vertex_index) vertex: u32) -> Ground {
    return ground_at(vec2i(vec2u(vertex % (CELLS + 1u), vertex / (CELLS + 1u))), 0.0);
}

@vertex
fn hill_shadow_vertex(@builtin(vertex_index) vertex: u32) -> @builtin(position) vec4f {
    let corner = vec2i(vec2u(vertex % (CELLS + 1u), vertex / (CELLS + 1u)));
    return frame.to_clip * vec4f(on_tile(vec2f(corner) / f32(CELLS), height_at(corner)), 1.0);
}

// Two triangles for each edge of the ground that lies on the tile's border, and then on any chunk's. A skirt hangs from the border, and from
// every edge between a chunk and the far ground. The upper half of `number` is the ground's grain.
@vertex
fn skirt_vertex(@builtin(vertex_index) number: u32) -> Ground {
    let vertex = number & 0xffffu;
    let stride = 1u << (number >> 16u);
    let squares = CELLS / stride;
    let edge = vertex / 6u;
    let rank = edge / (2u * squares);
    let line = select((rank - 1u) * max(16u * CELLS / u32(tile.z), 1u), rank * CELLS, rank < 2u);
    let along = select(vec2i(1, 0), vec2i(0, 1), (edge & squares) != 0u);
    let first = along * i32(edge % squares * stride) + along.yx * i32(line);
    let middle = on_tile((vec2f(first) + 0.5 * f32(stride) * vec2f(along)) / f32(CELLS), 0.0);
    let across = vec3f(f32(along.y), 0.0, f32(along.x));
    let chunks = u32(chunk_is(MESHED, middle + across)) + u32(chunk_is(MESHED, middle - across));
    let is_hung = chunks == 1u || (chunks == 0u && rank < 2u);
    let corner = select(0u, vertex % 3u + vertex % 6u / 3u, is_hung);
    return ground_at(first + along * i32((corner & 1u) * stride), f32(corner >> 1u) * (SKIRT + f32(tile.z) / 16.0));
}

fn ground_colour(ground: Ground) -> vec4f {
    let texel = textureSample(picture, clamping, ground.place);
    let pixels = abs(fract(ground.place * f32(CELLS) + 0.5) - 0.5) / fwidth(ground.place * f32(CELLS));
    let wire = select(0.0, saturate(1.0 - min(pixels.x, pixels.y)), is_on(WIREFRAME));
    let water = saturate(1.0 - 2.04 * texel.a);
    let normal = normalize(mix(ground.normal, vec3f(0.0, 1.0, 0.0), water));
    let sun = sunshine(ground.position, normal, false) * clear_of_hills(ground.position);
    // The steps of a slope of blocks shade each other.
    let openness = mix(0.72, 1.0, normal.y * normal.y * normal.y * normal.y);
    let levels = vec2f(1.0, sqrt(saturate(2.0 * texel.a - 1.02)) * STREET_GLOW * night());
    var colour = texel.rgb * light(ground.ambient, sun, openness, levels) * (1.0 - 0.85 * wire);
    if water > 0.0 {
        let mirror = mirrored(ground.position, rippled(ground.position), sun);
        colour = mix(colour, mirror.rgb, mirror.a * water);
    }
    return vec4f(seen(colour, ground.position), 1.0);
}

@fragment
fn ground_fragment(ground: Ground) -> @location(0) vec4f {
    return ground_colour(ground);
}

@fragment
fn cut_ground_fragment(ground: Ground) -> @location(0) vec4f {
    let colour = ground_colour(ground);
    // A pixel that is only partly on a chunk is kept, or the backdrop would show through the rest of it.
    let east = 0.5 * dpdx(ground.position);
    let south = 0.5 * dpdy(ground.position);
    let is_under_chunks = chunk_is(MESHED, ground.position + east + south) && chunk_is(MESHED, ground.position - east - south)
        && chunk_is(MESHED, ground.position + east - south) && chunk_is(MESHED, ground.position - east + south);
    if is_under_chunks {
        discard;
    }
    return colour;
}

// A `Prism`, whose documentation has the units.
struct Packed {
    @location(0) front: vec4i,
    @location(1) back: vec4i,
    @location(2) heights: vec4u,
    @location(3) wall: vec4f,
    @location(4) roof: vec4f,
}

struct Prism {
    @builtin(position) clip: vec4f,
    @location(0) position: vec3f,
    @location(1) @interpolate(flat, either) wall: vec3f,
    @location(2) @interpolate(flat, either) roof: vec3f,
    // 0 in the shadow of a hill.
    @location(3) daylight: f32,
}

fn linear(srgb: vec3f) -> vec3f {
    return srgb * (0.0125 + srgb * (0.6822 + srgb * 0.3053));
}

fn middle_of(packed: Packed) -> vec3f {
    return on_tile(vec2f(packed.front.xy + packed.back.xy) / 16384.0, 0.0);
}

// Mirrors the numbering of the corners, so that the first two walls are those that face along `outward`. A flat roof has its ridge
// moved to the far eaves, so that the near slope covers it.
fn facing_corner(packed: Packed, vertex: u32, outward: vec2f) -> u32 {
    let along = vec2f(packed.front.zw - packed.front.xy);
    let across = vec2f(packed.back.xy - packed.front.zw);
    let is_behind = dot(outward, vec2f(-along.y, along.x)) < 0.0;
    let is_before = dot(outward, vec2f(-across.y, across.x)) < 0.0;
    let corner = select(vertex, 15u - vertex, vertex >= 8u && packed.heights.y == packed.heights.z);
    return corner ^ select(0u, 3u, is_behind && corner < 8u) ^ u32(is_before);
}

// Four corners at the foot, four at the eaves, and the two ends of the ridge.
fn unpack(packed: Packed, vertex: u32) -> Prism {
    let corners = mat4x2f(vec2f(packed.front.xy), vec2f(packed.front.zw), vec2f(packed.back.xy), vec2f(packed.back.zw));
    var weights = vec4f(vec4u(vertex & 3u) == vec4u(0u, 1u, 2u, 3u));
    if vertex >= 8u {
        weights = mix(select(vec4f(0.5, 0.0, 0.0, 0.5), vec4f(0.0, 0.5, 0.5, 0.0), vertex == 9u), vec4f(0.25), f32(packed.heights.w) / 256.0);
    }
    let levels = vec3f(packed.heights.xyz) * HEIGHT_UNIT;
    let height = levels[vertex / 4u];
    let position = on_tile(corners * weights / 8192.0, height);
    return Prism(frame.to_clip * vec4f(position, 1.0), position, linear(packed.wall.rgb), linear(packed.roof.rgb), 1.0);
}

@vertex
fn prism_vertex(packed: Packed, @builtin(vertex_index) vertex: u32) -> Prism {
    var prism = unpack(packed, facing_corner(packed, vertex, -middle_of(packed).xz));
    prism.daylight = clear_of_hills(prism.position);
    return prism;
}

// Where chunks have taken over, they cast the shadows.
@vertex
fn prism_shadow_vertex(packed: Packed, @builtin(vertex_index) vertex: u32) -> @builtin(position) vec4f {
    let is_replaced = chunk_is(MESHED, middle_of(packed));
    return unpack(packed, select(facing_corner(packed, vertex, frame.to_light.xz), 0u, is_replaced)).clip;
}

fn prism_colour(prism: Prism) -> vec4f {
    let normal = normalize(cross(dpdy(prism.position), dpdx(prism.position)));
    let is_wall = normal.y < 0.2;
    // The gaps in a crown shade each other.
    let openness = select(select(0.8, 1.0, normal.y > 0.99), 0.75, is_wall);
    let sun = sunshine(prism.position, normal, false) * saturate(prism.daylight) * openness;
    let colour = select(prism.roof, prism.wall, is_wall) * light(skylight(normal), sun, openness, vec2f(1.0, 0.0));
    return vec4f(seen(colour, prism.position), 1.0);
}

@fragment
fn prism_fragment(prism: Prism) -> @location(0) vec4f {
    return prism_colour(prism);
}

@fragment
fn cut_prism_fragment(prism: Prism) -> @location(0) vec4f {
    let colour = prism_colour(prism);
    if chunk_is(MESHED, prism.position) {
        discard;
    }
    return colour;
}

// A `FarFace`, whose documentation has the units.
struct PackedFace {
    @location(0) first: vec4i,
    @location(1) last: vec4i,
    @location(2) heights: vec4u,
    @location(3) colour: vec4u,
    @location(4) windows: vec4u,
}

struct FarFace {
    @builtin(position) clip: vec4f,
    @location(0) position: vec3f,
    // Its place among its windows, and then 0 in the shadow of a hill.
    @location(1) place: vec3f,
    @location(2) @interpolate(flat, either) normal: vec3f,
    @location(3) @interpolate(flat, either) colour: vec3f,
    // The pitch of its windows in metres, and their shares of it.
    @location(4) @interpolate(flat, either) windows: vec4f,
    @location(5) @interpolate(flat, either) ambient: vec3f,
}

fn face_corners(packed: PackedFace) -> mat4x3f {
    let heights = vec4f(packed.heights) * HEIGHT_UNIT;
    let first = vec4f(packed.first) / 8192.0;
    let last = vec4f(packed.last) / 8192.0;
    return mat4x3f(on_tile(first.xy, heights.x), on_tile(first.zw, heights.y), on_tile(last.xy, heights.z), on_tile(last.zw, heights.w));
}

// Which of its corners a vertex of its strip is.
fn face_weights(vertex: u32) -> vec4f {
    return vec4f(vec4u(vertex) == vec4u(0u, 1u, 3u, 2u));
}

@vertex
fn far_face_vertex(packed: PackedFace, @builtin(vertex_index) vertex: u32) -> FarFace {
    let corners = face_corners(packed);
    let position = corners * face_weights(vertex);
    let normal = normalize(cross(corners[2] - corners[0], corners[3] - corners[1]) + vec3f(0.0, 1e-6, 0.0));
    let bays = f32(packed.windows.x);
    let pitch = vec2f(distance(corners[0], corners[3]) / max(bays, 1.0), max(f32(packed.colour.w) / 8.0, 1.0));
    let shares = vec2f(packed.windows.yz) / 255.0;
    // Rows count from the top one, and are 0 or less.
    let over_the_top_row = position.y - corners[1].y + f32(packed.windows.w) / 16.0;
    let place = vec2f(f32(vertex >> 1u) * bays - (1.0 - shares.x) / 2.0, over_the_top_row / pitch.y + shares.y);
    let colour = linear(vec3f(packed.colour.rgb) / 255.0);
    return FarFace(frame.to_clip * vec4f(position, 1.0), position, vec3f(place, clear_of_hills(position)), normal, colour, vec4f(pitch, shares), skylight(normal));
}

// Where chunks have taken over, they cast the shadows.
@vertex
fn far_face_shadow_vertex(packed: PackedFace, @builtin(vertex_index) vertex: u32) -> @builtin(position) vec4f {
    let corners = face_corners(packed);
    let is_replaced = chunk_is(MESHED, corners * vec4f(0.25));
    return frame.to_clip * vec4f(corners * face_weights(select(vertex, 0u, is_replaced)), 1.0);
}

fn far_face_colour(face: FarFace) -> vec4f {
    let blur = fwidth(face.place.xy) * face.windows.xy;
    let daylight = light(face.ambient, sunshine(face.position, face.normal, false) * saturate(face.place.z), 1.0, vec2f(1.0, 0.0));
    if face.windows.z == 0.0 || face.place.y > 0.5 + face.windows.w / 2.0 {
        return vec4f(seen(face.colour * daylight, face.position), 1.0);
    }
    let frames = select(CASEMENT, PLAIN_FRAMES, face.windows.z > 0.7);
    let pixel = window_at(WindowGrid(face.place.xy, face.windows.xy, face.windows.zw, blur, frames));
    let solid = face.colour * (1.0 - pixel.opening) + frame_colour(frames) * (pixel.opening - pixel.glass);
    let glass = glass_colour(face.position, face.normal, pixel, face.ambient, max(blur.x, blur.y));
    return vec4f(seen(solid * daylight + glass * pixel.glass, face.position), 1.0);
}

@fragment
fn far_face_fragment(face: FarFace) -> @location(0) vec4f {
    return far_face_colour(face);
}

@fragment
fn cut_far_face_fragment(face: FarFace) -> @location(0) vec4f {
    let colour = far_face_colour(face);
    // A wall is drawn by the chunk that has the blocks behind it.
    let to_its_blocks = -face.normal * max(abs(face.normal.x), abs(face.normal.z)) / 2.0 * f32(abs(face.normal.y) < 0.02);
    if chunk_is(MESHED, face.position + to_its_blocks) {
        discard;
    }
    return colour;
}
