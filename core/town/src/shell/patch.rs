//! A rectangle on a wall.

use std::ops::Range;

/// Less than this many metres across is no patch.
const HAIR: f64 = 1e-4;

#[derive(Clone, Debug, PartialEq)]
pub struct Patch {
    /// Metres from the wall's start.
    pub along: Range<f64>,
    pub ys: Range<f64>,
}

impl Patch {
    pub fn new(along: Range<f64>, ys: Range<f64>) -> Self {
        Self { along, ys }
    }

    pub fn is_empty(&self) -> bool {
        self.along.end - self.along.start < HAIR || self.ys.end - self.ys.start < HAIR
    }

    /// What the two share, unless that is nothing.
    pub fn within(&self, other: &Self) -> Option<Self> {
        let shared = |a: &Range<f64>, b: &Range<f64>| a.start.max(b.start)..a.end.min(b.end);
        Some(Self::new(shared(&self.along, &other.along), shared(&self.ys, &other.ys))).filter(|it| !it.is_empty())
    }

    /// With so many metres more at both ends, and so many more above and below.
    pub fn grown(&self, sideways: f64, upright: f64) -> Self {
        Self::new(
            self.along.start - sideways..self.along.end + sideways,
            self.ys.start - upright..self.ys.end + upright,
        )
    }

    /// The metres along the wall of its middle, and its y.
    pub fn middle(&self) -> [f64; 2] {
        [&self.along, &self.ys].map(|range| range.start.midpoint(range.end))
    }

    /// What `holes` leave of it.
    pub fn without<'a>(self, holes: impl IntoIterator<Item = &'a Self>) -> Vec<Self> {
        let mut pieces = vec![self];
        for hole in holes {
            for index in (0..pieces.len()).rev() {
                let Some(hole) = hole.within(&pieces[index]) else { continue };
                let Self { along, ys } = pieces.swap_remove(index);
                pieces.extend([
                    Self::new(along.clone(), ys.start..hole.ys.start),
                    Self::new(along.clone(), hole.ys.end..ys.end),
                    Self::new(along.start..hole.along.start, hole.ys.clone()),
                    Self::new(hole.along.end..along.end, hole.ys),
                ]);
            }
        }
        pieces.retain(|piece| !piece.is_empty());
        pieces
    }
}
