//! One chunk's share of one wall, and the shapes that are drawn on it. Places on a wall are metres along it, metres out from
//! its face, and y.

use std::ops::Range;

use borough_town::shell::{Glazing, Look, Patch, Wall};
use glam::{DVec2, DVec3, Vec3Swizzles};

use super::{Site, TALLEST};
use crate::blocks::{Block, House};
use crate::mesh::facet::{Facets, Frames, Lighting, Role, Weight, WindowGrid};

/// The pieces of one wall overlap by this many metres, which closes the cracks that rounding leaves between them.
const OVERLAP: f64 = 0.003;

pub(super) struct Elevation<'a> {
    pub(super) site: Site<'a>,
    pub(super) house: &'a House,
    pub(super) wall: &'a Wall,
    pub(super) look: Look,
    /// Nothing is drawn outside this.
    pub(super) share: Patch,
    pub(super) facets: &'a mut Facets,
}

/// How far along a wall a shape's end moves for each metre that it stands out, at the wall's start and at its end.
pub(super) type Mitres = [f64; 2];
pub(super) const SQUARE: Mitres = [0.0; 2];

impl Elevation<'_> {
    /// The y of the building's ground floor.
    pub(super) fn level(&self) -> f64 {
        self.house.enclosure().shell.heights.level
    }

    /// As (x, z) in the world.
    pub(super) fn ground(&self, along: f64, out: f64) -> DVec2 {
        self.wall.foot.from + self.wall.foot.direction().rotate(DVec2::new(along, -out))
    }

    /// In the chunk.
    pub(super) fn point(&self, along: f64, out: f64, y: f64) -> DVec3 {
        self.site.local(self.ground(along, out).extend(y).xzy())
    }

    pub(super) fn outward(&self) -> DVec3 {
        self.wall.outward().extend(0.0).xzy()
    }

    pub(super) fn holds(&self, along: f64, y: f64) -> bool {
        self.share.along.contains(&along) && self.share.ys.contains(&y)
    }

    /// Its share of a patch, in pieces that each fit a facet.
    fn shares(&self, patch: &Patch) -> impl Iterator<Item = Patch> + use<> {
        let pieces = |Patch { along, ys }: Patch| {
            let count = ((ys.end - ys.start) / TALLEST).ceil();
            let height = ys.end - ys.start;
            let y = move |index: u32| ys.start + height * f64::from(index) / count;
            (0..count as u32).map(move |index| Patch::new(along.clone(), y(index)..y(index + 1)))
        };
        patch.within(&self.share).into_iter().flat_map(pieces)
    }

    /// The corners of a shape that runs along the wall between two lines, each so far out and so high.
    fn corners(&self, along: &Range<f64>, [a, b]: [(f64, f64); 2], mitres: Mitres) -> [DVec3; 4] {
        let start = |out: f64| along.start - if along.start.abs() < 0.01 { mitres[0] * out } else { 0.0 };
        let end = |out: f64| {
            along.end + if (along.end - self.wall.foot.length()).abs() < 0.01 { mitres[1] * out } else { 0.0 }
        };
        [(start(a.0), a), (end(a.0), a), (end(b.0), b), (start(b.0), b)]
            .map(|(along, (out, y))| self.point(along, out, y))
    }

    /// A piece of the wall's outer face.
    pub(super) fn face(&mut self, patch: &Patch, out: f64, material: Block) {
        for Patch { along, ys } in self.shares(patch).map(|it| it.grown(OVERLAP, OVERLAP)) {
            let corners = self.corners(&along, [(out, ys.start), (out, ys.end)], self.wall.mitres);
            self.facets.add_shell(Role::Outside, corners, self.outward(), DVec2::ZERO, material, Weight::Structure);
        }
    }

    /// A piece of its inner face.
    pub(super) fn lining(&mut self, patch: &Patch) {
        for Patch { along, ys } in self.shares(patch).map(|it| it.grown(OVERLAP, OVERLAP)) {
            let corners =
                self.corners(&along, [(-Wall::THICKNESS, ys.start), (-Wall::THICKNESS, ys.end)], self.wall.mitres);
            self.facets.add_shell(
                Role::Inside,
                corners,
                -self.outward(),
                -self.wall.outward(),
                Block::WHITE,
                Weight::Structure,
            );
        }
    }

    /// Some of a group of windows, on a plane that lies so far out.
    pub(super) fn windows(&mut self, role: Role, patch: &Patch, glazing: &Glazing, out: f64, frames: Frames) {
        for Patch { along, ys } in self.shares(patch) {
            let steps = |range: &Range<f64>, axis: usize, first: f64| {
                [range.start, range.end].map(|it| (it - first) / glazing.pitch[axis])
            };
            let grid = WindowGrid {
                across: steps(&along, 0, glazing.patch.along.start),
                up: steps(&ys, 1, glazing.patch.ys.start),
                shares: [0, 1].map(|axis| glazing.size[axis] / glazing.pitch[axis]),
                frames,
                lighting: if self.wall.shop_windows.contains(glazing) {
                    Lighting::Shop
                } else {
                    Lighting::of(self.house.lot.purpose)
                },
            };
            let corners = self.corners(&along, [(out, ys.start), (out, ys.end)], SQUARE);
            self.facets.add_windows(role, corners, grid, self.look.wall.into(), Weight::Structure);
        }
    }

    /// A strip along the wall between two lines, each so far out and so high. It is left out if its middle is.
    pub(super) fn strip(&mut self, along: Range<f64>, lines: [(f64, f64); 2], mitres: Mitres, material: Block) {
        let y = lines[0].1.midpoint(lines[1].1);
        let Some(Patch { along, .. }) = Patch::new(along, y..y + 0.01).within(&self.share) else { return };
        let out = lines[1].0 - lines[0].0;
        let up = lines[1].1 - lines[0].1;
        let normal = (self.outward() * up - DVec3::Y * out).normalize_or(DVec3::Y);
        self.facets.add_shell(
            Role::Outside,
            self.corners(&along, lines, mitres),
            normal,
            DVec2::ZERO,
            material,
            Weight::Trim,
        );
    }

    /// Upright and square to the wall.
    pub(super) fn fin(&mut self, along: f64, [near, far]: [f64; 2], ys: Range<f64>, material: Block) {
        let normal = self.wall.foot.direction().extend(0.0).xzy();
        for Patch { ys, .. } in self.shares(&Patch::new(along - 0.001..along + 0.001, ys)) {
            let corners = [(near, ys.start), (far, ys.start), (far, ys.end), (near, ys.end)]
                .map(|(out, y)| self.point(along, out, y));
            self.facets.add_shell(Role::Outside, corners, normal, DVec2::ZERO, material, Weight::Trim);
        }
    }

    /// Something that stands `out` metres from the wall: its top, its front, its underside, and each end that is square.
    pub(super) fn bar(&mut self, Patch { along, ys }: Patch, out: f64, mitres: Mitres, material: Block) {
        for &lines in [(0.0, ys.end), (out, ys.end), (out, ys.start), (0.0, ys.start)].array_windows() {
            self.strip(along.clone(), lines, mitres, material);
        }
        for (end, _) in [along.start, along.end].into_iter().zip(mitres).filter(|(_, mitre)| *mitre == 0.0) {
            self.fin(end, [0.0, out], ys.clone(), material);
        }
    }

    /// The walls of the same solid that it meets at its start and at its end, if they face the open air there at a y.
    pub(super) fn open_neighbours(&self, y: f64) -> [Option<&Wall>; 2] {
        let walls = || self.house.enclosure().walls.iter().filter(|it| it.solid == self.wall.solid);
        let before = walls().find(|it| {
            it.foot.to == self.wall.foot.from && it.open_at(y).iter().any(|open| open.end > it.foot.length() - 0.3)
        });
        let after =
            walls().find(|it| it.foot.from == self.wall.foot.to && it.open_at(y).iter().any(|open| open.start < 0.3));
        [before, after]
    }

    /// For trim at a y, which turns a corner only where the next wall has it too.
    pub(super) fn mitres_at(&self, y: f64) -> Mitres {
        let neighbours = self.open_neighbours(y);
        [0, 1].map(|end| neighbours[end].map_or(0.0, |_| self.wall.mitres[end]))
    }
}
