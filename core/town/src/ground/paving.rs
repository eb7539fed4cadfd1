//! Ways on the sheet. Each claims the columns that it covers, and the claims are then laid: with the cuts, embankments and
//! bridges that bring the land to a grade, or on land that has its shape already.

use borough_space::work::Budget;
use glam::DVec2;

use super::grade_table::GradeTable;
use super::strips::{Station, Strip, phase, strip_and_surface, survey};
use super::{Cover, Draft, Fixture, Sheet, topsoil};
use crate::city::{DEEPEST_BOARDWALK, FREEBOARD, Generator};
use crate::land::Biome;
use crate::layout::{EarthworkLimit, Layout, Material, Street, StreetClass, WayKind};

/// How far from a street's edge, in metres, the land may be reshaped for it.
pub(super) const EARTHWORK_REACH: f64 = 10.0;
/// The slope of an embankment, which is one slab to a block.
pub(super) const BANK_SLOPE: f32 = 0.5;
/// A cut deeper than this, in metres, is held by a wall.
const WALLED_CUT: f32 = 1.5;
/// Metres between the piers of a bridge.
pub(super) const SPAN: f64 = 14.0;

/// What the ways want of one column. Its height is that of the nearest, so that each can be walked from end to end. Its
/// surface is that of the highest [`Strip`].
#[derive(Clone, Copy)]
pub(super) struct Claim {
    pub(super) strip: Strip,
    pub(super) surface: Material,
    /// Whether any has its carriageway here.
    is_road: bool,
    is_pier: bool,
    is_step: bool,
    /// Metres to the nearest centre line of a way without earthworks.
    pub(super) across: f32,
    /// The height that earthworks bring it to, or 0; without any, its lift above the land.
    level: f32,
}

impl Claim {
    const NONE: Self = Self {
        strip: Strip::Verge,
        surface: Material::Gravel,
        is_road: false,
        is_pier: false,
        is_step: false,
        across: f32::INFINITY,
        level: 0.0,
    };
}

/// Lays the ways that shape the land, which must come before any lot: those with earthworks, and then causeways.
pub(super) async fn pave_and_grade(
    sheet: &mut Sheet,
    generator: &Generator,
    layout: &Layout,
    grades: &GradeTable<'_>,
    budget: &Budget,
) {
    let mut claims = Vec::new();
    for street in layout.streets.iter().filter(|street| street.profile.earthworks.is_some()) {
        claims.resize(sheet.drafts.len(), Claim::NONE);
        claim(sheet, &mut claims, street, grades, budget).await;
    }
    let highest_fill = generator.parameters().max_earthwork as f32 + 0.5;
    let parapet = if sheet.has_fittings { Fixture::Railing } else { Fixture::Solid(Material::Masonry) };
    for (drafts, claims) in sheet.drafts.chunks_mut(1024).zip(claims.chunks(1024)) {
        let is_claimed =
            |(draft, claim): &(&mut Draft, &Claim)| draft.clearance < EARTHWORK_REACH as f32 && claim.level > 0.0;
        for (draft, claim) in drafts.iter_mut().zip(claims).filter(is_claimed) {
            match claim.strip {
                Strip::Verge => reshape(draft, claim, highest_fill),
                _ => lay_at_the_grade(draft, claim, highest_fill, parapet),
            }
        }
        budget.spend(5 * drafts.len()).await;
    }
    for way in layout.streets.iter().filter(|way| way.profile.causeway.is_some()) {
        follow_the_ground(sheet, way, generator, budget).await;
    }
}

/// The streets and railways that change no land but for their own ramps, decks and tunnels.
pub(super) fn ways_on_the_land(layout: &Layout) -> impl Iterator<Item = &Street> {
    let ways = layout.streets.iter().chain(&layout.lines).map(|way| &**way);
    ways.filter(|way| way.kind != Some(WayKind::Stream) && !way.profile.bridges_by_itself())
}

/// Lays those of them that are on the ground, and gives the claim on each column of the sheet.
pub(super) async fn pave_the_land(
    sheet: &mut Sheet,
    layout: &Layout,
    grades: &GradeTable<'_>,
    budget: &Budget,
) -> Vec<Claim> {
    let mut claims = vec![Claim::NONE; sheet.drafts.len()];
    for way in ways_on_the_land(layout).filter(|way| !way.structure.is_off_the_ground()) {
        claim(sheet, &mut claims, way, grades, budget).await;
    }
    for (drafts, claims) in sheet.drafts.chunks_mut(1024).zip(claims.chunks(1024)) {
        for (draft, claim) in drafts.iter_mut().zip(claims).filter(|(_, claim)| claim.strip != Strip::Verge) {
            // A drawn street runs on through the pavement of the one that it joins.
            if draft.column.cover == Cover::Carriageway && claim.strip < Strip::Carriageway {
                continue;
            }
            let is_lost_in_a_square = claim.strip == Strip::Footpath && draft.is_square && claim.level == 0.0;
            let surface = if is_lost_in_a_square { draft.column.surface } else { claim.surface };
            lay(draft, claim.strip, surface, draft.height + claim.level);
            draft.is_road = claim.is_road;
        }
        budget.spend(4 * drafts.len()).await;
    }
    claims
}

