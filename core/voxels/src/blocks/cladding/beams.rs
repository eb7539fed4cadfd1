//! The solid parts of a barrier, which are both drawn and collided with.

use borough_space::Polygon;
use borough_town::ground::barriers::{Barrier, BarrierKind};
use borough_town::layout::{FenceKind, Material};
use glam::{DVec2, Vec3Swizzles};

/// The height of a bridge's railing, in metres.
const RAILING: f64 = 1.1;

/// A sloping top, and upright sides that hang from it.
pub(crate) struct Beam {
    /// Its first side lies along the barrier, and so does its third.
    pub(crate) top: Polygon,
    /// In metres.
    pub(crate) height: f64,
    /// Of its top and of its sides. A railing has none, since it is drawn as posts and rails.
    pub(crate) materials: Option<[Material; 2]>,
}

pub(crate) fn beams(barrier: &Barrier) -> Vec<Beam> {
    /// Metres by which a barrier reaches into the ground, which is known only column by column.
    const ROOTS: f64 = 0.8;
    let Barrier { line, levels, .. } = barrier;
    let reach = Barrier::COLUMN_REACH;
    // Between two depths behind the line, up to some metres above the levels. `splay` widens its back, to close a bend.
    let beam = |[front, back]: [f64; 2], lift: f64, height: f64, splay: f64, materials: Option<[Material; 2]>| {
        let corner = |end: usize, aside: f64, depth: f64| {
            ([line.from, line.to][end] + line.direction().rotate(DVec2::new(aside, depth)))
                .extend(levels[end] + lift)
                .xzy()
        };
        let top = Polygon(vec![
            corner(0, 0.0, front),
            corner(1, 0.0, front),
            corner(1, splay, back),
            corner(0, -splay, back),
        ]);
        Beam { top, height, materials }
    };
    match barrier.kind {
        BarrierKind::Fence { kind: FenceKind::Wall, height, material, .. } => {
            let half = (0.12 * height).clamp(0.15, 0.6);
            vec![beam([-half, half], height, height + ROOTS, 0.0, Some([material; 2]))]
        }
        BarrierKind::Fence { kind: FenceKind::Hedge, height, material, .. } => {
            vec![beam([-0.3, 0.3], height, height + ROOTS, 0.0, Some([material; 2]))]
        }
        BarrierKind::Fence { height, .. } => vec![beam([-0.03, 0.03], height, height + ROOTS, 0.0, None)],
        BarrierKind::BridgeEdge { deck } => vec![
            beam([-reach, 0.0], 0.12, 1.75, 0.0, Some([Material::Kerb, Material::Concrete])),
            // The deck's blocks have notches, which this fills.
            beam([0.0, reach + 0.1], -0.02, 0.6, 0.0, Some([deck, Material::Concrete])),
            beam([-0.3, -0.24], RAILING, RAILING, 0.0, None),
        ],
        BarrierKind::RetainingWall { foot, cover } => {
            let height = levels[0].max(levels[1]) - foot;
            vec![
                beam([0.0, 0.35], 0.0, height, 0.0, Some([Material::Kerb, Material::Masonry])),
                beam([0.35, 2.0 * reach], -0.02, height, 0.35, Some([cover, Material::Masonry])),
            ]
        }
        BarrierKind::Post { top } => {
            let half = line.length() / 2.0;
            vec![beam([-half, half], top - levels[0], top - levels[0] + ROOTS, 0.0, Some([Material::Steel; 2]))]
        }
    }
}
