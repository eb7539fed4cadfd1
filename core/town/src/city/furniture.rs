//! Trees and lamps along the kerbs, clear of junctions, crossings and doors.

use borough_space::work::Budget;
use glam::DVec2;

use crate::layout::{Lot, Prop, PropKind, Street, StreetClass};
use crate::scenario::Parameters;

/// The least distance from a prop to a door's path, a crossing or another prop, in metres.
const ELBOW_ROOM: f64 = 2.6;

/// Along those of `ways` that `rules` gives keys for.
pub(super) async fn furnish<'a>(
    ways: &[&Street],
    lots: &[&Lot],
    rules: impl Fn(&Street) -> Option<&'a Parameters>,
    is_inside: impl Fn(DVec2) -> bool,
    budget: &Budget,
) -> Vec<Prop> {
    let mut props: Vec<Prop> = Vec::new();
    for street in ways.iter().filter(|street| street.class != StreetClass::Path) {
        let Some(p) = rules(street) else { continue };
        let near = street.bounds().grown(ELBOW_ROOM);
        let others: Vec<&&Street> =
            ways.iter().filter(|other| other.id != street.id && other.bounds().touches(near)).collect();
        let entered = lots.iter().filter(|lot| lot.building.is_some() || lot.has_path);
        let paths: Vec<_> = entered.map(|lot| lot.path).filter(|path| path.bounds().touches(near)).collect();
        let first_own = props.len();
        let kinds = [(PropKind::Lamp, p.lamp_spacing), (PropKind::StreetTree, p.tree_spacing)];
        for (kind, spacing) in kinds.into_iter().filter(|(_, spacing)| *spacing > 0.0) {
            for (along, side) in stations(street.length(), spacing.max(ELBOW_ROOM), kind) {
                let column_at = |along: f64| {
                    let (point, direction) = street.line().at(along);
                    (point + direction.perp() * side * (street.width / 2.0 + 0.75)).floor().as_ivec2()
                };
                let is_clear = |&along: &f64| {
                    let at: DVec2 = column_at(along).as_dvec2() + 0.5;
                    is_inside(at)
                        && street.turning_circle.is_none_or(|circle| circle.distance(at) > street.half_width() + 4.0)
                        && street.crossings.iter().all(|crossing| (crossing - along).abs() > ELBOW_ROOM)
                        && paths.iter().all(|path| path.distance_to(at) > ELBOW_ROOM)
                        && others.iter().all(|other| other.distance_to(at) > 1.0)
                        && props[first_own..]
                            .iter()
                            .all(|prop| (prop.column.as_dvec2() + 0.5).distance(at) > ELBOW_ROOM)
                };
                let spot = [0.0, 3.0, -3.0].map(|shift| along + shift).into_iter().find(is_clear);
                props.extend(spot.map(|along| Prop { column: column_at(along), kind }));
                budget.spend(600).await;
            }
        }
        budget.spend(3 * lots.len() + 20 * ways.len()).await;
    }
    props
}

/// Distances along a street, each with a side. Trees stand in pairs, and lamps alternate.
fn stations(length: f64, spacing: f64, kind: PropKind) -> impl Iterator<Item = (f64, f64)> {
    let count = (length / spacing).round();
    let first = (length - (count - 1.0) * spacing) / 2.0;
    let both_sides = (0..count as i32).flat_map(|i| [(i, 1.0), (i, -1.0)]);
    let chosen = both_sides.filter(move |&(i, side)| kind == PropKind::StreetTree || (i % 2 == 0) == (side > 0.0));
    chosen.map(move |(i, side)| (first + f64::from(i) * spacing, side))
}
