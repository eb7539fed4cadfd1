//! Whether a street can be walked from end to end.

use borough_core::{Atlas, Land, MegachunkPos, Street};
use glam::{DVec2, DVec3, IVec2};
use rustc_hash::FxHashSet;

use super::footing::{Footing, Search};
use super::walker::Walker;

/// A way's end is reached within this many metres.
const AT_THE_END: f64 = 2.5;

/// Fails with where the player could go no further.
pub(super) fn walk(street: &Street, walker: &mut Walker, atlas: &mut Atlas) -> Result<(), DVec3> {
    if street.kind.is_some() {
        return pick_a_way(street, walker, atlas.land());
    }
    let start = street.points[0];
    let height = atlas.megachunk(MegachunkPos::containing(start)).column(start.floor().as_ivec2()).height();
    walker.follow(height, &street.points)
}

/// Where the centre line of a street for vehicles first has a ledge. [`walk`] has just been along it.
pub(super) fn ledge(street: &Street, walker: &mut Walker, land: &Land) -> Option<DVec3> {
    if street.kind.is_some() {
        // A wall or a drop on it ends the walk, and was passed another way.
        walker.follow(street.height_at(0.0, |at| land.height(at))?, &street.points).ok();
    }
    walker.ledge
}

/// A map's centre line may graze a wall, so any way within the street's width will do.
fn pick_a_way(street: &Street, walker: &mut Walker, land: &Land) -> Result<(), DVec3> {
    let feet = |point: DVec2, along: f64| {
        DVec3::new(point.x, street.height_at(along, |at| land.height(at)).unwrap_or_default(), point.y)
    };
    let first = feet(street.points[0], 0.0);
    let last = feet(street.points[street.points.len() - 1], street.length());
    let start = Footing::near(first, &mut walker.world).ok_or(first)?;
    let is_inside = |column: IVec2| street.distance_to(column.as_dvec2() + 0.5) < 1.5;
    let left = |footing: Footing| footing.feet().distance(last);
    let search = Search::from(&mut walker.world, start, is_inside, |footing| left(footing) < AT_THE_END);
    let nearest = search.found().min_by(|&a, &b| left(a).total_cmp(&left(b))).unwrap_or(start);
    if left(nearest) >= AT_THE_END {
        return Err(nearest.feet());
    }
    walker.walk_afresh(&search, nearest)
}

/// The columns of some streets, which may lie under buildings.
pub(super) fn columns<'a>(streets: impl Iterator<Item = &'a Street>) -> FxHashSet<IVec2> {
    let of = |street: &'a Street| {
        let min = street.bounds().min.floor().as_ivec2();
        let max = street.bounds().max.ceil().as_ivec2();
        let all = (min.x..max.x).flat_map(move |x| (min.y..max.y).map(move |z| IVec2::new(x, z)));
        all.filter(|column| street.distance_to(column.as_dvec2() + 0.5) < 1.0)
    };
    streets.flat_map(of).collect()
}
