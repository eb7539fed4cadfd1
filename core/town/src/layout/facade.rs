//! The one table of styles, and of the walls that each gives a building of any shape.

use super::{Material, Rhythm};

/// What a building looks like.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Style {
    /// Detached, under a pitched roof. A generated one is square to the block grid.
    Cottage,
    /// Detached, square to the block grid, taller and flat-roofed.
    Villa,
    /// A town house in a row.
    Terrace,
    /// A shop front with flats above.
    Shop,
    /// Four wings around a court.
    Courtyard,
    /// A high block that stands free.
    Tower,
    /// A school, clinic or town hall.
    Hall,
    /// A block of flats or offices.
    Block,
    /// A place of worship: one tall room with lancet windows.
    Church,
    /// A hall with tall bays of glass.
    Station,
    /// A factory, warehouse or large store, lit from under its eaves.
    Works,
    /// A shed, garage or hut, without windows.
    Shed,
    /// A roof on posts.
    Canopy,
    /// Wholly under the ground, so that nothing of it is built.
    Underground,
}

/// How a style's walls are laid out.
#[derive(Clone, Copy)]
pub struct Facade {
    /// Those that a building chooses its windows from.
    pub(crate) rhythms: &'static [Rhythm],
    /// Whether it is one tall room, whose windows run up its walls.
    pub is_hall: bool,
    /// Whether its ground floor is faced in stone, and it has a cornice.
    pub is_ornate: bool,
    pub has_chimneys: bool,
    /// Where a hall's windows lie.
    pub lights: Lights,
    pub flooring: Material,
}

/// The windows of one tall room.
#[derive(Clone, Copy, PartialEq)]
pub enum Lights {
    FromTheFloor,
    AboveTheHead,
    UnderTheEaves,
}

impl Style {
    pub(crate) const ALL: [Self; 14] = [
        Self::Cottage,
        Self::Villa,
        Self::Terrace,
        Self::Shop,
        Self::Courtyard,
        Self::Tower,
        Self::Hall,
        Self::Block,
        Self::Church,
        Self::Station,
        Self::Works,
        Self::Shed,
        Self::Canopy,
        Self::Underground,
    ];

    /// The name that exports use.
    pub fn name(self) -> &'static str {
        self.row().0
    }

    pub fn named(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|style| style.name() == name)
    }

    pub fn facade(self) -> Facade {
        self.row().1
    }

    /// Whether it stands in a garden of its own.
    pub fn is_detached(self) -> bool {
        matches!(self, Self::Cottage | Self::Villa)
    }

    fn row(self) -> (&'static str, Facade) {
        use Rhythm::{Alternate, Bays, Paired, Ribbon, Spaced};
        let plain = |rhythms| Facade {
            rhythms,
            is_hall: false,
            is_ornate: false,
            has_chimneys: false,
            lights: Lights::FromTheFloor,
            flooring: Material::Planks,
        };
        let town_house = |rhythms| Facade { is_ornate: true, has_chimneys: true, ..plain(rhythms) };
        let hall = |rhythms, lights| Facade { is_hall: true, lights, flooring: Material::Pavement, ..plain(rhythms) };
        let bare = |facade: Facade| Facade { flooring: Material::Concrete, ..facade };
        match self {
            Self::Cottage => ("cottage", Facade { has_chimneys: true, ..plain(&[Spaced, Paired]) }),
            Self::Villa => ("villa", plain(&[Paired, Bays])),
            Self::Terrace => ("terrace", town_house(&[Alternate, Alternate, Spaced])),
            Self::Shop => ("shop", town_house(&[Alternate, Paired, Spaced])),
            Self::Courtyard => ("courtyard", town_house(&[Alternate, Spaced])),
            Self::Tower => ("tower", bare(plain(&[Bays, Bays, Ribbon, Alternate]))),
            Self::Hall => {
                ("hall", Facade { is_ornate: true, flooring: Material::Pavement, ..plain(&[Bays, Alternate]) })
            }
            Self::Block => ("block", plain(&[Paired, Bays, Alternate])),
            Self::Church => ("church", hall(&[Spaced], Lights::AboveTheHead)),
            Self::Station => ("station", Facade { is_ornate: true, ..hall(&[Bays], Lights::FromTheFloor) }),
            Self::Works => ("works", bare(hall(&[Paired, Bays], Lights::UnderTheEaves))),
            Self::Shed => ("shed", bare(plain(&[]))),
            Self::Canopy => ("canopy", plain(&[])),
            Self::Underground => ("underground", plain(&[])),
        }
    }
}

/// For `#[serde(with)]` on a style, by its name.
pub(crate) mod stored_style {
    use serde::de::Error;
    use serde::{Deserialize, Deserializer, Serializer};

    use super::Style;

    pub(crate) fn serialize<S: Serializer>(style: &Style, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(style.name())
    }

    pub(crate) fn deserialize<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Style, D::Error> {
        Style::named(<&str>::deserialize(deserializer)?).ok_or_else(|| D::Error::custom("unknown style"))
    }
}
