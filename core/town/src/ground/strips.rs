//! Which columns a way covers, and what each of them is: carriageway, kerb, pavement or marking.

use borough_space::work::Budget;
use borough_space::{Capsule, Convex};
use glam::DVec2;

use super::{Cover, Draft, Sheet};
use crate::layout::{CrossSection, Material, Street, StreetClass, WayKind};

/// Half the width of a railway's track, in metres.
const TRACK: f64 = 0.8;

/// What a column of a street is. Where streets overlap, the later kind wins.
#[derive(Clone, Copy, Default, PartialEq, PartialOrd)]
pub(super) enum Strip {
    #[default]
    Verge,
    Parapet,
    Ballast,
    Grass,
    Footpath,
    Pavement,
    CycleTrack,
    Kerb,
    Parking,
    Carriageway,
    Marking,
    Track,
}

impl Strip {
    pub(super) fn is_road(self) -> bool {
        matches!(self, Self::Parking | Self::Carriageway | Self::Marking)
    }

    pub(super) fn cover(self) -> Cover {
        match self {
            Self::Ballast => Cover::Rail,
            Self::Verge | Self::Footpath => Cover::Path,
            Self::Parapet | Self::Grass | Self::Pavement | Self::CycleTrack | Self::Kerb => Cover::Pavement,
            Self::Parking | Self::Carriageway | Self::Marking | Self::Track => Cover::Carriageway,
        }
    }
}

/// Where a column lies relative to a street.
pub(super) struct Station {
    pub(super) along: f64,
    /// From the centre line, as if the street had its usual width here.
    pub(super) across: f64,
    /// The same, negative on the side that is not to the `perp` of the street.
    pub(super) aside: f64,
    pub(super) is_straight: bool,
}

/// Calls `visit` for each column within `reach` of each piece of a street, with its distance from the street's edge. It
/// leaves out columns beside the street that are nearer to something else, and any outside `limit`.
pub(super) async fn survey(
    sheet: &mut Sheet,
    street: &Street,
    reach: f64,
    limit: Option<&Convex>,
    budget: &Budget,
    mut visit: impl FnMut(usize, &mut Draft, DVec2, f32, Station),
) {
    let mut start = street.offset;
    for capsule @ Capsule { axis, radius } in street.capsules() {
        let direction = axis.direction();
        let length = axis.length();
        let widening = radius - street.half_width();
        for span in sheet.spans_near(capsule.grown(reach)) {
            // A convex cell that holds both ends of a span holds all of it.
            let limit = limit.filter(|cell| !span.ends().iter().all(|&end| cell.contains(end)));
            for (index, _, point) in span.columns() {
                let ahead = (point - axis.from).dot(direction);
                let along = ahead.clamp(0.0, length);
                let offset = DVec2::new(ahead - along, direction.perp_dot(point - axis.from));
                // Most columns near a winding street are nearer to another piece of it, and cost no square root here.
                let farthest = radius + reach.min(f64::from(sheet.drafts[index].clearance.max(0.0)) + 0.01);
                if offset.length_squared() < farthest * farthest && limit.is_none_or(|cell| cell.contains(point)) {
                    let across = offset.length();
                    let station = Station {
                        along: start + along,
                        across: across - widening,
                        aside: (across - widening).copysign(offset.y),
                        is_straight: ahead == along,
                    };
                    visit(index, &mut sheet.drafts[index], point, (across - radius) as f32, station);
                }
            }
            budget.spend(30 + 9 * span.len()).await;
        }
        start += length;
    }
}

/// What a column of a way is, and what it is paved with.
#[inline]
pub(super) fn strip_and_surface(way: &Street, station: &Station) -> (Strip, Material) {
    let strip = match way.kind {
        Some(WayKind::Rail) if station.across < TRACK => return (Strip::Track, Material::Steel),
        Some(WayKind::Rail) => Strip::Ballast,
        Some(WayKind::Tram) => Strip::Track,
        _ => strip_at(way, station),
    };
    let surface = match strip {
        Strip::Marking if way.surface == Material::Asphalt => Material::Marking,
        Strip::Marking | Strip::Pavement | Strip::Grass => Material::Pavement,
        Strip::Parking if way.surface == Material::Asphalt => Material::Roofing,
        Strip::Parking | Strip::Kerb => Material::Kerb,
        Strip::CycleTrack => Material::RosePlaster,
        _ => way.surface,
    };
    (strip, surface)
}

fn strip_at(street: &Street, Station { along, across, aside, is_straight }: &Station) -> Strip {
    let from_kerb = across - street.width / 2.0;
    if street.class == StreetClass::Path {
        return Strip::Footpath;
    }
    let from_crossing =
        || street.crossings.iter().map(|crossing| (crossing - along).abs()).fold(f64::INFINITY, f64::min);
    if from_kerb >= 0.0 {
        return match street.section {
            Some(section) if from_kerb < section.verge && from_crossing() >= CrossSection::CROSSING => Strip::Grass,
            Some(section) if (0.0..section.cycle_track).contains(&(from_kerb - section.verge)) => Strip::CycleTrack,
            _ if from_kerb < 1.0 && street.pavement >= 2.0 => Strip::Kerb,
            _ => Strip::Pavement,
        };
    }
    let from_crossing = from_crossing();
    let is_clear = street.lined.contains(along);
    let driven = street.section.map_or(-street.width / 2.0..street.width / 2.0, CrossSection::driven);
    if is_clear && from_crossing > CrossSection::CLEARWAY && !(driven.start..=driven.end).contains(aside) {
        return Strip::Parking;
    }
    let is_marked = match street.surface {
        Material::Cobbles => {
            return if from_crossing < CrossSection::CROSSING { Strip::Marking } else { Strip::Carriageway };
        }
        Material::Asphalt if from_crossing < CrossSection::CROSSING => phase(across + 0.5, 2.0) < 1.0,
        Material::Asphalt => {
            let lanes = street.section.map_or(2, |section| section.lanes);
            let width = driven.end - driven.start;
            let mut lines = (1..lanes).map(|line| driven.start + width * f64::from(line) / f64::from(lanes));
            let is_lined = width >= 6.0 && is_clear && from_crossing > CrossSection::CLEARWAY;
            is_lined
                && phase(*along, CrossSection::DASH_PERIOD) < CrossSection::DASH
                && lines.any(|line| (aside - line).abs() < 0.5)
        }
        _ => false,
    };
    if is_marked && *is_straight { Strip::Marking } else { Strip::Carriageway }
}

/// `distance % period`, which the `%` of floats takes far longer over.
pub(super) fn phase(distance: f64, period: f64) -> f64 {
    distance - f64::from((distance / period) as i32) * period
}
