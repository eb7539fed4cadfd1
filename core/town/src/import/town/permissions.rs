//! Who may use a way, by its tags.

use crate::import::tags::Tags;
use crate::layout::{Access, Permission, WayKind};

pub(super) fn access_of(tags: &Tags, kind: WayKind) -> Access {
    let usual = kind.usual().access;
    if !kind.is_street() {
        return usual;
    }
    // A key that names the mode can open a way or close it. A wider key only ever narrows what its kind allows.
    let by_keys = |own: &[&str], wider: &[&str], usual: Permission| {
        let first = |keys: &[&str]| keys.iter().find_map(|key| tags.get(key)).map(permission);
        first(own).unwrap_or_else(|| first(wider).filter(|_| usual != Permission::No).unwrap_or(usual))
    };
    // Only `foot` closes a way to walkers, since doors are put on those that they can use.
    let walk = match by_keys(&["foot"], &["access"], usual.walk) {
        Permission::No if tags.get("foot").map_or(usual.walk == Permission::Yes, |_| tags.has("foot")) => {
            Permission::Private
        }
        walk => walk,
    };
    let cycle = if tags.has("motorroad") { Permission::No } else { usual.cycle };
    Access {
        walk,
        cycle: by_keys(&["bicycle"], &["vehicle", "access"], cycle),
        car: by_keys(&["motorcar", "motor_vehicle"], &["vehicle", "access"], usual.car),
    }
}

fn permission(value: &str) -> Permission {
    match value {
        "no" | "false" | "0" | "use_sidepath" | "dismount" | "agricultural" | "forestry" => Permission::No,
        "private" | "destination" | "customers" | "delivery" | "permit" => Permission::Private,
        _ => Permission::Yes,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_key_that_names_a_mode_wins_and_a_wider_one_opens_nothing() {
        for (kind, tagged, wanted) in [
            (WayKind::Residential, "", "walk, cycle, car"),
            (WayKind::Motorway, "access=yes", "car"),
            (WayKind::Footway, "access=yes", "walk"),
            (WayKind::Footway, "bicycle=designated", "walk, cycle"),
            (WayKind::Service, "access=private foot=yes", "walk, cycle (private), car (private)"),
            (WayKind::Service, "access=no", "walk (private)"),
            (WayKind::Primary, "vehicle=no bicycle=yes foot=no", "cycle"),
            (WayKind::Trunk, "motorroad=yes motor_vehicle=no motorcar=yes", "walk, car"),
            (WayKind::Rail, "foot=yes", "nobody"),
        ] {
            let mut tags = Tags::default();
            tagged.split(' ').filter_map(|tag| tag.split_once('=')).for_each(|(key, value)| tags.add(key, value));
            assert_eq!(access_of(&tags, kind).to_string(), wanted, "{kind:?} {tagged}");
        }
    }
}
