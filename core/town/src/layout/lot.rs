//! A building's, a park's or a square's ground.

use std::sync::Arc;

use borough_space::{Bounds, Convex, Region, Segment};
use glam::DVec2;

use super::landscape::Pond;
use super::{Building, Grade, Housing, Label, Landscape, Occupants, Style, Use};

/// One building's, park's or square's share of the land between streets. A map seldom has a building's
/// lot, so in a real town it is the footprint alone.
#[derive(Clone, Debug)]
pub struct Lot {
    /// The same in every run of one scenario.
    pub id: u64,
    /// What it is for.
    pub purpose: Use,
    /// The id of the street that it faces.
    pub street: u64,
    /// Parks, squares and shared gardens have none.
    pub building: Option<Building>,
    /// What a map calls it, or its building.
    pub label: Label,
    /// Its ground.
    pub shape: Region,
    /// What a drawing did to it, if any did.
    pub change: Option<Change>,
    /// The point by which it counts as in an area.
    pub middle: DVec2,
    /// From the middle of the street to the door, or into a park.
    pub path: Segment,
    /// Whether that path is clear, and is paved.
    pub has_path: bool,
    pub setting: Setting,
}

/// What a drawing did to a lot.
#[derive(Clone, Debug)]
pub struct Change {
    pub kind: ChangeKind,
    /// Why the lot is as it is. It is safe to write to a terminal.
    pub note: Arc<str>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum ChangeKind {
    /// It is a drawn building or place.
    Drawn,
    /// It was laid out in a rebuilt district.
    Rebuilt,
    /// It formed along a drawn street.
    Frontage,
    /// Its building has other floors, or another use.
    Altered,
    Demolished,
}

/// What covers a lot's unbuilt ground.
#[derive(Clone, Debug)]
pub enum Setting {
    /// Whatever the map says.
    Mapped,
    Garden(Garden),
    Landscape(Landscape),
}

/// The ground of a convex lot, which is laid out by rule around its building.
#[derive(Clone, Debug)]
pub struct Garden {
    pub shape: Convex,
    /// `None` in the country.
    pub grade: Option<Arc<Grade>>,
    pub pond: Option<Pond>,
}

impl Lot {
    /// The cars that its garages and its car parks hold, if each takes so many m² of a car park.
    pub fn parking_spaces(&self, area_of_a_space: f64) -> f64 {
        let Some(landscape) = self.landscape() else { return 0.0 };
        let car_parks = landscape.patches.iter().filter(|it| it.surface == super::Landscaping::CarPark);
        f64::from(landscape.garages) + car_parks.map(|it| it.shape.area()).sum::<f64>() / area_of_a_space
    }

    /// A lot that is all garden, but for any building.
    pub(crate) fn with_garden(id: u64, purpose: Use, street: u64, path: Segment, garden: Garden) -> Self {
        Self {
            id,
            purpose,
            street,
            building: None,
            label: Label::default(),
            change: None,
            shape: (&garden.shape).into(),
            middle: garden.shape.middle(),
            path,
            has_path: true,
            setting: Setting::Garden(garden),
        }
    }

    /// Why it is as it is, if a drawing made or changed it.
    pub fn note(&self) -> Option<&str> {
        self.change.as_ref().map(|change| &*change.note)
    }

    /// Whether a drawing brought it.
    pub fn is_new(&self) -> bool {
        self.change
            .as_ref()
            .is_some_and(|it| matches!(it.kind, ChangeKind::Drawn | ChangeKind::Rebuilt | ChangeKind::Frontage))
    }

    /// Whether it is more than the footprint of its building. Only then is that building sure to keep clear of other
    /// buildings, of streets and of tunnels, and to have stairs to every floor.
    pub fn has_boundary(&self) -> bool {
        !matches!(self.setting, Setting::Mapped) || self.building.is_none()
    }

    /// What kind of open space it is, such as `playground` or `allotments`.
    pub fn open_space(&self) -> Option<&'static str> {
        self.landscape()?.kind
    }

