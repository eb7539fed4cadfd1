//! The graph of streets for vehicles. A node is a junction or a dead end, never a mere bend.

use std::collections::BTreeMap;

use glam::DVec2;

use crate::city::{Neighbourhood, Street, StreetClass};
use crate::plan::Atlas;
use crate::scenario::Area;
use crate::space::{Bounds, Chance, Polyline, Purpose, Segment};

/// The streets of an area: the junctions inside it, and the links with both ends inside.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Network {
    /// Ordered by position.
    pub junctions: Vec<Junction>,
    /// Each once, though it can be driven both ways.
    pub links: Vec<Link>,
}

/// A junction or a dead end.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Junction {
    /// The same in every run of one scenario.
    pub id: u64,
    /// Where it is, as (x, z).
    pub position: DVec2,
    /// How many streets meet here in the endless network, whether or not they stay in the area.
    pub degree: usize,
}

/// A street from one junction to the next.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Link {
    /// The same in every run of one scenario.
    pub id: u64,
    /// Indices into [`Network::junctions`].
    pub ends: [usize; 2],
    /// Its centre line, from the first end to the second.
    pub points: Vec<DVec2>,
    /// The class of its first stretch.
    pub class: StreetClass,
    /// The width of its first stretch, from kerb to kerb.
    pub width: f64,
}

impl Link {
    /// Its length in metres.
    pub fn length(&self) -> f64 {
        Polyline(&self.points).length()
    }
}

/// A position to the millimetre, which is how streets of different cells find each other.
pub(super) type Spot = [i64; 2];

pub(super) fn spot(point: DVec2) -> Spot {
    (point * 1000.0).round().as_i64vec2().to_array()
}

fn id_of(spots: &[Spot]) -> u64 {
    spots.as_flattened().iter().fold(Chance::new(0, Purpose::Ids), |hash, &part| hash.with(part as u64)).bits() >> 12
}

impl Atlas {
    /// Every way of the neighbourhoods in `bounds`, with main roads cut where a street joins them, so that streets for
    /// vehicles meet only at their ends. The pieces of one road share its id, and are in order along it.
    pub fn street_pieces(&mut self, bounds: Bounds) -> Vec<Street> {
        let (mut streets, mut gates) = (BTreeMap::new(), BTreeMap::<u64, Vec<DVec2>>::new());
        for cell in self.neighbourhoods(bounds) {
            streets.extend(cell.ways().map(|way| (way.id, way.clone())));
            for (road, gate) in gates_of(&cell) {
                gates.entry(road).or_default().push(gate);
            }
        }
        let mut pieces = Vec::new();
        for street in streets.into_values() {
            let Some(mut stops) = gates.remove(&street.id) else {
                pieces.push(street);
                continue;
            };
            stops.extend(&street.points);
            stops.sort_by(|a, b| a.distance(street.points[0]).total_cmp(&b.distance(street.points[0])));
            stops.dedup_by_key(|stop| spot(*stop));
            pieces.extend(stops.windows(2).map(|ends| {
                let mut piece = street.clone();
                piece.points = ends.to_vec();
                piece
            }));
        }
        pieces
    }
}

impl Network {
    /// Plans `area` and a margin around it, and joins their streets.
    pub fn of(atlas: &mut Atlas, area: &Area) -> Self {
        // A link may leave the area and come back, but not by more than a cell.
        let margin = atlas.scenario().parameters.neighbourhood_size;
        let mut pieces = atlas.street_pieces(area.bounds().grown(margin));
        pieces.retain(|piece| piece.class.is_for_vehicles());
        Self::join(&pieces, area)
    }

    /// Joins pieces that meet only at their ends.
    fn join(pieces: &[Street], area: &Area) -> Self {
        // For each end point, the pieces that leave it, and whether they do so forward.
        let mut leaving: BTreeMap<Spot, Vec<(usize, bool)>> = BTreeMap::new();
        let end_of =
            |piece: usize, first: bool| pieces[piece].points[if first { 0 } else { pieces[piece].points.len() - 1 }];
        for (piece, forward) in (0..pieces.len()).flat_map(|piece| [(piece, true), (piece, false)]) {
            leaving.entry(spot(end_of(piece, forward))).or_default().push((piece, forward));
        }
        let (mut network, mut index_of) = (Self::default(), BTreeMap::new());
        for (&at, ways) in leaving.iter().filter(|(_, ways)| ways.len() != 2) {
            let position = end_of(ways[0].0, ways[0].1);
            if area.contains(position) {
                index_of.insert(at, network.junctions.len());
                network.junctions.push(Junction { id: id_of(&[at]), position, degree: ways.len() });
            }
        }
        let mut taken = vec![false; pieces.len()];
        for (start, &first_end) in &index_of {
            for &(first, forward) in &leaving[start] {
                let mut points = vec![end_of(first, forward)];
                let mut next = Some((first, forward)).filter(|_| !taken[first]);
                while let Some((piece, forward)) = next {
                    taken[piece] = true;
                    let line = &pieces[piece].points;
                    points.extend((1..line.len()).map(|i| line[if forward { i } else { line.len() - 1 - i }]));
                    let onward = &leaving[&spot(end_of(piece, !forward))];
                    next = onward.iter().copied().find(|&(other, _)| onward.len() == 2 && !taken[other]);
                }
                if let Some(&last_end) = index_of.get(&spot(points[points.len() - 1])).filter(|_| points.len() > 1) {
                    let (id, Street { class, width, .. }) = (id_of(&[*start, spot(points[1])]), &pieces[first]);
                    network.links.push(Link { id, ends: [first_end, last_end], points, class: *class, width: *width });
                }
            }
        }
        network
    }
}

/// Where a cell's streets join its main roads, with each road's id.
fn gates_of(cell: &Neighbourhood) -> impl Iterator<Item = (u64, DVec2)> {
    let local = cell.streets.iter().filter(|street| street.class == StreetClass::Local);
    let ends = local.flat_map(|street| [street.points[0], street.points[street.points.len() - 1]]);
    ends.filter_map(|end| {
        let road =
            cell.borders.iter().find(|road| Segment::new(road.points[0], road.points[1]).distance_to(end) < 0.01)?;
        Some((road.id, end))
    })
}
