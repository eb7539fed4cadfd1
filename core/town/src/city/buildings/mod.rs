//! Buildings that follow their lots. A [`Programme`] says what the rules ask, a [`BuildingSite`] where it may stand, and a file
//! for each type makes a [`Design`] of a few convex volumes. That is then set on the ground, with a door and stairs.

mod design;
pub(super) mod detailed;
pub(super) mod drawn;
mod entrance;
mod house;
mod landmarks;
mod materials;
pub(super) mod modelled;
mod programme;
mod services;
mod site;
mod tower;
mod town_house;

pub(super) use design::Design;
use programme::Form;
pub(super) use programme::{Programme, Widths, most_floors};
pub(super) use site::BuildingSite;

use super::amenities::{Amenity, Landmark, Origin};
use crate::layout::Use;

/// The designs for an ordinary lot, from the one that it is meant for to those that make do with less.
pub(super) fn ordinary(site: &BuildingSite, programme: &Programme) -> impl Iterator<Item = Design> {
    type Designer = fn(&BuildingSite, &Programme) -> Option<Design>;
    let designers: &[Designer] = match programme.form {
        Form::Tower => &[tower::design, town_house::plain, house::plain],
        Form::TownHouse | Form::Courtyard => &[town_house::design, town_house::plain, house::plain],
        Form::House => &[house::design, house::plain],
    };
    designers.iter().filter_map(|design| design(site, programme))
}

pub(super) fn for_amenity(site: &BuildingSite, programme: &Programme, amenity: Amenity) -> Option<Design> {
    let design = match (amenity.origin, amenity.purpose) {
        (Origin::Landmark(Landmark::Minster | Landmark::Church), _) => landmarks::church,
        (Origin::Landmark(Landmark::MarketHall), _) => landmarks::market_hall,
        (Origin::Landmark(Landmark::Station), _) => landmarks::station,
        (Origin::Landmark(Landmark::Factory), _) => landmarks::factory,
        (_, Use::School) => services::school,
        _ => services::hall,
    };
    design(site, programme)
}
