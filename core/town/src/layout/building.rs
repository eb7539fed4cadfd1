//! A building as small data.

use borough_space::{BlockPos, Bounds, Region, Window};
use glam::{DVec2, DVec3, IVec2};

use super::part::{Part, PartKind, STOREY};
use super::{BuiltModel, Colours, Doorway, Housing, Massed, Massing, Occupants, Roof, RoofShape, Style, Styled};

/// A building. A generated one can always be entered and climbed.
#[derive(Clone, Debug)]
pub struct Building {
    /// The same in every run of one scenario.
    pub id: u64,
    /// What it looks like.
    pub style: Style,
    /// How many floors it has, the ground floor included.
    pub floors: i32,
    /// The block that the feet occupy in the doorway. It holds the ground floor's slab. For a real building that no
    /// street leads to, it is a block of the ground floor.
    pub door: BlockPos,
    /// The ground that it covers.
    pub shape: Region,
    /// Its volumes.
    pub parts: Vec<Part>,
    pub construction: Construction,
}

/// How a building becomes blocks.
#[derive(Clone, Debug)]
pub enum Construction {
    Styled(Styled),
    Massed(Massed),
}

impl Building {
    pub fn styled(id: u64, style: Style, floors: i32, door: BlockPos, mut roof: Roof, styled: Styled) -> Self {
        let rings = std::iter::once(&styled.footprint.shape).chain(&styled.footprint.court);
        let shape = Region::new([rings.map(|ring| ring.corners().to_vec())]);
        if roof.shape == RoofShape::Gabled {
            let across = shape.sides().zip(0..).filter(|(side, _)| side.direction().dot(roof.bearing).abs() < 0.7);
            roof.gables = across.map(|(_, place)| place).collect();
        }
        let eaves = (floors * STOREY).into();
        let parts = vec![Part {
            kind: PartKind::Body,
            shape: None,
            base: 0.0,
            eaves,
            floors,
            wall: styled.dress.wall,
            roof,
            colours: Colours::default(),
        }];
        Self { id, style, floors, door, shape, parts, construction: Construction::Styled(styled) }
    }

    /// The corners of its outer walls, as (x, z).
    pub fn outline(&self) -> &[DVec2] {
        self.shape.outline()
    }

    /// The corners of its open court, if it has one.
    pub fn court(&self) -> Option<&[DVec2]> {
        self.shape.first_hole()
    }

    /// The rectangle around it.
    pub fn bounds(&self) -> Bounds {
        self.model().map_or(self.shape.bounds(), |model| model.bounds)
    }

    /// The architect's model that it is, if it is one.
    pub fn model(&self) -> Option<&BuiltModel> {
        self.as_massed()?.model.as_deref()
    }

    /// How well known it is, from 0 up. A church, a hall and a station are each a little known.
    pub fn fame(&self) -> f64 {
        let is_public = matches!(self.style, Style::Church | Style::Hall | Style::Station);
        self.as_massed().map_or(0.0, |it| it.fame.into()) + f64::from(u8::from(is_public))
    }

    /// Whether its town is known by it. A church that nobody has written about is no landmark.
    pub fn is_a_landmark(&self) -> bool {
        self.stands() && self.fame() >= 3.0
    }

    /// Whether (x, z) lies under its roof.
    pub fn contains(&self, point: DVec2) -> bool {
        self.shape.contains(point)
    }

    /// The ground that it covers, in m².
    pub fn area(&self) -> f64 {
        self.shape.area()
    }

    /// From the ground floor to the eaves, in metres.
    pub fn height(&self) -> f64 {
        self.true_parts().map(|part| part.eaves).fold(0.0, f64::max)
    }

    /// The height of the feet on a floor, counted from 0.
    pub fn floor_height(&self, floor: i32) -> f64 {
        f64::from(self.door.y + floor * self.as_massed().map_or(STOREY, |massed| massed.storey)) + 0.5
    }

