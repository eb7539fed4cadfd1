//! Small made-up maps, written in metres.

use std::fmt::Write;
use std::path::Path;

use serde_json::Value;
use tempfile::TempDir;

use crate::rig::run_in;

/// Every map lies around this latitude and longitude.
pub const ORIGIN: [f64; 2] = [51.5, 7.0];
/// Metres to a degree there, to the north and to the east.
const DEGREE: [f64; 2] = [111_257.8, 69_440.5];

/// Metres east and north.
pub type Point = [f64; 2];

pub fn degrees([east, north]: Point) -> [f64; 2] {
    [ORIGIN[0] + north / DEGREE[0], ORIGIN[1] + east / DEGREE[1]]
}

pub fn rectangle([west, south]: Point, [east, north]: Point) -> [Point; 5] {
    [[west, south], [east, south], [east, north], [west, north], [west, south]]
}

/// OpenStreetMap data. Ways that have a point in common share its node. Tags are written as `key=value key=value`.
#[derive(Clone)]
pub struct Map {
    reach: f64,
    nodes: Vec<(Point, String)>,
    ways: Vec<String>,
    relations: Vec<String>,
}

fn as_xml(tags: &str) -> String {
    let pairs = tags.split_whitespace().map(|tag| tag.split_once('=').unwrap());
    pairs.fold(String::new(), |xml, (key, value)| xml + &format!("<tag k='{key}' v='{value}'/>"))
}

impl Map {
    /// Its bounds lie so many metres from the origin.
    pub fn reaching(reach: f64) -> Self {
        Self { reach, nodes: Vec::new(), ways: Vec::new(), relations: Vec::new() }
    }

    fn id_of(&mut self, point: Point) -> usize {
        1 + self.nodes.iter().position(|(at, _)| *at == point).unwrap_or_else(|| {
            self.nodes.push((point, String::new()));
            self.nodes.len() - 1
        })
    }

    pub fn node(mut self, point: Point, tags: &str) -> Self {
        let id = self.id_of(point);
        self.nodes[id - 1].1 = as_xml(tags);
        self
    }

    /// Ways are numbered from 1.
    pub fn way(mut self, points: &[Point], tags: &str) -> Self {
        let nodes = points.iter().fold(String::new(), |xml, &at| xml + &format!("<nd ref='{}'/>", self.id_of(at)));
        self.ways.push(format!("<way id='{}'>{nodes}{}</way>", self.ways.len() + 1, as_xml(tags)));
        self
    }

    pub fn street(self, points: &[Point]) -> Self {
        self.way(points, "highway=residential")
    }

    pub fn area(self, from: Point, to: Point, tags: &str) -> Self {
        self.way(&rectangle(from, to), tags)
    }

    /// A multipolygon of the last two ways: its outline, and then its hole.
    pub fn with_a_hole(mut self, tags: &str) -> Self {
        let outer = self.ways.len() - 1;
        let inner = self.ways.len();
        let id = self.relations.len() + 1;
        let members =
            format!("<member type='way' ref='{outer}' role='outer'/><member type='way' ref='{inner}' role='inner'/>");
        self.relations
            .push(format!("<relation id='{id}'>{members}{}</relation>", as_xml(&format!("type=multipolygon {tags}"))));
        self
    }

    /// A turn from one way into another, by a node or else by a way.
    pub fn restriction(mut self, from: usize, via: Result<Point, usize>, to: usize, tags: &str) -> Self {
        let (kind, via) = via.map_or_else(|way| ("way", way), |point| ("node", self.id_of(point)));
        let members = [("way", from, "from"), (kind, via, "via"), ("way", to, "to")]
            .map(|(kind, id, role)| format!("<member type='{kind}' ref='{id}' role='{role}'/>"));
        let id = self.relations.len() + 1;
        let tags = as_xml(&format!("type=restriction {tags}"));
        self.relations.push(format!("<relation id='{id}'>{}{tags}</relation>", members.concat()));
        self
    }

    pub fn to_xml(&self) -> String {
        let [[south, west], [north, east]] = [-self.reach, self.reach].map(|metres| degrees([metres; 2]));
        let mut xml = format!(
            "<osm version='0.6'>\n<bounds minlat='{south}' minlon='{west}' maxlat='{north}' maxlon='{east}'/>\n"
        );
        for (index, (point, tags)) in self.nodes.iter().enumerate() {
            let [latitude, longitude] = degrees(*point);
            writeln!(xml, "<node id='{}' lat='{latitude:.8}' lon='{longitude:.8}'>{tags}</node>", index + 1).unwrap();
        }
        xml + &self.ways.join("\n") + &self.relations.join("\n") + "</osm>"
    }

    /// A folder that has it as `map.osm`.
    pub fn saved(&self) -> Site {
        let site = Site::empty();
        site.write("map.osm", &self.to_xml());
        site
    }

    pub fn measured(&self) -> Value {
        self.saved().result("measure --basemap map.osm --radius 300")
    }

    pub fn figure(&self, key: &str) -> f64 {
        let figures = self.measured();
        figures[key].as_f64().unwrap_or_else(|| panic!("no {key} in {figures}"))
    }
}

pub struct Site(TempDir);

