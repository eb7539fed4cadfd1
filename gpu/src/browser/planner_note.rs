//! Joins what two tabs have noted of one world's planner, so that neither wipes out a change of the other.

use serde_json::Value;

/// `known` is this tab's last note, `own` its new one, and `stored` what any tab wrote last.
///
/// A side that this tab has not touched stays as it is stored. On one that it has, the other tab's scenarios become
/// steps to undo.
pub(super) fn joined(known: &str, own: &str, stored: &str) -> String {
    let [known, mut joined, stored] =
        [known, own, stored].map(|note| serde_json::from_str(note).unwrap_or(Value::Null));
    for key in ["a", "b"] {
        let known = &known[key];
        let stored = &stored[key];
        let Some(own) = joined.get_mut(key).filter(|own| own.is_object() && stored.is_object()) else { continue };
        if own == known {
            *own = stored.clone();
            continue;
        }
        let is_foreign = |step: &&Value| !steps(known).chain(steps(own)).any(|it| it == *step);
        let earlier = steps(stored).filter(is_foreign).chain(list(&own["earlier"])).cloned().collect();
        own["earlier"] = Value::Array(earlier);
    }
    joined.to_string()
}

/// Every scenario of a side, the nearest first.
fn steps(side: &Value) -> impl Iterator<Item = &Value> {
    side.get("scenario").into_iter().chain(list(&side["earlier"])).chain(list(&side["undone"]))
}

fn list(value: &Value) -> impl Iterator<Item = &Value> {
    value.as_array().into_iter().flatten()
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    fn note(shown: &str, b: &str, earlier: &[&str]) -> String {
        let a = json!({ "scenario": "today", "earlier": [], "undone": [] });
        json!({ "shown": shown, "a": a, "b": { "scenario": b, "earlier": earlier, "undone": [] } }).to_string()
    }

    #[test]
    fn a_flip_in_one_tab_leaves_a_change_of_the_other() {
        let known = note("b", "low", &["today"]);
        let stored = note("b", "tall", &["low", "today"]);
        assert_eq!(joined(&known, &note("a", "low", &["today"]), &stored), note("a", "tall", &["low", "today"]));
    }

    #[test]
    fn where_both_change_a_side_the_first_change_can_be_had_by_undo() {
        let start = note("b", "today", &[]);
        let first = note("b", "wide", &["today"]);
        let stored = joined(&start, &first, &note("b", "tall", &["today"]));
        assert_eq!(stored, note("b", "wide", &["tall", "today"]));
        let stored = joined(&first, &note("b", "wider", &["wide", "today"]), &stored);
        assert_eq!(stored, note("b", "wider", &["tall", "wide", "today"]));
    }
}
