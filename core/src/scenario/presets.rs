//! The named starting points. City presets leave `terrain` and `biomes` alone, so one seed gives them the same land.

use super::table::{Parameters, Pattern, Paving};

/// A preset's name, and what it changes from the defaults.
type Preset = (&'static str, fn(&mut Parameters));

pub(super) const PRESETS: [Preset; 8] = [
    ("default", |_| {}),
    ("grid", grid),
    ("old-town", old_town),
    ("suburb", suburb),
    ("towers", towers),
    ("village", village),
    ("wilderness", wilderness),
    ("flat", flat),
];

fn grid(p: &mut Parameters) {
    (p.pattern, p.spacing, p.neighbourhood_size) = (Pattern::Grid, 80.0, 320.0);
    (p.min_floors, p.max_floors) = (2, 8);
    (p.core_share, p.courtyard_share) = (0.75, 0.25);
}

fn old_town(p: &mut Parameters) {
    (p.pattern, p.spacing, p.neighbourhood_size) = (Pattern::Organic, 58.0, 260.0);
    (p.street_width, p.main_width, p.pavement, p.paving) = (4.0, 7.0, 2.0, Paving::Cobbles);
    (p.tree_spacing, p.max_slope) = (45.0, 0.14);
    (p.lot_width, p.lot_depth, p.setback) = (11.0, 17.0, 0.0);
    (p.min_floors, p.max_floors, p.core_share) = (2, 5, 0.85);
    (p.centre_coverage, p.edge_coverage, p.courtyard_share) = (0.9, 0.5, 0.08);
    (p.park_share, p.office_share) = (0.05, 0.08);
}

fn suburb(p: &mut Parameters) {
    (p.pattern, p.spacing, p.neighbourhood_size) = (Pattern::CulDeSac, 80.0, 380.0);
    (p.street_width, p.main_width, p.pavement, p.tree_spacing) = (5.0, 9.0, 2.0, 24.0);
    (p.lot_width, p.lot_depth, p.setback, p.gap) = (12.0, 26.0, 5.0, 4.0);
    (p.max_floors, p.core_share) = (3, 0.12);
    (p.centre_coverage, p.edge_coverage, p.courtyard_share) = (0.4, 0.28, 0.0);
    (p.shop_share, p.office_share) = (0.3, 0.1);
}

fn towers(p: &mut Parameters) {
    (p.pattern, p.spacing, p.neighbourhood_size) = (Pattern::Grid, 110.0, 330.0);
    (p.street_width, p.main_width, p.pavement) = (9.0, 15.0, 4.0);
    (p.lot_width, p.lot_depth, p.setback, p.gap) = (17.0, 28.0, 4.0, 8.0);
    (p.min_floors, p.max_floors, p.tower_floors, p.core_share) = (3, 42, 8, 1.0);
    (p.centre_coverage, p.edge_coverage, p.courtyard_share) = (0.55, 0.35, 0.0);
    (p.park_share, p.office_share) = (0.12, 0.7);
}

fn village(p: &mut Parameters) {
    (p.cities, p.houses_per_km2, p.neighbourhood_size) = (false, 220.0, 160.0);
    (p.max_floors, p.setback, p.gap) = (3, 4.0, 8.0);
}

fn wilderness(p: &mut Parameters) {
    p.cities = false;
}

fn flat(p: &mut Parameters) {
    (p.cities, p.relief, p.plant_density, p.trail_width) = (false, 0.0, 0.0, 0.0);
    (p.taiga_below, p.desert_above) = (-2.0, 2.0);
}