impl Site {
    pub fn empty() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    /// What a command says when it refuses its input.
    pub fn refusal(&self, arguments: &str) -> String {
        let outcome = run_in(self.path(), arguments);
        assert_eq!(outcome.code, 2, "{arguments}: {}", outcome.stderr);
        outcome.stderr
    }

    /// Leaves the first six tenths of a file.
    pub fn cut_off(&self, name: &str) {
        let bytes = std::fs::read(self.path().join(name)).unwrap();
        std::fs::write(self.path().join(name), &bytes[..bytes.len() * 6 / 10]).unwrap();
    }

    pub fn path(&self) -> &Path {
        self.0.path()
    }

    pub fn write(&self, name: &str, text: &str) {
        std::fs::write(self.path().join(name), text).unwrap();
    }

    pub fn read(&self, name: &str) -> String {
        std::fs::read_to_string(self.path().join(name)).unwrap()
    }

    pub fn result(&self, arguments: &str) -> Value {
        let outcome = run_in(self.path(), &format!("{arguments} --json"));
        assert_eq!(outcome.code, 0, "{arguments}: {}", outcome.stderr);
        serde_json::from_str(&outcome.stdout).unwrap()
    }

    /// The properties of each exported feature of one kind.
    pub fn features(&self, flags: &str, kind: &str) -> Vec<Value> {
        self.result(&format!("export {flags} --out map.geojson"));
        let file: Value = serde_json::from_str(&self.read("map.geojson")).unwrap();
        let all = file["features"].as_array().unwrap().iter().map(|feature| feature["properties"].clone());
        all.filter(|it| it["kind"] == kind).collect()
    }

    /// Writes the Terrarium tiles around the origin, and gives the flags that name them.
    pub fn terrain_tiles(&self, altitude: impl Fn(Point) -> f64) -> String {
        use std::f64::consts::{PI, TAU};
        const ACROSS: f64 = (1 << 14) as f64;
        let middle = [(ORIGIN[1] + 180.0) / 360.0, 0.5 - ORIGIN[0].to_radians().tan().asinh() / TAU]
            .map(|it| (it * ACROSS).round());
        let write = |[x, y]: [f64; 2]| {
            let pixel = |index: u32| {
                let [column, row] = [(x, index % 256), (y, index / 256)]
                    .map(|(tile, at)| (tile + (f64::from(at) + 0.5) / 256.0) / ACROSS);
                let [latitude, longitude] = [(PI - TAU * row).sinh().atan().to_degrees(), column * 360.0 - 180.0];
                let metres = altitude([(longitude - ORIGIN[1]) * DEGREE[1], (latitude - ORIGIN[0]) * DEGREE[0]]);
                let [_, red, green, blue] = (((metres + 32_768.0) * 256.0) as u32).to_be_bytes();
                [red, green, blue]
            };
            let name = format!("14-{x}-{y}.png");
            let mut encoder = png::Encoder::new(std::fs::File::create(self.path().join(&name)).unwrap(), 256, 256);
            encoder.set_color(png::ColorType::Rgb);
            encoder
                .write_header()
                .unwrap()
                .write_image_data(&(0..256 * 256).flat_map(pixel).collect::<Vec<u8>>())
                .unwrap();
            format!("--elevation {name}")
        };
        [[-1.0, -1.0], [0.0, -1.0], [-1.0, 0.0], [0.0, 0.0]]
            .map(|[x, y]| write([middle[0] + x, middle[1] + y]))
            .join(" ")
    }

    /// Writes `heights.asc` in degrees, with a sample about every 20 m as far as `reach`.
    pub fn survey(&self, reach: f64, altitude: impl Fn(Point) -> f64) {
        const CELL: f64 = 0.0002;
        let [rows, columns] = DEGREE.map(|metres| (reach / metres / CELL) as i32);
        let [south, west] = [ORIGIN[0] - f64::from(rows) * CELL, ORIGIN[1] - f64::from(columns) * CELL];
        let mut text = format!("ncols {}\nnrows {}\n", 2 * columns + 1, 2 * rows + 1);
        writeln!(text, "xllcenter {west}\nyllcenter {south}\ncellsize {CELL}").unwrap();
        for north in (-rows..=rows).rev().map(|row| f64::from(row) * CELL * DEGREE[0]) {
            let row = (-columns..=columns).map(|column| altitude([f64::from(column) * CELL * DEGREE[1], north]));
            writeln!(text, "{}", row.map(|it| format!("{it:.2}")).collect::<Vec<_>>().join(" ")).unwrap();
        }
        self.write("heights.asc", &text);
        self.write("heights.prj", WGS84);
    }
}

pub const WGS84: &str = r#"GEOGCS["GCS_WGS_1984",DATUM["D_WGS_1984",SPHEROID["WGS_1984",6378137.0,298.257223563]],PRIMEM["Greenwich",0.0],UNIT["Degree",0.0174532925199433]]"#;

#[track_caller]
pub fn assert_near(found: impl Into<Value>, wanted: f64, within: f64) {
    let found = found.into().as_f64().unwrap_or(f64::NAN);
    assert!((found - wanted).abs() <= within, "{found} is not within {within} of {wanted}");
}
