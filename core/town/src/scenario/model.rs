//! An architect's model in a scenario. A planner names its file; from then on the scenario carries its triangles as `mesh`.

use std::sync::Arc;

use borough_space::document::{InputError, Node, Value, normalised};

use super::geometry::read_point;
use crate::layout::{Model, PlacedModel};

/// From a model's name in a scenario file to the text of its `mesh`.
pub type ModelOpener<'a> = &'a dyn Fn(&str) -> Result<String, InputError>;

/// From a building's `model`, `mesh`, `at` and `turn_deg`. `None` if it is no model.
pub(super) fn read_model(
    building: &Node,
    [file, mesh, at, turn]: [Option<&Node>; 4],
) -> Result<Option<PlacedModel>, InputError> {
    let Some(file) = file else {
        return mesh.or(turn).map_or(Ok(None), |entry| Err(entry.error(format!("`{}` needs `model`", entry.key))));
    };
    let name = file.text()?;
    let mesh = mesh.ok_or_else(|| file.error(format!("the model {name} cannot be opened from here")))?;
    let model = Model::from_text(mesh.text()?)
        .ok_or_else(|| mesh.error("`mesh` is damaged; delete it, and the file that `model` names is read again"))?;
    Ok(Some(PlacedModel {
        model: Arc::new(model),
        // Without the folders of the planner's own machine.
        file: name.rsplit(['/', '\\']).next().unwrap_or(name).to_owned(),
        at: read_point(building.needs("at", at)?)?,
        turn: turn.map_or(Ok(0.0), |turn| turn.number(-360.0..=360.0))?,
    }))
}

/// Gives a `mesh` to each building of a scenario file that only names its model.
pub(super) fn add_meshes(scenario: &mut Node, open: ModelOpener<'_>) -> Result<(), InputError> {
    fn inner(node: &mut Node) -> &mut [Node] {
        if let Value::Table(nodes) | Value::List(nodes) = &mut node.value { nodes } else { &mut [] }
    }
    for building in inner(scenario).iter_mut().filter(|it| normalised(&it.key) == "building").flat_map(inner) {
        let Value::Table(entries) = &mut building.value else { continue };
        let find = |key: &str| entries.iter().find(|entry| normalised(&entry.key) == key);
        if let (Some(file), None) = (find("model"), find("mesh")) {
            let mesh = Node { key: "mesh".into(), line: file.line, value: Value::Text(open(file.text()?)?) };
            entries.push(mesh);
        }
    }
    Ok(())
}
