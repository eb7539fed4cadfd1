//! A house in a row: a range along each street that it touches, and then wings, a rear range and a low back, for as
//! long as the coverage lasts and as high as their courts give daylight.

use borough_space::{Convex, HalfPlane, Rectangle, Rng, Segment};
use glam::DVec2;

use super::design::{Design, OVERLAP, Volume};
use super::entrance::ARCH_RADIUS;
use super::materials::Covering;
use super::programme::{FRONT_GARDEN, Form, NARROWEST};
use super::{BuildingSite, Programme};
use crate::layout::{Landscaping, RoofShape, Style};

/// The narrowest wing and the narrowest court, in metres.
const NARROWEST_WING: f64 = 4.5;
const NARROWEST_COURT: f64 = 3.0;
/// The smallest piece of building that is worth adding, in m².
const SMALLEST_PIECE: f64 = 16.0;
/// A yard of fewer m² than this is paved.
const PAVED_YARD: f64 = 90.0;

/// The ground behind the ranges on the streets, while it is being built on.
struct Yard<'a> {
    programme: &'a Programme,
    open: Convex,
    /// The back of the main range, facing into the yard.
    back: HalfPlane,
    /// The m² that may still be covered.
    spare: f64,
    /// Of the main range.
    floors: i32,
    roof: Covering,
    volumes: Vec<Volume>,
}

pub(super) fn design(site: &BuildingSite, programme: &Programme) -> Option<Design> {
    let mut rng = programme.rng.with(2);
    let (mut design, mut yard) = ranges(site, &site.fronts, programme, &mut rng)?;
    let width = yard.width();
    let wing = (0.5 * programme.wing_depth).clamp(NARROWEST_WING, 9.0);
    let side = rng.pick(&[-1.0, 1.0]);
    let draw = rng.unit();
    let wants_an_arch = rng.happens(0.6);
    let has_two_wings = width > 2.0 * wing + NARROWEST_COURT.max(0.6 * programme.court_for(yard.floors));
    let is_a_court = programme.form == Form::Courtyard;
    match draw {
        _ if has_two_wings && (is_a_court || draw < 0.5) => yard.add_wings(&[side, -side], wing),
        ..0.7 if has_two_wings && !is_a_court => yard.add_middle_wing(1.3 * wing),
        _ if width > NARROWEST_WING + NARROWEST_COURT => {
            yard.add_wings(&[side], wing.min(0.55 * width).max(NARROWEST_WING))
        }
        _ => {}
    }
    let has_a_yard = yard.open.area() > 2.0 * SMALLEST_PIECE && yard.spare < SMALLEST_PIECE;
    if has_a_yard && site.fronts.len() == 1 && width > 15.0 && yard.floors > 1 && wants_an_arch {
        design.arch = yard.arch(site, design.door);
    }
    yard.add_low_back();
    design.yard = if yard.open.area() < PAVED_YARD { Landscaping::Yard } else { Landscaping::Garden };
    design.style = if is_a_court { Style::Courtyard } else { design.style };
    design.volumes.append(&mut yard.volumes);
    Some(design)
}

/// A range on the main street alone.
pub(super) fn plain(site: &BuildingSite, programme: &Programme) -> Option<Design> {
    ranges(site, &[site.front], programme, &mut programme.rng.with(2)).map(|(design, _)| design)
}

