//! A GIS's own layers, which have no tags to say what their features are. Polygons are buildings there, and lines are streets.

use borough_space::document::{InputError, choose};

use super::columns::Columns;
use super::feature::{Feature, Form};
use crate::import::layers::Layer;
use crate::import::tags::{kind_of_highway, number};
use crate::import::{Findings, Import};

/// Words in the names of layers: of buildings, of streets, and of what is neither.
const BUILDINGS: &str = "build bldg footprint house bati bâti gebaeude gebäude gebouw pand edifici bygg budyn";
const STREETS: &str = "road street highway path route voie voirie strasse straße weg calle strad";
const OTHERS: &str = "parcel plot cadast boundar border zone zoning district ward landuse land_use water river contour rail \
    tree park green flood site redline";
/// Names that a message lists.
const LISTED: usize = 20;

fn says(name: &str, words: &str) -> bool {
    let name = name.to_lowercase();
    words.split(' ').any(|word| name.contains(word))
}

fn listed<'a>(names: impl Iterator<Item = &'a str>) -> String {
    let names: Vec<&str> = names.take(LISTED).collect();
    if names.is_empty() { "it has none".into() } else { names.join(", ") }
}

/// The layers of one file that are read: those that are named, or its only one, or else those that tell of a town.
pub(super) fn chosen(layers: Vec<Layer>, import: &Import, notes: &mut Vec<String>) -> Result<Vec<Layer>, InputError> {
    let is_named = |layer: &Layer| import.layers.iter().any(|name| choose("layer", name, [(&*layer.name, ())]).is_ok());
    let tells_of_a_town = |layer: &Layer| {
        let mut columns = Columns::new(&import.columns);
        for column in &layer.columns {
            columns.add(column);
        }
        columns.have_classes() || columns.have_heights() || says(&layer.name, BUILDINGS) || says(&layer.name, STREETS)
    };
    if layers.len() == 1 {
        return Ok(layers);
    } else if layers.iter().any(is_named) {
        return Ok(layers.into_iter().filter(is_named).collect());
    }
    let (taken, left): (Vec<Layer>, Vec<Layer>) = layers.into_iter().partition(tells_of_a_town);
    let names = listed(left.iter().map(|layer| &*layer.name));
    if taken.is_empty() {
        let cause = format!(
            "which of its layers ({names}) hold buildings or streets? Name them with `borough-harness import --source-layer NAME`"
        );
        return Err(InputError::new(cause));
    }
    if !left.is_empty() {
        notes.push(format!("layers left out: {names}; --source-layer NAME takes one"));
    }
    Ok(taken)
}

/// Gives each feature the class that its shape implies.
pub(super) fn classify(
    features: &mut [Feature],
    title: &str,
    name: &str,
    columns: &Columns<'_>,
    is_in_feet: bool,
    findings: &mut Findings,
) -> Result<(), InputError> {
    let has_polygons = features.iter().any(|feature| feature.form == Form::Area);
    let has_heights = columns.have_heights() || features.iter().any(|feature| feature.solid.is_some());
    let are_buildings = has_heights || columns.are_named() || says(name, BUILDINGS);
    if has_polygons && !are_buildings && says(name, STREETS) {
        findings.notes.push(format!("{title}: its polygons are left out, since a street is read from its centre line"));
    } else if has_polygons && !are_buildings && (says(name, OTHERS) || are_mostly_large(features)) {
        let cause = format!(
            "its polygons do not seem to be buildings. A site's boundary goes into a scenario as its `drawing`. If they are \
             buildings, say what its columns ({}) hold with `borough-harness import --column height=COLUMN`",
            listed(columns.names())
        );
        return Err(InputError::new(cause).within(title));
    } else if has_polygons && !has_heights {
        findings.warnings.push(format!(
            "{title}: no column ({}) has a usual name for heights or floors, so those are guessed; name one with \
             `borough-harness import --column height=COLUMN`",
            listed(columns.names())
        ));
    }
    let takes_polygons = are_buildings || !says(name, STREETS);
    let is_in_feet = is_in_feet && !columns.have_heights_in_metres();
    if is_in_feet && has_heights {
        findings.notes.push(format!("{title}: heights are taken for feet, as on its grid"));
    }
    for Feature { tags, form, .. } in features {
        match form {
            Form::Area if takes_polygons && (!tags.has_a_class() || tags.has("highway")) => {
                let kind = tags.get("building").or(tags.get("borough:class")).unwrap_or("yes").to_owned();
                tags.add("building", &kind);
                let feet = tags.get("height").and_then(number).filter(|_| is_in_feet);
                if let Some(feet) = feet {
                    tags.add("height", &format!("{feet} ft"));
                }
            }
            Form::Line | Form::Loop if !tags.has_a_class() || tags.has("highway") || tags.has("building") => {
                tags.add("building", "no");
                let kinds = ["highway", "borough:class"].map(|key| tags.text(key));
                let kind =
                    kinds.into_iter().find(|kind| kind_of_highway(kind).is_some()).unwrap_or("residential").to_owned();
                tags.add("highway", &kind);
            }
            _ => {}
        }
    }
    Ok(())
}

/// Whether most polygons are wider than nearly any building is.
fn are_mostly_large(features: &[Feature]) -> bool {
    /// In degrees of latitude, which is about 100 m.
    const LARGE: f64 = 0.0009;
    let polygons = || features.iter().filter(|feature| feature.form == Form::Area);
    2 * polygons().filter(|feature| feature.degrees().size().y > LARGE).count() > polygons().count()
}
