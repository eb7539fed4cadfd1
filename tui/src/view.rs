//! What is looked at, and how closely.

use std::fmt;

use borough_core::cli::parse_number;
use borough_core::space::MAX_HEIGHT;
use borough_core::study::measure::TravelMode;
use borough_core::{Bounds, MegachunkPlan, Plot, Use, WORLD_REACH};
use glam::{DVec2, DVec3};
use ratatui::layout::{Position, Rect};

/// The most metres across one character cell.
pub const WIDEST_ZOOM: f64 = 512.0;

#[derive(clap::Args)]
#[command(next_help_heading = "View")]
pub struct Options {
    /// The map, or a slice at one x, y or z
    #[arg(long, global = true, value_enum, default_value_t = Kind::Map)]
    pub view: Kind,
    /// What the map shows: surface, height, octave-N, octaves, biome, cells, streets, graph, lots, floors, walk, sun, daylight, and reach-walk, -cycle, -car and -transit
    #[arg(long, global = true, value_name = "NAME", default_value = "surface", value_parser = Layer::parse)]
    pub layer: Layer,
    /// Shows the graph layer, and lists the walk from a home to a shop, school, clinic or park [default: the longest]
    #[arg(long, global = true, value_name = "TO", value_parser = parse_destination, conflicts_with_all = ["jfa_pass", "step"])]
    pub route: Option<Use>,
    /// Shows which site jump flooding had brought to each place after this pass; 0 is the seeds
    #[arg(long, global = true, value_name = "N")]
    pub jfa_pass: Option<usize>,
    /// Shows the neighbourhood at the cursor after so many steps of its making
    #[arg(long, global = true, value_name = "N", conflicts_with = "jfa_pass")]
    pub step: Option<usize>,
    /// The height of slice-y, and the middle of the other slices [default: just above the ground]
    #[arg(long, global = true, value_name = "N", allow_hyphen_values = true, value_parser = clap::value_parser!(i32).range(0..i64::from(MAX_HEIGHT)))]
    pub y: Option<i32>,
    /// Metres across one character of the map, from 1 to 512; a character is twice as tall [default: 2]
    #[arg(long, global = true, value_name = "M", allow_hyphen_values = true, value_parser = |text: &str| parse_number(text, 1.0..=WIDEST_ZOOM))]
    pub zoom: Option<f64>,
    /// Uses 7-bit characters only, as a locale without UTF-8 does
    #[arg(long, global = true)]
    pub ascii: bool,
}

fn parse_destination(name: &str) -> Result<Use, &'static str> {
    let found = Plot::DESTINATIONS.into_iter().find(|it| it.name().eq_ignore_ascii_case(name));
    found.ok_or("expected shop, school, clinic or park")
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
pub enum Kind {
    Map,
    SliceX,
    SliceY,
    SliceZ,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Layer {
    Surface,
    Height,
    /// Counted from 1.
    Octave(usize),
    Octaves,
    Biome,
    Cells,
    Streets,
    /// The nodes and edges of the street graph, and the routes from a home.
    Graph,
    Lots,
    Floors,
    /// Minutes on foot from the cursor.
    Walk,
    /// Hours of it on the ground at the equinox.
    Sun,
    /// The sky that each wall's darkest window sees, and the windows that a drawing harms.
    Daylight,
    /// Minutes from the cursor by a mode, over some kilometres.
    Reach(TravelMode),
    /// A pass of jump flooding.
    Flood(usize),
    /// The neighbourhood at the cursor, after so many steps of its making.
    Making(usize),
}

impl Layer {
    const NAMED: [(&str, Self); 16] = [
        ("surface", Self::Surface),
        ("streets", Self::Streets),
        ("lots", Self::Lots),
        ("floors", Self::Floors),
        ("walk", Self::Walk),
        ("sun", Self::Sun),
        ("graph", Self::Graph),
        ("cells", Self::Cells),
        ("biome", Self::Biome),
        ("height", Self::Height),
        ("octaves", Self::Octaves),
        ("daylight", Self::Daylight),
        ("reach-walk", Self::Reach(TravelMode::Walk)),
        ("reach-cycle", Self::Reach(TravelMode::Cycle)),
        ("reach-car", Self::Reach(TravelMode::Car)),
        ("reach-transit", Self::Reach(TravelMode::Transit)),
    ];