fn ranges<'a>(
    site: &BuildingSite,
    fronts: &[HalfPlane],
    programme: &'a Programme,
    rng: &mut Rng,
) -> Option<(Design, Yard<'a>)> {
    let ground = &site.ground;
    let most = programme.coverage * site.lot_area;
    let reach = ground.bounds().size().length();
    let behind = |depth: f64| fronts.iter().fold(ground.clone(), |rest, front| rest.cut(front.advanced(depth)));
    // The neighbour behind keeps the other half of the daylight distance.
    let room = site.depth() + site.margin;
    let lit = (room - programme.court_for(programme.floors) / 2.0).max(room / 2.0).max(NARROWEST + 1.0);
    let mut depth = (programme.wing_depth * rng.between(0.9, 1.0)).max(NARROWEST).min(lit);
    let is_shallow = site.depth() < depth + 1.5 || behind(depth).area() < SMALLEST_PIECE / 2.0;
    if is_shallow && ground.area() <= most {
        depth = reach;
    }
    while ground.area() - behind(depth).area() > most {
        depth = Some(depth - 0.25).filter(|&depth| depth > NARROWEST - 1.5)?;
    }
    let open = behind(depth);
    let floors = if open.is_empty() || fronts.len() > 1 {
        programme.floors
    } else {
        programme.floors_lit_by(2.0 * (room - depth), programme.floors).max(programme.min_floors)
    };
    let pieces = if open.is_empty() {
        vec![ground.clone()]
    } else {
        fronts.iter().map(|front| ground.cut(front.advanced(depth).flipped())).collect()
    };
    let (left, right) = ground.chord(site.front.advanced(1.0).origin, site.front.normal.perp())?;
    let roof = roof(site, floors, right - left, depth.min(site.depth()), rng);
    let range = Volume { pieces, ..Volume::new(Convex::default(), floors, roof) };
    let aside = left.midpoint(right) + rng.between(-0.5, 0.5) * (right - left - 7.0).clamp(0.0, 4.0);
    let door = HalfPlane::new(site.front.origin + site.front.normal.perp() * aside, site.front.normal);
    let style = if floors > 8 { Style::Block } else { Style::Terrace };
    let spare = most * rng.between(0.92, 1.0) - (ground.area() - open.area());
    let yard = Yard { programme, open, back: site.front.advanced(depth), spare, floors, roof, volumes: Vec::new() };
    let mut design = Design::new(style, vec![range], door, rng.with(1));
    if programme.setback < FRONT_GARDEN {
        let forecourt =
            |&front: &HalfPlane| Rectangle { front, width: 0.0, depth: 0.0 }.centred(2.0 * reach, -reach..0.5);
        design.patches.extend(site.fronts.iter().map(|front| (Landscaping::Yard, forecourt(front))));
    }
    Some((design, yard))
}

/// Low and narrow houses have steep roofs, some with a gable on the street. High and deep ones have flat roofs.
fn roof(site: &BuildingSite, floors: i32, width: f64, depth: f64, rng: &mut Rng) -> Covering {
    let draw = rng.unit();
    let slope = rng.pick(&[0.6, 0.75, 0.9]);
    let eaves_on_the_street = Covering { shape: RoofShape::Gabled, ridge: None, run: (depth / 2.0).min(7.0), slope };
    match floors {
        _ if floors > 8 || depth > 17.0 && draw < 0.85 || draw < 0.06 => Covering::FLAT,
        5.. if draw < 0.3 => Covering { shape: RoofShape::Mansard, slope: 0.7, ..eaves_on_the_street },
        ..=4 if width < 12.0 && site.fronts.len() == 1 && draw < 0.4 => {
            Covering { ridge: Some(site.front.normal), run: width / 2.0, slope: 1.0, ..eaves_on_the_street }
        }
        _ if site.has_party_walls() => eaves_on_the_street,
        _ => Covering { shape: RoofShape::Hipped, ..eaves_on_the_street },
    }
}

