//! A neighbourhood part of the way through its making.

use borough_core::space::Region;
use borough_core::town::city::{Step, StepKind};

use super::Sheet;
use super::map::{BLANK, BUILDING, ROAD, stroke};
use crate::ink::Mark;
use crate::view::Projection;

pub(super) const LEGEND: &str = "= street  x rejected  - removed  . block  o O lot  v vacant  # building  @ this step";
const CURRENT: Mark = Mark('@', [226, 40, 160]);

/// After the first `count` steps.
pub(super) fn paint(steps: &[Step], count: usize, projection: Projection) -> Sheet {
    let mut sheet = Sheet { projection, marks: vec![BLANK; projection.area.area() as usize] };
    let made = &steps[..count.min(steps.len())];
    // What was rejected lies under all that was built.
    let (rejected, others): (Vec<&Step>, Vec<&Step>) = made.iter().partition(|step| step.kind == StepKind::Rejected);
    for (index, step) in rejected.into_iter().chain(others).enumerate() {
        let mark = match step.kind {
            StepKind::Border | StepKind::Street => ROAD,
            StepKind::Rejected => Mark('x', [224, 150, 140]),
            StepKind::Removed => Mark('-', [190, 186, 176]),
            StepKind::Block => Mark('.', [196, 210, 170]),
            // Neighbours are made one after the other, and so are told apart.
            StepKind::Lot if index % 2 == 0 => Mark('o', [226, 196, 120]),
            StepKind::Lot => Mark('O', [206, 170, 96]),
            StepKind::Vacant => Mark('v', [150, 170, 200]),
            StepKind::Building => BUILDING,
        };
        draw(step, mark, &mut sheet);
    }
    if let Some(step) = made.last() {
        draw(step, CURRENT, &mut sheet);
    }
    sheet
}

fn draw(step: &Step, mark: Mark, sheet: &mut Sheet) {
    if step.kind < StepKind::Block {
        stroke(&step.points, mark, sheet)
    } else {
        sheet.fill(&Region::inside(step.points.clone()), mark)
    }
}
