// The lowest quality lights each surface as it is drawn. Haze waits for the last pass, which sees each pixel only once.

struct Pixel {
    @location(0) colour: vec4f,
}

fn output(plain: Surface) -> Pixel {
    let surface = styled(plain);
    return Pixel(vec4f(mix(shaded(surface, 1.0), mirrored_sky(surface), mirrored_share(surface)), 1.0));
}

// For what has no gloss.
fn matte_output(surface: Surface) -> Pixel {
    return Pixel(vec4f(shaded(styled(surface), 1.0), 1.0));
}

// A distant face is lit once, at its corners, and its windows are dark rectangles. Such faces are a few pixels each, so the
// cost of a frame lies in what each hands to its pixels.
struct PlainFace {
    @builtin(position) clip: vec4f,
    // Its place among its windows, and its x and z.
    @location(0) place: vec4f,
    // The light of its wall, with the share of a bay that a window takes.
    @location(1) @interpolate(flat, either) wall: vec4f,
    // The same of a row; the light of a window; the share of its windows that are lit; and the row above which it has none.
    @location(2) @interpolate(flat, either) windows: vec4f,
}

// `shares` is 0 for a face without windows.
fn plain_face(position: vec3f, plain: Surface, place: vec2f, shares: vec2f, lighting: u32, top_row: f32) -> PlainFace {
    var surface = styled(plain);
    let wall = shaded(surface, 1.0);
    surface.albedo = frame_colour(select(CASEMENT, PLAIN_FRAMES, shares.x > 0.7)) * 0.24;
    let window = luminance(0.55 * shaded(surface, 1.0) + 0.02 * frame.horizon);
    return PlainFace(frame.to_clip * vec4f(position, 1.0), vec4f(place, position.xz), vec4f(wall, shares.x), vec4f(shares.y, window, lit_share(lighting), top_row));
}

@vertex
fn plain_facet_vertex(facet: Facet, @builtin(vertex_index) vertex: u32) -> PlainFace {
    let origin = facet_origin(facet);
    let middle = origin + vec3f((facet.a + facet.d).xyz) / (2.0 * FACET_UNIT);
    let layer = facet.rest.z & 255u;
    let role = facet.rest.w & 15u;
    var normal = normalize(cross(vec3f((facet.d - facet.a).xyz), vec3f((facet.c - facet.b).xyz)) + vec3f(0.0, 1e-3, 0.0));
    normal *= select(1.0, -1.0, dot(normal, sight_line(middle)) > 0.0);
    let colour = linear(vec3f(facet.paint.rgb) / 255.0);
    var surface = matte(middle, normal, select(colour, as_it_grows(colour), layer < FIRST_STREET_LAYER));
    surface.levels = select(distant_levels(layer), ROOM_LEVELS, role == INSIDE);
    surface.emission = colour * glow() * f32(layer / 2u == LAMP_LAYER / 2u);
    let place = mix(vec2f(vec2i(facet.a.w, facet.c.w)), vec2f(vec2i(facet.b.w, facet.d.w)), vec2f(f32(vertex & 1u), f32(vertex >> 1u))) / FACET_UNIT;
    let shares = vec2f(facet.rest.zw >> vec2u(8u)) / 255.0;
    return plain_face(origin + facet_corner(facet, vertex).xyz, surface, place, shares, facet.paint.a, 1e6);
}

@vertex
fn plain_far_face_vertex(packed: PackedFace, @builtin(vertex_index) vertex: u32) -> PlainFace {
    let face = far_face(packed, vertex);
    let surface = matte(face_corners(packed) * vec4f(0.25), face.normal, face.colour);
    var plain = plain_face(face.position, surface, face.place, face.windows.zw, face.lighting, 0.5 + face.windows.w / 2.0);
    plain.place += vec4f(0.0, 0.0, to_its_blocks(face.normal).xz);
    return plain;
}

fn plain_face_pixel(face: PlainFace) -> Pixel {
    let shares = vec2f(face.wall.w, face.windows.x);
    let bay = face.place.xy - shares / 2.0 + 0.5;
    let blur = max(fwidth(face.place.xy), vec2f(1e-4));
    let sharpness = saturate(1.55 - 2.2 * max(blur.x, blur.y)) * sign(shares.x);
    let opening = mix(shares.x * shares.y, share_inside(shares / 2.0 - abs(fract(bay) - 0.5), blur), sharpness) * step(face.place.y, face.windows.w);
    var window = face.windows.y * vec3f(0.92, 1.0, 1.12);
    if PLAIN == 0u {
        let draw = hash(vec3i(vec2i(floor(bay)), i32(64.0 * shares.x)));
        window += FURNISHINGS * vec3f(0.8, 0.58, 0.35) * night() * mix(face.windows.z, step(draw, face.windows.z), sharpness);
    }
    return Pixel(vec4f(mix(face.wall.rgb, window, opening), 1.0));
}

@fragment
fn plain_face_fragment(face: PlainFace) -> Pixel {
    return plain_face_pixel(face);
}

@fragment
fn cut_plain_face_fragment(face: PlainFace) -> Pixel {
    let pixel = plain_face_pixel(face);
    if chunk_is(MESHED, vec3f(face.place.z, 0.0, face.place.w)) {
        discard;
    }
    return pixel;
}
