//! The models of people and vehicles, from tapered boxes. x is ahead, y up and z to the right, in metres.

use borough_core::life::Figurine;
use glam::Vec3;

/// What a box is coloured with. `actors.wgsl` picks each colour by the actor's id.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Paint {
    Surface,
    Hair,
    Top,
    Trousers,
    /// These three are worn only by some.
    LongHair,
    Coat,
    Bag,
    Bodywork,
    Livery,
    Black,
    Metal,
    Glass,
    Windows,
    Headlamp,
    TailLamp,
    Red,
    Green,
    Amber,
    /// The id is the colour itself.
    Own,
}

impl Paint {
    /// With their names in the shader.
    pub(super) const NAMED: [(&str, Self); 9] = [
        ("PAINT_BODYWORK", Self::Bodywork),
        ("PAINT_LONG_HAIR", Self::LongHair),
        ("PAINT_COAT", Self::Coat),
        ("PAINT_BAG", Self::Bag),
        ("PAINT_GLASS", Self::Glass),
        ("PAINT_WINDOWS", Self::Windows),
        ("PAINT_HEADLAMP", Self::Headlamp),
        ("PAINT_RED", Self::Red),
        ("PAINT_OWN", Self::Own),
    ];
}

#[derive(Clone, Copy, bytemuck::NoUninit)]
#[repr(C)]
pub(super) struct Vertex {
    position: Vec3,
    paint: f32,
    normal: Vec3,
    /// Metres that it moves ahead at the end of a stride.
    swing: f32,
}

#[derive(Default)]
pub(super) struct Model {
    pub(super) vertices: Vec<Vertex>,
    pub(super) indices: Vec<u16>,
}

#[derive(Clone, Copy)]
struct FigurinePart {
    /// The least and the greatest x of its bottom, and of its top.
    bottom: [f32; 2],
    top: [f32; 2],
    heights: [f32; 2],
    across: [f32; 2],
    paint: Paint,
    /// Of its bottom and of its top.
    swing: [f32; 2],
}

/// A box on the middle line.
fn part(along: [f32; 2], heights: [f32; 2], width: f32, paint: Paint) -> FigurinePart {
    FigurinePart { bottom: along, top: along, heights, across: [-width / 2.0, width / 2.0], paint, swing: [0.0; 2] }
}

impl FigurinePart {
    fn topped(self, top: [f32; 2]) -> Self {
        Self { top, ..self }
    }

    fn swinging(self, swing: [f32; 2]) -> Self {
        Self { swing, ..self }
    }

    fn aside(self, by: f32) -> Self {
        Self { across: self.across.map(|z| z + by), ..self }
    }

    /// One on each side, which swing against each other.
    fn paired(self, apart: f32) -> [Self; 2] {
        [self.aside(apart / 2.0), self.swinging(self.swing.map(|it| -it)).aside(-apart / 2.0)]
    }
}

impl Model {
    /// Adds a figurine: in full, or as few boxes as tell it from afar.
    pub(super) fn add(&mut self, figurine: Figurine, is_near: bool) {
        let parts = match figurine {
            Figurine::Walker => walker(is_near),
            Figurine::Sitter => sitter(),
            Figurine::Cyclist => cyclist(is_near),
            Figurine::Car => car(is_near),
            Figurine::Van => van(is_near),
            Figurine::Bus => bus(is_near),
            Figurine::RedLight => vec![part([0.1, 0.17], [0.62, 0.86], 0.24, Paint::Red)],
            Figurine::GreenLight => vec![part([0.1, 0.17], [0.06, 0.3], 0.24, Paint::Green)],
            Figurine::Signal => vec![
                part([-0.05, 0.05], [0.0, 2.2], 0.1, Paint::Metal),
                part([-0.13, 0.13], [2.2, 3.12], 0.32, Paint::Black),
            ],
            Figurine::Tram => tram(is_near),
            Figurine::Board => board(),
            Figurine::LargeDot => vec![part([0.0, 0.02], [-0.023, 0.023], 0.046, Paint::Amber)],
            Figurine::SmallDot => vec![part([0.0, 0.004], [-0.0047, 0.0047], 0.0094, Paint::Amber)],
        };
        for part in parts {
            self.add_part(part);
        }
    }

    /// A cube of 1 m.
    pub(super) fn add_swatch(&mut self) {
        self.add_part(part([-0.5, 0.5], [0.0, 1.0], 1.0, Paint::Own));
    }

    /// Without its underside. The bits of a corner's number choose x, y and z.
    fn add_part(&mut self, part: FigurinePart) {
        const SIDES: [[usize; 4]; 5] = [[0, 4, 6, 2], [1, 3, 7, 5], [2, 6, 7, 3], [0, 2, 3, 1], [4, 5, 7, 6]];
        let level = |corner: usize| corner >> 1 & 1;
        let place = |corner: usize| {
            Vec3::new(
                [part.bottom, part.top][level(corner)][corner & 1],
                part.heights[level(corner)],
                part.across[corner >> 2],
            )
        };
        for side in SIDES {
            let normal = (place(side[2]) - place(side[0])).cross(place(side[3]) - place(side[1])).normalize();
            self.indices.extend([0, 1, 2, 0, 2, 3].map(|corner| self.vertices.len() as u16 + corner));
            self.vertices.extend(side.map(|corner| Vertex {
                position: place(corner),
                paint: f32::from(part.paint as u8),
                normal,
                swing: part.swing[level(corner)],
            }));
        }
    }
}

