//! The one table of parameters. A row here gives a typed field, validation, `--set`, and a line in the reference.
//! `[2]` after a key says which version of the format brought it. The values are the newest generator's.

use glam::DVec2;

use super::{choices, parameters};
use crate::layout::{CrossSection, Material};

/// In metres: the narrowest lane, and the least that parked cars leave of a carriageway.
const NARROWEST_LANE: f64 = 2.5;
const NARROWEST_DRIVE: f64 = 3.0;

choices! {
    /// The kind of gradient noise.
    Noise { Perlin = "perlin", Simplex = "simplex" }
    /// How the local streets of a neighbourhood are laid out.
    Pattern { Grid = "grid", Organic = "organic", Radial = "radial", CulDeSac = "cul-de-sac", Mixed = "mixed" }
    /// What a carriageway is made of.
    Paving { Asphalt = "asphalt", Cobbles = "cobbles" }
    /// Whether each neighbourhood is drawn by itself, or as part of one network.
    Network { Patchwork = "patchwork", Continuous = "continuous" }
    /// On how many sides of a street cars may stand.
    Parking { None = "none", OneSide = "one-side", BothSides = "both-sides" }
    /// The side of the street that traffic keeps to.
    Driving { AsUsual = "as-usual", Right = "right", Left = "left" }
        /// What lies around a real town.
    Surroundings { Wild = "wild", Plain = "plain" }
        /// Whether buildings are seen and touched as their true shells, or as their blocks.
    Walls { Smooth = "smooth", Blocks = "blocks" }
    /// How the land between streets becomes lots.
    LotMethod { Frontage = "frontage", WholeBlock = "whole-block" }
}

