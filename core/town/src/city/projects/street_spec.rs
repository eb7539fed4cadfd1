//! What a new street is like, before it has a course.

use crate::layout::{CrossSection, Material, StreetClass};
use crate::scenario::Parameters;

const PATH_WIDTH: f64 = 3.0;

/// What a new street is like.
#[derive(Clone)]
pub(super) struct StreetSpec {
    pub(super) class: StreetClass,
    pub(super) section: CrossSection,
    pub(super) surface: Material,
    pub(super) name: String,
    /// Whether a dead end of it is one to turn in.
    pub(super) has_turning_circles: bool,
}

impl StreetSpec {
    /// `width` is in place of the usual one.
    pub(super) fn new(p: &Parameters, class: StreetClass, width: Option<f64>, name: String) -> Self {
        let wide = |usual: f64| width.unwrap_or(usual);
        let own = Parameters { street_width: wide(p.street_width), main_width: wide(p.main_width), ..p.clone() };
        let (section, surface) = match class {
            StreetClass::Main => (own.main_section(), p.paving.surface()),
            StreetClass::Path => (CrossSection::bare(wide(PATH_WIDTH)), Material::Cobbles),
            _ => (own.local_section(), p.paving.surface()),
        };
        Self { class, section, surface, name, has_turning_circles: false }
    }
}
