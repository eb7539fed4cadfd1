//! Fills a block with homes and offices, and finds a use for what they leave.

use borough_space::{Bounds, Capsule, Convex, HalfPlane, Purpose, Region, Rng, Segment};
use glam::DVec2;

use super::Divider;
use super::frontage::{self, Front};
use super::street_block::{Side, StreetBlock};
use crate::city::buildings::{BuildingSite, Design, Programme};
use crate::city::{Shortfall, Vacancy, Vacant, buildings};
use crate::layout::{Landscaping, Street, StreetClass, Use};
use crate::scenario::Pattern;

/// The remoteness up to which houses follow a road out of town.
const RIBBON: f64 = 1.15;
/// A block of fewer m² than this is one lot.
const ONE_LOT: f64 = 320.0;
/// The largest lot, in m², that becomes part of the next if it has no room for a building.
const SIDE_GARDEN: f64 = 900.0;
/// Ground that is smaller or thinner than this, in m² and metres, goes to a neighbour.
const SCRAP: f64 = 260.0;
const SCRAP_THICKNESS: f64 = 6.5;

impl Divider<'_> {
    pub(super) async fn fill(&mut self, block: &StreetBlock) {
        let first = self.lots.len();
        let widths = |at: DVec2, rng: Rng| Programme::new(&self.zone(at), rng).widths();
        let mut fronts = frontage::cut(block, self.rng, widths);
        self.tract.budget.spend(500 * (fronts.len() + block.shape.corner_count()).min(100)).await;
        fronts.retain(|front| self.tract.outskirts(front.plane.origin) < RIBBON);
        // Corners choose first, then main roads, then the longest rows.
        fronts.sort_by_cached_key(|front| {
            let is_on_a_main_road =
                self.nearest_street(front.plane.origin).is_some_and(|it| it.class == StreetClass::Main);
            (!front.is_corner, !is_on_a_main_road, -front.row.round() as i64)
        });
        let (plots, leftovers) = if block.shape.area() < ONE_LOT && !fronts.is_empty() {
            (vec![(fronts.swap_remove(0), block.shape.clone())], Vec::new())
        } else {
            let division = self.share_out(block, fronts).await;
            (division.plots, division.leftovers)
        };
        let mut unbuilt = Vec::new();
        for (front, shape) in plots {
            let plot = StreetBlock::new(shape, |side| block.is_frontage(side));
            if self.widens_the_street(&front, &plot) {
                self.pave(plot.shape, Landscaping::Square, "square");
                continue;
            }
            match self.build(&front, &plot).await {
                Ok(()) => {}
                Err(Shortfall { reason: Vacancy::TooSmall, .. }) if plot.shape.area() < SIDE_GARDEN => {
                    unbuilt.push(plot)
                }
                Err(reason) => self.leave_vacant(&plot, reason),
            }
        }
        for plot in unbuilt {
            if !self.give_to_a_neighbour(&plot.shape, first) {
                self.settle_scrap(plot);
            }
            self.tract.budget.spend(15_000).await;
        }
        for shape in leftovers {
            self.spend_on(&shape).await;
            let piece = StreetBlock::new(shape, |side| block.is_frontage(side));
            if !is_scrap(&piece.shape) {
                self.lay_out_backland(piece).await;
            } else if !self.give_to_a_neighbour(&piece.shape, first) {
                self.settle_scrap(piece);
            }
        }
    }

    /// Old lanes open into a small square at some corners, most of all at sharp ones.
    fn widens_the_street(&self, front: &Front, plot: &StreetBlock) -> bool {
        let zone = self.zone(front.plane.origin);
        let is_old = match self.tract.parameters.pattern {
            Pattern::Mixed => zone.remoteness < 0.33 && !zone.has_own_heights,
            pattern => pattern == Pattern::Organic,
        };
        let is_a_tip = front.flanks.iter().flatten().map(|flank| flank.normal).sum::<DVec2>().length() > 1.65;
        let mut rng = front.rng.with(3);
        is_old
            && front.is_corner
            && zone.is_core(&mut rng)
            && self.is_level(&plot.shape)
            && rng.happens(if is_a_tip { 0.3 } else { 0.035 })
    }

    async fn build(&mut self, front: &Front, plot: &StreetBlock) -> Result<(), Shortfall> {
        let mut programme = Programme::new(&self.zone(front.plane.origin), front.rng);
        programme.keep_under(self.tract.generator.scenario.ceiling(), self.grade().at(front.plane.origin))?;
        let aim = if front.is_corner { plot.front() } else { front.plane };
        let site = self.site(plot, aim, programme.setback, programme.gap).ok_or(Vacancy::TooSmall)?;
        let designs = buildings::ordinary(&site, &programme);
        self.tract.budget.spend(8000).await;
        let mut outcome = Err(Vacancy::TooSmall.into());
        for design in designs {
            outcome = self.erect(plot, &site, design, programme.purpose).await;
            if outcome != Err(Vacancy::TooSmall.into()) {
                break;
            }
        }
        outcome
    }

    /// The ground of a plot that may be built on. `aim` is its front.
    pub(super) fn site(&self, plot: &StreetBlock, aim: HalfPlane, setback: f64, gap: f64) -> Option<BuildingSite> {
        let sides: Vec<(Segment, bool)> = plot.sides().map(|side| (side.line, side.is_frontage)).collect();
        // A wide gap holds across a street too.
        let narrowest = self.streets_near(plot.shape.bounds()).map(Street::half_width).fold(f64::INFINITY, f64::min);
        let setback = setback.max(gap / 2.0 - narrowest);
        let near: Bounds = plot.shape.bounds().grown(setback);
        // A lot's sides follow a street's edge exactly, except where that is round. Its chords grow with its width.
        let shortest = plot.frontage().map(Segment::length).fold(f64::INFINITY, f64::min);
        let may_bulge = |street: &&Street| setback > 0.0 || shortest < street.half_width().max(6.0);
        // No door opens onto a country road, but walls keep back from it too.
        let roads = self.ways.iter().filter(|(around, way)| way.class == StreetClass::Country && around.touches(near));
        let streets = self.streets_near(near).chain(roads.map(|(_, road)| road));
        let streets = streets.filter(may_bulge).flat_map(|street| street.capsules());
        let streets: Vec<Capsule> = streets.filter(|piece| piece.bounds().touches(near)).collect();
        BuildingSite::new(&plot.shape, &sides, aim, &streets, setback, gap)
    }

    /// Sets a design on its plot and records the lot, or changes nothing.
    pub(super) async fn erect(
        &mut self,
        plot: &StreetBlock,
        site: &BuildingSite,
        design: Design,
        purpose: Use,
    ) -> Result<(), Shortfall> {
        let id = self.tract.id(Purpose::Houses, self.lots.len());
        let mut landscape = design.landscape(self.grade());
        let building = design.erect(id, &site.party_walls, self.tract.generator, self.grade());
        self.tract.budget.spend(30_000).await;
        let building = building?;
        let doorstep = building.doorstep();
        let nearest = |side: Segment| side.nearest(doorstep);
        let ahead =
            plot.frontage().map(nearest).filter(|&foot| site.front.depth(foot) < site.front.depth(doorstep) + 1.0);
        let entrance =
            ahead.min_by(|a, b| a.distance(doorstep).total_cmp(&b.distance(doorstep))).ok_or(Vacancy::TooSmall)?;
        landscape.walks.push(Segment::new(entrance - site.front.normal * 0.5, doorstep));
        if !site.has_party_walls() && landscape.surface != Landscaping::Yard {
            // One on a street stands just inside the lot. Two neighbours plant the same one.
            let inset = |side: Side| side.line.direction().perp() * if side.is_frontage { 0.75 } else { 0.0 };
            landscape
                .hedges
                .extend(plot.sides().map(|it| Segment::new(it.line.from + inset(it), it.line.to + inset(it))));
        }
        self.add_lot(plot.shape.clone(), purpose, entrance, landscape, Some(building));
        Ok(())
    }

    fn leave_vacant(&mut self, plot: &StreetBlock, reason: Shortfall) {
        let around = || Convex::new(plot.shape.bounds().corners().to_vec());
        let shape = self.site(plot, plot.front(), 0.0, 0.0).map_or_else(around, |site| site.ground);
        self.vacant.push(Vacant::new(reason, shape));
    }

    /// To the built lot, from the `first` on, that shares the longest side with it.
    fn give_to_a_neighbour(&mut self, scrap: &Region, first: usize) -> bool {
        let mut sides: Vec<Segment> = scrap.sides().collect();
        sides.sort_by(|a, b| b.length().total_cmp(&a.length()));
        sides.into_iter().take(4).any(|side| {
            let beyond = HalfPlane::behind(side).advanced(-0.1).origin;
            let neighbour =
                self.lots[first..].iter_mut().find(|lot| lot.building.is_some() && lot.shape.contains(beyond));
            neighbour.and_then(|lot| lot.shape.joined(scrap).map(|joined| lot.shape = joined)).is_some()
        })
    }

    /// Ground that is too small for any building and that no neighbour takes: an island between streets is paved.
    fn settle_scrap(&mut self, scrap: StreetBlock) {
        if scrap.sides().all(|side| side.is_frontage) && self.is_level(&scrap.shape) {
            self.pave(scrap.shape, Landscaping::Pavement, "pavement");
        } else if scrap.frontage().next().is_some() {
            self.leave_vacant(&scrap, Vacancy::TooSmall.into());
        }
    }
}

fn is_scrap(shape: &Region) -> bool {
    shape.area() < SCRAP || shape.thickness() < SCRAP_THICKNESS && shape.area() < 2.0 * SCRAP
}