    fn parse(name: &str) -> Result<Self, &'static str> {
        let name = name.to_lowercase();
        let octave = name.strip_prefix("octave-").and_then(|number| number.parse().ok()).filter(|&number| number > 0);
        let named = Self::NAMED.iter().find(|(known, _)| *known == name).map(|(_, layer)| *layer);
        named.or(octave.map(Self::Octave)).ok_or(
            "expected surface, height, octave-N (from 1), octaves, biome, cells, streets, graph, lots, floors, walk, sun, daylight, reach-walk, reach-cycle, reach-car or reach-transit",
        )
    }

    pub fn next(self) -> Self {
        let index = Self::NAMED.iter().position(|(_, layer)| *layer == self);
        Self::NAMED[index.map_or(0, |index| (index + 1) % Self::NAMED.len())].1
    }
}

impl fmt::Display for Layer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Octave(number) => write!(f, "octave-{number}"),
            Self::Flood(pass) => match MegachunkPlan::flood_jump(*pass) {
                0 => write!(f, "flood pass 0 of {}, the seeds", MegachunkPlan::FLOOD_PASSES - 1),
                jump => write!(f, "flood pass {pass} of {}, jump {jump} m", MegachunkPlan::FLOOD_PASSES - 1),
            },
            Self::Making(_) => f.write_str("making"),
            _ => f.write_str(Self::NAMED.iter().find(|(_, layer)| layer == self).map_or("", |(name, _)| name)),
        }
    }
}

impl Kind {
    pub fn next(self) -> Self {
        match self {
            Self::Map => Self::SliceZ,
            Self::SliceX => Self::SliceY,
            Self::SliceY => Self::Map,
            Self::SliceZ => Self::SliceX,
        }
    }
}

/// Which borders are drawn over the map.
#[derive(Clone, Copy, PartialEq)]
pub enum Grid {
    Megachunks,
    Both,
    None,
}

impl Grid {
    pub fn next(self) -> Self {
        match self {
            Self::Megachunks => Self::Both,
            Self::Both => Self::None,
            Self::None => Self::Megachunks,
        }
    }
}

#[derive(Clone, Copy, PartialEq)]
pub struct View {
    pub kind: Kind,
    pub layer: Layer,
    /// Where the listed walk leads. `None` is the longest.
    pub route: Option<Use>,
    /// The cursor, which is in the middle of the picture.
    pub centre: DVec2,
    /// `None` follows the ground.
    pub y: Option<i32>,
    /// Metres across one character. `None` until a size is known to fit `span` into.
    pub zoom: Option<f64>,
    pub span: Option<f64>,
    pub grid: Grid,
    /// Rows of a slice for each block.
    pub scale: u16,
}

impl View {
    pub fn zoom_in(&self, area: Rect) -> f64 {
        let across = f64::from(area.width.min(area.height.saturating_mul(2)).max(1));
        self.zoom.or(self.span.map(|span| (span / across).ceil())).unwrap_or(2.0).clamp(1.0, WIDEST_ZOOM)
    }

    /// Turns to the graph layer, or if that shows, to the next of its routes.
    pub fn next_route(&mut self) {
        if std::mem::replace(&mut self.layer, Layer::Graph) == Layer::Graph {
            let now = Plot::DESTINATIONS.iter().position(|&it| Some(it) == self.route);
            self.route = Plot::DESTINATIONS.get(now.map_or(0, |index| index + 1)).copied();
        }
    }

    pub fn pan(&mut self, metres: DVec2) {
        let reach = DVec2::splat(WORLD_REACH.into());
        self.centre = (self.centre + metres).clamp(-reach, reach);
    }

    pub fn climb(&mut self, from: i32, blocks: i32, ceiling: i32) {
        self.y = Some((from + blocks).clamp(0, ceiling - 1));
    }
}

/// Lays a part of the world over character cells, which are twice as tall as they are wide.
#[derive(Clone, Copy, PartialEq)]
pub struct Projection {
    pub area: Rect,
    /// The metres that one cell covers.
    pub cell: DVec2,
    corner: DVec2,
}

