//! The local streets of one neighbourhood. A pattern draws on a [`Sketch`], which refuses whatever would cross or crowd
//! another street; then the drawing is fitted to the land.

mod avenue;
mod clearing;
mod course;
mod cul_de_sac;
mod dead_ends;
mod fitting;
mod grid;
mod lanes;
mod organic;
mod radial;
mod sketch;

use borough_space::{Purpose, Rng};
pub(super) use fitting::meetings;
use sketch::Sketch;

use super::Skeleton;
use super::amenities::SCHOOL_GROUNDS;
use super::context::CellContext;
use crate::layout::{Street, Use};
use crate::scenario::{LotMethod, Network, Pattern};

/// The name of the pattern that was drawn, and its streets.
pub(super) async fn lay_out(context: &CellContext<'_>, skeleton: &Skeleton) -> (&'static str, Vec<Street>) {
    let p = &context.parameters;
    let city = &skeleton.city;
    let mut sketch = Sketch::new(context, context.generator.rng(Purpose::Streets).at(context.cell));
    let is_mixed = p.pattern == Pattern::Mixed;
    let pattern = if is_mixed { by_age(city.remoteness(context.shape.middle()), &mut sketch.rng) } else { p.pattern };
    // Lanes grow from an avenue that is there already, and a regular pattern is cut by one.
    let is_regular = matches!(pattern, Pattern::Grid | Pattern::Radial);
    if !is_regular {
        avenue::draw(&mut sketch, city).await;
    }
    match (pattern, context.generator.parameters().network) {
        (Pattern::Grid, _) if p.shared_orientation && !is_mixed => grid::draw_shared(&mut sketch, city.centre).await,
        (Pattern::Grid, Network::Patchwork) => grid::draw_own(&mut sketch).await,
        (Pattern::Grid, Network::Continuous) => grid::draw_fitted(&mut sketch, city).await,
        (Pattern::Radial, _) if context.generator.parameters().pattern == Pattern::Radial => {
            radial::draw(&mut sketch, city.centre).await;
        }
        (Pattern::Radial, _) => radial::draw(&mut sketch, context.shape.middle()).await,
        (Pattern::CulDeSac, Network::Patchwork) => cul_de_sac::draw_winding(&mut sketch).await,
        (Pattern::CulDeSac, Network::Continuous) => cul_de_sac::draw_curves(&mut sketch, city.centre).await,
        (Pattern::Organic | Pattern::Mixed, Network::Patchwork) => organic::draw_winding(&mut sketch).await,
        (Pattern::Organic | Pattern::Mixed, Network::Continuous) => organic::draw_lanes(&mut sketch, city.centre).await,
    }
    if is_regular {
        avenue::draw(&mut sketch, city).await;
    }
    let schools = skeleton.amenities_in(context.cell).filter(|it| it.purpose == Use::School);
    if p.lot_method == LotMethod::WholeBlock {
        for school in schools {
            sketch.clear(school.at, SCHOOL_GROUNDS.start * 1.03).await;
        }
    }
    (Pattern::NAMES[pattern as usize], fitting::fit(sketch, skeleton, pattern).await)
}

/// A mixed city grew outward: lanes first, then planned quarters, then estates.
fn by_age(remoteness: f64, rng: &mut Rng) -> Pattern {
    use Pattern::{CulDeSac, Grid, Organic, Radial};
    match remoteness {
        ..0.33 => rng.pick(&[Organic, Organic, Grid]),
        ..0.68 => rng.pick(&[Grid, Grid, Grid, Radial, Organic]),
        _ => rng.pick(&[CulDeSac, CulDeSac, Organic, Grid]),
    }
}
