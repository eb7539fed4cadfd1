//! Lays what a planner drew over the finished town, real or generated. Nothing around it reacts.
//!
//! Marks and rebuilt districts that lie near each other are one [`Proposal`]. [`ProjectBuilder`] carry that out on a copy of the
//! layout around it, and notes each change in a [`Project`]. That patches every layout there, and so its street graph.

mod access;
mod audit;
mod builder;
mod buildings;
mod demolition;
mod desire_lines;
mod districts;
mod freezing;
mod frontage;
mod grading;
mod homes;
mod joining;
mod masterplanning;
mod notes;
mod obstacles;
mod own_lots;
mod patterns;
mod places;
mod planar_graph;
mod project;
mod protection;
mod street_spec;
mod streets;

pub use audit::violations;
use borough_space::work::Budget;
use builder::{Plot, ProjectBuilder};
pub use freezing::marks_of;
use own_lots::{has_its_own_lot, lot_of};
pub use project::{Outcome, Project};

use super::Generator;
use super::proposal::{Proposal, Stage};
use crate::layout::Layout;
use crate::scenario::{Mark, Subject};

impl Project {
    /// `layout` is the town on the ground that the proposal reads.
    pub async fn new(generator: &Generator, proposal: &Proposal, layout: Layout, budget: &Budget) -> Self {
        let mut builder = ProjectBuilder::new(generator, proposal, layout, budget);
        for stage in Stage::all_of(proposal, generator.parameters().districts_in_turn) {
            builder.carry_out(&stage).await;
        }
        builder.finish().await
    }
}

impl<'a> ProjectBuilder<'a> {
    async fn carry_out(&mut self, stage: &Stage<'a>) {
        let marks = |is_wanted: fn(&Mark) -> bool| stage.marks.iter().copied().filter(move |it| is_wanted(it));
        let streets = || marks(|it| matches!(it.subject, Subject::Street { .. }));

        // First the ground is cleared. A removal that finds nothing yet may mean something that is still to be built.
        let mut later: Vec<&Mark> = marks(|it| it.subject == Subject::RemovalOfNew).collect();
        for mark in marks(|it| it.subject == Subject::Removal) {
            if self.means_a_new_building(mark).await || !self.remove(mark).await {
                later.push(mark);
            }
        }
        let mut sites = Vec::new();
        for index in stage.districts.clone() {
            sites.push(self.clear_district(index).await);
        }

        // What is drawn takes its ground, and the districts' streets go round that.
        let frozen_site = sites.iter().find(|site| site.district.is_only_cleared);
        let is_frozen = |mark: &&Mark| frozen_site.is_some() && mark.details.is_bare;
        let mut drawn = Vec::new();
        for mark in streets().filter(|mark| !is_frozen(mark)) {
            drawn.extend(self.draw_street(mark).await.map(|points| (mark, points)));
        }
        if let Some(site) = frozen_site {
            self.lay_frozen_streets(site, streets().filter(is_frozen)).await;
        }
        let mut plots = Vec::new();
        for mark in marks(Mark::is_an_outline) {
            plots.extend(match mark.subject {
                Subject::Building { .. } => self.reserve_for_a_building(mark).await,
                Subject::Place(_) if has_its_own_lot(mark) => Some(Plot { mark, shape: mark.ground() }),
                Subject::Place(_) => self.reserve_for_a_place(mark).await,
                _ => None,
            });
        }
        let (with_lots, plots): (Vec<Plot<'a>>, Vec<Plot<'a>>) =
            plots.into_iter().partition(|plot| has_its_own_lot(plot.mark));
        let with_lots: Vec<&Mark> = with_lots.iter().map(|plot| plot.mark).collect();
        self.reserved.extend(with_lots.iter().map(|mark| lot_of(mark)));
        for site in sites.iter().filter(|site| site.district.is_laid_out()) {
            let before = self.ids();
            self.lay_out_streets(site).await;
            self.note_what_is_new(site.index, &before);
        }

        // Only now has every door its street.
        for plot in plots {
            match plot.mark.subject {
                Subject::Building { floors, purpose } => self.erect(&plot, floors, purpose).await,
                Subject::Place(purpose) => self.lay_out_place(&plot, purpose).await,
                _ => {}
            }
        }
        self.lay_out_drawn_lots(&with_lots, sites.first()).await;
        for site in sites.iter().filter(|site| site.district.is_laid_out()) {
            let before = self.ids();
            self.fill(site).await;
            self.note_what_is_new(site.index, &before);
        }
        for (mark, points) in &drawn {
            self.line_with_lots(mark, points).await;
        }

        for mark in marks(|it| it.points.len() == 1) {
            if let Subject::Building { floors, purpose } = mark.subject {
                self.alter(mark, floors, purpose).await;
            }
        }
        for mark in later {
            if mark.is_an_outline() || !self.remove(mark).await {
                self.warn(mark, "finds no building or street there".into());
            }
        }
    }
}
