// The higher qualities store each pixel's surface, and light it in later passes.

struct Pixel {
    // With its openness.
    @location(0) albedo: vec4f,
    // With 1 for foliage, and a third for what moves.
    @location(1) normal: vec4f,
    // Its sun, its levels and its gloss.
    @location(2) details: vec4f,
    // With its roughness.
    @location(3) emission: vec4f,
}

fn output(plain: Surface) -> Pixel {
    let it = styled(plain);
    return Pixel(vec4f(it.albedo, it.openness), vec4f(it.normal * 0.5 + 0.5, it.foliage + it.moves / 3.0), vec4f(it.sun, it.levels, it.gloss), vec4f(it.emission, it.roughness));
}

// For what has no gloss.
fn matte_output(surface: Surface) -> Pixel {
    return output(surface);
}
