//! OpenStreetMap's objects as they are read, in any order and any number of times.

use borough_space::document::InputError;
use glam::{DVec2, IVec2};
use rustc_hash::{FxHashMap, FxHashSet};

use super::feature::{Feature, Form, Id};
use super::packed::PackedFeatures;
use super::restrictions::{Role, TurnBans};
use crate::import::chain::Chain;
use crate::import::degrees::units;
use crate::import::earth::is_on_earth;
use crate::import::tags::Tags;
use crate::import::{Edges, Findings, Remark};
use crate::layout::OsmId;

/// From this many nodes on, a file whose wanted ground is known is sifted in several passes.
const ROOMY: usize = if cfg!(test) { 2000 } else { 2_000_000 };
/// No area that may be imported has more nodes than this.
const MOST_NODES: usize = 50_000_000;

/// JOSM counts new objects down from −1 in every file, so each file's are moved this much farther down.
const FILE_STRIDE: i64 = 1 << 40;

/// What one reading of the files keeps.
enum Pass {
    NotBegun,
    Everything,
    /// That pass has given up.
    Overfull,
    NodesNear,
    /// Ways that have such a node, and relations that have such a way.
    WhatTouchesThem,
    Members(FxHashSet<i64>),
    TheirNodes(FxHashSet<i64>),
}

/// A node of a way: by its id, by its longitude and latitude, or both. With neither, it has been left out.
#[derive(Clone, Copy, Default)]
pub(super) struct Vertex {
    pub(super) node: Option<i64>,
    pub(super) at: Option<DVec2>,
}

/// A member of a relation. A way has its vertices if the file gives them in place.
pub(super) struct Member {
    pub(super) id: i64,
    pub(super) role: Role,
    pub(super) vertices: Vec<Vertex>,
}

struct Object {
    /// A way's nodes, or a relation's ways.
    members: Box<[i64]>,
    tags: Tags,
}

pub(super) struct Store {
    wanted: Option<Edges>,
    pass: Pass,
    file: usize,
    /// What each file says that it covers.
    edges: FxHashMap<usize, Edges>,
    nodes: FxHashMap<i64, IVec2>,
    /// Tagged nodes, and objects of which a file has only the centre.
    points: FxHashMap<OsmId, (IVec2, Tags)>,
    ways: FxHashMap<i64, Object>,
    relations: FxHashMap<i64, Object>,
    pub(super) turn_bans: TurnBans,
    skipped: Vec<Remark>,
}

impl Store {
    pub(super) fn new(wanted: Option<Edges>) -> Self {
        Self {
            wanted,
            pass: Pass::NotBegun,
            file: 0,
            edges: FxHashMap::default(),
            nodes: FxHashMap::default(),
            points: FxHashMap::default(),
            ways: FxHashMap::default(),
            relations: FxHashMap::default(),
            turn_bans: TurnBans::default(),
            skipped: Vec::new(),
        }
    }

    /// Whether the files are to be read, or read again.
    pub(super) fn next_pass(&mut self) -> bool {
        let lacking = |objects: &FxHashMap<i64, Object>, is_known: &dyn Fn(&i64) -> bool| {
            objects.values().flat_map(|object| &object.members).copied().filter(|id| !is_known(id)).collect()
        };
        self.pass = match self.pass {
            Pass::NotBegun => Pass::Everything,
            Pass::Overfull => {
                *self = Self::new(self.wanted);
                Pass::NodesNear
            }
            Pass::NodesNear => Pass::WhatTouchesThem,
            Pass::WhatTouchesThem => Pass::Members(lacking(&self.relations, &|id| self.ways.contains_key(id))),
            Pass::Members(_) => Pass::TheirNodes(lacking(&self.ways, &|id| self.nodes.contains_key(id))),
            Pass::Everything | Pass::TheirNodes(_) => return false,
        };
        true
    }

    pub(super) fn begin_file(&mut self, index: usize) {
        self.file = index;
    }

    pub(super) fn is_overfull(&self) -> bool {
        matches!(self.pass, Pass::Overfull)
    }

    pub(super) fn is_empty(&self) -> bool {
        self.nodes.is_empty() && self.points.is_empty()
    }

    /// What `files` files cover together, if each says.
    pub(super) fn edges(&self, files: usize) -> Option<Edges> {
        self.edges.values().copied().reduce(|a, b| Edges(a.0.union(b.0))).filter(|_| self.edges.len() == files)
    }

    /// Takes in what the file says that it covers, and refuses at once what would be too much.
    pub(super) fn add_edges(&mut self, edges: [f64; 4]) -> Result<(), InputError> {
        let Ok(edges) = Edges::new(edges) else { return Ok(()) };
        let all = self.edges.entry(self.file).or_insert(edges);
        all.0 = all.0.union(edges.0);
        if self.wanted.is_none() { all.check_size().map(drop) } else { Ok(()) }
    }

