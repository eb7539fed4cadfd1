//! Makes the town walkable: opens passages through buildings, and gives each building that can be reached a door and
//! stairs. It works on the very columns that the blocks will have.

mod doors;
mod gates;
mod open_ground;
mod passages;
mod props;
mod ways;

use borough_space::{MAX_HEIGHT, Window};
use doors::Joiner;
use open_ground::OpenGround;
use ways::WayIndex;

use super::Findings;
use super::terrain::Terrain;
use super::town::MappedTown;
use crate::basemap::House;
use crate::layout::{Massing, Part, STOREY, Style};

pub(super) fn provide(town: &mut MappedTown, terrain: &Terrain, findings: &mut Findings) {
    let ways = WayIndex::of(&town.ways);
    passages::open(town, terrain);
    for house in &mut town.houses {
        set_on_the_ground(house, terrain, None);
    }
    props::place(town, &ways);
    for place in &mut town.places {
        place.street = ways.nearest(place.at).map(|stretch| stretch.street);
    }
    let open_ground = OpenGround::of(town, terrain);
    let mut joiner = Joiner::new(&open_ground, &ways, terrain, &town.entrances);
    // The largest first, since it is painted over any that it overlaps.
    for house in town.houses.iter_mut().rev() {
        joiner.fit(house);
    }
    gates::hang(town, &open_ground);

    let shortened = town.houses.iter().filter(|house| house.massed.fit < 1000);
    let names: Vec<String> =
        shortened.map(|house| house.label.osm.map_or("a building".into(), |id| id.to_string())).collect();
    if let Some(first) = names.first() {
        let others = if names.len() > 1 { format!(" and {} more", names.len() - 1) } else { String::new() };
        findings.warnings.push(format!(
            "{first}{others} would pass the top of the world, and is built lower; figures use the true height"
        ));
    }
}

/// Puts its ground floor at `level`, or else at the middle height of the ground around it.
fn set_on_the_ground(house: &mut House, terrain: &Terrain, level: Option<i32>) {
    let grounds = house.shape.outline().iter().map(|corner| terrain.halves_at(corner.floor().as_ivec2()) / 2);
    let (lowest, highest) = grounds.fold((i32::MAX, 0), |(lowest, highest), y| (lowest.min(y), highest.max(y)));
    let massed = &mut house.massed;
    massed.level = if house.style == Style::Canopy { highest } else { level.unwrap_or(lowest.midpoint(highest)) };
    massed.threshold = 2 * massed.level + 1;
    massed.foot = lowest.min(massed.level) - 2;
    // A guessed height is one above the highest ground, or a house would vanish into its hillside.
    if let ([part], true, Some(_)) = (&mut house.parts[..], massed.is_guessed && house.style != Style::Canopy, level) {
        part.eaves = part.eaves.max((highest - massed.level + STOREY - 1).into());
    }
    let room = f64::from(MAX_HEIGHT - 1 - massed.level);
    massed.fit = (1000.0 * room / house.parts.iter().map(Part::top).fold(room, f64::max)) as i32;
}

fn massing_of(house: &House) -> Massing {
    Massing::new(&house.shape, &house.parts, &house.massed, Window::over(house.shape.bounds()))
}
