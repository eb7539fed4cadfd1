use std::collections::BTreeSet;

use borough_space::Bounds;
use borough_space::work::finish;

use super::*;
use crate::layout::{Profile, StreetClass};
use crate::planning::Town;
use crate::scenario::Scenario;

/// A straight street whose last point meets street 1 so many metres along it, if it does.
fn street(id: u64, from: [f64; 2], to: [f64; 2], meets_at: Option<f64>) -> Street {
    let meetings = meets_at.map(|along| Meeting { end: 1, street: 1, along }).into_iter().collect();
    Street { meetings, ..Street::new(id, StreetClass::Local, vec![from.into(), to.into()], 6.0, Profile::default()) }
}

fn graph<const N: usize>(streets: [Street; N]) -> StreetGraph {
    finish(async |budget| StreetGraph::new(streets.map(Arc::new).into(), budget).await)
}

fn degrees(graph: &StreetGraph) -> Vec<usize> {
    let mut degrees: Vec<usize> = graph.nodes.iter().map(|node| node.edges.len()).collect();
    degrees.sort_unstable();
    degrees
}

#[test]
fn streets_that_meet_share_a_node_and_those_that_merely_cross_do_not() {
    let main = street(1, [0.0, 0.0], [100.0, 0.0], None);
    let [north, south] = [(2, -50.0), (3, 50.0)].map(|(id, z)| street(id, [30.0, z], [30.0, 0.0], Some(30.0)));
    let flyover = street(4, [70.0, -50.0], [70.0, 50.0], None);
    let graph = graph([flyover, north, main, south]);
    assert_eq!(degrees(&graph), [1, 1, 1, 1, 1, 1, 4]);
    let lengths: Vec<f64> = graph.edges.iter().map(|edge| graph.line(edge).length()).collect();
    assert_eq!(lengths, [30.0, 70.0, 50.0, 50.0, 100.0]);
}

#[test]
fn a_street_that_meets_the_end_of_another_joins_it_whatever_its_node_is_called() {
    let mut main = street(1, [0.0, 0.0], [100.0, 0.0], None);
    main.ends[1].node = 7;
    assert_eq!(degrees(&graph([main, street(2, [100.0, 50.0], [100.0, 0.0], Some(100.0))])), [1, 1, 2]);
}

#[test]
fn a_meeting_finds_its_piece_of_a_cut_street_and_nothing_in_the_gap() {
    let main = street(1, [0.0, 0.0], [100.0, 0.0], None);
    let [stranded, joined] = [(2, 50.0), (3, 80.0)].map(|(id, x)| street(id, [x, 50.0], [x, 0.0], Some(x)));
    let graph = graph([main.piece(0.0..40.0), main.piece(60.0..100.0), stranded, joined]);
    assert_eq!(degrees(&graph), [1, 1, 1, 1, 1, 1, 1, 3]);
    assert_eq!(graph.anchor(1, DVec2::new(70.0, 9.0)).map(|it| (it.street, it.along)), Some((1, 10.0)));
}

#[test]
fn an_edge_has_one_id_of_its_own_in_every_area_that_holds_it() {
    let ids = |radius: f64| {
        let graph = Town::new(Scenario::default()).graph(Bounds::around(DVec2::ZERO, radius));
        let inner = graph.edges.iter().filter(|edge| edge.ends.iter().all(|&end| graph.nodes[end].at.length() < 200.0));
        inner.map(|edge| graph.id_of(edge)).collect::<Vec<u64>>()
    };
    let near = ids(200.0);
    assert!(near.len() > 30 && BTreeSet::from_iter(&near).len() == near.len(), "{}", near.len());
    assert_eq!(near, ids(900.0));
}
