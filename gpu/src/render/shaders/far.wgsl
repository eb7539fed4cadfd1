// The far view's tiles: ground, the skirts that close its cracks, the faces of buildings, and prisms.
// Tiles that reach under the chunks are drawn by the `cut` entry points, which leave out every column that a chunk shows.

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
}

fn ground_at(corner: vec2i, drop: f32) -> Ground {
    let place = vec2f(corner) / f32(CELLS);
    let position = on_tile(place, height_at(corner) - drop);
    let fall = vec2f(height_at(corner - vec2i(1, 0)) - height_at(corner + vec2i(1, 0)), height_at(corner - vec2i(0, 1)) - height_at(corner + vec2i(0, 1)));
    let normal = normalize(vec3f(fall.x, 2.0 * f32(tile.z) / f32(CELLS), fall.y));
    return Ground(frame.to_clip * vec4f(position, 1.0), position, place, normal);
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

fn ground_surface(ground: Ground) -> Surface {
    let texel = textureSample(picture, clamping, ground.place);
    let pixels = abs(fract(ground.place * f32(CELLS) + 0.5) - 0.5) / fwidth(ground.place * f32(CELLS));
    let wire = select(0.0, saturate(1.0 - min(pixels.x, pixels.y)), is_on(WIREFRAME));
    let water = saturate(1.0 - 2.04 * texel.a);
    let normal = normalize(mix(ground.normal, rippled(ground.position), water));
    var surface = matte(ground.position, normal, as_it_grows(texel.rgb) * (1.0 - 0.85 * wire) * mix(vec3f(1.0), WATER_TINT, water));
    // The steps of a slope of blocks shade each other.
    surface.openness = mix(0.72, 1.0, normal.y * normal.y * normal.y * normal.y);
    surface.levels.y = sqrt(saturate(2.0 * texel.a - 1.02)) * STREET_GLOW * night();
    surface.gloss = water;
    surface.roughness = mix(1.0, 0.2, water);
    return surface;
}

@fragment
fn ground_fragment(ground: Ground) -> Pixel {
    return output(ground_surface(ground));
}

@fragment
fn cut_ground_fragment(ground: Ground) -> Pixel {
    let colour = output(ground_surface(ground));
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
}

fn middle_of(packed: Packed) -> vec3f {
    return on_tile(vec2f(packed.front.xy + packed.back.xy) / 16384.0, 0.0);
}

// Four corners at the foot, and four at the top.
fn prism_corner(packed: Packed, vertex: u32) -> vec3f {
    let corners = mat4x2f(vec2f(packed.front.xy), vec2f(packed.front.zw), vec2f(packed.back.xy), vec2f(packed.back.zw));
    let height = f32(select(packed.heights.x, packed.heights.z, vertex >= 4u)) * HEIGHT_UNIT;
    return on_tile(corners * vec4f(vec4u(vertex & 3u) == vec4u(0u, 1u, 2u, 3u)) / 8192.0, height);
}

@vertex
fn prism_vertex(packed: Packed, @builtin(vertex_index) vertex: u32) -> Prism {
    let position = prism_corner(packed, vertex);
    return Prism(frame.to_clip * vec4f(position, 1.0), position, linear(packed.wall.rgb), linear(packed.roof.rgb));
}

// Where chunks have taken over, they cast the shadows.
@vertex
fn prism_shadow_vertex(packed: Packed, @builtin(vertex_index) vertex: u32) -> @builtin(position) vec4f {
    return frame.to_clip * vec4f(prism_corner(packed, select(vertex, 0u, chunk_is(MESHED, middle_of(packed)))), 1.0);
}

@fragment
fn prism_fragment(prism: Prism) -> Pixel {
    let normal = normalize(cross(dpdy(prism.position), dpdx(prism.position)));
    if chunk_is(MESHED, prism.position) {
        discard;
    }
    return matte_output(matte(prism.position, normal, select(prism.roof, prism.wall, normal.y < 0.2)));
}

// A `FarFace`, whose documentation has the units.
struct PackedFace {
    @location(0) first: vec4i,
    @location(1) last: vec4i,
    @location(2) heights: vec4u,
    @location(3) colour: vec4u,
    @location(4) windows: vec4u,
    @location(5) lighting: u32,
}

struct FarFace {
    @builtin(position) clip: vec4f,
    @location(0) position: vec3f,
    // Its place among its windows.
    @location(1) place: vec2f,
    @location(2) @interpolate(flat, either) normal: vec3f,
    @location(3) @interpolate(flat, either) colour: vec3f,
    // The pitch of its windows in metres, and their shares of it.
    @location(4) @interpolate(flat, either) windows: vec4f,
    @location(5) @interpolate(flat, either) lighting: u32,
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
    return far_face(packed, vertex);
}

fn far_face(packed: PackedFace, vertex: u32) -> FarFace {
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
    return FarFace(frame.to_clip * vec4f(position, 1.0), position, place, normal, colour, vec4f(pitch, shares), packed.lighting);
}

// Where chunks have taken over, they cast the shadows.
@vertex
fn far_face_shadow_vertex(packed: PackedFace, @builtin(vertex_index) vertex: u32) -> @builtin(position) vec4f {
    let corners = face_corners(packed);
    let is_replaced = chunk_is(MESHED, corners * vec4f(0.25));
    return frame.to_clip * vec4f(corners * face_weights(select(vertex, 0u, is_replaced)), 1.0);
}

// A wall is drawn by the chunk that has the blocks behind it.
fn to_its_blocks(normal: vec3f) -> vec3f {
    return -normal * max(abs(normal.x), abs(normal.z)) / 2.0 * f32(abs(normal.y) < 0.02);
}

fn far_face_pixel(face: FarFace) -> Pixel {
    let blur = fwidth(face.place) * face.windows.xy;
    let has_windows = face.windows.z > 0.0 && face.place.y <= 0.5 + face.windows.w / 2.0;
    let grid = WindowGrid(face.place, face.windows.xy, face.windows.zw, blur, select(CASEMENT, PLAIN_FRAMES, face.windows.z > 0.7), face.lighting);
    var surface = matte(face.position, face.normal, face.colour);
    surface.roughness = 0.8;
    if has_windows {
        surface = with_windows(surface, grid);
    }
    return output(surface);
}

@fragment
fn far_face_fragment(face: FarFace) -> Pixel {
    return far_face_pixel(face);
}

@fragment
fn cut_far_face_fragment(face: FarFace) -> Pixel {
    let colour = far_face_pixel(face);
    if chunk_is(MESHED, face.position + to_its_blocks(face.normal)) {
        discard;
    }
    return colour;
}
