//! Finds the EPSG code of a `.prj` file. Esri's programs write no code into it, and have names of their own.

use glam::DVec2;

use super::{Crs, element, quoted, tables};

pub(super) const WEB_MERCATOR: u16 = 3857;

/// The system that EPSG has for the text of a level one. `as_written` is what the text itself comes to, if that is anything.
pub(super) fn identified(text: &str, as_written: Option<&Crs>) -> Option<Crs> {
    /// How alike two names must be, from 0 to 1, where nothing else can be compared.
    const ALIKE: f64 = 0.4;
    let is_web_mercator = text.contains("Mercator_Auxiliary_Sphere");
    if let Some(code) = code_in(text).or(is_web_mercator.then_some(WEB_MERCATOR)) {
        return Crs::of_code(code).ok();
    }
    let numbers = numbers_of(text)?;
    let name = letters_of(quoted(text)?);
    let mut candidates: Vec<(f64, u16)> = Vec::new();
    for code in 2000..=32_767 {
        let Some(theirs) = tables::well_known_text(code).filter(|theirs| theirs.starts_with("PROJCS")) else {
            continue;
        };
        if numbers_of(theirs).is_some_and(|theirs| theirs == numbers) {
            candidates.push((strsim::sorensen_dice(&name, &letters_of(quoted(theirs)?)), code));
        }
    }
    candidates.sort_by(|a, b| b.0.total_cmp(&a.0));
    candidates.into_iter().find_map(|(likeness, code)| {
        Crs::of_code(code).ok().filter(|crs| as_written.map_or(likeness > ALIKE, |own| lie_alike(own, crs, text)))
    })
}

/// The code with which a text ends.
pub(super) fn code_in(text: &str) -> Option<u16> {
    let start =
        ["AUTHORITY[\"EPSG\",", "ID[\"EPSG\","].iter().filter_map(|head| Some(text.rfind(head)? + head.len())).max()?;
    text[start..].trim_end().strip_suffix("]]")?.trim_matches([' ', '"']).parse().ok()
}

/// What decides a grid, whoever wrote it down: its ellipsoid, its unit, and those parameters that do something.
fn numbers_of(text: &str) -> Option<Vec<i64>> {
    let number_at = |element: &str, place: usize| element.split([',', ']']).nth(place)?.trim().parse::<f64>().ok();
    let parameters = text.split("PARAMETER[").skip(1).filter_map(|parameter| number_at(parameter, 1));
    let mut numbers: Vec<i64> = parameters
        .filter(|&it| it != 0.0 && it != 1.0)
        .map(|it| (it * if it.abs() > 1000.0 { 10.0 } else { 1e6 }).round() as i64)
        .collect();
    numbers.sort_unstable();
    numbers.dedup();
    let ellipsoid = element(text, &["SPHEROID"])?;
    let unit = &text[text.rfind("UNIT[")?..];
    let sizes = [number_at(ellipsoid, 1)?, number_at(ellipsoid, 2)? * 1e6, number_at(unit, 1)? * 1e8];
    (!numbers.is_empty()).then(|| numbers.into_iter().chain(sizes.map(|it| it.round() as i64)).collect())
}

/// `ETRS_1989` and `ETRS89` are one name.
fn letters_of(name: &str) -> String {
    name.to_lowercase().replace("_19", "").replace(" 19", "").replace(|it: char| !it.is_ascii_alphanumeric(), "")
}

/// Whether two systems put a point of the grid in one place. Datums that share an ellipsoid may lie hundreds of metres apart.
fn lie_alike(one: &Crs, other: &Crs, text: &str) -> bool {
    /// In degrees, which is about ten metres.
    const NEAR: f64 = 1e-4;
    let text = text.to_lowercase();
    let parameter = |name: &str| text.split_once(name)?.1.split([',', ']']).nth(1)?.trim().parse::<f64>().ok();
    let point = DVec2::from(["false_easting", "false_northing"].map(|name| parameter(name).unwrap_or(0.0))) + 1000.0;
    // Copies, since a system keeps the shift that suits its first point.
    let [one, other] = [one, other].map(|crs| crs.clone().to_degrees(point));
    one.zip(other).is_some_and(|(one, other)| one.distance(other) < NEAR)
}
