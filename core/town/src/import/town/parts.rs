//! The volumes of one building: its mapped parts, whatever they leave of its outline, and a church's tower.

use borough_space::{Convex, Region, Rng};
use glam::DVec2;

use super::materials;
use super::measures::{FLOOR, Measures};
use super::outlines::Outline;
use super::palettes::{Palette, Swatch};
use super::roofs::{self, OrientedBox};
use super::surveyed::{self, Wing};
use crate::import::shapes::{snapped, without, without_slivers};
use crate::import::tags::Tags;
use crate::layout::{Colours, Material, Part, PartKind, Roof, RoofShape, STOREY, Style, a_shade_of};

/// A part that starts lower than this, in metres, stands on the ground: nobody could walk under it.
const LOWEST_OVERHANG: f64 = 2.4;
/// A church that is mapped higher than this, in metres, has that height only at its tower.
const HIGHEST_NAVE: f64 = 30.0;

/// A part, and where its floors lie among the building's.
pub(super) struct Storeyed {
    pub(super) part: Part,
    /// The floors below it, and those inside its roof.
    pub(super) first_floor: i32,
    pub(super) roof_floors: f64,
}

impl Storeyed {
    /// Counted from the ground, also if it starts above it. A mere roof has none.
    pub(super) fn top_floor(&self) -> i32 {
        let Part { base, eaves, floors, .. } = self.part;
        if eaves - base < 2.0 && base > 0.0 { 0 } else { self.first_floor + floors }
    }

    fn with(mut self, kind: PartKind, shape: Region) -> Self {
        self.part.kind = kind;
        self.part.shape = Some(shape);
        self
    }
}

/// What all parts of a building have in common.
pub(super) struct Composer<'a> {
    pub(super) outline: &'a Outline<'a>,
    pub(super) style: Style,
    /// For whatever has no height of its own.
    pub(super) floors: f64,
    pub(super) roof: RoofShape,
    pub(super) palette: &'static Palette,
    /// For walls that the map says nothing of.
    pub(super) usual_wall: Swatch,
    pub(super) party_walls: &'a [bool],
    /// In degrees north or south.
    pub(super) latitude: f64,
    pub(super) rng: Rng,
}

