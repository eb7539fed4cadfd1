//! Changes to what is drawn on a scenario, one at a time.

use std::sync::Arc;

use borough_space::document::{InputError, Node};
use glam::DVec2;

use super::mark::MAX_MARKS;
use super::read::MAX_ITEMS;
use super::{District, Mark, Scenario, Subject};
use crate::layout::Use;

impl Scenario {
    /// Its streets, then its buildings, its places, its removals and its changes to trips.
    pub fn marks(&self) -> &[Arc<Mark>] {
        &self.marks
    }

    /// Those that change what stands in the town.
    pub fn built_marks(&self) -> impl Iterator<Item = &Arc<Mark>> {
        self.marks.iter().filter(|mark| mark.subject.is_built())
    }

    /// Its districts, with all their keys.
    pub fn district_list(&self) -> &[District] {
        &self.districts
    }

    /// With one more mark, after the others of its kind.
    pub fn with_mark(mut self, mark: Mark) -> Result<Self, InputError> {
        mark.check().map_err(InputError::new)?;
        self.add_mark(mark)?;
        Ok(self)
    }

    /// With another mark of the same kind, or none, in place of the one at `index`.
    pub fn with_mark_replaced(mut self, index: usize, mark: Option<Mark>) -> Result<Self, InputError> {
        mark.iter().try_for_each(Mark::check).map_err(InputError::new)?;
        Arc::make_mut(&mut self.marks).splice(index..=index, mark.map(Arc::new));
        Ok(self)
    }

    /// With only the marks that pass a test.
    pub fn retaining_marks(mut self, is_kept: impl Fn(&Mark) -> bool) -> Self {
        Arc::make_mut(&mut self.marks).retain(|mark| is_kept(mark));
        self
    }

    /// With another district, or none, in place of the one at `index`. Past the last one, it adds a district.
    pub fn with_district(mut self, index: usize, district: Option<District>) -> Result<Self, InputError> {
        district.iter().try_for_each(District::check).map_err(InputError::new)?;
        self.districts.splice(index..self.districts.len().min(index + 1), district);
        if self.districts.len() > MAX_ITEMS {
            return Err(InputError::new(format!("a scenario may have at most {MAX_ITEMS} districts")));
        }
        self.check(&[]).map(|()| self)
    }

    /// The town as it is today: without its marks, and without the districts that it rebuilds.
    pub fn without_its_drawing(&self) -> Self {
        let districts = self.districts.iter().filter(|district| !district.is_rebuilt).cloned().collect();
        Self { marks: Arc::default(), districts, ..self.clone() }
    }

    /// Whether it has a mark or a rebuilt district.
    pub fn is_drawn_on(&self) -> bool {
        !self.marks.is_empty() || self.districts.iter().any(|district| district.is_rebuilt)
    }
}

impl Scenario {
    /// Takes in one entry of the table with this name.
    pub fn add_entry(&mut self, table: &str, node: &Node) -> Result<(), InputError> {
        if table != "district" {
            return self.add_mark(Mark::read(table, node)?).map_err(|error| error.on_line(node.line));
        } else if self.districts.len() == MAX_ITEMS {
            return Err(node.error(format!("`district` may have at most {MAX_ITEMS} entries")));
        }
        self.districts.push(District::read(node)?);
        Ok(())
    }

    fn add_mark(&mut self, mark: Mark) -> Result<(), InputError> {
        let rank = mark.subject.rank();
        let [first, end] = [rank, rank + 1].map(|rank| self.marks.partition_point(|it| it.subject.rank() < rank));
        if end - first == MAX_MARKS {
            return Err(InputError::new(format!("`{}` may have at most {MAX_MARKS} entries", Subject::TABLES[rank])));
        }
        Arc::make_mut(&mut self.marks).insert(end, Arc::new(mark));
        Ok(())
    }

    /// The places that are pinned to the nearest lot of the generated town. A rebuilt district has its own.
    pub(crate) fn pins(&self) -> impl Iterator<Item = Pin> {
        let is_rebuilt = |pin: &Pin| self.districts.iter().any(|it| it.is_rebuilt && it.area.contains(pin.at));
        self.marks.iter().filter_map(|mark| mark.as_a_pin()).filter(move |pin| !is_rebuilt(pin))
    }

    /// The districts that give the generated town other values.
    pub(crate) fn zones(&self) -> impl Iterator<Item = &District> {
        self.districts.iter().filter(|district| !district.is_rebuilt)
    }

    /// Whether both have the same town under whatever is drawn on it.
    pub(crate) fn has_the_town_of(&self, other: &Self) -> bool {
        (self.generator, &self.seed, &self.parameters, &self.basemap)
            == (other.generator, &other.seed, &other.parameters, &other.basemap)
            && self.zones().eq(other.zones())
            && self.pins().eq(other.pins())
    }
}

/// A use that should stand on the lot nearest to a point.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Pin {
    pub purpose: Use,
    pub at: DVec2,
}

impl Mark {
    pub(crate) fn as_a_pin(&self) -> Option<Pin> {
        match (self.subject, &self.points[..]) {
            (Subject::Place(purpose), &[at]) => Some(Pin { purpose, at }),
            _ => None,
        }
    }
}