impl Projection {
    /// Cells lie on a lattice of the world, so that panning moves the picture without changing it.
    pub fn new(area: Rect, centre: DVec2, zoom: f64) -> Self {
        let cell = DVec2::new(zoom, 2.0 * zoom);
        let middle = DVec2::new((area.width / 2).into(), (area.height / 2).into());
        Self { area, cell, corner: ((centre / cell).floor() - middle) * cell }
    }

    pub fn bounds(&self) -> Bounds {
        Bounds::new(self.corner, self.corner + DVec2::new(self.area.width.into(), self.area.height.into()) * self.cell)
    }

    /// The ground under a cell.
    pub fn ground(&self, at: Position) -> Bounds {
        let corner = self.corner + DVec2::new((at.x - self.area.x).into(), (at.y - self.area.y).into()) * self.cell;
        Bounds::new(corner, corner + self.cell)
    }

    pub fn position(&self, point: DVec2) -> Option<Position> {
        let at = ((point - self.corner) / self.cell).floor();
        let is_inside = at.min_element() >= 0.0 && at.x < self.area.width.into() && at.y < self.area.height.into();
        is_inside.then(|| Position::new(self.area.x + at.x as u16, self.area.y + at.y as u16))
    }
}

/// Lays a slice over character cells. A block is `scale` rows high, and twice as many characters wide.
#[derive(Clone, Copy, PartialEq)]
pub struct Cut {
    pub area: Rect,
    /// The ways that run right and down on the screen.
    axes: [DVec3; 2],
    /// The middle of the cursor's block.
    middle: DVec3,
    scale: f64,
}

impl Cut {
    pub fn new(area: Rect, view: &View, y: i32) -> Self {
        let axes = match view.kind {
            Kind::SliceX => [DVec3::Z, DVec3::NEG_Y],
            Kind::SliceY => [DVec3::X, DVec3::Z],
            Kind::SliceZ | Kind::Map => [DVec3::X, DVec3::NEG_Y],
        };
        let middle = DVec3::new(view.centre.x, y.into(), view.centre.y).floor() + 0.5;
        Self { area, axes, middle, scale: view.scale.into() }
    }

    /// The point in the middle of a cell.
    pub fn point(&self, at: Position) -> DVec3 {
        let place = (DVec2::new(at.x.into(), at.y.into()) + 0.5 - self.origin()) / self.cells_a_block();
        self.middle + self.axes[0] * place.x + self.axes[1] * place.y
    }

    /// From the middle of a cell to the corner of the thin box that it shows.
    pub fn half_a_cell(&self) -> DVec3 {
        let half = 0.5 / self.cells_a_block();
        (self.axes[0] * half.x + self.axes[1] * half.y).abs().max(DVec3::splat(0.001))
    }

    /// How far right and how far down a direction points.
    pub fn on_screen(&self, direction: DVec3) -> DVec2 {
        self.axes.map(|axis| axis.dot(direction)).into()
    }

    /// The cells whose middles a box covers, or else the one that it is in.
    pub fn cells_of(&self, from: DVec3, to: DVec3) -> Rect {
        let place = |point: DVec3| {
            self.origin() + DVec2::from(self.axes.map(|axis| axis.dot(point - self.middle))) * self.cells_a_block()
        };
        let Bounds { min, max } = Bounds::new(place(from), place(to));
        let first = DVec2::select(min.round().cmplt(max.round()), min.round(), min.floor());
        let count = (max.round() - min.round()).max(DVec2::ONE);
        let [first, end] = [first, first + count]
            .map(|it| it.clamp(DVec2::ZERO, DVec2::splat(f64::from(u16::MAX) / 2.0)).as_u16vec2());
        Rect::new(first.x, first.y, end.x - first.x, end.y - first.y).intersection(self.area)
    }

    fn cells_a_block(&self) -> DVec2 {
        DVec2::new(2.0, 1.0) * self.scale
    }

    /// Where the middle of the cursor's block is. Blocks begin and end with cells.
    fn origin(&self) -> DVec2 {
        let cursor =
            DVec2::new((self.area.x + self.area.width / 2).into(), (self.area.y + self.area.height / 2).into());
        cursor + if self.scale == 1.0 { DVec2::new(1.0, 0.5) } else { DVec2::ZERO }
    }
}
