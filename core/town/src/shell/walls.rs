//! What shows of a shell's sides: each wall with its windows, its door, and where a neighbour stands against it.

use std::ops::Range;

use borough_space::{Bounds, HalfPlane, Region, Segment};
use glam::DVec2;

use super::doors::{door_in, entrances};
use super::glazing::SLAB;
use super::{Glazing, Heights, Look, Patch, Shell, Solid};
use crate::layout::{Building, Style};

/// In metres. Parts of one building that are this near are joined. A neighbour that is this near leaves no room for a window.
const JOINED: f64 = 0.2;
const PARTY_GAP: f64 = 0.9;
/// A wall that lies this many metres inside a larger building is not built.
const SWALLOWED: f64 = 0.8;
/// Walls that reach this many metres below the ground floor stand on a hillside.
const HILLSIDE: f64 = 6.5;
/// A tall part that is narrower than this, in metres, divides the wall that it stands against, and each stretch has its own bays.
const WIDEST_PIER: f64 = 3.5;
/// Less wall than this between two openings, in metres, is left by rounding.
const SLIVER: f64 = 0.05;

/// One straight side of a solid.
#[derive(Clone, Debug)]
pub struct Wall {
    /// The solid's place in its shell, and this side's place in that solid.
    pub solid: usize,
    pub side: usize,
    /// With the inside to its `perp`.
    pub foot: Segment,
    pub ys: Range<f64>,
    /// What is built of it: all but its doors, and where it opens into another part. Windows are part of these.
    pub patches: Vec<Patch>,
    pub glazing: Vec<Glazing>,
    pub shop_windows: Vec<Glazing>,
    pub doors: Vec<Patch>,
    /// Where another building stands against it.
    pub party: Vec<Patch>,
    /// At its start and its end: how far along it the corner moves outward for each metre that both walls there do.
    pub mitres: [f64; 2],
}

impl Wall {
    /// In metres. Any thicker, and a walker in the middle of a room's outermost column could touch it.
    pub const THICKNESS: f64 = 0.25;

    /// A unit vector.
    pub fn outward(&self) -> DVec2 {
        -self.foot.direction().perp()
    }

    /// Whether all of it is wall, window or door, so that it opens into no other part.
    pub fn is_whole(&self) -> bool {
        let area = |Patch { along, ys }: &Patch| (along.end - along.start) * (ys.end - ys.start);
        let built: f64 = self.patches.iter().chain(&self.doors).map(area).sum();
        built > self.foot.length() * (self.ys.end - self.ys.start) - SLIVER
    }

    /// The stretches of it that face the open air at a y.
    pub fn open_at(&self, y: f64) -> Vec<Range<f64>> {
        let row = Patch::new(0.0..self.foot.length(), y - 0.01..y + 0.01);
        let built = self.patches.iter().filter_map(|patch| patch.within(&row));
        built.flat_map(|patch| patch.without(&self.party)).filter(|it| it.ys.contains(&y)).map(|it| it.along).collect()
    }
}

/// The stretches of a side at which the point `out` metres before it lies on `ground`.
fn stretches_on(side: Segment, out: f64, ground: &Region) -> Vec<Range<f64>> {
    let shift = -side.direction().perp() * out;
    let line = Segment::new(side.from + shift, side.to + shift);
    if !line.bounds().touches(ground.bounds()) {
        return Vec::new();
    }
    let mut shares: Vec<f64> = ground.sides().filter_map(|other| line.crossing(other)).chain([0.0, 1.0]).collect();
    shares.sort_by(f64::total_cmp);
    let inside = shares.array_windows().filter(|[from, to]| ground.contains(line.at(from.midpoint(*to))));
    inside.map(|[from, to]| from * side.length()..to * side.length()).collect()
}

/// What the walls of one building are worked out from.
struct WallBuilder<'a> {
    shell: &'a Shell,
    building: &'a Building,
    neighbours: &'a [&'a Building],
    entrances: Vec<(DVec2, DVec2)>,
}

impl Shell {
    /// `neighbours` are the other buildings that come within [`Shell::NEIGHBOURHOOD`] of it.
    pub fn walls(&self, building: &Building, neighbours: &[&Building]) -> Vec<Wall> {
        let builder = WallBuilder { shell: self, building, neighbours, entrances: entrances(building) };
        let mut walls = Vec::new();
        for (index, solid) in self.solids.iter().enumerate() {
            let mut places = 0..;
            for ring in solid.ground.rings() {
                let sides: Vec<Segment> = Segment::ring(ring).collect();
                let mitre = |after: usize| {
                    let [a, b] = [after + sides.len() - 1, after].map(|it| sides[it % sides.len()].direction());
                    (a.perp_dot(b) / (1.0 + a.dot(b)).max(0.01)).clamp(-3.0, 3.0)
                };
                for (place, side) in (0..sides.len()).zip(&mut places) {
                    walls.push(builder.wall(index, side, sides[place], [mitre(place), mitre(place + 1)]));
                }
            }
        }
        walls.retain(|wall| !wall.patches.is_empty());
        walls
    }