async fn claim(sheet: &mut Sheet, claims: &mut [Claim], way: &Street, grades: &GradeTable<'_>, budget: &Budget) {
    /// A path that is lifted more metres than this is a flight of steps.
    const STEP: f64 = 0.4;
    /// Trees keep their distance from a way, so it tells the columns this many metres from its edge.
    const NOTICE: f64 = 2.6;
    let earthworks = way.profile.earthworks.as_ref();
    let corners = way.bounds().grown(EARTHWORK_REACH).corners();
    let (cell, needs_cleared_ground) = match earthworks.map(|it| &it.limit) {
        Some(EarthworkLimit::Cell(cell)) if !corners.iter().all(|&corner| cell.contains(corner)) => {
            (Some(&**cell), false)
        }
        limit => (None, limit == Some(&EarthworkLimit::ClearedGround)),
    };
    let visit = |index: usize, draft: &mut Draft, point: DVec2, distance: f32, station: Station| {
        let is_nearest = distance < draft.clearance;
        if !is_nearest && distance >= 0.0 || needs_cleared_ground && !draft.is_cleared {
            return;
        }
        draft.clearance = draft.clearance.min(distance);
        let claim = &mut claims[index];
        match earthworks {
            Some(earthworks) if is_nearest => {
                let lift = way.profile.lift_at(station.along);
                claim.level = (grades.at(&earthworks.grade, index, point) + lift) as f32;
                claim.is_step = lift.abs() > STEP;
            }
            // Tram lines lie in whatever street is there.
            None if distance < 0.0 && (station.across as f32) < claim.across && way.kind != Some(WayKind::Tram) => {
                claim.across = station.across as f32;
                claim.level = way.profile.lift_at(station.along) as f32;
            }
            _ => {}
        }
        if distance < 0.0 {
            let (strip, surface) = strip_and_surface(way, &station);
            if strip > claim.strip {
                claim.strip = strip;
                claim.surface = surface;
            }
            claim.is_road |= strip.is_road();
            claim.is_pier |=
                earthworks.is_some() && station.is_straight && phase(station.along, SPAN) < 1.5 && distance < -1.0;
        }
    };
    survey(sheet, way, if earthworks.is_some() { EARTHWORK_REACH } else { NOTICE }, cell, budget, visit).await;
}

/// Makes a column's ground part of a way.
pub(super) fn lay(draft: &mut Draft, strip: Strip, surface: Material, height: f32) {
    draft.cover_with(strip.cover(), surface);
    draft.column.subsoil = Material::Masonry;
    draft.height = height;
    draft.is_road = strip.is_road();
}

/// A column of a street with earthworks: on the ground, on fill or on a bridge.
fn lay_at_the_grade(draft: &mut Draft, claim: &Claim, highest_fill: f32, parapet: Fixture) {
    let is_bridge = draft.column.cover == Cover::Water || claim.level - draft.height > highest_fill;
    let surface = match claim.strip {
        Strip::Grass if !is_bridge => topsoil(draft.column.biome),
        Strip::Footpath if claim.is_step && claim.surface == Material::Gravel => Material::Masonry,
        _ => claim.surface,
    };
    lay(draft, claim.strip, surface, if is_bridge && !claim.is_pier { draft.height } else { claim.level });
    if is_bridge {
        draft.deck = claim.level;
        draft.column.topper = Some(parapet).filter(|_| draft.clearance > -1.0 && draft.column.cover == Cover::Pavement);
    }
}

/// A column beside a street: cut back or banked up toward it.
fn reshape(draft: &mut Draft, claim: &Claim, highest_fill: f32) {
    let distance = draft.clearance.max(0.0);
    let cut = draft.height - claim.level;
    if draft.column.cover == Cover::Water || -cut > highest_fill {
        return;
    }
    draft.is_tended = true;
    if cut > WALLED_CUT {
        draft.height = draft.height.min(claim.level + 2.0 * WALLED_CUT + (distance - 2.0).max(0.0));
        if distance < 1.5 {
            draft.column.surface = Material::Masonry;
            draft.column.subsoil = Material::Masonry;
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
    let is_road = way.class == StreetClass::Country;
    let sea = generator.land.sea_level() as f32;
    let has_shoulders = generator.parameters().is_smooth;
    let visit = |_, draft: &mut Draft, _, distance: f32, station: Station| {
        draft.clearance = draft.clearance.min(distance);
        let is_wet = draft.column.cover == Cover::Water;
        draft.is_tended |= has_shoulders && distance < SHOULDER && !is_wet;
        if distance >= 0.0 || draft.column.cover.is_route() && !(is_road && draft.column.cover == Cover::Trail) {
            return;
        }
        if is_road {
            let level = sea + FREEBOARD as f32;
            let is_pier = phase(station.along, SPAN) < 1.5;
            let is_afloat = is_wet || draft.deck > 0.0;
            draft.cover_with(Cover::Carriageway, Material::Asphalt);
            draft.deck = if is_afloat { level } else { 0.0 };
            draft.height = if is_afloat && !is_pier { draft.height } else { draft.height.max(level) };
            draft.column.subsoil = Material::Masonry;
            draft.is_road = true;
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
