//! What lies and stands on the ground between streets and buildings.

use glam::IVec2;

/// Something that stands on one column.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Prop {
    pub(crate) column: IVec2,
    pub(crate) kind: PropKind,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum PropKind {
    StreetTree,
    Lamp,
}
