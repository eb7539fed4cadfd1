//! Every chunk's quads and facets, and the choice of which to draw.

use std::ops::Range;

use borough_core::voxels::mesh::{Facet, FacetGroups, Occluder};
use borough_core::{Bounds, CHUNK_SIDE, ChunkPos, Face, Mesh, Quad};
use glam::{DVec3, IVec3, Vec3};
use rustc_hash::FxHashMap;

use super::camera::Frustum;
use super::draws::DrawList;
use super::horizon::Horizon;
use super::merging::{Keep, merge};
use super::pages::{Pages, Room};
use super::{Gpu, blending};

/// Metres by which a sign or a cornice may reach out of its chunk.
const OVERHANG: f32 = 3.0;
/// In metres from the eye: how far off interiors are drawn, and how far above or below. Floors hide the rest.
const INTERIOR_REACH: f32 = 56.0;
const INTERIOR_HEIGHT: i32 = 6;
/// A fitting is left out of the picture when it is under so many pixels across, and out of a shadow map under so many texels.
const LEAST_PIXELS: f32 = 3.0;
const LEAST_TEXELS: f32 = 2.0;

/// Where quads are in a page, by the way that they face.
struct Facings {
    page: usize,
    ranges: [Range<u32>; 6],
}

impl Facings {
    fn new(room: Room, ranges: [Range<u32>; 6]) -> Self {
        Self { page: room.page, ranges: ranges.map(|range| room.place(range)) }
    }
}

struct Resident {
    at: ChunkPos,
    quads: Room,
    opaque: Facings,
    /// The same faces in fewer quads: to be seen from afar, and to cast shadows.
    merged: Room,
    plain: Facings,
    casters: Facings,
    heights: Range<i32>,
    /// Its water and glass, where they start among its quads, and the eye that they are sorted for.
    translucent: Box<[Quad]>,
    first_translucent: u32,
    sorted_for: Option<IVec3>,
    /// Its facets if it has any, how many of them are stored, and their groups.
    facets: Option<(Room, u32, FacetGroups)>,
    occluders: Box<[Occluder]>,
    is_fine: bool,
}

#[derive(Default)]
pub(super) struct ChunkBuffers {
    pub(super) quads: Pages<Quad>,
    pub(super) facets: Pages<Facet>,
    residents: Vec<Resident>,
    index_of: FxHashMap<ChunkPos, usize>,
}

/// Which chunks may be drawn, and from where they are seen.
#[derive(Clone, Copy)]
pub(super) struct Viewpoint {
    pub(super) eye: DVec3,
    pub(super) home: ChunkPos,
    /// A chunk left behind by a teleport must not be drawn: its quads know their place only modulo 256 chunks.
    pub(super) reach: i32,
    /// For parallel rays, their direction.
    pub(super) looking: Option<Vec3>,
}

/// A chunk in view, with its corners relative to the eye.
#[derive(Clone, Copy)]
pub(super) struct Seen {
    index: usize,
    min: Vec3,
    max: Vec3,
}

impl Seen {
    fn distance(&self) -> f32 {
        Vec3::ZERO.clamp(self.min, self.max).length()
    }
}

impl ChunkBuffers {
    pub(super) fn insert(&mut self, gpu: &Gpu, at: ChunkPos, mesh: &Mesh) {
        self.remove(at);
        let mut few = Vec::new();
        let [plain, casters] = [Keep::Materials, Keep::Nothing].map(|keep| {
            Face::ALL.map(|face| {
                let first = few.len() as u32;
                let Range { start, end } = mesh.opaque(face);
                merge(&mesh.quads()[start as usize..end as usize], keep, &mut few);
                first..few.len() as u32
            })
        });
        let [quads, merged] = [mesh.quads(), &few].map(|quads| self.quads.store(gpu, quads));
        let (facets, groups) = mesh.facets();
        // Only a chunk that is filled with fittings has more.
        let facets = &facets[..facets.len().min(Pages::<Facet>::MOST)];
        self.index_of.insert(at, self.residents.len());
        self.residents.push(Resident {
            at,
            quads,
            opaque: Facings::new(quads, Face::ALL.map(|face| mesh.opaque(face))),
            merged,
            plain: Facings::new(merged, plain),
            casters: Facings::new(merged, casters),
            heights: mesh.heights(),
            translucent: mesh.quads()[mesh.translucent().start as usize..].into(),
            first_translucent: mesh.translucent().start,
            sorted_for: None,
            facets: (!facets.is_empty()).then(|| (self.facets.store(gpu, facets), facets.len() as u32, groups.clone())),
            occluders: mesh.occluders().into(),
            is_fine: mesh.is_fine(),
        });
    }

