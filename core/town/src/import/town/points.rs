//! Trees, street furniture, doors, crossings, barriers, stops, and the shops, schools and clinics that are mapped as points or as areas.

use borough_space::{Bounds, Polyline, stored};
use glam::{DVec2, IVec2};
use rustc_hash::{FxHashMap, FxHashSet};

use super::outlines::whole_area;
use super::{kinds, label_of, permissions};
use crate::import::extent::Extent;
use crate::import::read::{Feature, Form};
use crate::import::shapes::{point_on, snapped};
use crate::layout::{Access, Place, Prop, PropKind};

/// Metres between the trees of a row.
const ROW_SPACING: f64 = 8.0;
/// Within this many degrees of the equator, some trees of no stated kind are palms.
const TROPICS: f64 = 28.0;

/// A mapped door.
pub(in crate::import) struct Entrance {
    pub(in crate::import) at: DVec2,
    pub(in crate::import) is_main: bool,
}

#[derive(Default)]
pub(super) struct Points {
    pub(super) places: Vec<Place>,

    pub(super) shop_fronts: Vec<DVec2>,
    pub(super) props: Vec<Prop>,
    pub(super) entrances: Vec<Entrance>,
    /// The marked ones, in centimetres.
    pub(super) crossings: FxHashSet<IVec2>,
    /// Who may pass each gate, bollard and the like, likewise.
    pub(super) barriers: FxHashMap<IVec2, Access>,
}

impl Points {
    pub(super) fn of(features: &[Feature], extent: &Extent) -> Self {
        let mut points = Self::default();
        for feature in features {
            match feature.form {
                Form::Point => points.add_point(feature, extent),
                _ if feature.tags.text("natural") == "tree_row" => points.add_row(feature, extent),
                _ if is_a_small_fountain(feature) => {
                    let column = outline_of(feature).centre().floor().as_ivec2();
                    points.props.push(Prop { column, kind: PropKind::Fountain });
                }
                Form::Loop | Form::Area => points.add_area(feature),
                Form::Line => {}
            }
        }
        points.places.retain(|place| extent.bounds.contains(place.at));
        points.props.retain(|prop| extent.bounds.contains(prop.column.as_dvec2()));
        points
    }

    fn add_point(&mut self, feature: &Feature, extent: &Extent) {
        let tags = &feature.tags;
        let centimetres = feature.chains[0].points[0];
        let at = stored::metres(centimetres);
        match (tags.text("natural"), tags.text("highway")) {
            ("tree", _) => self.add_tree(feature, at, extent),
            (_, "street_lamp") => self.props.push(Prop { column: at.floor().as_ivec2(), kind: PropKind::Lamp }),
            (_, "crossing") if !matches!(tags.text("crossing"), "unmarked" | "no" | "informal") => {
                self.crossings.insert(centimetres);
            }
            _ => {}
        }
        self.props.extend(kinds::kind_of_furniture(tags).map(|kind| Prop { column: at.floor().as_ivec2(), kind }));
        if tags.has("barrier") {
            self.barriers.insert(centimetres, permissions::at_barrier(tags));
        }
        if tags.has("entrance")
            && !matches!(tags.text("entrance"), "garage" | "emergency" | "exit")
            && !tags.is_off_the_street()
        {
            self.entrances.push(Entrance { at, is_main: tags.text("entrance") == "main" });
        }
        if kinds::is_stop(tags) {
            self.places.push(Place::stop(at, label_of(&feature.id, tags), None));
        }
        self.add_place(feature, at);
    }

    fn add_row(&mut self, feature: &Feature, extent: &Extent) {
        for chain in &feature.chains {
            let line: Vec<DVec2> = chain.points.iter().copied().map(stored::metres).collect();
            for piece in crate::import::shapes::clip(&line, extent.bounds) {
                for at in Polyline(&piece.points).samples(ROW_SPACING) {
                    self.add_tree(feature, at, extent);
                }
            }
        }
    }

    fn add_tree(&mut self, feature: &Feature, at: DVec2, extent: &Extent) {
        let column = at.floor().as_ivec2();
        let kind = match feature.tags.text("leaf_type") {
            "needleleaved" => PropKind::Conifer,
            "palm" => PropKind::Palm,
            "" if extent.origin[0].abs() < TROPICS && column.element_sum() % 3 == 0 => PropKind::Palm,
            _ => PropKind::Broadleaf,
        };
        self.props.push(Prop { column, kind });
    }

    fn add_area(&mut self, feature: &Feature) {
        let tags = &feature.tags;
        let purpose = kinds::kind_of_place(&feature.tags);
        let Some(shape) =
            (purpose.is_some() || kinds::has_a_shop_front(tags)).then(|| whole_area(feature).ok()).flatten()
        else {
            return;
        };
        self.add_place(feature, snapped(point_on(&shape)));
    }

    fn add_place(&mut self, Feature { id, tags, .. }: &Feature, at: DVec2) {
        let place = |purpose| Place { purpose, at, label: label_of(id, tags), street: None };
        self.places.extend(kinds::kind_of_place(tags).map(place));
        if kinds::has_a_shop_front(tags) && !tags.is_off_the_street() {
            self.shop_fronts.push(at);
        }
    }
}

/// Whether it is a fountain that is mapped by its outline, and is too small to be built as a pool.
pub(super) fn is_a_small_fountain(feature: &Feature) -> bool {
    /// In metres.
    const SMALLEST_POOL: f64 = 8.0;
    matches!(feature.form, Form::Loop | Form::Area)
        && kinds::kind_of_furniture(&feature.tags) == Some(PropKind::Fountain)
        && outline_of(feature).size().max_element() < SMALLEST_POOL
}

fn outline_of(feature: &Feature) -> Bounds {
    let points = feature.chains.iter().flat_map(|chain| &chain.points);
    Bounds::of(&points.copied().map(stored::metres).collect::<Vec<DVec2>>())
}
