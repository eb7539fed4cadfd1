//! How a town's land gives way to the endless land around it.

use borough_space::{Bounds, Lattice, MAX_HEIGHT, Window, lerp, smoothstep};
use glam::{DVec2, IVec2};

use super::relief::{COARSE_SPACING, Relief, SEA_LEVEL};

/// How many heights are carried outward on each side of the last known ones.
const RINGS: i32 = 80;
/// Among wild surroundings: the metres from the town between which the generated land takes over from land, and from sea.
const LAND_FADE: [f64; 2] = [100.0, 2200.0];
const SEA_FADE: [f64; 2] = [2500.0, 7000.0];
/// The same among plain ones. It lies beyond the farthest that the town's streets can see.
const PLAIN_FADE: [f64; 2] = [9000.0, 13_000.0];
/// Hills bend over from the first of these heights to stay under the second.
const SUMMITS: [f32; 2] = [380.0, MAX_HEIGHT as f32 - 24.0];

/// The land at a point outside a town.
pub(crate) struct OuterLand {
    /// The height that the town gives it.
    pub height: f64,
    /// The shares that the generated land has in its height, and in its climate.
    pub wild_land: f64,
    pub wild_climate: f64,
}

impl Relief {
    /// Metres from the town beyond which it changes nothing: among the wild, and on a plain.
    pub const REACHES: [f64; 2] = [SEA_FADE[1], PLAIN_FADE[1]];
    /// Metres from the town within which plain surroundings hold nothing that is generated.
    pub const PLAIN_REACH: f64 = PLAIN_FADE[0];

    /// Metres from the town within which the land follows each height of its rim.
    pub(super) const RIM_REACH: f64 = 3.0 * COARSE_SPACING;

    /// The town's rim runs out into the generated land close by.
    pub fn among_the_wild(&self, point: DVec2) -> OuterLand {
        let carried =
            self.surroundings[0].get_or_init(|| carried_outward(self.window(), |point| self.height(point) as f32));
        let distance = self.bounds().distance_to(point);
        let blurred = carried.at(point, |&height| height.into());
        let [from_land, from_sea] = [LAND_FADE, SEA_FADE].map(|[near, far]| smoothstep(near, far, distance));
        let sea = f64::from(SEA_LEVEL);
        let climate = smoothstep(0.0, SEA_FADE[1], distance);
        OuterLand {
            height: self.joined_to_the_rim(point, blurred),
            wild_land: lerp(from_sea, from_land, smoothstep(sea - 4.0, sea + 2.0, blurred)),
            wild_climate: climate * climate,
        }
    }

    /// The surveyed heights go on as far as they reach, and then a plain does.
    pub fn on_a_plain(&self, point: DVec2) -> OuterLand {
        let heights = self.surroundings[1].get_or_init(|| self.hills_and_plain());
        let wild = smoothstep(PLAIN_FADE[0], PLAIN_FADE[1], self.bounds().distance_to(point));
        let height = self.joined_to_the_rim(point, heights.at(point, |&height| height.into()));
        OuterLand { height, wild_land: wild, wild_climate: wild }
    }

    fn joined_to_the_rim(&self, point: DVec2, height: f64) -> f64 {
        match smoothstep(0.0, Self::RIM_REACH, self.bounds().distance_to(point)) {
            1.0 => height,
            share => lerp(self.height(point), height, share),
        }
    }

    /// The town on the lattice of its surroundings.
    fn window(&self) -> Window {
        let Bounds { min, max } = self.bounds();
        Window::over(Bounds::new(min / COARSE_SPACING, max / COARSE_SPACING))
    }

    fn hills_and_plain(&self) -> Lattice<f32> {
        let bed = SEA_LEVEL as f32 - 4.0;
        let shore = SEA_LEVEL as f32 + 2.0;
        // Only a town with a coast has water around it. Inland, a river ends with the map.
        let dry_or_sea = |y: f32| if self.has_sea && y < shore - 1.0 { bed } else { y.max(shore) };
        let known = self.distant.as_ref().map_or(self.window(), Lattice::window);
        let height = |point: DVec2| match &self.distant {
            Some(distant) => dry_or_sea(under_the_top(distant.at(point, |&y| y.into()) as f32)),
            None => dry_or_sea(self.height(point) as f32),
        };
        let rim = known.columns().filter(|&corner| known.grown(-1).index(corner).is_none());
        let mut land: Vec<f32> =
            rim.map(|corner| height(corner.as_dvec2() * COARSE_SPACING)).filter(|&y| y > bed).collect();
        land.sort_by(f32::total_cmp);
        let plain = land.get(land.len() / 2).copied().unwrap_or(bed);
        let inner = Window { size: known.size - 1, ..known }.bounds();
        carried_outward(known, height).map(|point, &y| {
            let share = smoothstep(0.0, RINGS.into(), inner.distance_to(point / COARSE_SPACING)) as f32;
            // A coast runs on, and the land behind it rises or sinks to the plain.
            let inland = ((y - bed) / (shore - bed)).min(1.0);
            y + (bed + (plain - bed) * inland - y) * share
        })
    }
}

fn under_the_top(y: f32) -> f32 {
    let room = SUMMITS[1] - SUMMITS[0];
    let excess = y - SUMMITS[0];
    if excess <= 0.0 { y } else { SUMMITS[1] - room * room / (room + excess) }
}

/// The heights of `inner`, and around them its rim, ever more blurred, so that hills and coasts go on.
fn carried_outward(inner: Window, height: impl Fn(DVec2) -> f32) -> Lattice<f32> {
    let window = inner.grown(RINGS);
    let mut values = vec![0.0; window.len()];
    let slot = |at: IVec2| window.index(at).unwrap_or_default();
    for at in inner.columns() {
        values[slot(at)] = height(at.as_dvec2() * COARSE_SPACING);
    }
    for ring in 1..=RINGS {
        let known = inner.grown(ring - 1);
        let first = known.first;
        let last = known.first + known.size - 1;
        let across = (first.x - 1..=last.x + 1).flat_map(|x| [first.y - 1, last.y + 1].map(|z| IVec2::new(x, z)));
        let down = (first.y..=last.y).flat_map(|z| [first.x - 1, last.x + 1].map(|x| IVec2::new(x, z)));
        for at in across.chain(down) {
            let sideways = if (first.y..=last.y).contains(&at.y) { IVec2::Y } else { IVec2::X };
            let nearest = (-2..=2).map(|steps| values[slot((at + sideways * steps).clamp(first, last))]);
            values[slot(at)] = nearest.sum::<f32>() / 5.0;
        }
    }
    Lattice::new(window, COARSE_SPACING, values)
}
