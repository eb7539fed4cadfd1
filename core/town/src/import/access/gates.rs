//! Maps seldom show a garden's gate. So a fence gets one wherever the way to a door crosses it.

use std::collections::VecDeque;

use borough_space::{Capsule, NEIGHBOURS, Polyline};
use glam::{DVec2, IVec2};
use rstar::RTree;
use rustc_hash::FxHashMap;

use super::open_ground::OpenGround;
use crate::basemap::envelope;
use crate::import::field::Bits;
use crate::import::town::{MappedTown, with_gates};
use crate::layout::{FenceKind, Structure};

/// A fence keeps walkers out of the columns within this many metres of it.
const CLEARANCE: f64 = 1.0;
/// The most columns that are searched from one door.
const MOST_SEARCHED: usize = 20_000;

pub(super) fn hang(town: &mut MappedTown, open_ground: &OpenGround) {
    if town.fences.is_empty() {
        return;
    }
    let [mut fenced, mut public] = [(); 2].map(|()| Bits::over(town.bounds));
    for axis in
        town.fences.iter().filter(|it| it.kind != FenceKind::Drop).flat_map(|it| Polyline(&it.points).segments())
    {
        fenced.set_capsule(Capsule { axis, radius: CLEARANCE }, true);
    }
    let ways = town.ways.iter().filter(|way| way.kind.is_street() && way.structure == Structure::Ground);
    for point in ways.flat_map(|way| Polyline(&way.points).samples(0.7)) {
        public.set(point.floor().as_ivec2(), true);
    }
    let mut crossings: Vec<[f64; 2]> = Vec::new();
    for house in &town.houses {
        let Some(doorway) = house.massed.doorway else { continue };
        let is_unfenced = |gate: DVec2| {
            let path = [doorway.outside.as_dvec2() + 0.5, gate];
            Polyline(&path).samples(0.7).all(|point| !fenced.get(point.floor().as_ivec2()))
        };
        if house.approach.as_ref().is_some_and(|it| it.is_direct && is_unfenced(it.gate)) {
            continue;
        }
        let way = way_out(doorway.outside, open_ground, &fenced, &public);
        crossings.extend(way.iter().filter(|&&column| fenced.get(column)).map(|it| (it.as_dvec2() + 0.5).to_array()));
        for column in way {
            public.set(column, true);
        }
    }
    let crossings = RTree::bulk_load(crossings);
    for fence in std::mem::take(&mut town.fences) {
        let mut gates = Vec::new();
        for (start, side) in Polyline(&fence.points).measured() {
            let near =
                crossings.locate_in_envelope(envelope(side.bounds().grown(CLEARANCE))).map(|&it| DVec2::from(it));
            gates.extend(
                near.filter(|&it| side.distance_to(it) < CLEARANCE).map(|it| start + side.share_at(it) * side.length()),
            );
        }
        gates.sort_by(f64::total_cmp);
        town.fences.extend(with_gates(&fence, &gates));
    }
}

/// The columns from a doorstep to public ground, through as little fence as may be.
fn way_out(doorstep: IVec2, open_ground: &OpenGround, fenced: &Bits, public: &Bits) -> Vec<IVec2> {
    let mut parents: FxHashMap<IVec2, IVec2> = [(doorstep, doorstep)].into_iter().collect();
    // Fenced columns wait until no open one is left.
    let mut open = VecDeque::from([doorstep]);
    let mut waiting = VecDeque::new();
    while let Some(column) = open.pop_front().or_else(|| waiting.pop_front()).filter(|_| parents.len() < MOST_SEARCHED)
    {
        if public.get(column) {
            return std::iter::successors(Some(column), |here| Some(parents[here]).filter(|it| it != here)).collect();
        }
        for next in NEIGHBOURS.map(|step| column + step) {
            if open_ground.is_reached(next) && !parents.contains_key(&next) {
                parents.insert(next, column);
                if fenced.get(next) { &mut waiting } else { &mut open }.push_back(next);
            }
        }
    }
    Vec::new()
}
