//! Which side of the street traffic keeps to.

use borough_town::scenario::{Driving, Scenario};

/// Boxes around the lands that drive on the left, as degrees south, north, west and east. They follow borders only to
/// within some 100 km, so `people.drive_on` overrules them.
#[rustfmt::skip]
const LEFT: &[[f64; 4]] = &[
    // Britain, Ireland and the Channel Islands; Malta; Cyprus.
    [49.9, 61.0, -11.0, 0.9], [51.05, 53.5, 0.9, 1.8], [49.1, 49.8, -2.8, -2.0], [35.7, 36.1, 14.1, 14.6], [34.5, 35.8, 32.2, 34.7],
    // Southern Africa, East Africa and Mauritius.
    [-35.0, -17.3, 11.5, 36.0], [-17.3, -11.0, 24.0, 41.0], [-13.0, -8.5, 29.0, 41.0], [-8.5, 4.0, 30.9, 41.5], [-20.6, -19.9, 57.2, 57.9],
    // South Asia.
    [5.0, 29.5, 63.0, 88.0], [29.5, 34.3, 70.0, 80.0], [20.5, 28.0, 88.0, 93.5],
    // Thailand, Malaysia, Singapore and Indonesia; Hong Kong and Macau.
    [6.0, 15.0, 98.2, 102.6], [14.4, 17.8, 98.7, 104.7], [17.8, 20.0, 98.0, 101.0], [-11.0, 6.8, 95.0, 119.5], [-11.0, 4.5, 119.5, 163.0], [22.1, 22.5, 113.53, 114.45],
    // Japan.
    [24.0, 34.4, 129.4, 142.0], [24.0, 28.0, 123.0, 129.4], [34.4, 41.5, 131.0, 142.5], [41.5, 45.6, 139.3, 146.0],
    // Australia, New Zealand and Fiji.
    [-44.0, -10.0, 112.0, 154.0], [-48.0, -34.0, 166.0, 179.0], [-19.5, -16.0, 176.5, 180.0],
    // Guyana and Suriname; Trinidad to Barbados; Jamaica; the Bahamas.
    [2.0, 8.5, -59.8, -54.05], [10.0, 14.2, -61.9, -59.3], [17.6, 18.6, -78.5, -76.1], [23.4, 27.3, -79.3, -74.0],
];

/// 1 where traffic keeps to the right, which is the `perp` of its direction, and −1 where it keeps to the left.
pub fn driving_side(scenario: &Scenario) -> f64 {
    let is_in_a_box = |[latitude, longitude]: [f64; 2]| {
        LEFT.iter()
            .any(|&[south, north, west, east]| (south..north).contains(&latitude) && (west..east).contains(&longitude))
    };
    match scenario.parameters().driving {
        Driving::Left => -1.0,
        Driving::AsUsual if scenario.origin().is_some_and(is_in_a_box) => -1.0,
        Driving::AsUsual | Driving::Right => 1.0,
    }
}
