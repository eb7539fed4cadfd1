//! Who may use a way or pass a barrier, by OpenStreetMap's rules for access.

use crate::import::tags::Tags;
use crate::layout::{Access, Permission, WayKind};

/// The keys that decide for each mode, from the one that names it alone to the widest. The first that is there wins.
const WALK_KEYS: &[&str] = &["foot", "access"];
const CYCLE_KEYS: &[&str] = &["bicycle", "vehicle", "access"];
const CAR_KEYS: &[&str] = &["motorcar", "motor_vehicle", "vehicle", "access"];

pub(super) fn on_way(tags: &Tags, kind: WayKind) -> Access {
    let usual = kind.usual().access;
    if !kind.is_street() {
        return usual;
    } else if tags.is_out_of_use() {
        return Access::NOBODY;
    }
    let usual = if tags.has("motorroad") { Access::CARS_ONLY } else { usual };
    by_keys(tags, usual)
}

pub(super) fn walk_on_ground(tags: &Tags) -> Permission {
    by_keys(tags, Access::ON_FOOT).walk
}

/// Who may pass a node that has a `barrier`.
pub(super) fn at_barrier(tags: &Tags) -> Access {
    let usual = match tags.text("barrier") {
        // These stand there to stop cars, so a general `access=no` on one does not mean walkers.
        "bollard" | "block" | "cycle_barrier" | "motorcycle_barrier" | "planter" | "log" | "jersey_barrier"
        | "bus_trap" => {
            let mut access = by_keys(tags, Access::NO_CARS);
            access.walk = tags.get("foot").map_or(Permission::Yes, |value| permission(value, true));
            return access;
        }
        "stile" | "turnstile" | "full-height_turnstile" | "kissing_gate" => Access::ON_FOOT,
        "wall" | "fence" | "hedge" | "retaining_wall" | "city_wall" | "ditch" | "guard_rail" | "yes" => Access::NOBODY,
        _ => Access::ALL,
    };
    let Access { walk, cycle, car } = by_keys(tags, usual);
    // Only those who have a key pass a locked gate, unless it has a gap for a mode that it names.
    let locked = |own: Permission, key: &str| {
        if tags.has("locked") && !tags.has(key) { own.max(Permission::Private) } else { own }
    };
    Access { walk: locked(walk, "foot"), cycle: locked(cycle, "bicycle"), car: locked(car, "motorcar") }
}

/// A key that names the mode can open a way or close it. A wider key only ever narrows what is usual.
fn by_keys(tags: &Tags, usual: Access) -> Access {
    let of = |keys: &[&str], usual: Permission, is_on_foot: bool| match keys
        .iter()
        .find_map(|&key| Some((key, tags.get(key)?)))
    {
        Some(("access" | "vehicle", value)) => permission(value, is_on_foot).max(usual),
        Some((_, value)) => permission(value, is_on_foot),
        None => usual,
    };
    Access {
        walk: of(WALK_KEYS, usual.walk, true),
        cycle: of(CYCLE_KEYS, usual.cycle, false),
        car: of(CAR_KEYS, usual.car, false),
    }
}

/// Of a list of values, the most generous.
fn permission(values: &str, is_on_foot: bool) -> Permission {
    let of = |value: &str| match value.trim() {
        "no" | "false" | "0" | "use_sidepath" | "dismount" | "military" | "emergency" => Permission::No,
        "private" | "customers" | "permit" | "residents" | "employees" | "members" => Permission::Private,
        // These signs are meant for vehicles, and nobody turns a walker back at them.
        "destination" | "delivery" | "agricultural" | "forestry" if is_on_foot => Permission::Yes,
        "destination" | "delivery" => Permission::Private,
        "agricultural" | "forestry" => Permission::No,
        _ => Permission::Yes,
    };
    values.split(';').map(of).min().unwrap_or_default()
}
