//! Makes one patch of a city, or the whole of a smaller town, and writes it.

use borough_space::document::InputError;
use borough_space::{Bounds, Window};
use rustc_hash::FxHashSet;

use super::elevation::Tile;
use super::extent::{Extent, Scope};
use super::field::Field;
use super::guess::{self, Guess};
use super::read::{Feature, PackedFeatures, TurnBans};
use super::terrain::{Overview, Terrain};
use super::town::MappedTown;
use super::{Findings, access, merging, shapes};
use crate::basemap::{CROWDING_SPACING, Features, HEIGHT_STEPS, Raster, SPACING, Writer};
use crate::layout::{Fence, Ground};

/// A building's parts may lie so many metres outside the ground that it reaches into.
const OVERHANG: f64 = 300.0;

/// What all patches have in common.
pub(super) struct Whole<'a> {
    pub(super) features: &'a PackedFeatures,
    pub(super) turn_bans: &'a TurnBans,
    pub(super) waters: &'a [Ground],
    pub(super) overview: Option<&'a Overview>,
}

/// What lies in the ground that was asked for.
#[derive(Default)]
pub(super) struct Tally {
    pub(super) buildings: usize,
    /// Those of them that have a guessed height.
    pub(super) guessed: usize,
    pub(super) streets: usize,
    pub(super) has_anything: bool,
}

/// One that has room for all of a town's land.
pub(super) fn writer_for(extent: &Extent) -> Writer {
    let corners = |spacing: f64| -> Window { Field::over(extent.land, spacing, ()).window };
    Writer::new(corners(SPACING), corners(CROWDING_SPACING))
}

/// Gives its terrain, of which a town that is made in one piece has still to take its datum and its altitudes.
pub(super) fn make(
    whole: &Whole<'_>,
    extent: &Extent,
    heights: &[Tile],
    writer: &mut Writer,
    tally: &mut Tally,
    findings: &mut Findings,
) -> Result<Terrain, InputError> {
    let mut town =
        MappedTown::new(guessed_and_placed(whole.features, extent, findings), whole.waters, extent, findings);
    let mut terrain = Terrain::new(&mut town, heights, whole.overview, extent, findings)?;
    access::provide(&mut town, &terrain, findings);
    terrain.deepen_the_waters();

    let steps = HEIGHT_STEPS as f32;
    for (raster, field) in [
        (Raster::Heights, Some(&terrain.heights)),
        (Raster::Altitudes, terrain.altitudes.as_ref()),
        (Raster::Lift, terrain.lift.as_ref()),
    ] {
        let Some(field) = field else { continue };
        writer.add_raster(raster, extent.own, |corner| (field.get(corner).unwrap_or(0.0) * steps) as i32);
    }
    writer.add_raster(Raster::Crowding, extent.own, |corner| town.crowding.percentage_at(corner));
    let mut features = own_features(town, extent);
    for way in &mut features.ways {
        whole.turn_bans.put_on(way);
    }
    tally.add(&features, extent.area);
    writer.add_features(features);
    Ok(terrain)
}

/// The features that it is made of, each once and in the world's centimetres, and a guess for each building.
fn guessed_and_placed(all: &PackedFeatures, extent: &Extent, findings: &mut Findings) -> Vec<(Feature, Option<Guess>)> {
    let [asked, kept] = [guess::REACH, OVERHANG].map(|metres| extent.degrees_within(metres));
    let mut seen = FxHashSet::default();
    let near = all.summaries().filter(|it| it.degrees().touches(asked)).map(|it| all.unpack(it));
    let mut features: Vec<Feature> = near.filter(|feature| seen.insert(feature.fingerprint())).collect();
    let twice = merging::merge(&mut features);
    if twice > 0 {
        findings.notes.push(format!("buildings that a survey has too, counted once with its shape: {twice}"));
    }
    let guesses = guess::all(&features);
    let mut both: Vec<_> = features.into_iter().zip(guesses).filter(|(it, _)| it.degrees().touches(kept)).collect();
    for (feature, _) in &mut both {
        extent.place(feature);
    }
    both
}

/// Those whose middles it owns. Ways have been cut at the seams, and fences are cut here.
fn own_features(town: MappedTown, extent: &Extent) -> Features {
    let MappedTown { mut ways, mut indoors, mut fences, mut houses, mut grounds, mut places, mut props, .. } = town;
    if extent.scope == Scope::Patch {
        for ways in [&mut ways, &mut indoors] {
            ways.retain(|way| extent.owns(Bounds::of(&way.points).centre()));
        }
        houses.retain(|house| extent.owns(house.shape.bounds().centre()));
        grounds.retain(|ground| extent.owns(ground.shape.bounds().centre()));
        places.retain(|place| extent.owns(place.at));
        props.retain(|prop| extent.owns(prop.column.as_dvec2()));
        fences = fences.iter().flat_map(|fence| pieces_within(fence, extent.own)).collect();
    }
    Features { ways, houses, grounds, places, props, indoors, fences }
}

fn pieces_within(fence: &Fence, bounds: Bounds) -> impl Iterator<Item = Fence> {
    shapes::clip(&fence.points, bounds).into_iter().map(|piece| {
        let is_its_end =
            [piece.places.first() == Some(&Some(0)), piece.places.last() == Some(&Some(fence.points.len() - 1))];
        Fence { points: piece.points, gates: [0, 1].map(|end| fence.gates[end] && is_its_end[end]), ..*fence }
    })
}

impl Tally {
    fn add(&mut self, Features { ways, houses, grounds, places, .. }: &Features, area: Bounds) {
        let houses = || houses.iter().filter(|house| shapes::reaches_into(&house.shape, area));
        let ways = || ways.iter().filter(|way| Bounds::of(&way.points).touches(area));
        self.buildings += houses().count();
        self.guessed += houses().filter(|house| house.massed.is_guessed).count();
        self.streets += ways().filter(|way| way.kind.is_street()).count();
        self.has_anything |= self.buildings > 0
            || ways().next().is_some()
            || grounds.iter().any(|ground| ground.shape.bounds().touches(area))
            || places.iter().any(|place| area.contains(place.at));
    }
}
