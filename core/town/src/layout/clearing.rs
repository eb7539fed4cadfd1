//! Takes ground out of a layout, for a drawing to have.

use std::sync::Arc;

use borough_space::work::Budget;
use borough_space::{Bounds, Region, Segment};

use super::{Ground, GroundKind, Layout, Lot, Setting};

/// In m²: the least overlap that is no rounding error, and the least that is left of a lot or a piece of ground.
const CRUMB: f64 = 0.5;
const REMNANT: f64 = 12.0;

impl Layout {
    /// Trims the lots that reach into `ground`, and drops the trees, lamps and shops in it. It gives the rectangle
    /// around all that this changes in a plan.
    pub async fn clear(&mut self, ground: &Arc<Region>, budget: &Budget) -> Bounds {
        let mut changed = ground.bounds();
        let mut gone = Vec::new();
        budget.spend(3 * (self.lots.len() + self.props.len())).await;
        for lot in self.lots.iter_mut().filter(|lot| lot.bounds().touches(ground.bounds()) && lot.has_boundary()) {
            budget.spend(3000 + 30 * ground.corner_count()).await;
            let Some(rest) = rest_of(&lot.shape, ground) else { continue };
            if !matches!(lot.setting, Setting::Mapped) {
                changed = changed.union(lot.reach());
            }
            if !rest.is_empty() {
                *lot = Arc::new(trimmed(lot, Region::gathered(&rest), ground));
            } else if lot.building.is_none() {
                gone.push(lot.id);
            }
        }
        self.lots.retain(|lot| !gone.contains(&lot.id));
        self.props.retain(|prop| !ground.contains(prop.column.as_dvec2() + 0.5));
        self.places.retain(|place| !ground.contains(place.at));
        self.indoors.retain(|way| !way.points.iter().any(|&point| ground.contains(point)));
        self.cleared.push(ground.clone());
        changed
    }

    /// Takes the cleared ground out of a map's dry ground too. A plan leaves that whole and masks it, because a trimmed
    /// shape is rounded anew, which could change a column far from the drawing.
    pub async fn trim_grounds(&mut self, budget: &Budget) {
        for cleared in &self.cleared {
            let mut kept = Vec::with_capacity(self.grounds.len());
            for ground in self.grounds.drain(..) {
                let is_near = ground.kind != GroundKind::Water && ground.shape.bounds().touches(cleared.bounds());
                budget.spend(if is_near { 3000 + 100 * ground.shape.corner_count() } else { 5 }).await;
                match is_near.then(|| rest_of(&ground.shape, cleared)).flatten() {
                    Some(rest) if rest.is_empty() => {}
                    Some(rest) => kept.push(Arc::new(Ground { shape: Region::gathered(&rest), ..(*ground).clone() })),
                    None => kept.push(ground),
                }
            }
            self.grounds = kept;
        }
    }
}

/// The pieces that `ground` leaves of `shape`, the largest first. `None` if it takes nothing.
fn rest_of(shape: &Region, ground: &Region) -> Option<Vec<Region>> {
    if shape.shared_area(ground) < CRUMB {
        return None;
    }
    let mut rest = shape.clone().oriented().without(ground.rings());
    rest.retain(|piece| piece.area() > REMNANT);
    rest.sort_by(|a, b| b.area().total_cmp(&a.area()));
    Some(rest)
}

fn trimmed(lot: &Lot, shape: Region, ground: &Region) -> Lot {
    // A building goes on counting where it did.
    let middle = if lot.building.is_some() { lot.middle } else { shape.centroid() };
    let mut lot = Lot { shape, middle, ..lot.clone() };
    if let Setting::Landscape(landscape) = &mut lot.setting {
        let is_spared = |hedge: &Segment| [0.1, 0.5, 0.9].iter().all(|&share| !ground.contains(hedge.at(share)));
        landscape.hedges.retain(is_spared);
        landscape.pond.take_if(|pond| ground.depth(pond.centre) > -pond.radius);
    }
    lot
}