impl Composer<'_> {
    pub(super) fn compose(&self, mapped: &[Outline<'_>]) -> Vec<Storeyed> {
        let Outline { shape: whole, tags, measures: own, .. } = self.outline;
        match self.style {
            Style::Underground => return Vec::new(),
            _ if let Some(parts) = self.surveyed_parts() => return parts,
            Style::Church if mapped.is_empty() => return self.church(*own),
            _ if mapped.is_empty() => return vec![self.part(whole, tags, *own, self.roof, self.party_walls)],
            _ => {}
        }
        // The building's floors and the height of its highest part give the height of a floor in all its parts.
        let highest =
            mapped.iter().filter_map(|it| Some(it.measures.top? - it.measures.rise.unwrap_or(0.0))).fold(0.0, f64::max);
        let storey = own.floors.map(|floors| highest / floors).filter(|storey| (2.5..5.0).contains(storey));
        let mapped_part = |Outline { id, tags, shape, measures, .. }: &Outline<'_>| {
            let measures = match (measures.floors, measures.top, storey) {
                (None, None, _) => Measures { top: own.top, floors: own.floors, ..*measures },
                (None, Some(top), Some(storey)) => Measures {
                    floors: Some(((top - measures.rise.unwrap_or(0.0)) / storey).round().max(1.0)),
                    first_floor: Some((measures.base / storey).round()),
                    ..*measures
                },
                _ => *measures,
            };
            let mut own = self.part(shape, tags, measures, RoofShape::Flat, &[]);
            if tags.text("building:part") == "roof" {
                own.part.base = own.part.eaves;
            }
            own.with(PartKind::Mapped(id.osm()), shape.clone())
        };
        let mut parts: Vec<Storeyed> = mapped.iter().map(mapped_part).collect();
        parts.extend(self.remainder(*own, &parts.iter().map(|it| &it.part).collect::<Vec<&Part>>()));
        parts
    }

    /// One under each of its roofs, if it was surveyed in three dimensions.
    fn surveyed_parts(&self) -> Option<Vec<Storeyed>> {
        /// A roof that rises by less than this many metres is covered as a flat one is.
        const PITCHED: f64 = 0.8;
        let Outline { shape: whole, tags, measures: own, solid, .. } = self.outline;
        let wings = surveyed::wings(solid.as_ref()?, whole);
        let count = wings.len();
        let highest = wings.iter().map(|wing| wing.height).fold(0.0, f64::max);
        let part = |Wing { ground, eaves, rise, height, is_pitched, sheets }: Wing| {
            let floors = own.floors.map(|floors| (floors * height / highest).round().max(1.0));
            let roof = if is_pitched && rise > PITCHED { RoofShape::Skillion } else { RoofShape::Flat };
            let measures = Measures {
                top: Some(height + rise),
                rise: Some(rise),
                floors,
                roof: Some(roof),
                ..Measures::default()
            };
            let measures = if roof == RoofShape::Flat { Measures { top: Some(height), ..measures } } else { measures };
            let mut own = self.part(&ground, tags, measures, roof, &[]);
            own.part.base = own.part.base.min(eaves);
            own.part.eaves = eaves;
            own.part.roof = Roof::flat(own.part.roof.material);
            if !sheets.is_empty() {
                own.part.roof = Roof { shape: RoofShape::Surveyed, rise, sheets: Some(sheets.into()), ..own.part.roof };
            }
            if count == 1 { own } else { own.with(PartKind::Mapped(None), ground) }
        };
        (count > 0).then(|| wings.into_iter().map(part).collect())
    }

    /// What the mapped parts leave of the outline, and what lies under those that stand on its roof.
    fn remainder(&self, own: Measures, parts: &[&Part]) -> Option<Storeyed> {
        let whole = &self.outline.shape;
        let tags = &self.outline.tags;
        let left = without(whole, parts.iter().flat_map(|part| &part.shape)).and_then(without_slivers);
        // An outline's height is that of its highest part, if it has a part so high.
        let highest = parts.iter().map(|part| part.top()).fold(0.0, f64::max);
        let is_total = own
            .top
            .or(own.floors.map(|floors| floors * FLOOR))
            .is_some_and(|top| top < highest + 1.0 && top > 0.75 * highest);
        let lowest =
            parts.iter().filter(|part| part.base == 0.0 && part.eaves >= FLOOR).map(|part| part.eaves).reduce(f64::min);
        let own = match is_total && lowest.is_some_and(|lowest| lowest < 0.75 * highest) {
            true => Measures { top: lowest, floors: None, ..Measures::default() },
            false if is_total && highest > HIGHEST_NAVE && own.floors.is_none_or(|floors| floors * 5.0 < highest) => {
                Measures { top: None, ..own }
            }
            false => own,
        };
        let eaves = self.part(whole, tags, own, self.roof, &[]).part.eaves;
        let is_mostly_left = left.as_ref().is_some_and(|left| left.area() > 0.2 * whole.area());
        let lower = parts.iter().filter(|part| part.base < eaves - 1.0).flat_map(|part| &part.shape);
        let shape = if is_mostly_left { without(whole, lower).and_then(without_slivers) } else { left }?;
        Some(self.part(&shape, tags, own, self.roof, &[]).with(PartKind::Body, shape))
    }

    /// A nave, and a tower with a spire at its western end or else a dome.
    fn church(&self, own: Measures) -> Vec<Storeyed> {
        /// The least ground of a church with a tower, in m².
        const CHAPEL: f64 = 140.0;
        let whole = &self.outline.shape;
        let tags = &self.outline.tags;
        let frame = OrientedBox::around(&self.outline.shape);
        let spire = own.top.filter(|&top| top > HIGHEST_NAVE);
        let nave = self.part(
            whole,
            tags,
            Measures { top: own.top.filter(|_| spire.is_none()), floors: None, ..own },
            self.roof,
            &[],
        );
        let side = (0.45 * frame.size.y).clamp(5.0, 10.0);
        let westward = frame.axis * -frame.axis.x.signum();
        let has_a_spire = matches!(tags.text("religion"), "christian" | "")
            && !matches!(tags.text("building"), "mosque" | "synagogue" | "temple");
        let farthest = if has_a_spire { (frame.size.x - side) / 2.0 } else { 0.0 };
        let squares = (0..6).map(|step| frame.centre + westward * (farthest - 1.5 * f64::from(step) + side / 2.0));
        let mut squares = squares.map(|front| Convex::rectangle(front, -westward, side, side));
        let fits = |square: &Convex| square.inset(0.8).corners().iter().all(|&corner| whole.contains(corner));
        let Some(square) = squares.find(fits).filter(|_| whole.area() > CHAPEL) else {
            return vec![self.part(whole, tags, Measures { floors: None, ..own }, self.roof, &[])];
        };
        let shape = Region::new([[square.corners().iter().copied().map(snapped).collect::<Vec<DVec2>>()]]);
        let (roof, rise, above) =
            if has_a_spire { (RoofShape::Pyramidal, 2.0 * side, side) } else { (RoofShape::Dome, side / 2.0, 0.0) };
        let top = spire.unwrap_or(nave.part.top() + above + rise);
        let measures =
            Measures { top: Some(top), rise: Some(rise.min(0.4 * top)), roof: Some(roof), ..Measures::default() };
        let tower = self.part(&shape, &Tags::default(), measures, roof, &[]);
        vec![nave, tower.with(if spire.is_some() { PartKind::Body } else { PartKind::Ornament }, shape)]
    }

    fn part(
        &self,
        shape: &Region,
        tags: &Tags,
        measures: Measures,
        usual: RoofShape,
        party_walls: &[bool],
    ) -> Storeyed {
        let base = if measures.base < LOWEST_OVERHANG { 0.0 } else { measures.base };
        let kind =
            measures.roof.unwrap_or(if measures.rise.is_some_and(|rise| rise > 0.0) && usual == RoofShape::Flat {
                RoofShape::Hipped
            } else {
                usual
            });
        let is_pointed = kind.is_pointed();
        let longest_run = if is_pointed || measures.rise.is_some() && self.style.facade().is_hall {
            60.0
        } else if self.style.facade().is_hall {
            14.0
        } else {
            7.5
        };
        let mut roof = roofs::fit(shape, kind, &measures, party_walls, longest_run);
        let floors = measures.floors.unwrap_or(self.floors);
        let usual_rise =
            measures.pitch.filter(|_| kind != RoofShape::Flat).map_or(self.usual_rise(&roof), |pitch| pitch * roof.run);
        let (eaves, rise) =
            match (measures.top.filter(|&top| top > base), measures.rise.filter(|_| kind != RoofShape::Flat)) {
                (Some(top), Some(rise)) => ((top - rise).max(base), rise.min(top - base)),
                (Some(top), None) => {
                    // A guessed roof leaves room for the floors that are mapped.
                    let walls = if is_pointed && base > 0.0 {
                        0.0
                    } else {
                        measures.floors.map_or(FLOOR, |floors| 2.7 * floors - base).max(STOREY.into())
                    };
                    let rise = usual_rise.min(top - base - walls).max(0.0);
                    (top - rise, rise)
                }
                (None, rise) => (self.height_of(floors, shape).max(base + FLOOR), rise.unwrap_or(usual_rise)),
            };
        if rise < 0.5 && measures.roof.is_none() {
            roof = Roof { bearing: roof.bearing, ..Roof::flat(roof.material) };
        }
        let usual_roof = self.palette.roof(self.style, roof.shape, self.rng);
        let (material, roof_colour) = self.finish(tags, materials::mapped_roof, "roof:colour", usual_roof);
        let (wall, wall_colour) = self.finish(tags, materials::mapped_wall, "building:colour", self.usual_wall);
        let storey = match (measures.floors, measures.top) {
            (Some(floors), Some(_)) => eaves / floors,
            (None, Some(_)) if eaves > 40.0 => 3.8,
            (None, Some(_)) => 3.3,
            (_, None) => FLOOR,
        };
        let first_floor = if base == 0.0 { 0.0 } else { measures.first_floor.unwrap_or(base / storey).round() };
        let floors = match (measures.floors, measures.top) {
            (Some(floors), _) => floors - first_floor,
            (None, Some(_)) if self.style.facade().is_hall || self.style == Style::Shed => 1.0,
            (None, Some(_)) => eaves / storey - first_floor,
            (None, None) => floors - first_floor,
        };
        let part = Part {
            kind: PartKind::Body,
            shape: None,
            base: centimetred(if self.style == Style::Canopy { eaves } else { base }),
            eaves: centimetred(eaves),
            floors: floors.round().max(1.0) as i32,
            wall,
            colours: Colours { wall: wall_colour, roof: roof_colour },
            roof: Roof { rise: centimetred(rise), material, ..roof },
        };
        Storeyed { part, first_floor: first_floor as i32, roof_floors: measures.roof_floors }
    }

    /// The material and the colour of a part's walls or roof: its own, or else its building's, or else a shade of the usual.
    fn finish(
        &self,
        tags: &Tags,
        mapped: fn(&Tags) -> Option<Material>,
        colour_key: &str,
        usual: Swatch,
    ) -> (Material, Option<[u8; 3]>) {
        let of = |tags: &Tags| Some((mapped(tags)?, materials::mapped_colour(tags.text(colour_key))));
        let shade = || a_shade_of(usual.colour(), self.rng.with(u8::from(usual.0).into()));
        of(tags).or_else(|| of(&self.outline.tags)).unwrap_or_else(|| (usual.0, Some(shade())))
    }

    /// To the eaves.
    fn height_of(&self, floors: f64, shape: &Region) -> f64 {
        let span = shape.area().sqrt();
        match self.style {
            Style::Church => (0.5 * span).clamp(5.0, 20.0),
            Style::Station if floors < 2.0 => (0.25 * span).clamp(4.0, 12.0),
            Style::Works if floors < 2.0 => (0.2 * span).clamp(4.0, 8.0),
            Style::Canopy => (0.25 * span).clamp(3.0, 5.0),
            Style::Hall | Style::Station | Style::Works => 4.0 * floors,
            Style::Tower => 3.4 * floors,
            _ => FLOOR * floors,
        }
    }

    fn usual_rise(&self, roof: &Roof) -> f64 {
        let slope = match (roof.shape, self.style) {
            (RoofShape::Flat, _) => 0.0,
            (RoofShape::Dome, _) => 1.0,
            (RoofShape::Onion, _) | (RoofShape::Pyramidal | RoofShape::Cone, Style::Church) => 2.2,
            (RoofShape::Sawtooth, _) => 0.35,
            (RoofShape::Skillion, _) => return (0.2 * roof.run).min(3.0),
            (RoofShape::Mansard | RoofShape::Gambrel | RoofShape::Round, _) => 0.55,
            (_, Style::Church) => 1.05,
            (_, Style::Shed | Style::Works) => 0.35,
            _ if self.latitude < 45.0 => 0.5,
            _ => 0.75,
        };
        slope * roof.run
    }
}

/// A length as it will be stored.
fn centimetred(metres: f64) -> f64 {
    (metres * 100.0).round() / 100.0
}