/// From the hips up, leaning ahead by so many metres.
fn upper_body(hips: f32, lean: f32) -> Vec<FigurinePart> {
    let neck = hips + 0.6;
    let ahead = |along: [f32; 2]| along.map(|x| x + lean);
    vec![
        part([-0.1, 0.1], [hips, neck], 0.36, Paint::Top).topped(ahead([-0.11, 0.12])),
        part(ahead([-0.09, 0.11]), [neck, neck + 0.21], 0.18, Paint::Surface),
        part(ahead([-0.11, 0.05]), [neck + 0.14, neck + 0.27], 0.2, Paint::Hair).topped(ahead([-0.1, 0.13])),
        part(ahead([-0.15, 0.0]), [neck - 0.08, neck + 0.22], 0.22, Paint::LongHair).topped(ahead([-0.12, 0.03])),
    ]
}

fn walker(is_near: bool) -> Vec<FigurinePart> {
    let legs = part([-0.06, 0.06], [0.07, 0.88], 0.14, Paint::Trousers).topped([-0.09, 0.09]).swinging([0.33, 0.0]);
    let mut parts = upper_body(0.86, 0.0);
    if !is_near {
        parts.truncate(2);
        return [parts, vec![part([-0.08, 0.08], [0.0, 0.88], 0.3, Paint::Trousers)]].concat();
    }
    parts.extend(legs.paired(0.18));
    parts.extend(part([-0.07, 0.17], [0.0, 0.08], 0.13, Paint::Black).swinging([0.33, 0.33]).paired(0.18));
    parts.extend(
        part([-0.04, 0.05], [0.9, 1.44], 0.09, Paint::Top).topped([-0.06, 0.06]).swinging([-0.2, 0.0]).paired(0.46),
    );
    parts.extend(part([-0.03, 0.05], [0.79, 0.9], 0.07, Paint::Surface).swinging([-0.24, -0.2]).paired(0.46));
    parts.push(part([-0.19, 0.19], [0.5, 0.95], 0.39, Paint::Coat).topped([-0.11, 0.11]));
    parts.push(part([-0.27, -0.1], [0.98, 1.4], 0.28, Paint::Bag).topped([-0.22, -0.1]));
    parts
}

/// On the grass, with the legs out.
fn sitter() -> Vec<FigurinePart> {
    let mut parts = upper_body(0.05, -0.12);
    parts.extend(part([0.0, 0.85], [0.0, 0.17], 0.14, Paint::Trousers).topped([0.0, 0.8]).paired(0.2));
    parts.extend(part([-0.42, -0.33], [0.0, 0.62], 0.09, Paint::Top).topped([-0.18, -0.06]).paired(0.46));
    parts
}

fn cyclist(is_near: bool) -> Vec<FigurinePart> {
    let behind = |part: FigurinePart| FigurinePart {
        bottom: part.bottom.map(|x| x - 0.2),
        top: part.top.map(|x| x - 0.2),
        ..part
    };
    let mut parts: Vec<FigurinePart> = upper_body(0.93, 0.2).into_iter().map(behind).collect();
    parts.extend(
        part([-0.06, 0.06], [0.25, 0.97], 0.12, Paint::Trousers)
            .topped([-0.27, -0.07])
            .swinging([0.17, 0.0])
            .paired(0.22),
    );
    parts.extend([-0.53, 0.53].into_iter().flat_map(|at| wheel(at, 0.33, 0.04)));
    if is_near {
        parts.extend(part([0.36, 0.46], [1.02, 1.5], 0.08, Paint::Top).topped([-0.04, 0.08]).paired(0.44));
        parts.push(part([-0.1, 0.02], [0.3, 0.85], 0.06, Paint::Bodywork).topped([0.32, 0.44]));
        parts.push(part([0.5, 0.56], [0.33, 1.0], 0.07, Paint::Bodywork).topped([0.37, 0.43]));
        parts.push(part([0.38, 0.43], [0.99, 1.03], 0.52, Paint::Metal));
        parts.push(part([0.44, 0.52], [0.86, 0.94], 0.08, Paint::Headlamp));
        parts.push(part([-0.8, -0.75], [0.66, 0.73], 0.08, Paint::TailLamp));
    }
    parts
}

/// A hexagon, as its lower and its upper half.
fn wheel(at: f32, radius: f32, width: f32) -> [FigurinePart; 2] {
    let [narrow, wide] = [0.55, 1.05].map(|half| [at - half * radius, at + half * radius]);
    [
        part(narrow, [0.0, radius], width, Paint::Black).topped(wide),
        part(wide, [radius, 2.0 * radius], width, Paint::Black).topped(narrow),
    ]
}

