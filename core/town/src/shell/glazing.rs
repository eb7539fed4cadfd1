//! Where a wall has its windows. Bays are spaced evenly along it, and are the same on every floor.

use std::ops::Range;

use borough_space::{Purpose, Rng};

use super::Patch;
use crate::layout::{Building, Construction, Facade, Lights, Material, Part, Rhythm, STOREY, Style, a_shade_of};

/// Metres from the y of a storey to its floor.
pub(super) const SLAB: f64 = 0.5;
/// The least metres of wall beside a window, and above one.
const JAMB: f64 = 0.35;
const LINTEL: f64 = 0.3;

/// What decides how one part's walls look, however the building was made.
#[derive(Clone, Copy)]
pub struct Look {
    pub facade: Facade,
    pub wall: Material,
    /// As sRGB.
    pub wall_colour: [u8; 3],
    pub roof: Material,
    pub roof_colour: [u8; 3],
    /// For cornices and door frames.
    pub trim: Material,
    /// Metres from one floor to the next.
    pub storey: f64,
    pub has_shop_front: bool,
    rhythm: Option<Rhythm>,
    is_one_room: bool,
}

/// Equal windows in rows and columns.
#[derive(Clone, Debug, PartialEq)]
pub struct Glazing {
    /// From the first window's lower corner to the last one's upper corner.
    pub patch: Patch,
    /// In metres, along the wall and upward: one window's size, and the step to the next.
    pub size: [f64; 2],
    pub pitch: [f64; 2],
}

impl Glazing {
    /// Each column's metres along the wall.
    pub fn columns(&self) -> impl Iterator<Item = Range<f64>> + Clone + use<> {
        repeats(&self.patch.along, self.size[0], self.pitch[0])
    }

    /// Each row's ys.
    pub fn rows(&self) -> impl Iterator<Item = Range<f64>> + Clone + use<> {
        repeats(&self.patch.ys, self.size[1], self.pitch[1])
    }

    pub fn windows(&self) -> impl Iterator<Item = Patch> {
        self.columns().flat_map(|along| self.rows().map(move |ys| Patch::new(along.clone(), ys)))
    }

    /// Those of its windows that lie on `wall` and keep clear of `blind`, in as few groups as may be.
    pub(super) fn fitted(&self, wall: &Patch, blind: &[Patch]) -> Vec<Self> {
        let is_free = |patch: &Patch| {
            let framed = patch.grown(JAMB / 2.0, LINTEL / 2.0);
            patch.within(wall).as_ref() == Some(patch) && blind.iter().all(|it| it.within(&framed).is_none())
        };
        if is_free(&self.patch) {
            return vec![self.clone()];
        }
        let mut groups: Vec<Patch> = Vec::new();
        for along in self.columns() {
            let mut stacks: Vec<Patch> = Vec::new();
            for ys in self.rows().filter(|ys| is_free(&Patch::new(along.clone(), ys.clone()))) {
                match stacks.last_mut().filter(|it| is_free(&Patch::new(along.clone(), it.ys.start..ys.end))) {
                    Some(stack) => stack.ys.end = ys.end,
                    None => stacks.push(Patch::new(along.clone(), ys)),
                }
            }
            for stack in stacks {
                let goes_on = |it: &&mut Patch| {
                    let is_next = along.end - it.along.end < 1.5 * self.pitch[0];
                    is_next && it.ys == stack.ys && is_free(&Patch::new(it.along.start..along.end, it.ys.clone()))
                };
                match groups.iter_mut().find(goes_on) {
                    Some(group) => group.along.end = along.end,
                    None => groups.push(stack),
                }
            }
        }
        groups.into_iter().map(|patch| Self { patch, ..*self }).collect()
    }
}

fn repeats(span: &Range<f64>, size: f64, pitch: f64) -> impl Iterator<Item = Range<f64>> + Clone + use<> {
    let first = span.start;
    let count = ((span.end - span.start - size) / pitch).round() as u32 + 1;
    (0..count).map(move |index| first + pitch * f64::from(index)).map(move |start| start..start + size)
}

/// Windows of one width along a stretch of wall, about `pitch` apart, in one row.
fn in_bays(along: Range<f64>, [pitch, width]: [f64; 2], ys: Range<f64>) -> Option<Glazing> {
    /// The narrowest window, and the lowest, in metres.
    const SMALLEST: f64 = 0.6;
    let length = along.end - along.start;
    let count = (length / pitch).round().max(1.0);
    let pier = (pitch - width).min(2.0 * JAMB);
    let pitch = length / count;
    // Between slim piers, a window fills its bay.
    let size = [if pier < 2.0 * JAMB { pitch - pier } else { width.min(pitch - pier) }, ys.end - ys.start];
    let margin = (pitch - size[0]) / 2.0;
    let patch = Patch::new(along.start + margin..along.end - margin, ys);
    (size[0] >= SMALLEST && size[1] >= SMALLEST).then_some(Glazing { patch, size, pitch: [pitch, size[1] + 1.0] })
}

