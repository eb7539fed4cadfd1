//! The named starting points. City presets leave `terrain` and `biomes` alone, so one seed gives them the same land.

use super::parameter::table::{Parameters, Parking, Pattern, Paving};

#[derive(Debug)]
pub(super) struct Preset {
    pub(super) name: &'static str,
    /// What it changes in a generator's defaults, each with the generator from which that holds.
    pub(super) changes: &'static [Change],
}

type Change = (u32, fn(&mut Parameters));

impl Preset {
    pub(super) fn first_generator(&self) -> u32 {
        self.changes[0].0
    }
}

impl PartialEq for Preset {
    fn eq(&self, other: &Self) -> bool {
        self.name == other.name
    }
}

pub(super) static PRESETS: [Preset; 12] = [
    Preset { name: "default", changes: &[(1, |_| {}), (2, |p| p.diagonals = 4)] },
    Preset { name: "grid", changes: &[(1, grid), (2, grid_2)] },
    Preset { name: "old-town", changes: &[(1, old_town), (2, old_town_2)] },
    Preset { name: "suburb", changes: &[(1, suburb), (2, suburb_2)] },
    Preset { name: "towers", changes: &[(1, towers), (2, towers_2)] },
    Preset { name: "perimeter", changes: &[(2, perimeter)] },
    Preset { name: "eixample", changes: &[(2, eixample)] },
    Preset { name: "manhattan", changes: &[(2, manhattan)] },
    Preset { name: "garden-city", changes: &[(2, garden_city)] },
    Preset { name: "village", changes: &[(1, village)] },
    Preset { name: "wilderness", changes: &[(1, wilderness)] },
    Preset { name: "flat", changes: &[(1, flat)] },
];

fn grid(p: &mut Parameters) {
    (p.pattern, p.spacing, p.neighbourhood_size) = (Pattern::Grid, 80.0, 320.0);
    (p.min_floors, p.max_floors) = (2, 8);
    (p.core_share, p.courtyard_share) = (0.75, 0.25);
}

