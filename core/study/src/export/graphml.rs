//! The street network as OSMnx reads it: a directed graph with every link each way that it can be driven.

use std::io::{self, Write};

use borough_town::layout::StreetClass;

use super::Globe;
use crate::measure::{Junction, Network};

const KEYS: [(&str, &[&str]); 3] = [
    ("graph", &["crs", "simplified"]),
    ("node", &["x", "y", "street_count"]),
    ("edge", &["osmid", "length", "highway", "class", "width", "oneway", "reversed", "geometry"]),
];

pub fn write(network: &Network, globe: &Globe, credit: Option<&str>, file: &mut dyn Write) -> io::Result<()> {
    writeln!(file, r#"<?xml version="1.0" encoding="utf-8"?>"#)?;
    writeln!(file, r#"<graphml xmlns="http://graphml.graphdrawing.org/xmlns">"#)?;
    for (owner, names) in KEYS {
        for name in names {
            writeln!(file, r#"<key id="{name}" for="{owner}" attr.name="{name}" attr.type="string"/>"#)?;
        }
    }
    if credit.is_some() {
        writeln!(file, r#"<key id="attribution" for="graph" attr.name="attribution" attr.type="string"/>"#)?;
    }
    let credit = maud::html! { @if let Some(credit) = credit { data key="attribution" { (credit) } } }.into_string();
    writeln!(file, r#"<graph edgedefault="directed">{}{credit}"#, data(KEYS[0].1, &[&"epsg:4326", &"True"]))?;
    for junction in &network.junctions {
        let [x, y] = globe.degrees(junction.position);
        writeln!(file, r#"<node id="{}">{}</node>"#, id_of(junction), data(KEYS[1].1, &[&x, &y, &junction.degree]))?;
    }
    for (index, link) in network.links.iter().enumerate() {
        let highway = link.highway.as_deref().unwrap_or(match link.class {
            StreetClass::Main => "secondary",
            StreetClass::Country => "tertiary",
            _ => "residential",
        });
        // OSMnx writes several ids as Python's list.
        let osmid = match link.ways[..] {
            [] => link.id.to_string(),
            [only] => only.to_string(),
            _ => format!("{:?}", link.ways),
        };
        // Where two one-way streets meet head on, the link is kept, and runs the first one's way.
        let directions = if link.directions == [false; 2] { [true, false] } else { link.directions };
        let is_one_way = directions != [true; 2];
        let mut points: Vec<String> =
            link.points.iter().map(|&point| globe.degrees(point)).map(|[x, y]| format!("{x} {y}")).collect();
        for direction in (0..2).filter(|&direction| directions[direction]) {
            let [source, target] = [direction, 1 - direction].map(|end| id_of(&network.junctions[link.ends[end]]));
            let [oneway, reversed] =
                [is_one_way, direction == 1 && !is_one_way].map(|flag| if flag { "True" } else { "False" });
            if direction == 1 {
                points.reverse();
            }
            let line = format!("LINESTRING ({})", points.join(", "));
            let values = data(
                KEYS[2].1,
                &[&osmid, &link.length(), &highway, &link.class.name(), &link.width, &oneway, &reversed, &line],
            );
            // Two edges between the same nodes need different ids, or one is silently dropped.
            writeln!(
                file,
                r#"<edge source="{source}" target="{target}" id="{}">{values}</edge>"#,
                2 * index + direction
            )?;
        }
    }
    writeln!(file, "</graph>\n</graphml>")
}

fn id_of(junction: &Junction) -> i64 {
    junction.osm.unwrap_or(junction.id as i64)
}

fn data(keys: &[&str], values: &[&dyn std::fmt::Display]) -> String {
    keys.iter().zip(values).map(|(key, value)| format!(r#"<data key="{key}">{value}</data>"#)).collect()
}
