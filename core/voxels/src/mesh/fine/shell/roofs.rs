//! Roofs, with their eaves, verges and parapets, their dormers and their chimneys.

use borough_space::Polygon;
use borough_town::layout::Style;
use borough_town::shell::{Chimney, Dormer, Look, Patch, PlateKind, RoofFace, Solid, Wall};
use glam::{DVec2, DVec3, Vec3Swizzles};

use super::barriers::draw_sides;
use super::elevation::{Elevation, SQUARE};
use super::{Detail, Site};
use crate::blocks::{Block, House, Zone, chimney_top};
use crate::mesh::facet::{Facets, Frames, Lighting, Role, Weight, WindowGrid};

/// In metres: how far a roof overhangs its eaves and its gables, and the height of the board at its edge.
const EAVES: f64 = 0.42;
const VERGE: f64 = 0.25;
const FASCIA: f64 = 0.14;
/// A roof that rises more than this for each metre ends on a cornice.
const STEEPEST_EAVES: f64 = 1.25;

pub(super) fn cover(site: Site<'_>, house: &House, zone: &Zone, facets: &mut Facets) {
    let building = house.building();
    let enclosure = house.enclosure();
    for plate in enclosure.plates.iter().filter(|it| it.kind != PlateKind::Ceiling || site.detail == Detail::Open) {
        let Some(piece) = zone.piece_of(plate, enclosure) else { continue };
        let part = &building.parts[enclosure.shell.solids[plate.solid].part];
        let look = Look::of(building, part);
        facets.paint_as(look);
        let material = match plate.kind {
            PlateKind::Roof => look.roof,
            PlateKind::Gable => look.wall,
            PlateKind::Underside => look.trim,
            PlateKind::Model(colour) => {
                facets.paints = [Some((look.wall.into(), colour)), None];
                look.wall
            }
            PlateKind::Ceiling => {
                let quads = piece.quads().map(|quad| quad.map(|corner| site.local(corner)));
                for it in quads {
                    facets.add_shell(Role::Inside, it, plate.normal, DVec2::ZERO, Block::WHITE, Weight::Structure)
                }
                continue;
            }
        };
        site.add(piece, plate.normal, material.into(), Weight::Structure, facets);
    }
    for dormer in enclosure.rooftop.dormers.iter().filter(|it| zone.holds(it.foot + DVec3::Y / 2.0)) {
        draw_dormer(site, dormer, Look::of(building, &building.parts[dormer.part]), facets);
    }
    facets.paints = [None; 2];
    for chimney in enclosure.rooftop.chimneys.iter().filter(|it| zone.holds(it.top)) {
        draw_sides(site, &chimney_top(chimney), Chimney::SIZE.z, Block::BROWN_BRICK, facets);
        site.add_plain(chimney_top(chimney), Block::STEEL, facets);
    }
}

fn draw_dormer(site: Site<'_>, &Dormer { foot, outward, setback, .. }: &Dormer, look: Look, facets: &mut Facets) {
    /// Metres by which its roof overhangs.
    const LIP: f64 = 0.12;
    facets.paint_as(look);
    let half = Dormer::WIDTH / 2.0;
    let wall = look.wall.into();
    let point = |aside: f64, back: f64, up: f64| foot + (outward.perp() * aside - outward * back).extend(up).xzy();
    let front = [
        point(-half, 0.0, 0.0),
        point(half, 0.0, 0.0),
        point(half, 0.0, Dormer::EAVES),
        point(-half, 0.0, Dormer::EAVES),
    ];
    let grid = WindowGrid {
        across: [-0.1, 0.65],
        up: [-0.06, 0.62],
        shares: [0.55, 0.58],
        frames: Frames::Casement,
        lighting: Lighting::Home,
    };
    facets.add_windows(Role::Window, front.map(|corner| site.local(corner)), grid, wall, Weight::Trim);
    site.add_plain(Polygon(vec![front[3], front[2], point(0.0, 0.0, Dormer::RIDGE)]), wall, facets);
    for side in [-half, half] {
        let cheek = vec![
            point(side, 0.0, 0.0),
            point(side, 0.0, Dormer::EAVES),
            point(side, Dormer::EAVES * setback, Dormer::EAVES),
        ];
        site.add_plain(Polygon(cheek), wall, facets);
        let edge = side * (1.0 + LIP / half);
        let low = Dormer::EAVES - (Dormer::RIDGE - Dormer::EAVES) * LIP / half;
        let slope = [
            (edge, -LIP, low),
            (0.0, -LIP, Dormer::RIDGE),
            (0.0, Dormer::RIDGE * setback, Dormer::RIDGE),
            (edge, low * setback, low),
        ];
        site.add_plain(
            Polygon(slope.map(|(aside, back, up)| point(aside, back, up + 0.01)).to_vec()),
            look.roof.into(),
            facets,
        );
    }
}

/// The face of a solid's roof that rises from a wall.
fn face_over<'a>(solid: &'a Solid, wall: &Wall) -> Option<&'a RoofFace> {
    solid.roof.faces.iter().find(|face| face.side == Some(wall.side))
}

