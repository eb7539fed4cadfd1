//! What land and buildings are used for.

/// What a lot is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Use {
    /// Dwellings.
    Home,
    /// A shop alone.
    Shop,
    /// A shop with flats above.
    Mixed,
    /// Offices.
    Office,
    /// A school.
    School,
    /// A clinic.
    Clinic,
    /// A town hall or a church.
    Civic,
    /// A park.
    Park,
    /// A paved square.
    Square,
    /// Anything else: stations and, in a real town, hotels, sports halls, sheds and garages.
    Other,
    /// A shared court, a green or allotments inside a street block.
    Garden,
    /// A factory, a warehouse or a workshop.
    Works,
}

impl Use {
    /// Every use.
    pub const ALL: &[Self] = &[
        Self::Home,
        Self::Shop,
        Self::Mixed,
        Self::Office,
        Self::School,
        Self::Clinic,
        Self::Civic,
        Self::Park,
        Self::Square,
        Self::Other,
        Self::Garden,
        Self::Works,
    ];

    /// Its colour on every map, as sRGB. Any two stay apart with any one kind of colour blindness.
    pub fn colour(self) -> [u8; 3] {
        let [_, red, green, blue] = self.row().1.to_be_bytes();
        [red, green, blue]
    }

    /// The name that files and exports use.
    pub fn name(self) -> &'static str {
        self.row().0
    }

    pub fn named(name: &str) -> Option<Self> {
        Self::ALL.iter().copied().find(|purpose| purpose.name() == name)
    }

    fn row(self) -> (&'static str, u32) {
        match self {
            Self::Home => ("home", 0xf2cf6a),
            Self::Shop => ("shop", 0xc8342c),
            Self::Mixed => ("mixed", 0xe8853a),
            Self::Office => ("office", 0x4b71d0),
            Self::School => ("school", 0xba89da),
            Self::Clinic => ("clinic", 0x5ed2dd),
            Self::Civic => ("civic", 0x5f2980),
            Self::Park => ("park", 0x3f9a62),
            Self::Square => ("square", 0xd7ccc0),
            Self::Other => ("other", 0x8e8d8d),
            Self::Garden => ("garden", 0xc3e6a8),
            Self::Works => ("works", 0x4f4c3b),
        }
    }
}

/// For `#[serde(with)]` on a use, by its name.
pub(crate) mod stored_use {
    use serde::de::Error;
    use serde::{Deserialize, Deserializer, Serializer};

    use super::Use;

    pub(crate) fn serialize<S: Serializer>(purpose: &Use, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(purpose.name())
    }

    pub(crate) fn deserialize<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Use, D::Error> {
        Use::named(<&str>::deserialize(deserializer)?).ok_or_else(|| D::Error::custom("unknown use"))
    }
}
