//! The numbers on buses and the boards at their stops, as lit dots.

use std::collections::BTreeMap;

use borough_space::Bounds;
use borough_study::roads::Link;
use borough_town::feed::DAY;
use borough_town::layout::position_id;
use borough_voxels::mesh::{LETTER, pixels_of_a_letter};
use glam::{DVec2, DVec3, Vec3Swizzles};

use super::ground::{LoadedGround, Obstacles};
use super::streets::Streets;
use super::{Actor, Figurine, Sight};

/// Metres from one dot to the next, of a [`Figurine::LargeDot`] and of a [`Figurine::SmallDot`].
const LARGE: f64 = 0.045;
const SMALL: f64 = 0.009;
/// The metres from the viewer within which a bus shows its number, and a board its departures.
const NUMBER_RANGE: f64 = 70.0;
const BOARD_RANGE: f64 = 25.0;
/// The letters of a line's name and of its destination on a board, and the rows there.
const NAME: usize = 4;
const DESTINATION: usize = 11;
const ROWS: usize = 3;

/// Writes one line of text around `middle`, to be read from the `front` of the actor that it is on.
fn write(text: &str, middle: DVec3, front: DVec3, on: &Actor, actors: &mut Vec<Actor>) {
    let (figurine, pitch) =
        if on.figurine == Figurine::Board { (Figurine::SmallDot, SMALL) } else { (Figurine::LargeDot, LARGE) };
    let right = DVec3::Y.cross(front).normalize();
    let across = right * pitch;
    let down = right.cross(front) * pitch;
    let start =
        middle - across * f64::from(LETTER.x) * text.chars().count() as f64 / 2.0 - down * f64::from(LETTER.y) / 2.0;
    for (pixels, place) in text.chars().map(|letter| pixels_of_a_letter(letter).unwrap_or(0)).zip(0..) {
        for bit in (0..LETTER.element_product()).filter(|bit| pixels >> bit & 1 == 1) {
            let position = start
                + across * f64::from(place * LETTER.x + bit % LETTER.x + 1)
                + down * f64::from(bit / LETTER.x + 1);
            actors.push(Actor { figurine, position, heading: front.as_vec3(), ..*on });
        }
    }
}

/// Writes a line's name on each face of a bus or a tram's section that the viewer may see. It is `half` metres long each way.
pub(super) fn number(name: &str, vehicle: &Actor, half: f64, sight: &Sight, actors: &mut Vec<Actor>) {
    let ahead = vehicle.heading.as_dvec3();
    let name = name.chars().take(NAME).collect::<String>();
    let aside = ahead.cross(DVec3::Y).normalize();
    let up = aside.cross(ahead) * 2.17;
    for (front, out) in [(ahead, half), (-ahead, half), (aside, 1.2), (-aside, 1.2)] {
        // On a side it stands in a window, clear of the pillars.
        let middle = vehicle.position + up + front * out + if out == half { DVec3::ZERO } else { ahead * 0.92 };
        let to_the_viewer = sight.centre - middle.xz();
        if to_the_viewer.length() < NUMBER_RANGE && (sight.is_still || to_the_viewer.dot(front.xz()) > -3.0) {
            write(&name, middle, front, vehicle, actors);
        }
    }
}

/// The sign at a stop, on the kerb that it is served from.
pub(super) struct Board {
    at: DVec3,
    /// Along the street.
    facing: DVec2,
    /// In order: the second of each, and the place of its service.
    departures: Vec<(i32, usize)>,
}

impl Board {
    pub(super) fn all_in(bounds: Bounds, streets: &Streets) -> Vec<Self> {
        /// Metres from the kerb, and ahead of the middle of a bus that stands there.
        const BEHIND_THE_KERB: f64 = 0.8;
        const AHEAD: f64 = 5.5;
        let Streets { network, model, .. } = streets;
        let mut boards = BTreeMap::<(Link, [i32; 2]), Self>::new();
        for (place, service) in model.services.iter().enumerate() {
            for (call, stop) in
                service.stops.iter().enumerate().filter(|(_, it)| it.may_board && bounds.contains(it.at))
            {
                let link = service.links[stop.link];
                let Some(&road) = network.road_of.get(&link) else { continue };
                let spot =
                    &network.spots[network.nearest_on(network.roads[road as usize].lanes.start, stop.at) as usize];
                let facing = spot.heading.as_dvec2();
                let width = link.street(&model.buses.graph).width.max(3.4);
                let at = stop.at + facing * AHEAD + facing.perp() * model.buses.side * (width / 2.0 + BEHIND_THE_KERB);
                let board = Self { at: at.extend(spot.at.y).xzy(), facing, departures: Vec::new() };
                let board = boards.entry((link, (stop.at / 8.0).floor().as_ivec2().to_array())).or_insert(board);
                board.departures.extend(service.runs.iter().map(|run| (run[call][1], place)));
            }
        }
        for board in boards.values_mut() {
            board.departures.sort_unstable();
        }
        boards.into_values().collect()
    }

    pub(super) fn gather(&self, streets: &Streets, ground: &LoadedGround<'_>, sight: &Sight, actors: &mut Vec<Actor>) {
        let presence = sight.presence_at(self.at);
        let floor = || ground.floor(self.at.xz().floor().as_ivec2(), self.at.y, 1.2, Obstacles::Solid);
        let Some(floor) = (presence > 0.0).then(floor).flatten() else { return };
        let position = self.at.with_y(floor.height_at(self.at.xz()));
        let ahead = self.facing.extend(0.0).xzy();
        let id = position_id(&[self.at.xz()]);
        let board =
            Actor { figurine: Figurine::Board, id, position, heading: ahead.as_vec3(), travelled: None, presence };
        actors.push(board);
        if self.at.xz().distance(sight.centre) > BOARD_RANGE {
            return;
        }
        let now = sight.seconds.rem_euclid(DAY.into());
        let front = ahead * self.facing.dot(sight.centre - self.at.xz()).signum();
        let first = self.departures.partition_point(|(second, _)| f64::from(*second) < now);
        for (&(second, service), row) in self.departures[first..].iter().take(ROWS).zip(0..) {
            let service = &streets.model.services[service];
            let [hour, minute] = [second / 3600 % 24, second / 60 % 60];
            let text = format!(
                "{:NAME$.NAME$}{:DESTINATION$.DESTINATION$} {hour:02}:{minute:02}",
                service.name, service.headsign
            );
            write(&text, position + DVec3::Y * (2.62 - 0.115 * f64::from(row)) + front * 0.05, front, &board, actors);
        }
    }
}
