//! A stroke as a difference between two scenarios, so that a trace does not hold the whole drawing for each.

use borough_space::document::{InputError, Node, Value};
use borough_town::scenario::Scenario;
use serde_json::{Map, Value as Json, json};

const LISTS: [&str; 5] = ["district", "street", "building", "place", "remove"];

/// For each list that differs, what is spliced into it. `None` if anything else differs too.
pub(super) fn written(before: &Scenario, after: &Scenario) -> Option<Json> {
    let mut before = before.to_json_value();
    let mut after = after.to_json_value();
    let mut splices = Map::new();
    for name in LISTS {
        let take = |scenario: &mut Json| scenario.as_object_mut().and_then(|keys| keys.shift_remove(name));
        let lists = [take(&mut before), take(&mut after)];
        let [old, new] =
            lists.each_ref().map(|list| list.as_ref().and_then(Json::as_array).map_or(&[][..], Vec::as_slice));
        let head = old.iter().zip(new).take_while(|(a, b)| a == b).count();
        let tail = old[head..].iter().rev().zip(new[head..].iter().rev()).take_while(|(a, b)| a == b).count();
        if old != new {
            let splice =
                json!({ "at": head, "remove": old.len() - head - tail, "insert": new[head..new.len() - tail] });
            splices.insert(name.into(), splice);
        }
    }
    (before == after && !splices.is_empty()).then(|| splices.into())
}

/// The scenario that `redraw` makes of `before`, as a trace would have it in full.
pub(super) fn applied(before: &Scenario, redraw: &Node) -> Result<Node, InputError> {
    let whole = Node::from_json("scenario", &before.to_json()).map_err(|error| InputError::new(error.to_string()))?;
    let mut entries = whole.flattened()?;
    for (name, splice) in LISTS.into_iter().zip(redraw.fields(LISTS)?) {
        let Some(splice) = splice else { continue };
        let known = entries.iter().position(|entry| entry.key == name).map(|index| entries.remove(index));
        let mut items = known.as_ref().map_or(Ok(&[][..]), Node::list)?.to_vec();
        let [at, remove, insert] = splice.fields(["at", "remove", "insert"])?;
        let count = items.len() as i32;
        let at = at.map_or(Ok(count), |at| at.whole(0..=count))?;
        let end = at + remove.map_or(Ok(0), |remove| remove.whole(0..=count - at))?;
        let inserted =
            insert.map_or(Ok(&[][..]), Node::list)?.iter().map(|item| Node { key: name.into(), ..item.clone() });
        items.splice(at as usize..end as usize, inserted);
        entries.push(Node { key: name.into(), line: None, value: Value::List(items) });
    }
    Ok(Node { value: Value::Table(entries), ..whole })
}
