//! What the ground is used for.

/// What the ground of a column is used for.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Cover {
    /// Nothing.
    #[default]
    Wild,
    /// Sea, lake, river or pond.
    Water,
    /// Crops.
    Field,
    /// A trail.
    Trail,
    /// A street or road, between its kerbs.
    Carriageway,
    /// A street's pavement.
    Pavement,
    /// A footpath, or the path to a door.
    Path,
    /// The unbuilt part of a lot.
    Garden,
    /// A forecourt or square.
    Paved,
    /// A park.
    Park,
    /// A building.
    Building,
    /// A real town's open ground, of which the map says nothing more than that it is green.
    Yard,
    /// A real wood.
    Wood,
    /// A railway.
    Rail,
}

impl Cover {
    /// Its name in lower case.
    pub fn name(self) -> &'static str {
        match self {
            Self::Wild => "wild",
            Self::Water => "water",
            Self::Field => "field",
            Self::Trail => "trail",
            Self::Carriageway => "carriageway",
            Self::Pavement => "pavement",
            Self::Path => "path",
            Self::Garden => "garden",
            Self::Paved => "paved",
            Self::Park => "park",
            Self::Building => "building",
            Self::Yard => "yard",
            Self::Wood => "wood",
            Self::Rail => "rail",
        }
    }

    /// Whether it is made for getting somewhere, so that nothing may stand or hang in the way.
    pub fn is_route(self) -> bool {
        matches!(self, Self::Trail | Self::Carriageway | Self::Pavement | Self::Path)
    }
}
