//! Finds a model's part again by its name, when the model's file has changed and the part has another index.

use std::cell::OnceCell;
use std::collections::HashMap;

use crate::mesh::Model;
use crate::scene::SceneNode;

/// The names of one node's parts, as the model's file gives them.
pub(crate) struct PartNames {
    names: Vec<String>,
    /// The first index of each name. Only a changed file needs it.
    indices: OnceCell<HashMap<String, usize>>,
}

impl PartNames {
    pub(super) fn of(parts: &[SceneNode]) -> Self {
        Self::new(parts.iter().map(SceneNode::name).collect())
    }

    /// The names of all the nodes of the model's layout.
    pub(crate) fn of_model(model: &Model) -> Self {
        Self::new(model.layout.nodes.iter().map(|node| node.name.clone()).collect())
    }

    fn new(names: Vec<String>) -> Self {
        Self { names, indices: OnceCell::new() }
    }

    pub(super) fn name_at(&self, index: usize) -> &str {
        &self.names[index]
    }

    /// The index of the part that was saved with this `index` and `name`. A part with no name is found by index only.
    pub(crate) fn find(&self, index: usize, name: &str) -> Option<usize> {
        if self.names.get(index).is_some_and(|found| found == name) {
            return Some(index);
        }
        let indices = self.indices.get_or_init(|| {
            let named = self.names.iter().enumerate().filter(|(_, name)| !name.is_empty());
            named.rev().map(|(index, name)| (name.clone(), index)).collect()
        });
        indices.get(name).copied()
    }
}