impl Look {
    pub fn of(building: &Building, part: &Part) -> Self {
        let (rhythm, trim, storey, has_shop_front) = match &building.construction {
            Construction::Massed(massed) => (massed.rhythm, massed.trim, massed.storey, massed.has_shop_front),
            Construction::Styled(it) => {
                (Some(it.dress.rhythm), it.dress.palette.trim, STOREY, building.style == Style::Shop)
            }
        };
        let facade = building.style.facade();
        let is_glass = part.wall == Material::Glass;
        // A wall of glass needs a frame to be seen by.
        let wall = if is_glass { Material::BluePanel } else { part.wall };
        let rng = Rng::new(building.id, Purpose::Paints);
        Self {
            facade,
            wall,
            wall_colour: part.colours.wall.unwrap_or_else(|| a_shade_of(wall.colour(), rng)),
            roof: part.roof.material,
            roof_colour: part.colours.roof.unwrap_or_else(|| a_shade_of(part.roof.material.colour(), rng.with(1))),
            trim,
            storey: storey.into(),
            has_shop_front,
            rhythm: if is_glass { Some(Rhythm::Ribbon) } else { rhythm },
            is_one_room: facade.is_hall && part.floors <= 1,
        }
    }

    /// The metres from one bay to the next, and the width of its window.
    pub(super) fn bay(self) -> Option<[f64; 2]> {
        Some(match self.rhythm? {
            Rhythm::Alternate => [2.3, 1.15],
            Rhythm::Spaced => [3.0, 1.25],
            Rhythm::Bays | Rhythm::Paired if self.facade.is_ornate && !self.is_one_room => [2.7, 1.4],
            Rhythm::Paired => [3.4, 1.9],
            Rhythm::Bays => [3.1, 2.3],
            Rhythm::Ribbon => [1.8, 1.68],
        })
    }

    /// The windows of a wall `length` metres long between two ys, as if nothing stood against it. `level` is the y of the
    /// ground floor.
    pub fn windows(self, length: f64, ys: Range<f64>, level: f64) -> Option<Glazing> {
        if self.is_one_room {
            return self.tall_windows(length, ys, level);
        }
        let sill = SLAB
            + if self.rhythm == Some(Rhythm::Ribbon) {
                0.45
            } else if self.facade.is_ornate {
                0.6
            } else {
                0.8
            };
        let head = self.storey - if self.storey > STOREY.into() { 0.55 } else { LINTEL + 0.02 };
        let first = ((ys.start - level - sill + LINTEL) / self.storey).ceil();
        let last = ((ys.end - level - head - LINTEL / 2.0) / self.storey).floor();
        let mut glazing = in_bays(0.0..length, self.bay()?, sill..head).filter(|_| first <= last)?;
        glazing.patch.ys = level + first * self.storey + sill..level + last * self.storey + head;
        glazing.pitch[1] = self.storey;
        Some(glazing)
    }

    /// Up the wall of one tall room. A church's tower has only openings for its bells, and works have a row of lights.
    fn tall_windows(self, length: f64, ys: Range<f64>, level: f64) -> Option<Glazing> {
        /// The tallest window, in metres.
        const TALLEST: f64 = 12.0;
        let floor = ys.start.max(level);
        let [pitch, width] = self.bay()?;
        let (glazed, bay) = match self.facade.lights {
            Lights::UnderTheEaves => (ys.end - 1.7..ys.end - 0.6, [pitch, width]),
            _ if ys.end - level > 2.0 * TALLEST + 4.0 => (ys.end - 6.0..ys.end - 2.0, [pitch, width]),
            Lights::AboveTheHead => (floor + 3.2..ys.end - 1.5, [1.5 * pitch, 1.3 * width]),
            Lights::FromTheFloor => (floor + 1.2..ys.end - 1.0, [pitch, width]),
        };
        in_bays(0.0..length, bay, glazed.start.max(floor + 1.0)..glazed.end.min(glazed.start + TALLEST))
    }

    /// The shop windows of a stretch of the ground floor.
    pub(super) fn shop_windows(self, along: Range<f64>, level: f64) -> Option<Glazing> {
        in_bays(along.start + 0.1..along.end - 0.1, [3.0, 2.6], level + SLAB + 0.3..level + self.storey - 0.2)
    }
}