    pub(super) fn remove(&mut self, at: ChunkPos) {
        let Some(index) = self.index_of.remove(&at) else { return };
        let resident = self.residents.swap_remove(index);
        self.quads.free(resident.quads);
        self.quads.free(resident.merged);
        if let Some((room, ..)) = resident.facets {
            self.facets.free(room);
        }
        self.index_of.extend(self.residents.get(index).map(|moved| (moved.at, index)));
    }

    /// Each with whether its mesh is fine.
    pub(super) fn positions(&self) -> impl ExactSizeIterator<Item = (ChunkPos, bool)> {
        self.residents.iter().map(|resident| (resident.at, resident.is_fine))
    }

    pub(super) fn bytes(&self) -> usize {
        self.quads.bytes() + self.facets.bytes()
    }

    pub(super) fn in_view(&self, view: Viewpoint, frustum: &Frustum) -> Vec<Seen> {
        let seen =
            |(index, Resident { at, heights, facets, .. }): (usize, &Resident)| {
                let min =
                    (DVec3::new(at.origin().x.into(), heights.start.into(), at.origin().y.into()) - view.eye).as_vec3();
                let max = min + Vec3::new(CHUNK_SIDE as f32, heights.len() as f32, CHUNK_SIDE as f32);
                let overhang = if facets.is_some() { OVERHANG } else { 0.0 };
                (frustum.may_see(min - overhang, max + overhang) && view.home.steps_to(*at) <= view.reach)
                    .then_some(Seen { index, min, max })
            };
        self.residents.iter().enumerate().filter_map(seen).collect()
    }

    /// Equal distances are told apart by position, so that one scene always gives one picture.
    pub(super) fn sort_nearest_first(&self, seen: &mut [Seen]) {
        seen.sort_by_cached_key(|it| {
            let at = self.residents[it.index].at;
            u64::from((it.min + it.max).with_y(0.0).length_squared().to_bits()) << 16
                | u64::from(at.x as u8) << 8
                | u64::from(at.z as u8)
        });
    }

    /// `seen` has the nearest first. The walls of those that stay are added to `horizon`.
    pub(super) fn leave_out_the_hidden(&self, seen: &mut Vec<Seen>, horizon: &mut Horizon) {
        seen.retain(|it| {
            let resident = &self.residents[it.index];
            let overhang = Vec3::new(OVERHANG, 0.2, OVERHANG);
            let shows = !horizon.hides(it.min - overhang, it.max + overhang);
            let corner = it.min - Vec3::Y * resident.heights.start as f32;
            if shows {
                for wall in &resident.occluders {
                    horizon.raise(wall, corner);
                }
            }
            shows
        });
    }

    /// `is_near` is given a chunk's ground, and its distance from the eye.
    pub(super) fn near_and_distant(
        &self,
        seen: &[Seen],
        is_near: impl Fn(Bounds, f32) -> bool,
    ) -> (Vec<Seen>, Vec<Seen>) {
        seen.iter().partition(|it| is_near(self.residents[it.index].at.bounds(), it.distance()))
    }

    /// `is_shaded` says whether the corners of blocks at a distance need their own shades.
    pub(super) fn opaque(&self, seen: &[Seen], view: Viewpoint, is_shaded: impl Fn(f32) -> bool) -> DrawList {
        choose_quads(seen, view, |it| {
            let resident = &self.residents[it.index];
            if is_shaded(it.distance()) { &resident.opaque } else { &resident.plain }
        })
    }

    pub(super) fn casting_quads(&self, seen: &[Seen], view: Viewpoint) -> DrawList {
        choose_quads(seen, view, |it| &self.residents[it.index].casters)
    }

    /// Farthest first, as blending needs. Up to `sorts` of the nearest chunks that need it have their own quads sorted.
    pub(super) fn translucent(&mut self, gpu: &Gpu, seen: &[Seen], mut sorts: usize) -> DrawList {
        for it in seen {
            // Once the eye is well outside a chunk, moving farther off changes little.
            let resident = &self.residents[it.index];
            let stride = if it.min.length_squared() < 64.0 * 64.0 { 1.0 } else { 16.0 };
            let from_corner = ((-it.min).clamp(Vec3::splat(-16.0), it.max - it.min + 16.0) / stride).floor() * stride;
            let eye = (from_corner.as_ivec3() + IVec3::Y * resident.heights.start) * 2 + 1;
            if sorts > 0 && resident.translucent.len() > 1 && resident.sorted_for != Some(eye) {
                let resident = &mut self.residents[it.index];
                blending::sort(&mut resident.translucent, eye);
                resident.sorted_for = Some(eye);
                sorts -= 1;
                let resident = &self.residents[it.index];
                self.quads.write(gpu, resident.quads, resident.first_translucent, &resident.translucent);
            }
        }
        let mut list = DrawList::default();
        for Resident { quads, first_translucent, translucent, .. } in
            seen.iter().rev().map(|it| &self.residents[it.index])
        {
            list.push(quads.page, quads.place(*first_translucent..first_translucent + translucent.len() as u32));
        }
        list
    }

