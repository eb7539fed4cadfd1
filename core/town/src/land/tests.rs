use super::*;

fn land(seed: u32, settings: &[&str]) -> Land {
    Land::new(&Scenario::default().with_seed(&seed.to_string()).with_settings(settings).unwrap())
}

/// Heights and biomes every 250 m over a square of 50 km.
fn survey(land: &Land, corner: DVec2) -> Vec<(f64, Biome)> {
    (0..40_000)
        .map(|i| land.height_and_biome(corner + DVec2::new((i % 200) as f64, (i / 200) as f64) * 250.0))
        .collect()
}

#[test]
fn every_part_of_the_world_has_sea_mountains_and_all_biomes() {
    for noise in ["terrain.noise=perlin", "terrain.noise=simplex"] {
        for corner in [DVec2::ZERO, DVec2::splat(-60_000.0), DVec2::new(999_000_000.0, -999_000_000.0)] {
            let survey = survey(&land(1, &[noise]), corner);
            let share = |test: &dyn Fn(f64, Biome) -> bool| {
                survey.iter().filter(|(height, biome)| test(*height, *biome)).count() as f64 / survey.len() as f64
            };
            let water = share(&|height, _| height < 59.5);
            let peaks = share(&|height, _| height > 130.0);
            assert!((0.12..0.4).contains(&water), "{noise} at {corner}: {water} water");
            assert!((0.02..0.2).contains(&peaks), "{noise} at {corner}: {peaks} mountains");
            for biome in [Biome::Desert, Biome::Plains, Biome::Taiga] {
                assert!(share(&|_, found| found == biome) > 0.08, "{noise} at {corner}: little {biome:?}");
            }
        }
    }
}

#[test]
fn an_octave_does_not_repeat_after_256_cells() {
    let octaves = Octaves::new(1, Purpose::Hills, crate::scenario::Noise::Perlin, 64.0, 1);
    let mut rng = borough_space::Rng::new(1, Purpose::Hills).with(0);
    let along_lattice = DVec2::from_angle(-rng.between(0.0, std::f64::consts::TAU));
    let points = (0..100).map(|i| DVec2::splat(f64::from(i) * 37.0));
    let change: f64 = points.map(|at| (octaves.at(at) - octaves.at(at + along_lattice * 64.0 * 256.0)).abs()).sum();
    assert!(change > 10.0, "{change}");
}

#[test]
fn desert_is_never_beside_taiga_even_with_the_narrowest_plains() {
    let settings =
        ["biomes.size_m=400", "biomes.desert_above=0.05", "biomes.taiga_below=-0.05", "terrain.wavelength_m=32"];
    let land = land(3, &settings);
    let biomes: Vec<Biome> = (0..100_000).map(|x| land.height_and_biome(DVec2::splat(f64::from(x))).1).collect();
    assert!(biomes.windows(2).filter(|pair| pair[0] != pair[1]).count() > 200);
    assert!(biomes.windows(2).all(|pair| pair[0] == pair[1] || pair.contains(&Biome::Plains)));
}

#[test]
fn the_origin_is_dry_for_every_seed_and_sea_level() {
    for seed in 0..300 {
        let land = land(seed, &[&format!("terrain.sea_level_m={}", 40 + seed % 100), "terrain.relief_m=120"]);
        for point in [DVec2::ZERO, DVec2::splat(70.0), DVec2::new(-100.0, 0.0)] {
            assert!(!land.is_flooded(land.height(point)), "seed {seed}");
        }
    }
}

#[test]
fn no_relief_is_level_ground() {
    assert!(survey(&land(1, &["terrain.relief_m=0"]), DVec2::splat(-9000.0)).iter().all(|(height, _)| *height == 64.0));
}

#[test]
fn a_lattice_has_the_very_bits_of_single_samples() {
    for settings in [&[][..], &["terrain.wavelength_m=32", "terrain.octaves=10"], &["terrain.noise=simplex"]] {
        let land = Land::new(&Scenario::default().with_settings(settings).unwrap());
        for centre in [[0.0, 0.0], [-7000.0, 300.0], [1e9, -1e9]] {
            let lattice = borough_space::work::finish(async |budget| {
                land.lattice(Bounds::around(centre.into(), 200.0), 4.0, budget).await
            });
            let bits = |it: &Sample| [it.height, it.lowland, it.warmth].map(f64::to_bits);
            assert!(
                lattice.map(|point, sample| bits(sample) == bits(&land.sample(point))).values.iter().all(|&same| same)
            );
        }
    }
}