/// What ends a wall at the top.
pub(super) fn edge(elevation: &mut Elevation<'_>) {
    let wall = elevation.wall;
    let building = elevation.house.building();
    let solid = &elevation.house.enclosure().shell.solids[wall.solid];
    if solid.carries_more || building.style == Style::Canopy {
        return;
    }
    let covering = building.parts[solid.part].roof.material.into();
    let slope = |face: &RoofFace| face.normal.xz().length() / face.normal.y;
    match face_over(solid, wall) {
        Some(face) if face.is_gable() => verges(elevation, solid, face, covering),
        Some(face) if (0.0..STEEPEST_EAVES).contains(&slope(face)) => eaves(elevation, solid, slope(face), covering),
        Some(_) => cornice(elevation),
        None if solid.roof.faces.len() == 1 => {
            cornice(elevation);
            parapet(elevation);
        }
        None => {}
    }
}

fn eaves(elevation: &mut Elevation<'_>, solid: &Solid, slope: f64, covering: Block) {
    let wall = elevation.wall;
    let top = solid.eaves;
    let is_a_gable = elevation
        .open_neighbours(top - 0.1)
        .map(|it| it.and_then(|it| face_over(solid, it)).is_some_and(RoofFace::is_gable));
    let mut mitres = elevation.mitres_at(top - 0.1);
    let edge = top - EAVES * slope;
    for mut along in wall.open_at(top - 0.1) {
        // Beside a gable, they run straight on to its verge.
        if is_a_gable[0] && along.start < 0.01 {
            along.start -= VERGE;
            mitres[0] = 0.0;
        }
        if is_a_gable[1] && along.end > wall.foot.length() - 0.01 {
            along.end += VERGE;
            mitres[1] = 0.0;
        }
        elevation.strip(along.clone(), [(0.0, top), (EAVES, edge)], mitres, covering);
        if elevation.site.detail > Detail::Distant {
            elevation.strip(along.clone(), [(EAVES, edge), (EAVES, edge - FASCIA)], mitres, elevation.look.trim.into());
            elevation.strip(along, [(EAVES, edge - FASCIA), (0.0, top - FASCIA)], mitres, elevation.look.trim.into());
        }
    }
}

/// Along the slopes that end on a gable, unless a neighbour stands against it.
fn verges(elevation: &mut Elevation<'_>, solid: &Solid, face: &RoofFace, covering: Block) {
    let wall = elevation.wall;
    let out = elevation.outward() * VERGE;
    if wall.open_at(solid.eaves - 0.1).iter().map(|it| it.end - it.start).sum::<f64>() < 0.9 * wall.foot.length() {
        return;
    }
    let edges = || face.triangles.iter().flat_map(|&[a, b, c]| [[a, b], [b, c], [c, a]]);
    for [from, to] in edges().filter(|&[a, b]| edges().all(|other| other != [b, a])).map(|it| solid.roof.corners(it)) {
        let middle = from.midpoint(to);
        let drop = DVec3::Y * FASCIA;
        let is_a_slope = from.xz().distance(to.xz()) > 0.1 && middle.y > solid.eaves + 0.05;
        if is_a_slope && elevation.holds(wall.foot.direction().dot(middle.xz() - wall.foot.from), middle.y + 0.5) {
            elevation.site.add_plain(Polygon(vec![from, to, to + out, from + out]), covering, elevation.facets);
            let board = Polygon(vec![from + out, to + out, to + out - drop, from + out - drop]);
            if elevation.site.detail > Detail::Distant {
                elevation.site.add_plain(board, elevation.look.trim.into(), elevation.facets);
            }
        }
    }
}

fn cornice(elevation: &mut Elevation<'_>) {
    let wall = elevation.wall;
    let top = elevation.wall.ys.end;
    if elevation.look.facade.is_ornate && elevation.site.detail > Detail::Distant {
        let mitres = elevation.mitres_at(top - 0.1);
        for along in wall.open_at(top - 0.1) {
            elevation.bar(Patch::new(along, top - 0.2..top + 0.02), 0.28, mitres, elevation.look.trim.into());
        }
    }
}

fn parapet(elevation: &mut Elevation<'_>) {
    /// In metres.
    const HEIGHT: f64 = 0.3;
    let wall = elevation.wall;
    let top = elevation.wall.ys.end;
    let look = elevation.look;
    for patch in wall.patches.iter().filter(|patch| patch.ys.end == top) {
        elevation.strip(patch.along.clone(), [(0.0, top), (0.0, top + HEIGHT)], SQUARE, look.wall.into());
        if elevation.site.detail > Detail::Distant {
            let profile = [(0.0, top + HEIGHT), (-Wall::THICKNESS, top + HEIGHT), (-Wall::THICKNESS, top)];
            for &lines in profile.array_windows() {
                elevation.strip(patch.along.clone(), lines, wall.mitres, look.trim.into());
            }
        }
    }
}
