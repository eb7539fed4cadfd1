//! ESRI ASCII grids, with their coordinate system in a `.prj` file beside them.

use std::io::BufRead;
use std::path::Path;

use borough_space::document::{InputError, decode};
use glam::{DVec2, IVec2};
use rustc_hash::FxHashMap;

use super::{Placing, Tile, TileError};
use crate::import::earth::is_on_earth;
use crate::import::extent::Extent;
use crate::import::source::{Text, unreadable};
use crate::import::{Crs, Disk};

const UNKNOWN: &str = "these are not heights: expected GeoTIFF, .hgt, or an ESRI ASCII grid that starts with `ncols`";

pub(super) fn read(
    disk: &Disk,
    path: &Path,
    mut text: Text,
    crs: Option<&Crs>,
    extent: &Extent,
) -> Result<Tile, TileError> {
    let mut header = FxHashMap::<String, f64>::default();
    let mut line = String::new();
    while text.first_mark()?.is_some_and(|byte| byte.is_ascii_alphabetic()) && header.len() < 8 {
        line.clear();
        text.read_line(&mut line).map_err(|_| InputError::new(UNKNOWN))?;
        let entry =
            line.trim().split_once(char::is_whitespace).and_then(|(key, value)| Some((key, number(value.trim())?)));
        let (key, value) = entry.ok_or_else(|| InputError::new(UNKNOWN).on_line(Some(text.line - 1)))?;
        header.insert(key.to_lowercase(), value);
    }
    let value = |key: &str| header.get(key).copied();
    let pair = |[x, y]: [&str; 2]| value(x).zip(value(y)).map(DVec2::from);
    let size = pair(["ncols", "nrows"]).ok_or_else(|| InputError::new(UNKNOWN))?.as_ivec2();
    let lacks = |what: &str| InputError::new(format!("its header lacks {what}"));
    let cell = value("cellsize").map(DVec2::splat).or(pair(["dx", "dy"])).ok_or_else(|| lacks("`cellsize`"))?;
    let south_west =
        pair(["xllcenter", "yllcenter"]).or(pair(["xllcorner", "yllcorner"]).map(|corner| corner + cell / 2.0));
    let first =
        south_west.ok_or_else(|| lacks("`xllcorner` and `yllcorner`"))? + DVec2::Y * cell.y * (f64::from(size.y) - 1.0);
    let crs = crs_of(disk, path, crs, is_on_earth(first) && cell.x < 0.1)?;
    let mut tile = Tile::under(extent, Placing { crs, first, step: cell.with_y(-cell.y), size }, None)?;

    let mut read = 0;
    let all = i64::from(size.x) * i64::from(size.y);
    let void = value("nodata_value");
    loop {
        line.clear();
        let on_this_line = Some(text.line);
        if text.read_line(&mut line).map_err(|error| unreadable(error).on_line(on_this_line))? == 0 {
            let cut_off = InputError::new(format!("the file is cut off after {read} of its {all} heights"));
            return if read < all { Err(cut_off.on_line(on_this_line).into()) } else { Ok(tile) };
        }
        // DOS ended a text with Ctrl-Z.
        for word in line.trim_end_matches('\x1a').split_whitespace() {
            if read == all {
                let cause = format!(
                    "it has more than the {all} heights that `ncols` and `nrows` make, so its rows would be askew"
                );
                return Err(InputError::new(cause).on_line(on_this_line).into());
            }
            let height = number(word)
                .ok_or_else(|| InputError::new(format!("`{word:.40}` is not a height")).on_line(on_this_line))?;
            let cell = IVec2::new((read % i64::from(size.x)) as i32, (read / i64::from(size.x)) as i32);
            tile.set(cell, if Some(height) == void { f32::NAN } else { height as f32 });
            read += 1;
        }
    }
}

/// ArcGIS writes a comma where its user's language has one.
fn number(word: &str) -> Option<f64> {
    word.parse().or_else(|_| word.replace(',', ".").parse()).ok()
}

fn crs_of(disk: &Disk, path: &Path, named: Option<&Crs>, looks_like_degrees: bool) -> Result<Crs, InputError> {
    let own = disk.beside(path, "prj").or_else(|| disk.beside(&path.with_extension(""), "prj")).map(|file| {
        disk.read(&file, 1 << 20)
            .and_then(|bytes| Crs::from_wkt(&decode(&bytes)?))
            .map_err(|error| error.within(file.display()))
    });
    match (own, named) {
        // The flag may be meant for the map's files, so it does not hold for a grid in degrees.
        (Some(Ok(crs)), _) if looks_like_degrees => Ok(crs),
        (None, _) if looks_like_degrees => Crs::degrees(),
        (own, Some(named)) => {
            let height_unit = named.height_unit.or(own.and_then(Result::ok).and_then(|own| own.height_unit));
            Ok(named.clone().with_height_unit(height_unit))
        }
        (Some(Ok(crs)), None) => Ok(crs),
        (Some(Err(error)), None) => Err(error),
        (None, None) => Err(InputError::new(
            "no .prj file beside it names its coordinate system; give that with `borough-harness import --crs EPSG:N`",
        )),
    }
}