    /// In metres.
    pub const NEIGHBOURHOOD: f64 = PARTY_GAP;

    /// The rectangle around it.
    pub fn bounds(&self) -> Bounds {
        self.solids.iter().map(|solid| solid.ground.bounds()).fold(Bounds::of(&[]), Bounds::union)
    }
}

impl WallBuilder<'_> {
    fn wall(&self, index: usize, side: usize, foot: Segment, mitres: [f64; 2]) -> Wall {
        let solid = &self.shell.solids[index];
        let level = self.shell.heights.level;
        let whole = Patch::new(0.0..foot.length(), solid.bottom..solid.eaves);
        let under_a_lintel = Patch::new(whole.along.clone(), solid.bottom..(solid.eaves - 0.1).max(level + SLAB + 2.0));
        let doors: Vec<Patch> = self
            .entrances
            .iter()
            .filter_map(|&it| door_in(foot, Wall::THICKNESS, it, level)?.within(&under_a_lintel))
            .collect();
        let (party, swallowed) = self.neighbours_at(foot);
        let gaps = [self.openings_into_other_parts(index, foot, mitres), swallowed, doors.clone()].concat();
        let mut wall = Wall {
            solid: index,
            side,
            foot,
            ys: whole.ys.clone(),
            patches: whole.clone().without(&gaps),
            glazing: Vec::new(),
            shop_windows: Vec::new(),
            doors,
            party,
            mitres,
        };
        wall.patches.retain(|it| it.along.end - it.along.start >= SLIVER.min(foot.length()));
        self.glaze(&mut wall, solid, &whole, gaps);
        wall
    }

    fn openings_into_other_parts(&self, own: usize, foot: Segment, mitres: [f64; 2]) -> Vec<Patch> {
        /// An opening that comes within this many metres of an inner corner runs up to it. What was left would stand in the room.
        const POST: f64 = 0.6;
        let to_the_corners = |along: Range<f64>| {
            let start = if mitres[0] < 0.0 && along.start < POST { 0.0 } else { along.start };
            start..if mitres[1] < 0.0 && along.end > foot.length() - POST { foot.length() } else { along.end }
        };
        let mut openings = Vec::new();
        let solids = &self.shell.solids;
        let near = foot.bounds().grown(JOINED);
        let is_beside = |it: &Solid| {
            it.ground.bounds().touches(near) && it.eaves > solids[own].bottom && it.bottom < solids[own].eaves
        };
        for (index, other) in solids.iter().enumerate().filter(|&(index, it)| index != own && is_beside(it)) {
            // Where two parts have the same outer wall, the later one builds it.
            let out = if index > own { -0.03 } else { JOINED };
            let stretches = [JOINED, out].into_iter().flat_map(|out| stretches_on(foot, out, &other.ground));
            let covered = stretches.filter(|it| it.end - it.start > JOINED.min(foot.length() / 2.0));
            openings.extend(covered.map(|along| Patch::new(to_the_corners(along), other.bottom..other.eaves)));
        }
        openings
    }

    /// Where other buildings stand against a wall, and where it lies deep inside a larger one.
    fn neighbours_at(&self, foot: Segment) -> (Vec<Patch>, Vec<Patch>) {
        let mut party = Vec::new();
        let mut swallowed = Vec::new();
        let near = foot.bounds().grown(PARTY_GAP);
        for other in self.neighbours.iter().filter(|it| it.bounds().touches(near) && it.style != Style::Canopy) {
            let heights = Heights::as_built(other);
            // A shell at its true height takes its neighbours up with it.
            let lift = self.shell.heights.level - Heights::as_built(self.building).level;
            for part in &other.parts {
                let ground = other.ground_of(part);
                let [bottom, eaves] = heights.of(part, other.style).map(|y| y + lift);
                let patches = |out: f64, top: f64| {
                    stretches_on(foot, out, ground).into_iter().map(move |it| Patch::new(it, bottom..top))
                };
                // Its roof may rise against this wall too.
                party.extend(patches(PARTY_GAP, eaves + 0.7 * part.roof.rise * heights.scale));
                if other.area() > self.building.area() {
                    let behind: Vec<Patch> = patches(-SWALLOWED, eaves).collect();
                    swallowed.extend(
                        patches(SWALLOWED, eaves)
                            .flat_map(|it| behind.iter().filter_map(move |other| it.within(other))),
                    );
                }
            }
        }
        (party, swallowed)
    }

    /// `blind` are the patches that can have no window, besides those that this finds.
    fn glaze(&self, wall: &mut Wall, solid: &Solid, whole: &Patch, mut blind: Vec<Patch>) {
        let part = &self.building.parts[solid.part];
        let heights = self.shell.heights;
        let look = Look::of(self.building, part);
        let foot = wall.foot;
        let may_be_built_against =
            self.building.as_massed().is_some_and(|it| it.party_walls.iter().any(|line| line.holds(foot)));
        let Some(side) = self.side_of_the_part(solid, foot).filter(|_| !may_be_built_against) else { return };

        // On a hillside only the wall with the door is sure to have a street at the height of the ground floor.
        let is_by_the_street = heights.level - heights.foot < HILLSIDE
            || self.entrances.iter().any(|(door, _)| foot.distance_to(*door) < 4.0);
        if look.has_shop_front && solid.is_grounded && is_by_the_street {
            let front = Patch::new(whole.along.clone(), heights.level + SLAB..heights.level + look.storey);
            let full_height: Vec<Patch> = blind
                .iter()
                .filter_map(|it| it.within(&front))
                .map(|it| Patch::new(it.along, front.ys.clone()))
                .collect();
            let windows = front
                .clone()
                .without(&full_height)
                .into_iter()
                .filter_map(|it| look.shop_windows(it.along, heights.level));
            // Neighbours do not move a window, since a plan knows only those that are near it.
            wall.shop_windows = windows.flat_map(|it| it.fitted(whole, &wall.party)).collect();
            blind.push(front);
        }
        let is_a_pier =
            |it: &&Patch| it.along.end - it.along.start < WIDEST_PIER && it.ys.end - it.ys.start > 2.0 * look.storey;
        let piers: Vec<Patch> =
            blind.iter().filter(is_a_pier).map(|it| Patch::new(it.along.clone(), whole.ys.clone())).collect();
        blind.extend(wall.party.iter().cloned().chain(self.under_lower_roofs(solid, foot)));
        // Bays count from the ends of the part's own side, so that a passage does not shift those beside it.
        let [bottom, eaves] = heights.of(part, self.building.style);
        let lowest = if bottom == heights.foot { (bottom + look.storey).min(heights.level) } else { bottom };
        for Patch { along, .. } in Patch::new(side, whole.ys.clone()).without(&piers) {
            let Some(mut windows) = look.windows(along.end - along.start, lowest..eaves, heights.level) else {
                continue;
            };
            windows.patch.along = windows.patch.along.start + along.start..windows.patch.along.end + along.start;
            wall.glazing.extend(windows.fitted(whole, &blind));
        }
    }

    /// The metres along a wall at which the side of its part begins and ends. The lining of a passage has none.
    fn side_of_the_part(&self, solid: &Solid, foot: Segment) -> Option<Range<f64>> {
        if !solid.carries_more {
            return Some(0.0..foot.length());
        }
        let above = self.shell.solids.iter().filter(|it| it.part == solid.part && !it.carries_more);
        let holds_it = |side: &Segment| HalfPlane::behind(*side).holds(foot) && side.distance_to(foot.at(0.5)) < JOINED;
        let side = above.flat_map(|it| it.ground.sides()).find(holds_it)?;
        let [start, end] = [side.from, side.to].map(|it| foot.direction().dot(it - foot.from));
        Some(start..end)
    }

    /// Where the roofs of the building's other parts rise against a wall.
    fn under_lower_roofs(&self, own: &Solid, foot: Segment) -> Vec<Patch> {
        /// Metres between the places at which a roof's height is taken.
        const STEP: f64 = 1.5;
        let mut patches = Vec::new();
        for other in self.shell.solids.iter().filter(|it| it.part != own.part && it.roof.faces.len() > 1) {
            for along in stretches_on(foot, JOINED, &other.ground) {
                let count = ((along.end - along.start) / STEP).ceil();
                for index in 0..count as u32 {
                    let [from, to] =
                        [index, index + 1].map(|it| along.start + (along.end - along.start) * f64::from(it) / count);
                    let point = foot.from + foot.direction().rotate(DVec2::new(from.midpoint(to), -JOINED));
                    let top = other.roof.faces.iter().find_map(|face| other.roof.height_on(face, point));
                    patches.extend(top.map(|top| Patch::new(from..to, other.eaves..top)));
                }
            }
        }
        patches
    }
}
