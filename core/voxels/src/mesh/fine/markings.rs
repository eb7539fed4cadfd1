//! Lanes, bays, crossings and rails, in their street's own coordinates, so that they are crisp at any angle.

use std::ops::Range;

use borough_space::Bounds;
use borough_town::layout::{CrossSection, Material, Street};
use glam::DVec2;

use super::piece::{Mark, Piece, PieceKind};
use crate::blocks::Block;

/// The width of a painted line, in metres.
const LINE: f64 = 0.14;
/// Half the gauge of a track, and the distance between its sleepers, in metres.
const GAUGE: f64 = 0.72;
const SLEEPERS: f64 = 0.7;

/// The marks of one piece, along a stretch of its street.
struct Marker {
    start: f64,
    marks: Vec<Mark>,
}

/// Those that may reach into `chunk`.
pub(super) fn of(piece: &Piece<'_>, chunk: Bounds) -> Vec<Mark> {
    let middle = piece.station(chunk.centre()).x;
    let reach = chunk.centre().length();
    let stretch = piece.start + (middle - reach).max(0.0)..piece.start + (middle + reach).min(piece.length);
    let mut marker = Marker { start: piece.start, marks: Vec::new() };
    match (piece.kind, piece.street) {
        (PieceKind::Road, Some(street)) => marker.road(street, stretch),
        (PieceKind::Railway | PieceKind::Tramway, _) => marker.track(piece.kind == PieceKind::Railway, stretch),
        _ => {}
    }
    marker.marks
}

impl Marker {
    fn mark(&mut self, along: Range<f64>, aside: Range<f64>, material: Block, is_on_top: bool) {
        if !along.is_empty() && !aside.is_empty() {
            let corner = |along: f64, aside: f64| DVec2::new(along - self.start, aside);
            let area = Bounds::new(corner(along.start, aside.start), corner(along.end, aside.end));
            self.marks.push(Mark { area, material, is_on_top });
        }
    }

    fn road(&mut self, street: &Street, stretch: Range<f64>) {
        let mut from = stretch.start.max(street.lined.start);
        let mut crossings = street.crossings.clone();
        crossings.sort_by(f64::total_cmp);
        for crossing in crossings.into_iter().chain([f64::INFINITY]) {
            self.lanes(street, from..(crossing - CrossSection::CLEARWAY).min(stretch.end).min(street.lined.end));
            from = from.max(crossing + CrossSection::CLEARWAY);
            self.crossing(
                street,
                (crossing - CrossSection::CROSSING).max(stretch.start)
                    ..(crossing + CrossSection::CROSSING).min(stretch.end),
            );
        }
    }

    fn crossing(&mut self, street: &Street, along: Range<f64>) {
        let half = street.width / 2.0;
        let bars = (street.width - 0.3).floor();
        match street.surface {
            Material::Cobbles => self.mark(along, -2.0 * half..2.0 * half, Block::PAVEMENT, false),
            Material::Asphalt => {
                for bar in 0..bars as u32 {
                    self.mark(along.clone(), around(f64::from(bar) - (bars - 1.0) / 2.0, 0.5), Block::MARKING, true);
                }
            }
            _ => {}
        }
    }

    fn lanes(&mut self, street: &Street, along: Range<f64>) {
        let half = street.width / 2.0;
        let is_painted = street.surface == Material::Asphalt;
        let driven = street.section.map_or(-half..half, CrossSection::driven);
        for (bays, line) in [(-half..driven.start, driven.start), (driven.end..half, driven.end)] {
            self.mark(along.clone(), bays.clone(), if is_painted { Block::ROOFING } else { Block::KERB }, false);
            if is_painted && !bays.is_empty() {
                self.mark(along.clone(), around(line, LINE / 2.0), Block::MARKING, true);
                for tick in repeated(along.clone(), LINE, CrossSection::BAY) {
                    self.mark(tick, bays.clone(), Block::MARKING, true);
                }
            }
        }
        let lanes = street.section.map_or(2, |section| section.lanes);
        let width = driven.end - driven.start;
        if is_painted && width >= 5.0 {
            for line in 1..lanes {
                let aside = around(driven.start + width * f64::from(line) / f64::from(lanes), LINE);
                for dash in repeated(along.clone(), CrossSection::DASH, CrossSection::DASH_PERIOD) {
                    self.mark(dash, aside.clone(), Block::MARKING, true);
                }
            }
        }
    }

    fn track(&mut self, has_sleepers: bool, along: Range<f64>) {
        if has_sleepers {
            for sleeper in repeated(along.clone(), 0.26, SLEEPERS) {
                self.mark(sleeper, around(0.0, 2.4), Block::TIMBER, false);
            }
        }
        for rail in [-GAUGE, GAUGE] {
            self.mark(along.clone(), around(rail, 0.09), Block::CONCRETE, true);
        }
    }
}

fn around(middle: f64, width: f64) -> Range<f64> {
    middle - width / 2.0..middle + width / 2.0
}

/// The parts within `along` of stretches of `length` that start at each multiple of `period`.
fn repeated(along: Range<f64>, length: f64, period: f64) -> impl Iterator<Item = Range<f64>> {
    let count = if along.is_empty() { 0..0 } else { (along.start / period) as i32..(along.end / period) as i32 + 1 };
    count
        .map(move |index| f64::from(index) * period)
        .map(move |start| start.max(along.start)..(start + length).min(along.end))
}
