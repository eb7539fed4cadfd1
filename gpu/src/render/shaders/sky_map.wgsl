// Paints the environment map, whenever the sun has moved. Alpha is the cover of cloud. The first six texels, which lie
// outside the disc, hold the light that the whole map sheds on each facing.

fn noise(place: vec2f, octave: i32) -> f32 {
    let cell = vec3i(vec2i(floor(place)), octave);
    let share = smoothstep(vec2f(0.0), vec2f(1.0), fract(place));
    let north = mix(hash(cell), hash(cell + vec3i(1, 0, 0)), share.x);
    return mix(north, mix(hash(cell + vec3i(0, 1, 0)), hash(cell + vec3i(1, 1, 0)), share.x), share.y);
}

fn cloud_depth(start: vec2f, octaves: i32) -> f32 {
    var place = start;
    var depth = 0.0;
    var weight = 0.5;
    for (var octave = 0; octave < octaves; octave++) {
        depth += weight * (noise(place, octave) - 0.5);
        place = mat2x2f(1.7, 1.2, -1.2, 1.7) * place;
        weight *= 0.52;
    }
    return depth;
}

fn cloudy_sky(direction: vec3f) -> vec4f {
    let place = direction.xz / (direction.y + 0.14) * 1.5 + vec2f(3.7, 11.3);
    let depth = cloud_depth(place, 6);
    let cover = smoothstep(0.03, 0.17, depth) * smoothstep(0.015, 0.16, direction.y);
    // A cloud is bright where less of it lies between there and the sun.
    let shaded = saturate(0.25 + 4.0 * cloud_depth(place + frame.to_light.xz * 0.22, 3) + 1.2 * depth);
    let lit = frame.horizon * 0.6 + frame.sunlight * 0.85 + frame.glow * (0.5 + 0.4 * dot(direction, frame.to_sun));
    let colour = mix(lit, mix(frame.horizon, frame.zenith, 0.2) * 0.9 + frame.sunlight * 0.16, 0.85 * shaded);
    return vec4f(mix(clear_sky(direction), colour, 0.95 * cover), cover);
}

fn light_on(face: u32) -> vec3f {
    let normal = vec3f(vec3u(face / 2u) == vec3u(0u, 1u, 2u)) * (f32(face & 1u) * 2.0 - 1.0);
    var from_the_sky = vec3f(0.0);
    var on_the_ground = vec3f(0.0);
    // A spiral of evenly spread directions.
    for (var i = 0.5; i < 48.0; i += 1.0) {
        let y = i / 48.0;
        let direction = vec3f(vec2f(cos(i * 2.39996), sin(i * 2.39996)) * sqrt(1.0 - y * y), y).xzy;
        let light = cloudy_sky(direction).rgb / 24.0;
        from_the_sky += light * max(dot(direction, normal), 0.0);
        on_the_ground += light * y;
    }
    let bounced = (on_the_ground + frame.sunlight * max(frame.to_light.y, 0.0)) * vec3f(0.3, 0.27, 0.2);
    let light = from_the_sky + bounced * (0.5 - 0.5 * normal.y);
    // Eyes get used to the blue of shade.
    return mix(light, vec3f(dot(light, vec3f(0.3, 0.5, 0.2))), 0.5) * (0.8 + 1.5 * night());
}

@fragment
fn sky_map_fragment(screen: Screen) -> @location(0) vec4f {
    if screen.clip.y < 1.0 && screen.clip.x < 6.0 {
        return vec4f(light_on(u32(screen.clip.x)) / SKY_RANGE, 1.0);
    }
    let place = screen.place * vec2f(1.0, -1.0) / 0.99;
    let inward = max(1.0 - length(place), 0.0);
    let y = inward * inward * (2.0 - inward * inward);
    let sky = cloudy_sky(vec3f(normalize(place) * sqrt(1.0 - y * y), y).xzy);
    return vec4f(sky.rgb / SKY_RANGE, sky.a);
}
