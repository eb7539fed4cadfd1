//! Turns what was laid out in a district into plain marks, and back.

use borough_space::Region;
use borough_space::document::{InputError, printable};
use glam::DVec2;

use super::Town;
use crate::city::{RuleViolation, marks_of, violations};
use crate::layout::Layout;
use crate::scenario::{Area, District, Mark, Scenario, Subject};

/// The most metres beyond a district at which a street is laid out for it.
const LINKS: f64 = 170.0;

impl Town {
    /// Its scenario, with the streets, buildings and places of the district at an index drawn as they were laid out. The
    /// district then only clears its ground.
    pub fn frozen(&mut self, index: usize) -> Result<Scenario, InputError> {
        let mut district = self.scenario().district_list()[index].clone();
        let (layout, marks) = self.laid_out_in(&district, |_| true)?;
        // What pinned, changed or removed something in it has done its work.
        let is_spent = |mark: &Mark| {
            let ([at], Some(outcome)) = (&mark.points[..], self.outcome(&district.area)) else { return false };
            match mark.subject {
                Subject::Place(_) => district.area.contains(*at),
                Subject::Building { .. } | Subject::Removal | Subject::RemovalOfNew => {
                    let is_of_today = mark.subject == Subject::Removal && self.scenario().parameters().counts_new_homes;
                    !is_of_today
                        && layout.lots.iter().any(|lot| outcome.laid_out.contains(&lot.id) && lot.contains(*at))
                }
                _ => false,
            }
        };
        let scenario = self.scenario().clone().retaining_marks(|mark| !is_spent(mark));
        district.is_only_cleared = true;
        marks.into_iter().try_fold(scenario.with_district(index, Some(district))?, Scenario::with_mark)
    }

    /// The marks that lock the buildings at some points of the district at an index, so that any new layout goes round them.
    pub fn locks(&mut self, index: usize, points: &[DVec2]) -> Result<Vec<Mark>, InputError> {
        let district = self.scenario().district_list()[index].clone();
        let is_meant = |mark: &Mark| {
            matches!(mark.subject, Subject::Building { .. }) && points.iter().any(|&at| mark.distance_to(at) < 0.5)
        };
        Ok(self.laid_out_in(&district, is_meant)?.1)
    }

    fn laid_out_in(
        &mut self,
        district: &District,
        is_wanted: impl Fn(&Mark) -> bool,
    ) -> Result<(Layout, Vec<Mark>), InputError> {
        let layout = self.layout(district.area.bounds().grown(LINKS));
        let Some(outcome) = self.outcome(&district.area).filter(|_| district.is_laid_out()) else {
            let cause = if district.is_only_cleared {
                "is frozen already"
            } else {
                "is not rebuilt, so nothing in it is laid out"
            };
            return Err(InputError::new(format!("district `{}` {cause}", printable(&district.name))));
        };
        let mut marks = marks_of(&layout, self.scenario().parameters(), |id| outcome.laid_out.contains(&id));
        // Rounding may leave nothing of a sliver.
        let is_a_sliver = |mark: &Mark| match mark.subject {
            Subject::Building { .. } => false,
            Subject::Place(_) => mark.check().is_err() && Region::inside(mark.points.clone()).thickness() < 1.0,
            _ => mark.check().is_err(),
        };
        marks.retain(|mark| !is_a_sliver(mark) && is_wanted(mark));
        Ok((layout, marks))
    }

    /// Where what is new in an area breaks the rules of a masterplan.
    pub fn violations(&mut self, area: &Area) -> Vec<RuleViolation> {
        if !self.scenario().is_drawn_on() {
            return Vec::new();
        }
        violations(&self.layout(area.bounds().grown(LINKS)), self.scenario(), area)
    }
}

impl Scenario {
    /// With the frozen district at an index laid out again. Of what freezing drew in it, only the `locked` marks stay.
    pub fn thawed(self, index: usize, locked: &[Mark]) -> Result<Self, InputError> {
        let mut district = self.district_list()[index].clone();
        let was_frozen = |mark: &Mark| {
            let reach = if mark.subject.is_a_line() { LINKS } else { 1.0 };
            (mark.details.is_bare || mark.details.landscape.is_some() || !mark.details.lot.is_empty())
                && mark.points.iter().any(|&point| district.area.distance_to(point) < reach)
        };
        let scenario = self.retaining_marks(|mark| !was_frozen(mark) || locked.contains(mark));
        district.is_only_cleared = false;
        scenario.with_district(index, Some(district))
    }
}