    /// Whether a lot of another scenario has this very building.
    pub fn has_the_building_of(&self, other: &Self) -> bool {
        let both = self.building.as_ref().zip(other.building.as_ref());
        both.is_some_and(|(own, theirs)| own.shape == theirs.shape && own.floors == theirs.floors)
    }

    /// Whether that building is the same from outside as well.
    pub fn has_the_shell_of(&self, other: &Self) -> bool {
        let is_alike = |(own, theirs): (&Building, &Building)| {
            let [own, theirs] = [own, theirs].map(|it| {
                let parts =
                    it.parts.iter().map(|part| (&part.shape, part.base, part.eaves, part.roof.shape, part.roof.rise));
                let openings = it.as_massed().map(|massed| massed.openings.len());
                (it.id, it.style, it.door.y, parts.collect::<Vec<_>>(), openings, it.model().map(|model| &model.placed))
            });
            own == theirs
        };
        self.purpose == other.purpose
            && self.has_the_building_of(other)
            && self.building.as_ref().zip(other.building.as_ref()).is_some_and(is_alike)
    }

    /// The gross floor area that it gives to one use. A mixed one has a shop under flats.
    pub fn floor_area(&self, purpose: Use) -> f64 {
        let Some(building) = &self.building else { return 0.0 };
        match (self.purpose, purpose) {
            (Use::Mixed, Use::Shop) => building.area().min(building.floor_area()),
            (Use::Mixed, Use::Home) => (building.floor_area() - building.area()).max(0.0),
            (own, _) if own == purpose => building.floor_area(),
            _ => 0.0,
        }
    }

    /// Its flats: as many as its map or its brief says, or else one for each so many m² of floor. A cottage is one home.
    pub fn dwellings(&self, each: f64) -> f64 {
        let homes = self.floor_area(Use::Home);
        let Some(building) = self.building.as_ref().filter(|_| homes > 0.0) else { return 0.0 };
        match building.occupants() {
            _ if let Some(planned) = building.housing().and_then(Housing::dwellings) => planned.into(),
            Some(Occupants { dwellings: Some(mapped), .. }) => mapped.into(),
            None if building.style == Style::Cottage => 1.0,
            _ => (homes / each).round().max(1.0),
        }
    }

    /// An estimate of the people who work in it, from the m² of a job in an office, in a shop and anywhere else.
    pub fn jobs(&self, [office, shop, other]: [f64; 3]) -> f64 {
        let Some(building) = &self.building else { return 0.0 };
        let is_a_shed = self.purpose == Use::Other && building.style == Style::Shed;
        if !building.occupants().map_or(!is_a_shed, |occupants| occupants.has_jobs) {
            return 0.0;
        }
        let others = [Use::School, Use::Clinic, Use::Civic, Use::Works, Use::Other].map(|it| self.floor_area(it));
        self.floor_area(Use::Office) / office + self.floor_area(Use::Shop) / shop + others.iter().sum::<f64>() / other
    }

    pub fn garden(&self) -> Option<&Garden> {
        if let Setting::Garden(garden) = &self.setting { Some(garden) } else { None }
    }

    pub fn landscape(&self) -> Option<&Landscape> {
        if let Setting::Landscape(landscape) = &self.setting { Some(landscape) } else { None }
    }

    /// The rectangle around it and its path, which begins in the middle of the street.
    pub fn reach(&self) -> Bounds {
        let model = self.building.as_ref().and_then(Building::model);
        model.iter().fold(self.bounds().union(self.path.bounds()), |reach, model| reach.union(model.bounds))
    }

    /// Its corners, as (x, z).
    pub fn outline(&self) -> &[DVec2] {
        self.shape.outline()
    }

    /// The rectangle around it.
    pub fn bounds(&self) -> Bounds {
        self.shape.bounds()
    }

    /// Its size in m².
    pub fn area(&self) -> f64 {
        self.shape.area()
    }

    /// Whether (x, z) lies on it.
    pub fn contains(&self, point: DVec2) -> bool {
        self.garden().map_or_else(|| self.shape.contains(point), |garden| garden.shape.contains(point))
    }

    /// The point of its street's centre line from which it is entered.
    pub fn gate(&self) -> DVec2 {
        self.path.from
    }
}