parameters! {
    "terrain.relief_m" relief: f64 = 40.0, 0.0..=120.0, "m", World,
        "Height from the valleys to the hilltops; 0 is level ground at y = 64";
    "terrain.noise" noise: Noise = Noise::Perlin, .., "", World,
        "The noise that shapes the land";
    "terrain.wavelength_m" wavelength: f64 = 512.0, 32.0..=8192.0, "m", World,
        "Wavelength of the first octave of the hills";
    "terrain.octaves" octaves: i32 = 5, 1..=10, "", World,
        "Layers of hills, each about half the size of the one before";
    "terrain.sea_level_m" sea_level: i32 = 60, 0..=160, "m", World,
        "Height of the surface of the sea, the lakes and the rivers";
    "terrain.mountain_ratio" mountain_ratio: f64 = 3.5, 0.0..=5.0, "× relief", World,
        "Height of the mountain ranges";
    "terrain.river_width_m" river_width: f64 = 36.0, 0.0..=150.0, "m", World,
        "Usual width of a river; 0 for none";
    "terrain.plant_density" plant_density: f64 = 1.0, 0.0..=3.0, "× usual", World,
        "Wild trees, bushes and cacti";
    "terrain.smooth" [2] is_smooth: bool = true, .., "", World,
        "Whether streets, paths and lawns slope smoothly and have kerbs, or go in steps of half a block";
    "terrain.fittings" [2] has_fittings: bool = true, .., "", World,
        "Whether towns have slim lamps and trunks, benches, fences, flowers and furnished rooms, or nothing finer than a block";

    "biomes.size_m" biome_size: f64 = 3000.0, 400.0..=50000.0, "m", World,
        "Wavelength of the warmth that decides the biome";
    "biomes.desert_above" desert_above: f64 = 0.3, -2.0..=2.0, "warmth", World,
        "Desert lies where warmth, which runs from -1 to 1, is above this";
    "biomes.taiga_below" taiga_below: f64 = -0.3, -2.0..=2.0, "warmth", World,
        "Taiga lies where warmth is below this; plains lie between";

    "country.trail_width_m" trail_width: f64 = 3.0, 0.0..=8.0, "m", World,
        "Width of the trails on cell edges outside cities; 0 for none";
    "country.road_width_m" country_road_width: f64 = 6.0, 3.0..=12.0, "m", World,
        "Width of the roads between cities";
    "country.farm_belt_m" farm_belt: f64 = 450.0, 0.0..=1000.0, "m", World,
        "Depth of the ring of fields around a city";

    "village.houses_per_km2" houses_per_km2: f64 = 0.0, 0.0..=600.0, "per km²", World,
        "Detached houses along the trails, where the ground allows";
    "village.min_size_m" house_min_size: i32 = 8, 7..=24, "m", World,
        "Least width and depth of such a house";
    "village.max_size_m" house_max_size: i32 = 14, 7..=24, "m", World,
        "Greatest width and depth of such a house";
    "village.max_unevenness_m" house_unevenness: f64 = 2.0, 0.0..=4.0, "m", World,
        "Greatest difference in ground height under such a house";
    "village.villa_floors" villa_floors: i32 = 3, 1..=61, "floors", World,
        "From this height such a house is a flat-roofed villa, and below it a cottage";

    "city.enabled" cities: bool = true, .., "", World,
        "Whether the world has cities";
    "city.radius_m" city_radius: f64 = 800.0, 50.0..=5000.0, "m", City,
        "Mean radius of the first city; the others have 60% to 100% of it";
    "city.gap_m" city_gap: f64 = 1800.0, 500.0..=20000.0, "m", City,
        "Usual distance between the edges of two cities";
    "city.neighbourhood_size_m" neighbourhood_size: f64 = 300.0, 120.0..=800.0, "m", City,
        "Distance between main roads; in a shared grid, the nearest multiple of streets.spacing_m";
    "city.core_share" core_share: f64 = 0.6, 0.0..=1.0, "of the radius", City,
        "Reach of the terraces, shops and blocks; detached houses stand beyond";
    "city.school_spacing_m" school_spacing: f64 = 600.0, 200.0..=5000.0, "m", City,
        "Distance between schools";
    "city.clinic_spacing_m" clinic_spacing: f64 = 800.0, 200.0..=5000.0, "m", City,
        "Distance between clinics";
    "city.park_share" park_share: f64 = 0.08, 0.0..=0.6, "of the land", Neighbourhood,
        "Land given to parks, as far as the streets leave room";
    "city.landmarks" [2] landmarks: bool = true, .., "", City,
        "Whether a city has churches, a market hall, a station and factories, whose heights follow no key";

    "streets.network" [2] network: Network = Network::Continuous, .., "", City,
        "Whether each neighbourhood has winding streets of its own, or named streets run on through crossroads";
    "streets.pattern" pattern: Pattern = Pattern::Mixed, .., "", Neighbourhood,
        "Layout of the local streets";
    "streets.spacing_m" spacing: f64 = 76.0, 30.0..=400.0, "m", Neighbourhood,
        "Distance between parallel streets, centre to centre";
    "streets.cross_spacing_m" [2] cross_spacing: f64 = 0.0, 0.0..=400.0, "m", Neighbourhood,
        "The same for the streets of a grid that run north and south before it is turned; 0 for streets.spacing_m";
    "streets.diagonals" [2] diagonals: i32 = 0, 0..=4, "avenues", City,
        "Main roads that lead out of the city across the corners of its neighbourhoods";
    "streets.chamfer_m" [2] chamfer: f64 = 0.0, 0.0..=30.0, "m", Neighbourhood,
        "Length of the face that cuts off each corner of a street block";
    "streets.curve_radius_m" [2] curve_radius: f64 = 70.0, 30.0..=400.0, "m", Neighbourhood,
        "Radius of the curves among culs-de-sac";
    "streets.width_m" street_width: f64 = 7.0, 3.0..=30.0, "m", Neighbourhood,
        "Carriageway of a local street, with its lanes and parking";
    "streets.lanes" [2] lanes: i32 = 2, 1..=8, "lanes", Neighbourhood,
        "Lanes of a local street, as far as each has 2.5 m";
    "streets.parking" [2] parking: Parking = Parking::OneSide, .., "", Neighbourhood,
        "Parking of 2 m along the kerb, as far as it leaves 3 m to drive on; main roads take the city's value";
    "streets.verge_m" [2] verge: f64 = 0.0, 0.0..=10.0, "m", Neighbourhood,
        "Grass behind each kerb; main roads take the city's value";
    "streets.cycle_track_m" [2] cycle_track: f64 = 0.0, 0.0..=4.0, "m", Neighbourhood,
        "Cycle track on each side of a local street, between verge and pavement";
    "streets.pavement_m" pavement: f64 = 3.0, 1.0..=10.0, "m", Neighbourhood,
        "Pavement on each side of a street; main roads always take the city's value";
    "streets.paving" paving: Paving = Paving::Asphalt, .., "", Neighbourhood,
        "Surface of local streets; only asphalt has markings";
    "streets.orientation_deg" orientation: f64 = 0.0, -180.0..=180.0, "° clockwise", Neighbourhood,
        "Turn of the grid from north; the city's value also turns the main roads";
    "streets.shared_orientation" shared_orientation: bool = true, .., "", Neighbourhood,
        "Whether the grid pattern is one grid, or each neighbourhood's follows its longest main road";
    "streets.footpath_links" footpath_links: bool = true, .., "", Neighbourhood,
        "Whether a footpath leads on from the end of a cul-de-sac";
    "streets.tree_spacing_m" tree_spacing: f64 = 20.0, 0.0..=200.0, "m", Neighbourhood,
        "Distance between street trees; 0 for none";
    "streets.lamp_spacing_m" lamp_spacing: f64 = 30.0, 0.0..=200.0, "m", Neighbourhood,
        "Distance between street lamps; 0 for none";
    "streets.main_width_m" main_width: f64 = 11.0, 4.0..=30.0, "m", City,
        "Carriageway of a main road";
    "streets.main_lanes" [2] main_lanes: i32 = 2, 1..=8, "lanes", City,
        "Lanes of a main road, as far as each has 2.5 m";
    "streets.main_cycle_track_m" [2] main_cycle_track: f64 = 0.0, 0.0..=4.0, "m", City,
        "Cycle track on each side of a main road";
    "streets.max_slope" max_slope: f64 = 0.12, 0.01..=0.25, "rise per metre", City,
        "Greatest slope of a street";
    "streets.max_earthwork_m" max_earthwork: f64 = 5.0, 1.0..=8.0, "m", City,
        "Deepest cut or fill for a local street or a building; main roads may cut three times as deep";
    "streets.max_bridge_m" max_bridge: f64 = 160.0, 0.0..=800.0, "m", City,
        "Most water that a main road may cross between two others; a local street may cross a third of it";

    "lots.method" [2] lot_method: LotMethod = LotMethod::WholeBlock, .., "", Neighbourhood,
        "Whether lots only line the streets, or each street block is divided whole and buildings follow their lots";
    "lots.width_m" lot_width: f64 = 13.0, 8.0..=60.0, "m", Lot,
        "Usual frontage of a terraced house; detached houses and large buildings take more";
    "lots.depth_m" lot_depth: f64 = 26.0, 12.0..=80.0, "m", Lot,
        "Usual depth of such a lot, where the parcel is deep enough";
    "lots.lane_share" [2] lane_share: f64 = 0.85, 0.0..=1.0, "of deep blocks", Neighbourhood,
        "Street blocks over 120 m across that a lane for walkers opens up; the rest keep a court or allotments";

    "buildings.min_floors" min_floors: i32 = 1, 1..=60, "floors", Lot,
        "Height of buildings at the city's edge, at 3 m a floor";
    "buildings.max_floors" max_floors: i32 = 7, 1..=60, "floors", Lot,
        "Height of buildings at the centre";
        "buildings.walls" [3] walls: Walls = Walls::Smooth, .., "", World,
        "Whether walls and roofs have their true shape until they are broken, or are blocks from the start";
    "buildings.depth_m" [2] building_depth: f64 = 12.0, 7.0..=40.0, "m", Lot,
        "Greatest depth of a wing, from its front wall to its back wall";
    "buildings.daylight_ratio" [2] daylight_ratio: f64 = 0.45, 0.0..=2.0, "× height", Lot,
        "Least distance between windows that face each other across a court or garden, up to 20 m";
    "buildings.setback_m" setback: f64 = 0.0, 0.0..=30.0, "m", Lot,
        "Least distance from a wall to the street's outer edge";
    "buildings.gap_m" gap: f64 = 0.0, 0.0..=40.0, "m", Lot,
        "Least distance between buildings; 0 allows terraces";
    "buildings.centre_coverage" centre_coverage: f64 = 0.8, 0.1..=1.0, "of a lot", Lot,
        "Greatest footprint at the centre";
    "buildings.edge_coverage" edge_coverage: f64 = 0.3, 0.1..=1.0, "of a lot", Lot,
        "Greatest footprint at the city's edge";
    "buildings.tower_floors" tower_floors: i32 = 10, 4..=61, "floors", Lot,
        "From this height a building is a tower; in a whole block, on a podium that stays below it";
    "buildings.courtyard_share" courtyard_share: f64 = 0.06, 0.0..=1.0, "of frontages", Lot,
        "Chance that a frontage in the core starts with a courtyard block";
    "buildings.shop_share" shop_share: f64 = 0.5, 0.0..=1.0, "of lots", Lot,
        "Lots with a shop, on high streets and at the centre";
    "buildings.shop_ratio" [2] shop_ratio: f64 = 0.04, 0.0..=0.5, "of home floor area", Neighbourhood,
        "Shops that homes call for; corners and main roads get them until a neighbourhood has that much";
    "buildings.office_share" office_share: f64 = 0.3, 0.0..=1.0, "of lots", Lot,
        "Lots with offices at the centre, falling to none at the core's edge";

    "site.latitude_deg" latitude: f64 = 48.0, -90.0..=90.0, "° north", World,
        "Latitude of the origin, which sets the sun's path; a basemap gives its own";
    "site.longitude_deg" [2] longitude: f64 = 0.0, -180.0..=180.0, "° east", World,
        "Longitude of the origin; once it is named, exports and imported map data lie around this place";

        "site.surroundings" [3] surroundings: Surroundings = Surroundings::Plain, .., "", World,
        "Whether a real town stands among its surveyed hills and then on a plain, or in the generated land";

    "districts.in_turn" [3] districts_in_turn: bool = true, .., "", World,
        "Whether rebuilt districts are laid out one after another, so that a later one leaves an earlier one as it is";
    "districts.new_homes" [3] counts_new_homes: bool = true, .., "", World,
        "Whether a district's `homes` are new ones alone, or include those in buildings that stay";
    "districts.walkable" [3] walkable_districts: bool = true, .., "", World,
        "Whether new ground keeps true to the bridges, ramps and steps that are there, and not only to the streets that it joins";
    "districts.masterplan" [3] is_masterplanned: bool = true, .., "", Neighbourhood,
        "Whether a rebuilt district keeps the rules of access, spacing and height and follows a brief, or is laid out as a generated city is";
    "districts.junction_spacing_m" [3] junction_spacing: f64 = 120.0, 0.0..=1000.0, "m", Neighbourhood,
        "Least distance between new junctions on main roads; one that is not opposite an old one keeps a quarter of it from that";
    "districts.facing_m" [3] facing_distance: f64 = 20.0, 0.0..=60.0, "m", Neighbourhood,
        "Least distance from a new home to windows that face its own with no street between; half of it to a blind wall";
    "districts.gap_m" [3] least_gap: f64 = 4.0, 0.5..=20.0, "m", Neighbourhood,
        "Least distance from a new building to any that it does not touch";
    "districts.step_m" [3] height_step: f64 = 6.0, 0.0..=50.0, "m", Neighbourhood,
        "A new building may have two floors more than an old home, and one more for each such distance from it; 0 for no limit";

    "people.dwelling_m2" dwelling_area: f64 = 100.0, 20.0..=500.0, "m²", World,
        "Gross floor area of a flat, with its share of walls and stairs; changes only the figures";
    "people.per_dwelling" household: f64 = 2.2, 1.0..=10.0, "residents", World,
        "Size of a household; changes only the figures";
    "people.walk_m_per_min" walking_pace: f64 = 80.0, 20.0..=150.0, "m/min", World,
        "Pace of residents on the level; changes only the figures";
    "people.pupil_share" [2] pupil_share: f64 = 0.08, 0.0..=0.5, "of residents", World,
        "Children at primary school; changes only the figures";
    "people.school_place_m2" [2] school_place_area: f64 = 8.0, 2.0..=40.0, "m²", World,
        "Gross floor area of a school for each place; changes only the figures";
    "people.office_job_m2" [2] office_job_area: f64 = 20.0, 5.0..=200.0, "m²", World,
        "Gross floor area of offices for each job; changes only the figures";
    "people.shop_job_m2" [2] shop_job_area: f64 = 35.0, 5.0..=200.0, "m²", World,
        "The same for shops; changes only the figures";
    "people.other_job_m2" [2] other_job_area: f64 = 70.0, 5.0..=500.0, "m²", World,
        "The same for schools, clinics, civic buildings and works; changes only the figures";
    "people.parking_bay_m" [2] parking_bay: f64 = 6.0, 4.0..=10.0, "m", World,
        "Length of kerb for each parked car; changes only the figures";
    "people.car_park_m2" [2] car_park_area: f64 = 25.0, 10.0..=60.0, "m²", World,
        "Ground of a car park for each car, with its share of the aisles; changes only the figures";
    "people.shop_trips" [2] shop_trips: f64 = 0.5, 0.0..=10.0, "a day", World,
        "Walks of each resident to the shops and back; changes only the footfall";
    "people.school_trips" [2] school_trips: f64 = 0.15, 0.0..=10.0, "a day", World,
        "The same to the nearest school, with those who bring children; changes only the footfall";
    "people.clinic_trips" [2] clinic_trips: f64 = 0.02, 0.0..=10.0, "a day", World,
        "The same to the nearest clinic; changes only the footfall";
    "people.park_trips" [2] park_trips: f64 = 0.2, 0.0..=10.0, "a day", World,
        "The same to the nearest park; changes only the footfall";
    "people.stop_trips" [2] stop_trips: f64 = 0.3, 0.0..=10.0, "a day", World,
        "The same to the nearest stop of a bus, tram or train; changes only the footfall";
    "people.shop_decay_min" [2] shop_decay: f64 = 3.0, 0.5..=60.0, "min", World,
        "The walk that halves the pull of a group of shops; changes only the footfall";
    "people.crowd" [2] crowd: f64 = 8.0, 0.0..=200.0, "× footfall", World,
        "Walkers who are seen for each that footfall counts: a guess at workers, visitors and companions; changes no figure";
    "people.drive_on" [2] driving: Driving = Driving::AsUsual, .., "", World,
        "The side that traffic keeps to; as usual, it is told roughly from the place on Earth, and is right without one";

    "lines.every_min" [3] line_headway: f64 = 10.0, 0.0..=120.0, "min", World,
        "Time between two buses of a generated city's lines; 0 for no lines";
    "lines.stop_spacing_m" [3] stop_spacing: f64 = 350.0, 150.0..=1500.0, "m", World,
        "Usual distance between their stops";
    "lines.speed_kmh" [3] line_speed: f64 = 20.0, 5.0..=60.0, "km/h", World,
        "Mean speed of those lines and of drawn routes, stops included";

    "traffic.reach_m" [3] traffic_reach: f64 = 1500.0, 0.0..=10000.0, "m", World,
        "How far around an area trips are modelled; the rest come and go by the roads that leave it";
    "traffic.work_trips" [3] work_trips: f64 = 0.4, 0.0..=5.0, "a day", World,
        "Trips of each resident to work and back, by any mode";
    "traffic.shop_trips" [3] errand_trips: f64 = 0.7, 0.0..=5.0, "a day", World,
        "The same to shops and other errands";
    "traffic.school_trips" [3] school_runs: f64 = 0.15, 0.0..=5.0, "a day", World,
        "The same to schools";
    "traffic.car_share" [3] car_share: f64 = 0.45, 0.0..=1.0, "cars a trip", World,
        "Cars for each such trip of 1.5 km or more; shorter ones have fewer";
    "traffic.cycle_share" [3] cycle_share: f64 = 0.06, 0.0..=1.0, "of trips", World,
        "Trips that are made by bicycle";
    "traffic.cycle_kmh" [3] cycle_speed: f64 = 15.0, 5.0..=40.0, "km/h", World,
        "Speed of a bicycle on the level";
    "traffic.decay_min" [3] trip_decay: f64 = 6.0, 0.5..=60.0, "min", World,
        "The ride that halves the pull of a destination";
    "traffic.outside_share" [3] outside_share: f64 = 0.5, 0.0..=1.0, "of car trips", World,
        "Trips that leave the modelled ground; as many again come in to its jobs";
    "traffic.through_ratio" [3] through_ratio: f64 = 1.0, 0.0..=10.0, "× usual", World,
        "Traffic that only passes through, beside what is usual for each class of road";
    "traffic.peak_share" [3] peak_share: f64 = 0.09, 0.04..=0.3, "of a day", World,
        "Traffic in the busiest hour, whose congestion decides the routes";

    "player.walk_speed" walk_speed: f64 = 4.3, 0.1..=100.0, "m/s", World,
        "Speed on foot";
    "player.sprint_speed" sprint_speed: f64 = 5.6, 0.1..=100.0, "m/s", World,
        "Speed while sprinting";
    "player.crouch_speed" crouch_speed: f64 = 1.3, 0.1..=100.0, "m/s", World,
        "Speed while crouching";
    "player.swim_speed" swim_speed: f64 = 2.2, 0.1..=100.0, "m/s", World,
        "Speed in water";
    "player.fly_speed" fly_speed: f64 = 12.0, 0.1..=20000.0, "m/s", World,
        "Speed in flight, until the player changes it";
    "player.jump_height_m" jump_height: f64 = 1.25, 0.0..=50.0, "m", World,
        "Height of a jump";
    "player.step_height_m" step_height: f64 = 0.6, 0.0..=2.0, "m", World,
        "Tallest ledge taken without a jump; below 0.5, streets and stairs cannot be walked";
    "player.gravity" gravity: f64 = 28.0, 0.1..=200.0, "m/s²", World,
        "Downward acceleration";
    "player.ground_friction" ground_friction: f64 = 16.0, 0.1..=60.0, "1/s", World,
        "How fast speed on the ground follows the keys";
    "player.air_damping" air_damping: f64 = 2.5, 0.0..=60.0, "1/s", World,
        "How fast level speed in the air follows the keys";
    "player.width_m" player_width: f64 = 0.6, 0.2..=0.95, "m", World,
        "Width of the player's box";
    "player.height_m" player_height: f64 = 1.8, 0.5..=1.95, "m", World,
        "Height of the player's box; the eyes are at nine tenths of it";
    "player.reach_m" reach: f64 = 6.0, 1.0..=32.0, "m", World,
        "Farthest block that can be broken or built on";
}

