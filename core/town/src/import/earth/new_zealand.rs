//! The New Zealand Map Grid, which the projection library lacks. It is a polynomial of complex numbers, and its constants
//! are those that Land Information New Zealand publishes.

use glam::DVec2;

/// As longitude and latitude, and as easting and northing.
const ORIGIN: DVec2 = DVec2::new(173.0, -41.0);
const FALSE_ORIGIN: DVec2 = DVec2::new(2_510_000.0, 6_023_150.0);
const RADIUS: f64 = 6_378_388.0;
/// From latitude, in 100,000 seconds of arc from the origin, to isometric latitude.
const TO_ISOMETRIC: [f64; 10] = [
    0.639_917_507_3,
    -0.135_879_761_3,
    0.063_294_409,
    -0.025_268_53,
    0.011_787_9,
    -0.005_516_1,
    0.002_690_6,
    -0.001_333,
    0.000_67,
    -0.000_34,
];
const TO_GRID: [[f64; 2]; 6] = [
    [0.755_785_322_8, 0.0],
    [0.249_204_646, 0.003_371_507],
    [-0.001_541_739, 0.041_058_56],
    [-0.101_629_07, 0.017_276_09],
    [-0.266_234_89, -0.362_492_18],
    [-0.687_098_3, -1.165_196_7],
];

/// Of a longitude and latitude on its own datum.
pub(super) fn point_at(degrees: DVec2) -> DVec2 {
    let north = (degrees.y - ORIGIN.y) * 0.036;
    let isometric = TO_ISOMETRIC.iter().rev().fold(0.0, |sum, factor| (sum + factor) * north);
    let place = DVec2::new(isometric, (degrees.x - ORIGIN.x).to_radians());
    // `rotate` multiplies complex numbers.
    let grid = TO_GRID.iter().rev().fold(DVec2::ZERO, |sum, &factor| place.rotate(sum + DVec2::from(factor)));
    FALSE_ORIGIN + DVec2::new(grid.y, grid.x) * RADIUS
}

/// Each step corrects the last by what it missed, which leaves a tenth of the error.
pub(super) fn degrees_at(point: DVec2) -> DVec2 {
    const METRES_IN_A_DEGREE: DVec2 = DVec2::new(84_000.0, 111_000.0);
    (0..16).fold(ORIGIN, |degrees, _| degrees + (point - point_at(degrees)) / METRES_IN_A_DEGREE)
}
