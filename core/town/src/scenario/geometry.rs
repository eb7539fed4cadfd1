//! Points, lines and outlines as a scenario has them.

use borough_space::document::{InputError, Node};
use borough_space::{Segment, WORLD_REACH};
use glam::DVec2;

use super::Area;

/// The most corners of one line or outline.
pub(super) const MAX_CORNERS: usize = 1000;

pub(super) fn read_point(node: &Node) -> Result<DVec2, InputError> {
    let [x, z] = node.tuple("[x, z]")?;
    let reach = f64::from(WORLD_REACH);
    Ok(DVec2::new(x.number(-reach..=reach)?, z.number(-reach..=reach)?))
}

pub(super) fn read_line(node: &Node) -> Result<Vec<DVec2>, InputError> {
    let mut points = node.items(MAX_CORNERS, read_point)?;
    points.dedup();
    Ok(points)
}

/// Its last corner may repeat its first.
pub(super) fn read_polygon(node: &Node) -> Result<Vec<DVec2>, InputError> {
    let mut corners = read_line(node)?;
    if corners.len() > 1 && corners.first() == corners.last() {
        corners.pop();
    }
    check_outline(&corners, "`polygon`").map_err(|cause| node.error(cause))?;
    Ok(corners)
}

/// `name` is what the user knows it as.
pub(super) fn check_outline(corners: &[DVec2], name: &str) -> Result<(), String> {
    let sides: Vec<Segment> = Segment::ring(corners).collect();
    let crosses = |a: &Segment, b: &Segment| a.to != b.from && b.to != a.from && a.crossing(*b).is_some();
    if sides.iter().enumerate().any(|(i, a)| sides[..i].iter().any(|b| crosses(a, b))) {
        Err(format!("{name} crosses itself; its corners must go round it in order"))
    } else if Area::Polygon(corners.to_vec()).km2() > 0.0 {
        Ok(())
    } else {
        Err(format!("{name} needs three corners that are not in line"))
    }
}