    pub(super) fn skip(&mut self, id: String, cause: &str) {
        if matches!(self.pass, Pass::Everything | Pass::NodesNear) {
            self.skipped.push(Remark { id, cause: cause.into() });
        }
    }

    /// `tags` is called only if the node is kept.
    pub(super) fn add_node(
        &mut self,
        id: i64,
        at: Option<DVec2>,
        tags: impl FnOnce() -> Tags,
    ) -> Result<(), InputError> {
        let Some(at) = at.filter(|&at| is_on_earth(at)) else {
            self.skip(OsmId::Node(id).to_string(), "has no position on Earth");
            return Ok(());
        };
        let id = self.own(id);
        if self.keep_node(id, at)? {
            self.add_point(OsmId::Node(id), at, tags());
        }
        Ok(())
    }

    /// An object that stands at one point.
    pub(super) fn add_point(&mut self, id: OsmId, at: DVec2, tags: Tags) {
        if tags.is_of_use() && is_on_earth(at) && self.is_near(at) {
            self.points.insert(id, (units(at), tags));
        }
    }

    pub(super) fn add_way(&mut self, id: i64, vertices: &[Vertex], tags: Tags) -> Result<(), InputError> {
        let id = self.own(id);
        let mut members = Vec::with_capacity(vertices.len());
        for Vertex { node, at } in vertices {
            let at = at.filter(|&at| is_on_earth(at));
            // Where there is no id, a position stands for one, far below any real id.
            let made_up = |at: IVec2| i64::MIN + (i64::from(at.y) + (1 << 30)) * (1 << 32) + i64::from(at.x as u32);
            let node = node.map(|node| self.own(node)).or(at.map(units).map(made_up)).unwrap_or(i64::MAX);
            if let Some(at) = at {
                self.keep_node(node, at)?;
            }
            members.push(node);
        }
        let is_wanted = match &self.pass {
            Pass::Everything => true,
            Pass::WhatTouchesThem => members.iter().any(|node| self.nodes.contains_key(node)),
            Pass::Members(wanted) => wanted.contains(&id),
            _ => false,
        };
        // A way may be listed again without its tags, as a member of something.
        if is_wanted && !(tags.is_empty() && self.ways.contains_key(&id)) {
            self.ways.insert(id, Object { members: members.into(), tags });
        }
        Ok(())
    }

    pub(super) fn add_relation(&mut self, id: i64, members: &[Member], tags: Tags) -> Result<(), InputError> {
        if !matches!(tags.text("type"), "multipolygon" | "boundary") {
            let is_near = |member: &Member| self.ways.contains_key(&self.own(member.id));
            if matches!(self.pass, Pass::Everything) || members.iter().any(is_near) {
                // A street keeps its way's id as it was typed, and its nodes' ids as they are here.
                let id = |member: &Member| if member.role == Role::ViaNode { self.own(member.id) } else { member.id };
                let members: Vec<(Role, i64)> = members.iter().map(|member| (member.role, id(member))).collect();
                self.turn_bans.add(&members, &tags);
            }
            return Ok(());
        }
        let ways = || members.iter().filter(|member| member.role != Role::ViaNode);
        for member in ways().filter(|member| !member.vertices.is_empty()) {
            self.add_way(member.id, &member.vertices, Tags::default())?;
        }
        let members: Vec<i64> = ways().map(|member| self.own(member.id)).collect();
        let is_wanted = match self.pass {
            Pass::Everything => true,
            Pass::WhatTouchesThem => tags.is_of_use() && members.iter().any(|way| self.ways.contains_key(way)),
            _ => false,
        };
        if is_wanted {
            self.relations.insert(self.own(id), Object { members: members.into(), tags });
        }
        Ok(())
    }

    fn own(&self, id: i64) -> i64 {
        if id < 0 { id.saturating_sub(FILE_STRIDE * self.file as i64) } else { id }
    }

    fn is_near(&self, at: DVec2) -> bool {
        self.wanted.is_none_or(|wanted| wanted.0.contains(at))
    }

    fn keep_node(&mut self, id: i64, at: DVec2) -> Result<bool, InputError> {
        let is_wanted = match &self.pass {
            Pass::Everything => true,
            Pass::NodesNear => self.is_near(at),
            Pass::TheirNodes(wanted) => wanted.contains(&id),
            _ => false,
        };
        if is_wanted {
            self.nodes.insert(id, units(at));
        }
        if self.nodes.len() > ROOMY && self.wanted.is_some() && matches!(self.pass, Pass::Everything) {
            self.pass = Pass::Overfull;
        }
        if self.is_overfull() || self.nodes.len() > MOST_NODES {
            let cause = "it has over 50 million nodes; take a part with `borough-harness import --bounds W,S,E,N`";
            return Err(InputError::new(cause));
        }
        Ok(is_wanted)
    }