    /// Those that an `eye` can see. `scale` gives the pixels across a metre at a distance.
    pub(super) fn facets(&self, seen: &[Seen], eye: DVec3, scale: impl Fn(f32) -> f32) -> DrawList {
        self.choose_facets(seen, |it, groups| {
            let distance = it.distance();
            let heights = eye.y as i32 - INTERIOR_HEIGHT..eye.y as i32 + INTERIOR_HEIGHT;
            let indoors = if distance < INTERIOR_REACH { groups.indoors(heights) } else { 0..0 };
            let seams = if self.is_among_fine_ones(self.residents[it.index].at) { 0..0 } else { groups.seams() };
            [seams, groups.outdoors(LEAST_PIXELS / scale(distance)), indoors]
        })
    }

    /// The clear glass of smooth walls.
    pub(super) fn panes(&self, seen: &[Seen]) -> DrawList {
        self.choose_facets(seen, |_, groups| [groups.glass()])
    }

    pub(super) fn foliage(&self, seen: &[Seen]) -> DrawList {
        self.choose_facets(seen, |_, groups| [groups.foliage()])
    }

    /// Those that cast a shadow on a map whose texels are so many metres across.
    pub(super) fn casting_facets(&self, seen: &[Seen], texel: f32) -> DrawList {
        self.choose_facets(seen, |_, groups| [groups.casters(LEAST_TEXELS * texel)])
    }

    fn is_among_fine_ones(&self, at: ChunkPos) -> bool {
        let sides = [(-1, 0), (1, 0), (0, -1), (0, 1)].map(|(x, z)| ChunkPos::new(at.x + x, at.z + z));
        sides.iter().all(|side| self.index_of.get(side).is_some_and(|&index| self.residents[index].is_fine))
    }

    fn choose_facets<const N: usize>(
        &self,
        seen: &[Seen],
        choose: impl Fn(&Seen, &FacetGroups) -> [Range<u32>; N],
    ) -> DrawList {
        let mut list = DrawList::default();
        let facets_of = |it: &Seen| self.residents[it.index].facets.as_ref();
        for (page, it) in by_band_and_page(seen, |it| Some(facets_of(it)?.0.page)) {
            let Some((room, stored, groups)) = facets_of(it) else { continue };
            for range in choose(it, groups) {
                list.push(page, room.place(range.start.min(*stored)..range.end.min(*stored)));
            }
        }
        list
    }
}

/// Only the facings that can be seen.
fn choose_quads<'a>(seen: &[Seen], view: Viewpoint, facings: impl Fn(&Seen) -> &'a Facings) -> DrawList {
    let mut list = DrawList::default();
    for (page, it) in by_band_and_page(seen, |it| Some(facings(it).page)) {
        let (min, max) = view.looking.map_or((it.min, it.max), |direction| (direction, direction));
        let may_show = [max.x > 0.0, min.x < 0.0, max.y > 0.0, min.y < 0.0, max.z > 0.0, min.z < 0.0];
        for (quads, _) in facings(it).ranges.iter().zip(may_show).filter(|(_, may_show)| *may_show) {
            list.push(page, quads.clone());
        }
    }
    list
}

/// The chunks that have a page. A change of page costs a call, so they go page by page; but only within bands that each hold twice as
/// many as the last, so that what came first still hides what comes later.
fn by_band_and_page(seen: &[Seen], page_of: impl Fn(&Seen) -> Option<usize>) -> impl Iterator<Item = (usize, &Seen)> {
    let banded = |(rank, it): (usize, _)| Some(((rank / 4 + 1).ilog2(), page_of(it)?, it));
    let mut order: Vec<(u32, usize, &Seen)> = seen.iter().enumerate().filter_map(banded).collect();
    order.sort_by_key(|&(band, page, _)| (band, page));
    order.into_iter().map(|(_, page, it)| (page, it))
}
