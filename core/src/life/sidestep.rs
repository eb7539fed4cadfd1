//! Keeps walkers out of vehicles where no crossing parts them: in a lane without pavements, or across a queue.
//!
//! A walker's time and way stay as they are. They are only shown a little beside their place, for as long as a vehicle has that.

use glam::{DVec2, Vec3Swizzles};
use rstar::RTree;
use rstar::primitives::{GeomWithData, Rectangle};
use rustc_hash::FxHashMap;

use super::ground::{LoadedGround, Obstacles};
use super::{Actor, Figurine, Sight};

/// Metres from the viewer beyond which a sidestep could not be made out.
const RANGE: f64 = 150.0;
/// Metres that a walker's middle keeps from a vehicle's ends, and from its sides.
const ROOM: DVec2 = DVec2::new(0.25, 0.3);
/// Seconds before a vehicle comes at which one steps out of its way.
const WARNING: f64 = 1.2;
/// In m/s: how fast one steps aside, goes along a vehicle that stands, and makes for one's own way again.
const DODGE: f64 = 4.0;
const ROUND: f64 = 2.4;
const RETURN: f64 = 1.0;
/// The most metres that one is off one's way.
const FARTHEST: f64 = 7.0;

/// The ground that a vehicle has, or is about to take.
pub(super) struct Sweep {
    middle: DVec2,
    height: f64,
    heading: DVec2,
    /// Half its length and its width, in metres.
    half: DVec2,
    stands: bool,
}

impl Sweep {
    /// `half` is half its length and its width.
    pub(super) fn of(vehicle: &Actor, half: DVec2, speed: f64) -> Self {
        let heading = vehicle.heading.xz().as_dvec2();
        let ahead = WARNING * speed / 2.0;
        Self {
            middle: vehicle.position.xz() + heading * ahead,
            height: vehicle.position.y,
            heading,
            half: half + ROOM + DVec2::X * ahead,
            stands: speed < 0.5,
        }
    }

    fn rectangle(&self) -> Rectangle<[f64; 2]> {
        let reach = self.heading.abs() * self.half.x + self.heading.perp().abs() * self.half.y;
        Rectangle::from_corners((self.middle - reach).into(), (self.middle + reach).into())
    }

    /// The step by which a walker at (x, z) gets out at the side. One who wants to cross also makes for the nearer end, if it stands.
    fn way_out(&self, point: DVec2, walker: &Actor, seconds: f64) -> DVec2 {
        let offset = point - self.middle;
        let place = DVec2::new(self.heading.dot(offset), self.heading.perp_dot(offset));
        let depth = self.half - place.abs();
        if depth.min_element() <= 0.0 || (walker.position.y - self.height).abs() > 2.0 {
            return DVec2::ZERO;
        }
        let crosses = self.heading.dot(walker.heading.xz().as_dvec2()).abs() < 0.7;
        let along = if self.stands && crosses { depth.x.min(ROUND * seconds) } else { 0.0 };
        let aside = if along < depth.x { depth.y } else { 0.0 };
        self.heading.rotate(DVec2::new(along, aside) * place.signum())
    }
}

#[derive(Default)]
pub(super) struct Sidesteps {
    /// By their ids, how far those are off their way who are.
    offsets: FxHashMap<u64, DVec2>,
    /// The second of the last sight.
    last: Option<f64>,
}

impl Sidesteps {
    pub(super) fn apply(&mut self, actors: &mut [Actor], sweeps: &[Sweep], ground: &LoadedGround<'_>, sight: &Sight) {
        let seconds = self.last.replace(sight.seconds).map_or(1.0, |last| sight.seconds - last);
        let is_near = |point: DVec2| point.distance_squared(sight.centre) < RANGE * RANGE;
        let near = sweeps.iter().filter(|sweep| is_near(sweep.middle));
        let index = RTree::bulk_load(near.map(|sweep| GeomWithData::new(sweep.rectangle(), sweep)).collect());
        let before = std::mem::take(&mut self.offsets);
        for walker in actors.iter_mut().filter(|it| it.figurine == Figurine::Walker && is_near(it.position.xz())) {
            let own = walker.position;
            let earlier = before.get(&walker.id).copied().unwrap_or_default();
            let eased = earlier.move_towards(DVec2::ZERO, RETURN * seconds);
            let point = own.xz() + eased;
            let step: DVec2 =
                index.locate_all_at_point(point.into()).map(|it| it.data.way_out(point, walker, seconds)).sum();
            let wanted = (eased + step.clamp_length_max(DODGE * seconds)).clamp_length_max(FARTHEST);
            // A wall may leave no room.
            let standing =
                [wanted, earlier, eased].into_iter().take_while(|&it| it != DVec2::ZERO).find_map(|offset| {
                    let point = own.xz() + offset;
                    let floor = ground.floor(point.floor().as_ivec2(), own.y, 0.75, Obstacles::All)?;
                    Some((offset, point.extend(floor.height_at(point)).xzy()))
                });
            if let Some((offset, position)) = standing {
                self.offsets.insert(walker.id, offset);
                walker.position = position;
            }
        }
    }
}
