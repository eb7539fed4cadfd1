//! Keys that are set and cannot act, and why.

use super::parameter::table::{LotMethod, Network, Parameters, Pattern};
use super::presets::PRESETS;
use super::{District, Parameter, Scenario};

/// Keys that act in full only under a condition.
struct KeyCondition {
    keys: &'static [&'static str],
    is_met: fn(&Parameters) -> bool,
    /// Ends a sentence that begins with the key.
    otherwise: &'static str,
}

const NEEDS: &[KeyCondition] = &[
    KeyCondition {
        keys: &[
            "city.landmarks",
            "streets.chamfer_m",
            "lots.lane_share",
            "buildings.depth_m",
            "buildings.daylight_ratio",
            "buildings.shop_ratio",
        ],
        is_met: |p| p.lot_method == LotMethod::WholeBlock,
        otherwise: "changes nothing unless `lots.method` is `whole-block`",
    },
    KeyCondition {
        keys: &["streets.curve_radius_m"],
        is_met: |p| p.network == Network::Continuous && matches!(p.pattern, Pattern::CulDeSac | Pattern::Mixed),
        otherwise: "changes nothing unless `streets.network` is `continuous` and the pattern has culs-de-sac",
    },
    KeyCondition {
        keys: &["streets.cross_spacing_m"],
        is_met: |p| matches!(p.pattern, Pattern::Grid | Pattern::Mixed),
        otherwise: "changes only grids (`streets.pattern`)",
    },
    KeyCondition {
        keys: &["streets.parking"],
        is_met: |p| p.local_section().parked_sides == p.parking as i32,
        otherwise: "does not fit into the local streets (`streets.width_m`), so they have less",
    },
    KeyCondition {
        keys: &["streets.lanes"],
        is_met: |p| p.local_section().lanes == p.lanes,
        otherwise: "does not fit into the carriageway beside its parking (`streets.width_m`), so it has fewer",
    },
    KeyCondition {
        keys: &["streets.main_lanes"],
        is_met: |p| p.main_section().lanes == p.main_lanes,
        otherwise: "does not fit into the carriageway beside its parking (`streets.main_width_m`), so it has fewer",
    },
];

const FIXED_WHEN_REBUILT: [(&str, &str); 2] =
    [("lots.method", "divides its blocks whole"), ("streets.shared_orientation", "has one grid")];

/// A masterplan has rules of its own for what these decide.
const OUTSIDE_A_MASTERPLAN: [&str; 4] =
    ["buildings.centre_coverage", "buildings.edge_coverage", "buildings.courtyard_share", "buildings.daylight_ratio"];

impl Scenario {
    /// A warning for each key that is changed, in the city or in a district, and that other keys keep from acting.
    pub(crate) fn unmet_needs(&self) -> Vec<String> {
        let unmet = |own: &Parameters, usual: &Parameters| {
            let is_changed =
                |key: &str| Parameter::all().iter().any(|it| it.key == key && (it.get)(own) != (it.get)(usual));
            let needs = NEEDS.iter().filter(|need| !(need.is_met)(own));
            let keys = needs.flat_map(|need| need.keys.iter().map(|key| (key, need.otherwise)));
            keys.filter(|(key, _)| is_changed(key)).map(|(key, why)| format!("`{key}` {why}")).collect::<Vec<String>>()
        };
        let mut warnings = unmet(&self.parameters, &self.defaults());
        for district in &self.districts {
            let mut own = district.over(&self.parameters);
            if district.is_rebuilt {
                own.lot_method = LotMethod::WholeBlock;
                own.network = Network::Continuous;
            }
            let usual = district.without_settings().over(&self.parameters);
            let idle = district.new_keys().filter(|(key, _)| !district.is_rebuilt && *key != "preset");
            let idle = idle.map(|(key, _)| format!("`{key}` changes nothing unless `rebuild` is true"));
            let fixed = FIXED_WHEN_REBUILT.iter().filter(|(key, _)| district.is_rebuilt && district.names(key));
            let fixed = fixed.map(|(key, why)| format!("`{key}` changes nothing, as a rebuilt district {why}"));
            let overruled: Vec<&str> = if own.is_masterplanned {
                OUTSIDE_A_MASTERPLAN.into_iter().filter(|key| district.names(key)).collect()
            } else {
                district.brief.written().map(|(key, _)| key).collect()
            };
            let overruled = overruled.into_iter().filter(|_| district.is_laid_out());
            let overruled = overruled
                .map(|key| format!("`{key}` changes nothing while `districts.masterplan` is {}", own.is_masterplanned));
            let all = unmet(&own, &usual).into_iter().chain(idle).chain(fixed).chain(overruled);
            warnings.extend(all.map(|it| format!("in district `{}`, {it}", district.name)));
        }
        warnings
    }

    /// A warning, if it changes keys that shape only generated towns while it has a real one.
    pub fn idle_keys(&self) -> Option<String> {
        const IDLE: [&str; 7] = ["city.", "streets.", "lots.", "buildings.", "village.", "country.", "biomes."];
        let usual = PRESETS[0].values(self.generator);
        let changed = Parameter::all().iter().filter(|it| (it.get)(&self.parameters) != (it.get)(&usual));
        let mut idle: Vec<String> = changed
            .filter(|it| it.key != "buildings.walls" && IDLE.iter().any(|start| it.key.starts_with(start)))
            .map(|it| format!("`{}`", it.key))
            .collect();
        if *self.base != PRESETS[0] && !idle.is_empty() {
            idle = vec![format!("the preset `{}`", self.base.name)];
        }
        // What is drawn takes these keys.
        if self.built_marks().any(|mark| mark.as_a_pin().is_none()) || self.zones().count() < self.districts.len() {
            idle.clear();
        } else {
            if self.zones().any(District::has_settings) {
                idle.push("a district's keys, without `rebuild`".into());
            }
        }
        idle.extend(self.pins().next().map(|_| "places that are pinned with `at` outside a rebuilt district".into()));
        (self.basemap.is_some() && !idle.is_empty()).then(|| {
            format!(
                "a real town stays as it is mapped, whatever is set for generated land and towns: {}",
                idle.join(", ")
            )
        })
    }
}
