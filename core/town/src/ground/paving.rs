//! Streets on the sheet: surfaces and markings, then the cuts, embankments and bridges that bring the land to them.

use borough_space::work::Budget;
use borough_space::{Capsule, Convex};
use glam::DVec2;

use super::sheet::{Draft, Sheet, topsoil};
use super::{Cover, Fixture};
use crate::city::{DEEPEST_BOARDWALK, FREEBOARD, Generator};
use crate::land::Biome;
use crate::layout::{CrossSection, Grade, Layout, Material, Profile, Street, StreetClass};

/// How far from a street's edge, in metres, the land may be reshaped for it.
pub(super) const EARTHWORK_REACH: f64 = 10.0;
/// The slope of an embankment, which is one slab to a block.
pub(super) const BANK_SLOPE: f32 = 0.5;
/// A cut deeper than this, in metres, is held by a wall.
const WALLED_CUT: f32 = 1.5;
/// Metres between the piers of a bridge.
pub(super) const SPAN: f64 = 14.0;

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
}

/// What the graded streets want of one column.
#[derive(Clone, Copy, Default)]
struct Claim {
    level: f32,
    strip: Strip,
    is_cobbled: bool,
    is_pier: bool,
    is_step: bool,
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

pub(super) async fn pave(sheet: &mut Sheet, generator: &Generator, layout: &Layout, budget: &Budget) {
    let mut claims = Vec::new();
    for street in &layout.streets {
        if let Profile::Graded { grade, confine, .. } = &street.profile {
            claims.resize(sheet.drafts.len(), Claim::default());
            claim(sheet, &mut claims, street, grade, confine.as_deref(), budget).await;
        }
    }
    let highest_fill = generator.parameters().max_earthwork as f32 + 0.5;
    let parapet = if sheet.has_fittings { Fixture::Railing } else { Fixture::Solid(Material::Masonry) };
    for (drafts, claims) in sheet.drafts.chunks_mut(1024).zip(claims.chunks(1024)) {
        for (draft, claim) in drafts
            .iter_mut()
            .zip(claims)
            .filter(|(draft, claim)| draft.clearance < EARTHWORK_REACH as f32 && claim.level > 0.0)
        {
            if claim.strip == Strip::Verge {
                reshape(draft, claim, highest_fill)
            } else {
                surface(draft, claim, highest_fill, parapet)
            }
        }
        budget.spend(5 * drafts.len()).await;
    }
    for way in layout.streets.iter().filter(|way| matches!(way.profile, Profile::Draped { .. })) {
        follow_the_ground(sheet, way, generator, budget).await;
    }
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
        let (direction, length, widening) = (axis.direction(), axis.length(), radius - street.half_width());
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

async fn claim(
    sheet: &mut Sheet,
    claims: &mut [Claim],
    street: &Street,
    grade: &Grade,
    limit: Option<&Convex>,
    budget: &Budget,
) {
    let corners = street.bounds().grown(EARTHWORK_REACH).corners();
    let limit = limit.filter(|cell| !corners.iter().all(|&corner| cell.contains(corner)));
    let visit = |index: usize, draft: &mut Draft, point: DVec2, distance: f32, station: Station| {
        let is_nearest = distance < draft.clearance;
        if !is_nearest && distance >= 0.0 || street.is_drawn && !draft.is_cleared {
            return;
        }
        let claim = &mut claims[index];
        if is_nearest {
            let lift = street.lift_at(station.along);
            (draft.clearance, claim.level, claim.is_step) =
                (distance, (grade.at(point) + lift) as f32, lift.abs() > 0.4);
        }
        if distance < 0.0 {
            let strip = strip_at(street, &station);
            if strip > claim.strip {
                (claim.strip, claim.is_cobbled) = (strip, street.surface == Material::Cobbles);
            }
            claim.is_pier |= station.is_straight && phase(station.along, SPAN) < 1.5 && distance < -1.0;
        }
    };
    survey(sheet, street, EARTHWORK_REACH, limit, budget, visit).await;
}

pub(super) fn strip_at(street: &Street, Station { along, across, aside, is_straight }: &Station) -> Strip {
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
    let (from_crossing, is_clear) = (from_crossing(), street.lined.contains(along));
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
            let (lanes, width) = (street.section.map_or(2, |section| section.lanes), driven.end - driven.start);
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

/// A column of the street itself: at the grade, on fill or on a bridge.
fn surface(draft: &mut Draft, claim: &Claim, highest_fill: f32, parapet: Fixture) {
    let is_bridge = draft.column.cover == Cover::Water || claim.level - draft.height > highest_fill;
    let (cover, surface) = match claim.strip {
        Strip::Marking if claim.is_cobbled => (Cover::Carriageway, Material::Pavement),
        Strip::Carriageway if claim.is_cobbled => (Cover::Carriageway, Material::Cobbles),
        Strip::Marking => (Cover::Carriageway, Material::Marking),
        Strip::Carriageway => (Cover::Carriageway, Material::Asphalt),
        Strip::Parking => (Cover::Carriageway, if claim.is_cobbled { Material::Kerb } else { Material::Roofing }),
        Strip::CycleTrack => (Cover::Pavement, Material::RosePlaster),
        Strip::Grass if !is_bridge => (Cover::Pavement, topsoil(draft.column.biome)),
        Strip::Footpath if claim.is_cobbled => (Cover::Path, Material::Cobbles),
        Strip::Kerb => (Cover::Pavement, Material::Kerb),
        Strip::Pavement | Strip::Grass => (Cover::Pavement, Material::Pavement),
        _ => (Cover::Path, if claim.is_step { Material::Masonry } else { Material::Gravel }),
    };
    draft.cover_with(cover, surface);
    (draft.column.subsoil, draft.is_road) = (Material::Masonry, claim.strip.is_road());
    if is_bridge && draft.clearance > -1.0 && cover == Cover::Pavement {
        draft.column.topper = Some(parapet);
    }
    if is_bridge {
        draft.deck = claim.level;
    }
    if !is_bridge || claim.is_pier {
        draft.height = claim.level;
    }
}

/// A column beside a street: cut back or banked up toward it.
fn reshape(draft: &mut Draft, claim: &Claim, highest_fill: f32) {
    let (distance, cut) = (draft.clearance.max(0.0), draft.height - claim.level);
    if draft.column.cover == Cover::Water || -cut > highest_fill {
        return;
    }
    draft.is_tended = true;
    if cut > WALLED_CUT {
        draft.height = draft.height.min(claim.level + 2.0 * WALLED_CUT + (distance - 2.0).max(0.0));
        if distance < 1.5 {
            (draft.column.surface, draft.column.subsoil) = (Material::Masonry, Material::Masonry);
        }
    } else {
        draft.height = draft.height.clamp(claim.level - BANK_SLOPE * distance, claim.level + BANK_SLOPE * distance);
    }
}

async fn follow_the_ground(sheet: &mut Sheet, way: &Street, generator: &Generator, budget: &Budget) {
    /// Trees keep this far from a trail, so it has to tell them.
    const NOTICE: f64 = 4.0;
    /// Metres beside smooth ground that are smooth too, so that its edge is a line.
    const SHOULDER: f32 = 1.5;
    let (is_road, sea) = (way.class == StreetClass::Country, generator.land.sea_level() as f32);
    let has_shoulders = generator.parameters().is_smooth;
    let visit = |_, draft: &mut Draft, _, distance: f32, station: Station| {
        draft.clearance = draft.clearance.min(distance);
        let is_wet = draft.column.cover == Cover::Water;
        draft.is_tended |= has_shoulders && distance < SHOULDER && !is_wet;
        if distance >= 0.0 || draft.column.cover.is_route() && !(is_road && draft.column.cover == Cover::Trail) {
            return;
        }
        if is_road {
            let (level, is_pier) = (sea + FREEBOARD as f32, phase(station.along, SPAN) < 1.5);
            let is_afloat = is_wet || draft.deck > 0.0;
            draft.cover_with(Cover::Carriageway, Material::Asphalt);
            draft.deck = if is_afloat { level } else { 0.0 };
            draft.height = if is_afloat && !is_pier { draft.height } else { draft.height.max(level) };
            (draft.column.subsoil, draft.is_road) = (Material::Masonry, true);
        } else if !is_wet {
            draft.cover_with(
                Cover::Trail,
                if draft.column.biome == Biome::Plains { Material::Trail } else { Material::Gravel },
            );
        } else if sea - draft.height < DEEPEST_BOARDWALK {
            draft.cover_with(Cover::Trail, Material::Planks);
            draft.deck = sea + 0.5;
        }
    };
    survey(sheet, way, NOTICE, None, budget, visit).await;
}
