// The sky and the air. `sky.rs` works out the light that the air scatters; here it gets its clouds, stars and haze.

const WATER_HAZE = vec3f(0.03, 0.22, 0.36);
// Haze takes three quarters of the light over this many metres, and less than its share nearer by.
const VISIBILITY = 11000.0;
const SEA_LEVEL = 60.0;

// 1 toward the sun, and 0 on the opposite side of the horizon.
fn sunward(direction: vec3f) -> f32 {
    return 0.5 + 0.5 * dot(direction.xz, frame.to_sun.xz) * inverseSqrt(dot(direction.xz, direction.xz) * dot(frame.to_sun.xz, frame.to_sun.xz) + 1e-9);
}

// A rough sky that needs no table. At the horizon it is the true one.
fn haze_colour(direction: vec3f) -> vec3f {
    let side = sunward(direction);
    let low = 1.0 - max(direction.y, 0.0);
    return mix(frame.zenith, frame.horizon + frame.glow * (side * side * side * side * side * side), low * low * low * low);
}

// The air without clouds.
fn clear_sky(direction: vec3f) -> vec3f {
    let size = vec2f(textureDimensions(sky_table));
    let place = sqrt(saturate(vec2f(1.0 - sunward(direction), direction.y)));
    let scattered = textureSampleLevel(sky_table, smoothing, (place * (size - 1.0) + 0.5) / size, 0.0).rgb;
    return mix(haze_colour(direction), scattered, smoothstep(0.0, 0.05, direction.y));
}

fn noise_at(place: vec2f) -> vec4f {
    return textureSampleLevel(patterns, repeating, place, NOISE_PATTERN, 0.0);
}

// With the share of it that is cloud.
fn cloudy_sky(direction: vec3f) -> vec4f {
    let place = direction.xz / (max(direction.y, 0.0) + 0.16) * 0.13 + vec2f(0.37, 0.61) + vec2f(frame.seconds / CLOCK_PERIOD, 0.0);
    let broad = noise_at(place);
    var depth = broad.r - 0.5;
    if RICH != 0u {
        depth += 0.16 * (noise_at(place * 5.0).g - 0.5) + 0.05 * (noise_at(place * 19.0).r - 0.5);
    }
    let cover = smoothstep(0.06, 0.2, depth) * smoothstep(0.02, 0.2, direction.y);
    // A cloud is bright where it thins out toward the sun, and shaded where it is thick.
    let slope = dot(broad.ba - 0.5, frame.to_light.xz);
    let lit = saturate(1.05 - 2.6 * depth - 1.6 * slope);
    let toward = max(dot(direction, frame.to_sun), 0.0);
    let shade = mix(frame.horizon, frame.zenith, 0.35) * 0.9 + frame.cloud_light * 0.14;
    let colour = shade + frame.cloud_light * lit * (0.55 + 0.9 * toward * toward * toward * toward);
    return vec4f(mix(clear_sky(direction), colour, 0.94 * cover), cover);
}

fn submerged(colour: vec3f, distance: f32) -> vec3f {
    let murk = WATER_HAZE * (frame.ambient[3].rgb + 0.5 * frame.sunlight);
    return mix(murk, colour * vec3f(0.45, 0.8, 0.95), exp(-distance / 16.0));
}

// The planner's overlay and the borders, then haze, and fog that hides the rim of what is drawn.
fn seen(surface: vec3f, position: vec3f) -> vec3f {
    var colour = surface;
    let distance = length(position);
    if PLAIN == 0u && frame.overlay.z > 0.0 {
        let tint = textureSampleLevel(overlay, smoothing, (position.xz - frame.overlay.xy) / frame.overlay.z, 0.0);
        colour = colour * (1.0 - tint.a) + tint.rgb * (0.4 + 1.2 * min(luminance(colour), 0.6));
    }
    if is_on(BORDERS) {
        let place = (position + frame.phase).xz;
        let off = abs(vec4f(place, place) - round(vec4f(place / 16.0, place / 128.0)) * vec4f(16.0, 16.0, 128.0, 128.0));
        colour = select(colour, vec3f(2.0, 1.6, 0.0), min(off.x, off.y) < 0.03 + distance * 0.001);
        colour = select(colour, vec3f(2.0, 0.0, 0.1), min(off.z, off.w) < 0.1 + distance * 0.002);
    }
    if is_on(SUBMERGED) {
        return submerged(colour, distance);
    }
    let from_focus = length((position - frame.focus).xz);
    let rim = smoothstep(select(0.75, 0.96, is_on(PARALLEL)), 1.0, from_focus / max(frame.reach - 14.0, 14.0));
    let depth = min(distance, from_focus + 0.12 * distance) / VISIBILITY;
    let haze = select(0.0, 1.0 - exp(-depth * (0.6 + 0.8 * depth)), runs(HAZE) && !is_on(PARALLEL));
    var air = haze_colour(sight_line(position));
    if RICH != 0u {
        // Blue light is scattered first, so that a near hill turns blue and a far one pale.
        air = clear_sky(sight_line(position)) * mix(vec3f(0.62, 0.8, 1.0), vec3f(1.0), max(rim, haze));
    }
    return mix(colour, air, max(rim, haze));
}

fn stars(direction: vec3f) -> f32 {
    let place = direction * 150.0;
    let draw = hash(vec3i(floor(place)));
    return smoothstep(0.98, 1.0, draw) * (1.0 - smoothstep(0.08, 0.34, length(fract(place) - 0.5)));
}

@fragment
fn sky_fragment(screen: Screen) -> @location(0) vec4f {
    let direction = sight_line((frame.from_clip * vec4f(clip_of(screen.uv), 1.0, 1.0)).xyz);
    if is_on(MAGENTA) {
        return vec4f(1.0, 0.0, 1.0, 1.0);
    } else if direction.y <= 0.0 {
        // Earth, for where nothing has loaded yet. It lies no higher than the sea, so that from the air it ends in fog too.
        let drop = max(max(-frame.focus.y, frame.phase.y - SEA_LEVEL), 0.0) + 2.0;
        let ground = direction * drop / max(-direction.y, 1e-5);
        return vec4f(seen(vec3f(0.12, 0.15, 0.08) * (frame.ambient[3].rgb + 0.6 * frame.sunlight), ground), 1.0);
    }
    let air = cloudy_sky(direction);
    let off_the_sun = 1.0 - dot(direction, frame.to_sun);
    var beyond = frame.sunlight * (1.0 - night()) * (30.0 * (1.0 - smoothstep(0.00007, 0.00013, off_the_sun)) + 0.0006 / (off_the_sun + 0.0008));
    if PLAIN == 0u {
        let moon = smoothstep(0.99984, 0.99988, dot(direction, frame.to_light)) * 2.5;
        let dark = smoothstep(0.08, 0.2, -frame.to_sun.y);
        beyond += vec3f(0.85, 0.9, 1.0) * dark * (moon + 2.3 * stars(direction) * smoothstep(0.0, 0.2, direction.y));
    }
    let colour = air.rgb + beyond * (1.0 - air.a);
    return vec4f(select(colour, submerged(colour, 6.0 / direction.y), is_on(SUBMERGED)), 1.0);
}
