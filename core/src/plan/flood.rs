//! Which site each column is nearest to, by jump flooding.
//!
//! The flood runs on a coarse lattice and is only nearly right. Its answer is then settled exactly, by stepping to a
//! nearer neighbouring site until there is none. So two megachunks agree on their border, whatever the flood did.

use glam::{DVec2, IVec2};

use super::sheet::{SIDE, Sheet};
use crate::city::{CellPos, Cells};
use crate::pace::Pace;
use crate::space::indices;

/// Metres between the flood's nodes. It divides the side of a sheet.
pub(super) const SPACING: i32 = 8;
const NODES: i32 = SIDE / SPACING + 1;
/// How far each pass looks, in nodes.
pub(super) const JUMPS: [i32; 5] = [16, 8, 4, 2, 1];

/// The site that each node has heard of, row by row.
type Labels = Vec<Option<u8>>;

pub(super) struct Flood {
    origin: DVec2,
    /// The block of the site lattice that is near the sheet.
    first: CellPos,
    size: IVec2,
    sites: Vec<DVec2>,
    /// The seeds, and the state after each jump.
    passes: Vec<Labels>,
}

impl Flood {
    pub(super) async fn new(cells: &Cells, sheet: &Sheet, pace: &Pace) -> Self {
        let (first, last) = cells.block_around(sheet.bounds());
        let sites = indices(first, last).map(|cell| cells.site(cell)).collect();
        let mut flood =
            Self { origin: sheet.origin.as_dvec2(), first, size: last - first + 1, sites, passes: Vec::new() };
        let mut labels: Labels = vec![None; (NODES * NODES) as usize];
        for site in 0..flood.sites.len() as u8 {
            // A site outside the sheet is seeded on the nearest node of its border.
            let node = flood.node_near(flood.sites[usize::from(site)]);
            labels[slot(node)] = flood.nearest(flood.place(node), labels[slot(node)].into_iter().chain([site]));
        }
        for jump in JUMPS {
            let mut next = labels.clone();
            for node in indices(IVec2::ZERO, IVec2::splat(NODES - 1)) {
                next[slot(node)] = flood.heard(&labels, node, jump);
            }
            flood.passes.push(std::mem::replace(&mut labels, next));
            pace.spend(30 * labels.len()).await;
        }
        flood.passes.push(labels);
        flood
    }

    /// The nearest of the sites that a node and the eight others `jump` away from it know of.
    #[inline]
    fn heard(&self, labels: &Labels, node: IVec2, jump: i32) -> Option<u8> {
        let (place, mut best, mut least) = (self.place(node), None, f64::INFINITY);
        let lines =
            |middle: i32| [middle - jump, middle, middle + jump].into_iter().filter(|it| (0..NODES).contains(it));
        for z in lines(node.y) {
            for x in lines(node.x) {
                // Most of them know of the same site.
                let Some(site) = labels[slot(IVec2::new(x, z))].filter(|&it| Some(it) != best) else { continue };
                let distance = self.sites[usize::from(site)].distance_squared(place);
                if distance < least {
                    (best, least) = (Some(site), distance);
                }
            }
        }
        best
    }

    /// Writes each column's owner into the sheet.
    pub(super) async fn assign(&self, sheet: &mut Sheet, pace: &Pace) {
        let flooded = &self.passes[JUMPS.len()];
        let nodes = indices(IVec2::ZERO, IVec2::splat(NODES - 1));
        let exact: Vec<u8> =
            nodes.map(|node| self.settle(self.place(node), flooded[slot(node)].unwrap_or(0))).collect();
        for square in indices(IVec2::ZERO, IVec2::splat(NODES - 2)) {
            let corners = [IVec2::ZERO, IVec2::X, IVec2::Y, IVec2::ONE].map(|step| exact[slot(square + step)]);
            // Cells are convex, so one that holds all four corners holds the whole square.
            let is_one_cell = corners == [corners[0]; 4];
            let mut owner = corners[0];
            for z in square.y * SPACING..(square.y + 1) * SPACING {
                let row = &mut sheet.drafts[(z * SIDE + square.x * SPACING) as usize..][..SPACING as usize];
                for (draft, x) in row.iter_mut().zip(square.x * SPACING..) {
                    if !is_one_cell {
                        owner = self.settle(self.origin + IVec2::new(x, z).as_dvec2() + 0.5, owner);
                    }
                    draft.column.owner = owner;
                }
            }
            pace.spend(if is_one_cell { 120 } else { 1500 }).await;
        }
    }

    pub(super) fn cell(&self, site: u8) -> CellPos {
        self.first + IVec2::new(i32::from(site) % self.size.x, i32::from(site) / self.size.x)
    }

    /// The site that the node nearest to `point` knew of after a pass.
    pub(super) fn known_after(&self, pass: usize, point: DVec2) -> Option<DVec2> {
        self.passes.get(pass)?[slot(self.node_near(point))].map(|site| self.sites[usize::from(site)])
    }

    fn settle(&self, point: DVec2, mut site: u8) -> u8 {
        loop {
            let here = self.cell(site) - self.first;
            let (first, last) = ((here - 1).max(IVec2::ZERO), (here + 1).min(self.size - 1));
            let mut best = (f64::INFINITY, site);
            for z in first.y..last.y + 1 {
                for other in z * self.size.x + first.x..z * self.size.x + last.x + 1 {
                    let distance = self.sites[other as usize].distance_squared(point);
                    best = if distance < best.0 { (distance, other as u8) } else { best };
                }
            }
            if std::mem::replace(&mut site, best.1) == best.1 {
                return site;
            }
        }
    }

    /// Of equally near sites the first wins, which is the same site in every megachunk.
    #[inline]
    fn nearest(&self, point: DVec2, sites: impl Iterator<Item = u8>) -> Option<u8> {
        let measured = sites.map(|site| (self.sites[usize::from(site)].distance_squared(point), site));
        measured.reduce(|best, next| if next.0 < best.0 { next } else { best }).map(|(_, site)| site)
    }

    fn node_near(&self, point: DVec2) -> IVec2 {
        ((point - self.origin) / f64::from(SPACING)).round().as_ivec2().clamp(IVec2::ZERO, IVec2::splat(NODES - 1))
    }

    fn place(&self, node: IVec2) -> DVec2 {
        self.origin + (node * SPACING).as_dvec2()
    }
}

fn slot(node: IVec2) -> usize {
    (node.y * NODES + node.x) as usize
}