impl Yard<'_> {
    fn width(&self) -> f64 {
        let across = self.open.chord(self.back.advanced(0.5).origin, self.back.normal.perp());
        across.map_or(0.0, |(left, right)| right - left)
    }

    fn depth(&self) -> f64 {
        self.open.span(self.back).1
    }

    /// Its side that lies farthest to the left or to the right, facing in.
    fn flank(&self, side: f64) -> Option<HalfPlane> {
        let facing = |wall: &Segment| -side * wall.direction().perp().dot(self.back.normal.perp());
        let walls = self.open.sides().filter(|wall| facing(wall) > 0.7);
        walls.max_by(|a, b| a.length().total_cmp(&b.length())).map(HalfPlane::behind)
    }

    /// Along its sides, and joined by a range at the back if the yard is deep enough for a court between.
    fn add_wings(&mut self, sides: &[f64], width: f64) {
        let flanks: Vec<HalfPlane> = sides.iter().filter_map(|&side| self.flank(side)).collect();
        let court = self.width() - width * flanks.len() as f64;
        let floors = self.programme.floors_lit_by(court, self.floors);
        let strips: Vec<Convex> = flanks.iter().map(|flank| self.open.cut(flank.advanced(width).flipped())).collect();
        let strip_area: f64 = strips.iter().map(Convex::area).sum();
        let length = self.depth() * (self.spare / strip_area).min(1.0);
        if flanks.is_empty() || length < 3.0 {
            return;
        }
        let roof = Covering { ridge: None, run: width / 1.5, slope: self.roof.slope.min(0.6), ..self.roof };
        for strip in strips {
            let wing = strip.cut(self.back.advanced(length + OVERLAP).flipped());
            self.add(wing, floors, roof);
        }
        self.open = flanks.iter().fold(self.open.clone(), |rest, flank| rest.cut(flank.advanced(width)));
        let rear = (self.spare / court).min(0.8 * self.programme.wing_depth).min(self.depth() - 2.0 * NARROWEST_COURT);
        if rear > NARROWEST_WING {
            let front = self.back.advanced(self.depth() - rear);
            let floors = self.programme.floors_lit_by(self.depth() - rear, floors);
            self.add(self.open.cut(front), floors, Covering { run: rear / 1.5, ..roof });
            self.open = self.open.cut(front.flipped());
        }
    }

    fn add_middle_wing(&mut self, width: f64) {
        let court = (self.width() - width) / 2.0;
        let Some(flank) = self.flank(1.0) else { return };
        let length = (self.spare / width).min(self.depth());
        let strip = self.open.cut(flank.advanced(court)).cut(flank.advanced(court + width).flipped());
        let roof = Covering { ridge: Some(self.back.normal), run: width / 2.0, ..self.roof };
        let floors = self.programme.floors_lit_by(court, self.floors);
        if length > 3.0 && strip.cut(self.back.advanced(length).flipped()).area() <= self.spare + 0.01 {
            self.add(strip.cut(self.back.advanced(length).flipped()), floors, roof);
            let other = self.open.cut(flank.advanced(court + width));
            self.open = self.open.cut(flank.advanced(court).flipped());
            self.add_low_back();
            self.open = other;
        }
    }

    /// One floor over as much of the court as the coverage allows.
    fn add_low_back(&mut self) {
        if self.open.is_empty() || self.spare < SMALLEST_PIECE {
            return;
        }
        let mut length = self.depth();
        while length > 3.0 && self.open.cut(self.back.advanced(length).flipped()).area() > self.spare {
            length -= 1.0;
        }
        if length > 3.0 {
            self.add(self.open.cut(self.back.advanced(length).flipped()), 1, Covering::FLAT);
            self.open = self.open.cut(self.back.advanced(length + OVERLAP));
        }
    }

    fn add(&mut self, piece: Convex, floors: i32, roof: Covering) {
        if piece.area() > SMALLEST_PIECE / 2.0 && piece.area() <= self.spare + 1.0 {
            self.spare -= piece.area();
            self.volumes.push(Volume::new(piece.grown(OVERLAP / 4.0), floors, roof));
        }
    }

    /// At the end of the court that is farther from the door.
    fn arch(&self, site: &BuildingSite, door: HalfPlane) -> Option<Segment> {
        let inward = self.back.normal;
        let start = self.back.advanced(1.0).origin;
        let (left, right) = self.open.chord(start, inward.perp())?;
        let ends = [left + ARCH_RADIUS + 1.5, right - ARCH_RADIUS - 1.5].map(|aside| start + inward.perp() * aside);
        let from_door = |end: &DVec2| inward.perp_dot(end - door.origin).abs();
        let end = ends.into_iter().max_by(|a, b| from_door(a).total_cmp(&from_door(b)))?;
        let has_room = right - left > 2.0 * ARCH_RADIUS + 2.0 && from_door(&end) > ARCH_RADIUS + 3.0;
        has_room.then(|| Segment::new(end - inward * (site.front.depth(end) + 0.5), end - inward * 0.5))
    }
}
