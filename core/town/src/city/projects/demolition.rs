//! Takes down buildings and takes up streets: for a removal, or to make room.

use std::ops::Range;
use std::sync::Arc;

use borough_space::{Bounds, Polyline, Region};
use glam::DVec2;

use super::ProjectBuilder;
use super::builder::is_joinable;
use super::project::pieces;
use crate::city::proposal::REACH;
use crate::layout::{ChangeKind, Landscaping, Lot, Setting, Street, StreetClass, Structure, Use, WayKind};
use crate::scenario::{Mark, Subject};

/// Metres between the points of a street that are looked at.
const PROBE: f64 = 1.0;
/// A street whose edge stays within this many metres of a boundary runs along it, and is not inside.
const ALONG_THE_BOUNDARY: f64 = 3.0;
/// In metres: what stays of a street to each side of a door that needs it, and the shortest gap that is cut in one.
const BEFORE_A_DOOR: f64 = 10.0;
const SHORTEST_GAP: f64 = 16.0;
/// A building that shares fewer m² than this with some ground only touches it.
pub(super) const GRAZE: f64 = 1.0;

impl ProjectBuilder<'_> {
    /// Says whether it found anything to remove.
    pub(super) async fn remove(&mut self, mark: &Mark) -> bool {
        let ways = self.ways_near(Bounds::of(&mark.points)).await;
        let mut cuts = Vec::new();
        let mut lots = Vec::new();
        if let [point] = mark.points[..] {
            let is_of_new = mark.subject == Subject::RemovalOfNew;
            lots.extend(self.building_at(point).await.filter(|lot| !is_of_new || lot.is_new()));
            let on = ways.iter().filter(|way| lots.is_empty() && !is_of_new && way.distance_to(point) < 0.5);
            if let Some(way) = on.min_by(|a, b| a.distance_to(point).total_cmp(&b.distance_to(point))) {
                cuts.push((way.clone(), self.segment_of(way, point).await));
            }
        } else {
            let ground = Region::inside(mark.points.clone());
            lots = self.lots_near(ground.bounds()).await;
            lots.retain(|lot| lot.building.as_ref().is_some_and(|it| it.shape.shared_area(&ground) > it.area() / 2.0));
            for way in ways {
                cuts.extend(
                    way.line().stretches(PROBE, |at, _| ground.contains(at)).into_iter().map(|it| (way.clone(), it)),
                );
            }
        }
        lots.retain(|lot| !self.is_kept(lot));
        let mut freed: Vec<Vec<DVec2>> = Vec::new();
        for lot in &lots {
            self.demolish(lot).await;
        }
        for (way, stretch) in &cuts {
            self.cut(way, stretch.clone());
            freed.push(Polyline(&way.line().between(stretch.clone())).outline(way.half_width()));
        }
        if mark.is_an_outline() {
            freed.push(Region::inside(mark.points.clone()).outline().to_vec());
        }
        for ground in Region::union(freed.iter().map(Vec::as_slice)) {
            let open = self.left_of(&ground, &self.standing(ground.bounds()).await).await;
            self.clear(&open).await;
        }
        let is_stranded = |lot: &&Arc<Lot>| {
            let is_on = |(way, gone): &(Arc<Street>, Range<f64>)| {
                way.id == lot.street && gone.contains(&way.line().nearest(lot.gate()).0)
            };
            lot.building.is_some() && cuts.iter().any(is_on)
        };
        if let doors @ 1.. = self.layout.lots.iter().filter(is_stranded).count() {
            self.warn(mark, format!("leaves {doors} {} without a street", if doors == 1 { "door" } else { "doors" }));
        }
        !lots.is_empty() || !cuts.is_empty()
    }

    /// Whether a removal at a point in a rebuilt district is of what will be built there, and not of what stands there now.
    pub(super) async fn means_a_new_building(&self, mark: &Mark) -> bool {
        let is_rebuilt = !mark.is_an_outline() && self.district_at(mark.points[0]).is_some();
        is_rebuilt
            && !(self.generator.parameters().counts_new_homes && self.building_at(mark.points[0]).await.is_some())
    }

    /// The one on top, if two overlap.
    pub(super) async fn building_at(&self, point: DVec2) -> Option<Arc<Lot>> {
        let lots = self.lots_near(Bounds::around(point, 0.0)).await;
        lots.into_iter().rfind(|lot| lot.building.as_ref().is_some_and(|it| it.contains(point)))
    }

    pub(super) fn is_kept(&self, lot: &Lot) -> bool {
        let mut points = self.proposal.districts.iter().flat_map(|district| &district.keep);
        lot.building.as_ref().is_some_and(|building| points.any(|&point| building.contains(point)))
    }

    /// From the junction before `point` to the one after it, as far as a removal reaches.
    async fn segment_of(&self, way: &Street, point: DVec2) -> Range<f64> {
        let along = way.line().nearest(point).0;
        let reach = REACH - 60.0;
        let others = self.ways_near(way.bounds()).await;
        let meetings = others.iter().flat_map(|other| &other.meetings).filter(|meeting| meeting.street == way.id);
        let junctions = meetings.filter_map(|meeting| way.place_of(meeting));
        junctions.fold((along - reach).max(0.0)..(along + reach).min(way.length()), |within, at| {
            if at < along { within.start.max(at)..within.end } else { within.start..within.end.min(at) }
        })
    }

    /// Takes a lot out of the layout, and leaves its ground as it is.
    pub(super) fn withdraw(&mut self, lot: &Lot) {
        self.project.gone.insert(lot.id);
        self.layout.lots.retain(|other| other.id != lot.id);
        self.touch(lot.reach());
    }

    /// Leaves grass where a building stood.
    pub(super) async fn demolish(&mut self, lot: &Lot) {
        self.withdraw(lot);
        self.budget.spend(3 * self.layout.lots.len()).await;
        match as_a_green(lot) {
            Some(green) => self.add_lot(green, ChangeKind::Demolished, "its building was taken down"),
            None => self.clear(&[lot.shape.clone().oriented()]).await,
        }
    }

    /// Demolishes the buildings on some ground. It takes none, and says why, if one of them has to stay.
    pub(super) async fn make_room(&mut self, ground: &Region) -> Result<(), String> {
        let mut lots = self.lots_near(ground.bounds()).await;
        lots.retain(|lot| lot.building.as_ref().is_some_and(|it| it.shape.shared_area(ground) > GRAZE));
        self.budget.spend(20_000).await;
        if let Some(DVec2 { x, y: z }) = lots.iter().find(|lot| self.is_kept(lot)).map(|lot| lot.middle) {
            return Err(format!("the building at {x:.0},{z:.0} is in its way, and is kept (`keep`)"));
        }
        for lot in &lots {
            self.demolish(lot).await;
        }
        Ok(())
    }

    /// `stretch` is in metres along this piece of its street.
    pub(super) fn cut(&mut self, piece: &Arc<Street>, stretch: Range<f64>) {
        /// Metres of street that are noted as changed at a time.
        const STRIDE: f64 = 48.0;
        // A straight run that gets a new end is rounded anew all along.
        let runs = piece
            .line()
            .measured()
            .filter(|(start, run)| *start <= stretch.end && stretch.start <= start + run.length());
        for (_, run) in runs {
            let count = (run.length() / STRIDE).ceil();
            for index in 0..count as u32 {
                let ends = [index, index + 1].map(|it| run.at(f64::from(it) / count));
                self.touch(Bounds::of(&ends).grown(2.0 * piece.half_width()));
            }
        }
        let whole = self.uncut.entry(piece.id).or_insert_with(|| piece.clone());
        let cuts = self.project.cuts.entry(piece.id).or_default();
        cuts.push(piece.offset + stretch.start..piece.offset + stretch.end);
        self.layout.streets.retain(|other| other.id != piece.id);
        self.layout.streets.extend(pieces(whole, cuts.clone()));
    }

    /// Takes up the streets on `ground`, but for through routes, those along its boundary, and those that doors need.
    pub(super) async fn take_up_streets(&mut self, ground: &Region) {
        let ways = self.ways_near(ground.bounds()).await;
        let lots = self.lots_near(ground.bounds().grown(20.0)).await;
        let trams: Vec<Arc<Street>> =
            self.lines_near(ground.bounds()).filter(|it| it.kind == Some(WayKind::Tram)).cloned().collect();
        for way in ways {
            let is_a_through_route = matches!(way.class, StreetClass::Main | StreetClass::Country);
            if is_a_through_route || way.is_drawn || !is_joinable(&way) && way.structure != Structure::Passage {
                continue;
            }
            let line = way.line();
            let length = way.length();
            let inside = line.stretches(PROBE, |at, _| ground.contains(at));
            self.budget.spend(10 * length as usize * (4 + ground.corner_count())).await;
            let served = lots.iter().filter(|lot| lot.street == way.id && lot.building.is_some());
            let doors = served.map(|lot| line.nearest(lot.gate()).0).map(|at| at - BEFORE_A_DOOR..at + BEFORE_A_DOOR);
            let doors: Vec<Range<f64>> = doors.collect();
            for stretch in inside {
                let points: Vec<DVec2> = Polyline(&line.between(stretch.clone())).samples(4.0 * PROBE).collect();
                let has_rails = |at: &&DVec2| trams.iter().any(|tram| tram.distance_to(**at) < way.width / 2.0);
                if points.iter().all(|&at| ground.depth(at) < way.half_width() + ALONG_THE_BOUNDARY)
                    || 2 * points.iter().filter(has_rails).count() > points.len()
                {
                    continue;
                }
                let is_an_end = stretch.start == 0.0 || stretch.end > length - 0.01;
                for gap in outside_of(stretch.clone(), doors.clone()) {
                    if gap.end - gap.start > SHORTEST_GAP || is_an_end && gap == stretch {
                        self.cut(&way, gap);
                    }
                }
            }
        }
    }
}

/// The parts of `whole` that lie in none of `others`.
fn outside_of(whole: Range<f64>, mut others: Vec<Range<f64>>) -> Vec<Range<f64>> {
    others.sort_by(|a, b| a.start.total_cmp(&b.start));
    let mut from = whole.start;
    let mut parts = Vec::new();
    for other in others.into_iter().chain([whole.end..whole.end]) {
        parts.extend(Some(from..other.start.min(whole.end)).filter(|part| !part.is_empty()));
        from = other.end.max(from);
    }
    parts
}

/// A lot without its building, if its ground is laid out.
pub(super) fn as_a_green(lot: &Lot) -> Option<Lot> {
    let mut landscape = lot.landscape()?.clone();
    landscape.kind = Some("green");
    landscape.surface = Landscaping::Garden;
    landscape.garages = 0;
    landscape.patches.clear();
    landscape.walks.clear();
    Some(Lot { building: None, purpose: Use::Garden, setting: Setting::Landscape(landscape), ..lot.clone() })
}
