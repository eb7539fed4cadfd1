//! A real town's streets and railways on the sheet, where they lie on the ground. The land was shaped for them when it
//! was imported, so only ramps and cuttings change a height here.

use borough_space::work::Budget;

use super::Cover;
use super::paving::{Station, Strip, strip_at, survey};
use super::sheet::{Draft, Sheet};
use crate::layout::{Layout, Level, Material, Profile, Street, WayKind};

/// Trees keep their distance from a way, so it tells the columns this many metres from its edge.
const NOTICE: f64 = 2.6;
/// Half the width of a railway's track, in metres.
const TRACK: f64 = 0.8;

/// What the ways want of one column. Its height is that of the way whose centre line is nearest, so that each can be
/// walked from end to end; its surface is that of the highest [`Strip`].
#[derive(Clone, Copy)]
pub(super) struct Claim {
    pub(super) strip: Strip,
    pub(super) surface: Material,
    /// Metres to that centre line.
    pub(super) across: f32,
    lift: f32,
    /// Whether any has its carriageway here.
    is_road: bool,
}

/// Each street and railway whose heights come from a survey, with those heights.
pub(super) fn ways(layout: &Layout) -> impl Iterator<Item = (&Street, &[Level])> {
    let ways = layout.streets.iter().chain(&layout.lines).filter(|way| way.kind != Some(WayKind::Stream));
    ways.filter_map(|way| if let Profile::Surveyed(levels) = &way.profile { Some((&**way, &levels[..])) } else { None })
}

/// Gives the claim on each column of the sheet.
pub(super) async fn pave(sheet: &mut Sheet, layout: &Layout, budget: &Budget) -> Vec<Claim> {
    let unclaimed =
        Claim { strip: Strip::Verge, surface: Material::Gravel, across: f32::INFINITY, lift: 0.0, is_road: false };
    let mut claims = vec![unclaimed; sheet.drafts.len()];
    for (way, levels) in ways(layout).filter(|(way, _)| !way.structure.is_off_the_ground()) {
        let visit = |index: usize, draft: &mut Draft, _, distance: f32, station: Station| {
            draft.clearance = draft.clearance.min(distance);
            if distance >= 0.0 {
                return;
            }
            let (claim, (strip, surface)) = (&mut claims[index], strip_and_surface(way, &station));
            claim.is_road |= strip.is_road();
            if strip > claim.strip {
                (claim.strip, claim.surface) = (strip, surface);
            }
            // Tram lines lie in whatever street is there.
            if (station.across as f32) < claim.across && way.kind != Some(WayKind::Tram) {
                claim.across = station.across as f32;
                claim.lift = Level::among(levels, station.along).map_or(0.0, |level| level.lift as f32);
            }
        };
        survey(sheet, way, NOTICE, None, budget, visit).await;
    }
    for (drafts, claims) in sheet.drafts.chunks_mut(1024).zip(claims.chunks(1024)) {
        for (draft, claim) in drafts.iter_mut().zip(claims).filter(|(_, claim)| claim.strip != Strip::Verge) {
            // A drawn street runs on through the pavement of the one that it joins.
            if draft.column.cover == Cover::Carriageway && claim.strip < Strip::Carriageway {
                continue;
            }
            let is_lost_in_a_square = claim.strip == Strip::Footpath && draft.is_square && claim.lift == 0.0;
            let surface = if is_lost_in_a_square { draft.column.surface } else { claim.surface };
            lay(draft, claim.strip, surface, draft.height + claim.lift);
            draft.is_road = claim.is_road;
        }
        budget.spend(4 * drafts.len()).await;
    }
    claims
}

/// Makes a column's ground part of a way.
pub(super) fn lay(draft: &mut Draft, strip: Strip, surface: Material, height: f32) {
    draft.cover_with(cover_of(strip), surface);
    (draft.height, draft.is_road) = (height, strip.is_road());
    draft.column.subsoil = Material::Masonry;
}

pub(super) fn cover_of(strip: Strip) -> Cover {
    match strip {
        Strip::Ballast => Cover::Rail,
        Strip::Verge | Strip::Footpath => Cover::Path,
        Strip::Parapet | Strip::Grass | Strip::Pavement | Strip::CycleTrack | Strip::Kerb => Cover::Pavement,
        Strip::Parking | Strip::Carriageway | Strip::Marking | Strip::Track => Cover::Carriageway,
    }
}

#[inline]
pub(super) fn strip_and_surface(way: &Street, station: &Station) -> (Strip, Material) {
    match way.kind {
        Some(WayKind::Rail) if station.across < TRACK => (Strip::Track, Material::Steel),
        Some(WayKind::Rail) => (Strip::Ballast, way.surface),
        Some(WayKind::Tram) => (Strip::Track, way.surface),
        _ => match strip_at(way, station) {
            Strip::Marking if way.surface == Material::Asphalt => (Strip::Marking, Material::Marking),
            strip @ (Strip::Marking | Strip::Pavement) => (strip, Material::Pavement),
            Strip::Kerb => (Strip::Kerb, Material::Kerb),
            strip => (strip, way.surface),
        },
    }
}