fn grid_2(p: &mut Parameters) {
    p.courtyard_share = 0.08;
    p.centre_coverage = 0.72;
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

fn old_town_2(p: &mut Parameters) {
    p.parking = Parking::None;
    p.diagonals = 3;
    p.spacing = 70.0;
    p.neighbourhood_size = 340.0;
    p.orientation = -25.0;
    p.lot_width = 11.0;
    p.lot_depth = 22.0;
    p.building_depth = 12.5;
    p.daylight_ratio = 0.3;
    p.centre_coverage = 0.9;
    p.edge_coverage = 0.55;
    p.courtyard_share = 0.05;
    p.tree_spacing = 70.0;
}

fn suburb(p: &mut Parameters) {
    (p.pattern, p.spacing, p.neighbourhood_size) = (Pattern::CulDeSac, 80.0, 380.0);
    (p.street_width, p.main_width, p.pavement, p.tree_spacing) = (5.0, 9.0, 2.0, 24.0);
    (p.lot_width, p.lot_depth, p.setback, p.gap) = (12.0, 26.0, 5.0, 4.0);
    (p.max_floors, p.core_share) = (3, 0.12);
    (p.centre_coverage, p.edge_coverage, p.courtyard_share) = (0.4, 0.28, 0.0);
    (p.shop_share, p.office_share) = (0.3, 0.1);
}

fn suburb_2(p: &mut Parameters) {
    p.verge = 1.0;
    p.lot_depth = 30.0;
    p.parking = Parking::OneSide;
}

fn towers(p: &mut Parameters) {
    (p.pattern, p.spacing, p.neighbourhood_size) = (Pattern::Grid, 110.0, 330.0);
    (p.street_width, p.main_width, p.pavement) = (9.0, 15.0, 4.0);
    (p.lot_width, p.lot_depth, p.setback, p.gap) = (17.0, 28.0, 4.0, 8.0);
    (p.min_floors, p.max_floors, p.tower_floors, p.core_share) = (3, 42, 8, 1.0);
    (p.centre_coverage, p.edge_coverage, p.courtyard_share) = (0.55, 0.35, 0.0);
    (p.park_share, p.office_share) = (0.12, 0.7);
}

fn towers_2(p: &mut Parameters) {
    p.tower_floors = 5;
    p.main_lanes = 4;
    p.building_depth = 16.0;
    p.lot_depth = 36.0;
    p.lot_width = 22.0;
}

/// Closed blocks with wings and courts, as in Berlin or Helsinki.
fn perimeter(p: &mut Parameters) {
    p.pattern = Pattern::Grid;
    p.shared_orientation = false;
    p.spacing = 100.0;
    p.cross_spacing = 135.0;
    p.neighbourhood_size = 400.0;
    p.diagonals = 2;
    p.street_width = 10.0;
    p.main_width = 14.0;
    p.main_cycle_track = 2.0;
    p.pavement = 3.5;
    p.parking = Parking::BothSides;
    p.tree_spacing = 16.0;
    p.lot_width = 15.0;
    p.lot_depth = 38.0;
    p.lane_share = 0.0;
    p.building_depth = 13.0;
    p.min_floors = 4;
    p.max_floors = 6;
    p.core_share = 1.0;
    p.centre_coverage = 0.74;
    p.edge_coverage = 0.5;
    p.courtyard_share = 0.1;
    p.office_share = 0.2;
}

/// Cerdà's Barcelona: chamfered blocks of 113 m between streets of 20 m, turned by 45°.
fn eixample(p: &mut Parameters) {
    p.pattern = Pattern::Grid;
    p.spacing = 133.0;
    p.neighbourhood_size = 399.0;
    p.orientation = 45.0;
    p.chamfer = 20.0;
    p.street_width = 10.0;
    p.main_width = 16.0;
    p.main_lanes = 4;
    p.pavement = 5.0;
    p.tree_spacing = 12.0;
    p.lot_width = 16.0;
    p.lot_depth = 28.0;
    p.lane_share = 0.0;
    p.building_depth = 24.0;
    p.daylight_ratio = 0.3;
    p.min_floors = 6;
    p.max_floors = 8;
    p.core_share = 1.0;
    p.centre_coverage = 0.95;
    p.edge_coverage = 0.9;
    p.courtyard_share = 0.0;
    p.park_share = 0.04;
    p.shop_share = 0.9;
    p.office_share = 0.15;
}

/// The grid of 1811: streets 80 m apart and avenues 274 m apart, turned by 29°.
fn manhattan(p: &mut Parameters) {
    p.pattern = Pattern::Grid;
    p.spacing = 80.0;
    p.cross_spacing = 274.0;
    p.neighbourhood_size = 320.0;
    p.orientation = 29.0;
    p.street_width = 10.0;
    p.main_width = 18.0;
    p.main_lanes = 4;
    p.pavement = 4.0;
    p.parking = Parking::BothSides;
    p.tree_spacing = 28.0;
    p.school_spacing = 800.0;
    p.lot_width = 12.0;
    p.lot_depth = 31.0;
    p.building_depth = 22.0;
    p.daylight_ratio = 0.12;
    p.min_floors = 4;
    p.max_floors = 38;
    p.tower_floors = 15;
    p.core_share = 1.0;
    p.centre_coverage = 0.97;
    p.edge_coverage = 0.75;
    p.courtyard_share = 0.03;
    p.park_share = 0.03;
    p.shop_share = 0.9;
    p.office_share = 0.6;
}

/// Cottages and short rows on rings of green streets, as in Letchworth.
fn garden_city(p: &mut Parameters) {
    p.pattern = Pattern::Radial;
    p.spacing = 90.0;
    p.neighbourhood_size = 380.0;
    p.street_width = 5.0;
    p.main_width = 8.0;
    p.pavement = 2.0;
    p.verge = 2.5;
    p.parking = Parking::None;
    p.tree_spacing = 14.0;
    p.lot_width = 14.0;
    p.lot_depth = 28.0;
    p.setback = 5.0;
    p.gap = 4.0;
    p.min_floors = 2;
    p.max_floors = 3;
    p.core_share = 0.15;
    p.centre_coverage = 0.4;
    p.edge_coverage = 0.28;
    p.courtyard_share = 0.0;
    p.park_share = 0.16;
    p.office_share = 0.1;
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
