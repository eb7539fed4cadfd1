//! Which site each column is nearest to, by jump flooding.
//!
//! The flood runs on a coarse lattice and is only nearly right. Its answer is then settled exactly, by stepping to a
//! nearer neighbouring site until there is none. So two megachunks agree on their border, whatever the flood did.
//! Only farmland and names depend on it, so it runs when it is first asked.

use std::sync::OnceLock;

use borough_space::indices;
use glam::{DVec2, IVec2};

use super::sheet::{SIDE, Sheet};
use crate::city::{CellPos, Cells};

const NODES: i32 = SIDE / Flood::SPACING + 1;

/// The site that each node has heard of, row by row.
type Labels = Vec<Option<u8>>;

pub struct Flood {
    origin: IVec2,
    /// The block of the site lattice that is near the sheet.
    first: CellPos,
    size: IVec2,
    sites: Vec<DVec2>,
    outcome: OnceLock<Outcome>,
}

struct Outcome {
    /// The seeds, and the state after each jump.
    passes: Vec<Labels>,
    /// The site that is truly nearest to each node.
    settled: Vec<u8>,
}

impl Flood {
    /// Metres between its nodes. It divides the side of a sheet.
    pub const SPACING: i32 = 8;
    /// How far each pass looks, in nodes.
    pub const JUMPS: [i32; 5] = [16, 8, 4, 2, 1];
    /// The units of work that the first question takes.
    pub(super) const COST: usize = 30 * Self::JUMPS.len() * (NODES * NODES) as usize;

    pub fn new(cells: &Cells, sheet: &Sheet) -> Self {
        let (first, last) = cells.block_around(sheet.bounds());
        let sites = indices(first, last).map(|cell| cells.site(cell)).collect();
        Self { origin: sheet.origin, first, size: last - first + 1, sites, outcome: OnceLock::new() }
    }

    /// The cell that a column of the sheet lies in.
    #[inline]
    pub fn owner(&self, column: IVec2) -> CellPos {
        let square = (column - self.origin) / Self::SPACING;
        let settled = &self.outcome().settled;
        let corners = [IVec2::ZERO, IVec2::X, IVec2::Y, IVec2::ONE].map(|step| settled[slot(square + step)]);
        // Cells are convex, so one that holds all four corners holds the whole square.
        let is_one_cell = corners == [corners[0]; 4];
        self.cell(if is_one_cell { corners[0] } else { self.settle(column.as_dvec2() + 0.5, corners[0]) })
    }

    /// The site that the node nearest to `point` knew of after a pass.
    pub fn known_after(&self, pass: usize, point: DVec2) -> Option<DVec2> {
        self.outcome().passes.get(pass)?[slot(self.node_near(point))].map(|site| self.sites[usize::from(site)])
    }

    #[inline]
    fn outcome(&self) -> &Outcome {
        self.outcome.get_or_init(|| self.run())
    }

    fn run(&self) -> Outcome {
        let nodes = || indices(IVec2::ZERO, IVec2::splat(NODES - 1));
        let mut labels: Labels = vec![None; (NODES * NODES) as usize];
        let mut passes = Vec::new();
        for site in 0..self.sites.len() as u8 {
            // A site outside the sheet is seeded on the nearest node of its border.
            let node = self.node_near(self.sites[usize::from(site)]);
            labels[slot(node)] = self.nearest(self.place(node), labels[slot(node)].into_iter().chain([site]));
        }
        for jump in Self::JUMPS {
            let next = nodes().map(|node| self.heard(&labels, node, jump)).collect();
            passes.push(std::mem::replace(&mut labels, next));
        }
        let settled = nodes().map(|node| self.settle(self.place(node), labels[slot(node)].unwrap_or(0))).collect();
        passes.push(labels);
        Outcome { passes, settled }
    }

    /// The nearest of the sites that a node and the eight others `jump` away from it know of.
    #[inline]
    fn heard(&self, labels: &Labels, node: IVec2, jump: i32) -> Option<u8> {
        let place = self.place(node);
        let mut best = None;
        let mut least = f64::INFINITY;
        let lines =
            |middle: i32| [middle - jump, middle, middle + jump].into_iter().filter(|it| (0..NODES).contains(it));
        for z in lines(node.y) {
            for x in lines(node.x) {
                // Most of them know of the same site.
                let Some(site) = labels[slot(IVec2::new(x, z))].filter(|&it| Some(it) != best) else { continue };
                let distance = self.sites[usize::from(site)].distance_squared(place);
                if distance < least {
                    best = Some(site);
                    least = distance;
                }
            }
        }
        best
    }

    fn cell(&self, site: u8) -> CellPos {
        self.first + IVec2::new(i32::from(site) % self.size.x, i32::from(site) / self.size.x)
    }

    fn settle(&self, point: DVec2, mut site: u8) -> u8 {
        loop {
            let here = self.cell(site) - self.first;
            let first = (here - 1).max(IVec2::ZERO);
            let last = (here + 1).min(self.size - 1);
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
        ((point - self.origin.as_dvec2()) / f64::from(Self::SPACING))
            .round()
            .as_ivec2()
            .clamp(IVec2::ZERO, IVec2::splat(NODES - 1))
    }

    fn place(&self, node: IVec2) -> DVec2 {
        (self.origin + node * Self::SPACING).as_dvec2()
    }
}

fn slot(node: IVec2) -> usize {
    (node.y * NODES + node.x) as usize
}
