//! `.osm.pbf` files.

use borough_space::document::InputError;
use glam::DVec2;
use osmpbf::{BlobDecode, BlobError, BlobReader, Element, ErrorKind, RelMemberType};

use super::restrictions::Role;
use super::store::{Member, Store, Vertex};
use crate::import::source::Contents;

pub(super) fn read(file: Contents, store: &mut Store) -> Result<(), InputError> {
    for (blob, number) in BlobReader::new(file).zip(1..) {
        let blob = blob.map_err(|error| in_block(number, &error))?;
        match blob.decode().map_err(|error| in_block(number, &error))? {
            BlobDecode::OsmHeader(header) => {
                if header.required_features().iter().any(|feature| feature == "HistoricalInformation") {
                    return Err(InputError::new(
                        "this is a history file; take one moment of it with `osmium time-filter`",
                    ));
                }
                if let Some(edges) = header.bbox() {
                    store.add_edges([edges.left, edges.bottom, edges.right, edges.top])?;
                }
            }
            BlobDecode::OsmData(block) => block.elements().try_for_each(|element| add(&element, store))?,
            BlobDecode::Unknown(_) => {}
        }
    }
    Ok(())
}

fn add(element: &Element<'_>, store: &mut Store) -> Result<(), InputError> {
    match element {
        Element::Node(node) => {
            store.add_node(node.id(), Some(DVec2::new(node.lon(), node.lat())), || node.tags().collect())
        }
        Element::DenseNode(node) => {
            store.add_node(node.id(), Some(DVec2::new(node.lon(), node.lat())), || node.tags().collect())
        }
        Element::Way(way) => {
            let mut positions = way.node_locations().map(|at| DVec2::new(at.lon(), at.lat()));
            let vertices: Vec<Vertex> =
                way.refs().map(|node| Vertex { node: Some(node), at: positions.next() }).collect();
            store.add_way(way.id(), &vertices, way.tags().collect())
        }
        Element::Relation(relation) => {
            let members = relation.members().filter_map(|member| {
                let kind = match member.member_type {
                    RelMemberType::Node => "node",
                    RelMemberType::Way => "way",
                    RelMemberType::Relation => "relation",
                };
                let role = Role::of(kind, member.role().unwrap_or_default())?;
                Some(Member { id: member.member_id, role, vertices: Vec::new() })
            });
            let members: Vec<Member> = members.collect();
            store.add_relation(relation.id(), &members, relation.tags().collect())
        }
    }
}

fn in_block(number: usize, error: &osmpbf::Error) -> InputError {
    InputError::new(match error.kind() {
        // The library sees nothing in a block that is packed in any other way.
        ErrorKind::Blob(BlobError::Empty) => format!(
            "block {number} is packed with LZ4 or zstd, and only zlib is read; convert the file with \
             `osmium cat FILE -o NEW.osm.pbf`"
        ),
        _ => format!("block {number} is damaged or cut off ({error})"),
    })
}
