//! `.osm` files, as the website, JOSM and Overpass write them.

use borough_space::document::InputError;
use glam::DVec2;
use quick_xml::events::{BytesStart, Event};
use quick_xml::{Reader, XmlVersion};

use super::overpass::check_remark;
use super::restrictions::Role;
use super::store::{Member, Store, Vertex};
use crate::import::source::Text;
use crate::import::tags::{Tags, known_key};
use crate::layout::OsmId;

/// The node, way or relation that is being read.
#[derive(Default)]
struct Object {
    id: Option<i64>,
    is_deleted: bool,
    /// A node's position, or another object's centre.
    at: Option<DVec2>,
    vertices: Vec<Vertex>,
    members: Vec<Member>,
    /// Whether the last member was kept, which any vertices that follow belong to.
    is_in_member: bool,
    tags: Tags,
}

pub(super) fn read(text: Text, store: &mut Store) -> Result<(), InputError> {
    let mut reader = Reader::from_reader(text);
    reader.config_mut().expand_empty_elements = true;
    elements(&mut reader, store).map_err(|error| error.on_line(Some(reader.get_ref().line)))
}

fn elements(reader: &mut Reader<Text>, store: &mut Store) -> Result<(), InputError> {
    let mut buffer = Vec::new();
    let mut object = Object::default();
    let mut depth = 0;
    let mut is_in_remark = false;
    loop {
        buffer.clear();
        match reader.read_event_into(&mut buffer).map_err(malformed)? {
            Event::Start(element) => {
                depth += 1;
                is_in_remark = element.name().0 == "remark";
                match (depth, element.name().0) {
                    (1, "osm") => {}
                    (1, other) => {
                        return Err(InputError::new(format!(
                            "this is not OpenStreetMap data: it starts with <{other}>, not <osm>"
                        )));
                    }
                    (2, "bounds") => {
                        let edges = numbers(&element, ["minlon", "minlat", "maxlon", "maxlat"])?;
                        store.add_edges(edges.map(|edge| edge.unwrap_or(f64::NAN)))?;
                    }
                    (2, _) => object = Object::begun(&element)?,
                    _ => object.take_in(&element)?,
                }
            }
            Event::End(element) => {
                depth -= 1;
                match depth {
                    0 => return Ok(()),
                    1 => std::mem::take(&mut object).end(element.name().0, store, reader.get_ref().line)?,
                    _ => {}
                }
            }
            Event::Text(words) if is_in_remark => check_remark(words.as_ref())?,
            Event::Eof => return Err(InputError::new("the file is cut off: it ends before </osm>")),
            _ => {}
        }
    }
}

impl Object {
    fn begun(element: &BytesStart<'_>) -> Result<Self, InputError> {
        let mut object = Self::default();
        let mut at = [None; 2];
        for attribute in element.attributes().with_checks(false) {
            let attribute = attribute.map_err(malformed)?;
            match (attribute.key.0, attribute.value.trim()) {
                ("id", id) => object.id = id.parse().ok(),
                ("lon", degrees) => at[0] = degrees.parse().ok(),
                ("lat", degrees) => at[1] = degrees.parse().ok(),
                ("action", "delete") | ("visible", "false") => object.is_deleted = true,
                _ => {}
            }
        }
        Ok(Self { at: position(at), ..object })
    }

    fn take_in(&mut self, element: &BytesStart<'_>) -> Result<(), InputError> {
        let text = |key: &str| element.try_get_attribute(key).map_err(malformed);
        let reference = || Ok::<_, InputError>(text("ref")?.and_then(|id| id.value.trim().parse().ok()));
        match element.name().0 {
            "tag" => {
                if let Some((key, value)) = text("k")?.and_then(|key| known_key(&key.value)).zip(text("v")?) {
                    let unescaped = value.normalized_value(XmlVersion::Implicit1_0);
                    self.tags.add(key, unescaped.as_deref().unwrap_or(&value.value));
                }
            }
            "nd" => {
                let vertex = Vertex { node: reference()?, at: position(numbers(element, ["lon", "lat"])?) };
                match self.members.last_mut() {
                    Some(member) if self.is_in_member => member.vertices.push(vertex),
                    _ => self.vertices.push(vertex),
                }
            }
            "member" => {
                let [kind, role] = [text("type")?, text("role")?].map(|it| it.map(|it| it.value).unwrap_or_default());
                let member = reference()?.zip(Role::of(&kind, &role));
                self.is_in_member = member.is_some();
                self.members.extend(member.map(|(id, role)| Member { id, role, vertices: Vec::new() }));
            }
            "center" => self.at = position(numbers(element, ["lon", "lat"])?),
            _ => {}
        }
        Ok(())
    }

    fn end(self, name: &str, store: &mut Store, line: usize) -> Result<(), InputError> {
        let has_no_shape = self.vertices.is_empty() && self.members.is_empty();
        match (name, self.id, self.at) {
            _ if self.is_deleted => {}
            ("node" | "way" | "relation", None, _) => store.skip(format!("the {name} on line {line}"), "has no id"),
            ("node", Some(id), at) => store.add_node(id, at, || self.tags)?,
            ("way", Some(id), Some(centre)) if has_no_shape => store.add_point(OsmId::Way(id), centre, self.tags),
            ("relation", Some(id), Some(centre)) if has_no_shape => {
                store.add_point(OsmId::Relation(id), centre, self.tags)
            }
            ("way", Some(id), _) => store.add_way(id, &self.vertices, self.tags)?,
            ("relation", Some(id), _) => store.add_relation(id, &self.members, self.tags)?,
            _ => {}
        }
        Ok(())
    }
}

fn numbers<const N: usize>(element: &BytesStart<'_>, keys: [&str; N]) -> Result<[Option<f64>; N], InputError> {
    let mut numbers = [None; N];
    for attribute in element.attributes().with_checks(false) {
        let attribute = attribute.map_err(malformed)?;
        if let Some(index) = keys.iter().position(|key| *key == attribute.key.0) {
            numbers[index] = attribute.value.trim().parse().ok();
        }
    }
    Ok(numbers)
}

fn position([longitude, latitude]: [Option<f64>; 2]) -> Option<DVec2> {
    longitude.zip(latitude).map(DVec2::from)
}

fn malformed(error: impl std::fmt::Display) -> InputError {
    InputError::new(format!("the file is damaged or cut off ({error})"))
}
