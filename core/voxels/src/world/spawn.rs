//! A safe place to start.

use borough_space::work::finish;
use borough_space::{BlockPos, Bounds, ChunkPos, Segment, WORLD_REACH, bearing, half_blocks, indices, sample_point};
use borough_town::basemap::Basemap;
use borough_town::city::{Generator, Skeleton};
use borough_town::ground::Cover;
use borough_town::land::Moment;
use glam::{DVec2, DVec3, IVec2, Vec3Swizzles};
use rustc_hash::FxHashMap;

use super::{Setup, landmark, outlook};
use crate::atlas::Atlas;
use crate::blocks::Shape;
use crate::plan::MegachunkPlan;

/// How far from the asked-for point dry, open ground is looked for, in metres.
const SEARCH: i32 = 48;

impl Setup {
    /// The same with the player looking along a main road, if the start is in a city. A start at the very centre moves
    /// to the pavement with the best view nearby, or on stepped streets to where that road is most level. In a real town it looks along a street, and a
    /// start at the origin moves to its best-known place, or else to a fine street nearby.
    pub fn with_a_view(mut self) -> Self {
        let generator = Generator::new((*self.scenario).clone());
        let point = self.spawn_near.unwrap_or(self.player.position.xz());
        let has_kerbs = generator.parameters().is_smooth;
        if let Some(basemap) = self.scenario.basemap() {
            let to_sun = self.scenario.sun(Moment::default()).xz().normalize_or_zero();
            let first_view = || {
                let heart = basemap.layout(Bounds::around(basemap.heart(), Basemap::HEART_REACH));
                landmark::finest(&heart, &generator.land, to_sun)
                    .or_else(|| {
                        [DVec2::ZERO, basemap.heart()].into_iter().find_map(|near| outlook::finest(basemap, near))
                    })
                    .or_else(|| outlook::of_the_largest_building(&heart, to_sun))
            };
            if let Some(view) = (self.spawn_near == Some(DVec2::ZERO)).then(first_view).flatten() {
                let view = if has_kerbs { outlook::from_a_pavement(&mut self.atlas(), view) } else { view };
                return self.starting_along(view);
            } else if let Some(view) = outlook::nearest(basemap, point) {
                self.player.yaw = bearing(view.direction());
                return self;
            }
        }
        let cities = generator.cities_near(Bounds::around(point, 0.0));
        let Some(city) = cities.into_iter().find(|city| city.remoteness(point) < 1.0) else { return self };
        let ahead = generator.high_street(&city);
        self.player.yaw = bearing(ahead);
        if self.spawn_near == Some(city.centre) && has_kerbs {
            let mut atlas = self.atlas();
            if let Some(view) = outlook::finest_around(&mut atlas, city.centre) {
                return self.starting_along(outlook::from_a_pavement(&mut atlas, view));
            }
        } else if self.spawn_near == Some(city.centre) {
            let grade = finish(async |budget| Skeleton::new(&generator, city, budget).await).grade;
            let steps_in_sight = |feet: &DVec2| {
                let level = |step: IVec2| half_blocks(grade.at(feet + ahead.rotate(step.as_dvec2())) as f32);
                indices(IVec2::new(0, -3), IVec2::new(7, 3)).filter(|&step| level(step) != level(IVec2::ZERO)).count()
            };
            self.spawn_near = (0..=30).map(|metres| point + ahead * f64::from(metres)).min_by_key(steps_in_sight);
        }
        self
    }

    fn starting_along(mut self, view: Segment) -> Self {
        self.spawn_near = Some(view.from);
        self.player.yaw = bearing(view.direction());
        self
    }
}

/// Metres from `from` to the first building in a direction, up to `reach`.
pub(super) fn clear_sight(atlas: &mut Atlas, from: DVec2, direction: DVec2, reach: u32) -> u32 {
    let is_built_on = |&metres: &u32| {
        let point = from + direction * f64::from(metres);
        let plan = atlas.megachunk(ChunkPos::containing(point).megachunk());
        plan.column(point.floor().as_ivec2()).cover == Cover::Building
    };
    (1..reach).find(is_built_on).unwrap_or(reach)
}

/// The feet's position on the nearest open ground to `point`, or afloat if there is only water.
pub(super) fn near(atlas: &mut Atlas, point: DVec2) -> DVec3 {
    // A real town's origin is nobody's choice, and may lie in a closed court.
    let town = atlas.scenario().basemap().filter(|_| point == DVec2::ZERO);
    let point = town.and_then(|town| outlook::nearest(town, point)).map_or(point, |street| street.nearest(point));
    let wanted =
        point.clamp(DVec2::splat((-WORLD_REACH).into()), DVec2::splat((WORLD_REACH - 1).into())).floor().as_ivec2();
    let mut columns: Vec<IVec2> =
        indices(wanted - SEARCH, wanted + SEARCH).filter(|at| at.abs().max_element() < WORLD_REACH).collect();
    columns.sort_by_key(|column| column.distance_squared(wanted));
    let mut chunks = FxHashMap::default();
    let standing_height = |&column: &IVec2| {
        let at = ChunkPos::containing(column.as_dvec2());
        let plan = atlas.megachunk(at.megachunk());
        let ground =
            Some(plan.column(column)).filter(|ground| !matches!(ground.cover, Cover::Water | Cover::Building))?;
        let chunk = chunks.entry(at).or_insert_with(|| atlas.chunk(at));
        let above = ground.height().ceil() as i32;
        let at = |y: i32| BlockPos::new(column.x, y, column.y);
        let is_open = (above..above + 2).all(|y| matches!(chunk.block(at(y)).shape(), Shape::Empty | Shape::Liquid));
        let is_firm = chunk.block(at(above - 1)).solid_halves() > 0;
        let height =
            chunk.surface(at(above - 1)).map_or(ground.height(), |surface| surface.height_at(DVec2::splat(0.5)));
        (is_open && is_firm && !is_beside_a_shell(&plan, sample_point(column))).then_some((column, height))
    };
    let (column, height) = columns.iter().find_map(standing_height).unwrap_or((wanted, atlas.land().sea_level()));
    DVec3::new(f64::from(column.x) + 0.5, height, f64::from(column.y) + 0.5)
}

/// A smooth wall or fence reaches into columns that its blocks leave open.
fn is_beside_a_shell(plan: &MegachunkPlan, point: DVec2) -> bool {
    /// In metres: half a player's diagonal, and half a hedge.
    const ROOM: f64 = 0.9;
    plan.barriers.iter().any(|barrier| barrier.line.distance_to(point) < ROOM)
        || plan.houses.iter().any(|house| house.building().shape.depth(point) > -ROOM)
}
