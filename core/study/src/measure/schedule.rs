//! What the new buildings of a district hold, by street block.

use borough_space::Region;
use borough_town::layout::{HomeType, Layout, Lot, Use};
use borough_town::planning::Town;
use borough_town::scenario::{Area, Brief, Parameters};

/// What some buildings hold.
#[derive(Clone, Default)]
pub struct Accommodation {
    /// The homes of each [`HomeType`].
    pub homes: [f64; 4],
    /// Those with one, two, three, and four or more bedrooms, as far as that is settled.
    pub bedrooms: [f64; 4],
    /// The m² of each of [`Brief::USES`].
    pub floor_areas: [f64; 5],
    pub parking: f64,
    /// The fewest and the most floors, if it has a building.
    pub floors: Option<[i32; 2]>,
}

impl Accommodation {
    fn add(&mut self, lot: &Lot, p: &Parameters) {
        let Some(building) = &lot.building else { return };
        let homes = lot.dwellings(p.dwelling_area);
        let housing = building.housing();
        let usual = if homes > 1.0 || lot.purpose == Use::Mixed { HomeType::Flat } else { HomeType::Detached };
        self.homes[housing.map_or(usual, |it| it.kind) as usize] += homes;
        for (all, own) in self.bedrooms.iter_mut().zip(housing.filter(|_| homes > 0.0).map_or([0; 4], |it| it.bedrooms))
        {
            *all += f64::from(own);
        }
        for (area, purpose) in self.floor_areas.iter_mut().zip(Brief::USES) {
            *area += lot.floor_area(purpose);
        }
        self.parking += lot.parking_spaces(p.car_park_area);
        let [fewest, most] = self.floors.unwrap_or([building.floors; 2]);
        self.floors = Some([fewest.min(building.floors), most.max(building.floors)]);
    }

    pub fn all_homes(&self) -> f64 {
        self.homes.iter().sum()
    }
}

/// The land between some streets.
pub struct StreetBlock {
    pub ground: Region,
    /// The names of the streets that its doors open onto, from the one with the most.
    pub streets: Vec<String>,
    pub holds: Accommodation,
}

pub struct Schedule {
    /// Those with new buildings, from north to south.
    pub blocks: Vec<StreetBlock>,
    /// The cars that can stand along its new streets.
    pub kerb_spaces: f64,
    /// Of all blocks and the kerbs.
    pub total: Accommodation,
}

impl Schedule {
    pub fn of(town: &mut Town, area: &Area) -> Self {
        let layout = town.layout(area.bounds().grown(30.0));
        let p = town.scenario().parameters();
        let streets = layout.streets.iter().filter(|way| way.class.is_for_vehicles() || way.is_drawn);
        let outlines: Vec<_> = streets.flat_map(|way| way.outlines()).collect();
        let mut grounds = Region::inside(area.outline()).without(outlines.iter().map(Vec::as_slice));
        grounds.sort_by(|a, b| a.centroid().y.total_cmp(&b.centroid().y));
        let mut lots = vec![Vec::<&Lot>::new(); grounds.len()];
        let mut total = Accommodation::default();
        for lot in layout.lots.iter().filter(|lot| lot.is_new() && lot.building.is_some() && area.contains(lot.middle))
        {
            let depth = |place: &usize| grounds[*place].depth(lot.middle);
            let own = (0..grounds.len()).find(|&place| grounds[place].contains(lot.middle));
            let own = own.or_else(|| (0..grounds.len()).max_by(|a, b| depth(a).total_cmp(&depth(b))));
            if let Some(place) = own {
                lots[place].push(lot);
            }
            total.add(lot, p);
        }
        let block = |(ground, lots): (Region, Vec<&Lot>)| {
            let mut holds = Accommodation::default();
            for lot in &lots {
                holds.add(lot, p);
            }
            StreetBlock { ground, streets: streets_of(&lots, &layout), holds }
        };
        let blocks = grounds.into_iter().zip(lots).filter(|(_, lots)| !lots.is_empty()).map(block).collect();
        let own =
            layout.streets.iter().filter(|way| way.is_drawn && area.contains(way.line().at(way.length() / 2.0).0));
        let kerb_spaces = (own.map(|way| way.parked_length()).sum::<f64>() / p.parking_bay).round() + 0.0;
        total.parking += kerb_spaces;
        Self { blocks, kerb_spaces, total }
    }
}

fn streets_of(lots: &[&Lot], layout: &Layout) -> Vec<String> {
    let name_of = |lot: &&Lot| layout.streets.iter().find(|way| way.id == lot.street)?.label.name.as_deref();
    let mut names: Vec<&str> = lots.iter().filter_map(name_of).collect();
    names.sort_unstable();
    let mut groups: Vec<&[&str]> = names.chunk_by(|a, b| a == b).collect();
    groups.sort_by_key(|group| std::cmp::Reverse(group.len()));
    groups.into_iter().map(|group| group[0].to_owned()).collect()
}
