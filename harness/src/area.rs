//! The flags that say which area a command is about.

use borough_core::cli::WorldFlags;
use borough_core::study::mapped_area::MappedArea;
use borough_core::study::model::Terrain;
use borough_core::{Area, Bounds, InputError, Scenario, printable};

/// The radius within which the presets are compared with real cities, in metres.
pub const DEFAULT_RADIUS: f64 = 600.0;
/// The metres across the largest disc, and so across any area, with room for rounding.
const WIDEST: f64 = 32_000.1;

#[derive(clap::Args)]
pub struct AreaFlags {
    /// Works on the district of this name instead of a disc
    #[arg(long, value_name = "NAME")]
    pub district: Option<String>,
}

impl AreaFlags {
    /// A district is taken from the first scenario that has it, so that all are measured on the same ground.
    pub fn area(&self, scenarios: &[Scenario], flags: &WorldFlags, usual_radius: f64) -> Result<Area, InputError> {
        let district = |name: &String| scenarios.iter().map(|scenario| scenario.district(name)).reduce(Result::or);
        let area = match self.district.as_ref().and_then(district) {
            Some(found) => found.map_err(|error| error.within("--district"))?.clone(),
            None => Area::Disc { centre: flags.centre(), radius: flags.area_radius(usual_radius) },
        };
        if width_of(&area) > WIDEST {
            return Err(InputError::new("a district that is measured may be at most 32 km across").within("--district"));
        }
        Ok(area)
    }

    /// The same for figures, which a real town has only where its map is.
    pub fn mapped_area(&self, scenarios: &[Scenario], flags: &WorldFlags) -> Result<Area, InputError> {
        let area = self.area(scenarios, flags, DEFAULT_RADIUS)?;
        let is_off_the_map = scenarios.iter().all(|scenario| MappedArea::of(scenario, &area).part.is_none());
        match scenarios[0].basemap().map(|town| town.location.bounds()).filter(|_| is_off_the_map) {
            Some(Bounds { min, max }) => Err(InputError::new(format!(
                "the area lies outside the basemap's data, which reaches from {:.0},{:.0} to {:.0},{:.0}",
                min.x, min.y, max.x, max.y
            ))
            .within(if self.district.is_some() { "--district" } else { "--at" })),
            None => Ok(area),
        }
    }

    /// Refuses an area of over `widest` metres across. `purpose` is as in "for .npy".
    pub fn check_width(&self, area: &Area, widest: f64, purpose: &str) -> Result<(), InputError> {
        let width = width_of(area);
        let (cause, flag) = match (area, &self.district) {
            _ if width <= widest + 0.001 => return Ok(()),
            (Area::Disc { radius, .. }, None) => {
                (format!("{radius} is past the limit of {} m", widest / 2.0), "--radius")
            }
            _ => (format!("it is {width:.0} m across, which is past the limit of {widest} m"), "--district"),
        };
        Err(InputError::new(format!("{cause} {purpose}")).within(flag))
    }

    pub fn check_can_be_modelled(&self, area: &Area, purpose: &str) -> Result<(), InputError> {
        self.check_width(area, Terrain::WIDEST, purpose)
    }

    /// The ground in words, such as “within 500 m of 0, 0”.
    pub fn describe(&self, area: &Area) -> String {
        match (&self.district, area) {
            (None, Area::Disc { centre, radius }) => {
                format!("within {radius:.0} m of {:.0}, {:.0}", centre.x, centre.y)
            }
            (name, _) => format!("in the district “{}”", printable(name.as_deref().unwrap_or_default())),
        }
    }
}

pub fn width_of(area: &Area) -> f64 {
    area.bounds().size().max_element()
}

/// Its place in the scenario's list.
pub fn district_named(scenario: &Scenario, name: &str) -> Result<usize, InputError> {
    let area = scenario.district(name).map_err(|error| error.within("--district"))?;
    Ok(scenario.districts().position(|(_, own)| std::ptr::eq(own, area)).expect("it was chosen from them"))
}
