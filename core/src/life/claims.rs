//! Who has which spot. A vehicle *holds* the ground under it and as far ahead as it needs to stop, and nobody else may hold
//! ground that touches that; so no two ever meet. It also *books* all its way through a junction before it enters, so that
//! it never has to wait in the middle of one.

use super::conflicts::Conflicts;

pub(super) const NOBODY: u32 = u32::MAX;

#[derive(Clone, Copy)]
pub(super) struct Claim {
    /// Its slot.
    pub(super) driver: u32,
    /// The metres around the spot that it takes.
    pub(super) radius: f32,
}

/// That of a driver who has waited long for a gap.
#[derive(Clone, Copy, Default)]
pub(super) struct GapRequest {
    pub(super) tick: i64,
    pub(super) waited: f32,
}

#[derive(Default)]
pub(super) struct Claims {
    pub(super) holds: Vec<Claim>,
    pub(super) bookings: Vec<Claim>,
    pub(super) wishes: Vec<GapRequest>,
    /// Of the driver in each slot.
    pub(super) motions: Vec<Motion>,
}

/// What others can tell of how a driver is getting on.
#[derive(Clone, Copy, Default)]
pub(super) struct Motion {
    /// The metres that it can expect to go before it has to stand.
    pub(super) outlook: f64,
    /// Whether it has long stood. It may then be waiting for the very ground that another asks for.
    pub(super) is_held_up: bool,
}

impl Claims {
    pub(super) fn new(spots: usize) -> Self {
        let none = vec![Claim { driver: NOBODY, radius: 0.0 }; spots];
        Self { holds: none.clone(), bookings: none, wishes: vec![GapRequest::default(); spots], motions: Vec::new() }
    }

    /// That of the driver who holds a spot.
    pub(super) fn motion_on(&self, spot: u32) -> Option<&Motion> {
        self.motions.get(self.holds[spot as usize].driver as usize)
    }

    /// Takes over what a driver has of a spot among `other` claims, for a spot among these.
    pub(super) fn copy(&mut self, other: &Self, [from, to]: [u32; 2], driver: u32) {
        self.wishes[to as usize] = other.wishes[from as usize];
        for (theirs, own) in [(&other.holds, &mut self.holds), (&other.bookings, &mut self.bookings)] {
            if theirs[from as usize].driver == driver {
                own[to as usize] = theirs[from as usize];
            }
        }
    }

    pub(super) fn release(&mut self, spot: u32, driver: u32) {
        for claim in [&mut self.holds[spot as usize], &mut self.bookings[spot as usize]] {
            claim.driver = if claim.driver == driver { NOBODY } else { claim.driver };
        }
    }
}

/// The other drivers whose claims among `all` would touch one on a spot, each with the spot that it claims.
#[inline]
pub(super) fn touched<'a>(
    all: &'a [Claim],
    conflicts: &'a Conflicts,
    spot: u32,
    own: Claim,
) -> impl Iterator<Item = (u32, u32)> + 'a {
    let rivals = conflicts.rivals_of(spot).iter();
    let near = rivals.filter(move |rival| rival.apart < own.radius + all[rival.spot as usize].radius);
    std::iter::once(spot)
        .chain(near.map(|rival| rival.spot))
        .map(|spot| (all[spot as usize].driver, spot))
        .filter(move |&(driver, _)| driver != NOBODY && driver != own.driver)
}
