//! The local streets of one neighbourhood. A pattern draws on a [`Sketch`], which refuses whatever would cross or crowd
//! another street; then the drawing is fitted to the land.

mod cul_de_sac;
mod fitting;
mod grid;
mod organic;
mod radial;
mod sketch;

use sketch::Sketch;

use super::Skeleton;
use super::neighbourhood::Brief;
use crate::layout::Street;
use crate::scenario::Pattern;
use crate::space::{Chance, Purpose};

/// The name of the pattern that was drawn, and its streets.
pub(super) async fn lay_out(brief: &Brief<'_>, skeleton: &Skeleton) -> (&'static str, Vec<Street>) {
    let (p, city) = (&brief.parameters, &skeleton.city);
    let mut sketch = Sketch::new(brief, skeleton.gate_spacing, brief.generator.chance(Purpose::Streets).at(brief.cell));
    let is_mixed = p.pattern == Pattern::Mixed;
    let pattern = if is_mixed { by_age(city.remoteness(brief.shape.middle()), &mut sketch.chance) } else { p.pattern };
    match pattern {
        Pattern::Grid if p.shared_orientation && !is_mixed => grid::draw_shared(&mut sketch, city.centre).await,
        Pattern::Grid => grid::draw_own(&mut sketch).await,
        Pattern::Radial if brief.generator.parameters().pattern == Pattern::Radial => {
            radial::draw(&mut sketch, city.centre).await;
        }
        Pattern::Radial => radial::draw(&mut sketch, brief.shape.middle()).await,
        Pattern::CulDeSac => cul_de_sac::draw(&mut sketch).await,
        Pattern::Organic | Pattern::Mixed => organic::draw(&mut sketch).await,
    }
    (Pattern::NAMES[pattern as usize], fitting::fit(sketch, skeleton, pattern).await)
}

/// A mixed city grew outward: lanes first, then planned quarters, then estates.
fn by_age(remoteness: f64, chance: &mut Chance) -> Pattern {
    use Pattern::{CulDeSac, Grid, Organic, Radial};
    match remoteness {
        ..0.33 => chance.pick(&[Organic, Organic, Grid]),
        ..0.68 => chance.pick(&[Grid, Grid, Grid, Radial, Organic]),
        _ => chance.pick(&[CulDeSac, CulDeSac, Organic, Grid]),
    }
}
