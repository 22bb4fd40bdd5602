//! References from an animator to a node. A file names the node by the index of its record.
//!
//! The node may come later in the file. So a factory is given a placeholder, which `remap_nodes` replaces once all the
//! nodes exist.

use std::cell::{Cell, RefCell};
use std::collections::BTreeMap;

use super::load_context::LoadContext;
use super::save_context::SaveContext;
use crate::base::{Error, Place, Result};
use crate::irr::format::attributes::Attributes;
use crate::irr::metadata::is_in_transient_subtree;
use crate::scene::{CloneMap, SceneNode, WeakNode};

/// The nodes that the animators of one load have asked for.
#[derive(Debug, Default)]
pub(crate) struct NodeReferences {
    by_record: RefCell<BTreeMap<usize, Placeholder>>,
    count: Cell<usize>,
}

#[derive(Debug)]
struct Placeholder {
    node: SceneNode,
    /// The line of the first reference.
    line: usize,
}

impl NodeReferences {
    /// How many references have been read so far.
    pub(crate) fn count(&self) -> usize {
        self.count.get()
    }

    /// The map from each placeholder to the node that `node_at` gives for its record.
    pub(crate) fn resolve(&self, node_at: impl Fn(usize) -> Option<SceneNode>) -> Result<CloneMap> {
        let mut map = CloneMap::new();
        for (record, placeholder) in self.by_record.take() {
            let node = node_at(record).ok_or_else(|| {
                let cause = format!("an animator refers to node {record}, which is not in the file");
                Error::malformed(Place::Line(placeholder.line), cause)
            })?;
            map.insert_node(&placeholder.node, &node);
        }
        Ok(map)
    }
}

impl LoadContext<'_> {
    /// The node that the attribute `name` refers to. Without that attribute, it is a node that has been destroyed.
    pub(crate) fn node_reference(&self, attributes: &Attributes, name: &str) -> Result<WeakNode> {
        let Some(record) = attributes.index(name)? else { return Ok(SceneNode::new().downgrade()) };
        let line = attributes.find(name).map_or(attributes.line, |entry| entry.line);
        let references = &self.node_references;
        references.count.set(references.count.get() + 1);
        let mut by_record = references.by_record.borrow_mut();
        Ok(by_record.entry(record).or_insert_with(|| Placeholder { node: SceneNode::new(), line }).node.downgrade())
    }
}

impl SaveContext<'_> {
    /// Asks for the scene to be serialized again, with a record for `node`. A factory's unchanged child has none until
    /// something refers to it. Returns `false` if `node` is not in this scene.
    pub(crate) fn request_record(&self, node: &SceneNode) -> bool {
        let is_in_scene =
            std::iter::successors(node.parent(), SceneNode::parent).any(|node| node == *self.scene().root());
        if is_in_scene {
            self.referenced_parts.borrow_mut().insert(node.object_id());
        }
        is_in_scene
    }

    /// Sets `name` to refer to `node`. Sets nothing for a node that is destroyed or transient.
    pub(crate) fn set_node_reference(&self, attributes: &mut Attributes, name: &str, node: &WeakNode) -> Result<()> {
        let Some(node) = node.upgrade() else { return Ok(()) };
        match self.record_indices.get(&node) {
            Some(&record) => attributes.set(name, record as u64),
            None if is_in_transient_subtree(&node) => {}
            None if self.request_record(&node) => {}
            None => {
                return Err(self.cannot_save(format!(
                    "its animator refers to the node {:?}, which is not among the saved nodes. Add that node to the \
                     scene, or make it transient",
                    node.name()
                )));
            }
        }
        Ok(())
    }
}