impl Paving {
    pub fn surface(self) -> Material {
        match self {
            Self::Asphalt => Material::Asphalt,
            Self::Cobbles => Material::Cobbles,
        }
    }
}

impl Parameters {
    /// The people who live on a lot.
    pub fn residents_of(&self, lot: &crate::layout::Lot) -> f64 {
        lot.dwellings(self.dwelling_area) * self.household
    }

    /// An estimate of the people who work on a lot.
    pub fn jobs_of(&self, lot: &crate::layout::Lot) -> f64 {
        lot.jobs([self.office_job_area, self.shop_job_area, self.other_job_area])
    }

    /// The distances between a grid's streets, along its first axis and along its second.
    pub(crate) fn grid_pitch(&self) -> DVec2 {
        DVec2::new(if self.cross_spacing > 0.0 { self.cross_spacing } else { self.spacing }, self.spacing)
    }

    /// The cross-section of a local street.
    pub(crate) fn local_section(&self) -> CrossSection {
        self.section(self.street_width, self.lanes, self.cycle_track)
    }

    pub(crate) fn main_section(&self) -> CrossSection {
        self.section(self.main_width, self.main_lanes, self.main_cycle_track)
    }

    fn section(&self, width: f64, lanes: i32, cycle_track: f64) -> CrossSection {
        let parked_sides = (self.parking as i32).min(((width - NARROWEST_DRIVE) / CrossSection::PARKING) as i32);
        let driven = width - f64::from(parked_sides) * CrossSection::PARKING;
        CrossSection {
            width,
            lanes: lanes.min((driven / NARROWEST_LANE) as i32),
            parked_sides,
            verge: self.verge,
            cycle_track,
            pavement: self.pavement,
        }
    }

