//! A wall itself: its faces, its windows and its door.

use borough_space::{Purpose, Rng};
use borough_town::layout::{Lights, Material, STOREY, Style};
use borough_town::shell::{Glazing, Patch, Wall};

use super::Detail;
use super::elevation::{Elevation, SQUARE};
use crate::blocks::Block;
use crate::mesh::facet::{Frames, Role};

/// In metres: how far glass and doors lie behind the face of their wall.
const REVEAL: f64 = 0.15;
/// Windows that are painted on lie this many metres before the wall.
const PAINT: f64 = 0.03;
/// Seen from the street, windows more than this many metres up show no depth.
const HIGHEST_OPENING: f64 = 36.0;

pub(super) fn draw(elevation: &mut Elevation<'_>) {
    let wall = elevation.wall;
    let look = elevation.look;
    let detail = elevation.site.detail;
    let highest = if detail == Detail::Near { elevation.level() + HIGHEST_OPENING } else { f64::MAX };
    let opened = Patch::new(f64::MIN..f64::MAX, f64::MIN..if detail == Detail::Distant { f64::MIN } else { highest });
    let groups = || {
        wall.glazing
            .iter()
            .map(|it| (it, frames_of(it, look)))
            .chain(wall.shop_windows.iter().map(|it| (it, Frames::Plain)))
    };
    let holes: Vec<Patch> = groups().filter_map(|(glazing, _)| glazing.patch.within(&opened)).collect();
    for patch in wall.patches.iter().filter_map(|patch| patch.within(&elevation.share.clone())).collect::<Vec<Patch>>()
    {
        for piece in &patch.without(&holes) {
            solid(elevation, piece);
        }
    }
    for (glazing, frames) in groups() {
        if let Some(hole) =
            glazing.patch.within(&opened).filter(|it| it.within(&elevation.share.grown(0.3, 0.3)).is_some())
        {
            openings(elevation, glazing, &hole, frames);
        }
        for painted in glazing.patch.clone().without([&opened]) {
            elevation.windows(Role::Window, &painted, glazing, PAINT, frames);
        }
    }
    plinth(elevation);
    for opening in &wall.doors {
        door(elevation, opening);
    }
}

fn frames_of(glazing: &Glazing, look: borough_town::shell::Look) -> Frames {
    match look.facade.lights {
        Lights::AboveTheHead if glazing.size[1] > 1.5 * glazing.size[0] => Frames::Lancet,
        _ if look.wall == Material::BluePanel || glazing.size[0] > 0.7 * glazing.pitch[0] => Frames::Plain,
        _ => Frames::Casement,
    }
}

/// Both faces of a piece without windows.
fn solid(elevation: &mut Elevation<'_>, patch: &Patch) {
    elevation.face(patch, 0.0, elevation.look.wall.into());
    let indoors = Patch::new(patch.along.clone(), elevation.level()..elevation.wall.ys.end - 0.03);
    if let Some(indoors) = patch.within(&indoors).filter(|_| elevation.site.detail == Detail::Open) {
        elevation.lining(&indoors);
    }
}

/// The wall between a group's windows is a lattice: piers over its whole height, and spandrels over its whole width. The
/// reveals run on behind those, and one pane lies behind all.
fn openings(elevation: &mut Elevation<'_>, glazing: &Glazing, hole: &Patch, frames: Frames) {
    /// Metres from the face at which a reveal begins, so that its edge does not show through the lattice.
    const INSET: f64 = 0.006;
    let is_open = elevation.site.detail == Detail::Open;
    let level = elevation.level();
    let depth = [-INSET, if is_open { INSET - Wall::THICKNESS } else { -REVEAL }];
    let material = if elevation.look.facade.is_ornate { elevation.look.trim } else { elevation.look.wall }.into();
    let near = elevation.share.grown(glazing.pitch[0], 0.0);
    for along in glazing.columns().filter(|along| along.end > near.along.start && along.start < near.along.end) {
        for jamb in [along.start, along.end] {
            elevation.fin(jamb, depth, hole.ys.clone(), material);
        }
        if let Some(pier) = Patch::new(along.end..along.start + glazing.pitch[0], hole.ys.clone()).within(hole) {
            solid(elevation, &pier);
        }
        // On a slope, a window that the ground comes up to is walled up.
        let ground =
            elevation.site.ground_at(elevation.ground(along.start.midpoint(along.end), 0.8)).unwrap_or(f64::MIN);
        for ys in glazing.rows().take_while(|ys| ys.start + 0.3 < ground) {
            solid(elevation, &Patch::new(along.clone(), ys));
        }
    }
    for ys in glazing.rows().filter(|ys| ys.start < hole.ys.end) {
        for y in [ys.start, ys.end] {
            elevation.strip(hole.along.clone(), depth.map(|out| (out, y)), SQUARE, material);
        }
        if let Some(spandrel) = Patch::new(hole.along.clone(), ys.end..ys.start + glazing.pitch[1]).within(hole) {
            solid(elevation, &spandrel);
        }
    }
    // The pane is larger than the openings, as their reveals are left out when they are too small to see.
    let pane = hole.grown(0.05, 0.1);
    let rooms = Patch::new(f64::MIN..f64::MAX, level..if is_open { f64::MAX } else { level });
    if let Some(clear) = &pane.within(&rooms) {
        elevation.windows(Role::Pane, clear, glazing, -REVEAL, frames);
    }
    for dark in &pane.without([&rooms]) {
        elevation.windows(Role::Window, dark, glazing, -REVEAL, frames);
    }
}

