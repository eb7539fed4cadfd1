//! What a player can touch of the shells in a zone.

use borough_space::{Convex, Polygon};
use borough_town::shell::{Chimney, Patch, PlateKind, Wall};
use glam::{DVec2, DVec3, Vec3Swizzles};

use super::{Cladding, FloorStrip, House, Zone, beams};
use crate::blocks::hull::{Hull, Panel};

/// The thickness of a roof, a gable or an underside, in metres.
const PLATE: f64 = 0.05;

impl Cladding {
    pub(super) fn hulls_in(&self, zone: &Zone) -> Vec<Hull> {
        let mut hulls = Vec::new();
        for house in self.houses.iter().filter(|house| house.building().bounds().touches(zone.bounds.grown(1.0))) {
            self.add_house(house, zone, &mut hulls);
        }
        let panel = Panel { building: None, kind: "barrier", number: None };
        let beams = self.barriers_in(zone).flat_map(beams);
        hulls.extend(beams.map(|beam| Hull::new(&beam.top, DVec3::NEG_Y * beam.height, panel)));
        hulls
    }

    fn add_house(&self, house: &House, zone: &Zone, hulls: &mut Vec<Hull>) {
        let enclosure = house.enclosure();
        let panel = |kind: &'static str| Panel { building: Some(house.building().id), kind, number: None };
        for (wall, number) in enclosure.walls.iter().zip(0..) {
            let Some(share) = zone.share_of(wall) else { continue };
            for patch in wall.patches.iter().filter_map(|patch| patch.within(&share)) {
                let plan = Polygon::level(&plan_of(wall, &patch), patch.ys.start);
                let height = patch.ys.end - patch.ys.start;
                hulls.push(Hull::new(&plan, DVec3::Y * height, Panel { number: Some(number), ..panel("wall") }));
            }
        }
        for plate in &enclosure.plates {
            let (kind, depth) = match plate.kind {
                PlateKind::Roof => ("roof", DVec3::NEG_Y),
                PlateKind::Gable => ("gable", -plate.normal),
                PlateKind::Ceiling => ("ceiling", DVec3::Y),
                PlateKind::Underside => ("underside", DVec3::Y),
                PlateKind::Model(_) => ("model", -plate.normal),
            };
            hulls.extend(zone.piece_of(plate, enclosure).map(|piece| Hull::new(&piece, depth * PLATE, panel(kind))));
        }
        for FloorStrip { polygon, ys, .. } in self.floor_strips(house, zone) {
            let raised = |y: f64| Polygon(polygon.0.iter().map(|corner| corner.with_y(y)).collect());
            hulls.extend(
                ys.into_iter().map(|y| Hull::new(&raised(y), DVec3::Y * FloorStrip::THICKNESS, panel("floor"))),
            );
        }
        for chimney in enclosure.rooftop.chimneys.iter().filter(|chimney| zone.holds(chimney.top)) {
            hulls.push(Hull::new(&chimney_top(chimney), DVec3::NEG_Y * Chimney::SIZE.z, panel("chimney")));
        }
    }
}

pub(crate) fn chimney_top(&Chimney { top, along }: &Chimney) -> Polygon {
    let DVec3 { x: length, y: width, .. } = Chimney::SIZE;
    Polygon::level(Convex::rectangle(top.xz() - along * length / 2.0, along, width, length).corners(), top.y)
}

/// The ground of a patch of wall. At a corner that points outward it ends in a mitre, or it would stick out of the next wall.
fn plan_of(wall: &Wall, patch: &Patch) -> [DVec2; 4] {
    let inner =
        [wall.mitres[0].max(0.0) * Wall::THICKNESS, wall.foot.length() - wall.mitres[1].max(0.0) * Wall::THICKNESS];
    let middle = patch.middle()[0];
    let [start, end] = [patch.along.start.max(inner[0]).min(middle), patch.along.end.min(inner[1]).max(middle)];
    let corners = [(patch.along.start, 0.0), (patch.along.end, 0.0), (end, Wall::THICKNESS), (start, Wall::THICKNESS)];
    corners.map(|(along, depth)| wall.foot.from + wall.foot.direction().rotate(DVec2::new(along, depth)))
}
