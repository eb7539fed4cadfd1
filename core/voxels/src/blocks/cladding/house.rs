//! A building whose shell is made when it is first needed.

use std::sync::{Arc, OnceLock};

use borough_space::ChunkPos;
use borough_town::layout::{Building, Layout, Lot};
use borough_town::shell::{Enclosure, Shell};

pub(crate) struct House {
    pub(crate) lot: Arc<Lot>,
    /// The lots of all the buildings that may stand against it.
    others: Arc<[Arc<Lot>]>,
    enclosure: OnceLock<Enclosure>,
}

impl House {
    /// One for each building of a layout that shows above the ground.
    pub(crate) fn all_of(layout: &Layout) -> Vec<Arc<Self>> {
        let lots: Arc<[Arc<Lot>]> =
            layout.lots.iter().filter(|lot| lot.building.as_ref().is_some_and(Building::stands)).cloned().collect();
        lots.iter()
            .map(|lot| Arc::new(Self { lot: lot.clone(), others: lots.clone(), enclosure: OnceLock::new() }))
            .collect()
    }

    pub(crate) fn building(&self) -> &Building {
        self.lot.building.as_ref().expect("only a lot with a building is a house")
    }

    pub(crate) fn enclosure(&self) -> &Enclosure {
        self.enclosure.get_or_init(|| {
            let own = self.building();
            let near = self.building().bounds().grown(Shell::NEIGHBOURHOOD);
            let others =
                self.others.iter().filter(|lot| !Arc::ptr_eq(lot, &self.lot)).filter_map(|lot| lot.building.as_ref());
            Enclosure::new(own, &others.filter(|it| it.bounds().touches(near)).collect::<Vec<&Building>>())
        })
    }

    /// Makes its shell if need be, and gives the units of work that count for one chunk. All of it counts for the chunk with its
    /// middle, so that the count does not depend on which chunk came first.
    pub(crate) fn cost_in(&self, chunk: ChunkPos) -> usize {
        if ChunkPos::containing(self.building().bounds().centre()) == chunk { self.enclosure().cost() } else { 500 }
    }

    pub(crate) fn bytes(&self) -> usize {
        size_of::<Self>() + self.enclosure.get().map_or(0, Enclosure::bytes)
    }
}
