//! Takes over a district that was laid out: freezes it, searches it, locks a building, or has the rest laid out again.

use borough_core::study::search::Design;
use borough_core::town::scenario::{District, Mark};
use borough_core::{InputError, Scenario, Town};
use glam::DVec2;

use super::Selection;
use crate::game::gallery::Gallery;
use crate::game::session::Session;

impl Session {
    /// The town of the scenario that is drawn on, with all that is planned of it already.
    fn proposed_town(&self) -> Town {
        let mut town = Town::new(self.planner.proposal());
        town.learn_from(self.play.world.planned());
        town
    }

    /// The rebuilt district at (x, z), with its place in the list.
    pub(in crate::game) fn district_at(&self, point: DVec2) -> Option<(usize, &District)> {
        self.planner
            .current()
            .district_list()
            .iter()
            .enumerate()
            .rfind(|(_, it)| it.is_rebuilt && it.area.contains(point))
    }

    fn index_of_the_selected_district(&self) -> Option<usize> {
        self.sketch
            .selection
            .as_ref()
            .filter(|it| matches!(it, Selection::District(_)))?
            .index_in(&self.planner.proposal())
    }

    pub(in crate::game) fn freeze(&mut self) {
        if let Some(index) = self.index_of_the_selected_district() {
            self.commit_and_select_district(self.proposed_town().frozen(index), index);
            self.gallery = None;
            self.notices
                .push(("Frozen. Click a building, a street or a park to change it; Ctrl adds more.".into(), 6.0));
        }
    }

    /// Draws the selected building where it was laid out, so that any other layout goes round it.
    pub(in crate::game) fn lock(&mut self) {
        let Some(Selection::Building(point)) = self.sketch.selection else { return };
        let Some((index, _)) = self.district_at(point) else { return };
        match self.proposed_town().locks(index, &[point]) {
            Ok(marks) => {
                for mark in marks {
                    self.add_mark(mark);
                }
            }
            Err(refusal) => self.refuse(&refusal),
        }
    }

    /// Of the frozen district that is selected, or in which the selected marks lie. Those stay.
    pub(in crate::game) fn lay_out_again(&mut self) {
        let locked: Vec<Mark> = self.selected_marks();
        let around =
            self.selected_bounds().and_then(|bounds| self.district_at(bounds.centre())).map(|(index, _)| index);
        if let Some(index) = self.index_of_the_selected_district().or(around) {
            self.commit_and_select_district(self.planner.proposal().thawed(index, &locked), index);
        }
    }

    fn commit_and_select_district(&mut self, changed: Result<Scenario, InputError>, index: usize) {
        let district = changed.as_ref().ok().and_then(|scenario| scenario.district_list().get(index)).cloned();
        self.commit(changed, district.map(|district| Selection::District(district.into())));
    }

    pub(in crate::game) fn find_better(&mut self, district: &District) {
        match Gallery::new(self.proposed_town(), district) {
            Ok(gallery) => self.gallery = Some(gallery),
            Err(refusal) => self.notices.push((format!("There is nothing to search: {refusal}."), 4.0)),
        }
    }

    /// Gives the district the values of one of the gallery's designs, and walks down its longest street.
    pub(in crate::game) fn walk_a_design(&mut self, design: &Design) {
        let Some(Gallery { search, .. }) = &self.gallery else { return };
        let changed = self.planner.proposal().with_settings(&search.settings_of(design));
        let index = self.planner.proposal().districts().position(|(name, _)| name == search.question.district.name);
        self.commit_and_select_district(changed, index.unwrap_or(usize::MAX));
        self.adopt_the_shown_scenario();
        self.walk_the_selection();
    }
}