    /// The first pair of values that cannot stand together: the keys concerned, and a sentence that names them.
    pub(in crate::scenario) fn conflict(&self) -> Option<([&'static str; 2], String)> {
        /// The narrowest land between two streets, in metres.
        const LEAST_PARCEL: f64 = 6.0;
        /// The band of warmth that keeps plains between desert and taiga.
        const LEAST_PLAINS: f64 = 0.1;
        /// The least that `streets.spacing_m` may be, which holds across as well.
        const LEAST_SPACING: f64 = 30.0;
        if self.grid_pitch().x < LEAST_SPACING {
            let key = "streets.cross_spacing_m";
            return Some(([key; 2], format!("`{key}` ({}) must be 0, or {LEAST_SPACING} or more", self.cross_spacing)));
        }
        let pavements = 2.0 * self.local_section().side();
        let sides = if pavements > 2.0 * self.pavement {
            "pavement, verge and cycle track (`streets.pavement_m`, `streets.verge_m`, `streets.cycle_track_m`)"
        } else {
            "pavement (`streets.pavement_m`)"
        };
        let too_wide = format!("with {pavements} m of {sides} leaves under {LEAST_PARCEL} m of land within");
        let rules = [
            (
                "streets.width_m",
                self.street_width,
                pavements + LEAST_PARCEL,
                &*too_wide,
                "streets.spacing_m",
                self.spacing,
            ),
            (
                "streets.width_m",
                self.street_width,
                pavements + LEAST_PARCEL,
                &*too_wide,
                "streets.cross_spacing_m",
                self.grid_pitch().x,
            ),
            (
                "buildings.min_floors",
                self.min_floors.into(),
                0.0,
                "is above",
                "buildings.max_floors",
                self.max_floors.into(),
            ),
            (
                "village.min_size_m",
                self.house_min_size.into(),
                0.0,
                "is above",
                "village.max_size_m",
                self.house_max_size.into(),
            ),
            (
                "biomes.taiga_below",
                self.taiga_below,
                LEAST_PLAINS,
                "must lie 0.1 or more below",
                "biomes.desert_above",
                self.desert_above,
            ),
        ];
        let broken = rules.into_iter().find(|&(_, low, margin, _, _, high)| low + margin > high + 1e-9);
        broken.map(|(a, low, _, words, b, high)| ([a, b], format!("`{a}` ({low}) {words} `{b}` ({high})")))
    }
}
