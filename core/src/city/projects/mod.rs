//! Lays what a planner drew over the finished town, real or generated. Nothing around it reacts.
//!
//! Marks and rebuilt districts that lie near each other are one [`Proposal`]. [`Works`] carry that out on a copy of the
//! layout around it, and the difference is a [`Project`], which every layout there is then read through.

mod buildings;
mod demolition;
mod districts;
mod frontage;
mod grading;
mod homes;
mod joining;
mod line;
mod obstacles;
mod patterns;
mod places;
mod project;
mod streets;
#[cfg(test)]
mod tests;
mod web;
mod works;

pub use project::Outcome;
pub(crate) use project::Project;
use works::Works;

use super::Generator;
use super::proposal::Proposal;
use crate::layout::Layout;
use crate::pace::Pace;
use crate::scenario::{Mark, Subject};

impl Project {
    /// `layout` is the town on the ground that the proposal reads.
    pub(crate) async fn new(generator: &Generator, proposal: &Proposal, layout: Layout, pace: &Pace) -> Self {
        let mut works = Works::new(generator, proposal, layout, pace);
        let marks =
            |is_wanted: fn(&Mark) -> bool| proposal.marks.iter().map(|mark| &**mark).filter(move |it| is_wanted(it));
        let streets = || marks(|it| matches!(it.subject, Subject::Street { .. }));

        // First the ground is cleared. A removal that finds nothing yet may mean something that is still to be built.
        let mut later = Vec::new();
        for mark in marks(|it| it.subject == Subject::Removal) {
            let is_rebuilt = !mark.is_an_outline() && works.district_at(mark.points[0]).is_some();
            later.extend((is_rebuilt || !works.remove(mark).await).then_some(mark));
        }
        let mut sites = Vec::new();
        for index in 0..proposal.districts.len() {
            sites.push(works.clear_district(index).await);
        }

        // What is drawn takes its ground, and the districts' streets go round that.
        let mut drawn = Vec::new();
        for mark in streets() {
            drawn.extend(works.draw_street(mark).await.map(|points| (mark, points)));
        }
        let mut plots = Vec::new();
        for mark in marks(Mark::is_an_outline) {
            plots.extend(match mark.subject {
                Subject::Building { .. } => works.reserve_for_a_building(mark).await,
                Subject::Place(_) => works.reserve_for_a_place(mark).await,
                _ => None,
            });
        }
        for site in &sites {
            works.lay_out_streets(site).await;
        }

        // Only now has every door its street.
        for plot in plots {
            match plot.mark.subject {
                Subject::Building { floors, purpose } => works.erect(&plot, floors, purpose).await,
                Subject::Place(purpose) => works.lay_out_place(&plot, purpose).await,
                _ => {}
            }
        }
        for site in &sites {
            works.fill(site).await;
        }
        for (mark, points) in &drawn {
            works.line_with_lots(mark, points).await;
        }

        for mark in marks(|it| it.points.len() == 1) {
            if let Subject::Building { floors, purpose } = mark.subject {
                works.alter(mark, floors, purpose).await;
            }
        }
        for mark in later {
            if mark.is_an_outline() || !works.remove(mark).await {
                works.warn(mark, "finds no building or street there".into());
            }
        }
        works.finish().await
    }
}
