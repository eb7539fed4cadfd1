//! What stands out from a smooth wall: sills, courses, balconies, and shop fronts with their awnings and names. None of it is
//! in anybody's way, so it is only drawn.

use std::ops::Range;

use borough_town::layout::Style;
use borough_town::shell::{Balcony, Patch, Wall};

use super::Detail;
use super::elevation::{Elevation, SQUARE};
use crate::blocks::Block;
use crate::mesh::fine::signs::{awning_of, board_of, lettering_for, names_on};

/// The heights of a shop's board above the y of the floor over it, in metres.
const BOARD: Range<f64> = -0.05..0.65;

pub(super) fn dress(elevation: &mut Elevation<'_>) {
    let wall = elevation.wall;
    let look = elevation.look;
    let building = elevation.house.building();
    let first_floor = elevation.level() + look.storey;
    if !wall.shop_windows.is_empty() {
        shop_front(elevation);
    }
    if elevation.site.detail == Detail::Distant || matches!(building.style, Style::Shed | Style::Canopy | Style::Works)
    {
        return;
    }
    if look.facade.is_ornate && !look.facade.is_hall && building.floors > 2 && wall.shop_windows.is_empty() {
        let y = first_floor + 0.3;
        let mitres = elevation.mitres_at(first_floor + 0.3);
        for along in wall.open_at(y) {
            elevation.bar(Patch::new(along, y - 0.1..y + 0.1), 0.08, mitres, look.trim.into());
        }
    }
    let has_balconies = Balcony::are_on(&elevation.house.lot);
    let level = elevation.level();
    let dressed = Patch::new(elevation.share.along.clone(), f64::MIN..level + Balcony::FLOORS * look.storey);
    for glazing in wall.glazing.iter().filter(|it| it.pitch[0] - it.size[0] > 0.3) {
        for window in glazing.windows().filter(|it| it.grown(1.0, 0.0).within(&dressed).is_some()) {
            match Balcony::before(&window, glazing, wall, look, level).filter(|_| has_balconies) {
                Some(Balcony { floor }) => balcony(elevation, floor),
                None => sill(elevation, &window),
            }
        }
    }
    names(elevation);
}

fn sill(elevation: &mut Elevation<'_>, window: &Patch) {
    /// In metres.
    const OUT: f64 = 0.09;
    const THICKNESS: f64 = 0.09;
    let along = window.grown(0.08, 0.0).along;
    let y = window.ys.start;
    let ground = elevation.site.ground_at(elevation.ground(window.middle()[0], 0.8));
    if ground.is_none_or(|ground| ground < y + 0.3) {
        elevation.strip(along.clone(), [(0.0, y + 0.005), (OUT, y - 0.01)], SQUARE, Block::WHITE);
        elevation.strip(along, [(OUT, y - 0.01), (OUT / 2.0, y - THICKNESS)], SQUARE, Block::WHITE);
    }
}

fn balcony(elevation: &mut Elevation<'_>, slab: Patch) {
    /// In metres.
    const DEPTH: f64 = Balcony::DEPTH;
    const BALUSTERS: f64 = 0.35;
    let along = slab.along.clone();
    let floor = slab.ys.end;
    elevation.bar(slab, DEPTH, SQUARE, elevation.look.trim.into());
    for rail in [floor + 0.12..floor + 0.16, floor + 0.93..floor + 1.0] {
        elevation.strip(along.clone(), [(DEPTH, rail.start), (DEPTH, rail.end)], SQUARE, Block::STEEL);
        for end in [along.start, along.end] {
            elevation.fin(end, [0.0, DEPTH], rail.clone(), Block::STEEL);
        }
    }
    let count = ((along.end - along.start) / BALUSTERS).round();
    for post in
        (0..=count as u32).map(|index| along.start + (along.end - along.start - 0.04) * f64::from(index) / count)
    {
        elevation.strip(post..post + 0.04, [(DEPTH, floor), (DEPTH, floor + 0.95)], SQUARE, Block::STEEL);
    }
}