    /// Packs its objects in the order of their ids, so that the order of a file changes nothing.
    pub(super) fn pack(mut self, features: &mut PackedFeatures, findings: &mut Findings) {
        findings.skipped.append(&mut self.skipped);
        let mut points: Vec<(OsmId, (IVec2, Tags))> = std::mem::take(&mut self.points).into_iter().collect();
        points.sort_unstable_by_key(|(id, (at, _))| (as_typed(*id), at.to_array()));
        for (id, (at, tags)) in points {
            features.push(Feature::new(Id::Osm(as_typed(id)), tags, Form::Point, vec![Chain::of(vec![at])]));
        }
        // Relations are made first, since they take the tags of some of their ways.
        let mut relations: Vec<(i64, Object)> = self.relations.drain().collect();
        relations.sort_unstable_by_key(|(id, _)| (as_typed(OsmId::Relation(*id)), *id));
        let areas =
            relations.into_iter().filter_map(|(id, relation)| self.area(OsmId::Relation(id), relation, findings));
        let areas: Vec<Feature> = areas.collect();
        let mut ids: Vec<i64> = self.ways.keys().copied().collect();
        ids.sort_unstable_by_key(|&id| (as_typed(OsmId::Way(id)), id));
        for id in ids {
            let Some(way) = self.ways.remove(&id).filter(|way| way.tags.is_of_use()) else { continue };
            let is_loop = way.members.len() > 2 && {
                let ends = [way.members[0], way.members[way.members.len() - 1]];
                ends[0] == ends[1] || self.nodes.get(&ends[0]).is_some_and(|at| Some(at) == self.nodes.get(&ends[1]))
            };
            let id = as_typed(OsmId::Way(id));
            let chains = self.chains(&way);
            if chains.is_empty() {
                findings.skip(id, "has fewer than two of its nodes in the data");
            } else {
                features.push(Feature::new(
                    Id::Osm(id),
                    way.tags,
                    if is_loop { Form::Loop } else { Form::Line },
                    chains,
                ));
            }
        }
        for area in areas {
            features.push(area);
        }
        findings.skipped.sort_by(|a, b| a.id.cmp(&b.id));
    }

    fn area(&mut self, id: OsmId, Object { members, mut tags }: Object, findings: &mut Findings) -> Option<Feature> {
        let mut members = members.into_vec();
        members.sort_unstable();
        members.dedup();
        let ways = || members.iter().filter_map(|member| self.ways.get(member));
        let mut chains: Vec<Chain> = ways().flat_map(|way| self.chains(way)).collect();
        let is_whole = ways().count() == members.len();
        if !tags.has_a_class() && tags.text("type") == "multipolygon" {
            // In the old style the outline has the tags, and it is the way that reaches farthest.
            let reach = |way: &&Object| way.members.iter().filter_map(|node| Some(self.nodes.get(node)?.x)).max();
            let outline = ways().max_by_key(reach).map(|way| &way.tags).filter(|tags| tags.has_a_class());
            if let Some(own) = outline.filter(|tags| !tags.has("highway") && tags.text("natural") != "coastline") {
                tags = own.clone();
            }
        }
        if !tags.is_of_use() {
            return None;
        }
        // A member with the relation's own tags only repeats it.
        for member in &members {
            if let Some(way) = self.ways.get_mut(member).filter(|way| way.tags == tags) {
                way.tags = Tags::default();
            }
        }
        let Some(first) = chains.first_mut() else {
            findings.skip(as_typed(id), "has none of its ways in the data");
            return None;
        };
        first.is_cut[0] |= !is_whole;
        Some(Feature::new(Id::Osm(as_typed(id)), tags, Form::Area, chains))
    }

    /// The stretches of a way whose nodes are all there.
    fn chains(&self, way: &Object) -> Vec<Chain> {
        let mut chains = Vec::new();
        let mut chain = Chain::default();
        for &node in &way.members {
            match self.nodes.get(&node) {
                Some(&at) => {
                    chain.points.push(at);
                    chain.nodes.push(node);
                }
                None => {
                    chain.is_cut[1] = true;
                    chains.push(std::mem::replace(&mut chain, Chain { is_cut: [true, false], ..Chain::default() }));
                }
            }
        }
        chains.push(chain);
        chains.retain(|chain| chain.points.len() > 1);
        chains
    }
}

/// The id that the file gave.
fn as_typed(id: OsmId) -> OsmId {
    let typed = |id: i64| if id < 0 { id % FILE_STRIDE } else { id };
    match id {
        OsmId::Node(id) => OsmId::Node(typed(id)),
        OsmId::Way(id) => OsmId::Way(typed(id)),
        OsmId::Relation(id) => OsmId::Relation(typed(id)),
    }
}
