//! What kind of homes a new building holds.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum HomeType {
    /// One of three or more houses in a row.
    Terrace,
    /// One of a pair.
    Semi,
    Detached,
    Flat,
}

impl HomeType {
    /// In the order of every list that has a value for each.
    pub const ALL: [Self; 4] = [Self::Terrace, Self::Semi, Self::Detached, Self::Flat];

    /// The name that files and exports use.
    pub fn name(self) -> &'static str {
        ["terrace", "semi", "detached", "flat"][self as usize]
    }

    /// What people would call several of them.
    pub fn plural(self) -> &'static str {
        ["terraced houses", "semi-detached houses", "detached houses", "flats"][self as usize]
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Housing {
    pub kind: HomeType,
    /// Its homes with one, two, three, and four or more bedrooms. All are 0 where that is left open.
    pub bedrooms: [u16; 4],
}

impl Housing {
    /// `None` if they follow from the floor area.
    pub fn dwellings(self) -> Option<u16> {
        let counted = self.bedrooms.into_iter().fold(0, u16::saturating_add);
        if counted > 0 { Some(counted) } else { (self.kind != HomeType::Flat).then_some(1) }
    }

    /// In a building with so many times the floors. A house with another floor is still one home.
    pub fn grown(self, growth: f64) -> Self {
        let flats = |count: u16| (f64::from(count) * growth).round() as u16;
        if self.kind == HomeType::Flat { Self { bedrooms: self.bedrooms.map(flats), ..self } } else { self }
    }
}