/// Wheels, bumpers and lamps for a body that reaches so far ahead and behind.
fn running_gear(half: f32, width: f32, axle: f32, radius: f32) -> Vec<FigurinePart> {
    let wheels =
        [-axle, axle].into_iter().flat_map(|at| wheel(at, radius, 0.24)).flat_map(|half| half.paired(width - 0.2));
    let lamps = [([half - 0.2, half + 0.01], Paint::Headlamp), ([-half - 0.01, 0.2 - half], Paint::TailLamp)];
    let lamps = lamps.into_iter().flat_map(|(along, paint)| part(along, [0.6, 0.75], 0.36, paint).paired(width - 0.42));
    wheels.chain(lamps).chain([part([-half - 0.03, half + 0.03], [0.2, 0.4], width - 0.06, Paint::Black)]).collect()
}

/// Strips that stand for its lamps from afar.
fn far_lamps(half: f32, width: f32) -> Vec<FigurinePart> {
    let strip = |along: [f32; 2], paint: Paint| part(along, [0.58, 0.76], width - 0.1, paint);
    vec![strip([half - 0.2, half + 0.01], Paint::Headlamp), strip([-half - 0.01, 0.2 - half], Paint::TailLamp)]
}

fn car(is_near: bool) -> Vec<FigurinePart> {
    let mut parts = vec![
        part([-2.1, 2.1], [if is_near { 0.32 } else { 0.15 }, 0.88], 1.74, Paint::Bodywork).topped([-2.04, 1.96]),
        part([-1.75, 1.05], [0.88, 1.37], 1.58, Paint::Glass).topped([-1.25, 0.35]),
        part([-1.3, 0.4], [1.36, 1.43], 1.6, Paint::Bodywork).topped([-1.15, 0.25]),
    ];
    if is_near {
        parts.push(part([-0.42, -0.3], [0.88, 1.37], 1.6, Paint::Bodywork));
        parts.push(part([-1.7, -1.42], [0.88, 1.37], 1.6, Paint::Bodywork).topped([-1.22, -1.05]));
    }
    [parts, if is_near { running_gear(2.1, 1.74, 1.32, 0.32) } else { far_lamps(2.1, 1.74) }].concat()
}

fn van(is_near: bool) -> Vec<FigurinePart> {
    let parts = vec![
        part([-2.12, 2.12], [0.3, 1.1], 1.76, Paint::Bodywork).topped([-2.12, 1.95]),
        part([-2.12, 0.5], [1.1, 1.9], 1.76, Paint::Bodywork),
        part([0.5, 1.6], [1.1, 1.8], 1.7, Paint::Glass).topped([0.5, 1.05]),
        part([0.5, 1.08], [1.78, 1.9], 1.76, Paint::Bodywork).topped([0.5, 0.95]),
    ];
    [parts, if is_near { running_gear(2.12, 1.76, 1.35, 0.34) } else { far_lamps(2.12, 1.76) }].concat()
}

fn bus(is_near: bool) -> Vec<FigurinePart> {
    let mut parts = vec![
        part([-5.2, 5.2], [0.3, 1.3], 2.4, Paint::Livery),
        part([-5.18, 5.18], [1.3, 2.45], 2.36, Paint::Windows).topped([-5.18, 5.08]),
        part([-5.2, 5.12], [2.45, 2.9], 2.4, Paint::Livery).topped([-5.1, 4.95]),
    ];
    if is_near {
        parts.extend([-5.1, -3.4, -1.7, 0.0, 1.7, 3.4].map(|at| part([at, at + 0.16], [1.3, 2.45], 2.4, Paint::Black)));
        parts.push(part([-2.0, 1.0], [2.9, 3.08], 1.6, Paint::Metal));
    }
    [parts, if is_near { running_gear(5.2, 2.4, 3.1, 0.48) } else { far_lamps(5.2, 2.4) }].concat()
}

/// One section, with half of the bellows at each end.
fn tram(is_near: bool) -> Vec<FigurinePart> {
    let mut parts = vec![
        part([-3.2, 3.2], [0.15, 1.1], 2.4, Paint::Livery),
        part([-3.4, 3.4], [1.1, 2.5], 2.3, Paint::Windows),
        part([-3.2, 3.2], [2.5, 3.05], 2.4, Paint::Livery).topped([-3.1, 3.1]),
        part([-3.39, 3.39], [0.25, 2.95], 2.1, Paint::Black),
    ];
    if is_near {
        parts.extend([-3.2, -1.6, 0.0, 1.7, 3.04].map(|at| part([at, at + 0.16], [1.1, 2.5], 2.4, Paint::Livery)));
        parts.push(part([-1.6, 1.6], [3.05, 3.3], 1.5, Paint::Metal));
    }
    parts
}

/// A post with a dark panel, whose faces look along the street.
fn board() -> Vec<FigurinePart> {
    vec![
        part([-0.035, 0.035], [0.0, 2.3], 0.07, Paint::Metal),
        part([-0.05, 0.05], [2.28, 2.73], 1.26, Paint::Black),
        part([-0.06, 0.06], [2.73, 2.88], 1.28, Paint::Livery),
    ]
}