/// The y from which a shop's board is placed on a wall. Over a single storey it is lower, to stay near the eaves.
fn shop_ceiling(elevation: &Elevation<'_>, wall: &Wall) -> f64 {
    let usual = elevation.level() + elevation.look.storey;
    if elevation.house.enclosure().shell.solids[wall.solid].carries_more {
        usual
    } else {
        usual.min(wall.ys.end - BOARD.end + 0.3)
    }
}

fn shop_front(elevation: &mut Elevation<'_>) {
    /// In metres: how far an awning reaches, how far it falls, and the least room under it.
    const REACH: f64 = 1.1;
    const FALL: f64 = 0.35;
    const HEADROOM: f64 = 2.0;
    let wall = elevation.wall;
    let building = elevation.house.building();
    let ceiling = shop_ceiling(elevation, wall);
    let board = ceiling + BOARD.start..ceiling + BOARD.end;
    let mitres = elevation.mitres_at(ceiling - 0.1);
    for along in wall.open_at(ceiling - 0.1) {
        match elevation.site.detail {
            Detail::Distant => {
                elevation.strip(along, [(0.06, board.start), (0.06, board.end)], mitres, board_of(building))
            }
            _ => elevation.bar(Patch::new(along, board.clone()), 0.06, mitres, board_of(building)),
        }
    }
    let Some(cloth) = awning_of(building).filter(|_| elevation.site.detail > Detail::Distant) else { return };
    for along in wall.shop_windows.iter().flat_map(|glazing| glazing.columns()) {
        let outside = elevation.ground(along.start.midpoint(along.end), 0.8);
        let edge = board.start - FALL;
        // On a hill the pavement may come up to it.
        let has_room = elevation.site.ground_at(outside).is_none_or(|ground| ground + HEADROOM < edge);
        if has_room && elevation.site.ways.bearing_at(outside - elevation.site.at.origin().as_dvec2()).is_some() {
            elevation.strip(along.clone(), [(0.0, board.start), (REACH, edge)], SQUARE, cloth);
            elevation.strip(along, [(REACH, edge), (REACH, edge - 0.16)], SQUARE, cloth);
        }
    }
}

/// Each name goes on the nearest open wall that has a door or a shop window.
fn names(elevation: &mut Elevation<'_>) {
    /// In metres.
    const SHORTEST_WALL: f64 = 3.0;
    let house = elevation.house;
    let ceiling = shop_ceiling(elevation, elevation.wall);
    let is_a_front = |wall: &Wall| !wall.shop_windows.is_empty() || !wall.doors.is_empty();
    let has_room = |wall: &&Wall| {
        is_a_front(wall) && wall.foot.length() > SHORTEST_WALL && !wall.open_at(ceiling - 0.1).is_empty()
    };
    let foot = elevation.wall.foot;
    let mut taken = Vec::<Range<f64>>::new();
    for (name, anchor) in names_on(&house.lot, house.building(), &elevation.site.plan.layout) {
        let walls = house
            .enclosure()
            .walls
            .iter()
            .filter(|wall| wall.foot.distance_to(anchor) < foot.distance_to(anchor) + 1e-9)
            .filter(has_room);
        let nearest = walls.min_by(|a, b| a.foot.distance_to(anchor).total_cmp(&b.foot.distance_to(anchor)));
        let place = nearest
            .filter(|it| std::ptr::eq(*it, elevation.wall))
            .and_then(|_| lettering_for(name, foot.length(), foot.direction().dot(anchor - foot.from)));
        let Some((lettering, along)) =
            place.filter(|(_, along)| taken.iter().all(|it| it.end < along.start || along.end < it.start))
        else {
            continue;
        };
        let patch = Patch::new(along.clone(), ceiling + BOARD.start + 0.02..ceiling + BOARD.end - 0.02);
        let board = board_of(house.building());
        let [middle, y] = patch.middle();
        if elevation.holds(middle, y) {
            lettering.write(elevation.point(middle, 0.11, y), elevation.wall.outward(), board, elevation.facets);
        }
        elevation.bar(patch, 0.1, SQUARE, board);
        taken.push(along);
    }
}
