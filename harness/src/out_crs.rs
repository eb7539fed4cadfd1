//! `--out-crs`: the coordinate system that an export lies in.

use borough_core::space::Bounds;
use borough_core::study::export::{Globe, Grid};
use borough_core::town::import::Crs;
use borough_core::{InputError, Scenario};

#[derive(clap::Args)]
pub struct OutCrs {
    /// The coordinate system of a .gpkg, .city.json, .dxf or .tif [default: the scenario's `out_crs`, or the grid of its inputs]
    #[arg(long, value_name = "EPSG:N")]
    out_crs: Option<String>,
}

impl OutCrs {
    pub fn is_given(&self) -> bool {
        self.out_crs.is_some()
    }

    /// That of the flag, or else the scenario's, if either has one. Without a place on Earth, no grid can be told where to lie.
    pub fn grid(
        &self,
        scenario: &Scenario,
        globe: &Globe,
        has_a_place: bool,
        bounds: Bounds,
    ) -> Result<Option<Grid>, InputError> {
        let source = if self.is_given() { "--out-crs" } else { "`out_crs`" };
        let find = || {
            let named = self.out_crs.as_deref().map(Crs::named).transpose()?.map(|crs| crs.code().unwrap_or(4326));
            match named.or(scenario.out_crs()) {
                Some(_) if !has_a_place => Err(InputError::new(
                    "this world has no place on Earth; give it one with `site.latitude_deg` and `site.longitude_deg`",
                )),
                code => code.map(|code| Grid::new(code, globe, bounds)).transpose(),
            }
        };
        find().map_err(|error| error.within(source))
    }
}