/// Courses of stone up to the ground floor. On a hillside the wall goes on down as lower floors, and only its lowest are stone.
fn plinth(elevation: &mut Elevation<'_>) {
    /// In metres: its height above the y of the ground floor, and how far it stands out.
    const HEIGHT: f64 = 0.72;
    const OUT: f64 = 0.04;
    let wall = elevation.wall;
    let level = elevation.level();
    if !elevation.house.enclosure().shell.solids[wall.solid].is_grounded
        || elevation.house.building().style == Style::Shed
    {
        return;
    }
    let lowest_sill = wall.glazing.iter().map(|it| it.patch.ys.start - 0.3).fold(level + HEIGHT, f64::min);
    let top = lowest_sill.min(wall.ys.start + 2.0 * f64::from(STOREY) + HEIGHT);
    let band = Patch::new(0.0..wall.foot.length(), wall.ys.start..top);
    for patch in
        wall.patches.iter().filter_map(|patch| patch.within(&band)).flat_map(|patch| patch.without(&wall.party))
    {
        elevation.face(&patch, OUT, Block::MASONRY);
        if elevation.site.detail > Detail::Distant && patch.ys.end == top {
            elevation.strip(patch.along, [(OUT, top), (0.0, top + OUT)], wall.mitres, Block::MASONRY);
        }
    }
}

fn door(elevation: &mut Elevation<'_>, opening: &Patch) {
    /// In metres: the widest single leaf, the width of the frame, and the depth of the doorstep.
    const WIDEST_LEAF: f64 = 1.3;
    const FRAME: f64 = 0.13;
    const STEP: f64 = 0.35;
    let Patch { along, ys } = opening.clone();
    let [middle, y] = opening.middle();
    let paints = [Block::TIMBER, Block::TIMBER, Block::RED_BOARDS, Block::COPPER, Block::BLUE_PANEL];
    let paint = Rng::new(elevation.house.building().id, Purpose::Fittings).pick(&paints);
    let trim = elevation.look.trim.into();
    if elevation.site.detail == Detail::Distant {
        return elevation.face(opening, 0.0, paint);
    }
    for (jamb, frame) in [(along.start, along.start - FRAME..along.start), (along.end, along.end..along.end + FRAME)] {
        elevation.fin(jamb, [0.0, -Wall::THICKNESS], ys.clone(), trim);
        elevation.bar(Patch::new(frame, ys.start - 0.5..ys.end), 0.07, SQUARE, trim);
    }
    elevation.strip(along.clone(), [(0.0, ys.end), (-Wall::THICKNESS, ys.end)], SQUARE, trim);
    let framed = opening.grown(FRAME, 0.0).along;
    elevation.bar(Patch::new(framed.clone(), ys.end..ys.end + FRAME), 0.12, SQUARE, trim);
    elevation.strip(
        along.clone(),
        [(0.0, ys.start + 0.004), (-Wall::THICKNESS, ys.start + 0.004)],
        SQUARE,
        Block::KERB,
    );
    elevation.bar(Patch::new(framed, ys.start - 1.0..ys.start - 0.2), STEP, SQUARE, Block::KERB);
    if elevation.holds(middle, y) {
        let is_double = along.end - along.start > WIDEST_LEAF;
        leaf(elevation, [along.end, if is_double { middle + 0.005 } else { along.start }], opening, paint);
        if is_double {
            leaf(elevation, [along.start, middle - 0.005], opening, paint);
        }
    }
}

/// From its hinge to its free edge, with a light, a panel and a handle on both sides.
fn leaf(elevation: &mut Elevation<'_>, [hinge, edge]: [f64; 2], opening: &Patch, paint: Block) {
    // Each as shares of the leaf's width and of its height, and the metres that it stands out.
    let pieces = [
        ([0.0, 1.0], [0.0, 1.0], 0.0, paint),
        ([0.2, 0.8], [0.55, 0.9], 0.012, Block::STEEL),
        ([0.2, 0.8], [0.08, 0.1], 0.012, Block::STEEL),
        ([0.84, 0.93], [0.44, 0.47], 0.03, Block::OCHRE),
    ];
    let pivot = elevation.point(hinge, -REVEAL, 0.0);
    for (across, up, out, material) in pieces {
        let corner = |[x, y]: [usize; 2], side: f64| {
            let height = opening.ys.start + (opening.ys.end - opening.ys.start) * up[y];
            elevation.point(hinge + (edge - hinge) * across[x], side * out - REVEAL, height)
        };
        let sides = if out == 0.0 { &[1.0][..] } else { &[1.0, -1.0] };
        for corners in
            sides.iter().map(|&side| [[0, 0], [1, 0], [1, 1], [0, 1]].map(|it| corner(it, side))).collect::<Vec<_>>()
        {
            elevation.facets.add_leaf(corners, glam::DVec2::new(pivot.x, pivot.z), edge > hinge, material);
        }
    }
}
