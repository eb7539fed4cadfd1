//! Shells as facets: walls with their windows and trim, roofs, the strips of floor inside, and barriers.

mod aprons;
mod barriers;
mod elevation;
mod roofs;
mod seams;
mod trim;
mod walls;

pub(super) use aprons::apron;
use borough_space::work::Budget;
use borough_space::{ChunkPos, HalfSpace, Polygon};
use borough_town::shell::Look;
use elevation::Elevation;
use glam::{DVec2, DVec3, Vec3Swizzles};

use super::{Around, Ways};
use crate::blocks::{Block, Cladding, FloorStrip, House, Zone};
use crate::mesh::Occluder;
use crate::mesh::facet::{Facets, Role, Weight};
use crate::plan::MegachunkPlan;

/// The most metres of height in one facet.
const TALLEST: f64 = 30.0;

/// How much of a shell is drawn.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub(in crate::mesh) enum Detail {
    /// Plain walls with their windows painted on, and roofs.
    Distant,
    /// Windows are openings, and walls have their trim.
    Near,
    /// The inside too, behind clear glass.
    Open,
}

/// What the shells of one chunk are drawn from.
#[derive(Clone, Copy)]
pub(in crate::mesh) struct Site<'a> {
    pub(in crate::mesh) at: ChunkPos,
    /// With all their blocks.
    pub(in crate::mesh) around: Around<'a>,
    pub(in crate::mesh) plan: &'a MegachunkPlan,
    pub(in crate::mesh) ways: &'a Ways<'a>,
    pub(in crate::mesh) detail: Detail,
}

impl Site<'_> {
    /// From the world's coordinates to the chunk's.
    fn local(self, point: DVec3) -> DVec3 {
        point - self.at.origin().as_dvec2().extend(0.0).xzy()
    }

    /// The y of the ground at (x, z), if the plan knows it.
    fn ground_at(self, point: DVec2) -> Option<f64> {
        self.plan.column_near(point.floor().as_ivec2()).map(|column| f64::from(column.ground) / 2.0)
    }

    /// Adds a polygon of any height that is seen from outside.
    fn add(self, polygon: Polygon, normal: DVec3, material: Block, weight: Weight, facets: &mut Facets) {
        let [bottom, top] = polygon.extent().map(|corner| corner.y);
        if top - bottom > TALLEST {
            let halves = [HalfSpace::above(bottom.midpoint(top)), HalfSpace::above(bottom.midpoint(top)).flipped()];
            let pieces = halves.into_iter().filter_map(|half| polygon.clone().within([half]));
            return pieces.for_each(|piece| self.add(piece, normal, material, weight, facets));
        }
        for quad in polygon.quads() {
            facets.add_shell(
                Role::Outside,
                quad.map(|corner| self.local(corner)),
                normal,
                DVec2::ZERO,
                material,
                weight,
            );
        }
    }

    /// The same with the normal that its corners give.
    fn add_plain(self, polygon: Polygon, material: Block, facets: &mut Facets) {
        let normal = polygon.turning().normalize_or(DVec3::Y);
        self.add(polygon, normal, material, Weight::Trim, facets);
    }
}

pub(in crate::mesh) async fn draw(site: Site<'_>, cladding: &Cladding, facets: &mut Facets, budget: &Budget) {
    let zones = cladding.smooth_zones();
    for house in &cladding.houses {
        budget.make_room().await;
        budget.spend(house.cost_in(site.at)).await;
        for zone in zones.iter().filter(|zone| house.building().bounds().touches(zone.bounds.grown(1.0))) {
            draw_house(site, cladding, house, zone, facets, budget).await;
        }
        for zone in cladding.turned_zones() {
            seams::close(site, house, &zone, facets);
            budget.spend(100 * house.enclosure().walls.len()).await;
        }
    }
    facets.paints = [None; 2];
    for zone in &zones {
        for barrier in cladding.barriers_in(zone) {
            barriers::draw(site, barrier, facets);
            budget.spend(800).await;
        }
    }
}

async fn draw_house(
    site: Site<'_>,
    cladding: &Cladding,
    house: &House,
    zone: &Zone,
    facets: &mut Facets,
    budget: &Budget,
) {
    let enclosure = house.enclosure();
    let mut before = facets.len();
    let mut work = |facets: &Facets| 40 + 80 * (facets.len() - std::mem::replace(&mut before, facets.len()));
    for wall in enclosure.walls.iter().filter(|wall| wall.foot.bounds().touches(zone.bounds.grown(2.0))) {
        let Some(share) = zone.share_of(wall) else { continue };
        let look = Look::of(house.building(), &house.building().parts[enclosure.shell.solids[wall.solid].part]);
        facets.paint_as(look);
        if zone.bounds == site.at.bounds() && enclosure.shell.solids[wall.solid].is_grounded && wall.is_whole() {
            let ends = [share.along.start, share.along.end]
                .map(|along| wall.foot.at((along / wall.foot.length()).clamp(0.0, 1.0)));
            facets.occluders.push(Occluder {
                ends: ends.map(|end| (end - site.at.origin().as_dvec2()).as_vec2()),
                heights: [wall.ys.start as f32, wall.ys.end as f32],
                has_panes: site.detail == Detail::Open,
            });
        }
        let mut elevation = Elevation { site, house, wall, look, share, facets };
        walls::draw(&mut elevation);
        roofs::edge(&mut elevation);
        trim::dress(&mut elevation);
        budget.spend(work(facets)).await;
    }
    roofs::cover(site, house, zone, facets);
    budget.spend(work(facets) + 30 * enclosure.plates.len()).await;
    if site.detail == Detail::Open {
        let material = house.building().style.facade().flooring.into();
        for FloorStrip { polygon, ys, inward } in cladding.floor_strips(house, zone) {
            let faces = ys.iter().flat_map(|&y| [(y, DVec3::NEG_Y), (y + FloorStrip::THICKNESS, DVec3::Y)]);
            for ((y, normal), quad) in faces.flat_map(|face| polygon.quads().map(move |quad| (face, quad))) {
                facets.add_shell(
                    Role::Inside,
                    quad.map(|it| site.local(it.with_y(y))),
                    normal,
                    inward,
                    material,
                    Weight::Structure,
                );
            }
        }
        budget.spend(work(facets) + 20_000).await;
    }
}
