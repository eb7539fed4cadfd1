//! One frame: a title, the map or a slice or both, what is under the cursor, and a legend.

use borough_core::cli::WorldFlags;
use borough_core::{Atlas, ChunkPos, InputError, MEGACHUNK_SIDE, MegachunkPos, printable};
use glam::{DVec2, IVec3};
use ratatui::buffer::Buffer;
use ratatui::layout::{Constraint, Layout, Position, Rect};
use ratatui::style::{Modifier, Style};

use crate::ink::Ink;
use crate::view::{Kind, Layer, Options, Projection, View};
use crate::{map, slice};

pub struct Inspector {
    atlas: Atlas,
    pub view: View,
    pub ink: Ink,
}

impl Inspector {
    pub fn new(options: &Options, flags: &WorldFlags) -> Result<Self, InputError> {
        let (mut atlas, centre) = (Atlas::new(flags.scenario()?), flags.centre());
        let layer = options.jfa_pass.map_or(options.layer, Layer::Flood);
        if matches!(layer, Layer::Octave(number) if atlas.land().octave(number - 1, centre).is_none()) {
            return Err(InputError::new(format!("there is no {layer}; `terrain.octaves` says how many there are"))
                .within("--layer"));
        }
        if let Layer::Flood(pass) = layer {
            let last = atlas.megachunk(MegachunkPos::containing(centre)).flood_passes() - 1;
            if pass > last {
                return Err(InputError::new(format!("the passes are 0 to {last}")).within("--jfa-pass"));
            }
        }
        let diameter = flags.radius(f64::INFINITY, "")?.map(|radius| 2.0 * radius);
        let span = diameter.or(flags.megachunk().map(|_| f64::from(MEGACHUNK_SIDE) + 4.0));
        let y = options.y.map(i32::from).or(flags.height().map(|y| y.min(255.0) as i32));
        let view = View { kind: options.view, layer, centre, y, zoom: options.zoom, span, has_grid: true };
        Ok(Self { atlas, view, ink: Ink::from_environment(options.ascii) })
    }

    /// The block at the cursor.
    pub fn cursor(&mut self) -> IVec3 {
        let column = self.view.centre.floor().as_ivec2();
        let mut ground = || self.atlas.megachunk(MegachunkPos::containing(self.view.centre)).column(column).height();
        IVec3::new(column.x, self.view.y.unwrap_or_else(|| ground() as i32 + 1), column.y)
    }

    /// With `hints` it is the live screen, where a slice has the map above it. Gives the cursor's place on the map.
    pub fn draw(&mut self, buffer: &mut Buffer, hints: Option<&str>) -> Option<Position> {
        let line = |is_shown: bool| Constraint::Length((is_shown && buffer.area.height > 8).into());
        let rows = [line(true), Constraint::Fill(1), line(true), line(true), line(hints.is_some())];
        let [title, picture, status, legend, keys] = Layout::vertical(rows).areas(buffer.area);
        let shares = match (self.view.kind, hints) {
            (Kind::Map, _) => [100, 0],
            (_, None) => [0, 100],
            _ => [45, 55],
        };
        let [map_area, slice_area] = Layout::vertical(shares.map(Constraint::Percentage)).areas(picture);
        let (zoom, cursor) = (self.view.zoom_in(picture), self.cursor());
        self.view.zoom = Some(zoom);
        let projection = Projection::new(map_area, self.view.centre, zoom);
        if !map_area.is_empty() {
            map::draw(&mut self.atlas, &self.view, projection, self.ink, buffer);
        }
        slice::draw(&mut self.atlas, self.view.kind, cursor, slice_area, self.ink, buffer);

        let subject = match self.view.kind {
            Kind::Map => format!("{}, {zoom} m a column", self.view.layer),
            Kind::SliceX => format!("slice at x = {}, looking east", cursor.x),
            Kind::SliceY => format!("slice at y = {}, from above", cursor.y),
            Kind::SliceZ => format!("slice at z = {}, looking north", cursor.z),
        };
        let heading =
            format!("Borough | {} seed {} | {subject}", self.atlas.scenario().base(), self.atlas.scenario().seed());
        let key = if self.view.kind == Kind::Map { map::legend(self.view.layer) } else { slice::LEGEND };
        let (about, bar) = (self.describe(self.view.centre), Style::new().add_modifier(Modifier::REVERSED));
        for (area, text, style) in [
            (title, &*heading, bar),
            (status, &about, Style::new()),
            (legend, key, Style::new()),
            (keys, hints.unwrap_or(""), bar),
        ] {
            self.write(buffer, area, text, style);
        }
        projection.position(self.view.centre)
    }

    fn write(&self, buffer: &mut Buffer, area: Rect, text: &str, style: Style) {
        let text: String =
            printable(text).chars().map(|c| if c.is_ascii() || self.ink.is_unicode { c } else { '?' }).collect();
        if !area.is_empty() {
            buffer.set_style(area, style);
            buffer.set_stringn(area.x, area.y, text, area.width.into(), style);
        }
    }

    fn describe(&mut self, point: DVec2) -> String {
        let (at, chunk, megachunk) =
            (point.floor().as_ivec2(), ChunkPos::containing(point), MegachunkPos::containing(point));
        let plan = self.atlas.megachunk(megachunk);
        let (column, lot) = (plan.column(at), map::lot_at(&plan, point));
        let street = plan.streets().into_iter().find(|street| street.distance_to(point.floor() + 0.5) < 0.0);
        let vacant = plan.owner(at).vacant.iter().find(|vacant| vacant.contains(point));
        let here = match (lot.map(|lot| (lot.purpose.name(), &lot.building)), street, vacant) {
            (Some((purpose, Some(building))), ..) => {
                format!("{purpose}: {}, {} floors", building.style.name(), building.floors)
            }
            (Some((purpose, None)), ..) => purpose.to_owned(),
            (_, Some(street), _) => format!("{}, {} m wide", street.class.name(), street.width),
            (.., Some(vacant)) => format!("unbuilt: {}", vacant.reason.explanation()),
            _ => column.cover.name().to_owned(),
        };
        let (height, biome) = (column.height(), column.biome.name());
        format!(
            "{},{} y {height} | chunk {},{} | megachunk {},{} | {biome} | {here}",
            at.x, at.y, chunk.x, chunk.z, megachunk.x, megachunk.z
        )
    }
}