    /// A height that none of its blocks reaches.
    pub fn summit(&self) -> i32 {
        /// Metres above the eaves for a style's roof, crown or mast; and above a mapped roof for a chimney.
        const ROOF_ROOM: i32 = 16;
        const CHIMNEY_ROOM: i32 = 4;
        match &self.construction {
            Construction::Styled(_) => self.door.y + self.floors * STOREY + ROOF_ROOM,
            Construction::Massed(massed) => {
                let tops = self.parts.iter().map(|part| massed.level + massed.blocks(part.top()));
                tops.chain(massed.openings.iter().map(|opening| opening.top)).max().unwrap_or(0) + CHIMNEY_ROOM
            }
        }
    }

    pub fn doorway(&self) -> Option<Doorway> {
        match &self.construction {
            Construction::Styled(styled) => Some(styled.doorway),
            Construction::Massed(massed) => massed.doorway,
        }
    }

    /// The middle of the column outside its door, or else its own middle.
    pub fn doorstep(&self) -> DVec2 {
        self.doorway().map_or_else(|| self.shape.centroid(), |doorway| doorway.outside.as_dvec2() + 0.5)
    }

    pub fn as_styled(&self) -> Option<&Styled> {
        if let Construction::Styled(styled) = &self.construction { Some(styled) } else { None }
    }

    pub fn as_massed(&self) -> Option<&Massed> {
        if let Construction::Massed(massed) = &self.construction { Some(massed) } else { None }
    }

    fn true_parts(&self) -> impl Iterator<Item = &Part> {
        self.parts.iter().filter(|part| part.kind != PartKind::Ornament)
    }
}

impl Building {
    /// The middle of the column of [`Building::door`], as (x, z).
    pub fn door_point(&self) -> DVec2 {
        DVec2::new(self.door.x.into(), self.door.z.into()) + 0.5
    }

    /// Where the feet are in its doorway, if it has one.
    pub fn entrance(&self) -> Option<DVec3> {
        let height = self.as_massed().map_or(self.floor_height(0), |massed| f64::from(massed.threshold) / 2.0);
        self.doorway().map(|_| DVec3::new(self.door_point().x, height, self.door_point().y))
    }

    /// How many floors it has as blocks.
    pub fn built_floors(&self) -> i32 {
        self.as_massed().map_or(self.floors, |massed| massed.storeys)
    }

    /// Of all its floors, walls and stairs included, in m².
    pub fn floor_area(&self) -> f64 {
        self.as_massed().map_or_else(|| self.area() * f64::from(self.floors), |massed| massed.floor_area)
    }

    /// From the ground floor to the top of its highest roof, in metres.
    pub fn top(&self) -> f64 {
        self.true_parts().map(Part::top).fold(0.0, f64::max)
    }

    /// Its largest part.
    pub fn main_part(&self) -> Option<&Part> {
        self.true_parts().max_by(|a, b| self.ground_of(a).area().total_cmp(&self.ground_of(b).area()))
    }

    /// The ground of one of its parts.
    pub fn ground_of<'a>(&'a self, part: &'a Part) -> &'a Region {
        part.shape.as_ref().unwrap_or(&self.shape)
    }

    /// Whether it comes down to the ground in one of its columns, as it does not over a passage or under a jutting part.
    pub fn rests_on(&self, column: IVec2) -> bool {
        let window = Window::over(Bounds::around(column.as_dvec2(), 1.0));
        self.as_massed()
            .is_none_or(|massed| Massing::new(&self.shape, &self.parts, massed, window).at(column).is_grounded())
    }

    /// What its map says of those who use it.
    pub fn occupants(&self) -> Option<Occupants> {
        self.as_massed()?.occupants
    }

    /// What a brief or a drawing says of its homes.
    pub fn housing(&self) -> Option<Housing> {
        self.as_massed()?.housing
    }

    /// Whether any of it is above the ground.
    pub fn stands(&self) -> bool {
        self.style != Style::Underground
    }

    /// Whether its height is a guess, for want of one on the map.
    pub fn is_guessed(&self) -> bool {
        self.as_massed().is_some_and(|massed| massed.is_guessed)
    }
}
